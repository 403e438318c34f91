//! The waves of particles that each emitter has in flight at this moment.

use safi_core::ecs::{Entity, World};
use safi_core::{Clock, EditorState, Mode, Transform};

use super::{Extraction, Poses, layer_of};
use crate::emission::{Emissions, Run, Stop};
use crate::{DrawList, DrawParticles, EmitterPose, LifeCurve, Particles};

/// Seconds between one preview of a single burst and the next.
const PREVIEW_PAUSE: f64 = 0.5;

impl Extraction {
    pub(super) fn add_particles(&self, world: &World, list: &mut DrawList, poses: &Poses) {
        list.particles.clear();
        list.emitter_poses.clear();
        let Some(clock) = world.singleton::<Clock>() else {
            return;
        };
        let is_editing =
            (world.singleton::<EditorState>()).is_none_or(|own| own.mode() == Mode::Edit);
        for (entity, particles) in world.read::<(Entity, &Particles)>() {
            let known = (world.singleton::<Emissions>()).and_then(|own| own.all.get(&entity));
            let (runs, path, now) = match known {
                _ if self.hides(world, entity) => continue,
                Some(own) => (
                    &own.runs[..],
                    &own.path[..],
                    clock.game_elapsed().as_secs_f64(),
                ),
                // One that has never run is shown by the wall clock, so that it can be tuned.
                None if is_editing && particles.emitting => {
                    const ENDLESS: Run = Run {
                        start: 0.0,
                        end: None,
                        number: 0,
                    };
                    let (wall, life) = (clock.elapsed().as_secs_f64(), particles.life());
                    let now = match particles.repeats() {
                        true => wall + life,
                        false => wall % (life + PREVIEW_PAUSE),
                    };
                    (&[ENDLESS][..], &[][..], now)
                }
                None => continue,
            };
            let image = self.surfaces.files.image(&particles.texture);
            if image.is_none() && !particles.texture.is_empty() {
                continue;
            }
            let pose = Transform::from_affine(poses.get(entity));
            let first = list.emitter_poses.len();
            let path = if particles.attached { &[] } else { path };
            add_path(list, path, pose, now, clock.step_length().as_secs_f64());
            let mut look = look_of(particles);
            (look.path, look.scale) = (
                first..list.emitter_poses.len(),
                pose.scale.abs().max_element(),
            );
            (look.image, look.layer) = (image, layer_of(world, entity));
            for &run in runs {
                look.seed = match particles.seed {
                    0 => {
                        (entity.index() as u32).wrapping_mul(0x9e37_79b9)
                            ^ (run.start * 64.0) as u32
                    }
                    seed => seed,
                };
                add_run(list, &look, particles, run, now);
            }
        }
    }
}

fn add_path(list: &mut DrawList, path: &[Stop], pose: Transform, now: f64, step: f64) {
    let past = &path[..path.partition_point(|stop| stop.time < now)];
    // It has stood at its last stop, even if it is being drawn somewhere else in this frame.
    let rested = (path.last().filter(|last| last.time < now - step)).map(|&last| Stop {
        time: now - step,
        ..last
    });
    let present = Stop {
        time: now,
        position: pose.position,
        rotation: pose.rotation,
    };
    let stops = past.iter().copied().chain(rested).chain([present]);
    list.emitter_poses.extend(stops.map(|stop| EmitterPose {
        age: (now - stop.time) as f32,
        position: stop.position,
        rotation: stop.rotation,
    }));
}

/// Adds a run's stream and its bursts.
fn add_run(list: &mut DrawList, look: &DrawParticles, particles: &Particles, run: Run, now: f64) {
    let life = particles.life();
    let kinds = [
        (
            u32::from(particles.rate > 0.0),
            f64::from(particles.rate).recip(),
        ),
        (particles.burst, particles.burst_interval.into()),
    ];
    for (nth, (per_wave, interval)) in (0..).zip(kinds).filter(|(_, kind)| kind.0 > 0) {
        let (repeats, age) = (interval > 0.0, now - run.start);
        let interval = if repeats { interval } else { 1e30 };
        let newest = ((run.end.unwrap_or(now).min(now) - run.start) / interval).floor();
        let mut oldest = ((age - life) / interval).floor() + 1.0;
        if !(particles.prewarm && repeats && run.number == 0) {
            oldest = oldest.max(0.0);
        }
        let most = f64::from((DrawParticles::MAX_COUNT / per_wave).max(1));
        let waves = (newest - oldest + 1.0).min(most);
        if waves >= 1.0 {
            let (mut own, oldest) = (look.clone(), newest + 1.0 - waves);
            own.seed = own.seed.wrapping_add((run.number << 1 | nth) << 16);
            (own.first_wave, own.first_age) =
                (oldest as i64 as u32, (age - oldest * interval) as f32);
            (own.waves, own.per_wave, own.interval) = (waves as u32, per_wave, interval as f32);
            list.particles.push(own);
        }
    }
}

fn look_of(particles: &Particles) -> DrawParticles {
    let mut look = DrawParticles::default();
    (look.lifetime, look.variation) = (particles.life() as f32, particles.variation);
    (look.shape, look.spread) = (particles.shape, particles.spread_degrees.to_radians());
    (look.speed, look.outward_speed) = (particles.speed, particles.outward_speed);
    (look.gravity, look.drag) = (particles.gravity, particles.drag);
    look.turbulence = particles.turbulence;
    look.swirl = particles.swirl_degrees.to_radians();
    look.spin = particles.spin_degrees.to_radians();
    look.sizes = LifeCurve::new(particles.sizes.iter().copied());
    let gain = glam::Vec3::splat(particles.brightness).extend(1.0);
    look.colors = LifeCurve::new(particles.colors.iter().map(|color| color.linear() * gain));
    (look.frames, look.blend) = (particles.frames, particles.blend);
    (look.softness, look.trail) = (particles.softness, particles.trail);
    look
}
