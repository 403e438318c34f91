//! The same thin edges three times: left as they are, with FXAA, and with MSAA.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    commands.spawn((
        Shape::cuboid(40.0, 0.2, 40.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for nth in 0..12 {
        let spoke = Transform::at(0.0, 1.6, 0.0)
            .with_rotation(Quat::from_rotation_z(nth as f32 * 0.26 + 0.05));
        commands.spawn((Shape::cuboid(0.03, 3.0, 0.03), Color::BLACK, spoke));
    }
    let ways = [AntiAliasing::Off, AntiAliasing::Fxaa, AntiAliasing::Msaa];
    for (nth, way) in ways.into_iter().enumerate() {
        let third = ScreenArea::new(vec2(nth as f32 / 3.0, 0.0), vec2(1.0 / 3.0, 1.0));
        commands.spawn((Camera::default(), way, third, Transform::at(0.0, 1.6, 7.0)));
    }
}

fn name_them(cameras: Query<(Entity, &AntiAliasing)>, mut draw: Draw) {
    for (camera, way) in &cameras {
        draw.in_view(camera, |draw| {
            draw.text_at(
                vec2(0.5, 0.0),
                vec2(0.0, 20.0),
                24.0,
                Color::BLACK,
                format_args!("{way:?}"),
            );
        });
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::OnStore, name_them)
        .run()
}
