//! Two players, each with half the window and a HUD of their own. One has WASD, and one the arrows.

#[path = "support/pillars.rs"]
mod pillars;

use safi::prelude::*;

#[derive(Component, Clone)]
struct Player {
    action: String,
    camera: Entity,
    metres: f32,
}

fn set_up(mut commands: Commands) {
    pillars::spawn(&mut commands);
    for (nth, (action, color)) in [("left", Color::RED), ("right", Color::BLUE)]
        .into_iter()
        .enumerate()
    {
        let behind = Transform::at(0.0, 2.5, 5.0).looking_at(Vec3::ZERO);
        let camera = (Camera::perspective(60.0), ScreenArea::split(nth, 2), behind);
        let camera = commands.spawn(camera).id();
        let player = Player {
            action: action.into(),
            camera,
            metres: 0.0,
        };
        let place = Transform::at(nth as f32 * 2.0 - 1.0, 0.8, nth as f32 * -2.0);
        let player = commands
            .spawn((player, Shape::capsule(0.4, 0.8), color, place))
            .id();
        commands.entity(camera).set_parent(player);
    }
}

fn walk(dt: Dt, actions: Actions, mut players: Query<(&mut Player, &mut Transform)>) {
    for (player, mut transform) in &mut players {
        let way = actions.vector(&player.action) * 5.0 * dt.seconds();
        transform.position += vec3(way.x, 0.0, -way.y);
        player.metres += way.length();
    }
}

fn hud(hud: &Hud) {
    for player in hud.world().read::<&Player>() {
        hud.panel_in(player.camera, Align2::LEFT_TOP, |ui| {
            ui.label(format!("Walked {:.0} m", player.metres));
        });
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .bind("left", Binding::wasd())
        .bind("right", Binding::arrows())
        .add_system(Phase::FixedUpdate, walk)
        .add_ui(hud)
        .run()
}
