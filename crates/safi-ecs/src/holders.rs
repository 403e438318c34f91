//! Refuses the entity that would make a column too large for flecs.

use crate::{ComponentType, Error, World};

impl World {
    /// Fails unless `more` entities can be given each of these components, by registry index.
    #[inline]
    pub(crate) fn require_room(&self, components: &[usize], more: usize) -> Result<(), Error> {
        for &index in components {
            let known = &self.registry.types[index];
            if self.entities.capacity().saturating_add(more) > known.most_holders {
                self.count_room(known, more)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn count_room(&self, known: &ComponentType, more: usize) -> Result<(), Error> {
        let tables = self.tables.iter();
        let holding = tables.filter(|table| table.member(known.type_id).is_some());
        let holders: usize = holding.map(|table| table.len()).sum();
        match holders.saturating_add(more) <= known.most_holders {
            true => Ok(()),
            false => Err(Error::TooMany {
                component: known.name().to_owned(),
                most: known.most_holders,
            }),
        }
    }

    /// Fails unless the entity has this component already, or can be given it.
    pub(crate) fn require_room_on(&self, entity: crate::Entity, index: usize) -> Result<(), Error> {
        let known = &self.registry.types[index];
        if self.find(entity, known.type_id).is_some() {
            return Ok(());
        }
        self.require_room(&[index], 1)?;
        self.require_room(known.companion.as_slice(), 1)
    }
}
