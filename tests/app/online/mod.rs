//! Online play. All but `processes` run in memory, on the games' own time.

mod desyncs;
mod entry;
mod links;
mod menus;
mod picture;
mod play;
#[cfg(all(feature = "net", unix))]
mod processes;

use std::collections::BTreeMap;

use safi::online::{Conditions, MatchState, Network};
use safi::prelude::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Hero(u8);

/// What gameplay has seen of each player.
#[derive(Component, Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
struct Tally {
    jumps: [u32; 8],
    joins: [u32; 8],
    leaves: [u32; 8],
    any_jumps: u32,
}

fn come_and_go(input: Input, tally: &mut Tally, heroes: Query<&Hero>, mut commands: Commands) {
    input
        .left()
        .for_each(|player| tally.leaves[usize::from(player)] += 1);
    for player in input.joined() {
        tally.joins[usize::from(player)] += 1;
        if heroes.iter().all(|hero| hero.0 != player) {
            let name = Name::new(format!("Hero {player}"));
            commands.spawn((
                Hero(player),
                name,
                Shape::cube(1.0),
                Transform::at(0.0, 0.0, player.into()),
            ));
        }
    }
}

fn steer(
    actions: Actions,
    tally: &mut Tally,
    rng: &mut Rng,
    mut heroes: Query<(&Hero, &mut Transform)>,
) {
    tally.any_jumps += u32::from(actions.pressed("jump"));
    for (hero, mut place) in &mut heroes {
        let own = actions.player(hero.0);
        place.position.x += 0.1 * own.vector("move").x;
        if own.pressed("jump") {
            tally.jumps[usize::from(hero.0)] += 1;
            place.position.y = rng.f32();
        }
    }
}

/// A game for one sofa.
fn game() -> App {
    App::new()
        .title("Sofa")
        .singleton(Tally::default())
        .bind("move", Binding::wasd())
        .bind("move", Binding::left_stick())
        .bind("jump", Key::Space)
        .bind("jump", GamepadButton::South)
        .add_system(Phase::FixedUpdate, (come_and_go, steer))
}

fn tally(game: &Runner) -> &Tally {
    game.world().singleton().unwrap()
}

fn hero(game: &Runner, player: u8) -> (Entity, Vec3) {
    let heroes = game.world().read::<(Entity, &Hero, &Transform)>();
    let (entity, _, place) = heroes.into_iter().find(|one| one.1.0 == player).unwrap();
    (entity, place.position)
}

fn names(game: &Runner) -> Vec<String> {
    let players = game.world().singleton::<Roster>().unwrap().players();
    players
        .map(|(player, name)| format!("{player} {name}"))
        .collect()
}

const LAGGY: fn() -> Conditions = || Conditions::new(0.150, 0.0);

/// The host is machine 0.
struct Party {
    games: Vec<Runner>,
    links: Vec<Network>,
    /// The host's checksum after each step that it has shown.
    checksums: BTreeMap<u32, u64>,
}

impl Party {
    fn host(app: App, options: MatchOptions) -> Self {
        let network = Network::in_memory();
        let mut host = app.network(&network).headless().unwrap();
        host.host("0", options).unwrap();
        Self {
            games: vec![host],
            links: vec![network],
            checksums: BTreeMap::new(),
        }
    }

    /// Ada hosts, and Bo has joined.
    fn pair(app: impl Fn() -> App, conditions: Conditions) -> Self {
        let mut party = Self::host(app(), MatchOptions::named("Ada"));
        party.add(app(), MatchOptions::named("Bo"), conditions);
        party.step(180);
        assert_eq!(party.games[1].online().state(), MatchState::Joined);
        party
    }

    fn add(&mut self, app: App, options: MatchOptions, conditions: Conditions) -> usize {
        let network = self.links[0].another_machine();
        network.set_conditions(conditions);
        let mut game = app.network(&network).headless().unwrap();
        game.join(self.games[0].online().invite().unwrap(), options)
            .unwrap();
        self.games.push(game);
        self.links.push(network);
        self.games.len() - 1
    }

    fn step(&mut self, frames: u32) {
        for _ in 0..frames {
            self.games.iter_mut().for_each(|game| game.step(1).unwrap());
            self.note_host();
        }
    }

    fn note_host(&mut self) {
        let host = &self.games[0];
        self.checksums
            .insert(host.online().stats().step, host.engine().checksum().0);
    }

    /// Once nobody does anything, every guess is right, and so each world is one that the host has had.
    #[track_caller]
    fn assert_in_sync(&mut self) {
        self.step(150);
        let joined = self.games.iter().filter(|game| game.online().is_in_match());
        let shown: Vec<_> = joined
            .map(|game| (game.online().stats().step, game.engine().checksum().0))
            .collect();
        self.step(60);
        for (step, checksum) in shown {
            assert_eq!(self.checksums.get(&step), Some(&checksum), "step {step}");
        }
    }

    #[track_caller]
    fn assert_never_out_of_sync(&mut self) {
        self.assert_in_sync();
        for game in &self.games {
            assert_eq!(game.online().desyncs(), [""; 0]);
        }
    }
}
