//! The Inspector panel: the components of the selection, or the world's singletons.

mod actions;
mod animator;
mod apply;
mod built_in;
mod color;
pub(crate) mod custom;
mod form;
mod layers;
mod mixed;
mod numbers;
mod prefab;
mod preview;
mod references;
mod signature;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use egui::{Button, Popup, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use safi_core::Name;
use safi_core::ecs::{self, ComponentType, Entity, Field, Owner, World};
use safi_document::SceneEdit;
use safi_visual::ClipPreview;
use serde_json::Value;

use self::apply::apply;
use self::custom::PluginWidgets;
use self::form::{Form, Subject, Widget};
use self::mixed::Mixed;
use self::preview::Preview;
use crate::context::EditorContext;
use crate::log::Level;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};
use crate::{arrange, icons, looks};

/// A component is read afresh once in every so many frames as it has of these bytes.
const BYTES_PER_FRAME: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Inspector {
    owner: Option<Owner>,
    readings: HashMap<String, Reading>,
    preview: Preview,
}

/// A component's value and types, as last read.
#[derive(Default)]
struct Reading {
    text: String,
    value: Value,
    field: Field,
    problem: Option<String>,
    mixed: Mixed,
    /// How many entities were selected.
    count: usize,
    frames_to_wait: usize,
}

impl Reading {
    fn refresh(
        &mut self,
        world: &World,
        owner: Owner,
        entities: &[Entity],
        name: &str,
    ) -> Result<(), ecs::Error> {
        if std::mem::replace(&mut self.count, entities.len()) == entities.len()
            && self.frames_to_wait > 0
        {
            self.frames_to_wait -= 1;
            return Ok(());
        }
        let text = world.get_json(owner, name)?;
        if text != self.text {
            self.value = serde_json::from_str(&text).unwrap_or_default();
            // A value that its own type refuses is still shown, so that it can be put right.
            let known = world.component_type(name);
            let inspected = known.and_then(|known| known.inspect(&self.value).ok());
            self.field = inspected.map_or(Field::Any, |(field, _)| field);
            self.problem = known.and_then(|known| known.check_json(&text).ok()?.problem);
            self.text = text;
        }
        let compared = self
            .mixed
            .find(world, entities, name, &self.text, &self.value);
        self.frames_to_wait = (self.text.len() + compared) / BYTES_PER_FRAME;
        Ok(())
    }
}

impl Panel for Inspector {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Inspector", "Inspector").icon(icons::INSPECTOR);
        info.place(DockPlace::Right).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let owner = cx.selection.primary().map_or(Owner::World, Owner::Entity);
        // A field that is being typed in must give its text to the entity that it was showing.
        let typing = ui.ctx().text_edit_focused() && self.owner.is_some();
        if self.owner != Some(owner) && !(typing && self.release_keyboard(ui)) {
            self.owner = Some(owner);
            self.readings.clear();
        }
        let owner = self.owner.unwrap_or(owner);
        let entities = match owner {
            Owner::Entity(entity) if !cx.selection.contains(entity) => vec![entity],
            Owner::Entity(_) => cx.selection.all().to_vec(),
            Owner::World => Vec::new(),
        };
        match owner {
            Owner::Entity(entity) => heading(ui, cx, entity, entities.len()),
            Owner::World => {
                widgets::placeholder(ui, "Select an entity to see its components");
                ui.add_space(32.0);
                let title = egui::RichText::new("Singletons")
                    .small()
                    .color(theme::ACCENT);
                (ui.label(title)).on_hover_text(
                    "The world's own components. The scene stores those that you change.",
                );
            }
        }
        let components = shared_components(cx.world(), owner, &entities);
        // The Model's widget has the preview for this pass.
        let preview = Rc::new(RefCell::new(std::mem::take(&mut self.preview)));
        let mut all_widgets = built_in::widgets(Rc::clone(&preview));
        if let Some(PluginWidgets(added)) = cx.engine.extension() {
            all_widgets.extend_from_slice(added);
        }
        let scroll = ScrollArea::vertical().id_salt(owner).auto_shrink(false);
        scroll.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for name in &components {
                let builder = egui::UiBuilder::new().scope_id(egui::Id::unique((owner, name)));
                ui.scope_builder(builder, |ui| {
                    if section(ui, cx, owner, &entities, name) {
                        actions::show_above(ui, cx, &entities, name);
                        self.component(ui, cx, &all_widgets, owner, &entities, name);
                        actions::show(ui, cx, &entities, name);
                    }
                });
            }
            if let Owner::Entity(_) = owner {
                ui.add_space(8.0);
                add_component(ui, cx, &entities, &components);
                ui.add_space(8.0);
            }
        });
        self.preview = preview.take();
    }
}

