//! The scenes and the measurements, shared by both engines' programs.

pub mod dungeon;
pub mod knights;

use std::path::PathBuf;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

pub const WIDTH: u32 = 1920;
pub const HEIGHT: u32 = 1080;
pub const WARM_UP_FRAMES: u32 = 60;
pub const TIMED_FRAMES: u32 = 400;
pub const FRAME_SECONDS: f32 = 1.0 / 60.0;

pub const SUN_LUX: f32 = 2.6;
pub const SUN_DIRECTION: [f32; 3] = [0.45, -0.75, -0.5];
pub const AMBIENT_NITS: f32 = 0.3;
pub const CASCADES: u32 = 4;
pub const SHADOW_RESOLUTION: u32 = 2048;

pub const CUBE_COLOR: [f32; 3] = [0.85, 0.55, 0.3];
pub const GROUND_COLOR: [f32; 3] = [0.3, 0.5, 0.3];
pub const GROUND_SIZE: [f32; 3] = [84.0, 0.2, 54.0];
pub const FOX: &str = "Fox.glb";
pub const FOX_SCALE: f32 = 0.01;
pub const HELMET: &str = "FlightHelmet/FlightHelmet.gltf";

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    CubesMoving,
    CubesStaticShadows,
    Foxes,
    FirstFrame,
    Dungeon,
    DungeonOver,
    DungeonBig,
    DungeonWalk,
    DungeonLit,
    DungeonHigh,
    DungeonSplit,
    Particles,
    Knights,
    /// This many characters in a dungeon, which chase a target or only walk about.
    Agents(usize),
    Walkers(usize),
    /// New kinds of material and effect keep coming, and frames go on while they compile, or wait.
    NewShaders {
        waits: bool,
    },
}

impl Scene {
    pub const NAMED: [(&str, Self); 19] = [
        ("dungeon", Self::Dungeon),
        ("dungeon_over", Self::DungeonOver),
        ("dungeon_big", Self::DungeonBig),
        ("dungeon_walk", Self::DungeonWalk),
        ("dungeon_lit", Self::DungeonLit),
        ("dungeon_high", Self::DungeonHigh),
        ("dungeon_split", Self::DungeonSplit),
        ("particles", Self::Particles),
        ("cubes_moving", Self::CubesMoving),
        ("cubes_static_shadows", Self::CubesStaticShadows),
        ("new_shaders", Self::NewShaders { waits: false }),
        ("new_shaders_waiting", Self::NewShaders { waits: true }),
        ("knights", Self::Knights),
        ("agents_100", Self::Agents(100)),
        ("agents_300", Self::Agents(300)),
        ("agents_1000", Self::Agents(1000)),
        ("walkers_300", Self::Walkers(300)),
        ("foxes", Self::Foxes),
        ("first_frame", Self::FirstFrame),
    ];

    /// Those that are not drawn run on any machine.
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Knights | Self::Agents(_) | Self::Walkers(_))
    }

    /// The rooms along each side, if it is a dungeon.
    pub fn rooms(self) -> Option<i32> {
        match self {
            Self::Dungeon | Self::DungeonOver | Self::DungeonWalk => Some(32),
            Self::DungeonLit | Self::DungeonHigh | Self::DungeonSplit => Some(32),
            Self::DungeonBig => Some(100),
            _ => None,
        }
    }

    pub fn camera_moves(self) -> bool {
        self.camera(0) != self.camera(1)
    }

    /// The camera's position and target. Over the resting cubes it circles.
    pub fn camera(self, frame: u32) -> ([f32; 3], [f32; 3]) {
        let (sin, cos) = (frame as f32 * 0.0004).sin_cos();
        match self {
            Self::CubesMoving | Self::Particles => ([0.0, 220.0, 300.0], [0.0; 3]),
            Self::CubesStaticShadows => ([300.0 * sin, 220.0, 300.0 * cos], [0.0; 3]),
            Self::Foxes => ([0.0, 34.0, 62.0], [0.0, 0.0, 4.0]),
            Self::NewShaders { .. } => ([0.0, 3.0, 9.0], [0.0; 3]),
            Self::FirstFrame => ([0.5, 0.5, 1.0], [0.0, 0.35, 0.0]),
            Self::DungeonOver => dungeon::camera(true, frame),
            Self::DungeonWalk => dungeon::walking_camera(frame),
            _ => dungeon::camera(false, frame),
        }
    }

    /// Where the first and the last shadow map end, if there are shadows.
    pub fn shadow_distances(self) -> Option<(f32, f32)> {
        match self {
            Self::CubesMoving | Self::Particles | Self::FirstFrame => None,
            Self::CubesStaticShadows => Some((280.0, 520.0)),
            Self::Foxes => Some((55.0, 110.0)),
            Self::DungeonOver => Some((55.0, 150.0)),
            _ => Some((10.0, 150.0)),
        }
    }
}

