//! A plugin's render pass, from the world to a screenshot.

use safi::assets::{Image, Pixels};
use safi::prelude::*;
use safi::render::{
    FullScreenShader, PassContext, PassError, PassStage, RenderPass, RenderPassExt,
};

#[derive(Component, Clone)]
struct Tint(Vec4);

struct TintPass(FullScreenShader);

impl RenderPass for TintPass {
    fn draw(&mut self, context: &mut PassContext) -> Result<(), PassError> {
        let tint = context.list().pass_data.get::<Tint>();
        self.0.uniforms[0] = tint.ok_or("no tint was sent")?.0;
        self.0.draw(context)
    }
}

fn send_tint(tint: &Tint, mut draw: Draw) {
    if let Some(list) = draw.list() {
        list.pass_data.insert(tint.clone());
    }
}

fn pixel(image: &Image, x: u32, y: u32) -> &[u8] {
    let Pixels::Rgba8(bytes) = &image.pixels else {
        panic!("screenshots have 8-bit channels")
    };
    &bytes[(y * image.width + x) as usize * 4..][..4]
}

#[test]
fn a_pass_gets_data_from_a_system_and_draws_under_the_hud_in_every_screenshot() {
    let app = App::new()
        .size(64, 64)
        .singleton(Tint(Vec4::X))
        .add_system(Phase::OnStore, send_tint)
        .add_plugin(|engine| {
            engine.add_render_pass("tint", PassStage::Overlay, |gpu| {
                let wgsl = "fn effect(input: EffectInput) -> vec4f { return input.uniforms[0]; }";
                Ok(TintPass(FullScreenShader::new(gpu, "tint.wgsl", wgsl)?))
            });
            Ok(())
        })
        .add_ui(|hud: &Hud| {
            hud.panel(Align2::LEFT_TOP, |ui| {
                let corner = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(8.0));
                let painter = ui.ctx().debug_painter();
                painter.rect_filled(corner, 0.0, egui::Color32::BLUE);
            });
        });
    let mut game = app.headless().unwrap();
    game.engine_mut().set_presenting(true);
    for (tint, expected) in [(Vec4::X, [255, 0, 0, 255]), (Vec4::Y, [0, 255, 0, 255])] {
        game.engine_mut().world_mut().set_singleton(Tint(tint));
        game.step(2).unwrap();
        let image = game.screenshot().unwrap();
        assert_eq!(pixel(&image, 62, 62), expected);
        assert_eq!(pixel(&image, 3, 3), [0, 0, 255, 255]);
    }
}
