//! Safi's `falling_cube` example in Bevy, with no feature that it can do without.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::new(10.0, 0.2, 10.0))),
        MeshMaterial3d(materials.add(Color::srgb(0.8, 0.8, 0.8))),
        Collider::cuboid(5.0, 0.1, 5.0),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Cuboid::from_length(1.0))),
        MeshMaterial3d(materials.add(Color::srgb(1.0, 0.5, 0.1))),
        Collider::cuboid(0.5, 0.5, 0.5),
        RigidBody::Dynamic,
        Transform::from_xyz(0.0, 4.0, 0.0),
    ));
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    let sun = DirectionalLight {
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((sun, from(3.0, 8.0, 4.0)));
    // The default tone mapping needs look-up tables, and two decoders for them.
    let tones = Tonemapping::AcesFitted;
    commands.spawn((Camera3d::default(), tones, from(6.0, 5.0, 10.0)));
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, RapierPhysicsPlugin::<NoUserData>::default()))
        .add_systems(Startup, setup)
        .run();
}
