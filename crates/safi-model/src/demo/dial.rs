//! The face of the robot's clock.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use crate::Image;

const SIZE: u32 = 256;

pub(super) fn image() -> Image {
    let (ivory, tan) = (vec3(252.0, 246.0, 228.0), vec3(232.0, 214.0, 176.0));
    let (ink, teal) = (vec3(34.0, 42.0, 54.0), vec3(30.0, 140.0, 150.0));
    let pixel = 2.0 / SIZE as f32;
    Image::from_fn(SIZE, SIZE, |x, y| {
        let point = (Vec2::new(x as f32, y as f32) + 0.5) * pixel - 1.0;
        let radius = point.length();
        let minutes = point.to_angle() / TAU * 60.0;
        let (inner, half_width, color) = match minutes.round() as i32 {
            minute if minute % 15 == 0 => (0.58, 0.036, teal),
            minute if minute % 5 == 0 => (0.66, 0.022, ink),
            _ => (0.77, 0.007, ink),
        };
        // Distances to a shape's edge, negative inside, give smooth outlines.
        let across = (minutes - minutes.round()).abs() / 60.0 * TAU * radius;
        let mark = (across - half_width).max(inner - radius).max(radius - 0.84);
        let circle = (radius - 0.46).abs() - 0.005;
        let paint = |under: Vec3, over, distance: f32| {
            under.lerp(over, (0.5 - distance / pixel).clamp(0.0, 1.0))
        };
        let paper = ivory.lerp(tan, radius.min(1.0).powi(4));
        let rgb = paint(paint(paper, tan, circle), color, mark);
        [rgb.x as u8, rgb.y as u8, rgb.z as u8, 255]
    })
}
