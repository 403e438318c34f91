//! One camera that keeps this machine's heroes in view.

use safi::prelude::*;

use crate::hero::Hero;

/// Puts a camera at this offset from the heroes, or farther as they part.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Follow(Vec3);

/// How hard the picture shakes, from 0 to 1.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tremor(f32);

impl Tremor {
    pub(crate) fn add(&mut self, strength: f32) {
        self.0 = self.0.max(strength);
    }
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comfort {
    pub(crate) shake: bool,
}

pub(crate) fn calm(dt: Dt, tremor: &mut Tremor) {
    tremor.0 = (tremor.0 - 2.0 * dt.seconds()).max(0.0);
}

pub(crate) fn follow(
    (dt, time, tremor, comfort): (Dt, &Time, &Tremor, &Comfort),
    here: LocalPlayers,
    heroes: Query<(Entity, &Hero)>,
    cameras: Query<(Entity, &Follow)>,
    (poses, mut draw_at): (DrawnPoses, DrawAt),
    mut eased: Local<Vec3>,
) {
    // Whoever has no hero watches them all.
    let has_own = heroes.iter().any(|(_, hero)| here.contains(hero.player));
    let shown = heroes
        .iter()
        .filter(|(_, hero)| !has_own || here.contains(hero.player));
    let places = shown.filter_map(|(hero, _)| poses.transform(hero));
    let corners = places
        .map(|place| (place.position, place.position))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (Some((least, most)), Some((camera, Follow(offset)))) = (corners, cameras.single()) else {
        return;
    };

    // Its Y is how far the camera draws back.
    let spread = (most - least).x.max(1.5 * (most - least).z);
    let wanted = least.midpoint(most).with_y((spread / 12.0).max(1.0));
    *eased = match eased.y > 0.0 && eased.distance(wanted) < 15.0 {
        true => eased.lerp(wanted, 1.0 - math::exp(-7.0 * dt.seconds())),
        false => wanted,
    };
    let wobble = vec3(
        math::sin(71.0 * time.fixed_elapsed),
        0.0,
        math::sin(53.0 * time.fixed_elapsed),
    );
    let shake = if comfort.shake { 0.3 * tremor.0 } else { 0.0 };
    let focus = eased.with_y(1.0) - Vec3::Z + wobble * shake;
    draw_at.place(
        camera,
        Transform::from_position(focus + *offset * eased.y).looking_at(focus),
    );
}
