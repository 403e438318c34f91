//! What lies over the fight: health, the hourglass, notices and hints.

use egui::{Color32, FontId, Rect, RichText, Sense, Ui};
use safi::prelude::*;

use crate::combat::Health;
use crate::foes::{Foe, Kind};
use crate::hero::Hero;
use crate::hourglass::{self, Hourglass};
use crate::party::KNIGHTS;
use crate::quest::{Quest, Stage};

pub(crate) const GOLD: Color32 = Color32::from_rgb(255, 205, 130);
const SAND: Color32 = Color32::from_rgb(130, 215, 255);
const NOTICE_SECONDS: f32 = 3.0;
const HINT_SECONDS: f32 = 15.0;

/// A bar in `parts` pieces.
fn bar(ui: &mut Ui, size: [f32; 2], parts: u32, share: f32, color: Color32) {
    let (whole, _) = ui.allocate_exact_size(size.into(), Sense::hover());
    let width = (whole.width() + 3.0) / parts as f32;
    for nth in 0..parts {
        let corner = whole.min + egui::vec2(nth as f32 * width, 0.0);
        let mut part = Rect::from_min_size(corner, egui::vec2(width - 3.0, whole.height()));
        ui.painter()
            .rect_filled(part, 2.0, Color32::from_white_alpha(14));
        part.set_width(part.width() * (share * parts as f32 - nth as f32).clamp(0.0, 1.0));
        if part.width() > 0.5 {
            ui.painter().rect_filled(part, 2.0, color);
        }
    }
}

/// The keys of an action, and its button too if there may be a gamepad.
pub(crate) fn control(hud: &Hud<impl safi::ui::Message>, action: &str) -> String {
    let all = hud.get::<Bindings>().of(action);
    let has_gamepad = Input::of(hud.world()).players().next().is_some();
    let on_gamepad = all.last().filter(|_| has_gamepad).map(|last| match last {
        Binding::Button(Button::Gamepad(button)) => format!("{button:?} button"),
        _ => "left stick".into(),
    });
    let keys = all.first().map(|&keys| hud.label(keys));
    let labels: Vec<_> = keys.into_iter().chain(on_gamepad).collect();
    labels.join(" or ")
}

fn party(hud: &Hud, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut heroes = Vec::from_iter(hud.world().read::<(&Hero, &Health)>());
    heroes.sort_by_key(|(hero, _)| hero.knight);
    let roster = hud.world().singleton::<Roster>();
    for (hero, health) in heroes {
        let (knight, color) = KNIGHTS[usize::from(hero.knight)];
        let name = roster
            .and_then(|roster| roster.name(hero.player))
            .unwrap_or(knight);
        let note = if health.points == 0 { "  (down)" } else { "" };
        ui.label(RichText::new(format!("{name}{note}")).size(15.0));
        let [r, g, b] = [color.r, color.g, color.b].map(|channel| (255.0 * channel) as u8);
        bar(
            ui,
            [190.0, 13.0],
            health.most,
            health.share(),
            Color32::from_rgb(r, g, b),
        );
        ui.add_space(3.0);
    }
    let glass = hud.get::<Hourglass>();
    if glass.is_usable {
        bar(
            ui,
            [190.0, 6.0],
            1,
            1.0 - glass.spent / hourglass::SECONDS,
            SAND,
        );
        let hint = format!("Hold {} to turn back time", control(hud, "rewind"));
        ui.label(RichText::new(hint).size(13.0).color(SAND));
    }
}

fn notice(hud: &Hud, quest: &Quest) {
    let age = quest.seconds - quest.noticed;
    let opacity = (3.0 * age).min(NOTICE_SECONDS - age).clamp(0.0, 1.0);
    if quest.stage != Stage::Delving || opacity == 0.0 {
        return;
    }
    let painter = hud.context().layer_painter(egui::LayerId::background());
    let place = hud.context().content_rect().lerp_inside([0.5, 0.2]);
    for (offset, color) in [(2.0, Color32::BLACK), (0.0, GOLD)] {
        let (place, color) = (
            place + egui::Vec2::splat(offset),
            color.gamma_multiply(opacity),
        );
        painter.text(
            place,
            Align2::CENTER_CENTER,
            &quest.notice,
            FontId::proportional(44.0),
            color,
        );
    }
}

pub(crate) fn hud(hud: &Hud) {
    let quest = hud.get::<Quest>();
    if let Some(done) = Levels::progress(hud.world()) {
        hud.panel(Align2::RIGHT_BOTTOM, |ui| {
            bar(ui, [160.0, 6.0], 1, done, GOLD)
        });
    }
    if quest.stage == Stage::Camp {
        return;
    }
    hud.panel(Align2::LEFT_TOP, |ui| party(hud, ui));
    notice(hud, quest);
    let foes = hud.world().read::<(&Foe, &Health)>();
    if let Some((_, health)) = foes.iter().find(|(foe, _)| foe.kind == Kind::Warden) {
        hud.panel(Align2::CENTER_BOTTOM, |ui| {
            ui.label(RichText::new("The Warden").color(GOLD));
            bar(
                ui,
                [480.0, 12.0],
                1,
                health.share(),
                Color32::from_rgb(255, 110, 40),
            );
        });
    } else if quest.seconds < HINT_SECONDS {
        let [run, attack, dodge] = ["move", "attack", "dodge"].map(|action| control(hud, action));
        hud.panel(Align2::CENTER_BOTTOM, |ui| {
            ui.label(format!(
                "Run: {run}      Attack: {attack}      Roll: {dodge}"
            ))
        });
    }
}
