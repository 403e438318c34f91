use safi_audio::{Audio, Clip, Clips, Listener, Mixer, Sound};
use safi_core::glam::{Quat, Vec3};
use safi_core::{Phase, Transform};

use crate::support::{Game, assert_near};

#[test]
fn a_one_shot_from_a_fixed_step_is_heard_whole_in_that_frame_and_once() {
    let mut game = Game::new();
    let click = Clip::from_fn(0.05, |t| 0.9 - 10.0 * t);
    game.world()
        .init_singleton::<Clips>()
        .insert("click", click.clone());
    let once = |clock: &safi_core::Clock, mut audio: Audio| {
        if clock.steps() == 2 {
            audio.play("click");
        }
    };
    game.engine.add_system(Phase::FixedUpdate, once).unwrap();
    assert!(game.hear(1).iter().all(|pair| *pair == [0.0; 2]));
    let heard = game.hear(20);
    for (got, wanted) in heard.iter().zip(click.samples()) {
        assert_near(got[1], wanted[1]);
    }
    assert!(heard[2410..].iter().all(|pair| *pair == [0.0; 2]));
}

#[test]
fn a_loop_has_no_gap_and_ends_with_its_entity() {
    let mut game = Game::new();
    let hum = game.world().spawn(Sound::new("level").looping());
    assert!(
        game.hear(150)[4..]
            .iter()
            .all(|pair| (pair[0] - 0.5).abs() < 1e-4)
    );
    game.world().despawn(hum);
    assert_eq!(game.after(2), [0.0; 2]);
}

#[test]
fn volumes_of_sound_bus_and_master_multiply() {
    let mut game = Game::new();
    game.world().spawn(Sound::music("level").with_volume(0.8));
    game.world()
        .spawn(Sound::new("level").looping().with_volume(0.2));
    assert_near(game.after(2)[0], 0.5);
    game.world().init_singleton::<Mixer>().bus("music").volume = 0.5;
    assert_near(game.after(2)[0], 0.3);
    game.world().init_singleton::<Mixer>().bus("effects").muted = true;
    assert_near(game.after(2)[0], 0.2);
    game.world().init_singleton::<Mixer>().master.volume = 0.5;
    assert_near(game.after(2)[0], 0.1);
}

#[test]
fn a_fade_arrives_on_time() {
    let mut game = Game::new();
    let mut sound = Sound::music("level");
    sound.fade_to(0.0, 1.0);
    game.world().spawn(sound);
    assert_near(game.after(31)[0], 0.25);
    assert_eq!(game.after(32), [0.0; 2]);
}

#[test]
fn a_spatial_sound_follows_the_listeners_place_and_facing() {
    let mut game = Game::new();
    let ears = game.world().spawn((Listener, Transform::IDENTITY));
    game.world().spawn((
        Sound::music("level").spatial(2.0, 50.0),
        Transform::at(0.0, 0.0, -2.0),
    ));
    let mut hear_from = |pose: Transform| {
        game.world().insert(ears, pose).unwrap();
        game.after(3)
    };
    assert_near(hear_from(Transform::IDENTITY)[0], 0.5);
    assert_near(hear_from(Transform::at(0.0, 0.0, 6.0))[1], 0.125);
    assert_eq!(hear_from(Transform::at(0.0, 0.0, 49.0)), [0.0; 2]);
    let turned = |degrees: f32| {
        Transform::IDENTITY.with_rotation(Quat::from_rotation_y(degrees.to_radians()))
    };
    let [left, right] = hear_from(turned(90.0));
    assert!(right > 3.0 * left && left > 0.0, "{left} {right}");
    assert_near(hear_from(turned(-90.0))[0], right);
}

#[test]
fn a_one_shot_can_come_from_a_place() {
    let mut game = Game::new();
    Audio::of(game.world()).play_at("level", Vec3::new(-3.0, 0.0, 0.0));
    let [left, right] = game.after(2);
    assert!(left > 3.0 * right && right > 0.0, "{left} {right}");
}

#[test]
fn a_long_one_shot_outlives_a_hail_of_short_ones() {
    let mut game = Game::new();
    game.world()
        .init_singleton::<Clips>()
        .insert("tick", Clip::from_fn(0.001, |_| 0.1));
    game.play("ramp");
    for _ in 0..660 {
        game.play("tick");
        game.hear(1);
    }
    assert_near(game.ramp_after(60), 12.0);
}

#[test]
fn wild_values_never_hang_or_poison_the_mix() {
    let mut game = Game::new();
    game.world()
        .init_singleton::<Clips>()
        .insert("empty", Clip::from_fn(0.0, |_| 1.0));
    game.world()
        .init_singleton::<Clips>()
        .insert("nan", Clip::from_fn(0.1, |_| f32::NAN));
    for wild in [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        -1.0,
        0.0,
        f32::MAX,
    ] {
        let base = Sound::music("level");
        let mut jumped = base.clone();
        jumped.time = wild.into();
        for sound in [
            base.clone().with_volume(wild),
            base.clone().with_speed(wild),
            base.clone().spatial(wild, 5.0),
            base.clone().spatial(1.0, wild),
            jumped,
            Sound::music("empty"),
            Sound::music("nan"),
        ] {
            game.play(sound.clone());
            game.world().spawn((sound, Transform::at(1.0, 0.0, 0.0)));
        }
        game.world()
            .spawn((base.spatial(1.0, 9.0), Transform::at(wild, 0.0, 0.0)));
    }
    assert!(
        game.hear(3)
            .as_flattened()
            .iter()
            .all(|sample| sample.is_finite())
    );
}

#[test]
fn a_sound_or_a_listener_with_no_transform_is_where_its_parent_is() {
    let mut game = Game::new();
    let world = game.world();
    let [head, bell] = [10.0, 18.0].map(|z| world.spawn(Transform::at(0.0, 0.0, z)));
    let ears = world.spawn(Listener);
    let ringing = world.spawn(Sound::music("level").spatial(2.0, 50.0));
    world.set_parent(ears, head).unwrap();
    world.set_parent(ringing, bell).unwrap();
    assert_near(game.after(3)[0], 0.125);
}
