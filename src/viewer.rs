//! The viewer: a model on a turntable, beside a cube that waits in mid-air.

mod recorded;

use std::path::{Path, PathBuf};

use safi_assets::{AnimationPlayer, Assets, Bounds, Camera, Color, Material, Model, ModelData};
use safi_core::ecs::{Component, Query, World};
use safi_core::glam::{Quat, Vec3, vec3};
use safi_core::{AssetPath, Dt, Name, Phase, Shape, Transform};
use safi_physics::Body;
use safi_scene::{Replay, Scene};
use serde::{Deserialize, Serialize};

use crate::platform::EarlyGpu;
use crate::{App, Error, Result, RunOptions};

/// The longest side of every model, in metres.
const MODEL_SIZE: f32 = 2.0;
pub(crate) const CUBE: &str = "Falling Cube";

/// The app behind `safi view`.
///
/// ```no_run
/// safi::Viewer::new().file("fox.glb").app()?.run()?;
/// # Ok::<(), safi::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Viewer {
    file: Option<PathBuf>,
    bare: bool,
}

impl Viewer {
    /// A viewer of the built-in demo.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens this model or scene file instead.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Leaves out the ground and the cube.
    pub fn bare(mut self, bare: bool) -> Self {
        self.bare = bare;
        self
    }

    /// Reads the file while the GPU opens, and runs to the end.
    pub fn run_with(self, options: RunOptions) -> Result<()> {
        let mut gpu = EarlyGpu::default();
        if options.needs_gpu() {
            gpu.start();
        }
        let mut app = self.app_for(&options)?;
        app.settings.gpu = gpu;
        app.run_with(options)
    }

    /// Reads the file, and gives an app that shows it, to which you can add systems.
    pub fn app(self) -> Result<App> {
        self.app_in(".".into())
    }

    fn app_in(self, root: PathBuf) -> Result<App> {
        let showroom = Showroom { bare: self.bare };
        let mut app = App::new().assets(root).add_system(Phase::Game, spin);
        app.settings.showroom = Some(showroom);
        let path = match self.file {
            Some(file) if is_scene(&file) => return Ok(app.scene(file)),
            Some(file) if Replay::open(&file).is_ok() => {
                let file = file.display();
                let advice = format!("{file} is a recording: play it with `--replay {file}`");
                return Err(Error::Usage(advice));
            }
            Some(file) => AssetPath::from(file),
            None => Model::demo().path,
        };
        let world = app.engine.world_mut();
        let model = Assets::of(world).model(path.clone())?;
        showroom.spawn(world, path, &model)?;
        Ok(app)
    }
}

/// Whether a file is to be read as a scene, not as a model.
pub(crate) fn is_scene(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
}

/// Turns an entity about the vertical while the game plays.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(path = "safi::viewer::Spin")]
#[serde(default)]
struct Spin {
    /// Radians a second.
    speed: f32,
}

impl Default for Spin {
    fn default() -> Self {
        Self { speed: 0.4 }
    }
}

fn spin(dt: Dt, mut spinners: Query<(&mut Transform, &Spin)>) {
    for (mut transform, spin) in &mut spinners {
        transform.rotate_y(spin.speed * dt.seconds());
    }
}

/// What the viewer puts around a model.
#[derive(Clone, Copy)]
pub(crate) struct Showroom {
    bare: bool,
}

impl Showroom {
    /// The showroom as a scene, which can replace the open one through a frame.
    pub(crate) fn scene(self, path: AssetPath, model: &ModelData) -> Result<Scene> {
        const NAME: &str = "untitled.scene.json";
        let mut world = World::new();
        self.spawn(&mut world, path, model)?;
        Ok(Scene::parse(safi_scene::scene_text(&world, NAME)?, NAME)?)
    }

    fn spawn(self, world: &mut World, path: AssetPath, data: &ModelData) -> Result<()> {
        let (placement, size) = standing(data.bounds());
        let name = model_name(&path);
        let model = world.spawn((name, Model::new(path), placement));
        if !data.clips.is_empty() {
            world.insert(model, AnimationPlayer::default())?;
        }
        let turntable = (Name::new("Turntable"), Transform::IDENTITY, Spin::default());
        let turntable = world.spawn(turntable);
        world.set_parent(model, Some(turntable))?;

        let (target, distance) = match self.bare {
            true => (Vec3::Y * size.y / 2.0, size.length().max(1.0) * 1.35),
            false => (vec3(0.7, 2.05, 0.0), 6.7),
        };
        let eye = target + vec3(0.26, 0.12, 0.95).normalize() * distance;
        let view = Transform::from_position(eye).looking_at(target);
        world.spawn((Name::new("Camera"), Camera::perspective(45.0), view));
        if !self.bare {
            spawn_ground_and_cube(world);
        }
        Ok(())
    }
}

pub(crate) fn model_name(path: &AssetPath) -> Name {
    match Path::new(path.as_str()).file_stem() {
        Some(stem) if path.is_file() => Name::new(stem.to_string_lossy()),
        _ => Name::new("Demo"),
    }
}

/// The transform that stands a model on the origin at [`MODEL_SIZE`], and its size then.
fn standing(bounds: Option<Bounds>) -> (Transform, Vec3) {
    let Some(bounds) = bounds else {
        return (Transform::IDENTITY, Vec3::ZERO);
    };
    let scale = MODEL_SIZE / bounds.size().max_element();
    let scale = if scale.is_normal() { scale } else { 1.0 };
    // A flat model would flicker in the ground.
    let lift = if bounds.size().y * scale < 0.002 {
        0.002
    } else {
        0.0
    };
    let position = Vec3::Y * lift - bounds.center().with_y(bounds.min.y) * scale;
    match position.is_finite() {
        true => (
            Transform::from_position(position).with_scale(Vec3::splat(scale)),
            bounds.size() * scale,
        ),
        false => (Transform::IDENTITY, Vec3::ZERO),
    }
}

fn spawn_ground_and_cube(world: &mut World) {
    let matte = |roughness| Material::default().with_roughness(roughness);
    world.spawn((
        Name::new("Ground"),
        Transform::at(0.0, -0.1, 0.0),
        Shape::cylinder(7.0, 0.2),
        Color::hex(0xb3aa9c),
        matte(0.9),
        Body::fixed(),
    ));
    let tilt =
        Quat::from_rotation_y(30f32.to_radians()) * Quat::from_rotation_z(-12f32.to_radians());
    world.spawn((
        Name::new(CUBE),
        Transform::at(2.1, 4.0, 0.0).with_rotation(tilt),
        Shape::cube(0.6),
        Color::ORANGE,
        matte(0.45),
        Body::dynamic(),
    ));
}
