//! Decoding PNG, JPEG, WebP, Radiance HDR and OpenEXR.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::error::{Problem, Result};
use crate::{Image, Pixels};

const READ: &str = "PNG, JPEG, WebP, KTX2, Radiance HDR or OpenEXR";

/// The width, the height, and the bytes of one decoded pixel.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32, usize)> {
    let decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_float = matches!(decoder.color_type(), ColorType::Rgb32F | ColorType::Rgba32F);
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
                ColorType::Rgb32F | ColorType::Rgba32F => {
                    Pixels::Rgba32F(image.into_rgba32f().into_raw())
                }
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

fn open(bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>> {
    use ImageFormat::{Jpeg, OpenExr, Png, WebP};
    // Radiance files start with the name of whatever program wrote them.
    if bytes.starts_with(b"#?") {
        return Ok(Box::new(HdrDecoder::new_nonstrict(bytes).map_err(damaged)?));
    }
    let cause = match image::guess_format(bytes) {
        Ok(format @ (Png | Jpeg | WebP | OpenExr)) => {
            let reader = ImageReader::with_format(Cursor::new(bytes), format);
            return Ok(Box::new(reader.into_decoder().map_err(damaged)?));
        }
        Ok(other) => format!(
            "this is not a {READ} image, but {}",
            format!("{other:?}").to_uppercase()
        ),
        Err(_) if bytes.is_empty() => "the image is empty".to_owned(),
        Err(_) => format!("this is not a {READ} image"),
    };
    Err(Problem::malformed(cause).advise("save it in one of the supported formats"))
}

fn damaged(error: image::ImageError) -> Problem {
    let cause = error.to_string();
    match error {
        image::ImageError::Unsupported(_) => Problem::unsupported(cause.trim().to_owned()),
        _ => Problem::malformed(format!("the image is damaged ({})", cause.trim())),
    }
}
