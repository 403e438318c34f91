//! Particles as a formula: each one's place follows from its number and its age.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, UVec2, Vec3, Vec4};
use safi_model::Image;
use serde::{Deserialize, Serialize};

/// The particles that one emitter has alive. They come in equal waves, and a stream's waves have
/// one each. Nothing is kept between frames, so any moment can be drawn at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawParticles {
    /// With a particle's number, decides all that is random about it.
    pub seed: u32,
    /// The number of the oldest wave to draw.
    pub first_wave: u32,
    /// Its age in seconds.
    pub first_age: f32,
    /// How many waves to draw.
    pub waves: u32,
    /// Particles in each.
    pub per_wave: u32,
    /// Seconds from one to the next.
    pub interval: f32,
    /// Where the emitter has been, oldest first, among
    /// [`emitter_poses`](crate::DrawList::emitter_poses). Nothing is drawn without one.
    pub path: Range<usize>,
    /// Multiplies every length.
    pub scale: f32,
    /// The longest life, in seconds.
    pub lifetime: f32,
    /// Up to this share is taken off each one's life, speed and size.
    pub variation: f32,
    /// Where they are born.
    pub shape: EmitterShape,
    /// Metres a second along the emitter's +Y.
    pub speed: f32,
    /// The half-angle of the cone that they leave in, in radians.
    pub spread: f32,
    /// Metres a second away from the shape's middle.
    pub outward_speed: f32,
    /// An acceleration in the world.
    pub gravity: Vec3,
    /// The rate at which speed decays, per second.
    pub drag: f32,
    /// How far they wander, in metres.
    pub turbulence: f32,
    /// Radians a second round the emitter's Y.
    pub swirl: f32,
    /// The fastest that one turns, in radians a second. At 0 all are upright.
    pub spin: f32,
    /// Their width in metres.
    pub sizes: LifeCurve<f32>,
    /// Linear RGBA, which may exceed 1.
    pub colors: LifeCurve<Vec4>,
    /// sRGB, with opacity in alpha. `None` is a soft round spot.
    pub image: Option<Arc<Image>>,
    /// The columns and rows of an image that is played over each one's life.
    pub frames: UVec2,
    /// How they are added to the picture.
    pub blend: ParticleBlend,
    /// They fade out within this many metres in front of a surface.
    pub softness: f32,
    /// Each is drawn as a ribbon along this many seconds of its way.
    pub trail: f32,
    /// Their render layer.
    pub layer: u8,
}

impl DrawParticles {
    /// The most that one draws.
    pub const MAX_COUNT: u32 = 1_000_000;
}

impl Default for DrawParticles {
    /// One white, still particle that has just been born, at the list's first emitter pose.
    fn default() -> Self {
        Self {
            seed: 0,
            first_wave: 0,
            first_age: 0.0,
            waves: 1,
            per_wave: 1,
            interval: 1.0,
            path: 0..1,
            scale: 1.0,
            lifetime: 1.0,
            variation: 0.0,
            shape: EmitterShape::Point,
            speed: 0.0,
            spread: 0.0,
            outward_speed: 0.0,
            gravity: Vec3::ZERO,
            drag: 0.0,
            turbulence: 0.0,
            swirl: 0.0,
            spin: 0.0,
            sizes: LifeCurve::new([1.0]),
            colors: LifeCurve::new([Vec4::ONE]),
            image: None,
            frames: UVec2::ONE,
            blend: ParticleBlend::default(),
            softness: 0.0,
            trail: 0.0,
            layer: 0,
        }
    }
}

/// Where an emitter was. A particle starts from the pose that it had at the particle's birth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EmitterPose {
    /// How many seconds ago.
    pub age: f32,
    /// In the world.
    pub position: Vec3,
    /// In the world.
    pub rotation: Quat,
}

/// Up to eight values, evenly spaced from a particle's birth to its death, with straight lines between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LifeCurve<T> {
    values: [T; 8],
    len: usize,
}

impl<T: Copy + Default> LifeCurve<T> {
    /// How many values it can have.
    pub const MAX_LEN: usize = 8;

    /// Any past the eighth are left out. With none, it is the default value throughout.
    pub fn new(values: impl IntoIterator<Item = T>) -> Self {
        let mut curve = Self {
            values: Default::default(),
            len: 1,
        };
        for (nth, value) in values.into_iter().take(Self::MAX_LEN).enumerate() {
            (curve.values[nth], curve.len) = (value, nth + 1);
        }
        curve
    }

    /// The values, of which there is at least one.
    pub fn values(&self) -> &[T] {
        &self.values[..self.len]
    }
}

/// The space round an emitter in which particles are born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EmitterShape {
    /// The emitter's own place.
    #[default]
    Point,
    /// Anywhere in a ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// Anywhere on a disc that faces +Y.
    Disc {
        /// In metres.
        radius: f32,
    },
    /// On that disc's edge.
    Ring {
        /// In metres.
        radius: f32,
    },
    /// Anywhere in a box.
    Cuboid {
        /// In metres.
        size: Vec3,
    },
}

impl EmitterShape {
    /// Half the size of the box that holds it.
    pub fn half_size(self) -> Vec3 {
        match self {
            Self::Point => Vec3::ZERO,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Disc { radius } | Self::Ring { radius } => Vec3::new(radius, 0.0, radius),
            Self::Cuboid { size } => size / 2.0,
        }
    }
}

/// How particles are added to the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParticleBlend {
    /// They add their light to what is behind them, as fire and sparks do.
    #[default]
    Additive,
    /// They cover it, and give off their own light.
    Alpha,
    /// They cover it, and are lit by the scene, as smoke and dust are.
    Lit,
}
