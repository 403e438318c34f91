//! The shadow maps of point, spot and area lights. All views share them.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4};
use safi_draw::DrawList;
use wgpu::{BufferUsages, CommandEncoder, LoadOp, StoreOp};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::commands::begin_with;
use crate::features::Features;
use crate::frame::{FrameUniform, exposure};
use crate::instances::Instances;
use crate::lamp_casters::{Casters, Reach, SIDES, axes};
use crate::layouts::bind;
use crate::mesh_draws::MeshDraws;
use crate::plan::{Draw, Source};
use crate::scene::GpuScene;
use crate::shadows::{Maps, copy_layer, maps};
use crate::timer::Timer;
use crate::view::ViewJob;
use crate::{Error, Gpu, detail, lights};

// As in the shader. A map is a little wider than its side, so that the filter stays inside it.
const MAP_SIZE: u32 = 512;
const ZOOM: f32 = 1.0 - 8.0 / MAP_SIZE as f32;
const NEAR: f32 = 0.01;
/// WebGPU allows 256 layers.
const MAX_LAMPS: usize = 40;
/// The last lamp's shadow is at full strength once it outranks the best that is left out by this share.
const FADE: f32 = 0.25;
/// Bytes from one map's uniform to the next.
const STRIDE: usize = size_of::<FrameUniform>().next_multiple_of(256);

/// A lamp that has shadows in this frame.
#[derive(Clone, Copy)]
struct Chosen {
    /// Its index in the list.
    light: usize,
    reach: Reach,
    strength: f32,
}

/// One lamp's maps.
#[derive(Default)]
struct Slot {
    lamp: Option<Chosen>,
    stills: Casters,
    movers: Casters,
    /// For each side, the hash of the casters in its map, and in its map of still ones.
    shown: [u64; SIDES],
    kept: [u64; SIDES],
}

/// Draws into one map.
struct Job {
    layer: usize,
    to_kept: bool,
    /// Whether it starts from the map of still casters.
    from_kept: bool,
    draws: Range<usize>,
}

pub(crate) struct LampShadows {
    pub(crate) maps: Maps,
    /// Whether any light asks for shadows and may have them, in view or not.
    pub(crate) is_wanted: bool,
    /// What stands still, for the sides on which something else moves.
    kept: Option<Maps>,
    slots: Vec<Slot>,
    ranked: Vec<(f32, Chosen)>,
    jobs: Vec<Job>,
    draws: Vec<Draw>,
    listed: Vec<u32>,
    listed_buffer: Buffer,
    uniforms: Buffer,
}

