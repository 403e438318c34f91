//! How far a load has got.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A view of a load from another thread. Clones watch the same load.
#[derive(Clone, Debug, Default)]
pub struct LoadProgress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    total: AtomicU64,
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl LoadProgress {
    /// The share decoded so far. It never falls, and is 1 once the load has succeeded.
    pub fn fraction(&self) -> f32 {
        match self.0.total.load(Relaxed) {
            0 => 0.0,
            total => (self.0.done.load(Relaxed) as f64 / total as f64).min(1.0) as f32,
        }
    }

    /// Asks the load to stop. A model's then fails with
    /// [`Cancelled`](crate::LoadErrorKind::Cancelled) before its next image or mesh.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// For a slow loader: whether its result is no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// For a slow loader: says how much work there is, in any unit.
    pub fn start(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// For a slow loader: says that this much more of it is done.
    pub fn advance(&self, work: u64) {
        self.0.done.fetch_add(work, Relaxed);
    }
}
