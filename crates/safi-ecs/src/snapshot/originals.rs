//! Keeping a world's own values aside while copies of them are played with.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::column::Incoming;
use crate::local::LocalValue;
use crate::{Entity, Error, World};

/// The values that [`World::lend`] has moved out of a world. No `Clone` has touched them.
pub struct Originals {
    world: u64,
    /// Some entities, and their values of each component by registry index.
    tables: Vec<(Vec<Entity>, Vec<Lent>)>,
    singletons: Vec<Lent>,
    locals: Vec<Box<dyn LocalValue>>,
    unpropagated: Vec<(usize, usize, u64)>,
}

type Lent = (usize, Incoming);

impl World {
    /// Moves every value of the simulation out, and leaves a clone in its place.
    ///
    /// A snapshot gives back clones, which may lack what a hand-written `Clone` leaves out. To try
    /// something and then go on exactly as before: take a snapshot, lend, try it, restore the
    /// snapshot, and [`take_back`](Self::take_back).
    pub fn lend(&mut self) -> Result<Originals, Error> {
        if self.is_in_system() {
            return Err(Error::NestedPipeline);
        }
        catch_unwind(AssertUnwindSafe(|| self.move_out())).map_err(Error::from_panic)
    }

    fn move_out(&mut self) -> Originals {
        let types = &self.registry.types;
        let lend = |index: usize, values, count| {
            // SAFETY: each caller below passes that many values of the type, and the world is
            // borrowed exclusively.
            Some((index, unsafe { types[index].ops.lend(values, count) }?))
        };
        let tables = self
            .tables
            .iter()
            .filter(|table| table.len() > 0)
            .map(|table| {
                let members = table.members.iter();
                let columns = members
                    .filter_map(|one| lend(one.component, table.column(one.column), table.len()));
                (table.handles().to_vec(), columns.collect())
            });
        let singletons = types.iter();
        let singletons =
            singletons.filter_map(|known| lend(known.index, self.singleton_address(known)?, 1));
        Originals {
            world: self.id,
            tables: tables.collect(),
            singletons: singletons.collect(),
            unpropagated: self.unpropagated(),
            locals: self.locals.lend(),
        }
    }

    /// Puts the originals in place of the values that their entities now hold. No change log hears
    /// of it, so the world must have been restored to how it was when they were lent.
    pub fn take_back(&mut self, originals: Originals) -> Result<(), Error> {
        if originals.world != self.id {
            return Err(Error::OtherWorld("loan"));
        } else if self.is_in_system() {
            return Err(Error::NestedPipeline);
        }
        let put = |mut values: Incoming, places: Option<Vec<*mut u8>>| {
            // SAFETY: there is a place for each value, which holds one of that type.
            places.inspect(|places| unsafe { values.scatter(|row| places[row], |_| true) });
        };
        for (entities, columns) in originals.tables {
            for (index, values) in columns {
                let type_id = self.registry.types[index].type_id;
                let place = |&entity: &Entity| Some(self.find(entity, type_id)?.0);
                put(values, entities.iter().map(place).collect());
            }
        }
        for (index, value) in originals.singletons {
            let place = self.singleton_address(&self.registry.types[index]);
            put(value, place.map(|place| vec![place]));
        }
        self.locals.restore(originals.locals);
        for (index, block, bits) in originals.unpropagated {
            let log = self.registry.types[index].log.as_deref();
            log.inspect(|log| log.make_dirty(block, bits));
        }
        Ok(())
    }
}
