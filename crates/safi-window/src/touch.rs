//! A touch screen as a mouse: the first finger moves the cursor and holds the left button.

use safi_core::glam::Vec2;
use safi_core::{InputEvent, MouseButton};
use winit::event::TouchPhase;

/// The finger that is followed, and where it was.
#[derive(Default)]
pub(crate) struct Finger(Option<(u64, Vec2)>);

impl Finger {
    /// `at` is in points.
    pub(crate) fn follow(
        &mut self,
        id: u64,
        phase: TouchPhase,
        at: Vec2,
        input: &mut Vec<InputEvent>,
    ) {
        let (cursor, button) = (InputEvent::Cursor(Some(at)), MouseButton::Left.into());
        match (self.0, phase) {
            (None, TouchPhase::Started) => input.extend([cursor, InputEvent::Down(button)]),
            (Some((own, last)), TouchPhase::Moved) if own == id => {
                input.extend([cursor, InputEvent::MouseMotion(at - last)]);
            }
            (Some((own, _)), TouchPhase::Ended | TouchPhase::Cancelled) if own == id => {
                input.push(InputEvent::Up(button));
                self.0 = None;
                return;
            }
            _ => return,
        }
        self.0 = Some((id, at));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_finger_is_ignored_until_the_first_has_gone() {
        let (mut finger, mut input) = (Finger::default(), Vec::new());
        use TouchPhase::{Ended, Moved, Started};
        for (id, phase, x) in [
            (1, Started, 1.0),
            (2, Started, 9.0),
            (1, Moved, 3.0),
            (2, Ended, 9.0),
            (1, Ended, 3.0),
            (3, Started, 5.0),
        ] {
            finger.follow(id, phase, Vec2::X * x, &mut input);
        }
        let (at, left) = (
            |x| InputEvent::Cursor(Some(Vec2::X * x)),
            MouseButton::Left.into(),
        );
        let (down, up, motion) = (
            InputEvent::Down(left),
            InputEvent::Up(left),
            InputEvent::MouseMotion(Vec2::X * 2.0),
        );
        assert_eq!(input, [at(1.0), down, at(3.0), motion, up, at(5.0), down]);
    }
}
