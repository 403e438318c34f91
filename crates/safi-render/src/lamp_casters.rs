//! What one lamp's six shadow maps should show.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, Vec3A, Vec4};
use safi_draw::DrawList;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::features::Features;
use crate::instances::Instances;

/// A lamp has a map for each way along each axis.
pub(crate) const SIDES: usize = 6;
/// Radians from a side's axis to its corners, with a margin for the filter.
const TO_CORNER: f32 = 0.98;

/// Where a lamp's light goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Reach {
    pub(crate) position: Vec3,
    pub(crate) range: f32,
    /// An axis and a half-angle.
    pub(crate) cone: (Vec3, f32),
}

/// A side's right, up and forward, as in the shader.
pub(crate) fn axes(side: usize) -> [Vec3; 3] {
    let (axis, sign) = (side / 2, [1.0, -1.0][side % 2]);
    let [right, up, forward] = [1, 2, 0].map(|step| Vec3::AXES[(axis + step) % 3]);
    [right, up * -sign, forward * sign]
}

#[derive(Clone, Copy)]
pub(crate) struct Caster {
    pub(crate) resident: usize,
    /// Its place in the batch.
    pub(crate) index: u32,
    pub(crate) is_mirrored: bool,
    /// A bit for each side that it is on.
    pub(crate) sides: u8,
}

/// Those of a lamp's casters that stand still, or those that do not.
#[derive(Default)]
pub(crate) struct Casters {
    pub(crate) all: Vec<Caster>,
    /// For each side, a hash of all that its map depends on. It is 0 if the side is empty.
    pub(crate) hashes: [u64; SIDES],
    /// The lamp, and the scene's revision, for which they were found.
    found_for: Option<(Reach, u64)>,
}

impl Casters {
    pub(crate) fn find(
        &mut self,
        list: &DrawList,
        instances: &Instances,
        reach: Reach,
        still: bool,
    ) {
        let residents = || {
            let all = instances.residents.iter().flatten();
            all.filter(|one| one.casts && one.is_still() == still)
        };
        let revision = instances.still_revision + if still { 0 } else { instances.revision };
        if self.found_for.replace((reach, revision)) == Some((reach, revision))
            && !residents().any(|one| one.has_animated_holes())
        {
            return;
        }
        self.all.clear();
        self.hashes = [0; SIDES];
        let (axis, angle) = reach.cone;
        let is_lit = |side: &usize| axis.dot(axes(*side)[2]).acos() <= angle + TO_CORNER;
        let lit = (0..SIDES)
            .filter(is_lit)
            .fold(0, |bits, side| bits | 1 << side);
        let lamp = xxh3_64_with_seed(bytemuck::bytes_of(&reach.position), 0);
        for resident in residents() {
            let Some(batch) = list.get(resident.id) else {
                continue;
            };
            let time = u64::from(resident.has_animated_holes()) * u64::from(list.time.to_bits());
            let seed = lamp ^ std::hash::BuildHasher::hash_one(&FIXED, (resident.id, time));
            for (index, sphere) in resident.within(reach.position.into(), reach.range) {
                let sides = sides_of(sphere - reach.position.extend(0.0)) & lit;
                let place = &batch.instances()[index];
                let mut hash = xxh3_64_with_seed(bytemuck::bytes_of(place), seed);
                if resident.features.intersects(Features::POSED) {
                    let (joints, morphs) = (batch.joint_count(), batch.morph_count());
                    let joints = &batch.joints()[index * joints..][..joints];
                    let weights = &batch.morph_weights()[index * morphs..][..morphs];
                    hash = xxh3_64_with_seed(bytemuck::cast_slice(joints), hash);
                    hash = xxh3_64_with_seed(bytemuck::cast_slice(weights), hash);
                }
                for side in (0..SIDES).filter(|side| sides >> side & 1 == 1) {
                    self.hashes[side] = self.hashes[side].wrapping_add(hash);
                }
                self.all.push(Caster {
                    resident: resident.id.index(),
                    index: index as u32,
                    is_mirrored: sphere.w < 0.0,
                    sides,
                });
            }
        }
    }
}

const FIXED: xxhash_rust::xxh3::Xxh3DefaultBuilder = xxhash_rust::xxh3::Xxh3DefaultBuilder::new();

/// The sides that a sphere is on, given as seen from the lamp.
fn sides_of(sphere: Vec4) -> u8 {
    let (centre, radius) = (Vec3A::from_vec4(sphere), sphere.w.abs());
    let is_on = |side: &usize| {
        let axis = side / 2;
        let ahead = centre[axis] * [1.0, -1.0][side % 2];
        let aside = centre[(axis + 1) % 3]
            .abs()
            .max(centre[(axis + 2) % 3].abs());
        (aside * 0.98 - ahead) * FRAC_1_SQRT_2 < radius
    };
    (0..SIDES)
        .filter(is_on)
        .fold(0, |bits, side| bits | 1 << side)
}
