//! Something for cameras to look at.

use safi::prelude::*;

/// A floor 40 m square, with 36 coloured pillars on it.
pub(crate) fn spawn(commands: &mut Commands) {
    commands.spawn((
        Shape::cuboid(40.0, 0.2, 40.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..36 {
        let place = Transform::at(
            (nth % 6) as f32 * 5.0 - 12.5,
            1.0,
            (nth / 6) as f32 * 5.0 - 12.5,
        );
        commands.spawn((
            Shape::cylinder(0.4, 2.0),
            Color::hsv(nth as f32 / 36.0, 0.4, 0.9),
            place,
        ));
    }
}
