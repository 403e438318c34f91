//! What the release had in `safi::engine`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use engine::{Actions, Binding, Bindings, AssetPath, AssetRoot, Edit, Engine, Snapshot, Error, Fault, Result,
        Event, EventReader, EventWriter, MAX_UNREAD_EVENTS, on_event, CommandsExt, WorldExt, Frame, Geometry,
        GeometrySource, Triangles, glam, Button, GamepadAxis, GamepadButton, Input, InputEvent, Key, MouseButton,
        Control, EditorState, Mode, Presentation, in_mode, Generated, Name, Rng, ecs, Ambiguity, CustomPhase,
        IntoLabel, IntoSystems, Label, Outcome, Phase, Pipeline, Schedule, ScheduledSystem, SystemId, Systems,
        Shape, Dt, Clock, Span, Time, Timer, DrawAt, DrawnPoses, GlobalTransform, Teleport, Transform,
        WindowOptions}; }

    { fn call<'w>(a: &'w ecs::World) -> engine::Actions<'w> { <engine::Actions<'w>>::of(a) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> bool { <engine::Actions<'w>>::held(a, b) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> bool { <engine::Actions<'w>>::pressed(a, b) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> bool { <engine::Actions<'w>>::released(a, b) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> f32 { <engine::Actions<'w>>::value(a, b) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> glam::Vec2 { <engine::Actions<'w>>::vector(a, b) } }
    { fn call<'w>(a: &engine::Actions<'w>, b: &str) -> glam::Vec2 { <engine::Actions<'w>>::motion(a, b) } }
    implements!(engine::Actions<'static>: ecs::SystemParam);

    let _ = |value: &engine::Binding| match value {
        engine::Binding::Button { 0: f0 } => { let _: &engine::Button = f0; }
        engine::Binding::Pair { negative, positive } => { let _: &engine::Button = negative; let _: &engine::Button = positive; }
        engine::Binding::Cross { up, left, down, right } => { let _: &engine::Button = up; let _: &engine::Button = left; let _: &engine::Button = down; let _: &engine::Button = right; }
        engine::Binding::Axis { axis, scale } => { let _: &engine::GamepadAxis = axis; let _: &f32 = scale; }
        engine::Binding::Stick { x, y, scale } => { let _: &engine::GamepadAxis = x; let _: &engine::GamepadAxis = y; let _: &glam::Vec2 = scale; }
        engine::Binding::Mouse { scale } => { let _: &glam::Vec2 = scale; }
        engine::Binding::Wheel { scale } => { let _: &glam::Vec2 = scale; }
        _ => {}
    };
    { fn call(a: impl Into<engine::Button>, b: impl Into<engine::Button>) -> engine::Binding { engine::Binding::pair(a, b) } }
    { fn call(a: [impl Into<engine::Button>; 4]) -> engine::Binding { engine::Binding::cross(a) } }
    { fn call() -> engine::Binding { engine::Binding::wasd() } }
    { fn call() -> engine::Binding { engine::Binding::arrows() } }
    { fn call() -> engine::Binding { engine::Binding::dpad() } }
    { fn call() -> engine::Binding { engine::Binding::left_stick() } }
    { fn call() -> engine::Binding { engine::Binding::right_stick() } }
    { fn call() -> engine::Binding { engine::Binding::mouse() } }
    { fn call() -> engine::Binding { engine::Binding::wheel() } }
    { fn call(a: engine::Binding, b: f32) -> engine::Binding { engine::Binding::scaled(a, b) } }
    implements!(engine::Binding: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + From<engine::Button> + From<engine::Key> + From<engine::MouseButton> + From<engine::GamepadButton> + From<engine::GamepadAxis> + std::fmt::Display);

    let _ = |engine::Bindings { dead_zone, .. }: &engine::Bindings| {
        let _: &f32 = dead_zone;
    };
    { fn call<'x>(a: &'x mut engine::Bindings, b: &str, c: impl Into<engine::Binding>) -> &'x mut engine::Bindings { engine::Bindings::bind(a, b, c) } }
    { fn call<'x>(a: &'x mut engine::Bindings, b: &str, c: impl Into<engine::Button>) -> &'x mut engine::Bindings { engine::Bindings::rebind(a, b, c) } }
    { fn call<'x>(a: &'x engine::Bindings, b: &str) -> &'x [engine::Binding] { engine::Bindings::of(a, b) } }
    { fn call<'x>(a: &'x mut engine::Bindings, b: &str) -> &'x mut Vec<engine::Binding> { engine::Bindings::of_mut(a, b) } }
    { fn call<'x>(a: &'x engine::Bindings) -> impl Iterator<Item = &'x str> { engine::Bindings::actions(a) } }
    { fn call<'x>(a: &'x engine::Bindings, b: &'x str) -> impl Iterator<Item = engine::Button> { engine::Bindings::buttons(a, b) } }
    implements!(engine::Bindings: Send + Sync + ecs::Component + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    { fn call(a: &str) -> engine::AssetPath { engine::AssetPath::new(a) } }
    { fn call(a: &std::path::Path, b: &std::path::Path) -> engine::AssetPath { engine::AssetPath::between(a, b) } }
    { fn call<'x>(a: &'x engine::AssetPath) -> &'x str { engine::AssetPath::as_str(a) } }
    { fn call(a: &engine::AssetPath) -> bool { engine::AssetPath::is_empty(a) } }
    { fn call(a: &engine::AssetPath) -> bool { engine::AssetPath::is_file(a) } }
    { fn call(a: &engine::AssetPath, b: &std::path::Path) -> std::path::PathBuf { engine::AssetPath::under(a, b) } }
    implements!(engine::AssetPath: Send + Sync + Clone + Default + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + From<&'static str> + From<String> + From<&'static String> + From<&'static std::path::Path> + From<std::path::PathBuf> + From<&'static std::path::PathBuf> + std::fmt::Display + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |engine::AssetRoot { 0: f0 }: &engine::AssetRoot| {
        let _: &std::path::PathBuf = f0;
    };
    { fn call<'x>(a: &'x ecs::World) -> &'x std::path::Path { engine::AssetRoot::of(a) } }
    implements!(engine::AssetRoot: Send + Sync + ecs::Component + Clone + std::fmt::Debug);

    let _ = |value: &engine::Edit| match value {
        engine::Edit::SetMode { 0: f0 } => { let _: &engine::Mode = f0; }
        engine::Edit::SetScale { 0: f0 } => { let _: &f64 = f0; }
        engine::Edit::SetComponent { owner, component, json } => { let _: &ecs::Owner = owner; let _: &String = component; let _: &String = json; }
        engine::Edit::SetField { owner, component, pointer, json } => { let _: &ecs::Owner = owner; let _: &String = component; let _: &String = pointer; let _: &String = json; }
        engine::Edit::RemoveComponent { owner, component } => { let _: &ecs::Owner = owner; let _: &String = component; }
        engine::Edit::Despawn { 0: f0 } => { let _: &ecs::Entity = f0; }
        engine::Edit::SetParent { child, parent } => { let _: &ecs::Entity = child; let _: &Option<ecs::Entity> = parent; }
        engine::Edit::EnableSystem { name, on } => { let _: &String = name; let _: &bool = on; }
        engine::Edit::Custom { kind, data } => { let _: &String = kind; let _: &String = data; }
        engine::Edit::Step | engine::Edit::Stop => {}
        _ => {}
    };
    implements!(engine::Edit: Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    { fn call(a: &engine::Engine) -> engine::Snapshot { engine::Engine::snapshot(a) } }
    { fn call(a: &mut engine::Engine, b: &engine::Snapshot) -> engine::Result<()> { engine::Engine::restore(a, b) } }
    { fn call(a: &engine::Engine) -> ecs::Checksum { engine::Engine::checksum(a) } }
    { fn call<'x>(a: &'x engine::Engine) -> Vec<(&'x str, ecs::Checksum)> { engine::Engine::checksum_parts(a) } }
    { fn call(a: &mut engine::Engine, b: &engine::Frame) -> engine::Result<()> { engine::Engine::tick(a, b) } }
    { fn call() -> engine::Engine { engine::Engine::new() } }
    { fn call<'x>(a: &'x engine::Engine) -> &'x ecs::World { engine::Engine::world(a) } }
    { fn call<'x>(a: &'x mut engine::Engine) -> &'x mut ecs::World { engine::Engine::world_mut(a) } }
    { fn call<M>(a: &mut engine::Engine, b: engine::Phase, c: impl engine::IntoSystems<M>) -> engine::Result<engine::SystemId> { engine::Engine::add_system::<M>(a, b, c) } }
    { fn call(a: &mut engine::Engine, b: &str, c: engine::Phase) -> engine::Result<engine::Phase> { engine::Engine::add_phase(a, b, c) } }
    { fn call<M>(a: &mut engine::Engine, b: impl engine::IntoLabel<M>, c: bool) -> engine::Result<()> { engine::Engine::set_system_enabled::<M>(a, b, c) } }
    { fn call(a: &mut engine::Engine, b: engine::Phase, c: bool) -> engine::Result<()> { engine::Engine::set_phase_enabled(a, b, c) } }
    { fn call(a: &mut engine::Engine, b: &str, c: impl Fn(&mut ecs::World, &str) -> engine::Result<(), ecs::BoxError> + 'static) { engine::Engine::on_edit(a, b, c) } }
    { fn call(a: &mut engine::Engine) -> Vec<engine::Error> { engine::Engine::take_refused_edits(a) } }
    { fn call(a: &engine::Engine) -> engine::Mode { engine::Engine::mode(a) } }
    { fn call(a: &mut engine::Engine, b: engine::Mode) { engine::Engine::set_mode(a, b) } }
    { fn call(a: &engine::Engine) -> bool { engine::Engine::in_run(a) } }
    { fn call<'x>(a: &'x engine::Engine) -> Option<&'x engine::Snapshot> { engine::Engine::run_start(a) } }
    { fn call(a: &mut engine::Engine, b: bool) { engine::Engine::set_mode_keys(a, b) } }
    { fn call(a: &engine::Engine) -> bool { engine::Engine::has_mode_keys(a) } }
    { fn call(a: &engine::Engine) -> engine::Clock { engine::Engine::clock(a) } }
    { fn call(a: &mut engine::Engine, b: f64, c: u32) -> engine::Result<()> { engine::Engine::set_fixed_step(a, b, c) } }
    { fn call(a: &engine::Engine) -> bool { engine::Engine::quit_requested(a) } }
    { fn call(a: &mut engine::Engine, b: bool) { engine::Engine::set_presenting(a, b) } }
    { fn call(a: &mut engine::Engine, b: engine::Pipeline, c: impl Into<engine::Span>) -> engine::Result<()> { engine::Engine::run_pipeline(a, b, c) } }
    { fn call(a: &mut engine::Engine) -> engine::Result<engine::Schedule> { engine::Engine::schedule(a) } }
    { fn call(a: &mut engine::Engine) -> engine::Result<Vec<engine::Ambiguity>> { engine::Engine::ambiguities(a) } }
    { fn call(a: &mut engine::Engine, b: bool) { engine::Engine::set_profiling(a, b) } }
    { fn call(a: &mut engine::Engine) { engine::Engine::start_trace(a) } }
    { fn call(a: &engine::Engine, b: impl std::io::Write) -> std::io::Result<()> { engine::Engine::write_trace(a, b) } }
    implements!(engine::Engine: Default);

    { fn call<'x>(a: &'x engine::Snapshot) -> &'x ecs::Snapshot { engine::Snapshot::world(a) } }
    implements!(engine::Snapshot: Send + Sync + Clone);

    let _ = |value: &engine::Error| match value {
        engine::Error::Ecs { 0: f0 } => { let _: &ecs::Error = f0; }
        engine::Error::BadSetting { name, value, expected } => { let _: &&'static str = name; let _: &f64 = value; let _: &&'static str = expected; }
        engine::Error::BadSystem { system, cause } => { let _: &String = system; let _: &String = cause; }
        engine::Error::Order { 0: f0 } => { let _: &String = f0; }
        engine::Error::UnknownSystem { 0: f0 } => { let _: &String = f0; }
        engine::Error::UnknownButton { 0: f0 } => { let _: &String = f0; }
        engine::Error::BadEdit { kind, cause } => { let _: &String = kind; let _: &String = cause; }
        engine::Error::Fault { 0: f0 } => { let _: &engine::Fault = f0; }
        _ => {}
    };
    implements!(engine::Error: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<ecs::Error> + From<engine::Fault>);

    let _ = |engine::Fault { system, message, frame, .. }: &engine::Fault| {
        let _: &String = system; let _: &String = message; let _: &u64 = frame;
    };
    implements!(engine::Fault: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display + std::error::Error);

    { fn call<'x, 'w, T: engine::Event>(a: &'x mut engine::EventReader<'w, T>) -> impl Iterator<Item = &'w T> + use<'w, T> { <engine::EventReader<'w, T>>::read(a) } }
    { fn call<'w, T: engine::Event>(a: &mut engine::EventReader<'w, T>) -> bool { <engine::EventReader<'w, T>>::clear(a) } }

    { fn call<'w, T: engine::Event>(a: &mut engine::EventWriter<'w, T>, b: T) { <engine::EventWriter<'w, T>>::send(a, b) } }
    let _: usize = engine::MAX_UNREAD_EVENTS;
    { fn call<T: engine::Event>(a: engine::EventReader<'_, T>) -> bool { engine::on_event::<T>(a) } }
    { fn call<This: engine::CommandsExt>(a: &mut This, b: engine::Mode) { <This as engine::CommandsExt>::set_mode(a, b) } }
    { fn call<This: engine::CommandsExt, T: engine::Event>(a: &mut This, b: T) { <This as engine::CommandsExt>::send_event::<T>(a, b) } }
    { fn call<This: engine::CommandsExt, M>(a: &mut This, b: impl engine::IntoLabel<M>, c: bool) { <This as engine::CommandsExt>::set_system_enabled::<M>(a, b, c) } }
    { fn call<This: engine::WorldExt>(a: &This) -> engine::Mode { <This as engine::WorldExt>::mode(a) } }
    { fn call<This: engine::WorldExt>(a: &mut This, b: engine::Mode) { <This as engine::WorldExt>::set_mode(a, b) } }
    { fn call<This: engine::WorldExt>(a: &This) -> Option<engine::Pipeline> { <This as engine::WorldExt>::pipeline(a) } }
    { fn call<This: engine::WorldExt>(a: &mut This) { <This as engine::WorldExt>::propagate_transforms(a) } }
    { fn call<This: engine::WorldExt, T: engine::Event>(a: &mut This, b: T) { <This as engine::WorldExt>::send_event::<T>(a, b) } }
    { fn call<This: engine::WorldExt, M>(a: &mut This, b: engine::Phase, c: impl engine::IntoSystems<M>) -> engine::Result<engine::SystemId> { <This as engine::WorldExt>::add_system::<M>(a, b, c) } }
    { fn call<This: engine::WorldExt, M>(a: &mut This, b: impl engine::IntoLabel<M>, c: bool) -> engine::Result<()> { <This as engine::WorldExt>::set_system_enabled::<M>(a, b, c) } }
    { fn call<This: engine::WorldExt, A, B>(a: &mut This, b: impl engine::IntoLabel<A>, c: impl engine::IntoLabel<B>) -> engine::Result<()> { <This as engine::WorldExt>::run_before::<A, B>(a, b, c) } }
    { fn call<This: engine::WorldExt, A, B>(a: &mut This, b: impl engine::IntoLabel<A>, c: impl engine::IntoLabel<B>) -> engine::Result<()> { <This as engine::WorldExt>::run_after::<A, B>(a, b, c) } }

    let _ = |engine::Frame { dt, measured, input, edits, .. }: &engine::Frame| {
        let _: &engine::Span = dt; let _: &bool = measured; let _: &Vec<engine::InputEvent> = input;
        let _: &Vec<engine::Edit> = edits;
    };
    { fn call(a: impl Into<engine::Span>) -> engine::Frame { engine::Frame::new(a) } }
    { fn call(a: u32) -> engine::Frame { engine::Frame::at_fps(a) } }
    { fn call(a: engine::Frame, b: engine::InputEvent) -> engine::Frame { engine::Frame::with_input(a, b) } }
    { fn call(a: engine::Frame, b: impl Into<engine::Button>) -> engine::Frame { engine::Frame::with_tap(a, b) } }
    { fn call(a: engine::Frame, b: engine::Edit) -> engine::Frame { engine::Frame::with_edit(a, b) } }
    implements!(engine::Frame: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    { fn call(a: std::sync::Arc<impl engine::GeometrySource>) -> engine::Geometry { engine::Geometry::new(a) } }
    { fn call(a: &engine::Geometry) -> engine::Triangles { engine::Geometry::triangles(a) } }
    { fn call(a: &engine::Geometry, b: &engine::Geometry) -> bool { engine::Geometry::same_as(a, b) } }
    implements!(engine::Geometry: Send + Sync + ecs::Component + Clone + std::fmt::Debug);
    { fn call<This: engine::GeometrySource>(a: &This) -> engine::Triangles { <This as engine::GeometrySource>::triangles(a) } }

    let _ = |engine::Triangles { positions, indices }: &engine::Triangles| {
        let _: &Vec<glam::Vec3> = positions; let _: &Vec<[u32; 3]> = indices;
    };
    implements!(engine::Triangles: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + engine::GeometrySource);

    let _ = |value: &engine::Button| match value {
        engine::Button::Key { 0: f0 } => { let _: &engine::Key = f0; }
        engine::Button::Mouse { 0: f0 } => { let _: &engine::MouseButton = f0; }
        engine::Button::Gamepad { 0: f0 } => { let _: &engine::GamepadButton = f0; }
        _ => {}
    };
    { fn call() -> impl Iterator<Item = engine::Button> { engine::Button::all() } }
    implements!(engine::Button: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + From<engine::Key> + From<engine::MouseButton> + From<engine::GamepadButton> + std::fmt::Display + std::str::FromStr);

    let _ = |value: &engine::GamepadAxis| match value {
        engine::GamepadAxis::LeftStickX | engine::GamepadAxis::LeftStickY | engine::GamepadAxis::RightStickX |
        engine::GamepadAxis::RightStickY | engine::GamepadAxis::LeftTrigger | engine::GamepadAxis::RightTrigger => {}
        _ => {}
    };
    let _: &[engine::GamepadAxis] = engine::GamepadAxis::ALL;
    { fn call(a: engine::GamepadAxis) -> &'static str { engine::GamepadAxis::name(a) } }
    implements!(engine::GamepadAxis: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::str::FromStr);

    let _ = |value: &engine::GamepadButton| match value {
        engine::GamepadButton::South | engine::GamepadButton::East | engine::GamepadButton::West |
        engine::GamepadButton::North | engine::GamepadButton::LeftBumper | engine::GamepadButton::RightBumper |
        engine::GamepadButton::LeftTrigger | engine::GamepadButton::RightTrigger | engine::GamepadButton::Select |
        engine::GamepadButton::Start | engine::GamepadButton::Guide | engine::GamepadButton::LeftStick |
        engine::GamepadButton::RightStick | engine::GamepadButton::DPadUp | engine::GamepadButton::DPadDown |
        engine::GamepadButton::DPadLeft | engine::GamepadButton::DPadRight => {}
        _ => {}
    };
    let _: &[engine::GamepadButton] = engine::GamepadButton::ALL;
    { fn call(a: engine::GamepadButton) -> &'static str { engine::GamepadButton::name(a) } }
    implements!(engine::GamepadButton: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::str::FromStr);

    { fn call<'w>(a: &'w ecs::World) -> engine::Input<'w> { <engine::Input<'w>>::of(a) } }
    { fn call<'w>(a: &engine::Input<'w>, b: impl Into<engine::Button>) -> bool { <engine::Input<'w>>::held(a, b) } }
    { fn call<'w>(a: &engine::Input<'w>, b: impl Into<engine::Button>) -> bool { <engine::Input<'w>>::pressed(a, b) } }
    { fn call<'w>(a: &engine::Input<'w>, b: impl Into<engine::Button>) -> bool { <engine::Input<'w>>::released(a, b) } }
    { fn call<'w>(a: &engine::Input<'w>, b: impl Into<engine::Button>) -> u32 { <engine::Input<'w>>::presses(a, b) } }
    { fn call<'w>(a: &engine::Input<'w>, b: impl Into<engine::Button>) -> u32 { <engine::Input<'w>>::releases(a, b) } }
    { fn call<'w>(a: &engine::Input<'w>) -> glam::Vec2 { <engine::Input<'w>>::mouse_motion(a) } }
    { fn call<'w>(a: &engine::Input<'w>) -> glam::Vec2 { <engine::Input<'w>>::wheel(a) } }
    { fn call<'w>(a: &engine::Input<'w>) -> Option<glam::Vec2> { <engine::Input<'w>>::cursor(a) } }
    { fn call<'w>(a: &engine::Input<'w>) -> glam::Vec2 { <engine::Input<'w>>::view_size(a) } }
    { fn call<'w>(a: &engine::Input<'w>, b: engine::GamepadAxis) -> f32 { <engine::Input<'w>>::axis(a, b) } }
    implements!(engine::Input<'static>: Send + Sync + Clone + Copy + ecs::SystemParam);

    let _ = |value: &engine::InputEvent| match value {
        engine::InputEvent::Down { 0: f0 } => { let _: &engine::Button = f0; }
        engine::InputEvent::Up { 0: f0 } => { let _: &engine::Button = f0; }
        engine::InputEvent::MouseMotion { 0: f0 } => { let _: &glam::Vec2 = f0; }
        engine::InputEvent::Wheel { 0: f0 } => { let _: &glam::Vec2 = f0; }
        engine::InputEvent::Cursor { 0: f0 } => { let _: &Option<glam::Vec2> = f0; }
        engine::InputEvent::Axis { 0: f0, 1: f1 } => { let _: &engine::GamepadAxis = f0; let _: &f32 = f1; }
        engine::InputEvent::ViewSize { 0: f0 } => { let _: &glam::Vec2 = f0; }
        engine::InputEvent::FocusLost => {}
        _ => {}
    };
    implements!(engine::InputEvent: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |value: &engine::Key| match value {
        engine::Key::A | engine::Key::B | engine::Key::C | engine::Key::D | engine::Key::E | engine::Key::F |
        engine::Key::G | engine::Key::H | engine::Key::I | engine::Key::J | engine::Key::K | engine::Key::L |
        engine::Key::M | engine::Key::N | engine::Key::O | engine::Key::P | engine::Key::Q | engine::Key::R |
        engine::Key::S | engine::Key::T | engine::Key::U | engine::Key::V | engine::Key::W | engine::Key::X |
        engine::Key::Y | engine::Key::Z | engine::Key::Digit0 | engine::Key::Digit1 | engine::Key::Digit2 |
        engine::Key::Digit3 | engine::Key::Digit4 | engine::Key::Digit5 | engine::Key::Digit6 | engine::Key::Digit7 |
        engine::Key::Digit8 | engine::Key::Digit9 | engine::Key::F1 | engine::Key::F2 | engine::Key::F3 |
        engine::Key::F4 | engine::Key::F5 | engine::Key::F6 | engine::Key::F7 | engine::Key::F8 | engine::Key::F9 |
        engine::Key::F10 | engine::Key::F11 | engine::Key::F12 | engine::Key::Space | engine::Key::Enter |
        engine::Key::Escape | engine::Key::Tab | engine::Key::Backspace | engine::Key::Insert | engine::Key::Delete |
        engine::Key::Home | engine::Key::End | engine::Key::PageUp | engine::Key::PageDown | engine::Key::ArrowLeft |
        engine::Key::ArrowRight | engine::Key::ArrowUp | engine::Key::ArrowDown | engine::Key::ShiftLeft |
        engine::Key::ShiftRight | engine::Key::ControlLeft | engine::Key::ControlRight | engine::Key::AltLeft |
        engine::Key::AltRight | engine::Key::SuperLeft | engine::Key::SuperRight | engine::Key::Minus |
        engine::Key::Equal | engine::Key::BracketLeft | engine::Key::BracketRight | engine::Key::Backslash |
        engine::Key::Semicolon | engine::Key::Quote | engine::Key::Backquote | engine::Key::Comma |
        engine::Key::Period | engine::Key::Slash | engine::Key::CapsLock | engine::Key::NumLock |
        engine::Key::ScrollLock | engine::Key::PrintScreen | engine::Key::Pause | engine::Key::ContextMenu |
        engine::Key::IntlBackslash | engine::Key::Numpad0 | engine::Key::Numpad1 | engine::Key::Numpad2 |
        engine::Key::Numpad3 | engine::Key::Numpad4 | engine::Key::Numpad5 | engine::Key::Numpad6 |
        engine::Key::Numpad7 | engine::Key::Numpad8 | engine::Key::Numpad9 | engine::Key::NumpadAdd |
        engine::Key::NumpadSubtract | engine::Key::NumpadMultiply | engine::Key::NumpadDivide |
        engine::Key::NumpadDecimal | engine::Key::NumpadEnter => {}
        _ => {}
    };
    let _: &[engine::Key] = engine::Key::ALL;
    { fn call(a: engine::Key) -> &'static str { engine::Key::name(a) } }
    implements!(engine::Key: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::str::FromStr);
}
