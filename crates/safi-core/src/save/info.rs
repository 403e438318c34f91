//! What a save says of itself, for a menu that lists it.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::Span;

/// The part of a save that can be read without the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SaveInfo {
    /// The [id](crate::Engine::set_game_id) of the game that wrote it.
    pub game: String,
    /// The highest version that the game had given to a [migration](crate::Engine::add_migration),
    /// or 0.
    pub version: u32,
    /// The time that its fixed steps add up to.
    pub played: Span,
    /// Milliseconds from the start of 1970 to when it was made, or 0 if that is not known.
    pub unix_milliseconds: u64,
    /// Text of the game's choosing, such as the level's name.
    pub label: String,
    /// The game's picture. A run without a window makes none.
    pub thumbnail: Option<Thumbnail>,
}

impl SaveInfo {
    /// When it was made.
    pub fn saved_at(&self) -> SystemTime {
        let since = Duration::from_millis(self.unix_milliseconds);
        (SystemTime::UNIX_EPOCH.checked_add(since)).unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

/// A small picture in sRGB.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Thumbnail {
    width: u32,
    #[serde(with = "serde_bytes")]
    rgb: Vec<u8>,
}

#[derive(Deserialize)]
struct Unchecked {
    width: u32,
    #[serde(with = "serde_bytes")]
    rgb: Vec<u8>,
}

impl TryFrom<Unchecked> for Thumbnail {
    type Error = &'static str;

    fn try_from(Unchecked { width, rgb }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(width, rgb).ok_or("its thumbnail is not a picture")
    }
}

impl Thumbnail {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 1024;

    /// From three bytes for each pixel, row by row from the top. `None` unless they make whole
    /// rows, and each side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: u32, rgb: Vec<u8>) -> Option<Self> {
        let (sides, row) = (1..=Self::MAX_SIDE as usize, width as usize * 3);
        let fits = sides.contains(&(width as usize)) && rgb.len().is_multiple_of(row);
        (fits && sides.contains(&(rgb.len() / row))).then_some(Self { width, rgb })
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        let width = self.width as usize;
        [width, self.rgb.len() / 3 / width]
    }

    /// Its pixels.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }
}

impl std::fmt::Debug for Thumbnail {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Thumbnail").field(&self.size()).finish()
    }
}
