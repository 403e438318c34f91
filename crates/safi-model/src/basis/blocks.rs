//! Transcoding a file's mipmaps, and making those that it lacks.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use rayon::prelude::*;

use super::BlockFormat;
use crate::image_file::srgb_from_linear;
use crate::{Image, Pixels};

pub(super) fn mipmaps(
    file: &[u8],
    image: &Image,
    format: BlockFormat,
    srgb: bool,
) -> Option<Vec<Vec<u8>>> {
    let Image { width, height, .. } = *image;
    let texture = Transcoder::new(file).ok()?;
    let is_whole_blocks = width.is_multiple_of(4) && height.is_multiple_of(4);
    if texture.base_dimensions() != (width, height) || !is_whole_blocks {
        return None;
    }
    let wanted = width.max(height).checked_ilog2()? + 1;
    let stored = texture.level_count().clamp(1, wanted);
    let target = match format {
        BlockFormat::Bc7 => TargetFormat::Bc7Rgba,
        _ if stored < wanted => return None,
        BlockFormat::Astc => TargetFormat::Astc4x4Rgba,
        BlockFormat::Etc2 => TargetFormat::Etc2Rgba,
    };
    let transcode = |level: u32| {
        // The transcoder allocates as much as the file's index says that the level unpacks to.
        let declared = file.get(96 + 24 * level as usize..)?.first_chunk()?;
        let size = texture.output_size(level, target).ok()?;
        let is_sane = u64::from_le_bytes(*declared) <= size as u64;
        is_sane.then(|| texture.transcode(level, target, DecodeFlags::NONE).ok())?
    };
    let mut levels: Vec<_> = (0..stored).map(transcode).collect::<Option<_>>()?;
    let mut smaller = None;
    for level in (1..wanted).filter(|_| stored < wanted) {
        let next = halved(smaller.as_ref().unwrap_or(image), srgb)?;
        if level >= stored {
            levels.push(encoded(&next)?);
        }
        smaller = Some(next);
    }
    Some(levels)
}

/// Reads pixels, with those past an edge taken from that edge.
fn reader(image: &Image) -> Option<impl Fn(u32, u32) -> [u8; 4] + Sync> {
    let Pixels::Rgba8(bytes) = &image.pixels else {
        return None;
    };
    let (pixels, width, height) = (bytes.as_chunks().0, image.width, image.height);
    let read =
        move |x: u32, y: u32| pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
    (pixels.len() == width as usize * height as usize).then_some(read)
}

/// Averages light, not its sRGB encoding, as a GPU does.
fn halved(image: &Image, srgb: bool) -> Option<Image> {
    let read = reader(image)?;
    let linear: [f32; 256] = std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    });
    let [width, height] = [image.width, image.height].map(|side| (side / 2).max(1));
    Some(Image::from_fn(width, height, |x, y| {
        let four = [0, 1, 2, 3].map(|corner| read(2 * x + corner % 2, 2 * y + corner / 2));
        std::array::from_fn(|channel| {
            let values = four.iter().map(|pixel| pixel[channel]);
            if !srgb || channel == 3 {
                return ((values.map(u32::from).sum::<u32>() + 2) / 4) as u8;
            }
            let mean = values.map(|byte| linear[usize::from(byte)]).sum::<f32>() / 4.0;
            (srgb_from_linear(mean) * 255.0).round() as u8
        })
    }))
}

fn encoded(image: &Image) -> Option<Vec<u8>> {
    let (read, width) = (reader(image)?, image.width.next_multiple_of(4));
    let variant = CompressionVariant::BC7(BC7Settings::alpha_ultrafast());
    let row_of_blocks = |row: u32| {
        let pixels = (0..4 * width).flat_map(|nth| read(nth % width, 4 * row + nth / width));
        let mut blocks = vec![0; 4 * width as usize];
        compress_rgba8(
            variant,
            &pixels.collect::<Vec<_>>(),
            &mut blocks,
            width,
            4,
            4 * width,
        );
        blocks
    };
    let rows = (0..image.height.div_ceil(4)).into_par_iter();
    Some(rows.flat_map_iter(row_of_blocks).collect())
}
