//! Particles that a rollback has taken back. They fade, instead of vanishing in mid-air.

use std::collections::BTreeMap;

use safi_core::Time;
use safi_core::ecs::World;
use safi_core::glam::Vec4;
use safi_core::online::Pass;

use crate::{DrawList, DrawParticles, EmitterPose, LifeCurve};

const FADE_SECONDS: f32 = 0.2;
/// A rollback may move a burst by this many seconds, and it is still the same one.
const SHIFT: f32 = 0.1;

struct Fading {
    particles: DrawParticles,
    path: Vec<EmitterPose>,
    seconds_left: f32,
}

#[derive(Default)]
pub(super) struct Cancelled {
    /// As the last picture had them.
    shown: Vec<DrawParticles>,
    shown_poses: Vec<EmitterPose>,
    fading: Vec<Fading>,
    /// The seeds that are shown in place of others.
    aliases: BTreeMap<u32, u32>,
}

impl Cancelled {
    /// Call it when the list has the world's particles.
    pub(super) fn fade(&mut self, world: &World, list: &mut DrawList) {
        let pass = Pass::of(world);
        if !pass.is_online {
            self.shown.clear();
            self.aliases.clear();
            return self.fading.clear();
        }
        let dt = world.singleton().map_or(0.0, |time: &Time| time.delta);
        if pass.corrected.is_some() {
            self.rematch(list, dt);
        }
        (self.aliases).retain(|seed, _| list.particles.iter().any(|now| now.seed == *seed));
        for now in &mut list.particles {
            now.seed = self.aliases.get(&now.seed).copied().unwrap_or(now.seed);
        }
        self.shown.clone_from(&list.particles);
        self.shown_poses.clone_from(&list.emitter_poses);

        self.fading.retain_mut(|own| {
            own.seconds_left -= dt;
            own.particles.first_age += dt;
            own.path.iter_mut().for_each(|pose| pose.age += dt);
            own.seconds_left > 0.0
        });
        for own in &self.fading {
            let (mut particles, first) = (own.particles.clone(), list.emitter_poses.len());
            list.emitter_poses.extend(&own.path);
            particles.path = first..list.emitter_poses.len();
            let opacity = Vec4::ONE.with_w(own.seconds_left / FADE_SECONDS);
            particles.colors = LifeCurve::new(
                own.particles
                    .colors
                    .values()
                    .iter()
                    .map(|color| color * opacity),
            );
            list.particles.push(particles);
        }
    }

    /// A seed follows from the emitter's handle and its start, which a rollback may shift. Such
    /// particles keep the seed that they were shown with, and those that are gone start to fade.
    fn rematch(&mut self, list: &DrawList, dt: f32) {
        let mut strangers = Vec::new();
        for now in &list.particles {
            let seed = self.aliases.get(&now.seed).copied().unwrap_or(now.seed);
            match self.shown.iter().position(|old| old.seed == seed) {
                Some(nth) => _ = self.shown.swap_remove(nth),
                None => strangers.push(now),
            }
        }
        let look = |own: &DrawParticles| {
            (
                own.per_wave,
                own.lifetime,
                own.speed,
                own.colors.values()[0],
            )
        };
        for particles in self.shown.drain(..) {
            let is_it = |now: &&DrawParticles| {
                look(now) == look(&particles)
                    && (now.first_age - particles.first_age - dt).abs() <= SHIFT
            };
            match strangers.iter().position(is_it) {
                Some(nth) => {
                    _ = self
                        .aliases
                        .insert(strangers.swap_remove(nth).seed, particles.seed)
                }
                None => self.fading.push(Fading {
                    path: self.shown_poses[particles.path.clone()].to_vec(),
                    particles,
                    seconds_left: FADE_SECONDS,
                }),
            }
        }
    }
}