impl LampShadows {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let label = "the size of the lights' shadow casters in bytes";
        Self {
            maps: maps(gpu, 1, 1),
            is_wanted: false,
            kept: None,
            slots: Vec::new(),
            ranked: Vec::new(),
            jobs: Vec::new(),
            draws: Vec::new(),
            listed: Vec::new(),
            listed_buffer: Buffer::new(gpu, label, BufferUsages::VERTEX),
            uniforms: Buffer::new(gpu, "lights' views", BufferUsages::UNIFORM),
        }
    }

    /// The first layer and the strength of the shadows of the light with this index.
    pub(crate) fn of(&self, light: usize) -> (u32, f32) {
        let mut lamps = (0..).step_by(SIDES).zip(&self.slots);
        let own = |slot: &Slot| slot.lamp.filter(|lamp| lamp.light == light);
        (lamps.find_map(|(layer, slot)| Some((layer, own(slot)?.strength)))).unwrap_or_default()
    }

    pub(crate) fn drawn(&self) -> usize {
        self.jobs.iter().filter(|job| !job.to_kept).count()
    }

    /// Ranks the lamps by how bright and how near they are, and how far they reach into a view.
    fn rank(&mut self, list: &DrawList, views: &[ViewJob]) {
        self.ranked.clear();
        let budget = (list.lighting.light_shadows as usize).min(MAX_LAMPS);
        let asking =
            || (list.lights.iter().enumerate()).filter(|(_, light)| light.shadows && budget > 0);
        for ViewJob { view, target, .. } in views {
            let camera = Camera::new(
                &view.camera,
                view.pixels(target.size()).1.max(glam::UVec2::ONE),
            );
            for (light, own) in asking() {
                let Some(lamp) = lights::pack(own, exposure(view)) else {
                    continue;
                };
                let (position, Some(range)) = (lamp.position, lamp.range()) else {
                    continue;
                };
                let planes = camera.frustum.0.iter();
                let outside = planes.fold(0.0, |least, plane| {
                    plane.dot(position.extend(1.0)).min(least)
                });
                let mut seen_at = camera.view_from_world.transform_point3(position);
                seen_at.z *= f32::from(!camera.orthographic);
                let nearness = (1.0 + outside / range) / (seen_at.length_squared() + 4.0);
                let reach = Reach {
                    position,
                    range,
                    cone: lamp.cone(),
                };
                let chosen = Chosen {
                    light,
                    reach,
                    strength: 1.0,
                };
                (self.ranked).push((lamp.color.element_sum().sqrt() * nearness, chosen));
            }
        }
        self.is_wanted = !self.ranked.is_empty();
        self.ranked.retain(|one| one.0 > 0.0);
        if views.len() > 1 {
            (self.ranked).sort_by(|a, b| a.1.light.cmp(&b.1.light).then(b.0.total_cmp(&a.0)));
            self.ranked.dedup_by_key(|one| one.1.light);
        }
        self.ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let left_out = self.ranked.get(budget).map_or(0.0, |one| one.0);
        self.ranked.truncate(budget);
        if let Some((score, lamp)) = self.ranked.last_mut() {
            lamp.strength = ((*score / left_out - 1.0) / FADE).min(1.0);
        }
    }

    /// Gives each ranked lamp a slot, and the one that it had if it has not moved.
    fn seat(&mut self, gpu: &Gpu, budget: usize) {
        let needed = self.ranked.len();
        if needed > self.slots.len() || self.slots.len() > budget {
            // Growing in steps keeps a walk past more and more lamps from redrawing them each time.
            let count = (usize::from(needed > 0) * needed.next_power_of_two()).min(budget);
            self.slots.clear();
            self.slots.resize_with(count, Slot::default);
            self.maps = match count {
                0 => maps(gpu, 1, 1),
                _ => maps(gpu, MAP_SIZE, (count * SIDES) as u32),
            };
            self.kept = None;
        }
        for slot in &mut self.slots {
            let place = slot.lamp.map(|lamp| lamp.reach.position);
            let same = (self.ranked.iter()).position(|one| Some(one.1.reach.position) == place);
            slot.lamp = same.map(|nth| self.ranked.remove(nth).1);
        }
        let free = self.slots.iter_mut().filter(|slot| slot.lamp.is_none());
        (free.zip(self.ranked.drain(..))).for_each(|(slot, (_, lamp))| slot.lamp = Some(lamp));
    }

    /// Finds the maps that are out of date, and their draws.
    fn plan(&mut self, gpu: &Gpu, list: &DrawList, instances: &Instances) -> Result<(), Error> {
        self.jobs.clear();
        self.draws.clear();
        self.listed.clear();
        let (draws, listed) = (&mut self.draws, &mut self.listed);
        for (first, slot) in (0..).step_by(SIDES).zip(&mut self.slots) {
            let Some(Chosen { reach, .. }) = slot.lamp else {
                continue;
            };
            slot.stills.find(list, instances, reach, true);
            slot.movers.find(list, instances, reach, false);
            for side in 0..SIDES {
                let (stills, movers) = (slot.stills.hashes[side], slot.movers.hashes[side]);
                let wanted = stills.wrapping_add(movers);
                if std::mem::replace(&mut slot.shown[side], wanted) == wanted {
                    continue;
                }
                let mut add = |casters, to_kept, from_kept| {
                    let start = draws.len();
                    let texel = reach.range.min(10.0) / MAP_SIZE as f32;
                    list_draws(gpu, list, instances, (casters, side, texel), draws, listed);
                    let (layer, draws) = (first + side, start..draws.len());
                    self.jobs.push(Job {
                        layer,
                        to_kept,
                        from_kept,
                        draws,
                    });
                };
                if movers == 0 {
                    add(&slot.stills, false, false);
                    continue;
                }
                if stills != 0 && std::mem::replace(&mut slot.kept[side], stills) != stills {
                    add(&slot.stills, true, false);
                }
                add(&slot.movers, false, stills != 0);
            }
        }
        if self.jobs.iter().any(|job| job.to_kept) {
            let count = self.maps.layers.len() as u32;
            self.kept.get_or_insert_with(|| maps(gpu, MAP_SIZE, count));
        }
        let mut uniforms = vec![0; self.jobs.len() * STRIDE];
        for (job, bytes) in self.jobs.iter().zip(uniforms.chunks_mut(STRIDE)) {
            let lamp = self.slots[job.layer / SIDES].lamp;
            let position = lamp.map_or(Vec3::ZERO, |lamp| lamp.reach.position);
            let [right, up, forward] = axes(job.layer % SIDES).map(|axis| axis.extend(0.0));
            let rows = Mat4::from_cols(right * ZOOM, up * ZOOM, Vec4::W * NEAR, forward);
            let frame = FrameUniform::of_lamp(position, rows.transpose(), list.time);
            bytes[..size_of_val(&frame)].copy_from_slice(bytemuck::bytes_of(&frame));
        }
        self.uniforms.set(gpu, &uniforms)?;
        self.listed_buffer.set(gpu, &self.listed)
    }

    fn record(&self, encoder: &mut CommandEncoder, scene: &GpuScene, list: &DrawList) {
        let meshes = MeshDraws {
            list,
            scene,
            listed: &self.listed_buffer,
            view: None,
        };
        let kept = self.kept.as_ref().unwrap_or(&self.maps);
        for (nth, job) in self.jobs.iter().enumerate() {
            let mut load = LoadOp::Clear(0.0);
            if job.from_kept {
                copy_layer(encoder, [&kept.array, &self.maps.array], job.layer);
                load = LoadOp::Load;
            }
            let layer = &if job.to_kept { kept } else { &self.maps }.layers[job.layer];
            let uniform = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.uniforms.raw,
                offset: (nth * STRIDE) as u64,
                size: wgpu::BufferSize::new(STRIDE as u64),
            });
            let resources = [uniform, scene.instances.buffer.binding()];
            let mut pass = begin_with(
                encoder,
                "light shadows",
                None,
                Some((layer, StoreOp::Store)),
                load,
            );
            pass.set_bind_group(
                0,
                &bind(&scene.gpu, &scene.layouts.unlit_frame, resources),
                &[],
            );
            meshes.record(&mut pass, &self.draws[job.draws.clone()]);
        }
    }
}

