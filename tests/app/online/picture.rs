//! What one machine shows and plays, however often its steps run.

use std::sync::{Arc, Mutex};

use safi::assets::DrawList;
use safi::audio::Capture;

use super::*;

fn shown(mut party: Party) -> Party {
    party.games[1].engine_mut().set_presenting(true);
    party.step(1);
    party
}

fn list(game: &Runner) -> &DrawList {
    game.world().singleton().unwrap()
}

#[test]
fn a_correction_is_smoothed_in_the_picture_only() {
    let mut party = shown(Party::pair(game, LAGGY()));
    let (entity, mut places) = (hero(&party.games[1], 0).0, Vec::new());
    party.games[0].press(Key::D);
    for _ in 0..60 {
        party.step(1);
        let drawn = DrawnPoses::of(party.games[1].world()).get(entity).unwrap();
        places.push([hero(&party.games[1], 0).1.x, drawn.translation.x]);
    }
    let [real, drawn] = [0, 1].map(|nth| {
        places
            .windows(2)
            .map(|two| two[1][nth] - two[0][nth])
            .fold(0.0, f32::max)
    });
    assert!(real > 1.0 && drawn < 0.35 * real, "{real} {drawn}");
    assert!(
        (0.0..=0.101).contains(&(places[59][0] - places[59][1])),
        "{:?}",
        places[59]
    );
}

#[test]
fn what_any_pipeline_moves_glides_between_steps() {
    let rise = |dt: Dt, mut heroes: Query<&mut Transform>| {
        heroes
            .iter_mut()
            .for_each(|mut place| place.position.y += dt.seconds())
    };
    let mut party = shown(Party::pair(
        || game().add_system(Phase::Game, rise),
        LAGGY(),
    ));
    // This leaves half a step in the clock.
    party.games[0].edit(Edit::SetScale(0.5));
    party.step(1);
    party.games[0].edit(Edit::SetScale(1.0));
    party.step(60);
    let (entity, mut heights) = (hero(&party.games[1], 1).0, Vec::new());
    for frame in 0..120 {
        party.games[0].step(u64::from(frame % 4 == 0)).unwrap();
        party.games[1].tick_dt(1.0 / 240.0).unwrap();
        heights.push(
            DrawnPoses::of(party.games[1].world())
                .get(entity)
                .unwrap()
                .translation
                .y,
        );
    }
    assert!(
        heights
            .windows(2)
            .all(|two| ((two[1] - two[0]) * 240.0 - 1.0).abs() < 0.06),
        "{heights:?}"
    );
}

#[test]
fn a_picture_system_gets_each_event_once_and_keeps_its_state() {
    #[derive(Component, Clone)]
    struct Jumped(u8);
    let seen = Arc::new(Mutex::new((0, Vec::new())));
    let app = |seen: Arc<Mutex<(u32, Vec<u8>)>>| {
        let send = |actions: Actions, mut events: EventWriter<Jumped>| {
            (0..2)
                .filter(|&player| actions.player(player).pressed("jump"))
                .for_each(|player| events.send(Jumped(player)));
        };
        let watch = move |mut events: EventReader<Jumped>, mut pictures: Local<u32>| {
            *pictures += 1;
            let (count, jumps) = &mut *seen.lock().unwrap();
            *count = *pictures;
            jumps.extend(events.read().map(|event| event.0));
        };
        game()
            .add_system(Phase::FixedUpdate, send)
            .add_system(Phase::Late, watch)
    };
    let mut party = Party::host(app(Arc::default()), MatchOptions::default());
    party.add(app(seen.clone()), MatchOptions::default(), LAGGY());
    party.step(180);
    let before = seen.lock().unwrap().0;
    for _ in 0..10 {
        party
            .games
            .iter_mut()
            .for_each(|game| _ = game.tap(Key::Space));
        party.step(30);
    }
    assert!(party.games[1].online().stats().rollbacks >= 10);
    assert_eq!(*seen.lock().unwrap(), (before + 300, [1, 0].repeat(10)));
}

