//! What gizmos have drawn, as plain data.

use glam::Vec3;
use safi_ecs::Entity;

/// A colour in sRGB, with an opacity that is not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GizmoColor([u8; 4]);

impl GizmoColor {
    /// Near white.
    pub const WHITE: Self = Self::hex(0xf2f4f8);
    /// Red.
    pub const RED: Self = Self::hex(0xf26d6d);
    /// The colour of lights and sensors.
    pub const AMBER: Self = Self::hex(0xf2b84b);
    /// The colour of dynamic bodies.
    pub const GREEN: Self = Self::hex(0x52c985);
    /// The colour of fixed and kinematic bodies.
    pub const CYAN: Self = Self::hex(0x7fd8f0);
    /// Blue.
    pub const BLUE: Self = Self::hex(0x62a0ff);
    /// The colour of cameras.
    pub const VIOLET: Self = Self::hex(0xb79cff);

    /// An opaque colour, written `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r, g, b, u8::MAX])
    }

    /// The same colour with an opacity from 0 to 1.
    #[must_use]
    pub const fn with_alpha(mut self, alpha: f32) -> Self {
        self.0[3] = (alpha * 255.0 + 0.5) as u8;
        self
    }

    /// Red, green, blue and opacity.
    pub const fn to_bytes(self) -> [u8; 4] {
        self.0
    }
}

/// The symbol on a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GizmoIcon {
    /// A plain point.
    Point,
    /// A light bulb.
    Light,
    /// A torch.
    SpotLight,
    /// The sun.
    Sun,
    /// A camera.
    Camera,
    /// A loudspeaker.
    Sound,
    /// A chain's link.
    Link,
    /// A letter, a digit, or any other character in the tool's fonts.
    Char(char),
    /// Sparkles.
    Particles,
    /// A sticker.
    Decal,
}

/// A segment in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoLine {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Its colour.
    pub color: GizmoColor,
    /// Whether it shows through what is in front of it.
    pub on_top: bool,
}

/// An icon of a fixed size on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoMarker {
    /// What a click on it selects.
    pub entity: Entity,
    /// Where it is in the world.
    pub position: Vec3,
    /// Its symbol.
    pub icon: GizmoIcon,
    /// Its colour.
    pub color: GizmoColor,
}

/// What [`Gizmo::draw`](crate::gizmo::Gizmo::draw) adds to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GizmoDrawing {
    /// The lines.
    pub lines: Vec<GizmoLine>,
    /// The markers.
    pub markers: Vec<GizmoMarker>,
}

impl GizmoDrawing {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.markers.clear();
    }
}
