//! Values that systems hand to render passes.

use std::any::{Any, type_name};
use std::fmt;
use std::panic::AssertUnwindSafe;

/// One value of each type, for one frame. A system puts in what it reads from the world, and a
/// render pass, which never sees the world, takes it from here.
///
/// ```
/// # use safi_draw::DrawList;
/// struct Fog {
///     density: f32,
/// }
///
/// let mut list = DrawList::new();
/// list.pass_data.insert(Fog { density: 0.1 });
/// assert_eq!(list.pass_data.get::<Fog>().map(|fog| fog.density), Some(0.1));
/// list.begin_frame();
/// assert!(list.pass_data.get::<Fog>().is_none());
/// ```
#[derive(Default)]
pub struct PassData {
    entries: Vec<Entry>,
}

struct Entry {
    name: &'static str,
    /// Wrapped so that a `DrawList` is still `UnwindSafe`.
    value: AssertUnwindSafe<Box<dyn Any + Send + Sync>>,
    /// A value from an earlier frame is kept for its memory, but is not shown.
    is_current: bool,
}

impl PassData {
    /// Sets this frame's `T`. Only the first value of a type allocates.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        for entry in &mut self.entries {
            if let Some(kept) = entry.value.0.downcast_mut() {
                (*kept, entry.is_current) = (value, true);
                return;
            }
        }
        self.entries.push(Entry {
            name: type_name::<T>(),
            value: AssertUnwindSafe(Box::new(value)),
            is_current: true,
        });
    }

    /// This frame's `T`, if one was set.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.current()
            .find_map(|entry| entry.value.0.downcast_ref())
    }

    /// This frame's `T`, to add to. If none was set, an earlier frame's value, or else the default,
    /// is passed to `reset` and becomes this frame's. So a list can keep its memory.
    ///
    /// ```
    /// # let mut list = safi_draw::DrawList::new();
    /// #[derive(Default)]
    /// struct Ripples(Vec<f32>);
    ///
    /// list.pass_data.get_or_reuse(|old: &mut Ripples| old.0.clear()).0.push(2.0);
    /// ```
    pub fn get_or_reuse<T: Any + Send + Sync + Default>(
        &mut self,
        reset: impl FnOnce(&mut T),
    ) -> &mut T {
        let known = self
            .entries
            .iter()
            .position(|entry| entry.value.0.is::<T>());
        let was_current = known.is_some_and(|index| self.entries[index].is_current);
        let index = known.unwrap_or_else(|| {
            self.insert(T::default());
            self.entries.len() - 1
        });
        let entry = &mut self.entries[index];
        entry.is_current = true;
        let value = entry.value.0.downcast_mut().expect("it was found by type");
        if !was_current {
            reset(value);
        }
        value
    }

    /// Ends this frame's values.
    pub fn clear(&mut self) {
        for entry in &mut self.entries {
            entry.is_current = false;
        }
    }

    fn current(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_current)
    }
}

impl fmt::Debug for PassData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.current().map(|entry| entry.name);
        f.debug_set().entries(names).finish()
    }
}
