//! Which systems exist, in what order they run, and running them.

mod config;
mod explain;
mod invalid;
mod order;
mod phase;
mod picture;
mod plan;
mod probe;
mod profile;
mod run;
mod switches;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use config::{Condition, Config, Relation, Target};
pub use config::{ESSENTIAL, IntoLabel, IntoSystems, Label, SystemId, Systems};
pub use explain::{Ambiguity, Outcome, Schedule, ScheduledSystem};
pub use invalid::SystemDiagnostics;
use phase::ROOTS;
pub use phase::{CustomPhase, Phase, Pipeline};
use plan::Plan;
pub use probe::{Probe, ProbeId};
use run::Turn;
use safi_ecs::pipeline::{Node, PipelineId, WorldScheduler};
use safi_ecs::{self as ecs, System, World};
pub(crate) use switches::Switches;

use crate::run_context::SetupContext;
use crate::{Error, Fault, Result, Span};

struct Body {
    system: System,
    conditions: Vec<Condition<System<bool>>>,
    /// If it only makes the picture, the numbers of its `Local`s.
    picture: Option<std::ops::Range<usize>>,
    /// It is one of the engine's own, which has work in an online game's steps too.
    trusted: bool,
}

impl Body {
    /// Lets the events pass that it would have read.
    fn skip(&self, world: &mut World) {
        self.system.skip(world);
        (self.conditions.iter()).for_each(|condition| condition.test.skip(world));
    }
}

/// A Rust system, or one that flecs runs.
// What every turn touches comes first, to share cache lines.
#[repr(C)]
struct Entry {
    body: Option<RefCell<Body>>,
    /// Its latest turn, and in which tick.
    last: Cell<(u64, Turn)>,
    disabled: Cell<bool>,
    phase_disabled: Cell<bool>,
    faulted: Cell<bool>,
    /// Whether a startup system has had its run.
    done: Cell<bool>,
    priority: i8,
    node: Node,
    /// Unique among Rust systems.
    name: String,
    /// Its plain name, its function and its sets.
    labels: Vec<Target>,
    /// Its time in a tick.
    time: Cell<(u64, Duration)>,
}

impl Entry {
    fn new(node: Node, name: String, labels: Vec<Target>) -> Self {
        Self {
            node,
            name,
            labels,
            priority: 0,
            body: None,
            disabled: Cell::new(false),
            phase_disabled: Cell::new(false),
            faulted: Cell::new(false),
            done: Cell::new(false),
            last: Cell::new((u64::MAX, Turn::Ran)),
            time: Cell::default(),
        }
    }

    fn answers_to(&self) -> impl Iterator<Item = Target> {
        self.labels
            .iter()
            .cloned()
            .chain([Target::System(self.node), Target::Name(self.name.clone())])
    }
}

struct Constraint {
    subject: Target,
    relation: Relation,
    other: Target,
}

/// The engine and its world share it, and systems may call it, hence the cells.
#[derive(Default)]
pub(crate) struct Scheduler {
    pipelines: Vec<PipelineId>,
    /// The node and the root of `ROOTS`, then of each custom phase.
    phases: RefCell<Vec<(Node, Phase)>>,
    entries: RefCell<HashMap<Node, Rc<Entry>>>,
    name_counts: RefCell<HashMap<String, usize>>,
    constraints: RefCell<Vec<Constraint>>,
    plan: RefCell<Rc<Plan>>,
    outdated: Cell<bool>,
    /// Whether the systems that only make the picture are left out of the pipelines.
    pictures_apart: Cell<bool>,
    /// Counts ticks, and is never rewound.
    tick: Cell<u64>,
    /// The tick in which each pipeline last ran.
    pipeline_ticks: [Cell<Option<u64>>; 4],
    /// The exact dt of the pipeline that is about to run, and whether the game is playing.
    next_run: Cell<Option<(Span, bool)>>,
    fault: RefCell<Option<Fault>>,
    any_faulted: Cell<bool>,
    /// Whether there is a probe or a profile, so that the usual path checks one flag.
    watched: Cell<bool>,
    probes: RefCell<probe::Probes>,
    profile: RefCell<Option<profile::Profile>>,
}