/// Adds the draws of the casters on one side, for a map with texels of about this width.
fn list_draws(
    gpu: &Gpu,
    list: &DrawList,
    instances: &Instances,
    (casters, side, texel): (&Casters, usize, f32),
    draws: &mut Vec<Draw>,
    listed: &mut Vec<u32>,
) {
    for batch in casters.all.chunk_by(|a, b| a.resident == b.resident) {
        let index = batch[0].resident;
        let Some(resident) = &instances.residents[index] else {
            continue;
        };
        let Some(own) = list.get(resident.id) else {
            continue;
        };
        for winding in [Features::empty(), Features::MIRRORED] {
            let start = listed.len() as u32;
            let here = (batch.iter())
                .filter(|one| one.sides >> side & 1 == 1 && one.is_mirrored != winding.is_empty());
            listed.extend(here.map(|one| resident.first + one.index));
            if listed.len() as u32 > start {
                draws.push(Draw {
                    resident: index,
                    // With no back faces, a bulb round the lamp lets its light out.
                    features: (resident.features | winding).front_depth(),
                    source: Source::Listed(start..listed.len() as u32),
                    detail: detail::caster(gpu, resident, own.mesh(), texel),
                    order: 0,
                });
            }
        }
    }
}

/// Chooses the lamps that cast shadows in this frame, and brings their maps up to date.
pub(crate) fn draw(
    scene: &mut GpuScene,
    timer: &mut Timer,
    list: &DrawList,
    views: &[ViewJob],
) -> Result<(), Error> {
    let own = &mut scene.lamp_shadows;
    own.rank(list, views);
    own.seat(
        &scene.gpu,
        (list.lighting.light_shadows as usize).min(MAX_LAMPS),
    );
    own.plan(&scene.gpu, list, &scene.instances)?;
    if own.jobs.is_empty() {
        return Ok(());
    }
    for draw in &own.draws {
        if let Some(resident) = &scene.instances.residents[draw.resident] {
            scene.pipelines.want_mesh(resident, draw.features);
        }
    }
    if scene.pipelines.lacks_shadows {
        // A hash that no casters have, so that the maps are drawn again.
        (own.slots.iter_mut()).for_each(|slot| (slot.shown, slot.kept) = ([1; SIDES], [1; SIDES]));
    }
    scene.make_resources(list);
    let mut encoder = scene.gpu.device.create_command_encoder(&Default::default());
    timer.mark(&mut encoder, "");
    scene.lamp_shadows.record(&mut encoder, scene, list);
    timer.mark(&mut encoder, "light shadows");
    let commands = encoder.finish();
    scene.gpu.check()?;
    scene.gpu.queue.submit([commands]);
    Ok(())
}
