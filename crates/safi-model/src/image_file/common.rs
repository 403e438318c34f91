//! Decoding PNG, JPEG, WebP and Radiance HDR.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::error::{Problem, Result};
use crate::{Image, Pixels};

/// The width, the height, and the bytes of one decoded pixel.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32, usize)> {
    let decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_float = decoder.color_type() == ColorType::Rgb32F;
    Ok((width, height, if is_float { 16 } else { 4 }))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let count = width as usize * height as usize;
    let pixels = match decoder.color_type() {
        color @ (ColorType::Rgba8 | ColorType::Rgb8) => {
            let mut rgba = vec![0; count * 4];
            let filled = count * usize::from(color.channel_count());
            decoder.read_image(&mut rgba[..filled]).map_err(damaged)?;
            if color == ColorType::Rgb8 {
                spread_rgb_to_rgba(&mut rgba);
            }
            Pixels::Rgba8(rgba)
        }
        color => {
            let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
            match color {
                ColorType::Rgb32F => Pixels::Rgba32F(image.into_rgba32f().into_raw()),
                _ => Pixels::Rgba8(image.into_rgba8().into_raw()),
            }
        }
    };
    Ok(Image {
        width,
        height,
        pixels,
    })
}

/// Works from the end, so that a large image needs no second buffer.
fn spread_rgb_to_rgba(bytes: &mut [u8]) {
    let (mut from, mut to) = (bytes.len() / 4 * 3, bytes.len());
    while to > 0 {
        from -= 3;
        to -= 4;
        let (r, g, b) = (bytes[from], bytes[from + 1], bytes[from + 2]);
        (bytes[to], bytes[to + 1], bytes[to + 2], bytes[to + 3]) = (r, g, b, 255);
    }
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder> {
    use ImageFormat::{Hdr, Jpeg, Png, WebP};
    let Ok(format @ (Png | Jpeg | WebP | Hdr)) = image::guess_format(bytes) else {
        let cause = match bytes.is_empty() {
            true => "the image is empty",
            false => "this is not a PNG, JPEG, WebP, KTX2 or Radiance HDR image",
        };
        return Err(Problem::malformed(cause).advise("save it in one of the supported formats"));
    };
    ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(damaged)
}

fn damaged(error: image::ImageError) -> Problem {
    Problem::malformed(format!(
        "the image is damaged ({})",
        error.to_string().trim()
    ))
}
