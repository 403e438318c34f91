//! Sparks, flashes and flames.

use safi::prelude::*;

pub(crate) const FIRE: Color = Color::hex(0xffa040);
pub(crate) const FROST: Color = Color::hex(0x50d0ff);
pub(crate) const SOUL: Color = Color::hex(0xc060ff);

/// It goes after a while. Meanwhile it may turn and grow, and its `Color` and its light fade.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fleeting {
    left: f32,
    spin: f32,
    growth: f32,
}

impl Fleeting {
    pub(crate) fn new(seconds: f32) -> Self {
        Self {
            left: seconds,
            ..Self::default()
        }
    }
}

type Fading<'a> = (Option<&'a mut Color>, Option<&'a mut PointLight>);

pub(crate) fn fade(
    dt: Dt,
    mut all: Query<(Entity, &mut Fleeting, &mut Transform, Fading)>,
    mut commands: Commands,
) {
    let dt = dt.seconds();
    for (entity, fleeting, mut transform, (color, light)) in &mut all {
        if fleeting.left <= dt {
            commands.despawn(entity);
            continue;
        }
        let share = 1.0 - dt / fleeting.left;
        fleeting.left -= dt;
        if let Some(color) = color {
            color.a *= share;
            transform.rotate_y(fleeting.spin * dt);
            transform.scale += fleeting.growth * dt;
        }
        if let Some(light) = light {
            light.intensity *= share;
        }
    }
}

/// A light that takes none of the few shadows from the torches.
pub(crate) fn glow(color: Color, intensity: f32, range: f32) -> (PointLight, Shadows) {
    (
        PointLight::new(color, intensity).with_range(range),
        Shadows::new(false, false),
    )
}

pub(crate) fn flash(commands: &mut Commands, place: Vec3, color: Color, intensity: f32) {
    let light = glow(color, intensity, 7.0);
    commands.spawn((light, Fleeting::new(0.3), Transform::from_position(place)));
}

pub(crate) fn sparks(commands: &mut Commands, place: Vec3, color: Color) {
    let mut sparks = Particles::sparks().with_colors([Color::WHITE, color, color.with_alpha(0.0)]);
    (sparks.burst, sparks.lifetime, sparks.speed) = (36, 0.55, 10.0);
    commands.spawn((sparks.then_despawn(), Transform::from_position(place)));
    flash(commands, place + Vec3::Y * 0.8, color, 8.0);
}

/// Lights that whirl up round a figure.
pub(crate) fn motes(commands: &mut Commands, place: Vec3, color: Color) {
    let mut motes = Particles::burst(50, 0.9)
        .with_sizes([0.16, 0.04])
        .with_colors([color, color.with_alpha(0.0)]);
    motes.shape = EmitterShape::Ring { radius: 0.7 };
    (motes.speed, motes.spread_degrees, motes.swirl_degrees) = (3.2, 5.0, 300.0);
    (motes.brightness, motes.variation) = (5.0, 0.8);
    commands.spawn((motes.then_despawn(), Transform::from_position(place)));
    flash(commands, place + Vec3::Y * 1.5, color, 10.0);
}

pub(crate) fn dust(commands: &mut Commands, place: Vec3, size: f32) {
    let gray = Color::hex(0xa8a4b8);
    let mut dust = Particles::burst(14, 0.5)
        .with_sizes([0.3, 0.8])
        .with_colors([gray.with_alpha(0.35), gray.with_alpha(0.0)]);
    dust.shape = EmitterShape::Ring { radius: 0.25 };
    (dust.speed, dust.outward_speed, dust.drag, dust.blend) = (0.4, 2.5, 3.0, ParticleBlend::Lit);
    let place = Transform::from_position(place + Vec3::Y * 0.2).with_scale(Vec3::splat(size));
    commands.spawn((dust.then_despawn(), place));
}

/// The arc that a blade leaves, which turns on by `spin` radians a second.
pub(crate) fn slash(commands: &mut Commands, mut place: Transform, reach: f32, spin: f32) {
    place.position.y += 0.8;
    place.scale = Vec3::splat(reach);
    place.rotate_y(-0.05 * spin);
    let look = (
        Model::new("models/slash.glb"),
        Color::WHITE,
        Shadows::new(false, false),
    );
    commands.spawn((
        look,
        place,
        Fleeting {
            left: 0.2,
            spin,
            growth: 1.5,
        },
    ));
}

/// A light that wavers round this intensity, as a flame's does.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Flicker(pub(crate) f32);

pub(crate) fn flicker(
    time: &Time,
    mut flames: Query<(&Flicker, &GlobalTransform, &mut PointLight)>,
) {
    for (flicker, place, light) in &mut flames {
        let phase = 9.0 * time.fixed_elapsed + place.position().element_sum();
        light.intensity =
            flicker.0 * (1.0 + 0.08 * math::sin(phase) + 0.05 * math::sin(2.7 * phase));
    }
}
