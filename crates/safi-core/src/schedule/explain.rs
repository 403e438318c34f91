//! The schedule as people read it: what runs when, and why something did not.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use safi_ecs::World;

use super::config::{Relation, Target};
use super::phase::ROOTS;
use super::{Entry, Phase, Pipeline, Scheduler, SystemId, Turn};
use crate::Mode;

/// Whether a system ran in the last frame, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It ran.
    Ran,
    /// It is a C system whose pipeline ran. flecs skips it if its timer is not due or nothing matches.
    LeftToFlecs,
    /// It is switched off.
    Disabled,
    /// Its phase is switched off.
    PhaseDisabled,
    /// It failed, and is skipped until the game is played again.
    Failed,
    /// This condition did not hold.
    Unmet(String),
    /// Its pipeline runs only in Play, and the mode was this.
    NotPlaying(Mode),
    /// Less than a fixed step had built up.
    NoStep,
    /// It is a startup system that has had its run.
    AlreadyRan,
    /// It is a hook whose change of mode did not happen.
    NotTriggered,
    /// Its phase depends on none of the engine's.
    NoPipeline,
    /// No frame has reached it since it was added.
    NotYet,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unmet(condition) => return write!(f, "runs only {condition}"),
            Self::NotPlaying(mode) => {
                return write!(f, "runs only in Play, and the mode is {mode}");
            }
            Self::Ran => "ran",
            Self::LeftToFlecs => "run by flecs",
            Self::Disabled => "switched off",
            Self::PhaseDisabled => "its phase is switched off",
            Self::Failed => "failed, and waits for the next Play",
            Self::NoStep => "no fixed step was due",
            Self::AlreadyRan => "ran once, at startup",
            Self::NotTriggered => "waits for its change of mode",
            Self::NoPipeline => "its phase reaches no pipeline",
            Self::NotYet => "no frame has reached it yet",
        })
    }
}

/// One system in a [`Schedule`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScheduledSystem {
    /// Its id.
    pub id: SystemId,
    /// Its name. The second Rust system of a name has ` #2` after it.
    pub name: String,
    /// Its pipeline. Startup systems and hooks have none.
    pub pipeline: Option<Pipeline>,
    /// Its phase's name.
    pub phase: String,
    /// The sets that it is in.
    pub sets: Vec<String>,
    /// Such as `after physics`.
    pub constraints: Vec<String>,
    /// Such as `if alive` or `every 0.5 s`.
    pub conditions: Vec<String>,
    /// Whether it is switched on.
    pub enabled: bool,
    /// What came of it in the last frame.
    pub last: Outcome,
    /// How long it took in the last frame, if the profiler was on.
    pub time: Duration,
}

/// Every system, in running order. It prints as an outline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Schedule {
    /// The systems.
    pub systems: Vec<ScheduledSystem>,
    /// Each render pass with the GPU's time for it, in the newest frame that the GPU has finished.
    /// It is empty unless the profiler is on and the card can measure.
    pub gpu: Vec<(String, Duration)>,
    /// Each part of the program's last frame with its time, if the profiler is on. The part called
    /// [`TICK`](Self::TICK) includes the systems.
    pub host: Vec<(&'static str, Duration)>,
}

impl Schedule {
    /// The name in [`host`](Self::host) of the engine's tick, with history and searches.
    pub const TICK: &str = "tick";

    /// The system with this name.
    pub fn system(&self, name: &str) -> Option<&ScheduledSystem> {
        self.systems.iter().find(|system| system.name == name)
    }

    fn outline(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        even_if_empty: bool,
        wanted: impl Fn(&ScheduledSystem) -> bool,
    ) -> fmt::Result {
        let systems: Vec<_> = self
            .systems
            .iter()
            .filter(|system| wanted(system))
            .collect();
        if !systems.is_empty() || even_if_empty {
            writeln!(f, "{title}")?;
        }
        for phase in systems.chunk_by(|a, b| a.phase == b.phase) {
            writeln!(f, "  {}", phase[0].phase)?;
            for system in phase {
                let sets = system.sets.iter().filter(|set| *set != super::ESSENTIAL);
                let mut notes: Vec<_> = sets.map(|set| format!("in {set}")).collect();
                notes.extend(system.constraints.iter().chain(&system.conditions).cloned());
                notes.extend((!system.enabled).then(|| "switched off".to_owned()));
                let notes = if notes.is_empty() {
                    String::new()
                } else {
                    format!("  ({})", notes.join(", "))
                };
                writeln!(f, "    {}{notes}", system.name)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variable = self
            .systems
            .iter()
            .position(|system| system.pipeline.is_some())
            .unwrap_or(0);
        let startup = |system: &ScheduledSystem| {
            self.systems[..variable]
                .iter()
                .any(|early| early.id == system.id)
        };
        let stray = |system: &ScheduledSystem| system.last == Outcome::NoPipeline;
        self.outline(f, "startup (once)", false, startup)?;
        let when = [
            "every frame",
            "each fixed step, in Play",
            "every frame in Play",
            "every frame",
        ];
        for (pipeline, when) in Pipeline::ALL.into_iter().zip(when) {
            self.outline(
                f,
                &format!("{pipeline} pipeline ({when})"),
                true,
                |system| system.pipeline == Some(pipeline),
            )?;
            if pipeline == Pipeline::Variable {
                let hook = |system: &ScheduledSystem| {
                    system.pipeline.is_none() && !startup(system) && !stray(system)
                };
                self.outline(f, "hooks (when the mode changes)", false, hook)?;
            }
        }
        self.outline(
            f,
            "never run (their phase reaches no pipeline)",
            false,
            stray,
        )
    }
}

/// Two systems that write the same data with nothing but the order of their creation between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ambiguity {
    /// The one that happens to run first.
    pub first: String,
    /// The other.
    pub second: String,
    /// The components and singletons that both write.
    pub data: Vec<String>,
}

impl fmt::Display for Ambiguity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            first,
            second,
            data,
        } = self;
        write!(
            f,
            "`{first}` and `{second}` both write {}, and only creation order puts `{first}` first",
            data.join(", ")
        )
    }
}

