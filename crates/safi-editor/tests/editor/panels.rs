use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use egui::{Key, ScrollArea, Slider, Ui, vec2};
use safi_core::{Edit, Mode, Transform};
use safi_editor::{DockPlace, EditorContext, EditorExt, Panel, PanelInfo, SceneEdit};
use tempfile::tempdir;

use crate::rig::{CTRL, Host, Rig};

struct Lift(PanelInfo);

fn lift(place: DockPlace) -> Lift {
    Lift(PanelInfo::new("test/lift", "Lift").place(place))
}

impl Panel for Lift {
    fn info(&self) -> PanelInfo {
        self.0.clone()
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        if ui.button("Take all").clicked() {
            let all: Vec<_> = cx.world().entities().collect();
            cx.select(all);
        }
        if ui.button("Hold").clicked() {
            cx.send(Edit::SetMode(Mode::Paused));
            cx.show_panel("Log");
            cx.show_panel("test/none");
        }
        let Some(&entity) = cx.selection().last() else {
            return;
        };
        if ui.button(format!("Scrap {}", cx.name_of(entity))).clicked() {
            cx.edit("Scrap", [SceneEdit::Delete(vec![entity])]);
        }
        let mut pose = *cx.world().get::<Transform>(entity).unwrap();
        let height = Slider::new(&mut pose.position.y, 0.0..=10.0).show_value(false);
        if ui.add(height).accessible_name("Height").changed() {
            cx.set(ui, entity, &pose);
        }
    }
}

fn start(panel: Option<Lift>, file: &Path) -> Rig {
    let mut host = Host::new();
    host.editor.remember_layout_in(file);
    if let Some(panel) = panel {
        host.engine.add_panel(panel).unwrap();
    }
    host.start()
}

fn is_beside(rig: &Rig, one: &str, other: &str) -> bool {
    let apart = rig.at(one) - rig.at(other);
    apart.y == 0.0 && apart.x.abs() < 100.0
}

#[test]
fn a_panel_reads_selects_and_makes_edits_that_undo() {
    let mut host = Host::new();
    let cube = host.spawn("Cube", Transform::IDENTITY);
    host.engine.add_panel(lift(DockPlace::Right)).unwrap();
    let mut rig = host.start();
    assert!(!rig.shows("Take all"), "it starts behind the Inspector");
    rig.click("Lift panel");
    rig.click("Take all");
    assert_eq!(rig.selection(), [cube]);

    let slider = rig.at("Height");
    rig.drag(slider, slider + vec2(200.0, 0.0));
    assert_eq!(rig.get::<Transform>(cube).position.y, 10.0);
    rig.click("Scrap Cube");
    assert_eq!(rig.find("Cube"), None);
    assert_eq!(rig.host().document.undo_label(), Some("Scrap"));
    rig.press(CTRL, Key::Z);
    rig.press(CTRL, Key::Z);
    let cube = rig.find("Cube").unwrap();
    assert_eq!(rig.get::<Transform>(cube), Transform::IDENTITY);
    assert_eq!(rig.host().document.undo_label(), None);

    rig.click("Hold");
    assert_eq!(rig.host().engine.mode(), Mode::Paused);
    assert!(rig.shows("Filter messages") && rig.shows("no panel `test/none`"));
}

#[test]
fn a_closed_panel_opens_from_the_view_menu_in_its_place() {
    let folder = tempdir().unwrap();
    let closed = Lift(lift(DockPlace::Bottom).0.starts_open(false));
    let mut rig = start(Some(closed), &folder.path().join("layout.json"));
    assert!(!rig.shows("Lift panel"));
    rig.click("View");
    rig.click("Show Lift");
    assert!(rig.shows("Take all") && is_beside(&rig, "Lift panel", "Log panel"));
}

#[test]
fn a_panel_keeps_its_place_even_through_a_run_without_it() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    start(Some(lift(DockPlace::Bottom)), &file).click("Lift panel");

    let mut rig = start(None, &file);
    assert!(rig.shows("lacks this panel") && rig.shows("layout.json"));
    rig.click("Show the grid");

    let mut rig = start(Some(lift(DockPlace::Left)), &file);
    assert!(!rig.draw_list().grid && !rig.shows("layout.json"));
    assert!(rig.shows("Take all") && is_beside(&rig, "Lift panel", "Log panel"));
    rig.click("View");
    rig.click("Reset layout");
    assert!(is_beside(&rig, "Lift panel", "Hierarchy panel"));
}

