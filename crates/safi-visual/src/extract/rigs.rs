//! The poses of the models in the picture.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use safi_core::ecs::{ChangeSet, Entity, World};

use crate::posing::{Given, Moment, Poseable, Posed, Sample};
use crate::{ClipPreview, ModelData, PackedAffine, PosePreviews, Skeleton};

/// Posing fewer nodes than this ends before another thread has woken.
const NODES_PER_THREAD: usize = 6144;
const RIGS_PER_TASK: usize = 16;

/// One entity's posed model, or the pose at rest that all of a model's still entities share.
pub(super) struct Rig {
    pub(super) model: Arc<ModelData>,
    pub(super) posed: Posed,
    /// Each skin's joints, which all the parts of a character share.
    pub(super) skins: Vec<Vec<PackedAffine>>,
    entity: Option<Entity>,
    /// What `posed` shows, if that says it all.
    shows: Option<Moment>,
    has_changed: bool,
    users: usize,
}

impl Rig {
    /// Whether it is one entity's own.
    pub(super) fn follows(&self) -> bool {
        self.entity.is_some()
    }
}

const NO_RIG: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Rigs {
    all: Vec<Option<Rig>>,
    free: Vec<u32>,
    /// By entity index.
    assigned: Vec<u32>,
    /// What `assigned` held before everything was sorted anew.
    earlier: Vec<u32>,
    /// The entities whose models' lights shine.
    pub(super) lit: Vec<(Entity, u32)>,
    nodes: usize,
    /// By the model's address.
    at_rest: HashMap<usize, u32>,
    has_new: bool,
    /// The entities that are in the [`PosePreviews`].
    pub(super) previewed: BTreeSet<Entity>,
    /// How far between two steps the skeletons were last drawn.
    alpha: f32,
}

impl Rigs {
    #[inline]
    pub(super) fn get(&self, rig: u32) -> &Rig {
        let rig = self.all[rig as usize].as_ref();
        rig.expect("a rig is kept while anything uses it")
    }

    /// Call before every entity is assigned anew.
    pub(super) fn begin_all(&mut self) {
        self.lit.clear();
        std::mem::swap(&mut self.assigned, &mut self.earlier);
    }

    /// Releases the rigs of the entities that were not assigned one again.
    pub(super) fn end_all(&mut self) {
        while let Some(rig) = self.earlier.pop() {
            self.drop_user(rig);
        }
    }

    /// Gives an entity a rig that follows it if it `moves`, and otherwise one that stays at rest.
    pub(super) fn assign(&mut self, entity: Entity, model: &Arc<ModelData>, moves: bool) -> u32 {
        let (index, follows) = (entity.index(), moves.then_some(entity));
        let len = self.assigned.len().max(index + 1);
        self.assigned.resize(len, NO_RIG);
        if let Some(earlier) = self.earlier.get_mut(index) {
            self.assigned[index] = std::mem::replace(earlier, NO_RIG);
        }
        let old = self.all.get(self.assigned[index] as usize);
        let fits = |rig: &Rig| Arc::ptr_eq(&rig.model, model) && rig.entity == follows;
        if !old.and_then(Option::as_ref).is_some_and(fits) {
            self.release(index);
            self.assigned[index] = self.find_or_add(model, follows);
        }
        self.assigned[index]
    }

    fn find_or_add(&mut self, model: &Arc<ModelData>, entity: Option<Entity>) -> u32 {
        let address = Arc::as_ptr(model).addr();
        if let Some(&shared) = self.at_rest.get(&address).filter(|_| entity.is_none())
            && let Some(rig) = &mut self.all[shared as usize]
        {
            rig.users += 1;
            return shared;
        }
        let new = self.free.pop().unwrap_or_else(|| {
            self.all.push(None);
            self.all.len() as u32 - 1
        });
        self.all[new as usize] = Some(Rig {
            model: model.clone(),
            posed: Posed::default(),
            skins: vec![Vec::new(); model.skins.len()],
            entity,
            shows: None,
            has_changed: false,
            users: 1,
        });
        (self.at_rest).extend(entity.is_none().then_some((address, new)));
        (self.nodes, self.has_new) = (self.nodes + model.nodes.len(), true);
        new
    }

