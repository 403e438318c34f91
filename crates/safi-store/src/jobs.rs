//! The threads that load.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::LazyLock;

use safi_host::IS_WEB;

thread_local! {
    /// A browser has no threads, so there loads wait for the game's own.
    static WAITING: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
}

/// Runs a load that is waiting for this thread. Gives false if there is none.
pub(crate) fn run_one() -> bool {
    let job = WAITING.with_borrow_mut(VecDeque::pop_front);
    job.map(|job| job()).is_some()
}

/// On rayon's global pool, a long decode would hold up the parallel work of the frames that run
/// meanwhile.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new().thread_name(|i| format!("safi-load-{i}"));
    builder.build().ok()
});

/// Runs `work` so that its parallel iterators use the loading threads, and waits for it.
pub fn on_loading_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// When a load is needed.
#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// After those that are already waiting.
    Queued,
    /// A frame is waiting for it, so it must not queue behind large models.
    Urgent,
}

pub(crate) fn spawn(priority: Priority, work: impl FnOnce() + Clone + Send + 'static) {
    if IS_WEB {
        return WAITING.with_borrow_mut(|jobs| match priority {
            Priority::Queued => jobs.push_back(Box::new(work)),
            Priority::Urgent => jobs.push_front(Box::new(work)),
        });
    }
    let own_thread = || std::thread::Builder::new().name("safi-load".into());
    match (priority, &*POOL) {
        (Priority::Urgent, _) if own_thread().spawn(work.clone()).is_ok() => {}
        (_, Some(pool)) => pool.spawn_fifo(work),
        (_, None) => rayon::spawn(work),
    }
}
