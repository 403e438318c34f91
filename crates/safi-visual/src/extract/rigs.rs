//! The poses of the models in the picture.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use safi_core::ecs::{Entity, World};

use crate::posing::{Moment, Poseable, Posed, Sample};
use crate::{AnimationPlayer, ClipPreview, ModelData, ModelPose};

/// Posing fewer nodes than this ends before another thread has woken.
const NODES_PER_THREAD: usize = 2048;
const RIGS_PER_TASK: usize = 16;

/// One entity's posed model, or the pose at rest that all of a model's still entities share.
pub(super) struct Rig {
    pub(super) model: Arc<ModelData>,
    pub(super) posed: Posed,
    entity: Option<Entity>,
    /// What `posed` shows, if that says it all.
    shows: Option<Moment>,
}

#[derive(Default)]
pub(super) struct Rigs {
    pub(super) all: Vec<Rig>,
    /// The entities whose models' lights shine.
    pub(super) lit: Vec<(Entity, u32)>,
    used: usize,
    nodes: usize,
    /// By the model's address.
    at_rest: HashMap<usize, u32>,
    posed_at: Option<([u64; 2], Option<ClipPreview>)>,
}

impl Rigs {
    pub(super) fn begin(&mut self) {
        (self.used, self.nodes, self.posed_at) = (0, 0, None);
        self.lit.clear();
        self.at_rest.clear();
    }

    pub(super) fn end(&mut self) {
        self.all.truncate(self.used);
    }

    /// The index of a rig that follows `entity`, or that stays at rest.
    pub(super) fn add(&mut self, model: &Arc<ModelData>, entity: Option<Entity>) -> u32 {
        let next = self.used as u32;
        if entity.is_none() {
            let shared = *self
                .at_rest
                .entry(Arc::as_ptr(model).addr())
                .or_insert(next);
            if shared != next {
                return shared;
            }
        }
        match self.all.get_mut(self.used) {
            Some(rig) if Arc::ptr_eq(&rig.model, model) => rig.entity = entity,
            Some(rig) => (rig.model, rig.entity, rig.shows) = (model.clone(), entity, None),
            None => self.all.push(Rig {
                model: model.clone(),
                posed: Posed::default(),
                entity,
                shows: None,
            }),
        }
        self.used += 1;
        self.nodes += model.nodes.len();
        next
    }

    /// Returns whether any pose changed.
    pub(super) fn pose(&mut self, world: &World, preview: Option<ClipPreview>) -> bool {
        let revisions = [
            world.revision::<AnimationPlayer>(),
            world.revision::<ModelPose>(),
        ];
        if self.posed_at.replace((revisions, preview)) == Some((revisions, preview)) {
            return false;
        }
        let (entities, changed) = (world.read::<Poseable>(), AtomicBool::new(false));
        let tasks = Mutex::new(self.all.chunks_mut(RIGS_PER_TASK));
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        world.threads().split(self.nodes, NODES_PER_THREAD, |_, _| {
            for rig in std::iter::from_fn(next).flatten() {
                let found = rig.entity.and_then(|entity| entities.get(entity));
                let (player, overrides) = found.map_or((None, None), |(_, a, b)| (a, b));
                let moment = match preview.filter(|preview| Some(preview.entity) == rig.entity) {
                    Some(preview) => preview.moment(),
                    None => Moment::of(&rig.model, player),
                };
                if overrides.is_some() || rig.shows != Some(moment) {
                    rig.posed.set(&rig.model, moment, overrides);
                    rig.shows = overrides.is_none().then_some(moment);
                    changed.store(true, Relaxed);
                }
            }
        });
        changed.into_inner()
    }
}

impl ClipPreview {
    fn moment(self) -> Moment {
        let mut moment = Moment::default();
        moment.push(Sample {
            clip: Some(self.clip),
            seconds: self.seconds,
            share: 1.0,
        });
        moment
    }
}
