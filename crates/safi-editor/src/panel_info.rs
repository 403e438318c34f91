//! How a panel is named and placed.

use crate::icons;

// The panels that commands open.
pub(crate) const VIEWPORT: &str = "Viewport";
pub(crate) const HIERARCHY: &str = "Hierarchy";
pub(crate) const TIMELINE: &str = "Timeline";
pub(crate) const STEP: &str = "Step";
pub(crate) const LOG: &str = "Log";
pub(crate) const NETWORK: &str = "Network";
pub(crate) const SHORTCUTS: &str = "Shortcuts";

/// A part of the default layout. A panel opens as a tab beside the others that have its place,
/// wherever the user has moved them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DockPlace {
    /// With the Hierarchy.
    Left,
    /// With Assets.
    BottomLeft,
    /// With the Viewport.
    Center,
    /// With the Timeline and the Log.
    Bottom,
    /// With the Inspector.
    #[default]
    Right,
    /// With Time.
    BottomRight,
}

/// What a [`Panel`](crate::Panel) is called, and where it starts.
#[derive(Clone, Debug)]
pub struct PanelInfo {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) icon: String,
    pub(crate) place: DockPlace,
    pub(crate) starts_open: bool,
    pub(crate) scrolls: bool,
}

impl PanelInfo {
    /// A panel that starts open, on the right.
    ///
    /// Layouts are saved with `id`, so keep it stable and start it with your crate's name, as in
    /// `weather/forecast`. `title` shows on its tab and in the View menu.
    pub fn new(id: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            icon: icons::COMPONENT.into(),
            place: DockPlace::default(),
            starts_open: true,
            scrolls: true,
        }
    }

    /// The symbol before its title: one of [`icons`], or an emoji.
    #[must_use]
    pub fn icon(self, icon: impl Into<String>) -> Self {
        let icon = icon.into();
        Self { icon, ..self }
    }

    /// Where it opens.
    #[must_use]
    pub fn place(self, place: DockPlace) -> Self {
        Self { place, ..self }
    }

    /// Whether it has a tab before the user asks for one.
    #[must_use]
    pub fn starts_open(self, starts_open: bool) -> Self {
        Self {
            starts_open,
            ..self
        }
    }

    /// Whether the editor scrolls content that is too tall, as it does at first. Switch it off if
    /// the panel has a scroll area of its own.
    #[must_use]
    pub fn scrolls(self, scrolls: bool) -> Self {
        Self { scrolls, ..self }
    }
}
