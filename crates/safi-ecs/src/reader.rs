//! What one system has seen of one component, so that it can be told exactly what is new.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::change::BLOCK;
use crate::change_set::{ChangeCursor, ChangeSet};
use crate::codec::{ReaderData, StateKey};
use crate::hasher::Hasher;
use crate::{Component, Entity, World};

const PAGE: usize = 256;

/// The entity that held the component, and a hash of its value.
type Seen = (Entity, u64);
const UNSEEN: Seen = (Entity::NONE, 0);
pub(crate) type SeenPage = [Seen; PAGE];

/// A reader's part in a snapshot.
#[derive(Clone, Default)]
pub(crate) struct Memory {
    /// By entity index. Snapshots share the pages until they are written.
    pub(crate) seen: Vec<Option<Arc<SeenPage>>>,
    has_looked: bool,
    /// Blocks of entities that gained or lost the component, and that were written, before a
    /// snapshot and after the last look. The logs cannot tell them from later ones.
    unread: [Vec<(usize, u64)>; 2],
}

impl Memory {
    /// `None` if it has never looked.
    pub(crate) fn to_data(&self) -> Option<ReaderData> {
        let seen = self
            .seen
            .iter()
            .flatten()
            .flat_map(|page| page.iter().copied());
        self.has_looked.then(|| ReaderData {
            seen: seen.filter(|seen| *seen != UNSEEN).collect(),
            unread: self.unread.clone(),
        })
    }

    /// `slots` is one more than the highest entity index.
    pub(crate) fn from_data(data: &ReaderData, slots: usize) -> Self {
        let within = |blocks: &Vec<(usize, u64)>| {
            let blocks = blocks.iter().copied();
            blocks
                .filter(|(block, _)| *block < slots.div_ceil(BLOCK))
                .collect()
        };
        let mut memory = Self {
            seen: Vec::new(),
            has_looked: true,
            unread: data.unread.each_ref().map(within),
        };
        for &seen in data.seen.iter().filter(|seen| seen.0.index() < slots) {
            memory.set(seen.0.index(), seen);
        }
        memory
    }

    fn set(&mut self, index: usize, new: Seen) {
        let seen = &mut self.seen;
        seen.resize(seen.len().max(index / PAGE + 1), None);
        let page = seen[index / PAGE].get_or_insert_with(|| Arc::new([UNSEEN; PAGE]));
        Arc::make_mut(page)[index % PAGE] = new;
    }

    /// Without the pages, which may be shared.
    pub(crate) fn own_bytes(&self) -> usize {
        let unread = self.unread.iter().map(|blocks| size_of_val(&**blocks));
        size_of_val(&*self.seen) + unread.sum::<usize>()
    }
}

pub struct Reader {
    component: usize,
    compares_values: bool,
    memory: Memory,
    since: ChangeCursor,
    reshaped: ChangeSet,
    written: ChangeSet,
    hasher: Hasher,
    /// The entities that gained the component before the last look, or whose value differed.
    pub(crate) news: ChangeSet,
    removed: Vec<Entity>,
}

impl Reader {
    /// Fills `news` and `removed` with what has happened since the last call.
    pub(crate) fn look(&mut self, world: &World) {
        let [mut reshaped, mut written] =
            [&mut self.reshaped, &mut self.written].map(std::mem::take);
        self.collect(world, &mut reshaped, &mut written);
        self.since = world.change_cursor();
        self.memory.has_looked = true;
        self.memory.unread.iter_mut().for_each(Vec::clear);
        self.news.clear();
        self.removed.clear();
        written.add_set(&reshaped);
        for index in written.indices() {
            self.look_at(world, index, reshaped.contains(index));
        }
        (self.reshaped, self.written) = (reshaped, written);
    }

    fn collect(&self, world: &World, reshaped: &mut ChangeSet, written: &mut ChangeSet) {
        let known = &world.registry.types[self.component];
        for (set, unread) in [&mut *reshaped, written]
            .into_iter()
            .zip(&self.memory.unread)
        {
            set.clear();
            (unread.iter()).for_each(|&(block, bits)| set.insert_block(block, bits));
        }
        reshaped.read(world, &known.presence, self.since);
        if self.compares_values && known.interior_mutable {
            written.add_holders(world, known);
        } else if self.compares_values {
            written.add_writes(world, known, self.since);
        }
    }

