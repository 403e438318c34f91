//! What the release had in `safi::scene`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use scene::{Document, Recovery, RunChange, SaveOptions, SceneEdit, SceneError, Merged, SCENE_SCHEMA, Scene,
        copy_entities, merge_scenes, save_scene, scene_text, state_json, write_atomically, EntityId, install,
        Prefab, Difference, Divergence, Recorder, RecordingError, RecordingErrorKind, RecordingStart, Replay,
        Nondeterminism, Seek, Timeline, TimelineError}; }

    { fn call() -> std::path::PathBuf { scene::Document::default_autosave_folder() } }
    { fn call(a: &mut scene::Document, b: impl Into<std::path::PathBuf>) { scene::Document::autosave_in(a, b) } }
    { fn call(a: &mut scene::Document, b: &mut engine::Engine) -> Result<(), scene::SceneError> { scene::Document::autosave_now(a, b) } }
    { fn call(a: &mut scene::Document) { scene::Document::close(a) } }
    { fn call<'x>(a: &'x scene::Document) -> Option<&'x scene::Recovery> { scene::Document::recovery(a) } }
    { fn call(a: &mut scene::Document, b: &engine::Engine) -> Result<(), scene::SceneError> { scene::Document::recover(a, b) } }
    { fn call(a: &mut scene::Document) { scene::Document::discard_recovery(a) } }
    { fn call<'x>(a: &'x scene::Document) -> Option<&'x std::path::Path> { scene::Document::path(a) } }
    { fn call(a: &scene::Document) -> bool { scene::Document::is_dirty(a) } }
    { fn call(a: &scene::Document) -> bool { scene::Document::has_comments(a) } }
    { fn call(a: &scene::Document) -> bool { scene::Document::changed_on_disk(a) } }
    { fn call(a: &mut scene::Document, b: &engine::Engine, c: impl AsRef<std::path::Path>) -> Result<(), scene::SceneError> { scene::Document::open(a, b, c) } }
    { fn call(a: &mut scene::Document, b: &engine::Engine, c: &scene::Scene) -> Result<(), scene::SceneError> { scene::Document::open_unsaved(a, b, c) } }
    { fn call(a: &mut scene::Document, b: &engine::Engine) -> Result<(), scene::SceneError> { scene::Document::reload(a, b) } }
    { fn call(a: &mut scene::Document) { scene::Document::new_scene(a) } }
    { fn call(a: &mut scene::Document, b: &mut engine::Engine, c: scene::SaveOptions) -> Result<(), scene::SceneError> { scene::Document::save(a, b, c) } }
    { fn call() -> scene::Document { scene::Document::new() } }
    { fn call(a: &mut scene::Document) -> Vec<engine::Edit> { scene::Document::take_edits(a) } }
    { fn call(a: &mut scene::Document, b: &mut engine::Engine, c: std::time::Instant) { scene::Document::update(a, b, c) } }
    { fn call(a: &mut scene::Document, b: impl Into<String>, c: impl IntoIterator<Item = scene::SceneEdit>) { scene::Document::edit(a, b, c) } }
    { fn call(a: &mut scene::Document, b: impl Into<String>, c: impl IntoIterator<Item = scene::SceneEdit>) { scene::Document::drag(a, b, c) } }
    { fn call(a: &mut scene::Document) { scene::Document::end_drag(a) } }
    { fn call(a: &mut scene::Document) { scene::Document::undo(a) } }
    { fn call(a: &mut scene::Document) { scene::Document::redo(a) } }
    { fn call<'x>(a: &'x scene::Document) -> Option<&'x str> { scene::Document::undo_label(a) } }
    { fn call<'x>(a: &'x scene::Document) -> Option<&'x str> { scene::Document::redo_label(a) } }
    { fn call<'x>(a: &'x scene::Document) -> &'x [scene::RunChange] { scene::Document::run_changes(a) } }
    { fn call<'x>(a: &'x scene::Document) -> &'x [scene::RunChange] { scene::Document::offer(a) } }
    { fn call(a: &mut scene::Document, b: impl FnMut(usize) -> bool) { scene::Document::keep(a, b) } }
    { fn call(a: &mut scene::Document) { scene::Document::discard_offer(a) } }
    implements!(scene::Document: Send + Sync + Default);

    let _ = |scene::Recovery { saved_at, path, .. }: &scene::Recovery| {
        let _: &std::time::SystemTime = saved_at; let _: &std::path::PathBuf = path;
    };
    implements!(scene::Recovery: Send + Sync + Clone + std::fmt::Debug);

    let _ = |scene::RunChange { label, entity, .. }: &scene::RunChange| {
        let _: &String = label; let _: &scene::EntityId = entity;
    };
    implements!(scene::RunChange: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq);

    let _ = |scene::SaveOptions { path, with_run_changes, overwrite, .. }: &scene::SaveOptions| {
        let _: &Option<std::path::PathBuf> = path; let _: &bool = with_run_changes; let _: &bool = overwrite;
    };
    { fn call(a: impl Into<std::path::PathBuf>) -> scene::SaveOptions { scene::SaveOptions::to(a) } }
    { fn call(a: scene::SaveOptions, b: bool) -> scene::SaveOptions { scene::SaveOptions::with_run_changes(a, b) } }
    { fn call(a: scene::SaveOptions) -> scene::SaveOptions { scene::SaveOptions::overwriting(a) } }
    implements!(scene::SaveOptions: Send + Sync + Clone + std::fmt::Debug + Default);

    let _ = |value: &scene::SceneEdit| match value {
        scene::SceneEdit::Set { entity, component, pointer, value } => { let _: &ecs::Entity = entity; let _: &String = component; let _: &String = pointer; let _: &serde_json::Value = value; }
        scene::SceneEdit::Add { entity, component } => { let _: &ecs::Entity = entity; let _: &String = component; }
        scene::SceneEdit::Remove { entity, component } => { let _: &ecs::Entity = entity; let _: &String = component; }
        scene::SceneEdit::Rename { entity, name } => { let _: &ecs::Entity = entity; let _: &String = name; }
        scene::SceneEdit::Reparent { entity, parent } => { let _: &ecs::Entity = entity; let _: &Option<ecs::Entity> = parent; }
        scene::SceneEdit::Create { name, parent, components } => { let _: &String = name; let _: &Option<ecs::Entity> = parent; let _: &Vec<(String, serde_json::Value)> = components; }
        scene::SceneEdit::Delete { 0: f0 } => { let _: &Vec<ecs::Entity> = f0; }
        scene::SceneEdit::Duplicate { 0: f0 } => { let _: &Vec<ecs::Entity> = f0; }
        scene::SceneEdit::Paste { text, parent } => { let _: &String = text; let _: &Option<ecs::Entity> = parent; }
        _ => {}
    };
    implements!(scene::SceneEdit: Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |value: &scene::SceneError| match value {
        scene::SceneError::Read { path, cause } => { let _: &std::path::PathBuf = path; let _: &std::io::Error = cause; }
        scene::SceneError::Write { path, cause } => { let _: &std::path::PathBuf = path; let _: &std::io::Error = cause; }
        scene::SceneError::Invalid { path, line, cause } => { let _: &std::path::PathBuf = path; let _: &usize = line; let _: &String = cause; }
        scene::SceneError::Unsavable { entity, component, cause } => { let _: &String = entity; let _: &String = component; let _: &String = cause; }
        scene::SceneError::ChangedOnDisk { 0: f0 } => { let _: &std::path::PathBuf = f0; }
        scene::SceneError::Refused { 0: f0 } => { let _: &String = f0; }
        scene::SceneError::NoPath => {}
        _ => {}
    };
    implements!(scene::SceneError: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<ecs::Error>);

    let _ = |scene::Merged { text, conflicts, dropped_comments, .. }: &scene::Merged| {
        let _: &String = text; let _: &Vec<String> = conflicts; let _: &bool = dropped_comments;
    };
    implements!(scene::Merged: Send + Sync + Clone + std::fmt::Debug);
    let _: &str = scene::SCENE_SCHEMA;

    { fn call(a: impl AsRef<std::path::Path>) -> Result<scene::Scene, scene::SceneError> { scene::Scene::read(a) } }
    { fn call(a: impl Into<Vec<u8>>, b: impl AsRef<std::path::Path>) -> Result<scene::Scene, scene::SceneError> { scene::Scene::parse(a, b) } }
    { fn call<'x>(a: &'x scene::Scene) -> &'x std::path::Path { scene::Scene::path(a) } }
    { fn call(a: &scene::Scene) -> usize { scene::Scene::entity_count(a) } }
    { fn call(a: &scene::Scene, b: &mut ecs::World) -> Result<Vec<String>, scene::SceneError> { scene::Scene::open(a, b) } }
    { fn call(a: &scene::Scene, b: &mut ecs::World) -> Result<ecs::Entity, scene::SceneError> { scene::Scene::spawn(a, b) } }
    { fn call<'x>(a: &'x scene::Scene) -> &'x str { scene::Scene::text(a) } }
    implements!(scene::Scene: Send + Sync + Clone + std::fmt::Debug);
    { fn call(a: &ecs::World, b: &[ecs::Entity]) -> Result<String, scene::SceneError> { scene::copy_entities(a, b) } }
    { fn call(a: &scene::Scene, b: &scene::Scene, c: &scene::Scene) -> Result<scene::Merged, scene::SceneError> { scene::merge_scenes(a, b, c) } }
    { fn call(a: &mut engine::Engine, b: impl AsRef<std::path::Path>) -> Result<(), scene::SceneError> { scene::save_scene(a, b) } }
    { fn call(a: &ecs::World, b: impl AsRef<std::path::Path>) -> Result<String, scene::SceneError> { scene::scene_text(a, b) } }
    { fn call(a: &engine::Engine) -> String { scene::state_json(a) } }
    { fn call(a: impl AsRef<std::path::Path>, b: impl AsRef<[u8]>) -> Result<(), scene::SceneError> { scene::write_atomically(a, b) } }

    { fn call(a: &ecs::World, b: ecs::Entity) -> scene::EntityId { scene::EntityId::of(a, b) } }
    { fn call(a: &scene::EntityId, b: &ecs::World) -> Option<ecs::Entity> { scene::EntityId::find(a, b) } }
    implements!(scene::EntityId: Send + Sync + Clone + PartialEq + Eq + PartialOrd + Ord + std::hash::Hash + From<&'static str> + std::fmt::Display + std::fmt::Debug + serde::Serialize + serde::de::DeserializeOwned);
    { fn call(a: &mut engine::Engine) -> engine::Result<()> { scene::install(a) } }

    let _ = |scene::Prefab { path, .. }: &scene::Prefab| {
        let _: &engine::AssetPath = path;
    };
    { fn call(a: impl Into<engine::AssetPath>) -> scene::Prefab { scene::Prefab::new(a) } }
    implements!(scene::Prefab: Send + Sync + ecs::Component + Clone + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);

    let _ = |scene::Difference { owner, name, component, field, recorded, replayed, .. }: &scene::Difference| {
        let _: &ecs::Owner = owner; let _: &Option<String> = name; let _: &String = component; let _: &String = field;
        let _: &Option<String> = recorded; let _: &Option<String> = replayed;
    };
    implements!(scene::Difference: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display);

    let _ = |scene::Divergence { path, frame, step, components, differences, notes, .. }: &scene::Divergence| {
        let _: &std::path::PathBuf = path; let _: &u64 = frame; let _: &u64 = step; let _: &Vec<String> = components;
        let _: &Vec<scene::Difference> = differences; let _: &Vec<String> = notes;
    };
    implements!(scene::Divergence: Send + Sync + Clone + std::fmt::Debug + Default + std::fmt::Display);

    { fn call(a: impl AsRef<std::path::Path>, b: &scene::RecordingStart) -> Result<scene::Recorder, scene::RecordingError> { scene::Recorder::create(a, b) } }
    { fn call(a: impl AsRef<std::path::Path>, b: &scene::RecordingStart) -> Result<scene::Recorder, scene::RecordingError> { scene::Recorder::create_with_state(a, b) } }
    { fn call(a: &mut scene::Recorder, b: &std::path::Path, c: u64) { scene::Recorder::note_asset(a, b, c) } }
    { fn call(a: scene::Recorder) -> Result<(), scene::RecordingError> { scene::Recorder::finish(a) } }

    { fn call<'x>(a: &'x scene::RecordingError) -> &'x std::path::Path { scene::RecordingError::path(a) } }
    { fn call(a: &scene::RecordingError) -> scene::RecordingErrorKind { scene::RecordingError::kind(a) } }
    implements!(scene::RecordingError: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display);

    let _ = |value: &scene::RecordingErrorKind| match value {
        scene::RecordingErrorKind::Io | scene::RecordingErrorKind::Foreign | scene::RecordingErrorKind::Version |
        scene::RecordingErrorKind::Damaged | scene::RecordingErrorKind::AlreadyRunning => {}
        _ => {}
    };
    implements!(scene::RecordingErrorKind: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq);

    let _ = |scene::RecordingStart { scene, settings, .. }: &scene::RecordingStart| {
        let _: &Option<String> = scene; let _: &std::collections::BTreeMap<String, String> = settings;
    };
    implements!(scene::RecordingStart: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq);

    { fn call(a: impl AsRef<std::path::Path>) -> Result<scene::Replay, scene::RecordingError> { scene::Replay::open(a) } }
    { fn call(a: scene::Replay, b: bool) -> scene::Replay { scene::Replay::resume(a, b) } }
    { fn call<'x>(a: &'x scene::Replay) -> &'x scene::RecordingStart { scene::Replay::start(a) } }
    { fn call<'x>(a: &'x scene::Replay) -> &'x str { scene::Replay::program(a) } }
    { fn call<'x>(a: &'x scene::Replay) -> impl Iterator<Item = &'x std::path::Path> { scene::Replay::assets(a) } }
    { fn call(a: &scene::Replay) -> u64 { scene::Replay::frames(a) } }
    { fn call<'x>(a: &'x scene::Replay) -> Option<&'x str> { scene::Replay::damage(a) } }
    { fn call(a: &mut scene::Replay, b: &std::path::Path) { scene::Replay::check_assets(a, b) } }
    { fn call(a: &scene::Replay) -> Vec<String> { scene::Replay::mismatches(a) } }

    let _ = |scene::Nondeterminism { system, frame, step, components, .. }: &scene::Nondeterminism| {
        let _: &Option<String> = system; let _: &u64 = frame; let _: &u64 = step; let _: &Vec<String> = components;
    };
    implements!(scene::Nondeterminism: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display);

    let _ = |value: &scene::Seek| match value {
        scene::Seek::Frame { 0: f0 } => { let _: &u64 = f0; }
        scene::Seek::Step { 0: f0 } => { let _: &u64 = f0; }
        scene::Seek::StepBack | scene::Seek::StepForward | scene::Seek::Present => {}
        _ => {}
    };
    implements!(scene::Seek: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq);

    { fn call(a: &mut scene::Timeline, b: &mut engine::Engine, c: scene::Seek) -> Result<(), scene::TimelineError> { scene::Timeline::seek(a, b, c) } }
    { fn call(a: &mut scene::Timeline, b: scene::Seek) { scene::Timeline::go_to(a, b) } }
    { fn call(a: &mut scene::Timeline) -> Result<(), scene::TimelineError> { scene::Timeline::branch(a) } }
    { fn call(a: &scene::Timeline) -> bool { scene::Timeline::is_looking_back(a) } }
    { fn call(a: &scene::Timeline) -> Option<f32> { scene::Timeline::seeking(a) } }
    { fn call(a: &scene::Timeline) -> u64 { scene::Timeline::frame(a) } }
    { fn call(a: &scene::Timeline) -> u64 { scene::Timeline::step(a) } }
    { fn call(a: &scene::Timeline) -> Option<std::ops::RangeInclusive<u64>> { scene::Timeline::frame_range(a) } }
    { fn call(a: &scene::Timeline) -> Option<std::ops::RangeInclusive<u64>> { scene::Timeline::step_range(a) } }
    { fn call(a: &scene::Timeline) -> usize { scene::Timeline::memory_used(a) } }
    { fn call(a: &scene::Timeline) -> usize { scene::Timeline::budget(a) } }
    { fn call(a: &scene::Timeline) -> u32 { scene::Timeline::branches(a) } }
    { fn call(a: &mut scene::Timeline, b: &mut engine::Engine, c: engine::Frame) -> Result<(), scene::TimelineError> { scene::Timeline::tick(a, b, c) } }
    let _: usize = scene::Timeline::DEFAULT_BUDGET;
    { fn call() -> scene::Timeline { scene::Timeline::new() } }
    { fn call(a: &mut scene::Timeline, b: Option<usize>) -> Result<(), scene::TimelineError> { scene::Timeline::keep_history(a, b) } }
    { fn call(a: &mut scene::Timeline, b: scene::Recorder) -> Result<(), scene::TimelineError> { scene::Timeline::record(a, b) } }
    { fn call<'x>(a: &'x mut scene::Timeline) -> Option<&'x mut scene::Recorder> { scene::Timeline::recorder_mut(a) } }
    { fn call(a: &mut scene::Timeline) -> Result<(), scene::TimelineError> { scene::Timeline::finish_recording(a) } }
    { fn call(a: &mut scene::Timeline, b: scene::Replay) -> Result<(), scene::TimelineError> { scene::Timeline::replay(a, b) } }
    { fn call(a: &scene::Timeline) -> Option<(u64, u64)> { scene::Timeline::replay_progress(a) } }
    { fn call(a: &scene::Timeline) -> bool { scene::Timeline::is_live(a) } }
    { fn call(a: &scene::Timeline) -> bool { scene::Timeline::replay_is_over(a) } }
    { fn call(a: &mut scene::Timeline, b: bool) { scene::Timeline::check_determinism(a, b) } }
    implements!(scene::Timeline: Default);

    let _ = |value: &scene::TimelineError| match value {
        scene::TimelineError::Engine { 0: f0 } => { let _: &engine::Error = f0; }
        scene::TimelineError::Recording { 0: f0 } => { let _: &scene::RecordingError = f0; }
        scene::TimelineError::Diverged { 0: f0 } => { let _: &Box<scene::Divergence> = f0; }
        scene::TimelineError::Nondeterministic { 0: f0 } => { let _: &Box<scene::Nondeterminism> = f0; }
        scene::TimelineError::Spill { 0: f0 } => { let _: &std::io::Error = f0; }
        scene::TimelineError::NoHistory => {}
        _ => {}
    };
    implements!(scene::TimelineError: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<engine::Error> + From<scene::RecordingError> + From<std::io::Error>);
}
