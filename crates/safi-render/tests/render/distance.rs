//! Pictures that must not depend on where in the world they are taken.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_assets::{DrawCamera, DrawLight, DrawList, Mesh, Projection};

use crate::support::*;

fn differing(one: &Picture, other: &Picture) -> usize {
    let differs = |(a, b): &([u8; 3], [u8; 3])| (0..3).any(|at| a[at].abs_diff(b[at]) > 20);
    one.pixels().zip(other.pixels()).filter(differs).count()
}

#[test]
fn a_small_thing_looks_the_same_far_from_the_origin() {
    let picture = |out: f32| {
        let (mut list, place) = (DrawList::new(), Vec3::new(out, 0.0, -out));
        list.camera = DrawCamera::looking_at(Vec3::new(0.0625, 0.0, 0.0625), Vec3::ZERO);
        list.camera.world_from_view.translation += glam::Vec3A::from(place);
        list.camera.projection = Projection::Perspective {
            fov_y: 0.6,
            near: 0.01,
        };
        list.lights.push(DrawLight::sun());
        list.draw(
            &Arc::new(Mesh::sphere(0.02)),
            &Arc::default(),
            scaled(place, Vec3::ONE, RED),
        );
        list.line(place + Vec3::X / 32.0, place + Vec3::Y / 32.0, GREEN);
        Picture::of(&list)
    };
    let home = picture(0.0);
    assert!(home.pixels().filter(|[r, g, _]| r / 2 > *g).count() > 500);
    for out in [8192.0, 65536.0] {
        assert!(differing(&picture(out), &home) < 8, "{out}");
    }
}

#[test]
fn an_orthographic_camera_keeps_its_shadows_as_it_backs_away() {
    let picture = |back: f32, ground: f32, shadows: bool| {
        let (mut list, cube) = (DrawList::new(), Arc::new(Mesh::cuboid(Vec3::ONE)));
        list.camera = DrawCamera::looking_at(Vec3::new(0.6, 0.5, 0.6) * back, Vec3::ZERO);
        list.camera.projection = Projection::Orthographic {
            height: 8.0,
            near: 0.0,
            far: 2000.0,
        };
        list.lights
            .push(changed!(DrawLight::sun(), shadows = shadows));
        list.draw(
            &cube,
            &Arc::default(),
            scaled(Vec3::NEG_Y, Vec3::new(ground, 1.0, ground), Vec4::ONE),
        );
        list.draw(
            &cube,
            &Arc::default(),
            scaled(Vec3::Y, Vec3::splat(2.0), RED),
        );
        Picture::of(&list)
    };
    let near = picture(20.0, 50.0, true);
    assert!(differing(&picture(20.0, 50.0, false), &near) > 100);
    for (back, ground) in [(300.0, 50.0), (300.0, 1000.0), (1500.0, 4000.0)] {
        assert!(
            differing(&picture(back, ground, true), &near) < 20,
            "{back} m over {ground} m"
        );
    }
}
