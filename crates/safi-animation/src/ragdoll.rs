//! Hands a skeleton over to physics.

use safi_core::ecs::{Component, Entity, Without, World};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::{GlobalTransform, Name, Transform};
use safi_physics::{Body, Character, Collider, Joint};
use safi_visual::{Assets, LoadedModel, ModelData, Skeleton};
use serde::{Deserialize, Serialize};

use crate::Animator;
use crate::ik::{Bones, rigid};
use crate::root_motion::character_of;

/// A bone smaller than this share of the whole skin moves with its parent.
const SMALLEST: f32 = 0.06;

/// Makes a skinned model go limp from the pose that it has. Each bone with some flesh on it becomes
/// a body, on an entity with a [`RagdollPart`]. Removing it despawns those.
///
/// The `Character` at or above the entity gives the bodies its speed and is removed. Its collider,
/// or else the entity's own, is disabled meanwhile.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.Ragdoll", path = "safi::Ragdoll")]
#[serde(default)]
pub struct Ragdoll {
    /// Of all the bodies together, in kilograms.
    pub mass: f32,
    /// Added to each body's as it is made, as by a blow.
    pub velocity: Vec3,
    /// How far each joint turns from the pose in which it was made.
    pub max_degrees: f32,
    /// The physics layers that the bodies are on, and pass through: the last, unless set.
    pub layers: u32,
    /// Parents come first.
    parts: Vec<Entity>,
}

impl Default for Ragdoll {
    fn default() -> Self {
        Self::thrown(Vec3::ZERO)
    }
}

impl Ragdoll {
    /// One that starts with this velocity.
    pub fn thrown(velocity: Vec3) -> Self {
        Self {
            mass: 70.0,
            velocity,
            max_degrees: 45.0,
            layers: 1 << 31,
            parts: Vec::new(),
        }
    }

    /// The entities of its bodies, the hips or other root first. There are none before its first step.
    pub fn parts(&self) -> &[Entity] {
        &self.parts
    }
}

/// One body of a [`Ragdoll`].
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.RagdollPart", path = "safi::RagdollPart")]
#[serde(default)]
#[non_exhaustive]
pub struct RagdollPart {
    /// The entity with the model.
    pub owner: Entity,
    /// The index of the node that it moves. The entity has that node's name.
    pub node: u32,
    /// The collider that gave way to the ragdoll, and comes back when that goes.
    disabled: Entity,
}

/// Despawns the bodies that no ragdoll has, and lets the animators that have none play on.
pub(crate) fn tidy(world: &mut World) {
    let is_orphan = |(entity, part): &(Entity, &RagdollPart)| {
        world
            .get::<Ragdoll>(part.owner)
            .is_none_or(|own| !own.parts.contains(entity))
    };
    let orphans = world
        .read::<(Entity, &RagdollPart)>()
        .into_iter()
        .filter(is_orphan);
    for (entity, disabled) in orphans
        .map(|(entity, part)| (entity, part.disabled))
        .collect::<Vec<_>>()
    {
        world.despawn(entity);
        set_enabled(world, disabled, true);
    }
    let limp = world
        .read_filtered::<(Entity, &Animator), Without<Ragdoll>>()
        .into_iter()
        .filter(|own| own.1.is_limp);
    for entity in limp.map(|own| own.0).collect::<Vec<_>>() {
        world
            .get_mut::<Animator>(entity)
            .into_iter()
            .for_each(|own| own.is_limp = false);
    }
}

/// Says whether that changed anything.
fn set_enabled(world: &mut World, collider: Entity, on: bool) -> bool {
    (world.get_mut::<Collider>(collider))
        .is_some_and(|own| std::mem::replace(&mut own.enabled, on) != on)
}

pub(crate) fn update(world: &mut World) {
    let all = world.read::<(Entity, &Ragdoll, &LoadedModel)>().into_iter();
    let all: Vec<_> = all
        .map(|(entity, ragdoll, model)| (entity, ragdoll.clone(), model.clone()))
        .collect();
    for (entity, ragdoll, model) in all {
        if !world.has::<Animator>(entity) || model.data().skins.is_empty() {
            Assets::of(world).report_problem(&format!(
                "{}: a ragdoll needs a skin and an `Animator`",
                model.path()
            ));
        }
        let fits = |own: &&mut Skeleton| own.pose().nodes.len() == model.data().nodes.len();
        let Some(mut skeleton) = world
            .get_mut::<Skeleton>(entity)
            .filter(fits)
            .map(std::mem::take)
        else {
            continue;
        };
        world
            .get_mut::<Animator>(entity)
            .into_iter()
            .for_each(|own| own.is_limp = true);
        // A copy of the entity names the bodies of the original.
        let is_copy = ragdoll
            .parts
            .iter()
            .filter_map(|&part| world.get::<RagdollPart>(part))
            .any(|part| part.owner != entity);
        let bones = Bones {
            model: model.data(),
            pose: skeleton.pose_mut(),
        };
        match ragdoll.parts.is_empty() || is_copy {
            true => make(world, entity, ragdoll, &bones),
            false => follow(world, entity, &ragdoll, bones),
        }
        // It was found just above.
        let _ = world.insert(entity, skeleton);
    }
}

