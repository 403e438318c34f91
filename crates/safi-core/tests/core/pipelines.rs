use safi_core::ecs::{Commands, Component, Query, World};
use safi_core::{Dt, Engine, Frame, IntoSystems, Mode, Name, Phase, Pipeline, WorldExt};

use crate::support::*;

const IN_ORDER: [Phase; 13] = {
    use Phase::*;
    [
        PreFrame,
        OnLoad,
        PostLoad,
        PreUpdate,
        OnUpdate,
        OnValidate,
        PostUpdate,
        FixedUpdate,
        Game,
        PreStore,
        Late,
        OnStore,
        PostFrame,
    ]
};

fn noting_every_phase(mut engine: Engine) -> (Engine, Seen<Phase>) {
    let seen = Seen::new();
    for &phase in IN_ORDER.iter().rev() {
        engine.add_system(phase, seen.note(phase)).unwrap();
    }
    (engine, seen)
}

#[test]
fn phases_run_in_order_whenever_their_systems_were_added() {
    let (mut engine, seen) = noting_every_phase(playing());
    run(&mut engine, 1, 60);
    assert_eq!(seen.take(), IN_ORDER);
}

#[test]
fn outside_play_only_the_variable_and_render_pipelines_run() {
    let (mut engine, seen) = noting_every_phase(Engine::new());
    for mode in [Mode::Edit, Mode::Paused] {
        engine.set_mode(mode);
        run(&mut engine, 1, 60);
        assert_eq!(seen.take(), [&IN_ORDER[..7], &IN_ORDER[9..]].concat());
    }
}

#[test]
fn a_pipeline_run_by_hand_runs_just_its_systems() {
    let (mut engine, seen) = noting_every_phase(Engine::new());
    for (pipeline, phases) in Pipeline::ALL.into_iter().zip([0..7, 7..8, 8..9, 9..13]) {
        engine.run_pipeline(pipeline, 0.5).unwrap();
        assert_eq!(seen.take(), IN_ORDER[phases]);
    }
    assert_eq!(time(&engine).frame_count, 0);
}

#[test]
fn a_custom_phase_runs_behind_its_parent_in_the_same_pipeline() {
    let (mut engine, seen) = (playing(), Seen::new());
    let ai = engine.add_phase("Ai", Phase::OnUpdate).unwrap();
    let other = engine.add_phase("Other", Phase::OnUpdate).unwrap();
    let after_ai = engine.add_phase("AfterAi", ai).unwrap();
    let contacts = engine.add_phase("Contacts", Phase::FixedUpdate).unwrap();
    for phase in [
        Phase::Game,
        contacts,
        Phase::OnValidate,
        other,
        after_ai,
        ai,
        Phase::OnUpdate,
    ] {
        engine.add_system(phase, seen.note(phase)).unwrap();
    }
    run(&mut engine, 1, 30);
    assert_eq!(
        seen.take(),
        [
            Phase::OnUpdate,
            ai,
            after_ai,
            other,
            Phase::OnValidate,
            contacts,
            contacts,
            Phase::Game
        ]
    );
    engine.set_phase_enabled(ai, false).unwrap();
    engine.set_mode(Mode::Paused);
    run(&mut engine, 1, 30);
    assert_eq!(seen.take(), [Phase::OnUpdate, other, Phase::OnValidate]);
}

#[test]
fn dt_is_the_pipelines_own_and_may_be_zero() {
    let (mut engine, seen) = (playing(), Seen::new());
    for phase in [
        Phase::Startup,
        Phase::OnUpdate,
        Phase::FixedUpdate,
        Phase::Game,
        Phase::OnStore,
    ] {
        let seen = seen.clone();
        engine
            .add_system(phase, move |dt: Dt| seen.push(dt.seconds()))
            .unwrap();
    }
    engine.tick(&Frame::new(0.0213f32)).unwrap();
    assert_eq!(seen.take(), [0.0, 0.0213, 1.0 / 60.0, 0.0213, 0.0213]);
    engine.tick(&Frame::new(0.0)).unwrap();
    assert_eq!(seen.take(), [0.0; 3]);
}

#[test]
fn startup_systems_run_once_and_see_each_others_entities() {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    let count = |seen: Seen<usize>| {
        move |names: Query<&Name>, mut commands: Commands| {
            seen.push(names.len());
            commands.spawn(Name::new("new"));
        }
    };
    engine.add_system(Phase::OnUpdate, seen.note(99)).unwrap();
    engine
        .add_system(Phase::Startup, (count(seen.clone()), count(seen.clone())))
        .unwrap();
    run(&mut engine, 2, 60);
    assert_eq!(seen.take(), [0, 1, 99, 99]);
    engine
        .add_system(Phase::Startup, count(seen.clone()))
        .unwrap();
    run(&mut engine, 2, 60);
    assert_eq!(seen.take(), [2, 99, 99]);
}

#[test]
fn a_system_can_add_systems() {
    let (mut engine, seen) = (Engine::new(), Seen::new());
    let inner = seen.clone();
    let add = move |world: &mut World| {
        world
            .add_system(Phase::OnUpdate, inner.note("added"))
            .map(drop)
    };
    engine.add_system(Phase::OnUpdate, add).unwrap();
    run(&mut engine, 3, 60);
    assert_eq!(seen.take().len(), 1 + 2);
}

#[test]
fn conflicting_parameters_are_refused_and_nothing_is_added() {
    #[derive(Component, Clone)]
    struct Health;
    fn heal(_: Query<&mut Health>, _: Query<&Health>) {}
    let (mut engine, seen) = (Engine::new(), Seen::new());
    let error = engine
        .add_system(Phase::OnUpdate, (seen.note(()), heal))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`heal`") && error.contains("`Health`"),
        "{error}"
    );
    run(&mut engine, 1, 60);
    assert_eq!(seen.take(), []);
}

#[test]
fn periodic_systems_count_their_own_pipelines_time() {
    let (mut engine, seen) = (playing(), Seen::new());
    engine
        .add_system(Phase::OnUpdate, seen.note("variable").every(0.5))
        .unwrap();
    engine
        .add_system(Phase::FixedUpdate, seen.note("fixed").every(0.5))
        .unwrap();
    engine
        .add_system(Phase::FixedUpdate, seen.note("third").every_n(3))
        .unwrap();
    let counts = || {
        let seen = seen.take();
        ["variable", "fixed", "third"].map(|name| seen.iter().filter(|seen| **seen == name).count())
    };
    run(&mut engine, 30, 30);
    assert_eq!(counts(), [2, 2, 20]);
    engine.set_mode(Mode::Paused);
    run(&mut engine, 144, 144);
    assert_eq!(counts(), [2, 0, 0]);
}

#[test]
fn engines_on_several_threads_do_not_disturb_each_other() {
    let simulate = || {
        let (mut engine, seen) = noting_every_phase(playing());
        run(&mut engine, 50, 60);
        let ids = (
            engine.phase_node(Phase::Game).unwrap(),
            engine.pipeline_node(Pipeline::Render),
        );
        (seen.take(), ids)
    };
    let threads = [(); 4].map(|()| std::thread::spawn(simulate));
    let alone = simulate();
    threads
        .into_iter()
        .for_each(|thread| assert_eq!(thread.join().unwrap(), alone));
}
