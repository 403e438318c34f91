//! The handles that move, rotate and scale the selection.

use egui::{Key, Mesh, Response, Rgba, Ui, epaint::Vertex, pos2};
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Affine3A, Quat, Vec3};
use safi_core::{GlobalTransform, Transform};
use safi_document::SceneEdit;
use safi_visual::Projection;
use serde_json::json;
use transform_gizmo::math::{self as gm, DMat4};
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals,
};

use super::view::View;
use crate::context::EditorContext;
use crate::selection::is_locked;
use crate::settings::{Settings, Tool};
use crate::{arrange, theme};

#[derive(Default)]
pub(super) struct Handles {
    gizmo: Gizmo,
    drag: Option<Drag>,
    /// Whether the last press of the button was on a handle.
    took_press: bool,
}

/// A drag keeps its own poses, so a running game cannot pull the handles from under the pointer.
struct Drag {
    starts: Vec<Start>,
    poses: Vec<gm::Transform>,
    moved: bool,
}

impl Drag {
    /// The gizmo stands at the mean of the positions, turned as the last entity is.
    fn handle(&self) -> Transform {
        let sum: Vec3 = self.starts.iter().map(|start| start.world.position).sum();
        let last = self
            .starts
            .last()
            .map(|start| <[f64; 4]>::from(start.pose().rotation));
        let rotation = last.map(|turn| Quat::from_array(turn.map(|part| part as f32)));
        Transform::from_position(sum / self.starts.len() as f32)
            .with_rotation(rotation.unwrap_or_default())
    }
}

pub(super) struct Start {
    pub(super) entity: Entity,
    local: Transform,
    world: Transform,
    parent_from_world: Affine3A,
}

impl Start {
    /// Those of the selection that can be moved.
    pub(super) fn all(cx: &EditorContext) -> Vec<Self> {
        let (world, tops) = (cx.world(), cx.selection.tops(cx.world()).into_iter());
        (tops.filter(|&top| !is_locked(world, top)))
            .filter_map(|top| Self::of(world, top))
            .collect()
    }

    pub(super) fn position(&self) -> Vec3 {
        self.world.position
    }

    /// The edit that moves it by this much in the world.
    pub(super) fn shifted(&self, shift: Vec3) -> SceneEdit {
        let position = self.local.position + self.parent_from_world.transform_vector3(shift);
        arrange::set(
            self.entity,
            "Transform",
            "/position",
            json!(tidy(position, self.local.position)),
        )
    }

    fn of(world: &World, entity: Entity) -> Option<Self> {
        let mut above = world.hierarchy().ancestors(entity);
        let parent = above.find_map(|up| world.get::<GlobalTransform>(up));
        let start = Self {
            entity,
            local: *world.get::<Transform>(entity)?,
            world: world.get::<GlobalTransform>(entity)?.to_transform(),
            parent_from_world: parent.map_or(Affine3A::IDENTITY, |pose| pose.affine().inverse()),
        };
        (start.parent_from_world.is_finite() && start.world.position.is_finite()).then_some(start)
    }

    /// Scale is left out, so what the gizmo gives for it is a factor.
    fn pose(&self) -> gm::Transform {
        let rotation = Some(self.world.rotation).filter(|turn| turn.is_finite());
        gm::Transform::from_scale_rotation_translation(
            [1.0; 3],
            rotation
                .unwrap_or_default()
                .normalize()
                .as_dquat()
                .to_array(),
            self.world.position.as_dvec3().to_array(),
        )
    }

