//! Rays and boxes.

use glam::{Vec2, Vec3};
use safi_assets::{AnimationPlayer, Camera, DrawCamera, Hidden, Ray, bounds, pick};
use safi_core::{Shape, Transform};

use crate::game::Game;

fn from_the_front(x: f32, y: f32) -> Ray {
    Ray {
        origin: Vec3::new(x, y, 10.0),
        direction: Vec3::NEG_Z,
    }
}

#[test]
fn a_ray_meets_the_nearest_triangles_as_they_are_drawn() {
    let mut game = Game::new();
    let mirrored = Transform::IDENTITY.with_scale(Vec3::new(-1.0, 1.0, 1.0));
    let wall = game.spawn((Shape::cuboid(4.0, 4.0, 1.0), mirrored));
    let ball = game.spawn((Shape::sphere(1.0), Transform::at(0.0, 0.0, 3.0)));
    game.spawn((Shape::cube(4.0), Hidden, Transform::at(0.0, 0.0, 6.0)));
    game.spawn((Shape::cube(100.0), Transform::IDENTITY));
    let slider = game.spawn((game.slider(), AnimationPlayer::new("X").starting_at(0.8)));
    game.run(1);
    let mut hit = |x, y| {
        let hit = pick(game.world(), from_the_front(x, y))?;
        Some((hit.entity, (hit.point.z * 10.0).round() / 10.0))
    };
    assert_eq!(hit(0.0, 0.0), Some((ball, 4.0)));
    assert_eq!(hit(0.9, 0.9), Some((wall, 0.5)));
    assert_eq!(hit(8.0, 0.0), Some((slider, 0.5)));
    assert_eq!(hit(5.0, 0.0), None);
}

#[test]
fn a_pixels_ray_projects_back_to_that_pixel() {
    let (pixel, size) = (Vec2::new(700.0, 100.0), Vec2::new(800.0, 600.0));
    for lens in [Camera::perspective(90.0), Camera::orthographic(2.0)] {
        let mut camera = DrawCamera::looking_at(Vec3::ZERO, Vec3::NEG_Z);
        camera.projection = lens.projection();
        let ray = camera.ray(pixel, size);
        let point = ray.origin + ray.direction * ((1.0 + ray.origin.z) / -ray.direction.z);
        assert!(
            point.abs_diff_eq(Vec3::new(1.0, 2.0 / 3.0, -1.0), 1e-4),
            "{point}"
        );
        assert!(
            camera
                .project(point, size)
                .unwrap()
                .abs_diff_eq(pixel, 0.01)
        );
        assert_eq!(camera.project(-point, size), None);
    }
}

#[test]
fn bounds_cover_descendants_in_their_poses() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::at(0.0, 0.0, 1.0));
    assert_eq!(bounds(game.world(), parent), None);
    game.spawn_under(parent, (Shape::sphere(1.0), Transform::at(-3.0, 0.0, 0.0)));
    game.spawn_under(
        parent,
        (game.slider(), AnimationPlayer::new("Y").starting_at(0.5)),
    );
    game.run(1);
    let found = bounds(game.world(), parent).unwrap();
    assert_eq!(
        (found.min, found.max),
        (Vec3::new(-4.0, -1.0, 0.0), Vec3::new(0.5, 5.5, 2.0))
    );
}

#[test]
fn a_camera_aims_through_the_cursor_at_the_ground() {
    let (camera, size) = (Camera::perspective(90.0), Vec2::new(800.0, 600.0));
    let pose = Transform::at(3.0, 2.0, 0.0);
    let ground = |y| {
        camera
            .ray(pose, Vec2::new(400.0, y), size)
            .meet_plane(Vec3::ZERO, Vec3::Y)
    };
    let point = ground(600.0).unwrap();
    assert!(
        point.abs_diff_eq(Vec3::new(3.0, 0.0, -2.0), 1e-5),
        "{point}"
    );
    let place = camera.project(pose, point, size).unwrap();
    assert!(place.abs_diff_eq(Vec2::new(400.0, 600.0), 0.01), "{place}");
    assert_eq!(
        [ground(300.0), ground(0.0)],
        [None; 2],
        "the horizon and the sky"
    );
}
