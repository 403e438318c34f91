//! The Shortcuts panel.

use egui::{RichText, Sense, Ui, WidgetInfo, vec2};

use crate::command::{self, Command, KEYS, MODE_KEYS};
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, SHORTCUTS};
use crate::{icons, theme, widgets};

const MOUSE: [(&str, &str); 12] = [
    ("Select", "Click"),
    ("Select more", "Shift or Ctrl+click"),
    ("Select with a box", "Q, then drag"),
    ("Turn what is placed", "R, Shift+R"),
    ("Orbit", "Left, Alt+left or middle drag"),
    ("Pan", "Shift+drag"),
    ("Zoom", "Wheel, Ctrl+drag"),
    ("Look around", "Right drag"),
    ("Fly", "Right+W A S D Q E"),
    ("Flying speed", "Right+wheel, Shift"),
    ("Snap while dragging", "Ctrl"),
    ("Cancel a drag", "Escape"),
];

#[derive(Default)]
pub(crate) struct ShortcutsPanel;

impl Panel for ShortcutsPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(SHORTCUTS, "Shortcuts").icon(icons::INFO);
        info.place(DockPlace::Center).starts_open(false)
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut EditorContext) {
        show(ui);
    }
}

fn show(ui: &mut Ui) {
    let mouse = MOUSE.map(|(name, keys)| (name, keys.to_owned())).to_vec();
    let time = MODE_KEYS.map(|(key, _)| Command::Mode(key).name_and_keys(ui.ctx()));
    let mut topics = vec![("Mouse", mouse), ("Time", time.to_vec())];
    topics.extend(KEYS.iter().map(|(topic, entries)| {
        let keys = |&(_, name, modifiers, key)| (name, command::keys(ui.ctx(), modifiers, key));
        (*topic, entries.iter().map(keys).collect())
    }));
    let count = ((ui.available_width() / 230.0) as usize).clamp(1, 3);
    ui.spacing_mut().item_spacing = vec2(18.0, 0.0);
    ui.columns(count, |columns| {
        for (index, (topic, rows)) in topics.iter().enumerate() {
            let ui = &mut columns[index * count / topics.len()];
            ui.add_space(8.0);
            ui.label(
                RichText::new(*topic)
                    .font(theme::bold())
                    .color(theme::STRONG),
            );
            ui.add_space(4.0);
            for (name, keys) in rows {
                let size = vec2(ui.available_width(), 20.0);
                let (rect, row) = ui.allocate_exact_size(size, Sense::hover());
                row.widget_info(|| {
                    WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {keys}"))
                });
                let (at, anchor) = (rect.right_center(), egui::Align2::RIGHT_CENTER);
                let taken = (ui.painter()).text(at, anchor, keys, theme::small(), theme::ACCENT);
                let room = rect.with_max_x(taken.left() - 4.0);
                widgets::text(ui, room, name, theme::body(), theme::TEXT);
            }
        }
    });
}
