//! Keeping errors and panics on this side, and telling C about them.

use std::any::type_name;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use safi::ecs::{self, BoxError};

pub(crate) type Result<T = ()> = std::result::Result<T, BoxError>;

thread_local! {
    static LAST: RefCell<Option<CString>> = const { RefCell::new(None) };
}

pub(crate) fn remember(message: impl Display) {
    let message = CString::new(message.to_string().replace('\0', "")).ok();
    // While the thread exits there is nowhere to keep it.
    _ = LAST.try_with(|last| last.replace(message));
}

/// The C function in which a closure was written.
pub(crate) fn caller<Closure>() -> &'static str {
    let mut path = type_name::<Closure>().split("::").skip(1);
    path.find(|part| part.starts_with("safi_"))
        .unwrap_or("safi")
}

pub(crate) fn catch<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(ecs::Error::from_panic(panic).into()))
}

/// The body of a C function that gives zero, null or false when it fails.
pub(crate) fn or_zero<R: Default, Body: FnOnce() -> Result<R>>(body: Body) -> R {
    catch(body).unwrap_or_else(|error| {
        remember(format_args!("{}: {error}", caller::<Body>()));
        R::default()
    })
}

/// The body of a C function that returns whether it worked.
pub(crate) fn worked<Body: FnOnce() -> Result>(body: Body) -> bool {
    catch(body)
        .map_err(|error| remember(format_args!("{}: {error}", caller::<Body>())))
        .is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn safi_last_error() -> *const c_char {
    let last = LAST.try_with(|last| last.borrow().as_ref().map(|message| message.as_ptr()));
    last.ok().flatten().unwrap_or(c"".as_ptr())
}
