//! Where a camera's picture goes, and what it shows.

use glam::{UVec2, Vec2};
use safi_core::ecs::{Component, Entity, World};
use safi_core::range::within;
use safi_core::{AssetPath, LocalPlayers};
use serde::{Deserialize, Serialize};

use crate::Camera;

/// On a camera: it is the view of the player with this number, and is drawn only on that player's
/// machine. The views on one machine split its screen, unless they have [`ScreenArea`]s.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.PlayerView", path = "safi::PlayerView")]
pub struct PlayerView(pub u8);

impl PlayerView {
    /// Whether a camera is the view of a player on another machine.
    pub(crate) fn is_remote(world: &World, camera: Entity) -> bool {
        (world.get(camera)).is_some_and(|view: &Self| !LocalPlayers::of(world).contains(view.0))
    }
}

/// On a camera: it is drawn in a part of the picture, beside or over other cameras.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.ScreenArea", path = "safi::ScreenArea")]
#[serde(default)]
#[non_exhaustive]
pub struct ScreenArea {
    /// Its top left corner, from (0, 0) at the picture's top left to (1, 1).
    pub origin: Vec2,
    /// Its width and height, as shares of the picture's.
    pub size: Vec2,
    /// A higher one covers a lower one. A camera that has no area is under them all.
    pub order: i32,
}

impl ScreenArea {
    /// The whole picture.
    pub const FULL: Self = Self::new(Vec2::ZERO, Vec2::ONE);

    /// An area of order 0.
    pub const fn new(origin: Vec2, size: Vec2) -> Self {
        Self {
            origin,
            size,
            order: 0,
        }
    }

    /// The part of a split screen for `player`, counted from 0, of so many `players`. Two are side by
    /// side, and more are in rows, of which the last is stretched to fill the width.
    ///
    /// ```
    /// # use safi_visual::ScreenArea;
    /// let third = ScreenArea::split(2, 3);
    /// assert_eq!((third.origin.to_array(), third.size.to_array()), ([0.0, 0.5], [1.0, 0.5]));
    /// ```
    pub fn split(player: usize, players: usize) -> Self {
        let players = players.max(player.saturating_add(1));
        let columns = (players - 1).isqrt() + 1;
        let (row, rows) = (player / columns, players.div_ceil(columns));
        let cells = Vec2::new(columns.min(players - row * columns) as f32, rows as f32);
        Self::new(
            Vec2::new((player % columns) as f32, row as f32) / cells,
            cells.recip(),
        )
    }

    /// A camera's own area, or its share of the screen as a [`PlayerView`].
    pub fn of(world: &World, camera: Entity) -> Option<Self> {
        if let Some(&own) = world.get(camera) {
            return Some(own);
        }
        let own = (world.get::<PlayerView>(camera)?.0, camera);
        let views = world.read::<(Entity, &Camera, &PlayerView)>();
        let sharing = views.iter().filter(|&(other, lens, _)| {
            let is_placed = world.has::<Self>(other) || world.has::<RenderTexture>(other);
            lens.active && !is_placed && !PlayerView::is_remote(world, other)
        });
        let before = |(earlier, all), (other, _, view): (Entity, _, &PlayerView)| {
            (earlier + usize::from((view.0, other) < own), all + 1)
        };
        let (nth, count) = sharing.fold((0, 0), before);
        Some(Self::split(nth, count).with_order(-1))
    }

    /// Sets [`order`](Self::order).
    #[must_use]
    pub fn with_order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Turns a place in a picture of `view_size` into the place and the size that
    /// [`Camera::ray`](crate::Camera::ray) takes for this area. `None` if it is outside.
    pub fn locate(&self, place: Vec2, view_size: Vec2) -> Option<(Vec2, Vec2)> {
        let (place, size) = (place - self.origin * view_size, self.size * view_size);
        (place.cmpge(Vec2::ZERO).all() && place.cmplt(size).all()).then_some((place, size))
    }

    fn check(&self) -> Result<(), String> {
        let numbers = [
            ("origin.x", self.origin.x),
            ("origin.y", self.origin.y),
            ("size.x", self.size.x),
            ("size.y", self.size.y),
        ];
        (numbers.into_iter()).try_for_each(|(name, value)| within(name, value, 0.0..=1.0))
    }
}

impl Default for ScreenArea {
    /// An inset at the top right.
    fn default() -> Self {
        Self::new(Vec2::new(0.72, 0.03), Vec2::splat(0.26))
    }
}

/// On a camera: its picture is an image for materials, as on a monitor, and is not on the screen.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.RenderTexture", path = "safi::RenderTexture")]
#[serde(default)]
#[non_exhaustive]
pub struct RenderTexture {
    /// The path by which a [`Material`](crate::Material) names the picture, such as `safi:monitor`.
    pub path: AssetPath,
    /// In pixels, up to [`MAX_SIDE`](Self::MAX_SIDE) each way.
    pub size: UVec2,
}

impl RenderTexture {
    /// The most pixels along one side.
    pub const MAX_SIDE: u32 = 4096;

    /// A picture of this many pixels.
    pub fn new(path: impl Into<AssetPath>, width: u32, height: u32) -> Self {
        Self {
            path: path.into(),
            size: UVec2::new(width, height),
        }
    }

    fn check(&self) -> Result<(), String> {
        within("size.x", self.size.x as f32, 1.0..=Self::MAX_SIDE as f32)?;
        within("size.y", self.size.y as f32, 1.0..=Self::MAX_SIDE as f32)
    }
}

impl Default for RenderTexture {
    fn default() -> Self {
        Self::new("safi:camera", 512, 512)
    }
}

/// Puts an entity and its descendants on one of 32 layers. Anything else is on layer 0.
///
/// [`CameraLayers`] hides layers from a camera, and a [`Decal`](crate::Decal) lands only on its own.
/// Lights and shadows take no notice of them.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.RenderLayer", path = "safi::RenderLayer")]
pub struct RenderLayer(pub u8);

impl RenderLayer {
    fn check(&self) -> Result<(), String> {
        within("the layer", self.0.into(), 0.0..=31.0)
    }
}

/// On a camera: the [`RenderLayer`]s that it shows. A camera without this shows all.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.CameraLayers", path = "safi::CameraLayers")]
#[non_exhaustive]
pub enum CameraLayers {
    /// Every layer but these.
    Except(Vec<u8>),
    /// These alone.
    Only(Vec<u8>),
}

impl CameraLayers {
    /// Every layer but these.
    pub fn except(layers: impl Into<Vec<u8>>) -> Self {
        Self::Except(layers.into())
    }

    /// These alone.
    pub fn only(layers: impl Into<Vec<u8>>) -> Self {
        Self::Only(layers.into())
    }

    /// A bit for each layer that is shown.
    pub(crate) fn mask(&self) -> u32 {
        let (Self::Except(layers) | Self::Only(layers)) = self;
        let named = (layers.iter()).fold(0, |bits, &nth| bits | 1u32.unbounded_shl(nth.into()));
        match self {
            Self::Except(_) => !named,
            Self::Only(_) => named,
        }
    }

    fn check(&self) -> Result<(), String> {
        let (Self::Except(layers) | Self::Only(layers)) = self;
        layers.iter().try_for_each(|&nth| RenderLayer(nth).check())
    }
}

impl Default for CameraLayers {
    fn default() -> Self {
        Self::except([1])
    }
}
