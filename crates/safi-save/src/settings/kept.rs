//! One setting: the game's default, and the player's value.

use std::borrow::Cow;

use safi_core::ecs::{BoxError, Component, Owner, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::differences::{self, Differences};

pub(super) trait Setting {
    fn note_default(&mut self, world: &World);
    /// Makes the default with these differences the player's value. Gives those that do not fit.
    fn choose(&mut self, differences: &Differences, world: &World) -> Vec<String>;
    /// Makes the world's value the player's. Gives whether it was another.
    fn take_from(&mut self, world: &World) -> bool;
    /// The JSON that makes the world's value the player's, if it is another.
    fn correction(&self, world: &World) -> Option<String>;
    fn differences(&self) -> Result<Differences, BoxError>;
}

/// Gets the world's value of a setting.
type Get<T> = Box<dyn for<'w> Fn(&'w World) -> Option<Cow<'w, T>>>;
/// Reads JSON as a setting's value, or says why it does not fit.
type Parse<T> = Box<dyn Fn(&World, &Value) -> Result<T, BoxError>>;

pub(super) struct Kept<T: Clone> {
    get: Get<T>,
    parse: Parse<T>,
    carry: fn(&T, &mut T),
    default: T,
    /// The default, with the player's part carried into it.
    chosen: T,
    /// The world's value when it was last looked at.
    seen: T,
}

impl<T: Component + Clone + DeserializeOwned> Kept<T> {
    pub(super) fn typed(default: T, carry: fn(&T, &mut T)) -> Self {
        Self {
            get: Box::new(|world| world.singleton().map(Cow::Borrowed)),
            parse: Box::new(|_, json| Ok(T::deserialize(json)?)),
            carry,
            chosen: default.clone(),
            seen: default.clone(),
            default,
        }
    }
}

impl Kept<Value> {
    pub(super) fn named(name: &str) -> Self {
        let [to_get, to_parse] = [name; 2].map(str::to_owned);
        Self {
            get: Box::new(move |world| {
                let json = world.get_json(Owner::World, &to_get).ok()?;
                json.parse().ok().map(Cow::Owned)
            }),
            parse: Box::new(move |world, json| {
                let known = world.component_type(&to_parse).ok_or("it is gone")?;
                Ok(known.normalize_json(&json.to_string())?.parse()?)
            }),
            carry: |from, to| to.clone_from(from),
            default: Value::Null,
            chosen: Value::Null,
            seen: Value::Null,
        }
    }
}

impl<T: Clone + PartialEq + Serialize> Setting for Kept<T> {
    fn note_default(&mut self, world: &World) {
        if let Some(now) = (self.get)(world).map(Cow::into_owned) {
            (self.default, self.chosen) = (now.clone(), now);
        }
    }

    fn choose(&mut self, differences: &Differences, world: &World) -> Vec<String> {
        let mut whole = serde_json::to_value(&self.default).unwrap_or_default();
        let mut misfits = Vec::new();
        for (pointer, value) in differences {
            let mut changed = whole.clone();
            let read = match differences::apply(&mut changed, pointer, value.clone()) {
                true => (self.parse)(world, &changed).map_err(|cause| cause.to_string()),
                false => Err("there is no such field".to_owned()),
            };
            match read {
                Ok(read) => {
                    (self.carry)(&read, &mut self.chosen);
                    whole = changed;
                }
                Err(cause) => misfits.push(format!("{pointer}: {cause}")),
            }
        }
        misfits
    }

    fn take_from(&mut self, world: &World) -> bool {
        let Some(now) = (self.get)(world).filter(|now| **now != self.seen) else {
            return false;
        };
        let before = self.chosen.clone();
        (self.carry)(&now, &mut self.chosen);
        self.seen = now.into_owned();
        self.chosen != before
    }

    fn correction(&self, world: &World) -> Option<String> {
        let now = (self.get)(world)?;
        let mut wanted = T::clone(&now);
        (self.carry)(&self.chosen, &mut wanted);
        (wanted != *now).then(|| serde_json::to_string(&wanted).ok())?
    }

    fn differences(&self) -> Result<Differences, BoxError> {
        // By way of text, in which an `f32` has its own short digits.
        let json = |value: &T| serde_json::from_str::<Value>(&serde_json::to_string(value)?);
        Ok(differences::between(
            &json(&self.default)?,
            &json(&self.chosen)?,
        ))
    }
}
