//! Keeps the [`DrawList`] equal to the world.
//!
//! Nothing here is simulation state. Each stage reads the world's change logs, and compares values
//! before it writes. A restore is in those logs too, so a rewind, an undo or a stretch of unseen
//! frames needs no special care.

mod cancelled;
mod files;
mod fill;
mod groups;
mod marks;
mod particles;
mod rigs;
mod sort;
mod stage;
mod surfaces;
mod views;

use std::mem::take;

use safi_core::ecs::{ChangeCursor, ChangeSet, Component, Entity, Or, With, Without, World};
use safi_core::{Clock, DrawnPoses, GlobalTransform, Presentation, Shape};

use self::fill::Extent;
pub(crate) use self::fill::Poses;
pub(crate) use self::groups::Groups;
use self::rigs::Rigs;
pub use self::stage::{CameraView, cameras};
use self::surfaces::Surfaces;
pub(crate) use self::views::view_id;
use crate::{
    AnimationPlayer, Assets, BatchId, Billboard, ClipPreview, Color, CustomMesh, DrawList, Hidden,
    LoadedModel, Material, MaterialFile, Model, ModelMaterials, ModelPose, RenderLayer, Shadows,
    Viewport,
};

/// Finding single entities takes about this many times as long as walking over them all.
const LOOKUP_COST: usize = 4;

#[derive(Component, Default)]
#[component(transient, path = "safi::Extraction")]
pub(crate) struct Extraction {
    pub(crate) groups: Groups,
    rigs: Rigs,
    surfaces: Surfaces,
    hidden: Family,
    /// What a tool leaves out besides.
    mask: crate::tool::Mask,
    selection: Selection,
    since: ChangeCursor,
    /// The store's revision of images and shaders when the list was last sorted.
    assets: Option<u64>,
    preview: Option<ClipPreview>,
    /// The entities that were drawn away from their transforms. `None` if there were too many to list.
    displaced: Option<Vec<Entity>>,
    changes: Changes,
    scratch: sort::Scratch,
    cancelled: cancelled::Cancelled,
    /// Cameras or decals with their order, kept for its memory.
    ordered: Vec<(i64, Entity)>,
}

/// Sets of entities, kept for their memory.
#[derive(Default)]
struct Changes {
    /// Their batches or colours may differ.
    looks: ChangeSet,
    /// Their instances' poses may differ.
    poses: ChangeSet,
    /// Those that have been hidden, shown, reparented or given a layer, with their descendants.
    families: ChangeSet,
    scratch: ChangeSet,
}

#[derive(Default)]
struct Selection {
    roots: Vec<Entity>,
    family: ChangeSet,
    outlines: Vec<(BatchId, u32)>,
}

/// Some entities and their descendants.
#[derive(Default)]
struct Family(Vec<bool>);

impl Family {
    fn set(&mut self, world: &World, roots: impl Iterator<Item = Entity>) {
        self.0.clear();
        for root in roots.filter(|&root| world.contains(root)) {
            if self.contains(root) {
                continue;
            }
            for member in world.hierarchy().descendants(root).chain([root]) {
                self.put(member.index(), true);
            }
        }
    }

    fn put(&mut self, index: usize, is_member: bool) {
        if is_member || index < self.0.len() {
            self.0.resize(self.0.len().max(index + 1), false);
            self.0[index] = is_member;
        }
    }

    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        self.0.get(entity.index()) == Some(&true)
    }
}

/// The layer of the entity, or of its nearest ancestor that has one.
fn layer_of(world: &World, entity: Entity) -> u8 {
    let mut line = [entity]
        .into_iter()
        .chain(world.hierarchy().ancestors(entity));
    (line.find_map(|one| world.get::<RenderLayer>(one))).map_or(0, |layer| layer.0)
}

pub(crate) fn is_presenting(world: &World) -> bool {
    world
        .singleton()
        .is_some_and(|shown: &Presentation| shown.on)
}

/// The frame in which systems drew what the list holds for one frame only.
#[derive(Component, Default)]
#[component(transient, path = "safi::DrawnFrame")]
pub(crate) struct DrawnFrame(Option<u64>);

pub(crate) fn begin_frame(list: &mut DrawList, clock: &Clock, drawn: &mut DrawnFrame) {
    list.begin_frame();
    drawn.0 = Some(clock.frames_played());
}

pub(crate) fn extract(world: &mut World) {
    if is_presenting(world) {
        redraw(world);
    }
}

