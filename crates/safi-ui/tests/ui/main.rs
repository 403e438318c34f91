//! HUDs and menus, driven by a player's input and with no GPU.

use safi_core::ecs::Component;
use safi_core::glam::Vec2;
use safi_core::{
    Actions, Binding, Bindings, Button, Edit, Engine, EventReader, Frame, GamepadAxis,
    GamepadButton, InputEvent, Key, Mode, MouseButton, Phase,
};
use safi_ui::egui::Align2;
use safi_ui::{Hud, Interface, UiError, add_ui};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Player {
    name: String,
    potions: u32,
    shots: u32,
    shopping: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum Choice {
    Buy(u32),
    Shop(bool),
}

fn hud(hud: &Hud<Choice>) {
    let mut player = hud.get::<Player>().clone();
    hud.panel(Align2::LEFT_TOP, |ui| {
        ui.label(format!("Potions: {}", player.potions));
        if ui.button("Shop").clicked() {
            hud.send(Choice::Shop(true));
        }
    });
    if hud.pressed(Key::Escape) {
        hud.toggle_pause();
    }
    if player.shopping {
        hud.menu("Wares", |ui| {
            for count in [1, 10] {
                if ui.button(format!("Buy {count}")).clicked() {
                    hud.send(Choice::Buy(count));
                }
            }
            if ui.button("Leave").clicked() {
                hud.send(Choice::Shop(false));
            }
        });
    } else if hud.player_paused() {
        hud.menu("Paused", |ui| {
            ui.text_edit_singleline(&mut player.name);
            hud.rebind_button(ui, "Fire", "fire");
            if ui.button("Resume with a potion").clicked() {
                hud.toggle_pause();
                hud.send(Choice::Buy(1));
            }
            if ui.button("Quit").clicked() {
                hud.quit();
            }
        });
        hud.set(player);
    }
}

fn play(actions: Actions, mut choices: EventReader<Choice>, player: &mut Player) {
    player.shots += u32::from(actions.pressed("fire"));
    for choice in choices.read() {
        match *choice {
            Choice::Buy(count) => player.potions += count,
            Choice::Shop(open) => player.shopping = open,
        }
    }
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.world_mut().init_singleton::<Player>();
    engine
        .world_mut()
        .init_singleton::<Bindings>()
        .bind("fire", Key::Space)
        .bind("fire", MouseButton::Left);
    engine.add_system(Phase::FixedUpdate, play).unwrap();
    add_ui(&mut engine, hud).unwrap();
    engine.set_mode(Mode::Play);
    engine
}

/// What an `App` does with an `Interface`, keeping the frames.
struct Host {
    engine: Engine,
    ui: Interface,
    edits: Vec<Edit>,
    log: Vec<(Frame, safi_core::ecs::Checksum)>,
}

const SIZE: Vec2 = Vec2::new(800.0, 600.0);

impl Host {
    fn new() -> Self {
        let mut host = Self {
            engine: engine(),
            ui: Interface::new(),
            edits: Vec::new(),
            log: Vec::new(),
        };
        host.send([]);
        host
    }

    /// Gives input, and lets it take effect.
    fn send(&mut self, input: impl IntoIterator<Item = InputEvent>) {
        let mut input = Vec::from_iter(input);
        for _ in 0..5 {
            let mut frame = Frame::at_fps(60);
            self.ui.take_input(&mut input);
            frame.input.append(&mut input);
            frame.edits.append(&mut self.edits);
            self.engine.tick(&frame).unwrap();
            assert!(self.engine.take_refused_edits().is_empty());
            self.log.push((frame, self.engine.checksum()));
            self.edits = self.ui.run(&self.engine, SIZE, 1.5, 1.0 / 60.0).unwrap();
        }
    }

    fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.send([InputEvent::Down(button), InputEvent::Up(button)]);
    }

    fn click(&mut self, label: &str) {
        self.send(self.ui.click(label).unwrap());
    }

    fn click_at(&mut self, x: f32, y: f32) {
        self.send([InputEvent::Cursor(Some(Vec2::new(x, y)))]);
        self.tap(MouseButton::Left);
    }

    fn player(&self) -> &Player {
        self.engine.world().singleton().unwrap()
    }
}

