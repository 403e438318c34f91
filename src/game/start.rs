//! How a run begins: from its scene or from a recording's, on which platform, and with which parts
//! of the timeline.

use std::collections::HashMap;
use std::path::PathBuf;

use safi_assets::Assets;
use safi_core::ecs::Owner;
use safi_core::save::SavedGame;
use safi_core::store::AssetStore;
use safi_core::{
    AssetRoot, Button, Edit, Engine, Frame, HostState, InputEvent, LoopPoint, Mode, PlayerInput,
};
use safi_save::{DataFolder, PlayerSettings};
use safi_scene::{Recorder, RecordingStart, Replay, Scene, Timeline};

use super::online::Matches;
use super::reports::{self, IS_REPORT, Reports};
use super::{Game, HEADLESS_FPS, HEADLESS_SIZE};
use crate::app::Settings;
use crate::key_script::KeyScript;
use crate::platform::{self, Platform};
use crate::time_source::TimeSource;
use crate::watch_report::WatchReport;
use crate::{Error, Result, RunOptions, outputs};

/// The recorded setting that holds the scene's path, from the asset root.
const SCENE: &str = "scene";
/// The recorded setting that says whether F1, F7, F8 and F10 were mode keys.
const MODE_KEYS: &str = "mode_keys";

/// With a singleton's name, the recorded setting that holds the player's value of it.
const PLAYERS: &str = "player/";

/// What an app asks of its timeline.
#[derive(Default)]
pub(crate) struct TimelineSettings {
    /// The budget, if the app has chosen.
    pub(crate) history: Option<Option<usize>>,
    /// The file of `--replay`, if it had to be opened early.
    pub(crate) replay: Option<Replay>,
    /// The key that writes a bug report, if the app keeps its last minute.
    pub(crate) report_key: Option<Button>,
    /// The components that may differ in a replay, besides those of `--ignore`.
    pub(crate) ignored: Vec<String>,
    /// What else a recording needs for the same start.
    pub(crate) start: RecordingStart,
    /// The starting scene as an earlier build of a live game had it.
    pub(crate) earlier_scene: Option<String>,
}

impl Game {
    /// Sets a game up, and opens the platform that is to run it.
    pub(crate) fn start(
        mut engine: Engine,
        mut settings: Settings,
        mut options: RunOptions,
    ) -> Result<(Self, Box<dyn Platform>)> {
        check_for_saves(&settings, &options)?;
        if options.schedule {
            crate::terminal::print(engine.schedule()?)?;
            options = RunOptions::default();
            (options.headless, options.frames) = (true, Some(0));
        }
        // The app may have set one of its own, which must be the store before anything loads.
        Assets::of(engine.world()).use_in(engine.world_mut());
        let scene = (settings.scene.as_ref()).map(|path| AssetRoot::of(engine.world()).join(path));
        let folder = settings
            .data_folder
            .take()
            .unwrap_or_else(|| DataFolder::of_game(engine.game_id()));
        engine.world_mut().set_singleton(folder.clone());
        options.find_slots(&folder)?;
        outputs::prepare(&mut engine, &options, scene.as_deref())?;
        let save = options.save.clone().map(outputs::Save::to);
        #[cfg(feature = "window")]
        if options.needs_gpu() {
            settings.gpu.start();
        }
        let report_key = settings.timeline.report_key;
        let Beginning {
            mut timeline,
            start,
            verifies,
            pauses_after_replay,
            opening,
        } = begin(&mut engine, &mut settings, &options)?;
        let (opening, lacks_scene) = match settings.defines_late {
            true => (Some(opening), false),
            false => (None, opening.apply(&mut engine)?),
        };
        timeline.keep_recent(report_key.map(|_| reports::KEPT));
        engine.set_presenting(options.needs_gpu());

        let mut next = Frame::default();
        let mode = match (options.play || options.is_match(), settings.mode) {
            (false, Some(mode)) => mode,
            (false, None) if settings.editor => Mode::Edit,
            _ => Mode::Play,
        };
        let is_idle = mode == Mode::Edit
            && settings.mode.is_none()
            && timeline.is_live()
            && is_meant_to_play(&options);
        if timeline.is_live() {
            next.edits.extend(first_mode(&engine, mode, &options));
        }
        if options.load_game.is_some() && !options.headless {
            // Nobody is holding the keys that were down when it was saved.
            next.input.push(InputEvent::FocusLost);
            // The window says which gamepads are there now.
            let gone = engine
                .held_input()
                .into_iter()
                .filter_map(|event| match event {
                    InputEvent::Player(player, PlayerInput::Joined) => {
                        Some(InputEvent::Player(player, PlayerInput::Left))
                    }
                    _ => None,
                });
            next.input.extend(gone);
        }
        if options.headless {
            let size = options.size.unwrap_or(HEADLESS_SIZE);
            next.input.push(InputEvent::ViewSize(size.as_vec2()));
        }
        settings.timeline.start.scene.clone_from(&start.scene);
        let platform = platform::open(&engine, &mut settings, &options)?;
        let watches = WatchReport::new(&mut engine, &options);
        let time = match (options.fps, settings.time.take()) {
            (Some(rate), _) => TimeSource::at_fps(rate),
            (None, Some(time)) => time,
            (None, None) if options.headless => TimeSource::at_fps(HEADLESS_FPS),
            (None, None) => TimeSource::wall(),
        };
        let mut host = HostState::default();
        host.has_window = !options.headless;
        host.has_editor = host.has_window && settings.editor;
        let mut game = Self {
            lacks_mode_keys: settings.editor && !engine.has_mode_keys(),
            engine,
            timeline,
            #[cfg(feature = "online")]
            matches: Matches::new(settings.network, settings.version, start.clone(), &options)?,
            #[cfg(not(feature = "online"))]
            matches: Matches::new(&options)?,
            reports: report_key.map(|key| Reports::new(key, start.clone())),
            opening,
            pauses_after_replay,
            verifies,
            keys: KeyScript::new(&options.keys),
            options,
            next,
            host,
            wants_cursor: false,
            closed: false,
            signals: None,
            save,
            frames_run: 0,
            has_played: false,
            time,
            lost_recording: None,
            hook_errors: HashMap::new(),
            watches,
            lacks_scene,
            lap_start: None,
        };
        game.run_hooks(LoopPoint::Start)?;
        record(&mut game.timeline, &start, &game.options)?;
        game.time.restart();
        if is_idle {
            tracing::warn!("this run stays in Edit, where no gameplay runs; add --play");
        }
        Ok((game, platform))
    }

