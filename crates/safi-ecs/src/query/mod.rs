//! Queries: the entities that have some components, in a reproducible order.

mod data;
mod filter;
mod iter;
mod matches;
mod parallel;

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::ptr::NonNull;

pub use data::{QueryData, ReadOnly};
pub use filter::{Added, Changed, Or, QueryFilter, With, Without};
pub use iter::QueryIter;
use matches::Match;
pub(crate) use matches::Matches;

use crate::access::QueryAccess;
use crate::change_set::ChangeSet;
use crate::entities::Location;
use crate::raw_table::RawTable;
use crate::registry::TypeMap;
use crate::{Entity, Error, World};

pub(crate) fn access_of<D: QueryData, F: QueryFilter>() -> Result<QueryAccess, Error> {
    let mut access = QueryAccess::default();
    D::declare(&mut access);
    F::declare(&mut access);
    access.checked()
}

/// The matches of queries made straight from a world, by their type.
#[derive(Default)]
pub(crate) struct QueryCaches(RefCell<TypeMap<NonNull<dyn Any>>>);

impl Drop for QueryCaches {
    fn drop(&mut self) {
        for (_, matches) in self.0.get_mut().drain() {
            // SAFETY: each came from a `Box`, and the queries that borrowed it are gone.
            drop(unsafe { Box::from_raw(matches.as_ptr()) });
        }
    }
}

/// The entities that have the data `D` and pass the filter `F`.
///
/// `D` is `Entity`, `&T`, `&mut T`, an `Option` of one, or a tuple of those. `F` is a
/// [`QueryFilter`]. The order of iteration is the same in every run and after
/// every restore.
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    world: &'w World,
    matches: &'w Matches<D::Columns>,
    smallest_batch: usize,
    /// The table that `get_mut` used last, since finding columns takes calls into flecs.
    last_opened: Option<(RawTable, D::Columns, D::Cursor)>,
    filter: PhantomData<F>,
}