#[test]
fn a_click_on_a_widget_reaches_systems_once_and_is_not_a_shot() {
    let mut host = Host::new();
    host.click("Shop");
    assert!(host.ui.wants_cursor());
    host.click("Buy 10");
    host.click_at(790.0, 590.0);
    host.click("Leave");
    assert_eq!(host.ui.labels(), ["Potions: 10", "Shop"]);
    assert_eq!(host.player().shots, 0);
    assert!(!host.ui.wants_cursor());
}

#[test]
fn clicks_on_a_label_and_keys_reach_the_game() {
    let mut host = Host::new();
    host.click_at(50.0, 40.0);
    host.click_at(400.0, 300.0);
    host.tap(Key::Tab);
    host.tap(Key::Space);
    assert_eq!((host.player().shots, host.player().shopping), (3, false));
}

#[test]
fn keys_a_dpad_and_a_stick_work_a_menu() {
    let mut host = Host::new();
    host.click("Shop");
    host.tap(Key::Space);
    assert_eq!(host.player().potions, 1);
    host.tap(GamepadButton::DPadDown);
    host.tap(GamepadButton::South);
    assert_eq!(host.player().potions, 11);
    for lean in [0.7, 0.9, 0.0] {
        host.send([InputEvent::Axis(GamepadAxis::LeftStickY, lean)]);
    }
    host.tap(Key::Enter);
    assert_eq!((host.player().potions, host.player().shots), (12, 0));
}

#[test]
fn a_key_held_as_a_menu_opens_is_still_released_in_the_game() {
    let mut host = Host::new();
    host.send([InputEvent::Down(Key::Space.into())]);
    host.click("Shop");
    host.send([InputEvent::Up(Key::Space.into())]);
    host.click("Leave");
    host.tap(Key::Space);
    assert_eq!((host.player().shots, host.player().potions), (2, 0));
}

#[test]
fn everything_a_menu_did_replays_with_no_ui() {
    let mut host = Host::new();
    host.click("Shop");
    host.click("Buy 1");
    host.click("Leave");
    host.tap(Key::Escape);
    host.ui.type_text("Zoë \"Z\"!");
    host.tap(Key::Backspace);
    host.click("Fire: Space, MouseLeft");
    host.tap(Key::Enter);
    assert!(host.ui.labels().contains(&"Fire: Enter".to_owned()));
    host.click("Fire: Enter");
    host.tap(Key::Escape);
    assert_eq!(host.engine.mode(), Mode::Paused);
    host.tap(Key::Escape);
    host.tap(Key::Enter);
    let wanted = Player {
        name: "Zoë \"Z\"".to_owned(),
        potions: 1,
        shots: 1,
        shopping: false,
    };
    assert_eq!(host.player(), &wanted);

    let mut replay = engine();
    for (frame, checksum) in &host.log {
        replay.tick(frame).unwrap();
        assert_eq!(replay.checksum(), *checksum);
    }
    assert_eq!(
        replay.world().singleton::<Bindings>().unwrap().of("fire"),
        [Binding::from(Key::Enter)]
    );
}

#[test]
fn a_menu_shields_the_panels_behind_it() {
    let mut host = Host::new();
    let shop = host.ui.click("Shop").unwrap();
    host.tap(Key::Escape);
    host.send(shop);
    host.tap(Key::Escape);
    assert_eq!(
        (host.engine.mode(), host.player().shopping),
        (Mode::Play, false)
    );
    host.click("Shop");
    assert!(host.ui.click("Wares").is_err());
    for key in [Key::ArrowUp, Key::ArrowLeft, Key::Enter] {
        host.tap(key);
    }
    assert_eq!(host.player().potions, 1);
}

#[test]
fn the_editors_pause_is_not_the_players() {
    let mut host = Host::new();
    host.tap(Key::Escape);
    assert!(host.ui.wants_cursor());
    host.tap(Key::F7);
    host.tap(Key::F7);
    host.tap(Key::F10);
    assert_eq!(host.engine.mode(), Mode::Paused);
    assert_eq!(host.ui.labels(), ["Potions: 0", "Shop"]);
}

#[test]
fn a_message_sent_on_resuming_reaches_a_fixed_system() {
    let mut host = Host::new();
    host.tap(Key::Escape);
    host.click("Resume with a potion");
    assert_eq!((host.engine.mode(), host.player().potions), (Mode::Play, 1));
}

