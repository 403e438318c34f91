//! What every load has in common: its options and the memory limit.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use safi_store::{FileSource, LoadProgress};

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

/// Stops a load whose result is no longer wanted.
pub(crate) fn check_cancelled(progress: &LoadProgress) -> Result<()> {
    match progress.is_cancelled() {
        true => Err(Problem::new(
            LoadErrorKind::Cancelled,
            "loading was cancelled",
        )),
        false => Ok(()),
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

/// Reads a file, if the budget has room for it.
pub(crate) fn read_file(files: &dyn FileSource, path: &Path, budget: &Budget) -> Result<Vec<u8>> {
    let unreadable = |error| Problem::unreadable(&error);
    let size = files.size(path).map_err(unreadable)?;
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    budget.charge(size, 1)?;
    let bytes = files.read(path).map_err(unreadable)?;
    // The file may have grown since it was measured.
    budget.charge(bytes.len().saturating_sub(size), 1)?;
    Ok(bytes)
}
