//! The one pool on which a world's parallel work runs.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// More parts than threads, so that a slow part does not leave the others idle.
const PARTS_PER_THREAD: usize = 16;
/// About a tenth of a millisecond.
const YIELDS_BEFORE_SLEEP: usize = 256;

/// A choice of threads. No thread starts until some work is large enough to split.
#[derive(Clone, Default)]
pub struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    /// rayon's pool, which all worlds share: a thread for each core, or `RAYON_NUM_THREADS`.
    pub fn shared() -> Self {
        Self(None)
    }

    /// A pool of its own. Zero means a thread for each core.
    pub fn exactly(count: usize) -> Result<Self, Error> {
        let builder = ThreadPoolBuilder::new()
            .num_threads(count)
            .thread_name(|nth| format!("safi-{nth}"));
        Ok(Self(Some(Arc::new(
            builder
                .build()
                .map_err(|error| Error::Failed(error.into()))?,
        ))))
    }

    /// How many threads there are.
    pub fn count(&self) -> usize {
        self.0
            .as_ref()
            .map_or_else(rayon::current_num_threads, |pool| {
                pool.current_num_threads()
            })
    }

    /// Runs `work` so that any use of rayon inside it lands on these threads.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Cuts `0..len` into parts of at least `smallest`, and calls `work` with each part's number and
    /// range. The calling thread works too, so it never just waits for others to wake.
    pub fn split(&self, len: usize, smallest: usize, work: impl Fn(usize, Range<usize>) + Sync) {
        let smallest = smallest.max(1);
        let threads = if len / 2 < smallest { 1 } else { self.count() };
        if threads == 1 {
            return work(0, 0..len);
        }
        let size = len.div_ceil(threads * PARTS_PER_THREAD).max(smallest);
        let parts = len.div_ceil(size);
        let next = AtomicUsize::new(0);
        let drain = || {
            loop {
                let part = next.fetch_add(1, Relaxed);
                if part >= parts {
                    return;
                }
                work(part, part * size..len.min((part + 1) * size));
            }
        };
        let (helpers, finished) = (threads.min(parts) - 1, AtomicUsize::new(0));
        match &self.0 {
            Some(pool) => pool.in_place_scope(|scope| share(scope, helpers, &drain, &finished)),
            None => rayon::in_place_scope(|scope| share(scope, helpers, &drain, &finished)),
        }
    }
}

fn share<'a>(
    scope: &rayon::Scope<'a>,
    helpers: usize,
    drain: &'a (impl Fn() + Sync),
    finished: &'a AtomicUsize,
) {
    for _ in 0..helpers {
        scope.spawn(move |_| {
            drain();
            finished.fetch_add(1, Relaxed);
        });
    }
    drain();
    // The scope would put this thread to sleep, and waking takes longer than a last part does.
    for _ in 0..YIELDS_BEFORE_SLEEP {
        let done = finished.load(Relaxed) == helpers;
        std::thread::yield_now();
        if done {
            break;
        }
    }
}
