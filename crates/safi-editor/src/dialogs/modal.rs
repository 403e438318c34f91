//! The window in which a question is asked.

use egui::{Align, Context, Id, Key, Label, Layout, Modal, Ui};

use crate::widgets;

pub(super) const CANCEL: &str = "Cancel";

/// Gives the button that was pressed. Enter means the first, which never loses anything, and
/// Escape means [`CANCEL`] if that is among them.
pub(super) fn modal(
    ctx: &Context,
    title: &str,
    buttons: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    let frame = egui::Frame::window(&ctx.global_style());
    let shown = Modal::new(Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.add(Label::new(egui::RichText::new(title).heading().strong()));
        body(ui);
        ui.add_space(6.0);
        let size = egui::vec2(ui.available_width(), 28.0);
        let mut pressed = None;
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding = egui::vec2(16.0, 6.0);
            for (index, &name) in buttons.iter().enumerate() {
                let button = match index {
                    0 => widgets::primary_button(name),
                    _ => egui::Button::new(name),
                };
                pressed = pressed.or(ui.add(button).clicked().then_some(name));
            }
        });
        pressed
    });
    let key = |key| ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
    let enter = key(Key::Enter).then_some(buttons[0]);
    let escape = (key(Key::Escape) && buttons.contains(&CANCEL)).then_some(CANCEL);
    shown.inner.or(enter).or(escape)
}
