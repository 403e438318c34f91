//! Changes of structure that a system queues, to be applied when it returns.

use std::mem::{self, MaybeUninit};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::entities::Entities;
use crate::{Bundle, Component, Entity, Error, World};

/// Reads the command stored at an address, and runs it if given a world.
type Runner = unsafe fn(*const u8, Option<&mut World>) -> Result<(), Error>;

#[derive(Clone, Copy)]
struct Header {
    run: Runner,
    size: usize,
}

/// Closures packed end to end, so that queueing allocates nothing once the buffer has grown.
#[derive(Default)]
pub(crate) struct Queue {
    bytes: Vec<MaybeUninit<u8>>,
}

impl Queue {
    #[inline]
    fn push<C: FnOnce(&mut World) -> Result<(), Error> + Send + 'static>(&mut self, command: C) {
        let run: Runner = |stored, world| {
            // SAFETY: `drain` passes the address at which a `C` was written, once.
            let command = unsafe { stored.cast::<C>().read_unaligned() };
            world.map_or(Ok(()), command)
        };
        let needed = size_of::<Header>() + size_of::<C>();
        self.bytes.reserve(needed);
        // SAFETY: there is room for both after the end.
        unsafe {
            let end = self.bytes.as_mut_ptr().add(self.bytes.len());
            end.cast::<Header>().write_unaligned(Header {
                run,
                size: size_of::<C>(),
            });
            end.add(size_of::<Header>())
                .cast::<C>()
                .write_unaligned(command);
            self.bytes.set_len(self.bytes.len() + needed);
        }
    }

    /// Runs or drops every command. One that fails does not stop the rest; the first error is returned.
    fn drain(&mut self, mut world: Option<&mut World>) -> Result<(), Error> {
        let (mut offset, mut outcome) = (0, Ok(()));
        while offset < self.bytes.len() {
            // SAFETY: `offset` is at a header, which its command follows.
            let (Header { run, size }, command) = unsafe {
                let start = self.bytes.as_ptr().add(offset);
                (
                    start.cast::<Header>().read_unaligned(),
                    start.add(size_of::<Header>()),
                )
            };
            offset += size_of::<Header>() + size;
            // SAFETY: each command is reached once.
            let result = catch_unwind(AssertUnwindSafe(|| unsafe {
                run(command.cast(), world.as_deref_mut())
            }));
            match result.unwrap_or_else(|payload| Err(Error::from_panic(payload))) {
                Err(error) if outcome.is_ok() => outcome = Err(error),
                // Dropping a user's error must not unwind past commands already taken.
                Err(later) => {
                    _ = catch_unwind(AssertUnwindSafe(|| drop(later))).map_err(mem::forget)
                }
                Ok(()) => {}
            }
        }
        self.bytes.clear();
        outcome
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.push(move |world| match world.insert(entity, bundle) {
            Err(Error::NoEntity(_)) => Ok(()),
            other => other,
        });
    }

    fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
        self.push(move |world| {
            work(world);
            Ok(())
        });
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Without a world there is nothing to report.
        let _ = self.drain(None);
    }
}

impl World {
    #[inline]
    pub(crate) fn apply_commands(&mut self) -> Result<(), Error> {
        if self.commands.get_mut().bytes.is_empty() {
            Ok(())
        } else {
            self.apply_queued()
        }
    }

    fn apply_queued(&mut self) -> Result<(), Error> {
        self.entities.allocate_reserved();
        let mut queue = mem::take(self.commands.get_mut());
        self.entities.queues_running += 1;
        let outcome = queue.drain(Some(self));
        self.entities.queues_running -= 1;
        *self.commands.get_mut() = queue;
        outcome
    }
}

/// A system parameter that spawns, despawns and otherwise changes the world's structure. The
/// changes apply in order as soon as the system returns. Those aimed at a dead entity do nothing.
pub struct Commands<'w> {
    pub(crate) queue: &'w mut Queue,
    pub(crate) entities: &'w Entities,
}

