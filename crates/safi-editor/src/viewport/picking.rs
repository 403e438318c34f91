//! Selecting in the picture, by a click or with a box.

use egui::{Pos2, Rect, Response, StrokeKind, Ui};
use safi_core::ecs::{Entity, World};
use safi_core::{Generated, GlobalTransform};
use safi_visual::tool;

use super::view::View;
use crate::context::EditorContext;
use crate::selection::is_locked;
use crate::theme;

/// The instance that a prefab's part belongs to, and any other entity itself.
fn whole(world: &World, entity: Entity) -> Entity {
    let mut line = [entity]
        .into_iter()
        .chain(world.hierarchy().ancestors(entity));
    line.find(|&one| !world.has::<Generated>(one))
        .unwrap_or(entity)
}

fn adds(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.shift || input.modifiers.command)
}

pub(super) fn click(ui: &Ui, cx: &mut EditorContext, view: View, at: Pos2, marker: Option<Entity>) {
    let world = cx.engine.world();
    let met = || tool::surface(world, view.ray(at), |met| !is_locked(world, met.hit.entity));
    let hit = marker
        .filter(|&one| !is_locked(world, one))
        .or_else(|| Some(met()?.hit.entity));
    // A click on a part of a prefab means the prefab, until that is selected.
    let hit = hit.map(|entity| {
        Some(whole(world, entity))
            .filter(|&whole| !cx.selection.contains(whole))
            .unwrap_or(entity)
    });
    match (hit, adds(ui)) {
        (Some(entity), true) => cx.selection.toggle(entity),
        (None, true) => {}
        (hit, false) => cx.selection.set(hit),
    }
}

/// Selects what has its middle in the box that is dragged from `corner`, also behind other things.
pub(super) fn boxed(
    ui: &Ui,
    cx: &mut EditorContext,
    view: View,
    picture: &Response,
    corner: Pos2,
    markers: &[(Entity, Pos2)],
) {
    let rect = Rect::from_two_pos(corner, picture.interact_pointer_pos().unwrap_or(corner));
    if picture.dragged() {
        ui.painter().rect(
            rect,
            0.0,
            theme::ACCENT.gamma_multiply(0.15),
            (1.0, theme::ACCENT),
            StrokeKind::Inside,
        );
    }
    if !picture.drag_stopped() {
        return;
    }
    let (world, mut middles) = (cx.engine.world(), std::collections::HashMap::new());
    let drawn = tool::instances(world).filter_map(|(entity, batch, index)| {
        let middle = middles
            .entry(batch.id().index())
            .or_insert_with(|| batch.mesh().bounds().map(|own| own.center()));
        Some((
            entity,
            view.project(tool::pose_of(batch, index).transform_point3((*middle)?))?,
        ))
    });
    let inside = drawn
        .chain(markers.iter().copied())
        .filter(|&(entity, at)| rect.contains(at) && !is_locked(world, entity));
    let mut inside: Vec<_> = inside.map(|(entity, _)| whole(world, entity)).collect();
    inside.sort_unstable();
    inside.dedup();
    // The last becomes a group's or a prefab's origin, so let that be the lowest.
    let height = |&one: &Entity| {
        world
            .get::<GlobalTransform>(one)
            .map_or(0.0, |own| own.position().y)
    };
    inside.sort_by(|a, b| height(b).total_cmp(&height(a)));
    let kept = if adds(ui) {
        cx.selection.all().to_vec()
    } else {
        Vec::new()
    };
    cx.selection.set(kept.into_iter().chain(inside));
}
