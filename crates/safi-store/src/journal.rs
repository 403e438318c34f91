//! The files that frames read for themselves, so that a frame which is run again reads the same.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file's bytes, or why it could not be read.
type Outcome = Result<Arc<[u8]>, (io::ErrorKind, String)>;

/// What each frame has [`read`].
#[derive(Clone, Default)]
pub struct Journal {
    reads: BTreeMap<u64, Vec<(PathBuf, Outcome)>>,
    bytes: usize,
}

/// The frame that is running on this thread, and how many files it has read.
struct Running {
    journal: Journal,
    frame: u64,
    count: usize,
}

thread_local! {
    // `Scene::read` is given a path and no world.
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

impl Journal {
    /// Runs a frame. If it has run before, its reads give what they gave then.
    pub fn during<R>(&mut self, frame: u64, work: impl FnOnce() -> R) -> R {
        struct Return<'a>(&'a mut Journal, Option<Running>);
        impl Drop for Return<'_> {
            fn drop(&mut self) {
                let own = RUNNING.replace(self.1.take());
                *self.0 = own.map(|own| own.journal).unwrap_or_default();
            }
        }
        let (journal, count) = (std::mem::take(self), 0);
        let _outer = Return(
            self,
            RUNNING.replace(Some(Running {
                journal,
                frame,
                count,
            })),
        );
        work()
    }

    /// Forgets the frames after this one.
    pub fn truncate(&mut self, last: u64) {
        let later = self.reads.split_off(&(last + 1));
        if !later.is_empty() {
            self.bytes = Self::default().bytes_added_by([&*self]);
        }
    }

    /// How much more memory the files take with those of `others`, which may share some.
    pub fn bytes_added_by<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> usize {
        let mut seen: HashSet<_> = self.files().map(|file| file.as_ptr()).collect();
        let files = others.into_iter().flat_map(Self::files);
        files
            .filter(|file| seen.insert(file.as_ptr()))
            .map(|file| file.len())
            .sum()
    }

    fn files(&self) -> impl Iterator<Item = &Arc<[u8]>> {
        self.reads
            .values()
            .flatten()
            .filter_map(|read| read.1.as_ref().ok())
    }

    /// How much memory the files take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// A level that is entered again and again is kept once.
    fn share(&mut self, path: &Path, bytes: &[u8]) -> Arc<[u8]> {
        let latest = self.reads.values().flatten().rfind(|read| read.0 == path);
        match latest.and_then(|read| read.1.as_ref().ok()) {
            Some(same) if **same == *bytes => same.clone(),
            _ => {
                self.bytes += bytes.len();
                bytes.into()
            }
        }
    }
}

/// Reads a file by `read_now`, unless the frame that is running has read it at this point before.
pub fn read(path: &Path, read_now: impl FnOnce() -> io::Result<Vec<u8>>) -> io::Result<Vec<u8>> {
    let earlier = RUNNING.with_borrow_mut(|running| {
        let running = running.as_mut()?;
        running.count += 1;
        let (then, outcome) = running
            .journal
            .reads
            .get(&running.frame)?
            .get(running.count - 1)?;
        (then == path).then(|| outcome.clone())
    });
    if let Some(outcome) = earlier {
        return (outcome.map(|bytes| bytes.to_vec()))
            .map_err(|(kind, text)| io::Error::new(kind, text));
    }
    let result = read_now();
    RUNNING.with_borrow_mut(|running| {
        let Some(Running {
            journal,
            frame,
            count,
        }) = running
        else {
            return;
        };
        if journal.reads.get(frame).map_or(0, Vec::len) + 1 == *count {
            let outcome = match &result {
                Ok(bytes) => Ok(journal.share(path, bytes)),
                Err(error) => Err((error.kind(), error.to_string())),
            };
            (journal.reads.entry(*frame).or_default()).push((path.to_owned(), outcome));
        }
    });
    result
}
