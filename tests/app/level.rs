//! A level made in a real window, from the first entity to reopening its file.

use safi::prelude::*;

use crate::desktop::{on_a_desktop, tick_until, xdotool};

// Where things are in the default layout at 1280×720.
const CREATE_MENU: &str = "110 20";
const GROUND: &str = "150 201";
const DYNAMIC_BOX: &str = "150 225";
const MASS_FIELD: &str = "1170 460";

fn act(editor: &mut Runner, words: &str) {
    xdotool(words);
    editor.step(4).unwrap();
}

fn click(editor: &mut Runner, place: &str) {
    act(editor, &format!("mousemove --window WINDOW {place}"));
    act(editor, "click 1");
}

/// The dynamic body's height and mass.
fn the_box(editor: &Runner) -> Option<(f32, f32)> {
    let mut bodies = editor.world().read::<(&Transform, &Body)>().into_iter();
    let found = bodies.find(|(_, body)| body.kind == BodyKind::Dynamic);
    found.map(|(transform, body)| (transform.position.y, body.mass))
}

#[test]
fn a_level_is_built_played_tuned_kept_saved_and_reopened() {
    on_a_desktop(|| {
        let options = RunOptions::from_args(["game", "--size", "1280x720", "--fps", "15"]);
        let editor = &mut App::new().assets(".").start(options.unwrap()).unwrap();
        editor.step(1).unwrap();
        act(editor, "windowfocus --sync WINDOW");
        for place in [CREATE_MENU, GROUND, CREATE_MENU, DYNAMIC_BOX] {
            click(editor, place);
        }
        assert_eq!(the_box(editor), Some((2.0, 1.0)));

        act(editor, "key F1");
        click(editor, MASS_FIELD);
        act(editor, "key 7 Return");
        let (height, mass) = the_box(editor).unwrap();
        assert!((height - 0.5).abs() < 0.1 && mass == 7.0, "{height} {mass}");
        act(editor, "key F8");
        assert_eq!(the_box(editor), Some((2.0, 1.0)));
        act(editor, "key Return");
        assert_eq!(the_box(editor), Some((2.0, 7.0)));

        for keys in ["key ctrl+s", "type yard", "key Return", "key ctrl+n"] {
            act(editor, keys);
        }
        assert_eq!(editor.world().entity_count(), 0);
        for keys in ["key ctrl+o", "type yard.scene.json", "key Return"] {
            act(editor, keys);
        }
        tick_until(editor, |editor| editor.world().entity_count() == 2);
        assert_eq!(the_box(editor), Some((2.0, 7.0)));
    });
}
