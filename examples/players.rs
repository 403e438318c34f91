//! A ball for each player. Two share the keyboard, with WASD and the arrows, or take a gamepad
//! each. Further gamepads add balls. A gamepad shakes when its ball hits another.

use safi::prelude::*;

#[derive(Component, Clone)]
struct Player(u8);

fn spawn_ball(commands: &mut Commands, player: u8) {
    let color = [Color::RED, Color::BLUE, Color::GREEN, Color::YELLOW][usize::from(player % 4)];
    let place = Transform::at(
        f32::from(player % 4) * 2.0 - 3.0,
        1.0,
        f32::from(player / 4),
    );
    commands.spawn((
        Player(player),
        Shape::sphere(0.5),
        color,
        Body::dynamic().with_damping(1.0, 1.0),
        place,
    ));
}

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cylinder(8.0, 1.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 11.0, 11.0).looking_at(Vec3::ZERO),
    ));
}

fn join(actions: Actions, balls: Query<&Player>, mut commands: Commands) {
    for player in actions
        .seats()
        .filter(|&new| balls.iter().all(|ball| ball.0 != new))
    {
        spawn_ball(&mut commands, player);
    }
}

fn roll(actions: Actions, mut balls: Query<(&Player, &mut Body)>) {
    for (player, body) in &mut balls {
        let stick = actions.player(player.0).vector("move");
        body.add_force(vec3(stick.x, 0.0, -stick.y) * 10.0);
    }
}

fn shake(mut contacts: EventReader<Contact>, balls: Query<&Player>, rumble: &mut Rumble) {
    for contact in contacts.read().filter(|contact| contact.began) {
        if let (Some(a), Some(b)) = (balls.get(contact.a), balls.get(contact.b)) {
            [a, b]
                .iter()
                .for_each(|player| rumble.play(player.0, contact.speed / 6.0, 0.2));
        }
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .bind("move", Binding::wasd())
        .bind("move", Binding::left_stick())
        .bind_for(1, "move", Binding::arrows())
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, (join, roll, shake))
        .run()
}
