//! The Viewport panel: the picture, and what the pointer does in it.

mod cameras;
mod carrying;
mod colliders;
mod compass;
mod dressing;
mod handles;
mod header;
mod inset;
mod landing;
mod navigation;
mod orbit;
mod overlay;
mod picking;
mod placing;
mod silhouette;
mod tabs;
mod trails;
mod view;

use std::collections::BTreeSet;

use egui::emath::GuiRounding;
use egui::{
    Color32, Pos2, Rect, Response, Role, Sense, StrokeKind, TextureId, Ui, WidgetInfo, pos2,
};
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec2;
use safi_core::{GlobalTransform, PlayerPaused, Transform};
use safi_visual::DrawList;

pub(crate) use self::cameras::Cameras;
use self::carrying::Carrying;
use self::handles::Handles;
use self::landing::Aim;
pub(crate) use self::orbit::OrbitCamera;
use self::overlay::Overlay;
use self::placing::Placing;
pub(crate) use self::tabs::SceneTabs;
use self::view::View;
use crate::command::Command;
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, VIEWPORT};
use crate::recipe::Spot;
use crate::settings::{Cling, Tool};
use crate::status::Status;
use crate::{icons, theme, widgets};

#[derive(Default)]
pub(crate) struct ViewportPanel {
    pub(crate) cameras: Cameras,
    pub(crate) overlay: Overlay,
    pub(crate) picture: Option<TextureId>,
    /// Set if the panel showed in this pass.
    pub(crate) view: Option<View>,
    /// The whole picture, of which a split screen's `view` is only a part.
    pub(crate) rect: Option<Rect>,
    pub(crate) hovered: bool,
    pub(crate) flying: bool,
    /// The game is playing through its own camera, so the editor leaves the picture alone.
    pub(crate) game_has_view: bool,
    pub(crate) placing: Placing,
    pub(crate) tabs: SceneTabs,
    /// If there are any, nothing else is drawn.
    pub(crate) isolated: BTreeSet<Entity>,
    pub(crate) inset: Option<(Entity, Vec2, Vec2)>,
    handles: Handles,
    carrying: Carrying,
    /// Where the box that selects was begun.
    box_corner: Option<Pos2>,
    /// Whether a tool has the left button, and not the camera.
    has_press: bool,
}

impl Panel for ViewportPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(VIEWPORT, "Viewport").icon(icons::VIEWPORT);
        info.place(DockPlace::Center).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let whole = self.tabs.strip(ui, cx, ui.available_rect_before_wrap());
        let (top, rect) = whole.split_top_bottom_at_y(whole.top() + header::HEIGHT);
        header::show(
            ui,
            top,
            cx,
            &mut self.cameras,
            &mut self.overlay,
            self.placing.active.as_ref().map(|own| own.0),
        );
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        if rect.width() < 1.0 || rect.height() < 1.0 {
            return;
        }
        ui.shrink_clip_rect(rect);
        let response = ui.interact(
            rect,
            ui.make_persistent_id("picture"),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Picture"));
        self.hovered = response.hovered();
        let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        match self.picture {
            Some(texture) => ui.painter().image(texture, rect, all, Color32::WHITE),
            None => ui.painter().rect_filled(rect, 0.0, theme::WELL),
        };

        // The game's own pause menu needs the mouse too.
        let in_menu = cx.status == Status::Paused
            && matches!(cx.world().singleton(), Some(PlayerPaused(true)));
        let games = self.cameras.uses_game_camera(cx) && (cx.status == Status::Playing || in_menu);
        self.game_has_view = games;
        if !games {
            self.flying = navigation::steer(ui, cx, &mut self.cameras, &response, self.has_press);
        }
        let list = cx.world().singleton::<DrawList>();
        let game_view = list
            .filter(|_| self.cameras.uses_game_camera(cx))
            .map(DrawList::view);
        let game_lens = game_view.as_ref().map(|view| view.camera);
        // In a split screen, the tools work in the first view.
        let area = game_view.map_or(rect, |view| {
            let corners = [view.origin, view.origin + view.size];
            Rect::from_points(&corners.map(|share| rect.lerp_inside(share.to_array())))
        });
        let lens = game_lens.unwrap_or_else(|| self.cameras.own.lens());
        let view = View { rect: area, lens };
        (self.view, self.rect) = (Some(view), Some(rect));
        self.cameras.show_what_if(cx, view);
        trails::show(ui, cx, view);
        if !games {
            self.use_tools(ui, cx, view, &response, game_lens.is_none());
        }
        if game_lens.is_none() {
            self.inset = inset::show(ui, cx, rect);
            self.notes(ui, cx, rect);
            compass::show(ui, rect, &mut self.cameras.own);
        }
        if cx.status.in_run() {
            let stroke = (2.0, cx.status.look().2);
            (ui.painter()).rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
    }
}

