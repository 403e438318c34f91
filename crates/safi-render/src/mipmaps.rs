//! Mipmaps for images with clear parts, whose hidden colours must not tint the rest.

use std::sync::LazyLock;

use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;
use safi_draw::model::{AlphaMode, MaterialData};

/// Cutoffs are rounded to this many steps, since each needs its own copy of the image.
const CUTOFFS: f32 = 16.0;

/// What an image's alpha means to a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Opacity {
    Ignored,
    Blended,
    /// Texels from this alpha up are solid, and the others are holes.
    CutAt(u8),
}

impl Opacity {
    /// For its base colour map.
    pub(crate) fn of(material: &MaterialData) -> Self {
        let has_mipmaps =
            (material.base_color_map.as_ref()).is_some_and(|map| map.sampler.mipmap.is_some());
        match material.alpha {
            AlphaMode::Mask(cutoff) if has_mipmaps && material.custom.is_none() => {
                let steps = (cutoff / material.base_color.w * CUTOFFS).round();
                Self::CutAt(((steps / CUTOFFS * 255.0).ceil() as u8).max(1))
            }
            AlphaMode::Mask(_) | AlphaMode::Blend => Self::Blended,
            _ => Self::Ignored,
        }
    }
}

/// The light of each sRGB byte.
pub(crate) static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

/// The nearest sRGB byte for each of 4,096 even steps of light.
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let borders: Vec<_> = LINEAR
        .windows(2)
        .map(|pair| pair[0].midpoint(pair[1]))
        .collect();
    let nearest = |step| borders.partition_point(|&border| border < step as f32 / 4095.0) as u8;
    (0..4096).map(nearest).collect()
});

/// Every level of an sRGB image, largest first. `None` if plain averages will do.
pub(crate) fn weighted(
    size: UVec2,
    pixels: &[[u8; 4]],
    opacity: Opacity,
) -> Option<Vec<Vec<[u8; 4]>>> {
    if opacity == Opacity::Ignored || pixels.iter().all(|pixel| pixel[3] == 255) {
        return None;
    }
    let size_of = |level: usize| (size >> level as u32).max(UVec2::ONE);
    let mut levels = vec![pixels.to_vec()];
    for level in 0..size.max_element().ilog2() as usize {
        let share = |alpha: u8| match opacity {
            Opacity::CutAt(cutoff) if level == 0 => f32::from(alpha >= cutoff),
            _ => f32::from(alpha) / 255.0,
        };
        levels.push(halve(
            &levels[level],
            size_of(level),
            size_of(level + 1),
            share,
        ));
    }
    // Filtering mixes clear texels into the edges, so they take the colour that is around them.
    for level in (1..levels.len()).rev() {
        let (larger, smaller) = levels.split_at_mut(level);
        let (to, from) = (size_of(level - 1), size_of(level));
        let rows = larger[level - 1].par_chunks_mut(to.x as usize).enumerate();
        rows.for_each(|(y, row)| {
            let source = &smaller[0][y * from.y as usize / to.y as usize * from.x as usize..];
            for (x, texel) in row
                .iter_mut()
                .enumerate()
                .filter(|(_, texel)| texel[3] == 0)
            {
                texel[..3].copy_from_slice(&source[x * from.x as usize / to.x as usize][..3]);
            }
        });
    }
    Some(levels)
}

fn halve(
    pixels: &[[u8; 4]],
    from: UVec2,
    to: UVec2,
    share: impl Fn(u8) -> f32 + Sync,
) -> Vec<[u8; 4]> {
    let (from, to) = (from.as_usizevec2(), to.as_usizevec2());
    let (linear, encoded) = (&*LINEAR, &*ENCODED);
    let mean = |index: usize| {
        let (x, y) = (index % to.x, index / to.x);
        let (mut sum, mut count) = (Vec4::ZERO, 0.0);
        for row in y * from.y / to.y..(y + 1) * from.y / to.y {
            for &[r, g, b, a] in &pixels[row * from.x..][x * from.x / to.x..(x + 1) * from.x / to.x]
            {
                let color = Vec3::from([r, g, b].map(|byte| linear[usize::from(byte)]));
                sum += color.extend(1.0) * share(a);
                count += 1.0;
            }
        }
        let color = (sum.truncate() / sum.w.max(1e-9)).min(Vec3::ONE);
        let [r, g, b] = color
            .to_array()
            .map(|light| encoded[(light * 4095.0 + 0.5) as usize]);
        // A faint texel must not round to clear, or its colour would be lost.
        [
            r,
            g,
            b,
            (sum.w / count * 255.0).round().max(f32::from(sum.w > 0.0)) as u8,
        ]
    };
    (0..to.x * to.y).into_par_iter().map(mean).collect()
}
