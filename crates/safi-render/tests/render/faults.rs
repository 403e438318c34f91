use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use safi_assets::{
    DrawLight, Image, Instance, LightKind, MaterialData, Mesh, MorphTarget, Pixels, Projection,
    Texture,
};
use safi_render::{Error, Gpu, Problem, Renderer, Target, wgpu};

use crate::support::*;

#[test]
fn a_bad_mesh_is_left_out_and_named() {
    let renderer = &mut renderer();
    let short_target = MorphTarget {
        positions: vec![[0.0; 3]],
        ..MorphTarget::default()
    };
    for mesh in [
        Mesh {
            indices: vec![0, 1, 4],
            ..square()
        },
        Mesh {
            indices: Vec::new(),
            ..square()
        },
        Mesh {
            normals: vec![[0.0; 3]],
            ..square()
        },
        Mesh {
            positions: vec![[f32::NAN; 3]; 4],
            ..square()
        },
        Mesh {
            morph_targets: vec![short_target],
            ..square()
        },
    ] {
        let mut list = wall(mesh, unlit());
        list.draw(&Arc::new(square()), &Arc::new(unlit()), Instance::IDENTITY);
        list.draw(
            &Arc::new(Mesh::default()),
            &Arc::new(unlit()),
            Instance::IDENTITY,
        );
        assert_eq!(
            Picture::by(renderer, &list).count_other_than(BLACK),
            16 * 16
        );
        assert_eq!(
            renderer
                .problems()
                .iter()
                .filter(|problem| matches!(problem, Problem::Mesh(_)))
                .count(),
            1
        );
    }
}

#[test]
fn a_bad_image_is_magenta_and_a_huge_one_is_scaled_down() {
    let renderer = &mut renderer();
    let too_wide = renderer.gpu().device.limits().max_texture_dimension_2d + 2;
    let mut draw = |width, height, pixels| {
        let image = Arc::new(Image {
            width,
            height,
            pixels,
        });
        let mut list = wall(
            square(),
            changed!(unlit(), base_color_map = Some(Texture::new(image.clone()))),
        );
        list.environment.image = Some(image);
        let color = Picture::by(renderer, &list).at(0.0, 0.0);
        (
            color,
            renderer
                .problems()
                .iter()
                .any(|problem| matches!(problem, Problem::Image(_))),
        )
    };
    let magenta = ([255, 0, 255], true);
    assert_eq!(draw(0, 0, Pixels::Rgba8(Vec::new())), magenta);
    assert_eq!(draw(2, 2, Pixels::Rgba8(vec![0; 15])), magenta);
    assert_eq!(
        draw(u32::MAX, u32::MAX, Pixels::Rgba32F(vec![0.0; 4])),
        magenta
    );
    assert_eq!(
        draw(
            1,
            1,
            Pixels::Rgba32F(vec![f32::NAN, f32::INFINITY, -1.0, 1.0])
        ),
        ([0, 255, 0], false)
    );
    let green = [0, 255, 0, 255].repeat(too_wide as usize);
    assert_eq!(
        draw(too_wide, 1, Pixels::Rgba8(green)),
        ([0, 255, 0], false)
    );
}

#[test]
fn nonsense_numbers_spoil_nothing_else() {
    let (mesh, material) = (Arc::new(square()), Arc::new(MaterialData::default()));
    for bad in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 0.0, -1.0] {
        let mut list = stage();
        list.draw(&mesh, &material, Instance::IDENTITY);
        list.lights.push(DrawLight::sun());
        let clean = Picture::of(&list);
        for _ in 0..100 {
            list.draw(
                &mesh,
                &material,
                scaled(Vec3::splat(bad * 1e30), Vec3::splat(bad), Vec4::ONE),
            );
        }
        assert!(Picture::of(&list) == clean, "{bad}");

        let kind = LightKind::Spot {
            inner: bad,
            outer: bad,
        };
        list.lights.push(changed!(
            DrawLight::point(Vec3::splat(bad), Vec3::ONE, bad),
            kind = kind,
            range = Some(bad)
        ));
        list.line(Vec3::splat(bad), Vec3::ZERO, RED);
        list.screen.text(Vec2::ZERO, Vec2::ZERO, bad, RED, "text");
        (
            list.shadows.distance,
            list.shadows.first_distance,
            list.exposure,
        ) = (bad, bad, bad);
        list.shadows.cascades = bad as u32;
        list.screen
            .rect(Vec2::ZERO, Vec2::ZERO, Vec2::splat(8.0), GREEN);
        for projection in [
            Projection::Perspective {
                fov_y: bad,
                near: bad,
            },
            Projection::Orthographic {
                height: bad,
                near: bad,
                far: bad,
            },
        ] {
            list.camera.projection = projection;
            assert_eq!(Picture::of(&list).pixel(1, 1), [0, 255, 0], "{bad}");
            list.camera.world_from_view = Affine3A::from_cols_array(&[bad; 12]);
        }
    }
}

#[test]
fn any_size_is_drawn_or_refused() {
    let (mut renderer, list) = (renderer(), wall(square(), unlit()));
    for (width, height) in [(1, 1), (67, 3), (3, 130)] {
        let image = renderer.screenshot(&list, width, height).unwrap();
        assert_eq!((image.width, image.height), (width, height));
        assert_eq!(
            Picture::from(image)
                .pixels()
                .nth((width * height / 2) as usize),
            Some(WHITE)
        );
    }
    assert_eq!(renderer.screenshot(&list, 0, 10), Err(Error::NoPicture));
    assert!(matches!(
        renderer.screenshot(&list, 1 << 20, 1),
        Err(Error::Limit {
            asked: 0x10_0000,
            ..
        })
    ));
}

#[test]
fn a_wrong_target_and_a_lost_device_are_errors() {
    let gpu = Gpu::headless().unwrap();
    let mut renderer = Renderer::new(&gpu);
    let list = wall(square(), unlit());
    let unusable = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let refused = renderer.draw(
        &list,
        Target::new(&unusable.create_view(&Default::default())),
    );
    assert!(matches!(refused, Err(Error::Refused(_))), "{refused:?}");
    assert_eq!(Picture::by(&mut renderer, &list).at(0.0, 0.0), WHITE);

    gpu.device.destroy();
    for _ in 0..2 {
        let lost = renderer.screenshot(&wall(square(), MaterialData::default()), SIZE, SIZE);
        assert!(
            matches!(lost, Err(Error::DeviceLost(_))),
            "{:?}",
            lost.err()
        );
    }
}

#[test]
fn having_no_gpu_is_one_line_with_advice() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::empty();
    let message = Gpu::open(wgpu::Instance::new(descriptor), None)
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("no usable GPU")
            && message.contains("driver")
            && !message.contains('\n')
    );
}

#[test]
fn a_device_that_dies_inside_a_frame_is_an_error_and_other_panics_go_on() {
    let gpu = Gpu::headless().unwrap();
    let unrelated = std::panic::AssertUnwindSafe(|| gpu.catch_loss(|| panic!("a bug")));
    assert!(std::panic::catch_unwind(unrelated).is_err());
    let lost = gpu.catch_loss(|| {
        gpu.device.destroy();
        let contents = wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &[0; 4],
            usage: wgpu::BufferUsages::VERTEX,
        };
        wgpu::util::DeviceExt::create_buffer_init(&gpu.device, &contents)
    });
    assert!(matches!(lost, Err(Error::DeviceLost(_))), "{lost:?}");
}