    /// Takes its rig from the entity with this index, if it has one.
    pub(super) fn release(&mut self, index: usize) {
        if let Some(assigned) = self.assigned.get_mut(index) {
            let rig = std::mem::replace(assigned, NO_RIG);
            self.drop_user(rig);
        }
    }

    fn drop_user(&mut self, nth: u32) {
        let is_last = |rig: &mut Rig| {
            rig.users -= 1;
            rig.users == 0
        };
        if let Some(rig) = (self.all.get_mut(nth as usize)).and_then(|rig| rig.take_if(is_last)) {
            self.free.push(nth);
            self.nodes -= rig.model.nodes.len();
            if rig.entity.is_none() {
                self.at_rest.remove(&Arc::as_ptr(&rig.model).addr());
            }
        }
    }

    /// The rig of the entity with this index.
    pub(super) fn of(&self, index: usize) -> Option<&Rig> {
        self.all.get(*self.assigned.get(index)? as usize)?.as_ref()
    }

    /// Poses the new rigs, and if `players_changed` the others too. Adds to `reposed` the entities
    /// whose own rigs now differ.
    pub(super) fn pose(
        &mut self,
        world: &World,
        preview: Option<ClipPreview>,
        players_changed: bool,
        reposed: &mut ChangeSet,
    ) {
        let alpha = safi_core::DrawnPoses::progress(world);
        let has_advanced = std::mem::replace(&mut self.alpha, alpha) != alpha
            && !world.read::<&Skeleton>().is_empty();
        if !std::mem::take(&mut self.has_new)
            && !players_changed
            && !has_advanced
            && self.previewed.is_empty()
        {
            return;
        }
        let previews = world.singleton::<PosePreviews>();
        let entities = world.read::<Poseable>();
        let tasks = Mutex::new(self.all.chunks_mut(RIGS_PER_TASK));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        world.threads().split(self.nodes, NODES_PER_THREAD, |_, _| {
            for rig in std::iter::from_fn(next).flatten().flatten() {
                let found = rig.entity.and_then(|entity| entities.get(entity));
                let (player, overrides, skeleton) =
                    found.map_or((None, None, None), |(_, a, b, c)| (a, b, c));
                let previewed = || Some(Given::still(previews?.poses.get(&rig.entity?)?));
                let (moment, given) =
                    match preview.filter(|preview| Some(preview.entity) == rig.entity) {
                        Some(preview) => (preview.moment(), None),
                        None => (
                            Moment::of(&rig.model, player),
                            skeleton
                                .map(|own| Given::drawn(own, alpha))
                                .or_else(previewed),
                        ),
                    };
                let is_plain = overrides.is_none() && given.is_none();
                rig.has_changed = !is_plain || rig.shows != Some(moment);
                if rig.has_changed {
                    rig.posed.set(&rig.model, moment, given, overrides);
                    for (joints, skin) in rig.skins.iter_mut().zip(&rig.model.skins) {
                        joints.clear();
                        joints.extend(
                            skin.joint_transforms(&rig.posed.nodes)
                                .map(PackedAffine::from),
                        );
                    }
                    rig.shows = is_plain.then_some(moment);
                }
            }
        });
        let changed = self.all.iter().flatten().filter(|rig| rig.has_changed);
        (changed.filter_map(|rig| rig.entity)).for_each(|entity| reposed.insert(entity.index()));
    }
}

impl ClipPreview {
    pub(super) fn moment(self) -> Moment {
        let mut moment = Moment::default();
        moment.push(Sample {
            clip: Some(self.clip),
            seconds: self.seconds,
            share: 1.0,
        });
        moment
    }
}
