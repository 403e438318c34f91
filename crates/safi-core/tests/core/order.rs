use proptest::prelude::*;
use safi_core::ecs::Commands;
use safi_core::{CommandsExt, Engine, IntoSystems, Mode, Phase, Systems, WorldExt, in_mode};

use crate::support::*;

fn named(seen: &Seen<char>, name: char) -> Systems {
    seen.note(name).named(&name.to_string())
}

fn order(systems: impl FnOnce(&dyn Fn(char) -> Systems) -> Vec<Systems>) -> Result<String, String> {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    for system in systems(&|name| named(&seen, name)) {
        engine.add_system(Phase::OnUpdate, system).unwrap();
    }
    engine.tick(&frame()).map_err(|error| error.to_string())?;
    Ok(seen.take().into_iter().collect())
}

#[test]
fn only_the_constrained_system_moves() {
    assert_eq!(order(|s| vec![s('a'), s('b'), s('c')]).unwrap(), "abc");
    assert_eq!(
        order(|s| vec![s('a').after("b"), s('b'), s('c')]).unwrap(),
        "bac"
    );
    assert_eq!(
        order(|s| vec![s('a'), s('b'), s('c').before("a")]).unwrap(),
        "cab"
    );
    assert_eq!(
        order(|s| vec![s('a').last(), s('b'), s('c').first(), s('d').after("a")]).unwrap(),
        "cbad"
    );
}

#[test]
fn sets_and_chains_order_all_their_members() {
    assert_eq!(
        order(|s| vec![
            s('a').after("set"),
            s('b').in_set("set"),
            s('c'),
            s('d').in_set("set")
        ])
        .unwrap(),
        "bcda"
    );
    assert_eq!(
        order(|s| vec![(s('a').after("d"), (s('b'), s('c'))).chain(), s('d')]).unwrap(),
        "dabc"
    );
    assert_eq!(
        order(|s| vec![s('a').in_set("set").after("set"), s('b').in_set("set")]).unwrap(),
        "ba"
    );
}

#[test]
fn a_function_or_an_id_can_be_the_label() {
    fn target() {}
    let mut engine = Engine::new();
    let late = engine
        .add_system(Phase::Game, (|| {}).named("late").after(target))
        .unwrap();
    engine.add_system(Phase::Game, target).unwrap();
    engine
        .add_system(
            Phase::Game,
            (|| {}).named("middle").after(target).before(late),
        )
        .unwrap();
    let schedule = engine.schedule().unwrap();
    let names: Vec<_> = schedule
        .systems
        .iter()
        .filter(|system| system.phase == "Game")
        .map(|system| &system.name)
        .collect();
    assert_eq!(names, ["target", "middle", "late"]);
}

#[test]
fn a_cycle_names_its_members_alone() {
    let error = order(|s| {
        vec![
            s('D').after("C"),
            s('A').after("C"),
            s('B').after("A"),
            s('C').after("B"),
        ]
    })
    .unwrap_err();
    assert_eq!(
        error,
        "the order of systems has a cycle: `A` before `B` before `C` before `A`"
    );
    assert!(
        order(|s| vec![s('A').after("A")])
            .unwrap_err()
            .contains("cycle")
    );
}

#[test]
fn an_unknown_name_is_an_error() {
    let error = order(|s| vec![s('a').after("typo")]).unwrap_err();
    assert_eq!(
        error,
        "`a` is to run after `typo`, but there is no system or set called `typo`"
    );
}

#[test]
fn a_constraint_across_phases_must_agree_with_them() {
    let (mut engine, seen) = (playing(), Seen::new());
    engine
        .add_system(Phase::Game, named(&seen, 'g').after("f"))
        .unwrap();
    engine
        .add_system(Phase::FixedUpdate, named(&seen, 'f'))
        .unwrap();
    run(&mut engine, 1, 60);
    engine
        .add_system(Phase::FixedUpdate, named(&seen, 'x').after("g"))
        .unwrap();
    let error = engine.tick(&frame()).unwrap_err().to_string();
    assert_eq!(
        error,
        "`x` cannot run after `g`: it is in FixedUpdate, and that does not come after Game"
    );
    assert_eq!(seen.take(), ['f', 'g']);
}

#[test]
fn a_later_constraint_that_closes_a_cycle_is_refused() {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    engine
        .add_system(Phase::OnUpdate, (named(&seen, 'a'), named(&seen, 'b')))
        .unwrap();
    engine.world_mut().run_after("a", "b").unwrap();
    assert!(engine.world_mut().run_before("a", "b").is_err());
    run(&mut engine, 1, 60);
    assert_eq!(seen.take(), ['b', 'a']);
}

#[test]
fn switches_and_conditions_act_at_once() {
    let (mut engine, seen) = (playing(), Seen::new());
    let switch_off = |mut commands: Commands| commands.set_system_enabled("enemies", false);
    let enemies = (named(&seen, 'a'), switch_off.every_n(2), named(&seen, 'b')).in_set("enemies");
    engine
        .add_system(Phase::FixedUpdate, (enemies, named(&seen, 'c')))
        .unwrap();
    engine
        .add_system(
            Phase::OnUpdate,
            named(&seen, 'p').run_if(in_mode(Mode::Paused)),
        )
        .unwrap();
    run(&mut engine, 1, 20);
    assert_eq!(String::from_iter(seen.take()), "abcacc");
    engine.set_system_enabled("b", true).unwrap();
    run(&mut engine, 1, 60);
    engine.set_mode(Mode::Paused);
    run(&mut engine, 1, 60);
    assert_eq!(String::from_iter(seen.take()), "bcp");
    assert!(engine.set_system_enabled("typo", true).is_err());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn constraints_that_can_hold_do(
        hidden in Just(('a'..='l').collect::<Vec<_>>()).prop_shuffle(),
        pairs in prop::collection::vec((0usize..12, 0usize..12, any::<bool>()), 0..20),
    ) {
        let pairs: Vec<_> = pairs.iter().filter(|(a, b, _)| a != b).map(|&(a, b, before)| (hidden[a.min(b)], hidden[a.max(b)], before)).collect();
        let build = |s: &dyn Fn(char) -> Systems| {
            let constrain = |name| pairs.iter().fold(s(name), |system, &(first, then, before)| match before {
                true if first == name => system.before(then.to_string()),
                false if then == name => system.after(first.to_string()),
                _ => system,
            });
            ('a'..='l').map(constrain).collect()
        };
        let ran = order(build).unwrap();
        prop_assert_eq!(&ran, &order(build).unwrap());
        prop_assert_eq!(ran.len(), 12);
        prop_assert!(pairs.iter().all(|&(first, then, _)| ran.find(first) < ran.find(then)));
        let free = |name: &char| pairs.iter().all(|pair| pair.0 != *name && pair.1 != *name);
        prop_assert!(ran.chars().filter(free).is_sorted());
    }
}
