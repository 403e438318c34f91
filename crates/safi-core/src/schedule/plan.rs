//! From systems, phases and constraints to what each pipeline runs.

use std::collections::HashMap;
use std::rc::Rc;

use safi_ecs::World;
use safi_ecs::pipeline::{BuiltinPhase, Node, Turn};

use super::config::{Relation, Target};
use super::order::{Edge, sort};
use super::phase::ROOTS;
use super::{Constraint, Entry, Phase, Scheduler};
use crate::{Error, Result};

/// A phase that is further than this from a built-in one is taken to reach none.
const DEEPEST_PHASE: usize = 256;

/// Where a phase runs. The order of places is the running order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) root: usize,
    /// The creation order of the custom phases from the root down.
    path: Vec<u64>,
    pub(super) name: String,
    enabled: bool,
}

#[derive(Clone)]
pub(super) struct Placed {
    pub(super) entry: Rc<Entry>,
    pub(super) place: Rc<Place>,
}

/// Rust systems that run from one flecs callback, and the foreign ones that follow them.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) rust: Vec<Rc<Entry>>,
    pub(super) foreign: Vec<Rc<Entry>>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// In running order.
    pub(super) systems: Vec<Placed>,
    /// Between places in `systems`, within a phase.
    pub(super) edges: Vec<Edge>,
    /// Systems whose phase reaches no pipeline, with that phase.
    pub(super) strays: Vec<(Rc<Entry>, Node)>,
    pub(super) pipelines: [Vec<Batch>; 4],
    /// Those that an online game runs for each picture, and not in the pipelines.
    pub(super) picture: Vec<Rc<Entry>>,
    /// The systems of startup and of each hook, by root.
    pub(super) sequences: [Vec<Rc<Entry>>; ROOTS.len()],
}

struct Places<'a> {
    world: &'a World,
    known: HashMap<Node, Option<Rc<Place>>>,
}

impl Places<'_> {
    /// The latest place among what `node` depends on.
    fn under(&mut self, node: Node, depth: usize) -> Option<Rc<Place>> {
        self.world
            .node_dependencies(node)
            .filter_map(|phase| self.of(phase, depth))
            .max()
    }

    fn of(&mut self, phase: Node, depth: usize) -> Option<Rc<Place>> {
        if let Some(known) = self.known.get(&phase) {
            return known.clone();
        }
        self.known.insert(phase, None);
        let parent = (depth < DEEPEST_PHASE).then(|| self.under(phase, depth + 1))??;
        let place = Rc::new(Place {
            root: parent.root,
            path: [&parent.path[..], &[self.world.node_birth(phase)]].concat(),
            name: self.world.node_name(phase),
            enabled: parent.enabled && self.world.is_node_enabled(phase),
        });
        self.known.insert(phase, Some(place.clone()));
        Some(place)
    }
}

impl Scheduler {
    /// Plans again if systems have changed. After an error the old plan stays.
    #[inline]
    pub(crate) fn update_plan(&self, world: &mut World) -> Result<()> {
        if world.take_nodes_changed() || self.outdated.get() {
            self.outdated.set(true);
            let plan = self.make_plan(world, false)?;
            self.adopt(world, plan);
            world.take_nodes_changed();
            self.outdated.set(false);
        }
        Ok(())
    }

    /// Older constraints may still name systems that are yet to come.
    pub(super) fn check_newest_constraint(&self, world: &World) -> Result<()> {
        self.make_plan(world, true).map(drop)
    }

