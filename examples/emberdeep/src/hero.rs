//! How a knight runs, rolls and fights.

use safi::prelude::*;

use crate::combat::{Blow, Health, Side, across, facing};
use crate::effects;
use crate::quest::{Quest, Stage};

const SPEED: f32 = 6.0;
const ROLL_SPEED: f32 = 11.0;
const ROLL_SECONDS: f32 = 0.38;

/// One cut of the sword. Its circle of harm has its middle `ahead` of the knight.
struct Cut {
    state: &'static str,
    lands: f32,
    ends: f32,
    ahead: f32,
    radius: f32,
    damage: u32,
    spin: f32,
}

const SLASH: Cut = Cut {
    state: "slash",
    lands: 0.1,
    ends: 0.32,
    ahead: 1.0,
    radius: 1.2,
    damage: 1,
    spin: 9.0,
};
const COMBO: [Cut; 3] = [
    SLASH,
    Cut {
        state: "backslash",
        spin: -9.0,
        ..SLASH
    },
    Cut {
        state: "whirl",
        lands: 0.16,
        ends: 0.58,
        ahead: 0.0,
        radius: 2.4,
        damage: 2,
        spin: 22.0,
    },
];

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Doing {
    #[default]
    Running,
    Rolling,
    /// By its place in the combo.
    Cutting(u8),
    Lying,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub(crate) player: u8,
    /// Its place among the [`KNIGHTS`](crate::party::KNIGHTS).
    pub(crate) knight: u8,
    pub(crate) doing: Doing,
    /// How long it has been doing that.
    since: f32,
    /// A press of attack waits for the cut under way.
    wants_to_cut: bool,
    /// How long friends have tended it.
    pub(crate) tended: f32,
}

impl Hero {
    /// What it turns to in this step, if anything.
    fn next(&self, health: &Health, dodges: bool) -> Option<Doing> {
        match self.doing {
            Doing::Lying => (health.points > 0).then_some(Doing::Running),
            _ if health.points == 0 => Some(Doing::Lying),
            Doing::Rolling => (self.since >= ROLL_SECONDS).then_some(Doing::Running),
            _ if dodges => Some(Doing::Rolling),
            Doing::Running => self.wants_to_cut.then_some(Doing::Cutting(0)),
            Doing::Cutting(nth) if self.since < COMBO[usize::from(nth)].ends => None,
            Doing::Cutting(nth) if self.wants_to_cut => {
                Some(Doing::Cutting((nth + 1) % COMBO.len() as u8))
            }
            Doing::Cutting(_) => Some(Doing::Running),
        }
    }
}

/// The way to the likeliest target: near, and where the player points.
fn aim(from: Vec3, pointing: Vec3, targets: &Targets) -> Vec3 {
    let open = targets
        .iter()
        .filter(|(health, _)| health.is_open_to(Side::Heroes));
    let ways = open.map(|(health, place)| (across(from, place.position()), health.girth));
    let cost =
        |(way, girth): &(Vec3, f32)| way.length() - girth - way.normalize_or_zero().dot(pointing);
    let best = ways
        .filter(|one| cost(one) < 2.8)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)));
    best.map_or(pointing, |(way, _)| way)
}

type Targets<'w> = Query<'w, (&'static Health, &'static GlobalTransform), Without<Hero>>;
type Figure<'a> = (&'a mut Character, &'a mut Animator, &'a mut Transform);

pub(crate) fn act(
    (dt, actions, quest, rumble): (Dt, Actions, &Quest, &mut Rumble),
    mut heroes: Query<(&mut Hero, &mut Health, Figure)>,
    targets: Targets,
    mut blows: EventWriter<Blow>,
    mut audio: Audio,
    mut commands: Commands,
) {
    for (hero, health, (character, animator, mut transform)) in &mut heroes {
        let own = actions.player(hero.player);
        // At camp the stick is the menu's.
        let stick = own.vector("move") * f32::from(quest.stage != Stage::Camp);
        let stick = vec3(stick.x, 0.0, -stick.y);
        let pointing = stick.normalize_or(transform.rotation * Vec3::Z);
        let is_late = hero.doing == Doing::Running || hero.since > 0.25;
        hero.wants_to_cut |= own.pressed("attack") || own.held("attack") && is_late;
        if health.was_hit {
            rumble.play(hero.player, 0.7, 0.2);
        }

        if let Some(next) = hero.next(health, own.pressed("dodge")) {
            (hero.doing, hero.since, hero.wants_to_cut) = (next, 0.0, false);
            match next {
                Doing::Running => animator.play("move", 0.1),
                Doing::Lying => animator.play("fall", 0.05),
                Doing::Rolling => {
                    animator.play("roll", 0.03);
                    transform.rotation = facing(pointing);
                    health.guard = health.guard.max(ROLL_SECONDS - 0.06);
                    effects::dust(&mut commands, transform.position, 1.0);
                    audio.play(Sound::new("sounds/roll.ogg").with_volume(0.4));
                }
                Doing::Cutting(nth) => {
                    animator.play(COMBO[usize::from(nth)].state, 0.04);
                    transform.rotation = facing(aim(transform.position, pointing, &targets));
                    let pitch = 1.1 - 0.15 * f32::from(nth);
                    audio.play(
                        Sound::new("sounds/swing.ogg")
                            .with_volume(0.4)
                            .with_speed(pitch),
                    );
                }
            }
        }

        let (before, ahead) = (hero.since, transform.rotation * Vec3::Z);
        hero.since += dt.seconds();
        let velocity = match hero.doing {
            Doing::Lying => Vec3::ZERO,
            Doing::Rolling => ahead * ROLL_SPEED * (1.3 - 0.9 * hero.since / ROLL_SECONDS),
            Doing::Running => {
                transform.rotation = transform.rotation.slerp(facing(pointing), 0.3);
                stick * SPEED
            }
            Doing::Cutting(nth) => {
                let cut = &COMBO[usize::from(nth)];
                if (before..hero.since).contains(&cut.lands) {
                    let (from, radius, damage) = (transform.position, cut.radius, cut.damage);
                    blows.send(Blow {
                        side: Side::Heroes,
                        from,
                        centre: from + ahead * cut.ahead,
                        radius,
                        damage,
                    });
                    effects::slash(&mut commands, *transform, cut.ahead + radius, cut.spin);
                }
                stick + ahead * if hero.since < cut.lands { 4.0 } else { 0.0 }
            }
        };
        character.walk(velocity + health.knock);
        animator.set("speed", SPEED * stick.length());
    }
}

pub(crate) fn step_audibly(
    mut events: EventReader<AnimationEvent>,
    heroes: Query<&Hero>,
    mut audio: Audio,
) {
    for _ in events
        .read()
        .filter(|event| heroes.get(event.entity).is_some())
    {
        audio.play(Sound::new("sounds/step.ogg").with_volume(0.12));
    }
}
