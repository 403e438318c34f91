//! The Time panel: the fields of the `Time` singleton.

use egui::{Align2, FontId, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::ecs::World;
use safi_core::{Clock, Time};

use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::{icons, theme, widgets};

#[derive(Default)]
pub(crate) struct TimePanel;

impl Panel for TimePanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Time", "Time").icon(icons::CLOCK);
        info.place(DockPlace::Bottom)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        show(ui, cx.world());
    }
}

fn show(ui: &mut Ui, world: &World) {
    let (Some(time), Some(clock)) = (world.singleton::<Time>(), world.singleton::<Clock>()) else {
        return widgets::placeholder(ui, "The world has no Time");
    };
    let short = |seconds: f32| format!("{:.2} ms", seconds * 1e3);
    let long = |seconds: f32| format!("{seconds:.2} s");
    #[rustfmt::skip]
    let fields = [
        ("delta", short(time.delta), "Wall-clock time since the last frame"),
        ("fixed_delta", short(time.fixed_delta), "The length of a fixed step"),
        ("elapsed", long(time.elapsed), "Wall-clock time since the start"),
        ("fixed_elapsed", long(time.fixed_elapsed), "The fixed steps so far, added up"),
        ("frame_count", time.frame_count.to_string(), "Frames so far, in every mode"),
        ("fixed_overshoot", short(time.fixed_overshoot), "Time saved up towards the next step"),
        ("steps", clock.steps().to_string(), "Fixed steps so far"),
        ("dropped", long(clock.dropped().as_secs_f32()), "Time lost because steps could not keep up"),
    ];
    let width = ui.available_width();
    let shares: &[f32] = match width {
        ..290.0 => &[1.0],
        ..600.0 => &[0.46, 0.54],
        _ => &[0.25; 4],
    };
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    for line in fields.chunks(shares.len()) {
        ui.horizontal(|ui| {
            for ((name, value, meaning), share) in line.iter().zip(shares) {
                let size = vec2(width * share, theme::ROW);
                let (rect, cell) = ui.allocate_exact_size(size, Sense::hover());
                cell.widget_info(|| {
                    WidgetInfo::labeled(Role::Label, true, format!("{name} {value}"))
                });
                let rect = rect.shrink2(vec2(4.0, 0.0));
                let (at, font) = (rect.right_center(), FontId::monospace(11.0));
                let taken = (ui.painter()).text(at, Align2::RIGHT_CENTER, value, font, theme::TEXT);
                let room = rect.with_max_x(taken.left() - 2.0);
                widgets::text(ui, room, name, theme::small(), theme::WEAK);
                cell.on_hover_text(*meaning);
            }
        });
    }
}
