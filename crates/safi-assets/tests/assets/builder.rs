//! Small glTF files, made in memory.

use std::sync::Arc;

use safi_assets::{Image, LoadError, LoadOptions, MaterialData, Mesh, ModelData};
use serde_json::{Value, json};

pub(crate) const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl Gltf {
    /// One node with one mesh of these positions, which are accessor 0.
    pub(crate) fn with_positions(positions: &[f32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "buffers": [{}],
        });
        let mut gltf = Self {
            json,
            binary: Vec::new(),
        };
        gltf.floats("VEC3", positions);
        gltf
    }

    pub(crate) fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A triangle with UVs whose material shows texture 0, which is `image`.
    pub(crate) fn textured(image: Value) -> Self {
        let mut gltf = Self::triangle();
        gltf.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
        gltf.primitive()["material"] = json!(0);
        gltf.push(
            "materials",
            json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
        );
        gltf.push("textures", json!({ "source": 0 }));
        gltf.push("images", image);
        gltf
    }

    pub(crate) fn with_image(bytes: &[u8]) -> Self {
        let mut gltf = Self::textured(json!({}));
        gltf.json["images"][0]["bufferView"] = json!(gltf.view(bytes));
        gltf
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.binary.len());
        self.push("bufferViews", view)
    }

    pub(crate) fn accessor<T: bytemuck::Pod>(
        &mut self,
        component: u32,
        kind: &str,
        values: &[T],
    ) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let view = self.view(bytemuck::cast_slice(values));
        let count = values.len() / width;
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub(crate) fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        self.accessor(5126, kind, values)
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn attribute(&mut self, name: &str, kind: &str, values: &[f32]) {
        let accessor = self.floats(kind, values);
        self.primitive()["attributes"][name] = json!(accessor);
    }

    pub(crate) fn indices(&mut self, indices: &[u16]) {
        let accessor = self.accessor(5123, "SCALAR", indices);
        self.primitive()["indices"] = json!(accessor);
    }

    /// Adds a clip of one track.
    pub(crate) fn animate(
        &mut self,
        node: usize,
        path: &str,
        how: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", times), self.floats(kind, values));
        let sampler = json!({ "input": input, "output": output, "interpolation": how });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push(
            "animations",
            json!({ "samplers": [sampler], "channels": [channel] }),
        );
    }

    /// Binds the triangle's vertices to a new node, which it returns.
    pub(crate) fn skin(&mut self) -> usize {
        self.attribute("JOINTS_0", "VEC4", &[0.0; 12]);
        self.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3));
        let joint = self.push("nodes", json!({ "name": "Joint" }));
        self.json["scenes"][0]["nodes"] = json!([0, joint]);
        self.json["nodes"][0]["skin"] = json!(self.push("skins", json!({ "joints": [joint] })));
        joint
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = 28 + text.len() + self.binary.len();
        let header = [*b"glTF", word(2), word(total), word(text.len()), *b"JSON"].concat();
        [
            &header,
            &text,
            &word(self.binary.len())[..],
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub(crate) fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = json!(uri);
        format!("{json:#}")
    }

    pub(crate) fn try_load(&self) -> Result<ModelData, LoadError> {
        load(&self.glb())
    }

    /// Loads a file that deserves no warning.
    #[track_caller]
    pub(crate) fn load(&self) -> ModelData {
        let model = self.try_load().unwrap();
        assert_eq!(model.warnings, [""; 0]);
        model
    }

    #[track_caller]
    pub(crate) fn load_with_warning(&self, words: &str) -> ModelData {
        let model = self.try_load().unwrap();
        assert!(
            model.warnings.iter().any(|w| w.contains(words)),
            "{:?}",
            model.warnings
        );
        model
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, words: &str) {
        assert_refused(self.try_load(), words);
    }

    #[track_caller]
    pub(crate) fn mesh(&self) -> Arc<Mesh> {
        self.load().nodes[0].parts[0].mesh.clone()
    }

    #[track_caller]
    pub(crate) fn material(&self) -> Arc<MaterialData> {
        self.load().nodes[0].parts[0].material.clone()
    }
}

pub(crate) fn load(bytes: &[u8]) -> Result<ModelData, LoadError> {
    ModelData::from_bytes("test.glb", bytes, &LoadOptions::default())
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, LoadError>, words: &str) {
    let Err(error) = result else {
        panic!("it loaded, but should fail with: {words}")
    };
    let line = error.to_string();
    assert!(
        line.starts_with(&format!("{}: ", error.path().display())),
        "{line}"
    );
    assert!(line.contains(words) && !line.contains('\n'), "{line}");
}

pub(crate) fn picture() -> Image {
    Image::from_fn(3, 2, |x, y| [x as u8 * 100, y as u8 * 200, 7, 255])
}

pub(crate) fn png() -> Vec<u8> {
    picture().encode_png().unwrap()
}

pub(crate) fn base_color_image(model: &ModelData) -> &Image {
    &model.nodes[0].parts[0]
        .material
        .base_color_map
        .as_ref()
        .unwrap()
        .image
}
