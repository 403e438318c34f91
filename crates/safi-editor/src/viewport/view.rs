//! Converts between the screen and the world.

use egui::{Pos2, Rect};
use safi_core::glam::{Vec2, Vec3};
use safi_visual::{DrawCamera, Ray};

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

    pub(super) fn ray(&self, at: Pos2) -> Ray {
        let offset = at - self.rect.min;
        self.lens.ray(Vec2::new(offset.x, offset.y), self.size())
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.lens.world_from_view.translation.into()
    }

    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self.lens.project(point, self.size())?;
        Some(self.rect.min + egui::vec2(at.x, at.y))
    }
}
