//! The way through a level. It leads towards -Z, and each gate opens once all before it is dead.

use safi::prelude::*;

use crate::camera::Tremor;
use crate::combat::{Health, across};
use crate::effects::{self, Flicker};
use crate::foes::{self, Foe, Kind};
use crate::hero::Hero;
use crate::quest::{CHECKPOINT, Quest, Stage};

/// How near a knight must come to wake a room.
const WAKING_DISTANCE: f32 = 8.0;

/// A foe that has not risen yet. A room's waves rise one after another, the lowest first.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lair {
    pub(crate) kind: Kind,
    pub(crate) wave: u32,
}

/// It sinks into its parent once it is open.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gate {
    pub(crate) is_open: bool,
}

/// A checkpoint. Its fire is `Hidden` until a knight comes near.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Brazier;

/// The way to another level.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stairs(AssetPath);

type Knights<'w> = Query<'w, &'static GlobalTransform, With<Hero>>;

fn is_near(knights: &Knights, place: &GlobalTransform, distance: f32) -> bool {
    knights
        .iter()
        .any(|knight| across(knight.position(), place.position()).length() < distance)
}

pub(crate) fn wake_or_open(
    (knights, foes): (Knights, Query<&Foe>),
    lairs: Query<(Entity, &Lair, &GlobalTransform)>,
    mut gates: Query<(&mut Gate, &GlobalTransform, &mut Collider)>,
    (mut music, tremor): (Query<&mut Sound>, &mut Tremor),
    mut audio: Audio,
    mut commands: Commands,
) {
    if !foes.is_empty() {
        return;
    }
    let shut = gates.iter_mut().filter(|(gate, ..)| !gate.is_open);
    let next_gate = shut.max_by(|a, b| a.1.position().z.total_cmp(&b.1.position().z));
    let end = next_gate
        .as_ref()
        .map_or(f32::MIN, |gate| gate.1.position().z);
    let room = || lairs.iter().filter(|(.., place)| place.position().z > end);

    let Some(first) = room().map(|(_, lair, _)| lair.wave).min() else {
        if let Some((gate, _, collider)) = next_gate {
            (gate.is_open, collider.enabled) = (true, false);
            audio.play(Sound::new("sounds/gate.ogg").with_volume(0.7));
            tremor.add(0.4);
        }
        return;
    };
    let wave = || room().filter(|(_, lair, _)| lair.wave == first);
    if first == 0 && !wave().any(|(.., place)| is_near(&knights, place, WAKING_DISTANCE)) {
        return;
    }
    audio.play(Sound::new("sounds/bones.ogg").with_speed(0.6));
    for (entity, lair, place) in wave() {
        commands.despawn(entity);
        foes::spawn(
            &mut commands,
            lair.kind,
            place.position(),
            knights.len() as u32,
        );
        if lair.kind == Kind::Warden {
            audio.play("sounds/roar.ogg");
            tremor.add(1.0);
            for sound in &mut music {
                *sound = Sound::music("sounds/warden.ogg").with_volume(0.6);
            }
        }
    }
}

pub(crate) fn lower_gates(dt: Dt, mut gates: Query<(&Gate, &mut Transform)>) {
    for (gate, mut transform) in &mut gates {
        if gate.is_open && transform.position.y > -2.4 {
            transform.position.y -= 2.7 * dt.seconds();
        }
    }
}

type Unlit = (With<Brazier>, With<Hidden>, With<Flicker>);

/// Lighting a brazier heals everyone, and saves the game.
pub(crate) fn kindle(
    (knights, mut healths): (Knights, Query<&mut Health, With<Hero>>),
    fires: Query<(Entity, &GlobalTransform), Unlit>,
    (quest, rewind): (&mut Quest, &mut Rewind),
    mut saves: Saves,
    mut audio: Audio,
    mut commands: Commands,
) {
    let is_delving = quest.stage == Stage::Delving;
    for (fire, place) in fires
        .iter()
        .filter(|(_, place)| is_delving && is_near(&knights, place, 3.2))
    {
        commands.entity(fire).remove::<Hidden>();
        effects::motes(&mut commands, place.position(), effects::FIRE);
        audio.play("sounds/kindle.ogg");
        for health in &mut healths {
            health.heal(health.most);
        }
        quest.announce("The fire remembers you");
        saves.save_with_label(CHECKPOINT, &quest.level);
        rewind.forget();
    }
}

type Hostile = Or<(With<Foe>, With<Lair>)>;

/// The stairs are shut while anything lives in the level.
pub(crate) fn descend(
    knights: Knights,
    stairs: Query<(&Stairs, &GlobalTransform)>,
    foes: Query<Entity, Hostile>,
    mut levels: Levels,
) {
    for (Stairs(level), place) in &stairs {
        if foes.is_empty() && levels.loading().is_none() && is_near(&knights, place, 1.5) {
            levels.change_to(level.clone());
        }
    }
}
