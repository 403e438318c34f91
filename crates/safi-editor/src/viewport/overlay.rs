//! Runs the engine's gizmos, and shows what they draw.

use std::collections::HashMap;

use egui::{Align2, Button, Color32, Rect, Rgba, RichText, Ui, vec2};
use safi_core::ecs::{Entity, World};
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoDrawing, GizmoIcon, GizmoScope, GizmoView};
use safi_visual::{Hidden, Line};

use super::view::View;
use crate::context::EditorContext;
use crate::log::Log;
use crate::settings::Settings;
use crate::{failure, icons, theme, widgets};

/// With each icon. More would hide the picture.
const MAX_MARKERS: usize = 100;
const MARKER_RADIUS: f32 = 11.0;
/// A marker this near to the eye, in metres, is on the camera that is being looked through.
const SAME_PLACE: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Overlay {
    /// A copy of the engine's list, since they run when the host lends only the world.
    pub(crate) gizmos: Vec<Gizmo>,
    drawing: GizmoDrawing,
    /// Why each failed gizmo failed, by its id. It is skipped until the user picks a scope for it.
    failures: HashMap<String, String>,
}

impl Overlay {
    /// Forgets what the gizmos last drew.
    pub(crate) fn clear(&mut self) {
        self.drawing.clear();
    }

    /// Runs the gizmos. It gives their lines, and keeps their markers for the next pass.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        selection: &[Entity],
        settings: &Settings,
        view: View,
        log: &Log,
    ) -> impl Iterator<Item = Line> {
        let view = GizmoView::new(view.eye(), view.rect.aspect_ratio(), selection);
        for gizmo in &self.gizmos {
            if self.failures.contains_key(gizmo.id()) {
                continue;
            }
            let draw = || gizmo.draw(world, settings.scope_of(gizmo), view, &mut self.drawing);
            let title = gizmo.title();
            if let Some(message) = failure::catch(log, format_args!("The {title} gizmo"), draw) {
                self.failures.insert(gizmo.id().to_owned(), message);
            }
        }
        self.drawing.lines.iter().map(|drawn| {
            let [r, g, b, a] = drawn.color.to_bytes();
            let [r, g, b, _] = Rgba::from(Color32::from_rgb(r, g, b)).to_array();
            let mut line = Line::new(drawn.from, drawn.to, [r, g, b, f32::from(a) / 255.0].into());
            line.on_top = drawn.on_top;
            line
        })
    }

    /// Paints the markers, and gives where they are, and the entity of the one under the pointer.
    pub(super) fn markers(
        &self,
        ui: &Ui,
        cx: &EditorContext,
        view: View,
    ) -> (Vec<(Entity, egui::Pos2)>, Option<Entity>) {
        let (mut shown, mut hovered, world) = (Vec::new(), None, cx.world());
        let tool = world.singleton::<safi_visual::tool::ToolView>();
        let mut counts = HashMap::<GizmoIcon, usize>::new();
        for marker in &self.drawing.markers {
            let count = counts.entry(marker.icon).or_default();
            if *count == MAX_MARKERS || marker.position.distance(view.eye()) <= SAME_PLACE {
                continue;
            }
            let at = view.project(marker.position);
            let Some(at) = at.filter(|&at| view.rect.contains(at)) else {
                continue;
            };
            if Hidden::covers(world, marker.entity)
                || tool.is_some_and(|tool| tool.mask.hides(world, marker.entity))
            {
                continue;
            }
            *count += 1;
            shown.push((marker.entity, at));
            let rect = Rect::from_center_size(at, vec2(2.0, 2.0) * MARKER_RADIUS);
            let under = ui.rect_contains_pointer(rect);
            hovered = under.then_some(marker.entity).or(hovered);
            let lit = under || cx.selection.contains(marker.entity);
            let color = color32(marker.color);
            let edge = color.gamma_multiply(if lit { 1.0 } else { 0.3 });
            let fill = theme::BACKDROP.gamma_multiply(0.75);
            ui.painter().circle(at, MARKER_RADIUS, fill, (1.2, edge));
            match marker.icon {
                GizmoIcon::Char(letter) => {
                    (ui.painter()).text(at, Align2::CENTER_CENTER, letter, theme::bold(), color);
                }
                icon => widgets::icon(ui, rect, symbol(icon), color),
            }
        }
        (shown, hovered)
    }

    pub(super) fn choose(&mut self, settings: &mut Settings, id: &str, scope: GizmoScope) {
        settings.gizmos.insert(id.to_owned(), scope);
        self.failures.remove(id);
    }

    /// A row for each gizmo, with a button for each scope.
    pub(super) fn menu(&mut self, ui: &mut Ui, settings: &mut Settings) {
        if self.gizmos.is_empty() {
            ui.weak("This program has no gizmos");
        }
        let mut picked = None;
        let grid = egui::Grid::new("gizmos").spacing([2.0, 3.0]);
        grid.min_col_width(0.0).show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            for gizmo in &self.gizmos {
                let title = gizmo.title();
                ui.horizontal(|ui| {
                    ui.add_space(4.0);
                    match self.failures.get(gizmo.id()) {
                        Some(message) => ui
                            .label(RichText::new(title).color(theme::RED))
                            .on_hover_text(format!("{message}\nPick a scope to try again.")),
                        None => ui.label(title),
                    };
                    ui.add_space(12.0);
                });
                for (scope, name) in [
                    (GizmoScope::Off, "Off"),
                    (GizmoScope::Selected, "Selected"),
                    (GizmoScope::All, "All"),
                ] {
                    let button =
                        ui.add(Button::selectable(settings.scope_of(gizmo) == scope, name));
                    if button.accessible_name(format!("{title}: {name}")).clicked() {
                        picked = Some((gizmo.clone(), scope));
                    }
                }
                ui.end_row();
            }
        });
        if let Some((gizmo, scope)) = picked {
            self.choose(settings, gizmo.id(), scope);
        }
    }
}

fn color32(color: GizmoColor) -> Color32 {
    let [r, g, b, a] = color.to_bytes();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

fn symbol(icon: GizmoIcon) -> &'static str {
    match icon {
        GizmoIcon::Light => icons::LIGHT,
        GizmoIcon::SpotLight => icons::SPOT,
        GizmoIcon::Sun => icons::SUN,
        GizmoIcon::Camera => icons::CAMERA,
        GizmoIcon::Sound => icons::SOUND,
        GizmoIcon::Particles => icons::PARTICLES,
        GizmoIcon::Decal => icons::DECAL,
        GizmoIcon::Link => icons::LINK,
        _ => icons::ENTITY,
    }
}
