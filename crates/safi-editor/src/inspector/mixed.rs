//! Which fields differ among the selected entities.

use std::collections::BTreeSet;

use safi_core::ecs::json::pointer_to;
use safi_core::ecs::{Entity, World};
use serde_json::Value;

/// Of a larger selection, this many are compared, spread evenly over it.
const MOST_COMPARED: usize = 2000;

/// The JSON pointers of the values that differ, and of all that hold them.
#[derive(Default)]
pub(crate) struct Mixed(BTreeSet<String>);

impl Mixed {
    /// Compares each entity's component with `text`, whose value is `shown`. Returns how many
    /// bytes that took.
    pub(super) fn find(
        &mut self,
        world: &World,
        entities: &[Entity],
        name: &str,
        text: &str,
        shown: &Value,
    ) -> usize {
        self.0.clear();
        let others = entities.iter().rev().skip(1);
        let others = others.step_by(entities.len().div_ceil(MOST_COMPARED).max(1));
        let mut bytes = 0;
        for other in others.filter_map(|&entity| world.get_json(entity, name).ok()) {
            bytes += other.len();
            if other != text {
                self.compare("", shown, &serde_json::from_str(&other).unwrap_or_default());
            }
        }
        bytes
    }

    fn compare(&mut self, pointer: &str, shown: &Value, other: &Value) {
        if shown == other {
            return;
        }
        self.0.insert(pointer.to_owned());
        match shown {
            Value::Object(fields) => fields.iter().for_each(|(key, value)| {
                self.compare(&pointer_to(pointer, key), value, &other[key]);
            }),
            Value::Array(items) => items.iter().enumerate().for_each(|(nth, value)| {
                self.compare(&format!("{pointer}/{nth}"), value, &other[nth]);
            }),
            _ => {}
        }
    }

    pub(crate) fn contains(&self, pointer: &str) -> bool {
        self.0.contains(pointer)
    }
}