impl Inspector {
    /// The clip being previewed, if the Inspector showed one in this pass.
    pub(crate) fn take_preview(&mut self) -> Option<ClipPreview> {
        self.preview.take_shown()
    }

    /// Takes the keyboard from a field of this panel. Says whether one had it.
    fn release_keyboard(&self, ui: &Ui) -> bool {
        let focused = ui.memory(|memory| memory.focused());
        let field = focused.and_then(|id| ui.ctx().read_response(id));
        let own = field.filter(|field| ui.max_rect().intersects(field.rect));
        own.inspect(|field| field.surrender_focus()).is_some()
    }

    fn component(
        &mut self,
        ui: &mut Ui,
        cx: &mut EditorContext,
        widgets: &[Rc<Widget>],
        owner: Owner,
        entities: &[Entity],
        name: &str,
    ) {
        let world = cx.engine.world();
        let reading = self.readings.entry(name.to_owned()).or_default();
        match reading.refresh(world, owner, entities, name) {
            Ok(()) => {}
            Err(ecs::Error::NotSerializable(_)) => {
                ui.weak("Derive Serialize and Deserialize to see its fields.");
                return;
            }
            Err(error) => {
                ui.colored_label(theme::RED, error.to_string());
                return;
            }
        }
        let question = RefCell::default();
        let mut form = Form::new(Subject {
            world,
            value: &reading.value,
            question: cx.timeline.is_some().then_some(&question),
            entity: entities.last().copied(),
            component: name,
            mixed: &reading.mixed,
            status: cx.status,
            assets: &cx.assets.files,
            log: cx.log,
            widgets,
        });
        form.show(ui, &reading.field, &reading.value);
        if let Some(problem) = &reading.problem {
            ui.colored_label(theme::AMBER, problem);
        }
        ui.add_space(3.0);
        let changes = form.changes;
        if let Some(question) = question.take() {
            question.ask(cx, owner, name);
        }
        if !changes.is_empty() {
            reading.frames_to_wait = 0;
            if let Err(error) = apply(ui, cx, entities, name, &reading.value, changes) {
                cx.log.push(Level::Warning, error);
            }
        }
    }
}

/// The components that the heading or the Hierarchy stands for.
const SHOWN_APART: [&str; 6] = [
    "Name",
    "safi.Overrides",
    "safi.AddedTo",
    arrange::LOCKED,
    arrange::HIDDEN,
    arrange::ORDER,
];

/// The names of the components to show, `Transform` first.
fn shared_components(world: &World, owner: Owner, entities: &[Entity]) -> Vec<String> {
    let mut shown = world.components_of(owner);
    shown.retain(|known| !known.is_internal() && !SHOWN_APART.contains(&known.name()));
    shown.retain(|known| owner != Owner::World || known.is_serializable());
    // An edit checks each entity, so looking at a few of a huge selection is enough here.
    for &entity in entities.iter().take(200) {
        let held = world.components_of(entity);
        shown.retain(|known| held.iter().any(|other| std::ptr::eq(*known, *other)));
    }
    shown.sort_by_key(|known| looks::rank(known.name()));
    shown.iter().map(|known| known.name().to_owned()).collect()
}

fn heading(ui: &mut Ui, cx: &mut EditorContext, entity: Entity, count: usize) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let (left, right) = rect.split_left_right_at_x(rect.left() + ROW + 4.0);
    let (icon, color) = looks::icon(cx.world(), entity);
    widgets::icon(ui, left, icon, color);
    let name = cx.world().get::<Name>(entity).cloned().unwrap_or_default();
    let mut row = widgets::strip(ui, right);
    if count > 1 {
        row.label(format!("{count} entities"));
        row.weak("Edits apply to all");
    } else if let (_, Some(name)) = widgets::committed_text(&mut row, "Name", name.as_str()) {
        let label = cx.label("Rename", &[entity]);
        cx.edit(&label, [SceneEdit::Rename { entity, name }]);
    }
    prefab::origin(ui, cx, entity);
}

