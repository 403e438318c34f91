//! The functions through which flecs drops, copies and constructs Rust values.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use flecs_ecs_sys as sys;

use crate::cells::{nth, typed};
use crate::describe::Capture;
use crate::erased::Ops;
use crate::{Component, Error};

/// User code must not unwind into flecs. The panic hook has printed the message by now.
fn contain(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(Error::from_panic)
        .is_ok()
}

pub(super) fn hooks_of(ops: &'static Ops) -> sys::ecs_type_hooks_t {
    let mut hooks = sys::ecs_type_hooks_t::default();
    if ops.value_type.drop.is_some() {
        // With no destructor or move hook flecs moves values bit by bit, as Rust does.
        hooks.on_remove = Some(drop_removed);
        hooks.copy = Some(clone_values);
        // `ctx` is left for C code that adds a hook of its own.
        hooks.binding_ctx = ptr::from_ref(ops).cast_mut().cast();
    }
    hooks
}

unsafe extern "C-unwind" fn drop_removed(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, with the hooks' context. A world without its own
    // context has dropped its values.
    unsafe {
        if !sys::ecs_get_binding_ctx((*iter).real_world).is_null() {
            drop_values(&*(*iter).callback_ctx.cast(), iter);
        }
    }
}

/// # Safety
/// The iterator's only field must be values of that type, which flecs is about to forget.
pub(super) unsafe fn drop_values(ops: &Ops, iter: *mut sys::ecs_iter_t) {
    // SAFETY: the caller vouches for the iterator.
    let (cells, count) = unsafe {
        (
            sys::ecs_field_w_size(iter, ops.stored_size(), 0),
            (*iter).count,
        )
    };
    let (first, of) = (ops.cells.value(cells.cast()), ops.value_type);
    for row in 0..count as usize {
        // SAFETY: each of those values is initialised and dropped only here.
        contain(|| unsafe { of.drop_values(first.add(row * of.size), 1) });
    }
}

/// Reached only when C code copies an entity, so the destination is new and holds nothing to drop.
unsafe extern "C-unwind" fn clone_values(
    to: *mut c_void,
    from: *const c_void,
    count: i32,
    info: *const sys::ecs_type_info_t,
) {
    // SAFETY: flecs passes the hooks, `count` values and room for as many.
    let cloned = contain(|| unsafe {
        let ops: &Ops = &*(*info).hooks.binding_ctx.cast();
        let Capture::Cloned(clone) = ops.abilities.capture else {
            panic!("a transient component cannot be copied")
        };
        clone(from.cast(), to.cast(), count as usize);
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
