//! What the release had in `safi::engine`.

use super::*;

#[rustfmt::skip]
fn released() {
    let _ = |value: &engine::MouseButton| match value {
        engine::MouseButton::Left | engine::MouseButton::Right | engine::MouseButton::Middle |
        engine::MouseButton::Back | engine::MouseButton::Forward => {}
        _ => {}
    };
    let _: &[engine::MouseButton] = engine::MouseButton::ALL;
    { fn call(a: engine::MouseButton) -> &'static str { engine::MouseButton::name(a) } }
    implements!(engine::MouseButton: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::str::FromStr);

    { fn call(a: &mut engine::Control) { engine::Control::step(a) } }
    { fn call(a: &mut engine::Control) { engine::Control::stop(a) } }
    { fn call(a: &mut engine::Control) { engine::Control::quit(a) } }
    implements!(engine::Control: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default);

    { fn call(a: &engine::EditorState) -> engine::Mode { engine::EditorState::mode(a) } }
    { fn call(a: &mut engine::EditorState, b: engine::Mode) { engine::EditorState::set_mode(a, b) } }
    implements!(engine::EditorState: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq);

    let _ = |value: &engine::Mode| match value {
        engine::Mode::Edit | engine::Mode::Play | engine::Mode::Paused => {}
    };
    implements!(engine::Mode: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display);

    let _ = |engine::Presentation { on, .. }: &engine::Presentation| {
        let _: &bool = on;
    };
    implements!(engine::Presentation: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default);
    { fn call(a: engine::Mode) -> impl Fn(Option<&engine::EditorState>) -> bool + Clone { engine::in_mode(a) } }

    let _ = |engine::Generated: &engine::Generated| {
    };
    implements!(engine::Generated: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |engine::Name { 0: f0 }: &engine::Name| {
        let _: &String = f0;
    };
    { fn call(a: impl Into<String>) -> engine::Name { engine::Name::new(a) } }
    { fn call<'x>(a: &'x engine::Name) -> &'x str { engine::Name::as_str(a) } }
    implements!(engine::Name: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display);

    { fn call(a: u64) -> engine::Rng { engine::Rng::new(a) } }
    { fn call(a: &mut engine::Rng) -> engine::Rng { engine::Rng::fork(a) } }
    { fn call(a: &mut engine::Rng) -> u64 { engine::Rng::u64(a) } }
    { fn call(a: &mut engine::Rng, b: impl std::ops::RangeBounds<i32>) -> i32 { engine::Rng::int(a, b) } }
    { fn call(a: &mut engine::Rng) -> f32 { engine::Rng::f32(a) } }
    { fn call(a: &mut engine::Rng, b: std::ops::Range<f32>) -> f32 { engine::Rng::range(a, b) } }
    { fn call(a: &mut engine::Rng, b: f32) -> bool { engine::Rng::chance(a, b) } }
    { fn call(a: &mut engine::Rng) -> glam::Vec3 { engine::Rng::direction(a) } }
    { fn call<'a, T>(a: &mut engine::Rng, b: &'a [T]) -> Option<&'a T> { engine::Rng::choose::<T>(a, b) } }
    { fn call<T>(a: &mut engine::Rng, b: &mut [T]) { engine::Rng::shuffle::<T>(a, b) } }
    implements!(engine::Rng: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |engine::Ambiguity { first, second, data, .. }: &engine::Ambiguity| {
        let _: &String = first; let _: &String = second; let _: &Vec<String> = data;
    };
    implements!(engine::Ambiguity: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display);

    implements!(engine::CustomPhase: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);
    { fn call<This: engine::IntoLabel<Marker>, Marker>(a: This) -> engine::Label { <This as engine::IntoLabel<Marker>>::into_label(a) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This) -> engine::Systems { <This as engine::IntoSystems<Marker>>::into_systems(a) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker, M>(a: This, b: impl engine::IntoLabel<M>) -> engine::Systems { <This as engine::IntoSystems<Marker>>::after::<M>(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker, M>(a: This, b: impl engine::IntoLabel<M>) -> engine::Systems { <This as engine::IntoSystems<Marker>>::before::<M>(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This) -> engine::Systems { <This as engine::IntoSystems<Marker>>::chain(a) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This) -> engine::Systems { <This as engine::IntoSystems<Marker>>::first(a) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This) -> engine::Systems { <This as engine::IntoSystems<Marker>>::last(a) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This, b: &str) -> engine::Systems { <This as engine::IntoSystems<Marker>>::in_set(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This, b: &str) -> engine::Systems { <This as engine::IntoSystems<Marker>>::named(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker, M, C: ecs::IntoSystem<bool, M> + Clone>(a: This, b: C) -> engine::Systems { <This as engine::IntoSystems<Marker>>::run_if::<M, C>(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This, b: impl Into<engine::Span>) -> engine::Systems { <This as engine::IntoSystems<Marker>>::every(a, b) } }
    { fn call<This: engine::IntoSystems<Marker>, Marker>(a: This, b: u32) -> engine::Systems { <This as engine::IntoSystems<Marker>>::every_n(a, b) } }

    implements!(engine::Label: Send + Sync + Clone + std::fmt::Debug);

    let _ = |value: &engine::Outcome| match value {
        engine::Outcome::Unmet { 0: f0 } => { let _: &String = f0; }
        engine::Outcome::NotPlaying { 0: f0 } => { let _: &engine::Mode = f0; }
        engine::Outcome::Ran | engine::Outcome::LeftToFlecs | engine::Outcome::Disabled |
        engine::Outcome::PhaseDisabled | engine::Outcome::Failed | engine::Outcome::NoStep |
        engine::Outcome::AlreadyRan | engine::Outcome::NotTriggered | engine::Outcome::NoPipeline |
        engine::Outcome::NotYet => {}
        _ => {}
    };
    implements!(engine::Outcome: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display);

    let _ = |value: &engine::Phase| match value {
        engine::Phase::Enter { 0: f0 } => { let _: &engine::Mode = f0; }
        engine::Phase::Exit { 0: f0 } => { let _: &engine::Mode = f0; }
        engine::Phase::Custom { 0: f0 } => { let _: &engine::CustomPhase = f0; }
        engine::Phase::Startup | engine::Phase::PreFrame | engine::Phase::OnLoad | engine::Phase::PostLoad |
        engine::Phase::PreUpdate | engine::Phase::OnUpdate | engine::Phase::OnValidate | engine::Phase::PostUpdate |
        engine::Phase::FixedUpdate | engine::Phase::Game | engine::Phase::PreStore | engine::Phase::Late |
        engine::Phase::OnStore | engine::Phase::PostFrame | engine::Phase::RunStart | engine::Phase::RunStop => {}
        _ => {}
    };
    implements!(engine::Phase: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);

    let _ = |value: &engine::Pipeline| match value {
        engine::Pipeline::Variable | engine::Pipeline::Fixed | engine::Pipeline::Game | engine::Pipeline::Render => {}
    };
    let _: [engine::Pipeline; 4] = engine::Pipeline::ALL;
    { fn call(a: engine::Pipeline) -> bool { engine::Pipeline::is_gated(a) } }
    { fn call(a: engine::Pipeline) -> &'static str { engine::Pipeline::name(a) } }
    implements!(engine::Pipeline: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + std::fmt::Display);

    let _ = |engine::Schedule { systems, .. }: &engine::Schedule| {
        let _: &Vec<engine::ScheduledSystem> = systems;
    };
    { fn call<'x>(a: &'x engine::Schedule, b: &str) -> Option<&'x engine::ScheduledSystem> { engine::Schedule::system(a, b) } }
    implements!(engine::Schedule: Send + Sync + Clone + std::fmt::Debug + Default + std::fmt::Display);

    let _ = |engine::ScheduledSystem { id, name, pipeline, phase, sets, constraints, conditions, enabled, last, time, .. }: &engine::ScheduledSystem| {
        let _: &engine::SystemId = id; let _: &String = name; let _: &Option<engine::Pipeline> = pipeline;
        let _: &String = phase; let _: &Vec<String> = sets; let _: &Vec<String> = constraints;
        let _: &Vec<String> = conditions; let _: &bool = enabled; let _: &engine::Outcome = last;
        let _: &std::time::Duration = time;
    };
    implements!(engine::ScheduledSystem: Send + Sync + Clone + std::fmt::Debug);

    implements!(engine::SystemId: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash);


    let _ = |value: &engine::Shape| match value {
        engine::Shape::Cuboid { size } => { let _: &glam::Vec3 = size; }
        engine::Shape::Sphere { radius } => { let _: &f32 = radius; }
        engine::Shape::Capsule { radius, length } => { let _: &f32 = radius; let _: &f32 = length; }
        engine::Shape::Cylinder { radius, height } => { let _: &f32 = radius; let _: &f32 = height; }
        engine::Shape::Cone { radius, height } => { let _: &f32 = radius; let _: &f32 = height; }
        _ => {}
    };
    { const fn call(a: f32) -> engine::Shape { engine::Shape::cube(a) } }
    { const fn call(a: f32, b: f32, c: f32) -> engine::Shape { engine::Shape::cuboid(a, b, c) } }
    { const fn call(a: f32) -> engine::Shape { engine::Shape::sphere(a) } }
    { const fn call(a: f32, b: f32) -> engine::Shape { engine::Shape::capsule(a, b) } }
    { const fn call(a: f32, b: f32) -> engine::Shape { engine::Shape::cylinder(a, b) } }
    { const fn call(a: f32, b: f32) -> engine::Shape { engine::Shape::cone(a, b) } }
    { fn call(a: &engine::Shape) -> glam::Vec3 { engine::Shape::size(a) } }
    implements!(engine::Shape: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    { fn call(a: engine::Dt) -> f32 { engine::Dt::seconds(a) } }
    { fn call(a: engine::Dt) -> engine::Span { engine::Dt::span(a) } }
    implements!(engine::Dt: Send + Sync + Clone + Copy + std::fmt::Debug + Default + ecs::SystemParam);

    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::delta(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::elapsed(a) } }
    { fn call(a: &engine::Clock) -> u64 { engine::Clock::frame_count(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::step_length(a) } }
    { fn call(a: &engine::Clock) -> u32 { engine::Clock::max_steps(a) } }
    { fn call(a: &engine::Clock) -> u64 { engine::Clock::steps(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::fixed_elapsed(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::game_elapsed(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::overshoot(a) } }
    { fn call(a: &engine::Clock) -> f32 { engine::Clock::alpha(a) } }
    { fn call(a: &engine::Clock) -> engine::Span { engine::Clock::dropped(a) } }
    { fn call(a: &engine::Clock) -> f64 { engine::Clock::scale(a) } }
    { fn call(a: &mut engine::Clock, b: f64) -> engine::Result<()> { engine::Clock::set_scale(a, b) } }
    { fn call(a: &mut engine::Clock, b: f64) -> engine::Result<()> { engine::Clock::set_step(a, b) } }
    { fn call(a: &mut engine::Clock, b: u32) { engine::Clock::set_max_steps(a, b) } }
    implements!(engine::Clock: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default);

    let _: engine::Span = engine::Span::ZERO;
    { const fn call(a: u32) -> engine::Span { engine::Span::per_second(a) } }
    { const fn call(a: u64) -> engine::Span { engine::Span::from_millis(a) } }
    { fn call(a: f64) -> engine::Result<engine::Span> { engine::Span::try_from_secs(a) } }
    { fn call(a: engine::Span) -> f64 { engine::Span::as_secs_f64(a) } }
    { fn call(a: engine::Span) -> f32 { engine::Span::as_secs_f32(a) } }
    { fn call(a: engine::Span) -> bool { engine::Span::is_zero(a) } }
    implements!(engine::Span: Send + Sync + From<engine::Dt> + Clone + Copy + Default + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + From<f64> + From<f32> + From<std::time::Duration> + std::ops::Add + std::ops::Sub + std::ops::Mul<u64> + std::ops::AddAssign + std::ops::SubAssign + std::fmt::Display + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |engine::Time { delta, elapsed, frame_count, fixed_delta, fixed_elapsed, fixed_overshoot }: &engine::Time| {
        let _: &f32 = delta; let _: &f32 = elapsed; let _: &u64 = frame_count; let _: &f32 = fixed_delta;
        let _: &f32 = fixed_elapsed; let _: &f32 = fixed_overshoot;
    };
    implements!(engine::Time: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize);

    { fn call(a: impl Into<engine::Span>) -> engine::Timer { engine::Timer::once(a) } }
    { fn call(a: impl Into<engine::Span>) -> engine::Timer { engine::Timer::repeating(a) } }
    { fn call(a: &mut engine::Timer, b: impl Into<engine::Span>) -> bool { engine::Timer::tick(a, b) } }
    { fn call(a: &mut engine::Timer, b: impl Into<engine::Span>) -> u32 { engine::Timer::tick_count(a, b) } }
    { fn call(a: &engine::Timer) -> bool { engine::Timer::is_finished(a) } }
    { fn call(a: &engine::Timer) -> engine::Span { engine::Timer::remaining(a) } }
    { fn call(a: &engine::Timer) -> f32 { engine::Timer::fraction(a) } }
    { fn call(a: &mut engine::Timer) { engine::Timer::reset(a) } }
    implements!(engine::Timer: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    { fn call<'w>(a: &'w mut ecs::World) -> engine::DrawAt<'w> { <engine::DrawAt<'w>>::of(a) } }
    { fn call<'w>(a: &mut engine::DrawAt<'w>, b: ecs::Entity, c: engine::Transform) { <engine::DrawAt<'w>>::place(a, b, c) } }
    implements!(engine::DrawAt<'static>: Send + Sync + ecs::SystemParam);

    { fn call<'w>(a: &'w ecs::World) -> engine::DrawnPoses<'w> { <engine::DrawnPoses<'w>>::of(a) } }
    { fn call<'w>(a: &engine::DrawnPoses<'w>, b: ecs::Entity) -> Option<glam::Affine3A> { <engine::DrawnPoses<'w>>::get(a, b) } }
    { fn call<'w>(a: &engine::DrawnPoses<'w>, b: ecs::Entity) -> Option<engine::Transform> { <engine::DrawnPoses<'w>>::transform(a, b) } }
    { fn call<'w>(a: &engine::DrawnPoses<'w>) -> &'w [ecs::Entity] { <engine::DrawnPoses<'w>>::moved(a) } }
    implements!(engine::DrawnPoses<'static>: Send + Sync + ecs::SystemParam);

    { fn call(a: &engine::GlobalTransform) -> glam::Affine3A { engine::GlobalTransform::affine(a) } }
    { fn call(a: &engine::GlobalTransform) -> glam::Vec3 { engine::GlobalTransform::position(a) } }
    { fn call(a: &engine::GlobalTransform) -> engine::Transform { engine::GlobalTransform::to_transform(a) } }
    implements!(engine::GlobalTransform: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq);
    { fn call<This: engine::Teleport>(a: &mut This, b: glam::Vec3) { <This as engine::Teleport>::teleport(a, b) } }

    let _ = |engine::Transform { position, rotation, scale }: &engine::Transform| {
        let _: &glam::Vec3 = position; let _: &glam::Quat = rotation; let _: &glam::Vec3 = scale;
    };
    let _: engine::Transform = engine::Transform::IDENTITY;
    { const fn call(a: f32, b: f32, c: f32) -> engine::Transform { engine::Transform::at(a, b, c) } }
    { const fn call(a: glam::Vec3) -> engine::Transform { engine::Transform::from_position(a) } }
    { fn call(a: glam::Affine3A) -> engine::Transform { engine::Transform::from_affine(a) } }
    { const fn call(a: engine::Transform, b: glam::Quat) -> engine::Transform { engine::Transform::with_rotation(a, b) } }
    { const fn call(a: engine::Transform, b: glam::Vec3) -> engine::Transform { engine::Transform::with_scale(a, b) } }
    { fn call(a: engine::Transform, b: glam::Vec3) -> engine::Transform { engine::Transform::looking_at(a, b) } }
    { fn call(a: &mut engine::Transform, b: glam::Vec3) { engine::Transform::look_at(a, b) } }
    { fn call(a: &mut engine::Transform, b: glam::Quat) { engine::Transform::rotate(a, b) } }
    { fn call(a: &mut engine::Transform, b: f32) { engine::Transform::rotate_x(a, b) } }
    { fn call(a: &mut engine::Transform, b: f32) { engine::Transform::rotate_y(a, b) } }
    { fn call(a: &mut engine::Transform, b: f32) { engine::Transform::rotate_z(a, b) } }
    { fn call(a: &engine::Transform) -> glam::Vec3 { engine::Transform::forward(a) } }
    { fn call(a: &engine::Transform) -> glam::Vec3 { engine::Transform::right(a) } }
    { fn call(a: &engine::Transform) -> glam::Vec3 { engine::Transform::up(a) } }
    { fn call(a: &engine::Transform) -> glam::Affine3A { engine::Transform::affine(a) } }
    implements!(engine::Transform: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned + Default);

    let _ = |engine::WindowOptions { capture_cursor, fullscreen, .. }: &engine::WindowOptions| {
        let _: &bool = capture_cursor; let _: &bool = fullscreen;
    };
    implements!(engine::WindowOptions: Send + Sync + ecs::Component + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);
}
