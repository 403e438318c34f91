//! Gives every part of every entity a place in a batch.

use std::sync::Arc;

use glam::Vec3;
use safi_core::Shape;
use safi_core::ecs::{Entity, World};

use super::Extraction;
use super::surfaces::Surfaces;
use crate::posing::Poseable;
use crate::primitives::Primitive;
use crate::{BatchId, Color, CustomMesh, DrawList, Instance, Material, Model, ModelData};

/// What one instance of a batch shows.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) entity: Entity,
    pub(super) place: Place,
}

/// Where an instance is in its entity's space.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Scaled(Vec3),
    /// `copy` counts among the node's own instances.
    Node {
        rig: u32,
        node: u32,
        copy: u32,
    },
}

#[derive(Default)]
struct Group {
    id: Option<BatchId>,
    slots: Vec<Slot>,
    /// What the instances' tints were made from, since that is slow to repeat.
    colors: Vec<Color>,
}

/// The slots of each batch, by [`BatchId::index`].
#[derive(Default)]
pub(crate) struct Groups {
    groups: Vec<Group>,
    /// The batches of the parts of the model that was sorted last.
    parts: Vec<(BatchId, u32)>,
}

impl Groups {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (BatchId, &[Slot])> {
        (self.groups.iter()).filter_map(|group| Some((group.id?, group.slots.as_slice())))
    }

    pub(super) fn slots(&self, id: BatchId) -> Option<&[Slot]> {
        let group = self.groups.get(id.index())?;
        (group.id == Some(id)).then_some(&group.slots)
    }

    #[inline]
    fn push(&mut self, list: &mut DrawList, id: BatchId, slot: Slot, color: Color) {
        if self.groups.len() <= id.index() {
            self.groups.resize_with(id.index() + 1, Group::default);
        }
        let group = &mut self.groups[id.index()];
        if group.id.replace(id) != Some(id) {
            group.colors.clear();
        }
        let at = group.slots.len();
        group.slots.push(slot);
        if group.colors.get(at) != Some(&color)
            && let Some(batch) = list.get_mut(id)
        {
            if at >= batch.len() {
                batch.push(Instance::IDENTITY);
            }
            batch.instance_mut(at).tint = color.linear();
            group.colors.resize(group.colors.len().max(at + 1), color);
            group.colors[at] = color;
        }
    }

    fn trim(&mut self, list: &mut DrawList) {
        for group in &mut self.groups {
            if let Some(batch) = group.id.and_then(|id| list.get_mut(id)) {
                batch.resize(group.slots.len());
            }
            group.colors.truncate(group.slots.len());
            if group.slots.is_empty() {
                *group = Group::default();
            }
        }
    }

    fn find_parts(
        &mut self,
        list: &mut DrawList,
        surfaces: &mut Surfaces,
        model: &ModelData,
        look: Look,
    ) {
        self.parts.clear();
        for (index, node) in (0..).zip(&model.nodes) {
            let skin = node.skin.and_then(|skin| model.skins.get(skin));
            for part in &node.parts {
                let material = match look.material {
                    Some(_) => surfaces.get(look.material, look.faded),
                    None => surfaces.fade(&part.material, look.faded),
                };
                let skin = skin.filter(|_| !part.mesh.joints.is_empty());
                let joints = skin.map_or(0, |skin| skin.joints.len());
                let id = list.skinned_batch_id(&part.mesh, &material, joints);
                self.parts.push((id, index));
            }
        }
    }
}

type Dress<'a> = (Option<&'a Material>, Option<&'a Color>);

/// The part of an entity's appearance that decides its batch.
#[derive(Clone, Copy, PartialEq)]
struct Look<'a> {
    material: Option<&'a Material>,
    faded: bool,
}

#[inline]
fn look<'a>((material, color): Dress<'a>) -> (Look<'a>, Color) {
    let color = color.copied().unwrap_or_default();
    let faded = color.a < 1.0;
    (Look { material, faded }, color)
}

/// Neighbours in a query are mostly alike, so the last answer saves most lookups.
#[inline]
fn remembered<K: PartialEq, V: Copy>(
    last: &mut Option<(K, V)>,
    key: K,
    find: impl FnOnce() -> V,
) -> V {
    match last {
        Some((known, value)) if *known == key => *value,
        _ => last.insert((key, find())).1,
    }
}

impl Extraction {
    /// Entities are taken in query order, so one that has not changed nearly always keeps its place.
    pub(super) fn sort(&mut self, world: &World, list: &mut DrawList, previewed: Option<Entity>) {
        let Self {
            groups,
            rigs,
            surfaces,
            hidden,
            ..
        } = self;
        groups
            .groups
            .iter_mut()
            .for_each(|group| group.slots.clear());

        let mut last = None;
        for (entity, shape, dress) in world.read::<(Entity, &Shape, Dress)>() {
            if !hidden.contains(entity) {
                let ((primitive, scale), (look, color)) = (Primitive::of(shape), look(dress));
                let id = remembered(&mut last, (primitive, look), || {
                    list.batch_id(&primitive.mesh(), &surfaces.get(look.material, look.faded))
                });
                let place = Place::Scaled(scale);
                groups.push(list, id, Slot { entity, place }, color);
            }
        }

        let mut last = None;
        for (entity, custom, dress) in world.read::<(Entity, &CustomMesh, Dress)>() {
            if !hidden.contains(entity) {
                let (mesh, (look, color)) = (custom.mesh(), look(dress));
                let id = remembered(&mut last, (Arc::as_ptr(mesh), look), || {
                    list.batch_id(mesh, &surfaces.get(look.material, look.faded))
                });
                let place = Place::Scaled(Vec3::ONE);
                groups.push(list, id, Slot { entity, place }, color);
            }
        }

        let mut last = None;
        rigs.begin();
        for (entity, model, poseable, dress) in world.read::<(Entity, &Model, Poseable, Dress)>() {
            if hidden.contains(entity) {
                continue;
            }
            let ((loaded, player, overrides), (look, color)) = (poseable, look(dress));
            let data = loaded.data();
            let has_lights = remembered(&mut last, (Arc::as_ptr(data), look), || {
                groups.find_parts(list, surfaces, data, look);
                data.nodes.iter().any(|node| node.light.is_some())
            });
            let moves = player.is_some() || overrides.is_some() || previewed == Some(entity);
            let rig = rigs.add(data, moves.then_some(entity));
            if has_lights && model.lights {
                rigs.lit.push((entity, rig));
            }
            for part in 0..groups.parts.len() {
                let (id, node) = groups.parts[part];
                for copy in 0..data.nodes[node as usize].instances.len().max(1) as u32 {
                    let place = Place::Node { rig, node, copy };
                    groups.push(list, id, Slot { entity, place }, color);
                }
            }
        }
        rigs.end();
        groups.trim(list);
    }
}
