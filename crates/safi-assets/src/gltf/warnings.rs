//! What was wrong with a file that opened all the same.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::error::{Result, one_line};

const MOST_SHOWN: usize = 100;

/// Sorted and without repeats, so that the order in which threads finish does not show.
#[derive(Default)]
pub(super) struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    pub(super) fn add(&self, warning: String) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(one_line(&warning));
    }

    /// Turns a fault in a part that the model can do without into a warning and `None`.
    pub(super) fn tolerate<T>(&self, result: Result<T>, outcome: &str) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(problem) if problem.is_fatal() => Err(problem),
            Err(problem) => {
                self.add(format!("{problem}; {outcome}"));
                Ok(None)
            }
        }
    }

    pub(super) fn list(&self) -> Vec<String> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shown: Vec<String> = all.iter().take(MOST_SHOWN).cloned().collect();
        if all.len() > MOST_SHOWN {
            shown.push(format!(
                "{} more warnings are not shown",
                all.len() - MOST_SHOWN
            ));
        }
        shown
    }
}
