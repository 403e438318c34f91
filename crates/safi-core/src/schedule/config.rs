//! Systems on their way into a schedule, with their constraints and conditions.

use std::any::{TypeId, type_name};
use std::ops::Range;

use safi_ecs::pipeline::Node;
use safi_ecs::{self as ecs, IntoSystem, Local, System, World, short_name};

use crate::{Dt, Span, Timer};

/// A system that has been added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SystemId(pub(super) Node);

#[doc(hidden)]
impl From<Node> for SystemId {
    fn from(node: Node) -> Self {
        Self(node)
    }
}

#[doc(hidden)]
impl From<SystemId> for Node {
    fn from(id: SystemId) -> Self {
        id.0
    }
}

/// A way to refer to systems. See [`IntoLabel`].
#[derive(Clone, Debug)]
pub struct Label(pub(super) Target);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Name(String),
    Function(TypeId, &'static str),
    System(Node),
}

/// What can refer to systems: a function, a [`SystemId`], or the name of a system or of a set.
pub trait IntoLabel<Marker> {
    /// The reference.
    fn into_label(self) -> Label;
}

impl IntoLabel<()> for Label {
    fn into_label(self) -> Label {
        self
    }
}

impl IntoLabel<()> for &str {
    fn into_label(self) -> Label {
        self.to_owned().into_label()
    }
}

impl IntoLabel<()> for String {
    fn into_label(self) -> Label {
        Label(Target::Name(self))
    }
}

impl IntoLabel<()> for SystemId {
    fn into_label(self) -> Label {
        Label(Target::System(self.0))
    }
}

impl<Marker, F: IntoSystem<(), Marker>> IntoLabel<(Marker,)> for F {
    fn into_label(self) -> Label {
        Label(function::<F>())
    }
}

fn function<F: 'static>() -> Target {
    Target::Function(TypeId::of::<F>(), type_name::<F>())
}

/// `game::spin` gives `spin`, and a closure is named after the function that holds it.
pub(super) fn function_name(full: &str) -> String {
    match full.trim_end_matches("::{{closure}}") {
        outer if outer.len() < full.len() => format!("closure in {}", short_name(outer)),
        _ => short_name(full),
    }
}

type Build<Value> = Box<dyn FnOnce(&mut World) -> Result<System<Value>, ecs::Error>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Before,
    After,
}

pub(super) struct Condition<S> {
    pub(super) name: String,
    /// A system that merely waits for its turn keeps its unread events.
    pub(super) periodic: bool,
    pub(super) test: S,
}

pub(super) struct Config {
    pub(super) build: Build<()>,
    pub(super) name: String,
    /// Its function and its sets.
    pub(super) labels: Vec<Target>,
    pub(super) constraints: Vec<(Relation, Target)>,
    pub(super) conditions: Vec<Condition<Build<bool>>>,
    pub(super) priority: i8,
    /// The engine's own systems may take the whole world where others may not.
    pub(super) trusted: bool,
    /// It takes the whole world, but changes only the picture.
    pub(super) for_picture: bool,
}

/// One or more systems with their settings, as [`IntoSystems`]'s methods return them.
#[must_use]
pub struct Systems {
    pub(super) configs: Vec<Config>,
    /// Pairs of configs, of which the first runs first.
    pub(super) chained: Vec<(usize, usize)>,
    /// The configs of each element of the outermost tuple.
    parts: Vec<Range<usize>>,
}

impl Systems {
    fn each(mut self, change: impl FnMut(&mut Config)) -> Self {
        self.configs.iter_mut().for_each(change);
        self
    }

    fn when<M>(self, name: String, periodic: bool, test: impl IntoSystem<bool, M> + Clone) -> Self {
        self.each(|config| {
            let (name, test) = (name.clone(), test.clone());
            let test: Build<bool> = Box::new(move |world| test.into_system(world));
            config.conditions.push(Condition {
                name,
                periodic,
                test,
            });
        })
    }

    fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self {
            configs: Vec::new(),
            chained: Vec::new(),
            parts: Vec::new(),
        };
        for part in parts {
            let start = all.configs.len();
            all.chained
                .extend(part.chained.iter().map(|(a, b)| (start + a, start + b)));
            all.configs.extend(part.configs);
            all.parts.push(start..all.configs.len());
        }
        all
    }

    /// Says that they change only the picture, although they take the whole world.
    #[doc(hidden)]
    pub fn for_picture(self) -> Self {
        self.each(|config| config.for_picture = true)
    }

    /// One of the engine's own, at the very start or end of its phase.
    pub(crate) fn built_in(self, priority: i8) -> Self {
        self.each(|config| (config.trusted, config.priority) = (true, priority))
            .in_set(ESSENTIAL)
    }
}

/// The set of the systems that keep Safi itself working. The editor has no switch for these.
pub const ESSENTIAL: &str = "safi/essential";

