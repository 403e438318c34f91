//! The toolbar along the top and the status bar along the bottom.

use egui::{
    Align2, Frame, Margin, MenuBar, Panel, ProgressBar, Rect, RichText, Role, Sense, Ui,
    WidgetInfo, vec2,
};
use safi_core::store::AssetStore;
use safi_core::{Edit, ModeKey};

use crate::command::Command;
use crate::context::EditorContext;
use crate::log::Level;
use crate::menus::{self, items};
use crate::panel_info::{LOG, SHORTCUTS};
use crate::status::Status;
use crate::{icons, theme, widgets};

const SPEEDS: [f64; 8] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const CONTROLS_WIDTH: f32 = 290.0;

pub(crate) fn toolbar(ui: &mut Ui, cx: &mut EditorContext, title: &str) {
    let frame = Frame::NONE
        .fill(theme::BACKDROP)
        .inner_margin(Margin::symmetric(8, 5));
    let panel = Panel::top("toolbar").frame(frame).exact_size(40.0);
    panel.show_separator_line(false).show(ui, |ui| {
        let whole = ui.max_rect();
        let left = &mut widgets::strip(ui, whole.shrink2(vec2(0.0, 4.0)));
        let menus_end = MenuBar::new().ui(left, |ui| menu_bar(ui, cx)).inner;
        let start = (whole.center().x - CONTROLS_WIDTH / 2.0).max(menus_end + 8.0);
        let middle = &mut widgets::strip(ui, whole.with_min_x(start));
        controls(middle, cx);
        let rest = whole.with_min_x(middle.min_rect().right() + 12.0);
        let right = &mut widgets::strip_from_right(ui, rest);
        right.shrink_clip_rect(rest);
        right.spacing_mut().item_spacing.x = 2.0;
        Command::Redo.button(right, cx, icons::REDO, |button| button.large());
        Command::Undo.button(right, cx, icons::UNDO, |button| button.large());
        right.add_space(10.0);
        let name = right.add(egui::Label::new(RichText::new(title).weak()).truncate());
        name.on_hover_text(match cx.document.path() {
            Some(path) => path.display().to_string(),
            None => "Not saved to a file yet".into(),
        });
    });
}

/// Gives the x at which they end.
fn menu_bar(ui: &mut Ui, cx: &mut EditorContext) -> f32 {
    ui.spacing_mut().button_padding.x = 8.0;
    ui.spacing_mut().item_spacing.x = 0.0;
    let mut menu = |title: &str, fill: &dyn Fn(&mut Ui, &mut EditorContext)| {
        ui.menu_button(title, |ui| {
            ui.set_min_width(200.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 8.0;
            fill(ui, cx);
        });
    };
    use Command as C;
    menu("File", &|ui, cx| {
        let last = [C::Restart, C::Quit];
        let last = &last[usize::from(cx.live.is_none())..];
        items(
            ui,
            cx,
            &[
                &[C::New, C::Open],
                &[C::OpenTab, C::NextTab, C::CloseTab],
                &[C::Save, C::SaveAs],
                last,
            ],
        );
    });
    menu("Edit", &|ui, cx| {
        let clipboard = [C::Cut, C::Copy, C::Paste(None), C::Duplicate];
        let selection = [C::SelectAll, C::SelectNone];
        items(
            ui,
            cx,
            &[
                &[C::Undo, C::Redo],
                &clipboard,
                &[C::Rename, C::Delete],
                &selection,
            ],
        );
    });
    menu("Create", &|ui, cx| menus::create(ui, cx, false));
    menu("Arrange", &|ui, cx| {
        menus::arrange_items(ui, cx);
        ui.separator();
        menus::prefab_items(ui, cx);
    });
    menu("View", &|ui, cx| {
        menus::view_items(ui, cx);
        ui.separator();
        for panel in cx.panels {
            let button = ui.button(format!("{}   {}", panel.icon, panel.title));
            let name = format!("Show {}", panel.title);
            if button.accessible_name(name).clicked() {
                cx.show_panel(&panel.id);
            }
        }
        ui.separator();
        C::ResetLayout.menu_item(ui, cx);
    });
    menu("Help", &|ui, cx| {
        items(ui, cx, &[&[C::Palette, C::Show(SHORTCUTS.into())]])
    });
    ui.cursor().left()
}

fn controls(ui: &mut Ui, cx: &mut EditorContext) {
    let status = cx.status;
    let (icon, name, color) = status.look();
    let frame = Frame::NONE
        .fill(theme::PANEL)
        .corner_radius(6)
        .inner_margin(2);
    frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (playing, paused) = (status == Status::Playing, status == Status::Paused);
        Command::Mode(ModeKey::Play).button(ui, cx, icons::PLAY, |button| {
            button.large().lit(playing, color)
        });
        Command::Mode(ModeKey::Pause).button(ui, cx, icons::PAUSE, |button| {
            button.large().lit(paused, color)
        });
        Command::Mode(ModeKey::Step).button(ui, cx, icons::STEP, |button| button.large());
        Command::Mode(ModeKey::Stop).button(ui, cx, icons::STOP, |button| button.large());
    });

    let scale = cx.engine.clock().scale();
    let times = |scale: f64| match SPEEDS.contains(&scale) && scale < 1.0 {
        true => format!("1/{}×", 1.0 / scale),
        false => format!("{}×", (scale * 100.0).round() / 100.0),
    };
    let text = RichText::new(times(scale)).color(if scale == 1.0 {
        theme::TEXT
    } else {
        theme::AMBER
    });
    let button = egui::Button::new(text)
        .fill(theme::PANEL)
        .corner_radius(6)
        .sense(Sense::CLICK);
    let speed = ui.add_sized([52.0, 30.0], button).accessible_name("Speed");
    egui::Popup::menu(&speed.on_hover_text("The speed of game time")).show(|ui| {
        for choice in SPEEDS {
            if ui
                .selectable_label(choice == scale, times(choice))
                .clicked()
            {
                cx.send(Edit::SetScale(choice));
            }
        }
    });

    let (rect, badge) = ui.allocate_exact_size(vec2(104.0, 30.0), Sense::hover());
    badge.widget_info(|| WidgetInfo::labeled(Role::Status, true, format!("Mode: {name}")));
    let (fill, ink) = match status {
        Status::Editing => (theme::PANEL, theme::TEXT),
        _ => (color, theme::BACKDROP),
    };
    ui.painter().rect_filled(rect, 6.0, fill);
    let text = format!("{icon}  {name}");
    (ui.painter()).text(
        rect.center(),
        Align2::CENTER_CENTER,
        text,
        theme::bold(),
        ink,
    );
    badge.on_hover_text(status.advice());
}

