//! Pictures, text and bars that stand in the world and face each camera.

use glam::{Vec2, Vec3};
use safi_core::ecs::Component;
use safi_core::range::{positive, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::Color;

/// A rectangle that turns to each camera. It takes the entity's [`Material`](crate::Material) and
/// [`Color`] as a shape would, and casts no shadow.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Billboard", path = "safi::Billboard")]
#[serde(default)]
#[non_exhaustive]
pub struct Billboard {
    /// Its width and height, in metres.
    pub size: Vec2,
    /// Whether it turns only about the vertical, as a tree should.
    pub upright: bool,
}

impl Billboard {
    /// One that is always seen flat on.
    pub fn new(width: f32, height: f32) -> Self {
        Self {
            size: Vec2::new(width, height),
            upright: false,
        }
    }

    /// Sets [`upright`](Self::upright).
    #[must_use]
    pub fn upright(self) -> Self {
        Self {
            upright: true,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("size.x", self.size.x)?;
        zero_or_more("size.y", self.size.y)
    }
}

impl Default for Billboard {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

/// Text that stands on a point near its entity, in each view, and is the same size at any distance.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.WorldText", path = "safi::WorldText")]
#[serde(default)]
#[non_exhaustive]
pub struct WorldText {
    /// `\n` starts a line.
    pub text: String,
    /// Its height in points.
    pub size: f32,
    /// It has a dark shadow too.
    pub color: Color,
    /// From the entity to the point, in metres along the world's axes.
    pub offset: Vec3,
    /// Whether it shows through what is in front of the point.
    pub on_top: bool,
    /// Metres from the camera at which it has faded out.
    pub range: f32,
}

impl WorldText {
    /// White text, on a point this far above the entity.
    pub fn new(text: impl Into<String>, height: f32) -> Self {
        Self {
            text: text.into(),
            size: 18.0,
            color: Color::WHITE,
            offset: Vec3::Y * height,
            on_top: false,
            range: 100.0,
        }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`on_top`](Self::on_top).
    #[must_use]
    pub fn on_top(self) -> Self {
        Self {
            on_top: true,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("size", self.size)?;
        positive("range", self.range)?;
        self.color.check()
    }
}

impl Default for WorldText {
    fn default() -> Self {
        Self::new("Text", 1.0)
    }
}

/// A bar, as for health, that hangs from a point near its entity. It is placed as a [`WorldText`]
/// is, and so lies just under one that has the same `offset`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.WorldBar", path = "safi::WorldBar")]
#[serde(default)]
#[non_exhaustive]
pub struct WorldBar {
    /// How full it is. Below 0 is empty, and above 1 is full.
    pub fill: f32,
    /// Its width and height, in points.
    pub size: Vec2,
    /// Of the full part.
    pub color: Color,
    /// Of the rest, and of a thin border.
    pub background: Color,
    /// From the entity to the point, in metres along the world's axes.
    pub offset: Vec3,
    /// Whether it shows through what is in front of the point.
    pub on_top: bool,
    /// Metres from the camera at which it has faded out.
    pub range: f32,
}

impl WorldBar {
    /// A green bar, on a point this far above the entity.
    pub fn new(fill: f32, height: f32) -> Self {
        Self {
            fill,
            size: Vec2::new(60.0, 6.0),
            color: Color::GREEN,
            background: Color::BLACK.with_alpha(0.85),
            offset: Vec3::Y * height,
            on_top: false,
            range: 100.0,
        }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`on_top`](Self::on_top).
    #[must_use]
    pub fn on_top(self) -> Self {
        Self {
            on_top: true,
            ..self
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("size.x", self.size.x)?;
        zero_or_more("size.y", self.size.y)?;
        positive("range", self.range)?;
        self.color.check().and(self.background.check())
    }
}

impl Default for WorldBar {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}
