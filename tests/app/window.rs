//! Real windows, driven from outside as a user would.

use safi::assets::{Image, Pixels};
use safi::prelude::*;
use safi::{Viewer, engine::WindowOptions};

use crate::desktop::{on_a_desktop, tick_until, xdotool};
use crate::support::triangle;

fn start(app: App, words: &str) -> Runner {
    let options = RunOptions::from_args(["game"].into_iter().chain(words.split(' ')));
    let mut runner = app.start(options.unwrap()).unwrap();
    runner.step(1).unwrap();
    xdotool("windowfocus --sync WINDOW");
    runner
}

fn named(runner: &Runner, name: &str) -> Option<Entity> {
    let world = runner.world();
    world.entities().find(|&entity| {
        world
            .get::<Name>(entity)
            .is_some_and(|own| own.as_str() == name)
    })
}

fn cube_height(runner: &Runner) -> f32 {
    let cube = named(runner, "Falling Cube").unwrap();
    runner.world().get::<Transform>(cube).unwrap().position.y
}

fn input(runner: &Runner) -> Input<'_> {
    Input::of(runner.world())
}

fn pixels(image: &Image) -> &[[u8; 4]] {
    let Pixels::Rgba8(bytes) = &image.pixels else {
        panic!("a screenshot has 8-bit pixels");
    };
    bytes.as_chunks().0
}

/// The mean row of the pixels of the cube's magenta coat.
fn cube_row(runner: &mut Runner) -> usize {
    let image = runner.screenshot().unwrap();
    let is_cube = |(_, [r, g, b, _]): &(usize, &[u8; 4])| *r > 200 && *g < 80 && *b > 200;
    let cube = pixels(&image).iter().enumerate().filter(is_cube);
    let rows: Vec<usize> = cube
        .map(|(index, _)| index / image.width as usize)
        .collect();
    assert!(rows.len() > 20, "the cube is not in view");
    rows.iter().sum::<usize>() / rows.len()
}

#[test]
fn f1_lets_the_cube_fall_then_freezes_it_then_lets_it_go_on() {
    on_a_desktop(|| {
        let mut viewer = start(Viewer::new().app().unwrap(), "--size 800x500 --fps 60");
        let cube = named(&viewer, "Falling Cube").unwrap();
        let magenta = (Color::rgb(1.0, 0.0, 1.0), Material::unlit());
        let world = viewer.world_mut();
        let coat = world.spawn((Shape::cube(0.7), magenta, Transform::IDENTITY));
        world.set_parent(coat, Some(cube)).unwrap();
        viewer.step(3).unwrap();
        let row_at_rest = cube_row(&mut viewer);
        assert_eq!(cube_height(&viewer), 4.0);

        xdotool("key F1");
        tick_until(&mut viewer, |viewer| cube_height(viewer) < 3.5);
        xdotool("key F1");
        tick_until(&mut viewer, |viewer| viewer.engine().mode() == Mode::Edit);
        viewer.step(2).unwrap();
        let (frozen, row) = (cube_height(&viewer), cube_row(&mut viewer));
        assert!(
            frozen > 1.0 && row > row_at_rest + 10,
            "{frozen} {row} {row_at_rest}"
        );
        viewer.step(5).unwrap();
        assert_eq!((cube_height(&viewer), cube_row(&mut viewer)), (frozen, row));

        xdotool("key F1");
        tick_until(&mut viewer, |viewer| cube_height(viewer) < frozen);
        assert!(
            frozen - cube_height(&viewer) > 0.04,
            "it should keep its speed"
        );
    });
}

#[test]
fn a_bad_file_leaves_the_scene_and_a_good_one_replaces_it_even_in_play() {
    on_a_desktop(|| {
        std::fs::write("first.gltf", triangle("")).unwrap();
        let app = Viewer::new().file("first.gltf").app().unwrap();
        let mut viewer = start(app, "--size 480x320 --play");
        for (file, contents) in [("next.gltf", "{"), ("next.scene.json", "[")] {
            std::fs::write(file, contents).unwrap();
            viewer.open(file).step(10).unwrap();
            assert!(named(&viewer, "first").is_some() && viewer.engine().mode() == Mode::Play);
        }
        std::fs::write("next.gltf", triangle("")).unwrap();
        tick_until(viewer.open("next.gltf"), |viewer| {
            named(viewer, "next").is_some()
        });
        assert!(named(&viewer, "first").is_none());
        assert_eq!(
            (viewer.engine().mode(), cube_height(&viewer)),
            (Mode::Edit, 4.0)
        );
    });
}

#[test]
fn a_game_gets_keys_and_the_mouse_and_losing_the_focus_lets_go() {
    on_a_desktop(|| {
        let mut game = start(App::new().editor(false), "--size 160x120");
        assert_eq!(game.engine().mode(), Mode::Play);
        xdotool("mousemove --window WINDOW 40 30 keydown w mousedown 3");
        tick_until(&mut game, |game| input(game).held(MouseButton::Right));
        assert!(input(&game).held(Key::W));
        assert_eq!(input(&game).cursor(), Some(vec2(40.0, 30.0)));
        xdotool("click 4");
        tick_until(&mut game, |game| input(game).wheel().y > 0.0);

        let mut other = App::new()
            .editor(false)
            .title("Other")
            .start(RunOptions::default())
            .unwrap();
        xdotool("search --name Other windowfocus --sync");
        tick_until(&mut game, |game| input(game).released(Key::W));
        assert!(!input(&game).held(MouseButton::Right));
        xdotool("key q");
        tick_until(&mut other, |other| input(other).pressed(Key::Q));
    });
}

