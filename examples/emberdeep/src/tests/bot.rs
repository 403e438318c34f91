//! A player for the tests. It reads the world, but acts only by keys.

use safi::prelude::*;

use crate::combat::{Health, Heart, across};
use crate::foes::{Foe, Kind, Plan};
use crate::hazards::{Bolt, Shockwave, Spikes};
use crate::hero::Hero;
use crate::rooms::{Brazier, Lair, Stairs};

fn places<T: Component>(world: &World) -> Vec<Vec3> {
    let all = world.read_filtered::<&GlobalTransform, With<T>>();
    all.iter().map(GlobalTransform::position).collect()
}

fn nearest(me: Vec3, places: Vec<Vec3>) -> Option<Vec3> {
    places
        .into_iter()
        .min_by(|a, b| a.distance(me).total_cmp(&b.distance(me)))
}

fn goal(world: &World, me: Vec3, is_hurt: bool) -> Option<Vec3> {
    let heart =
        nearest(me, places::<Heart>(world)).filter(|heart| is_hurt && heart.distance(me) < 7.0);
    let fires = world.read_filtered::<&GlobalTransform, (With<Brazier>, With<Hidden>)>();
    let ahead = (fires.iter().map(GlobalTransform::position))
        .chain(places::<Lair>(world))
        .chain(places::<Stairs>(world));
    heart
        .or(nearest(me, places::<Foe>(world)))
        .or(ahead.max_by(|a, b| a.z.total_cmp(&b.z)))
}

fn is_in_danger(world: &World, me: Vec3) -> bool {
    let strikes = |(foe, place): (&Foe, &Transform)| {
        let reach = if foe.kind == Kind::Warden { 6.0 } else { 2.6 };
        matches!(foe.plan, Plan::Strike | Plan::Cast)
            && (0.52..0.58).contains(&foe.since)
            && place.position.distance(me) < reach
    };
    let is_coming =
        |(bolt, place): (&Bolt, &Transform)| across(place.position + bolt.way, me).length() < 0.9;
    let is_breaking =
        |wave: &Transform| (0.0..1.2).contains(&(wave.position.distance(me) - wave.scale.x));
    let seconds = world.singleton::<Time>().unwrap().fixed_elapsed;
    let stabs = |place: Vec3| {
        across(place, me).length() < 1.5 && Spikes::phase(place, seconds + 0.08) < 0.3
    };
    world.read::<(&Foe, &Transform)>().iter().any(strikes)
        || world.read::<(&Bolt, &Transform)>().iter().any(is_coming)
        || world
            .read_filtered::<&Transform, With<Shockwave>>()
            .iter()
            .any(is_breaking)
        || places::<Spikes>(world).into_iter().any(stabs)
}

#[derive(Default)]
pub(super) struct Bot {
    held: Vec<Key>,
    frames: u32,
}

impl Bot {
    /// Sets the keys for the next frame.
    pub(super) fn think(&mut self, game: &mut Runner) {
        let wanted = self.keys(game).unwrap_or_default();
        self.hold(game, wanted);
    }

    pub(super) fn hold(&mut self, game: &mut Runner, keys: Vec<Key>) {
        for &key in self.held.iter().filter(|key| !keys.contains(key)) {
            game.release(key);
        }
        for &key in keys.iter().filter(|key| !self.held.contains(key)) {
            game.press(key);
        }
        self.held = keys;
    }

    fn keys(&mut self, game: &mut Runner) -> Option<Vec<Key>> {
        let world = game.world();
        let heroes = world.read::<(&Hero, &Health, &Transform)>();
        let (_, health, me) = heroes
            .iter()
            .find(|(hero, ..)| LocalPlayers::of(world).contains(hero.player))?;
        let me = me.position;
        let goal = goal(world, me, health.share() < 0.8)?;
        let is_close = |(health, place): (&Health, &Transform)| {
            place.position.distance(me) < health.girth + 1.8
        };
        let attacks = world
            .read_filtered::<(&Health, &Transform), With<Foe>>()
            .iter()
            .any(is_close);
        let rolls = is_in_danger(world, me) && !self.held.contains(&Key::Space);

        let path = Navigation::of(game.world_mut()).path(me, goal);
        let corners = path
            .iter()
            .flat_map(|path| &path.waypoints)
            .map(|corner| corner.position);
        let next = corners
            .skip(1)
            .find(|&corner| across(me, corner).length() > 0.4);
        let way = across(me, next.unwrap_or(goal)).normalize_or_zero();
        // Keys give only eight ways, so it weaves a little, or it would stick on corners.
        self.frames += 1;
        let weave = if (self.frames / 10).is_multiple_of(2) {
            0.35
        } else {
            -0.35
        };
        let way = Quat::from_rotation_y(weave) * way;
        let keys = [
            (Key::W, way.z < -0.38),
            (Key::S, way.z > 0.38),
            (Key::A, way.x < -0.38),
            (Key::D, way.x > 0.38),
            (Key::J, attacks),
            (Key::Space, rolls),
        ];
        Some(
            keys.into_iter()
                .filter_map(|(key, is_down)| is_down.then_some(key))
                .collect(),
        )
    }
}