    /// Does what had to wait for the program to define its components.
    pub(crate) fn open_late(&mut self) -> Result<()> {
        let Some(opening) = self.opening.take() else {
            return Ok(());
        };
        self.engine.world_mut().sync_foreign();
        let (mode, loads) = (self.engine.mode(), opening.save.is_some());
        self.lacks_scene = (opening.apply(&mut self.engine)).inspect_err(|_| self.closed = true)?;
        if loads && self.timeline.is_live() {
            let edit = first_mode(&self.engine, mode, &self.options);
            self.next.edits.splice(..0, edit);
        }
        self.time.restart();
        Ok(())
    }
}

fn first_mode(engine: &Engine, wanted: Mode, options: &RunOptions) -> Option<Edit> {
    match wanted {
        // With no window a save goes on in the mode that it had.
        Mode::Edit if engine.in_run() && !options.headless => Some(Edit::SetMode(Mode::Paused)),
        Mode::Edit => None,
        other => Some(Edit::SetMode(other)),
    }
}

/// The part of the start that needs the game's components.
pub(super) struct Opening {
    scene: Option<Scene>,
    is_lenient: bool,
    lacks_scene: bool,
    save: Option<SavedGame>,
    /// The names that a replay is to pass over.
    ignored: Vec<String>,
}

impl Opening {
    /// Says whether the starting scene is missing.
    fn apply(mut self, engine: &mut Engine) -> Result<bool> {
        if let Some(scene) = &self.scene {
            self.lacks_scene = !open_scene(scene, engine, self.is_lenient)?;
        }
        if let Some(save) = &self.save {
            engine.load_game(save)?;
        }
        match self
            .ignored
            .iter()
            .find(|name| !engine.world().can_name(name))
        {
            Some(unknown) => Err(Error::Usage(format!(
                "there is no component called `{unknown}` to ignore"
            ))),
            None => Ok(self.lacks_scene),
        }
    }
}

/// Says whether it has opened. In a live reload it need not, since the running world is about to
/// replace it.
fn open_scene(scene: &Scene, engine: &mut Engine, is_lenient: bool) -> Result<bool> {
    match scene.open(engine.world_mut()) {
        Err(error) if is_lenient => {
            tracing::warn!("the scene that the game started from no longer fits its code: {error}");
            Ok(false)
        }
        opened => Ok(opened.map(|_| true)?),
    }
}

struct Beginning {
    timeline: Timeline,
    /// What a recording would start with.
    start: RecordingStart,
    verifies: bool,
    pauses_after_replay: bool,
    opening: Opening,
}

