//! Safi's editor: panels that read the world and produce edits.
//!
//! A plugin adds a [`Panel`] or an Inspector widget through [`EditorExt`], and a
//! [gizmo](safi_core::gizmo) through the engine itself.
//!
//! The editor knows no window and no GPU. A host gives it an egui `Ui` and the texture that the
//! world is drawn into, and puts the edits that come back into the next frame.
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

mod arrange;
mod asset_files;
mod bars;
mod command;
mod context;
mod dialogs;
mod dock;
mod editor;
mod failure;
mod hierarchy;
pub mod icons;
mod inquiry;
mod inspector;
mod layout;
mod layout_file;
#[doc(hidden)]
pub mod live;
mod log;
mod looks;
mod menus;
mod palette;
mod panel;
mod panel_info;
mod panels;
mod plugins;
mod previews;
mod recipe;
mod selection;
mod settings;
mod status;
mod theme;
mod viewport;
mod widgets;
mod workspace;

pub use asset_files::AssetFile;
pub use context::EditorContext;
pub use editor::Editor;
#[doc(hidden)]
pub use editor::EditorMemory;
pub use egui;
pub use inspector::custom::WidgetContext;
pub use log::{Level, Log};
pub use panel::Panel;
pub use panel_info::{DockPlace, PanelInfo};
pub use plugins::EditorExt;
pub use safi_document::SceneEdit;
pub use workspace::{EditorOutput, Request, Workspace};
