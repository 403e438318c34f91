//! One step: components into the solver, the solver's step, and the results back into components.
//!
//! Nothing else changes the solver's state. If an edit reached it between steps, the order of its
//! handles, and so its rounding, would depend on the frame rate.

mod bodies;
mod characters;
mod colliders;
mod contacts;
mod joints;
mod walk;

use std::mem;
use std::sync::Arc;

use rapier3d::prelude as rapier;
use safi_core::ecs::{Component, Entity, World};

use crate::error::Problem;
use crate::mirror::Mirror;
use crate::{Contact, PhysicsError, PhysicsSettings};

/// The singleton that holds the solver. Snapshots share its state until the next step.
#[derive(Component, Default)]
#[component(internal, heap = Simulation::heap_bytes, path = "safi::PhysicsSimulation")]
pub struct Simulation {
    pub(crate) state: Option<Arc<State>>,
    pipeline: Option<Box<rapier::PhysicsPipeline>>,
}

impl Clone for Simulation {
    /// A pipeline remembers things about the state that it last stepped, so a copy gets a new one.
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            pipeline: None,
        }
    }
}

impl Simulation {
    /// An estimate: the solver does not say how much it has allocated. Models' geometry is shared
    /// between snapshots, and left out.
    fn heap_bytes(&self) -> usize {
        const TREE_AND_GRAPHS_PER_COLLIDER: usize = 300;
        const POINTS_PER_PAIR: usize = 600;
        self.state.as_ref().map_or(0, |state| {
            let solver = &state.solver;
            let pairs = solver.narrow_phase.contact_pairs().count();
            solver.bodies.len() * size_of::<rapier::RigidBody>()
                + solver.colliders.len()
                    * (size_of::<rapier::Collider>() + TREE_AND_GRAPHS_PER_COLLIDER)
                + solver.joints.len() * size_of::<rapier::ImpulseJoint>()
                + pairs * (size_of::<rapier::ContactPair>() + POINTS_PER_PAIR)
                + state.bodies.heap_bytes()
                + state.colliders.heap_bytes()
                + state.joints.heap_bytes()
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct State {
    solver: Solver,
    settings: PhysicsSettings,
    bodies: Mirror<bodies::Slot>,
    colliders: Mirror<colliders::Slot>,
    joints: Mirror<joints::Slot>,
    /// The world's revisions when all colliders were last read, unless a body has changed its kind
    /// or scale since. Revisions only rise, so those in a restored state match no longer.
    colliders_read_at: Option<[u64; 3]>,
    /// How many of them were then on entities with no body.
    loose_colliders: usize,
    /// The far side of joints to the world.
    world_body: Option<rapier::RigidBodyHandle>,
    /// Colliders removed since the last step, which has yet to report the ends of their contacts.
    removed: Vec<(rapier::ColliderHandle, contacts::Side)>,
}

#[derive(Clone, Default)]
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
        simulation.pipeline.get_or_insert_default(),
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
        pipeline: &mut rapier::PhysicsPipeline,
        dt: f32,
        contacts: &mut Vec<Contact>,
    ) -> Result<(), PhysicsError> {
        bodies::add_missing_transforms(world);
        bodies::advance_kinematic(world, dt);
        self.read_settings(world)?;
        self.read_bodies(world)?;
        self.read_colliders(world)?;
        self.read_joints(world)?;
        self.finish_bodies();
        if self.bodies.is_empty() && self.colliders.is_empty() && self.removed.is_empty() {
            return Ok(());
        }
        *contacts = self.solve(world, pipeline, dt);
        self.write_bodies(world);
        self.move_characters(world, dt);
        self.check_quarantine(world, pipeline)
    }

    fn read_settings(&mut self, world: &World) -> Result<(), PhysicsError> {
        let settings = world.singleton().copied().unwrap_or_default();
        if settings != self.settings {
            PhysicsSettings::check(&settings).map_err(|problem| problem.of(world, None))?;
            self.settings = settings;
            self.solver
                .bodies
                .iter_mut()
                .for_each(|(_, body)| body.wake_up(true));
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
                &(),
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