/// A system or a tuple of them. Each method applies to all of a tuple's systems.
///
/// ```
/// # use safi_core::*;
/// # fn steer() {} fn drive() {} fn score() {}
/// # let mut engine = Engine::new();
/// engine.add_system(Phase::FixedUpdate, score.after("movement").every(0.5))?;
/// engine.add_system(Phase::FixedUpdate, (steer, drive).chain().in_set("movement"))?;
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system is a function or closure of up to 12 parameters, and a tuple holds up to 12 systems",
    note = "a closure must not change what it captures: keep its state in a `Local`"
)]
pub trait IntoSystems<Marker>: Sized {
    /// The systems, with no settings yet.
    fn into_systems(self) -> Systems;

    /// Runs after the systems that a label refers to.
    fn after<M>(self, other: impl IntoLabel<M>) -> Systems {
        let other = other.into_label().0;
        self.into_systems()
            .each(|config| config.constraints.push((Relation::After, other.clone())))
    }

    /// Runs before the systems that a label refers to.
    fn before<M>(self, other: impl IntoLabel<M>) -> Systems {
        let other = other.into_label().0;
        self.into_systems()
            .each(|config| config.constraints.push((Relation::Before, other.clone())))
    }

    /// Holds a tuple's elements to their order, whatever other constraints would move them.
    fn chain(self) -> Systems {
        let mut systems = self.into_systems();
        for pair in systems.parts.windows(2) {
            let edges = pair[0]
                .clone()
                .flat_map(|a| pair[1].clone().map(move |b| (a, b)));
            systems.chained.extend(edges);
        }
        systems
    }

    /// Runs ahead of its phase's other systems, unless a constraint says otherwise.
    fn first(self) -> Systems {
        self.into_systems().each(|config| config.priority = -1)
    }

    /// Runs behind its phase's other systems, unless a constraint says otherwise.
    fn last(self) -> Systems {
        self.into_systems().each(|config| config.priority = 1)
    }

    /// Joins a set, which constraints and switches can name.
    fn in_set(self, set: &str) -> Systems {
        self.into_systems()
            .each(|config| config.labels.push(Target::Name(set.to_owned())))
    }

    /// Gives it another name than its function's.
    fn named(self, name: &str) -> Systems {
        self.into_systems()
            .each(|config| name.clone_into(&mut config.name))
    }

    /// Runs only when a condition holds: a function of system parameters that returns `bool`.
    fn run_if<M, C: IntoSystem<bool, M> + Clone>(self, condition: C) -> Systems {
        let name = function_name(type_name::<C>());
        // A closure has no name but that of the function around it, which says nothing of it.
        let name = if name.starts_with("closure in ") {
            "its condition holds"
        } else {
            &name
        };
        self.into_systems()
            .when(format!("if {name}"), false, condition)
    }

    /// Runs each time this much of its pipeline's time has passed, and at most once in a run of it.
    fn every(self, period: impl Into<Span>) -> Systems {
        let period = period.into();
        let due = move |dt: Dt, mut timer: Local<Option<Timer>>| {
            timer.get_or_insert(Timer::repeating(period)).tick(dt)
        };
        self.into_systems()
            .when(format!("every {period}"), true, due)
    }

    /// Runs in the last of every `runs` runs of its pipeline.
    fn every_n(self, runs: u32) -> Systems {
        let due = move |mut count: Local<u32>| {
            *count = (*count + 1) % runs.max(1);
            *count == 0
        };
        self.into_systems()
            .when(format!("every {runs} runs"), true, due)
    }
}

impl IntoSystems<()> for Systems {
    fn into_systems(self) -> Systems {
        self
    }
}

impl<Marker, F: IntoSystem<(), Marker>> IntoSystems<(Marker,)> for F {
    fn into_systems(self) -> Systems {
        let config = Config {
            build: Box::new(move |world| self.into_system(world)),
            name: function_name(type_name::<F>()),
            labels: vec![function::<F>()],
            constraints: Vec::new(),
            conditions: Vec::new(),
            priority: 0,
            trusted: false,
            for_picture: false,
        };
        Systems {
            configs: vec![config],
            chained: Vec::new(),
            parts: Vec::new(),
        }
    }
}

macro_rules! tuples {
    ($last:ident $last_marker:ident) => {};
    ($first:ident $first_marker:ident $($type:ident $marker:ident)*) => {
        impl<$first_marker, $first: IntoSystems<$first_marker>, $($marker, $type: IntoSystems<$marker>),*>
            IntoSystems<($first_marker, $($marker),*)> for ($first, $($type),*)
        {
            #[allow(non_snake_case)]
            fn into_systems(self) -> Systems {
                let ($first, $($type),*) = self;
                Systems::join([$first.into_systems(), $($type.into_systems()),*])
            }
        }
        tuples!($($type $marker)*);
    };
}
tuples!(A Ma B Mb C Mc D Md E Me F Mf G Mg H Mh I Mi J Mj K Mk L Ml);
