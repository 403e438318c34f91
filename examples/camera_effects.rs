//! An avenue of lamps at dusk. Keys put each effect on the camera, and take it off again.

use safi::prelude::*;

fn set_up(mut commands: Commands) {
    let mut dusk = Sky::default().with_intensity(0.15);
    dusk.sun = false;
    commands.spawn(dusk);
    commands.spawn((
        Shape::cuboid(200.0, 0.2, 200.0),
        Color::GRAY,
        Transform::at(0.0, -0.1, 0.0),
    ));
    for n in 0..24 {
        let (x, z) = (if n % 2 == 0 { -2.5 } else { 2.5 }, n as f32 * -2.5);
        let color = Color::hsv(n as f32 * 0.09 % 1.0, 0.6, 1.0);
        commands.spawn((Shape::cylinder(0.25, 3.0), Transform::at(x * 1.4, 1.5, z)));
        let lamp = (Material::glowing(color, 12.0), PointLight::new(color, 3.0));
        commands.spawn((Shape::sphere(0.15), lamp, Transform::at(x, 2.2, z)));
    }
    let eye = Transform::at(0.6, 1.5, 6.0).looking_at(vec3(0.0, 1.5, -10.0));
    commands.spawn((Camera::default(), Bloom::default(), mist(), eye));
}

fn mist() -> Fog {
    Fog::new(Color::hex(0x46506a), 0.06).with_height(0.0, 0.2)
}

fn old_film() -> ColorGrade {
    let mut grade = ColorGrade::default();
    (grade.tint, grade.saturation, grade.vignette) = (Color::hex(0xffe8c8), 0.4, 0.7);
    grade.tone_mapping = ToneMapping::Filmic;
    grade
}

type Cameras<'w, 'a, T> = Query<'w, (Entity, Option<&'a T>), With<Camera>>;

/// A system that adds the effect to the camera, or removes it.
fn switch<T: Component + Copy>(key: Key, effect: T) -> impl Fn(Input, Cameras<T>, Commands) {
    move |input, cameras, mut commands| {
        for (camera, own) in cameras.iter().filter(|_| input.pressed(key)) {
            match own {
                Some(_) => commands.entity(camera).remove::<T>(),
                None => commands.entity(camera).insert(effect),
            };
        }
    }
}

fn caption(mut draw: Draw) {
    let text = "B bloom    F fog    E automatic exposure    G grading    A FXAA";
    draw.text_at(vec2(0.5, 1.0), vec2(0.0, -16.0), 20.0, Color::WHITE, text);
}

fn main() -> safi::Result<()> {
    let switches = (
        switch(Key::B, Bloom::default()).named("bloom"),
        switch(Key::F, mist()).named("fog"),
        switch(Key::E, AutoExposure::default()).named("exposure"),
        switch(Key::G, old_film()).named("grading"),
        switch(Key::A, AntiAliasing::Fxaa).named("smoothing"),
    );
    App::new()
        .mode(Mode::Play)
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::OnUpdate, switches)
        .add_system(Phase::OnStore, caption)
        .run()
}
