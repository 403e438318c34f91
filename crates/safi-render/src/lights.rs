//! Picks the sun, and sorts the other lights into the cells of the view that they reach.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use safi_draw::model::LightKind;
use safi_draw::{DrawLight, DrawList};
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::camera::{Camera, sane};
use crate::cells::Cells;
use crate::features::Features;
use crate::frame::sky_intensity;
use crate::scene::GpuScene;
use crate::{Error, Gpu};

/// Past this many in view, the farthest are left out.
const MAX_LIGHTS: usize = 4096;
/// The exposed illuminance at which a light without a range ends.
const DIMMEST: f32 = 0.005;

/// Mirrors `Lamp` in the shader, which describes the fields.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lamp {
    pub(crate) position: Vec3,
    inverse_range_squared: f32,
    pub(crate) color: Vec3,
    cone_scale: f32,
    to_light: Vec3,
    cone_offset: f32,
    right: Vec3,
    shadow_layer: u32,
    up: Vec3,
    shadow_strength: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Sun {
    /// Zero when there is no sun.
    pub(crate) towards: Vec3,
    pub(crate) color: Vec3,
    pub(crate) shadows: bool,
}

pub(crate) struct Lights {
    pub(crate) sun: Sun,
    pub(crate) buffer: Buffer,
    pub(crate) cells: Cells,
    /// All but the sun, in view or not.
    pub(crate) all: Vec<Lamp>,
    lights: Vec<Lamp>,
}

impl Lights {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            sun: Sun::default(),
            buffer: Buffer::new(gpu, "lights", BufferUsages::STORAGE),
            cells: Cells::new(gpu),
            all: Vec::new(),
            lights: Vec::new(),
        }
    }

    /// How many the last update found in view.
    pub(crate) fn in_view(&self) -> usize {
        self.lights.len()
    }

    /// What the lights in view need of a shader.
    pub(crate) fn features(&self) -> Features {
        let any = |test: fn(&Lamp) -> bool| self.lights.iter().any(test);
        let mut features = Features::empty();
        features.set(Features::LIGHTS, !self.lights.is_empty());
        features.set(Features::AREA_LIGHTS, any(|lamp| lamp.right != Vec3::ZERO));
        features
    }

    pub(crate) fn update(
        &mut self,
        scene: &GpuScene,
        list: &DrawList,
        exposure: f32,
        view: &Camera,
    ) -> Result<(), Error> {
        let (gpu, lights) = (&scene.gpu, &list.lights);
        let lit = || {
            lights
                .iter()
                .enumerate()
                .filter_map(|(index, light)| Some((index, pack(light, exposure)?)))
        };
        let suns = lit().filter(|(_, light)| light.range().is_none());
        let sun = suns.min_by_key(|&(index, _)| !lights[index].shadows);
        let of_sky = scene.sky.as_ref().and_then(|sky| sky.sun.as_ref());
        let of_sky = of_sky.and_then(|sun| pack(sun, sky_intensity(list) * exposure));
        let chosen = sun.map(|(index, light)| (light, lights[index].shadows));
        self.sun = (chosen.or(of_sky.map(|light| (light, true)))).map_or(
            Sun::default(),
            |(light, shadows)| Sun {
                towards: light.to_light,
                color: light.color,
                shadows,
            },
        );

        self.all.clear();
        for (index, mut light) in lit().filter(|one| sun.is_none_or(|sun| sun.0 != one.0)) {
            (light.shadow_layer, light.shadow_strength) = scene.lamp_shadows.of(index);
            self.all.push(light);
        }
        self.lights.clear();
        let seen = |light: &Lamp| {
            light
                .range()
                .is_none_or(|range| view.frustum.sees_sphere(light.position.extend(range)))
        };
        self.lights.extend(self.all.iter().copied().filter(seen));
        if self.lights.len() > MAX_LIGHTS {
            let eye = Vec3::from(view.world_from_view.translation);
            self.lights
                .select_nth_unstable_by(MAX_LIGHTS, |a, b| a.gap(eye).total_cmp(&b.gap(eye)));
            self.lights.truncate(MAX_LIGHTS);
        }

        let spheres = (self.lights.iter()).map(|light| Some(light.position.extend(light.range()?)));
        self.cells.fill(gpu, view, spheres)?;
        self.buffer.set(gpu, &self.lights)
    }
}

impl Lamp {
    /// `None` for a directional light.
    pub(crate) fn range(&self) -> Option<f32> {
        (self.inverse_range_squared >= 0.0).then(|| self.inverse_range_squared.sqrt().recip())
    }

    /// How far `point` lies beyond its range. A directional light is nearer than any other.
    pub(crate) fn gap(&self, point: Vec3) -> f32 {
        self.range()
            .map_or(f32::MIN, |range| self.position.distance(point) - range)
    }

    /// The axis and the half-angle of a cone that holds its light.
    pub(crate) fn cone(&self) -> (Vec3, f32) {
        let cosine = -self.cone_offset / self.cone_scale;
        (-self.to_light, cosine.clamp(-1.0, 1.0).acos())
    }

    /// The same without its shadow maps, which come and go as the camera moves.
    pub(crate) fn unmapped(self) -> Self {
        Self {
            shadow_layer: 0,
            shadow_strength: 0.0,
            ..self
        }
    }
}

/// `None` for a light that gives no light, or whose numbers are not finite.
pub(crate) fn pack(light: &DrawLight, exposure: f32) -> Option<Lamp> {
    let color = light.color * light.intensity * exposure;
    if !color.is_finite() || color.max_element() <= 0.0 {
        return None;
    }
    let mut packed = Lamp {
        // The shader's reflectance leaves out its division by π.
        color: color.max(Vec3::ZERO) / PI,
        inverse_range_squared: -1.0,
        cone_offset: 1.0,
        ..Lamp::zeroed()
    };
    if light.kind != LightKind::Point {
        packed.to_light = -light.direction.try_normalize()?;
    }
    if light.kind != LightKind::Directional {
        let range = light
            .range
            .unwrap_or_else(|| (color.max_element() / DIMMEST).sqrt());
        packed.position =
            Some(light.position).filter(|position| position.is_finite() && range > 0.0)?;
        packed.inverse_range_squared = range.clamp(1e-6, 1e9).powi(-2);
    }
    if let LightKind::Spot { inner, outer } = light.kind {
        packed.cone_scale = (inner.cos() - outer.cos()).max(1e-3).recip();
        packed.cone_offset =
            Some(-outer.cos() * packed.cone_scale).filter(|offset| offset.is_finite())?;
    }
    if let LightKind::Area { width, height } = light.kind {
        let back = packed.to_light;
        let right =
            (light.right.reject_from_normalized(back)).normalize_or(back.any_orthonormal_vector());
        let [width, height] = [width, height].map(|side| sane(side, 1e-3, 1e6, 1e-3));
        (packed.right, packed.up) = (right * width / 2.0, back.cross(right) * height / 2.0);
        (packed.cone_scale, packed.cone_offset) = (1.0, 0.0);
    }
    Some(packed)
}
