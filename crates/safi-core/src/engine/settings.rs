//! Singletons that outlast a step back in time: above all the settings, which belong to the player
//! and not to one run of the game.

use std::rc::Rc;

use safi_ecs::{Component, Owner, World};

use super::Engine;

type PutBack = Box<dyn FnOnce(&mut World)>;
type Hold = Rc<dyn Fn(&World) -> Option<PutBack>>;

pub(super) struct Kept {
    name: String,
    hold: Hold,
}

impl Kept {
    pub(super) fn of<T: Component + Clone>(world: &mut World, carry: fn(&T, &mut T)) -> Self {
        let name = world.register::<T>().name().to_owned();
        let hold = Rc::new(move |world: &World| -> Option<PutBack> {
            let held = world.singleton::<T>()?.clone();
            Some(Box::new(move |world| match world.singleton_mut::<T>() {
                Some(now) => carry(&held, now),
                None => world.set_singleton(held),
            }))
        });
        Self { name, hold }
    }

    pub(super) fn named(name: &str) -> Self {
        let (name, own) = (name.to_owned(), name.to_owned());
        let hold = Rc::new(move |world: &World| -> Option<PutBack> {
            let (name, json) = (own.clone(), world.get_json(Owner::World, &own).ok()?);
            Some(Box::new(move |world| {
                _ = world.set_checked_json(Owner::World, &name, &json)
            }))
        });
        Self { name, hold }
    }

    pub(super) fn add_to(self, all: &mut Vec<Self>) {
        all.retain(|known| known.name != self.name);
        all.push(self);
    }
}

/// Gives what puts these singletons back as they are now.
pub(super) fn hold(all: &[Kept], world: &World) -> impl FnOnce(&mut World) + use<> {
    let held: Vec<_> = all.iter().filter_map(|one| (one.hold)(world)).collect();
    |world| held.into_iter().for_each(|put_back| put_back(world))
}

impl Engine {
    /// Makes a singleton the player's: Stop and [`Edit::Load`](crate::Edit::Load) leave it as it
    /// is, and checksums and replays pass over it. It still follows a seek. `carry` copies the
    /// player's part of the first value into the second.
    pub fn mark_as_setting<T: Component + Clone>(&mut self, carry: fn(&T, &mut T)) {
        Kept::of(&mut self.world, carry).add_to(&mut self.settings);
    }

    /// The same for all of a singleton that has no Rust type, as one of C code.
    pub fn mark_named_as_setting(&mut self, name: &str) {
        Kept::named(name).add_to(&mut self.settings);
    }

    /// The names of the singletons that are [settings](Self::mark_as_setting).
    pub fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.settings.iter().map(|setting| setting.name.as_str())
    }

    pub(super) fn hold_settings(&self) -> impl FnOnce(&mut World) + use<> {
        hold(&self.settings, &self.world)
    }
}
