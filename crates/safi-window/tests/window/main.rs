//! Sharing a window's input between the editor and the game. The tests that open a real window are
//! in the `safi` crate.

use safi_core::InputEvent::{self, Cursor, Down, MouseMotion, Up, ViewSize, Wheel};
use safi_core::glam::{Vec2, vec2};
use safi_core::{Button, Key, MouseButton};
use safi_window::{Router, View};

const W: Button = Button::Key(Key::W);
const F1: Button = Button::Key(Key::F1);
const LEFT: Button = Button::Mouse(MouseButton::Left);
const GAME: View = View {
    origin: vec2(200.0, 40.0),
    size: vec2(640.0, 480.0),
    keyboard: true,
    pointer: true,
};
const EDITOR: View = View {
    keyboard: false,
    pointer: false,
    ..GAME
};

fn route(router: &mut Router, view: View, events: &[InputEvent]) -> Vec<InputEvent> {
    let mut game = Vec::new();
    router.route(events, view, &mut game);
    game
}

fn router() -> Router {
    let mut router = Router::default();
    assert_eq!(route(&mut router, GAME, &[]), [ViewSize(GAME.size)]);
    router
}

#[test]
fn what_a_widget_takes_never_reaches_the_game_but_mode_keys_do() {
    let mut router = router();
    let (wheel, motion) = (Wheel(Vec2::Y), MouseMotion(Vec2::X));
    let typed = [Down(W), Down(LEFT), wheel, motion, Down(F1), Up(F1)];
    assert_eq!(route(&mut router, EDITOR, &typed), [Down(F1), Up(F1)]);
    assert_eq!(route(&mut router, GAME, &[Up(W), Up(LEFT)]), []);
}

#[test]
fn a_key_is_released_even_if_a_widget_has_taken_the_focus() {
    let mut router = router();
    assert_eq!(route(&mut router, GAME, &[Down(W)]), [Down(W)]);
    assert_eq!(route(&mut router, EDITOR, &[Up(W)]), [Up(W)]);
}

#[test]
fn the_cursor_counts_from_the_view_and_a_click_keeps_its_place() {
    let mut router = router();
    let at = |x, y| Cursor(Some(vec2(x, y)));
    let moves = [at(205.0, 45.0), at(210.0, 50.0), Down(LEFT), at(10.0, 50.0)];
    let seen = route(&mut router, GAME, &moves);
    assert_eq!(seen, [at(10.0, 10.0), Down(LEFT), Cursor(None)]);
}

#[test]
fn a_view_of_no_size_keeps_the_last_size() {
    assert_eq!(route(&mut router(), View::whole(Vec2::ZERO), &[]), []);
}
