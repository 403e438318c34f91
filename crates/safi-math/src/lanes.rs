//! Transforms' arithmetic on four floats at once, which glam does here one by one. Each lane rounds as
//! a single float does, on every platform. Recordings rely on the order of the sums.

use bytemuck::cast;
use glam::{Affine3A, Quat, Vec3};
use wide::f32x4;

/// A position, a rotation and a scale.
type Parts = (Vec3, Quat, Vec3);

/// The three axes and the translation. The fourth lane of each means nothing.
type Columns = [f32x4; 4];

#[inline(always)]
fn lanes(x: f32, y: f32, z: f32, w: f32) -> f32x4 {
    f32x4::from_array([x, y, z, w])
}

/// The lanes in another order.
#[inline(always)]
fn pick(all: f32x4, order: [usize; 4]) -> f32x4 {
    let all = all.to_array();
    lanes(all[order[0]], all[order[1]], all[order[2]], all[order[3]])
}

#[inline(always)]
fn columns((position, rotation, scale): Parts) -> Columns {
    let q: f32x4 = cast(rotation);
    let twice = q + q;
    let (x, y, z) = (
        pick(twice, [0; 4]),
        pick(twice, [1; 4]),
        pick(twice, [2; 4]),
    );
    let a = pick(q, [1, 0, 3, 3]) * lanes(-1.0, 1.0, -1.0, 0.0);
    let b = pick(q, [2, 3, 0, 0]) * lanes(-1.0, 1.0, 1.0, 0.0);
    let c = pick(q, [3, 2, 1, 1]) * lanes(-1.0, -1.0, 1.0, 0.0);
    [
        (lanes(1.0, 0.0, 0.0, 0.0) + (y * a + z * b)) * scale.x,
        (lanes(0.0, 1.0, 0.0, 0.0) + (z * c - x * a)) * scale.y,
        (lanes(0.0, 0.0, 1.0, 0.0) - (x * b + y * c)) * scale.z,
        lanes(position.x, position.y, position.z, 0.0),
    ]
}

/// The parts as a matrix.
#[inline(always)]
pub fn affine(local: Parts) -> Affine3A {
    cast(columns(local))
}

/// The same as `parent * local`.
#[inline(always)]
pub fn under(parent: &Affine3A, local: Affine3A) -> Affine3A {
    let [x, y, z, origin]: Columns = cast(*parent);
    let turn = |column: f32x4| {
        let column = column.to_array();
        x * column[0] + y * column[1] + z * column[2]
    };
    let [a, b, c, position]: Columns = cast(local);
    cast([turn(a), turn(b), turn(c), turn(position) + origin])
}

#[inline(always)]
fn dot(a: f32x4, b: f32x4) -> f32 {
    let products = a * b;
    let pairs = (products + pick(products, [2, 3, 0, 1])).to_array();
    pairs[0] + pairs[1]
}

/// A share of the shorter way from one rotation to another, by a normalized straight line. Also
/// returns the cosine of half the angle between them.
#[inline(always)]
pub fn towards(from: Quat, to: Quat, share: f32) -> (Quat, f32) {
    let (from, to): (f32x4, f32x4) = (cast(from), cast(to));
    let cosine = dot(from, to);
    let mixed = from * (1.0 - share) + to * if cosine < 0.0 { -share } else { share };
    (cast(mixed / dot(mixed, mixed).sqrt()), cosine.abs())
}

/// `by * rotation`, at unit length. Rounding in each product would add up to a change of size.
#[inline(always)]
pub fn turned(rotation: Quat, by: Quat) -> Quat {
    let q: f32x4 = cast(rotation);
    let x = pick(q, [3, 2, 1, 0]) * (lanes(1.0, -1.0, 1.0, -1.0) * by.x);
    let y = pick(q, [2, 3, 0, 1]) * (lanes(1.0, 1.0, -1.0, -1.0) * by.y);
    let z = pick(q, [1, 0, 3, 2]) * (lanes(-1.0, 1.0, 1.0, -1.0) * by.z);
    let product = (x + q * by.w) + (z + y);
    cast(product / dot(product, product).sqrt())
}
