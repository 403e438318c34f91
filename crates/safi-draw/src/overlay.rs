//! Lines in the world, and rectangles and text on the screen.

use std::fmt::{Display, Write};
use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

/// An unlit segment in the world, equally wide at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Linear RGBA.
    pub color: Vec4,
    /// In points.
    pub width: f32,
    /// Shows through whatever is in front of it.
    pub on_top: bool,
}

impl Line {
    /// A thin line, hidden by what is in front of it.
    pub fn new(from: Vec3, to: Vec3, color: Vec4) -> Self {
        Self {
            from,
            to,
            color,
            width: 1.5,
            on_top: false,
        }
    }
}

/// Rectangles and text over the picture, later ones in front.
///
/// Lengths are in points, x to the right and y down; colours are linear RGBA. An `anchor` picks
/// the same spot on the picture and on the item, from (0, 0) at the top left to (1, 1) at the
/// bottom right, and the item's spot is put `offset` away from the picture's. So (0.5, 0.5)
/// centres an item at any window size.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    entries: Vec<Entry>,
    /// All text end to end, so that a steady frame allocates nothing.
    text: String,
    placement: Placement,
}

/// What a [`Screen`]'s items are lined up with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Placement {
    /// The whole picture, however many views it has.
    #[default]
    Picture,
    /// The view with this [`id`](crate::View::id). They are cut off at its edges.
    View(u64),
    /// A point in the world, in each view that sees it. An item's own spot is put `offset` away
    /// from there, and it has the same size at any distance.
    World(WorldAnchor),
}

/// A point in the world that text and rectangles follow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldAnchor {
    /// Where it is.
    pub point: Vec3,
    /// Whether they show through what is in front of the point.
    pub on_top: bool,
    /// Metres from the camera at which they have faded out.
    pub range: f32,
    /// Their render layer.
    pub layer: u8,
}

impl From<Vec3> for WorldAnchor {
    /// On layer 0, at any distance, and hidden by what is in front.
    fn from(point: Vec3) -> Self {
        Self {
            point,
            on_top: false,
            range: f32::INFINITY,
            layer: 0,
        }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    placement: Placement,
    anchor: Vec2,
    offset: Vec2,
    size: Vec2,
    color: Vec4,
    text: Option<Range<usize>>,
}

/// A rectangle or a text of a [`Screen`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenItem<'a> {
    /// The spot that is lined up on the picture and on the item.
    pub anchor: Vec2,
    /// From the picture's spot to the item's.
    pub offset: Vec2,
    /// A rectangle's size. For text, `y` is the font size.
    pub size: Vec2,
    /// Linear RGBA.
    pub color: Vec4,
    /// `None` for a rectangle.
    pub text: Option<&'a str>,
}

impl Screen {
    /// Sets what the items that follow are lined up with, and gives what it was before.
    pub fn place(&mut self, placement: Placement) -> Placement {
        std::mem::replace(&mut self.placement, placement)
    }

    /// Adds a filled rectangle.
    pub fn rect(&mut self, anchor: Vec2, offset: Vec2, size: Vec2, color: Vec4) {
        self.entries.push(Entry {
            placement: self.placement,
            anchor,
            offset,
            size,
            color,
            text: None,
        });
    }

    /// Adds text in a font of `size` points; `\n` starts a line. `format_args!` allocates nothing.
    pub fn text(&mut self, anchor: Vec2, offset: Vec2, size: f32, color: Vec4, text: impl Display) {
        let start = self.text.len();
        // A `Display` that fails still shows what it wrote.
        let _ = write!(self.text, "{text}");
        self.entries.push(Entry {
            placement: self.placement,
            anchor,
            offset,
            size: Vec2::splat(size),
            color,
            text: Some(start..self.text.len()),
        });
    }

    /// The items, back to front.
    pub fn items(&self) -> impl Iterator<Item = ScreenItem<'_>> {
        self.entries.iter().map(|entry| ScreenItem {
            anchor: entry.anchor,
            offset: entry.offset,
            size: entry.size,
            color: entry.color,
            text: entry.text.clone().map(|range| &self.text[range]),
        })
    }

    /// The same, each with what it is lined up with.
    pub fn placed_items(&self) -> impl Iterator<Item = (Placement, ScreenItem<'_>)> {
        (self.entries.iter().map(|entry| entry.placement)).zip(self.items())
    }

    /// Removes every item and keeps the memory.
    pub fn clear(&mut self) {
        self.truncate((0, 0));
    }

    pub(crate) fn lengths(&self) -> (usize, usize) {
        (self.entries.len(), self.text.len())
    }

    pub(crate) fn truncate(&mut self, (entries, text): (usize, usize)) {
        self.entries.truncate(entries);
        self.text.truncate(self.text.floor_char_boundary(text));
        self.placement = Placement::Picture;
    }
}
