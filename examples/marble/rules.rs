//! Gems, checkpoints, falling off and winning.

use safi::ecs::Hierarchy;
use safi::prelude::*;

use crate::marble::Marble;

/// How far under its checkpoint the marble counts as lost.
const LOST_DEPTH: f32 = 16.0;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Gem;

/// A sensor. The marble comes back at the last one that it passed.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Checkpoint;

/// The sensor at the finish.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Goal;

/// A scrap of a burst, which shrinks away.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(internal)]
struct Spark {
    velocity: Vec3,
}

/// How the run is going.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Race {
    /// The clock starts when the player first rolls.
    pub(crate) steps: u32,
    pub(crate) gems: u32,
    pub(crate) falls: u32,
    pub(crate) finished: bool,
    pub(crate) steps_since_finish: u32,
    respawn: Vec3,
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    let assets = Assets::of(engine.world());
    let mut gem = Mesh::lathe(
        &[
            vec2(0.0, -0.4),
            vec2(0.36, 0.1),
            vec2(0.22, 0.28),
            vec2(0.0, 0.28),
        ],
        6,
    );
    gem.normals.clear();
    assets.add_mesh("gem", gem);
    assets.add_mesh("ring", Mesh::torus(1.0, 0.03));

    engine.world_mut().init_singleton::<Race>();
    engine.add_system(Phase::RunStart, line_up)?;
    engine.add_system(
        Phase::FixedUpdate,
        (
            keep_time, pick_up, pass_gates, respawn, fly_sparks, spin_gems,
        ),
    )?;
    Ok(())
}

fn line_up(race: &mut Race, marbles: Query<&Transform, With<Marble>>) {
    race.respawn = marbles.single().map_or(Vec3::ZERO, |start| start.position);
}

fn keep_time(actions: Actions, race: &mut Race) {
    if race.finished {
        race.steps_since_finish += 1;
    } else if race.steps > 0 || actions.vector("roll") != Vec2::ZERO {
        race.steps += 1;
    }
}

/// The sensors that the marble has just entered.
fn entered<'a>(
    contacts: &'a mut EventReader<Contact>,
    marbles: &'a Query<Entity, With<Marble>>,
) -> impl Iterator<Item = Entity> {
    let by_marble =
        |contact: &&Contact| contact.began && contact.sensor && marbles.contains(contact.b);
    contacts.read().filter(by_marble).map(|contact| contact.a)
}

fn pick_up(
    mut contacts: EventReader<Contact>,
    marbles: Query<Entity, With<Marble>>,
    gems: Query<(&GlobalTransform, &Color), With<Gem>>,
    race: &mut Race,
    (mut audio, rng, mut commands): (Audio, &mut Rng, Commands),
) {
    const SCALE: [f32; 5] = [1.0, 1.125, 1.25, 1.5, 1.667];
    for gem in entered(&mut contacts, &marbles) {
        let Some((place, color)) = gems.get(gem) else {
            continue;
        };
        audio.play(Sound::new("gem").with_speed(SCALE[race.gems as usize % SCALE.len()]));
        race.gems += 1;
        burst(&mut commands, rng, place.position(), 10, |_| *color);
        commands.despawn(gem);
    }
}

fn pass_gates(
    mut contacts: EventReader<Contact>,
    marbles: Query<Entity, With<Marble>>,
    checkpoints: Query<&Transform, With<Checkpoint>>,
    goals: Query<&Transform, With<Goal>>,
    (hierarchy, mut materials): (Hierarchy, Query<&mut Material>),
    race: &mut Race,
    (mut audio, rng, mut commands): (Audio, &mut Rng, Commands),
) {
    const LIT: Color = Color::hex(0x4dffa0);
    for gate in entered(&mut contacts, &marbles) {
        if let Some(place) = checkpoints
            .get(gate)
            .filter(|place| place.position != race.respawn)
        {
            race.respawn = place.position;
            for lamp in hierarchy.children(gate) {
                if let Some(material) = materials.get_mut(lamp) {
                    *material = Material::glowing(LIT, 2.0);
                }
            }
            audio.play("checkpoint");
        }
        if let Some(place) = goals.get(gate).filter(|_| !race.finished) {
            (race.finished, race.respawn) = (true, place.position);
            audio.play("fanfare");
            burst(&mut commands, rng, place.position, 120, |rng| {
                Color::hsv(rng.f32(), 0.7, 1.0)
            });
        }
    }
}

fn respawn(
    race: &mut Race,
    mut audio: Audio,
    marbles: Query<(&mut Transform, &mut Body), With<Marble>>,
) {
    for (mut transform, body) in marbles {
        if transform.position.y < race.respawn.y - LOST_DEPTH {
            transform.position = race.respawn;
            body.halt();
            race.falls += u32::from(!race.finished);
            audio.play("fall");
        }
    }
}

fn burst(
    commands: &mut Commands,
    rng: &mut Rng,
    at: Vec3,
    count: u32,
    color: impl Fn(&mut Rng) -> Color,
) {
    let speed = (count as f32).sqrt();
    for _ in 0..count {
        let velocity = (rng.direction() * rng.range(0.5..1.0) + Vec3::Y * 0.7) * speed;
        commands.spawn((
            Spark { velocity },
            Name("Spark".into()),
            Shape::cube(0.18),
            color(rng),
            Material::unlit(),
            Transform::from_position(at),
        ));
    }
}

fn fly_sparks(dt: Dt, sparks: Query<(Entity, &mut Spark, &mut Transform)>, mut commands: Commands) {
    for (entity, spark, mut transform) in sparks {
        spark.velocity += (Vec3::NEG_Y * 7.0 - spark.velocity) * dt.seconds();
        transform.position += spark.velocity * dt.seconds();
        transform.rotate(Quat::from_scaled_axis(spark.velocity * dt.seconds() * 2.0));
        transform.scale -= 0.8 * dt.seconds();
        if transform.scale.x <= 0.0 {
            commands.despawn(entity);
        }
    }
}

fn spin_gems(dt: Dt, gems: Query<&mut Transform, With<Gem>>) {
    for mut transform in gems {
        transform.rotate_y(2.0 * dt.seconds());
    }
}
