//! Physics, actions, sound and a menu in one recorded run: the starter game's.

use safi::audio::Capture;
use safi::ecs::Checksum;
use safi::prelude::*;
use safi::scene::Seek;

use super::app;
use super::game::Score;

/// A run, with the checksum after each frame and the loudest sample in each.
struct Run {
    game: Runner,
    speakers: Capture,
    frames: Vec<(Checksum, f32)>,
}

impl Run {
    fn start(mut options: RunOptions) -> Self {
        options.headless = true;
        let mut game = app()
            .mode(Mode::Play)
            .history(Some(64 << 20))
            .start(options)
            .unwrap();
        game.engine_mut().set_presenting(true);
        let speakers = Capture::new(game.world_mut());
        Self {
            game,
            speakers,
            frames: Vec::new(),
        }
    }

    fn play(&mut self, frames: usize) -> &mut Runner {
        for nth in 0..frames {
            let seconds = [0.007, 0.031, 0.012][nth % 3];
            self.game.tick_dt(seconds).unwrap();
            let loudest = self
                .speakers
                .mix(seconds)
                .as_flattened()
                .iter()
                .fold(0.0, |most, sample| sample.abs().max(most));
            self.frames.push((self.game.engine().checksum(), loudest));
        }
        &mut self.game
    }

    fn named<T: Component + Clone>(&self, name: &str) -> T {
        let things = self.game.world().read::<(&Name, &T)>();
        things
            .iter()
            .find(|(known, _)| known.0 == name)
            .unwrap()
            .1
            .clone()
    }
}

#[test]
fn it_replays_with_every_checksum_equal_also_after_a_seek() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.rec");
    let mut options = RunOptions::default();
    options.record = Some(path.clone());
    let mut run = Run::start(options);

    // Take a coin, then rebind the jump in the pause menu.
    run.play(20).press(Key::W);
    run.play(50).release(Key::W).tap(Key::Escape);
    run.play(5).click("Jump: Space, GamepadSouth").unwrap();
    run.play(3).tap(Key::J);
    run.play(3).click("Resume").unwrap();
    run.play(4).tap(Key::J);
    run.play(12);
    assert!(run.named::<Transform>("Player").position.y > 1.5);
    assert!(
        run.frames[run.frames.len() - 12..]
            .iter()
            .any(|(_, loudest)| *loudest > 0.1)
    );

    // Go back to mid-jump, and from there shove the crates with the stick.
    run.play(40)
        .seek(Seek::Frame(95))
        .unwrap()
        .branch()
        .unwrap();
    run.frames.truncate(95);
    assert_eq!(run.game.engine().checksum(), run.frames[94].0);
    run.play(50)
        .send(InputEvent::Axis(GamepadAxis::LeftStickX, 1.0));
    run.play(80);
    assert!(run.named::<Transform>("Crate 1").position.x > 5.1);
    assert_eq!(run.game.world().singleton::<Score>().unwrap().coins_left, 5);
    run.game.finish().unwrap();

    // The replay has no speakers, and nobody clicks.
    let mut replay = app().history(Some(64 << 20)).replay(&path).unwrap();
    assert_eq!(replay.engine().checksum(), run.frames.last().unwrap().0);
    for (nth, (checksum, _)) in run.frames.iter().enumerate().rev().step_by(7) {
        replay.seek(Seek::Frame(nth as u64 + 1)).unwrap();
        assert_eq!(replay.engine().checksum(), *checksum, "frame {}", nth + 1);
    }
}
