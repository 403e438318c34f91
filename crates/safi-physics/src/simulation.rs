//! One step: components into the solver, the solver's step, and the results back into components.
//!
//! Nothing else changes the solver's state. If an edit reached it between steps, the order of its
//! handles, and so its rounding, would depend on the frame rate.

mod blows;
mod bodies;
mod bullets;
mod characters;
mod colliders;
mod contacts;
mod dispatcher;
mod heaps;
mod joints;
mod nearby;
#[cfg(feature = "saves")]
mod packing;
mod reach;
mod results;
#[cfg(feature = "saves")]
mod saving;
mod seams;
mod upright;
mod walk;

use std::mem;
use std::sync::Arc;

use rapier3d::prelude as rapier;
use safi_core::ecs::{ChangeCursor, ChangeSet, Component, Entity, World};

use self::reach::{FEW_STILLS, Reaches};
use crate::changes::{Changes, members};
use crate::error::Problem;
use crate::index::Index;
use crate::mirror::{Entry, Mirror};
use crate::{Body, BodyKind, Contact, PhysicsError, PhysicsSettings};

/// The singleton that holds the solver. Snapshots share its state until the next step.
#[derive(Component, Default)]
#[component(internal, heap = Simulation::heap_bytes, path = "safi::PhysicsSimulation")]
pub struct Simulation {
    pub(crate) state: Option<Arc<State>>,
    scratch: Option<Box<Scratch>>,
}

/// Memory that each step reuses.
#[derive(Default)]
struct Scratch {
    pipeline: rapier::PhysicsPipeline,
    changes: Changes,
    /// The bodies that the step may have written.
    moved: ChangeSet,
}

impl Clone for Simulation {
    /// A pipeline remembers things about the state that it last stepped, so a copy gets a new one.
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            scratch: None,
        }
    }
}

impl Simulation {
    /// An estimate: the solver does not say how much it has allocated. Models' geometry is shared
    /// between snapshots, and left out.
    fn heap_bytes(&self) -> usize {
        const TREE_AND_GRAPHS_PER_COLLIDER: usize = 300;
        const MAP_PER_PAIR: usize = 48;
        const POINTS_PER_PAIR: usize = 600;
        self.state.as_ref().map_or(0, |state| {
            let solver = &state.solver;
            let pairs = solver.pairs();
            let [bodies, colliders, joints, most_pairs] = state.most;
            bodies * size_of::<rapier::RigidBody>()
                + colliders * (size_of::<rapier::Collider>() + TREE_AND_GRAPHS_PER_COLLIDER)
                + joints * size_of::<rapier::ImpulseJoint>()
                + most_pairs * MAP_PER_PAIR
                + state.reaches.as_ref().map_or(0, Reaches::heap_bytes)
                + pairs * (size_of::<rapier::ContactPair>() + POINTS_PER_PAIR)
                + state.seams.heap_bytes()
                + state.bodies.heap_bytes()
                + state.colliders.heap_bytes()
                + state.joints.heap_bytes()
        })
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct State {
    solver: Solver,
    settings: PhysicsSettings,
    bodies: Mirror<bodies::Slot>,
    colliders: Mirror<colliders::Slot>,
    joints: Mirror<joints::Slot>,
    /// When the mirrors were last equal to the components, but for `reread`.
    #[cfg_attr(feature = "saves", serde(skip))]
    since: ChangeCursor,
    /// Entities that the last step moved, whose colliders or descendants must be read again.
    reread: Vec<Entity>,
    /// The kinematic bodies that have a velocity.
    travelling: Vec<Entity>,
    /// The dynamic bodies that were awake after the last step.
    awake: Vec<Entity>,
    /// The bodies that the game has changed since then.
    stirred: Vec<Entity>,
    /// The moving bodies that the game has put elsewhere in this step.
    jumped: Vec<rapier::RigidBodyHandle>,
    seams: seams::Seams,
    /// Whether any body may have `ccd`.
    has_bullets: bool,
    /// Whether there is a heap of bodies, of which the log has been told.
    has_heap: bool,
    /// The fewest pairs that there have been since the last look for one.
    pairs_counted: usize,
    /// `None` until the world first has more than a few still colliders.
    reaches: Option<Reaches>,
    /// These have left the mirrors, and are yet to leave the solver.
    gone_bodies: Vec<Entry<bodies::Slot>>,
    gone_colliders: Vec<Entry<colliders::Slot>>,
    gone_joints: Vec<Entry<joints::Slot>>,
    /// The most bodies, colliders, joints and pairs that the solver has held. It keeps their room,
    /// and so does every copy of it.
    most: [usize; 4],
    /// The far side of joints to the world.
    world_body: Option<rapier::RigidBodyHandle>,
    /// Colliders removed since the last step, which has yet to report the ends of their contacts.
    removed: Vec<(rapier::ColliderHandle, contacts::Side)>,
}

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Solver {
    islands: rapier::IslandManager,
    broad_phase: rapier::BroadPhaseBvh,
    narrow_phase: rapier::NarrowPhase,
    bodies: rapier::RigidBodySet,
    colliders: rapier::ColliderSet,
    joints: rapier::ImpulseJointSet,
    multibodies: rapier::MultibodyJointSet,
    soft_bodies: rapier::SoftBodySet,
    ccd: rapier::CCDSolver,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            islands: Default::default(),
            broad_phase: Default::default(),
            narrow_phase: rapier::NarrowPhase::with_query_dispatcher(dispatcher::Dispatcher),
            bodies: Default::default(),
            colliders: Default::default(),
            joints: Default::default(),
            multibodies: Default::default(),
            soft_bodies: Default::default(),
            ccd: Default::default(),
        }
    }
}