impl Scheduler {
    /// Everything is created in a fixed order, so that its flecs ids are the same in every world.
    pub(crate) fn install(world: &mut World) -> Rc<Self> {
        let phases = ROOTS
            .iter()
            .map(|&root| (root.create_node(world), root))
            .collect();
        let pipelines = Pipeline::ALL
            .map(|pipeline| world.create_pipeline(&format!("Safi{pipeline:?}Pipeline")));
        let scheduler = Rc::new(Self {
            pipelines: pipelines.into(),
            phases: RefCell::new(phases),
            ..Self::default()
        });
        scheduler.clone().attach(world);
        scheduler
    }

    pub(crate) fn of(world: &World) -> Result<Rc<Self>> {
        Self::attached_to(world)
            .ok_or_else(|| Error::Order("this world belongs to no engine".to_owned()))
    }

    fn phase(&self, phase: Phase) -> Result<(Node, Phase)> {
        let known = self.phases.borrow().get(phase.index()).copied();
        Ok(known.ok_or(ecs::Error::OtherWorld("phase"))?)
    }

    pub(crate) fn phase_node(&self, phase: Phase) -> Result<Node> {
        Ok(self.phase(phase)?.0)
    }

    pub(crate) fn pipeline_node(&self, world: &World, pipeline: Pipeline) -> Node {
        world.pipeline_node(self.pipelines[pipeline as usize])
    }

    pub(crate) fn add_phase(&self, world: &mut World, name: &str, after: Phase) -> Result<Phase> {
        let (parent, root) = self.phase(after)?;
        let mut phases = self.phases.borrow_mut();
        phases.push((world.create_phase(name, Some(parent)), root));
        Ok(Phase::Custom(CustomPhase(phases.len() - 1 - ROOTS.len())))
    }

    /// Adds all of the systems or none.
    pub(crate) fn add(
        &self,
        world: &mut World,
        phase: Phase,
        systems: Systems,
    ) -> Result<SystemId> {
        let (phase, root) = self.phase(phase)?;
        let mut built: Vec<Built> = Vec::new();
        for config in systems.configs {
            let before = built.iter().filter(|one| one.name == config.name).count();
            let taken = self.name_counts.borrow().get(&config.name).copied();
            world.set_system_being_added(&numbered(&config.name, taken.unwrap_or(0) + before + 1));
            let result = build(world, root, config);
            world.set_system_being_added("");
            built.push(result?);
        }
        let mut constraints = self.constraints.borrow_mut();
        let mut nodes = Vec::new();
        for Built {
            body,
            name,
            mut labels,
            constraints: own,
            priority,
        } in built
        {
            let unique = self.unique_name(&name);
            let node = world.create_system_node(&unique, phase);
            labels.insert(0, Target::Name(name));
            let entry = Entry {
                body: Some(RefCell::new(body)),
                priority,
                ..Entry::new(node, unique, labels)
            };
            self.entries.borrow_mut().insert(node, Rc::new(entry));
            let subject = || Target::System(node);
            constraints.extend(own.into_iter().map(|(relation, other)| Constraint {
                subject: subject(),
                relation,
                other,
            }));
            nodes.push(node);
        }
        constraints.extend(systems.chained.into_iter().map(|(first, then)| Constraint {
            subject: Target::System(nodes[then]),
            relation: Relation::After,
            other: Target::System(nodes[first]),
        }));
        self.outdated.set(true);
        Ok(SystemId(nodes[nodes.len() - 1]))
    }

    fn unique_name(&self, name: &str) -> String {
        let mut counts = self.name_counts.borrow_mut();
        let count = counts.entry(name.to_owned()).or_default();
        *count += 1;
        numbered(name, *count)
    }

