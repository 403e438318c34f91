//! Decides the draw calls of every pass, and their order.

use std::ops::Range;

use glam::{Vec2, Vec4};
use safi_draw::DrawList;

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::cascade::Cascade;
use crate::detail::{self, Detail};
use crate::features::Features;
use crate::gpu_cull::{GpuCull, Indirect};
use crate::instances::{Instances, Resident};
use crate::shadows::{MAX_CASCADES, Stills};
use crate::skinning::Skinning;
use crate::{Error, Gpu};

/// Larger batches are culled on the GPU, unless they are blended and so must be sorted exactly.
/// So are those with levels of detail, and with occlusion culling all.
pub(crate) const MAX_CPU_CULLED: usize = 64;

pub(crate) struct Draw {
    /// The batch's index among the residents.
    pub(crate) resident: usize,
    pub(crate) features: Features,
    pub(crate) source: Source,
    pub(crate) detail: Detail,
    /// Lower is drawn sooner.
    pub(crate) order: i32,
}

/// Where a draw finds the indices of its instances.
pub(crate) enum Source {
    /// In [`Plan::listed_buffer`].
    Listed(Range<u32>),
    Culled(Indirect),
}

struct Blended {
    depth: f32,
    resident: usize,
    instance: u32,
    features: Features,
}

pub(crate) struct Plan {
    pub(crate) occluders: Vec<Draw>,
    pub(crate) opaque: Vec<Draw>,
    pub(crate) blended: Vec<Draw>,
    /// For each emitter in view, how many of those come before it.
    pub(crate) emitter_places: Vec<usize>,
    /// The batches that are new, and how they are drawn once they are in view.
    pub(crate) newcomers: Vec<(usize, Features)>,
    /// The batches of glass that are left out until the picture is in HDR.
    pub(crate) waiting_glass: Vec<(usize, Features)>,
    pub(crate) shadows: [Vec<Draw>; MAX_CASCADES],
    /// For the maps of still shadows that are renewed.
    pub(crate) still_shadows: [Vec<Draw>; MAX_CASCADES],
    pub(crate) outlined: Vec<Draw>,
    /// Holds the outlined instances, from (0, 0) at the picture's top left to (1, 1).
    pub(crate) outlined_area: (Vec2, Vec2),
    pub(crate) listed_buffer: Buffer,
    pub(crate) skinning: Skinning,
    listed: Vec<u32>,
    to_sort: Vec<Blended>,
}

/// What a plan is made from.
pub(crate) struct SceneInView<'a> {
    pub(crate) list: &'a DrawList,
    pub(crate) instances: &'a Instances,
    pub(crate) view: &'a Camera,
    /// Only those that are to be drawn in this frame.
    pub(crate) cascades: &'a [Option<Cascade>; MAX_CASCADES],
    pub(crate) stills: [Stills; MAX_CASCADES],
    /// What the frame's lights add to a lit material's features.
    pub(crate) lighting: Features,
    /// Whether light is written as it is, to be tone-mapped later.
    pub(crate) hdr: bool,
    /// A bit for each render layer that is shown, and for each that has decals in view.
    pub(crate) layers: u32,
    pub(crate) decal_layers: u32,
    /// Each emitter's depth, farthest first, beside its index.
    pub(crate) emitters: &'a [(f32, usize)],
    /// Whether the grid, outlines and the screen's items are shown.
    pub(crate) overlays: bool,
    /// Whether what is hidden is left out.
    pub(crate) occludes: bool,
}

impl Resident {
    fn is_on(&self, layers: u32) -> bool {
        layers.unbounded_shr(self.layer.into()) & 1 == 1
    }
}