impl ViewportPanel {
    pub(crate) fn begin_pass(&mut self) {
        (self.view, self.hovered, self.flying) = (None, false, false);
        (self.rect, self.inset, self.placing.ghost) = (None, None, None);
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.handles.is_held() || self.carrying.is_held()
    }

    fn use_tools(
        &mut self,
        ui: &Ui,
        cx: &mut EditorContext,
        view: View,
        picture: &Response,
        has_markers: bool,
    ) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let pressed_at = pointer.press_origin().filter(|_| pointer.primary_pressed());
        // In a slow frame the pointer may have moved on since the button did.
        let clicked_at = ui.input(|input| {
            input.events.iter().find_map(|event| match *event {
                egui::Event::PointerButton {
                    pos,
                    button: egui::PointerButton::Primary,
                    ..
                } => Some(pos),
                _ => None,
            })
        });
        let at = clicked_at
            .or(pointer.latest_pos())
            .unwrap_or(view.rect.center());
        let aim = Aim {
            view,
            at,
            grid: cx.settings.grid_step(ui.ctx()),
            cling: cx.settings.cling,
            ground: self.tabs.ground(),
        };
        let (markers, marker) = if has_markers {
            self.overlay.markers(ui, cx, view)
        } else {
            Default::default()
        };
        dressing::show(ui, cx, aim, picture);
        self.placing.show(ui, cx, aim, picture);
        if self.placing.active.is_some() {
            self.has_press =
                pressed_at.map_or(self.has_press, |_| !modifiers.alt && !modifiers.shift);
            return self.placing.strip(ui, cx, view.rect);
        }
        // A corner is often under a handle.
        let corners_first = aim.cling == Some(Cling::Vertices);
        if corners_first && !self.handles.is_held() {
            self.carrying.show(ui, cx, aim, picture);
        }
        if !self.carrying.is_held() {
            self.handles.show(ui, cx, view, picture);
        }
        if !corners_first && !self.handles.is_held() {
            self.carrying.show(ui, cx, aim, picture);
        }
        let selects = cx.settings.tool == Tool::Select;
        if selects {
            colliders::show(ui, cx, aim);
        }
        if pressed_at.is_some() {
            self.box_corner = pressed_at.filter(|_| selects && !modifiers.alt);
            self.has_press =
                self.handles.took_press() || self.carrying.is_held() || self.box_corner.is_some();
        }
        if picture.clicked() && !self.handles.took_press() {
            picking::click(ui, cx, view, at, marker);
        } else if let Some(corner) = self.box_corner {
            picking::boxed(ui, cx, view, picture, corner, &markers);
        }
        self.box_corner.take_if(|_| !pointer.primary_down());
    }

    /// Says why the picture is not the whole scene.
    fn notes(&self, ui: &Ui, cx: &mut EditorContext, picture: Rect) {
        if self.isolated.is_empty() && self.tabs.surroundings().is_none() {
            return;
        }
        widgets::floating(ui, "notes", egui::Align2::LEFT_TOP, picture, |ui| {
            if self.tabs.surroundings().is_some() {
                ui.colored_label(theme::ICE, format!("{}  Editing the prefab", icons::SCENE));
                cx.commands.extend(
                    ui.button("Save and go back")
                        .clicked()
                        .then_some(Command::FinishPrefab),
                );
            }
            if !self.isolated.is_empty() {
                ui.colored_label(theme::AMBER, "Isolated");
                cx.commands.extend(
                    ui.button("Show the rest")
                        .clicked()
                        .then_some(Command::Isolate),
                );
            }
        });
    }

    /// On whatever shows in the middle of the picture.
    pub(crate) fn spot(&self, cx: &EditorContext, parent: Option<Entity>) -> Spot {
        let grid = cx
            .settings
            .snap
            .then_some(cx.settings.snap_metres.max(1e-3));
        let aim = self.view.map(|view| Aim {
            view,
            at: view.rect.center(),
            grid,
            cling: None,
            ground: self.tabs.ground(),
        });
        let landing = aim.and_then(|aim| aim.land(cx.world(), |_| false));
        Spot {
            parent,
            foot: landing.map_or(crate::arrange::tidy(self.cameras.own.target), |landing| {
                landing.point
            }),
            eye: Transform::from_affine(self.cameras.own.lens().world_from_view),
        }
    }

    /// Fits these entities into the picture.
    pub(crate) fn frame(&mut self, world: &World, entities: impl Iterator<Item = Entity>) {
        let boxes = entities.filter_map(|entity| match safi_visual::bounds(world, entity) {
            Some(bounds) => Some((bounds.min, bounds.max)),
            None => (world.get::<GlobalTransform>(entity))
                .map(|pose| (pose.position() - 1.0, pose.position() + 1.0)),
        });
        if let Some((min, max)) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            let aspect = self.view.map_or(1.0, |view| view.rect.aspect_ratio());
            (self.cameras.own).frame((min + max) / 2.0, min.distance(max) / 2.0, aspect);
        }
    }
}
