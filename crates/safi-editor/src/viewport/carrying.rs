//! Dragging the selection by its body, over surfaces or from vertex to vertex.

use egui::{Key, Response, Ui};
use safi_core::ecs::Entity;
use safi_core::glam::Vec3;
use safi_visual::tool;

use super::handles::Start;
use super::landing::Aim;
use crate::context::EditorContext;
use crate::settings::{Cling, Tool};
use crate::theme;

#[derive(Default)]
pub(super) struct Carrying {
    /// Where the entities were, and the point of them that lands.
    held: Option<(Vec<Start>, Vec3)>,
}

impl Carrying {
    pub(super) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn show(&mut self, ui: &Ui, cx: &mut EditorContext, aim: Aim, picture: &Response) {
        let (world, pointer) = (cx.engine.world(), ui.input(|input| input.pointer.clone()));
        let is_selected = |entity| cx.selection.covers(world, entity);
        let mark = |point| {
            _ = aim.view.project(point).map(|at| {
                ui.painter()
                    .circle(at, 5.0, theme::AMBER, (1.5, theme::BACKDROP))
            })
        };
        let Some((starts, grip)) = &self.held else {
            let is_ready = cx.settings.tool == Tool::Move
                && aim.cling.is_some()
                && picture.hovered()
                && ui.input(|input| !input.modifiers.alt && !input.modifiers.shift);
            let met = is_ready
                .then(|| tool::surface(world, aim.view.ray(aim.at), |_| true))
                .flatten();
            let (Some(met), starts) = (
                met.filter(|met| is_selected(met.hit.entity)),
                if is_ready { Start::all(cx) } else { Vec::new() },
            ) else {
                return;
            };
            let grip = starts.last().map(|last| match aim.cling {
                Some(Cling::Vertices) => aim.nearest_corner(&met),
                _ => {
                    let origin = last.position();
                    origin.with_y(
                        safi_visual::bounds(world, last.entity).map_or(origin.y, |all| all.min.y),
                    )
                }
            });
            grip.into_iter().for_each(mark);
            self.held = grip
                .filter(|_| pointer.primary_pressed())
                .map(|grip| (starts, grip));
            return;
        };
        let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let target = match cancelled {
            true => Some(*grip),
            false => aim
                .land(world, is_selected)
                .map(|landing| landing.point)
                .filter(|_| picture.dragged()),
        };
        if let Some(target) = target {
            mark(target);
            let entities: Vec<Entity> = starts.iter().map(|start| start.entity).collect();
            cx.document.drag(
                cx.label("Move", &entities),
                starts.iter().map(|start| start.shifted(target - *grip)),
            );
        }
        self.held.take_if(|_| cancelled || !pointer.primary_down());
    }
}
