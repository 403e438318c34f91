//! The tabs that hold the panels.

use std::collections::{BTreeSet, HashMap};

use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, Node, NodePath, TabViewer};

use crate::context::EditorContext;
use crate::layout::{Layout, Tab};
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, VIEWPORT};
use crate::{failure, icons, theme, widgets};

pub(crate) struct Dock {
    state: DockState<Tab>,
    /// The panels that the user has been offered. One of these that has no tab was closed.
    known: BTreeSet<Tab>,
    /// Why each failed panel failed.
    failures: HashMap<Tab, String>,
}

impl Dock {
    /// The default layout of these panels, of which one is the viewport.
    pub(crate) fn new(panels: &[PanelInfo]) -> Self {
        let state = Layout::default_for(panels).build();
        Self {
            state: state.expect("the viewport is built in and starts open"),
            known: panels.iter().map(|panel| panel.id.clone()).collect(),
            failures: HashMap::new(),
        }
    }

    /// Takes a saved layout, unless it has no viewport.
    pub(crate) fn restore(&mut self, layout: Layout, known: BTreeSet<Tab>) {
        if let Some(state) = layout.build() {
            (self.state, self.known) = (state, known);
        }
    }

    pub(crate) fn layout(&self) -> Layout {
        Layout::of(&self.state)
    }

    pub(crate) fn known(&self) -> &BTreeSet<Tab> {
        &self.known
    }

    /// Gives each panel that the user has not met a tab, behind those that are there.
    pub(crate) fn add_new(&mut self, panels: &[PanelInfo]) {
        for panel in panels {
            if !self.known.contains(&panel.id) {
                self.known.insert(panel.id.clone());
                if panel.starts_open {
                    self.open(panel, panels);
                }
            }
        }
    }

    /// Brings a panel to the front, and opens it if it is closed. Says whether there is one.
    pub(crate) fn reveal(&mut self, id: &str, panels: &[PanelInfo]) -> bool {
        let Some(panel) = find(panels, id) else {
            return false;
        };
        self.open(panel, panels);
        let path = self.state.find_tab(&panel.id);
        path.is_some_and(|path| self.state.set_active_tab(path).is_ok())
    }

    /// Gives a panel that lies under another at least a third of their height.
    pub(crate) fn make_room_below(&mut self, id: &str) {
        let tree = self.state.main_surface_mut();
        if let Some((node, _)) = tree.find_tab(&id.to_owned())
            && let Some(parent) = node.parent().filter(|parent| parent.right() == node)
            && let Node::Vertical(split) = &mut tree[parent]
        {
            split.fraction = split.fraction.min(0.66);
        }
    }

    fn open(&mut self, panel: &PanelInfo, panels: &[PanelInfo]) {
        let tree = self.state.main_surface_mut();
        if tree.find_tab(&panel.id).is_some() {
            return;
        }
        // The viewport cannot be closed, so the last of these places always has a panel.
        let places = [panel.place, DockPlace::Right, DockPlace::Center].into_iter();
        let mut neighbours = places.flat_map(|at| panels.iter().filter(move |p| p.place == at));
        if let Some((node, _)) = neighbours.find_map(|other| tree.find_tab(&other.id))
            && let Node::Leaf(leaf) = &mut tree[node]
        {
            leaf.tabs.push(panel.id.clone());
        }
    }

    /// `panels` are in the order of the context's list of them.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        panels: &mut [&mut dyn Panel],
        cx: &mut EditorContext,
    ) {
        // The dock squeezes its splits to fit a small window. Only the user's own changes last.
        let touched = ui.input(|input| {
            input.pointer.any_down() || input.pointer.any_released() || !input.keys_down.is_empty()
        });
        let chosen: Vec<f32> = shares(&mut self.state).map(|share| *share).collect();
        let area = DockArea::new(&mut self.state)
            .style(theme::dock(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        let failures = &mut self.failures;
        let mut viewer = Viewer {
            panels,
            failures,
            cx,
            closed: None,
        };
        // The dock leaves its dividers without a name for screen readers.
        ui.name_inputs("Divider", |ui| area.show_inside(ui, &mut viewer));
        let closed = viewer.closed.and_then(|tab| self.state.find_tab(&tab));
        if let Some(path) = closed {
            self.state.remove_tab(path);
        } else if !touched {
            shares(&mut self.state)
                .zip(chosen)
                .for_each(|(share, was)| *share = was);
        }
    }
}

fn find<'a>(panels: &'a [PanelInfo], id: &str) -> Option<&'a PanelInfo> {
    panels.iter().find(|panel| panel.id == id)
}

fn shares(dock: &mut DockState<Tab>) -> impl Iterator<Item = &mut f32> {
    dock.main_surface_mut()
        .iter_mut()
        .filter_map(|node| match node {
            Node::Horizontal(split) | Node::Vertical(split) => Some(&mut split.fraction),
            _ => None,
        })
}

struct Viewer<'a, 'p, 'c> {
    panels: &'a mut [&'p mut dyn Panel],
    failures: &'a mut HashMap<Tab, String>,
    cx: &'a mut EditorContext<'c>,
    closed: Option<Tab>,
}

impl TabViewer for Viewer<'_, '_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(("panel", &*tab))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        match find(self.cx.panels, tab) {
            Some(panel) => format!("{}  {}", panel.icon, panel.title).into(),
            None => format!("{}  {}", icons::WARNING, widgets::shortened(tab, 24)).into(),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        let title = find(self.cx.panels, tab).map_or(&*tab, |panel| &panel.title);
        let name = format!("{title} panel");
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Tab, true, &name));
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (infos, log) = (self.cx.panels, self.cx.log);
        let Some(index) = infos.iter().position(|panel| panel.id == *tab) else {
            let text = "This program lacks this panel. Its place is kept until you right-click its tab and close it.";
            return widgets::placeholder(ui, text);
        };
        if let Some(message) = self.failures.get(tab) {
            if failure::show(ui, message) {
                self.failures.remove(tab);
            }
            return;
        }
        let title = &infos[index].title;
        let show = || ui.name_inputs(title, |ui| self.panels[index].ui(ui, self.cx));
        if let Some(message) = failure::catch(log, format_args!("The {title} panel"), show) {
            self.failures.insert(tab.clone(), message);
        }
    }

    // The dock offers its own Close item only along with a cross on every tab.
    fn context_menu(&mut self, ui: &mut Ui, tab: &mut Tab, _: NodePath) {
        let close = ui.add_enabled(tab != VIEWPORT, egui::Button::new("Close"));
        if close.clicked() {
            self.closed = Some(tab.clone());
        }
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        let scrolls = find(self.cx.panels, tab).is_none_or(|panel| panel.scrolls);
        [false, scrolls || self.failures.contains_key(tab)]
    }

    fn tab_style_override(
        &self,
        tab: &Tab,
        style: &egui_dock::TabStyle,
    ) -> Option<egui_dock::TabStyle> {
        (tab == VIEWPORT).then(|| {
            let mut style = style.clone();
            style.tab_body.inner_margin = egui::Margin::ZERO;
            style
        })
    }
}
