//! Small widgets that the panels share.

use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, FontId, Key, Layout, Margin, Rect, Response, RichText, Role, Sense,
    TextEdit, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use crate::icons;
use crate::theme::{self, ROUND, ROW};

/// A square button that shows only an icon. Its name is its label and its tooltip.
pub(crate) struct IconButton<'a> {
    icon: &'a str,
    name: &'a str,
    keys: &'a str,
    lit: Option<Color32>,
    size: f32,
}

impl<'a> IconButton<'a> {
    pub(crate) fn new(icon: &'a str, name: &'a str) -> Self {
        Self {
            icon,
            name,
            keys: "",
            lit: None,
            size: ROW,
        }
    }

    pub(crate) fn keys(self, keys: &'a str) -> Self {
        Self { keys, ..self }
    }

    pub(crate) fn on(self, on: bool) -> Self {
        self.lit(on, theme::ACCENT)
    }

    pub(crate) fn lit(self, on: bool, color: Color32) -> Self {
        let lit = on.then_some(color);
        Self { lit, ..self }
    }

    pub(crate) fn large(self) -> Self {
        Self { size: 26.0, ..self }
    }
}

impl egui::Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        // It never takes the keyboard, or Space in a game would press it again.
        let (rect, response) = ui.allocate_exact_size(vec2(self.size, self.size), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, ui.is_enabled(), self.lit.is_some(), self.name)
        });
        let (fill, color) = match self.lit {
            Some(color) => (color.gamma_multiply(0.22), color),
            None if response.hovered() => (theme::HOVER, theme::STRONG),
            None => (Color32::TRANSPARENT, theme::TEXT),
        };
        ui.painter().rect_filled(rect, ROUND, fill);
        icon(ui, rect, self.icon, color);
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(self.name);
                if !self.keys.is_empty() {
                    ui.weak(self.keys);
                }
            });
        };
        response.on_hover_ui(tip).on_disabled_hover_ui(tip)
    }
}

pub(crate) fn icon(ui: &Ui, rect: Rect, icon: &str, color: Color32) {
    let at = rect.center();
    ui.painter()
        .text(at, Align2::CENTER_CENTER, icon, theme::icon(), color);
}

pub(crate) fn caret(ui: &Ui, rect: Rect, open: bool) {
    let caret = if open { icons::OPEN } else { icons::CLOSED };
    let (at, font) = (rect.center(), theme::small());
    ui.painter()
        .text(at, Align2::CENTER_CENTER, caret, font, theme::WEAK);
}

/// Paints one line of text from the left of `rect`. Returns whether it had to be cut short.
pub(crate) fn text(ui: &Ui, rect: Rect, text: &str, font: FontId, color: Color32) -> bool {
    let mut job = LayoutJob::simple_singleline(text.chars().take(400).collect(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    let elided = galley.elided;
    let at = pos2(rect.left(), rect.center().y - galley.size().y / 2.0);
    ui.painter().galley(at, galley, color);
    elided
}

/// A strip of a list, as wide as the panel.
pub(crate) fn list_row(ui: &mut Ui, label: &str, selected: bool, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, selected, label));
    if selected {
        ui.painter().rect_filled(rect, ROUND, theme::SELECTED);
    } else if response.contains_pointer() {
        ui.painter().rect_filled(rect, ROUND, theme::RAISED);
    }
    response
}

/// A row of a list with an icon and a name.
pub(crate) fn icon_row(ui: &mut Ui, symbol: &str, label: &str, selected: bool) -> Response {
    let response = list_row(ui, label, selected, Sense::CLICK | Sense::DRAG);
    let rect = response.rect;
    let (left, right) = rect.split_left_right_at_x(rect.left() + ROW + 4.0);
    icon(ui, left, symbol, theme::WEAK);
    text(ui, right, label, theme::body(), theme::TEXT);
    response
}

