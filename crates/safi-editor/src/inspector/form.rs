//! Lays out any value as labelled rows, and collects what the user changes.

mod collections;

use std::cell::RefCell;
use std::rc::Rc;

use egui::{Button, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use safi_core::ecs::{Entity, FRESH, Field, World};
use serde_json::{Value, json};

use super::mixed::Mixed;
use crate::asset_files::AssetFile;
use crate::icons;
use crate::inquiry::menus::{self, Question};
use crate::log::Log;
use crate::status::Status;
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};

const INDENT: f32 = 12.0;

/// A new value for the part of a component at a JSON pointer.
pub(crate) struct Change {
    pub(crate) pointer: String,
    pub(crate) value: NewValue,
}

pub(crate) enum NewValue {
    Exact(Value),
    /// The first of these that the type can read, with its missing parts made up.
    Partial(Vec<Value>),
    /// Worked out from what each entity holds there.
    Derived(Derive),
}

pub(crate) type Derive = Box<dyn Fn(&Value) -> Value>;

/// A component, or one of the values inside it.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) label: &'a str,
    pub(crate) field: &'a Field,
    pub(crate) value: &'a Value,
}

type Fits = dyn Fn(&Form, Part) -> bool;
type Show = dyn Fn(&mut Form, &mut Ui, Part) -> bool;

/// Shows some parts in place of the form's plain rows.
pub(crate) struct Widget {
    /// Whether it is for a whole component, and not for one row.
    pub(crate) whole: bool,
    pub(crate) fits: Box<Fits>,
    /// Gives false to leave the part to the next widget that fits.
    pub(crate) show: Box<Show>,
}

/// The component that a form shows, and what its widgets may look at.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) world: &'a World,
    /// `None` for a singleton.
    pub(crate) entity: Option<Entity>,
    pub(crate) component: &'a str,
    pub(crate) value: &'a Value,
    /// Where the rows' menus put what the user asks, if the host keeps history.
    pub(crate) question: Option<&'a RefCell<Option<Question>>>,
    pub(crate) mixed: &'a Mixed,
    pub(crate) status: Status,
    pub(crate) assets: &'a [AssetFile],
    pub(crate) log: &'a Log,
    /// Later ones are tried first.
    pub(crate) widgets: &'a [Rc<Widget>],
}

pub(crate) struct Form<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) changes: Vec<Change>,
    pointer: String,
    /// The labels from the component down: a widget's name for screen readers.
    name: String,
    depth: usize,
    /// Buttons that the next row gets at its right end, and whether each was clicked.
    extras: Vec<Extra>,
}

struct Extra {
    icon: &'static str,
    verb: &'static str,
    clicked: Option<bool>,
}

