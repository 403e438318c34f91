//! The banners of live reload: why the new code is not running, and what it has reset.

use egui::{Label, RichText, ScrollArea, Ui};

use crate::command::Command;
use crate::context::EditorContext;
use crate::live::{Activity, LiveStatus, Problem};
use crate::widgets::banner;
use crate::{icons, theme};

/// What the user has closed.
#[derive(Default)]
pub(crate) struct LiveBanners {
    problem: Option<Problem>,
    has_closed_resets: bool,
}

impl LiveBanners {
    fn shows_resets(&self, live: &LiveStatus) -> bool {
        !self.has_closed_resets && (!live.reset.is_empty() || live.spawns_differ)
    }

    pub(crate) fn has_any(&mut self, live: Option<&LiveStatus>) -> bool {
        // The same error after another save is news again.
        self.problem
            .take_if(|_| live.is_some_and(|live| live.activity == Activity::Building));
        live.is_some_and(|live| {
            live.problem.is_some() && live.problem != self.problem || self.shows_resets(live)
        })
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let Some(live) = cx.live else { return };
        if let Some(problem) = live
            .problem
            .as_ref()
            .filter(|_| live.problem != self.problem)
        {
            if show_problem(ui, problem) {
                self.problem = Some(problem.clone());
            }
        } else if self.shows_resets(live) {
            self.has_closed_resets = show_resets(ui, cx, live);
        }
    }
}

/// Says whether it was closed.
fn show_problem(ui: &mut Ui, problem: &Problem) -> bool {
    banner(
        ui,
        theme::RED,
        format!("{}  {}", icons::ERROR, problem.title),
        |ui| {
            ScrollArea::both()
                .max_height(200.0)
                .min_scrolled_height(200.0)
                .show(ui, |ui| {
                    for diagnostic in &problem.diagnostics {
                        if let Some(place) = &diagnostic.place {
                            ui.add(
                                Label::new(
                                    RichText::new(place)
                                        .font(theme::bold())
                                        .color(theme::STRONG),
                                )
                                .selectable(true),
                            );
                        }
                        ui.add(
                            Label::new(RichText::new(diagnostic.text.trim_end()).monospace())
                                .extend()
                                .selectable(true),
                        );
                    }
                });
            ui.weak(&problem.advice);
            let buttons = ui.horizontal(|ui| {
                if ui.button("Copy").clicked() {
                    let texts = problem.diagnostics.iter().map(|one| one.text.as_str());
                    ui.ctx().copy_text(texts.collect::<Vec<_>>().join("\n"));
                }
                ui.button("Close").clicked()
            });
            buttons.inner
        },
    )
}

fn show_resets(ui: &mut Ui, cx: &mut EditorContext, live: &LiveStatus) -> bool {
    let title = if live.reset.is_empty() {
        "Reloaded"
    } else {
        "Reloaded. These were reset or dropped:"
    };
    banner(
        ui,
        theme::AMBER,
        format!("{}  {title}", icons::INFO),
        |ui| {
            ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
                live.reset
                    .iter()
                    .for_each(|what| _ = ui.add(Label::new(format!("•  {what}")).wrap()));
            });
            if live.spawns_differ {
                ui.label("Startup now spawns other entities. Only a restart shows them.");
            }
            let buttons = ui.horizontal(|ui| {
                if ui
                    .button("Restart")
                    .on_hover_text("Start the new build afresh")
                    .clicked()
                {
                    cx.commands.push(Command::Restart);
                }
                ui.button("Close").clicked()
            });
            buttons.inner
        },
    )
}
