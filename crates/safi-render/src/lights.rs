//! Picks the sun, and sorts the other lights into the cells of the view that they reach.
//!
//! A cell's lights are those whose bit is set for its column, its row and its depth slice alike,
//! so a light costs the CPU at most 96 writes, however many cells it reaches.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use safi_draw::DrawLight;
use safi_draw::model::LightKind;
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::{Error, Gpu};

/// Cells along each axis of the view.
const CELLS: usize = 32;
/// Past this many in view, the farthest are left out.
const MAX_LIGHTS: usize = 4096;
/// The exposed illuminance at which a light without a range ends.
const DIMMEST: f32 = 0.005;

/// Mirrors `PunctualLight` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Punctual {
    position: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    cone_scale: f32,
    to_light: Vec3,
    cone_offset: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sun {
    /// Zero when there is no sun.
    pub(crate) towards: Vec3,
    pub(crate) color: Vec3,
    pub(crate) shadows: bool,
}

pub(crate) struct Lights {
    pub(crate) sun: Sun,
    pub(crate) buffer: Buffer,
    pub(crate) mask_buffer: Buffer,
    lights: Vec<Punctual>,
    masks: Vec<u32>,
}

impl Lights {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            sun: Sun::default(),
            buffer: Buffer::new(gpu, "lights", BufferUsages::STORAGE),
            mask_buffer: Buffer::new(gpu, "light masks", BufferUsages::STORAGE),
            lights: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// The length of one cell's mask.
    pub(crate) fn words(&self) -> usize {
        self.lights.len().div_ceil(32)
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        lights: &[DrawLight],
        exposure: f32,
        view: &Camera,
    ) -> Result<(), Error> {
        let lit = || {
            lights
                .iter()
                .enumerate()
                .filter_map(|(index, light)| Some((index, pack(light, exposure)?)))
        };
        let suns = lit().filter(|(_, light)| light.range().is_none());
        let sun = suns.min_by_key(|&(index, _)| !lights[index].shadows);
        self.sun = sun.map_or(Sun::default(), |(index, light)| Sun {
            towards: light.to_light,
            color: light.color,
            shadows: lights[index].shadows,
        });

        self.lights.clear();
        let others = lit()
            .filter(|&(index, _)| sun.is_none_or(|sun| sun.0 != index))
            .map(|(_, light)| light);
        let seen = |light: &Punctual| {
            light
                .range()
                .is_none_or(|range| view.frustum.sees_sphere(light.position.extend(range)))
        };
        self.lights.extend(others.filter(seen));
        if self.lights.len() > MAX_LIGHTS {
            let eye = Vec3::from(view.world_from_view.translation);
            let gap = |light: &Punctual| {
                light
                    .range()
                    .map_or(f32::MIN, |range| light.position.distance(eye) - range)
            };
            self.lights
                .select_nth_unstable_by(MAX_LIGHTS, |a, b| gap(a).total_cmp(&gap(b)));
            self.lights.truncate(MAX_LIGHTS);
        }

        let words = self.words();
        self.masks.clear();
        self.masks.resize(3 * CELLS * words, 0);
        for (index, light) in self.lights.iter().enumerate() {
            let (low, high) = light.cells(view);
            for axis in 0..3 {
                for cell in low[axis] as usize..=(high[axis] as usize).min(CELLS - 1) {
                    self.masks[(axis * CELLS + cell) * words + index / 32] |= 1 << (index % 32);
                }
            }
        }
        self.buffer.set(gpu, &self.lights)?;
        self.mask_buffer.set(gpu, &self.masks)
    }
}

impl Punctual {
    /// `None` for a directional light.
    fn range(&self) -> Option<f32> {
        (self.inverse_range_squared >= 0.0).then(|| self.inverse_range_squared.sqrt().recip())
    }

    /// The first and the last column, row and slice that the light reaches.
    fn cells(&self, view: &Camera) -> (Vec3, Vec3) {
        let last = (CELLS - 1) as f32;
        let Some(range) = self.range() else {
            return (Vec3::ZERO, Vec3::splat(last));
        };
        let slice = |depth: f32| (depth.max(0.25).log2() * 3.0 + 6.0).min(last);
        let depth = view.depth_plane.dot(Vec4::from((self.position, 1.0)));
        let (low, high) = view.covered_by(self.position, range);
        (
            (low * CELLS as f32).extend(slice(depth - range)),
            (high * CELLS as f32).extend(slice(depth + range)),
        )
    }
}

/// `None` for a light that gives no light, or whose numbers are not finite.
fn pack(light: &DrawLight, exposure: f32) -> Option<Punctual> {
    let color = light.color * light.intensity * exposure;
    if !color.is_finite() || color.max_element() <= 0.0 {
        return None;
    }
    let mut packed = Punctual {
        // The shader's reflectance leaves out its division by π.
        color: color.max(Vec3::ZERO) / PI,
        inverse_range_squared: -1.0,
        cone_offset: 1.0,
        ..Punctual::zeroed()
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
    Some(packed)
}
