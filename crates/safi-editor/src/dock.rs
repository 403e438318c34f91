//! Which panels there are, and where they sit.

use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, Node, NodeIndex, Split, TabViewer, Tree};
use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::hierarchy::HierarchyPanel;
use crate::inspector::Inspector;
use crate::panels::assets::AssetsPanel;
use crate::panels::log::LogPanel;
use crate::panels::schedule::SchedulePanel;
use crate::panels::{help, time, timeline};
use crate::viewport::ViewportPanel;
use crate::{icons, theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    Viewport,
    Hierarchy,
    Inspector,
    Assets,
    Timeline,
    Time,
    Schedule,
    Log,
    Shortcuts,
}

impl Tab {
    pub(crate) const ALL: [Self; 9] = [
        Self::Viewport,
        Self::Hierarchy,
        Self::Inspector,
        Self::Assets,
        Self::Timeline,
        Self::Time,
        Self::Schedule,
        Self::Log,
        Self::Shortcuts,
    ];

    pub(crate) fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Viewport => (icons::VIEWPORT, "Viewport"),
            Self::Hierarchy => (icons::HIERARCHY, "Hierarchy"),
            Self::Inspector => (icons::INSPECTOR, "Inspector"),
            Self::Assets => (icons::ASSETS, "Assets"),
            Self::Timeline => (icons::PAST, "Timeline"),
            Self::Time => (icons::CLOCK, "Time"),
            Self::Schedule => (icons::SCHEDULE, "Schedule"),
            Self::Log => (icons::LOG, "Log"),
            Self::Shortcuts => (icons::INFO, "Shortcuts"),
        }
    }
}

/// A layout as it is stored. Unlike the dock's own state, any value of it makes a sound dock.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    /// Tabs, and which of them is in front.
    Tabs(Vec<Tab>, usize),
    Beside(f32, Box<[Layout; 2]>),
    Above(f32, Box<[Layout; 2]>),
}

impl Default for Layout {
    fn default() -> Self {
        let tabs = |tabs: &[Tab]| Self::Tabs(tabs.to_vec(), 0);
        let above = |share, top, bottom| Self::Above(share, Box::new([top, bottom]));
        let beside = |share, left, right| Self::Beside(share, Box::new([left, right]));
        let left = above(0.55, tabs(&[Tab::Hierarchy]), tabs(&[Tab::Assets]));
        let middle = above(
            0.8,
            tabs(&[Tab::Viewport]),
            tabs(&[Tab::Timeline, Tab::Log]),
        );
        let right = above(
            0.8,
            tabs(&[Tab::Inspector, Tab::Schedule]),
            tabs(&[Tab::Time]),
        );
        beside(0.75, beside(0.23, left, middle), right)
    }
}

impl Layout {
    pub(crate) fn of(dock: &DockState<Tab>) -> Self {
        Self::below(dock.main_surface(), NodeIndex::root())
    }

    fn below(tree: &Tree<Tab>, at: NodeIndex) -> Self {
        let halves = || Box::new([at.left(), at.right()].map(|half| Self::below(tree, half)));
        match (at.0 < tree.len()).then(|| &tree[at]) {
            Some(Node::Leaf(leaf)) => Self::Tabs(leaf.tabs.clone(), leaf.active.0),
            Some(Node::Horizontal(split)) => Self::Beside(split.fraction, halves()),
            Some(Node::Vertical(split)) => Self::Above(split.fraction, halves()),
            _ => Self::Tabs(Vec::new(), 0),
        }
    }

    pub(crate) fn build(self) -> DockState<Tab> {
        let mut seen = Vec::new();
        let layout = self.pruned(&mut seen);
        let layout = layout.filter(|_| seen.contains(&Tab::Viewport));
        let mut dock = DockState::new(vec![Tab::Viewport]);
        (layout.unwrap_or_default()).place(dock.main_surface_mut(), NodeIndex::root());
        dock
    }

    /// Without repeated tabs and empty halves.
    fn pruned(self, seen: &mut Vec<Tab>) -> Option<Self> {
        let (join, share, halves): (fn(_, _) -> _, _, _) = match self {
            Self::Beside(share, halves) => (Self::Beside, share, halves),
            Self::Above(share, halves) => (Self::Above, share, halves),
            Self::Tabs(mut tabs, front) => {
                tabs.retain(|tab| {
                    let new = !seen.contains(tab);
                    seen.extend(new.then_some(*tab));
                    new
                });
                let last = tabs.len().checked_sub(1)?;
                return Some(Self::Tabs(tabs, front.min(last)));
            }
        };
        match halves.map(|half| half.pruned(seen)) {
            [Some(one), Some(other)] => Some(join(share.clamp(0.05, 0.95), Box::new([one, other]))),
            [one, other] => one.or(other),
        }
    }

