//! Plugins' passes: what they see, when they run, and what their faults cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{Vec2, Vec3, Vec4};
use safi_assets::{
    AlphaMode, Background, Color, DrawCamera, DrawLight, DrawList, Line, MaterialData, Mesh,
};
use safi_render::PassStage::{Display, Hdr, Overlay};
use safi_render::{
    FullScreenShader, Gpu, PassContext, PassError, PassStage, Problem, RenderPass, RenderPasses,
    Renderer, View, wgpu,
};

use crate::support::{
    BLACK, BLUE, GREEN, Picture, RED, WHITE, assert_near, at, renderer, scaled, square, srgb,
    stage, unlit, wall,
};

fn effect(gpu: &Gpu, color: &str) -> Result<FullScreenShader, PassError> {
    let wgsl = format!("fn effect(input: EffectInput) -> vec4f {{ return {color}; }}");
    Ok(FullScreenShader::new(gpu, "effect.wgsl", &wgsl)?)
}

/// One full-screen pass for each WGSL expression.
pub(crate) fn effects(colors: &[(PassStage, &'static str)]) -> RenderPasses {
    let mut passes = RenderPasses::new();
    for &(stage, color) in colors {
        passes.add(color, stage, move |gpu| effect(gpu, color));
    }
    passes
}

fn picture(list: &DrawList, colors: &[(PassStage, &'static str)]) -> Picture {
    let mut renderer = renderer();
    renderer.set_passes(&effects(colors));
    let picture = Picture::by(&mut renderer, list);
    let mut problems = renderer.problems().into_iter();
    let failed = problems.find(|problem| matches!(problem, Problem::Pass { .. }));
    let failed = failed.cloned();
    renderer.set_passes(&RenderPasses::new());
    assert_eq!(failed, None);
    picture
}

fn own_renderer(passes: &RenderPasses) -> Renderer {
    let mut own = Renderer::new(renderer().gpu());
    own.set_passes(passes);
    own
}

#[test]
fn an_hdr_pass_sees_light_above_one_and_a_display_pass_does_not() {
    let glowing = changed!(MaterialData::default(), emissive = Vec3::new(8.0, 4.0, 2.0));
    let mut list = wall(square(), glowing);
    list.environment.intensity = 0.0;
    // An alpha of 0 leaves the result out of tone mapping.
    let sixteenth = "vec4f(input.color.rgb / 16.0, 0.0)";
    let seen = picture(&list, &[(Hdr, sixteenth)]).at(0.0, 0.0);
    assert_near(seen, [0.5, 0.25, 0.125].map(srgb), 1);
    let seen = picture(&list, &[(Display, sixteenth)]).at(0.0, 0.0);
    assert_near([seen[0]; 3], [srgb(1.0 / 16.0); 3], 1);
}

#[test]
fn a_pass_reads_depth_and_position_through_either_lens() {
    let mut list = stage();
    let (mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    list.draw(&mesh, &material, at(-1.0, 0.0, 2.0, RED));
    list.draw(&mesh, &material, at(1.0, 0.0, -3.0, RED));
    let show = "select(vec4f(input.view_depth / 20.0, input.world_position.z / 10.0 + 0.5, \
                input.world_position.x / 40.0 + 0.5, 0.0), vec4f(0.0), input.is_background)";
    let perspective = DrawCamera::looking_at(Vec3::Z * 10.0, Vec3::ZERO);
    for (camera, stage) in [
        (list.camera, Hdr),
        (perspective, Display),
        (perspective, Overlay),
    ] {
        list.camera = camera;
        let picture = picture(&list, &[(stage, show)]);
        let seen = |point| {
            let pixel = camera.project(point, Vec2::splat(64.0)).unwrap();
            picture.pixel(pixel.x as u32, pixel.y as u32)
        };
        assert_near(
            seen(Vec3::new(-1.0, 0.0, 2.0)),
            [0.4, 0.7, 0.475].map(srgb),
            1,
        );
        assert_near(
            seen(Vec3::new(1.0, 0.0, -3.0)),
            [0.65, 0.2, 0.525].map(srgb),
            1,
        );
        assert_eq!(picture.pixel(1, 1), BLACK);
    }
}

#[test]
fn passes_that_change_nothing_keep_the_picture() {
    let mut list = DrawList::new();
    (list.grid, list.shadows.resolution) = (true, 256);
    list.lights.push(DrawLight::sun());
    let ball = Arc::new(Mesh::sphere(1.0));
    let selected = list.draw(&ball, &Arc::default(), at(0.0, 1.0, 0.0, BLUE));
    list.outlines.push(selected);
    let glass = Arc::new(changed!(MaterialData::default(), alpha = AlphaMode::Blend));
    list.draw(&ball, &glass, at(2.0, 1.0, 0.0, GREEN.with_w(0.5)));
    list.line(Vec3::NEG_X * 3.0, Vec3::ONE, RED);
    let on_top = changed!(Line::new(Vec3::ZERO, Vec3::Y * 2.0, RED), on_top = true);
    list.lines.push(on_top);
    list.screen.text(Vec2::ZERO, Vec2::ZERO, 16.0, RED, "text");

    let plain = Picture::of(&list);
    assert!(picture(&list, &[(Overlay, "input.color")]) == plain);
    // Display mixes crossing edges in another order. Hdr does so with all edges, and with glass.
    for (stage, tolerance, most) in [(Display, 1, 20), (Hdr, 3, 600)] {
        let passed = picture(&list, &[(stage, "input.color")]);
        let pairs = || plain.pixels().zip(passed.pixels());
        let apart = |(a, b): &([u8; 3], [u8; 3]), by| (0..3).any(|i| a[i].abs_diff(b[i]) > by);
        let count = pairs().filter(|pair| apart(pair, tolerance)).count();
        assert!(count < most, "{count} pixels differ after {stage:?}");
        let far = pairs().find(|pair| apart(pair, 80));
        assert_eq!(far, None, "after {stage:?}");
    }
}

#[test]
fn every_unlit_colour_stays_exact_through_hdr() {
    let mut list = stage();
    let (mesh, material) = (Arc::new(square()), Arc::new(unlit()));
    let linear = |hex| Color::hex(hex).linear();
    let place = |level: u32| [level % 16, level / 16].map(|cell| cell as f32 / 8.0 - 15.0 / 16.0);
    for level in 0..256 {
        let ([x, y], grey) = (place(level), linear(level * 0x01_0101));
        let cell = scaled(Vec3::new(x, y, 0.0), Vec3::splat(0.125), grey);
        list.draw(&mesh, &material, cell);
    }
    list.environment.background = Background::Color(linear(0xf0_2896).truncate());
    let wide = Line::new(
        Vec3::new(-2.0, 1.5, 0.0),
        Vec3::new(2.0, 1.5, 0.0),
        linear(0xff_aa19),
    );
    list.lines.push(changed!(wide, width = 6.0));
    let veil = Arc::new(changed!(unlit(), alpha = AlphaMode::Blend));
    list.draw(&mesh, &veil, at(1.5, -1.5, 0.0, GREEN.with_w(0.5)));

    let passed = picture(&list, &[(Hdr, "input.color")]);
    for level in 0..256 {
        let [x, y] = place(level);
        assert_eq!(passed.at(x, y), [level as u8; 3]);
    }
    assert_eq!(passed.at(-1.5, -1.5), [0xf0, 0x28, 0x96]);
    assert_eq!(passed.at(0.0, 1.5), [0xff, 0xaa, 0x19]);
    assert_near(passed.at(1.5, -1.5), Picture::of(&list).at(1.5, -1.5), 1);
}

#[test]
fn stages_run_in_order_and_only_the_last_touches_the_screens_items() {
    let mut list = wall(square(), unlit());
    list.screen
        .rect(Vec2::ZERO, Vec2::ZERO, Vec2::splat(8.0), RED);
    let picture = picture(
        &list,
        &[
            (Overlay, "input.color.bgra"),
            (Display, "input.color + vec4f(0.25, 0.0, 0.0, 0.0)"),
            (Display, "input.color * 0.5"),
            (Hdr, "vec4f(0.25, 0.5, 0.0, 0.0)"),
        ],
    );
    assert_near(picture.at(0.0, 0.0), [0.0, 0.25, 0.25].map(srgb), 1);
    assert_eq!(picture.pixel(2, 2), [0, 0, 255]);
}

struct Flash(Vec4);

struct FlashPass(FullScreenShader);

impl RenderPass for FlashPass {
    fn is_active(&self, list: &DrawList, _: &View) -> bool {
        list.pass_data.get::<Flash>().is_some()
    }

    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        let flash = context.list().pass_data.get::<Flash>();
        self.0.uniforms[0] = flash.ok_or("there is no flash")?.0;
        self.0.draw(context)
    }
}

#[test]
fn a_pass_is_made_once_and_follows_each_frames_data() {
    let (mut passes, made) = (RenderPasses::new(), Arc::new(AtomicUsize::new(0)));
    let count = made.clone();
    passes.add("flash", Display, move |gpu| {
        count.fetch_add(1, Relaxed);
        Ok(FlashPass(effect(gpu, "input.uniforms[0]")?))
    });
    let (mut renderer, mut list) = (own_renderer(&passes), stage());
    list.pass_data.insert(Flash(GREEN));
    assert_eq!(Picture::by(&mut renderer, &list).at(0.0, 0.0), [0, 255, 0]);

    passes.add("copy", Overlay, |gpu| effect(gpu, "input.color"));
    renderer.set_passes(&passes);
    list.begin_frame();
    assert_eq!(Picture::by(&mut renderer, &list).at(0.0, 0.0), BLACK);
    list.pass_data.insert(Flash(RED));
    assert_eq!(Picture::by(&mut renderer, &list).at(0.0, 0.0), [255, 0, 0]);
    assert_eq!((made.load(Relaxed), renderer.problems().len()), (1, 0));
}

type Step = fn(&mut PassContext) -> Result<(), PassError>;

/// Paints everything blue, and then takes its step.
struct Faulty(FullScreenShader, Step, Arc<AtomicUsize>);

impl RenderPass for Faulty {
    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        self.2.fetch_add(1, Relaxed);
        self.0.draw(context)?;
        self.1(context)
    }
}

#[test]
fn a_faulty_pass_is_switched_off_by_name_and_the_frame_is_drawn() {
    let destroyed_buffer: Step = |context| {
        let buffer = context.gpu().device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16,
            usage: wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        context.encoder().clear_buffer(&buffer, 0, None);
        buffer.destroy();
        Ok(())
    };
    let no_pipeline: Step = |context| {
        context.begin_render_pass().draw(0..3, 0..1);
        Ok(())
    };
    let faults: [(Step, &str); 4] = [
        (|_| Err("out of ideas".into()), "out of ideas"),
        (|_| panic!("oh\nno"), "it panicked: oh no"),
        (no_pipeline, "pipeline must be set"),
        (destroyed_buffer, "destroyed"),
    ];
    let list = wall(square(), unlit());
    let mut renderer = own_renderer(&RenderPasses::new());
    for (step, words) in faults {
        let (mut passes, draws) = (
            effects(&[(Display, "input.color.rrra * 0.5")]),
            Arc::default(),
        );
        let count = Arc::clone(&draws);
        passes.add("faulty", Hdr, move |gpu| {
            let blue = effect(gpu, "vec4f(0.0, 0.0, 1.0, 0.0)")?;
            Ok(Faulty(blue, step, Arc::clone(&count)))
        });
        renderer.set_passes(&passes);
        for _ in 0..2 {
            assert_near(
                Picture::by(&mut renderer, &list).at(0.0, 0.0),
                [srgb(0.5); 3],
                1,
            );
        }
        let problems = renderer.problems();
        let line = problems[0].to_string();
        assert!(line.starts_with("the render pass `faulty` is switched off: "));
        assert!(line.contains(words) && !line.contains('\n'), "{line}");
        assert_eq!((problems.len(), draws.load(Relaxed)), (1, 1));
    }
}

#[test]
fn a_shaders_error_names_its_place() {
    let mut renderer = own_renderer(&effects(&[(Hdr, "\n  input.colour")]));
    let list = wall(square(), unlit());
    assert_eq!(Picture::by(&mut renderer, &list).at(0.0, 0.0), WHITE);
    let line = renderer.problems()[0].to_string();
    assert!(
        line.contains("effect.wgsl:2:9: ") && line.contains("colour"),
        "{line}"
    );

    let empty = FullScreenShader::new(renderer.gpu(), "empty.wgsl", "").unwrap_err();
    assert!(
        empty.to_string().contains("must define `fn effect("),
        "{empty}"
    );
}
