//! Which types are saved with nothing but their derive, and what is said of the others.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use safi::prelude::*;

use super::{all, app, assert_has, loaded, one, save_of};
use crate::support::logged;

#[derive(Clone, Debug, Default, PartialEq)]
struct Opaque(u8);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Link { to: Entity, after: Span },
}

type Label = &'static str;

#[derive(Component, Clone, Debug, PartialEq)]
struct Everything {
    label: Label,
    labels: Vec<Option<&'static str>>,
    grid: [u16; 100],
    huge: u128,
    map: BTreeMap<(i32, i32), Vec3>,
    untagged: Untagged,
    r#type: PhantomData<Opaque>,
    #[component(unsaved)]
    cache: Opaque,
}

#[derive(Component, Clone, Debug, PartialEq)]
enum State {
    Idle,
    Chasing(Entity, f32),
    Hurt { left: Span },
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Skipping {
    #[serde(skip)]
    hidden: u32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C, packed)]
struct Packed(u8, u32);

#[derive(Component, Clone)]
struct Float(f32);

#[test]
fn a_component_needs_only_its_derive() {
    let mut game = app().headless().unwrap();
    let target = game
        .world_mut()
        .spawn((Float(f32::from_bits(0xffc0_1234)), Packed(1, 2)));
    let mut everything = Everything {
        label: "boss",
        labels: vec![Some("a"), None],
        grid: std::array::from_fn(|nth| nth as u16 * 600),
        huge: u128::MAX - 1,
        map: [((1, -2), vec3(f32::INFINITY, -0.0, -2.5))].into(),
        untagged: Untagged::Link {
            to: target,
            after: Span::per_second(7),
        },
        r#type: PhantomData,
        cache: Opaque(9),
    };
    game.world_mut()
        .spawn((everything.clone(), Skipping { hidden: 7 }));
    let states = [
        State::Hurt {
            left: Span::per_second(3),
        },
        State::Idle,
        State::Chasing(target, 0.1),
    ];
    game.world_mut().spawn_batch(states.clone());

    let (other, dropped) = loaded(app(), &save_of(&game));
    everything.cache = Opaque(0);
    assert_eq!(
        (all::<Everything>(&other), dropped),
        (vec![everything], vec![])
    );
    assert_eq!(all::<State>(&other), states);
    assert_eq!(all::<Skipping>(&other), [Skipping { hidden: 7 }]);
    assert_eq!(all::<Packed>(&other), [Packed(1, 2)]);
    assert_eq!(all::<Float>(&other)[0].0.to_bits(), 0xffc0_1234);
}

#[test]
fn all_that_cannot_be_saved_is_named_in_one_error() {
    #[derive(Component, Clone)]
    struct Brain {
        _plan: Opaque,
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Lossy {
        #[serde(skip)]
        _rest: Opaque,
    }
    #[derive(Component, Clone)]
    struct Nested(Vec<Option<Option<u8>>>);
    fn remember(_: Local<Opaque>) {}
    fn listen(_: EventReader<Opaque>) {}

    let mut game = app()
        .add_system(Phase::Game, (remember, listen))
        .headless()
        .unwrap();
    let world = game.world_mut();
    world.spawn((
        Brain { _plan: Opaque(1) },
        Nested(vec![None, Some(Some(1)), Some(None)]),
    ));
    world.set_singleton(Lossy { _rest: Opaque(2) });
    game.step(1).unwrap();
    game.world_mut().send_event(Opaque(3));
    let error = game.engine().save_game("slot").unwrap_err();
    assert_has(
        error,
        &[
            "cannot save slot",
            "`Brain`: its field `_plan`: `Opaque` does not have",
            "`Lossy`: its field `_rest`",
            "`Nested`: its field `0`: it holds a `Some(None)`",
            "the `Local<Opaque>` of `remember`",
            "`Events<Opaque>`: derive Component for `Opaque`",
        ],
    );
}

#[test]
fn an_event_that_cannot_be_saved_is_a_warning_while_none_is_unread() {
    #[derive(Clone)]
    struct Ping;
    let app = app().add_system(Phase::Game, |mut pings: EventReader<Ping>| {
        _ = pings.clear()
    });
    let mut game = app.headless().unwrap();
    game.step(1).unwrap();
    game.world_mut().send_event(Ping);
    game.step(1).unwrap();
    assert_has(
        logged(|| drop(save_of(&game))),
        &["whenever a `Ping` event is unread"],
    );
}

#[test]
fn an_unsaved_singleton_stays_and_one_that_came_after_the_save_goes() {
    #[derive(Component, Clone, Debug, PartialEq)]
    #[component(unsaved)]
    struct Deaths(Opaque);
    #[derive(Component, Clone)]
    struct GameOver;

    let mut game = app().singleton(Deaths(Opaque(0))).headless().unwrap();
    game.step(1).unwrap();
    let save = save_of(&game);
    game.world_mut().set_singleton(Deaths(Opaque(4)));
    game.world_mut().set_singleton(GameOver);
    game.engine_mut().load_game(&save).unwrap();
    assert_eq!(one::<Deaths>(&game), Deaths(Opaque(4)));
    assert!(game.world().singleton::<GameOver>().is_none());
}
