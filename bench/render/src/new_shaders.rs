//! A game in which something that needs a new shader appears every half second.

use std::time::{Duration, Instant};

use safi::prelude::*;

use crate::spec;

const FRAMES_APART: u64 = 30;
const KINDS: u64 = 10;

pub fn add_next(world: &mut World) {
    let step = world.singleton::<Clock>().map_or(0, Clock::steps);
    let nth = step / FRAMES_APART;
    if step == 1 {
        world.spawn((
            Shape::cuboid(20.0, 0.2, 20.0),
            Transform::at(0.0, -0.6, 0.0),
        ));
    } else if !step.is_multiple_of(FRAMES_APART) {
        return;
    }
    let place = Transform::at(nth as f32 - 5.0, 0.0, 0.0);
    let mut material = Material::default();
    match nth {
        1 => material.layers.clearcoat = 1.0,
        2 => material.alpha = Alpha::Blend,
        3 => {
            _ = world.spawn((
                PointLight::new(Color::WHITE, 5.0),
                Transform::at(0.0, 2.0, 2.0),
            ))
        }
        4 => _ = world.spawn((Particles::smoke(), place)),
        5 => _ = world.spawn((Decal::default(), place.looking_at(place.position - Vec3::Y))),
        6 => material = Material::glass(0.1),
        7 => material.layers.sheen = Color::RED,
        8 => _ = world.spawn((Model::demo(), AnimationPlayer::default(), place)),
        9 => world.set_singleton(Graphics::from(Quality::Medium)),
        _ => {}
    }
    world.spawn((Shape::sphere(0.4), material, place));
}

/// Runs at 60 frames a second, and prints the longest frame and each that was late.
pub fn time_worst_frame(mut frame: impl FnMut()) {
    let budget = Duration::from_secs_f32(spec::FRAME_SECONDS);
    let mut worst = Duration::ZERO;
    for nth in 0..(KINDS + 2) * FRAMES_APART {
        let start = Instant::now();
        frame();
        let time = start.elapsed();
        worst = worst.max(time);
        if time > budget {
            eprintln!("  frame {nth} took {time:.1?}");
        }
        std::thread::sleep(budget.saturating_sub(time));
    }
    println!("worst {}", worst.as_secs_f64() * 1e3);
}
