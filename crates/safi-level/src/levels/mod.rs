//! Changing level, and adding levels beside one another, from a system.

mod carry;
mod enter;

use std::collections::BTreeMap;

use safi_core::AssetPath;
use safi_core::ecs::{self, Component, Entity, SystemParam, World, source};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::carry::Carried;
pub use self::carry::CarryOver;
pub(crate) use self::enter::update;
use crate::file::OpenFile;
use crate::{EntityId, Identity};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Action {
    Change,
    Add,
    Remove,
}

#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::Levels")]
pub struct LevelState {
    /// Only the first is worked on, so that they happen in order.
    requests: Vec<(Action, AssetPath)>,
    progress: f32,
    /// Each with its roots.
    added: Vec<(AssetPath, Vec<Entity>)>,
    /// The files that carried entities came from.
    homes: BTreeMap<EntityId, AssetPath>,
}

/// The names of the singletons that a change of level leaves alone. They are the build's choice, so
/// no save holds them.
#[derive(Component, Default)]
#[component(transient, path = "safi::KeptSingletons")]
struct KeptSingletons(Vec<String>);

/// What came of a request to [`Levels`]. Read it with `EventReader<LevelEvent>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LevelEvent {
    /// This level has taken the place of all others.
    Entered(AssetPath),
    /// This one is there beside the others.
    Added(AssetPath),
    /// This added one is gone.
    Removed(AssetPath),
    /// This one cannot be used, and nothing has changed. The log says why.
    Failed(AssetPath),
}

/// A system parameter that changes the level. Paths are of scene files, from the asset root.
///
/// The game goes on while a level, its prefabs and its models load. Then the level enters at once,
/// and a [`LevelEvent`] is sent. With no window that is by the end of the fixed step, or at the
/// start of the next frame.
pub struct Levels<'w> {
    state: &'w mut LevelState,
    open: Option<AssetPath>,
}

impl<'w> Levels<'w> {
    /// The same for code that holds the world.
    pub fn of(world: &'w mut World) -> Self {
        let open = open_level(world).cloned();
        let state = world.init_singleton();
        Self { state, open }
    }

    /// A request that is waiting already is not made twice, so a system may ask in every step.
    fn ask(&mut self, action: Action, path: impl Into<AssetPath>) {
        let request = (action, path.into());
        let latest = (self.state.requests.iter())
            .rfind(|(action, path)| *path == request.1 || *action == Action::Change);
        if latest != Some(&request) {
            self.state.requests.push(request);
        }
    }

    /// Replaces every level by this one, which may be the same one again. Entities with
    /// [`CarryOver`] and `Generated` roots stay.
    pub fn change_to(&mut self, path: impl Into<AssetPath>) {
        self.ask(Action::Change, path);
    }

    /// Adds a level's entities beside the others, unless it is there. Its singletons are not set.
    pub fn add(&mut self, path: impl Into<AssetPath>) {
        self.ask(Action::Add, path);
    }

    /// Despawns an added level's entities, but for those with [`CarryOver`].
    pub fn remove(&mut self, path: impl Into<AssetPath>) {
        self.ask(Action::Remove, path);
    }

    /// The level that was last opened or changed to.
    pub fn current(&self) -> Option<&AssetPath> {
        self.open.as_ref()
    }

    /// The levels that have been added beside it.
    pub fn added(&self) -> impl Iterator<Item = &AssetPath> {
        self.state.added.iter().map(|(path, _)| path)
    }

    /// While a level is on its way: the share of its files that have come, from 0 and below 1. It is
    /// part of the simulation, so it is the same in a replay. A menu may ask too.
    pub fn progress(world: &World) -> Option<f32> {
        let state = world.singleton::<LevelState>()?;
        (!state.requests.is_empty()).then_some(state.progress)
    }

    /// The same for a system.
    pub fn loading(&self) -> Option<f32> {
        (!self.state.requests.is_empty()).then_some(self.state.progress)
    }

    /// Has the singleton `T` keep its value through changes of level, even if their files store one.
    /// A singleton that no file stores needs no such call. Call it before the first frame.
    pub fn carry_over<T: Component>(world: &mut World) {
        let name = world.register::<T>().name().to_owned();
        world.init_singleton::<KeptSingletons>().0.push(name);
    }

    /// The same by name, as for a singleton of C code.
    pub fn carry_over_named(world: &mut World, name: &str) -> Result<(), ecs::Error> {
        let unknown = || ecs::Error::UnknownComponent(name.to_owned());
        let name = world
            .component_type(name)
            .ok_or_else(unknown)?
            .name()
            .to_owned();
        world.init_singleton::<KeptSingletons>().0.push(name);
        Ok(())
    }

    /// The id in the world of the entity that has `id` in an added level's file.
    pub fn id_in(path: &AssetPath, id: &str) -> EntityId {
        EntityId::from(format!("{}{id}", id_prefix(path)).as_str())
    }
}

/// What the ids of an added level start with, so that they differ from those of any other.
pub fn id_prefix(path: &AssetPath) -> String {
    format!("{:016x}#", xxh3_64(path.as_str().as_bytes()))
}

/// The file of the level that was last opened or changed to.
pub fn open_level(world: &World) -> Option<&AssetPath> {
    world.singleton::<OpenFile>().map(|file| &file.path)
}

/// The hash of that file's bytes at the time. A save brings its own along.
pub fn open_level_hash(world: &World) -> Option<u64> {
    world.singleton::<OpenFile>().map(|file| file.hash)
}

/// A number that changes whenever a scene takes the place of another.
pub fn times_opened(world: &World) -> u64 {
    world.singleton::<OpenFile>().map_or(0, |file| file.nth)
}

/// The file that an entity came from, or that it would be saved in. `None` if the game spawned it,
/// or if the scene has no file.
pub fn home_of(world: &World, entity: Entity) -> Option<&AssetPath> {
    let entity = crate::prefab::locate(world, entity).map_or(entity, |(instance, _)| instance);
    world.get::<Identity>(entity)?;
    let of_state = |one: Entity| {
        let (state, id) = (
            world.singleton::<LevelState>()?,
            &world.get::<Identity>(one)?.id,
        );
        let carried = state.homes.get(id);
        let is_of = |path: &&AssetPath| id.to_string().starts_with(&id_prefix(path));
        carried.or_else(|| state.added.iter().map(|(path, _)| path).find(is_of))
    };
    let mut line = [entity]
        .into_iter()
        .chain(world.hierarchy().ancestors(entity));
    line.find_map(of_state).or_else(|| open_level(world))
}

/// Despawns the added levels, as when another scene is opened.
pub(crate) fn remove_added(world: &mut World, carried: &Carried) {
    let added = world
        .singleton_mut::<LevelState>()
        .map(|state| std::mem::take(&mut state.added));
    let roots = added.into_iter().flatten().flat_map(|(_, roots)| roots);
    for root in roots.filter(|root| !carried.roots.contains(root)) {
        world.despawn(root);
    }
}

impl SystemParam for Levels<'_> {
    type Source = (source::Write<LevelState>, Option<source::Read<OpenFile>>);
    type Setup = ();
    type Item<'w> = Levels<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<LevelState>();
        Ok(())
    }

    fn build<'w>(
        (state, open): <Self::Source as source::Source>::Item<'w>,
        (): &'w (),
    ) -> Levels<'w> {
        let open = open.map(|file| file.path.clone());
        Levels { state, open }
    }
}