impl Plan {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            occluders: Vec::new(),
            opaque: Vec::new(),
            blended: Vec::new(),
            emitter_places: Vec::new(),
            newcomers: Vec::new(),
            waiting_glass: Vec::new(),
            shadows: Default::default(),
            still_shadows: Default::default(),
            outlined: Vec::new(),
            outlined_area: Default::default(),
            listed_buffer: Buffer::new(
                gpu,
                "the size of the sorted instances in bytes",
                wgpu::BufferUsages::VERTEX,
            ),
            skinning: Skinning::default(),
            listed: Vec::new(),
            to_sort: Vec::new(),
        }
    }

    pub(crate) fn draws(&self) -> impl Iterator<Item = &Draw> {
        [&self.occluders, &self.opaque, &self.blended, &self.outlined]
            .into_iter()
            .chain(&self.shadows)
            .chain(&self.still_shadows)
            .flatten()
    }

    /// The index of the farthest glass among the blended draws. It shows those before it.
    pub(crate) fn first_glass(&self) -> Option<usize> {
        (self.blended.iter()).position(|draw| draw.features.contains(Features::TRANSMISSION))
    }

    pub(crate) fn make(
        &mut self,
        gpu: &Gpu,
        scene: &SceneInView,
        cull: &mut GpuCull,
    ) -> Result<(), Error> {
        let passes = [
            &mut self.occluders,
            &mut self.opaque,
            &mut self.blended,
            &mut self.outlined,
        ];
        passes
            .into_iter()
            .chain(&mut self.shadows)
            .chain(&mut self.still_shadows)
            .for_each(Vec::clear);
        self.listed.clear();
        self.emitter_places.clear();
        self.newcomers.clear();
        self.waiting_glass.clear();
        self.skinning.clear();
        cull.clear();
        for resident in scene.instances.residents.iter().flatten() {
            self.add_batch(gpu, scene, resident, cull);
        }
        for draws in [&mut self.occluders, &mut self.opaque]
            .into_iter()
            .chain(&mut self.shadows)
            .chain(&mut self.still_shadows)
        {
            draws.sort_by_key(|draw| (draw.order, draw.features, draw.resident));
        }

        self.to_sort.sort_unstable_by(|a, b| {
            b.depth
                .total_cmp(&a.depth)
                .then((a.resident, a.instance).cmp(&(b.resident, b.instance)))
        });
        let mut emitters = scene.emitters.iter().peekable();
        for next in self.to_sort.drain(..) {
            while emitters.next_if(|emitter| emitter.0 > next.depth).is_some() {
                self.emitter_places.push(self.blended.len());
                // The gap keeps the next instance from joining the last draw.
                self.listed.push(0);
            }
            let back = next
                .features
                .contains(Features::BACK_THEN_FRONT)
                .then_some(next.instance | 1 << 31);
            for instance in back.into_iter().chain([next.instance]) {
                append(
                    &mut self.blended,
                    &mut self.listed,
                    next.resident,
                    next.features,
                    0,
                    instance,
                );
            }
        }
        (self.emitter_places).extend(emitters.map(|_| self.blended.len()));
        if scene.overlays {
            self.add_outlines(scene);
        }
        self.listed_buffer.set(gpu, &self.listed)
    }

    fn add_batch(
        &mut self,
        gpu: &Gpu,
        scene: &SceneInView,
        resident: &Resident,
        cull: &mut GpuCull,
    ) {
        let (view, aabb, index) = (scene.view, resident.extent.aabb, resident.id.index());
        let mut features = resident.features;
        if features.contains(Features::LIT) {
            features |= scene.lighting;
            if !resident.receives {
                features -=
                    Features::SHADOWS | Features::LAMP_SHADOWS | Features::AMBIENT_OCCLUSION;
            }
            if features.intersects(Features::SORTED | Features::BILLBOARD) {
                features -= Features::AMBIENT_OCCLUSION;
            } else if !features.intersects(Features::LINES | Features::POINTS) {
                features.set(Features::DECALS, resident.is_on(scene.decal_layers));
            }
            if !resident.may_mirror {
                features -= Features::REFLECTIONS;
            }
        }
        features.set(Features::ORTHOGRAPHIC, view.orthographic);
        features.set(Features::HDR, scene.hdr);
        let blended = features.intersects(Features::SORTED);
        // A flat mesh never lies behind itself.
        let has_depth = resident.mesh.bounds.half().min_element() > 2e-6
            || features.intersects(Features::POSED);
        let has_sides = features.contains(Features::DOUBLE_SIDED)
            && !features.intersects(Features::LINES | Features::POINTS);
        features.set(
            Features::BACK_THEN_FRONT,
            features.contains(Features::BLEND) && has_sides && has_depth,
        );
        let is_on = resident.is_on(scene.layers);
        let is_shown = is_on && (scene.hdr || !features.contains(Features::TRANSMISSION));
        if is_on && !is_shown {
            self.waiting_glass.push((index, features));
        }
        let in_view = is_shown && view.frustum.sees_box(aabb);
        if is_shown && resident.frames <= 2 {
            self.newcomers.push((index, features));
        }
        let casts = resident.casts;
        let stills = scene.stills.map(|stills| {
            if resident.is_still() {
                stills
            } else {
                Stills::Direct
            }
        });
        let cascades: [_; MAX_CASCADES] = std::array::from_fn(|nth| {
            let cascade = scene.cascades[nth].as_ref();
            cascade.filter(|one| casts && stills[nth] != Stills::Kept && one.frustum.sees_box(aabb))
        });

        let sizes = detail::level_sizes(resident, view);
        let on_gpu = scene.occludes || sizes[0] > 0.0 || resident.spheres.len() > MAX_CPU_CULLED;
        let casters = cascades.map(|cascade| {
            let mesh = scene.list.get(resident.id)?.mesh();
            Some(detail::caster(gpu, resident, mesh, cascade?.texel))
        });
        // Shadows fall on blended things too, so occlusion culling must know where they are.
        let is_seen = in_view && (scene.occludes || !blended);
        let culled = (on_gpu && (is_seen || cascades.iter().any(Option::is_some))).then(|| {
            scene.instances.upload_spheres(gpu, resident);
            cull.add(resident, scene, sizes, casters, stills)
        });
        // With one pass, skinning in the vertex shader is skinning once.
        if let Some(lists) = culled
            .as_ref()
            .filter(|_| cascades.iter().any(Option::is_some))
            && self.skinning.add(gpu, resident, lists.first_key())
        {
            features = features.difference(Features::SKIN) | Features::SKINNED;
        }
        let by_winding = [features, features | Features::MIRRORED];
        let instances = || (resident.first..).zip(resident.spheres.iter().copied());
        let mirrored = |sphere: Vec4| usize::from(sphere.w < 0.0);

        if in_view && blended {
            let seen = instances().filter(|&(_, sphere)| view.frustum.sees_sphere(sphere));
            self.to_sort.extend(seen.map(|(instance, sphere)| Blended {
                depth: view.depth_plane.dot(sphere.with_w(1.0)),
                resident: index,
                instance,
                features: by_winding[mirrored(sphere)],
            }));
        } else if in_view {
            // By the far side, so that a floor comes after what stands on it, and coarsely, so
            // that neighbours can share a pipeline.
            let order = (aabb.span(view.depth_plane).1.max(1e-3).log2() * 2.0) as i32;
            for winding in (0..2).filter(|&winding| resident.extent.windings[winding]) {
                let features = by_winding[winding];
                if let Some(lists) = &culled {
                    let draw = |features, list, level| Draw {
                        resident: index,
                        features,
                        source: Source::Culled(list),
                        detail: Detail::Level(level),
                        order,
                    };
                    let sides = features & (Features::MIRRORED | Features::DOUBLE_SIDED);
                    let depth_only = |list| draw(sides | Features::DEPTH_PASS, list, 0);
                    (self.occluders).extend(lists.occluders(winding).map(depth_only));
                    let levels = 0..=sizes.iter().filter(|&&size| size > 0.0).count();
                    (self.opaque).extend(
                        levels.map(|level| draw(features, lists.camera(winding, level), level)),
                    );
                    continue;
                }
                for (instance, sphere) in instances() {
                    if mirrored(sphere) == winding && view.frustum.sees_sphere(sphere) {
                        append(
                            &mut self.opaque,
                            &mut self.listed,
                            index,
                            features,
                            order,
                            instance,
                        );
                    }
                }
            }
        }

        let features = features.silhouette(Features::SHADOW_PASS);
        for (nth, (cascade, detail)) in cascades.into_iter().zip(casters).enumerate() {
            let Some((cascade, detail)) = cascade.zip(detail) else {
                continue;
            };
            let draws = match stills[nth] {
                Stills::Renewed => &mut self.still_shadows[nth],
                _ => &mut self.shadows[nth],
            };
            let first = self.listed.len() as u32;
            let source = culled
                .as_ref()
                .map(|lists| Source::Culled(lists.cascade(nth)))
                .or_else(|| {
                    let casting =
                        instances().filter(|&(_, sphere)| cascade.frustum.sees_sphere(sphere));
                    self.listed.extend(casting.map(|(instance, _)| instance));
                    let end = self.listed.len() as u32;
                    (first < end).then_some(Source::Listed(first..end))
                });
            draws.extend(source.map(|source| Draw {
                resident: index,
                features,
                source,
                detail,
                order: 0,
            }));
        }
    }

    fn add_outlines(&mut self, scene: &SceneInView) {
        self.outlined_area = (Vec2::ONE, Vec2::ZERO);
        for &(id, index) in &scene.list.outlines {
            let Some(Some(resident)) = scene.instances.residents.get(id.index()) else {
                continue;
            };
            let Some(&sphere) = resident.spheres.get(index as usize) else {
                continue;
            };
            if resident.id == id
                && resident.is_on(scene.layers)
                && scene.view.frustum.sees_sphere(sphere)
            {
                let features = resident.features.silhouette(Features::OUTLINE_PASS);
                append(
                    &mut self.outlined,
                    &mut self.listed,
                    id.index(),
                    features,
                    0,
                    resident.first + index,
                );
                let (low, high) = scene.view.covered_by(sphere.truncate(), sphere.w.abs());
                self.outlined_area = (
                    self.outlined_area.0.min(low),
                    self.outlined_area.1.max(high),
                );
            }
        }
    }
}

/// Adds an instance to the last draw if it can join it, or else starts a draw.
fn append(
    draws: &mut Vec<Draw>,
    listed: &mut Vec<u32>,
    resident: usize,
    features: Features,
    order: i32,
    instance: u32,
) {
    let at = listed.len() as u32;
    listed.push(instance);
    if let Some(last) = draws.last_mut()
        && (last.resident, last.features) == (resident, features)
        && let Source::Listed(range) = &mut last.source
        && range.end == at
    {
        range.end += 1;
    } else {
        draws.push(Draw {
            resident,
            features,
            source: Source::Listed(at..at + 1),
            detail: Detail::FULL,
            order,
        });
    }
}
