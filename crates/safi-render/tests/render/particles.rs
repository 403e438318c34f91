//! Particles, from their formula and from their component.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use safi_assets::{
    AlphaMode, Color, DrawLight, DrawList, DrawParticles, EmitterPose, EmitterShape, Image,
    LifeCurve, ParticleBlend, Particles,
};
use safi_core::ecs::{Query, With};
use safi_core::{Dt, Engine, Frame, Mode, Phase, Transform};

use crate::support::*;
use crate::world::{dark_engine, next_picture};

/// One solid square, of this age.
fn solid(first_age: f32) -> DrawParticles {
    let image = Some(Image::from_fn(1, 1, |_, _| [255; 4]).into());
    let sizes = LifeCurve::new([0.5]);
    changed!(
        DrawParticles::default(),
        first_age = first_age,
        lifetime = 2.0,
        image = image,
        sizes = sizes
    )
}

fn with(mut list: DrawList, particles: DrawParticles) -> DrawList {
    list.emitter_poses.push(EmitterPose::default());
    list.particles.push(particles);
    list
}

fn alone(particles: DrawParticles) -> Picture {
    light_picture(&mut with(stage(), particles))
}

/// The points of the stage that are not black.
fn points(picture: &Picture) -> Vec<Vec2> {
    let lit = (0..).zip(picture.pixels()).filter(|one| one.1 != BLACK);
    let pixels = lit.map(|(nth, _)| UVec2::new(nth % SIZE, nth / SIZE).as_vec2() + 0.5);
    pixels
        .map(|pixel| (pixel / 16.0 - 2.0) * vec2(1.0, -1.0))
        .collect()
}

#[track_caller]
fn assert_centred(picture: &Picture, expected: Vec2) {
    let points = points(picture);
    let found = points.iter().sum::<Vec2>() / points.len() as f32;
    assert!(
        found.abs_diff_eq(expected, 0.04),
        "{found} is not {expected}"
    );
}

#[test]
fn a_particle_flies_as_its_forces_say() {
    let thrown = |age| changed!(solid(age), speed = 2.0, gravity = vec3(1.0, -2.0, 0.0));
    assert_centred(&alone(thrown(0.5)), vec2(0.125, 0.75));
    assert_centred(&alone(thrown(1.5)), vec2(1.125, 0.75));
    assert_eq!(alone(thrown(2.0)).count_other_than(BLACK), 0);
    // Small steps of the equation of motion give the same place.
    for drag in [0.01, 3.0] {
        let (mut place, mut velocity) = (Vec2::ZERO, Vec2::Y * 2.0);
        for _ in 0..1500 {
            velocity += (vec2(1.0, -2.0) - velocity * drag) * 0.001;
            place += velocity * 0.001;
        }
        assert_centred(&alone(changed!(thrown(1.5), drag = drag)), place);
    }
    assert_centred(&alone(changed!(thrown(0.5), scale = 2.0)), vec2(0.25, 1.5));
}

#[test]
fn curves_and_frames_follow_its_life() {
    let mut own = solid(1.5);
    own.sizes = LifeCurve::new([0.0, 0.5, 1.5]);
    own.colors = LifeCurve::new([RED, GREEN]);
    let picture = alone(own);
    assert_eq!(picture.count_other_than(BLACK), 16 * 16);
    assert_near(picture.at(0.0, 0.0), [srgb(0.25), srgb(0.75), 0], 1);

    let sheet = Image::from_fn(32, 32, |x, y| {
        [(x / 16 * 255) as u8, (y / 16 * 255) as u8, 255, 255]
    });
    let sheet = Some(Arc::new(sheet));
    let frame = |age| {
        changed!(
            solid(age),
            image = sheet.clone(),
            frames = UVec2::splat(2),
            sizes = LifeCurve::new([2.0])
        )
    };
    let shown = [0.1, 0.6, 1.1, 1.9].map(|age| alone(frame(age)).at(0.0, 0.0));
    assert_eq!(shown, [[0, 0, 255], [255, 0, 255], [0, 255, 255], WHITE]);
}

#[test]
fn they_add_cover_or_are_lit() {
    let two = |blend| {
        let colors = LifeCurve::new([Vec4::new(0.4, 0.0, 0.0, 0.5)]);
        changed!(solid(0.0), per_wave = 2, colors = colors, blend = blend)
    };
    assert_near(
        alone(two(ParticleBlend::Additive)).at(0.0, 0.0),
        [srgb(0.4), 0, 0],
        1,
    );
    assert_near(
        alone(two(ParticleBlend::Alpha)).at(0.0, 0.0),
        [srgb(0.3), 0, 0],
        1,
    );
    let mut list = with(stage(), two(ParticleBlend::Lit));
    list.environment.intensity = 0.0;
    assert_eq!(light_picture(&mut list).at(0.0, 0.0), BLACK);
    let candela = 25.0 * std::f32::consts::PI;
    list.lights
        .push(DrawLight::point(Vec3::Z * 5.0, Vec3::ONE, candela));
    assert_near(light_picture(&mut list).at(0.0, 0.0), [srgb(0.15), 0, 0], 2);
}

#[test]
fn walls_hide_them_and_soft_ones_fade_in_front() {
    let before_wall = |z: f32, softness, perspective| {
        let mut list = with(
            wall(square(), changed!(unlit(), base_color = Vec4::W)),
            changed!(solid(0.0), softness = softness),
        );
        list.emitter_poses[0].position.z = z;
        if perspective {
            list.camera = safi_assets::DrawCamera::looking_at(Vec3::Z * 5.0, Vec3::ZERO);
        }
        light_picture(&mut list).at(0.0, 0.0)
    };
    for perspective in [false, true] {
        assert_eq!(before_wall(-0.1, 0.0, perspective), BLACK);
        assert_eq!(before_wall(0.1, 0.0, perspective), WHITE);
        assert_near(before_wall(0.1, 0.4, perspective), [srgb(0.25); 3], 1);
    }
}