/// Brings the [`DrawList`] up to date with the world and the [`Viewport`], without a tick. What
/// systems drew in the last frame stays, unless the world has been restored to another frame.
pub fn redraw(world: &mut World) {
    let mut extraction = take(world.init_singleton::<Extraction>());
    let mut list = take(world.init_singleton::<DrawList>());
    let now = world.singleton().map(Clock::frames_played);
    let drawn = &mut world.init_singleton::<DrawnFrame>().0;
    if drawn.take_if(|drawn| Some(*drawn) != now).is_some() {
        list.begin_frame();
    }
    extraction.update(world, &mut list);
    world.set_singleton(extraction);
    world.set_singleton(list);
}

impl Extraction {
    fn update(&mut self, world: &World, list: &mut DrawList) {
        let (Some(assets), Some(viewport)) =
            (world.singleton::<Assets>(), world.singleton::<Viewport>())
        else {
            return;
        };
        let wait = self.assets.is_none() || !assets.is_in_background();
        let mut changes = take(&mut self.changes);
        let is_posed_anew = self.collect_looks(world, viewport.preview, &mut changes);
        let sorted_all = self.sort(world, list, assets, wait, &mut changes);
        changes.poses.clear();
        (self.rigs).pose(world, self.preview, is_posed_anew, &mut changes.poses);

        let drawn = DrawnPoses::of(world);
        let extent = self.collect_poses(world, list, drawn.moved(), sorted_all, &mut changes);
        let poses = Poses::new(world, drawn);
        if let Some(extent) = extent {
            fill::fill(
                world.threads(),
                list,
                &self.groups,
                &self.rigs,
                &poses,
                extent,
            );
            self.groups.forget_stale();
        }
        let resorted = sorted_all || !changes.looks.is_empty();
        (self.since, self.changes) = (world.change_cursor(), changes);

        self.outline(world, list, &viewport.selected, resorted);
        list.grid = viewport.grid;
        crate::Fonts::load_into(world, &mut list.fonts);
        self.set_views(world, list, &poses, viewport.camera);
        self.set_stage(world, list, &poses);
        self.add_decals(world, list, &poses);
        self.add_particles(world, list, &poses);
        self.cancelled.fade(world, list);
        self.add_labels(world, list, &poses);
    }

    fn hides(&self, world: &World, entity: Entity) -> bool {
        self.hidden.contains(entity) || self.mask.hides(world, entity)
    }

    /// Fills `looks` and `families`. Returns whether any model may have another pose.
    fn collect_looks(
        &mut self,
        world: &World,
        preview: Option<ClipPreview>,
        changes: &mut Changes,
    ) -> bool {
        let (since, looks, scratch) = (self.since, &mut changes.looks, &mut changes.scratch);
        looks.clear();
        looks.add::<Shape>(world, since);
        looks.add::<Billboard>(world, since);
        looks.add::<Color>(world, since);
        looks.add::<Material>(world, since);
        looks.add::<MaterialFile>(world, since);
        looks.add::<ModelMaterials>(world, since);
        looks.add::<Shadows>(world, since);
        looks.add::<Model>(world, since);
        looks.add::<LoadedModel>(world, since);
        looks.add::<CustomMesh>(world, since);

        scratch.clear();
        scratch.add::<Hidden>(world, since);
        scratch.add::<RenderLayer>(world, since);
        scratch.add_reparented(world, since);
        changes.families.clear();
        changes.families.add_families(world, scratch);
        looks.add_set(&changes.families);

        let earlier = std::mem::replace(&mut self.preview, preview);
        for previewed in [earlier, preview]
            .iter()
            .flatten()
            .filter(|_| earlier != preview)
        {
            looks.insert(previewed.entity.index());
        }
        // Only a model that starts or stops moving needs another rig, and only one whose clips
        // change its materials needs other batches.
        scratch.clear();
        scratch.add::<AnimationPlayer>(world, since);
        scratch.add::<ModelPose>(world, since);
        scratch.add::<crate::Skeleton>(world, since);
        let previews = world
            .singleton::<crate::PosePreviews>()
            .into_iter()
            .flat_map(|own| own.poses.keys());
        if !previews.clone().eq(&self.rigs.previewed) {
            let earlier = std::mem::replace(&mut self.rigs.previewed, previews.copied().collect());
            (earlier.iter().chain(&self.rigs.previewed))
                .for_each(|entity| scratch.insert(entity.index()));
        }
        for entity in scratch.entities(world) {
            let moves = || {
                world.has::<AnimationPlayer>(entity)
                    || world.has::<ModelPose>(entity)
                    || world.has::<crate::Skeleton>(entity)
                    || self.rigs.previewed.contains(&entity)
            };
            let rig = self.rigs.of(entity.index());
            if rig
                .is_some_and(|rig| rig.follows() != moves() || rig.model.properties.has_materials())
            {
                looks.insert(entity.index());
            }
        }
        !scratch.is_empty() || earlier != preview
    }

