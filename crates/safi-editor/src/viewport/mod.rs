//! The Viewport panel: the picture, and what the pointer does in it.

mod cameras;
mod compass;
mod handles;
mod header;
mod navigation;
mod orbit;
mod overlay;
mod silhouette;
mod trails;
mod view;

use egui::emath::GuiRounding;
use egui::{
    Color32, Pos2, Rect, Response, Role, Sense, StrokeKind, TextureId, Ui, WidgetInfo, pos2,
};
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{GlobalTransform, PlayerPaused, Transform};
use safi_visual::DrawList;

pub(crate) use self::cameras::Cameras;
use self::handles::Handles;
pub(crate) use self::orbit::OrbitCamera;
use self::overlay::Overlay;
use self::view::View;
use crate::asset_files::AssetFile;
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo, VIEWPORT};
use crate::recipe::{Recipe, Spot};
use crate::status::Status;
use crate::{icons, theme};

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
    handles: Handles,
}

impl Panel for ViewportPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(VIEWPORT, "Viewport").icon(icons::VIEWPORT);
        info.place(DockPlace::Center).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let whole = ui.available_rect_before_wrap();
        let (top, rect) = whole.split_top_bottom_at_y(whole.top() + header::HEIGHT);
        header::show(ui, top, cx, &mut self.cameras, &mut self.overlay);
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
            let on_handle = self.handles.took_press();
            self.flying = navigation::steer(ui, cx, &mut self.cameras, &response, on_handle);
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
            let marked = game_lens.is_none();
            let marker = marked.then(|| self.overlay.markers(ui, cx, view)).flatten();
            self.handles.show(ui, cx, view, &response);
            if response.clicked() && !self.handles.took_press() {
                select(ui, cx, view, &response, marker);
            }
            self.take_dropped_file(cx, &response);
        }
        if game_lens.is_none() {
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
        self.rect = None;
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.handles.is_held()
    }

    fn take_dropped_file(&self, cx: &mut EditorContext, response: &Response) {
        if response.dnd_hover_payload::<AssetFile>().is_some()
            && let Some(file) = response.dnd_release_payload::<AssetFile>()
            && file.kind.is_placeable()
        {
            let spot = self.spot(cx.world(), response.ctx.pointer_interact_pos(), None);
            cx.create(&Recipe::File(file), &spot);
        }
    }

    /// On whatever shows at a point of the screen, by default the middle of the picture.
    pub(crate) fn spot(&self, world: &World, at: Option<Pos2>, parent: Option<Entity>) -> Spot {
        let ray = self
            .view
            .map(|view| view.ray(at.unwrap_or(view.rect.center())));
        let hit = ray.and_then(|ray| safi_visual::pick(world, ray));
        let ground = ray.and_then(|ray| {
            let distance = -ray.origin.y / ray.direction.y;
            let near = distance > 0.0 && distance < self.cameras.own.distance * 4.0 + 20.0;
            near.then(|| (ray.origin + ray.direction * distance).with_y(0.0))
        });
        let foot = (hit.map(|hit| hit.point).or(ground)).unwrap_or(self.cameras.own.target);
        Spot {
            parent,
            foot: (foot * 100.0).round() / 100.0 + Vec3::ZERO,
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

fn select(
    ui: &Ui,
    cx: &mut EditorContext,
    view: View,
    response: &Response,
    marker: Option<Entity>,
) {
    let ray = response.interact_pointer_pos().map(|at| view.ray(at));
    let hit = marker.or_else(|| Some(safi_visual::pick(cx.world(), ray?)?.entity));
    // A click on a part of a prefab means the prefab, until that is selected.
    let hit = hit.map(|entity| {
        let world = cx.world();
        let mut above = world.hierarchy().ancestors(entity);
        let whole = above.find(|&up| !world.has::<safi_core::Generated>(up));
        let is_part = world.has::<safi_core::Generated>(entity);
        whole
            .filter(|&whole| is_part && !cx.selection.contains(whole))
            .unwrap_or(entity)
    });
    match (
        hit,
        ui.input(|input| input.modifiers.shift || input.modifiers.command),
    ) {
        (Some(entity), true) => cx.selection.toggle(entity),
        (None, true) => {}
        (hit, false) => cx.selection.set(hit),
    }
}