#[test]
fn a_panel_that_the_user_closed_stays_closed() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    let mut rig = start(Some(lift(DockPlace::Right)), &file);
    rig.node("Lift panel").click_secondary();
    rig.settle();
    rig.click("Close");
    assert!(!start(Some(lift(DockPlace::Right)), &file).shows("Lift panel"));
}

#[test]
fn a_layout_from_the_first_release_opens_as_it_was_and_gains_new_panels() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    let text = r#"{"version": 1, "settings": {"tool": "Rotate", "snap_metres": 0.25, "grid": false},
        "layout": {"beside": [0.5, [{"tabs": [["Viewport"], 0]}, {"tabs": [["Inspector", "Log"], 1]}]]}}"#;
    fs::write(&file, text).unwrap();
    let rig = start(Some(lift(DockPlace::Left)), &file);
    assert!(rig.shows("Filter messages") && !rig.draw_list().grid);
    assert!(!rig.shows("Hierarchy panel") && !rig.shows("layout.json"));
    assert!(
        is_beside(&rig, "Lift panel", "Step panel") && is_beside(&rig, "Step panel", "Log panel")
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn a_layout_that_is_split_too_deeply_is_refused() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    let layout = (0..35).fold(r#"{"tabs": [["Viewport"], 0]}"#.to_owned(), |inner, n| {
        format!(r#"{{"above": [0.5, [{{"tabs": [["{n}"], 0]}}, {inner}]]}}"#)
    });
    let text = format!(r#"{{"version": 1, "settings": {{}}, "layout": {layout}}}"#);
    fs::write(&file, text).unwrap();
    let rig = start(None, &file);
    assert!(rig.shows("more than 16 deep") && rig.shows("Hierarchy panel"));
}

#[test]
fn a_layout_from_a_later_version_is_refused_and_left_as_it_is() {
    let folder = tempdir().unwrap();
    let (file, text) = (folder.path().join("layout.json"), r#"{"version": 99}"#);
    fs::write(&file, text).unwrap();
    let mut rig = start(Some(lift(DockPlace::Right)), &file);
    assert!(rig.shows("its version is 99") && rig.shows("Hierarchy panel"));
    rig.key(egui::Key::Y);
    drop(rig);
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn an_id_cannot_be_taken_twice() {
    let mut engine = Host::new().engine;
    engine.add_panel(lift(DockPlace::Left)).unwrap();
    for id in ["test/lift", "Viewport"] {
        let error = engine.add_panel(Lift(PanelInfo::new(id, "Mine")));
        assert!(error.unwrap_err().to_string().contains(&format!("`{id}`")));
    }
}

#[test]
fn a_panel_that_panics_shows_why_and_loses_no_work() {
    struct Fragile(Rc<Cell<u32>>);

    impl Panel for Fragile {
        fn info(&self) -> PanelInfo {
            PanelInfo::new("test/fragile", "Fragile").place(DockPlace::Left)
        }

        fn ui(&mut self, ui: &mut Ui, _: &mut EditorContext) {
            self.0.set(self.0.get() + 1);
            ScrollArea::vertical().show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label("Half");
                    assert!(self.0.get() > 1, "out of glue");
                    ui.label("Whole");
                })
            });
        }
    }

    let (mut host, calls) = (Host::new(), Rc::new(Cell::new(0)));
    host.may_panic = true;
    let cube = host.spawn("Cube", Transform::IDENTITY);
    host.editor.select([cube]);
    host.engine.add_panel(Fragile(calls.clone())).unwrap();
    let mut rig = host.start();
    rig.fill("Transform position x", "4");
    rig.click("Fragile panel");
    assert!(rig.shows("The Fragile panel panicked: out of glue"));
    assert_eq!(calls.get(), 1);
    rig.fill("Transform position y", "5");
    rig.press(CTRL, Key::Z);
    assert_eq!(rig.get::<Transform>(cube), Transform::at(4.0, 0.0, 0.0));
    rig.click("Try again");
    assert!(rig.shows("Whole"));
}
