//! One scene in four looks: as it is, with the filmic curve, as an old photograph, and as a cold night.

#[path = "support/pillars.rs"]
mod pillars;

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    pillars::spawn(&mut commands);
    let mut grades = [ColorGrade::default(); 4];
    let [_, filmic, old, cold] = &mut grades;
    filmic.tone_mapping = ToneMapping::Filmic;
    (old.tint, old.saturation, old.vignette) = (Color::hex(0xffe0b0), 0.3, 0.8);
    (cold.tint, cold.contrast) = (Color::hex(0x7090d0), 1.4);
    let eye = Transform::at(4.0, 4.0, 18.0).looking_at(Vec3::Y);
    for (nth, grade) in grades.into_iter().enumerate() {
        commands.spawn((Camera::default(), grade, ScreenArea::split(nth, 4), eye));
    }
}

fn main() -> safi::Result<()> {
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .run()
}
