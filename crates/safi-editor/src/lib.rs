//! Safi's editor: panels that read the world and produce edits.
//!
//! It knows no window and no GPU. A host gives it an egui `Ui` and the texture that the world is
//! drawn into, and puts the edits that come back into the next frame.
//!
//! ```
//! use safi_core::{Engine, Frame};
//! use safi_editor::{Editor, Workspace};
//! use safi_scene::Document;
//!
//! let mut engine = Engine::new();
//! safi_assets::install(&mut engine)?;
//! safi_scene::install(&mut engine)?;
//! let (mut editor, mut document) = (Editor::new(), Document::new());
//!
//! let mut frame = Frame::at_fps(60);
//! let mut painted = egui::Context::default().run_ui(Default::default(), |ui| {
//!     let output = editor.show(ui, Workspace::new(&mut engine, &mut document));
//!     frame.edits.extend(output.edits);
//! });
//! engine.tick(&frame)?;
//! editor.decorate(engine.world_mut());
//! # painted.textures_delta.clear();
//! # Ok::<(), safi_core::Error>(())
//! ```

mod bars;
mod command;
mod create;
mod desk;
mod dialogs;
mod dock;
mod editor;
mod hierarchy;
mod icons;
mod inspector;
mod log;
mod looks;
mod panels;
mod selection;
mod settings;
mod theme;
mod viewport;
mod widgets;
mod workspace;

pub use editor::Editor;
pub use log::{Level, Log};
pub use workspace::{EditorOutput, Request, Workspace};
