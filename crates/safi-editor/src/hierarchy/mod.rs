//! The Hierarchy panel: the tree of entities.

mod listing;
mod moves;

use egui::{Key, Popup, Rect, Response, ScrollArea, Sense, Ui, vec2};
use safi_core::ecs::Entity;
use safi_core::{Generated, Name};
use safi_document::SceneEdit;
use safi_level::{HiddenInEditor, Locked};
use safi_visual::Hidden;

use self::listing::{Listing, Row};
use crate::command::Command;
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, HIERARCHY, PanelInfo};
use crate::selection::Dragged;
use crate::status::Status;
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};
use crate::{arrange, icons, looks, menus};

const INDENT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct HierarchyPanel {
    listing: Listing,
    search: String,
    /// Where a Shift-click's range starts.
    anchor: Option<Entity>,
    /// The entity whose name is being typed, and whether the field has yet to take the keyboard.
    renaming: Option<(Entity, bool)>,
    /// The selection's revision when it was last scrolled to.
    revealed: u64,
    /// The user has changed the scene, and should not wait to see it.
    pub(crate) is_stale: bool,
}

impl Panel for HierarchyPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new(HIERARCHY, "Hierarchy").icon(icons::HIERARCHY);
        info.place(DockPlace::Left).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let (left, right) = top.split_left_right_at_x(top.right() - ROW - 4.0);
        widgets::search(&mut widgets::strip(ui, left), &mut self.search, "Search");
        let add = IconButton::new(icons::ADD, "Create an entity");
        let add = widgets::strip_from_right(ui, right).add(add);
        Popup::menu(&add).show(|ui| menus::create(ui, cx, false));

        let world = cx.engine.world();
        let newly_selected = cx.selection.primary();
        let newly_selected = newly_selected.filter(|_| self.revealed != cx.selection.revision());
        for above in (newly_selected.iter()).flat_map(|&entity| world.hierarchy().ancestors(entity))
        {
            self.listing.set_open(above, true);
        }
        let at_once = std::mem::take(&mut self.is_stale)
            || cx.status == Status::Editing && newly_selected.is_some();
        (self.listing).refresh(world, &self.search.trim().to_lowercase(), at_once);

        let space = ui.available_rect_before_wrap();
        let background = ui.interact(space, ui.make_persistent_id("background"), Sense::CLICK);
        ui.spacing_mut().item_spacing.y = 0.0;
        let count = self.listing.rows().len();
        if count == 0 {
            let searching = !self.search.is_empty();
            widgets::placeholder(
                ui,
                if searching {
                    "Nothing matches"
                } else {
                    "The scene is empty"
                },
            );
        }
        let reveal = newly_selected.and_then(|entity| self.listing.position(entity));
        self.revealed = cx.selection.revision();
        // The spare row is somewhere to drop an entity to take it out of its parent.
        let scroll = ScrollArea::vertical().auto_shrink(false).animated(false);
        scroll.show_rows(ui, ROW, count + 1, |ui, range| {
            if let Some(index) = reveal {
                let top = ui.cursor().top() + (index as f32 - range.start as f32) * ROW;
                let place = Rect::from_x_y_ranges(space.x_range(), top..=top + ROW);
                ui.scroll_to_rect(place, None);
            }
            for index in range.start..range.end.min(count) {
                let row = self.listing.rows()[index];
                let builder =
                    egui::UiBuilder::new().scope_id(egui::Id::unique(("row", row.entity)));
                ui.scope_builder(builder, |ui| self.row(ui, cx, row));
            }
        });
        if background.clicked() {
            cx.selection.set([]);
        }
        background.context_menu(|ui| {
            menus::create(ui, cx, false);
            ui.separator();
            Command::Paste(None).menu_item(ui, cx);
        });
        moves::drop_target(ui, cx, &self.listing, &background, None);
        if ui.rect_contains_pointer(space)
            && cx.status != Status::Playing
            && !ui.ctx().egui_wants_keyboard_input()
        {
            self.arrow_keys(ui, cx);
        }
    }
}

