//! The functions through which flecs drops, copies and constructs Rust values.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use flecs_ecs_sys as sys;

use crate::cells::{nth, stride, typed};
use crate::describe::Capture;
use crate::{Component, Error};

/// User code must not unwind into flecs. The panic hook has printed the message by now.
fn contain(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(Error::from_panic)
        .is_ok()
}

/// flecs runs no hook for a component without data.
pub(super) fn stored_size<T: Component>() -> usize {
    match std::mem::needs_drop::<T>() {
        true => size_of::<T>().max(align_of::<T>()),
        false => stride::<T>(),
    }
}

pub(super) unsafe extern "C-unwind" fn drop_removed<T: Component>(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator. A world without its context has dropped its values.
    unsafe {
        if !sys::ecs_get_binding_ctx((*iter).real_world).is_null() {
            drop_values::<T>(iter);
        }
    }
}

pub(super) unsafe extern "C-unwind" fn drop_values<T: Component>(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes the values that it is about to forget as the hook's only field.
    let (values, count) = unsafe {
        (
            sys::ecs_field_w_size(iter, stored_size::<T>(), 0).cast::<T>(),
            (*iter).count,
        )
    };
    for row in 0..count as usize {
        // SAFETY: each of those values is initialised and dropped only here.
        contain(|| unsafe { values.add(row).drop_in_place() });
    }
}

/// Reached only when C code copies an entity, so the destination is new and holds nothing to drop.
pub(super) unsafe extern "C-unwind" fn clone_values<T: Component>(
    to: *mut c_void,
    from: *const c_void,
    count: i32,
    _: *const sys::ecs_type_info_t,
) {
    let cloned = contain(|| {
        let Capture::Cloned(clone) = T::describe().capture else {
            panic!("a transient component cannot be copied")
        };
        // SAFETY: flecs passes `count` values and room for as many.
        let copies = clone(unsafe { slice::from_raw_parts(from.cast(), count as usize) });
        for (row, copy) in copies.into_iter().enumerate() {
            // SAFETY: as above; `to_vec` keeps the length.
            unsafe { to.cast::<T>().add(row).write(copy) };
        }
    });
    if !cloned {
        // flecs has no way to hear that a copy failed, and would use the uninitialised value.
        std::process::abort();
    }
}

pub(super) unsafe extern "C-unwind" fn default_values<T: Component + Copy>(
    to: *mut c_void,
    count: i32,
    info: *const sys::ecs_type_info_t,
) {
    // SAFETY: `construct_by_default` stored a `T` for this hook to copy.
    let value = unsafe { *(*info).hooks.lifecycle_ctx.cast::<T>() };
    for row in 0..count as usize {
        // SAFETY: flecs passes room for `count` values.
        unsafe { nth(typed::<T>(to.cast()), row).write(value) };
    }
}
