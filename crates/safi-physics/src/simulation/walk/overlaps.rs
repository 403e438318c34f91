//! Getting a walker out of what has moved into it, without sending it through anything else.

use std::cmp::Reverse;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::prelude as rapier;
use safi_core::glam::Vec3;

use super::{Blockers, MAX_SLIDES, Obstacle, REACH, SKIN, TOO_NEAR, Walker, slide};
use crate::near_part::least_in_near_part;
use crate::simulation::nearby::{Firmness, Neighbour};
use crate::simulation::upright::Upright;

/// A walker that cannot get out of an overlap this deep is crushed.
const CRUSH_DEPTH: f32 = 0.05;

/// A collider that presses into a walker which cannot give way.
///
/// Once it is far enough in, the shortest way out leads through it. So the direction from which it
/// came is kept, and stands in for it until the two part.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::simulation) struct Pin {
    pub(super) collider: rapier::ColliderHandle,
    firmness: Firmness,
    normal: Vec3,
}

#[derive(Clone, Copy)]
struct Overlap<'a> {
    other: Neighbour<'a>,
    /// Negative if they do overlap, and not just come too near.
    gap: f32,
    away: Vec3,
}

impl<'a> Walker<'a> {
    /// Gets out of whatever has moved into it, the firmest first, and restores the gap.
    pub(in crate::simulation) fn separate(&mut self) {
        self.crusher = None;
        self.passable.clear();
        let mut overlaps = Vec::new();
        self.find_overlaps(&mut overlaps);
        self.review_pins(&overlaps);
        let mut settled: Vec<_> = self.pins.iter().map(|pin| pin.collider).collect();
        for _ in 0..MAX_SLIDES {
            let open = (overlaps.iter()).filter(|one| !settled.contains(&one.other.handle));
            let firmest = |one: &Overlap| Reverse(one.other.firmness);
            let worst =
                open.min_by(|a, b| firmest(a).cmp(&firmest(b)).then(a.gap.total_cmp(&b.gap)));
            let Some(&worst) = worst else {
                return;
            };
            if !self.give_way(&worst, &overlaps) {
                settled.push(worst.other.handle);
            }
            self.find_overlaps(&mut overlaps);
        }
    }

    /// Lists what is too near, but for light things, which the solver moves out of its way.
    fn find_overlaps(&mut self, overlaps: &mut Vec<Overlap<'a>>) {
        let bounds = self.shape.compute_aabb(&self.pose);
        let own = Upright::of(self.handle, &self.pose, self.shape);
        let touch = |pose: &rapier::Pose, shape: &dyn rapier::Shape| {
            let contact = query::contact(pose, shape, &self.pose, self.shape, SKIN).ok()??;
            Some((contact.dist, contact.normal1))
        };
        overlaps.clear();
        for &(mut other) in self.nearby.within(bounds.loosened(REACH)) {
            let (pose, shape) = (other.collider.position(), other.collider.shape());
            let gap = match own.zip(other.upright) {
                Some((own, other)) => Some(other.gap_to(own)),
                None => least_in_near_part(pose, shape, &bounds.loosened(SKIN), touch),
            };
            if self.ground == Some(other.handle) {
                other.share = 1.0;
            }
            match gap.filter(|(gap, _)| *gap < TOO_NEAR) {
                Some((gap, away)) if other.share > 0.0 => {
                    overlaps.push(Overlap { other, gap, away })
                }
                Some((gap, _)) if gap < -SKIN => self.passable.push(other.handle),
                _ => {}
            }
        }
    }

    /// Keeps the pins whose way out now leads through them. The others may be tried again.
    fn review_pins(&mut self, overlaps: &[Overlap]) {
        self.pins.retain(|pin| {
            let now = overlaps.iter().find(|one| one.other.handle == pin.collider);
            let stays = now.is_some_and(|now| now.gap < 0.0 && now.away.dot(pin.normal) < 0.5);
            self.crusher = self.crusher.or(stays.then_some(pin.collider));
            stays
        });
    }

    /// Returns whether it got all the way out.
    fn give_way(&mut self, overlap: &Overlap, all: &[Overlap]) -> bool {
        let Overlap { other, gap, away } = *overlap;
        let always = self.passable.len();
        self.passable.push(other.handle);
        if other.firmness == Firmness::Fixed {
            // Put down inside a level, it must be able to cross from one piece to the next.
            let deep = all.iter().filter(|one| one.gap < -SKIN);
            self.passable.extend(deep.map(|one| one.other.handle));
        }
        let blockers = Blockers::from(other.firmness.max(Firmness::Kinematic));
        let depth = (SKIN - gap) * other.share;
        let left = self.stopped_by(blockers, |walker| walker.push(away, depth));
        self.passable.truncate(always);

        // Loose things press a little all the time, as in a crowd at a wall.
        let is_crushed = left > SKIN + CRUSH_DEPTH;
        if is_crushed || (other.firmness > Firmness::Loose && left > SKIN) {
            self.crusher = self.crusher.or(is_crushed.then_some(other.handle));
            // A pin is one plane, which cannot stand in for the mesh of a whole level.
            if other.firmness != Firmness::Fixed || other.collider.shape().is_convex() {
                self.pins.push(Pin {
                    collider: other.handle,
                    firmness: other.firmness,
                    normal: away,
                });
            }
        }
        left == 0.0 && other.share == 1.0
    }

    /// Gains `depth` in a direction, along whatever is in the way. Returns how much it could not gain.
    fn push(&mut self, away: Vec3, mut depth: f32) -> f32 {
        let mut motion = away * depth;
        for _ in 0..MAX_SLIDES {
            let start = self.position();
            let Some((obstacle, _)) = self.sweep(motion) else {
                return 0.0;
            };
            depth -= (self.position() - start).dot(away);
            let along = slide(motion.normalize_or_zero(), obstacle.normal).normalize_or_zero();
            // A narrow wedge holds it, and does not shoot it out.
            if along.dot(away) < 0.25 {
                break;
            }
            motion = along * (depth / along.dot(away));
        }
        depth
    }

    /// The pin that keeps it from moving in this direction.
    pub(super) fn pin_against(&self, direction: Vec3) -> Option<Obstacle> {
        let colliders = self.nearby.scene.colliders;
        let pin = self.pins.iter().find(|pin| {
            direction.dot(pin.normal) < -1e-3
                && !self.passable.contains(&pin.collider)
                && (colliders.get(pin.collider))
                    .is_some_and(|collider| self.blockers.include(pin.firmness, collider))
        })?;
        let bounds = self.shape.compute_aabb(&self.pose);
        Some(Obstacle {
            collider: pin.collider,
            point: bounds.center() - pin.normal * bounds.half_extents(),
            normal: pin.normal,
            surface: pin.normal,
        })
    }
}
