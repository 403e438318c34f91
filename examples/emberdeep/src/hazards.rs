//! What hurts without being alive: bolts, shockwaves and spikes.

use safi::prelude::*;

use crate::combat::{Blow, Health, SOLID, Side, across};
use crate::effects::{self, Fleeting};

const BOLT_SPEED: f32 = 6.5;
const SHOCKWAVE_SPEED: f32 = 7.0;
const SHOCKWAVE_RANGE: f32 = 8.0;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Bolt {
    pub(crate) way: Vec3,
    color: Color,
}

pub(crate) fn throw_bolt(commands: &mut Commands, from: Vec3, way: Vec3, color: Color) {
    let mut tail = Particles::stream(70.0, 0.4)
        .with_sizes([0.45, 0.05])
        .with_colors([color, color.with_alpha(0.0)]);
    (tail.speed, tail.spread_degrees, tail.brightness) = (0.5, 180.0, 2.0);
    let light = effects::glow(color, 3.0, 4.0);
    let look = (
        Shape::sphere(0.17),
        Material::glowing(color, 12.0),
        tail,
        light,
    );
    let place = Transform::from_position(from + way * 0.8 + Vec3::Y);
    commands.spawn((Bolt { way, color }, look, place, Fleeting::new(5.0)));
}

/// A bolt passes through foes and rolling knights, and bursts on anything else.
pub(crate) fn fly(
    (dt, physics): (Dt, Physics),
    mut bolts: Query<(Entity, &Bolt, &mut Transform)>,
    healths: Query<&Health>,
    mut blows: EventWriter<Blow>,
    mut commands: Commands,
) {
    let step = BOLT_SPEED * dt.seconds();
    for (entity, bolt, mut transform) in &mut bolts {
        let hit = physics.cast_ray(
            transform.position,
            bolt.way,
            step + 0.2,
            Filter::SOLIDS.on_layers(SOLID),
        );
        let stops = |entity| {
            healths
                .get(entity)
                .is_none_or(|health| health.is_open_to(Side::Dungeon))
        };
        if hit.is_some_and(|hit| stops(hit.entity)) {
            commands.despawn(entity);
            effects::sparks(&mut commands, transform.position, bolt.color);
            blows.send(Blow::at(transform.position, 0.5));
        }
        transform.position += bolt.way * step;
    }
}

/// A glow on the ground where a blow is about to fall.
pub(crate) fn warn_of_blow(commands: &mut Commands, centre: Vec3, seconds: f32) {
    let mut glow = Decal::spot(Color::hex(0xff3010), 5.0);
    (glow.emissive_strength, glow.size.z) = (2.0, 0.4);
    let place = Transform::from_position(centre).looking_at(centre - Vec3::Y);
    commands.spawn((glow, place, Fleeting::new(seconds)));
}

/// A ring of fire, whose radius is its scale. A knight must roll through it or outrun it.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shockwave;

pub(crate) fn start_shockwave(commands: &mut Commands, centre: Vec3) {
    let look = (
        Model::new("models/shockwave.glb"),
        Shadows::new(false, false),
    );
    commands.spawn((
        Shockwave,
        look,
        Transform::from_position(centre + Vec3::Y * 0.25),
    ));
    effects::sparks(commands, centre + Vec3::Y * 0.3, effects::FIRE);
    effects::flash(commands, centre + Vec3::Y * 1.5, effects::FIRE, 60.0);
    effects::dust(commands, centre, 3.0);
}

pub(crate) fn spread(
    dt: Dt,
    mut waves: Query<(Entity, &mut Transform), With<Shockwave>>,
    targets: Query<&GlobalTransform, With<Health>>,
    mut blows: EventWriter<Blow>,
    mut commands: Commands,
) {
    for (entity, mut wave) in &mut waves {
        wave.scale += SHOCKWAVE_SPEED * dt.seconds();
        let (from, radius) = (wave.position, wave.scale.x);
        for target in &targets {
            let nearest = from + across(from, target.position()).normalize_or_zero() * radius;
            blows.send(Blow {
                from,
                ..Blow::at(nearest, 0.0)
            });
        }
        if radius > SHOCKWAVE_RANGE {
            commands.despawn(entity);
        }
    }
}

/// They spring up from their parent, in waves that run down a passage.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Spikes;

impl Spikes {
    /// How far those at a place have come in their cycle, from 0 to 1. They are up at its start.
    pub(crate) fn phase(place: Vec3, seconds: f32) -> f32 {
        (seconds / 2.4 + place.z / 12.0).rem_euclid(1.0)
    }
}

pub(crate) fn stab(
    (dt, time): (Dt, &Time),
    mut all: Query<(&GlobalTransform, &mut Transform), With<Spikes>>,
    mut blows: EventWriter<Blow>,
) {
    for (place, mut transform) in &mut all {
        let height = match Spikes::phase(place.position(), time.fixed_elapsed) {
            ..0.25 => 0.0,
            // Their tips show first, as a warning.
            0.8.. => -0.72,
            _ => -1.0,
        };
        let most = 9.0 * dt.seconds();
        transform.position.y += (height - transform.position.y).clamp(-most, most);
        if transform.position.y > -0.4 {
            blows.send(Blow::at(place.position(), 0.85));
        }
    }
}
