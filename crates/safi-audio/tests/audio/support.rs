use safi_audio::{Audio, Capture, Clip, Clips, Sound};
use safi_core::ecs::World;
use safi_core::{Edit, Engine, Frame, Mode};

/// A game in Play whose sound is captured. Its clip `level` is 0.5 for a second; its clip `ramp`
/// lasts 20 s, and each sample of it is its time over 20.
pub(crate) struct Game {
    pub(crate) engine: Engine,
    capture: Capture,
}

pub(crate) fn silent_engine() -> Engine {
    let mut engine = Engine::new();
    safi_audio::install(&mut engine).unwrap();
    engine.set_mode(Mode::Play);
    engine
}

impl Game {
    pub(crate) fn new() -> Self {
        let mut engine = silent_engine();
        let clips = engine.world_mut().init_singleton::<Clips>();
        clips.insert("level", Clip::from_fn(1.0, |_| 0.5));
        let ramp = (0..20_000).map(|nth| [nth as f32 / 20_000.0; 2]);
        clips.insert("ramp", Clip::from_samples(1000, ramp).unwrap());
        let capture = Capture::new(engine.world_mut());
        Self { engine, capture }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.engine.world_mut()
    }

    pub(crate) fn play(&mut self, sound: impl Into<Sound>) {
        Audio::of(self.world()).play(sound);
    }

    pub(crate) fn edit(&mut self, edit: Edit) {
        self.engine
            .tick(&Frame::at_fps(60).with_edit(edit))
            .unwrap();
        self.capture.mix(1.0 / 60.0);
    }

    /// The samples of the next frames at 60 fps.
    pub(crate) fn hear(&mut self, frames: usize) -> Vec<[f32; 2]> {
        let mut samples = Vec::new();
        for _ in 0..frames {
            self.engine.tick(&Frame::at_fps(60)).unwrap();
            samples.extend(self.capture.mix(1.0 / 60.0));
        }
        samples
    }

    /// The last sample of them.
    pub(crate) fn after(&mut self, frames: usize) -> [f32; 2] {
        *self.hear(frames).last().unwrap()
    }

    /// How many seconds into `ramp` the speakers are after them.
    pub(crate) fn ramp_after(&mut self, frames: usize) -> f32 {
        self.after(frames)[0] * 20.0
    }
}

#[track_caller]
pub(crate) fn assert_near(got: f32, wanted: f32) {
    assert!((got - wanted).abs() < 0.005, "{got} is not {wanted}");
}
