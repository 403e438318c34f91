//! What the release had in the `safi-editor` crate.

use super::*;

#[rustfmt::skip]
fn released() {
    { use safi_editor::{Editor, Level, Log, EditorOutput, Request, Workspace}; }

    { fn call() -> safi_editor::Editor { safi_editor::Editor::new() } }
    { fn call(a: &mut safi_editor::Editor, b: &str) { safi_editor::Editor::remember_layout(a, b) } }
    { fn call(a: &mut safi_editor::Editor, b: impl Into<std::path::PathBuf>) { safi_editor::Editor::remember_layout_in(a, b) } }
    { fn call(a: &safi_editor::Editor) -> safi_editor::Log { safi_editor::Editor::log(a) } }
    { fn call(a: &mut safi_editor::Editor, b: glam::Vec3, c: glam::Vec3) { safi_editor::Editor::look_at(a, b, c) } }
    { fn call(a: &mut safi_editor::Editor, b: bool) { safi_editor::Editor::play_through_game_camera(a, b) } }
    { fn call(a: &mut safi_editor::Editor, b: bool) { safi_editor::Editor::models_are_added(a, b) } }
    { fn call<'x>(a: &'x safi_editor::Editor) -> &'x [ecs::Entity] { safi_editor::Editor::selection(a) } }
    { fn call(a: &mut safi_editor::Editor, b: impl IntoIterator<Item = ecs::Entity>) { safi_editor::Editor::select(a, b) } }
    { fn call(a: &mut safi_editor::Editor, b: impl Into<std::path::PathBuf>) { safi_editor::Editor::request_open(a, b) } }
    { fn call(a: &mut safi_editor::Editor) { safi_editor::Editor::request_close(a) } }
    { fn call(a: &mut safi_editor::Editor, b: &engine::Fault) { safi_editor::Editor::show_fault(a, b) } }
    { fn call(a: &mut safi_editor::Editor, b: &mut ui::egui::Ui, c: safi_editor::Workspace<'_>) -> safi_editor::EditorOutput { safi_editor::Editor::show(a, b, c) } }
    { fn call(a: &mut safi_editor::Editor, b: &mut ecs::World) { safi_editor::Editor::decorate(a, b) } }
    implements!(safi_editor::Editor: Send + Sync + Default);

    let _ = |value: &safi_editor::Level| match value {
        safi_editor::Level::Info | safi_editor::Level::Warning | safi_editor::Level::Error => {}
        _ => {}
    };
    implements!(safi_editor::Level: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord);

    { fn call(a: &safi_editor::Log, b: safi_editor::Level, c: impl std::string::ToString) { safi_editor::Log::push(a, b, c) } }
    implements!(safi_editor::Log: Send + Sync + Clone + Default);

    let _ = |safi_editor::EditorOutput { edits, viewport, game_keyboard, game_pointer, capture_cursor, title, requests, .. }: &safi_editor::EditorOutput| {
        let _: &Vec<engine::Edit> = edits; let _: &Option<ui::egui::Rect> = viewport; let _: &bool = game_keyboard;
        let _: &bool = game_pointer; let _: &bool = capture_cursor; let _: &String = title;
        let _: &Vec<safi_editor::Request> = requests;
    };
    implements!(safi_editor::EditorOutput: Send + Sync + std::fmt::Debug + Default);

    let _ = |value: &safi_editor::Request| match value {
        safi_editor::Request::Open { 0: f0 } => { let _: &std::path::PathBuf = f0; }
        safi_editor::Request::Quit => {}
        _ => {}
    };
    implements!(safi_editor::Request: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq);

    { fn call<'a>(a: &'a mut engine::Engine, b: &'a mut scene::Document) -> safi_editor::Workspace<'a> { <safi_editor::Workspace<'a>>::new(a, b) } }
    { fn call<'a>(a: safi_editor::Workspace<'a>, b: ui::egui::TextureId) -> safi_editor::Workspace<'a> { <safi_editor::Workspace<'a>>::picture(a, b) } }
    { fn call<'a>(a: safi_editor::Workspace<'a>, b: &'a mut scene::Timeline) -> safi_editor::Workspace<'a> { <safi_editor::Workspace<'a>>::timeline(a, b) } }
}
