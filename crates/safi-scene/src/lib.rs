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

pub use safi_document::{
    Document, Merged, Recovery, RunChange, SaveOptions, SceneEdit, ScenePlugin, SceneTab, install,
    merge_scenes,
};
pub use safi_level::{
    AddedTo, CarryOver, EntityId, LevelEvent, Levels, Overrides, Prefab, SCENE_SCHEMA, Scene,
    SceneError, copy_entities, save_scene, scene_text, state_json, store_singleton,
    stores_singleton, write_atomically,
};
pub use safi_timeline::{
    Difference, Divergence, InexactSeek, Nondeterminism, Recorder, RecordingError,
    RecordingErrorKind, RecordingStart, Replay, SIMULATION_VERSION, Seek, Timeline, TimelineError,
};
