//! How a machine takes part in a match.

/// How this machine takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchOptions {
    /// What the others call it. Without one, its players go by their numbers.
    pub name: String,
    /// How many play here from the start; 1 by default. Each further gamepad adds a player. With
    /// 0, nobody does: the machine is a spectator or a dedicated host.
    pub seats: u8,
    /// The steps by which input is held back, up to 30. Each makes rollbacks one step shorter.
    pub input_delay: u32,
}

impl Default for MatchOptions {
    fn default() -> Self {
        Self::named("")
    }
}

impl MatchOptions {
    /// One player with this name, and no delay.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            seats: 1,
            input_delay: 0,
        }
    }

    /// Sets [`seats`](Self::seats).
    #[must_use]
    pub fn with_seats(self, seats: u8) -> Self {
        Self { seats, ..self }
    }

    /// Sets [`input_delay`](Self::input_delay).
    #[must_use]
    pub fn with_input_delay(self, input_delay: u32) -> Self {
        Self {
            input_delay,
            ..self
        }
    }

    pub(crate) fn within_limits(self) -> Self {
        Self {
            name: crate::text::plain(&self.name, crate::limits::NAME_CHARS),
            seats: self.seats.min(crate::limits::PLAYERS),
            input_delay: self.input_delay.min(crate::limits::INPUT_DELAY),
        }
    }
}
