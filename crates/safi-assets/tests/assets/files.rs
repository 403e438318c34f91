//! Models on disk: their URIs, encodings and the record of what was read.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use base64::Engine;
use safi_assets::{Image, LoadErrorKind, LoadOptions, LoadProgress, ModelData, ModelSummary};
use safi_core::store::FileSource;
use serde_json::json;
use tempfile::{TempDir, tempdir};
use xxhash_rust::xxh3::xxh3_64;

use crate::builder::{Gltf, assert_refused, base_color_image, load, picture, png};

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn embedded(gltf: &Gltf) -> String {
    let payload = base64::engine::general_purpose::STANDARD.encode(&gltf.binary);
    gltf.text(&format!("data:application/octet-stream;base64,{payload}"))
}

#[test]
fn uris_are_found_however_exporters_spell_them() {
    let gltf = Gltf::triangle();
    for (uri, file) in [
        ("a%20b.bin", "model/a b.bin"),
        ("a b.bin", "model/a b.bin"),
        ("%E2%9D%A4.bin", "model/❤.bin"),
        ("❤.bin", "model/❤.bin"),
        ("100%25.bin", "model/100%25.bin"),
        ("data\\a.bin", "model/data/a.bin"),
        ("./Data/A.BIN", "model/data/a.bin"),
        ("../common/a.bin", "common/a.bin"),
    ] {
        let folder = folder_with(&[
            ("model/m.gltf", gltf.text(uri).as_bytes()),
            (file, &gltf.binary),
        ]);
        let model = ModelData::load(folder.path().join("model/m.gltf")).unwrap();
        assert_eq!(model.triangles(), 1, "{uri}");
    }
}

#[test]
fn only_relative_paths_to_regular_files_are_opened() {
    let gltf = Gltf::triangle();
    let folder = folder_with(&[("a.bin", &gltf.binary), ("sub/b.bin", &gltf.binary)]);
    let absolute = folder.path().join("a.bin").display().to_string();
    let only = "only `data:` URIs and relative paths";
    for (uri, words) in [
        (absolute.clone(), only),
        (absolute.replace('/', "%2F"), only),
        (format!("file://{absolute}"), only),
        ("C:\\a.bin".to_owned(), only),
        ("sub".to_owned(), "buffers[0]: \"sub\": this is a folder"),
        (
            "gone.bin".to_owned(),
            "buffers[0]: \"gone.bin\": no such file",
        ),
    ] {
        let path = folder.path().join("m.gltf");
        fs::write(&path, gltf.text(&uri)).unwrap();
        assert_refused(ModelData::load(path), words);
    }
    assert_refused(
        load(gltf.text("a.bin").as_bytes()),
        "in memory cannot refer to files",
    );
    assert_refused(
        ModelData::load(folder.path().join("none.glb")),
        "no such file; check the path",
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let folder = folder_with(&[("m.gltf", Gltf::triangle().text("pipe").as_bytes())]);
    let made = std::process::Command::new("mkfifo")
        .arg(folder.path().join("pipe"))
        .status();
    assert!(made.unwrap().success());
    assert_refused(
        ModelData::load(folder.path().join("m.gltf")),
        "not a regular file",
    );
}

#[test]
fn text_may_have_a_byte_order_mark_or_another_encoding() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["name"] = json!("Café");
    let text = embedded(&gltf);
    let marked = format!("\u{FEFF}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        let model = load(&bytes).unwrap();
        assert_eq!(
            (model.nodes[0].name.as_str(), model.triangles()),
            ("Café", 1)
        );
    }

    let latin_1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let model = load(&latin_1).unwrap();
    assert_eq!(
        (&*model.nodes[0].name, model.triangles()),
        ("Caf\u{FFFD}", 1)
    );
    assert!(model.warnings[0].contains("not valid UTF-8"));

    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(load(&unmarked), "UTF-16 with no byte order mark");
}

#[test]
fn base64_may_be_unpadded_wrapped_escaped_or_url_safe() {
    let mut gltf = Gltf::triangle();
    let positions = load(embedded(&gltf).as_bytes()).unwrap().bounds();
    gltf.binary
        .extend([0xFB, 0xEF, 0xBE, 0xFF, 0xFF, 0xFF, 0xFF]);
    let plain = base64::engine::general_purpose::STANDARD.encode(&gltf.binary);
    assert!(plain.contains('+') && plain.contains('/') && plain.ends_with('='));
    let open = |payload: &str| load(gltf.text(&format!("data:;base64,{payload}")).as_bytes());
    for payload in [
        plain.replace('=', ""),
        plain.replace("AA", "A\r\nA"),
        plain.replace('+', "%2B").replace('=', "%3D"),
        plain.replace('+', "-").replace('/', "_"),
    ] {
        assert_eq!(open(&payload).unwrap().bounds(), positions);
    }
    assert_refused(open(&plain.replace('+', "*")), "not base64");
}

