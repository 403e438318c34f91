//! The editor's side of questions about a run: the menus that ask them, and the answers' wording.

mod log_marks;
pub(crate) mod menus;
pub(crate) mod strips;

use safi_timeline::inquiry::Reading;

pub(crate) use self::log_marks::LogMarks;
use crate::widgets;

/// A number with four digits or so.
pub(crate) fn number(value: f64) -> String {
    match value.abs() {
        size if size != 0.0 && !(1e-3..1e7).contains(&size) && value.is_finite() => {
            format!("{value:.2e}")
        }
        size if size >= 100.0 => ((value * 10.0).round() / 10.0).to_string(),
        _ => ((value * 1e3).round() / 1e3 + 0.0).to_string(),
    }
}

/// A value on one short line.
pub(crate) fn brief(reading: Option<&Reading>) -> String {
    let Some(reading) = reading else {
        return "nothing".to_owned();
    };
    let numbers: Vec<_> = reading.numbers().iter().map(|&one| number(one)).collect();
    match &numbers[..] {
        _ if numbers.is_empty() || ["true", "false"].contains(&reading.json()) => {
            widgets::shortened(reading.json(), 60)
        }
        [only] => only.clone(),
        _ => format!("({})", numbers.join(", ")),
    }
}

/// Two values, with all their digits if they would otherwise look the same.
pub(crate) fn transition(before: Option<&Reading>, after: Option<&Reading>) -> String {
    match (before.zip(after), brief(before), brief(after)) {
        (Some((before, after)), old, new) if old == new => {
            let [old, new] =
                [before, after].map(|reading| widgets::shortened(&reading.to_string(), 120));
            format!("{old}  to  {new}")
        }
        (_, old, new) => format!("{old}  to  {new}"),
    }
}
