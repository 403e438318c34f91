//! Keys, mouse and gamepads, seen exactly once by each pipeline.

mod button;
mod labels;
mod local_players;
mod players;
mod state;

use std::sync::LazyLock;

pub use button::{Button, GamepadAxis, GamepadButton, Key, MouseButton};
use glam::Vec2;
pub use labels::KeyLabels;
pub use local_players::LocalPlayers;
pub use players::{MAX_PLAYERS, PlayerInput, Rumble};
use safi_ecs::source::{Read, Source};
use safi_ecs::{self as ecs, SystemParam, World};
use serde::{Deserialize, Serialize};
pub(crate) use state::InputState;
use state::{Levels, View};

use crate::actions::BindingTable;
use crate::run_context::RunContext;

/// Something that a device did.
// Recordings store a variant by its position: add new ones at the end, and raise their version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// A button went down. Repeats of a held one are ignored.
    Down(Button),
    /// A button came up.
    Up(Button),
    /// The mouse moved this far, with right and down positive.
    MouseMotion(Vec2),
    /// The wheel turned this many lines, with away from the user as +Y.
    Wheel(Vec2),
    /// The cursor is here, in points from the picture's top left, or has left it.
    Cursor(Option<Vec2>),
    /// A stick or trigger is now here.
    Axis(GamepadAxis, f32),
    /// The picture is now this large, in points.
    ViewSize(Vec2),
    /// The game no longer has the devices, so everything held is released.
    FocusLost,
    /// Something that the player with this number did. Only [`Input::player`] sees it, so a window
    /// also sends what a gamepad does as an event for everyone.
    Player(u8, PlayerInput),
}

/// A system parameter: the input since the system's pipeline last ran.
///
/// The fixed pipeline gets each press in exactly one step, however many steps a frame has.
#[derive(Clone, Copy)]
pub struct Input<'w> {
    view: &'w View,
    /// One player's, or else the same as `all`.
    own: &'w InputState,
    all: &'w InputState,
    pipeline: Option<crate::Pipeline>,
    /// For one player, the keyboard and mouse of everyone, if those count as theirs too.
    shared: Option<&'w View>,
}

static AT_REST: LazyLock<InputState> = LazyLock::new(InputState::default);

impl<'w> Input<'w> {
    /// The running pipeline's input, for a system that takes the whole world.
    pub fn of(world: &'w World) -> Self {
        let state = world.singleton().unwrap_or_else(|| &*AT_REST);
        Self::new(&RunContext::of(world), state)
    }

    #[inline]
    fn new(context: &RunContext, state: &'w InputState) -> Self {
        Self {
            view: state.view(context.pipeline),
            own: state,
            all: state,
            pipeline: context.pipeline,
            shared: None,
        }
    }

    /// The input of one player: their own gamepad, and for player 0 the keyboard and mouse too.
    /// Online, it is whatever they use at their own machine.
    pub fn player(&self, player: u8) -> Self {
        let own = self
            .all
            .players
            .get(usize::from(player))
            .unwrap_or_else(|| &*AT_REST);
        let own = Self {
            view: own.view(self.pipeline),
            own,
            shared: None,
            ..*self
        };
        if player == 0 {
            own.with_keyboard()
        } else {
            own
        }
    }

    pub(crate) fn with_keyboard(self) -> Self {
        Self {
            shared: (!self.all.is_online).then(|| self.all.view(self.pipeline)),
            ..self
        }
    }

    pub(crate) fn is_online(&self) -> bool {
        self.all.is_online
    }

    /// Online, the bindings that this player has at their own machine.
    pub(crate) fn seat_bindings(&self) -> Option<&'w BindingTable> {
        self.own.bindings.as_deref()
    }

    fn pointer(&self) -> &'w Levels {
        &if self.all.is_online {
            self.own
        } else {
            self.all
        }
        .levels
    }

    fn players_where(&self, wanted: fn(&View) -> bool) -> impl Iterator<Item = u8> + use<'w> {
        let pipeline = self.pipeline;
        (0..)
            .zip(&self.all.players)
            .filter_map(move |(nth, own)| wanted(own.view(pipeline)).then_some(nth))
    }

    /// The players whose gamepads are there, in order.
    pub fn players(&self) -> impl Iterator<Item = u8> + use<'w> {
        self.players_where(|view| view.presence[1])
    }

    /// Those whose gamepads have come, or come back. At the start of a run, that is all of them.
    pub fn joined(&self) -> impl Iterator<Item = u8> + use<'w> {
        self.players_where(|view| view.presence == [false, true])
    }

    /// Those whose gamepads have gone.
    pub fn left(&self) -> impl Iterator<Item = u8> + use<'w> {
        self.players_where(|view| view.presence == [true, false])
    }

    /// The sum of what its views have for a button.
    #[inline]
    fn count(&self, button: impl Into<Button>, of: impl Fn(&View, usize) -> u16) -> u32 {
        let button = button.into();
        let shared = self
            .shared
            .filter(|_| !matches!(button, Button::Gamepad(_)));
        u32::from(of(self.view, button.index()))
            + shared.map_or(0, |view| of(view, button.index()).into())
    }

    /// Whether it is down now. A tap shorter than a frame is pressed and released, but never held.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.count(button, |view, nth| view.held[nth].into()) > 0
    }

    /// Whether it went down.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.presses(button) > 0
    }

    /// Whether it came up.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.releases(button) > 0
    }

    /// How often it went down.
    pub fn presses(&self, button: impl Into<Button>) -> u32 {
        self.count(button, |view, nth| view.presses[nth])
    }

    /// How often it came up.
    pub fn releases(&self, button: impl Into<Button>) -> u32 {
        self.count(button, |view, nth| view.releases[nth])
    }

    /// How far the mouse moved, with right and down positive.
    pub fn mouse_motion(&self) -> Vec2 {
        self.shared
            .map_or(self.view.motion, |shared| self.view.motion + shared.motion)
    }

    /// How many lines the wheel turned, with away from the user as +Y.
    pub fn wheel(&self) -> Vec2 {
        self.shared.unwrap_or(self.view).wheel
    }

    /// Where the cursor is, in points from the picture's top left, unless it is outside.
    pub fn cursor(&self) -> Option<Vec2> {
        self.pointer().cursor
    }

    /// How large the picture is, in points.
    pub fn view_size(&self) -> Vec2 {
        self.pointer().view_size
    }

    /// Where a stick or trigger is.
    pub fn axis(&self, axis: GamepadAxis) -> f32 {
        self.own.levels.axes[axis as usize]
    }

    /// Where it was when this pipeline last ran.
    pub(crate) fn axis_before(&self, axis: GamepadAxis) -> f32 {
        self.view.axes_before[axis as usize]
    }
}

impl SystemParam for Input<'_> {
    type Source = (Read<RunContext>, Read<InputState>);
    type Setup = ();
    type Item<'w> = Input<'w>;

    fn set_up(_: &mut World) -> Result<(), ecs::Error> {
        Ok(())
    }

    #[inline]
    fn build<'w>((context, state): <Self::Source as Source>::Item<'w>, (): &'w ()) -> Input<'w> {
        Input::new(context, state)
    }
}