#[test]
fn they_are_sorted_among_blended_things_and_show_through_glass() {
    let mut list = with(
        stage(),
        changed!(solid(0.0), blend = ParticleBlend::Alpha, softness = 0.1),
    );
    let (mesh, pane) = (
        Arc::new(square()),
        Arc::new(changed!(unlit(), alpha = AlphaMode::Blend)),
    );
    list.draw(&mesh, &pane, at(0.0, 0.0, 1.0, RED.with_w(0.5)));
    list.draw(&mesh, &pane, at(0.0, 0.0, -1.0, GREEN));
    assert_near(
        light_picture(&mut list).at(0.0, 0.0),
        [255, srgb(0.5), srgb(0.5)],
        1,
    );
    let mut glass = matte(Vec3::X);
    (glass.layers.transmission, glass.roughness) = (1.0, 0.0);
    list.draw(&mesh, &Arc::new(glass), at(0.0, 0.0, 2.0, Vec4::ONE));
    assert_near(light_picture(&mut list).at(0.0, 0.0), [255, 0, 0], 3);
}

#[test]
fn a_trail_lies_along_its_way() {
    let own = changed!(
        solid(1.0),
        speed = 1.5,
        trail = 0.5,
        sizes = LifeCurve::new([0.25])
    );
    let picture = alone(own);
    // From y = 0.75 to 1.5, and half its width beyond each end.
    assert_centred(&picture, vec2(0.0, 1.125));
    assert_eq!(picture.count_other_than(BLACK), 4 * 16);
}

#[test]
fn a_shape_holds_them_and_the_seed_decides_where() {
    let cloud = |shape, seed| {
        alone(changed!(
            solid(0.0),
            per_wave = 400,
            shape = shape,
            seed = seed,
            sizes = LifeCurve::new([0.125])
        ))
    };
    let ball = EmitterShape::Sphere { radius: 1.0 };
    let farthest = |picture: &Picture| {
        points(picture)
            .iter()
            .fold(Vec2::ZERO, |most, at| most.max(at.abs()))
    };
    assert!(
        points(&cloud(ball, 1))
            .iter()
            .all(|point| point.length() < 1.15)
    );
    assert!(farthest(&cloud(ball, 1)).min_element() > 0.85);
    let slab = EmitterShape::Cuboid {
        size: vec3(3.0, 1.0, 1.0),
    };
    assert!(farthest(&cloud(slab, 1)).abs_diff_eq(vec2(1.55, 0.55), 0.07));
    assert!(
        farthest(&cloud(EmitterShape::Ring { radius: 1.5 }, 1)).abs_diff_eq(vec2(1.55, 0.03), 0.07)
    );
    assert!(cloud(ball, 1) == cloud(ball, 1) && cloud(ball, 1) != cloud(ball, 2));
}

#[test]
fn bad_numbers_draw_nothing_worse() {
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let mut list = stage();
        list.emitter_poses.push(EmitterPose::default());
        list.particles.extend([
            changed!(solid(0.0), speed = bad),
            changed!(
                solid(bad),
                interval = bad,
                drag = bad,
                spin = bad,
                trail = bad,
                softness = bad
            ),
            changed!(solid(0.0), path = 3..9),
            changed!(solid(0.0), per_wave = 0, waves = u32::MAX),
        ]);
        assert_eq!(light_picture(&mut list).at(1.5, 1.5), BLACK);
    }
}

/// Two a second that stay where they were born, from an emitter that moves right at 1 m/s.
fn moving_emitter(attached: bool) -> Engine {
    let mut engine = dark_engine();
    let own = Particles::stream(2.0, 3.0)
        .with_sizes([0.25])
        .with_colors([Color::WHITE]);
    let own = changed!(own, speed = 0.0, variation = 0.0, attached = attached);
    engine
        .world_mut()
        .spawn((own, Transform::at(-1.5, 0.0, 0.0)));
    let slide = |dt: Dt, mut all: Query<&mut Transform, With<Particles>>| {
        for mut one in &mut all {
            one.position.x += dt.seconds();
        }
    };
    engine.add_system(Phase::FixedUpdate, slide).unwrap();
    engine.set_mode(Mode::Play);
    engine
}

#[test]
fn a_moving_emitter_leaves_them_behind_at_any_frame_rate() {
    for (fps, attached) in [(30, false), (60, false), (144, false), (60, true)] {
        let mut engine = moving_emitter(attached);
        for _ in 0..fps * 10 / 3 {
            engine.tick(&Frame::at_fps(fps)).unwrap();
        }
        let picture = Picture::of(engine.world().singleton().unwrap());
        let lit = (-7..=7).filter(|&quarter| picture.at(quarter as f32 / 4.0, 0.0)[0] > 100);
        // The first, at -1.5, has died.
        let expected = if attached {
            vec![7]
        } else {
            vec![-4, -2, 0, 2, 4, 6]
        };
        assert_eq!(Vec::from_iter(lit), expected, "{fps}");
    }
}

#[test]
fn they_stand_still_in_a_pause_and_move_in_the_editor_before_a_run() {
    let mut engine = dark_engine();
    engine.world_mut().spawn(Particles::fire());
    assert!(next_picture(&mut engine) != next_picture(&mut engine));
    engine.set_mode(Mode::Play);
    let (first, last) = (next_picture(&mut engine), next_picture(&mut engine));
    assert!(first != last && first.count_other_than(BLACK) > 100);
    for mode in [Mode::Paused, Mode::Edit] {
        engine.set_mode(mode);
        assert!(next_picture(&mut engine) == last);
    }
}
