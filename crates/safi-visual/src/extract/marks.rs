//! Decals, and the text and bars that follow entities.

use glam::{Affine3A, Vec2, Vec3, vec2};
use safi_core::ecs::{Entity, World};

use super::{Extraction, Poses, layer_of};
use crate::{Color, Decal, DrawDecal, DrawList, Placement, WorldAnchor, WorldBar, WorldText};

/// Points between a bar's fill and its edge, and between it and its anchor.
const BORDER: f32 = 1.0;

impl Extraction {
    pub(super) fn add_decals(&mut self, world: &World, list: &mut DrawList, poses: &Poses) {
        let decals = world.read::<(Entity, &Decal)>();
        let shown = decals
            .iter()
            .filter(|one| !self.hidden.contains(one.0) && !self.mask.hides(world, one.0));
        self.ordered.clear();
        (self.ordered).extend(shown.map(|(entity, decal)| (decal.order.into(), entity)));
        self.ordered.sort_unstable();
        list.decals.clear();
        for (entity, decal) in self.ordered.iter().filter_map(|one| decals.get(one.1)) {
            let pose = poses.get(entity) * Affine3A::from_scale(decal.size);
            let mut own = DrawDecal::new(pose, decal.color.linear());
            own.image = self.surfaces.files.image(&decal.texture);
            own.emissive = own.color.truncate() * decal.emissive_strength;
            (own.roughness, own.layer) = (decal.roughness, layer_of(world, entity));
            if own.image.is_some() || decal.texture.is_empty() {
                list.decals.push(own);
            }
        }
    }

    pub(super) fn add_labels(&self, world: &World, list: &mut DrawList, poses: &Poses) {
        let labels = &mut list.labels;
        labels.clear();
        let anchor = |entity, offset: Vec3, on_top, range| {
            let mut anchor = WorldAnchor::from(Vec3::from(poses.get(entity).translation) + offset);
            (anchor.on_top, anchor.range, anchor.layer) = (on_top, range, layer_of(world, entity));
            Placement::World(anchor)
        };
        for (entity, bar) in world.read::<(Entity, &WorldBar)>() {
            if !self.hides(world, entity) {
                labels.place(anchor(entity, bar.offset, bar.on_top, bar.range));
                let corner = vec2(-bar.size.x / 2.0, 2.0 * BORDER);
                let (whole, full) = (bar.size + 2.0 * BORDER, vec2(bar.fill.clamp(0.0, 1.0), 1.0));
                labels.rect(Vec2::ZERO, corner - BORDER, whole, bar.background.linear());
                labels.rect(Vec2::ZERO, corner, bar.size * full, bar.color.linear());
            }
        }
        for (entity, own) in world.read::<(Entity, &WorldText)>() {
            if !self.hides(world, entity) {
                labels.place(anchor(entity, own.offset, own.on_top, own.range));
                let shadow = Color::BLACK.with_alpha(0.9 * own.color.a);
                for (offset, color) in [(Vec2::ONE, shadow), (Vec2::ZERO, own.color)] {
                    labels.text(vec2(0.5, 1.0), offset, own.size, color.linear(), &own.text);
                }
            }
        }
    }
}
