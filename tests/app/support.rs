//! Running the `safi` program.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use safi::glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;

/// A folder to run the program in, with no display and none of the user's settings.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path());
        for name in [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "SAFI_LOG",
        ] {
            command.env_remove(name);
        }
        for name in ["CONFIG_HOME", "DATA_HOME", "STATE_HOME", "RUNTIME_DIR"] {
            command.env(format!("XDG_{name}"), self.0.path());
        }
        command
    }

    /// `safi` with these words.
    pub(crate) fn safi(&self, words: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_safi"));
        command.args(words.split_whitespace());
        command
    }

    /// What a run that must succeed prints.
    pub(crate) fn run(&self, words: &str) -> String {
        succeeded(self.safi(words).output().unwrap())
    }

    /// The state that a headless run ends in.
    pub(crate) fn state(&self, words: &str) -> Value {
        self.run(&format!("{words} --headless --state state.json"));
        self.json("state.json")
    }
}

#[track_caller]
pub(crate) fn succeeded(output: Output) -> String {
    let (out, errors) = (text(&output.stdout), text(&output.stderr));
    assert!(output.status.success(), "{}\n{out}{errors}", output.status);
    out
}

/// Checks that a run ends with exit code 1 and one line that has each of these parts.
#[track_caller]
pub(crate) fn assert_refused(command: &mut Command, parts: &[&str]) {
    let output = command.output().unwrap();
    let errors = text(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{errors}");
    assert!(
        errors.starts_with("error: ") && errors.lines().count() == 1,
        "{errors}"
    );
    for part in parts {
        assert!(errors.contains(part), "no {part:?} in {errors}");
    }
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub(crate) fn entity<'a>(state: &'a Value, name: &str) -> Option<&'a Value> {
    let mut entities = state["entities"].as_array().unwrap().iter();
    entities.find(|entity| entity["name"] == name)
}

pub(crate) fn cube_position(state: &Value) -> Vec3 {
    let components = &entity(state, "Falling Cube").unwrap()["components"];
    serde_json::from_value(components["Transform"]["position"].clone()).unwrap()
}

/// A glTF file of one triangle from the origin to (1, 0, 0) and (0, 1, 0), placed by these members
/// of its node.
pub(crate) fn triangle(placement: &str) -> String {
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
            "nodes": [{{{placement} "mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "buffers": [{{"byteLength": 36, "uri":
              "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}}]}}"#
    )
}

/// What `work` logs on this thread.
pub(crate) fn logged(work: impl FnOnce()) -> String {
    let log = tempfile::NamedTempFile::new().unwrap();
    let listener = tracing_subscriber::fmt().with_writer(log.reopen().unwrap());
    tracing::subscriber::with_default(listener.finish(), work);
    std::fs::read_to_string(log.path()).unwrap()
}