#[test]
fn a_captured_cursor_stays_inside_and_its_motion_goes_on() {
    on_a_desktop(|| {
        let mut options = WindowOptions::default();
        options.capture_cursor = true;
        let mut game = start(
            App::new().editor(false).singleton(options),
            "--size 160x120",
        );
        let is_inside = |game: &mut Runner| {
            xdotool("mousemove_relative 300 0");
            game.step(2).unwrap();
            let place = xdotool("getmouselocation");
            place[2..place.find(' ').unwrap()].parse::<u32>().unwrap() < 160
        };
        tick_until(&mut game, is_inside);
        xdotool("mousemove_relative 77 0");
        tick_until(&mut game, |game| input(game).mouse_motion().x == 77.0);
        game.edit(Edit::SetMode(Mode::Paused));
        tick_until(&mut game, |game| !is_inside(game));
    });
}

#[test]
fn resizing_and_hiding_are_safe_and_closing_ends_the_run() {
    on_a_desktop(|| {
        for editor in [true, false] {
            let mut game = start(App::new().editor(editor), "--size 320x240 --play --fps 60");
            for (width, height) in [(1, 1), (7, 300), (333, 201)] {
                xdotool(&format!("windowsize --sync WINDOW {width} {height}"));
                tick_until(&mut game, |game| {
                    let image = game.screenshot().unwrap();
                    (image.width, image.height) == (width, height)
                });
            }
            for change in ["windowunmap", "windowmap"] {
                let steps = game.engine().clock().steps();
                xdotool(&format!("{change} --sync WINDOW"));
                game.step(5).unwrap();
                assert_eq!(game.engine().clock().steps(), steps + 5);
            }
            xdotool("windowclose WINDOW");
            tick_until(&mut game, |game| game.is_over());
            game.finish().unwrap();
        }
    });
}

#[test]
fn a_fault_pauses_the_editor_but_ends_a_game() {
    fn fragile(clock: &Clock) -> Result<(), BoxError> {
        match clock.steps() {
            3 => Err("out of ammo".into()),
            _ => Ok(()),
        }
    }
    on_a_desktop(|| {
        let app = || App::new().add_system(Phase::FixedUpdate, fragile);
        let mut editor = start(app(), "--size 320x240 --play --fps 60");
        editor.step(6).unwrap();
        assert_eq!(editor.engine().mode(), Mode::Paused);
        editor.tap(Key::F7).step(2).unwrap();
        assert_eq!(editor.engine().clock().steps(), 5);
        editor.finish().unwrap();

        let mut game = start(app().editor(false), "--size 32x24 --fps 60");
        assert!(game.step(6).unwrap_err().to_string().contains("fragile"));
    });
}

#[test]
fn a_lost_gpu_ends_the_run_with_its_files_written_and_unsaved_work_kept() {
    on_a_desktop(|| {
        std::fs::write("unsaved.gltf", triangle("")).unwrap();
        let mut editor = start(App::new().assets("."), "--size 320x240 --state state.json");
        tick_until(editor.open("unsaved.gltf"), |editor| {
            named(editor, "unsaved").is_some()
        });
        editor.gpu().unwrap().device.destroy();
        let error = editor.run().unwrap_err();
        assert!(error.to_string().contains("GPU was lost"), "{error}");

        let holds_the_work =
            |path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("unsaved.gltf"));
        assert!(holds_the_work("state.json".into()));
        let autosaves =
            std::fs::read_dir(safi::scene::Document::default_autosave_folder()).unwrap();
        assert!(
            autosaves
                .map(|entry| entry.unwrap().path())
                .any(holds_the_work)
        );
    });
}

#[test]
fn a_rebind_button_names_a_key_as_the_keyboard_marks_it() {
    on_a_desktop(|| {
        let menu = |hud: &Hud| _ = hud.menu("Keys", |ui| hud.rebind_button(ui, "Jump", "jump"));
        let app = App::new()
            .editor(false)
            .bind("jump", Key::Space)
            .add_ui(menu);
        let mut game = start(app, "--size 400x300");
        // The server sends the layout of whichever keyboard was used last.
        xdotool("key Shift_L");
        assert!(
            std::process::Command::new("setxkbmap")
                .arg("fr")
                .status()
                .unwrap()
                .success()
        );
        game.step(3).unwrap();
        game.click("Jump: Space").unwrap().step(3).unwrap();
        xdotool("key a");
        tick_until(&mut game, |game| {
            game.labels().contains(&"Jump: A".to_owned())
        });
        game.step(1).unwrap();
        let bindings = game.world().singleton::<Bindings>().unwrap();
        assert_eq!(bindings.of("jump"), [Key::Q.into()]);
        let labels = game.world().singleton::<safi::engine::KeyLabels>().unwrap();
        assert_eq!(labels.of(Binding::pair(Key::A, Key::D)), "Q/D");
    });
}
