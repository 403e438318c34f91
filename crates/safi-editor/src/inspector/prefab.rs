//! What the Inspector says of prefabs' parts and their overrides.

use egui::Ui;
use safi_core::Generated;
use safi_core::ecs::{Entity, Owner, World};
use safi_document::SceneEdit;
use safi_level::{Overrides, Prefab, authored_id, locate_part, stores_singleton};

use crate::context::EditorContext;
use crate::looks;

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
