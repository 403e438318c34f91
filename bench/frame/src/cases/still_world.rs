//! A small game in a large world that stands still, against the same game in a small one.

use std::cell::RefCell;

use safi::prelude::*;
use safi_bench::props::{self, BULLETS_A_STEP, Score};

use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("still_world", 2.0, frame),
    Case::new("still_world_spike", 4.0, spike),
    Case::new("still_world_seek", 3.0, seek),
    Case::new("rollback_8", 1.5, rollback),
    Case::new("save_hitch", 4.0, hitch),
];

const LARGE: usize = 200_000;
const SMALL: usize = 2_000;
/// A game with extraction, history and a recording on.
struct Game {
    runner: Runner,
    _folder: tempfile::TempDir,
}

impl Game {
    fn new(props: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = RunOptions::from_args(["still", "--headless", "--play"]).unwrap();
        options.record = Some(folder.path().join("still.rec"));
        let app = props::app(props).history(Some(safi::scene::Timeline::DEFAULT_BUDGET));
        let app = app.data_folder(folder.path());
        let mut runner = app.start(options).unwrap();
        runner.engine_mut().set_presenting(true);
        runner.step(60).unwrap();
        Self {
            runner,
            _folder: folder,
        }
    }

    fn time_frames(&mut self, frames: u32) -> f64 {
        timed(frames, || self.runner.step(1).unwrap())
    }

    fn assert_played(&self, props: usize) {
        let world = self.runner.world();
        let list = world.singleton::<safi::assets::DrawList>().unwrap();
        let drawn: usize = list.batches().map(|batch| batch.len()).sum();
        assert_eq!(drawn, props + 151 + 10 * BULLETS_A_STEP);
        assert!(world.singleton::<Score>().unwrap().hits > 50);
        let mut bodies = world.read::<(&Transform, &Body)>().into_iter();
        assert!(bodies.all(|(place, _)| place.position.y > 0.9));
    }
}

/// Each sample holds its share of keyframes.
fn frame() -> Figures {
    let (mut large, mut small) = (Game::new(LARGE), Game::new(SMALL));
    let figures = compare(31, || large.time_frames(120), || small.time_frames(120));
    large.assert_played(LARGE);
    small.assert_played(SMALL);
    figures
}

/// The worst frame of a minute against the median. The slowest of many timings would measure only
/// the machine's noise, so the same minute is played three times, and each frame counts by its best.
fn spike() -> Figures {
    let mut best = vec![f64::INFINITY; 3600];
    for _ in 0..3 {
        let mut game = Game::new(LARGE);
        (best.iter_mut()).for_each(|frame| *frame = frame.min(game.time_frames(1)));
        game.assert_played(LARGE);
    }
    best.sort_by(f64::total_cmp);
    Figures {
        safi: best[best.len() - 1],
        peer: best[best.len() / 2],
    }
}

/// The frame in which a system asks for a save, against those before it. The work of the saving
/// thread is in neither: with no window, the next frame waits for it.
fn hitch() -> Figures {
    let quick_save = |input: Input, mut saves: Saves| {
        if input.pressed(Key::F5) {
            saves.save("quick");
        }
    };
    let game = RefCell::new(Game::new(LARGE));
    game.borrow_mut()
        .runner
        .engine_mut()
        .add_system(Phase::Game, quick_save)
        .unwrap();
    let saving = || {
        let game = &mut *game.borrow_mut();
        game.runner.tap(Key::F5);
        let seconds = game.time_frames(1);
        game.time_frames(10);
        let slots = game
            .runner
            .world()
            .singleton::<safi::save::SaveSlots>()
            .unwrap();
        assert_eq!(slots.latest(), Some(&SaveEvent::Saved("quick".into())));
        seconds
    };
    compare(21, saving, || game.borrow_mut().time_frames(120))
}

/// Stepping back from the present, over several keyframes.
fn seek() -> Figures {
    let (mut large, mut small) = (Game::new(LARGE), Game::new(SMALL));
    let step_back = |game: &mut Game| {
        let before = game.runner.engine().checksum();
        game.time_frames(90);
        let seconds = timed(90, || _ = game.runner.seek(Seek::StepBack).unwrap());
        assert_eq!(game.runner.engine().checksum(), before);
        game.runner.branch().unwrap();
        game.time_frames(30);
        seconds
    };
    compare(7, || step_back(&mut large), || step_back(&mut small))
}

/// What a networked game does in a frame after a wrong prediction.
fn rollback() -> Figures {
    let roll_back = |game: &mut Game, confirmed: &mut safi::engine::Snapshot| {
        let (engine, frame) = (game.runner.engine_mut(), safi::engine::Frame::at_fps(60));
        timed(20, || {
            engine.restore(confirmed).unwrap();
            engine.tick(&frame).unwrap();
            *confirmed = engine.snapshot();
            (0..7).for_each(|_| engine.tick(&frame).unwrap());
        })
    };
    let (mut among, mut alone) = (Game::new(20_000), Game::new(0));
    let mut snapshots = [&among, &alone].map(|game| game.runner.engine().snapshot());
    let [of_among, of_alone] = &mut snapshots;
    let figures = compare(
        21,
        || roll_back(&mut among, of_among),
        || roll_back(&mut alone, of_alone),
    );
    among.assert_played(20_000);
    alone.assert_played(0);
    figures
}
