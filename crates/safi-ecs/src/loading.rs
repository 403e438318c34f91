//! Whether a save is being read, for the types that serde cannot tell.

use std::cell::Cell;

thread_local! {
    static LOADING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is reading a save. A `Deserialize` with a text form and a binary one must
/// then take the binary one, since inside a flattened or untagged type serde always claims text.
pub fn is_loading() -> bool {
    LOADING.get()
}

pub(crate) fn while_loading<R>(work: impl FnOnce() -> R) -> R {
    struct Reinstate(bool);
    impl Drop for Reinstate {
        fn drop(&mut self) {
            LOADING.set(self.0);
        }
    }
    let _outer = Reinstate(LOADING.replace(true));
    work()
}
