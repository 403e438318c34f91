//! Keeping timer noise out of the accumulator.
//!
//! A display shows frames at an even pace, but their measured lengths jitter. An accumulator near a
//! step's edge turns that jitter into frames of no step and of two.

use super::Span;

/// How far from a whole number of steps a measured frame may be, and still count as that number.
const NOISE: Span = Span::from_millis(3);
/// The same for frames of half or a quarter of a step, as a divisor of their length.
const PART_NOISE: u128 = 7;

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Smoothing {
    /// Measured time that has not been passed on yet, or if negative was passed on early.
    debt: i128,
}

impl Smoothing {
    pub(super) fn is_sound(&self, step: Span) -> bool {
        self.debt.unsigned_abs() <= (step + Span::from_millis(1000)).0
    }

    /// What to put in the accumulator for a measured frame.
    pub(super) fn smooth(&mut self, measured: Span, step: Span) -> Span {
        let Some(even) = even_length(measured.0, step.0) else {
            return measured;
        };
        // Debt up to the limit is slack in which noise cancels out. Only real drift pushes past it,
        // and then in one direction, so the accumulator crosses each edge once.
        let limit = (step.0 * 3 / 4) as i128;
        let debt = self.debt + measured.0.wrapping_sub(even) as i128;
        self.debt = debt.clamp(-limit, limit);
        Span(even.saturating_add_signed(debt - self.debt))
    }
}

fn even_length(measured: u128, step: u128) -> Option<u128> {
    let whole = (measured.saturating_add(step / 2) / step).max(1) * step;
    if whole.abs_diff(measured) <= NOISE.0.min(step / 4) {
        return Some(whole);
    }
    [step.div_ceil(2), step.div_ceil(4)]
        .into_iter()
        .find(|part| part.abs_diff(measured) <= part / PART_NOISE)
}