    /// Brings the batches up to date. Returns whether it has sorted every entity.
    fn sort(
        &mut self,
        world: &World,
        list: &mut DrawList,
        assets: &Assets,
        wait: bool,
        changes: &mut Changes,
    ) -> bool {
        let files = self.surfaces.files.begin(world, assets, wait);
        let earlier = self.assets.replace(files);
        if earlier != Some(files) {
            self.surfaces.forget_files();
            let materials = world.read::<(Entity, &Material)>().into_iter();
            let naming = materials.filter(|(_, material)| surfaces::names_files(material));
            naming.for_each(|(entity, _)| changes.looks.insert(entity.index()));
            let restyled =
                world.read_filtered::<Entity, Or<(With<MaterialFile>, With<ModelMaterials>)>>();
            restyled
                .iter()
                .for_each(|entity| changes.looks.insert(entity.index()));
        }
        let mask = world
            .singleton::<crate::tool::ToolView>()
            .map(|view| &view.mask);
        let is_masked_anew = mask
            .filter(|mask| **mask != self.mask)
            .map(|mask| self.mask.clone_from(mask))
            .is_some();
        let earlier = earlier.filter(|_| !is_masked_anew);
        if earlier.is_some() && changes.looks.is_empty() {
            return false;
        }
        let hiders = world.read::<(Entity, &Hidden)>();
        if earlier.is_none() || self.is_most(changes.looks.len()) || !self.groups.agree_with(list) {
            self.hidden.set(world, hiders.iter().map(|(one, _)| one));
            self.sort_all(world, list);
            return true;
        }
        for index in changes.families.indices() {
            let entity = world.entity_at(index).filter(|_| !hiders.is_empty());
            let mut line = (entity.into_iter()).flat_map(|entity| {
                [entity]
                    .into_iter()
                    .chain(world.hierarchy().ancestors(entity))
            });
            self.hidden.put(index, line.any(|one| hiders.contains(one)));
        }
        self.sort_some(world, list, &changes.looks);
        false
    }

    /// Whether so many entities are quicker to do along with all the others.
    fn is_most(&self, entities: usize) -> bool {
        entities * LOOKUP_COST > self.groups.instance_count()
    }

    /// Finds the instances whose poses are to be written, if any are.
    fn collect_poses(
        &mut self,
        world: &World,
        list: &DrawList,
        displaced: &[Entity],
        sorted_all: bool,
        changes: &mut Changes,
    ) -> Option<Extent> {
        let (poses, earlier) = (&mut changes.poses, self.displaced.take());
        if self.is_most(displaced.len()) {
            return Some(Extent::All);
        }
        let is_all = sorted_all || earlier.is_none();
        let mut listed = earlier.unwrap_or_default();
        (listed.iter().chain(displaced)).for_each(|entity| poses.insert(entity.index()));
        displaced.clone_into(&mut listed);
        self.displaced = Some(listed);
        poses.add::<GlobalTransform>(world, self.since);
        poses.add_set(&changes.looks);
        if is_all || self.is_most(poses.len()) {
            return Some(Extent::All);
        } else if poses.is_empty() {
            return None;
        }
        // An entity with no transform is drawn where its parent is.
        type Drawn = Or<(
            With<Shape>,
            With<CustomMesh>,
            With<LoadedModel>,
            With<Billboard>,
        )>;
        if !(world.read_filtered::<(), (Drawn, Without<GlobalTransform>)>()).is_empty() {
            changes.scratch.clear();
            changes.scratch.add_families(world, poses);
            std::mem::swap(poses, &mut changes.scratch);
        }
        self.groups.link();
        (poses.indices()).for_each(|index| self.groups.mark_stale(list, index));
        Some(Extent::Stale)
    }

    fn outline(&mut self, world: &World, list: &mut DrawList, selected: &[Entity], resorted: bool) {
        let selection = &mut self.selection;
        if resorted || selection.roots != selected {
            selected.clone_into(&mut selection.roots);
            selection.outlines.clear();
            selection.family.clear();
            let roots = &mut self.changes.scratch;
            roots.clear();
            for root in selected.iter().filter(|&&root| world.contains(root)) {
                self.groups.link();
                roots.insert(root.index());
            }
            selection.family.add_families(world, roots);
            let members = selection.family.indices();
            (selection.outlines).extend(members.flat_map(|one| self.groups.instances_of(one)));
            (selection.outlines).sort_unstable_by_key(|&(id, at)| (id.index(), at));
        }
        list.outlines.clone_from(&selection.outlines);
    }
}
