//! The sun's cascaded shadow maps.

use glam::{UVec2, Vec3};
use safi_draw::ShadowSettings;
use wgpu::TextureUsages;

use crate::Gpu;
use crate::camera::{Camera, sane};
use crate::cascade::{Cascade, Region};
use crate::instances::{Instances, Resident};
use crate::targets::DEPTH_FORMAT;
use crate::textures::descriptor;

pub(crate) const MAX_CASCADES: usize = 4;
/// Fewer triangles that stand still are not worth a second set of maps.
const WORTH_KEEPING: usize = 100_000;
/// A region's still shadows are drawn once it has held its slice for this many frames. Under a
/// faster camera they would not last long enough to pay.
const STEADY_FRAMES: u32 = 6;

/// How a frame gets the shadows of what stands still.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stills {
    /// They are drawn with the rest.
    #[default]
    Direct,
    /// They are drawn into a map of their own, which is then copied.
    Renewed,
    /// They are copied from that map.
    Kept,
}

/// What a shadow map's casters were chosen from.
#[derive(Clone, Copy, PartialEq)]
struct Casting {
    cascade: Cascade,
    /// Of the scene's instances.
    revision: u64,
    /// Set if only the shadows that this camera can see were drawn.
    seen_by: Option<Camera>,
}

/// A region in which still shadows can be kept.
#[derive(Clone, Copy)]
struct Held {
    region: Region,
    still_revision: u64,
    frames: u32,
    is_drawn: bool,
}

pub(crate) struct Shadows {
    pub(crate) array: wgpu::TextureView,
    pub(crate) layers: Vec<wgpu::TextureView>,
    pub(crate) sampler: wgpu::Sampler,
    /// `None` where the slice holds nothing to shade.
    pub(crate) cascades: [Option<Cascade>; MAX_CASCADES],
    /// The view depth at which each slice ends.
    pub(crate) ends: [f32; MAX_CASCADES],
    pub(crate) stills: [Stills; MAX_CASCADES],
    /// Empty until a scene has enough that stands still.
    pub(crate) still_layers: Vec<wgpu::TextureView>,
    held: [Option<Held>; MAX_CASCADES],
    /// What each layer should show, and what it does.
    wanted: [Option<Casting>; MAX_CASCADES],
    drawn: [Option<Casting>; MAX_CASCADES],
}

