//! Where the panels sit, in the form that is saved.

use std::collections::HashSet;

use egui_dock::{DockState, Node, NodeIndex, Split, Tree};
use serde::{Deserialize, Serialize};

use crate::panel_info::{DockPlace, PanelInfo, VIEWPORT};

/// A panel's id.
pub(crate) type Tab = String;

/// A layout as it is stored. Unlike the dock's own state, any value of it is valid.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Layout {
    /// Tabs, and which of them is in front.
    Tabs(Vec<Tab>, usize),
    Beside(f32, Box<[Layout; 2]>),
    Above(f32, Box<[Layout; 2]>),
}

impl Layout {
    /// Each panel that starts open, in its own place.
    pub(crate) fn default_for(panels: &[PanelInfo]) -> Self {
        let tabs = |place| {
            let here = panels.iter().filter(|p| p.starts_open && p.place == place);
            Self::Tabs(here.map(|panel| panel.id.clone()).collect(), 0)
        };
        let above = |share, top, bottom| Self::Above(share, Box::new([tabs(top), tabs(bottom)]));
        let beside = |share, left, right| Self::Beside(share, Box::new([left, right]));
        let left = above(0.55, DockPlace::Left, DockPlace::BottomLeft);
        let middle = above(0.8, DockPlace::Center, DockPlace::Bottom);
        let right = above(0.8, DockPlace::Right, DockPlace::BottomRight);
        beside(0.75, beside(0.23, left, middle), right)
    }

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

    pub(crate) fn tabs(&self) -> Vec<Tab> {
        match self {
            Self::Tabs(tabs, _) => tabs.clone(),
            Self::Beside(_, halves) | Self::Above(_, halves) => {
                halves.iter().flat_map(Self::tabs).collect()
            }
        }
    }

    /// How many times its most deeply nested part is split off.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Tabs(..) => 0,
            Self::Beside(_, halves) | Self::Above(_, halves) => {
                1 + halves[0].depth().max(halves[1].depth())
            }
        }
    }

    /// Gives `None` for a layout with no viewport.
    pub(crate) fn build(self) -> Option<DockState<Tab>> {
        let mut seen = HashSet::new();
        let layout = self.pruned(&mut seen).filter(|_| seen.contains(VIEWPORT))?;
        let mut dock = DockState::new(vec![Tab::new()]);
        layout.place(dock.main_surface_mut(), NodeIndex::root());
        Some(dock)
    }

    /// Without repeated tabs and empty halves.
    fn pruned(self, seen: &mut HashSet<Tab>) -> Option<Self> {
        let (join, share, halves): (fn(_, _) -> _, _, _) = match self {
            Self::Beside(share, halves) => (Self::Beside, share, halves),
            Self::Above(share, halves) => (Self::Above, share, halves),
            Self::Tabs(mut tabs, front) => {
                tabs.retain(|tab| seen.insert(tab.clone()));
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
        let places = tree.split(at, side, share, Node::leaf(Tab::new()));
        for (half, at) in (*halves).into_iter().zip(places) {
            half.place(tree, at);
        }
    }
}
