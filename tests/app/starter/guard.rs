use safi::prelude::*;

use super::game::Player;

/// Paces from side to side, and sends a player that it touches home.
#[derive(Component, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Guard {
    speed: f32,
    seconds_each_way: f32,
    walked: f32,
}

impl Default for Guard {
    fn default() -> Self {
        Self {
            speed: 3.0,
            seconds_each_way: 2.0,
            walked: 0.0,
        }
    }
}

fn pace(dt: Dt, mut guards: Query<(&mut Guard, &mut Transform)>) {
    for (guard, mut transform) in &mut guards {
        transform.position.x += guard.speed * dt.seconds();
        guard.walked += dt.seconds();
        if guard.walked >= guard.seconds_each_way {
            (guard.speed, guard.walked) = (-guard.speed, 0.0);
        }
    }
}

fn catch(
    guards: Query<&GlobalTransform, With<Guard>>,
    mut players: Query<(&Player, &mut Transform)>,
    mut audio: Audio,
) {
    for (player, mut transform) in &mut players {
        if guards
            .iter()
            .any(|guard| guard.position().distance(transform.position) < 1.0)
        {
            transform.teleport(player.home);
            audio.play(Sound::new("jump.wav").with_speed(0.5));
        }
    }
}

pub(crate) fn add_to(app: App) -> App {
    app.add_system(Phase::FixedUpdate, (pace, catch))
}

#[test]
fn a_guard_sends_the_player_home() -> safi::Result<()> {
    let mut game = super::app().headless()?;
    game.world_mut()
        .spawn((Guard::default(), Transform::at(-1.0, 0.8, 1.0)));
    game.press(Key::W).step(30)?;

    let players = game.world().read::<(&Player, &Transform)>();
    let (player, transform) = players.single().unwrap();
    assert!(transform.position.distance(player.home) < 1.0);
    Ok(())
}
