//! The keys that `--key` presses.

use std::str::FromStr;

use safi_core::{Button, InputEvent};

/// One press of a key, or of a button of the mouse or a gamepad. `KEY@N` taps it within frame N;
/// `KEY@N..M` presses it in frame N and lets go in frame M.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyPress {
    /// What is pressed.
    pub button: Button,
    /// The `frame_count` of the tick in which it goes down.
    pub down: u64,
    /// That of the tick in which it comes up.
    pub up: u64,
}

impl KeyPress {
    /// Down and up within one frame.
    pub fn tap(button: impl Into<Button>, frame: u64) -> Self {
        Self::hold(button, frame..frame)
    }

    /// Held in each of these frames.
    pub fn hold(button: impl Into<Button>, frames: std::ops::Range<u64>) -> Self {
        Self {
            button: button.into(),
            down: frames.start,
            up: frames.end.max(frames.start),
        }
    }
}

impl FromStr for KeyPress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, frames) = text
            .rsplit_once('@')
            .ok_or("write a key and a frame, such as F1@30 or W@10..70")?;
        let button: Button = key.parse().map_err(|error| format!("{error}"))?;
        let frame = |text: &str| {
            let frame = text.parse::<u64>().ok().filter(|frame| *frame > 0);
            frame.ok_or("the frame is a whole number, and the first is 1")
        };
        match frames.split_once("..") {
            None => Ok(Self::tap(button, frame(frames)?)),
            Some((down, "")) => Ok(Self::hold(button, frame(down)?..u64::MAX)),
            Some((down, up)) if frame(down)? < frame(up)? => {
                Ok(Self::hold(button, frame(down)?..frame(up)?))
            }
            Some(_) => Err("a held key must come up after it goes down".into()),
        }
    }
}

/// The presses' events that are still to come, each with its frame, the latest first.
pub(crate) struct KeyScript(Vec<(u64, InputEvent)>);

impl KeyScript {
    pub(crate) fn new(presses: &[KeyPress]) -> Self {
        let mut presses = presses.to_vec();
        // Earlier presses first, so that a key comes up before the same frame presses it again.
        presses.sort_by_key(|press| press.down);
        let mut events = Vec::new();
        for KeyPress { button, down, up } in presses {
            events.extend([
                (down, InputEvent::Down(button)),
                (up, InputEvent::Up(button)),
            ]);
        }
        // A key that is held for good must not keep the script from ending.
        events.retain(|&(frame, _)| frame < u64::MAX);
        events.sort_by_key(|&(frame, _)| frame);
        events.reverse();
        Self(events)
    }

    /// The next event of frame `now`. Those of frames that a replay has covered are dropped.
    pub(crate) fn next(&mut self, now: u64) -> Option<InputEvent> {
        while self.0.pop_if(|(frame, _)| *frame < now).is_some() {}
        self.0
            .pop_if(|(frame, _)| *frame == now)
            .map(|(_, event)| event)
    }

    #[cfg(feature = "window")]
    pub(crate) fn is_over(&self) -> bool {
        self.0.is_empty()
    }
}
