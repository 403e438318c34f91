//! Sumo: push the others off the ring. It is written for one sofa, and `--host 4433` and
//! `--join INVITE` put it online; so does the menu on Escape. Build it with `--features net`.

use safi::prelude::*;

const COLORS: [Color; 4] = [Color::RED, Color::BLUE, Color::GREEN, Color::YELLOW];

#[derive(Component, Clone, Serialize, Deserialize)]
struct Wrestler {
    player: u8,
    falls: u32,
}

fn corner(player: u8) -> Vec3 {
    Quat::from_rotation_y(f32::from(player) * 2.4) * vec3(0.0, 1.0, 4.0)
}

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cylinder(7.0, 1.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    for nth in 0..6u8 {
        let place = Transform::at(
            f32::from(nth % 3) - 1.0,
            f32::from(nth / 3) * 0.8 + 0.4,
            0.0,
        );
        commands.spawn((Shape::cube(0.8), Color::ORANGE, Body::dynamic(), place));
    }
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 10.0, 11.0).looking_at(Vec3::ZERO),
    ));
}

fn come_and_go(actions: Actions, all: Query<(Entity, &Wrestler)>, mut commands: Commands) {
    let mut present: Vec<_> = actions.seats().collect();
    for (entity, wrestler) in &all {
        match present.iter().position(|&player| player == wrestler.player) {
            Some(nth) => _ = present.remove(nth),
            None => commands.despawn(entity),
        }
    }
    for player in present {
        let (body, place) = (Body::dynamic().with_damping(1.0, 1.0), corner(player));
        let look = (Shape::sphere(0.6), COLORS[usize::from(player) % 4]);
        commands.spawn((
            Wrestler { player, falls: 0 },
            look,
            body,
            Transform::at(place.x, place.y, place.z),
        ));
    }
}

fn wrestle(actions: Actions, mut all: Query<(&mut Wrestler, &mut Body, &mut Transform)>) {
    for (wrestler, body, mut transform) in &mut all {
        let own = actions.player(wrestler.player);
        let way = vec3(own.vector("move").x, 0.0, -own.vector("move").y);
        body.add_force(way * 12.0);
        if own.pressed("dash") {
            body.velocity += way * 6.0;
        }
        if transform.position.y < -6.0 {
            (wrestler.falls, body.velocity) = (wrestler.falls + 1, Vec3::ZERO);
            transform.teleport(corner(wrestler.player));
        }
    }
}

fn hud(hud: &Hud) {
    let roster = hud.world().singleton::<Roster>();
    hud.panel(Align2::LEFT_TOP, |ui| {
        for Wrestler { player, falls } in hud.world().read::<&Wrestler>() {
            let name = roster.and_then(|roster| roster.name(*player));
            ui.label(format!("{}: {falls} falls", name.unwrap_or("Player")));
        }
    });
    if hud.pressed(Key::Escape) {
        hud.toggle_pause();
    }
    if hud.player_paused() {
        hud.menu("Sumo", |ui| hud.online_menu(ui, "4433"));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .title("Sumo")
        .mode(Mode::Play)
        .bind("move", Binding::wasd())
        .bind("move", Binding::left_stick())
        .bind("dash", Key::Space)
        .bind("dash", GamepadButton::South)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, (come_and_go, wrestle))
        .add_ui(hud)
        .run()
}
