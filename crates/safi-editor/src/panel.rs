//! The trait behind every tab of the dock.

use egui::Ui;

use crate::context::EditorContext;
use crate::panel_info::PanelInfo;

/// A tab of the editor. Add one with [`add_panel`](crate::EditorExt::add_panel).
///
/// Its fields are its own state, outside the simulation: they are not saved, rewound or replayed.
///
/// ```
/// use safi_editor::{EditorContext, EditorExt, Panel, PanelInfo, egui};
///
/// struct Census;
///
/// impl Panel for Census {
///     fn info(&self) -> PanelInfo {
///         PanelInfo::new("game/census", "Census")
///     }
///
///     fn ui(&mut self, ui: &mut egui::Ui, cx: &mut EditorContext) {
///         ui.label(format!("{} entities", cx.world().entity_count()));
///     }
/// }
///
/// safi_core::Engine::new().add_panel(Census)?;
/// # Ok::<(), safi_core::Error>(())
/// ```
pub trait Panel: 'static {
    /// Its id, title, icon and place. It must give the same each time.
    fn info(&self) -> PanelInfo;

    /// Fills the tab, in each pass in which that is in front. If this panics, the tab shows the
    /// error until the user tries again, and the rest of the editor carries on.
    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext<'_>);
}
