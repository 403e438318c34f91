//! The editor's panels in a big scene, against the same panels in a small one.

use std::time::{Duration, Instant};

use safi_core::ecs::{Entity, Query};
use safi_core::{AssetRoot, Edit, Engine, Frame, Mode, Name, Phase, Shape, Transform};
use safi_editor::{Editor, Workspace};
use safi_physics::Body;
use safi_scene::Document;

use crate::harness::{Case, Figures, compare};

pub const CASES: &[Case] = &[
    Case::new("editor_100k", 2.0, || panels(false)),
    Case::new("editor_100k_spawning", 2.0, || panels(true)),
    Case::new("editor_files_10k", 2.0, files),
];

/// More than it takes the hierarchy to sort 100,000 entities, so a sample pays for all of that.
const FRAMES: u32 = 110;

fn panels(spawning: bool) -> Figures {
    let [mut big, mut small] = [100_000, 1_000].map(|count| Scene::new(count, spawning));
    let figures = compare(5, || big.sample(), || small.sample());
    assert!(big.vertices > 1_000 && big.vertices.abs_diff(small.vertices) < big.vertices / 4);
    figures
}

/// The worst frame while a folder of 10,000 scenes is listed and gets its thumbnails, against 100.
fn files() -> Figures {
    let [big, small] = [10_000, 100].map(|count| {
        let folder = tempfile::tempdir().unwrap();
        let cube = r#"{"Shape": {"Cuboid": {}}, "Transform": {}}"#;
        let text =
            format!(r#"{{"version": 1, "entities": [{{"id": "a", "components": {cube}}}]}}"#);
        for nth in 0..count {
            std::fs::write(folder.path().join(format!("{nth}.scene.json")), &text).unwrap();
        }
        folder
    });
    let worst = |folder: &tempfile::TempDir| {
        let mut scene = Scene::new(10, false);
        scene.sample();
        (scene.engine.world_mut()).set_singleton(AssetRoot(folder.path().into()));
        let times = (0..180).map(|_| {
            std::thread::sleep(Duration::from_millis(16));
            scene.frame()
        });
        let worst = times.fold(0.0, f64::max);
        assert!(scene.lists_files);
        worst
    };
    compare(3, || worst(&big), || worst(&small))
}

struct Scene {
    engine: Engine,
    editor: Editor,
    document: Document,
    context: egui::Context,
    /// In a scene that spawns, the entity that the next frame replaces.
    newest: Option<Entity>,
    vertices: usize,
    lists_files: bool,
}

fn drift(mut movers: Query<&mut Transform>) {
    for mut transform in (&mut movers).into_iter().take(100) {
        transform.position.x += 0.01;
    }
}

impl Scene {
    /// Named cubes with colliders at the top level, playing, with one of them selected.
    fn new(count: usize, spawning: bool) -> Self {
        let mut engine = Engine::new();
        safi_assets::install(&mut engine).unwrap();
        safi_physics::install(&mut engine).unwrap();
        safi_scene::install(&mut engine).unwrap();
        engine.add_system(Phase::Game, drift).unwrap();
        // Neither is timed, and both would make the case slow to run.
        engine.set_presenting(false);
        engine.set_system_enabled("physics", false).unwrap();
        let world = engine.world_mut();
        let cube = |n| {
            (
                Name::new(format!("Cube {n}")),
                Transform::IDENTITY,
                Shape::cube(1.0),
                Body::fixed(),
            )
        };
        let cubes: Vec<_> = (0..count).map(|n| world.spawn(cube(n))).collect();
        let mut editor = Editor::new();
        editor.select([cubes[0]]);
        engine
            .tick(&Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play)))
            .unwrap();
        Self {
            engine,
            editor,
            document: Document::new(),
            context: egui::Context::default(),
            newest: spawning.then_some(cubes[count - 1]),
            vertices: 0,
            lists_files: false,
        }
    }

    fn sample(&mut self) -> f64 {
        (0..FRAMES).map(|_| self.frame()).sum::<f64>() / f64::from(FRAMES)
    }

    /// The time of a frame's editor: its pass, tessellation and overlays, without the tick.
    fn frame(&mut self) -> f64 {
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(1920.0, 1080.0),
            )),
            ..Default::default()
        };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| {
            self.editor
                .show(ui, Workspace::new(&mut self.engine, &mut self.document));
        });
        output.textures_delta.clear();
        let pass = start.elapsed();
        self.lists_files = output.shapes.iter().any(|clipped| {
            matches!(&clipped.shape, egui::Shape::Text(text) if text.galley.text() == "Search assets")
        });
        let start = Instant::now();
        let meshes = self.context.tessellate(output.shapes, 1.0);
        self.editor.decorate(self.engine.world_mut());
        let seconds = (pass + start.elapsed()).as_secs_f64();

        let vertices = meshes.iter().map(|part| match &part.primitive {
            egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.len(),
            egui::epaint::Primitive::Callback(_) => 0,
        });
        self.vertices = vertices.sum();
        if let Some(newest) = &mut self.newest {
            let world = self.engine.world_mut();
            world.despawn(*newest);
            *newest = world.spawn((Name::new("Spark"), Transform::IDENTITY));
        }
        self.engine.tick(&Frame::at_fps(60)).unwrap();
        seconds
    }
}
