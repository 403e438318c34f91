//! Basis Universal textures in KTX2 files, which a GPU can hold without unpacking them.

use std::fmt;
use std::sync::Arc;

use crate::Image;

/// A way of packing each 4×4 pixels into 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockFormat {
    /// BC7, which desktop cards read.
    Bc7,
    /// ASTC with blocks of 4×4, which most phones read.
    Astc,
    /// ETC2 with alpha, which the other phones read.
    Etc2,
}

/// The bytes of a KTX2 file. Clones share them.
#[derive(Clone)]
pub struct Ktx2(Arc<[u8]>);

impl fmt::Debug for Ktx2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ktx2({} bytes)", self.0.len())
    }
}

impl Ktx2 {
    /// `None` for a file of another kind.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        (bytes.starts_with(crate::image_file::KTX2_MAGIC)).then(|| Self(bytes.into()))
    }

    /// The blocks of every mipmap, largest first, given the image that the file decodes to. Mipmaps
    /// that the file lacks are made from that image, which only [`BlockFormat::Bc7`] allows.
    ///
    /// `None` if that cannot be done, if a side is no multiple of 4, if the file is damaged, or in a
    /// build without the `compression` feature.
    pub fn mipmaps(&self, image: &Image, format: BlockFormat, srgb: bool) -> Option<Vec<Vec<u8>>> {
        #[cfg(feature = "compression")]
        return crate::error::guard_decoder(|| Ok(blocks::mipmaps(&self.0, image, format, srgb)))
            .ok()?;
        #[cfg(not(feature = "compression"))]
        {
            let _ = (image, format, srgb);
            None
        }
    }
}

#[cfg(feature = "compression")]
mod blocks;
