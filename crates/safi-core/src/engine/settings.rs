//! Singletons that belong to the player, and not to one run of the game.

use std::rc::Rc;

use safi_ecs::{Component, Owner, World};

use super::Engine;

type PutBack = Box<dyn FnOnce(&mut World)>;
type Hold = Rc<dyn Fn(&World) -> Option<PutBack>>;

pub(super) struct Setting {
    name: String,
    hold: Hold,
}

impl Engine {
    /// Makes a singleton the player's: Stop and [`Edit::Load`](crate::Edit::Load) leave it as it
    /// is, and checksums and replays pass over it. It still rewinds. `carry` copies the player's
    /// part of the first value into the second.
    pub fn mark_as_setting<T: Component + Clone>(&mut self, carry: fn(&T, &mut T)) {
        let name = self.world.register::<T>().name().to_owned();
        let hold = move |world: &World| -> Option<PutBack> {
            let held = world.singleton::<T>()?.clone();
            Some(Box::new(move |world| match world.singleton_mut::<T>() {
                Some(now) => carry(&held, now),
                None => world.set_singleton(held),
            }))
        };
        self.add_setting(name, Rc::new(hold));
    }

    /// The same for all of a singleton that has no Rust type, as one of C code.
    pub fn mark_named_as_setting(&mut self, name: &str) {
        let own = name.to_owned();
        let hold = move |world: &World| -> Option<PutBack> {
            let (name, json) = (own.clone(), world.get_json(Owner::World, &own).ok()?);
            Some(Box::new(move |world| {
                _ = world.set_checked_json(Owner::World, &name, &json)
            }))
        };
        self.add_setting(name.to_owned(), Rc::new(hold));
    }

    fn add_setting(&mut self, name: String, hold: Hold) {
        self.settings.retain(|known| known.name != name);
        self.settings.push(Setting { name, hold });
    }

    /// The names of the singletons that are [settings](Self::mark_as_setting).
    pub fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.settings.iter().map(|setting| setting.name.as_str())
    }

    /// Gives what puts the settings back as they are now.
    pub(super) fn hold_settings(&self) -> impl FnOnce(&mut World) + use<> {
        let held = (self.settings.iter()).filter_map(|setting| (setting.hold)(&self.world));
        let held: Vec<_> = held.collect();
        |world| held.into_iter().for_each(|put_back| put_back(world))
    }
}
