//! Range checks for `#[component(check = …)]` functions. Each error names the field and its value.
//!
//! ```
//! use safi_core::range::{positive, within};
//!
//! assert!(positive("mass", 2.0).is_ok());
//! let problem = within("grip", 1.5, 0.0..=1.0).unwrap_err();
//! assert_eq!(problem, "grip is 1.5, but must be from 0 to 1");
//! ```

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
