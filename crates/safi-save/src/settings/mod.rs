//! Singletons that are kept for the player, from one run of the program to the next.
//!
//! They stay in the simulation, since systems read them. The file's values enter it before the
//! first frame, and a recording holds them, so a replay never reads or writes the file.

mod differences;
mod file;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use safi_core::ecs::{BoxError, Component, Owner, World};
use safi_core::{Edit, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::differences::Differences;
use self::file::SettingsFile;
use crate::worker::Job;
use crate::{DataFolder, SaveService};

/// A slider that is being dragged is written no more often than this.
const BETWEEN_WRITES: Duration = Duration::from_millis(500);

trait Setting {
    fn note_default(&mut self, world: &World);
    /// Makes the default with these differences the player's value. Gives those that do not fit.
    fn choose(&mut self, differences: &Differences) -> Vec<String>;
    /// Makes the world's value the player's. Gives whether it was another.
    fn take_from(&mut self, world: &World) -> bool;
    /// The JSON that makes the world's value the player's, if it is another.
    fn correction(&self, world: &World) -> Option<String>;
    fn differences(&self) -> Result<Differences, BoxError>;
}

struct Kept<T> {
    carry: fn(&T, &mut T),
    default: T,
    /// The default, with the player's part carried into it.
    chosen: T,
    /// The world's value when it was last looked at.
    seen: T,
}

impl<T> Setting for Kept<T>
where
    T: Component + Clone + PartialEq + Serialize + DeserializeOwned,
{
    fn note_default(&mut self, world: &World) {
        if let Some(now) = world.singleton::<T>() {
            (self.default, self.chosen) = (now.clone(), now.clone());
        }
    }

    fn choose(&mut self, differences: &Differences) -> Vec<String> {
        let mut whole = serde_json::to_value(&self.default).unwrap_or_default();
        let mut misfits = Vec::new();
        for (pointer, value) in differences {
            let mut changed = whole.clone();
            let read = match differences::apply(&mut changed, pointer, value.clone()) {
                true => T::deserialize(&changed).map_err(|cause| cause.to_string()),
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
        let Some(now) = world.singleton::<T>().filter(|now| **now != self.seen) else {
            return false;
        };
        let before = self.chosen.clone();
        (self.carry)(now, &mut self.chosen);
        self.seen = now.clone();
        self.chosen != before
    }

    fn correction(&self, world: &World) -> Option<String> {
        let now = world.singleton::<T>()?;
        let mut wanted = now.clone();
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

/// The singletons that an engine keeps in its [`DataFolder`]'s `settings.json`.
#[derive(Default)]
pub struct PlayerSettings {
    all: BTreeMap<String, Box<dyn Setting>>,
    /// `None` until it has been read, and if it must not be written.
    file: Option<SettingsFile>,
    /// The last frame after which the world held the player's settings.
    in_step_at: Option<u64>,
    exact_loads: u64,
    is_changed: bool,
    written_at: Option<Instant>,
}

impl PlayerSettings {
    /// Keeps the singleton `T`, or the part of it that `carry` copies from its first argument to its
    /// second. The world gets `default` unless it has a `T`.
    pub fn keep<T>(engine: &mut Engine, default: T, carry: fn(&T, &mut T))
    where
        T: Component + Clone + PartialEq + Serialize + DeserializeOwned,
    {
        if engine.world().singleton::<T>().is_none() {
            engine.world_mut().set_singleton(default.clone());
        }
        engine.mark_as_setting(carry);
        let name = engine.world_mut().register::<T>().name().to_owned();
        let kept = Kept {
            carry,
            chosen: default.clone(),
            seen: default.clone(),
            default,
        };
        engine
            .extension_mut::<Self>()
            .all
            .insert(name, Box::new(kept));
    }

    fn with<R>(engine: &mut Engine, work: impl FnOnce(&mut Self, &mut Engine) -> R) -> R {
        let mut this = std::mem::take(engine.extension_mut::<Self>());
        let result = work(&mut this, engine);
        *engine.extension_mut() = this;
        result
    }

    /// Takes what the world holds as the game's defaults, and reads the file. Call it once, before
    /// the first frame. Gives each setting's name, and its JSON for the world to start with.
    pub fn read(engine: &mut Engine) -> Vec<(String, String)> {
        Self::with(engine, |this, engine| {
            if !this.all.is_empty() {
                let folder = engine.world_mut().init_singleton::<DataFolder>().path();
                let folder =
                    folder.inspect_err(|cause| tracing::warn!("settings are not kept: {cause}"));
                this.file = (folder.ok())
                    .and_then(|folder| SettingsFile::open(folder.join("settings.json")));
            }
            let (world, mut values) = (engine.world(), Vec::new());
            for (name, setting) in &mut this.all {
                setting.note_default(world);
                if let Some(file) = &this.file {
                    for misfit in file
                        .settings
                        .get(name)
                        .into_iter()
                        .flat_map(|saved| setting.choose(saved))
                    {
                        tracing::warn!(
                            "{}: {name}{misfit}. The default holds",
                            file.path.display()
                        );
                    }
                }
                let json = setting
                    .correction(world)
                    .or_else(|| world.get_json(Owner::World, name).ok());
                values.extend(json.map(|json| (name.clone(), json)));
            }
            values
        })
    }

    /// After a seek, a replay or a start from a save, the world has the settings of another time.
    pub(crate) fn reassert(engine: &mut Engine, edits: &mut Vec<Edit>) {
        let (now, loads) = (engine.clock().frames_played(), engine.exact_loads());
        let Some(this) = engine
            .extension::<Self>()
            .filter(|this| (this.in_step_at, this.exact_loads) != (Some(now), loads))
        else {
            return;
        };
        let corrections = this.all.iter().filter_map(|(name, setting)| {
            Some(Edit::SetComponent {
                owner: Owner::World,
                component: name.clone(),
                json: setting.correction(engine.world())?,
            })
        });
        // They go first, so that a change which the player makes in this frame wins.
        edits.splice(..0, corrections);
        let this = engine.extension_mut::<Self>();
        (this.in_step_at, this.exact_loads) = (Some(now), loads);
    }

    /// Takes the changes of a live frame as the player's.
    pub(crate) fn follow(engine: &mut Engine, ran_live: bool) {
        if engine
            .extension::<Self>()
            .is_none_or(|this| this.all.is_empty())
        {
            return;
        }
        let now = engine.clock().frames_played();
        let is_due = Self::with(engine, |this, engine| {
            this.in_step_at = this
                .in_step_at
                .filter(|at| ran_live && at + 1 == now)
                .map(|_| now);
            for setting in this.all.values_mut().filter(|_| this.in_step_at.is_some()) {
                this.is_changed |= setting.take_from(engine.world());
            }
            this.is_changed
                && this
                    .written_at
                    .is_none_or(|at| at.elapsed() >= BETWEEN_WRITES)
        });
        if is_due {
            Self::write_if_changed(engine);
        }
    }

    pub(crate) fn write_if_changed(engine: &mut Engine) {
        let this = engine.extension_mut::<Self>();
        let is_changed = std::mem::take(&mut this.is_changed);
        let Some(file) = this.file.as_mut().filter(|_| is_changed) else {
            return;
        };
        for (name, setting) in &this.all {
            match setting.differences() {
                Ok(none) if none.is_empty() => _ = file.settings.remove(name),
                Ok(differences) => _ = file.settings.insert(name.clone(), differences),
                Err(cause) => tracing::error!("the setting `{name}` cannot be written: {cause}"),
            }
        }
        this.written_at = Some(Instant::now());
        let job = Job::Settings(file.path.clone(), file.text());
        SaveService::start(engine, job);
    }
}
