//! One seat's devices, and what the match has been told of them.

use std::collections::{BTreeMap, BTreeSet};

use safi_core::glam::{I16Vec2, U16Vec2, Vec2};
use safi_core::{Button, PlayerInput};

use super::{AXIS_PAIRS, AXIS_PARTS, Change, MOTION_PARTS};

/// Of the taps that are made while the game stands still, only the first three count.
const MOST_EDGES: u32 = 6;

#[derive(Clone, Default)]
struct Levels {
    is_present: bool,
    held: BTreeSet<Button>,
    axes: [[i8; 2]; AXIS_PAIRS.len()],
    cursor: Option<I16Vec2>,
    view_size: U16Vec2,
}

#[derive(Default)]
pub(super) struct Seat {
    now: Levels,
    told: Levels,
    /// How often each button has gone down or up since the last step.
    edges: BTreeMap<Button, u32>,
    /// What has not been sent, with the fractions that were too small to send.
    motion: Vec2,
    wheel: Vec2,
}

impl Seat {
    pub(super) fn follow(&mut self, input: PlayerInput) {
        let finite = |by: Vec2| if by.is_finite() { by } else { Vec2::ZERO };
        match input {
            PlayerInput::Joined => self.now.is_present = true,
            PlayerInput::Left => {
                self.now.is_present = false;
                self.release(|_| true);
            }
            PlayerInput::Down(button) if self.now.held.insert(button) => self.count_edge(button),
            PlayerInput::Up(button) if self.now.held.remove(&button) => self.count_edge(button),
            PlayerInput::Axis(axis, value) => {
                let axes = AXIS_PAIRS.iter().flat_map(|pair| pair.0);
                for (_, level) in axes
                    .zip(self.now.axes.as_flattened_mut())
                    .filter(|one| one.0 == axis)
                {
                    *level = (value.clamp(-1.0, 1.0) * AXIS_PARTS).round() as i8;
                }
            }
            PlayerInput::MouseMotion(by) => self.motion += finite(by),
            PlayerInput::Wheel(by) => self.wheel += finite(by),
            PlayerInput::Cursor(at) => self.now.cursor = at.map(|at| at.round().as_i16vec2()),
            PlayerInput::ViewSize(size) => self.now.view_size = size.round().as_u16vec2(),
            _ => {}
        }
    }

    fn count_edge(&mut self, button: Button) {
        *self.edges.entry(button).or_default() += 1;
    }

    /// Lets go of the sticks, and of some buttons.
    pub(super) fn release(&mut self, which: impl Fn(&Button) -> bool) {
        for button in self.now.held.extract_if(.., which) {
            *self.edges.entry(button).or_default() += 1;
        }
        self.now.axes = Default::default();
    }

    /// The match knows nothing of it, as when it has just been given a player.
    pub(super) fn start_afresh(&mut self) {
        *self = Self {
            now: self.now.clone(),
            edges: self.now.held.iter().map(|&button| (button, 1)).collect(),
            ..Self::default()
        };
    }

    /// Whether a button or the device itself has changed since the last sample.
    pub(super) fn has_sudden_change(&self) -> bool {
        !self.edges.is_empty() || self.now.is_present != self.told.is_present
    }

    /// Tells `add` what has changed since the last call.
    pub(super) fn sample(&mut self, mut add: impl FnMut(Change)) {
        let (now, told) = (&self.now, &self.told);
        if now.is_present && !told.is_present {
            add(Change::Joined);
        }
        if now.view_size != told.view_size {
            add(Change::ViewSize(now.view_size));
        }
        if now.cursor != told.cursor {
            add(Change::Cursor(now.cursor));
        }
        for ((_, change), (now, told)) in AXIS_PAIRS.iter().zip(now.axes.iter().zip(&told.axes)) {
            (now != told).then(|| add(change(*now)));
        }
        take_parts(&mut self.motion)
            .map(Change::Motion)
            .into_iter()
            .for_each(&mut add);
        take_parts(&mut self.wheel)
            .map(Change::Wheel)
            .into_iter()
            .for_each(&mut add);
        for (button, count) in std::mem::take(&mut self.edges) {
            let edges = [Change::Down(button), Change::Up(button)]
                .into_iter()
                .cycle();
            let edges = edges.skip(told.held.contains(&button).into());
            edges
                .take(count.min(MOST_EDGES + count % 2) as usize)
                .for_each(&mut add);
        }
        if told.is_present && !now.is_present {
            add(Change::Left);
        }
        self.told.clone_from(now);
    }
}

fn take_parts(motion: &mut Vec2) -> Option<I16Vec2> {
    let parts = (*motion * MOTION_PARTS).as_i16vec2();
    *motion = (*motion * MOTION_PARTS).fract() / MOTION_PARTS;
    (parts != I16Vec2::ZERO).then_some(parts)
}