    fn place(self, tree: &mut Tree<Tab>, at: NodeIndex) {
        let (side, share, halves) = match self {
            Self::Beside(share, halves) => (Split::Right, share, halves),
            Self::Above(share, halves) => (Split::Below, share, halves),
            Self::Tabs(tabs, front) => {
                tree[at] = Node::Leaf(egui_dock::LeafNode::new(tabs));
                if let Node::Leaf(leaf) = &mut tree[at] {
                    leaf.active.0 = front;
                }
                return;
            }
        };
        let places = tree.split(at, side, share, Node::leaf(Tab::Viewport));
        for (half, at) in (*halves).into_iter().zip(places) {
            half.place(tree, at);
        }
    }
}

/// Brings a panel to the front, opening it beside the Inspector if it is closed.
pub(crate) fn reveal(dock: &mut DockState<Tab>, tab: Tab) {
    if let Some(path) = dock.find_tab(&tab) {
        // The path has just been found.
        let _ = dock.set_active_tab(path);
        return;
    }
    let tree = dock.main_surface_mut();
    let neighbour = tree.find_tab(&Tab::Inspector);
    match neighbour
        .filter(|_| tab != Tab::Shortcuts)
        .or(tree.find_tab(&Tab::Viewport))
    {
        Some((node, _)) => tree[node].append_tab(tab),
        None => tree.push_to_first_leaf(tab),
    }
}

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) viewport: ViewportPanel,
    pub(crate) hierarchy: HierarchyPanel,
    pub(crate) inspector: Inspector,
    pub(crate) assets: AssetsPanel,
    pub(crate) schedule: SchedulePanel,
    pub(crate) log: LogPanel,
}

impl Panels {
    pub(crate) fn show(&mut self, ui: &mut Ui, dock: &mut DockState<Tab>, desk: &mut Desk) {
        // The dock squeezes its splits to fit a small window. Only the user's own changes last.
        let touched = ui.input(|input| {
            input.pointer.any_down() || input.pointer.any_released() || !input.keys_down.is_empty()
        });
        let chosen: Vec<f32> = shares(dock).map(|share| *share).collect();
        let area = DockArea::new(dock)
            .style(theme::dock(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        // The dock leaves its dividers without a name for screen readers.
        ui.name_inputs("Divider", |ui| {
            area.show_inside(ui, &mut Viewer(self, desk))
        });
        if !touched {
            shares(dock)
                .zip(chosen)
                .for_each(|(share, was)| *share = was);
        }
    }
}

fn shares(dock: &mut DockState<Tab>) -> impl Iterator<Item = &mut f32> {
    dock.main_surface_mut()
        .iter_mut()
        .filter_map(|node| match node {
            Node::Horizontal(split) | Node::Vertical(split) => Some(&mut split.fraction),
            _ => None,
        })
}

struct Viewer<'a, 'b>(&'a mut Panels, &'a mut Desk<'b>);

impl TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(("panel", *tab))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let (icon, name) = tab.look();
        format!("{icon}  {name}").into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        let name = format!("{} panel", tab.look().1);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Tab, true, &name));
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self(panels, desk) = self;
        match tab {
            Tab::Viewport => panels.viewport.show(ui, desk),
            Tab::Hierarchy => panels.hierarchy.show(ui, desk),
            Tab::Inspector => panels.inspector.show(ui, desk, panels.assets.files()),
            Tab::Assets => panels.assets.show(ui, desk),
            Tab::Timeline => timeline::show(ui, desk),
            Tab::Time => time::show(ui, desk.world()),
            Tab::Schedule => panels.schedule.show(ui, desk),
            Tab::Log => panels.log.show(ui, desk.log),
            Tab::Shortcuts => help::show(ui),
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        *tab != Tab::Viewport
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        [false, matches!(tab, Tab::Time | Tab::Shortcuts)]
    }

    fn tab_style_override(
        &self,
        tab: &Tab,
        style: &egui_dock::TabStyle,
    ) -> Option<egui_dock::TabStyle> {
        (*tab == Tab::Viewport).then(|| {
            let mut style = style.clone();
            style.tab_body.inner_margin = egui::Margin::ZERO;
            style
        })
    }
}