    fn look_at(&mut self, world: &World, index: usize, reshaped: bool) {
        let known = &world.registry.types[self.component];
        let page = self.memory.seen.get(index / PAGE).and_then(Option::as_ref);
        let old = page.map_or(UNSEEN, |page| page[index % PAGE]);
        let holder = world.entity_at(index);
        let holder = holder.and_then(|entity| Some((entity, world.find(entity, known.type_id)?.0)));
        let mut new = UNSEEN;
        if let Some((entity, value)) = holder {
            // SAFETY: it is a value of that type, and nothing writes while a reader looks.
            let is_hashed =
                self.compares_values && unsafe { known.ops.fingerprint(value, &mut self.hasher) };
            new = (entity, if is_hashed { self.hasher.finish(0) } else { 0 });
            if reshaped || new != old || !is_hashed {
                self.news.insert(index);
            }
        }
        if old != UNSEEN && (reshaped || old.0 != new.0) {
            self.removed.push(old.0);
        }
        if new != old {
            self.memory.set(index, new);
        }
    }

    fn save(&self, world: &World) -> Memory {
        let mut memory = self.memory.clone();
        if memory.has_looked {
            let (mut reshaped, mut written) = Default::default();
            self.collect(world, &mut reshaped, &mut written);
            memory.unread = [reshaped, written].map(|set: ChangeSet| set.blocks().collect());
        }
        memory
    }
}

#[derive(Default)]
pub(crate) struct Readers {
    #[expect(clippy::vec_box, reason = "systems hold their addresses")]
    all: Vec<Box<UnsafeCell<Reader>>>,
    pub(crate) keys: Arc<Vec<StateKey>>,
}

impl World {
    /// Adds a reader, whose address holds as long as the world.
    pub(crate) fn add_reader<T: Component>(&mut self, compares_values: bool) -> *mut Reader {
        let component = self.index_of::<T>();
        self.turn_on(&self.registry.types[component].presence);
        let reader = Box::new(UnsafeCell::new(Reader {
            component,
            compares_values,
            memory: Memory::default(),
            since: ChangeCursor::default(),
            reshaped: ChangeSet::default(),
            written: ChangeSet::default(),
            hasher: Hasher::marking_skips(),
            news: ChangeSet::default(),
            removed: Vec::new(),
        }));
        let verb = if compares_values { "Changed" } else { "Added" };
        let param = format!("{verb}<{}>", self.registry.types[component].sort_key.0);
        StateKey::push(&mut self.readers.keys, &self.system_being_added, param);
        self.readers.all.push(reader);
        self.readers.all[self.readers.all.len() - 1].get()
    }

    pub(crate) fn save_readers(&self) -> Vec<Memory> {
        // SAFETY: a reader is borrowed only while its system runs, when no `&World` is in user hands.
        let save = |reader: &UnsafeCell<Reader>| unsafe { &*reader.get() }.save(self);
        self.readers.all.iter().map(|reader| save(reader)).collect()
    }

    /// Call it last in a restore, whose own marks are no news.
    pub(crate) fn restore_readers(&mut self, saved: &[Memory]) {
        let now = self.change_cursor();
        for (nth, reader) in self.readers.all.iter().enumerate() {
            // SAFETY: as in `save_readers`.
            let reader = unsafe { &mut *reader.get() };
            reader.memory = saved.get(nth).cloned().unwrap_or_default();
            reader.since = match reader.memory.has_looked {
                true => now,
                false => ChangeCursor::default(),
            };
        }
    }
}

/// A system parameter: the entities that had a `T` when the system last ran, and have lost it or
/// been despawned since. It rewinds with the world.
pub struct Removed<'w, T> {
    entities: &'w [Entity],
    component: PhantomData<T>,
}

impl<'w, T> Removed<'w, T> {
    pub(crate) fn new(reader: &'w Reader) -> Self {
        Self {
            entities: &reader.removed,
            component: PhantomData,
        }
    }

    /// Each of them once, by rising [`Entity::index`]. One may have gained a `T` again.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> + use<'w, T> {
        self.entities.iter().copied()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }
}

impl<'w, T> IntoIterator for Removed<'w, T> {
    type Item = Entity;
    type IntoIter = std::iter::Copied<std::slice::Iter<'w, Entity>>;

    fn into_iter(self) -> Self::IntoIter {
        self.entities.iter().copied()
    }
}

impl<'w, T> IntoIterator for &Removed<'w, T> {
    type Item = Entity;
    type IntoIter = std::iter::Copied<std::slice::Iter<'w, Entity>>;

    fn into_iter(self) -> Self::IntoIter {
        self.entities.iter().copied()
    }
}
