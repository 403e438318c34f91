//! The C library's maths functions, defined here for the whole program.
//!
//! rapier and its dependencies call the standard library's maths in places that no feature changes,
//! such as the inertia of a compound body. Those calls link to these.

#![allow(unsafe_code)]

macro_rules! define {
    ($float:ty: $($name:ident($($argument:ident),*))*; $sincos:ident) => {
        $(
            // SAFETY: it has the signature and the meaning that C gives this name.
            #[unsafe(no_mangle)]
            extern "C" fn $name($($argument: $float),*) -> $float {
                crate::portable::$name($($argument),*)
            }
        )*

        // SAFETY: as above.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $sincos(x: $float, sin: *mut $float, cos: *mut $float) {
            // SAFETY: the caller gives room for both.
            unsafe { (*sin, *cos) = crate::portable::$sincos(x) };
        }

        // Otherwise a driver that is loaded later would call them too.
        #[cfg(target_os = "linux")]
        std::arch::global_asm!($(concat!(".hidden ", stringify!($name)),)* concat!(".hidden ", stringify!($sincos)));
    };
}

define!(f32: sinf(x) cosf(x) tanf(x) asinf(x) acosf(x) atanf(x) atan2f(y, x) sinhf(x) coshf(x) tanhf(x)
    expf(x) exp2f(x) logf(x) log2f(x) log10f(x) powf(x, y) cbrtf(x) hypotf(x, y) fmaf(a, b, c); sincosf);
define!(f64: sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
    exp(x) exp2(x) log(x) log2(x) log10(x) pow(x, y) cbrt(x) hypot(x, y) fma(a, b, c); sincos);

#[cfg(test)]
mod tests {
    /// Only some compilers join a sine and a cosine into one call.
    #[test]
    fn the_joint_function_agrees_with_the_separate_ones() {
        let all = (0..u32::MAX).step_by(4099).map(f32::from_bits);
        for x in all.filter(|x| x.is_finite()) {
            let x = f64::from(x);
            assert_eq!(libm::sincos(x), (libm::sin(x), libm::cos(x)), "{x}");
        }
    }
}
