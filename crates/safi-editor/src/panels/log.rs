//! The Log panel, and the notices that show new problems over the viewport.

use egui::{Align2, Area, Frame, Id, Label, Order, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use crate::context::EditorContext;
use crate::icons;
use crate::log::{Level, Log};
use crate::panel::Panel;
use crate::panel_info::{DockPlace, LOG, PanelInfo};
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};

const NOTICE_SECONDS: f64 = 8.0;
const MAX_NOTICES: usize = 3;

#[derive(Default)]
pub(crate) struct LogPanel {
    hidden: [bool; 3],
    search: String,
    /// The serial of the last message considered for a notice.
    seen: u64,
    notices: Vec<(Level, String, f64)>,
}

impl Panel for LogPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(LOG, "Log").icon(icons::LOG);
        info.place(DockPlace::Bottom).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let log = cx.log();
        let mut messages = log.lock();
        ui.horizontal(|ui| {
            for (level, name) in Level::ALL.into_iter().zip(["Info", "Warnings", "Errors"]) {
                let (icon, color) = level.look();
                let count = messages.list.iter().filter(|m| m.level == level).count();
                let hidden = &mut self.hidden[level as usize];
                let color = if *hidden { theme::FAINT } else { color };
                let text = RichText::new(format!("{icon} {count}")).color(color);
                let button = ui.add(egui::Button::new(text).frame_when_inactive(!*hidden));
                *hidden ^= button.accessible_name(name).on_hover_text(name).clicked();
            }
            if ui.add(IconButton::new(icons::TRASH, "Clear log")).clicked() {
                messages.list.clear();
            }
            widgets::search(ui, &mut self.search, "Filter messages");
        });
        let needle = self.search.to_lowercase();
        let shown: Vec<_> = (messages.list.iter())
            .filter(|m| !self.hidden[m.level as usize] && widgets::matches(&m.text, &needle))
            .map(|m| m.serial)
            .collect();
        // Drawing may log, so the lock is not held across it.
        drop(messages);
        if shown.is_empty() {
            return widgets::placeholder(ui, "No messages");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().auto_shrink(false);
        (scroll.stick_to_bottom(true)).show_rows(ui, ROW, shown.len(), |ui, range| {
            for serial in &shown[range] {
                let messages = log.lock();
                let at = messages.list.partition_point(|m| m.serial < *serial);
                let Some(message) = messages.list.get(at) else {
                    continue;
                };
                let (level, text, times) = (message.level, message.text.clone(), message.times);
                drop(messages);
                row(ui, level, text, times);
            }
        });
    }
}

impl LogPanel {
    /// The last message is already on show in another way.
    pub(crate) fn skip_notices(&mut self, log: &Log) {
        self.seen = log.lock().list.back().map_or(self.seen, |last| last.serial);
    }

    pub(crate) fn notices(&mut self, ui: &Ui, log: &Log, over: Rect) {
        let now = ui.input(|input| input.time);
        let messages = log.lock();
        let fresh = messages.list.partition_point(|m| m.serial <= self.seen);
        for message in messages.list.range(fresh..) {
            self.seen = message.serial;
            if message.level > Level::Info {
                let text = widgets::shortened(&message.text, 400);
                self.notices.retain(|(_, shown, _)| *shown != text);
                self.notices.push((message.level, text, now));
            }
        }
        drop(messages);
        self.notices.retain(|(.., at)| now - at < NOTICE_SECONDS);
        let surplus = self.notices.len().saturating_sub(MAX_NOTICES);
        self.notices.drain(..surplus);
        if self.notices.is_empty() {
            return;
        }
        Area::new(Id::unique("notices"))
            .order(Order::Middle)
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(over.right_bottom() - vec2(10.0, 10.0))
            .show(ui.ctx(), |ui| {
                ui.set_width((over.width() - 20.0).clamp(120.0, 400.0));
                self.notices
                    .retain(|(level, text, _)| !notice(ui, *level, text));
            });
    }
}

fn row(ui: &mut Ui, level: Level, text: String, times: usize) {
    let response = widgets::list_row(ui, &text, false, Sense::CLICK);
    let rect = response.rect;
    let (left, right) = rect.split_left_right_at_x(rect.left() + ROW + 4.0);
    let (icon, color) = level.look();
    widgets::icon(ui, left, icon, color);
    let first = text.lines().next().unwrap_or_default();
    let line = match times {
        1 => first.to_owned(),
        _ => format!("{times}×  {first}"),
    };
    widgets::text(ui, right, &line, theme::body(), theme::TEXT);
    let response = response.on_hover_ui(|ui| {
        ui.label(&text);
        ui.weak("Click to copy");
    });
    if response.clicked() {
        ui.ctx().copy_text(text);
    }
}

/// Returns whether it was dismissed.
fn notice(ui: &mut Ui, level: Level, text: &str) -> bool {
    let (icon, color) = level.look();
    let frame = Frame::popup(ui.style()).stroke((1.0, color.gamma_multiply(0.6)));
    let shown = frame.inner_margin(8).show(ui, |ui| {
        ui.take_available_width();
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(icon).font(theme::icon()).color(color));
            ui.add(Label::new(text).wrap());
        });
    });
    let response = shown.response.interact(Sense::CLICK);
    response.accessible_name("Dismiss").clicked()
}
