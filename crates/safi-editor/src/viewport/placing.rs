//! Placing files in the picture: by a drop, one after another, or with a brush.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::sync::Arc;

use egui::{Align2, DragValue, Key, Modifiers, Rect, Response, Shape, Ui, vec2};
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Affine3A, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use safi_core::{AssetRoot, GlobalTransform, Rng, Transform};
use safi_document::SceneEdit;
use safi_visual::{Bounds, Ray, tool};
use serde_json::Value;

use super::landing::{Aim, FLOOR, Landing};
use crate::arrange::{HIDDEN, LOCKED, ORDER, tidy};
use crate::asset_files::AssetFile;
use crate::command::Brush;
use crate::context::EditorContext;
use crate::previews::Sketch;
use crate::recipe::Recipe;
use crate::widgets::{self, IconButton};
use crate::{icons, theme};

/// A model is lifted if its origin is within this share of its height from its middle. Any other
/// origin is taken as meant, as is that of a wall with a foundation.
const CENTRED: f32 = 0.05;
/// A tile that reaches less far below its origin stays level with the ground.
const SUNKEN: f32 = 0.2;
/// The places that the brush tries in a frame.
const TRIES: usize = 6;
/// In pieces, each way.
const LONGEST_RUN: f32 = 40.0;

#[derive(Default)]
pub(crate) struct Placing {
    pub(crate) active: Option<(Brush, Arc<AssetFile>)>,
    /// The entity that the pieces take after.
    pub(crate) original: Option<Entity>,
    /// About the upright axis.
    degrees: f32,
    /// Where the button went down, while it is.
    stroke: Option<Transform>,
    rng: Rng,
    /// What the next picture shows under the pointer.
    pub(crate) ghost: Option<(Arc<Sketch>, Vec<Affine3A>)>,
}

impl Placing {
    /// Takes its keys before the editor's commands can.
    pub(crate) fn take_keys(&mut self, ui: &Ui, cx: &EditorContext) {
        if self.active.is_none() && !egui::DragAndDrop::has_payload_of_type::<AssetFile>(ui.ctx()) {
            self.degrees = 0.0;
            return;
        }
        let take = |modifiers, key| {
            ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f32
        };
        let turn = take(Modifiers::SHIFT, Key::R) * cx.settings.snap_degrees
            + take(Modifiers::NONE, Key::R) * 90.0;
        self.degrees = (self.degrees + turn).rem_euclid(360.0);
        if self.active.is_some()
            && take(Modifiers::NONE, Key::Escape) > 0.0
            && self.stroke.take().is_none()
        {
            self.active = None;
        }
    }

