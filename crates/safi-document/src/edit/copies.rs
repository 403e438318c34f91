//! Copies of entities, with ids and names of their own.

use std::collections::HashMap;
use std::sync::Arc;

use safi_core::Name;
use safi_core::ecs::{Entity, World, with_entity_names};
use safi_level::{
    EntityId, EntityRecord, Identity, Linker, NAME, Relabel, id_from_seed, is_saved, saved_trees,
    topmost,
};
use serde_json::Value;

use crate::Result;

pub(super) fn duplicate(
    world: &World,
    entities: &[Entity],
    seed: u64,
) -> Result<Vec<EntityRecord>> {
    let (tops, mut names) = (topmost(world, entities)?, Names::of(world));
    let mut records = capture(world, &saved_trees(world, tops.iter().copied()))?;
    for (record, name) in records
        .iter_mut()
        .zip(tops.iter().map(|&top| world.get::<Name>(top)))
    {
        if let Some((name, (_, json))) =
            name.zip(record.components.iter_mut().find(|own| own.0 == NAME))
        {
            *json = Value::from(names.next_after(&name.0)).to_string();
        }
    }
    renew(world, &mut records, seed)?;
    Ok(records)
}

pub(crate) fn capture(world: &World, entities: &[Entity]) -> Result<Vec<EntityRecord>> {
    let linker = Linker::default();
    entities
        .iter()
        .map(|&entity| EntityRecord::capture(world, &linker, entity))
        .collect()
}

/// Gives records the ids that `id_from_seed` makes of theirs. Links among them follow.
pub(crate) fn renew(world: &World, records: &mut [EntityRecord], seed: u64) -> Result<()> {
    let renewed: Arc<HashMap<_, _>> = Arc::new(
        records
            .iter()
            .map(|one| (one.id.clone(), id_from_seed(seed, &one.id)))
            .collect(),
    );
    let renew = move |id: &EntityId| renewed.get(id).unwrap_or(id).clone();
    let links = Relabel::new({
        let renew = renew.clone();
        move |name| Some(renew(&name.into()).to_string())
    });
    for record in records {
        Identity {
            id: record.id,
            rank: record.rank,
        } = Identity::fresh(renew(&record.id));
        (record.parent, record.handle) = (record.parent.as_ref().map(&renew), None);
        for (component, json) in &mut record.components {
            if let Some(known) = world
                .component_type(component)
                .filter(|known| is_saved(known))
            {
                *json = with_entity_names(links.clone(), || known.normalize_json(json))?;
            }
        }
    }
    Ok(())
}

/// For each name without its number, the highest number in use.
pub(super) struct Names<'w>(HashMap<&'w str, u64>);

impl<'w> Names<'w> {
    pub(super) fn of(world: &'w World) -> Self {
        let mut highest = HashMap::new();
        for name in world
            .entities()
            .filter_map(|entity| world.get::<Name>(entity))
        {
            let (stem, number) = Self::split(&name.0);
            let entry = highest.entry(stem).or_default();
            *entry = number.max(*entry);
        }
        Self(highest)
    }

    fn split(name: &str) -> (&str, u64) {
        let numbered = name
            .rsplit_once(' ')
            .and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
        numbered.unwrap_or((name, 1))
    }

    /// "Crate" gives "Crate 2", and then "Crate 3".
    pub(super) fn next_after(&mut self, name: &'w str) -> String {
        let stem = Self::split(name).0;
        let highest = self.0.entry(stem).or_default();
        *highest += 1;
        match highest {
            1 => stem.to_owned(),
            _ => format!("{stem} {highest}"),
        }
    }
}
