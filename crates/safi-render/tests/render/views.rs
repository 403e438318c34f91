//! One list, drawn from several views.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2};
use safi_assets::{DrawCamera, DrawLight, DrawList, Mesh};
use safi_render::{Gpu, PassStage, Renderer, Target, View, wgpu};
use wgpu::TextureFormat;

use crate::passes::effects;
use crate::support::{
    BLACK, GREEN, Picture, RED, SIZE, at, renderer, scaled, square, stage, unlit,
};

fn texture(gpu: &Gpu, format: TextureFormat) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: SIZE,
            height: SIZE,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn read(gpu: &Gpu, texture: &wgpu::TextureView) -> Picture {
    gpu.read_texture(texture.texture()).unwrap().into()
}

fn draw(
    renderer: &mut Renderer,
    list: &DrawList,
    format: TextureFormat,
    views: &[View],
) -> Picture {
    let texture = texture(renderer.gpu(), format);
    let views: Vec<_> = views
        .iter()
        .map(|view| (view.clone(), Target::new(&texture)))
        .collect();
    renderer.draw_views(list, &views).unwrap();
    read(renderer.gpu(), &texture)
}

/// The stage's view, moved along x.
fn moved(x: f32) -> View {
    let mut view = stage().view();
    view.camera.world_from_view.translation.x = x;
    view
}

#[test]
fn each_view_shows_its_own_camera_in_its_own_part_of_the_target() {
    let mut list = stage();
    let (mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    list.draw(&mesh, &material, at(-20.0, 0.0, 0.0, RED));
    list.draw(&mesh, &material, at(20.0, 0.0, 0.0, GREEN));
    // It lies across both views, and only the second shows its part.
    (list.screen).rect(vec2(0.5, 0.0), Vec2::ZERO, vec2(8.0, 4.0), Vec4::ONE);
    let views = [
        moved(-20.0)
            .with_area(Vec2::ZERO, vec2(0.5, 1.0))
            .with_overlays(false),
        moved(20.0).with_area(vec2(0.5, 0.0), vec2(9.0, 1.0)),
        moved(0.0).with_area(Vec2::NAN, Vec2::ONE),
        moved(0.0).with_area(Vec2::ONE, Vec2::NEG_ONE),
        moved(0.0).with_area(Vec2::ZERO, Vec2::INFINITY),
    ];
    for format in [TextureFormat::Rgba8UnormSrgb, TextureFormat::Bgra8Unorm] {
        let picture = draw(&mut renderer(), &list, format, &views);
        assert_eq!(picture.pixel(16, 32), [255, 0, 0]);
        assert_eq!(picture.pixel(48, 32), [0, 255, 0]);
        assert_eq!(
            [picture.pixel(30, 1), picture.pixel(33, 1)],
            [BLACK, [255; 3]]
        );
        // Two squares of a metre, undistorted, and the rectangle.
        assert_eq!(picture.count_other_than(BLACK), 2 * 16 * 16 + 4 * 4);
    }
}

#[test]
fn views_share_the_upload_and_keep_their_own_shadows() {
    let mut list = DrawList::new();
    list.shadows.resolution = 256;
    list.lights.push(DrawLight::sun());
    list.lights
        .push(DrawLight::point(Vec3::Y * 2.0, Vec3::X, 20.0));
    let batch = list.batch_id(&Arc::new(Mesh::cuboid(Vec3::ONE)), &Arc::default());
    let batch = list.get_mut(batch).unwrap();
    batch.push(scaled(Vec3::NEG_Y, Vec3::new(40.0, 1.0, 40.0), Vec4::ONE));
    // Enough to be culled on the GPU.
    for index in 0..100 {
        let [x, z] = [index % 10, index / 10].map(|cell| cell as f32 * 2.0 - 9.0);
        batch.push(at(x, 0.0, z, GREEN));
    }
    let views = [
        list.view(),
        View::new(DrawCamera::looking_at(Vec3::new(-9.0, 4.0, 1.0), Vec3::X)).with_exposure(0.5),
    ];

    let gpu = renderer().gpu().clone();
    let textures = [(); 2].map(|()| texture(&gpu, TextureFormat::Rgba8UnormSrgb));
    let jobs = [0, 1].map(|index| (views[index].clone(), Target::new(&textures[index])));
    let mut both = Renderer::new(&gpu);
    both.draw_views(&list, &jobs).unwrap();
    assert_eq!(both.stats().uploaded_instances, 101);
    assert!(both.stats().shadow_maps_drawn >= 2);
    both.draw_views(&list, &jobs).unwrap();
    assert_eq!(
        (
            both.stats().uploaded_instances,
            both.stats().shadow_maps_drawn
        ),
        (0, 0)
    );

    for (view, texture) in views.iter().zip(&textures) {
        (list.camera, list.exposure) = (view.camera, view.exposure);
        assert!(read(&gpu, texture) == Picture::of(&list));
    }
}

#[test]
fn a_pass_runs_in_each_view_with_that_views_camera() {
    let mut own = Renderer::new(renderer().gpu());
    let side = "select(vec4f(1, 0, 0, 0), vec4f(0, 1, 0, 0), input.world_position.x > 0.0)";
    own.set_passes(&effects(&[(PassStage::Hdr, side)]));
    let inset = moved(20.0).with_area(Vec2::splat(0.5), Vec2::splat(0.25));
    let format = TextureFormat::Rgba8UnormSrgb;
    let picture = draw(&mut own, &stage(), format, &[moved(-20.0), inset]);
    assert_eq!(
        [picture.pixel(31, 31), picture.pixel(32, 32)],
        [[255, 0, 0], [0, 255, 0]]
    );
    assert_eq!(picture.count_other_than([255, 0, 0]), 16 * 16);
}
