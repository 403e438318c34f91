use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use safi_assets::{
    AlphaMode, CustomShader, DrawLight, Image, MaterialData, Mesh, Texture, TextureFilter,
    Topology, Wrap,
};
use safi_render::{Problem, Target, wgpu};

use crate::support::*;

fn solid(color: [u8; 4]) -> Option<Texture> {
    Some(Texture::new(Arc::new(Image::from_fn(1, 1, |_, _| color))))
}

/// Red grows to the right and green downward.
fn quadrants() -> Texture {
    let mut texture = Texture::new(Arc::new(Image::from_fn(2, 2, |x, y| {
        [x as u8 * 255, y as u8 * 255, 0, 255]
    })));
    texture.sampler.magnify = TextureFilter::Nearest;
    texture
}

fn show(mesh: Mesh, texture: Texture) -> Picture {
    Picture::of(&wall(
        mesh,
        changed!(unlit(), base_color_map = Some(texture)),
    ))
}

#[test]
fn unlit_colours_are_exact_in_every_target_format() {
    use wgpu::TextureFormat::*;
    let color = |index: u32| [index as u8, 255 - index as u8, (index * 7) as u8];
    let mut ramp = Texture::new(Arc::new(Image::from_fn(SIZE, SIZE, |x, y| {
        let [r, g, b] = color(y % 4 * SIZE + x);
        [r, g, b, 255]
    })));
    ramp.sampler.magnify = TextureFilter::Nearest;
    ramp.sampler.minify = TextureFilter::Nearest;
    ramp.sampler.mipmap = None;
    let mut list = wall(square(), changed!(unlit(), base_color_map = Some(ramp)));
    list.lights.push(DrawLight::sun());
    list.exposure = 5.0;

    let mut renderer = renderer();
    for format in [Rgba8UnormSrgb, Rgba8Unorm, Bgra8UnormSrgb, Bgra8Unorm] {
        let texture = renderer
            .gpu()
            .device
            .create_texture(&wgpu::TextureDescriptor {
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
        renderer
            .draw(
                &list,
                Target::new(&texture.create_view(&Default::default())),
            )
            .unwrap();
        let picture = Picture::from(renderer.gpu().read_texture(&texture).unwrap());
        for index in 0..256 {
            assert_eq!(
                picture.pixel(index % SIZE, index / SIZE),
                color(index),
                "{format:?}"
            );
        }
    }
}

#[test]
fn factor_tint_and_vertex_colour_multiply() {
    let mesh = Mesh {
        colors: vec![[1.0, 1.0, 0.25, 1.0]; 4],
        ..square()
    };
    let material = changed!(unlit(), base_color = Vec4::new(0.5, 1.0, 1.0, 1.0));
    let mut list = stage();
    list.draw(
        &Arc::new(mesh),
        &Arc::new(material),
        at(0.0, 0.0, 0.0, Vec4::new(1.0, 0.1, 0.5, 1.0)),
    );
    assert_near(
        Picture::of(&list).at(0.0, 0.0),
        [0.5, 0.1, 0.125].map(srgb),
        1,
    );
}

#[test]
fn uv_sets_transforms_and_wrapping_pick_the_texel() {
    let top_left = |mesh, change: fn(&mut Texture)| {
        let mut texture = quadrants();
        change(&mut texture);
        show(mesh, texture).at(-1.0, 1.0)
    };
    assert_eq!(top_left(square(), |_| ()), BLACK);
    assert_eq!(
        top_left(square(), |t| t.transform.offset = Vec2::X * 0.5),
        [255, 0, 0]
    );
    // (0.25, 0.25) turns to (0.25, -0.25).
    assert_eq!(
        top_left(square(), |t| t.transform.rotation = FRAC_PI_2),
        [0, 255, 0]
    );
    assert_eq!(
        top_left(square(), |t| t.transform.scale = Vec2::splat(5.0)),
        BLACK
    );
    let wrapped = |t: &mut Texture| {
        t.transform.offset = Vec2::new(1.0, 2.0);
        t.sampler.wrap = [Wrap::Mirror, Wrap::Clamp];
    };
    assert_eq!(top_left(square(), wrapped), [255, 255, 0]);
    let mut two_sets = square();
    two_sets.uvs[1] = vec![[0.75, 0.25]; 4];
    assert_eq!(top_left(two_sets, |t| t.uv_set = 1), [255, 0, 0]);
}

#[test]
fn mipmaps_average_in_linear_light() {
    let checks = Image::from_fn(512, 512, |x, y| {
        [if (x / 2 + y / 2) % 2 == 0 { 255 } else { 0 }; 4]
    });
    let mut texture = Texture::new(Arc::new(checks));
    texture.transform.offset = Vec2::splat(1.0 / 512.0);
    assert_near(
        show(square(), texture.clone()).at(0.3, 0.3),
        [srgb(0.5); 3],
        2,
    );
    texture.sampler.mipmap = None;
    assert_near(show(square(), texture).at(0.3, 0.3), WHITE, 2);
}

#[test]
fn each_map_does_what_its_factor_does() {
    let lit = |material| {
        let mut list = wall(square(), material);
        list.lights.push(changed!(
            DrawLight::sun(),
            direction = Vec3::new(-0.3, 0.0, -1.0),
            intensity = 0.5
        ));
        list.lights[0].shadows = false;
        Picture::of(&list).at(0.0, 0.0)
    };
    let plain = || {
        changed!(
            MaterialData::default(),
            base_color = Vec4::new(0.5, 0.2, 0.1, 1.0)
        )
    };
    let mapped = changed!(
        plain(),
        metallic = 1.0,
        roughness = 1.0,
        metallic_roughness_map = solid([0, 102, 204, 255]),
        emissive = Vec3::ONE,
        emissive_map = solid([0, srgb(0.2), 0, 255])
    );
    assert_near(
        lit(mapped),
        lit(changed!(
            plain(),
            metallic = 0.8,
            roughness = 0.4,
            emissive = Vec3::Y * 0.2
        )),
        1,
    );

    let mut list = wall(
        square(),
        changed!(plain(), occlusion_map = solid([0, 255, 255, 255])),
    );
    assert_eq!(Picture::of(&list).at(0.0, 0.0), BLACK);
    // Green in a normal map points up the image, so this one faces a light that grazes from above.
    list = wall(
        square(),
        changed!(
            MaterialData::default(),
            normal_map = solid([128, 218, 218, 255]),
            roughness = 1.0
        ),
    );
    list.environment.intensity = 0.0;
    list.lights.push(changed!(
        DrawLight::sun(),
        direction = Vec3::NEG_Y,
        shadows = false
    ));
    assert!(Picture::of(&list).at(0.0, 0.0)[0] > 170);
}

#[test]
fn masks_cut_and_back_faces_need_double_siding() {
    let shown = |material, scale, alpha| {
        let mut list = stage();
        list.draw(
            &Arc::new(square()),
            &Arc::new(material),
            scaled(Vec3::ZERO, scale, Vec3::ONE.extend(alpha)),
        );
        Picture::of(&list).at(0.0, 0.0)
    };
    let masked = || changed!(unlit(), alpha = AlphaMode::Mask(0.4));
    assert_eq!(shown(masked(), Vec3::ONE, 0.39), BLACK);
    assert_eq!(shown(masked(), Vec3::ONE, 0.41), WHITE);
    assert_eq!(shown(unlit(), Vec3::ONE, 0.0), WHITE);
    let turned = Vec3::new(-1.0, 1.0, -1.0);
    assert_eq!(shown(unlit(), turned, 1.0), BLACK);
    let both = || changed!(MaterialData::default(), double_sided = true);
    assert_near(shown(both(), turned, 1.0), shown(both(), Vec3::ONE, 1.0), 1);
}

#[test]
fn blending_goes_back_to_front_across_batches() {
    let mesh = Arc::new(square());
    let [first, second] = [(); 2].map(|()| Arc::new(changed!(unlit(), alpha = AlphaMode::Blend)));
    let mut list = stage();
    list.draw(&mesh, &first, at(0.0, 0.0, 3.0, RED.with_w(0.5)));
    list.draw(&mesh, &first, at(0.0, 0.0, 1.0, BLUE.with_w(0.5)));
    list.draw(&mesh, &second, at(0.0, 0.0, 2.0, GREEN.with_w(0.5)));
    assert_near(
        Picture::of(&list).at(0.0, 0.0),
        [0.5, 0.25, 0.125].map(srgb),
        2,
    );
}

#[test]
fn points_lines_and_triangles_draw_without_normals() {
    let covered = |topology, indices: &[u32]| {
        let mesh = Mesh {
            topology,
            positions: square().positions,
            indices: indices.into(),
            ..Mesh::default()
        };
        let mut list = stage();
        list.lights.push(DrawLight::sun());
        list.draw(
            &Arc::new(mesh),
            &Arc::new(MaterialData::default()),
            at(1.0 / 32.0, 1.0 / 32.0, 0.0, Vec4::ONE),
        );
        Picture::of(&list)
    };
    assert_eq!(
        covered(Topology::Points, &[0, 1, 2]).count_other_than(BLACK),
        3
    );
    assert_eq!(covered(Topology::Lines, &[0, 1]).at(0.0, -0.47), WHITE);
    let mut twin = wall(square(), MaterialData::default());
    twin.lights.push(DrawLight::sun());
    assert_near(
        covered(Topology::Triangles, &[0, 1, 2]).at(0.3, -0.3),
        Picture::of(&twin).at(0.3, -0.3),
        1,
    );
}

fn custom(name: &str, body: &str) -> MaterialData {
    let source = format!(
        "// Tints.\nfn surface(input: SurfaceInput, base: Surface) -> Surface {{\n    var out = base;\n    {body}\n    return out;\n}}\n"
    );
    let mut custom = CustomShader::new(name, source);
    custom.uniforms[2] = Vec4::splat(0.25);
    changed!(unlit(), custom = Some(custom))
}

#[test]
fn a_custom_shader_reads_uniforms_time_and_uvs() {
    let body =
        "out.base_color = vec4(input.uniforms[2].x, input.time, step(0.5, input.uv.x), 1.0);";
    let mut list = wall(square(), custom("inputs.wgsl", body));
    list.time = 0.5;
    let picture = Picture::of(&list);
    assert_near(picture.at(1.0, 0.0), [0.25, 0.5, 1.0].map(srgb), 1);
    assert_near(picture.at(-1.0, 0.0), [0.25, 0.5, 0.0].map(srgb), 1);
}

#[test]
fn a_custom_mask_cuts_the_shadow_as_time_passes() {
    let holes = custom("holes.wgsl", "out.base_color.a = input.time;");
    let holes = changed!(holes, alpha = AlphaMode::Mask(0.5), unlit = false);
    let mut list = wall(square(), MaterialData::default());
    list.environment.intensity = 0.0;
    list.lights.push(changed!(
        DrawLight::sun(),
        direction = Vec3::new(1.0, 0.0, -1.0)
    ));
    list.draw(
        &Arc::new(square()),
        &Arc::new(holes),
        at(-1.0, 0.0, 2.0, Vec4::ONE),
    );
    let renderer = &mut renderer();
    assert!(Picture::by(renderer, &list).at(1.0, 0.0)[0] > 150);
    list.time = 1.0;
    assert_eq!(Picture::by(renderer, &list).at(1.0, 0.0), BLACK);
}

#[test]
fn a_shader_error_names_its_line_and_the_last_good_shader_stays() {
    let renderer = &mut renderer();
    let mut draw = |material| {
        let list = wall(square(), material);
        let color = Picture::by(renderer, &list).at(0.0, 0.0);
        let place = renderer
            .problems()
            .into_iter()
            .find_map(|problem| match problem {
                Problem::Shader {
                    name,
                    line,
                    message,
                    ..
                } if name == "edited.wgsl" => Some((*line, message.clone())),
                _ => None,
            });
        (color, place)
    };
    let edited = |body| custom("edited.wgsl", body);
    assert_eq!(draw(edited("out.base_color = nope;")).0, WHITE);
    assert_eq!(
        draw(edited("out.base_color.g = 0.0;")),
        ([255, 0, 255], None)
    );

    let whole = |source| {
        changed!(
            unlit(),
            custom = Some(CustomShader::new("edited.wgsl", source))
        )
    };
    for (material, line, words) in [
        (edited("out.base_color = nope;"), 4, "nope"),
        (edited("let é = 1;\n\n out.roughness = ;"), 6, "expected"),
        (edited("out.roughness = input.uv;"), 4, ""),
        (edited("if true {"), 7, "expected"),
        (whole(""), 1, "must define `fn surface"),
        (whole("\n\nfn surface() {}"), 3, "must define `fn surface"),
        (whole("\nfn vertex_main() {}"), 2, "vertex_main"),
        (
            edited(
                "return out; }\n@group(3) @binding(0) var<uniform> mine: f32;\nfn f(out: f32) -> f32 {",
            ),
            5,
            "bindings",
        ),
    ] {
        let (color, place) = draw(material);
        let (found, message) = place.expect("the error is reported");
        assert_eq!((color, found), ([255, 0, 255], line), "{message}");
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(
        draw(edited("out.base_color.r = 0.0;")),
        ([0, 255, 255], None)
    );
}
