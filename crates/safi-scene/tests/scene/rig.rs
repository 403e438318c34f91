//! An engine with a document, and components of every form that scenes must cope with.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use safi_core::ecs::{Component, Entity, Query};
use safi_core::{AssetPath, Dt, Edit, Engine, Frame, Mode, Name, Phase, Transform};
use safi_scene::{Document, Scene, SceneEdit, SceneError, scene_text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) const FILE: &str = "level.scene.json";

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spin {
    pub(crate) speed: f32,
    pub(crate) turns: u32,
}

impl Default for Spin {
    fn default() -> Self {
        Self {
            speed: 5.0,
            turns: 3,
        }
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Follow {
    pub(crate) target: Entity,
    pub(crate) others: Vec<Entity>,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Falls;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Picture {
    pub(crate) path: AssetPath,
}

/// It cannot be written as data.
#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Secret(pub(crate) u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    Ball { radius: f32, hollow: bool },
    Slab { width: f32 },
    Dot,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rich {
    pub(crate) form: Form,
    pub(crate) limit: Option<f64>,
    #[serde(alias = "stock")]
    pub(crate) items: BTreeMap<String, u64>,
    pub(crate) path: Vec<(f32, String)>,
}

impl Default for Rich {
    fn default() -> Self {
        Self {
            form: Form::Ball {
                radius: 2.0,
                hollow: true,
            },
            limit: Some(9.5),
            items: [("coin".to_owned(), 1)].into(),
            path: Vec::new(),
        }
    }
}

fn fall(dt: Dt, mut fallers: Query<(&mut Transform, &Falls)>) {
    for (mut transform, _) in &mut fallers {
        transform.position.y -= dt.seconds();
    }
}

fn turn(mut spinners: Query<&mut Spin>) {
    for spin in &mut spinners {
        spin.turns = spin.turns.wrapping_add(1);
    }
}

pub(crate) struct Rig {
    pub(crate) engine: Engine,
    pub(crate) doc: Document,
    pub(crate) now: Instant,
    pub(crate) frames: Vec<Frame>,
}

impl Rig {
    pub(crate) fn new() -> Self {
        let mut engine = Engine::new();
        safi_scene::install(&mut engine).unwrap();
        engine.add_system(Phase::FixedUpdate, (fall, turn)).unwrap();
        let world = engine.world_mut();
        world.register::<Follow>();
        world.register::<Picture>();
        world.register::<Rich>();
        Self {
            engine,
            doc: Document::new(),
            now: Instant::now(),
            frames: Vec::new(),
        }
    }

    pub(crate) fn with(text: &str) -> Self {
        let mut rig = Self::new();
        rig.load(text).unwrap();
        rig.tick();
        rig
    }

    pub(crate) fn load(&mut self, bytes: impl Into<Vec<u8>>) -> Result<Vec<String>, SceneError> {
        Scene::parse(bytes, FILE)?.open(self.engine.world_mut())
    }

    pub(crate) fn text(&self) -> String {
        scene_text(self.engine.world(), FILE).unwrap()
    }

    /// Runs a frame with the document's edits and then these, and returns what was refused.
    pub(crate) fn try_frame(&mut self, edits: impl IntoIterator<Item = Edit>) -> Vec<String> {
        let mut frame = Frame::at_fps(60);
        frame
            .edits
            .extend(self.doc.take_edits().into_iter().chain(edits));
        self.engine.tick(&frame).unwrap();
        self.frames.push(frame);
        self.update();
        self.engine
            .take_refused_edits()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    pub(crate) fn update(&mut self) {
        self.doc.update(&mut self.engine, self.now);
    }

    #[track_caller]
    pub(crate) fn tick(&mut self) {
        assert_eq!(self.try_frame([]), [""; 0]);
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.tick();
    }

    #[track_caller]
    pub(crate) fn edit(&mut self, edit: SceneEdit) {
        self.doc.edit("Edit", [edit]);
        self.tick();
    }

    #[track_caller]
    pub(crate) fn undo(&mut self) {
        self.doc.undo();
        self.tick();
    }

    #[track_caller]
    pub(crate) fn redo(&mut self) {
        self.doc.redo();
        self.tick();
    }

    pub(crate) fn play(&mut self, frames: usize) {
        self.try_frame([Edit::SetMode(Mode::Play)]);
        (1..frames).for_each(|_| self.tick());
    }

    pub(crate) fn stop(&mut self) {
        assert_eq!(self.try_frame([Edit::Stop]), [""; 0]);
    }

    pub(crate) fn all_named(&self, name: &str) -> Vec<Entity> {
        let world = self.engine.world();
        world
            .entities()
            .filter(|&e| world.get::<Name>(e).is_some_and(|n| n.0 == name))
            .collect()
    }

    #[track_caller]
    pub(crate) fn named(&self, name: &str) -> Entity {
        let found = self.all_named(name);
        assert_eq!(found.len(), 1, "entities called {name}");
        found[0]
    }

    #[track_caller]
    pub(crate) fn get<T: Component>(&self, name: &str) -> &T {
        self.engine.world().get(self.named(name)).unwrap()
    }

    pub(crate) fn parent(&self, name: &str) -> Option<Entity> {
        self.engine.world().hierarchy().parent(self.named(name))
    }

    /// The edit that sets a field such as `Spin/speed`.
    pub(crate) fn set(&self, name: &str, field: &str, value: impl Into<Value>) -> SceneEdit {
        set(self.named(name), field, value)
    }

    pub(crate) fn offer(&self) -> Vec<&str> {
        self.doc
            .offer()
            .iter()
            .map(|change| change.label.as_str())
            .collect()
    }
}

pub(crate) fn set(entity: Entity, field: &str, value: impl Into<Value>) -> SceneEdit {
    let (component, pointer) = field.split_at(field.find('/').unwrap_or(field.len()));
    SceneEdit::Set {
        entity,
        component: component.into(),
        pointer: pointer.into(),
        value: value.into(),
    }
}

pub(crate) fn create(name: &str, parent: Option<Entity>) -> SceneEdit {
    let components = vec![(
        "Transform".to_owned(),
        serde_json::json!({ "position": [1, 2, 3] }),
    )];
    SceneEdit::Create {
        name: name.into(),
        parent,
        components,
    }
}

/// A file with these entities, each on a line of its own from line 2.
pub(crate) fn scene_of(entities: &[&str]) -> String {
    format!(
        "{{\"version\": 1, \"entities\": [\n{}\n]}}",
        entities.join(",\n")
    )
}

pub(crate) const LEVEL: &str = r#"{
  "version": 1,
  "entities": [
    { "id": "a", "name": "A", "components": { "Transform": { "position": [0, 4, 0] }, "Falls": null, "Spin": {} } },
    { "id": "b", "name": "B", "components": {
        "Transform": { "position": [1, 0, 0], "rotation": [0, 0.6, 0, 0.8], "scale": [2, 2, 2] },
        "Future": { "z": [1, 2.50], "a": "b1" } } },
    { "id": "b1", "name": "B1", "parent": "b", "components": {
        "Transform": {}, "Follow": { "target": "b2", "others": ["a"] } } },
    { "id": "b2", "name": "B2", "parent": "b", "components": { "Spin": { "speed": 0.1, "later": true }, "Rich": {} } },
    { "id": "c", "name": "C", "components": {
        "Follow": { "target": "b", "others": ["b2", "a"] }, "Picture": { "path": "art/c.png" } } }
  ]
}"#;

/// A folder of scene files.
pub(crate) struct Project(tempfile::TempDir);

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(format!("{name}.scene.json"))
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A rig that has opened this file.
    pub(crate) fn open(&self, name: &str) -> Rig {
        let mut rig = Rig::new();
        let world = rig.engine.world_mut();
        world.set_singleton(safi_core::AssetRoot(self.0.path().to_owned()));
        world.set_singleton(Spin::default());
        Scene::read(self.path(name)).unwrap().open(world).unwrap();
        rig.tick();
        rig
    }

    /// What the rig's scene would be as this file.
    pub(crate) fn text(&self, rig: &Rig, name: &str) -> String {
        scene_text(rig.engine.world(), self.path(name)).unwrap()
    }

    /// Saves the rig's scene under this name, and opens that afresh.
    pub(crate) fn reopen(&self, rig: &Rig, name: &str) -> Rig {
        self.write(name, &self.text(rig, name));
        let other = self.open(name);
        assert_eq!(self.text(&other, name), self.read(name));
        other
    }
}
