//! Images to and from files.

#[cfg(feature = "images")]
mod common;

use std::io;
use std::path::Path;

use crate::error::{LoadError, Problem, Result, guard_decoder};
use crate::load::Budget;
use crate::load::read_file;
use crate::{Disk, FileSource, Image, Pixels};

pub(crate) const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";

impl Image {
    /// The most pixels that a loaded image may have on a side.
    pub const MAX_SIDE: u32 = 16_384;

    /// Reads a PNG, JPEG, WebP, Basis Universal KTX2, Radiance HDR or OpenEXR file, whatever its
    /// name. The last two give [`Pixels::Rgba32F`], and the others [`Pixels::Rgba8`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_from(&Disk, path)
    }

    /// Like [`load`](Self::load), from `files` in place of the disk.
    pub fn load_from(files: &dyn FileSource, path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let bytes = read_file(files, path, &Budget::default());
        Self::from_bytes(path, &bytes.map_err(|problem| problem.in_file(path))?)
    }

    /// Decodes an image file that is in memory. `name` stands for the path in an error.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, LoadError> {
        decoded_size(bytes)
            .and_then(|size| Budget::default().charge(size, 1))
            .and_then(|()| decode(bytes))
            .map_err(|problem| problem.in_file(name.as_ref()))
    }

    /// An image of one byte a channel, coloured by `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let mut bytes = Vec::with_capacity(width as usize * height as usize * 4);
        for y in 0..height {
            for x in 0..width {
                bytes.extend_from_slice(&pixel(x, y));
            }
        }
        Self {
            width,
            height,
            pixels: Pixels::Rgba8(bytes),
        }
    }

    /// The magenta and grey checks that stand in for a texture that could not be loaded.
    pub fn placeholder() -> Self {
        Self::from_fn(64, 64, |x, y| match (x / 8 + y / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [48, 48, 48, 255],
        })
    }

    /// Writes a PNG file. Float pixels are clamped to 0..1 and encoded as sRGB.
    /// The error names the file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        self.encode_png()
            .and_then(|png| std::fs::write(path, png))
            .map_err(|error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot write {}: {error}", path.display()),
                )
            })
    }

    /// The bytes that [`save_png`](Self::save_png) writes.
    pub fn encode_png(&self) -> io::Result<Vec<u8>> {
        let converted: Vec<u8>;
        let bytes = match &self.pixels {
            Pixels::Rgba8(bytes) => bytes,
            Pixels::Rgba32F(floats) => {
                let encode = |(i, &value): (usize, &f32)| {
                    let value = if i % 4 == 3 {
                        value
                    } else {
                        srgb_from_linear(value)
                    };
                    (value * 255.0).round() as u8
                };
                converted = floats.iter().enumerate().map(encode).collect();
                &converted
            }
        };
        let Self { width, height, .. } = *self;
        if bytes.len() as u128 != u128::from(width) * u128::from(height) * 4 {
            let cause = format!(
                "{} channels do not make {width}×{height} pixels",
                bytes.len()
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytes)?;
        writer.finish()?;
        Ok(png)
    }
}

pub(crate) fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 {
        value * 12.92
    } else {
        1.055 * value.powf(1.0 / 2.4) - 0.055
    }
}

/// The bytes that [`decode`] will return, from the header alone. Checks the limit on a side.
pub(crate) fn decoded_size(bytes: &[u8]) -> Result<usize> {
    let (width, height, pixel_size) = if bytes.starts_with(KTX2_MAGIC) {
        let (width, height) = ktx2::size(bytes)?;
        (width, height, 4)
    } else {
        guard_decoder(|| common::size(bytes))?
    };
    if width.max(height) > Image::MAX_SIDE {
        return Err(Problem::too_large(format!(
            "the image is {width}×{height}, past the limit of 16,384 pixels a side"
        ))
        .advise("scale the image down"));
    }
    if width == 0 || height == 0 {
        return Err(Problem::malformed("the image has no pixels"));
    }
    Ok((width as usize * height as usize).saturating_mul(pixel_size))
}

/// Decodes an image that [`decoded_size`] has accepted.
pub(crate) fn decode(bytes: &[u8]) -> Result<Image> {
    guard_decoder(|| {
        if bytes.starts_with(KTX2_MAGIC) {
            return ktx2::decode(bytes);
        }
        common::decode(bytes)
    })
}

#[cfg(not(feature = "images"))]
mod common {
    use super::{Image, Problem, Result};

    fn left_out() -> Problem {
        Problem::unsupported("this build cannot decode images")
            .advise("turn on the `images` feature")
    }

    pub(super) fn size(_: &[u8]) -> Result<(u32, u32, usize)> {
        Err(left_out())
    }

    pub(super) fn decode(_: &[u8]) -> Result<Image> {
        Err(left_out())
    }
}

#[cfg(feature = "compression")]
mod ktx2 {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};

    use super::{Image, Pixels, Problem, Result};

    pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
        let word = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
            Some(word) => Ok(u32::from_le_bytes(*word)),
            None => Err(Problem::malformed("the KTX2 image is cut short")),
        };
        let (width, height, layers, faces) = (word(20)?, word(24)?, word(32)?, word(36)?);
        if layers > 1 || faces > 1 {
            return Err(Problem::unsupported(
                "the KTX2 image is an array or a cube map",
            ));
        }
        // The transcoder allocates what level 0 declares. No format takes over 16 bytes a block.
        let unpacked = u64::from(word(96)?) | u64::from(word(100)?) << 32;
        if unpacked / 16 > u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4)) {
            return Err(Problem::malformed(
                "the KTX2 image is not Basis Universal, or is damaged",
            ));
        }
        Ok((width, height))
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
        let damaged = |error| {
            Problem::malformed(format!(
                "the KTX2 image is not Basis Universal, or is damaged ({error:?})"
            ))
        };
        let (width, height) = size(bytes)?;
        let rgba = Transcoder::new(bytes)
            .and_then(|texture| texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
            .map_err(damaged)?;
        if rgba.len() != width as usize * height as usize * 4 {
            return Err(damaged(basisu::Error::InvalidData));
        }
        Ok(Image {
            width,
            height,
            pixels: Pixels::Rgba8(rgba),
        })
    }
}

#[cfg(not(feature = "compression"))]
mod ktx2 {
    use super::{Image, Problem, Result};

    fn left_out() -> Problem {
        Problem::unsupported("this build cannot decode KTX2")
            .advise("turn on the `compression` feature")
    }

    pub(super) fn size(_: &[u8]) -> Result<(u32, u32)> {
        Err(left_out())
    }

    pub(super) fn decode(_: &[u8]) -> Result<Image> {
        Err(left_out())
    }
}
