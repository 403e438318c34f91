//! Images on the GPU, with their mipmaps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec4};
use half::f16;
use rayon::prelude::*;
use safi_draw::ImageView;
use safi_draw::model::{Image, Pixels, Texture};
use wgpu::{TextureFormat, TextureUsages};

use crate::attachments::gamma_view;
use crate::cache::Cache;
use crate::commands::copy_pass;
use crate::layouts::Layouts;
use crate::mipmaps::{self, Opacity};
use crate::pipelines::{Key, Need, Pipelines};
use crate::targets::{COLOR_FORMAT, GAMMA_FORMAT};
use crate::{Error, Gpu, Problem, compressed};

/// How a material reads an image.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reading {
    pub(crate) srgb: bool,
    pub(crate) opacity: Opacity,
}

impl Reading {
    /// As the image of a decal or a particle.
    pub(crate) const SPRITE: Self = Self {
        srgb: true,
        opacity: Opacity::Blended,
    };
}

/// What a view draws in the place of an image.
pub(crate) struct Picture {
    image: Weak<Image>,
    size: UVec2,
    /// Its largest level.
    pub(crate) target: wgpu::TextureView,
    /// As plain numbers, and as sRGB.
    views: [wgpu::TextureView; 2],
}

impl Picture {
    fn new(gpu: &Gpu, own: &ImageView) -> Self {
        let (size, usage) = (
            own.size.max(UVec2::ONE),
            TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        );
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: size.max_element().ilog2() + 1,
            view_formats: &[GAMMA_FORMAT],
            ..descriptor(size, COLOR_FORMAT, usage)
        });
        let whole = texture.create_view(&Default::default());
        Self {
            image: Arc::downgrade(&own.image),
            size: own.size,
            target: level_view(&texture, 0),
            views: [gamma_view(&whole), whole],
        }
    }
}

/// An image has a copy for each way of reading it, and from its file's blocks or not.
type Shelf = (Reading, bool);

pub(crate) struct Textures {
    uploaded: BTreeMap<Shelf, Cache<Image, Result<wgpu::TextureView, Problem>>>,
    wanted: Vec<(Texture, Reading)>,
    /// One for each of the list's image views.
    pub(crate) pictures: Vec<Picture>,
    pub(crate) without_mipmaps: Vec<wgpu::Texture>,
    /// Stands in for a broken image, and fills the slots that a shader does not read.
    pub(crate) magenta: wgpu::TextureView,
}

