//! A watched field along the timeline.

use egui::{Align2, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use safi_timeline::Seek;
use safi_timeline::inquiry::{Reading, Watch};

use super::axis::Axis;
use crate::context::EditorContext;
use crate::inquiry::{brief, number};
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

/// The least and the greatest of each of a value's numbers in one column of the graph, and whether
/// it changes there.
type Column = ([Option<(f64, f64)>; 4], bool);

/// Gives where the user wants to go, and whether they have closed it.
pub(super) fn show(
    ui: &mut Ui,
    axis: &Axis,
    height: f32,
    watch: &Watch,
    cx: &EditorContext,
) -> (Option<Seek>, bool) {
    let (row, painter) = axis.row(ui, height, Sense::click_and_drag());
    let plot = row
        .rect
        .with_min_y(row.rect.top() + 18.0)
        .shrink2(vec2(0.0, 4.0));
    let range = draw(&painter, axis, plot, watch);
    let seek = watch.steps().and_then(|_| axis.scrub(&row, &painter));

    let step = row
        .hover_pos()
        .map_or(axis.now, |pointer| axis.step_at(pointer.x));
    let name = watch.subject().label(cx.world());
    let value = match (watch.steps(), watch.progress()) {
        (None, _) => "play to see it".to_owned(),
        (_, Some(share)) => format!(
            "{}     reading the past, {:.0}%",
            brief(value_at(watch, step)),
            share * 100.0
        ),
        _ => brief(value_at(watch, step)),
    };
    row.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Graph of {name}: {value}")));
    let top = row
        .rect
        .with_max_y(row.rect.top() + 20.0)
        .shrink2(vec2(8.0, 0.0));
    let title = painter.text(
        top.left_center(),
        Align2::LEFT_CENTER,
        widgets::shortened(&name, 48),
        theme::small(),
        theme::WEAK,
    );
    let value = painter.text(
        title.right_center() + vec2(10.0, 0.0),
        Align2::LEFT_CENTER,
        value,
        theme::small(),
        theme::STRONG,
    );
    if let Some((least, most)) = range.filter(|_| value.right() + 130.0 < top.right()) {
        let text = format!("{} to {}", number(least), number(most));
        painter.text(
            top.right_center() - vec2(22.0, 0.0),
            Align2::RIGHT_CENTER,
            text,
            theme::small(),
            theme::WEAK,
        );
    }
    let label = format!("Stop watching {name}");
    let close = widgets::strip_from_right(ui, top.expand2(vec2(8.0, 1.0)))
        .add(IconButton::new(icons::CLOSE, &label));
    (seek, close.clicked())
}

fn value_at(watch: &Watch, step: u64) -> Option<&Reading> {
    let changes = watch.changes();
    match changes.partition_point(|change| change.step <= step) {
        0 => watch.value_at(0),
        count => changes[count - 1].after.as_ref(),
    }
}

/// Each column starts with the value that the one before ended on, so that they join up.
fn columns(axis: &Axis, watch: &Watch) -> Vec<(f32, Column)> {
    let Some((first, last)) = watch.steps().map(|steps| steps.into_inner()) else {
        return Vec::new();
    };
    let (mut value, mut changes) = (watch.value_at(0), watch.changes().iter().peekable());
    let column = |x: i32| {
        let (step, mut column) = (axis.step_at(x as f32), Column::default());
        loop {
            let numbers = value.iter().flat_map(|value| value.numbers());
            for (range, &one) in column
                .0
                .iter_mut()
                .zip(numbers)
                .filter(|own| own.1.is_finite())
            {
                *range =
                    Some(range.map_or((one, one), |(least, most)| (least.min(one), most.max(one))));
            }
            let Some(change) = changes.next_if(|change| change.step <= step) else {
                return (x as f32, column);
            };
            (value, column.1) = (change.after.as_ref(), true);
        }
    };
    (axis.x_of(first) as i32..=axis.x_of(last).ceil() as i32)
        .map(column)
        .collect()
}

/// Gives the range of the numbers. A value that has none gets a tick for each change.
fn draw(painter: &Painter, axis: &Axis, plot: Rect, watch: &Watch) -> Option<(f64, f64)> {
    let columns = columns(axis, watch);
    let ranges = columns.iter().flat_map(|own| own.1.0).flatten();
    let Some((least, most)) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
        for (x, _) in columns.iter().filter(|own| own.1.1) {
            painter.vline(*x, plot.y_range(), (1.0, theme::ACCENT));
        }
        return None;
    };
    let y_of = |value: f64| match most > least {
        true => plot.bottom() - plot.height() * ((value - least) / (most - least)) as f32,
        false => plot.center().y,
    };
    if (least..most).contains(&0.0) {
        painter.hline(plot.x_range(), y_of(0.0), (1.0, theme::RAISED));
    }
    let is_vector = columns.iter().any(|own| own.1.0[1].is_some());
    for (x, (ranges, _)) in &columns {
        for (range, color) in ranges.iter().zip(theme::AXES) {
            let Some((low, high)) = *range else { continue };
            let rect = Rect::from_min_max(
                pos2(x - 0.25, y_of(high) - 0.75),
                pos2(x + 1.25, y_of(low) + 0.75),
            );
            painter.rect_filled(rect, 0.0, if is_vector { color } else { theme::ACCENT });
        }
    }
    Some((least, most))
}
