//! Decals: one atlas of their images, and for each view those that it sees.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3A, Vec4};
use safi_draw::model::{Image, Texture};
use safi_draw::{DrawList, PackedAffine};

use crate::buffer::Buffer;
use crate::camera::{Camera, sane};
use crate::cells::Cells;
use crate::commands::{attachment, begin, cover};
use crate::pipelines::{Key, Need};
use crate::scene::GpuScene;
use crate::targets::COLOR_FORMAT;
use crate::textures::{Reading, level_view, sampled};
use crate::volume::Aabb;
use crate::{Error, Gpu};

// As in the shader.
const TILE: u32 = 512;
const LEVELS: u32 = 8;
/// Decals with any further image are not drawn.
const MAX_IMAGES: usize = 64;
/// Past this many in view, the first are left out.
const MAX_DECALS: usize = 1024;

/// Every decal's image, in tiles of one size. A material's own maps leave room for only one texture.
#[derive(Default)]
pub(crate) struct DecalAtlas {
    images: Vec<Weak<Image>>,
    pub(crate) view: Option<wgpu::TextureView>,
}

impl DecalAtlas {
    fn columns(count: usize) -> u32 {
        (count.max(1) as u32 - 1).isqrt() + 1
    }

    fn place(count: usize, nth: usize) -> Vec2 {
        let columns = Self::columns(count);
        UVec2::new(nth as u32 % columns, nth as u32 / columns).as_vec2()
    }

    fn index_of(&self, image: &Arc<Image>) -> Option<usize> {
        (self.images.iter()).position(|own| own.as_ptr() == Arc::as_ptr(image))
    }

    /// The images for a new atlas, if the list needs one.
    fn wanted(&self, list: &DrawList) -> Option<Vec<Arc<Image>>> {
        let used = || list.decals.iter().filter_map(|own| own.image.as_ref());
        used().find(|image| self.index_of(image).is_none())?;
        let mut images = Vec::new();
        // Those that are not used now are kept while there is room, as they may be again.
        for image in used()
            .cloned()
            .chain(self.images.iter().filter_map(Weak::upgrade))
        {
            if images.len() < MAX_IMAGES && !images.iter().any(|own| Arc::ptr_eq(own, &image)) {
                images.push(image);
            }
        }
        let has_new = images.iter().any(|image| self.index_of(image).is_none());
        has_new.then_some(images)
    }
}

/// Makes the atlas anew if the list has an image that it lacks.
pub(crate) fn update_atlas(scene: &mut GpuScene, list: &DrawList) {
    let Some(images) = scene.decal_atlas.wanted(list) else {
        if scene
            .decal_atlas
            .images
            .iter()
            .all(|own| own.strong_count() == 0)
        {
            scene.decal_atlas = DecalAtlas::default();
        }
        return;
    };
    let maps: Vec<_> = images.iter().cloned().map(Texture::new).collect();
    for map in &maps {
        (scene.textures).want(map, Reading::SPRITE, &mut scene.pipelines);
    }
    scene.pipelines.want(Key::Resize, None, Need::Now);
    scene.make_resources(list);

    let gpu = &scene.gpu;
    let side = DecalAtlas::columns(maps.len()) * TILE;
    let texture = sampled(gpu, UVec2::splat(side), COLOR_FORMAT, LEVELS);
    let group = |map| (scene.layouts).bind_texture(gpu, scene.textures.view(map, Reading::SPRITE));
    let groups: Vec<_> = maps.iter().map(group).collect();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for level in 0..LEVELS {
        let (target, tile) = (level_view(&texture, level), (TILE >> level) as f32);
        let color = attachment(&target, None, Vec4::ZERO);
        let mut pass = begin(&mut encoder, "decal atlas", Some(color), None);
        for (nth, group) in groups.iter().enumerate() {
            let corner = DecalAtlas::place(maps.len(), nth) * tile;
            pass.set_viewport(corner.x, corner.y, tile, tile, 0.0, 1.0);
            cover(&mut pass, &scene.pipelines, Key::Resize, group);
        }
    }
    gpu.queue.submit([encoder.finish()]);
    scene.decal_atlas = DecalAtlas {
        images: images.iter().map(Arc::downgrade).collect(),
        view: Some(texture.create_view(&Default::default())),
    };
}

/// Mirrors `Decal` in the shader, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Decal {
    box_from_offset: PackedAffine,
    color: Vec4,
    emissive: Vec3,
    roughness: f32,
    tile: Vec2,
    tile_size: f32,
    layer: u32,
}

/// One view's decals.
pub(crate) struct Decals {
    pub(crate) buffer: Buffer,
    pub(crate) cells: Cells,
    /// A bit for each render layer that has any.
    pub(crate) layers: u32,
    seen: Vec<Decal>,
    spheres: Vec<Vec4>,
}

impl Decals {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: Buffer::new(gpu, "decals", wgpu::BufferUsages::STORAGE),
            cells: Cells::new(gpu),
            layers: 0,
            seen: Vec::new(),
            spheres: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        scene: &GpuScene,
        list: &DrawList,
        view: &Camera,
    ) -> Result<(), Error> {
        let (atlas, eye) = (&scene.decal_atlas, view.world_from_view.translation);
        let share = (DecalAtlas::columns(atlas.images.len()) as f32).recip();
        self.seen.clear();
        self.spheres.clear();
        self.layers = 0;
        for decal in &list.decals {
            let pose = decal.world_from_box;
            let (centre, radius) = Aabb::around(Vec3A::ZERO, Vec3A::splat(0.5)).sphere(pose);
            if !view.frustum.sees_sphere(centre.extend(radius)) {
                continue;
            }
            let inverse = Affine3A {
                translation: pose.translation - eye,
                ..pose
            }
            .inverse();
            let (tile, tile_size) = match decal.image.as_ref().map(|image| atlas.index_of(image)) {
                None => (Vec2::ZERO, 0.0),
                Some(Some(nth)) => (DecalAtlas::place(atlas.images.len(), nth) * share, share),
                Some(None) => continue,
            };
            if inverse.is_finite() {
                self.layers |= 1u32.unbounded_shl(decal.layer.into());
                self.spheres.push(centre.extend(radius));
                self.seen.push(Decal {
                    box_from_offset: inverse.into(),
                    color: decal.color.map(|channel| sane(channel, 0.0, 1.0, 0.0)),
                    emissive: decal.emissive.map(|nits| sane(nits, 0.0, 1e9, 0.0)),
                    roughness: sane(decal.roughness, 0.0, 1.0, 1.0),
                    tile,
                    tile_size,
                    layer: decal.layer.into(),
                });
            }
        }
        let first = self.seen.len().saturating_sub(MAX_DECALS);
        (self.cells).fill(
            &scene.gpu,
            view,
            self.spheres[first..].iter().copied().map(Some),
        )?;
        self.buffer.set(&scene.gpu, &self.seen[first..])
    }
}
