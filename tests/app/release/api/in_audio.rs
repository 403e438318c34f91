//! What the release had in `safi::audio`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use audio::{Clip, SoundError, Clips, Bus, Mixer, Capture, open_speakers, Audio, Fade, Listener, Sound,
        Spatial, install}; }

    let _: usize = audio::Clip::MAX_SAMPLES;
    { fn call(a: f32, b: impl FnMut(f32) -> f32) -> audio::Clip { audio::Clip::from_fn(a, b) } }
    { fn call(a: u32, b: impl IntoIterator<Item = [f32; 2]>) -> Result<audio::Clip, audio::SoundError> { audio::Clip::from_samples(a, b) } }
    { fn call(a: &audio::Clip) -> f64 { audio::Clip::seconds(a) } }
    { fn call(a: &audio::Clip) -> u32 { audio::Clip::sample_rate(a) } }
    { fn call<'x>(a: &'x audio::Clip) -> impl ExactSizeIterator<Item = [f32; 2]> { audio::Clip::samples(a) } }
    { fn call(a: impl AsRef<std::path::Path>) -> Result<audio::Clip, audio::SoundError> { audio::Clip::load(a) } }
    { fn call(a: &[u8]) -> Result<audio::Clip, audio::SoundError> { audio::Clip::decode(a) } }
    implements!(audio::Clip: Send + Sync + Clone + std::fmt::Debug);

    let _ = |value: &audio::SoundError| match value {
        audio::SoundError::Io { 0: f0 } => { let _: &std::io::Error = f0; }
        audio::SoundError::Damaged { 0: f0 } => { let _: &String = f0; }
        audio::SoundError::Channels { 0: f0 } => { let _: &usize = f0; }
        audio::SoundError::SampleRate { 0: f0 } => { let _: &u32 = f0; }
        audio::SoundError::File { path, cause } => { let _: &std::path::PathBuf = path; let _: &Box<audio::SoundError> = cause; }
        audio::SoundError::Format | audio::SoundError::TooLong => {}
        _ => {}
    };
    implements!(audio::SoundError: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<std::io::Error>);

    { fn call(a: &mut audio::Clips, b: impl Into<engine::AssetPath>, c: audio::Clip) { audio::Clips::insert(a, b, c) } }
    { fn call(a: &mut audio::Clips, b: impl Into<engine::AssetPath>) { audio::Clips::preload(a, b) } }
    { fn call<'x>(a: &'x audio::Clips) -> impl Iterator<Item = &'x engine::AssetPath> { audio::Clips::missing(a) } }
    { fn call(a: &mut audio::Clips, b: impl Into<engine::AssetPath>) { audio::Clips::remove(a, b) } }
    implements!(audio::Clips: Send + Sync + ecs::Component + Default + std::fmt::Debug);

    let _ = |audio::Bus { volume, muted, .. }: &audio::Bus| {
        let _: &f32 = volume; let _: &bool = muted;
    };
    implements!(audio::Bus: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |audio::Mixer { master, buses, .. }: &audio::Mixer| {
        let _: &audio::Bus = master; let _: &std::collections::BTreeMap<String, audio::Bus> = buses;
    };
    { fn call<'x>(a: &'x mut audio::Mixer, b: &str) -> &'x mut audio::Bus { audio::Mixer::bus(a, b) } }
    { fn call(a: &audio::Mixer, b: &str) -> f32 { audio::Mixer::gain(a, b) } }
    implements!(audio::Mixer: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _: u32 = audio::Capture::SAMPLE_RATE;
    { fn call(a: &mut ecs::World) -> audio::Capture { audio::Capture::new(a) } }
    { fn call(a: &mut audio::Capture, b: f64) -> Vec<[f32; 2]> { audio::Capture::mix(a, b) } }
    implements!(audio::Capture: Send + Sync);
    { fn call(a: &mut ecs::World) { audio::open_speakers(a) } }

    { fn call<'w>(a: &'w mut ecs::World) -> audio::Audio<'w> { <audio::Audio<'w>>::of(a) } }
    { fn call<'w>(a: &mut audio::Audio<'w>, b: impl Into<audio::Sound>) { <audio::Audio<'w>>::play(a, b) } }
    { fn call<'w>(a: &mut audio::Audio<'w>, b: impl Into<audio::Sound>, c: glam::Vec3) { <audio::Audio<'w>>::play_at(a, b, c) } }
    { fn call<'x, 'w>(a: &'x audio::Audio<'w>) -> impl Iterator<Item = &'x audio::Sound> { <audio::Audio<'w>>::recent(a) } }
    implements!(audio::Audio<'static>: Send + Sync + ecs::SystemParam);

    let _ = |audio::Fade { volume, seconds, .. }: &audio::Fade| {
        let _: &f32 = volume; let _: &f32 = seconds;
    };
    implements!(audio::Fade: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |audio::Listener: &audio::Listener| {
    };
    implements!(audio::Listener: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |audio::Sound { clip, volume, speed, looping, playing, time, bus, spatial, real_time, fade, .. }: &audio::Sound| {
        let _: &engine::AssetPath = clip; let _: &f32 = volume; let _: &f32 = speed; let _: &bool = looping;
        let _: &bool = playing; let _: &f64 = time; let _: &String = bus; let _: &Option<audio::Spatial> = spatial;
        let _: &bool = real_time; let _: &Option<audio::Fade> = fade;
    };
    let _: f32 = audio::Sound::MAX_SPEED;
    { fn call(a: impl Into<engine::AssetPath>) -> audio::Sound { audio::Sound::new(a) } }
    { fn call(a: impl Into<engine::AssetPath>) -> audio::Sound { audio::Sound::music(a) } }
    { fn call(a: audio::Sound, b: f32) -> audio::Sound { audio::Sound::with_volume(a, b) } }
    { fn call(a: audio::Sound, b: f32) -> audio::Sound { audio::Sound::with_speed(a, b) } }
    { fn call(a: audio::Sound) -> audio::Sound { audio::Sound::looping(a) } }
    { fn call(a: audio::Sound, b: impl Into<String>) -> audio::Sound { audio::Sound::with_bus(a, b) } }
    { fn call(a: audio::Sound, b: f32, c: f32) -> audio::Sound { audio::Sound::spatial(a, b, c) } }
    { fn call(a: audio::Sound) -> audio::Sound { audio::Sound::real_time(a) } }
    { fn call(a: &mut audio::Sound) { audio::Sound::restart(a) } }
    { fn call(a: &mut audio::Sound, b: f32, c: f32) { audio::Sound::fade_to(a, b, c) } }
    implements!(audio::Sound: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default + From<&'static str>);

    let _ = |audio::Spatial { near, far, .. }: &audio::Spatial| {
        let _: &f32 = near; let _: &f32 = far;
    };
    implements!(audio::Spatial: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);
    { fn call(a: &mut engine::Engine) -> engine::Result<()> { audio::install(a) } }
}
