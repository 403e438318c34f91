//! The Viewport panel: the picture, and what the pointer does in it.

mod camera;
mod compass;
mod gizmo;
mod header;
mod navigation;
pub(crate) mod overlay;

use egui::emath::GuiRounding;
use egui::{
    Color32, Pos2, Rect, Response, Role, Sense, StrokeKind, TextureId, Ui, WidgetInfo, pos2,
};
use safi_assets::{Camera, DrawCamera, DrawList, Ray};
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Vec2, Vec3};
use safi_core::{GlobalTransform, Transform};

pub(crate) use self::camera::OrbitCamera;
use self::gizmo::Handles;
use crate::create::{Place, Recipe};
use crate::desk::{Desk, Status};
use crate::panels::assets::{AssetFile, Kind};
use crate::theme;

/// The picture's place on the screen, and its point of view.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) rect: Rect,
    pub(crate) lens: DrawCamera,
}

impl View {
    fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    fn ray(&self, at: Pos2) -> Ray {
        let offset = at - self.rect.min;
        self.lens.ray(Vec2::new(offset.x, offset.y), self.size())
    }

    fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.lens.project(point, self.size())?;
        Some(self.rect.min + egui::vec2(at.x, at.y))
    }
}

#[derive(Default)]
pub(crate) struct ViewportPanel {
    pub(crate) camera: OrbitCamera,
    pub(crate) picture: Option<TextureId>,
    /// Set if the panel showed in this pass.
    pub(crate) view: Option<View>,
    pub(crate) hovered: bool,
    pub(crate) flying: bool,
    /// The game is playing through its own camera, so the editor leaves the picture alone.
    pub(crate) is_the_games: bool,
    pub(crate) stays_on_own_camera: bool,
    /// The user's choice of the game's camera while editing, and while the game runs.
    wants_game_camera: [Option<bool>; 2],
    handles: Handles,
}

fn is_running(status: Status) -> bool {
    !matches!(status, Status::Editing | Status::Frozen)
}

impl ViewportPanel {
    /// Unless the user says otherwise, a game that has a camera is played through it.
    pub(crate) fn uses_game_camera(&self, desk: &Desk) -> bool {
        let running = is_running(desk.status);
        let has_one = || (desk.world().read::<&Camera>().into_iter()).any(|camera| camera.active);
        self.wants_game_camera[usize::from(running)]
            .unwrap_or_else(|| running && !self.stays_on_own_camera && has_one())
    }

    pub(crate) fn use_game_camera(&mut self, status: Status, on: bool) {
        self.wants_game_camera[usize::from(is_running(status))] = Some(on);
    }

    /// A choice of camera made during a run lasts until its end.
    pub(crate) fn end_run(&mut self) {
        self.wants_game_camera[1] = None;
    }

    pub(crate) fn begin_pass(&mut self) {
        (self.view, self.hovered, self.flying) = (None, false, false);
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.handles.is_held()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let whole = ui.available_rect_before_wrap();
        let (top, rect) = whole.split_top_bottom_at_y(whole.top() + header::HEIGHT);
        header::show(ui, top, desk, self);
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

        let games = self.uses_game_camera(desk) && desk.status == Status::Playing;
        self.is_the_games = games;
        if !games {
            self.navigate(ui, desk, &response);
        }
        let list = desk.world().singleton::<DrawList>();
        let game_lens = list
            .filter(|_| self.uses_game_camera(desk))
            .map(|list| list.camera);
        let lens = game_lens.unwrap_or_else(|| self.camera.lens());
        let view = View { rect, lens };
        self.view = Some(view);
        if !games {
            let marked = desk.settings.markers && game_lens.is_none();
            let marker = marked.then(|| overlay::markers(ui, desk, view)).flatten();
            self.handles.show(ui, desk, view, &response);
            if response.clicked() && !self.handles.took_press() {
                select(ui, desk, view, &response, marker);
            }
            self.take_dropped_file(desk, &response);
        }
        if game_lens.is_none() {
            compass::show(ui, rect, &mut self.camera);
        }
        if desk.status.in_run() {
            let stroke = (2.0, desk.status.look().2);
            (ui.painter()).rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
    }

    fn take_dropped_file(&self, desk: &mut Desk, response: &Response) {
        if response.dnd_hover_payload::<AssetFile>().is_some()
            && let Some(file) = response.dnd_release_payload::<AssetFile>()
            && !matches!(file.kind, Kind::Image | Kind::Shader)
        {
            let place = self.place(desk.world(), response.ctx.pointer_interact_pos(), None);
            Recipe::File(file).make(desk, &place);
        }
    }

    /// On whatever shows at a point of the screen, by default the middle of the picture.
    pub(crate) fn place(&self, world: &World, at: Option<Pos2>, parent: Option<Entity>) -> Place {
        let ray = self
            .view
            .map(|view| view.ray(at.unwrap_or(view.rect.center())));
        let hit = ray.and_then(|ray| safi_assets::pick(world, ray));
        let ground = ray.and_then(|ray| {
            let distance = -ray.origin.y / ray.direction.y;
            let near = distance > 0.0 && distance < self.camera.distance * 4.0 + 20.0;
            near.then(|| (ray.origin + ray.direction * distance).with_y(0.0))
        });
        let foot = (hit.map(|hit| hit.point).or(ground)).unwrap_or(self.camera.target);
        Place {
            parent,
            foot: (foot * 100.0).round() / 100.0 + Vec3::ZERO,
            eye: Transform::from_affine(self.camera.lens().world_from_view),
        }
    }

    /// Fits these entities into the picture.
    pub(crate) fn frame(&mut self, world: &World, entities: impl Iterator<Item = Entity>) {
        let boxes = entities.filter_map(|entity| match safi_assets::bounds(world, entity) {
            Some(bounds) => Some((bounds.min, bounds.max)),
            None => (world.get::<GlobalTransform>(entity))
                .map(|pose| (pose.position() - 1.0, pose.position() + 1.0)),
        });
        if let Some((min, max)) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            let aspect = self.view.map_or(1.0, |view| view.rect.aspect_ratio());
            (self.camera).frame((min + max) / 2.0, min.distance(max) / 2.0, aspect);
        }
    }
}

fn select(ui: &Ui, desk: &mut Desk, view: View, response: &Response, marker: Option<Entity>) {
    let ray = response.interact_pointer_pos().map(|at| view.ray(at));
    let hit = marker.or_else(|| Some(safi_assets::pick(desk.world(), ray?)?.entity));
    // A click on a part of a prefab means the prefab, until that is selected.
    let hit = hit.map(|entity| {
        let world = desk.world();
        let mut above = world.hierarchy().ancestors(entity);
        let whole = above.find(|&up| !world.has::<safi_core::Generated>(up));
        let is_part = world.has::<safi_core::Generated>(entity);
        whole
            .filter(|&whole| is_part && !desk.selection.contains(whole))
            .unwrap_or(entity)
    });
    match (
        hit,
        ui.input(|input| input.modifiers.shift || input.modifiers.command),
    ) {
        (Some(entity), true) => desk.selection.toggle(entity),
        (None, true) => {}
        (hit, false) => desk.selection.set(hit),
    }
}
