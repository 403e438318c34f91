//! The title screen, the pause menu, settings, and the two endings.

use egui::{Color32, Id, RichText, Slider, Ui};
use safi::online::MatchState;
use safi::prelude::*;

use crate::camera::Comfort;
use crate::hourglass::Hourglass;
use crate::hud::{GOLD, control};
use crate::quest::{CHECKPOINT, Order, Quest, Stage, leader};

type Hud<'a> = safi::prelude::Hud<'a, Order>;

/// A match from the menu takes other machines too. Nobody gets in without its invite.
const HOST_ADDRESS: &str = "0.0.0.0:4433";

/// It is in egui's memory and not in the world, since online each machine has its own.
#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Main,
    Anew,
    Online,
    Settings,
    Controls,
}

fn link(ui: &mut Ui, label: &str, page: &mut Page, to: Page) {
    if ui.button(label).clicked() {
        *page = to;
    }
}

fn settings(hud: &Hud, ui: &mut Ui) {
    let (mut mixer, mut comfort) = (hud.get::<Mixer>().clone(), hud.get::<Comfort>().clone());
    let (mut graphics, mut window) = (*hud.get::<Graphics>(), *hud.get::<WindowOptions>());
    for (bus, label) in [("music", "Music"), ("effects", "Sounds")] {
        ui.add(
            Slider::new(&mut mixer.bus(bus).volume, 0.0..=1.0)
                .show_value(false)
                .text(label),
        );
    }
    ui.horizontal(|ui| {
        for (quality, label) in [
            (Quality::Low, "Low"),
            (Quality::Medium, "Medium"),
            (Quality::High, "High"),
        ] {
            ui.selectable_value(&mut graphics.quality, quality, label);
        }
    });
    ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.checkbox(&mut window.fullscreen, "Full screen");
        ui.checkbox(&mut comfort.shake, "Shake the picture");
    });
    hud.set(mixer);
    hud.set(comfort);
    hud.set(graphics);
    hud.set(window);
}

fn controls(hud: &Hud, ui: &mut Ui) {
    for (label, action) in [
        ("Attack", "attack"),
        ("Roll", "dodge"),
        ("Rewind", "rewind"),
    ] {
        hud.rebind_button(ui, label, action);
    }
    let mut bindings = hud.get::<Bindings>().clone();
    if ui
        .checkbox(
            &mut bindings.keyboard_apart,
            "The keyboard has its own knight",
        )
        .changed()
    {
        hud.set(bindings);
    }
    ui.small("Each gamepad brings a knight, up to four.");
}

/// A button for an order, which only the party's leader can give.
fn order(hud: &Hud, ui: &mut Ui, label: &str, order: Order) {
    let leader = hud.world().singleton::<Roster>().and_then(leader);
    let leads = leader.is_none_or(|player| hud.local_players().contains(player));
    if ui.add_enabled(leads, egui::Button::new(label)).clicked() {
        if hud.player_paused() {
            hud.toggle_pause();
        }
        hud.send(order);
    }
}

/// The level of the checkpoint. A guest's own is not the match's.
fn saved_level<'a>(hud: &Hud<'a>) -> Option<&'a str> {
    let slot = hud
        .saves()
        .list()
        .iter()
        .find(|slot| slot.name == CHECKPOINT)?;
    let is_guest = hud.online().is_in_match() && hud.online().state() != MatchState::Hosting;
    slot.info
        .as_ref()
        .ok()
        .filter(|_| !is_guest)
        .map(|info| info.label.as_str())
}

fn main_page(hud: &Hud, ui: &mut Ui, page: &mut Page) {
    let is_camp = hud.get::<Quest>().stage == Stage::Camp;
    match saved_level(hud) {
        _ if !is_camp => {
            if ui.button("Resume").clicked() {
                hud.toggle_pause();
            }
        }
        Some(level) => {
            order(hud, ui, &format!("Continue: {level}"), Order::Continue);
            link(ui, "Start anew", page, Page::Anew);
        }
        None => order(hud, ui, "Descend", Order::Descend),
    }
    link(ui, "Play online", page, Page::Online);
    link(ui, "Settings", page, Page::Settings);
    if !is_camp {
        order(hud, ui, "Return to camp", Order::ReturnToCamp);
    }
    // A page cannot close its own tab.
    if !cfg!(target_family = "wasm") && ui.button("Quit").clicked() {
        hud.quit();
    }
}

fn show_page(hud: &Hud, ui: &mut Ui, page: &mut Page) {
    match *page {
        Page::Main => return main_page(hud, ui, page),
        Page::Online => hud.online_menu(ui, HOST_ADDRESS),
        Page::Controls => controls(hud, ui),
        Page::Anew => {
            ui.label("Your checkpoint will be lost.");
            order(hud, ui, "Descend", Order::Descend);
        }
        Page::Settings => {
            settings(hud, ui);
            link(ui, "Controls", page, Page::Controls);
        }
    }
    link(ui, "Back", page, Page::Main);
}

fn ending(hud: &Hud, ui: &mut Ui, quest: &Quest) {
    if quest.stage == Stage::Won {
        let (minutes, seconds) = (quest.seconds as u32 / 60, quest.seconds as u32 % 60);
        ui.label(
            RichText::new(format!("{} foes in {minutes}:{seconds:02}", quest.slain)).color(GOLD),
        );
    } else {
        if hud.get::<Hourglass>().is_usable {
            ui.label(
                RichText::new(format!("Hold {} to undo it", control(hud, "rewind"))).color(GOLD),
            );
        }
        order(hud, ui, "Rise at the last fire", Order::Continue);
    }
    order(hud, ui, "Return to camp", Order::ReturnToCamp);
}

fn dress(context: &egui::Context) {
    context.global_style_mut(|style| {
        let (visuals, ember) = (&mut style.visuals, Color32::from_rgb(200, 84, 24));
        visuals.selection.bg_fill = ember;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(44, 40, 62)),
            (&mut widgets.hovered, Color32::from_rgb(92, 58, 56)),
            (&mut widgets.active, ember),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        }
    });
}

pub(crate) fn menus(hud: &Hud) {
    let (context, quest, id) = (hud.context(), hud.get::<Quest>(), Id::unique("page"));
    dress(context);
    let mut page: Page = context.data(|data| data.get_temp(id)).unwrap_or_default();
    // Online the leader may have brought the party here while this player's menu was open.
    if quest.stage == Stage::Camp && hud.player_paused() {
        hud.toggle_pause();
    } else if hud.action_pressed("pause") {
        if page == Page::Main && quest.stage != Stage::Camp {
            hud.toggle_pause();
        }
        page = Page::Main;
    }
    // An ending waits, so that a press meant for the fight chooses nothing.
    match quest.stage {
        _ if hud.player_paused() => hud.menu("Paused", |ui| show_page(hud, ui, &mut page)),
        Stage::Camp => hud.menu_at(Align2::LEFT_BOTTOM, "", |ui| show_page(hud, ui, &mut page)),
        Stage::Fallen if quest.waited > 1.0 => {
            hud.menu_at(Align2::CENTER_BOTTOM, "Fallen", |ui| ending(hud, ui, quest))
        }
        Stage::Won if quest.waited > 2.5 => {
            hud.menu_at(Align2::CENTER_BOTTOM, "The deep is quiet", |ui| {
                ending(hud, ui, quest)
            })
        }
        _ => page = Page::Main,
    }
    context.data_mut(|data| data.insert_temp(id, page));
}