impl Textures {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let magenta = sampled(gpu, UVec2::ONE, TextureFormat::Rgba8Unorm, 1);
        write_level(gpu, &magenta, 0, &[255, 0, 255, 255]);
        Self {
            uploaded: Default::default(),
            wanted: Vec::new(),
            pictures: Vec::new(),
            without_mipmaps: Vec::new(),
            magenta: magenta.create_view(&Default::default()),
        }
    }

    /// Asks for an image to be there after the next [`upload`](Self::upload).
    pub(crate) fn want(&mut self, map: &Texture, reading: Reading, pipelines: &mut Pipelines) {
        if self.find(map, reading).is_none() {
            pipelines.want(
                Key::Copy(format_of(&map.image, reading.srgb)),
                None,
                Need::Now,
            );
            self.wanted.push((map.clone(), reading));
        }
    }

    /// Gives each of these views a picture. Returns whether any has come or gone.
    pub(crate) fn set_pictures(&mut self, gpu: &Gpu, views: &[ImageView]) -> Result<bool, Error> {
        let wanted = views.iter().map(|own| (Arc::as_ptr(&own.image), own.size));
        if wanted.eq(self
            .pictures
            .iter()
            .map(|own| (own.image.as_ptr(), own.size)))
        {
            return Ok(false);
        }
        let longest = views.iter().map(|own| own.size.max_element()).max();
        let limit = gpu.device.limits().max_texture_dimension_2d;
        Error::check_limit(
            "an image view's longer side",
            longest.unwrap_or(0).into(),
            limit.into(),
        )?;
        let (mut old, mut is_any_new) = (std::mem::take(&mut self.pictures), false);
        for view in views {
            let is_same = |own: &Picture| {
                (own.image.as_ptr(), own.size) == (Arc::as_ptr(&view.image), view.size)
            };
            let kept = old.iter().position(is_same).map(|index| old.remove(index));
            is_any_new |= kept.is_none();
            self.pictures
                .push(kept.unwrap_or_else(|| Picture::new(gpu, view)));
        }
        Ok(is_any_new || !old.is_empty())
    }

    fn find(&self, map: &Texture, reading: Reading) -> Option<&Result<wgpu::TextureView, Problem>> {
        self.uploaded.get(&shelf(map, reading))?.get(&map.image)
    }

    pub(crate) fn has_work(&self) -> bool {
        !self.wanted.is_empty()
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        let key =
            |(map, reading): &(Texture, Reading)| (Arc::as_ptr(&map.image), shelf(map, *reading));
        self.wanted.sort_unstable_by_key(key);
        self.wanted.dedup_by_key(|wanted| key(wanted));
        let upload = |(map, reading): &(Texture, Reading)| match compressed::upload(
            gpu,
            map,
            reading.srgb,
        ) {
            Some(texture) => Ok((texture, true)),
            None => upload(gpu, &map.image, *reading),
        };
        let textures: Vec<_> = self.wanted.par_iter().map(upload).collect();
        for ((map, reading), texture) in self.wanted.drain(..).zip(textures) {
            if let Ok((texture, false)) = &texture {
                self.without_mipmaps.push(texture.clone());
            }
            let view = texture.map(|(texture, _)| texture.create_view(&Default::default()));
            let shelf = self.uploaded.entry(shelf(&map, reading)).or_default();
            shelf.get_or_make(&map.image, || view);
        }
    }

    /// Fills the smaller levels of what was just uploaded.
    pub(crate) fn make_mipmaps(&mut self, gpu: &Gpu, layouts: &Layouts, pipelines: &Pipelines) {
        if self.without_mipmaps.is_empty() {
            return;
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for texture in self.without_mipmaps.drain(..) {
            for level in 1..texture.mip_level_count() {
                let source = layouts.bind_texture(gpu, &level_view(&texture, level - 1));
                copy_pass(
                    &mut encoder,
                    pipelines,
                    Key::Copy(texture.format()),
                    &source,
                    &level_view(&texture, level),
                );
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    pub(crate) fn view(&self, map: &Texture, reading: Reading) -> &wgpu::TextureView {
        let is_its_own = |own: &&Picture| own.image.as_ptr() == Arc::as_ptr(&map.image);
        if let Some(picture) = self.pictures.iter().rfind(is_its_own) {
            return &picture.views[usize::from(reading.srgb)];
        }
        match self.find(map, reading) {
            Some(Ok(view)) => view,
            _ => &self.magenta,
        }
    }

    pub(crate) fn sweep(&mut self) {
        self.uploaded.values_mut().for_each(Cache::sweep);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.uploaded
            .values()
            .flat_map(Cache::values)
            .filter_map(|entry| entry.as_ref().err())
    }

    pub(crate) fn bytes(&self) -> u64 {
        let bytes = |view: &wgpu::TextureView| {
            let texture = view.texture();
            let level = |level| texture.size().mip_level_size(level, texture.dimension());
            let levels = (0..texture.mip_level_count()).map(level);
            levels
                .map(|size| texture.format().theoretical_memory_footprint(size))
                .sum::<u64>()
        };
        self.uploaded
            .values()
            .flat_map(Cache::values)
            .flatten()
            .map(bytes)
            .sum()
    }
}

fn shelf(map: &Texture, reading: Reading) -> Shelf {
    (reading, map.ktx2().is_some())
}

fn format_of(image: &Image, srgb: bool) -> TextureFormat {
    match image.pixels {
        Pixels::Rgba8(_) if srgb => TextureFormat::Rgba8UnormSrgb,
        Pixels::Rgba8(_) => TextureFormat::Rgba8Unorm,
        Pixels::Rgba32F(_) => TextureFormat::Rgba16Float,
    }
}

/// Also says whether the texture has its mipmaps already.
fn upload(gpu: &Gpu, image: &Image, reading: Reading) -> Result<(wgpu::Texture, bool), Problem> {
    let size = checked_size(image)?;
    let format = format_of(image, reading.srgb);
    let limits = gpu.device.limits();
    // The pixels travel through one buffer, whose rows are padded.
    let fits = |size: UVec2| {
        let row = (u64::from(size.x) * u64::from(format.block_copy_size(None).unwrap_or(8)))
            .next_multiple_of(256);
        size.max_element() <= limits.max_texture_dimension_2d
            && row * u64::from(size.y) <= limits.max_buffer_size
    };
    let mut fitted = size;
    while !fits(fitted) {
        fitted = (fitted / 2).max(UVec2::ONE);
    }
    let bytes: Cow<[u8]> = match &image.pixels {
        Pixels::Rgba8(bytes) if fitted == size => bytes.into(),
        Pixels::Rgba8(bytes) => {
            let read = |index: usize| {
                Vec4::from_array([0, 1, 2, 3].map(|at| f32::from(bytes[index * 4 + at])))
            };
            shrink(size, fitted, read)
                .flat_map(|pixel| pixel.to_array().map(|c| c.round() as u8))
                .collect()
        }
        Pixels::Rgba32F(floats) => {
            shrink(size, fitted, |index| Vec4::from_slice(&floats[index * 4..]))
                .flat_map(half_bytes)
                .collect()
        }
    };
    let texture = sampled(gpu, fitted, format, fitted.max_element().ilog2() + 1);
    let levels = (format == TextureFormat::Rgba8UnormSrgb)
        .then(|| mipmaps::weighted(fitted, bytes.as_chunks().0, reading.opacity));
    let Some(levels) = levels.flatten() else {
        write_level(gpu, &texture, 0, &bytes);
        return Ok((texture, false));
    };
    for (level, pixels) in (0..).zip(levels) {
        write_level(gpu, &texture, level, pixels.as_flattened());
    }
    Ok((texture, true))
}

/// The image's size, if its pixels agree with it.
pub(crate) fn checked_size(image: &Image) -> Result<UVec2, Problem> {
    let channels = match &image.pixels {
        Pixels::Rgba8(bytes) => bytes.len(),
        Pixels::Rgba32F(floats) => floats.len(),
    };
    let Image { width, height, .. } = *image;
    let needed = u128::from(width) * u128::from(height) * 4;
    let cause = if needed == 0 {
        format!("its size is {width}x{height}")
    } else if needed != channels as u128 {
        format!("{width}x{height} pixels need {needed} channel values, but it has {channels}")
    } else {
        return Ok(UVec2::new(width, height));
    };
    Err(Problem::Image(cause).logged())
}

/// The pixels of a picture no larger than the one that `read` indexes, each the mean of those it covers.
pub(crate) fn shrink(
    from: UVec2,
    to: UVec2,
    read: impl Fn(usize) -> Vec4,
) -> impl Iterator<Item = Vec4> {
    let (from, to) = (from.as_usizevec2(), to.as_usizevec2());
    (0..to.x * to.y).map(move |index| {
        if from == to {
            return read(index);
        }
        let (x, y) = (index % to.x, index / to.x);
        let columns = x * from.x / to.x..(x + 1) * from.x / to.x;
        let rows = y * from.y / to.y..(y + 1) * from.y / to.y;
        let count = (columns.len() * rows.len()) as f32;
        let covered = rows.flat_map(|row| columns.clone().map(move |column| row * from.x + column));
        covered.map(&read).sum::<Vec4>() / count
    })
}

/// One `Rgba16Float` pixel, with no NaN or infinity to spread through filtering.
pub(crate) fn half_bytes(pixel: Vec4) -> [u8; 8] {
    let half = |channel| f16::from_f32(crate::camera::sane(channel, 0.0, 65000.0, 0.0)).to_bits();
    bytemuck::cast(pixel.to_array().map(half))
}

/// A single-sampled 2D texture, to be adjusted by struct update.
pub(crate) fn descriptor(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A texture to upload to and sample.
pub(crate) fn sampled(gpu: &Gpu, size: UVec2, format: TextureFormat, levels: u32) -> wgpu::Texture {
    let usage =
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: levels,
        ..descriptor(size, format, usage)
    })
}

pub(crate) fn write_level(gpu: &Gpu, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
    let size = texture
        .size()
        .mip_level_size(mip_level, texture.dimension());
    let bytes_per_row = Some((bytes.len() / size.height as usize) as u32);
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        },
        bytes,
        wgpu::TexelCopyBufferLayout {
            bytes_per_row,
            ..Default::default()
        },
        size,
    );
}

/// A view of one mipmap level.
pub(crate) fn level_view(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
