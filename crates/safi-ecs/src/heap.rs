//! What a component's fields keep on the heap, as far as the derive can see without `Serialize`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

/// A standard container. Its bytes are those of a clone, without what its items own in turn.
pub trait Container {
    fn item_bytes(&self) -> usize;
}

macro_rules! containers {
    ($(<$($generic:ident),*> $type:ty, $item:ty;)*) => {$(
        impl<$($generic),*> Container for $type {
            fn item_bytes(&self) -> usize {
                self.len() * size_of::<$item>()
            }
        }
    )*};
}

containers! {
    <> String, u8;
    <T> Vec<T>, T;
    <T> VecDeque<T>, T;
    <T> BTreeSet<T>, T;
    <T, S> HashSet<T, S>, T;
    <K, V> BTreeMap<K, V>, (K, V);
    <K, V, S> HashMap<K, V, S>, (K, V);
}

impl<T: ?Sized> Container for Box<T> {
    fn item_bytes(&self) -> usize {
        size_of_val(&**self)
    }
}

impl<T: Container> Container for Option<T> {
    fn item_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::item_bytes)
    }
}

/// Method lookup tries `IsContainer` on this first, and falls back to `IsOpaque` on a reference to it.
pub struct Field<'a, T>(pub &'a T);

/// Implemented for a standard container.
pub trait IsContainer {
    /// The bytes of its items.
    fn heap(&self) -> usize;
}

impl<T: Container> IsContainer for Field<'_, T> {
    fn heap(&self) -> usize {
        self.0.item_bytes()
    }
}

/// The fallback for any other type.
pub trait IsOpaque {
    /// Nothing that can be seen.
    fn heap(&self) -> usize {
        0
    }
}

impl<T> IsOpaque for &Field<'_, T> {}