    pub(super) fn show(&mut self, ui: &Ui, cx: &mut EditorContext, aim: Aim, picture: &Response) {
        let dragged = picture
            .dnd_hover_payload::<AssetFile>()
            .filter(|file| file.is_placeable());
        let (brush, file) = match (dragged, &self.active) {
            (Some(file), _) => (None, file),
            (None, Some((brush, file))) => (Some(*brush), file.clone()),
            (None, None) => return,
        };
        let sketch = cx.previews.sketch(&file, AssetRoot::of(cx.engine.world()));
        let original = self.original.filter(|_| brush.is_some());
        let scale = original
            .and_then(|one| cx.world().get::<Transform>(one))
            .map_or(Vec3::ONE, |own| own.scale);
        let bounds = sketch.as_ref().and_then(|sketch| sketch.bounds);
        let bounds = bounds.map(|own| own.transformed(Affine3A::from_scale(scale)));
        let (pressed, is_down, released, modifiers) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.primary_pressed(),
                pointer.primary_down(),
                pointer.primary_released(),
                input.modifiers,
            )
        });
        let (world, is_over) = (
            cx.engine.world(),
            picture.contains_pointer() && !ui.input(|input| input.pointer.secondary_down()),
        );
        // Pieces go beside their own kind, and not on top of it.
        let is_alike = |entity| brush.is_some() && is_of(world, entity, &file);
        let landing = is_over.then(|| aim.land(world, is_alike)).flatten();
        let pose = landing.map(|landing| self.pose(landing, bounds));
        if pressed && picture.hovered() && !modifiers.alt && !modifiers.shift {
            self.stroke = pose;
        }
        let mut poses = match (brush, self.stroke) {
            (Some(Brush::Scatter), Some(_)) => landing.map_or_else(Vec::new, |landing| {
                self.scatter(cx, &file, (landing.point, aim.ground), bounds)
            }),
            (Some(Brush::Stamp), Some(first)) => {
                run_of(first, aim, bounds, &places_of(world, &file))
            }
            (Some(Brush::Scatter), None) => Vec::new(),
            _ => Vec::from_iter(pose),
        };
        poses.iter_mut().for_each(|pose| pose.scale *= scale);
        let is_due = match brush {
            Some(Brush::Scatter) => true,
            Some(Brush::Stamp) => self.stroke.is_some() && !is_down,
            None => released,
        };
        self.stroke.take_if(|_| !is_down);
        match landing {
            Some(landing) if brush == Some(Brush::Scatter) => {
                ring(ui, aim, landing.point, cx.settings.brush_radius)
            }
            _ if is_due || poses.is_empty() => {}
            _ => {
                self.ghost =
                    sketch.map(|sketch| (sketch, poses.iter().map(Transform::affine).collect()))
            }
        }
        if is_due && !poses.is_empty() {
            let (label, recipe) = (format!("Place {}", file.stem()), Recipe::File(file));
            let traits = original.map_or_else(Vec::new, |one| traits_of(world, one));
            let edits = recipe.unused_names(world).zip(poses).map(|(name, pose)| {
                let mut edit = recipe.edit(name, None, pose);
                if let SceneEdit::Create { components, .. } = &mut edit {
                    components.retain(|(name, _)| traits.iter().all(|own| own.0 != *name));
                    components.extend_from_slice(&traits);
                }
                edit
            });
            cx.document.drag(label, edits.collect::<Vec<_>>());
            cx.edited = true;
        }
    }

    /// On a wall it faces away from that.
    fn pose(&self, Landing { point, normal }: Landing, bounds: Option<Bounds>) -> Transform {
        let is_on_wall = normal.y.abs() <= FLOOR;
        let yaw = self.degrees.to_radians()
            + if is_on_wall {
                normal.x.atan2(normal.z)
            } else {
                0.0
            };
        let depth = bounds
            .filter(|bounds| bounds.center().y.abs() <= CENTRED * bounds.size().y)
            .map(|bounds| -bounds.min.y)
            .filter(|&depth| depth > SUNKEN && !is_on_wall);
        Transform::from_position(tidy(point + Vec3::Y * depth.unwrap_or(0.0)))
            .with_rotation(Quat::from_rotation_y(yaw))
    }

    fn scatter(
        &mut self,
        cx: &EditorContext,
        file: &AssetFile,
        (centre, ground): (Vec3, f32),
        bounds: Option<Bounds>,
    ) -> Vec<Transform> {
        let (world, settings, mut poses) = (cx.world(), &*cx.settings, Vec::new());
        let mut taken = places_of(world, file);
        for _ in 0..TRIES {
            let away = Quat::from_rotation_y(self.rng.range(0.0..TAU))
                * Vec3::X
                * settings.brush_radius
                * self.rng.f32().sqrt();
            let ray = Ray {
                origin: centre + away + Vec3::Y,
                direction: Vec3::NEG_Y,
            };
            let met = tool::surface(world, ray, |met| {
                met.normal.y > FLOOR && !is_of(world, met.hit.entity, file)
            });
            // With nothing under it, only the bare ground will do.
            let Some(point) = met
                .map(|met| met.hit.point)
                .or((centre.y == ground).then_some(centre + away))
            else {
                continue;
            };
            let size = 1.0 + self.rng.range(-1.0..1.0) * settings.brush_variation / 100.0;
            let lift = self
                .pose(
                    Landing {
                        point,
                        normal: Vec3::Y,
                    },
                    bounds,
                )
                .position
                - point;
            let position = tidy(point + lift * size);
            if taken
                .iter()
                .all(|other| other.distance(position) >= settings.brush_spacing)
            {
                taken.push(position);
                poses.push(Transform {
                    position,
                    rotation: Quat::from_rotation_y(self.rng.range(0.0..TAU)),
                    scale: tidy(Vec3::splat(size)),
                });
            }
        }
        poses
    }

    /// What is being placed, its keys and the brush's settings, along the bottom of the picture.
    pub(super) fn strip(&mut self, ui: &Ui, cx: &mut EditorContext, picture: Rect) {
        let Some((brush, file)) = self.active.clone() else {
            return;
        };
        widgets::floating(ui, "placing", Align2::LEFT_BOTTOM, picture, |ui| {
            let settings = &mut *cx.settings;
            ui.colored_label(theme::ACCENT, widgets::shortened(file.stem(), 24));
            match brush {
                Brush::Stamp => {
                    _ = ui.weak("Click or drag to place  ·  R turns  ·  Alt+drag orbits")
                }
                Brush::Scatter => {
                    for (name, value, range, unit) in [
                        ("Radius", &mut settings.brush_radius, 0.1..=50.0, " m"),
                        ("Spacing", &mut settings.brush_spacing, 0.05..=50.0, " m"),
                        ("Size ±", &mut settings.brush_variation, 0.0..=90.0, "%"),
                    ] {
                        ui.weak(name);
                        ui.add(
                            DragValue::new(value)
                                .range(range)
                                .speed(0.05)
                                .suffix(unit)
                                .min_size(vec2(48.0, 0.0)),
                        )
                        .accessible_name(name);
                    }
                }
            }
            let stop = ui.add(IconButton::new(icons::CLOSE, "Stop placing").keys("Escape"));
            self.active.take_if(|_| stop.clicked());
        });
    }
}

