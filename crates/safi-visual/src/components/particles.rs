//! Fire, smoke, sparks and the like.

use glam::{UVec2, Vec3};
use safi_core::AssetPath;
use safi_core::ecs::Component;
use safi_core::range::{within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::{Color, DrawParticles, EmitterShape, LifeCurve, ParticleBlend};

/// Sends particles up its entity's +Y. The entity's scale multiplies every length.
///
/// A particle is a function of its seed and the game time, worked out on the GPU as it is drawn. So
/// they freeze, rewind and replay with the game, and no particle is stored. A change to any field
/// but `emitting` applies to those in flight too.
///
/// ```
/// # use safi_visual::{Color, Particles};
/// let mut snow = Particles::stream(500.0, 8.0).with_colors([Color::WHITE]).with_sizes([0.04]);
/// (snow.speed, snow.turbulence) = (-1.0, 0.3);
/// ```
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, name = "safi.Particles", path = "safi::Particles")]
#[serde(default)]
#[non_exhaustive]
pub struct Particles {
    /// Off, it lets those in flight live on. Turned on again, it starts anew, with its burst.
    pub emitting: bool,
    /// Particles a second, in a steady stream.
    pub rate: f32,
    /// Particles at once, as it starts.
    pub burst: u32,
    /// Seconds from one burst to the next. At 0 there is only one.
    pub burst_interval: f32,
    /// The longest that one lives, in seconds.
    pub lifetime: f32,
    /// Up to this share is taken off each one's life, speed and size.
    pub variation: f32,
    /// Where they are born.
    pub shape: EmitterShape,
    /// Metres a second along +Y.
    pub speed: f32,
    /// How far from +Y they may head. At 180 they go every way.
    pub spread_degrees: f32,
    /// Metres a second away from the shape's middle. Below 0 they are drawn to it.
    pub outward_speed: f32,
    /// A steady force, as an acceleration in the world. It is also the wind.
    pub gravity: Vec3,
    /// The rate at which the air slows them, per second.
    pub drag: f32,
    /// How far they wander, in metres.
    pub turbulence: f32,
    /// How fast they circle the entity's Y, a second.
    pub swirl_degrees: f32,
    /// The fastest that one turns, a second. At 0 all are upright.
    pub spin_degrees: f32,
    /// One to eight widths in metres, evenly spaced from birth to death.
    pub sizes: Vec<f32>,
    /// One to eight colours and opacities, likewise.
    pub colors: Vec<Color>,
    /// Multiplies the colours. Above 1 they can [`Bloom`](crate::Bloom).
    pub brightness: f32,
    /// How they are added to the picture.
    pub blend: ParticleBlend,
    /// They fade out within this many metres in front of a surface, which hides the line where they
    /// would cut it.
    pub softness: f32,
    /// Above 0, each is a ribbon along this many seconds of its way.
    pub trail: f32,
    /// The path of an image. With none, each is a soft round spot.
    pub texture: AssetPath,
    /// The columns and rows of an image that is played over each one's life.
    pub frames: UVec2,
    /// Whether those in flight move with the entity. If not, it leaves them behind.
    pub attached: bool,
    /// Whether it begins as if it had long been emitting, as a torch in a new level should.
    pub prewarm: bool,
    /// Despawns the entity once no more will come and the last has died. A stream waits until it is
    /// turned off, and a single burst until it has been on.
    pub despawn_when_done: bool,
    /// Decides all that is random. At 0, each entity and each start has its own.
    pub seed: u32,
    /// Any change of it starts the emitter anew, as [`restart`](Self::restart) does.
    pub restarts: u32,
}

impl Particles {
    /// A small fountain of this many a second, which fade as they age.
    pub fn stream(rate: f32, lifetime: f32) -> Self {
        Self {
            emitting: true,
            rate,
            burst: 0,
            burst_interval: 0.0,
            lifetime,
            variation: 0.3,
            shape: EmitterShape::Point,
            speed: 2.0,
            spread_degrees: 20.0,
            outward_speed: 0.0,
            gravity: Vec3::ZERO,
            drag: 0.0,
            turbulence: 0.0,
            swirl_degrees: 0.0,
            spin_degrees: 0.0,
            sizes: vec![0.15],
            colors: vec![Color::WHITE, Color::WHITE.with_alpha(0.0)],
            brightness: 1.0,
            blend: ParticleBlend::Additive,
            softness: 0.0,
            trail: 0.0,
            texture: AssetPath::default(),
            frames: UVec2::ONE,
            attached: false,
            prewarm: false,
            despawn_when_done: false,
            seed: 0,
            restarts: 0,
        }
    }

    /// This many at once, in every direction.
    pub fn burst(count: u32, lifetime: f32) -> Self {
        Self {
            burst: count,
            spread_degrees: 180.0,
            ..Self::stream(0.0, lifetime)
        }
    }

    /// A camp fire's flames, about a metre high.
    pub fn fire() -> Self {
        let colors = [
            (0xffd040, 0.0),
            (0xffa018, 0.35),
            (0xe85808, 0.25),
            (0x801808, 0.0),
        ];
        Self {
            shape: EmitterShape::Disc { radius: 0.22 },
            speed: 0.6,
            spread_degrees: 8.0,
            outward_speed: -0.15,
            gravity: Vec3::Y * 1.8,
            turbulence: 0.07,
            sizes: vec![0.35, 0.42, 0.25, 0.06],
            colors: (colors.map(|(rgb, alpha)| Color::hex(rgb).with_alpha(alpha))).into(),
            brightness: 1.2,
            softness: 0.15,
            prewarm: true,
            ..Self::stream(110.0, 0.9)
        }
    }

