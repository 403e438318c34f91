//! What kind of saving or loading this thread is doing, for the types that serde cannot tell.

use std::cell::Cell;
use std::thread::LocalKey;

thread_local! {
    static LOADING: Cell<bool> = const { Cell::new(false) };
    static RELOADING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is reading a save. A `Deserialize` with a text form and a binary one must
/// then take the binary one, since inside a flattened or untagged type serde always claims text.
pub fn is_loading() -> bool {
    LOADING.get()
}

pub(crate) fn while_loading<R>(work: impl FnOnce() -> R) -> R {
    let _raised = Raised::new(&LOADING);
    work()
}

/// Whether this thread is writing or reading a world for a live reload.
#[doc(hidden)]
pub fn is_reloading() -> bool {
    RELOADING.get()
}

/// Saves and loads inside `work` are for a live reload. They include Safi's own unsaved singletons,
/// and what cannot be written or no longer fits is reset and reported, where a save is refused.
#[doc(hidden)]
pub fn while_reloading<R>(work: impl FnOnce() -> R) -> R {
    let _raised = Raised::new(&RELOADING);
    work()
}

/// A flag that is set, with the value that it gets back.
struct Raised(&'static LocalKey<Cell<bool>>, bool);

impl Raised {
    fn new(flag: &'static LocalKey<Cell<bool>>) -> Self {
        Self(flag, flag.replace(true))
    }
}

impl Drop for Raised {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}
