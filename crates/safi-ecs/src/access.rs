//! What a system touches, checked once so that running it needs no locks.

use std::any::{TypeId, type_name};

use crate::short_name;
use crate::{Component, Error, World};

#[derive(Clone, Copy)]
pub(crate) struct Use {
    type_id: TypeId,
    name: &'static str,
    writes: bool,
    transient: bool,
}

impl Use {
    pub(crate) fn of<T: 'static>(writes: bool, transient: bool) -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            name: type_name::<T>(),
            writes,
            transient,
        }
    }

    fn clashes(&self, other: &Self) -> bool {
        self.type_id == other.type_id && (self.writes || other.writes)
    }

    fn conflict(&self) -> Error {
        Error::Conflict(short_name(self.name))
    }
}

/// What one query touches, and which entities it can match.
#[derive(Default)]
pub struct QueryAccess {
    uses: Vec<Use>,
    required: Vec<TypeId>,
    excluded: Vec<TypeId>,
    registrars: Vec<fn(&mut World)>,
}

impl QueryAccess {
    /// Refuses a query that names a component twice and writes it.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let uses = &self.uses;
        match uses
            .iter()
            .enumerate()
            .find(|(nth, a)| uses[..*nth].iter().any(|b| a.clashes(b)))
        {
            Some((_, twice)) => Err(twice.conflict()),
            None => Ok(self),
        }
    }

    pub(crate) fn uses<T: Component>(&mut self, writes: bool) {
        self.uses.push(Use::of::<T>(writes, false));
        self.requires::<T>();
    }

    pub(crate) fn requires<T: Component>(&mut self) {
        self.required.push(TypeId::of::<T>());
        self.registrars.push(|world| _ = world.register::<T>());
    }

    pub(crate) fn excludes<T: Component>(&mut self) {
        self.excluded.push(TypeId::of::<T>());
        self.registrars.push(|world| _ = world.register::<T>());
    }

    /// Declares uses that do not narrow the match.
    pub(crate) fn optionally(&mut self, declare: fn(&mut Self)) {
        let (required, excluded) = (self.required.len(), self.excluded.len());
        declare(self);
        self.required.truncate(required);
        self.excluded.truncate(excluded);
    }

    fn overlaps(&self, other: &Self) -> bool {
        let rules_out = |a: &Self, b: &Self| a.required.iter().any(|id| b.excluded.contains(id));
        !rules_out(self, other) && !rules_out(other, self)
    }
}

/// Everything that a system's parameters touch, from [`System::access`](crate::System::access).
#[derive(Default)]
pub struct Access {
    queries: Vec<QueryAccess>,
    singletons: Vec<Use>,
    commands: bool,
    pub(crate) whole_world: bool,
}

impl Access {
    pub(crate) fn add_query(&mut self, query: QueryAccess, world: &mut World) -> Result<(), Error> {
        for other in self.queries.iter().filter(|other| other.overlaps(&query)) {
            if let Some(both) = query
                .uses
                .iter()
                .find(|a| other.uses.iter().any(|b| a.clashes(b)))
            {
                return Err(both.conflict());
            }
        }
        query.registrars.iter().for_each(|register| register(world));
        self.queries.push(query);
        Ok(())
    }

    pub(crate) fn add_singleton(&mut self, new: Use) -> Result<(), Error> {
        if self.singletons.iter().any(|old| old.clashes(&new)) {
            return Err(new.conflict());
        }
        self.singletons.push(new);
        Ok(())
    }

    pub(crate) fn add_commands(&mut self) -> Result<(), Error> {
        match std::mem::replace(&mut self.commands, true) {
            true => Err(Error::Conflict("Commands".to_owned())),
            false => Ok(()),
        }
    }

    /// The name of something in the simulation that the system can change, its own `Local`s aside.
    pub fn simulation_write(&self) -> Option<String> {
        let mut uses = self
            .queries
            .iter()
            .flat_map(|query| &query.uses)
            .chain(&self.singletons);
        let written = uses
            .find(|used| used.writes && !used.transient)
            .map(|used| short_name(used.name));
        written
            .or(self.commands.then(|| "Commands".to_owned()))
            .or(self.whole_world.then(|| "World".to_owned()))
    }

    /// The names of the simulation's components that both systems can write on the same entity, and
    /// of the singletons that both write.
    pub fn shared_writes(&self, other: &Self) -> Vec<String> {
        let queries = self.queries.iter().flat_map(|a| {
            other
                .queries
                .iter()
                .filter(|b| a.overlaps(b))
                .map(|b| (&a.uses, &b.uses))
        });
        let mut names = Vec::new();
        for (ours, theirs) in queries.chain([(&self.singletons, &other.singletons)]) {
            let both = |a: &&Use| {
                a.writes && !a.transient && theirs.iter().any(|b| b.writes && a.clashes(b))
            };
            names.extend(ours.iter().filter(both).map(|used| short_name(used.name)));
        }
        names.sort();
        names.dedup();
        names
    }
}
