//! The places in a frame where systems run.

use std::fmt;

use safi_ecs::World;
use safi_ecs::pipeline::{BuiltinPhase, Node};

use crate::Mode;

/// One of the four flecs pipelines that a tick runs, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    /// Once in every frame, in any mode.
    Variable,
    /// Once for each fixed step, in Play.
    Fixed,
    /// Once in every frame, in Play.
    Game,
    /// Once in every frame, in any mode, to make the picture.
    Render,
}

impl Pipeline {
    /// All four, in running order.
    pub const ALL: [Self; 4] = [Self::Variable, Self::Fixed, Self::Game, Self::Render];

    /// Whether it runs only in Play.
    pub fn is_gated(self) -> bool {
        matches!(self, Self::Fixed | Self::Game)
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["variable", "fixed", "game", "render"][self as usize]
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A phase made by [`Engine::add_phase`](crate::Engine::add_phase).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CustomPhase(pub(super) usize);

/// Where in the frame a system runs. Most gameplay belongs in `FixedUpdate` or `Game`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Once, in the next tick, before anything else.
    Startup,
    /// Opens the variable pipeline.
    PreFrame,
    /// Variable: for taking data in.
    OnLoad,
    /// Variable: for working on that data.
    PostLoad,
    /// Variable: before the main phase.
    PreUpdate,
    /// The main phase of the variable pipeline: menus, tools and whatever must work in any mode.
    OnUpdate,
    /// Variable: for checking what `OnUpdate` did.
    OnValidate,
    /// Closes the variable pipeline.
    PostUpdate,
    /// Each fixed step, in Play. Results here do not depend on the frame rate.
    FixedUpdate,
    /// Each frame in Play, after the steps.
    Game,
    /// Opens the render pipeline.
    PreStore,
    /// Render: sees the poses that will be drawn, and may change the picture but not the simulation.
    Late,
    /// Render: for drawing.
    OnStore,
    /// Closes the render pipeline.
    PostFrame,
    /// When the mode becomes this one.
    Enter(Mode),
    /// When the mode stops being this one.
    Exit(Mode),
    /// At the first Play of a run, before its first step.
    RunStart,
    /// At Stop, before the world is put back.
    RunStop,
    /// A phase of your own.
    Custom(CustomPhase),
}

/// The built-in phases in running order.
pub(super) const ROOTS: [Phase; 22] = {
    use {Mode::*, Phase::*};
    [
        Startup,
        PreFrame,
        OnLoad,
        PostLoad,
        PreUpdate,
        OnUpdate,
        OnValidate,
        PostUpdate,
        Exit(Edit),
        Exit(Play),
        Exit(Paused),
        RunStop,
        RunStart,
        Enter(Edit),
        Enter(Play),
        Enter(Paused),
        FixedUpdate,
        Game,
        PreStore,
        Late,
        OnStore,
        PostFrame,
    ]
};

impl Phase {
    /// Its place in `ROOTS`, or for a custom phase past the end.
    pub(super) fn index(self) -> usize {
        match self {
            Self::Custom(custom) => ROOTS.len() + custom.0,
            root => ROOTS
                .iter()
                .position(|&known| known == root)
                .expect("all are listed"),
        }
    }

    /// The pipeline of a built-in phase.
    pub(super) fn pipeline(self) -> Option<Pipeline> {
        use Phase::*;
        match self {
            PreFrame | OnLoad | PostLoad | PreUpdate | OnUpdate | OnValidate | PostUpdate => {
                Some(Pipeline::Variable)
            }
            FixedUpdate => Some(Pipeline::Fixed),
            Game => Some(Pipeline::Game),
            PreStore | Late | OnStore | PostFrame => Some(Pipeline::Render),
            Startup | Enter(_) | Exit(_) | RunStart | RunStop | Custom(_) => None,
        }
    }

    pub(super) fn create_node(self, world: &mut World) -> Node {
        let builtin = match self {
            Self::PreFrame => BuiltinPhase::PreFrame,
            Self::OnLoad => BuiltinPhase::OnLoad,
            Self::PostLoad => BuiltinPhase::PostLoad,
            Self::PreUpdate => BuiltinPhase::PreUpdate,
            Self::OnUpdate => BuiltinPhase::OnUpdate,
            Self::OnValidate => BuiltinPhase::OnValidate,
            Self::PostUpdate => BuiltinPhase::PostUpdate,
            Self::PreStore => BuiltinPhase::PreStore,
            Self::OnStore => BuiltinPhase::OnStore,
            Self::PostFrame => BuiltinPhase::PostFrame,
            Self::Game => return world.create_phase("SafiGamePhase", None),
            own => {
                return world.create_phase(&format!("Safi{own:?}").replace(['(', ')'], ""), None);
            }
        };
        world.builtin_phase(builtin)
    }
}
