//! Four players who never rest, on one sofa or online.

use safi::online::{Conditions, Network};
use safi::prelude::*;

pub const PLAYERS: u8 = 4;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Hero(pub u8);

fn join(input: Input, heroes: Query<&Hero>, mut commands: Commands) {
    for new in input
        .joined()
        .filter(|&new| heroes.iter().all(|hero| hero.0 != new))
    {
        commands.spawn((
            Hero(new),
            Character::default(),
            Transform::at(2.0, 3.0, f32::from(new) * 4.0),
        ));
    }
}

fn steer(actions: Actions, mut heroes: Query<(&Hero, &mut Character)>) {
    for (hero, character) in &mut heroes {
        let own = actions.player(hero.0);
        character.walk(own.vector("move").extend(0.0).xzy() * 4.0);
        if own.pressed("jump") {
            character.jump(4.0);
        }
    }
}

/// Gives each player a character.
pub fn with_heroes(app: App) -> App {
    let app = app
        .bind("move", Binding::left_stick())
        .bind("jump", GamepadButton::South);
    app.add_system(Phase::FixedUpdate, (join, steer))
}

/// What a player does in a frame: the stick circles, so that no guess at it is right, and the
/// button is held for a tenth of a second, at random about once a second.
pub fn play(game: &mut Runner, seat: u8, player: u8, frame: u64) {
    let (sin, cos) = math::sin_cos((frame % 3600) as f32 / 20.0 + f32::from(player));
    game.send_as(seat, PlayerInput::Axis(GamepadAxis::LeftStickX, cos));
    game.send_as(seat, PlayerInput::Axis(GamepadAxis::LeftStickY, sin));
    let beat = (frame + u64::from(player)) / 6;
    let is_held = Rng::new(beat << 8 | u64::from(player)).chance(0.1);
    game.send_as(
        seat,
        if is_held {
            PlayerInput::Down
        } else {
            PlayerInput::Up
        }(GamepadButton::South.into()),
    );
}

/// A host and three clients in memory, each of those with a round trip of 150 ms and 5% loss each way.
pub struct Party {
    pub games: Vec<Runner>,
    pub network: Network,
    pub frames: u64,
}

impl Party {
    pub fn new(app: impl Fn() -> App) -> Self {
        let network = Network::in_memory();
        let mut host = app().network(&network).headless().unwrap();
        host.host("0", MatchOptions::default()).unwrap();
        let mut party = Self {
            games: vec![host],
            network,
            frames: 0,
        };
        (1..PLAYERS).for_each(|_| party.add(app()));
        party
    }

    pub fn add(&mut self, app: App) {
        let own = self.network.another_machine();
        own.set_conditions(Conditions::new(0.150, 0.05));
        let mut game = app.network(&own).headless().unwrap();
        game.join(
            self.games[0].online().invite().unwrap(),
            MatchOptions::default(),
        )
        .unwrap();
        self.games.push(game);
    }

    /// Runs a frame on each machine, and gives the seconds that each took.
    pub fn step(&mut self) -> Vec<f64> {
        self.frames += 1;
        let step = |(player, game): (u8, &mut Runner)| {
            play(game, 0, player, self.frames);
            let start = std::time::Instant::now();
            game.step(1).unwrap();
            start.elapsed().as_secs_f64()
        };
        (0..).zip(&mut self.games).map(step).collect()
    }

    pub fn assert_in_sync(&self) {
        for game in &self.games {
            assert!(game.online().is_in_match(), "{:?}", game.online().ended());
            assert_eq!(game.online().desyncs(), [""; 0]);
        }
    }
}