impl Commands<'_> {
    /// Creates an entity. Its handle is valid at once, for later commands and for storing.
    #[inline]
    pub fn spawn(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        let entity = self.entities.reserve();
        self.queue
            .run(move |world| world.spawn_promised(entity, bundle));
        self.entity(entity)
    }

    /// Creates many entities with the same kinds of components.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) {
        // `collect` would ask for as much memory as any size hint says.
        let bundles = bundles.into_iter();
        let mut all =
            Vec::with_capacity(bundles.size_hint().0.min((1 << 26) / size_of::<B>().max(1)));
        bundles.for_each(|bundle| all.push(bundle));
        self.queue.run(move |world| drop(world.spawn_batch(all)));
    }

    /// Commands for one entity.
    #[inline]
    pub fn entity(&mut self, entity: Entity) -> EntityCommands<'_> {
        EntityCommands {
            queue: self.queue,
            entity,
        }
    }

    /// Deletes an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) {
        self.entity(entity).despawn();
    }

    /// Gives the world its one `T`.
    pub fn set_singleton(&mut self, value: impl Component) {
        self.queue.run(move |world| world.set_singleton(value));
    }

    /// Drops the world's `T`.
    pub fn remove_singleton<T: Component>(&mut self) {
        self.queue.run(|world| _ = world.remove_singleton::<T>());
    }

    /// Runs any code on the world, in its turn.
    pub fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
        self.queue.run(work);
    }

    /// [`run`](Self::run) for code that can fail. Its error counts as the system's.
    pub fn try_run(
        &mut self,
        work: impl FnOnce(&mut World) -> Result<(), crate::BoxError> + Send + 'static,
    ) {
        self.queue
            .push(move |world| work(world).map_err(Error::Failed));
    }

    pub(crate) fn append(&mut self, mut other: ParallelCommands) {
        self.queue.bytes.append(&mut other.queue.bytes);
    }
}

/// Commands for one entity.
pub struct EntityCommands<'a> {
    queue: &'a mut Queue,
    entity: Entity,
}

impl EntityCommands<'_> {
    /// The entity's handle.
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// Adds components, replacing those that it has.
    pub fn insert(self, bundle: impl Bundle) -> Self {
        self.queue.insert(self.entity, bundle);
        self
    }

    /// Takes a component off.
    pub fn remove<T: Component>(self) -> Self {
        let entity = self.entity;
        self.queue.run(move |world| _ = world.remove::<T>(entity));
        self
    }

    /// Makes it the last child of `parent`, or a root. A cycle is an error of the system.
    pub fn set_parent(self, parent: impl Into<Option<Entity>>) -> Self {
        let (entity, parent) = (self.entity, parent.into());
        self.queue
            .push(move |world| match world.set_parent(entity, parent) {
                Err(Error::NoEntity(_)) => Ok(()),
                other => other,
            });
        self
    }

    /// Deletes it and its descendants.
    pub fn despawn(self) {
        let entity = self.entity;
        self.queue.run(move |world| _ = world.despawn(entity));
    }
}

/// Commands from inside [`Query::par_each_with`](crate::Query::par_each_with).
pub struct ParallelCommands {
    queue: Queue,
}

impl ParallelCommands {
    pub(crate) fn new() -> Self {
        Self {
            queue: Queue::default(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.queue.bytes.is_empty()
    }

    /// Creates an entity. It gets its handle only when the command applies, so that handles do not
    /// depend on which thread came first.
    pub fn spawn(&mut self, bundle: impl Bundle) {
        self.queue.run(move |world| _ = world.spawn(bundle));
    }

    /// Commands for one entity.
    pub fn entity(&mut self, entity: Entity) -> EntityCommands<'_> {
        EntityCommands {
            queue: &mut self.queue,
            entity,
        }
    }

    /// Deletes an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) {
        self.entity(entity).despawn();
    }

    /// Runs any code on the world, in its turn.
    pub fn run(&mut self, work: impl FnOnce(&mut World) + Send + 'static) {
        self.queue.run(work);
    }
}
