//! Saying that a field is out of range, for components' `check` functions.

use std::ops::RangeInclusive;

/// Passes if `value` lies in `range`.
pub fn within(field: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(()),
        false => Err(format!(
            "{field} is {value}, but must be from {least} to {most}"
        )),
    }
}

/// Passes if `value` is finite and not negative.
pub fn zero_or_more(field: &str, value: f32) -> Result<(), String> {
    match value >= 0.0 && value.is_finite() {
        true => Ok(()),
        false => Err(format!("{field} is {value}, but must be 0 or more")),
    }
}

/// Passes if `value` is finite and above zero.
pub fn positive(field: &str, value: f32) -> Result<(), String> {
    match value > 0.0 && value.is_finite() {
        true => Ok(()),
        false => Err(format!("{field} is {value}, but must be above 0")),
    }
}
