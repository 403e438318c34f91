//! Gives every part of every entity a place in a batch.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use safi_core::Shape;
use safi_core::ecs::{ChangeSet, Entity, World};

use super::groups::{Place, Slot, Wanted};
use super::rigs::Rigs;
use super::surfaces::{Changes, Surfaces};
use super::{Extraction, layer_of};
use crate::posing::{Moment, Poseable};
use crate::primitives::Primitive;
use crate::{
    BatchId, Billboard, ClipPreview, Color, CustomMesh, DrawList, Facing, Material, MaterialData,
    MaterialFile, Mesh, Model, ModelData, ModelMaterials, RenderLayer, Shadows,
};

type Dress<'a> = (Option<&'a Material>, Option<&'a Color>, Option<&'a Shadows>);
type Shapes<'a> = (Entity, &'a Shape, Dress<'a>);
type Billboards<'a> = (Entity, &'a Billboard, Dress<'a>);
type Meshes<'a> = (Entity, &'a CustomMesh, Dress<'a>);
type Models<'a> = (Entity, &'a Model, Poseable<'a>, Dress<'a>);

/// The part of an entity's appearance that decides its batch.
#[derive(Clone, Copy, PartialEq)]
struct Look<'a> {
    material: Option<&'a Material>,
    file: Option<&'a MaterialFile>,
    of_model: Option<&'a ModelMaterials>,
    changes: Changes,
}

impl Look<'_> {
    /// What takes the place of all of a model's materials, if anything does.
    fn replacement(self, surfaces: &mut Surfaces) -> Option<Arc<MaterialData>> {
        match self.material {
            Some(_) => Some(surfaces.get(self.material, self.changes)),
            None => surfaces.of_file(&self.file?.path, self.changes),
        }
    }

    fn surface(self, surfaces: &mut Surfaces) -> Arc<MaterialData> {
        (self.replacement(surfaces)).unwrap_or_else(|| surfaces.get(None, self.changes))
    }
}

/// The last question and its answer. Neighbours are mostly alike, so it saves most lookups.
type Last<'w, K, V> = Option<((K, Look<'w>), V)>;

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

/// Memory that sorting reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// The batch and the node of each part of the model that was sorted last.
    parts: Vec<(BatchId, u32)>,
    wanted: Vec<Wanted>,
    /// For that model's properties.
    values: [Vec<Vec4>; 2],
}

/// Works out entities' instances from their components.
struct Sorter<'a, 'w> {
    surfaces: &'a mut Surfaces,
    rigs: &'a mut Rigs,
    parts: &'a mut Vec<(BatchId, u32)>,
    values: &'a mut [Vec<Vec4>; 2],
    /// `None` while no entity has a layer.
    layered: Option<&'w World>,
    /// `None` while no entity has a material's file or changes to a model's.
    restyled: Option<&'w World>,
    preview: Option<ClipPreview>,
    last_shape: Last<'w, Primitive, BatchId>,
    last_mesh: Last<'w, *const Mesh, BatchId>,
    /// The answer is whether it has lights.
    last_model: Last<'w, (*const ModelData, &'w str, Option<Moment>), bool>,
}

impl<'a, 'w> Sorter<'a, 'w> {
    fn new(
        surfaces: &'a mut Surfaces,
        rigs: &'a mut Rigs,
        (parts, values): (&'a mut Vec<(BatchId, u32)>, &'a mut [Vec<Vec4>; 2]),
        world: &'w World,
        preview: Option<ClipPreview>,
    ) -> Self {
        Self {
            surfaces,
            rigs,
            parts,
            values,
            layered: Some(world).filter(|_| !world.read::<&RenderLayer>().is_empty()),
            restyled: Some(world).filter(|_| {
                !(world.read::<&MaterialFile>().is_empty()
                    && world.read::<&ModelMaterials>().is_empty())
            }),
            preview,
            last_shape: None,
            last_mesh: None,
            last_model: None,
        }
    }