impl Solver {
    fn pairs(&self) -> usize {
        self.narrow_phase
            .contact_graph()
            .raw_graph()
            .raw_edges()
            .len()
    }
}

/// Advances the world by `dt` seconds, and adds what met or parted to `contacts`.
pub(crate) fn step(
    world: &mut World,
    dt: f32,
    contacts: &mut Vec<Contact>,
) -> Result<(), PhysicsError> {
    // Should the solver panic, its state is lost here and made anew from the components.
    let mut simulation = mem::take(world.init_singleton::<Simulation>());
    let state = Arc::make_mut(simulation.state.get_or_insert_default());
    let result = state.step(
        world,
        simulation.scratch.get_or_insert_default(),
        dt,
        contacts,
    );
    world.set_singleton(simulation);
    result
}

impl State {
    fn step(
        &mut self,
        world: &mut World,
        scratch: &mut Scratch,
        dt: f32,
        contacts: &mut Vec<Contact>,
    ) -> Result<(), PhysicsError> {
        bodies::add_missing_transforms(world);
        if self.is_empty() && members(world).is_empty() {
            self.read_settings(world)?;
            return self.read_joints(world);
        }
        self.advance_kinematic(world, &mut scratch.moved, dt);
        self.read_settings(world)?;
        Index::refresh_stills(world);
        self.read(world, &mut scratch.changes, dt)?;
        if !self.is_empty() {
            let starts = self.starts_of_travel();
            *contacts = self.solve(world, &mut scratch.pipeline, dt);
            self.stop_bullets(&starts);
            self.share_blows(world, dt);
            self.find_seams();
            self.warn_of_heap(world);
        }
        self.write_bodies(world, &mut scratch.moved);
        self.move_characters(world, &mut scratch.moved, dt);

        // The step knows what it has written, so nobody need read that back from the logs.
        self.since = world.change_cursor();
        let index = world.init_singleton::<Index>();
        index.note_step(self.since, &scratch.moved, &self.reread);
        let solver = &self.solver;
        let held = [
            solver.bodies.len(),
            solver.colliders.len(),
            solver.joints.len(),
            solver.pairs(),
        ];
        self.most = std::array::from_fn(|nth| self.most[nth].max(held[nth]));
        let result = self.check_quarantine(world, &scratch.pipeline);
        if self.is_empty() && self.joints.is_empty() && self.most[1] > FEW_STILLS {
            // A solver never gives back room, and every snapshot would copy it.
            (self.solver, self.most, self.world_body, self.seams) = Default::default();
            self.reaches = self.reaches.as_ref().map(|_| Reaches::default());
            scratch.pipeline = Default::default();
        }
        result
    }

    fn scene<'a>(&'a self, filter: rapier::QueryFilter<'a>) -> rapier::QueryPipeline<'a> {
        let solver = &self.solver;
        let dispatcher = solver.narrow_phase.query_dispatcher();
        (solver.broad_phase).as_query_pipeline(
            dispatcher,
            &solver.bodies,
            &solver.colliders,
            filter,
        )
    }

