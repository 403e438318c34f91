//! What entities look like: shapes, models, cameras and lights.

use std::ffi::c_uint;

use safi::assets::{
    AnimationPlayer, Assets, Camera, Color, DirectionalLight, Model, PointLight, SpotLight,
};
use safi::engine::Shape;

use crate::error::{Result, worked};
use crate::pointers::{Out, Text};
use crate::world::{Id, WorldMut};

type SafiShapeKind = c_uint;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct SafiColor {
    r: f32,
    g: f32,
    b: f32,
    a: f32,
}

impl From<SafiColor> for Color {
    fn from(SafiColor { r, g, b, a }: SafiColor) -> Self {
        Self::rgba(r, g, b, a)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct SafiShape {
    kind: SafiShapeKind,
    size: [f32; 3],
}

impl SafiShape {
    pub(crate) fn get(self) -> Result<Shape> {
        if !self
            .size
            .iter()
            .all(|length| length.is_finite() && *length >= 0.0)
        {
            return Err(format!("a shape's size cannot be {:?}", self.size).into());
        }
        let [a, b, c] = self.size;
        Ok(match self.kind {
            0 => Shape::cuboid(a, b, c),
            1 => Shape::sphere(a),
            2 => Shape::capsule(a, b),
            3 => Shape::cylinder(a, b),
            4 => Shape::cone(a, b),
            other => return Err(format!("{} is not a SafiShapeKind", other.cast_signed()).into()),
        })
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_shape(world: WorldMut, entity: Id, shape: SafiShape) -> bool {
    worked(|| world.place(entity, shape.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_color(world: WorldMut, entity: Id, color: SafiColor) -> bool {
    worked(|| world.place(entity, Color::from(color)))
}

fn model(path: Text) -> Result<Model> {
    Ok(path.optional("path")?.map_or_else(Model::demo, Model::new))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_model(world: WorldMut, entity: Id, path: Text) -> bool {
    worked(|| world.place(entity, model(path)?))
}

#[unsafe(no_mangle)]
extern "C" fn safi_load_model(
    world: WorldMut,
    path: Text,
    min: Out<[f32; 3]>,
    max: Out<[f32; 3]>,
) -> bool {
    worked(|| {
        let bounds = Assets::of(world.unsynced()?)
            .model(model(path)?.path)?
            .bounds();
        min.set(bounds.map_or([0.0; 3], |bounds| bounds.min.into()));
        max.set(bounds.map_or([0.0; 3], |bounds| bounds.max.into()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_play_animation(
    world: WorldMut,
    entity: Id,
    clip: Text,
    fade_seconds: f32,
) -> bool {
    worked(|| {
        let clip = clip.optional("clip")?.unwrap_or_default().to_owned();
        world.change_entity(entity, move |world, entity| {
            match world.get_mut::<AnimationPlayer>(entity) {
                Some(player) => player.cross_fade(&clip, fade_seconds),
                None => world.insert(entity, AnimationPlayer::new(clip))?,
            }
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_camera(world: WorldMut, entity: Id, fov_degrees: f32) -> bool {
    worked(|| match fov_degrees > 0.0 && fov_degrees < 180.0 {
        true => world.place(entity, Camera::perspective(fov_degrees)),
        false => {
            Err(format!("fov_degrees cannot be {fov_degrees}: it must be between 0 and 180").into())
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_directional_light(
    world: WorldMut,
    entity: Id,
    color: SafiColor,
    intensity: f32,
) -> bool {
    worked(|| world.place(entity, DirectionalLight::new(color.into(), intensity)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_point_light(
    world: WorldMut,
    entity: Id,
    color: SafiColor,
    intensity: f32,
) -> bool {
    worked(|| world.place(entity, PointLight::new(color.into(), intensity)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_spot_light(
    world: WorldMut,
    entity: Id,
    color: SafiColor,
    intensity: f32,
) -> bool {
    worked(|| world.place(entity, SpotLight::new(color.into(), intensity)))
}
