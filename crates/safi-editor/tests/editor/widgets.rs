use egui::{ComboBox, DragValue, Key, Slider, vec2};
use safi_core::Engine;
use safi_core::ecs::{Component, Entity};
use safi_editor::EditorExt;
use serde::{Deserialize, Serialize};

use crate::rig::{CTRL, Host, Rig};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Range {
    min: f32,
    max: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count {
    min: u32,
    max: u32,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Fan {
    power: f32,
    blades: u8,
    limit: Option<f32>,
    gusts: Vec<Range>,
    count: Count,
}

fn fan(power: f32, blades: u8) -> Fan {
    Fan {
        power,
        blades,
        ..Fan::default()
    }
}

fn with<const N: usize>(fans: [Fan; N], add: impl FnOnce(&mut Engine)) -> (Rig, [Entity; N]) {
    let mut host = Host::new();
    add(&mut host.engine);
    let entities = fans.map(|fan| host.spawn("Thing", fan));
    host.editor.select(entities);
    (host.start(), entities)
}

fn power_slider(engine: &mut Engine) {
    let added = engine.add_field_widget::<Fan, f32>("power", |ui, power, _| {
        ui.add(Slider::new(power, 0.0..=10.0).show_value(false));
    });
    added.unwrap();
}

#[test]
fn a_drag_in_a_field_widget_reaches_all_selected_as_one_undo() {
    let before = [fan(1.0, 3), fan(2.0, 4)];
    let (mut rig, fans) = with(before.clone(), power_slider);
    let slider = rig.at("Fan power");
    rig.drag(slider, slider + vec2(100.0, 60.0));
    assert_eq!(
        fans.map(|e| rig.get::<Fan>(e)),
        [fan(10.0, 3), fan(10.0, 4)]
    );
    rig.press(CTRL, Key::Z);
    assert_eq!(fans.map(|e| rig.get::<Fan>(e)), before);
    assert_eq!(rig.host().document.undo_label(), None);
}

#[test]
fn a_widget_that_clamps_makes_no_edit_by_being_shown() {
    let (mut rig, [entity]) = with([fan(99.0, 3)], power_slider);
    rig.hover(rig.at("Fan power"));
    rig.fill("Fan blades", "5");
    assert_eq!(rig.get::<Fan>(entity), fan(99.0, 5));
}

#[test]
fn a_component_widget_changes_only_what_it_touched_as_one_undo() {
    let mut before = [fan(1.0, 3), fan(2.0, 4)];
    before[0].count.max = 7;
    let (mut rig, fans) = with(before.clone(), |engine| {
        engine.add_component_widget::<Fan>(|ui, fan, cx| {
            if cx.row(ui, "preset", |ui| ui.button("Storm").clicked()) {
                (fan.power, fan.count.min) = (9.0, 2);
            }
            cx.field(ui, "blades");
            cx.field(ui, "bladez");
        });
    });
    assert!(!rig.shows("Fan power") && rig.shows("Fan has no field `bladez`"));
    rig.click("Storm");
    let now = fans.map(|e| rig.get::<Fan>(e));
    let now = now.map(|fan| (fan.power, fan.blades, fan.count.min, fan.count.max));
    assert_eq!(now, [(9.0, 3, 2, 7), (9.0, 4, 2, 0)]);
    rig.press(CTRL, Key::Z);
    assert_eq!(fans.map(|e| rig.get::<Fan>(e)), before);
    rig.fill("Fan blades", "6");
    assert_eq!(fans.map(|e| rig.get::<Fan>(e).blades), [6, 6]);
}

#[test]
fn a_component_widget_edits_a_singleton() {
    let mut host = Host::new();
    host.engine.world_mut().set_singleton(fan(1.0, 3));
    host.engine.add_component_widget::<Fan>(|ui, fan, cx| {
        if cx.entity().is_none() && ui.button("Double").clicked() {
            fan.power *= 2.0;
        }
        cx.fields(ui);
    });
    let mut rig = host.start();
    rig.click("Fan component");
    rig.click("Double");
    rig.fill("Fan blades", "5");
    assert_eq!(rig.world().singleton(), Some(&fan(2.0, 5)));
}

#[test]
fn a_type_widget_shows_inside_lists_and_not_for_a_similar_type() {
    let (mut rig, [entity]) = with([fan(1.0, 3)], |engine| {
        let added = engine.add_type_widget::<Range>(|ui, range, _| {
            ui.add(DragValue::new(&mut range.max).update_while_editing(false));
            ui.label("A second line");
        });
        added.unwrap();
    });
    assert!(rig.shows("Fan count min") && !rig.shows("A second line"));
    rig.click("Add to Fan gusts");
    assert!(rig.node("A second line").rect().bottom() <= rig.node("Fan count").rect().top());
    rig.fill("Fan gusts 0", "4.5");
    assert_eq!(rig.get::<Fan>(entity).gusts, [Range { min: 1.0, max: 4.5 }]);
    rig.click("Remove Fan gusts 0");
    assert_eq!(rig.get::<Fan>(entity).gusts, []);
}

#[test]
fn a_widget_for_an_options_content_works_through_its_popup() {
    let (mut rig, [entity]) = with([fan(1.0, 3)], |engine| {
        let added = engine.add_field_widget::<Fan, f32>("limit", |ui, limit, _| {
            ComboBox::from_id_salt("limit").show_ui(ui, |ui| {
                ui.selectable_value(limit, 5.0, "Low");
                ui.selectable_value(limit, 50.0, "High");
            });
        });
        added.unwrap();
    });
    rig.click("Set Fan limit");
    rig.click("Fan limit");
    rig.0.run_steps(10);
    rig.click("High");
    assert_eq!(rig.get::<Fan>(entity).limit, Some(50.0));
    rig.click("Unset Fan limit");
    assert_eq!(rig.get::<Fan>(entity).limit, None);
}

#[test]
fn a_widget_that_panics_or_does_not_fit_gives_way_to_the_usual_row() {
    let (mut rig, [entity]) = with([fan(1.0, 3)], |engine| {
        engine
            .add_field_widget::<Fan, f32>("power", |_, _, _| panic!("no wind"))
            .unwrap();
        engine
            .add_field_widget::<Fan, String>("blades", |_, _, _| {})
            .unwrap();
    });
    assert!(rig.shows("The widget for Fan power panicked: no wind"));
    assert!(rig.shows("Fan blades does not fit its widget"));
    rig.fill("Fan power", "2");
    rig.fill("Fan blades", "4");
    assert_eq!(rig.get::<Fan>(entity), fan(2.0, 4));
}

#[test]
fn an_unknown_field_or_a_type_that_cannot_be_recognised_is_refused() {
    #[derive(Serialize, Deserialize)]
    struct Metres(f32);
    #[derive(Serialize, Deserialize)]
    struct Wrapped(Range);
    #[derive(Serialize, Deserialize)]
    struct Tag(String);

    let mut engine = Engine::new();
    let error = engine.add_field_widget::<Fan, f32>("powr", |_, _, _| {});
    assert!(error.unwrap_err().to_string().contains("no field `powr`"));
    let error = engine.add_type_widget::<Metres>(|_, _, _| {}).unwrap_err();
    assert!(error.to_string().contains("Metres"), "{error}");
    assert!(engine.add_type_widget::<Wrapped>(|_, _, _| {}).is_err());
    assert!(engine.add_type_widget::<Tag>(|_, _, _| {}).is_ok());
}