    /// Whether the solver has nothing to do.
    fn is_empty(&self) -> bool {
        let gone = self.gone_bodies.len() + self.gone_colliders.len() + self.removed.len();
        self.bodies.is_empty() && self.colliders.is_empty() && gone == 0
    }

    /// A level's fixed bodies can come before its models, and so before its colliders.
    fn is_large(&self, world: &World, index: &Index) -> bool {
        let bodies = world.read::<&Body>();
        let fixed = bodies.iter().filter(|body| body.kind == BodyKind::Fixed);
        index.still_count() > FEW_STILLS
            || (bodies.len() > self.bodies.len() + FEW_STILLS && fixed.count() > FEW_STILLS)
    }

    /// Makes the solver what the components describe.
    fn read(&mut self, world: &World, changes: &mut Changes, dt: f32) -> Result<(), PhysicsError> {
        let index = world.singleton::<Index>().expect("it was just refreshed");
        if self.reaches.is_none() && self.is_large(world, index) {
            self.reaches = Some(Reaches::default());
            let mut all: Vec<_> = self.bodies.iter().map(|entry| entry.entity).collect();
            all.sort_unstable();
            all.into_iter().for_each(|entity| self.stir(entity));
        }
        changes.clear();
        (self.reread.iter()).for_each(|entity| changes.roots.insert(entity.index()));
        let bodies = self.bodies.iter().map(|entry| entry.entity.index());
        let known = bodies.chain(self.colliders.iter().map(|entry| entry.entity.index()));
        let known_count = self.bodies.len() + self.colliders.len();
        changes.collect(world, self.since, known_count, known);

        self.read_bodies(world, &changes.all)?;
        self.read_colliders(world, index, &changes.all)?;
        self.read_joints(world)?;
        self.finish_bodies();
        self.follow_reaches(world, index, dt)?;
        self.reread.clear();
        Ok(())
    }

    fn read_settings(&mut self, world: &World) -> Result<(), PhysicsError> {
        let settings = world.singleton().copied().unwrap_or_default();
        if settings != self.settings {
            PhysicsSettings::check(&settings).map_err(|problem| problem.of(world, None))?;
            self.settings = settings;
            for (_, body) in self.solver.bodies.iter_mut() {
                body.wake_up(true);
                let entity = Entity::from_bits(body.user_data as u64);
                self.awake.extend(body.is_dynamic().then_some(entity));
            }
        }
        Ok(())
    }

    fn solve(
        &mut self,
        world: &World,
        pipeline: &mut rapier::PhysicsPipeline,
        dt: f32,
    ) -> Vec<Contact> {
        let parameters = rapier::IntegrationParameters {
            dt,
            min_ccd_dt: dt / 100.0,
            num_solver_iterations: self.settings.substeps as usize,
            ..Default::default()
        };
        let collector = contacts::Collector::new(mem::take(&mut self.removed));
        let (gravity, solver) = (self.settings.gravity, &mut self.solver);
        world.threads().install(|| {
            pipeline.step(
                gravity,
                &parameters,
                &mut solver.islands,
                &mut solver.broad_phase,
                &mut solver.narrow_phase,
                &mut solver.bodies,
                &mut solver.colliders,
                &mut solver.joints,
                &mut solver.multibodies,
                &mut solver.soft_bodies,
                &mut solver.ccd,
                &self.seams,
                &collector,
            );
        });
        collector.finish()
    }

    /// The solver stops and switches off a body whose numbers overflowed. Here it is put back, so
    /// that the game can go on once the cause is mended.
    fn check_quarantine(
        &mut self,
        world: &World,
        pipeline: &rapier::PhysicsPipeline,
    ) -> Result<(), PhysicsError> {
        let mut first = None;
        for &handle in pipeline.quarantine().bodies() {
            if let Some(body) = self.solver.bodies.get_mut(handle) {
                body.set_enabled(true);
                first.get_or_insert(Entity::from_bits(body.user_data as u64));
            }
        }
        first.map_or(Ok(()), |entity| {
            let text =
                "its motion overflowed: a force, speed or stiffness is too large for its mass";
            Err(Problem::new(text).of(world, entity))
        })
    }
}
