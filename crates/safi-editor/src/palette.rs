//! The command palette: one search over commands, panels, entities and files.

use std::sync::Arc;

use egui::{Align2, Area, Context, Frame, Id, Key, Modifiers, Order, Sense, vec2};
use safi_core::Name;
use safi_core::ecs::Entity;

use crate::asset_files::split;
use crate::command::{Command, KEYLESS, KEYS, MODE_KEYS};
use crate::context::EditorContext;
use crate::recipe::{self, Recipe};
use crate::{icons, looks, theme, widgets};

const LISTED: usize = 12;

#[derive(Default)]
pub(crate) struct Palette {
    search: String,
    chosen: usize,
}

enum Action {
    Run(Command),
    Find(Entity),
}

struct Entry {
    icon: &'static str,
    name: String,
    /// Its keys, or its folder.
    note: String,
    action: Action,
}

impl Palette {
    /// Says whether it is done with.
    pub(crate) fn show(&mut self, ctx: &Context, cx: &mut EditorContext) -> bool {
        let take = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (down, up, entered, escaped) = (
            take(Key::ArrowDown),
            take(Key::ArrowUp),
            take(Key::Enter),
            take(Key::Escape),
        );
        let area = Area::new(Id::unique("palette"))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let shown = area.show(ctx, |ui| {
            Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
                ui.set_width(440.0);
                let field = widgets::search(ui, &mut self.search, "Commands, entities and files");
                field.request_focus();
                let entries = entries(ctx, cx, &self.search.to_lowercase());
                let moved = (self.chosen + usize::from(down)).saturating_sub(up.into());
                self.chosen = if field.changed() {
                    0
                } else {
                    moved.min(entries.len().saturating_sub(1))
                };
                ui.spacing_mut().item_spacing.y = 1.0;
                if entries.is_empty() {
                    ui.weak("Nothing matches");
                }
                let mut picked = None;
                for (nth, entry) in entries.into_iter().enumerate() {
                    let row = widgets::list_row(ui, &entry.name, nth == self.chosen, Sense::CLICK);
                    let at = row.rect.right_center() - vec2(6.0, 0.0);
                    let note = ui.painter().text(
                        at,
                        Align2::RIGHT_CENTER,
                        widgets::shortened(&entry.note, 30),
                        theme::small(),
                        theme::WEAK,
                    );
                    widgets::name_in_row(
                        ui,
                        row.rect.with_max_x(note.left() - 6.0),
                        (entry.icon, theme::WEAK),
                        ("", &entry.name),
                    );
                    picked = picked
                        .or((row.clicked() || entered && nth == self.chosen)
                            .then_some(entry.action));
                }
                picked
            })
        });
        let is_done = shown.inner.inner.is_some()
            || escaped
            || ctx.input(|input| input.pointer.any_pressed()) && !shown.response.contains_pointer();
        match shown.inner.inner {
            Some(Action::Run(command)) => cx.commands.push(command),
            Some(Action::Find(entity)) => {
                cx.select([entity]);
                cx.commands.push(Command::FrameSelection);
            }
            None => {}
        }
        is_done
    }
}

/// Those whose names hold every word of the search, and first those that start with it.
fn entries(ctx: &Context, cx: &EditorContext, search: &str) -> Vec<Entry> {
    // An entity or a file is listed behind a verb, which may be typed too.
    let sought = ["go to ", "add "]
        .iter()
        .find_map(|verb| search.strip_prefix(verb));
    let fits = |name: &str| {
        sought
            .unwrap_or(search)
            .split_whitespace()
            .all(|word| widgets::matches(name, word))
    };
    let run = |icon, name: String, note: String, command| Entry {
        icon,
        name,
        note,
        action: Action::Run(command),
    };
    let keyed = KEYS
        .iter()
        .flat_map(|(_, entries)| entries.iter().map(|entry| entry.0.clone()));
    let commands = keyed
        .chain(KEYLESS.iter().map(|own| own.0.clone()))
        .chain(MODE_KEYS.map(|own| Command::Mode(own.0)));
    let commands = commands
        .filter(|command| cx.allows(command) && *command != Command::Palette)
        .map(|command| {
            let (name, keys) = command.name_and_keys(ctx);
            run(icons::CLOSED, name.to_owned(), keys, command)
        });
    let create = |recipe: Recipe, verb: &str, note: &str| {
        run(
            recipe.look().0,
            format!("{verb} {}", recipe.look().1),
            note.to_owned(),
            Command::Create {
                recipe,
                as_child: false,
            },
        )
    };
    let recipes = recipe::groups()
        .into_iter()
        .flatten()
        .filter(|recipe| recipe.is_known(cx.world()));
    let panels = (cx.panels.iter()).map(|panel| {
        run(
            icons::VIEWPORT,
            format!("Show {}", panel.title),
            String::new(),
            Command::Show(panel.id.clone().into()),
        )
    });
    let mut all: Vec<_> = commands
        .chain(recipes.map(|recipe| create(recipe, "Create", "")))
        .chain(panels)
        .filter(|entry| fits(&entry.name))
        .collect();

    let named = cx
        .world()
        .read::<(Entity, &Name)>()
        .into_iter()
        .filter(|(_, name)| fits(name.as_str()));
    all.extend(named.take(LISTED / 2).map(|(entity, name)| Entry {
        icon: looks::icon(cx.world(), entity).0,
        name: format!("Go to {}", name.as_str()),
        note: String::new(),
        action: Action::Find(entity),
    }));
    let files = cx
        .asset_files()
        .iter()
        .filter(|file| file.is_placeable() && fits(file.path()));
    all.extend(files.take(LISTED).map(|file| {
        create(
            Recipe::File(Arc::new(file.clone())),
            "Add",
            split(file.path()).0,
        )
    }));
    all.sort_by_key(|entry| !entry.name.to_lowercase().starts_with(search.trim()));
    all.truncate(LISTED);
    all
}
