//! What flecs needs of a C library in a browser, beyond wasi-libc's pure functions. With these the
//! module has one allocator, and imports nothing from WASI.

use std::alloc::{self, Layout};
use std::ffi::{c_char, c_int, c_void};
use std::ptr;

/// Each block starts with its size, in a header that keeps flecs's alignment.
const HEADER: usize = 16;
const NOT_SUPPORTED: c_int = 58;

#[link(name = "c")]
unsafe extern "C" {}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()
}

/// Fills in the header of a new block, if `allocate` gives one.
fn block(size: usize, allocate: impl FnOnce(Layout) -> *mut u8) -> *mut u8 {
    let start = layout(size).map_or(ptr::null_mut(), allocate);
    if start.is_null() {
        return start;
    }
    // SAFETY: the block has room for the header, and is aligned for it.
    unsafe {
        start.cast::<usize>().write(size);
        start.add(HEADER)
    }
}

/// # Safety
/// `data` must have come from [`block`].
unsafe fn start_of(data: *mut u8) -> (*mut u8, Layout) {
    // SAFETY: the header is before the data, and its size has had a layout.
    unsafe {
        let start = data.sub(HEADER);
        (
            start,
            layout(start.cast::<usize>().read()).unwrap_unchecked(),
        )
    }
}

// SAFETY: each function below has the signature and the meaning that C gives its name.

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    // SAFETY: the header makes the size more than zero.
    block(size, |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    // SAFETY: as in `malloc`.
    block(count.saturating_mul(size), |layout| unsafe {
        alloc::alloc_zeroed(layout)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(data: *mut u8, size: usize) -> *mut u8 {
    if data.is_null() {
        return malloc(size);
    }
    // SAFETY: C passes a block of ours.
    block(size, |new| unsafe {
        let (start, old) = start_of(data);
        alloc::realloc(start, old, new.size())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(data: *mut u8) {
    if !data.is_null() {
        // SAFETY: C passes a block of ours.
        unsafe {
            let (start, layout) = start_of(data);
            alloc::dealloc(start, layout);
        }
    }
}

/// Safi gives flecs each frame's length, so its own clock may stand still.
#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(_: *const c_void, time: *mut [i64; 2]) -> c_int {
    // SAFETY: a `timespec` takes that much.
    unsafe { time.write([0; 2]) };
    0
}

#[unsafe(no_mangle)]
extern "C" fn time(_: *mut i64) -> i64 {
    0
}

#[unsafe(no_mangle)]
extern "C" fn nanosleep(_: *const c_void, _: *mut c_void) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn fopen(_: *const c_char, _: *const c_char) -> *mut c_void {
    ptr::null_mut()
}

macro_rules! unsupported {
    ($($name:ident($($type:ty),*))*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($(_: $type),*) -> c_int {
            NOT_SUPPORTED
        }
    )*};
}

unsupported! {
    __imported_wasi_snapshot_preview1_fd_close(i32)
    __imported_wasi_snapshot_preview1_fd_fdstat_get(i32, i32)
    __imported_wasi_snapshot_preview1_fd_seek(i32, i64, i32, i32)
    __imported_wasi_snapshot_preview1_fd_write(i32, i32, i32, i32)
}

/// Runs the constructors that list the derived components. Without this call the linker would run
/// them again in every call from JavaScript.
pub(crate) fn run_constructors() {
    unsafe extern "C" {
        fn __wasm_call_ctors();
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: the linker defines it, and `inventory`'s constructors may run more than once.
    ONCE.call_once(|| unsafe { __wasm_call_ctors() });
}
