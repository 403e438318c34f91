use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use safi_assets::{DrawCamera, Line};

use crate::support::*;

#[test]
fn lines_hide_behind_meshes_unless_on_top() {
    let mut list = stage();
    list.draw(
        &Arc::new(square()),
        &Arc::new(unlit()),
        at(0.0, 0.0, 0.0, Vec4::ONE),
    );
    let across = |y, color| {
        changed!(
            Line::new(Vec3::new(-1.5, y, -1.0), Vec3::new(1.5, y, -1.0), color),
            width = 4.0
        )
    };
    list.lines.extend([
        across(0.25, RED),
        changed!(across(-0.25, GREEN), on_top = true),
    ]);
    let picture = Picture::of(&list);
    assert_eq!(
        [picture.at(1.0, 0.25), picture.at(0.0, 0.25)],
        [[255, 0, 0], WHITE]
    );
    assert_eq!(picture.at(0.0, -0.25), [0, 255, 0]);
    assert_eq!(
        (0..32).filter(|&y| picture.pixel(48, y) != BLACK).count(),
        4
    );
}

#[test]
fn a_line_that_passes_the_camera_keeps_its_direction() {
    let mut list = stage();
    list.camera = DrawCamera::looking_at(Vec3::ZERO, Vec3::NEG_Z);
    list.lines.push(changed!(
        Line::new(Vec3::new(0.0, -1.0, -50.0), Vec3::new(0.0, -1.0, 50.0), RED),
        width = 4.0
    ));
    let picture = Picture::of(&list);
    assert_eq!(
        [picture.pixel(32, 60), picture.pixel(32, 10)],
        [[255, 0, 0], BLACK]
    );
}

#[test]
fn rectangles_are_anchored_and_scaled() {
    let mut list = stage();
    list.pixels_per_point = 2.0;
    list.screen
        .rect(Vec2::ONE, Vec2::splat(-1.0), Vec2::new(4.0, 2.0), BLUE);
    let picture = Picture::of(&list);
    assert_eq!(
        [picture.pixel(54, 58), picture.pixel(61, 61)],
        [[0, 0, 255]; 2]
    );
    assert_eq!(picture.count_other_than(BLACK), 8 * 4);
}

#[test]
fn text_is_centred_and_survives_a_full_atlas() {
    let mut list = stage();
    list.screen
        .text(Vec2::splat(0.5), Vec2::ZERO, 30.0, Vec4::ONE, "H");
    let picture = Picture::of(&list);
    let inked: Vec<_> = (0..SIZE)
        .filter(|&x| (0..SIZE).any(|y| picture.pixel(x, y)[0] > 128))
        .collect();
    assert!(
        (inked[0] + inked[inked.len() - 1]).abs_diff(SIZE - 1) <= 2,
        "{inked:?}"
    );
    assert!((13..22).contains(&inked.len()), "{inked:?}");

    list.screen.clear();
    list.screen.text(
        Vec2::ZERO,
        Vec2::splat(100.0),
        250.0,
        Vec4::ONE,
        "ABCDEFGHIJKLM\n\té\u{1F600}",
    );
    list.screen
        .text(Vec2::splat(0.5), Vec2::ZERO, 30.0, Vec4::ONE, "H");
    assert!(Picture::of(&list) == picture);
}

#[test]
fn only_the_selected_instance_is_outlined() {
    let (mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    let mut list = stage();
    list.draw(&mesh, &material, at(-1.0, 0.0, 0.0, Vec4::ONE));
    let selected = list.draw(&mesh, &material, at(1.0, 0.0, 0.0, Vec4::ONE));
    list.outlines.extend([selected, (selected.0, 99)]);
    let picture = Picture::of(&list);
    assert_near(picture.at(1.53, 0.0), [1.0, 0.35, 0.02].map(srgb), 1);
    assert_eq!(
        [
            picture.at(1.0, 0.0),
            picture.at(1.7, 0.0),
            picture.at(-1.53, 0.0)
        ],
        [WHITE, BLACK, BLACK]
    );
}

#[test]
fn the_grid_has_a_line_each_metre_and_coloured_axes() {
    let mut list = stage();
    list.grid = true;
    list.camera.world_from_view = DrawCamera::looking_at(Vec3::Y * 5.0, Vec3::ZERO).world_from_view;
    let picture = Picture::of(&list);
    assert_ne!(picture.at(1.0, 0.5), BLACK);
    assert_eq!(picture.at(0.5, 0.5), BLACK);
    let ([red, _, blue], [z_red, _, z_blue]) = (picture.at(0.5, 0.0), picture.at(0.0, 0.5));
    assert!(red > blue + 50 && z_blue > z_red + 50);
}
