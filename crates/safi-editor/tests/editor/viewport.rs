use std::f32::consts::FRAC_PI_2;

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use safi_assets::{Camera, PointLight, Viewport};
use safi_core::ecs::Entity;
use safi_core::glam::{Quat, Vec3};
use safi_core::{GlobalTransform, Shape, Transform};
use safi_physics::Body;

use crate::rig::{CTRL, Host, Rig};

/// Looks along -Z at a cube on the origin.
fn facing_cube() -> (Host, Entity) {
    let mut host = Host::new();
    let cube = host.spawn("Cube", (Shape::cube(1.0), Transform::IDENTITY));
    host.editor.look_at(Vec3::Z * 10.0, Vec3::ZERO);
    (host, cube)
}

fn selected_cube() -> (Rig, Entity) {
    let (mut host, cube) = facing_cube();
    host.editor.select([cube]);
    (host.start(), cube)
}

/// Drags the X handle of a gizmo on the origin by this many metres.
fn pull_x(rig: &mut Rig, metres: f32) -> egui::Pos2 {
    let handle = rig.pixel(Vec3::ZERO) + vec2(55.0, 0.0);
    let to = handle + (rig.pixel(Vec3::X * metres) - rig.pixel(Vec3::ZERO));
    rig.pull(PointerButton::Primary, handle, to);
    to
}

fn drag_x(rig: &mut Rig, metres: f32) {
    let end = pull_x(rig, metres);
    rig.button(end, PointerButton::Primary, false);
    rig.settle();
}

fn eye(rig: &Rig) -> Vec3 {
    rig.draw_list().camera.world_from_view.translation.into()
}

#[test]
fn a_click_selects_and_outlines_what_is_under_it() {
    let (mut host, cube) = facing_cube();
    let lamp = host.spawn(
        "Lamp",
        (PointLight::default(), Transform::at(-3.0, 0.0, 0.0)),
    );
    let mut rig = host.start();
    rig.click_at(rig.pixel(Vec3::ZERO), Modifiers::NONE);
    assert_eq!(rig.selection(), [cube]);
    assert_eq!(rig.draw_list().outlines.len(), 1);
    rig.click_at(rig.pixel(Vec3::NEG_X * 3.0), Modifiers::SHIFT);
    assert_eq!(rig.selection(), [cube, lamp]);
    assert!(!rig.draw_list().lines.is_empty(), "the lamp's reach");
    rig.click_at(rig.pixel(Vec3::NEG_Y * 3.0), Modifiers::NONE);
    assert_eq!(rig.selection(), []);
}

#[test]
fn a_handle_moves_along_its_axis_as_one_undo_and_leaves_the_camera() {
    let (mut rig, cube) = selected_cube();
    drag_x(&mut rig, 1.3);
    let position = rig.get::<Transform>(cube).position;
    assert!(position.abs_diff_eq(Vec3::X * 1.3, 0.01), "{position}");
    assert_eq!(eye(&rig), Vec3::Z * 10.0);
    rig.press(CTRL, Key::Z);
    assert_eq!(rig.get::<Transform>(cube), Transform::IDENTITY);
    assert_eq!(rig.host().document.undo_label(), None);
}

#[test]
fn snapping_gives_round_numbers_and_escape_cancels() {
    let (mut rig, cube) = selected_cube();
    let end = pull_x(&mut rig, 1.0);
    rig.key(Key::Escape);
    rig.hover(end + vec2(30.0, 0.0));
    rig.button(end, PointerButton::Primary, false);
    rig.settle();
    assert_eq!(rig.get::<Transform>(cube), Transform::IDENTITY);
    rig.key(Key::Y);
    drag_x(&mut rig, 1.4);
    assert_eq!(rig.get::<Transform>(cube).position, Vec3::X * 1.5);
}

#[test]
fn handles_work_in_the_world_under_a_turned_and_mirrored_parent() {
    let (mut host, cube) = facing_cube();
    let pose = Transform::IDENTITY.with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let parent = host.spawn("Parent", pose.with_scale(Vec3::new(2.0, -2.0, 2.0)));
    host.engine
        .world_mut()
        .set_parent(cube, Some(parent))
        .unwrap();
    host.editor.select([cube]);
    let mut rig = host.start();
    let before = rig.get::<GlobalTransform>(cube).affine().matrix3;

    rig.key(Key::E);
    let centre = rig.pixel(Vec3::ZERO);
    rig.drag(centre + vec2(56.6, -56.6), centre + vec2(-56.6, -56.6));
    let turned = rig.get::<GlobalTransform>(cube).affine().matrix3;
    let expected = safi_core::glam::Mat3A::from_rotation_z(FRAC_PI_2) * before;
    assert!(turned.abs_diff_eq(expected, 0.02), "{turned}");

    rig.key(Key::W);
    drag_x(&mut rig, 2.0);
    assert!(
        rig.get::<GlobalTransform>(cube)
            .position()
            .abs_diff_eq(Vec3::X * 2.0, 0.01)
    );
}