    #[inline]
    fn look(&self, entity: Entity, (material, color, shadows): Dress<'w>) -> (Look<'w>, Color) {
        let color = color.copied().unwrap_or_default();
        let shadows = shadows.copied().unwrap_or_default();
        let changes = Changes {
            faded: color.a < 1.0,
            casts_none: !shadows.cast,
            receives_none: !shadows.receive,
            layer: self.layered.map_or(0, |world| layer_of(world, entity)),
            facing: Facing::Fixed,
        };
        let (file, of_model) = self
            .restyled
            .map_or((None, None), |world| (world.get(entity), world.get(entity)));
        (
            Look {
                material,
                file,
                of_model,
                changes,
            },
            color,
        )
    }

    fn billboard(&mut self, list: &mut DrawList, (entity, own, dress): Billboards<'w>) -> Wanted {
        let mut look = self.look(entity, dress);
        look.0.changes.facing = [Facing::Camera, Facing::Upright][usize::from(own.upright)];
        self.primitive(
            list,
            entity,
            (Primitive::Square, own.size.extend(1.0)),
            look,
        )
    }

    #[inline]
    fn shape(&mut self, list: &mut DrawList, (entity, shape, dress): Shapes<'w>) -> Wanted {
        self.primitive(list, entity, Primitive::of(shape), self.look(entity, dress))
    }

    #[inline]
    fn primitive(
        &mut self,
        list: &mut DrawList,
        entity: Entity,
        (primitive, scale): (Primitive, Vec3),
        (look, color): (Look<'w>, Color),
    ) -> Wanted {
        let batch = remembered(&mut self.last_shape, (primitive, look), || {
            list.batch_id(&primitive.mesh(), &look.surface(self.surfaces))
        });
        let place = Place::Scaled(scale);
        let slot = Slot { entity, place };
        Wanted { batch, slot, color }
    }

    #[inline]
    fn mesh(&mut self, list: &mut DrawList, (entity, custom, dress): Meshes<'w>) -> Wanted {
        let (mesh, (look, color)) = (custom.mesh(), self.look(entity, dress));
        let batch = remembered(&mut self.last_mesh, (Arc::as_ptr(mesh), look), || {
            list.batch_id(mesh, &look.surface(self.surfaces))
        });
        let place = Place::Scaled(Vec3::ONE);
        let slot = Slot { entity, place };
        Wanted { batch, slot, color }
    }

    #[inline]
    fn model(
        &mut self,
        list: &mut DrawList,
        (entity, model, (loaded, player, overrides, skeleton), dress): Models<'w>,
        mut each: impl FnMut(&mut DrawList, Wanted),
    ) {
        let (data, (look, color)) = (loaded.data(), self.look(entity, dress));
        let preview = self.preview.filter(|preview| preview.entity == entity);
        let moment = (data.properties.has_materials())
            .then(|| preview.map_or_else(|| Moment::of(data, player), ClipPreview::moment));
        let key = (Arc::as_ptr(data), model.variant.as_str(), moment);
        let has_lights = remembered(&mut self.last_model, (key, look), || {
            let variant = self.surfaces.variant_of(model, data);
            look.of_model
                .inspect(|all| self.surfaces.check_names(model, data, all));
            let values = moment.map_or(&[][..], |moment| moment.properties(data, self.values));
            find_parts(
                self.parts,
                list,
                self.surfaces,
                (data, values),
                variant,
                look,
            );
            data.nodes.iter().any(|node| node.light.is_some())
        });
        let is_given = skeleton.is_some() || self.rigs.previewed.contains(&entity);
        let moves = player.is_some() || overrides.is_some() || preview.is_some() || is_given;
        let rig = self.rigs.assign(entity, data, moves);
        if has_lights && model.lights {
            self.rigs.lit.push((entity, rig));
        }
        for &(batch, node) in &*self.parts {
            for copy in 0..data.nodes[node as usize].instances.len().max(1) as u32 {
                let place = Place::Node { rig, node, copy };
                let slot = Slot { entity, place };
                each(list, Wanted { batch, slot, color });
            }
        }
    }
}

fn find_parts(
    parts: &mut Vec<(BatchId, u32)>,
    list: &mut DrawList,
    surfaces: &mut Surfaces,
    (model, values): (&ModelData, &[Vec4]),
    variant: Option<usize>,
    look: Look,
) {
    parts.clear();
    for (index, node) in (0..).zip(&model.nodes) {
        let skin = node.skin.and_then(|skin| model.skins.get(skin));
        for (nth, part) in node.parts.iter().enumerate() {
            let mut others = node.variants.iter();
            let other = others.find(|one| (Some(one.variant), one.part) == (variant, nth));
            let own = other.map_or(&part.material, |other| &other.material);
            let material = look.replacement(surfaces).unwrap_or_else(|| {
                let mut material = surfaces.animate(model, own, values);
                if let Some(all) = look.of_model
                    && let Some((name, _)) =
                        model.materials.iter().find(|one| Arc::ptr_eq(&one.1, own))
                    && let Some(change) = all.0.get(name)
                {
                    material = surfaces.adjust(&material, change);
                }
                surfaces.vary(&material, look.changes)
            });
            let skin = skin.filter(|_| !part.mesh.joints.is_empty());
            let joints = skin.map_or(0, |skin| skin.joints.len());
            parts.push((list.skinned_batch_id(&part.mesh, &material, joints), index));
        }
    }
}

impl Extraction {
    /// Entities are taken in query order, so one that has not changed nearly always keeps its place.
    pub(super) fn sort_all(&mut self, world: &World, list: &mut DrawList) {
        let groups = &mut self.groups;
        let is_shown = |entity| !self.hidden.contains(entity) && !self.mask.hides(world, entity);
        groups.clear(list);
        self.rigs.begin_all();
        let Scratch { parts, values, .. } = &mut self.scratch;
        let mut sorter = Sorter::new(
            &mut self.surfaces,
            &mut self.rigs,
            (parts, values),
            world,
            self.preview,
        );
        for one in world.read::<Shapes>() {
            if is_shown(one.0) {
                let wanted = sorter.shape(list, one);
                groups.push(list, wanted);
            }
        }
        for one in world.read::<Billboards>() {
            if is_shown(one.0) {
                let wanted = sorter.billboard(list, one);
                groups.push(list, wanted);
            }
        }
        for one in world.read::<Meshes>() {
            if is_shown(one.0) {
                let wanted = sorter.mesh(list, one);
                groups.push(list, wanted);
            }
        }
        for one in world.read::<Models>() {
            if is_shown(one.0) {
                sorter.model(list, one, |list, wanted| groups.push(list, wanted));
            }
        }
        self.rigs.end_all();
        (self.rigs.lit).sort_unstable_by_key(|(entity, _)| entity.index());
        groups.trim(list);
        self.surfaces.forget_unasked();
    }

