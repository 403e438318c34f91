//! Copies of foreign components, made and destroyed by their flecs hooks.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use flecs_ecs_sys as sys;

use super::ids::{INDEX, PAIR, halves};
use crate::World;

const CTOR_ILLEGAL: u32 = 1 << 10;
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

/// A bitwise copy of something that is freed would be freed twice.
fn can_be_copied(info: &sys::ecs_type_info_t) -> bool {
    let hooks = &info.hooks;
    let owns = hooks.dtor.is_some() || hooks.on_remove.is_some();
    hooks.flags & (COPY_ILLEGAL | COPY_CTOR_ILLEGAL) == 0 && (hooks.copy.is_some() || !owns)
}

/// Whether a value can be made outside the world, and then copied into it.
pub(super) fn can_be_rebuilt(info: &sys::ecs_type_info_t) -> bool {
    can_be_copied(info) && info.hooks.flags & CTOR_ILLEGAL == 0
}

impl ForeignValues {
    /// Room for values, all zero. The caller must construct them.
    fn zeroed(info: &sys::ecs_type_info_t, count: usize) -> Self {
        let words = (info.size as usize * count).div_ceil(size_of::<u128>());
        let name = ptr::null();
        Self {
            info: sys::ecs_type_info_t { name, ..*info },
            words: Box::new_zeroed_slice(words),
            count,
        }
    }

    /// New values of a component that [can be rebuilt](can_be_rebuilt).
    pub(super) fn constructed(info: &sys::ecs_type_info_t, count: usize) -> Self {
        let mut values = Self::zeroed(info, count);
        if let Some(construct) = info.hooks.ctor {
            // SAFETY: there is room for that many.
            unsafe { construct(values.at_mut(0), count as i32, info) };
        }
        values
    }

    pub(super) fn at_mut(&mut self, nth: usize) -> *mut c_void {
        let first = self.words.as_mut_ptr();
        first
            .wrapping_byte_add(nth * self.info.size as usize)
            .cast()
    }

    pub(super) fn at(&self, nth: usize) -> *const c_void {
        self.words
            .as_ptr()
            .wrapping_byte_add(nth * self.info.size as usize)
            .cast()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// Copies a value into an entity, which runs the component's hooks.
    ///
    /// # Safety
    /// The entity must be alive, `component` an id of this type, and `nth` one of the saved values.
    pub(super) unsafe fn assign(
        &self,
        nth: usize,
        world: *mut sys::ecs_world_t,
        entity: u64,
        component: u64,
    ) {
        // SAFETY: the caller vouches for all.
        unsafe {
            sys::ecs_set_id(
                world,
                entity,
                component,
                self.info.size as usize,
                self.at(nth),
            )
        };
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
        let mut values = ForeignValues::zeroed(info, entities.len());
        for (nth, &entity) in entities.iter().enumerate() {
            // SAFETY: the entity holds the component, and the buffer has room for each value.
            unsafe {
                let from = sys::ecs_get_id(self.raw, entity, component);
                let to = values.at_mut(nth);
                match info.hooks.copy_ctor {
                    Some(construct) => construct(to, from, 1, info),
                    None => ptr::copy_nonoverlapping(from.cast::<u8>(), to.cast(), size),
                }
            }
        }
        Some(values)
    }

    /// The type of the values that an id in a table's type has, if they are foreign game state.
    pub(super) fn data_info(&self, id: u64) -> Option<&sys::ecs_type_info_t> {
        let has_no_values = id & !PAIR > sys::ECS_COMPONENT_MASK;
        let info = (!has_no_values).then(|| self.type_info(id))?;
        info.filter(|info| !self.is_outside(info.component))
    }

    /// Whether the values under `id`, which may be a pair, are of this component.
    pub(super) fn gives_type_to(&self, component: u64, id: u64) -> bool {
        // SAFETY: it is a constant.
        let no_values = unsafe { sys::EcsPairIsTag };
        let mut living = halves(id)
            .map(|index| self.living_version(index))
            .peekable();
        let relation = living.peek().copied().flatten().filter(|_| id & PAIR != 0);
        let first_with_data = living
            .flatten()
            .find(|&half| self.type_info(half).is_some());
        first_with_data.is_some_and(|half| half & INDEX == component & INDEX)
            && !relation.is_some_and(|relation| self.type_of(relation).contains(&no_values))
    }

    fn is_copied(&self, info: &sys::ecs_type_info_t) -> bool {
        if self.is_outside(info.component) {
            return false;
        }
        let copyable = can_be_copied(info);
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
