//! Files as people save them, and files that are wrong.

use safi_core::ecs::MAX_DEPTH;
use safi_core::{Edit, Frame, Rng};
use safi_scene::{Scene, SceneError};

use crate::rig::*;

#[test]
fn files_load_however_they_were_saved() {
    let clean = Rig::with(LEVEL)
        .text()
        .replace("\"A\"", "\"Å 🦊 // not /* a */ comment, ]\"");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let marked = format!("\u{feff}{clean}");
    let forms: [Vec<u8>; 10] = [
        marked.clone().into(),
        clean.replace('\n', "\r\n").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        clean.replace('\n', " // \"é\" {\n").into(),
        clean.replace('\n', "/** a\n * / b */").into(),
        clean
            .replace("0]", "0,]")
            .replace("}\n", "}, // last\n")
            .replace("\n}, // last", "\n}")
            .into(),
        clean.replace(".0,", ",").replace(".0]", "]").into(),
        clean
            .replace("\"version\": 1,", "")
            .replace("  ]\n}", "], \"version\": 1.0}")
            .into(),
    ];
    for (nth, form) in forms.into_iter().enumerate() {
        assert_ne!(form, clean.as_bytes());
        let mut rig = Rig::new();
        rig.load(form)
            .unwrap_or_else(|error| panic!("form {nth}: {error}"));
        assert_eq!(rig.text(), clean, "form {nth}");
    }
}

