//! Text and bytes that C may point to until its next call of the same function.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_char;

use crate::error::caller;

/// What one call hands out.
#[derive(Default)]
pub(crate) struct Lent(Vec<Vec<u8>>);

thread_local! {
    static BY_FUNCTION: RefCell<BTreeMap<&'static str, Lent>> = const { RefCell::new(BTreeMap::new()) };
}

impl Lent {
    pub(crate) fn bytes(&mut self, bytes: Vec<u8>) -> *const u8 {
        let first = bytes.as_ptr();
        self.0.push(bytes);
        first
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.bytes([text.as_bytes(), &[0]].concat()).cast()
    }
}

/// Keeps what `work` lends, in place of what the calling C function lent last.
pub(crate) fn lending<R, Work: FnOnce(&mut Lent) -> R>(work: Work) -> R {
    let mut lent = Lent::default();
    let result = work(&mut lent);
    BY_FUNCTION.with_borrow_mut(|all| all.insert(caller::<Work>(), lent));
    result
}
