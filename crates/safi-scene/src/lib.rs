//! Safi's world as data: scene files, edits that can be undone, the timeline and recordings.
//!
//! ```
//! use safi_core::{Engine, Name, Transform};
//! use safi_scene::{Scene, scene_text};
//!
//! let mut engine = Engine::new();
//! safi_scene::install(&mut engine)?;
//! engine.world_mut().spawn((Name::new("Crate"), Transform::at(0.0, 2.0, 0.0)));
//! let text = scene_text(engine.world(), "level.scene.json")?;
//!
//! let mut other = Engine::new();
//! Scene::parse(text.as_str(), "level.scene.json")?.open(other.world_mut())?;
//! assert_eq!(scene_text(other.world(), "level.scene.json")?, text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod document;
mod edit;
mod error;
mod file;
mod id;
mod install;
mod links;
mod prefab;
mod record;
mod recording;
mod timeline;

pub use document::{Document, Recovery, RunChange, SaveOptions};
pub use edit::SceneEdit;
pub use error::SceneError;
pub use file::{
    Merged, SCENE_SCHEMA, Scene, copy_entities, merge_scenes, save_scene, scene_text, state_json,
    write_atomically,
};
pub use id::EntityId;
pub use install::install;
pub use prefab::Prefab;
pub use recording::{
    Difference, Divergence, Recorder, RecordingError, RecordingErrorKind, RecordingStart, Replay,
};
pub use timeline::{Nondeterminism, Seek, Timeline, TimelineError};
