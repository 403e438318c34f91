//! What lives in the dungeon: it rises, hunts the nearest knight, and attacks.

use std::f32::consts::TAU;

use safi::prelude::*;

use crate::camera::Tremor;
use crate::combat::{self, Blow, Health, Side, across, facing};
use crate::effects::{self, Fleeting};
use crate::hazards;
use crate::hero::Hero;
use crate::party::ABYSS;
use crate::quest::{Quest, Stage};

// Times in the clips `Rise`, `Strike` and `Cast`.
const RISEN: f32 = 0.8;
const AIMED: f32 = 0.25;
const LANDS: f32 = 0.58;
const RECOVERED: f32 = 1.2;
/// How far ahead of the Warden its hammer falls.
const HAMMER_REACH: f32 = 3.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// Runs up and chops.
    #[default]
    Rattler,
    /// Throws bolts from afar.
    Acolyte,
    /// The last of them.
    Warden,
}

struct Breed {
    model: &'static str,
    health: u32,
    girth: f32,
    speed: f32,
    /// It attacks from this near.
    reach: f32,
    /// Seconds between its attacks.
    rest: f32,
    color: Color,
}

impl Kind {
    fn breed(self) -> Breed {
        match self {
            Self::Rattler => Breed {
                model: "models/rattler.glb",
                health: 4,
                girth: 0.4,
                speed: 3.8,
                reach: 1.9,
                rest: 0.3,
                color: effects::FROST,
            },
            Self::Acolyte => Breed {
                model: "models/acolyte.glb",
                health: 5,
                girth: 0.4,
                speed: 2.6,
                reach: 9.0,
                rest: 1.7,
                color: effects::SOUL,
            },
            Self::Warden => Breed {
                model: "models/warden.glb",
                health: 100,
                girth: 1.2,
                speed: 3.0,
                reach: 5.0,
                rest: 0.7,
                color: effects::FIRE,
            },
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Plan {
    #[default]
    Rise,
    Hunt,
    Strike,
    Cast,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Foe {
    pub(crate) kind: Kind,
    pub(crate) plan: Plan,
    /// How long it has followed that plan.
    pub(crate) since: f32,
    attacks: u32,
}

/// The Warden is tougher for each of the `knights`.
pub(crate) fn spawn(commands: &mut Commands, kind: Kind, place: Vec3, knights: u32) {
    let Breed {
        model,
        health,
        girth,
        speed,
        color,
        ..
    } = kind.breed();
    let mut animator = Animator::new("figure.anim");
    animator.play(
        if kind == Kind::Warden {
            "cheer"
        } else {
            "rise"
        },
        0.0,
    );
    let mut character = Character::default();
    character.mass = 500.0 * girth * girth;
    let mut agent = NavAgent::default().with_speed(speed);
    (agent.radius, agent.stop_distance) = (girth, girth + 1.0);
    let body = (character, agent, combat::figure(girth));
    let health = if kind == Kind::Warden {
        health * (knights + 1) / 2
    } else {
        health
    };
    let health = Health {
        guard: 0.6,
        ..Health::new(health, Side::Dungeon, girth)
    };
    let foe = (
        Name::new(format!("{kind:?}")),
        Foe {
            kind,
            ..Foe::default()
        },
        health,
    );
    let foe = commands.spawn((
        foe,
        Model::new(model),
        animator,
        body,
        Transform::from_position(place),
    ));
    if kind != Kind::Warden {
        let mut bar = WorldBar::new(1.0, 2.3).with_color(Color::hex(0xe04848));
        bar.size = vec2(36.0, 5.0);
        foe.insert(bar);
    } else {
        let (foe, glow) = (foe.id(), effects::glow(color, 16.0, 9.0));
        commands
            .spawn((glow, Transform::at(0.0, 4.5, 2.0)))
            .set_parent(foe);
    }
    effects::motes(commands, place, color);
}

/// What an attack can set off.
struct Arsenal<'a, 'c, 's> {
    commands: &'a mut Commands<'c>,
    audio: &'a mut Audio<'s>,
    tremor: &'a mut Tremor,
}

impl Foe {
    fn next(&self, health: &Health, can_attack: bool) -> Option<Plan> {
        let is_rested = self.since >= self.kind.breed().rest;
        match (self.plan, self.kind) {
            (Plan::Rise, _) => (self.since >= RISEN).then_some(Plan::Hunt),
            // A blow spoils an attack that has only begun, and delays the next.
            (_, Kind::Rattler) if health.was_hit && self.since < AIMED => Some(Plan::Hunt),
            (Plan::Strike | Plan::Cast, _) => (self.since >= RECOVERED).then_some(Plan::Hunt),
            (Plan::Hunt, _) if !is_rested => None,
            (Plan::Hunt, Kind::Warden) if self.attacks % 3 == 2 || self.since > 3.0 => {
                Some(Plan::Cast)
            }
            (Plan::Hunt, Kind::Acolyte) => can_attack.then_some(Plan::Cast),
            (Plan::Hunt, _) => can_attack.then_some(Plan::Strike),
        }
    }

    /// How fast it goes through its attacks.
    fn tempo(&self, health: &Health) -> f32 {
        match self.kind {
            Kind::Warden if health.share() > 0.5 => 0.6,
            Kind::Warden => 0.75,
            _ => 1.0,
        }
    }

    /// Sets off its attack, and gives the blow if there is one.
    fn attack(&self, at: &Transform, calls_help: bool, with: Arsenal) -> Option<Blow> {
        let way = |angle: f32| at.rotation * Quat::from_rotation_y(angle) * Vec3::Z;
        let (from, ahead) = (at.position, way(0.0));
        let mut play = |clip, volume| with.audio.play(Sound::new(clip).with_volume(volume));
        match (self.kind, self.plan) {
            (Kind::Rattler, _) => {
                play("sounds/swing.ogg", 0.3);
                return Some(Blow {
                    from,
                    ..Blow::at(from + ahead * 1.2, 0.95)
                });
            }
            (Kind::Acolyte, _) => {
                play("sounds/bolt.ogg", 0.4);
                for angle in [-0.3, 0.0, 0.3] {
                    hazards::throw_bolt(with.commands, from, way(angle), effects::SOUL);
                }
            }
            (Kind::Warden, Plan::Strike) => {
                play("sounds/slam.ogg", 1.0);
                with.tremor.add(1.0);
                let centre = from + ahead * HAMMER_REACH;
                hazards::start_shockwave(with.commands, centre);
                return Some(Blow {
                    damage: 2,
                    ..Blow::at(centre, 2.0)
                });
            }
            (Kind::Warden, _) => {
                play("sounds/roar.ogg", 0.7);
                for way in (0..14).map(|nth| way(nth as f32 * TAU / 14.0)) {
                    hazards::throw_bolt(with.commands, from + way, way, effects::FIRE);
                }
                // Just beside it there is sure to be ground.
                for angle in [-2.0, 2.0].into_iter().filter(|_| calls_help) {
                    spawn(with.commands, Kind::Rattler, from + way(angle) * 1.1, 1);
                }
            }
        }
        None
    }
}

type Figure<'a> = (
    &'a mut NavAgent,
    &'a mut Character,
    &'a mut Animator,
    &'a mut Transform,
);

pub(crate) fn act(
    (dt, physics, tremor): (Dt, Physics, &mut Tremor),
    mut foes: Query<(Entity, &mut Foe, &Health, Figure)>,
    heroes: Query<(Entity, &Health, &GlobalTransform), With<Hero>>,
    mut blows: EventWriter<Blow>,
    mut audio: Audio,
    mut commands: Commands,
) {
    let has_company = foes.len() > 2;
    for (entity, foe, health, (agent, character, animator, mut transform)) in &mut foes {
        let standing = heroes.iter().filter(|(_, health, _)| health.points > 0);
        let ways =
            standing.map(|(hero, _, place)| (hero, across(transform.position, place.position())));
        let prey = ways.min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        let can_attack = prey.is_some_and(|(hero, way)| {
            let (eye, reach) = (transform.position + Vec3::Y, foe.kind.breed().reach);
            let seen = || {
                physics.cast_ray(
                    eye,
                    way,
                    reach,
                    Filter::except(entity).on_layers(combat::SOLID),
                )
            };
            way.length() < reach && seen().is_none_or(|hit| hit.entity == hero)
        });

        if let Some(next) = foe.next(health, can_attack) {
            (foe.plan, foe.since) = (next, 0.0);
            match next {
                Plan::Rise | Plan::Hunt => animator.play("move", 0.15),
                Plan::Strike => animator.play("strike", 0.1),
                Plan::Cast => animator.play("cast", 0.1),
            }
        }
        let before = foe.since;
        animator.speed = foe.tempo(health);
        foe.since += animator.speed * dt.seconds();
        animator.set("speed", 1.5 * character.velocity.with_y(0.0).length());

        let knock = if foe.kind == Kind::Warden {
            Vec3::ZERO
        } else {
            health.knock
        };
        match prey.filter(|_| foe.plan == Plan::Hunt && !can_attack && knock == Vec3::ZERO) {
            Some((hero, _)) => agent.follows = hero,
            None => {
                agent.stop();
                character.walk(knock);
            }
        }
        if !matches!(foe.plan, Plan::Strike | Plan::Cast) {
            continue;
        }
        let passes = |time: f32| (before..foe.since).contains(&time);
        if let Some((_, way)) = prey.filter(|_| foe.since < AIMED) {
            transform.rotation = transform.rotation.slerp(facing(way), 0.25);
        } else if passes(AIMED) && (foe.kind, foe.plan) == (Kind::Warden, Plan::Strike) {
            let centre = transform.position + transform.rotation * Vec3::Z * HAMMER_REACH;
            hazards::warn_of_blow(&mut commands, centre, (LANDS - AIMED) / animator.speed);
        } else if passes(LANDS) {
            let arsenal = Arsenal {
                commands: &mut commands,
                audio: &mut audio,
                tremor,
            };
            let blow = foe.attack(&transform, health.share() < 0.7 && !has_company, arsenal);
            blow.into_iter().for_each(|blow| blows.send(blow));
            foe.attacks += 1;
        }
    }
}

/// With the Warden fall all the others.
pub(crate) fn die(
    foes: Query<(Entity, &Foe, &Health, &Transform)>,
    (quest, rng, tremor): (&mut Quest, &mut Rng, &mut Tremor),
    mut audio: Audio,
    mut commands: Commands,
) {
    let is_dead =
        |health: &Health, place: &Transform| health.points == 0 || place.position.y < ABYSS;
    let is_won = foes
        .iter()
        .any(|(_, foe, health, place)| foe.kind == Kind::Warden && is_dead(health, place));
    for (entity, foe, health, place) in foes
        .iter()
        .filter(|(_, _, health, place)| is_won || is_dead(health, place))
    {
        let body = commands
            .entity(entity)
            .remove::<Foe>()
            .remove::<Health>()
            .remove::<WorldBar>()
            .remove::<NavAgent>();
        let body = body.insert(Ragdoll::thrown(health.knock + Vec3::Y * 3.5));
        if foe.kind != Kind::Warden {
            body.insert(Fleeting::new(2.5));
        }
        effects::motes(&mut commands, place.position, foe.kind.breed().color);
        audio.play(Sound::new("sounds/bones.ogg").with_volume(0.6));
        quest.slain += 1;
        if rng.chance(0.12) {
            combat::drop_heart(&mut commands, place.position);
        }
    }
    if is_won {
        quest.turn_to(Stage::Won);
        tremor.add(1.0);
        audio.play("sounds/win.ogg");
    }
}
