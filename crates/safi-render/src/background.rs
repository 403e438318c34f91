//! Threads that compile shaders while frames go on. A frame would wait for rayon's, were they busy.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    workers: usize,
}

/// Its threads end whenever there is nothing to do.
pub(crate) struct Background {
    queue: Arc<Mutex<Queue>>,
    threads: Vec<JoinHandle<()>>,
    panic: Arc<Mutex<Option<Box<dyn Any + Send>>>>,
    most_workers: usize,
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Background {
    pub(crate) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            queue: Arc::default(),
            threads: Vec::new(),
            panic: Arc::default(),
            most_workers: (cores / 2).clamp(1, 4),
        }
    }

    /// Passes on a job's panic, as if the job had run on this thread.
    pub(crate) fn resume_panic(&self) {
        let payload = self
            .panic
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(payload) = payload {
            resume_unwind(payload);
        }
    }

    /// The jobs that wait or run.
    pub(crate) fn unfinished(&self) -> usize {
        let queue = lock(&self.queue);
        queue.jobs.len() + queue.workers
    }

    /// An urgent job goes before those that wait.
    pub(crate) fn run(&mut self, is_urgent: bool, job: impl FnOnce() + Send + 'static) {
        let mut queue = lock(&self.queue);
        let place = if is_urgent { 0 } else { queue.jobs.len() };
        queue.jobs.insert(place, Box::new(job));
        if queue.workers == self.most_workers {
            return;
        }
        queue.workers += 1;
        drop(queue);
        let shared = self.queue.clone();
        let next = move || {
            let mut queue = lock(&shared);
            let job = queue.jobs.pop_front();
            queue.workers -= usize::from(job.is_none());
            job
        };
        let panic = self.panic.clone();
        let work = move || {
            for job in std::iter::from_fn(&next) {
                if let Err(payload) = catch_unwind(AssertUnwindSafe(job)) {
                    *panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
                }
            }
        };
        self.threads.retain(|thread| !thread.is_finished());
        let thread = std::thread::Builder::new().name("safi shaders".into());
        match thread.spawn(work.clone()) {
            Ok(thread) => self.threads.push(thread),
            Err(_) => work(),
        }
    }
}

impl Drop for Background {
    /// A driver may crash if the program ends while it is compiling.
    fn drop(&mut self) {
        lock(&self.queue).jobs.clear();
        self.threads
            .drain(..)
            .for_each(|thread| drop(thread.join()));
    }
}
