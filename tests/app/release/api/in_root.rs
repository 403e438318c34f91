//! What the release had in `safi` itself and its prelude.

use super::*;

#[rustfmt::skip]
fn released() {
    { use safi::{prelude, App, clap, Error, Result, KeyPress, RunOptions, Runner, assets, audio, engine, ecs,
        glam, physics, render, scene, ui, WindowError, serde_json, Viewer}; }
    { use safi::prelude::{Alpha, AnimationPlayer, Assets, Attach, Camera, Color, CustomMesh, DirectionalLight,
        Draw, Hidden, LoadedModel, Material, Mesh, Model, ModelPose, PointLight, Sky, SpotLight, Audio, Clip,
        Clips, Listener, Mixer, Sound, BoxError, Commands, Component, Entity, Local, Query, With, Without, World,
        Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3, Actions, Binding, Bindings,
        WindowOptions, AssetPath, DrawAt, Shape, Button, Clock, CommandsExt, Control, DrawnPoses, Dt, Edit,
        EditorState, Engine, EventReader, EventWriter, GamepadAxis, GamepadButton, GlobalTransform, Input,
        InputEvent, IntoSystems, Key, Mode, MouseButton, Name, Phase, Rng, Span, Teleport, Time, Timer, Transform,
        WorldExt, in_mode, on_event, Body, BodyKind, Character, Collider, Contact, Filter, Joint, JointKind,
        Motor, Physics, PhysicsSettings, Prefab, Seek, Hud, egui, Align2, Deserialize, Serialize, App, RunOptions,
        Runner}; }

    { fn call() -> safi::App { safi::App::new() } }
    { fn call<M>(a: safi::App, b: engine::Phase, c: impl engine::IntoSystems<M>) -> safi::App { safi::App::add_system::<M>(a, b, c) } }
    { fn call<T: ecs::Component>(a: safi::App) -> safi::App { safi::App::register::<T>(a) } }
    { fn call(a: safi::App, b: impl ecs::Component) -> safi::App { safi::App::singleton(a, b) } }
    { fn call(a: safi::App, b: &str, c: impl Into<engine::Binding>) -> safi::App { safi::App::bind(a, b, c) } }
    { fn call(a: safi::App, b: impl FnOnce(&mut engine::Engine) -> safi::Result<()>) -> safi::App { safi::App::add_plugin(a, b) } }
    { fn call(a: safi::App, b: impl Into<String>) -> safi::App { safi::App::title(a, b) } }
    { fn call(a: safi::App, b: u32, c: u32) -> safi::App { safi::App::size(a, b, c) } }
    { fn call(a: safi::App, b: f64, c: u32) -> safi::App { safi::App::fixed_step(a, b, c) } }
    { fn call(a: safi::App, b: bool) -> safi::App { safi::App::editor(a, b) } }
    { fn call(a: safi::App, b: engine::Mode) -> safi::App { safi::App::mode(a, b) } }
    { fn call(a: safi::App, b: impl Into<std::path::PathBuf>) -> safi::App { safi::App::assets(a, b) } }
    { fn call(a: safi::App, b: impl Into<std::path::PathBuf>) -> safi::App { safi::App::scene(a, b) } }
    { fn call<T: Into<engine::Span>>(a: safi::App, b: impl FnMut() -> T + 'static) -> safi::App { safi::App::clock::<T>(a, b) } }
    { fn call(a: safi::App) -> safi::App { safi::App::wall_clock(a) } }
    { fn call(a: safi::App, b: f64) -> safi::App { safi::App::max_fps(a, b) } }
    { fn call(a: safi::App, b: bool) -> safi::App { safi::App::vsync(a, b) } }
    { fn call(a: safi::App) -> safi::Result<()> { safi::App::run(a) } }
    { fn call(a: safi::App, b: safi::RunOptions) -> safi::Result<()> { safi::App::run_with(a, b) } }
    { fn call(a: safi::App, b: safi::RunOptions) -> safi::Result<safi::Runner> { safi::App::start(a, b) } }
    { fn call(a: safi::App) -> safi::Result<safi::Runner> { safi::App::headless(a) } }
    { fn call<M: ui::Message>(a: safi::App, b: impl Fn(&ui::Hud<'_, M>) + 'static) -> safi::App { safi::App::add_ui::<M>(a, b) } }
    { fn call(a: safi::App, b: Option<usize>) -> safi::App { safi::App::history(a, b) } }
    { fn call(a: safi::App, b: impl AsRef<std::path::Path>) -> safi::Result<safi::Runner> { safi::App::replay(a, b) } }
    implements!(safi::App: Default + std::fmt::Debug);

    let _ = |safi::RunOptions { headless, frames, fps, max_fps, play, keys, size, screenshot, state, save, record, record_state, replay, resume, check_determinism, schedule, trace, .. }: &safi::RunOptions| {
        let _: &bool = headless; let _: &Option<u64> = frames; let _: &Option<f64> = fps;
        let _: &Option<f64> = max_fps; let _: &bool = play; let _: &Vec<safi::KeyPress> = keys;
        let _: &Option<glam::UVec2> = size; let _: &Option<std::path::PathBuf> = screenshot;
        let _: &Option<std::path::PathBuf> = state; let _: &Option<std::path::PathBuf> = save;
        let _: &Option<std::path::PathBuf> = record; let _: &bool = record_state;
        let _: &Option<std::path::PathBuf> = replay; let _: &bool = resume; let _: &bool = check_determinism;
        let _: &bool = schedule; let _: &Option<std::path::PathBuf> = trace;
    };
    { fn call() -> safi::RunOptions { safi::RunOptions::from_env() } }
    { fn call(a: impl IntoIterator<Item: Into<std::ffi::OsString> + Clone>) -> safi::Result<safi::RunOptions> { safi::RunOptions::from_args(a) } }
    implements!(safi::RunOptions: Send + Sync + clap::Parser + clap::Args + Clone + std::fmt::Debug + Default + PartialEq);

    { fn call<'x>(a: &'x mut safi::Runner, b: &str) -> safi::Result<&'x mut safi::Runner> { safi::Runner::click(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: &str) -> &'x mut safi::Runner { safi::Runner::type_text(a, b) } }
    { fn call(a: &safi::Runner) -> Vec<String> { safi::Runner::labels(a) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: scene::Seek) -> safi::Result<&'x mut safi::Runner> { safi::Runner::seek(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner) -> safi::Result<&'x mut safi::Runner> { safi::Runner::branch(a) } }
    { fn call<'x>(a: &'x safi::Runner) -> &'x scene::Timeline { safi::Runner::timeline(a) } }
    { fn call(a: &mut safi::Runner) -> safi::Result<bool> { safi::Runner::tick(a) } }
    { fn call(a: &mut safi::Runner, b: f64) -> safi::Result<bool> { safi::Runner::tick_dt(a, b) } }
    { fn call(a: &mut safi::Runner, b: u64) -> safi::Result<()> { safi::Runner::step(a, b) } }
    { fn call(a: safi::Runner) -> safi::Result<()> { safi::Runner::run(a) } }
    { fn call(a: safi::Runner) -> safi::Result<()> { safi::Runner::finish(a) } }
    { fn call(a: &safi::Runner) -> bool { safi::Runner::is_over(a) } }
    { fn call(a: &mut safi::Runner) -> safi::Result<assets::Image> { safi::Runner::screenshot(a) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: impl Into<std::path::PathBuf>) -> &'x mut safi::Runner { safi::Runner::open(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: impl Into<engine::Button>) -> &'x mut safi::Runner { safi::Runner::press(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: impl Into<engine::Button>) -> &'x mut safi::Runner { safi::Runner::release(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: impl Into<engine::Button>) -> &'x mut safi::Runner { safi::Runner::tap(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: engine::InputEvent) -> &'x mut safi::Runner { safi::Runner::send(a, b) } }
    { fn call<'x>(a: &'x mut safi::Runner, b: engine::Edit) -> &'x mut safi::Runner { safi::Runner::edit(a, b) } }
    { fn call<'x>(a: &'x safi::Runner) -> &'x ecs::World { safi::Runner::world(a) } }
    { fn call<'x>(a: &'x mut safi::Runner) -> &'x mut ecs::World { safi::Runner::world_mut(a) } }
    { fn call<'x>(a: &'x safi::Runner) -> &'x engine::Engine { safi::Runner::engine(a) } }
    { fn call<'x>(a: &'x mut safi::Runner) -> &'x mut engine::Engine { safi::Runner::engine_mut(a) } }
    implements!(safi::Runner: std::fmt::Debug);

    let _ = |value: &safi::Error| match value {
        safi::Error::Engine { 0: f0 } => { let _: &engine::Error = f0; }
        safi::Error::World { 0: f0 } => { let _: &ecs::Error = f0; }
        safi::Error::Load { 0: f0 } => { let _: &assets::LoadError = f0; }
        safi::Error::Scene { 0: f0 } => { let _: &scene::SceneError = f0; }
        safi::Error::Recording { 0: f0 } => { let _: &scene::RecordingError = f0; }
        safi::Error::Timeline { 0: f0 } => { let _: &scene::TimelineError = f0; }
        safi::Error::Window { 0: f0 } => { let _: &safi::WindowError = f0; }
        safi::Error::Render { 0: f0 } => { let _: &render::Error = f0; }
        safi::Error::Sound { 0: f0 } => { let _: &audio::SoundError = f0; }
        safi::Error::Ui { 0: f0 } => { let _: &ui::UiError = f0; }
        safi::Error::Write { path, cause } => { let _: &std::path::PathBuf = path; let _: &std::io::Error = cause; }
        safi::Error::MissingFeature { what, feature } => { let _: &&'static str = what; let _: &&'static str = feature; }
        safi::Error::Usage { 0: f0 } => { let _: &String = f0; }
        safi::Error::Help { 0: f0 } => { let _: &String = f0; }
        safi::Error::Other { 0: f0 } => { let _: &ecs::BoxError = f0; }
        _ => {}
    };
    { fn call(a: &safi::Error) -> u8 { safi::Error::exit_code(a) } }
    { fn call(a: &safi::Error) -> std::process::ExitCode { safi::Error::report(a) } }
    implements!(safi::Error: Send + Sync + std::error::Error + std::fmt::Display + From<engine::Error> + From<ecs::Error> + From<assets::LoadError> + From<scene::SceneError> + From<scene::RecordingError> + From<safi::WindowError> + From<render::Error> + From<audio::SoundError> + From<ui::UiError> + From<Box<dyn std::error::Error + Sync + Send>> + From<scene::TimelineError> + From<std::io::Error> + std::fmt::Debug);

    let _ = |safi::KeyPress { button, down, up, .. }: &safi::KeyPress| {
        let _: &engine::Button = button; let _: &u64 = down; let _: &u64 = up;
    };
    { fn call(a: impl Into<engine::Button>, b: u64) -> safi::KeyPress { safi::KeyPress::tap(a, b) } }
    { fn call(a: impl Into<engine::Button>, b: std::ops::Range<u64>) -> safi::KeyPress { safi::KeyPress::hold(a, b) } }
    implements!(safi::KeyPress: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::str::FromStr);

    { fn call() -> safi::Viewer { safi::Viewer::new() } }
    { fn call(a: safi::Viewer, b: impl Into<std::path::PathBuf>) -> safi::Viewer { safi::Viewer::file(a, b) } }
    { fn call(a: safi::Viewer, b: bool) -> safi::Viewer { safi::Viewer::bare(a, b) } }
    { fn call(a: safi::Viewer, b: safi::RunOptions) -> safi::Result<()> { safi::Viewer::run_with(a, b) } }
    { fn call(a: safi::Viewer) -> safi::Result<safi::App> { safi::Viewer::app(a) } }
    implements!(safi::Viewer: Send + Sync + Clone + std::fmt::Debug + Default);
}
