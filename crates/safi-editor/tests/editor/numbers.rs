//! Number fields: sums, and selections that differ.

use egui::Key;
use safi_core::Transform;
use safi_core::glam::Vec3;

use crate::rig::Host;

#[test]
fn a_sum_is_worked_out_and_nonsense_changes_nothing() {
    let mut host = Host::new();
    let cube = host.spawn("Cube", Transform::IDENTITY);
    host.editor.select([cube]);
    let mut rig = host.start();
    for (typed, x) in [
        ("1+2*0.5", 2.0),
        ("-(3 - 1)/8", -0.25),
        ("1/0", -0.25),
        ("2m", -0.25),
        ("3+", -0.25),
        ("1,5*2", 3.0),
    ] {
        rig.fill("Transform position x", typed);
        assert_eq!(rig.get::<Transform>(cube).position.x, x, "{typed}");
    }
}

#[test]
fn fields_that_differ_are_marked_and_take_even_the_value_that_is_shown() {
    let mut host = Host::new();
    let both = [1.0, 4.0].map(|x| host.spawn("Cube", Transform::at(x, 2.0, 0.0)));
    host.editor.select(both);
    let mut rig = host.start();
    assert!(rig.shows("Transform position is mixed") && !rig.shows("Transform scale is mixed"));
    rig.click("Transform position x");
    rig.key(Key::Enter);
    assert_eq!(
        rig.host().document.undo_label(),
        None,
        "a visit changes nothing"
    );
    rig.fill("Transform position x", "4");
    assert_eq!(
        both.map(|cube| rig.get::<Transform>(cube).position),
        [Vec3::new(4.0, 2.0, 0.0); 2]
    );
    assert!(!rig.shows("is mixed"));
}

#[test]
fn one_angle_of_a_mixed_rotation_leaves_each_entitys_others() {
    use safi_core::glam::Quat;
    let mut host = Host::new();
    let tilts = [0.2, 0.5].map(Quat::from_rotation_x);
    let both = tilts.map(|tilt| host.spawn("Post", Transform::IDENTITY.with_rotation(tilt)));
    host.editor.select(both);
    let mut rig = host.start();
    rig.fill("Transform rotation y", "90");
    for (post, tilt) in both.into_iter().zip(tilts) {
        let wanted = Quat::from_rotation_y(90f32.to_radians()) * tilt;
        assert!(
            rig.get::<Transform>(post)
                .rotation
                .abs_diff_eq(wanted, 1e-4)
        );
    }
}