    /// Sorts only the entities with these indices. The others keep their places, but for those that
    /// fill a gap.
    pub(super) fn sort_some(&mut self, world: &World, list: &mut DrawList, changed: &ChangeSet) {
        let (shapes, meshes) = (world.read::<Shapes>(), world.read::<Meshes>());
        let (models, billboards) = (world.read::<Models>(), world.read::<Billboards>());
        let Scratch {
            parts,
            wanted,
            values,
        } = &mut self.scratch;
        (self.rigs.lit).retain(|(entity, _)| !changed.contains(entity.index()));
        let lit_before = self.rigs.lit.len();
        self.groups.link();
        let mut sorter = Sorter::new(
            &mut self.surfaces,
            &mut self.rigs,
            (parts, values),
            world,
            self.preview,
        );
        for index in changed.indices() {
            let shown = (world.entity_at(index))
                .filter(|&one| !self.hidden.contains(one) && !self.mask.hides(world, one));
            wanted.clear();
            let shape = shown.and_then(|entity| shapes.get(entity));
            wanted.extend(shape.map(|one| sorter.shape(list, one)));
            let billboard = shown.and_then(|entity| billboards.get(entity));
            wanted.extend(billboard.map(|one| sorter.billboard(list, one)));
            let mesh = shown.and_then(|entity| meshes.get(entity));
            wanted.extend(mesh.map(|one| sorter.mesh(list, one)));
            match shown.and_then(|entity| models.get(entity)) {
                Some(one) => sorter.model(list, one, |_, part| wanted.push(part)),
                None => sorter.rigs.release(index),
            }
            self.groups.replace(list, index, wanted);
        }
        if self.rigs.lit.len() > lit_before {
            (self.rigs.lit).sort_unstable_by_key(|(entity, _)| entity.index());
        }
        if self.groups.trim(list) {
            let in_use = self.groups.iter().filter_map(|(id, _)| list.get(id));
            (self.surfaces).forget_all_but(in_use.map(crate::Batch::material));
        }
    }
}
