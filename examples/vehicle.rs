//! A car on rolling ground. Drive with WASD, and brake with Space.

use safi::prelude::*;

fn set_up(assets: &Assets, mut commands: Commands) {
    let hills = HeightField::from_fn(Vec2::splat(200.0), 101, |at| {
        1.5 * math::sin(at.x / 9.0) * math::sin(at.y / 11.0)
    });
    let (surface, mut mesh) = (hills.triangles(), Mesh::default());
    mesh.positions = surface.positions.iter().map(Vec3::to_array).collect();
    mesh.indices = surface.indices.concat();
    mesh.generate_smooth_normals()
        .expect("its indices are in range");
    commands.spawn((
        Model::new(assets.add_mesh("hills", mesh)),
        Color::hex(0x6f9a52),
        Collider::height_field(hills),
        Transform::IDENTITY,
    ));

    let body = (
        Shape::cuboid(1.6, 0.6, 3.6),
        Color::RED,
        Body::dynamic().with_mass(1000.0),
    );
    let car = commands
        .spawn((Vehicle::default(), body, Transform::at(0.0, 1.5, 0.0)))
        .id();
    for (x, z) in [(-0.9, -1.2), (0.9, -1.2), (-0.9, 1.2), (0.9, 1.2)] {
        let wheel = Wheel::new(vec3(x, -0.15, z), 0.4).with_steering(z < 0.0);
        let wheel = commands
            .spawn((wheel, Transform::IDENTITY))
            .set_parent(car)
            .id();
        let on_its_side =
            Transform::IDENTITY.with_rotation(Quat::from_rotation_z(90_f32.to_radians()));
        commands
            .spawn((Shape::cylinder(0.4, 0.3), Color::hex(0x202020), on_its_side))
            .set_parent(wheel);
    }
    commands.spawn((Camera::default(), Transform::at(4.0, 4.0, 8.0)));
}

fn drive(actions: Actions, mut cars: Query<&mut Vehicle>) {
    for car in &mut cars {
        (car.steering, car.throttle) = actions.vector("drive").into();
        car.brake = actions.value("brake");
    }
}

fn follow(
    dt: Dt,
    cars: Query<&GlobalTransform, With<Vehicle>>,
    mut cameras: Query<&mut Transform, With<Camera>>,
) {
    for (car, mut camera) in cars.iter().zip(&mut cameras) {
        let behind = car
            .affine()
            .transform_point3(vec3(3.0, 0.0, 7.0))
            .with_y(car.position().y + 3.0);
        camera.position = camera.position.lerp(behind, 3.0 * dt.seconds());
        camera.look_at(car.position());
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .bind("drive", Binding::wasd())
        .bind("brake", Key::Space)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, (drive, follow))
        .run()
}
