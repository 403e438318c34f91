use egui::{Event, Key, Modifiers, PointerButton, pos2};
use safi_core::{AssetRoot, Shape, Transform};

use crate::rig::CTRL;
use crate::running::falling_cube;

/// Set `SAFI_EDITOR_SEEDS` to try more.
#[test]
fn any_clicks_drags_and_keys_can_all_be_undone() {
    let seeds = std::env::var("SAFI_EDITOR_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    (1..=seeds).for_each(fool_around);
}

fn fool_around(seed: u64) {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let empty = tempfile::tempdir().unwrap();
    let (mut host, cube) = falling_cube();
    host.spawn("Ball", (Shape::sphere(2.0), Transform::IDENTITY));
    (host.engine.world_mut()).set_singleton(AssetRoot(empty.path().into()));
    let mut rig = host.start();
    let before = rig.scene_text();
    rig.press(CTRL, Key::D);
    for _ in 0..50 {
        // Below the toolbar and the tabs, and most often in the hierarchy or the Inspector.
        let (left, width, height) = [(20, 200, 130), (240, 700, 440), (970, 290, 440)][below(3)];
        let mut point = || pos2((left + below(width)) as f32, (85 + below(height)) as f32);
        let (from, to) = (point(), point());
        match below(8) {
            0..=2 => rig.click_at(from, [Modifiers::NONE, CTRL][below(5) / 4]),
            3 | 4 => rig.drag(from, to),
            5 => {
                rig.0
                    .event(Event::Text(["0", "-3", "1e30", "é"][below(4)].into()));
                rig.key(Key::Enter);
            }
            6 => rig.key(
                [
                    Key::W,
                    Key::E,
                    Key::R,
                    Key::F,
                    Key::F2,
                    Key::Delete,
                    Key::Num5,
                ][below(7)],
            ),
            _ => {
                rig.hover(from);
                rig.button(from, PointerButton::Secondary, true);
                rig.button(from, PointerButton::Secondary, false);
                rig.click_at(from + egui::vec2(30.0, below(200) as f32), Modifiers::NONE);
            }
        }
        if rig.selection().is_empty() {
            rig.host().editor.select([cube]);
        }
    }
    rig.key(Key::Escape);
    assert_ne!(rig.scene_text(), before, "seed {seed}");
    while rig.host().document.undo_label().is_some() {
        rig.host().document.undo();
        rig.0.run_steps(2);
    }
    assert_eq!(rig.scene_text(), before, "seed {seed}");
}