#[test]
fn a_bad_file_names_its_line_and_cause_and_changes_nothing() {
    let second = |entity: &str| scene_of(&[r#"{"id": "ok"}"#, entity]);
    let holding = |components: &str| {
        second(&format!(
            "{{\"id\": \"x\", \"components\": {{\n{components}}}}}"
        ))
    };
    let cases = [
        (String::new(), 1, "empty"),
        ("[]".into(), 1, "not a scene"),
        ("{\"asset\": {}}".into(), 1, "`version` is missing"),
        (
            "{\"entities\": 3,\n\"version\": 3}".into(),
            2,
            "version 3 is from a newer Safi",
        ),
        (
            "{\"version\": 1,\n\"entities\": [\n{\"id\": \"a\"".into(),
            3,
            "EOF",
        ),
        (second(r#"{"id": "x" "name": "y"}"#), 3, "expected `,`"),
        (second("/* open"), 3, "never closed"),
        (second("<<<<<<< HEAD"), 3, "merge conflict"),
        (second(r#"{"name": "x"}"#), 3, "no `id`"),
        (second(r#"{"id": 7}"#), 3, "bad `id`"),
        (second(r#"{"id": "x", "name": []}"#), 3, "bad `name`"),
        (
            second(r#"{"id": "ok"}"#),
            3,
            "duplicate id \"ok\": the entity on line 2",
        ),
        (second(r#"{"id": "x", "id": "y"}"#), 3, "`id` appears twice"),
        (
            second(r#"{"id": "x", "parent": "nobody"}"#),
            3,
            "missing parent: no entity has the id \"nobody\"",
        ),
        (second(r#"{"id": "x", "parent": "x"}"#), 3, "parent cycle"),
        (
            second("{\"id\": \"x\", \"parent\": \"y\"},\n{\"id\": \"y\", \"parent\": \"x\"}"),
            3,
            "parent cycle",
        ),
        (
            holding("\"Spin\": {\n\"turns\": 1,\n\"speed\": \"fast\"}"),
            6,
            "bad `Spin` of entity \"x\": invalid type: string",
        ),
        (holding("\"Spin\": {\n\"turns\": -1}"), 5, "expected u32"),
        (holding("\"Spin\": {\n\"speed\": 1e39}"), 5, "out of range"),
        (holding("\"Spin\": {\n\"speed\": NaN}"), 5, "finite"),
        (holding("\"Spin\": {\n\"speed\": -Infinity}"), 5, "finite"),
        (holding("\"Spin\": {\n\"speed\": null}"), 5, "expected f32"),
        (
            holding("\"Spin\": {},\n\"Spin\": {}"),
            5,
            "`Spin` appears twice",
        ),
        (
            holding("\"Transform\": {\n\"position\": [1, 2]}"),
            5,
            "invalid length 2",
        ),
        (
            holding("\"Rich\": {\"form\": {\"Ball\": {}},\n\"limit\": true}"),
            5,
            "expected f64",
        ),
        (
            holding("\"Rich\": {\"form\": {\"Slab\": {}}}"),
            4,
            "missing field `width`",
        ),
        (
            holding(&format!("\"Future\": {}", "[".repeat(100_000))),
            4,
            "more than 128 deep",
        ),
    ];
    let mut rig = Rig::with(LEVEL);
    let (text, checksum) = (rig.text(), rig.engine.checksum());
    for (bad, line, cause) in cases {
        let error = rig.load(bad).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("{FILE}:{line}: ")) && error.contains(cause),
            "{error}, not {line}: {cause}"
        );
        assert_eq!(
            (rig.text(), rig.engine.checksum()),
            (text.clone(), checksum)
        );
    }
    let error = rig
        .load(&b"{\n\"caf\xe9\": 1}"[..])
        .unwrap_err()
        .to_string();
    assert!(error.contains(":2: this is not UTF-8"), "{error}");
}

#[test]
fn a_hierarchy_may_reach_the_limit_in_any_order() {
    let chain = |length: usize| {
        let links = (1..length)
            .rev()
            .map(|n| format!(r#"{{"id": "{n}", "parent": "{}"}}"#, n - 1));
        let lines: Vec<_> = links.chain([r#"{"id": "0"}"#.to_owned()]).collect();
        scene_of(&lines.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let mut rig = Rig::new();
    assert!(
        rig.load(chain(MAX_DEPTH + 1))
            .unwrap_err()
            .to_string()
            .contains("more than 10000 deep")
    );
    rig.load(chain(MAX_DEPTH)).unwrap();
    assert_eq!(rig.text().matches("\"id\"").count(), MAX_DEPTH);
}

#[test]
fn only_regular_files_within_the_limit_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.scene.json");
    std::fs::File::create(&huge)
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    for (path, cause) in [
        (&*huge, "1 GiB"),
        (folder.path(), "regular file"),
        (&huge.with_file_name("no"), "cannot read"),
    ] {
        let error = Scene::read(path).unwrap_err().to_string();
        assert!(
            error.contains(cause) && error.contains(path.to_str().unwrap()),
            "{error}"
        );
    }
}

#[test]
fn a_mutated_file_is_refused_or_saves_as_a_file_that_loads() {
    let pieces = [
        "\"",
        "\\",
        ",",
        ":",
        "{",
        "}",
        "[",
        "]",
        "null",
        "{}",
        "[]",
        "1e38",
        "-",
        "/*",
        "*/",
        "//",
        "\"b\"",
        "\"x\": 1,",
        "\0",
        "é",
        "\\ud800",
    ];
    let (mut rig, mut rng) = (Rig::with(LEVEL), Rng::new(8));
    let mut below = |limit: usize| (rng.u64() % limit as u64) as usize;
    let (clean, mut loaded) = (rig.text(), 0);
    for round in 0..3000 {
        let mut bytes = [LEVEL, &clean][round % 2].as_bytes().to_vec();
        for _ in 0..1 + below(2) {
            let start = below(bytes.len());
            let end = bytes.len().min(start + below(2) * below(12));
            let from = below(bytes.len());
            let piece = match below(3) {
                0 => Vec::new(),
                1 => bytes[from..bytes.len().min(from + below(20))].to_vec(),
                _ => pieces[below(pieces.len())].into(),
            };
            bytes.splice(start..end, piece);
        }
        match rig.load(bytes) {
            Ok(_) => {
                let saved = rig.text();
                rig.load(saved.as_str())
                    .unwrap_or_else(|error| panic!("{error}\n{saved}"));
                assert_eq!(rig.text(), saved);
                loaded += 1;
            }
            Err(error) => assert!(matches!(error, SceneError::Invalid { .. }), "{error}"),
        }
    }
    assert!((300..2700).contains(&loaded), "{loaded} loaded");
}

#[test]
fn only_whole_versions_up_to_ours_are_read() {
    let mut rig = Rig::with(LEVEL);
    for version in ["0", "0.5", "-1"] {
        let error = rig.load(format!(r#"{{"version": {version}, "entities": []}}"#));
        assert!(error.unwrap_err().to_string().contains("does not exist"));
    }
    for (data, refusal) in [
        (r#"1 "Undo""#, None),
        (r#"2 "Undo""#, None),
        (r#"3 "Undo""#, Some("version 3 is from a newer Safi")),
        (r#"0 "Undo""#, Some("does not start with a version")),
        (r#""Undo""#, Some("does not start with a version")),
    ] {
        let (kind, data) = ("safi/scene".into(), data.into());
        let frame = Frame::at_fps(60).with_edit(Edit::Custom { kind, data });
        rig.engine.tick(&frame).unwrap();
        match (rig.engine.take_refused_edits().pop(), refusal) {
            (Some(error), Some(cause)) => assert!(error.to_string().contains(cause), "{error}"),
            (None, None) => {}
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn bad_bytes_matter_only_in_the_data() {
    let clean = Rig::with(LEVEL).text();
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>()
    };
    let latin_comment = [b"// caf\xe9\n", clean.as_bytes()].concat();
    let odd_newline = [utf16(&clean), b"\n".into()].concat();
    for form in [latin_comment, odd_newline] {
        let mut rig = Rig::new();
        rig.load(form).unwrap();
        assert_eq!(rig.text(), clean);
    }
    let half_a_pair = [utf16("{\n\""), vec![0xd8, 0], utf16("\": 1}")].concat();
    let error = Rig::new().load(half_a_pair).unwrap_err().to_string();
    assert!(error.contains(":2: this is not UTF-16BE"), "{error}");
}

#[test]
fn unknown_data_is_kept_even_if_it_is_not_unicode() {
    let entity = r#"{"id": "x", "components": {"Future": "\ud800" /* cut short */}}"#;
    assert!(
        Rig::with(&scene_of(&[entity]))
            .text()
            .contains(r#""Future": "\ud800""#)
    );
}

#[test]
fn a_repeated_field_is_refused_even_if_another_is_left_out() {
    let entity = r#"{"id": "x", "components": {"Spin": {"speed": 1, "speed": 2}}}"#;
    let error = Rig::new()
        .load(scene_of(&[entity]))
        .unwrap_err()
        .to_string();
    assert!(error.contains("duplicate field `speed`"), "{error}");
}
