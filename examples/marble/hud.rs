//! The clock, the score and the menus.

use safi::prelude::*;
use safi::ui::add_ui;
use safi::ui::egui::{Color32, RichText, Ui};

use crate::ghost::{Ghost, Trail};
use crate::rules::{Gem, Race};

const GOLD: Color32 = Color32::from_rgb(255, 210, 90);

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    let bindings = engine.world_mut().init_singleton::<Bindings>();
    bindings
        .bind("pause", Key::Escape)
        .bind("pause", GamepadButton::Start);
    add_ui(engine, status)?;
    add_ui(engine, menus)?;
    Ok(())
}

fn time(hud: &Hud, steps: u32) -> String {
    let tenths = (f64::from(steps) * hud.get::<Clock>().step_length().as_secs_f64() * 10.0) as u32;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn gems(hud: &Hud) -> String {
    let taken = hud.get::<Race>().gems as usize;
    format!(
        "{taken} / {} gems",
        taken + hud.world().read::<&Gem>().len()
    )
}

fn status(hud: &Hud) {
    let race = hud.get::<Race>();
    if race.finished {
        return;
    }
    hud.panel(Align2::LEFT_TOP, |ui| {
        ui.label(RichText::new(gems(hud)).size(26.0).color(GOLD))
    });
    hud.panel(Align2::RIGHT_TOP, |ui| {
        ui.label(RichText::new(time(hud, race.steps)).size(26.0).monospace())
    });
    if race.steps < 180 {
        hud.panel(Align2::CENTER_BOTTOM, |ui| {
            ui.label("WASD or arrows to roll  ·  Space to jump  ·  Beat the ghost to the ring")
        });
    }
}

fn menus(hud: &Hud) {
    // Not at once, or a last jump would press the first button.
    if hud.get::<Race>().steps_since_finish > 50 {
        hud.menu("You made it!", |ui| results(hud, ui));
        return;
    }
    if hud.action_pressed("pause") {
        hud.toggle_pause();
    }
    if hud.player_paused() {
        hud.menu("Paused", |ui| {
            if ui.button("Resume").clicked() {
                hud.toggle_pause();
            }
            again_or_quit(hud, ui);
        });
    }
}

fn results(hud: &Hud, ui: &mut Ui) {
    let (race, Ghost(ghost)) = (hud.get::<Race>(), hud.get::<Ghost>());
    ui.label(RichText::new(time(hud, race.steps)).size(44.0).color(GOLD));
    ui.label(gems(hud));
    ui.label(match race.falls {
        0 => "Never fell".to_owned(),
        1 => "Fell once".to_owned(),
        falls => format!("Fell {falls} times"),
    });
    if ghost.steps > 0 {
        let verdict = if race.steps < ghost.steps {
            "You beat the ghost's"
        } else {
            "The ghost took"
        };
        ui.label(format!("{verdict} {}", time(hud, ghost.steps)));
    }
    ui.add_space(8.0);
    again_or_quit(hud, ui);

    let note = ui.scope_id().with("saved");
    if ui.button("Save as the ghost").clicked() {
        let outcome = match hud.get::<Trail>().0.save() {
            Ok(()) => "Saved for the next launch".to_owned(),
            Err(error) => format!("Not saved: {error}"),
        };
        ui.data_mut(|data| data.insert_temp(note, (race.steps, outcome)));
    }
    if let Some((_, outcome)) = ui
        .data(|data| data.get_temp::<(u32, String)>(note))
        .filter(|(run, _)| *run == race.steps)
    {
        ui.label(outcome);
    }
}

fn again_or_quit(hud: &Hud, ui: &mut Ui) {
    if ui.button("Start again").clicked() {
        // Stop puts the whole world back, so the game needs no code to reset anything.
        hud.edit(Edit::Stop);
        hud.edit(Edit::SetMode(Mode::Play));
    }
    if ui.button("Quit").clicked() {
        hud.quit();
    }
}