fn follow(world: &World, entity: Entity, ragdoll: &Ragdoll, bones: Bones) {
    let world_from_model = GlobalTransform::compute(world, entity);
    for &part in &ragdoll.parts {
        if let Some(node) = world
            .get::<RagdollPart>(part)
            .map(|own| own.node as usize)
            .filter(|&node| node < bones.pose.nodes.len())
            && let Some((position, rotation)) = rigid(
                (world_from_model * bones.parent_place(node)).inverse()
                    * GlobalTransform::compute(world, part),
            )
        {
            let own = &mut bones.pose.nodes[node];
            (own.position, own.rotation) = (position, rotation);
        }
    }
}

/// For each node, the vertices that follow it most, in the world.
fn flesh(model: &ModelData, places: &[Affine3A]) -> Vec<Vec<Vec3>> {
    let mut flesh = vec![Vec::new(); places.len()];
    for node in &model.nodes {
        let Some(skin) = node.skin.and_then(|skin| model.skins.get(skin)) else {
            continue;
        };
        let matrices: Vec<_> = skin.joint_transforms(places).collect();
        for mesh in node.parts.iter().map(|part| &part.mesh) {
            for ((&position, joints), weights) in
                mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights)
            {
                let heaviest = (0..4)
                    .max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
                    .unwrap_or(0);
                let joint = usize::from(joints[heaviest]);
                if let Some(own) = skin.joints.get(joint).and_then(|&node| flesh.get_mut(node)) {
                    own.push(matrices[joint].transform_point3(position.into()));
                }
            }
        }
    }
    flesh
}

fn size_of_all<'a>(points: impl Iterator<Item = &'a Vec3>) -> Vec3 {
    let (least, most) = points.fold(
        (Vec3::INFINITY, Vec3::NEG_INFINITY),
        |(least, most), &point| (least.min(point), most.max(point)),
    );
    (most - least).max(Vec3::ZERO)
}

/// The farthest point in each of 26 directions, a little farther still so that none is flat.
fn hull(points: &[Vec3], padding: f32) -> impl Iterator<Item = Vec3> {
    let ways = (0..27).filter_map(|nth| {
        (Vec3::new((nth % 3) as f32, (nth / 3 % 3) as f32, (nth / 9) as f32) - 1.0).try_normalize()
    });
    ways.filter_map(move |way| {
        Some(
            *points
                .iter()
                .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?
                + way * padding,
        )
    })
}

fn make(world: &mut World, owner: Entity, mut ragdoll: Ragdoll, bones: &Bones) {
    let (model, world_from_model) = (bones.model, GlobalTransform::compute(world, owner));
    let places: Vec<_> = (0..model.nodes.len())
        .map(|node| world_from_model * bones.place(node))
        .collect();
    let mut flesh = flesh(model, &places);
    let whole = size_of_all(flesh.iter().flatten()).length();
    let parent = |node: usize| model.nodes[node].parent.filter(|&parent| parent < node);
    for node in (0..flesh.len()).rev() {
        if size_of_all(flesh[node].iter()).length() < SMALLEST * whole {
            let own = std::mem::take(&mut flesh[node]);
            parent(node)
                .into_iter()
                .for_each(|parent| flesh[parent].extend(&own));
        }
    }
    // Lengths stand in for volumes, since joints between very unequal masses stretch.
    let lengths: Vec<_> = flesh
        .iter()
        .map(|own| size_of_all(own.iter()).length())
        .collect();
    let total: f32 = lengths.iter().sum();
    if !total.is_normal() {
        return;
    }
    let mut velocity = ragdoll.velocity;
    let walker = character_of(world, owner).unwrap_or(owner);
    velocity += world
        .get::<Character>(walker)
        .map_or(Vec3::ZERO, |own| own.velocity);
    world.remove::<Character>(walker);
    let disabled = if set_enabled(world, walker, false) {
        walker
    } else {
        Entity::NONE
    };
    let mut bodies: Vec<Option<Entity>> = Vec::new();
    ragdoll.parts.clear();
    for (node, points) in flesh.iter().enumerate() {
        let above = parent(node).and_then(|parent| bodies[parent]);
        let Some((position, rotation)) = rigid(places[node]).filter(|_| !points.is_empty()) else {
            bodies.push(above);
            continue;
        };
        let points: Vec<_> = points
            .iter()
            .map(|&point| rotation.inverse() * (point - position))
            .collect();
        let collider = Collider::convex(hull(&points, 0.005 * whole))
            .with_layers(ragdoll.layers)
            .ignoring(ragdoll.layers);
        let body = Body::dynamic()
            .with_mass(ragdoll.mass * lengths[node] / total)
            .with_velocity(velocity)
            .with_damping(0.05, 2.0);
        let name = &model.nodes[node].name;
        let place = Transform::from_position(position).with_rotation(rotation);
        let part = world.spawn((
            RagdollPart {
                owner,
                node: node as u32,
                disabled,
            },
            Name::new(name.as_str()),
            place,
            body,
            collider.with_friction(0.8),
        ));
        if let Some(above) = above.or(ragdoll.parts.first().copied()) {
            let _ = world.insert(
                part,
                Joint::socket(ragdoll.max_degrees.to_radians()).to(above),
            );
        }
        bodies.push(Some(part));
        ragdoll.parts.push(part);
    }
    let _ = world.insert(owner, ragdoll);
}
