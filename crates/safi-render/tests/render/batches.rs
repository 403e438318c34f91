use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_assets::{Batch, DrawCamera, Image, Instance, Texture};

use crate::support::*;

/// A seeded xorshift, for numbers below a bound.
fn random(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 16) as usize % bound
    }
}

#[test]
fn what_is_out_of_view_costs_no_draw_call() {
    let (mesh, renderer) = (Arc::new(square()), &mut renderer());
    let mut list = stage();
    for (x, y, z) in [
        (3.0, 0.0, 0.0),
        (0.0, -3.0, 0.0),
        (0.0, 0.0, 11.0),
        (0.0, 0.0, -11.0),
        (2.4, 0.0, 0.0),
    ] {
        list.draw(&mesh, &Arc::new(unlit()), at(x, y, z, Vec4::ONE));
    }
    assert_eq!(Picture::by(renderer, &list).at(1.99, 0.0), WHITE);
    assert_eq!(renderer.stats().draw_calls, 1);
}

#[test]
fn one_large_batch_looks_like_many_small_ones() {
    let (mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    let mut below = random(7);
    let mut spread = || below(100_000) as f32 / 5000.0 - 10.0;
    let [mut large, mut small] = [(); 2].map(|()| stage());
    let mut group = material.clone();
    for index in 0..3000 {
        let position = Vec3::new(spread(), spread(), spread());
        let scale = Vec3::new(spread(), spread(), 20.0) / 20.0;
        let instance = scaled(position, scale, (position / 20.0 + 0.5).extend(1.0));
        if index % 50 == 0 {
            group = Arc::new(unlit());
        }
        large.draw(&mesh, &material, instance);
        small.draw(&mesh, &group, instance);
    }
    large.camera = DrawCamera::looking_at(Vec3::new(1.0, 2.0, 7.0), Vec3::ZERO);
    small.camera = large.camera;
    let renderer = &mut renderer();
    let expected = Picture::by(renderer, &small);
    assert!(expected.count_other_than(BLACK) > 1000);
    assert!(Picture::by(renderer, &large) == expected);
    assert_eq!(renderer.stats().draw_calls, 2, "one for each winding");
}

#[test]
fn a_million_instances_are_one_draw_and_only_changes_are_uploaded() {
    let renderer = &mut renderer();
    let mut list = stage();
    let id = list.batch_id(&Arc::new(square()), &Arc::new(unlit()));
    let batch = list.get_mut(id).unwrap();
    batch.resize(1_000_000);
    batch.instances_mut().fill(at(9.0, 0.0, 0.0, RED));
    *batch.instance_mut(999_999) = at(1.0, 0.0, 0.0, GREEN);
    assert_eq!(Picture::by(renderer, &list).at(1.0, 0.0), [0, 255, 0]);
    assert_eq!(
        (
            renderer.stats().draw_calls,
            renderer.stats().uploaded_instances
        ),
        (1, 1_000_000)
    );

    list.begin_frame();
    *list.get_mut(id).unwrap().instance_mut(500_000) = at(-1.0, 0.0, 0.0, BLUE);
    let picture = Picture::by(renderer, &list);
    assert_eq!(
        (picture.at(-1.0, 0.0), picture.at(1.0, 0.0)),
        ([0, 0, 255], [0, 255, 0])
    );
    assert_eq!(renderer.stats().uploaded_instances, Batch::CHUNK);
}

#[test]
fn any_history_of_edits_draws_like_a_fresh_list() {
    let mesh = Arc::new(square());
    let materials = [(); 3].map(|()| Arc::new(unlit()));
    let mut below = random(11);
    let mut serial = 0.0;
    let renderer = &mut renderer();
    for _ in 0..4 {
        let mut list = stage();
        for _ in 0..25 {
            list.begin_frame();
            let id = list.batch_id(&mesh, &materials[below(3)]);
            let batch = list.get_mut(id).unwrap();
            let len = batch.len();
            let changed = match below(6) {
                0 if len > 0 => {
                    batch.swap_remove(below(len));
                    0..0
                }
                1 if len > 0 => below(len)..len,
                2 => {
                    batch.resize(len * below(2) / 2);
                    0..0
                }
                _ => {
                    batch.resize(len + 1 + below(9).pow(3));
                    len..batch.len()
                }
            };
            for instance in batch.range_mut(changed) {
                // Each has a depth of its own, so that the order of drawing does not matter.
                serial += 1e-4;
                let place = Vec3::new(
                    below(64) as f32 / 16.0 - 2.0,
                    below(64) as f32 / 16.0 - 2.0,
                    serial - 5.0,
                );
                *instance = scaled(place, Vec3::splat(0.1), [RED, GREEN, BLUE][below(3)]);
            }
            renderer.draw_offscreen(&list, SIZE, SIZE).unwrap();
        }
        let edited = Picture::from(renderer.read_offscreen().unwrap());
        let mut fresh = stage();
        for &instance in list.batches().flat_map(Batch::instances) {
            fresh.draw(&mesh, &materials[0], instance);
        }
        assert!(edited.count_other_than(BLACK) > 0);
        assert!(edited == Picture::by(renderer, &fresh));
    }
}

#[test]
fn a_mesh_edited_in_place_is_drawn_anew() {
    let (mut mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    for x in [0.0, 1.0] {
        let mut list = stage();
        list.draw(&mesh, &material, Instance::IDENTITY);
        assert_eq!(Picture::of(&list).at(x, 0.0), WHITE);
        drop(list);
        Arc::make_mut(&mut mesh)
            .positions
            .iter_mut()
            .for_each(|position| position[0] += 1.0);
    }
}

#[test]
fn gpu_memory_is_freed_with_the_last_arc() {
    // A device of its own, so that its allocator holds nothing of other tests.
    let gpu = safi_render::Gpu::headless().unwrap();
    let mut renderer = safi_render::Renderer::new(&gpu);
    let mut list = stage();
    let mut held = |list: &_| {
        renderer.screenshot(list, SIZE, SIZE).unwrap();
        let allocated = gpu
            .device
            .generate_allocator_report()
            .map(|report| report.total_allocated_bytes);
        (
            renderer.stats().mesh_bytes,
            renderer.stats().texture_bytes,
            allocated,
        )
    };
    let image = Arc::new(Image {
        width: 1024,
        height: 1024,
        pixels: safi_assets::Pixels::Rgba8(vec![255; 4 << 20]),
    });
    let material = changed!(unlit(), base_color_map = Some(Texture::new(image.clone())));
    list.draw(&Arc::new(square()), &Arc::new(material), Instance::IDENTITY);
    let with_mipmaps = (4 * (4u64.pow(11) - 1)) / 3;
    let (mesh_bytes, texture_bytes, _) = held(&list);
    assert_eq!(
        (mesh_bytes, texture_bytes),
        (4 * (12 + 12 + 16 + 8) + 6 * 4, with_mipmaps)
    );

    list.begin_frame();
    list.begin_frame();
    let (mesh_bytes, texture_bytes, before) = held(&list);
    assert_eq!((mesh_bytes, texture_bytes), (0, with_mipmaps));
    drop(image);
    let (_, texture_bytes, after) = held(&list);
    assert_eq!(texture_bytes, 0);
    // Metal has no allocator to ask.
    if let (Some(before), Some(after)) = (before, after) {
        assert!(after + (4 << 20) <= before, "{before} bytes became {after}");
    }
}
