use PlayerInput::{Axis, Down, Joined, Left, Up};

use super::*;

const SOUTH: Button = Button::Gamepad(GamepadButton::South);

fn note(input: Input, actions: Actions, diary: &mut Diary) {
    diary
        .0
        .extend(input.joined().map(|player| format!("+{player}")));
    diary
        .0
        .extend(input.left().map(|player| format!("-{player}")));
    for player in 0..3 {
        let own = actions.player(player);
        diary
            .0
            .extend(own.pressed("jump").then(|| format!("{player}v")));
        diary
            .0
            .extend(own.released("jump").then(|| format!("{player}^")));
    }
}

fn app() -> App {
    playing()
        .bind("jump", Key::Space)
        .bind("jump", SOUTH)
        .bind("move", Binding::left_stick())
        .add_system(Phase::FixedUpdate, note)
}

#[test]
fn each_player_has_their_own_presses_once_at_any_frame_rate() {
    for fps in [30.0, 60.0, 144.0] {
        let mut game = app().headless().unwrap();
        let script = [
            (1, Joined),
            (2, Joined),
            (2, Down(SOUTH)),
            (1, Down(SOUTH)),
            (1, Up(SOUTH)),
            (2, Left),
            (2, Joined),
            (200, Joined),
        ];
        for (player, input) in script {
            game.send_as(player, input);
            (0..3).for_each(|_| _ = game.tick_dt(1.0 / fps).unwrap());
        }
        game.tap(Key::Space).step(2).unwrap();
        assert_eq!(
            diary(&game).join(" "),
            "+1 +2 2v 1v 1^ -2 2^ +2 0v 0^",
            "{fps}"
        );
    }
}

#[test]
fn sticks_are_apart_and_a_game_that_names_no_player_hears_all() {
    let mut game = app().headless().unwrap();
    game.send_as(0, Axis(GamepadAxis::LeftStickX, 1.0))
        .send_as(1, Axis(GamepadAxis::LeftStickY, -1.0));
    game.send_as(1, Down(SOUTH)).step(1).unwrap();
    let actions = Actions::of(game.world());
    assert_eq!(
        [0, 1, 2].map(|player| actions.player(player).vector("move")),
        [Vec2::X, Vec2::NEG_Y, Vec2::ZERO]
    );
    assert!(
        actions.vector("move").x > 0.5
            && actions.vector("move").y < -0.5
            && actions.held("jump")
            && !actions.player(0).held("jump")
    );
}

#[test]
fn players_share_a_keyboard_by_bindings_of_their_own() {
    let mut game = app().headless().unwrap();
    let bindings = game.world_mut().init_singleton::<Bindings>();
    bindings
        .bind_for(1, "jump", Key::Enter)
        .rebind_for(2, "jump", GamepadButton::East);
    game.tap(Key::Enter).step(1).unwrap();
    game.tap(Key::Space).step(1).unwrap();
    game.send_as(1, Down(SOUTH))
        .send_as(2, Down(SOUTH))
        .step(1)
        .unwrap();
    game.send_as(2, Down(GamepadButton::East.into()))
        .step(1)
        .unwrap();
    assert_eq!(diary(&game).join(" "), "1v 1^ 0v 0^ 1v 2v");
}

#[test]
fn those_who_came_before_a_run_join_as_it_starts() {
    let mut game = app().mode(Mode::Edit).headless().unwrap();
    game.send_as(1, Joined).step(3).unwrap();
    game.edit(Edit::SetMode(Mode::Play)).step(3).unwrap();
    assert_eq!(diary(&game), ["+1"]);
}

#[test]
fn players_come_back_with_a_seek_and_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = app().history(Some(16 << 20)).headless().unwrap();
    game.send_as(1, Joined)
        .send_as(1, Down(SOUTH))
        .step(10)
        .unwrap();
    game.save_game(folder.path().join("a.save")).unwrap();
    game.send_as(1, Left).send_as(2, Joined).step(10).unwrap();
    let end = diary(&game);
    let present = |game: &Runner| Vec::from_iter(Input::of(game.world()).players());
    game.seek(Seek::Step(5)).unwrap();
    assert!(present(&game) == [1] && Input::of(game.world()).player(1).held(SOUTH));
    // Going on from here, the game hears what the real devices have done meanwhile.
    game.edit(Edit::SetMode(Mode::Play)).step(3).unwrap();
    assert_eq!((present(&game), diary(&game)), (vec![2], end));

    let mut loaded = app().headless().unwrap();
    loaded.send_as(1, Joined).step(2).unwrap();
    loaded
        .load_game(folder.path().join("a.save"))
        .unwrap()
        .step(3)
        .unwrap();
    assert_eq!(present(&loaded), [1]);
    assert_eq!(diary(&loaded)[..2], ["+1", "1v"]);
}

#[test]
fn rumble_is_handed_over_once_within_its_limits() {
    let mut rumble = Rumble::default();
    rumble.play(1, 7.0, 60.0);
    rumble.play(0, f32::NAN, 0.5);
    rumble.play(99, 1.0, 1.0);
    assert_eq!(
        Vec::from_iter(rumble.take()),
        [(0, 0.0, 0.5), (1, 1.0, 10.0)]
    );
    assert_eq!(rumble.take().count(), 0);
}

#[test]
fn the_keyboard_has_a_seat_once_with_or_without_a_gamepad() {
    let mut game = app().headless().unwrap();
    let mut seats_after = |player, input| {
        game.send_as(player, input).step(1).unwrap();
        Actions::of(game.world()).seats().collect::<Vec<_>>()
    };
    assert_eq!(seats_after(2, Joined), [0, 2]);
    assert_eq!(seats_after(0, Joined), [0, 2]);
    assert_eq!(seats_after(2, Left), [0]);
    assert_eq!(seats_after(0, Left), [0]);
}

#[test]
fn an_app_seats_a_second_player_at_the_keyboard() {
    let app = app().bind_for(1, "jump", Key::Enter);
    let mut game = app
        .bind_for(2, "jump", GamepadButton::East)
        .headless()
        .unwrap();
    assert!(Actions::of(game.world()).seats().eq([0, 1]));
    game.tap(Key::Enter).step(2).unwrap();
    game.send_as(1, Down(SOUTH)).step(1).unwrap();
    assert_eq!(diary(&game).join(" "), "1v 1^ 1v");

    let refused = App::new().bind_for(16, "jump", Key::Enter).headless();
    assert!(refused.err().unwrap().to_string().contains("no player 16"));
}
