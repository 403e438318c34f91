//! The cameras that are drawn, as views.

use glam::{UVec2, Vec2};
use safi_core::ecs::{Entity, World};

use super::{Extraction, Poses};
use crate::components::effects_of;
use crate::{
    Camera, CameraLayers, CustomShader, DrawCamera, DrawList, ImageView, PlayerView, RenderTexture,
    ScreenArea, ScreenEffect, View, ViewShader,
};

/// The most cameras on the screen, and the most that draw into textures.
const MOST_VIEWS: usize = 16;

/// The id of a camera's view. No camera's is 0, which a tool's own view has.
pub(crate) fn view_id(camera: Entity) -> u64 {
    camera.index() as u64 + 1
}

impl Extraction {
    /// `tool` is a camera that takes the place of all those on the screen.
    pub(super) fn set_views(
        &mut self,
        world: &World,
        list: &mut DrawList,
        poses: &Poses,
        tool: Option<DrawCamera>,
    ) {
        list.more_views.clear();
        list.image_views.clear();
        self.ordered.clear();
        let mut has_main = false;
        let cameras = world.read::<(Entity, &Camera)>();
        for (entity, camera) in cameras.iter() {
            if !camera.active || PlayerView::is_remote(world, entity) {
                continue;
            }
            if let Some(texture) = world.get::<RenderTexture>(entity) {
                let size = (texture.size).clamp(UVec2::ONE, UVec2::splat(RenderTexture::MAX_SIDE));
                let view = self
                    .view_of(world, entity, camera, poses)
                    .with_overlays(false);
                let image = self.surfaces.files.picture(&texture.path);
                let image = image.filter(|_| list.image_views.len() < MOST_VIEWS);
                (list.image_views).extend(image.map(|image| ImageView::new(view, image, size)));
            } else if let Some(area) = ScreenArea::of(world, entity) {
                self.ordered.push((area.order.into(), entity));
            } else if !std::mem::replace(&mut has_main, true) {
                self.ordered.push((i64::MIN, entity));
            }
        }
        self.ordered.sort_unstable();
        let shown = self.ordered.iter().filter_map(|one| cameras.get(one.1));
        let mut views = shown.take(MOST_VIEWS).map(|(entity, camera)| {
            let area = ScreenArea::of(world, entity).unwrap_or(ScreenArea::FULL);
            (self.view_of(world, entity, camera, poses)).with_area(area.origin, area.size)
        });
        let mut first = (views.next()).unwrap_or_else(|| View::new(DrawCamera::default()));
        match tool {
            Some(camera) => {
                first = first.with_area(Vec2::ZERO, Vec2::ONE);
                (first.camera, first.layers, first.id) = (camera, u32::MAX, 0);
                let inset = world
                    .singleton::<crate::tool::ToolView>()
                    .and_then(|view| view.inset);
                list.more_views
                    .extend(inset.and_then(|(entity, origin, size)| {
                        let view = self.view_of(world, entity, world.get(entity)?, poses);
                        Some(view.with_area(origin, size).with_overlays(false))
                    }));
            }
            None => list.more_views.extend(views),
        }
        list.set_view(first);
    }

    fn view_of(&self, world: &World, entity: Entity, camera: &Camera, poses: &Poses) -> View {
        let mut view = View::new(DrawCamera {
            world_from_view: poses.get(entity),
            projection: camera.projection(),
        });
        (view.exposure, view.effects) = (camera.exposure, effects_of(world, entity));
        view.layers = world.get(entity).map_or(u32::MAX, CameraLayers::mask);
        view.id = view_id(entity);
        view.shader = world.get::<ScreenEffect>(entity).and_then(|effect| {
            let mut own = ViewShader::new(CustomShader {
                shader: self.surfaces.files.shader(&effect.shader)?,
                uniforms: effect.uniforms,
            });
            own.hdr = effect.hdr;
            Some(own)
        });
        view
    }
}
