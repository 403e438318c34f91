//! The one pool on which a world's parallel work runs.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// More parts than threads, so that a slow part does not leave the others idle.
const PARTS_PER_THREAD: usize = 16;
/// The most threads that share one piece of work.
const MAX_LANES: usize = 64;
/// How many more threads each one wakes.
const WAKES_PER_THREAD: usize = 3;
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
        let shared = SharedWork {
            parts,
            lanes: threads.min(parts).min(MAX_LANES),
            taken: std::array::from_fn(|_| Counter::default()),
            requested: AtomicUsize::new(0),
            busy: AtomicUsize::new(0),
            work: |part: usize| work(part, part * size..len.min((part + 1) * size)),
        };
        match &self.0 {
            Some(pool) => pool.in_place_scope(|scope| shared.run(scope)),
            None => rayon::in_place_scope(|scope| shared.run(scope)),
        }
    }
}

/// On a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Counter(AtomicUsize);

/// Parts in lanes of neighbours. A thread starts in the same lane each time, where its cache may
/// still hold the data and no other thread writes nearby, and then helps with the others.
struct SharedWork<Work> {
    parts: usize,
    lanes: usize,
    taken: [Counter; MAX_LANES],
    /// How many workers have been asked for, and how many of them have not finished.
    requested: AtomicUsize,
    busy: AtomicUsize,
    work: Work,
}

impl<Work: Fn(usize) + Sync> SharedWork<Work> {
    fn run<'a>(&'a self, scope: &rayon::Scope<'a>) {
        self.wake_workers(scope);
        self.drain(0);
        // The scope would put this thread to sleep, and waking takes longer than a last part does.
        for _ in 0..YIELDS_BEFORE_SLEEP {
            let done = self.busy.load(Relaxed) == 0;
            std::thread::yield_now();
            if done {
                break;
            }
        }
    }

    /// Waking a thread takes a system call, so workers share that job too.
    fn wake_workers<'a>(&'a self, scope: &rayon::Scope<'a>) {
        for _ in 0..WAKES_PER_THREAD {
            if self.requested.fetch_add(1, Relaxed) + 1 >= self.lanes {
                return;
            }
            self.busy.fetch_add(1, Relaxed);
            scope.spawn(move |scope| {
                self.wake_workers(scope);
                self.drain(1 + rayon::current_thread_index().unwrap_or(0) % (self.lanes - 1));
                self.busy.fetch_sub(1, Relaxed);
            });
        }
    }

    fn drain(&self, own_lane: usize) {
        for lane in (own_lane..self.lanes).chain(0..own_lane) {
            let [start, end] = [lane, lane + 1].map(|lane| lane * self.parts / self.lanes);
            loop {
                let part = start + self.taken[lane].0.fetch_add(1, Relaxed);
                if part >= end {
                    break;
                }
                (self.work)(part);
            }
        }
        // Nothing is left for a thread that is not yet awake.
        self.requested.store(self.lanes, Relaxed);
    }
}
