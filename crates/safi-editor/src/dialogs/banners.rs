//! Messages that stay over the picture until they are answered, and leave the editor usable.

use egui::{Align2, Area, Id, Label, Order, Rect, RichText, ScrollArea, Ui, vec2};
use safi_core::{Fault, ModeKey};

use super::{Dialogs, Then};
use crate::command::Command;
use crate::context::EditorContext;
use crate::widgets::banner;
use crate::{icons, theme};

pub(crate) fn show(
    ui: &Ui,
    over: Rect,
    cx: &mut EditorContext,
    fault: &mut Option<Fault>,
    dialogs: &mut Dialogs,
) {
    if !dialogs.live.has_any(cx.live)
        && fault.is_none()
        && !dialogs.rescale.is_open()
        && !cx.document.changed_on_disk()
    {
        return;
    }
    Area::new(Id::unique("banners"))
        .order(Order::Middle)
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(over.center_top() + vec2(0.0, 12.0))
        .show(ui.ctx(), |ui| {
            ui.set_width(
                (over.width() - 24.0).clamp(160.0, if cx.live.is_some() { 620.0 } else { 480.0 }),
            );
            dialogs.live.show(ui, cx);
            fault.take_if(|fault| failure(ui, cx, fault));
            dialogs.rescale.show(ui, cx);
            if cx.document.changed_on_disk() {
                let title = format!(
                    "{}  Another program has changed the scene's file",
                    icons::WARNING
                );
                banner(ui, theme::AMBER, title, |ui| {
                    ui.horizontal(|ui| {
                        let merge = if cx.status.in_run() {
                            "Stop and merge"
                        } else {
                            "Merge"
                        };
                        if cx.document.is_dirty()
                            && ui
                                .button(merge)
                                .on_hover_text("Keep its changes and yours")
                                .clicked()
                        {
                            cx.commands.push(Command::Merge);
                        }
                        if ui.button("Reload").clicked() {
                            dialogs.guard(Then::Reload, cx);
                        }
                        if ui.button("Save mine…").clicked() {
                            cx.commands.push(Command::Save);
                        }
                    });
                });
            }
        });
}

/// Says whether it was dismissed.
fn failure(ui: &mut Ui, cx: &mut EditorContext, fault: &Fault) -> bool {
    let mut dismissed = false;
    let (culprit, advice) = match &fault.component {
        Some(name) => (
            format!("Component {name}"),
            "The scene can still be edited and saved after Stop.",
        ),
        None => (
            format!("System {}", fault.system),
            "The world is as the system left it, and the system is skipped until you play again.",
        ),
    };
    let title = format!("{}  {culprit} failed", icons::ERROR);
    banner(ui, theme::RED, title, |ui| {
        ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
            let message = RichText::new(&fault.message).monospace();
            ui.add(Label::new(message).wrap().selectable(true));
        });
        ui.weak(format!("In frame {}. {advice}", fault.frame));
        ui.horizontal(|ui| {
            if ui.button("Play on").clicked() {
                cx.commands.push(Command::Mode(ModeKey::Play));
                dismissed = true;
            }
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(fault.to_string());
            }
            dismissed |= ui.button("Close").clicked();
        });
    });
    dismissed
}
