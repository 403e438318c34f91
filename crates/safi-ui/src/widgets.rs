//! The layouts that nearly every game wants.

use egui::{
    Align, Align2, Area, Color32, Id, Layout, Modal, Rect, Response, RichText, TextWrapMode, Ui,
};
use safi_core::ecs::Entity;
use safi_core::glam::Vec2;
use safi_core::{Bindings, Button, Key};
use safi_visual::ScreenArea;

use crate::{Hud, Message, theme};

const MARGIN: f32 = 20.0;
const MENU_WIDTH: f32 = 300.0;

impl<M: Message> Hud<'_, M> {
    /// Shows widgets on a dark plate at a corner, an edge or the centre of the picture. Clicks pass
    /// through to the game, unless they hit a button or the like.
    #[track_caller]
    pub fn panel<R>(&self, anchor: Align2, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.panel_within(None, anchor, contents)
    }

    /// The same at a corner, an edge or the centre of one camera's view, as in a split screen.
    #[track_caller]
    pub fn panel_in<R>(
        &self,
        camera: Entity,
        anchor: Align2,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        self.panel_within(Some(camera), anchor, contents)
    }

    /// The part of the picture that a camera's `ScreenArea` or `PlayerView` gives it, or else all of it.
    pub fn view_rect(&self, camera: Entity) -> Rect {
        let whole = self.context().content_rect();
        let area = ScreenArea::of(self.world(), camera).unwrap_or(ScreenArea::FULL);
        let corner = |share: Vec2| whole.lerp_inside(share.to_array());
        Rect::from_min_max(corner(area.origin), corner(area.origin + area.size))
    }

    #[track_caller]
    fn panel_within<R>(
        &self,
        camera: Option<Entity>,
        anchor: Align2,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        let place = std::panic::Location::caller();
        Area::new(Id::unique(("panel", camera, anchor, place)))
            .constrain_to(self.view_rect(camera.unwrap_or(Entity::NONE)))
            .anchor(anchor, anchor.to_sign() * -MARGIN)
            .sense(egui::Sense::hover())
            .fade_in(false)
            .show(self.context(), |ui| {
                ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                theme::plate().show(ui, contents).inner
            })
            .inner
    }

    /// Dims the picture and shows a titled column of widgets in the middle. While it is shown it
    /// frees the cursor and takes the mouse, the arrow keys, Enter, Space, Tab, the D-pad and the
    /// south button; its first widget starts with the focus.
    pub fn menu<R>(&self, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
        self.menu_within(None, title, contents)
    }

    /// A [`menu`](Self::menu) at a corner, an edge or the centre, which leaves the picture as bright
    /// as it is, as a title screen wants. An empty title takes no room.
    pub fn menu_at<R>(
        &self,
        anchor: Align2,
        title: &str,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        self.menu_within(Some(anchor), title, contents)
    }

    fn menu_within<R>(
        &self,
        anchor: Option<Align2>,
        title: &str,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        let context = self.context();
        let screen = context.content_rect();
        self.pass.menu_open.set(true);
        // A click outside a widget drops the focus, and a gamepad could never get it back.
        let id = Id::unique(("menu", title));
        let on_top =
            |memory: &egui::Memory| memory.top_modal_layer().is_some_and(|layer| layer.id == id);
        if context.memory(|memory| memory.focused().is_none() && on_top(memory)) {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
        }
        let (anchor, dimming) = anchor.map_or((Align2::CENTER_CENTER, 120), |anchor| (anchor, 0));
        let area = Modal::default_area(id)
            .anchor(anchor, anchor.to_sign() * -MARGIN)
            .default_size([MENU_WIDTH, screen.height()])
            .fade_in(false);
        let modal = Modal::new(id)
            .area(area)
            .frame(theme::card())
            .backdrop_color(Color32::from_black_alpha(dimming));
        let shown = modal.show(context, |ui| {
            ui.set_width(MENU_WIDTH);
            ui.set_max_height((screen.height() - 4.0 * MARGIN).max(MARGIN));
            if !title.is_empty() {
                ui.vertical_centered(|ui| ui.label(RichText::new(title).heading().strong()));
                ui.add_space(8.0);
            }
            let column = Layout::top_down_justified(Align::Center);
            egui::ScrollArea::vertical()
                .show(ui, |ui| ui.with_layout(column, contents).inner)
                .inner
        });
        // egui places an area by its size in the last pass, so one that has grown hangs off the screen.
        let rect = shown.response.rect;
        if rect.bottom() > screen.bottom() && rect.height() <= screen.height() - MARGIN {
            context.request_discard("a menu has grown");
        }
        shown.inner
    }

    /// A button that shows what an action is bound to. Once clicked, it binds the action to the
    /// next press in place of its other buttons on that kind of device. Escape leaves it as it was.
    pub fn rebind_button(&self, ui: &mut Ui, label: &str, action: &str) -> Response {
        let id = Id::unique(("rebind", action));
        let mut bindings = self.get::<Bindings>().clone();
        // It waits only from one pass to the next, so closing the menu ends the wait.
        let pass = self.context().cumulative_pass_nr();
        let mut waiting = ui.data(|data| data.get_temp(id)) == Some(pass);
        if waiting && let Some(button) = self.listen() {
            waiting = false;
            if button != Button::Key(Key::Escape) {
                bindings.rebind(action, button);
                self.set(bindings.clone());
            }
        }
        let names: Vec<_> = bindings
            .of(action)
            .iter()
            .map(|&binding| self.label(binding))
            .collect();
        let bound = if waiting {
            "press a button".to_owned()
        } else {
            names.join(", ")
        };
        let response = ui.button(format!("{label}: {bound}"));
        if waiting || response.clicked() {
            self.pass.listening.set(true);
            ui.data_mut(|data| data.insert_temp(id, pass + 1));
        }
        response
    }
}
