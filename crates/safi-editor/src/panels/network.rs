//! The Network panel: how an online match is going on this machine.

use std::collections::VecDeque;

use egui::{Button, Grid, Label, Rect, RichText, Sense, Ui, pos2, vec2};
use safi_net::{MatchState, NetStats, Online, Roster};

use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, NETWORK, PanelInfo};
use crate::{icons, theme, widgets};

/// The graph has a bar for each of this many steps.
const GRAPH_STEPS: u32 = 300;

#[derive(Default)]
pub(crate) struct NetworkPanel {
    /// The step and the depth of each rollback that it has seen lately.
    rollbacks: VecDeque<(u32, u32)>,
    count: u64,
    /// The figures at the start of this second, with its time.
    earlier: Option<(f64, NetStats)>,
    /// The bytes sent and received in the second before.
    rates: [f64; 2],
}

impl Panel for NetworkPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(NETWORK, "Network").icon(icons::LINK);
        info.place(DockPlace::Bottom).starts_open(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let online = Online::of(cx.world());
        let state = match online.state() {
            MatchState::Connecting => return widgets::placeholder(ui, "Connecting…"),
            MatchState::Hosting => "Hosting",
            MatchState::Joined => "Joined",
            MatchState::Reconnecting => "Waiting for the host",
            _ => {
                return widgets::placeholder(
                    ui,
                    "No match is under way. Start the game with --host or --join",
                );
            }
        };
        let stats = online.stats();
        self.follow(stats, ui.input(|input| input.time));
        ui.horizontal_wrapped(|ui| {
            let players = cx
                .world()
                .singleton()
                .map_or(0, |roster: &Roster| roster.players().count());
            let [up, down] = self.rates.map(|rate| rate / 1000.0);
            ui.label(RichText::new(state).strong());
            let figures = format!(
                "{players} playing · step {} · {up:.1} KB/s up · {down:.1} KB/s down",
                stats.step
            );
            ui.label(RichText::new(figures).color(theme::WEAK));
            if ui
                .add_enabled(online.invite().is_some(), Button::new("Copy invite"))
                .clicked()
            {
                ui.ctx()
                    .copy_text(online.invite().unwrap_or_default().to_owned());
            }
            if ui.button("Leave").clicked() {
                online.leave();
            }
        });
        ui.horizontal_top(|ui| {
            connections(ui, stats);
            if online.state() != MatchState::Hosting {
                ui.add_space(16.0);
                ui.vertical(|ui| self.graph(ui, stats));
            }
        });
        for report in online.desyncs() {
            ui.add(Label::new(RichText::new(report).color(theme::RED)).wrap());
        }
    }
}

impl NetworkPanel {
    fn follow(&mut self, stats: &NetStats, now: f64) {
        if std::mem::replace(&mut self.count, stats.rollbacks) < stats.rollbacks {
            self.rollbacks.push_back((stats.step, stats.rollback_depth));
        }
        (self.rollbacks).retain(|&(step, _)| {
            stats
                .step
                .checked_sub(step)
                .is_some_and(|age| age < GRAPH_STEPS)
        });
        if let Some((then, old)) = self.earlier.take_if(|(then, _)| now >= *then + 1.0) {
            let rate = |(new, old): (u64, u64)| new.saturating_sub(old) as f64 / (now - then);
            self.rates = [(stats.sent, old.sent), (stats.received, old.received)].map(rate);
        }
        self.earlier.get_or_insert_with(|| (now, stats.clone()));
    }

    fn graph(&self, ui: &mut Ui, stats: &NetStats) {
        let deepest = self.rollbacks.iter().map(|one| one.1).max().unwrap_or(0);
        let (count, ahead) = (
            self.rollbacks.len(),
            stats.step.saturating_sub(stats.confirmed),
        );
        let caption = format!(
            "{count} rollbacks in {GRAPH_STEPS} steps, up to {deepest} deep · {ahead} steps are guesses"
        );
        ui.add(Label::new(RichText::new(caption).color(theme::WEAK)).truncate());
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0), Sense::hover());
        ui.painter()
            .rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
        for &(step, depth) in &self.rollbacks {
            let x = rect.right()
                - (stats.step - step) as f32 / GRAPH_STEPS as f32 * (rect.width() - 2.0);
            let top = rect.bottom() - depth as f32 / deepest.max(16) as f32 * rect.height();
            let bar = Rect::from_min_max(pos2(x - 2.0, top), pos2(x, rect.bottom()));
            ui.painter().rect_filled(bar, 0.0, theme::ACCENT);
        }
    }
}

fn connections(ui: &mut Ui, stats: &NetStats) {
    if stats.connections.is_empty() {
        ui.label(RichText::new("Nobody has joined yet").color(theme::WEAK));
        return;
    }
    Grid::new("connections")
        .spacing(vec2(16.0, 0.0))
        .show(ui, |ui| {
            for title in ["Machine", "Round trip", "Loss"] {
                ui.label(RichText::new(title).color(theme::WEAK));
            }
            ui.end_row();
            for link in &stats.connections {
                ui.label(&link.name);
                ui.label(format!("{} ms", link.round_trip.as_millis()));
                ui.label(format!("{:.1}%", link.loss * 100.0));
                ui.end_row();
            }
        });
}
