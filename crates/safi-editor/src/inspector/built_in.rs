//! The Inspector's own widgets.

use std::cell::RefCell;
use std::rc::Rc;

use egui::Ui;
use safi_core::ecs::Field;
use safi_visual::{LoadedModel, ModelData};

use super::form::{Form, Part, Subject, Widget};
use super::preview::Preview;
use super::{animator, color, layers, numbers, references};
use crate::status::Status;
use crate::widgets;

/// Later ones are tried first, so the more special come last.
pub(super) fn widgets(preview: Rc<RefCell<Preview>>) -> Vec<Rc<Widget>> {
    let all = [
        for_type(
            |part| matches!(part.field, Field::Integer(..) | Field::Float),
            |form, ui, part| numbers::single(form, ui, part.label, part.field, part.value),
        ),
        for_type(
            |part| matches!(part.field, Field::Tuple(_, items) if numbers::is_vector(items)),
            |form, ui, part| {
                if let Field::Tuple(_, items) = part.field {
                    numbers::vector(form, ui, part.label, items, part.value);
                }
            },
        ),
        for_type(
            |part| matches!(part.field, Field::Tuple("Quat" | "DQuat", _)),
            |form, ui, part| numbers::rotation(form, ui, part.label, part.value),
        ),
        for_type(
            |part| color::is_color(part.label, part.field),
            |form, ui, part| color::show(form, ui, part.label, part.value),
        ),
        for_type(
            |part| *part.field == Field::Text("AssetPath"),
            |form, ui, part| references::asset(form, ui, part.label, part.value),
        ),
        for_type(
            // A link to nothing is `null` too, so an option around one adds nothing to choose.
            |part| match part.field {
                Field::Option(content) => **content == Field::Link,
                field => *field == Field::Link,
            },
            |form, ui, part| references::link(form, ui, part.label, part.value),
        ),
        Widget {
            whole: false,
            fits: Box::new(|form, _| {
                (form.subject.component, form.pointer()) == ("AnimationPlayer", "/clip")
            }),
            show: Box::new(clip_menu),
        },
        Widget {
            whole: false,
            fits: Box::new(|form, _| layers::is_a_set(form)),
            show: Box::new(layers::show),
        },
        Widget {
            whole: true,
            fits: Box::new(|form, _| form.subject.component == "safi.Animator"),
            show: Box::new(animator::show),
        },
        Widget {
            whole: true,
            fits: Box::new(|form, _| form.subject.component == "safi.ModelMaterials"),
            // Its keys come from the model, so none is typed.
            show: Box::new(|form, ui, part| {
                if let Field::Map(entries) = part.field {
                    form.entries(ui, entries, part.value);
                }
                true
            }),
        },
        Widget {
            whole: true,
            fits: Box::new(|form, _| form.subject.component == "safi.NavAgent"),
            show: Box::new(agent),
        },
        Widget {
            whole: true,
            fits: Box::new(|form, _| {
                let still = matches!(form.subject.status, Status::Editing | Status::Frozen);
                still && form.subject.component == "Model"
            }),
            show: Box::new(move |form, ui, part| {
                form.fields(ui, part.field, part.value);
                if let Some((entity, model)) = form.subject.entity.zip(model(form.subject)) {
                    preview.borrow_mut().show(ui, form, entity, model);
                }
                true
            }),
        },
    ];
    all.map(Rc::new).into()
}

fn for_type(fits: fn(Part) -> bool, show: fn(&mut Form, &mut Ui, Part)) -> Widget {
    Widget {
        whole: false,
        fits: Box::new(move |_, part| fits(part)),
        show: Box::new(move |form, ui, part| {
            show(form, ui, part);
            true
        }),
    }
}

/// Shows an agent's status in place of all that it keeps of its way.
fn agent(form: &mut Form, ui: &mut Ui, part: Part) -> bool {
    let Field::Struct(fields) = part.field else {
        return false;
    };
    for (key, field) in fields.iter().filter(|own| own.0 != "progress") {
        form.struct_field(ui, key, field.as_ref(), part.value);
    }
    let status = &part.value["progress"]["status"];
    let text = status.as_str().map_or_else(
        || {
            format!(
                "Failed: {}",
                status["Failed"].as_str().unwrap_or("BadSettings")
            )
        },
        String::from,
    );
    form.row(ui, "status").label(text);
    true
}

fn model(subject: Subject<'_>) -> Option<&ModelData> {
    Some(subject.world.get::<LoadedModel>(subject.entity?)?.data())
}

/// Offers the clips of the entity's model, if it has any.
fn clip_menu(form: &mut Form, ui: &mut Ui, part: Part) -> bool {
    let clips = model(form.subject)
        .into_iter()
        .flat_map(|model| &model.clips);
    let names: Vec<_> = clips.map(|clip| clip.name()).collect();
    let (Some(first), Some(text)) = (names.first(), part.value.as_str()) else {
        return false;
    };
    let shown = if text.is_empty() { first } else { text };
    let mut row = form.row(ui, part.label);
    if let Some(index) = widgets::combo(&mut row, form.name(), shown, &names) {
        form.set(names[index]);
    }
    true
}
