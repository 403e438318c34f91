//! An editor on an asset folder with some pieces to build with.

use std::fs;
use std::ops::{Deref, DerefMut};

use egui::PointerButton;
use safi_core::glam::{Vec3, vec3};
use safi_core::{AssetRoot, Name, Transform};
use safi_scene::Scene;
use serde_json::json;
use tempfile::TempDir;

use crate::rig::{Host, Rig};

pub(crate) struct Site {
    rig: Rig,
    pub(crate) folder: TempDir,
}

/// A prefab of one box, whose top is at `top`.
fn piece(name: &str, size: Vec3, top: f32) -> String {
    let components = json!({"Shape": safi_core::Shape::cuboid(size.x, size.y, size.z), "Transform": {"position": [0, top - size.y / 2.0, 0]}});
    json!({"version": 1, "entities": [{"id": "box", "name": name, "components": components}]})
        .to_string()
}

/// Two triangles of this size that face up, with the materials `stone` and `moss`.
pub(crate) fn model(size: f32) -> String {
    let turned = |mesh: u8| json!({"mesh": mesh, "rotation": [-0.5f32.sqrt(), 0, 0, 0.5f32.sqrt()], "scale": [size, size, size], "translation": [-size * f32::from(mesh), 0, 0]});
    let mesh =
        |nth: u8| json!({"primitives": [{"attributes": {"POSITION": nth}, "material": nth}]});
    let accessor = json!({"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"});
    json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "nodes": [turned(0), turned(1)], "meshes": [mesh(0), mesh(1)],
        "materials": [{"name": "stone"}, {"name": "moss"}], "accessors": [accessor, accessor], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
    })
    .to_string()
}

impl Site {
    /// With `level.scene.json` open, which is empty.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let (folder, mut host) = (tempfile::tempdir().unwrap(), Host::new());
        let [floor, wall] = [
            piece("Tile", vec3(2.0, 0.2, 2.0), 0.05),
            piece("Bricks", vec3(2.0, 2.0, 0.4), 2.0),
        ];
        let own = [
            ("floor.scene.json", &*floor),
            ("wall.scene.json", &wall),
            ("level.scene.json", r#"{"version": 1, "entities": []}"#),
        ];
        for (name, text) in own.iter().chain(files) {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        host.engine
            .world_mut()
            .set_singleton(AssetRoot(folder.path().into()));
        Scene::read(folder.path().join("level.scene.json"))
            .unwrap()
            .open(host.engine.world_mut())
            .unwrap();
        host.editor
            .look_at(vec3(2.0, 14.0, 10.0), vec3(2.0, 0.0, 1.0));
        let mut site = Self {
            rig: host.start(),
            folder,
        };
        site.wait_until(|site| site.shows("Search assets"));
        site
    }

    /// For what another thread does.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let is_met = (0..5000).any(|_| {
            self.0.step();
            let mut edits = Vec::new();
            safi_core::store::poll_reloads(self.world(), &mut edits);
            self.host().edits.extend(edits);
            is_so(self)
        });
        assert!(is_met);
        self.settle();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Drags a file to a point of the world, and lets go once its preview shows.
    pub(crate) fn place(&mut self, file: &str, point: Vec3) {
        let (from, to, drawn) = (self.at(file), self.pixel(point), self.drawn());
        self.pull(PointerButton::Primary, from, to);
        self.wait_until(|site| site.drawn() > drawn);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    pub(crate) fn drag_between(&mut self, from: Vec3, to: Vec3) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        self.drag(from, to);
    }

    pub(crate) fn drawn(&self) -> usize {
        self.draw_list().batches().map(|batch| batch.len()).sum()
    }

    /// Of the entities whose names start so, sorted.
    pub(crate) fn places(&self, start: &str) -> Vec<[f32; 3]> {
        let all = self.world().read::<(&Name, &Transform)>().into_iter();
        let mut places: Vec<_> = all
            .filter(|one| one.0.as_str().starts_with(start))
            .map(|one| one.1.position.to_array())
            .collect();
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        places
    }
}

impl Deref for Site {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl DerefMut for Site {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}
