//! What happened when, in a lane for each kind.

use egui::{Align2, Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_timeline::Seek;
use safi_timeline::inquiry::{MarkKind, Watch};

use super::axis::Axis;
use crate::inquiry::LogMarks;
use crate::log::Level;
use crate::theme;

const LANES: [(&str, Color32); 7] = [
    ("Input", theme::ACCENT),
    ("Edits", theme::AMBER),
    ("Contacts", theme::ICE),
    ("Events", theme::VIOLET),
    ("Spawns", theme::GREEN),
    ("Log", theme::TEXT),
    ("Faults", theme::RED),
];
const LEGEND: f32 = 17.0;
const LANE: f32 = 6.0;
pub(super) const HEIGHT: f32 = LEGEND + LANE * LANES.len() as f32 + 2.0;
/// How near the pointer must come to a mark, in points.
const REACH: f32 = 7.0;

/// Gives where the user wants to go.
pub(super) fn show(ui: &mut Ui, axis: &Axis, watch: &Watch, log: &LogMarks) -> Option<Seek> {
    let (row, painter) = axis.row(ui, HEIGHT, Sense::CLICK);
    row.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Lanes of marks"));
    let mut at = row.rect.left_top() + vec2(8.0, 2.0);
    let reading = watch
        .progress()
        .map(|share| format!("reading the past, {:.0}%", share * 100.0));
    for (name, color) in LANES
        .into_iter()
        .chain(reading.as_deref().map(|text| (text, theme::WEAK)))
    {
        at.x = painter
            .text(at, Align2::LEFT_TOP, name, theme::small(), color)
            .right()
            + 10.0;
    }
    let lane_of = |kind| match kind {
        MarkKind::Input => 0,
        MarkKind::Edit => 1,
        MarkKind::Contact => 2,
        MarkKind::Spawn => 4,
        _ => 3,
    };
    let found = watch
        .marks()
        .iter()
        .map(|mark| (lane_of(mark.kind), mark.frame, mark.step, &mark.text));
    let logged = log.all.iter().map(|mark| {
        (
            5 + usize::from(mark.level == Level::Error),
            mark.frame,
            mark.step,
            &mark.text,
        )
    });
    let (mut drawn, mut nearest) = ([f32::MIN; LANES.len()], None::<(f32, _, _)>);
    for mark @ (lane, _, step, _) in found.chain(logged) {
        let at = pos2(
            axis.x_of(step),
            row.rect.top() + LEGEND + LANE * (lane as f32 + 0.5),
        );
        if at.x >= drawn[lane] + 1.0 {
            drawn[lane] = at.x;
            painter.rect_filled(
                Rect::from_center_size(at, vec2(3.0, LANE - 1.0)),
                1.0,
                LANES[lane].1,
            );
        }
        let distance = row
            .hover_pos()
            .map_or(REACH, |pointer| pointer.distance(at));
        if distance < nearest.map_or(REACH, |(least, ..)| least) {
            nearest = Some((distance, at, mark));
        }
    }
    painter.vline(axis.x_of(axis.now), row.rect.y_range(), (2.0, axis.color));
    let (_, at, (lane, frame, step, text)) = nearest?;
    painter.circle_stroke(at, 5.0, (1.5, theme::STRONG));
    let row = row
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_ui_at_pointer(|ui| {
            ui.colored_label(LANES[lane].1, format!("{}, step {step}", LANES[lane].0));
            ui.add(egui::Label::new(text).wrap_mode(if text.len() > 200 {
                egui::TextWrapMode::Wrap
            } else {
                egui::TextWrapMode::Extend
            }));
        });
    row.clicked().then_some(Seek::Frame(frame))
}