impl Scheduler {
    /// `mode` is the mode in which the last frame ran.
    pub(crate) fn explain(&self, world: &World, mode: Mode) -> Schedule {
        let plan = self.plan.borrow();
        let mut constraints: HashMap<Target, Vec<String>> = HashMap::new();
        for constraint in self.constraints.borrow().iter() {
            let word = if constraint.relation == Relation::Before {
                "before"
            } else {
                "after"
            };
            let text = format!("{word} {}", self.describe(world, &constraint.other));
            constraints
                .entry(constraint.subject.clone())
                .or_default()
                .push(text);
        }
        let describe = |entry: &Entry, root: Option<Phase>, phase: String| {
            let conditions = conditions(entry);
            let ends = ["first", "", "last"][(entry.priority.signum() + 1) as usize];
            let mut own: Vec<_> = entry
                .answers_to()
                .filter_map(|target| constraints.get(&target))
                .flatten()
                .cloned()
                .collect();
            own.dedup();
            own.extend((!ends.is_empty()).then(|| ends.to_owned()));
            ScheduledSystem {
                id: SystemId(entry.node),
                name: entry.name.clone(),
                pipeline: root.and_then(Phase::pipeline),
                phase,
                sets: entry
                    .labels
                    .iter()
                    .skip(2)
                    .map(|set| self.describe(world, set))
                    .collect(),
                constraints: own,
                enabled: !entry.disabled.get(),
                last: root.map_or(Outcome::NoPipeline, |root| {
                    self.outcome(entry, root, mode, &conditions)
                }),
                conditions,
                time: self.time_of(entry),
            }
        };
        let placed = plan.systems.iter().map(|system| {
            describe(
                &system.entry,
                Some(ROOTS[system.place.root]),
                system.place.name.clone(),
            )
        });
        let strays = plan
            .strays
            .iter()
            .map(|(entry, phase)| describe(entry, None, world.node_name(*phase)));
        Schedule {
            systems: placed.chain(strays).collect(),
            gpu: self.gpu_times(),
            host: self.host_times(),
        }
    }

    fn outcome(&self, entry: &Entry, root: Phase, mode: Mode, conditions: &[String]) -> Outcome {
        let (now, (tick, turn)) = (self.tick.get(), entry.last.get());
        let ran = |pipeline: Pipeline| self.pipeline_ticks[pipeline as usize].get() == Some(now);
        match (Some(turn).filter(|_| tick == now), root.pipeline()) {
            (Some(Turn::Ran), _) => Outcome::Ran,
            (Some(Turn::Unmet(nth)), _) => Outcome::Unmet(conditions[nth as usize].clone()),
            _ if entry.done.get() => Outcome::AlreadyRan,
            _ if entry.disabled.get() => Outcome::Disabled,
            _ if entry.phase_disabled.get() => Outcome::PhaseDisabled,
            _ if entry.faulted.get() => Outcome::Failed,
            (_, None) if root != Phase::Startup => Outcome::NotTriggered,
            (_, Some(pipeline)) if ran(pipeline) && entry.body.is_none() => Outcome::LeftToFlecs,
            (_, Some(pipeline)) if pipeline.is_gated() && !ran(pipeline) && mode != Mode::Play => {
                Outcome::NotPlaying(mode)
            }
            (_, Some(Pipeline::Fixed)) if !ran(Pipeline::Fixed) => Outcome::NoStep,
            _ => Outcome::NotYet,
        }
    }

    pub(crate) fn ambiguities(&self) -> Vec<Ambiguity> {
        let plan = self.plan.borrow();
        let mut outgoing = vec![Vec::new(); plan.systems.len()];
        plan.edges
            .iter()
            .for_each(|edge| outgoing[edge.first].push(edge.then));
        let mut found = Vec::new();
        for (nth, first) in plan.systems.iter().enumerate() {
            let Some(first_body) = &first.entry.body else {
                continue;
            };
            let mut ordered = vec![false; plan.systems.len()];
            ordered[nth] = true;
            for (nth, second) in plan
                .systems
                .iter()
                .enumerate()
                .skip(nth)
                .take_while(|(_, second)| second.place == first.place)
            {
                if ordered[nth] {
                    outgoing[nth].iter().for_each(|&then| ordered[then] = true);
                } else if let Some(second_body) = &second.entry.body
                    && first.entry.priority == second.entry.priority
                {
                    let data = first_body
                        .borrow()
                        .system
                        .access()
                        .shared_writes(second_body.borrow().system.access());
                    let (first, second) = (&first.entry.name, &second.entry.name);
                    found.extend((!data.is_empty()).then(|| Ambiguity {
                        first: first.clone(),
                        second: second.clone(),
                        data,
                    }));
                }
            }
        }
        found
    }
}

fn conditions(entry: &Entry) -> Vec<String> {
    let names = |body: &super::Body| {
        body.conditions
            .iter()
            .map(|condition| condition.name.clone())
            .collect()
    };
    entry
        .body
        .as_ref()
        .map_or_else(Vec::new, |body| names(&body.borrow()))
}
