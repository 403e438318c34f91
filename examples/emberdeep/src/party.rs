//! Who has a knight, and how the knights keep together.

use safi::prelude::*;

use crate::combat::{Health, Side, figure};
use crate::effects;
use crate::hero::Hero;
use crate::quest::{Quest, Stage, Start};

/// Each knight's name and colour.
pub(crate) const KNIGHTS: [(&str, Color); 4] = [
    ("Ruby", Color::hex(0xe8403c)),
    ("Azure", Color::hex(0x3c90f0)),
    ("Jade", Color::hex(0x48c860)),
    ("Amber", Color::hex(0xf8c030)),
];
const HEALTH: u32 = 10;
/// How long a friend must stand by to raise a fallen knight.
const REVIVAL_SECONDS: f32 = 1.5;
/// How far behind the foremost a knight may be. It is more than a room's length.
const LEASH: f32 = 24.0;
/// Whatever is below this has fallen out of the level.
pub(crate) const ABYSS: f32 = -5.0;

fn spawn(commands: &mut Commands, player: u8, knight: u8, points: u32, place: Vec3) {
    let mut cloth = ModelMaterials::default();
    cloth.of("cloth").color = Some(KNIGHTS[usize::from(knight)].1);
    let look = (
        Model::new("models/knight.glb"),
        cloth,
        Animator::new("figure.anim"),
    );
    let body = (Character::default(), figure(0.4));
    let mut hero = Hero::default();
    (hero.player, hero.knight) = (player, knight);
    let name = Name::new(KNIGHTS[usize::from(knight)].0);
    let health = Health {
        points,
        ..Health::new(HEALTH, Side::Heroes, 0.3)
    };
    let hero = commands
        .spawn((
            name,
            hero,
            health,
            look,
            body,
            Transform::from_position(place),
        ))
        .id();
    let lantern = effects::glow(Color::hex(0xffd8a8), 7.0, 8.0);
    commands
        .spawn((lantern, Transform::at(0.0, 3.4, 0.0)))
        .set_parent(hero);
}

/// Gives the first four players a knight each, beside the others or else at the level's start.
pub(crate) fn come_and_go(
    actions: Actions,
    quest: &Quest,
    heroes: Query<(Entity, &Hero, &Transform)>,
    starts: Query<&Transform, With<Start>>,
    mut commands: Commands,
) {
    let mut waiting: Vec<_> = actions.seats().collect();
    for (entity, hero, _) in &heroes {
        match waiting.iter().position(|&player| player == hero.player) {
            Some(nth) => _ = waiting.remove(nth),
            None => commands.despawn(entity),
        }
    }
    let free = (0..KNIGHTS.len() as u8)
        .filter(|&knight| heroes.iter().all(|(_, hero, _)| hero.knight != knight));
    let friend = heroes.iter().next().map(|(.., friend)| friend.position);
    for (player, knight) in waiting.into_iter().zip(free) {
        // A place farther from a friend might be inside a wall.
        let aside = Vec3::X * [-0.8, 0.8, -2.4, 2.4][usize::from(knight)];
        let place = friend
            .filter(|_| quest.stage != Stage::Camp)
            .map(|friend| friend + aside * 0.1);
        // Leaving and coming back must not be a cure.
        let points = if place.is_some() { HEALTH / 2 } else { HEALTH };
        if let Some(place) = place.or(starts.single().map(|start| start.position + aside)) {
            spawn(&mut commands, player, knight, points, place);
            effects::motes(&mut commands, place, KNIGHTS[usize::from(knight)].1);
        }
    }
}

/// Brings stragglers to the foremost knight, so that one camera can show them all.
pub(crate) fn gather(
    mut knights: Query<&mut Transform, With<Hero>>,
    starts: Query<&GlobalTransform, With<Start>>,
    mut commands: Commands,
) {
    let places = knights
        .iter_mut()
        .map(|knight| knight.position)
        .filter(|place| place.y > -0.5);
    let front = places.min_by(|a, b| a.z.total_cmp(&b.z));
    let Some(front) = front.or(starts.single().map(GlobalTransform::position)) else {
        return;
    };
    for mut knight in &mut knights {
        if knight.position.z > front.z + LEASH || knight.position.y < ABYSS {
            knight.teleport(front + Vec3::Z * 0.1);
            effects::motes(&mut commands, front, effects::FIRE);
        }
    }
}

pub(crate) fn revive(
    dt: Dt,
    mut heroes: Query<(&mut Hero, &mut Health, &Transform)>,
    mut audio: Audio,
    mut commands: Commands,
) {
    let standing = heroes.iter_mut().filter(|(_, health, _)| health.points > 0);
    let standing: Vec<_> = standing.map(|(.., place)| place.position).collect();
    for (hero, health, place) in &mut heroes {
        let has_help = standing
            .iter()
            .any(|friend| friend.distance(place.position) < 2.2);
        hero.tended = if health.points == 0 && has_help {
            hero.tended + dt.seconds()
        } else {
            0.0
        };
        if hero.tended >= REVIVAL_SECONDS {
            (health.points, health.guard) = (HEALTH / 2, 1.5);
            effects::motes(&mut commands, place.position, effects::FIRE);
            audio.play("sounds/heal.ogg");
        }
    }
}