#[test]
fn the_scale_handle_scales_one_axis() {
    let (mut rig, cube) = selected_cube();
    rig.key(Key::R);
    let handle = rig.pixel(Vec3::ZERO) + vec2(55.0, 0.0);
    rig.drag(handle, handle + vec2(55.0, 0.0));
    let scale = rig.get::<Transform>(cube).scale;
    assert!(scale.abs_diff_eq(Vec3::new(2.0, 1.0, 1.0), 0.02), "{scale}");
}

#[test]
fn the_camera_orbits_pans_zooms_and_flies_without_any_edit() {
    let mut rig = facing_cube().0.start();
    let middle = rig.pixel(Vec3::ZERO);
    let aside = middle + vec2(100.0, 0.0);
    rig.drag(middle, aside);
    assert!(eye(&rig).x < -1.0 && (eye(&rig).length() - 10.0).abs() < 1e-3);

    rig.0.event(Event::Zoom(2.0));
    rig.settle();
    assert!((eye(&rig).length() - 5.0).abs() < 1e-3);

    rig.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    rig.pull(PointerButton::Middle, middle, aside);
    rig.button(aside, PointerButton::Middle, false);
    rig.0.event(Event::ModifiersChanged(Modifiers::NONE));
    assert!(
        rig.pixel(Vec3::ZERO).distance(aside) < 1.0,
        "the scene follows the pointer"
    );

    let before = eye(&rig);
    rig.button(aside, PointerButton::Secondary, true);
    rig.0.key_down(Key::E);
    rig.0.run_steps(20);
    assert!(rig.host().output.capture_cursor && !rig.host().output.game_keyboard);
    assert!(eye(&rig).y > before.y + 0.5);
    assert!(!rig.host().document.is_dirty());
}

#[test]
fn f_frames_the_selection() {
    let (mut host, _) = facing_cube();
    let place = Vec3::new(300.0, 0.0, 40.0);
    let far = host.spawn("Far", (Shape::cube(30.0), Transform::from_position(place)));
    host.editor.select([far]);
    let mut rig = host.start();
    rig.key(Key::F);
    let picture = rig.host().output.viewport.unwrap();
    assert!(rig.pixel(place).distance(picture.center()) < 1.0);
    assert!(picture.contains(rig.pixel(place + 15.0)));
    assert!(rig.pixel(place + 15.0).distance(picture.center()) > 100.0);
}

#[test]
fn colliders_show_for_the_selection_or_for_all() {
    let mut host = Host::new();
    let boxes = [0.0, 3.0].map(|x| {
        host.spawn(
            "Box",
            (Shape::cube(1.0), Body::fixed(), Transform::at(x, 0.0, 0.0)),
        )
    });
    host.editor.select([boxes[0]]);
    let mut rig = host.start();
    assert_eq!(rig.draw_list().lines.len(), 12);
    rig.click("Show all colliders");
    assert_eq!(rig.draw_list().lines.len(), 24);
    let host = rig.host();
    host.editor.decorate(host.engine.world_mut());
    assert_eq!(
        rig.draw_list().lines.len(),
        24,
        "with no tick, none pile up"
    );
}

#[test]
fn a_viewer_keeps_its_own_camera_live_in_play() {
    let (mut host, _) = facing_cube();
    host.spawn("Camera", (Camera::default(), Transform::at(0.0, 0.0, 3.0)));
    host.editor.play_through_game_camera(false);
    let mut rig = host.start();
    rig.click("Play or freeze");
    assert_eq!(eye(&rig), Vec3::Z * 10.0);
    rig.drag(rig.at("Picture"), rig.at("Picture") + vec2(100.0, 0.0));
    assert!(eye(&rig).x < -1.0 && !rig.host().output.game_pointer);
}

#[test]
fn a_game_is_played_through_its_camera_and_gets_the_input() {
    let (mut host, cube) = facing_cube();
    host.spawn("Camera", (Camera::default(), Transform::at(0.0, 0.0, 3.0)));
    host.editor.select([cube]);
    let mut rig = host.start();
    rig.hover(rig.at("Picture"));
    assert!(!rig.host().output.game_pointer);

    rig.click("Play or freeze");
    assert_eq!(eye(&rig), Vec3::Z * 3.0);
    assert!(
        !rig.host().output.game_pointer,
        "the pointer is on the toolbar"
    );
    rig.click("Picture");
    rig.key(Key::Tab);
    assert_eq!(rig.0.ctx.memory(|memory| memory.focused()), None);
    rig.key(Key::Delete);
    rig.press(CTRL, Key::D);
    assert!(rig.host().output.game_pointer && rig.host().output.game_keyboard);
    assert_eq!(
        (rig.selection(), rig.world().entity_count()),
        (&[cube][..], 2)
    );
    assert!(!rig.world().singleton::<Viewport>().unwrap().grid);

    rig.click("Game camera");
    assert_eq!(eye(&rig), Vec3::Z * 10.0);
}