pub(crate) fn status(ui: &mut Ui, cx: &mut EditorContext, frames_per_second: Option<f32>) {
    let frame = Frame::NONE
        .fill(theme::BACKDROP)
        .inner_margin(Margin::symmetric(10, 1));
    let panel = Panel::bottom("status").frame(frame).exact_size(24.0);
    panel.show_separator_line(false).show(ui, |ui| {
        ui.style_mut().override_font_id = Some(theme::small());
        let whole = ui.max_rect();
        let right = &mut widgets::strip_from_right(ui, whole);
        // A fixed width keeps the rest of the bar still.
        let rate = frames_per_second.map(|rate| format!("{:.0} fps", rate.min(9999.0)));
        let rate = RichText::new(rate.unwrap_or_default()).weak();
        right.add_sized([54.0, 20.0], egui::Label::new(rate));
        right.weak(widgets::count(
            cx.world().entity_count(),
            "entity",
            "entities",
        ));
        problems(right, cx);
        loading(right, cx);
        cx.live.inspect(|live| _ = right.label(live.summary()));

        let rest: Rect = whole.with_max_x(right.min_rect().left() - 8.0);
        let left = &mut widgets::strip(ui, rest);
        left.shrink_clip_rect(rest);
        left.colored_label(cx.status.look().2, cx.status.advice());
        let changes = cx.document.run_changes().len();
        if changes > 0 && cx.status.in_run() {
            let count = widgets::count(changes, "change", "changes");
            left.colored_label(theme::AMBER, format!("•  {count} in this run"));
        }
    });
}

fn problems(ui: &mut Ui, cx: &mut EditorContext) {
    for level in [Level::Error, Level::Warning] {
        let count = cx
            .log
            .lock()
            .list
            .iter()
            .filter(|m| m.level == level)
            .count();
        let (icon, color) = level.look();
        let text = RichText::new(format!("{icon} {count}")).color(color);
        if count > 0
            && ui
                .add(egui::Button::new(text).frame(false))
                .on_hover_text("Open the log")
                .clicked()
        {
            cx.show_panel(LOG);
        }
    }
}

fn loading(ui: &mut Ui, cx: &EditorContext) {
    let loads = cx.world().singleton().map(AssetStore::loading);
    let loads = loads.unwrap_or_default();
    let name = match &loads[..] {
        [] => return,
        [(path, _)] => widgets::shortened(path.as_str().rsplit('/').next().unwrap_or_default(), 40),
        many => format!("{} files", many.len()),
    };
    let done = loads.iter().map(|(_, share)| share).sum::<f32>() / loads.len() as f32;
    let bar = ProgressBar::new(done)
        .desired_width(140.0)
        .desired_height(6.0);
    ui.scope(|ui| {
        ui.visuals_mut().extreme_bg_color = theme::RAISED;
        ui.add(bar.fill(theme::ACCENT));
    });
    ui.label(format!("Loading {name}"));
}