    /// The fields that the tool changes, for this pose in the world. `handle` is where that began.
    fn edits(&self, tool: Tool, pose: &gm::Transform, handle: Transform) -> Vec<SceneEdit> {
        let vector = |v: [f64; 3]| Vec3::from(v.map(|part| part as f32));
        let turn = |pose: &gm::Transform| {
            Quat::from_array(<[f64; 4]>::from(pose.rotation).map(|part| part as f32))
        };
        let set = |field: &str, value| {
            arrange::set(self.entity, "Transform", &format!("/{field}"), value)
        };
        // The handle stretches the whole selection along its own axes.
        let stretch = |offset: Vec3| {
            handle.rotation * (vector(pose.scale.into()) * (handle.rotation.inverse() * offset))
        };
        let shift = match tool {
            Tool::Scale => {
                let arm = self.world.position - handle.position;
                stretch(arm) - arm
            }
            _ => vector(pose.translation.into()) - self.world.position,
        };
        let position = self.shifted(shift);
        match tool {
            Tool::Rotate => {
                let (axis, angle) = (turn(pose) * turn(&self.pose()).inverse()).to_axis_angle();
                let linear = self.parent_from_world.matrix3;
                let axis = (linear * axis).normalize_or(Vec3::Y);
                let delta = Quat::from_axis_angle(axis, angle * linear.determinant().signum());
                let rotation = set("rotation", json!((delta * self.local.rotation).normalize()));
                // Only entities that turn about a shared centre move.
                [rotation]
                    .into_iter()
                    .chain((shift.length() > 1e-4).then_some(position))
                    .collect()
            }
            Tool::Scale => {
                let own = turn(&self.pose());
                let factors = Vec3::AXES.map(|axis| stretch(own * axis).dot(own * axis));
                let scale = tidy(self.local.scale * Vec3::from(factors), self.local.scale);
                let is_off_centre = self.world.position != handle.position;
                [set("scale", json!(scale))]
                    .into_iter()
                    .chain(is_off_centre.then_some(position))
                    .collect()
            }
            _ => vec![position],
        }
    }
}

/// Tidies the parts that have changed.
fn tidy(new: Vec3, old: Vec3) -> Vec3 {
    Vec3::select(
        (new - old).abs().cmplt(Vec3::splat(1e-5)),
        old,
        arrange::tidy(new),
    )
}

