//! The lights and the sky, and the cameras that a tool can look through.

use glam::{Affine3A, Vec3};
use safi_core::ecs::{Entity, World};
use safi_core::{Clock, DrawnPoses};

use super::{Extraction, Poses};
use crate::{
    AreaLight, Background, Camera, Color, DirectionalLight, DrawCamera, DrawLight, DrawList,
    Environment, LightKind, LoadedModel, ModelLight, PointLight, ShadowSettings, Shadows, Sky,
    SpotLight,
};

/// A point of view that the world offers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraView {
    /// The entity with the [`Camera`], or with the model that holds the camera.
    pub entity: Entity,
    /// The name of the model's node; `None` for a [`Camera`].
    pub node: Option<String>,
    /// Where it is, and its lens.
    pub camera: DrawCamera,
}

/// Every [`Camera`], active or not, and then every camera inside a model.
pub fn cameras(world: &World) -> Vec<CameraView> {
    let poses = Poses::new(world, DrawnPoses::of(world));
    let view = |entity, node, local: Affine3A, projection| CameraView {
        entity,
        node,
        camera: DrawCamera {
            world_from_view: poses.get(entity) * local,
            projection,
        },
    };
    let mut views = Vec::new();
    for (entity, camera) in world.read::<(Entity, &Camera)>() {
        views.push(view(entity, None, Affine3A::IDENTITY, camera.projection()));
    }
    for (entity, model) in world.read::<(Entity, &LoadedModel)>() {
        let mut posed = None;
        for (index, node) in model.data().nodes.iter().enumerate() {
            if let Some(projection) = node.camera {
                let posed = posed.get_or_insert_with(|| {
                    model.posed(world.get(entity), world.get(entity), world.get(entity))
                });
                let name = Some(node.name.clone());
                let projection =
                    (model.data().properties).camera(index, projection, posed.values());
                views.push(view(entity, name, posed.nodes[index], projection));
            }
        }
    }
    views
}

impl Extraction {
    /// Call it after the views are set.
    pub(super) fn set_stage(&self, world: &World, list: &mut DrawList, poses: &Poses) {
        let clock = world.singleton::<Clock>();
        list.time = clock.map_or(0.0, |clock| clock.game_elapsed().as_secs_f32());

        let mut skies = world.read::<(Entity, &Sky)>().into_iter();
        let sky = skies.find_map(|(entity, sky)| (!self.hidden.contains(entity)).then_some(sky));
        list.environment = Environment::default();
        if let Some(sky) = sky {
            list.environment.image = self.surfaces.files.good_image(&sky.image);
            list.environment.intensity = sky.intensity;
            if let Some(color) = sky.background {
                list.environment.background = Background::Color(color.linear().truncate());
            }
        }

        self.add_lights(world, list, poses);
        let mut kinds = list.lights.iter().map(|light| light.kind);
        let has_sun = kinds.any(|kind| kind == LightKind::Directional)
            || !world.read::<&DirectionalLight>().is_empty();
        if !has_sun && sky.is_none_or(|sky| sky.sun) {
            list.lights.push(DrawLight::sun());
        }
        crate::graphics::apply(world, list);
    }

    fn add_lights(&self, world: &World, list: &mut DrawList, poses: &Poses) {
        list.lights.clear();
        let switches = world.read::<&Shadows>();
        let casts = |entity| switches.get(entity).is_none_or(|own| own.cast);
        let mut add = |entity, kind, color: Color, intensity, range, shadows| {
            let shadows = shadows && casts(entity);
            let mut light = ModelLight::new(kind, intensity);
            (light.color, light.range) = (color.linear().truncate(), range);
            let shines = !self.hidden.contains(entity);
            (list.lights).extend(shines.then(|| placed(&light, poses.get(entity), shadows)));
            shines
        };
        let mut shadow_maps = None;
        for (entity, sun) in world.read::<(Entity, &DirectionalLight)>() {
            let kind = LightKind::Directional;
            if add(entity, kind, sun.color, sun.intensity, None, sun.shadows) && sun.shadows {
                shadow_maps.get_or_insert(sun.shadow_maps);
            }
        }
        for (entity, bulb) in world.read::<(Entity, &PointLight)>() {
            let (kind, range) = (LightKind::Point, Some(bulb.range));
            add(entity, kind, bulb.color, bulb.intensity, range, true);
        }
        for (entity, spot) in world.read::<(Entity, &SpotLight)>() {
            let (inner, outer) = (spot.inner_angle, spot.outer_angle);
            let (kind, range) = (LightKind::Spot { inner, outer }, Some(spot.range));
            add(entity, kind, spot.color, spot.intensity, range, true);
        }
        for (entity, area) in world.read::<(Entity, &AreaLight)>() {
            let (width, height) = (area.width, area.height);
            let (kind, range) = (LightKind::Area { width, height }, Some(area.range));
            add(entity, kind, area.color, area.intensity, range, true);
        }
        list.shadows = shadow_maps.unwrap_or_else(ShadowSettings::default);

        for &(entity, rig) in &self.rigs.lit {
            let (rig, pose) = (self.rigs.get(rig), poses.get(entity));
            for (nth, (node, &local)) in rig.model.nodes.iter().zip(&rig.posed.nodes).enumerate() {
                if let Some(light) = node.light.as_ref().filter(|_| rig.posed.shown[nth]) {
                    let light = (rig.model.properties).light(nth, *light, rig.posed.values());
                    let light = placed(&light, pose * local, casts(entity));
                    list.lights.push(scaled(light, pose));
                }
            }
        }
    }
}

fn placed(light: &ModelLight, pose: Affine3A, shadows: bool) -> DrawLight {
    let mut placed = DrawLight::point(pose.translation.into(), light.color, light.intensity);
    placed.direction = Vec3::from(-pose.z_axis).normalize_or(Vec3::NEG_Y);
    placed.right = pose.x_axis.into();
    (placed.kind, placed.range, placed.shadows) = (light.kind, light.range, shadows);
    placed
}

/// Keeps a model lit as it was made, at whatever size its entity shows it.
fn scaled(mut light: DrawLight, entity: Affine3A) -> DrawLight {
    if light.kind != LightKind::Directional {
        let scale = entity.matrix3.determinant().abs().cbrt();
        light.intensity *= scale * scale;
        light.range = light.range.map(|range| range * scale);
    }
    light
}
