//! The stages of one pass.

use egui::{CentralPanel, Frame, Popup, Ui};
use safi_core::Error;
use safi_visual::Viewport;
use safi_visual::tool::{Mask, ToolView};

use super::Tools;
use crate::command::{Command, Keyboard};
use crate::context::EditorContext;
use crate::dialogs::banners;
use crate::dock::Dock;
use crate::log::Level;
use crate::plugins::PluginPanels;
use crate::status::Status;
use crate::viewport::OrbitCamera;
use crate::workspace::EditorOutput;
use crate::{arrange, bars, inquiry, theme};

impl Tools {
    /// Takes in what the last frame did.
    pub(super) fn catch_up(&mut self, cx: &mut EditorContext, status_changed: bool, edited: bool) {
        for refusal in cx.engine.take_refused_edits() {
            match refusal {
                // The user knows what they have just done, and not by that name.
                Error::BadEdit { kind, cause } if kind == "safi/scene" => {
                    cx.log.push(Level::Warning, cause)
                }
                refusal => cx.log.push(Level::Warning, refusal),
            }
        }
        let viewport = &mut self.panels.viewport;
        if viewport.tabs.follow(cx, &mut viewport.cameras.own) {
            (viewport.isolated, self.panels.hierarchy.is_stale) = (Default::default(), true);
            self.arriving.extend(self.dialogs.resumes.take());
        }
        let created = cx.document.take_created();
        self.dialogs.rescale.watch(cx.world(), &created);
        if !viewport.isolated.is_empty() {
            viewport.isolated.extend(&created);
            viewport
                .isolated
                .retain(|&entity| cx.world().contains(entity));
        }
        if !created.is_empty() {
            cx.selection.set(created);
        }
        cx.selection.forget_dead(cx.engine.world());
        let is_in_match = safi_net::Online::of(cx.world()).is_in_match();
        if !std::mem::replace(&mut self.was_in_match, is_in_match) && is_in_match {
            self.arriving
                .push(Command::Show(crate::panel_info::NETWORK.into()));
        }
        self.panels.hierarchy.is_stale |= edited || status_changed && !cx.status.in_run();
        if status_changed && matches!(cx.status, Status::Playing | Status::Editing) {
            self.fault = None;
        }
        if !cx.status.in_run() {
            self.panels.viewport.cameras.end_run();
        }
        if std::mem::take(&mut self.dialogs.started_anew) {
            self.panels.viewport.cameras.own = OrbitCamera::default();
        }
    }

    pub(super) fn keyboard(&self, ui: &Ui, cx: &EditorContext) -> Keyboard {
        let viewport = &self.panels.viewport;
        let busy = viewport.flying || viewport.is_dragging() || ui.ctx().dragged_id().is_some();
        if busy
            || self.palette.is_some()
            || self.dialogs.is_open(cx)
            || Popup::is_any_open(ui.ctx())
        {
            Keyboard::Taken
        } else if self.was_typing || ui.ctx().text_edit_focused() {
            Keyboard::Typing
        } else if cx.status != Status::Playing && !viewport.game_has_view {
            Keyboard::Free
        } else if viewport.hovered {
            Keyboard::Taken
        } else {
            Keyboard::Shared
        }
    }

    pub(super) fn has_use_for_escape(&self, ui: &Ui, cx: &EditorContext) -> bool {
        let deselects = cx.status != Status::Playing && cx.selection.primary().is_some();
        let closes = self.palette.is_some()
            || self.panels.viewport.placing.active.is_some()
            || self.dialogs.is_open(cx)
            || Popup::is_any_open(ui.ctx());
        deselects || closes || self.panels.viewport.is_dragging()
    }

    pub(super) fn lay_out(
        &mut self,
        ui: &mut Ui,
        cx: &mut EditorContext,
        dock: &mut Dock,
        plugins: &PluginPanels,
        title: &str,
    ) {
        let panels = &mut self.panels;
        panels.viewport.begin_pass();
        bars::toolbar(ui, cx, title);
        bars::status(ui, cx, panels.schedule.frames_per_second());
        let whole = ui.available_rect_before_wrap();
        let backdrop = CentralPanel::no_frame().frame(Frame::NONE.fill(theme::BACKDROP));
        backdrop.show(ui, |ui| {
            let mut added = plugins.borrow_all();
            let mut all = panels.all();
            all.extend(added.iter_mut().map(|panel| &mut **panel));
            dock.show(ui, &mut all, cx);
        });
        panels.schedule.observe(cx);
        panels.timeline.observe(cx);
        panels.step.observe(cx);
        if std::mem::replace(&mut self.profiles, cx.profiles) != cx.profiles {
            cx.engine.set_profiling(cx.profiles);
        }
        let picture = panels.viewport.rect.unwrap_or(whole);
        let taken = inquiry::strips::show(ui, picture, cx);
        panels
            .log
            .notices(ui, cx.log, picture.with_max_y(picture.bottom() - taken));
        banners::show(ui, picture, cx, &mut self.fault, &mut self.dialogs);
        self.dialogs.show(ui.ctx(), cx);
        self.palette.take_if(|palette| palette.show(ui.ctx(), cx));
    }

    /// Tells the drawing systems how the editor wants to see the next frame.
    pub(super) fn update_viewport(&mut self, cx: &mut EditorContext) {
        let panel = &self.panels.viewport;
        let own_camera = !panel.cameras.uses_game_camera(cx);
        let preview = self.panels.inspector.take_preview();
        let mask = own_camera.then(|| Mask {
            hidden: arrange::hidden(cx.world()).into_iter().collect(),
            isolated: panel.isolated.clone(),
        });
        *cx.engine.world_mut().init_singleton() = ToolView {
            mask: mask.unwrap_or_default(),
            inset: panel.inset,
        };
        let Some(viewport) = cx.engine.world_mut().singleton_mut::<Viewport>() else {
            return;
        };
        viewport.camera = own_camera.then(|| panel.cameras.own.lens());
        viewport.grid = own_camera && cx.settings.grid;
        viewport.preview = preview;
        viewport.selected.clear();
        if !panel.game_has_view {
            viewport.selected.extend(cx.selection.all());
        }
    }

    pub(super) fn fill_output(
        &mut self,
        ui: &Ui,
        cx: &mut EditorContext,
        output: &mut EditorOutput,
    ) {
        if !ui.input(|input| input.pointer.any_down()) {
            cx.document.end_drag();
        }
        output.edits = cx.document.take_edits();
        output.edits.append(&mut cx.edits);
        output.requests = self.dialogs.take_requests();
        let viewport = &self.panels.viewport;
        let asking = self.dialogs.is_open(cx) || self.palette.is_some();
        output.viewport = viewport.rect;
        // The Enter or Escape that ends typing is not the game's either.
        let was_typing = std::mem::replace(&mut self.was_typing, ui.ctx().text_edit_focused());
        output.game_keyboard =
            !(asking || viewport.flying || was_typing || self.was_typing || self.takes_escape);
        output.game_pointer = !asking && viewport.game_has_view && viewport.hovered;
        output.capture_cursor = viewport.flying;
    }
}