#[test]
fn the_players_pause_leaves_the_mouse_with_the_game_and_the_editors_takes_it() {
    let (mut host, _) = facing_cube();
    host.spawn("Camera", (Camera::default(), Transform::at(0.0, 0.0, 3.0)));
    let mut rig = host.start();
    rig.click("Play or freeze");
    rig.host().engine.set_mode(safi_core::Mode::Paused);
    for is_players in [false, true] {
        let world = rig.host().engine.world_mut();
        world.set_singleton(safi_core::PlayerPaused(is_players));
        rig.hover(rig.at("Picture"));
        rig.settle();
        assert_eq!(rig.host().output.game_pointer, is_players);
    }
}

#[test]
fn several_things_are_scaled_about_the_handle() {
    let (mut host, upright) = facing_cube();
    let turned = Transform::at(-1.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let turned = host.spawn("Turned", turned);
    host.engine
        .world_mut()
        .insert(upright, Transform::at(1.0, 0.0, 0.0))
        .unwrap();
    host.editor.select([turned, upright]);
    let mut rig = host.start();
    rig.key(Key::R);
    let handle = rig.pixel(Vec3::ZERO) + vec2(55.0, 0.0);
    rig.drag(handle, handle + vec2(55.0, 0.0));
    for (entity, x, scale) in [
        (upright, 2.0, [2.0, 1.0, 1.0]),
        (turned, -2.0, [1.0, 2.0, 1.0]),
    ] {
        let now = rig.get::<Transform>(entity);
        assert!(
            now.position.abs_diff_eq(Vec3::X * x, 0.02)
                && now.scale.abs_diff_eq(scale.into(), 0.02),
            "{now:?}"
        );
    }
}

#[test]
fn a_hidden_group_shows_no_icons_or_camera_outlines() {
    let (mut host, group) = facing_cube();
    let lamp = host.spawn(
        "Lamp",
        (PointLight::default(), Transform::at(-3.0, 0.0, 0.0)),
    );
    let camera = host.spawn("Camera", (Camera::default(), Transform::at(3.0, 0.0, 0.0)));
    let world = host.engine.world_mut();
    [lamp, camera]
        .into_iter()
        .for_each(|child| world.set_parent(child, Some(group)).unwrap());
    world.insert(group, safi_assets::Hidden).unwrap();
    let mut rig = host.start();
    rig.click_at(rig.pixel(Vec3::NEG_X * 3.0), Modifiers::NONE);
    assert_eq!((rig.selection().len(), rig.draw_list().lines.len()), (0, 0));
}

#[test]
fn an_escape_that_deselects_is_kept_from_a_paused_game() {
    let (mut rig, _) = selected_cube();
    rig.host().engine.set_mode(safi_core::Mode::Paused);
    rig.settle();
    let mut game_gets_escape = || {
        let (key, modifiers) = (Key::Escape, Modifiers::NONE);
        let [down, up] = [true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        });
        rig.0.input_mut().events.extend([down, up]);
        rig.0.step();
        rig.host().output.game_keyboard
    };
    assert_eq!([game_gets_escape(), game_gets_escape()], [false, true]);
    assert_eq!(rig.selection(), []);
}

#[test]
fn a_split_screen_is_drawn_at_the_size_of_the_whole_viewport() {
    let mut host = Host::new();
    for nth in 0..2 {
        let camera = (
            safi_assets::Camera::default(),
            safi_assets::ScreenArea::split(nth, 2),
        );
        host.spawn("Camera", (camera, Transform::IDENTITY));
    }
    let mut rig = host.start();
    let whole = rig.host().output.viewport;
    rig.click("Play or freeze");
    assert_eq!(rig.draw_list().views().count(), 2);
    assert_eq!(rig.host().output.viewport, whole);
}

#[test]
fn a_click_counts_where_it_was_though_the_pointer_moves_on_in_that_frame() {
    let (host, cube) = facing_cube();
    let mut rig = host.start();
    let (on, off) = (rig.pixel(Vec3::ZERO), rig.pixel(Vec3::NEG_Y * 3.0));
    rig.hover(on);
    let button = |pressed| egui::Event::PointerButton {
        pos: on,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let events = [button(true), button(false), egui::Event::PointerMoved(off)];
    rig.0.input_mut().events.extend(events);
    rig.settle();
    assert_eq!(rig.selection(), [cube]);
}
