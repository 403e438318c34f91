//! Singletons that are kept for the player, from one run of the program to the next.
//!
//! They stay in the simulation, since systems read them. The file's values enter it before the
//! first frame, and a recording holds them, so a replay never reads or writes the file.

mod differences;
mod file;
mod kept;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use safi_core::ecs::{self as ecs, Component, Owner};
use safi_core::{Edit, Engine, HostState};
use safi_host::time::Instant;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::file::SettingsFile;
use self::kept::{Kept, Setting};
use crate::worker::Job;
use crate::{DataFolder, SaveService};

/// A slider that is being dragged is written no more often than this.
const BETWEEN_WRITES: Duration = Duration::from_millis(500);

/// The singletons that an engine keeps in its [`DataFolder`]'s `settings.json`.
#[derive(Default)]
pub struct PlayerSettings {
    all: BTreeMap<String, Box<dyn Setting>>,
    /// Those that have yet to get their values from the file.
    unread: BTreeSet<String>,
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
        Self::add(engine, name, Box::new(Kept::typed(default, carry)));
    }

    /// Keeps all of a singleton that has no Rust type, as one of C code. The world must have it.
    pub fn keep_named(engine: &mut Engine, name: &str) -> Result<(), ecs::Error> {
        engine.world().get_json(Owner::World, name)?;
        engine.mark_named_as_setting(name);
        Self::add(engine, name.to_owned(), Box::new(Kept::named(name)));
        Ok(())
    }

    fn add(engine: &mut Engine, name: String, setting: Box<dyn Setting>) {
        let this = engine.extension_mut::<Self>();
        this.unread.insert(name.clone());
        this.all.insert(name, setting);
    }

    fn with<R>(engine: &mut Engine, work: impl FnOnce(&mut Self, &mut Engine) -> R) -> R {
        let mut this = std::mem::take(engine.extension_mut::<Self>());
        let result = work(&mut this, engine);
        *engine.extension_mut() = this;
        result
    }

    /// Takes what the world holds as the game's defaults, and reads the file, for the settings that
    /// are new since the last call. Call it before the first frame. Gives each one's name, and its
    /// JSON for the world to start with. If it does not, the first frame sets it.
    pub fn read(engine: &mut Engine) -> Vec<(String, String)> {
        Self::with(engine, |this, engine| {
            let unread = std::mem::take(&mut this.unread);
            if !unread.is_empty() && this.file.is_none() {
                let folder = engine.world_mut().init_singleton::<DataFolder>().path();
                let folder =
                    folder.inspect_err(|cause| tracing::warn!("settings are not kept: {cause}"));
                this.file = (folder.ok())
                    .and_then(|folder| SettingsFile::open(folder.join("settings.json")));
            }
            let (world, mut values) = (engine.world(), Vec::new());
            for (name, setting) in this
                .all
                .iter_mut()
                .filter(|(name, _)| unread.contains(*name))
            {
                setting.note_default(world);
                if let Some(file) = &this.file {
                    for misfit in file
                        .settings
                        .get(name)
                        .into_iter()
                        .flat_map(|saved| setting.choose(saved, world))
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
    pub(crate) fn follow(engine: &mut Engine, host: &HostState) {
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
                .filter(|at| host.ran_live && (host.is_online || at + 1 == now))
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
