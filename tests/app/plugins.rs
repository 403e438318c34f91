//! Plugins, and their part in the loop.

use std::cell::RefCell;
use std::rc::Rc;

use safi::engine::{LoopContext, LoopHook};
use safi::prelude::*;

use crate::support::Sandbox;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Count(u32);

struct Counter;

impl Plugin for Counter {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.world_mut().init_singleton::<Count>();
        let count = |input: Input, count: &mut Count| count.0 += u32::from(input.pressed(Key::A));
        engine.add_system(Phase::FixedUpdate, count)?;
        Ok(())
    }
}

fn count(game: &Runner) -> u32 {
    game.world().singleton::<Count>().unwrap().0
}

#[test]
fn a_plugin_is_built_once_and_a_failure_names_it() {
    let mut game = App::new()
        .plugin(Counter)
        .plugin(Counter)
        .headless()
        .unwrap();
    game.tap(Key::A).step(1).unwrap();
    assert_eq!(count(&game), 1);

    struct Broken;
    impl Plugin for Broken {
        fn build(self, _: &mut Engine) -> Result<(), BoxError> {
            Err("no licence".into())
        }
    }
    let error = App::new().plugin(Broken).headless().unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("Broken` cannot be added: no licence")
    );
}

#[test]
fn what_a_frame_source_adds_is_recorded_and_it_is_silent_in_a_replay_and_the_past() {
    let calls = Rc::new(RefCell::new(0));
    let app = || {
        let calls = calls.clone();
        App::new().plugin(Counter).add_plugin(|engine| {
            engine.add_frame_source(move |_, frame| {
                *calls.borrow_mut() += 1;
                *frame = std::mem::take(frame).with_tap(Key::A);
                Ok(())
            });
            Ok(())
        })
    };
    let sandbox = Sandbox::new();
    let mut options = RunOptions::from_args(["game", "--headless", "--play"]).unwrap();
    options.record = Some(sandbox.path("run.rec"));
    let mut game = app().history(Some(1 << 20)).start(options).unwrap();
    game.step(20).unwrap();
    game.seek(Seek::Frame(5)).unwrap().step(3).unwrap();
    assert_eq!(count(&game), 5);
    game.finish().unwrap();
    assert_eq!(count(&app().replay(sandbox.path("run.rec")).unwrap()), 20);
    assert_eq!(*calls.borrow(), 20);
}

#[test]
fn a_hook_is_called_around_each_tick_and_its_error_ends_the_run() {
    struct Notes(Rc<RefCell<Vec<String>>>);
    impl Notes {
        fn note(&self, point: &str, context: &LoopContext) -> Result<(), BoxError> {
            let frame = context.engine.clock().frame_count();
            self.0.borrow_mut().push(format!("{point} {frame}"));
            if frame < 2 {
                Ok(())
            } else {
                Err("unplugged".into())
            }
        }
    }
    impl LoopHook for Notes {
        fn start(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
            self.note("start", context)
        }
        fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
            self.note("fill", context)
        }
        fn before_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
            self.note("before", context)
        }
        fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
            self.note("after", context)
        }
    }
    let notes = Rc::<RefCell<Vec<String>>>::default();
    let app = App::new().add_plugin(|engine| {
        engine.add_loop_hook(Notes(notes.clone()));
        Ok(())
    });
    let error = app.headless().unwrap().run().unwrap_err();
    assert!(error.to_string().ends_with("::Notes` failed: unplugged"));
    let expected = "start 0, fill 0, before 0, after 1, fill 1, before 1, after 2";
    assert_eq!(notes.borrow().join(", "), expected);
}

#[test]
fn a_plugins_settings_are_never_dropped_in_silence() {
    struct Level(u32);
    impl Plugin for Level {
        fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
            engine.world_mut().set_singleton(Count(self.0));
            Ok(())
        }
    }
    struct Boats;
    impl Plugin for Boats {
        fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
            Ok(engine.add_plugin(Level(0))?)
        }
    }
    let game = App::new().plugin(Level(2)).plugin(Boats).headless();
    assert_eq!(count(&game.unwrap()), 2);
    let error = App::new().plugin(Boats).plugin(Level(2)).headless();
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("before the plugins")
    );
}

/// Asks for Play's opposite and for a change whenever the timeline is not live.
struct Meddler(Rc<RefCell<Vec<(bool, bool)>>>);

impl LoopHook for Meddler {
    fn start(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        self.before_tick(context)
    }

    fn before_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let host = context.host;
        self.0.borrow_mut().push((host.is_live, host.is_replay));
        if !host.is_live {
            let edits = [Mode::Paused, Mode::Edit].map(Edit::SetMode);
            context.frame.edits.extend(edits);
        }
        Ok(())
    }
}

#[test]
fn a_hook_is_told_of_the_past_and_of_a_replay_and_can_change_neither() {
    let seen = Rc::<RefCell<Vec<_>>>::default();
    let app = || {
        App::new().add_plugin(|engine| {
            engine.add_loop_hook(Meddler(seen.clone()));
            Ok(())
        })
    };
    let sandbox = Sandbox::new();
    let mut options = RunOptions::from_args(["game", "--headless", "--play"]).unwrap();
    options.record = Some(sandbox.path("run.rec"));
    let mut game = app().history(Some(1 << 20)).start(options).unwrap();
    game.step(20).unwrap();
    game.seek(Seek::Frame(5)).unwrap().step(1).unwrap();
    assert_eq!(seen.take()[20..], [(true, false), (false, false)]);
    game.seek(Seek::Present).unwrap();
    assert_eq!(game.engine().clock().frame_count(), 20);
    game.finish().unwrap();
    let replayed = app().replay(sandbox.path("run.rec")).unwrap();
    assert_eq!(replayed.engine().clock().frame_count(), 20);
    assert_eq!(seen.take(), [(false, true); 21]);
}

#[test]
fn a_late_hook_is_started_a_source_sets_the_time_and_a_panic_is_an_error() {
    struct Late(bool);
    impl LoopHook for Late {
        fn start(&mut self, _: &mut LoopContext) -> Result<(), BoxError> {
            self.0 = true;
            Ok(())
        }
        fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
            assert!(
                self.0 && context.engine.clock().frame_count() < 10,
                "enough"
            );
            context.frame.dt = context.frame.dt + context.frame.dt;
            Ok(())
        }
    }
    let mut game = App::new().headless().unwrap();
    game.engine_mut().add_loop_hook(Late(false));
    let error = game.step(20).unwrap_err().to_string();
    assert!(
        error.contains("::Late`") && error.ends_with("enough"),
        "{error}"
    );
    assert_eq!(game.engine().clock().steps(), 20);
}

/// No frame leads up to the first, so a seek to it runs no system.
#[test]
fn what_systems_drew_in_the_present_is_not_shown_at_the_start_of_the_run() {
    let draw = |mut draw: Draw| draw.line(Vec3::ZERO, Vec3::X, Color::RED);
    let app = App::new().history(Some(1 << 20));
    let mut game = app.add_system(Phase::OnStore, draw).headless().unwrap();
    game.engine_mut().set_presenting(true);
    game.step(10).unwrap();
    for (frame, lines) in [(5, 1), (1, 0)] {
        safi::assets::redraw(game.seek(Seek::Frame(frame)).unwrap().world_mut());
        let list = game.world().singleton::<safi::assets::DrawList>().unwrap();
        assert_eq!(list.lines.len(), lines);
    }
}
