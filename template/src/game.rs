//! Collect every coin as fast as you can.

use safi::prelude::*;

// With these derives a component is in the Inspector, in scene files and in every rewind.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Player {
    pub(crate) speed: f32,
    pub(crate) jump_speed: f32,
    pub(crate) home: Vec3,
}

/// A coin that has been collected is `Hidden`.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Coin;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) coins_left: usize,
    pub(crate) seconds: f32,
}

/// What a menu can ask of the game.
#[derive(Clone, Serialize, Deserialize)]
struct Restart;

pub(crate) fn app() -> App {
    App::new()
        .title(env!("CARGO_PKG_NAME"))
        .scene("level.scene.json")
        .singleton(Score::default())
        .bind("move", Binding::wasd())
        .bind("move", Binding::arrows())
        .bind("move", Binding::left_stick())
        .bind("jump", Key::Space)
        .bind("jump", GamepadButton::South)
        .bind("pause", Key::Escape)
        .bind("pause", GamepadButton::Start)
        .add_system(Phase::FixedUpdate, (restart, walk, collect, keep_score))
        .add_system(Phase::Game, spin_coins)
        .add_system(
            Phase::Late,
            follow_player.run_if(|state: &EditorState| state.mode() != Mode::Edit),
        )
        .add_ui(hud)
}

fn walk(
    actions: Actions,
    mut audio: Audio,
    mut players: Query<(&Player, &mut Character, &mut Transform)>,
) {
    let way = actions.vector("move");
    for (player, character, mut transform) in &mut players {
        character.walk(vec3(way.x, 0.0, -way.y) * player.speed);
        if way != Vec2::ZERO {
            let facing = Quat::from_rotation_y(math::atan2(-way.x, way.y));
            transform.rotation = transform.rotation.slerp(facing, 0.25);
        }
        if actions.pressed("jump") && character.is_grounded() {
            character.jump(player.jump_speed);
            audio.play("jump.wav");
        }
        if transform.position.y < -10.0 {
            transform.teleport(player.home);
            character.velocity = Vec3::ZERO;
        }
    }
}

/// Coins that have not been collected.
type Uncollected = (With<Coin>, Without<Hidden>);

fn collect(
    players: Query<&Transform, With<Player>>,
    coins: Query<(Entity, &GlobalTransform), Uncollected>,
    mut audio: Audio,
    mut commands: Commands,
) {
    for (coin, place) in &coins {
        if players
            .iter()
            .any(|player| player.position.distance(place.position()) < 1.1)
        {
            commands.entity(coin).insert(Hidden);
            audio.play("coin.wav");
        }
    }
}

fn keep_score(dt: Dt, coins: Query<Entity, Uncollected>, score: &mut Score) {
    score.coins_left = coins.len();
    if score.coins_left > 0 {
        score.seconds += dt.seconds();
    }
}

fn restart(
    mut requests: EventReader<Restart>,
    mut players: Query<(&Player, &mut Transform)>,
    coins: Query<Entity, With<Coin>>,
    score: &mut Score,
    mut commands: Commands,
) {
    for Restart in requests.read() {
        score.seconds = 0.0;
        for (player, mut transform) in &mut players {
            transform.teleport(player.home);
        }
        for coin in &coins {
            commands.entity(coin).remove::<Hidden>();
        }
    }
}

fn spin_coins(dt: Dt, mut coins: Query<&mut Transform, With<Coin>>) {
    for mut transform in &mut coins {
        transform.rotate_y(2.5 * dt.seconds());
    }
}

/// It follows the pose that is drawn, which glides between fixed steps.
fn follow_player(
    players: Query<Entity, With<Player>>,
    cameras: Query<Entity, With<Camera>>,
    poses: DrawnPoses,
    mut draw_at: DrawAt,
) {
    let player = players.single().and_then(|player| poses.transform(player));
    if let (Some(player), Some(camera)) = (player, cameras.single()) {
        let eye = Transform::from_position(player.position + vec3(0.0, 7.0, 11.0));
        draw_at.place(camera, eye.looking_at(player.position - Vec3::Z * 2.0));
    }
}

fn hud(hud: &Hud<Restart>) {
    let score = hud.get::<Score>();
    hud.panel(Align2::LEFT_TOP, |ui| {
        ui.heading(format!("Coins left: {}", score.coins_left));
        ui.label(format!("{:.1} s", score.seconds));
    });
    if hud.action_pressed("pause") {
        hud.toggle_pause();
    }
    if hud.player_paused() {
        hud.menu("Paused", |ui| {
            if ui.button("Resume").clicked() {
                hud.toggle_pause();
            }
            hud.rebind_button(ui, "Jump", "jump");
            if ui.button("Quit").clicked() {
                hud.quit();
            }
        });
    } else if score.coins_left == 0 && score.seconds > 0.0 {
        hud.menu("You win!", |ui| {
            ui.label(format!("Every coin in {:.1} seconds", score.seconds));
            if ui.button("Play again").clicked() {
                hud.send(Restart);
            }
        });
    }
}
