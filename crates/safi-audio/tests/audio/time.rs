use safi_audio::{Audio, Sound};
use safi_core::{Edit, Frame, Mode, Phase, Rng};

use crate::support::{Game, assert_near, silent_engine};

/// Runs a test on a one-shot of `ramp`, and on an entity that plays it.
fn for_both_kinds(test: impl Fn(&mut Game)) {
    let (mut shot, mut component) = (Game::new(), Game::new());
    shot.play("ramp");
    component.world().spawn(Sound::new("ramp"));
    test(&mut shot);
    test(&mut component);
}

#[test]
fn sounds_wait_through_a_pause() {
    for_both_kinds(|game| {
        assert_near(game.ramp_after(30), 0.5);
        for mode in [Mode::Paused, Mode::Edit] {
            game.edit(Edit::SetMode(mode));
            assert!(game.hear(20).iter().all(|pair| *pair == [0.0; 2]));
        }
        game.edit(Edit::SetMode(Mode::Play));
        assert_near(game.ramp_after(29), 1.0);
    });
}

#[test]
fn a_real_time_sound_plays_on_in_a_pause() {
    let mut game = Game::new();
    game.world().spawn(Sound::new("ramp").real_time());
    game.edit(Edit::SetScale(0.25));
    game.edit(Edit::SetMode(Mode::Paused));
    assert_near(game.ramp_after(28), 0.5);
}

#[test]
fn the_time_scale_slows_sounds() {
    for_both_kinds(|game| {
        game.edit(Edit::SetScale(0.5));
        assert_near(game.ramp_after(59), 0.5);
    });
}

#[test]
fn a_seek_is_silent_and_sounds_its_destination() {
    for_both_kinds(|game| {
        game.hear(30);
        let early = game.engine.snapshot();
        game.hear(60);
        game.engine.restore(&early).unwrap();
        game.engine.set_presenting(false);
        assert!(game.hear(15)[800..].iter().all(|pair| *pair == [0.0; 2]));
        game.engine.set_presenting(true);
        assert_near(game.ramp_after(15), 1.0);

        game.engine.restore(&early).unwrap();
        assert_near(game.ramp_after(6), 0.6);
    });
}

#[test]
fn stop_ends_every_sound_and_leaves_the_scene_as_authored() {
    let mut game = Game::new();
    game.engine.set_mode(Mode::Edit);
    game.world().spawn(Sound::music("ramp").real_time());
    assert_eq!(game.after(5), [0.0; 2]);
    let authored = game.engine.checksum();
    game.edit(Edit::SetMode(Mode::Play));
    game.play("level");
    assert!(game.after(10)[0] > 0.5);
    game.edit(Edit::Stop);
    assert_eq!(game.after(2), [0.0; 2]);
    assert_eq!(game.engine.checksum(), authored);
}

#[test]
fn writing_the_position_jumps() {
    let mut game = Game::new();
    let radio = game.world().spawn(Sound::new("ramp"));
    game.hear(10);
    game.world().get_mut::<Sound>(radio).unwrap().time = 7.0;
    assert_near(game.ramp_after(6), 7.1);
    game.world().get_mut::<Sound>(radio).unwrap().restart();
    assert_near(game.ramp_after(6), 0.1);
}

#[test]
fn checksums_are_the_same_with_and_without_output() {
    let chatter = |rng: &mut Rng, mut audio: Audio| {
        if rng.chance(0.3) {
            audio.play(*rng.choose(&["level", "missing.wav"]).unwrap());
        }
    };
    let (mut heard, mut silent) = (Game::new(), silent_engine());
    for engine in [&mut heard.engine, &mut silent] {
        engine.add_system(Phase::FixedUpdate, chatter).unwrap();
        engine.world_mut().spawn(Sound::music("ramp"));
    }
    for _ in 0..90 {
        heard.hear(1);
        silent.tick(&Frame::at_fps(60)).unwrap();
        assert_eq!(heard.engine.checksum(), silent.checksum());
    }
    assert!(heard.after(1)[0] > 0.5);
}

#[test]
fn sounds_from_fixed_steps_give_one_checksum_at_any_frame_rate() {
    use safi_core::{Frame, IntoSystems, Phase};
    let after_a_second = |fps| {
        let mut engine = crate::support::silent_engine();
        let fire = |mut audio: safi_audio::Audio| audio.play("shot.wav");
        engine
            .add_system(Phase::FixedUpdate, fire.every_n(9))
            .unwrap();
        engine
            .world_mut()
            .spawn(safi_audio::Sound::new("engine.wav"));
        while engine.clock().steps() < 62 {
            engine.tick(&Frame::at_fps(fps)).unwrap();
        }
        engine.checksum()
    };
    assert_eq!([30, 144].map(after_a_second), [after_a_second(60); 2]);
}
