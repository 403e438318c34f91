//! Commands that change where the selection is, or how it is kept.

use safi_core::ecs::{Entity, With, World};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::{Generated, Transform};
use safi_document::SceneEdit;
use safi_level::{HiddenInEditor, space_of};
use safi_visual::{Ray, tool};
use serde_json::{Value, json};

use crate::context::EditorContext;
use crate::log::Level;
use crate::selection::is_locked;

pub(crate) const LOCKED: &str = "safi.Locked";
pub(crate) const HIDDEN: &str = "safi.HiddenInEditor";
pub(crate) const ORDER: &str = "safi.ListOrder";

pub(crate) fn set(entity: Entity, component: &str, pointer: &str, value: Value) -> SceneEdit {
    let (component, pointer) = (component.to_owned(), pointer.to_owned());
    SceneEdit::Set {
        entity,
        component,
        pointer,
        value,
    }
}

/// Whole multiples of a snap step stay whole, and files stay readable.
pub(crate) fn tidy(vector: Vec3) -> Vec3 {
    ((vector.as_dvec3() * 1e4).round() / 1e4).as_vec3() + Vec3::ZERO
}

/// Gives all the entities a marker, or takes it off if all have it. `verbs` are for those two.
pub(crate) fn toggle(cx: &mut EditorContext, entities: &[Entity], marker: &str, verbs: [&str; 2]) {
    let has_it = |&entity: &Entity| {
        cx.world()
            .components_of(entity)
            .iter()
            .any(|known| known.name() == marker)
    };
    let is_on = entities.iter().all(has_it);
    let edits = entities
        .iter()
        .map(|&entity| match (is_on, marker.to_owned()) {
            (true, component) => SceneEdit::Remove { entity, component },
            (false, component) => SceneEdit::Add { entity, component },
        });
    cx.edit(&cx.label(verbs[usize::from(is_on)], entities), edits);
}

pub(crate) fn hidden(world: &World) -> Vec<Entity> {
    world
        .read_filtered::<Entity, With<HiddenInEditor>>()
        .into_iter()
        .collect()
}

/// The children take their parent's place. It goes too, unless it is more than a group.
pub(crate) fn ungroup(cx: &mut EditorContext) {
    let (world, mut edits, mut freed) = (cx.world(), Vec::new(), Vec::new());
    let groups = cx.selection.tops(world);
    for &group in &groups {
        let (parent, children) = (
            world.hierarchy().parent(group),
            world.hierarchy().children(group),
        );
        let children: Vec<_> = children
            .filter(|&child| !world.has::<Generated>(child))
            .collect();
        edits.extend(
            children
                .iter()
                .map(|&entity| SceneEdit::Reparent { entity, parent }),
        );
        let is_bare = (world.components_of(group).iter()).all(|own| {
            own.is_internal() && own.name() != "UnknownData"
                || ["Name", "Transform", LOCKED, HIDDEN, ORDER].contains(&own.name())
        });
        edits.extend((is_bare && !children.is_empty()).then(|| SceneEdit::Delete(vec![group])));
        freed.extend(children);
    }
    if !freed.is_empty() {
        cx.edit(&cx.label("Ungroup", &groups), edits);
        cx.select(freed);
    }
}

/// Sets each on what is under its middle, or else on the plane y = 0.
pub(crate) fn drop_to_floor(cx: &mut EditorContext) {
    let (world, tops) = (cx.world(), cx.selection.tops(cx.world()));
    let drop = |&entity: &Entity| {
        let own = world
            .get::<Transform>(entity)
            .filter(|_| !is_locked(world, entity))?;
        let origin = Vec3::from(space_of(world, Some(entity)).translation);
        let (middle, bottom) = safi_visual::bounds(world, entity)
            .map_or((origin, origin.y), |all| (all.center(), all.min.y));
        let below = tool::surface(
            world,
            Ray {
                origin: middle,
                direction: Vec3::NEG_Y,
            },
            |met| !cx.selection.covers(world, met.hit.entity),
        );
        let fall = Vec3::Y * (below.map_or(0.0, |met| met.hit.point.y) - bottom);
        let position = own.position
            + space_of(world, world.hierarchy().parent(entity))
                .inverse()
                .transform_vector3(fall);
        Some(set(entity, "Transform", "/position", json!(tidy(position))))
    };
    let edits: Vec<_> = tops.iter().filter_map(drop).collect();
    cx.edit(&cx.label("Drop", &tops), edits);
}

/// Puts the selected entity at the editor's camera, facing its way.
pub(crate) fn move_to_view(cx: &mut EditorContext, eye: Affine3A) {
    let world = cx.world();
    let Some((entity, own)) = cx
        .selection
        .primary()
        .and_then(|one| Some((one, world.get::<Transform>(one)?)))
    else {
        return cx.log.push(
            Level::Warning,
            "only an entity with a Transform can be moved",
        );
    };
    let pose =
        Transform::from_affine(space_of(world, world.hierarchy().parent(entity)).inverse() * eye);
    let pose = Transform {
        position: tidy(pose.position),
        scale: own.scale,
        ..pose
    };
    cx.edit(
        &cx.label("Move", &[entity]),
        [set(entity, "Transform", "", json!(pose))],
    );
}

/// The JSON of the collider's shape of this name that is `size` high and as wide as that along X.
pub(crate) fn collider_shape(kind: &str, size: Vec3) -> Value {
    let size = tidy(size.max(Vec3::splat(0.01)));
    let radius = size.x / 2.0;
    let fields = match kind {
        "Cuboid" => json!({ "size": size }),
        "Sphere" => json!({ "radius": radius }),
        "Capsule" => json!({ "radius": radius, "length": (size.y - size.x).max(0.0) }),
        _ => json!({ "radius": radius, "height": size.y }),
    };
    json!({ kind: fields })
}
