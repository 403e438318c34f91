//! Decoded images, and how a material samples them.

use std::sync::{Arc, Weak};

use glam::Vec2;

use crate::Ktx2;

/// A decoded image, rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Number of rows.
    pub height: u32,
    /// `width × height` pixels of four channels each.
    pub pixels: Pixels,
}

/// The channels of an [`Image`], in RGBA order, with straight alpha.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// One byte a channel. The material slot decides whether they are sRGB or linear.
    Rgba8(Vec<u8>),
    /// Linear light of any brightness.
    Rgba32F(Vec<f32>),
}

/// An image in one slot of a material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// Shared, so that the GPU holds one copy however many slots use it.
    pub image: Arc<Image>,
    /// Filtering and wrapping.
    pub sampler: Sampler,
    /// Which of the mesh's two UV sets to read.
    pub uv_set: u8,
    /// Applied to the UVs before sampling.
    pub transform: UvTransform,
    /// With the image that it decodes to, since `image` can be replaced or edited.
    ktx2: Option<(Ktx2, Weak<Image>)>,
}

impl Texture {
    /// The image on the first UV set, smooth and repeating.
    pub fn new(image: Arc<Image>) -> Self {
        Self {
            image,
            sampler: Sampler::default(),
            uv_set: 0,
            transform: UvTransform::default(),
            ktx2: None,
        }
    }

    /// Says that the image was decoded from this file, so that a GPU can keep it compressed.
    pub fn set_ktx2(&mut self, file: Ktx2) {
        self.ktx2 = Some((file, Arc::downgrade(&self.image)));
    }

    /// The file that the image was decoded from, unless the image has changed since.
    pub fn ktx2(&self) -> Option<&Ktx2> {
        let (file, image) = self.ktx2.as_ref()?;
        (image.as_ptr() == Arc::as_ptr(&self.image)).then_some(file)
    }
}

/// How a texture is read between and beyond its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Used when a pixel of the image covers several on screen.
    pub magnify: TextureFilter,
    /// Used when several pixels of the image fall on one on screen.
    pub minify: TextureFilter,
    /// Used between mipmap levels; `None` reads the full-size image only.
    pub mipmap: Option<TextureFilter>,
    /// Wrapping along U and V.
    pub wrap: [Wrap; 2],
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            magnify: TextureFilter::Linear,
            minify: TextureFilter::Linear,
            mipmap: Some(TextureFilter::Linear),
            wrap: [Wrap::Repeat; 2],
        }
    }
}

/// A way to read between samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureFilter {
    /// The closest sample.
    Nearest,
    /// A blend of the neighbours.
    Linear,
}

/// What UVs outside 0..1 read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image tiles.
    Repeat,
    /// The image tiles, every other copy flipped.
    Mirror,
    /// The edge pixels stretch.
    Clamp,
}

/// Scale, then rotation, then offset, as in `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    /// Added last.
    pub offset: Vec2,
    /// Radians, turning the UVs counter-clockwise about the origin.
    pub rotation: f32,
    /// Multiplied first.
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self {
            offset: Vec2::ZERO,
            rotation: 0.0,
            scale: Vec2::ONE,
        }
    }
}