impl Handles {
    pub(super) fn is_held(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn took_press(&self) -> bool {
        self.took_press
    }

    pub(super) fn show(&mut self, ui: &Ui, cx: &mut EditorContext, view: View, picture: &Response) {
        let pointer = ui.input(|input| input.pointer.clone());
        let pressed = pointer.primary_pressed();
        self.took_press &= !pressed;
        let tool = cx.settings.tool;
        let mut drag = self.drag.take();
        let held = drag.is_some();
        if !held && tool != Tool::Select {
            let starts = Start::all(cx);
            drag = (!starts.is_empty()).then(|| Drag {
                poses: starts.iter().map(Start::pose).collect(),
                starts,
                moved: false,
            });
        }
        let Some(mut drag) = drag else { return };

        // The gizmo snaps to steps from where a drag began, which for a move is not the grid.
        let step = cx.settings.grid_step(ui.ctx());
        let grid = step.filter(|_| tool == Tool::Move && !cx.settings.local_axes);
        (self.gizmo).update_config(config(
            view,
            cx.settings,
            step != grid,
            ui.pixels_per_point(),
        ));
        let cancelled = held && ui.input(|input| input.key_pressed(Key::Escape));
        let cursor = pointer
            .press_origin()
            .filter(|_| pressed)
            .or(pointer.latest_pos());
        let cursor = cursor.unwrap_or_default();
        let interaction = GizmoInteraction {
            cursor_pos: (cursor.x, cursor.y),
            hovered: picture.hovered() && (pressed || !pointer.any_down()),
            drag_started: pressed,
            dragging: (pressed || held) && !cancelled,
        };
        let result = self.gizmo.update(interaction, &drag.poses);
        let grabbed = held || pressed && self.gizmo.is_focused();
        self.took_press |= grabbed;
        drag.moved |= held && pointer.delta() != egui::Vec2::ZERO;
        let poses = match cancelled {
            true => Some(drag.starts.iter().map(Start::pose).collect()),
            false => result.map(|(_, poses)| poses),
        };
        if let Some(poses) = poses.filter(|poses| *poses != drag.poses) {
            drag.poses = poses;
            if drag.moved {
                let entities: Vec<_> = drag.starts.iter().map(|start| start.entity).collect();
                let handle = drag.handle();
                let pairs = drag.starts.iter().zip(&drag.poses);
                let edits: Vec<_> = match grid.zip(pairs.clone().next_back()) {
                    Some((step, (last, pose))) => {
                        let (from, to) = (
                            last.position(),
                            Vec3::from(<[f64; 3]>::from(pose.translation).map(|part| part as f32)),
                        );
                        let has_moved = (to - from).abs().cmpgt(Vec3::splat(1e-4));
                        let shift =
                            Vec3::select(has_moved, (to / step).round() * step - from, Vec3::ZERO);
                        drag.starts
                            .iter()
                            .map(|start| start.shifted(shift))
                            .collect()
                    }
                    None => pairs
                        .flat_map(|(start, pose)| start.edits(tool, pose, handle))
                        .collect(),
                };
                let label = cx.label(&format!("{tool:?}"), &entities);
                cx.document.drag(&label, edits);
            }
        }
        self.paint(ui);
        if grabbed && pointer.primary_down() && !cancelled {
            self.drag = Some(drag);
        } else if grabbed {
            self.gizmo = Gizmo::default();
        }
    }

    fn paint(&self, ui: &Ui) {
        let data = self.gizmo.draw();
        let corners = data.vertices.into_iter().zip(data.colors);
        let vertices = corners.map(|([x, y], [r, g, b, a])| {
            Vertex::untextured(pos2(x, y), Rgba::from_rgba_premultiplied(r, g, b, a).into())
        });
        ui.painter().add(Mesh {
            indices: data.indices,
            vertices: vertices.collect(),
            ..Mesh::default()
        });
    }
}

fn config(view: View, settings: &Settings, snapping: bool, pixels_per_point: f32) -> GizmoConfig {
    let (_, rotation, eye) = view.lens.world_from_view.to_scale_rotation_translation();
    let world_from_view = DMat4::from_rotation_translation(
        gm::DQuat::from_array(rotation.as_dquat().to_array()),
        eye.as_dvec3().to_array().into(),
    );
    let aspect = f64::from(view.rect.aspect_ratio());
    let projection = match view.lens.projection {
        Projection::Perspective { fov_y, near } => {
            DMat4::perspective_rh_gl(fov_y.into(), aspect, f64::from(near).max(1e-5), 1e6)
        }
        Projection::Orthographic { height, near, far } => {
            let (x, y) = (f64::from(height) / 2.0 * aspect, f64::from(height) / 2.0);
            DMat4::orthographic_rh_gl(-x, x, -y, y, near.into(), far.into())
        }
    };
    let color =
        |color: egui::Color32| transform_gizmo::Color32::from_rgb(color.r(), color.g(), color.b());
    let corner = |at: egui::Pos2| gm::Pos2::new(at.x, at.y);
    GizmoConfig {
        view_matrix: world_from_view.inverse().into(),
        projection_matrix: projection.into(),
        viewport: gm::Rect::from_min_max(corner(view.rect.min), corner(view.rect.max)),
        modes: match settings.tool {
            Tool::Rotate => GizmoMode::all_rotate(),
            Tool::Scale => GizmoMode::all_scale(),
            _ => GizmoMode::all_translate(),
        },
        // Scale has a meaning only along an entity's own axes.
        orientation: match settings.local_axes || settings.tool == Tool::Scale {
            true => GizmoOrientation::Local,
            false => GizmoOrientation::Global,
        },
        snapping,
        snap_angle: settings.snap_degrees.max(1e-3).to_radians(),
        snap_distance: settings.snap_metres.max(1e-3),
        snap_scale: settings.snap_scale.max(1e-3),
        visuals: GizmoVisuals {
            x_color: color(theme::AXES[0]),
            y_color: color(theme::AXES[1]),
            z_color: color(theme::AXES[2]),
            s_color: color(theme::STRONG),
            inactive_alpha: 0.9,
            highlight_alpha: 1.0,
            highlight_color: Some(color(theme::AMBER)),
            stroke_width: 3.0,
            gizmo_size: 80.0,
        },
        pixels_per_point,
        ..GizmoConfig::default()
    }
}