/// A component's title bar. Says whether its fields show.
fn section(
    ui: &mut Ui,
    cx: &mut EditorContext,
    owner: Owner,
    entities: &[Entity],
    name: &str,
) -> bool {
    let (rect, bar) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 2.0), Sense::CLICK);
    let id = egui::Id::unique(("folded", name));
    let folded = ui
        .data(|data| data.get_temp(id))
        .unwrap_or(owner == Owner::World)
        ^ bar.clicked();
    ui.data_mut(|data| data.insert_temp(id, folded));
    bar.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, !folded, format!("{name} component"))
    });
    let fill = if bar.hovered() {
        theme::HOVER
    } else {
        theme::RAISED
    };
    ui.painter().rect_filled(rect, theme::ROUND, fill);
    let part = |from: f32, to: f32| {
        Rect::from_x_y_ranges(rect.left() + from..=rect.left() + to, rect.y_range())
    };
    widgets::caret(ui, part(2.0, 18.0), !folded);
    let (icon, color) = looks::component_icon(name);
    widgets::icon(ui, part(18.0, 38.0), icon, color);
    let title = part(41.0, rect.width() - 44.0);
    widgets::text(
        ui,
        title,
        looks::component_title(name),
        theme::bold(),
        theme::STRONG,
    );
    if let Some(note) = prefab::note_on(cx.world(), owner, name) {
        let (at, font) = (
            rect.right_center() - vec2(46.0, 0.0),
            egui::FontId::proportional(11.0),
        );
        (ui.painter()).text(at, egui::Align2::RIGHT_CENTER, note, font, theme::ACCENT);
    }
    if let Owner::Entity(entity) = owner {
        if cx.document.is_changed_in_run(entity, Some(name)) {
            widgets::run_mark(ui, rect.right_center() - vec2(34.0, 0.0), bar.id);
        }
        let label = format!("{name} options");
        let more = widgets::strip_from_right(ui, rect.shrink(1.0))
            .add(IconButton::new(icons::MORE, &label));
        Popup::menu(&more).show(|ui| component_menu(ui, cx, entities, name));
        bar.context_menu(|ui| component_menu(ui, cx, entities, name));
    }
    !folded
}

fn component_menu(ui: &mut Ui, cx: &mut EditorContext, entities: &[Entity], name: &str) {
    let default = (cx.world().component_type(name)).and_then(ComponentType::default_json);
    let default = default.and_then(|text| serde_json::from_str::<Value>(&text).ok());
    let reset = ui.add_enabled(default.is_some(), Button::new("Reset to default"));
    if let Some(value) = default.filter(|_| reset.clicked()) {
        let label = cx.label(
            &format!("Reset {} of", looks::component_title(name)),
            entities,
        );
        let edits = entities.iter().map(|&entity| SceneEdit::Set {
            entity,
            component: name.to_owned(),
            pointer: String::new(),
            value: value.clone(),
        });
        cx.edit(&label, edits);
    }
    if ui.button("Remove component").clicked() {
        let label = cx.label(
            &format!("Remove {} from", looks::component_title(name)),
            entities,
        );
        let component = || name.to_owned();
        let edits = entities.iter().map(|&entity| SceneEdit::Remove {
            entity,
            component: component(),
        });
        cx.edit(&label, edits);
    }
}

fn add_component(ui: &mut Ui, cx: &mut EditorContext, entities: &[Entity], held: &[String]) {
    let button = Button::new(format!("{}  Add component", icons::ADD));
    let button = ui.add_sized([ui.available_width(), ROW + 4.0], button);
    let button = button.accessible_name("Add component");
    let world = cx.engine.world();
    let picked = references::search_popup(&button, "Search components", |ui, needle| {
        let singletons = world.components_of(Owner::World);
        let mut offered: Vec<_> = (world.component_types())
            .filter(|known| known.is_serializable() && !known.is_internal())
            .filter(|known| !singletons.iter().any(|other| std::ptr::eq(*known, *other)))
            .filter(|known| {
                !SHOWN_APART.contains(&known.name())
                    && !held.iter().any(|name| name == known.name())
            })
            .filter(|known| widgets::matches(looks::component_title(known.name()), needle))
            .collect();
        offered.sort_by_key(|known| looks::component_title(known.name()));
        let mut picked = None;
        let entered = !needle.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        for (index, known) in offered.into_iter().enumerate() {
            let first = index == 0 && !needle.is_empty();
            let icon = looks::component_icon(known.name()).0;
            if widgets::icon_row(ui, icon, looks::component_title(known.name()), first).clicked()
                || first && entered
            {
                picked = Some(known);
            }
        }
        picked
    });
    let Some(known) = picked else { return };
    // A type with no `Default` gets made-up values.
    let fresh = || known.inspect(&ecs::FRESH.into()).map(|(_, text)| text);
    let text = match known.default_json().map_or_else(fresh, Ok) {
        Ok(text) => text,
        Err(error) => return cx.log.push(Level::Warning, error),
    };
    let value: Value = serde_json::from_str(&text).unwrap_or_default();
    let lacks = |entity: &&Entity| {
        !(world.components_of(**entity).iter()).any(|held| std::ptr::eq(*held, known))
    };
    let edits = entities.iter().filter(lacks).map(|&entity| SceneEdit::Set {
        entity,
        component: known.name().to_owned(),
        pointer: String::new(),
        value: value.clone(),
    });
    let edits: Vec<_> = edits.collect();
    let label = cx.label(
        &format!("Add {} to", looks::component_title(known.name())),
        entities,
    );
    cx.edit(&label, edits);
}