impl<'a> Form<'a> {
    pub(crate) fn new(subject: Subject<'a>) -> Self {
        Self {
            subject,
            changes: Vec::new(),
            pointer: String::new(),
            name: subject.component.to_owned(),
            depth: 0,
            extras: Vec::new(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn pointer(&self) -> &str {
        &self.pointer
    }

    /// Whether the selected entities differ in this value, or with `Some` in that item of it.
    pub(crate) fn is_mixed(&self, item: Option<usize>) -> bool {
        match item {
            Some(item) => self
                .subject
                .mixed
                .contains(&format!("{}/{item}", self.pointer)),
            None => self.subject.mixed.contains(&self.pointer),
        }
    }

    /// A form at the same place, with no changes yet.
    pub(crate) fn fork(&self) -> Self {
        Self {
            pointer: self.pointer.clone(),
            name: self.name.clone(),
            depth: self.depth,
            ..Self::new(self.subject)
        }
    }

    pub(crate) fn set(&mut self, value: impl Into<Value>) {
        let (pointer, value) = (self.pointer.clone(), NewValue::Exact(value.into()));
        self.changes.push(Change { pointer, value });
    }

    pub(crate) fn set_each(&mut self, change: impl Fn(&Value) -> Value + 'static) {
        let (pointer, value) = (self.pointer.clone(), NewValue::Derived(Box::new(change)));
        self.changes.push(Change { pointer, value });
    }

    pub(crate) fn set_item(&mut self, index: usize, value: Value) {
        self.inside(&index.to_string(), "", |form| form.set(value));
    }

    fn complete(&mut self, attempts: Vec<Value>) {
        let (pointer, value) = (self.pointer.clone(), NewValue::Partial(attempts));
        self.changes.push(Change { pointer, value });
    }

    /// A whole component.
    pub(crate) fn show(&mut self, ui: &mut Ui, field: &Field, value: &Value) {
        let label = "";
        if !self.try_widgets(
            ui,
            true,
            Part {
                label,
                field,
                value,
            },
        ) {
            self.fields(ui, field, value);
        }
    }

    /// A whole component, without any widget that it has for the whole.
    pub(crate) fn fields(&mut self, ui: &mut Ui, field: &Field, value: &Value) {
        match field {
            Field::Unit => {}
            Field::Struct(_) if !self.has_widget(field, value) => self.members(ui, field, value),
            Field::Enum(..) => self.value(ui, "kind", field, value),
            _ => self.value(ui, "value", field, value),
        }
    }

    fn has_widget(&self, field: &Field, value: &Value) -> bool {
        let label = "";
        let part = Part {
            label,
            field,
            value,
        };
        (self.subject.widgets.iter()).any(|widget| !widget.whole && (widget.fits)(self, part))
    }

    /// Says whether one of them showed the part.
    fn try_widgets(&mut self, ui: &mut Ui, whole: bool, part: Part) -> bool {
        self.subject.widgets.iter().rev().any(|widget| {
            widget.whole == whole && (widget.fits)(self, part) && (widget.show)(self, ui, part)
        })
    }

    /// Runs `show` one step further down the JSON and, unless `label` is empty, the names.
    fn inside(&mut self, key: &str, label: &str, show: impl FnOnce(&mut Self)) {
        let (pointer, name) = (self.pointer.len(), self.name.len());
        self.pointer = safi_core::ecs::json::pointer_to(&self.pointer, key);
        if !label.is_empty() {
            self.name += &format!(" {label}");
        }
        show(self);
        self.pointer.truncate(pointer);
        self.name.truncate(name);
    }

    fn member(&mut self, ui: &mut Ui, key: &str, field: &Field, value: &Value) {
        self.inside(key, key, |form| form.value(ui, key, field, value));
    }

    fn members(&mut self, ui: &mut Ui, field: &Field, value: &Value) {
        let Field::Struct(fields) = field else { return };
        for (key, field) in fields {
            self.struct_field(ui, key, field.as_ref(), value);
        }
    }

    /// One field of the struct `value`. It has no type if the JSON leaves it out.
    pub(crate) fn struct_field(
        &mut self,
        ui: &mut Ui,
        key: &str,
        field: Option<&Field>,
        value: &Value,
    ) {
        if let Some(field) = field {
            return self.member(ui, key, field, &value[key]);
        }
        let name = format!("{} {key}", self.name);
        if set_button(&mut self.row(ui, key), "Default", &name) {
            let mut object = value.as_object().cloned().unwrap_or_default();
            object.insert(key.into(), json!({ FRESH: true }));
            self.complete(vec![object.into()]);
        }
    }

    /// Starts a row, and gives the room beside its label.
    pub(crate) fn row(&mut self, ui: &mut Ui, label: &str) -> Ui {
        self.row_with(ui, label, None).1
    }

    fn row_with(&mut self, ui: &mut Ui, label: &str, open: Option<bool>) -> (Response, Ui) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let split = rect.left() + (rect.width() * 0.36).clamp(60.0, 170.0);
        let (mut left, mut right) = rect.split_left_right_at_x(split);
        left.min.x = (left.min.x + 4.0 + INDENT * self.depth as f32).min(split - 24.0);
        let id = ui.make_persistent_id((&self.pointer, self.depth, label));
        let sense = open.map_or(Sense::hover(), |_| Sense::CLICK);
        let response = ui.interact(left, id, sense);
        self.offer_questions(ui, rect, &response);
        if let Some(open) = open {
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, open, &self.name));
            widgets::caret(ui, Rect::from_min_size(left.min, vec2(9.0, ROW)), open);
            left.min.x += INDENT;
        }
        let shown = sentence(label);
        let mut room = left.with_max_x(split - 4.0);
        if self.is_mixed(None) {
            room.max.x -= 12.0;
            widgets::mixed_mark(ui, room.right_center() + vec2(6.0, 0.0), id, &self.name);
        }
        if widgets::text(ui, room, &shown, theme::body(), theme::WEAK) {
            response.clone().on_hover_text(shown);
        }
        for extra in self.extras.iter_mut().filter(|e| e.clicked.is_none()) {
            let place;
            (right, place) = right.split_left_right_at_x(right.right() - ROW);
            let name = format!("{} {}", extra.verb, self.name);
            let button = widgets::strip(ui, place).add(IconButton::new(extra.icon, &name));
            extra.clicked = Some(button.clicked());
        }
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let builder = egui::UiBuilder::new().scope_id(id.with("field"));
        let mut row = ui.new_child(builder.max_rect(right).layout(layout));
        row.shrink_clip_rect(right.expand(1.0));
        (response, row)
    }

