//! The editor's own panels.

mod assets;
mod help;
mod log;
mod network;
mod schedule;
mod step;
mod time;
mod timeline;

use crate::hierarchy::HierarchyPanel;
use crate::inspector::Inspector;
use crate::panel::Panel;
use crate::panel_info::PanelInfo;
use crate::viewport::ViewportPanel;

/// They are held by their own types because commands act on some of them.
#[derive(Default)]
pub(crate) struct BuiltInPanels {
    pub(crate) viewport: ViewportPanel,
    pub(crate) hierarchy: HierarchyPanel,
    pub(crate) inspector: Inspector,
    pub(crate) schedule: schedule::SchedulePanel,
    pub(crate) log: log::LogPanel,
    assets: assets::AssetsPanel,
    pub(crate) step: step::StepPanel,
    pub(crate) timeline: timeline::TimelinePanel,
    time: time::TimePanel,
    network: network::NetworkPanel,
    shortcuts: help::ShortcutsPanel,
}

impl BuiltInPanels {
    /// In the order of the View menu.
    pub(crate) fn all(&mut self) -> Vec<&mut dyn Panel> {
        vec![
            &mut self.viewport,
            &mut self.hierarchy,
            &mut self.inspector,
            &mut self.assets,
            &mut self.timeline,
            &mut self.time,
            &mut self.schedule,
            &mut self.step,
            &mut self.log,
            &mut self.network,
            &mut self.shortcuts,
        ]
    }

    pub(crate) fn infos(&mut self) -> Vec<PanelInfo> {
        self.all().iter().map(|panel| panel.info()).collect()
    }
}
