//! Moving entities in the tree: into one another, and among their siblings.

use egui::{Button, Response, StrokeKind, Ui};
use safi_core::Generated;
use safi_core::ecs::{Entity, World};
use safi_document::SceneEdit;
use safi_level::ListOrder;

use super::listing::Listing;
use crate::arrange::{ORDER, set};
use crate::context::EditorContext;
use crate::selection::Dragged;
use crate::theme;

/// The share of a row at its top and at its bottom in which a drop goes beside it.
const EDGE: f32 = 0.27;

/// Those that have an order, in it.
fn siblings(world: &World, listing: &Listing, parent: Option<Entity>) -> Vec<Entity> {
    let mut all: Vec<_> = match parent {
        Some(parent) => world.hierarchy().children(parent).collect(),
        None => listing
            .top_level()
            .filter(|&one| world.contains(one) && world.hierarchy().parent(one).is_none())
            .collect(),
    };
    all.retain(|&one| !world.has::<Generated>(one));
    all
}

/// The edits that put `moved` below `parent`, after the first `place` of the `others` there.
fn insertion(
    world: &World,
    moved: &[Entity],
    parent: Option<Entity>,
    others: &[Entity],
    place: usize,
) -> Vec<SceneEdit> {
    let mut edits: Vec<_> = moved
        .iter()
        .map(|&entity| SceneEdit::Reparent { entity, parent })
        .collect();
    if parent.is_some() {
        let before = others.get(place).copied();
        edits.extend(
            moved
                .iter()
                .map(|&entity| SceneEdit::Reorder { entity, before }),
        );
        return edits;
    }
    // Roots with a number come before those with none, so all above the place need one.
    let (number_of, mut last) = (
        |entity: Entity| world.get::<ListOrder>(entity).map(|own| own.0),
        0.0,
    );
    for &above in &others[..place] {
        edits.extend(
            number_of(above)
                .is_none()
                .then(|| set(above, ORDER, "", (last + 1.0).into())),
        );
        last = number_of(above).unwrap_or(last + 1.0);
    }
    let count = moved.len() as f64 + 1.0;
    let next = others
        .get(place)
        .and_then(|&below| number_of(below))
        .unwrap_or(last + count);
    let last = if place == 0 { next - count } else { last };
    edits.extend((1..).zip(moved).map(|(nth, &entity)| {
        set(
            entity,
            ORDER,
            "",
            (last + (next - last) * f64::from(nth) / count).into(),
        )
    }));
    edits
}

pub(super) fn menu_items(ui: &mut Ui, cx: &mut EditorContext, listing: &Listing, entity: Entity) {
    let parent = cx.world().hierarchy().parent(entity);
    let mut others = siblings(cx.world(), listing, parent);
    let Some(nth) = others.iter().position(|&one| one == entity) else {
        return;
    };
    others.remove(nth);
    ui.separator();
    for (name, place) in [
        ("Move up", nth.checked_sub(1)),
        ("Move down", Some(nth + 1)),
    ] {
        let place = place.filter(|place| *place <= others.len());
        if ui.add_enabled(place.is_some(), Button::new(name)).clicked()
            && let Some(place) = place
        {
            cx.edit(
                &cx.label("Reorder", &[entity]),
                insertion(cx.world(), &[entity], parent, &others, place),
            );
        }
    }
}

/// Lets dragged entities be dropped on a row, or with `None` on the top level. Says whether they went into the row.
pub(super) fn drop_target(
    ui: &Ui,
    cx: &mut EditorContext,
    listing: &Listing,
    place: &Response,
    row: Option<Entity>,
) -> bool {
    let (Some(dragged), Some(at)) = (
        place.dnd_hover_payload::<Dragged>(),
        ui.ctx().pointer_interact_pos(),
    ) else {
        return false;
    };
    let (world, tree, rect) = (cx.engine.world(), cx.engine.world().hierarchy(), place.rect);
    let mut moved = if cx.selection.contains(dragged.0) {
        cx.selection.tops(world)
    } else {
        vec![dragged.0]
    };
    let height = (at.y - rect.top()) / rect.height();
    let beside =
        row.filter(|&row| !(EDGE..1.0 - EDGE).contains(&height) && !world.has::<Generated>(row));
    let parent = beside.map_or(row, |row| tree.parent(row));
    let makes_a_loop = row
        .iter()
        .flat_map(|&row| tree.ancestors(row).chain([row]))
        .any(|above| moved.contains(&above));
    moved.retain(|&entity| beside.is_some() || tree.parent(entity) != parent);
    // Dropped where it cannot go, it must not fall through to the background.
    let is_dropped = place.dnd_release_payload::<Dragged>().is_some();
    if makes_a_loop || moved.is_empty() {
        return false;
    }
    let stroke = (1.5, theme::ACCENT);
    match beside {
        Some(_) => {
            _ = ui.painter().hline(
                rect.x_range(),
                if height < 0.5 {
                    rect.top()
                } else {
                    rect.bottom() - 1.0
                },
                stroke,
            )
        }
        None => {
            _ = row.map(|_| {
                ui.painter()
                    .rect_stroke(rect, theme::ROUND, stroke, StrokeKind::Inside)
            })
        }
    }
    if let Some(row) = beside.filter(|_| is_dropped) {
        let mut others = siblings(world, listing, parent);
        others.retain(|one| !moved.contains(one));
        let place = others
            .iter()
            .position(|&one| one == row)
            .map_or(others.len(), |nth| nth + usize::from(height > 0.5));
        cx.edit(
            &cx.label("Reorder", &moved),
            insertion(world, &moved, parent, &others, place),
        );
    } else if is_dropped {
        cx.edit(
            &cx.label("Reparent", &moved),
            moved
                .iter()
                .map(|&entity| SceneEdit::Reparent { entity, parent }),
        );
    }
    is_dropped && beside.is_none()
}
