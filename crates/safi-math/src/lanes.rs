//! Transforms' arithmetic on four floats at once, which glam does here one by one. Each lane rounds as
//! a single float does, on every platform. Recordings rely on the order of the sums.

use bytemuck::cast;
use glam::{Affine3A, Quat};
use wide::f32x4;

use super::Transform;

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
fn columns(local: &Transform) -> Columns {
    let (q, scale, position): (f32x4, _, _) = (cast(local.rotation), local.scale, local.position);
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

#[inline(always)]
pub(super) fn affine(local: &Transform) -> Affine3A {
    cast(columns(local))
}

/// The same as `parent * local.affine()`.
#[inline(always)]
pub(super) fn under(parent: &Affine3A, local: &Transform) -> Affine3A {
    let [x, y, z, origin]: Columns = cast(*parent);
    let turn = |column: f32x4| {
        let column = column.to_array();
        x * column[0] + y * column[1] + z * column[2]
    };
    let [a, b, c, position] = columns(local);
    cast([turn(a), turn(b), turn(c), turn(position) + origin])
}

/// `by * rotation`, at unit length. Rounding in each product would add up to a change of size.
#[inline(always)]
pub(super) fn turned(rotation: Quat, by: Quat) -> Quat {
    let q: f32x4 = cast(rotation);
    let x = pick(q, [3, 2, 1, 0]) * (lanes(1.0, -1.0, 1.0, -1.0) * by.x);
    let y = pick(q, [2, 3, 0, 1]) * (lanes(1.0, 1.0, -1.0, -1.0) * by.y);
    let z = pick(q, [1, 0, 3, 2]) * (lanes(-1.0, 1.0, 1.0, -1.0) * by.z);
    let product = (x + q * by.w) + (z + y);
    let squares = product * product;
    let pairs = (squares + pick(squares, [2, 3, 0, 1])).to_array();
    cast(product / (pairs[0] + pairs[1]).sqrt())
}
