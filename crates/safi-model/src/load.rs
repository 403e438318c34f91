//! What every load has in common: options, progress, the memory limit and threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use crate::error::{LoadErrorKind, Problem, Result};

const MEMORY_LIMIT: u64 = 4 << 30;

/// Choices for [`ModelData::load_with`](crate::ModelData::load_with).
#[derive(Clone, Debug)]
pub struct LoadOptions {
    pub(crate) scene: Option<usize>,
    pub(crate) progress: LoadProgress,
    pub(crate) memory_limit: u64,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            scene: None,
            progress: LoadProgress::default(),
            memory_limit: MEMORY_LIMIT,
        }
    }
}

impl LoadOptions {
    /// Loads this one of [`ModelData::scenes`](crate::ModelData::scenes) in place of the default.
    #[must_use]
    pub fn scene(mut self, index: usize) -> Self {
        self.scene = Some(index);
        self
    }

    /// Reports to `progress`, which another thread can watch. Each load needs one of its own.
    #[must_use]
    pub fn progress(mut self, progress: &LoadProgress) -> Self {
        self.progress = progress.clone();
        self
    }

    /// Lowers the limit on a model's decoded size from 4 GiB.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = bytes.min(MEMORY_LIMIT);
        self
    }
}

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

    /// Makes the load fail with [`LoadErrorKind::Cancelled`] before its next image or mesh.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn start(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, work: u64) {
        self.0.done.fetch_add(work, Relaxed);
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) {
            return Err(Problem::new(
                LoadErrorKind::Cancelled,
                "loading was cancelled",
            ));
        }
        Ok(())
    }
}

/// The bytes that a load may still allocate. Sizes are charged before they are allocated.
pub(crate) struct Budget {
    limit: u64,
    left: AtomicU64,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Self {
        Self {
            limit,
            left: AtomicU64::new(limit),
        }
    }

    pub(crate) fn charge(&self, count: usize, bytes_each: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(bytes_each as u64);
        match self
            .left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes))
        {
            Ok(_) => Ok(()),
            Err(_) => Err(self.exceeded()),
        }
    }

    pub(crate) fn exceeded(&self) -> Problem {
        let limit = match self.limit {
            MEMORY_LIMIT => "4 GiB".to_owned(),
            bytes => format!("{bytes} bytes"),
        };
        Problem::too_large(format!("the decoded data would pass the limit of {limit}"))
    }

    #[cfg(feature = "compression")]
    pub(crate) fn left(&self) -> u64 {
        self.left.load(Relaxed)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(MEMORY_LIMIT)
    }
}

/// Threads kept for loading. On rayon's global pool, a long decode would hold up the parallel work
/// of the frames that run meanwhile.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new().thread_name(|i| format!("safi-load-{i}"));
    builder.build().ok()
});

pub(crate) fn on_loading_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs `work` on the threads that decode models, after the work that is already waiting.
pub fn spawn_on_loading_threads(work: impl FnOnce() + Send + 'static) {
    match &*POOL {
        Some(pool) => pool.spawn_fifo(work),
        None => rayon::spawn(work),
    }
}
