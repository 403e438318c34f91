//! The sine and cosine of an `f32`. Games call these most, and libm's are slower than glibc's.

use std::f64::consts::FRAC_2_PI;

/// Adding this rounds to a whole number, and leaves that in the lowest bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// A quarter turn in two parts. The first has so few bits that its multiples are exact.
const QUARTER: (f64, f64) = (1.570_796_326_734_125_6, 6.077_100_506_506_192e-11);
/// Up to here those two are precise enough.
const LIMIT: f32 = 1e5;

/// The angle in quarter turns, and what is left over: at most an eighth of a turn.
#[inline(always)]
fn reduce(radians: f32) -> (u64, f64) {
    let x = f64::from(radians);
    let rounded = x * FRAC_2_PI + ROUNDER;
    let turns = rounded - ROUNDER;
    (rounded.to_bits(), x - turns * QUARTER.0 - turns * QUARTER.1)
}

/// `1 + terms[0] x² + terms[1] x⁴ + …`, grouped so that the products do not wait for one another.
#[inline(always)]
fn series(x: f64, terms: [f64; 5]) -> f64 {
    let square = x * x;
    let fourth = square * square;
    let high = (terms[3] + terms[4] * square) * (fourth * fourth);
    (1.0 + terms[0] * square) + (terms[1] + terms[2] * square) * fourth + high
}

#[inline(always)]
fn near_sine(x: f64) -> f32 {
    let terms = const { reciprocals([-6.0, 120.0, -5040.0, 362_880.0, -39_916_800.0]) };
    (x * series(x, terms)) as f32
}

#[inline(always)]
fn near_cosine(x: f64) -> f32 {
    let terms = const { reciprocals([-2.0, 24.0, -720.0, 40_320.0, -3_628_800.0]) };
    series(x, terms) as f32
}

const fn reciprocals([a, b, c, d, e]: [f64; 5]) -> [f64; 5] {
    [1.0 / a, 1.0 / b, 1.0 / c, 1.0 / d, 1.0 / e]
}

#[inline]
pub(crate) fn sincosf(radians: f32) -> (f32, f32) {
    if radians.abs() > LIMIT {
        return libm::sincosf(radians);
    }
    let (quarters, rest) = reduce(radians);
    let (sin, cos) = (near_sine(rest), near_cosine(rest));
    match quarters & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

#[inline]
pub(crate) fn sinf(radians: f32) -> f32 {
    sincosf(radians).0
}

#[inline]
pub(crate) fn cosf(radians: f32) -> f32 {
    sincosf(radians).1
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_are_within_half_a_last_place_and_a_hundredth() {
        let spread = (0..u32::MAX).step_by(2053).map(f32::from_bits);
        // Reducing the angle is hardest where one of the two is nearly zero.
        let zeros = (0..70_000).map(|nth| (f64::from(nth) * std::f64::consts::FRAC_PI_2) as f32);
        for x in spread.chain(zeros).filter(|x| x.is_finite()) {
            let ((sin, cos), exact) = (super::sincosf(x), libm::sincos(x.into()));
            for (ours, exact) in [(sin, exact.0), (cos, exact.1)] {
                let place = f64::from(ours.abs().next_up() - ours.abs());
                assert!((f64::from(ours) - exact).abs() <= 0.51 * place, "{x}");
            }
        }
        assert!(super::sinf(-0.0).is_sign_negative());
        assert!(super::sinf(f32::NAN).is_nan() && super::cosf(f32::INFINITY).is_nan());
    }
}