/// Bo's jump rings, sparks and rumbles, unless Ada holds D.
fn with_effects() -> App {
    let set_up = |clips: &mut Clips| clips.insert("ring", Clip::from_fn(1.0, |_| 0.25));
    let ring = |actions: Actions, mut audio: Audio, rumble: &mut Rumble, mut commands: Commands| {
        if actions.player(1).pressed("jump") && !actions.player(0).held("move") {
            audio.play("ring");
            rumble.play(1, 1.0, 0.1);
            commands.spawn((Particles::default(), Transform::IDENTITY));
        }
    };
    game()
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, ring)
}

/// The loudness at the end of each frame, on Bo's machine.
fn listen(party: &mut Party, frames: u32, mut each: impl FnMut(&mut Party, u32)) -> Vec<f32> {
    let mut capture = Capture::new(party.games[1].world_mut());
    let hear = |frame| {
        each(party, frame);
        party.step(1);
        capture
            .mix(1.0 / 60.0)
            .into_iter()
            .rev()
            .take(200)
            .map(|pair| pair[0])
            .fold(f32::MAX, f32::min)
    };
    (0..frames).map(hear).collect()
}

#[test]
fn a_sound_and_a_rumble_start_once_and_hold_through_rollbacks() {
    let (mut party, mut rumbles) = (shown(Party::pair(with_effects, LAGGY())), Vec::new());
    let levels = listen(&mut party, 90, |party, frame| {
        party.games[0].tap(Key::Space);
        (frame == 10).then(|| party.games[1].tap(Key::Space));
        rumbles.extend(party.games[1].world_mut().init_singleton::<Rumble>().take());
    });
    assert!(party.games[1].online().stats().rollbacks > 60);
    assert!(
        levels[11] > 0.1
            && levels[11..69]
                .iter()
                .all(|level| (level - levels[11]).abs() < 1e-3),
        "{levels:?}"
    );
    assert!(
        levels[..10]
            .iter()
            .chain(&levels[72..])
            .all(|&level| level == 0.0),
        "{levels:?}"
    );
    // Bo is player 1, in seat 0.
    assert_eq!(rumbles, [(0, 1.0, 0.1)]);
}

#[test]
fn what_gets_another_handle_in_a_rollback_goes_on() {
    let app = || {
        let set_up = |clips: &mut Clips| {
            clips.insert("ring", Clip::from_fn(1.0, |seconds| 0.5 - seconds / 4.0))
        };
        let fire = |actions: Actions, mut commands: Commands| {
            actions
                .player(0)
                .pressed("jump")
                .then(|| commands.spawn(Transform::IDENTITY));
            if actions.player(1).pressed("jump") {
                commands.spawn((
                    Sound::new("ring"),
                    Particles::default(),
                    Transform::IDENTITY,
                ));
            }
        };
        game()
            .add_system(Phase::Startup, set_up)
            .add_system(Phase::FixedUpdate, fire)
    };
    let (mut party, mut seen) = (shown(Party::pair(app, LAGGY())), Vec::new());
    party
        .games
        .iter_mut()
        .for_each(|game| _ = game.tap(Key::Space));
    let levels = listen(&mut party, 40, |party, _| {
        let handle = party.games[1]
            .world()
            .read::<(Entity, &Sound)>()
            .iter()
            .map(|one| one.0)
            .next();
        seen.extend(
            handle.zip(Some(
                list(&party.games[1])
                    .particles
                    .iter()
                    .map(|own| own.seed)
                    .collect::<Vec<_>>(),
            )),
        );
    });
    assert_ne!(seen[0].0, seen[30].0);
    assert!(
        seen[1..]
            .iter()
            .all(|one| one.1.len() == 1 && one.1 == seen[1].1),
        "{seen:?}"
    );
    assert!(
        levels[2..]
            .windows(2)
            .all(|two| two[1] < two[0] && two[1] > 0.95 * two[0]),
        "{levels:?}"
    );
}