    /// A right click anywhere in a row opens its menu, whatever widget is there.
    fn offer_questions(&self, ui: &Ui, row: Rect, label: &Response) {
        let Some((asked, value)) = self
            .subject
            .question
            .zip(self.subject.value.pointer(&self.pointer))
        else {
            return;
        };
        let opens =
            ui.rect_contains_pointer(row) && ui.input(|input| input.pointer.secondary_clicked());
        let menu = egui::Popup::context_menu(label).open_memory(opens.then_some(true.into()));
        if let Some(question) = menu
            .show(|ui| menus::field(ui, &self.pointer, value))
            .and_then(|shown| shown.inner)
        {
            asked.replace(Some(question));
        }
    }

    /// Starts a row that folds the rows under it. Says whether they show.
    fn group(&mut self, ui: &mut Ui, label: &str, open_at_first: bool) -> (bool, Ui) {
        let id = ui.make_persistent_id((&self.pointer, "open"));
        let open = ui.data_mut(|data| *data.get_temp_mut_or(id, open_at_first));
        let (response, row) = self.row_with(ui, label, Some(open));
        if response.clicked() {
            ui.data_mut(|data| data.insert_temp(id, !open));
        }
        (open, row)
    }

    fn indented(&mut self, show: impl FnOnce(&mut Self)) {
        self.depth += 1;
        show(self);
        self.depth -= 1;
    }

    /// Adds a button to the first row that `show` starts, and says whether it was clicked.
    fn with_extra(
        &mut self,
        icon: &'static str,
        verb: &'static str,
        show: impl FnOnce(&mut Self),
    ) -> bool {
        let clicked = None;
        self.extras.push(Extra {
            icon,
            verb,
            clicked,
        });
        show(self);
        self.extras.pop().and_then(|extra| extra.clicked) == Some(true)
    }