    /// Adds a constraint, unless no order could then satisfy them all.
    pub(crate) fn constrain(
        &self,
        world: &World,
        subject: Label,
        before: bool,
        other: Label,
    ) -> Result<()> {
        let relation = if before {
            Relation::Before
        } else {
            Relation::After
        };
        self.constraints.borrow_mut().push(Constraint {
            subject: subject.0,
            relation,
            other: other.0,
        });
        self.outdated.set(true);
        let checked = self.check_newest_constraint(world);
        if checked.is_err() {
            self.constraints.borrow_mut().pop();
        }
        checked
    }

    pub(crate) fn set_enabled(&self, world: &mut World, label: Label, enabled: bool) -> Result<()> {
        let mut found = false;
        for entry in self.living_entries(world) {
            if entry.answers_to().any(|target| target == label.0) {
                found = true;
                world.set_node_enabled(entry.node, enabled);
                entry.disabled.set(!enabled);
            }
        }
        found
            .then_some(())
            .ok_or_else(|| Error::UnknownSystem(self.describe(world, &label.0)))
    }

    pub(crate) fn set_phase_enabled(
        &self,
        world: &mut World,
        phase: Phase,
        enabled: bool,
    ) -> Result<()> {
        world.set_node_enabled(self.phase_node(phase)?, enabled);
        self.outdated.set(true);
        Ok(())
    }

    /// Takes in foreign systems and forgets deleted ones. Returns all, oldest first.
    fn living_entries(&self, world: &World) -> Vec<Rc<Entry>> {
        let mut entries = self.entries.borrow_mut();
        entries.retain(|&node, _| world.node_exists(node));
        for node in world.foreign_systems() {
            entries
                .entry(node)
                .or_insert_with(|| Rc::new(Entry::new(node, world.node_name(node), Vec::new())));
        }
        let mut living: Vec<_> = entries.values().cloned().collect();
        living.sort_by_cached_key(|entry| (world.node_birth(entry.node), entry.node.to_bits()));
        living
    }

    fn describe(&self, world: &World, target: &Target) -> String {
        match target {
            Target::Name(name) => name.clone(),
            Target::Function(_, name) => config::function_name(name),
            Target::System(node) => self
                .entries
                .borrow()
                .get(node)
                .map_or_else(|| world.node_name(*node), |entry| entry.name.clone()),
        }
    }
}

fn numbered(name: &str, nth: usize) -> String {
    match nth {
        1 => name.to_owned(),
        _ => format!("{name} #{nth}"),
    }
}

struct Built {
    body: Body,
    name: String,
    labels: Vec<Target>,
    constraints: Vec<(Relation, Target)>,
    priority: i8,
}

fn build(world: &mut World, root: Phase, config: Config) -> Result<Built> {
    let Config {
        build,
        name,
        labels,
        constraints,
        conditions,
        priority,
        trusted,
        for_picture,
    } = config;
    let refuse = |cause: String| Error::BadSystem {
        system: name.clone(),
        cause,
    };
    world.set_singleton(SetupContext {
        pipeline: root.pipeline(),
        picture_only: root == Phase::Late,
    });
    let first_local = world.local_count();
    let system = build(world).map_err(|error| refuse(error.to_string()))?;
    let mut body = Body {
        system,
        conditions: Vec::new(),
        picture: None,
        trusted,
    };
    for Condition {
        name,
        periodic,
        test,
    } in conditions
    {
        let test = test(world).map_err(|error| refuse(format!("{name}: {error}")))?;
        body.conditions.push(Condition {
            name,
            periodic,
            test,
        });
    }

    let picture_only =
        std::mem::take(world.init_singleton::<SetupContext>()).picture_only && !trusted;
    let conditions = body
        .conditions
        .iter()
        .map(|condition| condition.test.access());
    let written = conditions
        .chain([body.system.access()])
        .find_map(ecs::Access::simulation_write);
    if for_picture || written.is_none() && root.pipeline() == Some(Pipeline::Render) {
        body.picture = Some(first_local..world.local_count());
    }
    if let Some(written) = written.filter(|_| picture_only) {
        return Err(refuse(format!(
            "it works on the picture, so it may not change the simulation through `{written}`: move entities with `DrawAt`"
        )));
    }
    Ok(Built {
        body,
        name,
        labels,
        constraints,
        priority,
    })
}
