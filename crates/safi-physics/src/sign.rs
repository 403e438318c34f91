//! Clamping at zero with the same bits everywhere. Given `-0.0`, `max(0.0)` may return either zero.

pub(crate) trait Sign {
    fn at_least_zero(self) -> Self;
    fn at_most_zero(self) -> Self;
}

impl Sign for f32 {
    fn at_least_zero(self) -> Self {
        if self > 0.0 { self } else { 0.0 }
    }

    fn at_most_zero(self) -> Self {
        if self < 0.0 { self } else { 0.0 }
    }
}