    fn places<'a>(&self, world: &'a World) -> Places<'a> {
        let phases = self.phases.borrow();
        let roots = phases[..ROOTS.len()]
            .iter()
            .map(|&(node, phase)| (node, phase));
        let on_start = (world.builtin_phase(BuiltinPhase::OnStart), Phase::Startup);
        let known = roots.chain([on_start]).map(|(node, phase)| {
            let (name, enabled) = (format!("{phase:?}"), world.is_node_enabled(node));
            (
                node,
                Some(Rc::new(Place {
                    root: phase.index(),
                    path: Vec::new(),
                    name,
                    enabled,
                })),
            )
        });
        Places {
            world,
            known: known.collect(),
        }
    }

    fn make_plan(&self, world: &World, checking: bool) -> Result<Plan> {
        let (mut plan, mut places, mut systems) = (Plan::default(), self.places(world), Vec::new());
        for entry in self.living_entries(world) {
            match places.under(entry.node, 0) {
                Some(place) => systems.push(Placed { entry, place }),
                None => plan.strays.extend(
                    world
                        .node_dependencies(entry.node)
                        .next()
                        .map(|phase| (entry.clone(), phase)),
                ),
            }
        }
        systems.sort_by(|a, b| (&a.place, a.entry.priority).cmp(&(&b.place, b.entry.priority)));

        let edges = self.edges(world, &systems, &plan.strays, checking)?;
        let order = sort(systems.len(), &edges).map_err(|cycle| {
            let names: Vec<_> = cycle
                .iter()
                .chain(&cycle[..1])
                .map(|&nth| format!("`{}`", systems[nth].entry.name))
                .collect();
            Error::Order(format!(
                "the order of systems has a cycle: {}",
                names.join(" before ")
            ))
        })?;
        let mut rank = vec![0; order.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(nth, &system)| rank[system] = nth);
        plan.edges = edges
            .iter()
            .map(|edge| Edge {
                first: rank[edge.first],
                then: rank[edge.then],
                ..*edge
            })
            .collect();
        plan.systems = order.into_iter().map(|nth| systems[nth].clone()).collect();
        Ok(plan)
    }

    fn edges(
        &self,
        world: &World,
        systems: &[Placed],
        strays: &[(Rc<Entry>, Node)],
        checking: bool,
    ) -> Result<Vec<Edge>> {
        let mut constraints = self.constraints.borrow_mut();
        let deleted =
            |target: &Target| matches!(target, Target::System(node) if !world.node_exists(*node));
        if !checking {
            constraints
                .retain(|constraint| !deleted(&constraint.subject) && !deleted(&constraint.other));
        }
        let mut labelled: HashMap<Target, Vec<usize>> = HashMap::new();
        if !constraints.is_empty() {
            for (nth, system) in systems.iter().enumerate() {
                for target in system.entry.answers_to() {
                    let members = labelled.entry(target).or_default();
                    members.extend((members.last() != Some(&nth)).then_some(nth));
                }
            }
            strays
                .iter()
                .flat_map(|(entry, _)| entry.answers_to())
                .for_each(|target| _ = labelled.entry(target).or_default());
        }

        let mut edges = Vec::new();
        for (
            nth,
            Constraint {
                subject,
                relation,
                other,
            },
        ) in constraints.iter().enumerate()
        {
            let pulls = *relation == Relation::Before;
            let word = if pulls { "before" } else { "after" };
            let (Some(subjects), Some(others)) = (labelled.get(subject), labelled.get(other))
            else {
                if checking && nth + 1 < constraints.len() {
                    continue;
                }
                let unknown = if labelled.contains_key(subject) {
                    other
                } else {
                    subject
                };
                let [subject, other, unknown] =
                    [subject, other, unknown].map(|target| self.describe(world, target));
                return Err(Error::Order(format!(
                    "`{subject}` is to run {word} `{other}`, but there is no system or set called `{unknown}`"
                )));
            };
            for (&a, &b) in subjects
                .iter()
                .flat_map(|a| others.iter().map(move |b| (a, b)))
            {
                let (first, then) = if pulls { (a, b) } else { (b, a) };
                // A member of a set may be ordered against the rest of it.
                if systems[first].place == systems[then].place
                    && (a != b || subjects.len() + others.len() == 2)
                {
                    edges.push(Edge { first, then, pulls });
                } else if systems[first].place > systems[then].place {
                    let [(a, a_phase), (b, b_phase)] =
                        [a, b].map(|nth| (&systems[nth].entry.name, &systems[nth].place.name));
                    return Err(Error::Order(format!(
                        "`{a}` cannot run {word} `{b}`: it is in {a_phase}, and that does not come {word} {b_phase}"
                    )));
                }
            }
        }
        Ok(edges)
    }

    fn adopt(&self, world: &mut World, mut plan: Plan) {
        plan.pipelines
            .iter_mut()
            .for_each(|batches| batches.push(Batch::default()));
        for Placed { entry, place } in &plan.systems {
            entry.disabled.set(!world.is_node_enabled(entry.node));
            entry.phase_disabled.set(!place.enabled);
            let Some(pipeline) = ROOTS[place.root].pipeline() else {
                plan.sequences[place.root].push(entry.clone());
                continue;
            };
            if self.pictures_apart.get() && entry.is_for_picture(place) {
                plan.picture.push(entry.clone());
                if entry
                    .body
                    .as_ref()
                    .is_none_or(|body| !body.borrow().trusted)
                {
                    continue;
                }
            }
            let batches = &mut plan.pipelines[pipeline as usize];
            if entry.body.is_some() && !batches[batches.len() - 1].foreign.is_empty() {
                batches.push(Batch::default());
            }
            let last = batches.len() - 1;
            match entry.body {
                Some(_) => batches[last].rust.push(entry.clone()),
                None if place.enabled => batches[last].foreign.push(entry.clone()),
                None => {}
            }
        }

        let old = self.plan.borrow().clone();
        for ((&pipeline, new), old) in self
            .pipelines
            .iter()
            .zip(&plan.pipelines)
            .zip(&old.pipelines)
        {
            let new = turns(new);
            if new != turns(old) {
                world.set_turns(pipeline, &new);
            }
        }
        for (entry, phase) in &plan.strays {
            if !old.strays.iter().any(|(known, _)| known.node == entry.node) {
                let (system, phase) = (&entry.name, world.node_name(*phase));
                tracing::warn!(
                    "system `{system}` will never run: its phase `{phase}` depends on none of the engine's phases"
                );
            }
        }
        self.plan.replace(Rc::new(plan));
    }
}

/// What follows batch 0.
fn turns(batches: &[Batch]) -> Vec<Turn> {
    let foreign = |entry: &Rc<Entry>| Turn::Foreign(entry.node);
    batches
        .iter()
        .flat_map(|batch| {
            [Turn::Batch]
                .into_iter()
                .chain(batch.foreign.iter().map(foreign))
        })
        .skip(1)
        .collect()
}
