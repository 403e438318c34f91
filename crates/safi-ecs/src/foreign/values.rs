//! Copies of foreign components, made and destroyed by their flecs hooks.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use flecs_ecs_sys as sys;

use crate::World;

const COPY_ILLEGAL: u32 = 1 << 13;
const COPY_CTOR_ILLEGAL: u32 = 1 << 15;

/// Saved values of one foreign component.
pub(super) struct ForeignValues {
    /// A copy, because a snapshot can outlive its world.
    info: sys::ecs_type_info_t,
    words: Box<[MaybeUninit<u128>]>,
    count: usize,
}

// SAFETY: flecs calls a component's hooks from any thread, and saved values are only read.
unsafe impl Send for ForeignValues {}
// SAFETY: as above.
unsafe impl Sync for ForeignValues {}

impl ForeignValues {
    fn at(&self, nth: usize) -> *const c_void {
        self.words
            .as_ptr()
            .wrapping_byte_add(nth * self.info.size as usize)
            .cast()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// # Safety
    /// `to` must be a constructed value of this component, and `nth` one of the saved values.
    pub(super) unsafe fn assign(&self, nth: usize, to: *mut c_void) {
        // SAFETY: both are values of the component.
        unsafe {
            match self.info.hooks.copy {
                Some(copy) => copy(to, self.at(nth), 1, &self.info),
                None => ptr::copy_nonoverlapping(
                    self.at(nth).cast::<u8>(),
                    to.cast(),
                    self.info.size as usize,
                ),
            }
        }
    }
}

impl Drop for ForeignValues {
    fn drop(&mut self) {
        if let Some(destroy) = self.info.hooks.dtor {
            // SAFETY: that many values were constructed.
            unsafe {
                destroy(
                    self.words.as_mut_ptr().cast(),
                    self.count as i32,
                    &self.info,
                )
            };
        }
    }
}

impl World {
    /// The layout and hooks of a component or pair; `None` for a tag.
    pub(super) fn type_info(&self, component: u64) -> Option<&sys::ecs_type_info_t> {
        // SAFETY: callers pass ids that are in use, whose type info lives as long as they do.
        unsafe { sys::ecs_get_type_info(self.raw, component).as_ref() }.filter(|info| info.size > 0)
    }

    /// Copies a component of entities that all hold it. `None` for a tag, or if it is left out.
    pub(super) fn copy_foreign(&self, component: u64, entities: &[u64]) -> Option<ForeignValues> {
        let info = self
            .type_info(component)
            .filter(|info| self.is_copied(info))?;
        let size = info.size as usize;
        let mut words =
            Box::<[u128]>::new_uninit_slice((size * entities.len()).div_ceil(size_of::<u128>()));
        for (nth, &entity) in entities.iter().enumerate() {
            // SAFETY: the entity holds the component, and the buffer has room for each value.
            unsafe {
                let from = sys::ecs_get_id(self.raw, entity, component);
                let to = words.as_mut_ptr().byte_add(nth * size).cast::<c_void>();
                match info.hooks.copy_ctor {
                    Some(construct) => construct(to, from, 1, info),
                    None => ptr::copy_nonoverlapping(from.cast::<u8>(), to.cast(), size),
                }
            }
        }
        let info = sys::ecs_type_info_t {
            name: ptr::null(),
            ..*info
        };
        Some(ForeignValues {
            info,
            words,
            count: entities.len(),
        })
    }

    fn is_copied(&self, info: &sys::ecs_type_info_t) -> bool {
        if self
            .type_of(info.component)
            .contains(&self.bridge.outside_id)
        {
            return false;
        }
        let hooks = &info.hooks;
        // A bitwise copy of something that is freed would be freed twice.
        let owns = hooks.dtor.is_some() || hooks.on_remove.is_some();
        let copyable = hooks.flags & (COPY_ILLEGAL | COPY_CTOR_ILLEGAL) == 0
            && (hooks.copy.is_some() || !owns);
        if !copyable && self.bridge.warned.borrow_mut().insert(info.component) {
            tracing::warn!(
                "the values of `{}` are left out of snapshots, because it has a destructor or an \
                 on_remove hook but cannot be copied: give it a copy hook, or mark it transient",
                self.flecs_name(info.component)
            );
        }
        copyable
    }
}
