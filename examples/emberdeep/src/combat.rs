//! Health, the blows that take it, and the hearts that give it back.

use safi::prelude::*;

use crate::camera::Tremor;
use crate::effects::{self, Fleeting};

/// The physics layer that stops sight and bolts. The unseen fences over parapets are on another.
pub(crate) const SOLID: u32 = 1;
/// The physics layer of shards and ragdolls, which trip nobody.
pub(crate) const DEBRIS: u32 = 1 << 31;

/// No blow lands on its own side.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Side {
    Heroes,
    #[default]
    Dungeon,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Health {
    pub(crate) points: u32,
    pub(crate) most: u32,
    pub(crate) side: Side,
    /// How far from its middle a blow can reach it.
    pub(crate) girth: f32,
    /// Seconds for which no blow lands.
    pub(crate) guard: f32,
    /// The velocity that the last blow gave it, as that dies away.
    pub(crate) knock: Vec3,
    /// Whether a blow landed in the last step.
    pub(crate) was_hit: bool,
}

impl Health {
    pub(crate) fn new(most: u32, side: Side, girth: f32) -> Self {
        Self {
            points: most,
            most,
            side,
            girth,
            ..Self::default()
        }
    }

    pub(crate) fn is_open_to(&self, side: Side) -> bool {
        self.side != side && self.points > 0 && self.guard <= 0.0
    }

    pub(crate) fn share(&self) -> f32 {
        self.points as f32 / self.most as f32
    }

    pub(crate) fn heal(&mut self, points: u32) {
        self.points = self.most.min(self.points + points);
    }
}

/// An event: whatever of the other side stands in this circle is hurt.
#[derive(Component, Clone)]
pub(crate) struct Blow {
    pub(crate) side: Side,
    /// What is hit is knocked away from here.
    pub(crate) from: Vec3,
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
    pub(crate) damage: u32,
}

impl Blow {
    pub(crate) fn at(centre: Vec3, radius: f32) -> Self {
        Self {
            side: Side::Dungeon,
            from: centre,
            centre,
            radius,
            damage: 1,
        }
    }
}

/// From one point to another, along the ground.
pub(crate) fn across(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).with_y(0.0)
}

/// The rotation that turns a figure's front, +Z, this way.
pub(crate) fn facing(way: Vec3) -> Quat {
    Quat::from_rotation_y(math::atan2(way.x, way.z))
}

/// The collider of a figure that stands on its origin.
pub(crate) fn figure(girth: f32) -> Collider {
    Collider::capsule(girth, 0.9)
        .with_offset(Vec3::Y * (girth + 0.45))
        .ignoring(DEBRIS)
}

pub(crate) fn land_blows(
    dt: Dt,
    mut blows: EventReader<Blow>,
    mut targets: Query<(&mut Health, &GlobalTransform, Option<&mut Animator>)>,
    (rng, tremor): (&mut Rng, &mut Tremor),
    mut audio: Audio,
    mut commands: Commands,
) {
    for (health, ..) in &mut targets {
        health.guard = (health.guard - dt.seconds()).max(0.0);
        health.knock = health.knock.move_towards(Vec3::ZERO, 40.0 * dt.seconds());
        health.was_hit = false;
    }
    for blow in blows.read() {
        for (health, place, animator) in &mut targets {
            let place = place.position();
            let distance = across(blow.centre, place).length() - health.girth;
            if !health.is_open_to(blow.side) || distance > blow.radius {
                continue;
            }
            health.points = health.points.saturating_sub(blow.damage);
            let away = across(blow.from, place).normalize_or(Vec3::Z);
            health.knock = away * (3.5 + 3.0 * blow.damage as f32);
            health.was_hit = true;
            if let Some(animator) = animator {
                animator.trigger("flinch");
            }
            let (sound, color, shake) = match health.side {
                Side::Heroes => ("sounds/hurt.ogg", Color::RED, 0.5),
                Side::Dungeon => ("sounds/hit.ogg", effects::FIRE, 0.18),
            };
            if health.side == Side::Heroes {
                health.guard = 0.8;
            }
            effects::sparks(&mut commands, place + Vec3::Y - away * health.girth, color);
            audio.play(
                Sound::new(sound)
                    .with_speed(rng.range(0.85..1.15))
                    .with_volume(0.7),
            );
            tremor.add(shake);
        }
    }
}

pub(crate) fn show_health(mut bars: Query<(&Health, &mut WorldBar)>) {
    for (health, bar) in &mut bars {
        bar.fill = health.share();
    }
}

/// It breaks at a blow, and may hold a heart.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pot;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Heart;

pub(crate) fn drop_heart(commands: &mut Commands, place: Vec3) {
    let glow = effects::glow(Color::hex(0xff4060), 1.5, 3.0);
    let place = Transform::from_position(place.with_y(0.7));
    commands.spawn((Heart, Model::new("models/heart.glb"), glow, place));
}

pub(crate) fn break_pots(
    pots: Query<(Entity, &Health, &GlobalTransform), With<Pot>>,
    rng: &mut Rng,
    mut audio: Audio,
    mut commands: Commands,
) {
    for (pot, health, place) in pots.iter().filter(|(_, health, _)| health.points == 0) {
        commands.despawn(pot);
        audio.play(Sound::new("sounds/pot.ogg").with_volume(0.6));
        for _ in 0..6 {
            let out = rng.direction();
            let body =
                Body::dynamic().with_velocity(health.knock * 0.3 + out * 3.0 + Vec3::Y * 4.0);
            let solid = (body, Collider::cuboid(0.3, 0.1, 0.25).with_layers(DEBRIS));
            let place = Transform::from_position(place.position() + Vec3::Y * 0.5 + out * 0.3);
            commands.spawn((
                Model::new("models/shard.glb"),
                solid,
                place,
                Fleeting::new(2.5),
            ));
        }
        if rng.chance(0.4) {
            drop_heart(&mut commands, place.position());
        }
    }
}

pub(crate) fn take_hearts(
    dt: Dt,
    mut hearts: Query<(Entity, &mut Transform), With<Heart>>,
    mut takers: Query<(&mut Health, &GlobalTransform)>,
    mut audio: Audio,
    mut commands: Commands,
) {
    for (heart, mut transform) in &mut hearts {
        transform.rotate_y(3.0 * dt.seconds());
        for (health, place) in &mut takers {
            let is_hurt = health.side == Side::Heroes && (1..health.most).contains(&health.points);
            if is_hurt && across(place.position(), transform.position).length() < 1.1 {
                health.heal(2);
                commands.despawn(heart);
                effects::motes(&mut commands, place.position(), Color::hex(0xff6080));
                audio.play(Sound::new("sounds/heal.ogg").with_volume(0.5));
                break;
            }
        }
    }
}
