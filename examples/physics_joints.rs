//! Joints: a chain, a paddle on a motor, and a weight on a spring.

use safi::prelude::*;

fn setup(mut commands: Commands) {
    commands.spawn((
        Camera::default(),
        Transform::at(0.0, 4.0, 13.0).looking_at(Vec3::Y * 3.0),
    ));
    commands.spawn((
        Shape::cuboid(20.0, 1.0, 10.0),
        Color::GRAY,
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));

    // With no target, the first link hangs from the world.
    let mut last = Entity::NONE;
    for nth in 0..8 {
        let joint = Joint::ball().to(last).with_anchor(Vec3::X * 0.3);
        let place = Transform::at(-2.3 - 0.6 * nth as f32, 6.5, 0.0);
        last = commands
            .spawn((
                Shape::sphere(0.28),
                Color::ORANGE,
                Body::dynamic(),
                joint,
                place,
            ))
            .id();
    }

    let axle = Joint::hinge(Vec3::Z).with_motor(Motor::Speed {
        speed: 1.5,
        max_force: 200.0,
    });
    commands.spawn((
        Shape::cuboid(4.0, 0.3, 1.5),
        Color::BLUE,
        Body::dynamic().with_mass(10.0),
        axle,
        Transform::at(0.0, 2.3, 0.0),
    ));

    let spring = Joint::spring(2.0, 8.0, 0.1)
        .with_anchor(Vec3::Y * 0.5)
        .with_target_anchor(vec3(4.5, 6.5, 0.0));
    commands.spawn((
        Shape::cube(1.0),
        Color::GREEN,
        Body::dynamic(),
        spring,
        Transform::at(5.5, 4.5, 0.0),
    ));
}

fn show_springs(drawn: DrawnPoses, joints: Query<(Entity, &Joint)>, mut draw: Draw) {
    for (entity, joint) in joints {
        if let (JointKind::Spring { .. }, Some(pose)) = (joint.kind, drawn.get(entity)) {
            draw.line(
                pose.transform_point3(joint.anchor),
                joint.target_anchor,
                Color::BLACK,
            );
        }
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .add_system(Phase::Startup, setup)
        .add_system(Phase::OnStore, show_springs)
        .run()
}