impl Shadows {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let Maps { array, layers } = maps(gpu, 1, 1);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            array,
            layers,
            sampler,
            cascades: [None; MAX_CASCADES],
            ends: [0.0; MAX_CASCADES],
            stills: Default::default(),
            still_layers: Vec::new(),
            held: [None; MAX_CASCADES],
            wanted: [None; MAX_CASCADES],
            drawn: [None; MAX_CASCADES],
        }
    }

    pub(crate) fn resolution(&self) -> u32 {
        self.array.texture().width()
    }

    /// Divides the view among the cascades. With no `to_sun` there are none.
    pub(crate) fn fit(
        &mut self,
        gpu: &Gpu,
        settings: ShadowSettings,
        view: &Camera,
        to_sun: Option<Vec3>,
        instances: &Instances,
    ) {
        (self.cascades, self.wanted) = ([None; MAX_CASCADES], [None; MAX_CASCADES]);
        self.stills = Default::default();
        let scene = instances.bounds;
        let Some(to_sun) = to_sun.filter(|_| !scene.is_empty()) else {
            return;
        };
        let count = (settings.cascades as usize).clamp(1, MAX_CASCADES);
        let resolution = settings
            .resolution
            .clamp(64, gpu.device.limits().max_texture_dimension_2d.min(8192));
        if (self.resolution(), self.layers.len()) != (resolution, count) {
            Maps {
                array: self.array,
                layers: self.layers,
            } = maps(gpu, resolution, count as u32);
            self.forget();
            self.still_layers.clear();
        }

        let (nearest, farthest) = match view.orthographic {
            true => depths_in_view(view, instances),
            false => scene.span(view.depth_plane),
        };
        if nearest > farthest {
            return;
        }
        let distance = sane(settings.distance, 0.01, 1e6, 150.0);
        let mut start = view.near;
        self.ends = [f32::MAX; MAX_CASCADES];
        if view.orthographic {
            // Detail matters equally at every depth, so the slices share what the scene fills.
            // They move in steps, so that a moving object does not make the shadows swim.
            let step = view.half.y;
            start = start.max((nearest / step).floor() * step);
            let end = view
                .far
                .min((farthest / step).ceil() * step)
                .min(start + distance.max(step * 8.0));
            for (index, slot) in self.ends[..count].iter_mut().enumerate() {
                *slot = start + (end - start) * (index + 1) as f32 / count as f32;
            }
        } else {
            let first = sane(settings.first_distance, 0.01, distance, distance);
            for (index, slot) in self.ends[..count].iter_mut().enumerate() {
                let from_last = (count - 1 - index) as f32 / (count - 1).max(1) as f32;
                *slot = distance * (first / distance).powf(from_last);
            }
        }
        let residents = || instances.residents.iter().flatten();
        let still_triangles = residents()
            .filter(|one| one.is_still())
            .map(Resident::triangles);
        let may_keep = still_triangles.sum::<usize>() >= WORTH_KEEPING;
        let is_all_still = residents().all(Resident::is_still);
        for nth in 0..count {
            let end = self.ends[nth];
            if start < end && start <= farthest && end >= nearest {
                let slice = Region::of_slice(view, [start, end], to_sun, scene, resolution as f32);
                let held = may_keep.then(|| self.hold(gpu, nth, slice, instances.still_revision));
                let held = held.flatten();
                let cascade = held.unwrap_or(slice).cascade([start, end]);
                self.cascades[nth] = Some(cascade);
                self.wanted[nth] = Some(Casting {
                    cascade,
                    revision: instances.revision,
                    seen_by: (held.is_none() || !is_all_still).then_some(*view),
                });
            }
            // The shader fades from one cascade into the next over its last tenth.
            start = if view.orthographic {
                end
            } else {
                (end * 0.9).max(view.near)
            };
        }
    }

    /// The region in which a cascade's still shadows are kept, if they are in this frame.
    fn hold(
        &mut self,
        gpu: &Gpu,
        nth: usize,
        slice: Region,
        still_revision: u64,
    ) -> Option<Region> {
        let kept = self.held[nth]
            .filter(|held| held.still_revision == still_revision && held.region.holds(&slice));
        let held = self.held[nth].insert(kept.unwrap_or_else(|| Held {
            region: slice.widened(),
            still_revision,
            frames: 0,
            is_drawn: false,
        }));
        held.frames = held.frames.saturating_add(1);
        // One map at a time, so that no frame is much longer than the others.
        if !held.is_drawn
            && (held.frames <= STEADY_FRAMES || self.stills.contains(&Stills::Renewed))
        {
            return None;
        }
        self.stills[nth] = if held.is_drawn {
            Stills::Kept
        } else {
            Stills::Renewed
        };
        if self.still_layers.is_empty() {
            self.still_layers =
                maps(gpu, self.array.texture().width(), self.layers.len() as u32).layers;
        }
        Some(held.region)
    }

    pub(crate) fn any(&self) -> bool {
        self.cascades.iter().any(Option::is_some)
    }

    /// The cascades whose layers must be drawn in this frame.
    pub(crate) fn stale(&self, instances: &Instances) -> [Option<Cascade>; MAX_CASCADES] {
        let is_animated = instances
            .residents
            .iter()
            .flatten()
            .any(Resident::has_animated_holes);
        std::array::from_fn(|nth| {
            let differs =
                self.drawn[nth] != self.wanted[nth] || self.stills[nth] == Stills::Renewed;
            self.cascades[nth].filter(|_| differs || is_animated)
        })
    }

    /// Has every map drawn again.
    pub(crate) fn forget(&mut self) {
        (self.drawn, self.held) = ([None; MAX_CASCADES], [None; MAX_CASCADES]);
    }

    pub(crate) fn mark_drawn(&mut self) {
        self.drawn = self.wanted;
        for (held, stills) in self.held.iter_mut().zip(self.stills) {
            held.iter_mut()
                .for_each(|held| held.is_drawn |= stills == Stills::Renewed);
        }
    }

    /// Starts a layer from its still shadows.
    pub(crate) fn copy_stills(&self, encoder: &mut wgpu::CommandEncoder, nth: usize) {
        copy_layer(encoder, [&self.still_layers[nth], &self.array], nth);
    }
}

/// The least and the greatest depth of what an orthographic camera sees. Its shadows reach from the
/// first, so where it stands along its axis makes no difference.
fn depths_in_view(view: &Camera, instances: &Instances) -> (f32, f32) {
    let boxes = instances
        .residents
        .iter()
        .flatten()
        .map(|one| one.extent.aabb);
    let spans = (boxes.filter(|&aabb| view.frustum.sees_box(aabb)))
        .map(|aabb| aabb.span_within(view.depth_plane, &view.frustum.0[..4]));
    spans.fold((f32::INFINITY, f32::NEG_INFINITY), |all, one| {
        (all.0.min(one.0), all.1.max(one.1))
    })
}

/// Square depth maps, as one array and one by one.
pub(crate) struct Maps {
    pub(crate) array: wgpu::TextureView,
    pub(crate) layers: Vec<wgpu::TextureView>,
}

/// Copies a map to the same place in another array.
pub(crate) fn copy_layer(
    encoder: &mut wgpu::CommandEncoder,
    arrays: [&wgpu::TextureView; 2],
    nth: usize,
) {
    let [from, to] = arrays.map(|view| {
        let mut layer = view.texture().as_image_copy();
        layer.origin.z = nth as u32;
        layer
    });
    let mut size = to.texture.size();
    size.depth_or_array_layers = 1;
    encoder.copy_texture_to_texture(from, to, size);
}

pub(crate) fn maps(gpu: &Gpu, resolution: u32, count: u32) -> Maps {
    let usage = TextureUsages::RENDER_ATTACHMENT
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST;
    let mut descriptor = descriptor(UVec2::splat(resolution), DEPTH_FORMAT, usage);
    descriptor.size.depth_or_array_layers = count;
    let texture = gpu.device.create_texture(&descriptor);
    let view = |dimension, base_array_layer, count| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            base_array_layer,
            array_layer_count: Some(count),
            ..Default::default()
        })
    };
    let layers = (0..count).map(|layer| view(wgpu::TextureViewDimension::D2, layer, 1));
    Maps {
        array: view(wgpu::TextureViewDimension::D2Array, 0, count),
        layers: layers.collect(),
    }
}
