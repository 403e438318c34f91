//! KTX2 textures, kept in blocks on a card that reads them.

use glam::UVec2;
use safi_draw::model::{BlockFormat, Texture};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{AstcBlock, AstcChannel, Features, TextureFormat, TextureUsages};

use crate::Gpu;
use crate::textures::descriptor;

/// Any one of these will do.
pub(crate) const FEATURES: Features = Features::TEXTURE_COMPRESSION_BC
    .union(Features::TEXTURE_COMPRESSION_ASTC)
    .union(Features::TEXTURE_COMPRESSION_ETC2);

/// The best first.
const FORMATS: [(BlockFormat, TextureFormat); 3] = [
    (BlockFormat::Bc7, TextureFormat::Bc7RgbaUnorm),
    (
        BlockFormat::Astc,
        TextureFormat::Astc {
            block: AstcBlock::B4x4,
            channel: AstcChannel::Unorm,
        },
    ),
    (BlockFormat::Etc2, TextureFormat::Etc2Rgba8Unorm),
];

/// A texture with all its mipmaps, or `None` if the map must go up as plain pixels.
pub(crate) fn upload(gpu: &Gpu, map: &Texture, srgb: bool) -> Option<wgpu::Texture> {
    let (file, size) = (map.ktx2()?, UVec2::new(map.image.width, map.image.height));
    let is_read =
        |format: TextureFormat| gpu.device.features().contains(format.required_features());
    let (blocks, format) = FORMATS.into_iter().find(|one| is_read(one.1))?;
    if size.max_element() > gpu.device.limits().max_texture_dimension_2d {
        return None;
    }
    let levels = file.mipmaps(&map.image, blocks, srgb)?;
    let format = if srgb {
        format.add_srgb_suffix()
    } else {
        format
    };
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..descriptor(size, format, TextureUsages::TEXTURE_BINDING)
    };
    let (order, bytes) = (TextureDataOrder::MipMajor, levels.concat());
    Some((gpu.device).create_texture_with_data(&gpu.queue, &descriptor, order, &bytes))
}