impl HierarchyPanel {
    pub(crate) fn rename(&mut self, entity: Entity) {
        self.renaming = Some((entity, true));
        self.revealed = 0;
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut EditorContext, Row { entity, depth }: Row) {
        let world = cx.engine.world();
        let name = looks::name(world, entity).into_owned();
        let selected = cx.selection.contains(entity);
        let response = widgets::list_row(ui, &name, selected, Sense::CLICK | Sense::DRAG);
        if !world.contains(entity) {
            return;
        }
        let mut rest = response.rect;
        rest.min.x += (INDENT * depth as f32).min(rest.width() * 0.6);
        let mut take = |width: f32| {
            let part;
            (part, rest) = rest.split_left_right_at_x(rest.left() + width);
            part
        };
        let (fold, symbol) = (take(16.0), take(ROW));
        if self.listing.has_children(entity) {
            let open = self.listing.is_open(entity);
            widgets::caret(ui, fold, open);
            let toggle = ui.interact(fold, response.id.with("fold"), Sense::CLICK);
            let label = format!("Children of {name}");
            toggle
                .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, open, &label));
            self.listing.set_open(entity, open ^ toggle.clicked());
        }
        let hidden = world.has::<Hidden>(entity) || world.has::<HiddenInEditor>(entity);
        let generated = world.has::<Generated>(entity);
        let (icon, color) = looks::icon(world, entity);
        let dim = if hidden || generated { 0.55 } else { 1.0 };
        widgets::icon(ui, symbol, icon, color.gamma_multiply(dim));

        if self.renaming.is_some_and(|(renamed, _)| renamed == entity) {
            return self.name_field(ui, cx, rest, entity);
        }
        let is_pointed_at = ui.rect_contains_pointer(response.rect)
            && !egui::DragAndDrop::has_any_payload(ui.ctx());
        if is_pointed_at || world.has::<HiddenInEditor>(entity) || world.has::<Locked>(entity) {
            switches(
                &mut widgets::strip_from_right(ui, rest),
                cx,
                entity,
                is_pointed_at,
            );
            rest.max.x -= 2.0 * ROW;
        }
        if cx.document.is_changed_in_run(entity, None) {
            widgets::run_mark(ui, rest.right_center() - vec2(8.0, 0.0), response.id);
            rest.max.x -= 16.0;
        }
        let color = if selected { theme::STRONG } else { theme::TEXT };
        let cut = widgets::text(ui, rest, &name, theme::body(), color.gamma_multiply(dim));
        self.respond(ui, cx, &response, entity);
        if response.dragged() {
            widgets::carried(ui, icon, &name);
        } else if generated {
            let origin = match safi_level::locate_part(cx.world(), entity) {
                Some(_) => "Part of a prefab: changes to it are overrides",
                None => "Made by code, and not saved",
            };
            response.on_hover_text(format!("{name}\n{origin}"));
        } else if cut {
            response.on_hover_text(name);
        }
    }

    fn name_field(&mut self, ui: &mut Ui, cx: &mut EditorContext, rect: Rect, entity: Entity) {
        let name = cx.world().get::<Name>(entity).cloned().unwrap_or_default();
        let mut cell = widgets::strip(ui, rect);
        let (field, typed) = widgets::committed_text(&mut cell, "New name", name.as_str());
        if self.renaming == Some((entity, true)) {
            self.renaming = Some((entity, false));
            widgets::focus_and_select(&field, name.as_str());
        } else if !field.has_focus() {
            self.renaming = None;
        }
        if let Some(name) = typed {
            let label = cx.label("Rename", &[entity]);
            cx.edit(&label, [SceneEdit::Rename { entity, name }]);
        }
    }

    fn respond(&mut self, ui: &Ui, cx: &mut EditorContext, response: &Response, entity: Entity) {
        let modifiers = ui.input(|input| input.modifiers);
        if response.clicked() {
            let ends = [self.anchor, Some(entity)].map(|end| self.listing.position(end?));
            if let ([Some(from), Some(to)], true) = (ends, modifiers.shift) {
                let rows = &self.listing.rows()[from.min(to)..=from.max(to)];
                cx.selection.set(rows.iter().map(|row| row.entity));
            } else {
                self.anchor = Some(entity);
                match modifiers.command {
                    true => cx.selection.toggle(entity),
                    false => cx.selection.set([entity]),
                }
            }
            self.revealed = cx.selection.revision();
        }
        if response.double_clicked() && modifiers.is_none() {
            cx.commands.push(Command::FrameSelection);
        }
        if response.secondary_clicked() && !cx.selection.contains(entity) {
            cx.selection.set([entity]);
        }
        response.context_menu(|ui| self.menu(ui, cx, entity));
        response.dnd_set_drag_payload(Dragged(entity));
        if moves::drop_target(ui, cx, &self.listing, response, Some(entity)) {
            self.listing.set_open(entity, true);
        }
    }

    fn menu(&self, ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
        use Command as C;
        ui.set_min_width(190.0);
        ui.menu_button("Create child", |ui| menus::create(ui, cx, true));
        ui.menu_button("Arrange", |ui| menus::arrange_items(ui, cx));
        ui.menu_button("Prefab", |ui| menus::prefab_items(ui, cx));
        ui.separator();
        menus::items(
            ui,
            cx,
            &[&[
                C::FrameSelection,
                C::Rename,
                C::Cut,
                C::Copy,
                C::Paste(None),
                C::Duplicate,
                C::Delete,
            ]],
        );
        let verbs = ["Hide in the game", "Show in the game"];
        if ui
            .button(verbs[usize::from(cx.world().has::<Hidden>(entity))])
            .clicked()
        {
            arrange::toggle(
                cx,
                &cx.selection.tops(cx.world()),
                "Hidden",
                ["Hide", "Show"],
            );
        }
        crate::inquiry::menus::entity(ui, cx, entity);
        moves::menu_items(ui, cx, &self.listing, entity);
    }

    fn arrow_keys(&mut self, ui: &Ui, cx: &mut EditorContext) {
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        let Some(entity) = cx.selection.primary() else {
            return;
        };
        if pressed(Key::ArrowLeft) || pressed(Key::ArrowRight) {
            self.listing.set_open(entity, pressed(Key::ArrowRight));
        }
        let by = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        if by != 0
            && let Some(here) = self.listing.position(entity)
            && let Some(next) = self.listing.rows().get(here.saturating_add_signed(by))
        {
            cx.selection.set([next.entity]);
        }
    }
}

/// The buttons that lock and hide a row's entity, from the right. Each shows while it is on, or pointed at.
fn switches(ui: &mut Ui, cx: &mut EditorContext, entity: Entity, is_pointed_at: bool) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (marker, is_on, icons, verbs) in [
        (
            arrange::HIDDEN,
            cx.world().has::<HiddenInEditor>(entity),
            [icons::EYE, icons::HIDDEN],
            ["Hide", "Show"],
        ),
        (
            arrange::LOCKED,
            cx.world().has::<Locked>(entity),
            [icons::UNLOCKED, icons::LOCKED],
            ["Lock", "Unlock"],
        ),
    ] {
        let (nth, is_shown) = (usize::from(is_on), is_on || is_pointed_at);
        if !is_shown {
            ui.add_space(ROW);
        } else if ui
            .add(IconButton::new(
                icons[nth],
                &cx.label(verbs[nth], &[entity]),
            ))
            .clicked()
        {
            arrange::toggle(cx, &[entity], marker, verbs);
        }
    }
}
