//! Lists, tuples and maps.

use egui::Ui;
use safi_core::ecs::{FRESH, Field};
use serde_json::{Map, Value};

use super::Form;
use crate::{icons, widgets};

/// How many items show at a time.
const PAGE: usize = 50;

impl Form<'_> {
    pub(super) fn items(&mut self, ui: &mut Ui, items: &[Field], value: &Value) {
        for index in self.page(ui, items.len()) {
            self.member(ui, &index.to_string(), &items[index], &value[index]);
        }
    }

    /// Which of `count` items to show, with a row to turn the page if they are many.
    fn page(&mut self, ui: &mut Ui, count: usize) -> std::ops::Range<usize> {
        if count <= PAGE {
            return 0..count;
        }
        let id = ui.make_persistent_id((&self.pointer, "page"));
        let mut first: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        let from = egui::DragValue::new(&mut first).range(0..=count - PAGE);
        let name = format!("{} from", self.name);
        self.row(ui, "show from").add(from).accessible_name(name);
        ui.data_mut(|data| data.insert_temp(id, first));
        first..first + PAGE
    }

    pub(super) fn list(&mut self, ui: &mut Ui, label: &str, items: &[Field], value: &Value) {
        let values = || value.as_array().cloned().unwrap_or_default();
        let mut open = false;
        let add = self.with_extra(icons::ADD, "Add to", |form| {
            let mut row;
            (open, row) = form.group(ui, label, items.len() <= 8);
            row.weak(widgets::count(items.len(), "item", "items"));
        });
        if add {
            let mut values = values();
            values.push(values.last().cloned().unwrap_or(FRESH.into()));
            self.complete(vec![values.into()]);
        }
        if !open {
            return;
        }
        self.depth += 1;
        for index in self.page(ui, items.len()) {
            let key = index.to_string();
            let mut raise = false;
            let remove = self.with_extra(icons::CLOSE, "Remove", |form| {
                raise = form.with_extra(icons::UP, "Move up", |form| {
                    form.member(ui, &key, &items[index], &value[index]);
                });
            });
            if remove {
                let mut values = values();
                values.remove(index);
                self.set(values);
            } else if raise && index > 0 {
                let mut values = values();
                values.swap(index - 1, index);
                self.set(values);
            }
        }
        self.depth -= 1;
    }

    pub(super) fn entries_in_group(
        &mut self,
        ui: &mut Ui,
        label: &str,
        entries: &[(String, Field)],
        value: &Value,
    ) {
        let whole = self.pointer.is_empty();
        if whole || self.group(ui, label, true).0 {
            self.depth += usize::from(!whole);
            for (key, field) in &entries[self.page(ui, entries.len())] {
                self.member(ui, key, field, &value[key]);
            }
            self.depth -= usize::from(!whole);
        }
    }

    /// A map's entries, each with a button that removes it.
    pub(crate) fn entries(&mut self, ui: &mut Ui, entries: &[(String, Field)], value: &Value) {
        for (key, field) in &entries[self.page(ui, entries.len())] {
            let show = |form: &mut Self| form.member(ui, key, field, &value[key]);
            if self.with_extra(icons::CLOSE, "Remove", show) {
                let mut object: Map<_, _> = value.as_object().cloned().unwrap_or_default();
                object.shift_remove(key);
                self.set(object);
            }
        }
    }

    pub(super) fn map(
        &mut self,
        ui: &mut Ui,
        label: &str,
        entries: &[(String, Field)],
        value: &Value,
    ) {
        let object = || value.as_object().cloned().unwrap_or_default();
        let (open, mut row) = self.group(ui, label, entries.len() <= 8);
        row.weak(widgets::count(entries.len(), "entry", "entries"));
        if !open {
            return;
        }
        self.depth += 1;
        self.entries(ui, entries, value);
        let mut row = self.row(ui, "new key");
        let name = format!("{} new key", self.name);
        if let (_, Some(key)) = widgets::committed_text(&mut row, &name, "") {
            let mut object = object();
            object.entry(key).or_insert(FRESH.into());
            self.complete(vec![object.into()]);
        }
        self.depth -= 1;
    }
}