struct Memory(BTreeMap<&'static str, Vec<u8>>);

impl FileSource for Memory {
    fn size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.read(path)?.len() as u64)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.clone())
    }
}

#[test]
fn a_model_and_its_files_can_come_from_memory_and_a_faulty_image_is_listed() {
    let gltf = Gltf::textured(json!({ "uri": "skin.png" }));
    let mut files = Memory(BTreeMap::from([
        ("pack/m.gltf", gltf.text("m.bin").into_bytes()),
        ("pack/m.bin", gltf.binary.clone()),
        ("pack/skin.png", png()),
    ]));
    let open = |files: &Memory| ModelData::load_from(files, "pack/m.gltf", &Default::default());
    let model = open(&files).unwrap();
    assert_eq!(*base_color_image(&model), picture());
    assert_eq!((model.files.len(), model.image_faults.len()), (3, 0));
    assert_eq!(Image::load_from(&files, "pack/skin.png"), Ok(picture()));

    files.0.insert("pack/skin.png", b"not an image".to_vec());
    let faults = open(&files).unwrap().image_faults;
    assert_eq!((faults.len(), faults[0].index), (1, 0));
    assert!(faults[0].cause.contains("skin.png"), "{faults:?}");

    files.0.remove("pack/m.bin");
    assert_refused(open(&files), "no such file");
}

#[test]
fn every_file_read_is_listed_with_its_hash_and_a_missing_one_apart() {
    let gltf = Gltf::textured(json!({ "uri": "skin.png" }));
    let text = gltf.text("m.bin");
    let folder = folder_with(&[("m.gltf", text.as_bytes()), ("m.bin", &gltf.binary)]);
    let path = |name| folder.path().join(name);

    let model = ModelData::load(path("m.gltf")).unwrap();
    assert_eq!(*base_color_image(&model), Image::placeholder());
    assert_eq!(model.missing_files, [path("skin.png")]);
    assert_eq!(
        model.warnings,
        ["images[0]: \"skin.png\": no such file; a magenta placeholder is shown instead"]
    );
    let summary = ModelSummary::load(path("m.gltf"), &LoadOptions::default()).unwrap();
    assert_eq!(summary, model.summary());

    fs::write(path("skin.png"), png()).unwrap();
    let model = ModelData::load(path("m.gltf")).unwrap();
    assert_eq!(*base_color_image(&model), picture());
    let listed: Vec<_> = model
        .files
        .into_iter()
        .map(|file| (file.path, file.hash))
        .collect();
    let files = [
        ("m.gltf", text.as_bytes()),
        ("m.bin", &gltf.binary),
        ("skin.png", &png()),
    ];
    assert_eq!(
        listed,
        files.map(|(name, bytes)| (path(name), xxh3_64(bytes)))
    );
}

#[test]
fn progress_ends_at_one_and_a_load_can_be_cancelled() {
    let glb = Gltf::with_image(&png()).glb();
    let progress = LoadProgress::default();
    let options = LoadOptions::default().progress(&progress);
    assert_eq!(progress.fraction(), 0.0);
    ModelData::from_bytes("a", &glb, &options).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    let error = ModelData::from_bytes("a", &glb, &options).unwrap_err();
    assert_eq!(error.kind(), LoadErrorKind::Cancelled);
}

#[test]
fn the_summary_has_the_documented_json() {
    let summary = Gltf::triangle().load().summary();
    let found = serde_json::to_value(&summary).unwrap();
    assert_eq!(
        found["bounds"],
        json!({ "min": [0.0, 0.0, 0.0], "max": [1.0, 1.0, 0.0] })
    );
    assert_eq!(
        ["triangles", "animations", "skins"].map(|key| found[key].as_u64()),
        [1, 0, 0].map(Some)
    );
    assert!(
        summary
            .to_string()
            .starts_with("triangles   1\nsize        1.000 × 1.000 × 0.000 m\n")
    );
}
