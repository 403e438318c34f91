//! The uniform that every pass reads.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, Vec2, Vec3, Vec4};
use safi_draw::{DrawList, View};

use crate::camera::{Camera, sane};
use crate::shadows::MAX_CASCADES;
use crate::sky::Sky;
use crate::view::ViewState;

/// Mirrors `Frame` in the shaders, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FrameUniform {
    clip_from_world: Mat4,
    clip_from_offset: Mat4,
    eye: Vec4,
    back: Vec4,
    right: Vec4,
    up: Vec4,
    size: Vec4,
    to_sun: Vec3,
    half_diagonal: f32,
    sun_color: Vec3,
    exposure: f32,
    sky_intensity: f32,
    sky_last_level: f32,
    pixels_per_point: f32,
    light_words: u32,
    cascade_ends: [f32; MAX_CASCADES],
    cascade_texels: [f32; MAX_CASCADES],
    shadow_resolution: f32,
    shadow_texel: f32,
    shadow_distance: f32,
    last_cascade: u32,
    shadow_from_offset: [[Vec4; 3]; MAX_CASCADES],
    fog: Vec4,
    fog_rise: f32,
    fog_falloff: f32,
    decal_words: [u32; 2],
}

pub(crate) fn exposure(view: &View) -> f32 {
    sane(view.exposure, 0.0, 1e9, 1.0)
}

pub(crate) fn sky_intensity(list: &DrawList) -> f32 {
    sane(list.environment.intensity, 0.0, 1e9, 1.0)
}

pub(crate) fn pixels_per_point(list: &DrawList) -> f32 {
    sane(list.pixels_per_point, 0.1, 16.0, 1.0)
}

/// The same transform for points that are counted from `eye`.
fn from_offset(from_world: Mat4, eye: Vec3) -> Mat4 {
    (from_world.as_dmat4() * DMat4::from_translation(eye.as_dvec3())).as_mat4()
}

impl FrameUniform {
    /// Makes a pass draw as a light sees the world.
    pub(crate) fn look_through(&mut self, clip_from_world: Mat4) {
        self.clip_from_world = clip_from_world;
        self.clip_from_offset = from_offset(clip_from_world, self.eye.truncate());
    }

    /// For a pass that draws only depth, from a lamp.
    pub(crate) fn of_lamp(position: Vec3, clip_from_offset: Mat4, time: f32) -> Self {
        Self {
            clip_from_offset,
            eye: position.extend(time),
            ..Self::zeroed()
        }
    }

    pub(crate) fn new(
        list: &DrawList,
        view: &Camera,
        own: &View,
        ViewState {
            lights,
            shadows,
            decals,
            ..
        }: &ViewState,
        sky: &Sky,
    ) -> Self {
        let (pose, exposure, fog) = (view.world_from_view, exposure(own), own.effects);
        // Parallel rays would all see one spot of the sky, so give them a lens for it.
        let lens: Vec2 = if view.orthographic {
            view.half / view.half.y * 0.4
        } else {
            view.half
        };
        let size = view.size.as_vec2();
        let last_cascade = shadows.layers.len() - 1;
        let shadow_from_offset = shadows.cascades.map(|cascade| {
            let matrix = cascade
                .map(|cascade| from_offset(cascade.clip_from_world, pose.translation.into()));
            let rows = matrix.unwrap_or(Mat4::ZERO).transpose();
            [
                (Vec4::W + rows.x_axis) / 2.0,
                (Vec4::W - rows.y_axis) / 2.0,
                rows.z_axis,
            ]
        });
        Self {
            clip_from_world: view.clip_from_world,
            clip_from_offset: view.clip_from_view * Mat4::from_mat3a(view.view_from_world.matrix3),
            eye: pose.translation.extend(list.time),
            back: pose.z_axis.extend(view.orthographic.into()),
            right: pose.x_axis.extend(lens.x),
            up: pose.y_axis.extend(lens.y),
            size: (size, size.recip()).into(),
            to_sun: lights.sun.towards,
            half_diagonal: view.half.length(),
            sun_color: lights.sun.color,
            exposure,
            sky_intensity: sky_intensity(list) * exposure,
            sky_last_level: (sky.cube.texture().mip_level_count() - 1) as f32,
            pixels_per_point: pixels_per_point(list),
            light_words: lights.cells.words(),
            cascade_ends: shadows.ends,
            cascade_texels: shadows
                .cascades
                .map(|cascade| cascade.map_or(0.0, |cascade| cascade.texel)),
            shadow_resolution: shadows.resolution() as f32,
            shadow_texel: (shadows.resolution() as f32).recip(),
            shadow_distance: if shadows.any() {
                shadows.ends[last_cascade]
            } else {
                f32::MIN
            },
            last_cascade: last_cascade as u32,
            shadow_from_offset,
            fog: (fog
                .fog_color
                .map(|nits| sane(nits * exposure, 0.0, 65e3, 0.0)))
            .extend(sane(fog.fog_density, 0.0, 1e3, 0.0)),
            fog_rise: pose.translation.y - sane(fog.fog_height, -1e9, 1e9, 0.0),
            fog_falloff: sane(fog.fog_falloff, 0.0, 1e3, 0.0),
            decal_words: [decals.cells.words(), 0],
        }
    }
}
