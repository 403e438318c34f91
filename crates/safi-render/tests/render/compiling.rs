//! Frames that go on while shaders are compiled.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_assets::{AlphaMode, AntiAliasing, CustomShader, DrawLight, DrawList, MaterialData, Mesh};
use safi_render::Renderer;

use crate::support::*;

fn frame(own: &mut Renderer, list: &DrawList) -> Picture {
    own.draw_offscreen(list, SIZE, SIZE).unwrap();
    own.read_offscreen().unwrap().into()
}

#[track_caller]
fn frame_without_a_hitch(own: &mut Renderer, list: &DrawList) -> Picture {
    let picture = frame(own, list);
    assert_eq!(own.stats().shaders_waited_for, 0);
    picture
}

/// A renderer that has drawn `list`, and compiled all that it expects to follow.
fn after_looking_ahead(list: &DrawList) -> Renderer {
    let mut own = Renderer::new(renderer().gpu());
    own.set_background_compiling(true);
    frame(&mut own, list);
    assert!(own.stats().shaders_waited_for > 0);
    frame(&mut own, list);
    while own.stats().shaders_in_background > 0 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    own
}

/// The first frame does without a shader, no frame loses the wall, and the last is the right one.
#[track_caller]
fn assert_catches_up(own: &mut Renderer, list: &DrawList) -> Picture {
    let first = frame_without_a_hitch(own, list);
    assert!(own.stats().waiting_for_shaders > 0);
    assert_ne!(first.at(-1.8, 1.8), BLACK);
    while own.stats().waiting_for_shaders > 0 {
        std::thread::sleep(std::time::Duration::from_millis(20));
        assert_ne!(frame_without_a_hitch(own, list).at(-1.8, 1.8), BLACK);
    }
    assert!(frame_without_a_hitch(own, list) == Picture::of(list));
    first
}

#[test]
fn a_frame_never_waits_for_a_new_material_light_or_effect() {
    let mut own = Renderer::new(renderer().gpu());
    own.set_background_compiling(true);
    let mut list = wall(square(), Default::default());
    list.lighting.light_shadows = 1;
    assert!(frame(&mut own, &list) == Picture::of(&list));

    // A plain material stands in for a new one.
    let glow = "fn surface(input: SurfaceInput, base: Surface) -> Surface {
        return Surface(vec4f(0, 0, 0, 1), 0, 1, base.normal, vec3f(0, 9, 0), 0);
    }";
    let custom = changed!(
        matte(Vec3::X),
        custom = Some(CustomShader::new("glow", glow))
    );
    let cube = Arc::new(Mesh::cuboid(Vec3::ONE));
    list.draw(&cube, &Arc::new(custom), at(0.0, 0.0, 1.0, Vec4::ONE));
    let [red, green, _] = assert_catches_up(&mut own, &list).at(0.0, 0.0);
    assert!(red > green && Picture::of(&list).at(0.0, 0.0)[1] > 200);

    // Shadow maps that were drawn without their casters are not kept.
    let lamp = DrawLight::point(Vec3::new(1.0, 1.0, 3.0), Vec3::ONE, 20.0);
    list.lights
        .extend([DrawLight::sun(), changed!(lamp, shadows = true)]);
    assert_catches_up(&mut own, &list);

    for (bloom, edges) in [(1.0, AntiAliasing::Msaa), (1.0, AntiAliasing::Fxaa)] {
        let before = frame(&mut own, &list);
        (list.effects.bloom, list.effects.anti_aliasing) = (bloom, edges);
        assert!(assert_catches_up(&mut own, &list) == before);
    }
    assert!(own.problems().is_empty());
}

#[test]
fn a_mesh_that_was_seen_stays_as_it_fades_and_a_screenshot_is_complete() {
    let mut own = Renderer::new(renderer().gpu());
    own.set_background_compiling(true);
    let mesh = Arc::new(Mesh::cuboid(Vec3::ONE));
    let list_of = |alpha_mode| {
        let mut list = wall(square(), Default::default());
        let material = changed!(matte(Vec3::X), alpha = alpha_mode);
        list.draw(&mesh, &Arc::new(material), at(0.0, 0.0, 1.0, Vec4::ONE));
        list
    };
    frame(&mut own, &list_of(AlphaMode::Opaque));
    let mut fading = list_of(AlphaMode::Blend);
    assert!(frame(&mut own, &fading) == Picture::of(&fading));

    fading.effects.bloom = 1.0;
    let shot: Picture = own.screenshot(&fading, SIZE, SIZE).unwrap().into();
    assert!(shot == Picture::of(&fading));
}

#[test]
fn a_mesh_turns_blended_or_to_glass_without_a_hitch() {
    let mesh = Arc::new(Mesh::cuboid(Vec3::ONE));
    let list_of = |material: MaterialData| {
        let mut list = wall(square(), Default::default());
        list.draw(&mesh, &Arc::new(material), at(0.0, 0.0, 1.0, Vec4::ONE));
        list
    };
    let mut own = after_looking_ahead(&list_of(matte(Vec3::X)));

    let fading = list_of(changed!(matte(Vec3::X), alpha = AlphaMode::Blend));
    let [red, green, _] = frame_without_a_hitch(&mut own, &fading).at(0.0, 0.0);
    assert!(red > green);

    let mut glass = matte(Vec3::X);
    glass.layers.transmission = 1.0;
    assert_catches_up(&mut own, &list_of(glass));
}
