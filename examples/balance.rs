//! Is the fight fair? 1,000 knights charge 1,000 archers, once for each of 100 seeds, on all cores
//! and with no window. A seed always gives the same battle, so an odd one can be looked at again.
//!
//!     cargo run --release --example balance -- --arrow-damage 14.2

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use safi::prelude::*;

const STEP_SECONDS: f64 = 0.25;
const LONGEST_BATTLE_STEPS: u64 = 1200;

#[derive(Parser, Component, Clone)]
struct Rules {
    /// How many battles to fight
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// How many soldiers each side has
    #[arg(long, default_value_t = 1000)]
    soldiers: usize,
    /// What an arrow takes, on average, from a knight's 100 health
    #[arg(long, default_value_t = 14.0)]
    arrow_damage: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Knights,
    Archers,
}

#[derive(Component, Clone, Copy)]
struct Soldier {
    side: Side,
    position: Vec2,
    health: f32,
    speed: f32,
    reach: f32,
    damage: f32,
    accuracy: f32,
    reload: f32,
    target: Entity,
}

#[derive(Clone)]
struct Blow {
    victim: Entity,
    damage: f32,
}

/// Who still stands, by side.
#[derive(Component, Clone, Default)]
struct Armies([Vec<Entity>; 2]);

fn muster(rules: &Rules, rng: &mut Rng, mut commands: Commands) {
    let knight = Soldier {
        side: Side::Knights,
        position: vec2(-25.0, 0.0),
        health: 100.0,
        speed: 6.0,
        reach: 2.0,
        damage: 30.0,
        accuracy: 0.8,
        reload: 0.0,
        target: Entity::NONE,
    };
    let archer = Soldier {
        side: Side::Archers,
        position: vec2(25.0, 0.0),
        health: 50.0,
        speed: 3.0,
        reach: 45.0,
        damage: rules.arrow_damage,
        accuracy: 0.6,
        ..knight
    };
    for kind in [knight, archer] {
        commands.spawn_batch((0..rules.soldiers).map(|_| Soldier {
            position: kind.position + vec2(rng.range(-5.0..5.0), rng.range(-20.0..20.0)),
            reload: rng.f32(),
            ..kind
        }));
    }
}

fn fight(
    dt: Dt,
    armies: &Armies,
    rng: &mut Rng,
    mut soldiers: Query<&mut Soldier>,
    mut blows: EventWriter<Blow>,
) {
    for (own, enemies) in [(0, 1), (1, 0)].map(|(a, b)| (&armies.0[a], &armies.0[b])) {
        for &entity in own {
            let Some((soldier, enemy)) = soldiers
                .get(entity)
                .map(|me| me.target)
                .and_then(|target| soldiers.get_pair_mut(entity, target))
            else {
                if let (Some(soldier), Some(&enemy)) =
                    (soldiers.get_mut(entity), rng.choose(enemies))
                {
                    soldier.target = enemy;
                }
                continue;
            };
            soldier.reload -= dt.seconds();
            if soldier.position.distance(enemy.position) > soldier.reach {
                soldier.position = soldier
                    .position
                    .move_towards(enemy.position, soldier.speed * dt.seconds());
            } else if soldier.reload <= 0.0 {
                soldier.reload = 1.0;
                if rng.chance(soldier.accuracy) {
                    blows.send(Blow {
                        victim: soldier.target,
                        damage: soldier.damage * rng.range(0.5..1.5),
                    });
                }
            }
        }
    }
}

/// Blows land together after everyone has struck, so that neither side gains by going first.
fn bleed(mut blows: EventReader<Blow>, mut soldiers: Query<&mut Soldier>) {
    for blow in blows.read() {
        if let Some(victim) = soldiers.get_mut(blow.victim) {
            victim.health -= blow.damage;
        }
    }
}

fn call_the_roll(
    soldiers: Query<(Entity, &Soldier)>,
    armies: &mut Armies,
    control: &mut Control,
    mut commands: Commands,
) {
    armies.0.iter_mut().for_each(Vec::clear);
    for (entity, soldier) in &soldiers {
        if soldier.health > 0.0 {
            armies.0[soldier.side as usize].push(entity);
        } else {
            commands.despawn(entity);
        }
    }
    if armies.0.iter().any(Vec::is_empty) {
        control.quit();
    }
}

struct Battle {
    seed: u64,
    /// Knights left, less archers left.
    margin: i64,
    seconds: f64,
}

fn battle(rules: &Rules, seed: u64) -> safi::Result<Battle> {
    let mut game = App::new()
        .editor(false)
        .fixed_step(STEP_SECONDS, 1)
        .singleton(rules.clone())
        .singleton(Rng::new(seed))
        .singleton(Armies::default())
        .add_system(Phase::Startup, muster)
        .add_system(Phase::FixedUpdate, (fight, bleed, call_the_roll))
        .headless()?;
    while game.tick_dt(STEP_SECONDS)? && game.engine().clock().steps() < LONGEST_BATTLE_STEPS {}

    let [knights, archers] = game
        .world()
        .singleton::<Armies>()
        .map_or([0; 2], |armies| armies.0.each_ref().map(Vec::len));
    let seconds = game.engine().clock().steps() as f64 * STEP_SECONDS;
    Ok(Battle {
        seed,
        margin: knights as i64 - archers as i64,
        seconds,
    })
}

fn main() -> safi::Result<()> {
    let rules = Rules::parse();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} left");
    let progress = ProgressBar::new(rules.seeds).with_style(style.expect("the template is valid"));
    let battles = (0..rules.seeds)
        .into_par_iter()
        .map(|seed| battle(&rules, seed));
    let mut battles = battles
        .inspect(|_| progress.inc(1))
        .collect::<safi::Result<Vec<_>>>()?;
    progress.finish_and_clear();

    battles.sort_by_key(|battle| battle.margin);
    let count = |wins: fn(&&Battle) -> bool| battles.iter().filter(wins).count();
    let (knights, archers) = (
        count(|battle| battle.margin > 0),
        count(|battle| battle.margin < 0),
    );
    println!(
        "Knights won {knights} of {} battles, and archers {archers}.\n",
        battles.len()
    );
    println!(
        "{:<18} {:>5} {:>16} {:>8}",
        "", "seed", "knights' margin", "seconds"
    );
    for (name, nth) in [
        ("best for archers", 0),
        ("median", battles.len() / 2),
        ("best for knights", battles.len() - 1),
    ] {
        let Battle {
            seed,
            margin,
            seconds,
        } = battles[nth];
        println!("{name:<18} {seed:>5} {margin:>+16} {seconds:>8.1}");
    }
    Ok(())
}
