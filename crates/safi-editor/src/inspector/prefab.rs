//! What the Inspector says of prefabs' parts and their overrides.

use egui::{Sense, Ui};
use safi_core::Generated;
use safi_core::ecs::{Entity, Owner, World};
use safi_document::SceneEdit;
use safi_level::{OVERRIDES, Overrides, Prefab, authored_id, locate_part, stores_singleton};

use crate::arrange::set;
use crate::command::Command;
use crate::context::EditorContext;
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};
use crate::{icons, looks};

const MAX_LISTED: usize = 50;

/// The instance that saves this entity's changes, if it is a prefab's part.
fn saving_instance(world: &World, entity: Entity) -> Option<Entity> {
    let (instance, _) = locate_part(world, entity)?;
    authored_id(world, instance).is_ok().then_some(instance)
}

/// The names of a part's components that its instance overrides.
fn overridden(world: &World, part: Entity) -> impl Iterator<Item = &str> {
    let of = move |instance| {
        let all = world
            .get::<Overrides>(instance)
            .into_iter()
            .flat_map(Overrides::parts);
        let own = all.filter(move |(key, _)| Prefab::part(world, instance, key) == Some(part));
        own.flat_map(|(_, components)| components)
    };
    locate_part(world, part)
        .into_iter()
        .flat_map(move |(instance, _)| of(instance))
}

/// A word for a component's title bar.
pub(super) fn note_on(world: &World, owner: Owner, component: &str) -> Option<&'static str> {
    match owner {
        Owner::Entity(part) => overridden(world, part)
            .any(|name| name == component)
            .then_some("overridden"),
        Owner::World => stores_singleton(world, component).then_some("in the scene"),
    }
}

/// A line under the entity's name that says where it comes from, with a way to revert it.
pub(super) fn origin(ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
    let world = cx.world();
    let (text, can_revert) = match (
        saving_instance(world, entity),
        world.get::<Overrides>(entity),
    ) {
        (Some(instance), _) => {
            let text = format!("Part of {}", looks::name(world, instance));
            (text, overridden(world, entity).next().is_some())
        }
        _ if world.has::<Generated>(entity) => (
            "Made by code: changes to it are not saved.".to_owned(),
            false,
        ),
        (None, Some(overrides)) => match overrides.parts().count() {
            1 => ("1 part differs from the prefab".to_owned(), true),
            count => (format!("{count} parts differ from the prefab"), count > 0),
        },
        (None, None) => return,
    };
    ui.horizontal_wrapped(|ui| {
        ui.weak(text);
        if can_revert
            && ui
                .small_button("Revert")
                .on_hover_text("Make it as the prefab has it")
                .clicked()
        {
            let label = cx.label("Revert", &[entity]);
            cx.edit(&label, [SceneEdit::Revert(entity)]);
        }
    });
}

/// What can be done with an instance, and each way in which it differs from its prefab.
pub(super) fn instance(ui: &mut Ui, cx: &mut EditorContext, instance: Entity) {
    if authored_id(cx.world(), instance).is_err() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, command) in [
            ("Edit", Command::EditPrefab),
            ("Apply all", Command::ApplyOverrides),
            ("Unpack", Command::Unpack),
        ] {
            let whole = command.name_and_keys(ui.ctx()).0;
            cx.commands.extend(
                ui.button(name)
                    .accessible_name(whole)
                    .on_hover_text(whole)
                    .clicked()
                    .then_some(command),
            );
        }
    });
    let all = cx
        .world()
        .get::<Overrides>(instance)
        .cloned()
        .unwrap_or_default();
    for (key, components) in all.parts().take(MAX_LISTED) {
        let part = Prefab::part(cx.world(), instance, key);
        let name =
            safi_level::part_name(cx.world(), instance, key).unwrap_or_else(|| key.to_owned());
        let mut components: Vec<_> = components.map(Some).collect();
        components.extend(components.is_empty().then_some(None));
        for component in components {
            let what = component.map_or("left out", looks::component_title);
            let row = widgets::list_row(ui, &format!("{name}: {what}"), false, Sense::CLICK);
            let icon = component.map_or((icons::TRASH, theme::WEAK), looks::component_icon);
            widgets::name_in_row(
                ui,
                row.rect.with_max_x(row.rect.right() - 2.0 * ROW),
                icon,
                (what, &name),
            );
            let buttons = &mut widgets::strip_from_right(ui, row.rect);
            buttons.spacing_mut().item_spacing.x = 0.0;
            if buttons
                .add(IconButton::new(
                    icons::APPLY,
                    &format!("Apply {name}: {what}"),
                ))
                .clicked()
            {
                let applied =
                    cx.document
                        .apply_overrides(cx.engine, instance, Some((key, component)));
                cx.attempt(applied);
            }
            let label = format!("Revert {name}: {what}");
            if buttons.add(IconButton::new(icons::UNDO, &label)).clicked() {
                let rest = component.map_or_else(
                    || all.clone().reverted(key),
                    |own| all.clone().reverted_component(key, own),
                );
                cx.edit(
                    &label,
                    [if rest.is_empty() {
                        SceneEdit::Revert(instance)
                    } else {
                        set(instance, OVERRIDES, "", serde_json::json!(rest))
                    }],
                );
            }
            part.filter(|_| row.clicked())
                .inspect(|&part| cx.select([part]));
        }
    }
}
