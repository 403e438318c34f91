//! Text in a game's own fonts. `blocks.ttf` has only `日` and `ệ`, each a square that fills its em.

use safi::assets::Pixels;
use safi::prelude::*;

use crate::support::{Sandbox, logged};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

fn on_screen(app: App, text: &'static str) -> App {
    app.add_system(Phase::OnStore, move |mut draw: Draw| {
        draw.text(vec2(4.0, 4.0), 40.0, RED, text)
    })
}

fn in_hud(app: App, text: &'static str) -> App {
    app.add_ui(move |hud: &Hud| {
        let text = egui::RichText::new(text)
            .size(40.0)
            .color(egui::Color32::RED);
        hud.panel(Align2::LEFT_TOP, |ui| ui.label(text));
    })
}

/// How many pixels are red after some frames, and what was logged.
fn shown(app: App) -> (usize, String) {
    let (mut red, mut problems) = (0, Vec::new());
    let said = logged(|| {
        let mut game = app.size(256, 128).headless().unwrap();
        game.step(5).unwrap();
        let Pixels::Rgba8(bytes) = game.screenshot().unwrap().pixels else {
            panic!("a screenshot has 8-bit pixels");
        };
        red = bytes
            .chunks(4)
            .filter(|pixel| pixel[0] > 200 && pixel[1] < 60)
            .count();
        // Loads are logged on other threads.
        problems = Assets::of(game.world()).problems();
    });
    (red, said + &problems.concat())
}

#[test]
fn each_character_comes_from_the_first_font_that_has_it_and_a_missing_one_warns_once() {
    let sandbox = Sandbox::new();
    sandbox.write("blocks.ttf", include_bytes!("blocks.ttf"));
    sandbox.write("broken.ttf", &include_bytes!("blocks.ttf")[..300]);
    let app = || App::new().assets(sandbox.path(""));
    for show in [on_screen, in_hud] {
        let (blocks, said) = shown(show(app().font("blocks.ttf"), "日ệ"));
        assert!(
            blocks.abs_diff(2 * 40 * 40) < 200 && !said.contains("no font"),
            "{blocks} {said}"
        );
        let (with_latin, said) = shown(show(app().font("broken.ttf").font("blocks.ttf"), "日ệW"));
        assert!(
            with_latin > blocks + 50 && !said.contains("no font"),
            "{with_latin} {said}"
        );
        assert_eq!(said.matches("broken.ttf").count(), 1, "{said}");
        let (boxes, said) = shown(show(app(), "日日"));
        assert!(boxes < blocks / 2);
        assert_eq!(
            said.matches("no font has '日' (U+65E5);").count(),
            1,
            "{said}"
        );
    }
}

#[test]
fn a_headless_screenshot_shows_the_last_frames_drawing() {
    let grow = |clock: &Clock, mut draw: Draw| {
        draw.rect(Vec2::ZERO, vec2(clock.frame_count() as f32, 10.0), RED);
    };
    assert_eq!(shown(App::new().add_system(Phase::OnStore, grow)).0, 50);
}