/// A `Ui` for widgets side by side in `rect`, which takes no room in its parent.
pub(crate) fn strip(ui: &mut Ui, rect: Rect) -> Ui {
    let layout = Layout::left_to_right(Align::Center);
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

/// Like [`strip`], but filled from the right.
pub(crate) fn strip_from_right(ui: &mut Ui, rect: Rect) -> Ui {
    let layout = Layout::right_to_left(Align::Center);
    ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
}

pub(crate) fn line_edit(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text)
        .margin(Margin::symmetric(6, 3))
        .desired_width(f32::INFINITY)
}

pub(crate) fn search(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    let edit = line_edit(text)
        .prefix(RichText::new(icons::SEARCH).color(theme::WEAK))
        .hint_text(RichText::new(name).color(theme::FAINT));
    let response = ui.add(edit).accessible_name(name);
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        text.clear();
    }
    response
}

/// A text field that gives its text once, on Enter or on losing the keyboard. Escape gives nothing.
pub(crate) fn committed_text(ui: &mut Ui, name: &str, value: &str) -> (Response, Option<String>) {
    abridged_text(ui, name, value, value)
}

/// The same, showing `short` until it is typed in.
pub(crate) fn abridged_text(
    ui: &mut Ui,
    name: &str,
    value: &str,
    short: &str,
) -> (Response, Option<String>) {
    let id = ui.make_persistent_id(name);
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let is_short = draft.is_none() && short != value;
    let mut text = draft.unwrap_or_else(|| short.to_owned());
    let response = ui.add(line_edit(&mut text).id(id)).accessible_name(name);
    if is_short {
        value.clone_into(&mut text);
    }
    // Unlike `Response::has_focus`, this holds while the window is in the background.
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return (response, None);
    }
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    let commit = response.lost_focus() && !cancelled && text != value;
    (response, commit.then_some(text))
}

/// What a panel shows when it has nothing to show.
pub(crate) fn placeholder(ui: &mut Ui, message: &str) {
    ui.add_space((ui.available_height() * 0.3).clamp(0.0, 40.0));
    ui.vertical_centered(|ui| ui.weak(message));
}

pub(crate) fn primary_button(text: &str) -> egui::Button<'_> {
    let text = RichText::new(text).font(theme::bold());
    egui::Button::new(text.color(theme::BACKDROP)).fill(theme::ACCENT)
}

/// Whether `text` holds `needle`, which is in lower case.
pub(crate) fn matches(text: &str, needle: &str) -> bool {
    if needle.is_ascii() {
        let mut windows = text.as_bytes().windows(needle.len().max(1));
        needle.is_empty() || windows.any(|part| part.eq_ignore_ascii_case(needle.as_bytes()))
    } else {
        text.to_lowercase().contains(needle)
    }
}

/// `1 entity`, `2 entities`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// Shows what is being dragged beside the pointer.
pub(crate) fn carried(ui: &Ui, icon: &str, name: &str) {
    let Some(pointer) = ui.ctx().pointer_interact_pos() else {
        return;
    };
    let layer = egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("carried"));
    let painter = ui.ctx().layer_painter(layer);
    let galley = painter.layout_no_wrap(format!("{icon}  {name}"), theme::body(), theme::STRONG);
    let rect = Rect::from_min_size(pointer + vec2(20.0, 12.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 4.0)), ROUND, theme::HOVER);
    painter.galley(rect.min, galley, theme::STRONG);
}

/// A dot that marks what was edited during the run.
pub(crate) fn run_mark(ui: &Ui, at: egui::Pos2, owner: egui::Id) {
    const MEANING: &str = "Changed during this run";
    ui.painter().circle_filled(at, 3.0, theme::AMBER);
    let rect = Rect::from_center_size(at, vec2(12.0, ROW));
    let response = ui.interact(rect, owner.with("run mark"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, MEANING));
    response.on_hover_text(MEANING);
}