    /// A column of grey smoke.
    pub fn smoke() -> Self {
        Self {
            shape: EmitterShape::Sphere { radius: 0.15 },
            speed: 0.9,
            spread_degrees: 12.0,
            gravity: Vec3::new(0.12, 0.1, 0.0),
            drag: 0.3,
            turbulence: 0.2,
            sizes: vec![0.4, 1.1, 1.8],
            colors: ([0.0, 0.3, 0.2, 0.08, 0.0].map(|alpha| Color::GRAY.with_alpha(alpha))).into(),
            blend: ParticleBlend::Lit,
            softness: 0.5,
            prewarm: true,
            ..Self::stream(16.0, 4.0)
        }
    }

    /// A glowing streak that a moving entity leaves behind, as a rocket does.
    pub fn exhaust() -> Self {
        let colors = [
            (0xffe090, 0.9),
            (0xff7018, 0.6),
            (0x605850, 0.3),
            (0x505050, 0.0),
        ];
        Self {
            speed: 0.3,
            spread_degrees: 180.0,
            gravity: Vec3::Y * 0.4,
            turbulence: 0.04,
            sizes: vec![0.14, 0.25, 0.45],
            colors: (colors.map(|(rgb, alpha)| Color::hex(rgb).with_alpha(alpha))).into(),
            blend: ParticleBlend::Alpha,
            brightness: 1.5,
            ..Self::stream(200.0, 0.7)
        }
    }

    /// One burst of falling sparks.
    pub fn sparks() -> Self {
        Self {
            variation: 0.7,
            speed: 7.0,
            gravity: Vec3::NEG_Y * 9.8,
            drag: 1.5,
            sizes: vec![0.05, 0.02],
            colors: vec![
                Color::hex(0xfff0b0),
                Color::ORANGE,
                Color::RED.with_alpha(0.0),
            ],
            brightness: 6.0,
            trail: 0.08,
            ..Self::burst(80, 1.0)
        }
    }

    /// Sets [`sizes`](Self::sizes).
    #[must_use]
    pub fn with_sizes(self, sizes: impl Into<Vec<f32>>) -> Self {
        let sizes = sizes.into();
        Self { sizes, ..self }
    }

    /// Sets [`colors`](Self::colors).
    #[must_use]
    pub fn with_colors(self, colors: impl Into<Vec<Color>>) -> Self {
        let colors = colors.into();
        Self { colors, ..self }
    }

    /// Sets [`despawn_when_done`](Self::despawn_when_done).
    #[must_use]
    pub fn then_despawn(self) -> Self {
        Self {
            despawn_when_done: true,
            ..self
        }
    }

    /// Turns it on and starts it anew, with its burst, as for each shot of a gun. Those in flight
    /// live on.
    pub fn restart(&mut self) {
        (self.emitting, self.restarts) = (true, self.restarts.wrapping_add(1));
    }

    /// Whether it goes on for as long as it is `emitting`.
    pub(crate) fn repeats(&self) -> bool {
        self.rate > 0.0 || self.burst > 0 && self.burst_interval > 0.0
    }

    /// The lifetime, made safe to count with.
    pub(crate) fn life(&self) -> f64 {
        match self.lifetime > 0.0 {
            true => self.lifetime.min(LONGEST_LIFE).into(),
            false => 0.0,
        }
    }

    fn check(&self) -> Result<(), String> {
        let unsigned = [
            ("rate", self.rate),
            ("burst_interval", self.burst_interval),
            ("the shape's size", self.shape.half_size().min_element()),
            ("drag", self.drag),
            ("turbulence", self.turbulence),
            ("brightness", self.brightness),
            ("softness", self.softness),
            ("trail", self.trail),
        ];
        let sizes = self.sizes.iter().map(|&size| ("a size", size));
        (unsigned.into_iter().chain(sizes))
            .try_for_each(|(name, value)| zero_or_more(name, value))?;
        within("lifetime", self.lifetime, 0.0..=LONGEST_LIFE)?;
        within("variation", self.variation, 0.0..=1.0)?;
        within("spread_degrees", self.spread_degrees, 0.0..=180.0)?;
        within("frames.x", self.frames.x as f32, 1.0..=256.0)?;
        within("frames.y", self.frames.y as f32, 1.0..=256.0)?;
        let lengths = 1.0..=LifeCurve::<f32>::MAX_LEN as f32;
        within(
            "the number of sizes",
            self.sizes.len() as f32,
            lengths.clone(),
        )?;
        within("the number of colors", self.colors.len() as f32, lengths)?;
        let bursts = match self.burst_interval {
            0.0 => 1.0,
            interval => (self.lifetime / interval).ceil(),
        };
        let alive = (self.rate * self.lifetime).max(bursts * self.burst as f32);
        within(
            "the number alive",
            alive,
            0.0..=DrawParticles::MAX_COUNT as f32,
        )?;
        self.colors.iter().try_for_each(Color::check)
    }
}

const LONGEST_LIFE: f32 = 3600.0;

impl Default for Particles {
    fn default() -> Self {
        Self::stream(50.0, 1.5).with_colors([Color::YELLOW, Color::RED.with_alpha(0.0)])
    }
}