// SAFETY: a query reaches only components, which are `Send + Sync`, and parts of the world that
// stay fixed while it is borrowed. Writing takes `&mut self`.
unsafe impl<D: QueryData, F: QueryFilter> Send for Query<'_, D, F> {}
// SAFETY: as above.
unsafe impl<D: QueryData, F: QueryFilter> Sync for Query<'_, D, F> {}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// The matches must be fresh, and nothing else may use what `D` writes, or write what it reads.
    #[inline]
    pub(crate) unsafe fn new(world: &'w World, matches: &'w Matches<D::Columns>) -> Self {
        Self {
            world,
            matches,
            smallest_batch: parallel::SMALLEST_BATCH,
            last_opened: None,
            filter: PhantomData,
        }
    }

    /// Each entity's data, read-only.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::Shared> {
        // SAFETY: nothing can write through the query while it is borrowed.
        unsafe { QueryIter::new(self.world, self.matches.runs::<F>()) }
    }

    /// Each entity's data.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D> {
        // SAFETY: the query is borrowed exclusively.
        unsafe { QueryIter::new(self.world, self.matches.runs::<F>()) }
    }

    #[inline]
    fn find(&self, entity: Entity) -> Option<(&Match<D::Columns>, usize)> {
        let location = self.world.entities.locate(entity)?;
        Some((self.matches.find::<F>(location)?, location.row))
    }

    /// # Safety
    /// The caller must have the right to `Q`'s access to this entity for `'a`.
    #[inline]
    unsafe fn item<'a, Q: QueryData<Columns = D::Columns>>(
        &'a self,
        entity: Entity,
    ) -> Option<Q::Item<'a>> {
        let (found, row) = self.find(entity)?;
        // SAFETY: the row is in that table, whose columns these are.
        Some(unsafe {
            Q::lend(self.world, found.table, found.columns, row..row + 1);
            Q::item(Q::open(self.world, found.table, found.columns), row)
        })
    }

    /// One entity's data, read-only; `None` if it is dead or does not match.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<<D::Shared as QueryData>::Item<'_>> {
        // SAFETY: nothing can write through the query while it is borrowed.
        unsafe { self.item::<D::Shared>(entity) }
    }

    /// One entity's data; `None` if it is dead or does not match.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        let Location { table, row } = self.world.entities.locate(entity)?;
        let (_, columns, cursor) = match self.last_opened {
            Some(opened) if opened.0 == table && !F::BY_ROW => opened,
            _ => {
                let columns = self.find(entity)?.0.columns;
                // SAFETY: these are that table's columns, which stay put while the query lives.
                let cursor = unsafe { D::open(self.world, table, columns) };
                *self.last_opened.insert((table, columns, cursor))
            }
        };
        // SAFETY: the row is in that table, and the query is borrowed exclusively.
        Some(unsafe {
            D::lend(self.world, table, columns, row..row + 1);
            D::item(cursor, row)
        })
    }

    /// Two entities' data at once; `None` if they are the same entity, or either is missing.
    pub fn get_pair_mut(&mut self, a: Entity, b: Entity) -> Option<(D::Item<'_>, D::Item<'_>)> {
        // SAFETY: the query is borrowed exclusively, and different entities have different rows.
        (a != b).then(|| unsafe { self.item::<D>(a).zip(self.item::<D>(b)) })?
    }

    /// The data of the only match, read-only; `None` if there are none or several.
    pub fn single(&self) -> Option<<D::Shared as QueryData>::Item<'_>> {
        (self.len() == 1).then(|| self.iter().next())?
    }

    /// The data of the only match; `None` if there are none or several.
    pub fn single_mut(&mut self) -> Option<D::Item<'_>> {
        (self.len() == 1).then(|| self.iter_mut().next())?
    }

    /// Whether the entity matches.
    pub fn contains(&self, entity: Entity) -> bool {
        self.find(entity).is_some()
    }

    /// How many entities match.
    pub fn len(&self) -> usize {
        let runs = self.matches.runs::<F>().iter();
        // SAFETY: fresh matches hold only living tables.
        runs.map(|found| unsafe { found.rows() }.len()).sum()
    }

    /// Where an entity comes in the order of iteration, as a number to sort by. It holds until
    /// entities or components next come or go.
    #[inline]
    pub fn rank(&self, entity: Entity) -> Option<u64> {
        let (found, row) = self.find(entity)?;
        Some(u64::from(found.position) << 32 | row as u64)
    }

    /// The data of the matches whose indices are in `set`, read-only, in the order of iteration. Its
    /// time follows the size of the set.
    pub fn among(
        &self,
        set: &ChangeSet,
    ) -> impl Iterator<Item = <D::Shared as QueryData>::Item<'_>> {
        let ranked = |entity| Some((self.rank(entity)?, entity));
        let mut found: Vec<_> = set.entities(self.world).filter_map(ranked).collect();
        found.sort_unstable();
        found.into_iter().filter_map(|(_, entity)| self.get(entity))
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the iterator takes over the query's rights.
        unsafe { QueryIter::new(self.world, self.matches.runs::<F>()) }
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = <D::Shared as QueryData>::Item<'a>;
    type IntoIter = QueryIter<'a, D::Shared>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl World {
    /// A query that may write.
    ///
    /// # Panics
    /// If `D` names a component twice and one of the two is `&mut`.
    pub fn query<D: QueryData>(&mut self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// [`query`](Self::query) with a filter.
    pub fn query_filtered<D: QueryData, F: QueryFilter>(&mut self) -> Query<'_, D, F> {
        // SAFETY: the world is borrowed exclusively.
        unsafe { Query::new(self, self.matches::<D, F>()) }
    }

    /// A query that only reads, so that several can be alive at once.
    pub fn read<D: ReadOnly>(&self) -> Query<'_, D> {
        self.read_filtered()
    }

    /// [`read`](Self::read) with a filter.
    pub fn read_filtered<D: ReadOnly, F: QueryFilter>(&self) -> Query<'_, D, F> {
        // SAFETY: nothing writes while the world is borrowed.
        unsafe { Query::new(self, self.matches::<D, F>()) }
    }

    fn matches<D: QueryData, F: QueryFilter>(&self) -> &Matches<D::Columns> {
        const {
            assert!(
                !F::BY_ROW,
                "`Added` and `Changed` count from a system's last run, so they work only in a \
                 system's `Query` parameter"
            )
        };
        let cached = self.cached_matches(TypeId::of::<(D::Static, F)>(), || {
            access_of::<D, F>().map(|_| Box::new(Matches::<D::Columns>::new()) as Box<dyn Any>)
        });
        let matches = cached.cast::<Matches<D::Columns>>().as_ptr();
        // SAFETY: the key fixes the type. Tables change only through `&mut World`, so matches that
        // are stale have no borrower.
        unsafe {
            if (*matches).is_stale(self) {
                (*matches).refresh::<D, F>(self);
            }
            &*matches
        }
    }

    fn cached_matches(
        &self,
        key: TypeId,
        make: fn() -> Result<Box<dyn Any>, Error>,
    ) -> NonNull<dyn Any> {
        let mut caches = self.queries.0.borrow_mut();
        *caches.entry(key).or_insert_with(|| {
            let matches = make().unwrap_or_else(|error| panic!("bad query: {error}"));
            NonNull::from(Box::leak(matches))
        })
    }
}
