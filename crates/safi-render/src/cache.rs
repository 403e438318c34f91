//! GPU copies that last as long as the `Arc` they were made from.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Keyed by address. The `Weak` stops the address from being used again, and makes
/// `Arc::make_mut` move an edited value to a new one.
pub(crate) struct Cache<K, V>(HashMap<usize, (Weak<K>, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K, V> Cache<K, V> {
    pub(crate) fn get(&self, key: &Arc<K>) -> Option<&V> {
        self.0.get(&Arc::as_ptr(key).addr()).map(|entry| &entry.1)
    }

    pub(crate) fn get_or_make(&mut self, key: &Arc<K>, make: impl FnOnce() -> V) -> &mut V {
        let entry = self.0.entry(Arc::as_ptr(key).addr());
        &mut entry.or_insert_with(|| (Arc::downgrade(key), make())).1
    }

    /// Drops the values whose keys are gone.
    pub(crate) fn sweep(&mut self) {
        self.0.retain(|_, (key, _)| key.strong_count() > 0);
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        self.0.values().map(|entry| &entry.1)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.values_mut().map(|entry| &mut entry.1)
    }
}