#[test]
fn another_players_sound_is_played_whole() {
    let mut party = Party::pair(with_effects, LAGGY());
    party.add(with_effects(), MatchOptions::default(), LAGGY());
    party.step(120);
    party.games.swap(1, 2);
    let levels = listen(&mut shown(party), 120, |party, frame| {
        _ = (frame == 0).then(|| party.games[2].tap(Key::Space))
    });
    assert!(
        (59..=60).contains(&levels.iter().filter(|&&level| level > 0.1).count()),
        "{levels:?}"
    );
}

#[test]
fn a_sound_and_particles_that_were_a_wrong_guess_fade() {
    let (mut party, mut opacities) = (shown(Party::pair(with_effects, LAGGY())), Vec::new());
    party.games[0].press(Key::D);
    party.games[1].tap(Key::Space);
    let levels = listen(&mut party, 40, |party, _| {
        opacities.push(
            list(&party.games[1])
                .particles
                .first()
                .map_or(0.0, |own| own.colors.values()[0].w),
        );
    });
    assert!(party.games[1].world().read::<&Particles>().is_empty());
    for values in [levels, opacities] {
        let most = values.iter().copied().fold(0.0, f32::max);
        let between = values
            .iter()
            .filter(|&&value| value > 0.01 * most && value < 0.95 * most);
        assert!(between.count() >= 4 && values[39] == 0.0, "{values:?}");
    }
}

#[test]
fn a_looping_sound_holds_through_rollbacks() {
    let hum = |clips: &mut Clips, mut commands: Commands| {
        clips.insert("hum", Clip::from_fn(0.5, |_| 0.25));
        commands.spawn(Sound::new("hum").looping());
    };
    let mut party = shown(Party::pair(
        || game().add_system(Phase::Startup, hum),
        LAGGY(),
    ));
    let levels = listen(&mut party, 90, |party, _| {
        _ = party.games[0].tap(Key::Space)
    });
    assert!(
        levels[2] > 0.1
            && levels[2..]
                .iter()
                .all(|level| (level - levels[2]).abs() < 1e-3),
        "{levels:?}"
    );
}

#[test]
fn each_machine_shows_its_own_players_views_and_each_drawing_once() {
    let app = || {
        let cameras = |mut commands: Commands| {
            (0..3).for_each(|player| {
                _ = commands.spawn((
                    Camera::default(),
                    PlayerView(player),
                    Transform::at(player.into(), 0.0, 0.0),
                ))
            });
        };
        let line = |mut draw: Draw| draw.line(Vec3::ZERO, Vec3::X, Color::RED);
        game()
            .add_system(Phase::Startup, cameras)
            .add_system(Phase::Game, line)
            .add_system(Phase::OnStore, line)
    };
    let eyes = |game: &mut Runner| {
        game.engine_mut().set_presenting(true);
        game.step(2).unwrap();
        for _ in 0..5 {
            game.tick_dt(0.004).unwrap();
            assert_eq!(list(game).lines.len(), 2);
        }
        let others = list(game).more_views.iter().map(|view| view.camera);
        [list(game).camera]
            .into_iter()
            .chain(others)
            .map(|camera| camera.world_from_view.translation.x)
            .collect::<Vec<_>>()
    };
    assert_eq!(eyes(&mut app().headless().unwrap()), [0.0, 1.0, 2.0]);
    let mut party = Party::host(app(), MatchOptions::default());
    party.add(app(), MatchOptions::default().with_seats(2), LAGGY());
    party.step(120);
    assert_eq!(
        party.games.iter_mut().map(eyes).collect::<Vec<_>>(),
        [&[0.0][..], &[1.0, 2.0]]
    );
}

#[test]
fn gameplay_cannot_ask_who_is_local() {
    let peek = |_: LocalPlayers, _: &mut Tally| {};
    for phase in [Phase::FixedUpdate, Phase::OnStore] {
        assert!(game().add_system(phase, peek).headless().is_err());
    }
    let sneak = |world: &mut World| {
        let first = LocalPlayers::of(world).first();
        world.init_singleton::<Tally>().any_jumps += u32::from(first);
    };
    let mut party = Party::pair(|| game().add_system(Phase::Game, sneak), LAGGY());
    party.assert_never_out_of_sync();
    assert_eq!(LocalPlayers::of(party.games[1].world()).first(), 1);
}