/// The places of 100,000 cubes of one metre.
pub fn cubes() -> impl Iterator<Item = [f32; 3]> {
    (0..100_000).map(|n| {
        let cell = [n % 100, n / 10_000, n / 100 % 100].map(|at| at as f32);
        [cell[0] - 49.5, cell[1] - 4.5, cell[2] - 49.5].map(|at| at * 2.5)
    })
}

/// The places of 1,000 foxes, and how many seconds into its run each one starts.
pub fn foxes() -> impl Iterator<Item = ([f32; 3], f32)> {
    (0..1000).map(|n| {
        let (x, z) = ((n % 40) as f32 - 19.5, (n / 40) as f32 - 12.0);
        ([x * 2.0, 0.1, z * 2.0], (n % 97) as f32 / 100.0)
    })
}

/// One run of one engine: `SCENE MODELS PICTURE LAUNCH_MICROS SET_UP`.
#[derive(Clone)]
pub struct Job {
    pub scene: Scene,
    pub models: PathBuf,
    pub picture: PathBuf,
    launched: u128,
    /// Which of an engine's candidate set-ups to use.
    #[allow(dead_code, reason = "only Bevy has more than one")]
    pub set_up: u32,
}

impl Job {
    pub fn parse(arguments: &[String]) -> Option<Self> {
        let [scene, models, picture, launched, set_up] = arguments else {
            return None;
        };
        Some(Self {
            scene: Scene::NAMED.iter().find(|(name, _)| name == scene)?.1,
            models: std::path::absolute(models).ok()?,
            picture: picture.into(),
            launched: launched.parse().ok()?,
            set_up: set_up.parse().ok()?,
        })
    }

    pub fn ms_since_launch(&self) -> f64 {
        (now_micros() - self.launched) as f64 / 1e3
    }
}

pub fn now_micros() -> u128 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    now.expect("the clock is past 1970").as_micros()
}

/// Runs the frames, and prints each figure as `name value`.
pub fn time_frames(mut frame: impl FnMut()) {
    (0..WARM_UP_FRAMES).for_each(|_| frame());
    let (start, cpu_start) = (Instant::now(), cpu_ms());
    (0..TIMED_FRAMES).for_each(|_| frame());
    let frames = f64::from(TIMED_FRAMES);
    println!("time {}", start.elapsed().as_secs_f64() * 1e3 / frames);
    println!("cpu {}", (cpu_ms() - cpu_start) / frames);
    println!("memory {}", peak_mib());
}

fn read_proc(name: &str) -> String {
    std::fs::read_to_string(format!("/proc/self/{name}")).expect("these benchmarks need Linux")
}

/// User and system time of all threads, which the kernel counts in hundredths of a second.
fn cpu_ms() -> f64 {
    let stat = read_proc("stat");
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks = fields.skip(11).take(2).flat_map(str::parse::<f64>);
    ticks.sum::<f64>() * 10.0
}

/// Sandboxed kernels report no peak, and then the present size stands in for it.
fn peak_mib() -> f64 {
    let status = read_proc("status");
    let kib = |name: &str| {
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        line.split_whitespace().next()?.parse::<f64>().ok()
    };
    kib("VmHWM:").or_else(|| kib("VmRSS:")).unwrap_or(f64::NAN) / 1024.0
}

/// A fingerprint of a picture's brightness, from a sample of its RGBA pixels.
pub fn brightness(pixels: &[u8]) -> u64 {
    let sample = pixels.chunks_exact(4).step_by(101);
    sample.map(|pixel| u64::from(pixel[1])).sum()
}
