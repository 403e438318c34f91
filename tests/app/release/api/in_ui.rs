//! What the release had in `safi::ui`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use ui::{egui, UiError, Hud, Message, add_ui}; }

    let _ = |value: &ui::UiError| match value {
        ui::UiError::Failed { function, message } => { let _: &String = function; let _: &String = message; }
        ui::UiError::NoSuchWidget { label, shown } => { let _: &String = label; let _: &Vec<String> = shown; }
        _ => {}
    };
    implements!(ui::UiError: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display);

    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) -> &'a ecs::World { <ui::Hud<'a, M>>::world(a) } }
    { fn call<'a, M: ui::Message, T: ecs::Component>(a: &ui::Hud<'a, M>) -> &'a T { <ui::Hud<'a, M>>::get::<T>(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) -> engine::Mode { <ui::Hud<'a, M>>::mode(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) -> &'a ui::egui::Context { <ui::Hud<'a, M>>::context(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>, b: impl Into<engine::Button>) -> bool { <ui::Hud<'a, M>>::pressed(a, b) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>, b: &str) -> bool { <ui::Hud<'a, M>>::action_pressed(a, b) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) -> Option<engine::Button> { <ui::Hud<'a, M>>::listen(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>, b: M) { <ui::Hud<'a, M>>::send(a, b) } }
    { fn call<'a, M: ui::Message, T: ecs::Component + serde::Serialize + serde::de::DeserializeOwned + PartialEq>(a: &ui::Hud<'a, M>, b: T) { <ui::Hud<'a, M>>::set::<T>(a, b) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>, b: engine::Edit) { <ui::Hud<'a, M>>::edit(a, b) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) { <ui::Hud<'a, M>>::toggle_pause(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) -> bool { <ui::Hud<'a, M>>::player_paused(a) } }
    { fn call<'a, M: ui::Message>(a: &ui::Hud<'a, M>) { <ui::Hud<'a, M>>::quit(a) } }
    { fn call<M: ui::Message, R>(a: &ui::Hud<'_, M>, b: ui::egui::Align2, c: impl FnOnce(&mut ui::egui::Ui) -> R) -> R { <ui::Hud<'_, M>>::panel::<R>(a, b, c) } }
    { fn call<M: ui::Message, R>(a: &ui::Hud<'_, M>, b: &str, c: impl FnOnce(&mut ui::egui::Ui) -> R) -> R { <ui::Hud<'_, M>>::menu::<R>(a, b, c) } }
    { fn call<M: ui::Message>(a: &ui::Hud<'_, M>, b: &mut ui::egui::Ui, c: &str, d: &str) -> ui::egui::Response { <ui::Hud<'_, M>>::rebind_button(a, b, c, d) } }
    { fn call<M: ui::Message, F: Fn(&ui::Hud<'_, M>) + 'static>(a: &mut engine::Engine, b: F) -> engine::Result<()> { ui::add_ui::<M, F>(a, b) } }
}