/// Opens the starting scene, the player's settings and the save's file, and sets the timeline up.
fn begin(engine: &mut Engine, settings: &mut Settings, options: &RunOptions) -> Result<Beginning> {
    let TimelineSettings {
        history,
        replay,
        report_key,
        mut ignored,
        mut start,
        earlier_scene,
    } = std::mem::take(&mut settings.timeline);
    let replay = match (replay, &options.replay) {
        (None, Some(path)) => Some(Replay::open(path)?),
        (opened, _) => opened,
    };
    let recorded = replay.as_ref().map(Replay::start);
    let setting = |name| recorded.and_then(|start| start.settings.get(name));
    let root = AssetRoot::of(engine.world()).to_owned();
    let files = AssetStore::of(engine.world()).file_source();

    let (mut late_scene, mut lacks_scene) = (None, false);
    if let Some(path) = setting(SCENE).map(PathBuf::from).or(settings.scene.take()) {
        let file = root.strip_prefix(".").unwrap_or(&root).join(&path);
        let scene = match recorded
            .map_or(&earlier_scene, |start| &start.scene)
            .as_deref()
        {
            Some(text) => Scene::parse(text, file)?,
            None => Scene::read_from(&*files, file)?,
        };
        let is_recorded = options.record.is_some() || options.is_match() || report_key.is_some();
        start.scene = (is_recorded || options.live).then(|| scene.text().to_owned());
        start
            .settings
            .insert(SCENE.into(), path.to_string_lossy().into());
        match settings.defines_late {
            true => late_scene = Some(scene),
            false => lacks_scene = !open_scene(&scene, engine, earlier_scene.is_some())?,
        }
    }
    let mode_keys = setting(MODE_KEYS).map_or(settings.editor, |on| on == "true");
    engine.set_mode_keys(mode_keys);
    start
        .settings
        .insert(MODE_KEYS.into(), mode_keys.to_string());

    take_settings(engine, recorded, &mut start);
    start.save = match &options.load_game {
        Some(path) => Some(safi_save::read_save(path, &path.display().to_string())?),
        None => recorded.and_then(|start| start.save.clone()),
    };
    let mut opening = Opening {
        scene: late_scene,
        is_lenient: earlier_scene.is_some(),
        lacks_scene,
        save: start.save.clone(),
        ignored: Vec::new(),
    };

    let mut timeline = Timeline::new();
    let in_editor = settings.editor && !options.headless;
    let pauses_after_replay = in_editor && setting(IS_REPORT).is_some();
    let mut verifies = false;
    timeline.keep_history(history.unwrap_or(in_editor.then_some(Timeline::DEFAULT_BUDGET)))?;
    timeline.check_determinism(options.check_determinism);
    timeline.sync_test(options.sync_test);
    if let (Some(mut replay), Some(path)) = (replay, &options.replay) {
        replay.check_assets_in(&*files, &root);
        for warning in replay
            .damage()
            .map(str::to_owned)
            .into_iter()
            .chain(replay.mismatches())
        {
            tracing::warn!("{}: {warning}", path.display());
        }
        ignored.extend(options.ignore.iter().cloned());
        opening.ignored.clone_from(&ignored);
        let replay = replay
            .resume(options.resume || pauses_after_replay)
            .ignore(ignored);
        let replay = if options.inputs_only {
            replay.inputs_only()
        } else {
            replay
        };
        verifies = replay.has_checks();
        timeline.replay(replay)?;
    }
    Ok(Beginning {
        timeline,
        start,
        verifies,
        pauses_after_replay,
        opening,
    })
}

/// Gives the world the player's settings, or in a replay those of whoever recorded it.
fn take_settings(
    engine: &mut Engine,
    recorded: Option<&RecordingStart>,
    start: &mut RecordingStart,
) {
    for (name, own) in PlayerSettings::read(engine) {
        let key = format!("{PLAYERS}{name}");
        let Some(json) = recorded.map_or(Some(&own), |start| start.settings.get(&key)) else {
            continue;
        };
        // A setting whose type has changed since the recording keeps its default.
        match engine.world_mut().set_json(Owner::World, &name, json) {
            Ok(()) => _ = start.settings.insert(key, json.clone()),
            Err(error) => tracing::warn!("{error}"),
        }
    }
}

/// Creates the file of `--record`. That replaces an older one, so it comes after all else that can fail.
fn record(timeline: &mut Timeline, start: &RecordingStart, options: &RunOptions) -> Result<()> {
    // A match makes its own.
    let Some(path) = options.record.as_ref().filter(|_| !options.is_match()) else {
        return Ok(());
    };
    timeline.record(match options.record_state {
        true => Recorder::create_with_state(path, start)?,
        false if options.inputs_only && options.replay.is_none() => {
            Recorder::create(path, start)?.inputs_only()
        }
        false => Recorder::create(path, start)?,
    })?;
    Ok(())
}

/// Whether a run has no way to leave Edit, and nothing to do there.
fn is_meant_to_play(options: &RunOptions) -> bool {
    let has_work = options.screenshot.is_some() || options.save.is_some();
    // These two warn as the run ends.
    let checks = options.check_determinism || options.sync_test;
    let is_long = options.frames.is_none_or(|frames| frames > 10);
    options.headless && options.keys.is_empty() && is_long && !has_work && !checks
}

/// These would otherwise fail only when their file is to be written.
fn check_for_saves(settings: &Settings, options: &RunOptions) -> Result<()> {
    let uses = [
        ("--save-game", options.save_game.is_some()),
        ("`App::bug_reports`", settings.timeline.report_key.is_some()),
    ];
    match uses.into_iter().find(|&(_, is_used)| is_used) {
        Some((what, _)) if !cfg!(feature = "saves") => Err(Error::MissingFeature {
            what,
            feature: "saves",
        }),
        _ => Ok(()),
    }
}
