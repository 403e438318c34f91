//! What was wrong with a file that opened all the same.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::ImageFault;
use crate::error::{Result, one_line};

const MOST_SHOWN: usize = 100;

/// Sorted and without repeats, so that the order in which threads finish does not show.
#[derive(Default)]
pub(super) struct Warnings {
    lines: Mutex<BTreeSet<String>>,
    image_faults: Mutex<BTreeSet<ImageFault>>,
}

impl Warnings {
    pub(super) fn add(&self, warning: String) {
        lock(&self.lines).insert(one_line(&warning));
    }

    /// Turns a fault in a part that the model can do without into a warning and `None`.
    pub(super) fn tolerate<T>(&self, result: Result<T>, outcome: &str) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(problem) if problem.is_fatal() => Err(problem),
            Err(problem) => {
                self.add(format!("{problem}; {outcome}"));
                if let Some(index) = problem.image {
                    let cause = one_line(&problem.to_string());
                    lock(&self.image_faults).insert(ImageFault { index, cause });
                }
                Ok(None)
            }
        }
    }

    pub(super) fn list(&self) -> Vec<String> {
        let all = lock(&self.lines);
        let mut shown: Vec<String> = all.iter().take(MOST_SHOWN).cloned().collect();
        if all.len() > MOST_SHOWN {
            shown.push(format!(
                "{} more warnings are not shown",
                all.len() - MOST_SHOWN
            ));
        }
        shown
    }

    pub(super) fn image_faults(&self) -> Vec<ImageFault> {
        lock(&self.image_faults).iter().cloned().collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