#[test]
fn a_message_in_the_first_frame_after_a_rewind_arrives() {
    let mut host = Host::new();
    host.click("Shop");
    host.click("Buy 1");
    let (purchase, _) = host
        .log
        .iter()
        .rfind(|(frame, _)| !frame.edits.is_empty())
        .unwrap()
        .clone();
    let playing = host.engine.snapshot();
    host.tap(Key::F7);
    host.engine.restore(&playing).unwrap();
    host.engine.tick(&purchase).unwrap();
    assert_eq!(host.player().potions, 2);
}

#[test]
fn a_menu_can_quit() {
    let mut host = Host::new();
    host.tap(Key::Escape);
    assert!(!host.engine.quit_requested());
    host.click("Quit");
    assert!(host.engine.quit_requested());
}

#[test]
fn nothing_shows_in_edit_and_mode_keys_pass_a_text_field() {
    let mut host = Host::new();
    host.tap(Key::Escape);
    assert!(!host.ui.paint().primitives.is_empty());
    host.tap(Key::F8);
    assert_eq!(host.engine.mode(), Mode::Edit);
    assert!(host.ui.paint().primitives.is_empty() && !host.ui.wants_cursor());
}

#[test]
fn failures_name_the_function_or_what_is_on_the_screen() {
    #[derive(Component, Clone)]
    struct Weather;
    fn forecast(hud: &Hud) {
        hud.panel(Align2::RIGHT_TOP, |_| hud.get::<Weather>());
    }
    let mut host = Host::new();
    let message = host.ui.click("Potions: 0").unwrap_err().to_string();
    assert!(message.contains("\"Shop\""), "{message}");

    add_ui(&mut host.engine, forecast).unwrap();
    let error = host.ui.run(&host.engine, SIZE, 1.0, 0.1).unwrap_err();
    assert!(
        matches!(&error, UiError::Failed { function, message } if function == "forecast" && message.contains("`Weather`"))
    );
    host.engine.world_mut().set_singleton(Weather);
    host.click("Shop");
    assert!(host.player().shopping);
}

#[test]
fn each_camera_has_a_panel_in_its_own_view() {
    use safi_visual::ScreenArea;

    let mut host = Host::new();
    for nth in 0..4 {
        host.engine.world_mut().spawn(ScreenArea::split(nth, 4));
    }
    let panels = |hud: &Hud| {
        for (camera, area) in hud.world().read::<(safi_core::ecs::Entity, &ScreenArea)>() {
            hud.panel_in(camera, Align2::RIGHT_BOTTOM, |ui| {
                drop(ui.button(area.origin.to_string()))
            });
        }
    };
    add_ui(&mut host.engine, panels).unwrap();
    host.send([]);
    for nth in 0..4 {
        let area = ScreenArea::split(nth, 4);
        let [InputEvent::Cursor(Some(place)), ..] =
            host.ui.click(&area.origin.to_string()).unwrap()
        else {
            panic!("a click starts with a move");
        };
        let (place, size) = area.locate(place, SIZE).unwrap();
        assert!((size - place).max_element() < 100.0, "{place} in {size}");
    }
}

#[test]
fn a_menu_at_the_bottom_stays_on_the_screen_as_it_grows() {
    let (mut engine, mut ui) = (Engine::new(), Interface::new());
    engine.world_mut().init_singleton::<Player>();
    let menu = |hud: &Hud<Choice>| {
        hud.menu_at(Align2::LEFT_BOTTOM, "", |ui| {
            (0..hud.get::<Player>().potions).for_each(|_| drop(ui.button("Drink")));
            drop(ui.button("Leave"));
        });
    };
    add_ui(&mut engine, menu).unwrap();
    engine.set_mode(Mode::Play);
    let mut last_button = |potions| {
        engine.world_mut().init_singleton::<Player>().potions = potions;
        engine.tick(&Frame::at_fps(60)).unwrap();
        ui.run(&engine, SIZE, 1.0, 1.0 / 60.0).unwrap();
        ui.click("Leave").ok().map(|[cursor, ..]| cursor)
    };
    let [.., settled] = [0; 3].map(&mut last_button);
    let Some(InputEvent::Cursor(Some(at))) = settled else {
        panic!("{settled:?}");
    };
    assert!(at.x < SIZE.x / 2.0 && at.y > SIZE.y * 0.75, "{at}");
    assert_eq!(last_button(4), settled);
}
