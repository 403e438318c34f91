//! Transforms' arithmetic on four floats at once, which glam does here one by one. Each lane rounds as
//! a single float does, on every platform. Recordings rely on the order of the sums.

use bytemuck::cast;
use glam::Affine3A;
use wide::f32x4;

use super::Transform;

/// The three axes and the translation. The fourth lane of each means nothing.
type Columns = [f32x4; 4];

#[inline(always)]
fn lanes(x: f32, y: f32, z: f32, w: f32) -> f32x4 {
    f32x4::from_array([x, y, z, w])
}

#[inline(always)]
fn columns(local: &Transform) -> Columns {
    let (q, scale, position) = (local.rotation, local.scale, local.position);
    let [x, y, z] = [q.x, q.y, q.z].map(|part| f32x4::splat(part + part));
    let a = lanes(q.y, q.x, q.w, q.w) * lanes(-1.0, 1.0, -1.0, 0.0);
    let b = lanes(q.z, q.w, q.x, q.x) * lanes(-1.0, 1.0, 1.0, 0.0);
    let c = lanes(q.w, q.z, q.y, q.y) * lanes(-1.0, -1.0, 1.0, 0.0);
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
