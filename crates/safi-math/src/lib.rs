//! Functions of `f32` and `f64` that give the same bits on every platform and in every build.
//!
//! The methods with these names, such as `f32::sin`, are allowed to differ. The arithmetic
//! operators, `sqrt`, `abs`, rounding and all of glam are the same everywhere already.
//!
//! ```
//! let turn = safi_math::atan2(1.0_f32, 1.0);
//! assert_eq!(safi_math::tan(turn), 1.0);
//! ```

#[doc(hidden)]
pub mod lanes;
mod overrides;
mod sine;

/// Each function under its name in C.
mod portable {
    pub(crate) use libm::*;

    pub(crate) use crate::sine::{cosf, sincosf, sinf};
}

/// `f32` or `f64`.
pub trait Float: sealed::Functions {}

impl Float for f32 {}
impl Float for f64 {}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) = $single:ident $double:ident;)*) => {
        mod sealed {
            use std::ops::{Div, Mul};

            pub trait Functions: Copy + From<u8> + Mul<Output = Self> + Div<Output = Self> {
                $(fn $name($($argument: Self),*) -> Self;)*
            }

            impl Functions for f32 {
                $(#[inline] fn $name($($argument: Self),*) -> Self { crate::portable::$single($($argument),*) })*
            }

            impl Functions for f64 {
                $(#[inline] fn $name($($argument: Self),*) -> Self { crate::portable::$double($($argument),*) })*
            }
        }

        $($(#[$doc])* #[inline] pub fn $name<T: Float>($($argument: T),*) -> T { T::$name($($argument),*) })*
    };
}

functions! {
    /// The sine.
    sin(radians) = sinf sin;
    /// The cosine.
    cos(radians) = cosf cos;
    /// The tangent.
    tan(radians) = tanf tan;
    /// The angle with this sine, in radians.
    asin(x) = asinf asin;
    /// The angle with this cosine, in radians.
    acos(x) = acosf acos;
    /// The angle with this tangent, in radians.
    atan(x) = atanf atan;
    /// The angle from the X axis to a point, in radians from −π to π.
    atan2(y, x) = atan2f atan2;
    /// The hyperbolic sine.
    sinh(x) = sinhf sinh;
    /// The hyperbolic cosine.
    cosh(x) = coshf cosh;
    /// The hyperbolic tangent.
    tanh(x) = tanhf tanh;
    /// e to this power.
    exp(x) = expf exp;
    /// 2 to this power.
    exp2(x) = exp2f exp2;
    /// The natural logarithm.
    ln(x) = logf log;
    /// The logarithm to base 2.
    log2(x) = log2f log2;
    /// The logarithm to base 10.
    log10(x) = log10f log10;
    /// A number to a power.
    powf(base, exponent) = powf pow;
    /// The cube root.
    cbrt(x) = cbrtf cbrt;
    /// The distance from the origin to a point.
    hypot(x, y) = hypotf hypot;
    /// `a * b + c`, rounded once.
    mul_add(a, b, c) = fmaf fma;
}

/// The sine and the cosine.
#[inline]
pub fn sin_cos<T: Float>(radians: T) -> (T, T) {
    (sin(radians), cos(radians))
}

/// A number to a whole power.
#[inline]
pub fn powi<T: Float>(base: T, exponent: i32) -> T {
    let (mut result, mut square, mut bits) = (T::from(1), base, exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            result = result * square;
        }
        (square, bits) = (square * square, bits >> 1);
    }
    if exponent < 0 {
        T::from(1) / result
    } else {
        result
    }
}