/// A dash that marks a field in which the selected entities differ.
pub(crate) fn mixed_mark(ui: &Ui, at: egui::Pos2, owner: egui::Id, name: &str) {
    ui.painter()
        .hline(at.x - 3.5..=at.x + 3.5, at.y, (2.0, theme::ACCENT));
    let rect = Rect::from_center_size(at, vec2(12.0, ROW));
    let response = ui.interact(rect, owner.with("mixed mark"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{name} is mixed")));
    response.on_hover_text("The selected entities differ in this");
}

/// At most `most` characters, with an ellipsis for any more.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Gives a text field the keyboard, so that typing replaces its `text`.
pub(crate) fn focus_and_select(field: &Response, text: &str) {
    focus_and_select_part(field, 0..text.chars().count());
}

/// The same for some of its characters.
pub(crate) fn focus_and_select_part(field: &Response, part: std::ops::Range<usize>) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [part.start, part.end].map(CCursor::new);
    state
        .cursor
        .set_char_range(Some(CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
}

/// A checkbox with an edge, without which an empty one is hard to see.
pub(crate) fn checkbox(ui: &mut Ui, on: &mut bool, text: &str) -> Response {
    let edge = &mut ui.visuals_mut().widgets.inactive.bg_stroke.color;
    let usual = std::mem::replace(edge, theme::FAINT);
    let response = ui.checkbox(on, text);
    ui.visuals_mut().widgets.inactive.bg_stroke.color = usual;
    response
}

/// A drop-down as wide as its row. Gives the index of a newly chosen option.
pub(crate) fn combo(
    ui: &mut Ui,
    name: &str,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    let mut picked = None;
    let shown = egui::ComboBox::from_id_salt(name)
        .width(ui.available_width())
        .truncate()
        .icon(|ui, rect, _, _| caret(ui, rect, true))
        .selected_text(current)
        .show_ui(ui, |ui| {
            for (index, option) in options.iter().enumerate() {
                let selected = option.as_ref() == current;
                if ui.selectable_label(selected, option.as_ref()).clicked() && !selected {
                    picked = Some(index);
                }
            }
        });
    shown.response.accessible_name(name);
    picked
}

/// A framed message with a title in its colour.
pub(crate) fn banner<R>(
    ui: &mut Ui,
    color: Color32,
    title: String,
    body: impl FnOnce(&mut Ui) -> R,
) -> R {
    let frame = egui::Frame::popup(ui.style()).stroke((1.5, color));
    let shown = frame.inner_margin(12).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.label(RichText::new(&title).font(theme::bold()).color(color));
        // Several may show at once.
        ui.push_id(&title, body).inner
    });
    shown.inner
}

/// A row of widgets on a plate, in a corner of `over`.
pub(crate) fn floating(ui: &Ui, name: &str, corner: Align2, over: Rect, add: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(name))
        .order(egui::Order::Middle)
        .pivot(corner);
    area.fixed_pos(corner.pos_in_rect(&over.shrink(10.0)))
        .show(ui.ctx(), |ui| {
            let plate = egui::Frame::popup(ui.style()).inner_margin(Margin::symmetric(8, 4));
            plate.show(ui, |ui| ui.horizontal(add));
        });
}

/// Paints an icon and a name, and after those a faint note such as its folder, if there is room.
pub(crate) fn name_in_row(
    ui: &Ui,
    row: Rect,
    (symbol, color): (&str, Color32),
    (note, name): (&str, &str),
) {
    let (left, right) = row.split_left_right_at_x(row.left() + ROW + 2.0);
    icon(ui, left, symbol, color);
    text(ui, right, name, theme::body(), theme::TEXT);
    let named = ui
        .painter()
        .layout_no_wrap(name.into(), theme::body(), theme::TEXT);
    let rest = right.with_min_x(right.left() + named.size().x + 8.0);
    if rest.width() > 30.0 {
        text(ui, rest, note, theme::small(), theme::FAINT);
    }
}
