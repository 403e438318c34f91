//! Keeps the [`DrawList`] equal to the world.
//!
//! Nothing here is simulation state, and nothing is told what changed: each stage compares the
//! revisions of what it reads, and then compares values before it writes. So a rewind, an undo or
//! a stretch of unseen frames needs no special care.

mod fill;
mod rigs;
mod sort;
mod stage;
mod surfaces;

use std::mem::take;

use safi_core::ecs::{Component, Entity, World};
use safi_core::{Clock, DrawnPoses, GlobalTransform, Presentation, Shape};

pub(crate) use self::fill::Poses;
use self::rigs::Rigs;
pub(crate) use self::sort::Groups;
pub use self::stage::{CameraView, cameras};
use self::surfaces::Surfaces;
use crate::{
    Assets, BatchId, Color, CustomMesh, DrawList, Hidden, LoadedModel, Material, Model, Viewport,
};

#[derive(Component, Default)]
#[component(transient, path = "safi::Extraction")]
pub(crate) struct Extraction {
    pub(crate) groups: Groups,
    rigs: Rigs,
    surfaces: Surfaces,
    hidden: Family,
    selection: Selection,
    sorted_at: Option<Sorted>,
    /// The revision of the transforms in the list, unless some were drawn elsewhere.
    filled_at: Option<u64>,
}

/// All that decides which batch an entity is in, and its colour.
#[derive(Clone, Copy, PartialEq)]
struct Sorted {
    components: [u64; 6],
    assets: u64,
    previewed: Option<Entity>,
}

#[derive(Default)]
struct Selection {
    roots: Vec<Entity>,
    family: Family,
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
                if self.0.len() <= member.index() {
                    self.0.resize(member.index() + 1, false);
                }
                self.0[member.index()] = true;
            }
        }
    }

    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        self.0.get(entity.index()) == Some(&true)
    }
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
    drawn.0 = Some(clock.frame_count());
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
    let now = world.singleton().map(Clock::frame_count);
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
        let drawn = DrawnPoses::of(world);
        let at_rest = drawn.moved().is_empty();
        let poses = Poses::new(world, drawn);
        let wait = self.sorted_at.is_none() || !assets.is_in_background();

        let sorted = Sorted {
            components: [
                world.revision::<Shape>(),
                world.revision::<Color>(),
                world.revision::<Material>(),
                world.revision::<Model>(),
                world.revision::<LoadedModel>(),
                world.revision::<CustomMesh>(),
            ],
            assets: assets.revision::<crate::Image>() + assets.revision::<crate::Shader>(),
            previewed: viewport.preview.map(|preview| preview.entity),
        };
        let before = self.sorted_at.replace(sorted);
        let resorted = before != Some(sorted);
        if resorted {
            let hidden = world.read::<(Entity, &Hidden)>().into_iter();
            self.hidden.set(world, hidden.map(|(entity, _)| entity));
            let files_changed = before.is_some_and(|before| before.assets != sorted.assets);
            self.surfaces.begin(assets, wait, files_changed);
            self.sort(world, list, sorted.previewed);
            self.surfaces.end();
        }

        let reposed = self.rigs.pose(world, viewport.preview);
        let transforms = at_rest.then(|| world.revision::<GlobalTransform>());
        if resorted || reposed || transforms.is_none() || transforms != self.filled_at {
            fill::fill(world.threads(), list, &self.groups, &self.rigs, &poses);
            self.filled_at = transforms;
        }

        self.outline(world, list, &viewport.selected, resorted);
        list.grid = viewport.grid;
        self.set_stage(world, list, &poses, |path| {
            surfaces::image(assets, path, wait)
        });
        list.camera = viewport.camera.unwrap_or(list.camera);
    }

    fn outline(&mut self, world: &World, list: &mut DrawList, selected: &[Entity], resorted: bool) {
        let selection = &mut self.selection;
        if resorted || selection.roots != selected {
            selected.clone_into(&mut selection.roots);
            selection.family.set(world, selected.iter().copied());
            selection.outlines.clear();
            for (id, slots) in self.groups.iter().filter(|_| !selected.is_empty()) {
                let chosen = (0..).zip(slots);
                let chosen = chosen.filter(|(_, slot)| selection.family.contains(slot.entity));
                selection.outlines.extend(chosen.map(|(at, _)| (id, at)));
            }
        }
        list.outlines.clone_from(&selection.outlines);
    }
}
