//! Which of a window's input is the game's, when it shares the window with the editor.

use safi_core::glam::Vec2;
use safi_core::{Button, InputEvent, ModeKey};

/// The game's part of the window, and whether it has the devices just now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its top left corner, in the window's points.
    pub origin: Vec2,
    /// Its size, in the window's points.
    pub size: Vec2,
    /// Whether no widget is taking keys.
    pub keyboard: bool,
    /// Whether no widget is taking the mouse.
    pub pointer: bool,
}

impl View {
    /// The whole of a window of this size.
    pub fn whole(size: Vec2) -> Self {
        Self {
            origin: Vec2::ZERO,
            size,
            keyboard: true,
            pointer: true,
        }
    }
}

/// Passes on the game's share of a window's input.
#[derive(Debug, Default)]
pub struct Router {
    /// What the game was told is down, and so must be told is up, whoever has the focus by then.
    held: Vec<Button>,
    cursor_in_window: Option<Vec2>,
    cursor_in_view: Option<Vec2>,
    size: Option<Vec2>,
}

impl Router {
    /// Notes the buttons that these events have pressed in the game by another way.
    pub fn assume(&mut self, events: &[InputEvent]) {
        self.held
            .extend(events.iter().filter_map(|event| match event {
                InputEvent::Down(button) => Some(*button),
                _ => None,
            }));
    }

    /// Adds to `game` what it should see of `events`, with the cursor counted from the view's corner.
    pub fn route(&mut self, events: &[InputEvent], view: View, game: &mut Vec<InputEvent>) {
        if view.size.min_element() > 0.0 && self.size.replace(view.size) != Some(view.size) {
            game.push(InputEvent::ViewSize(view.size));
        }
        for &event in events {
            match event {
                InputEvent::Cursor(at) => self.cursor_in_window = at,
                InputEvent::Down(button) if !is_for_game(button, view) => {}
                InputEvent::Down(button) => {
                    // A click belongs where the cursor was then, not where the frame leaves it.
                    self.update_cursor(view, game);
                    self.held.push(button);
                    game.push(event);
                }
                InputEvent::Up(button) if !self.held.contains(&button) => {}
                InputEvent::Up(button) => {
                    self.update_cursor(view, game);
                    self.held.retain(|held| *held != button);
                    game.push(event);
                }
                InputEvent::MouseMotion(_) | InputEvent::Wheel(_) if !view.pointer => {}
                InputEvent::FocusLost => {
                    self.held.clear();
                    game.push(event);
                }
                _ => game.push(event),
            }
        }
        self.update_cursor(view, game);
    }

    fn update_cursor(&mut self, view: View, game: &mut Vec<InputEvent>) {
        let at = self.cursor_in_window.map(|at| at - view.origin);
        let at =
            at.filter(|at| view.pointer && at.min_element() >= 0.0 && at.cmplt(view.size).all());
        if std::mem::replace(&mut self.cursor_in_view, at) != at {
            game.push(InputEvent::Cursor(at));
        }
    }
}

fn is_for_game(button: Button, view: View) -> bool {
    match button {
        Button::Key(_) => view.keyboard || ModeKey::of(button).is_some(),
        Button::Mouse(_) => view.pointer,
        _ => true,
    }
}