/// What a copy takes from an entity: all that a scene holds of it but its name, its place and its children.
fn traits_of(world: &World, entity: Entity) -> Vec<(String, Value)> {
    let own = ["Name", "Transform", "safi.AddedTo", LOCKED, HIDDEN, ORDER];
    let held = world
        .components_of(entity)
        .into_iter()
        .filter(|known| !known.is_internal());
    let names = held
        .map(|known| known.name())
        .filter(|name| !own.contains(name));
    let value = |name: &str| serde_json::from_str(&world.get_json(entity, name).ok()?).ok();
    names
        .filter_map(|name| Some((name.to_owned(), value(name)?)))
        .collect()
}

/// Pieces side by side from the first to the pointer: a row if they are long, as walls are, and else a
/// whole rectangle. A row turns to follow the drag. Places that have one already are left out.
fn run_of(
    mut first: Transform,
    aim: Aim,
    bounds: Option<Bounds>,
    present: &[Vec3],
) -> Vec<Transform> {
    let (Some(step), Some(bounds), Some(to)) = (aim.grid, bounds, aim.on_level(first.position.y))
    else {
        return vec![first];
    };
    let mut size = bounds.transformed(first.affine()).size().xz();
    let way = (to - first.position).xz().abs();
    let is_across = size.cmpgt(size.yx() * 2.0) & way.yx().cmpgt(way.max(size / 2.0));
    if is_across.any() {
        first.rotate_y(TAU / 4.0);
        size = size.yx();
    }
    let cell = (size / step).round().max(Vec2::ONE) * step;
    let reach = ((to - first.position).xz() / cell)
        .round()
        .clamp(Vec2::splat(-LONGEST_RUN), Vec2::splat(LONGEST_RUN));
    let last = Vec2::select((size * 2.0).cmpgt(size.yx()), reach, Vec2::ZERO).as_ivec2();
    let centimetres = |place: &Vec3| (*place * 100.0).round().as_ivec3();
    let present: HashSet<_> = present.iter().map(centimetres).collect();
    let cells = (last.x.min(0)..=last.x.max(0))
        .flat_map(|x| (last.y.min(0)..=last.y.max(0)).map(move |z| (x, z)));
    let places = cells
        .map(|(x, z)| tidy(first.position + Vec3::new(x as f32 * cell.x, 0.0, z as f32 * cell.y)));
    let free = places.filter(|place| !present.contains(&centimetres(place)));
    free.map(|position| Transform { position, ..first })
        .collect()
}

/// Whether the entity is the file's, or a part of one that is.
fn is_of(world: &World, entity: Entity, file: &AssetFile) -> bool {
    let mut line = world.hierarchy().ancestors(entity).chain([entity]);
    line.any(|one| AssetFile::of_entity(world, one).is_some_and(|own| own.path == file.path))
}

/// Where the file has been placed.
fn places_of(world: &World, file: &AssetFile) -> Vec<Vec3> {
    let models = world
        .read::<(&safi_visual::Model, &GlobalTransform)>()
        .into_iter()
        .map(|(own, pose)| (&own.path, pose));
    let prefabs = world
        .read::<(&safi_level::Prefab, &GlobalTransform)>()
        .into_iter()
        .map(|(own, pose)| (&own.path, pose));
    (models
        .chain(prefabs)
        .filter(|(path, _)| path.as_str() == file.path))
    .map(|(_, pose)| pose.position())
    .collect()
}

fn ring(ui: &Ui, aim: Aim, centre: Vec3, radius: f32) {
    let points = (0..48)
        .map(|nth| centre + Quat::from_rotation_y(nth as f32 * TAU / 48.0) * Vec3::X * radius);
    if let Some(points) = points.map(|point| aim.view.project(point)).collect() {
        ui.painter()
            .add(Shape::closed_line(points, (2.0, theme::ACCENT)));
    }
}