    fn value(&mut self, ui: &mut Ui, label: &str, field: &Field, value: &Value) {
        if self.try_widgets(
            ui,
            false,
            Part {
                label,
                field,
                value,
            },
        ) {
            return;
        }
        match field {
            Field::Bool => {
                let mut on = value == true;
                let check = widgets::checkbox(&mut self.row(ui, label), &mut on, "");
                if check.accessible_name(&self.name).changed() {
                    self.set(on);
                }
            }
            Field::Text(_) => {
                let text = value.as_str().unwrap_or_default();
                let mut row = self.row(ui, label);
                if let (_, Some(text)) = widgets::committed_text(&mut row, &self.name, text) {
                    self.set(text);
                }
            }
            Field::Option(content) => self.option(ui, label, content, value),
            Field::Enum(variants, content) => self.variant(ui, label, variants, content, value),
            Field::List(items) => self.list(ui, label, items, value),
            Field::Map(entries) => self.map(ui, label, entries, value),
            Field::Struct(_) => {
                if self.group(ui, label, self.depth < 2).0 {
                    self.indented(|form| form.members(ui, field, value));
                }
            }
            Field::Tuple(_, items) if items[..] == [Field::Bool, Field::Bool, Field::Bool] => {
                let mut row = self.row(ui, label);
                for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
                    let mut on = value[axis] == true;
                    let whole = row.max_rect();
                    let third =
                        whole.translate(vec2((whole.width() + 3.0) / 3.0 * axis as f32, 0.0));
                    let check = widgets::checkbox(
                        &mut widgets::strip(&mut row, third),
                        &mut on,
                        &letter.to_uppercase(),
                    );
                    if check
                        .accessible_name(format!("{} {letter}", self.name))
                        .changed()
                    {
                        self.set_item(axis, on.into());
                    }
                }
            }
            Field::Tuple(_, items) => {
                if self.group(ui, label, items.len() <= 4).0 {
                    self.indented(|form| form.items(ui, items, value));
                }
            }
            Field::Any => match guess(value) {
                Field::Map(entries) => self.entries_in_group(ui, label, &entries, value),
                guessed => self.value(ui, label, &guessed, value),
            },
            _ => drop(self.row(ui, label)),
        }
    }

    fn option(&mut self, ui: &mut Ui, label: &str, content: &Field, value: &Value) {
        if value.is_null() {
            if set_button(&mut self.row(ui, label), "None", &self.name) {
                self.complete(vec![json!({ FRESH: true })]);
            }
        } else {
            let show = |form: &mut Self| form.value(ui, label, content, value);
            if self.with_extra(icons::CLOSE, "Unset", show) {
                self.set(Value::Null);
            }
        }
    }

    fn variant(
        &mut self,
        ui: &mut Ui,
        label: &str,
        variants: &[&str],
        content: &Field,
        value: &Value,
    ) {
        let held = value.as_object().and_then(|map| map.iter().next());
        let current = held.map_or(value.as_str().unwrap_or_default(), |(name, _)| name);
        let mut row = self.row(ui, label);
        if let Some(index) = widgets::combo(&mut row, &self.name, current, variants) {
            // Fields that both variants have, such as a radius, keep their values if they fit.
            let mut attempts = vec![json!({ variants[index]: FRESH })];
            if let (Field::Struct(_), Some((_, fields))) = (content, held) {
                attempts.insert(0, json!({ variants[index]: fields }));
            }
            self.complete(attempts);
        }
        let Some((_, held)) = held else { return };
        let indent = usize::from(!self.pointer.is_empty());
        self.depth += indent;
        self.inside(current, "", |form| match content {
            Field::Struct(_) if !form.has_widget(content, held) => form.members(ui, content, held),
            _ => {
                form.name += " value";
                form.value(ui, "value", content, held);
            }
        });
        self.depth -= indent;
    }
}

fn set_button(row: &mut Ui, text: &str, name: &str) -> bool {
    let button = Button::new(egui::RichText::new(text).weak())
        .right_text(icons::ADD)
        .min_size(row.available_size());
    let button = row.add(button).on_hover_text("Give it a value");
    button.accessible_name(format!("Set {name}")).clicked()
}

/// The type of a value whose `Deserialize` takes whatever comes, as far as its JSON tells.
fn guess(value: &Value) -> Field {
    match value {
        Value::Null => Field::Unit,
        Value::Bool(_) => Field::Bool,
        Value::Number(number) if number.is_f64() => Field::Float,
        Value::Number(_) => Field::Integer(i64::MIN, u64::MAX),
        Value::String(_) => Field::Text(""),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            Field::Tuple("", items.iter().map(guess).collect())
        }
        Value::Array(items) => Field::Tuple("", vec![Field::Any; items.len()]),
        Value::Object(map) => Field::Map(map.keys().map(|key| (key.clone(), Field::Any)).collect()),
    }
}

/// `max_speed` gives `Max speed`.
fn sentence(key: &str) -> String {
    let mut letters = key.chars().map(|c| if c == '_' { ' ' } else { c });
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
