//! The parts of the level that move. Each is a component, set up in the scene file.

use std::f32::consts::TAU;

use safi::prelude::*;

use crate::marble::{Footing, Marble};

/// Goes there and back, by sliding or by swinging.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Shuttle {
    /// From one end to the other.
    travel: Vec3,
    /// How far it turns about Z on the way.
    swing_angle: f32,
    /// Seconds for the round trip.
    period: f32,
    /// The share of each way that it waits at the ends.
    rest: f32,
    /// How much of the round trip it has done.
    phase: f32,
}

/// Drops soon after the marble touches it, and comes back.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Crumbling {
    /// Seconds since the touch.
    age: Option<f32>,
    home: Vec3,
}

/// Throws the marble. As a sensor it sets its velocity; as a solid it kicks it away.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Launcher {
    velocity: Vec3,
    kick: f32,
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    engine.add_system(Phase::FixedUpdate, (shuttle, crumble, launch))?;
    Ok(())
}

impl Shuttle {
    /// From 0 at one end to 1 at the other.
    fn progress(&self) -> f32 {
        let there = 1.0 - (2.0 * self.phase - 1.0).abs();
        let moving = ((there - 0.5) / (1.0 - self.rest).max(0.01)).clamp(-0.5, 0.5);
        0.5 + 0.5 * math::sin(moving * TAU / 2.0)
    }
}

fn shuttle(dt: Dt, shuttles: Query<(&mut Shuttle, &mut Transform)>) {
    for (shuttle, mut transform) in shuttles {
        let before = shuttle.progress();
        shuttle.phase = (shuttle.phase + dt.seconds() / shuttle.period.max(0.1)).fract();
        let advance = shuttle.progress() - before;
        transform.position += shuttle.travel * advance;
        transform.rotate_z(shuttle.swing_angle * advance);
    }
}

fn crumble(
    dt: Dt,
    footing: &Footing,
    mut audio: Audio,
    tiles: Query<(Entity, &mut Crumbling, &mut Transform, &mut Body)>,
) {
    const SHAKES_FOR: f32 = 0.7;
    const GONE_FOR: f32 = 2.5;
    for (entity, tile, mut transform, body) in tiles {
        if tile.age.is_none() && footing.ground.is_some_and(|(ground, _)| ground == entity) {
            *tile = Crumbling {
                age: Some(0.0),
                home: transform.position,
            };
            audio.play("crack");
        }
        let Some(age) = &mut tile.age else { continue };
        *age += dt.seconds();
        if *age < SHAKES_FOR {
            transform.position.x = tile.home.x + 0.03 * math::sin(*age * 60.0);
            body.skip_travel();
        } else if *age < SHAKES_FOR + GONE_FOR {
            transform.position.y = tile.home.y - 12.0 * math::powi(*age - SHAKES_FOR, 2);
        } else {
            transform.position = tile.home;
            body.skip_travel();
            tile.age = None;
        }
    }
}

fn launch(
    mut contacts: EventReader<Contact>,
    mut audio: Audio,
    launchers: Query<&Launcher>,
    mut marbles: Query<(Entity, &mut Body), With<Marble>>,
) {
    let Some((marble, body)) = marbles.single_mut() else {
        return;
    };
    for contact in contacts.read().filter(|contact| contact.began) {
        let Some(launcher) = contact.other(marble).and_then(|other| launchers.get(other)) else {
            continue;
        };
        if contact.sensor {
            body.halt();
            body.velocity = launcher.velocity;
        } else {
            let away = if contact.b == marble {
                contact.normal
            } else {
                -contact.normal
            };
            body.apply_impulse(away * launcher.kick * body.mass);
        }
        audio.play(Sound::new("boing").with_speed(if contact.sensor { 1.0 } else { 1.6 }));
    }
}
