//! Particles that a rollback has taken back. They fade, instead of vanishing in mid-air.

use safi_core::Time;
use safi_core::ecs::World;
use safi_core::glam::Vec4;
use safi_core::online::Pass;

use crate::{DrawList, DrawParticles, EmitterPose, LifeCurve};

const FADE_SECONDS: f32 = 0.2;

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
}

impl Cancelled {
    /// Call it when the list has the world's particles.
    pub(super) fn fade(&mut self, world: &World, list: &mut DrawList) {
        let pass = Pass::of(world);
        if !pass.is_online {
            self.shown.clear();
            return self.fading.clear();
        }
        let is_gone = |old: &DrawParticles| {
            pass.corrected.is_some() && list.particles.iter().all(|now| now.seed != old.seed)
        };
        (self.fading).extend(
            self.shown
                .drain(..)
                .filter(is_gone)
                .map(|particles| Fading {
                    path: self.shown_poses[particles.path.clone()].to_vec(),
                    particles,
                    seconds_left: FADE_SECONDS,
                }),
        );
        self.shown.clone_from(&list.particles);
        self.shown_poses.clone_from(&list.emitter_poses);

        let dt = world.singleton().map_or(0.0, |time: &Time| time.delta);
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
}
