//! How a run begins: from its scene or from a recording's, and with which parts of the timeline.

use std::path::PathBuf;

use safi_core::store::AssetStore;
use safi_core::{AssetRoot, Engine};
use safi_scene::{Recorder, RecordingStart, Replay, Scene, Timeline};

use crate::app::Settings;
use crate::{Result, RunOptions};

/// The recorded setting that holds the scene's path, from the asset root.
const SCENE: &str = "scene";
/// The recorded setting that says whether F1, F7, F8 and F10 were mode keys.
const MODE_KEYS: &str = "mode_keys";

/// What an app asks of its timeline.
#[derive(Default)]
pub(crate) struct TimelineSettings {
    /// The budget, if the app has chosen.
    pub(crate) history: Option<Option<usize>>,
    /// The file of `--replay`, if it had to be opened early.
    pub(crate) replay: Option<Replay>,
    /// What else a recording needs for the same start.
    pub(crate) start: RecordingStart,
}

/// Opens the starting scene and sets the timeline up. Also gives what a recording would start with.
pub(super) fn begin(
    engine: &mut Engine,
    settings: &mut Settings,
    options: &RunOptions,
) -> Result<(Timeline, RecordingStart)> {
    let TimelineSettings {
        history,
        replay,
        mut start,
    } = std::mem::take(&mut settings.timeline);
    let replay = match (replay, &options.replay) {
        (None, Some(path)) => Some(Replay::open(path)?),
        (opened, _) => opened,
    };
    let recorded = replay.as_ref().map(Replay::start);
    let setting = |name| recorded.and_then(|start| start.settings.get(name));
    let root = AssetRoot::of(engine.world()).to_owned();
    let files = AssetStore::of(engine.world()).file_source();

    if let Some(path) = setting(SCENE).map(PathBuf::from).or(settings.scene.take()) {
        let file = root.strip_prefix(".").unwrap_or(&root).join(&path);
        let scene = match recorded.and_then(|start| start.scene.as_deref()) {
            Some(text) => Scene::parse(text, file)?,
            None => Scene::read_from(&*files, file)?,
        };
        scene.open(engine.world_mut())?;
        start.scene = options.record.is_some().then(|| scene.text().to_owned());
        start
            .settings
            .insert(SCENE.into(), path.to_string_lossy().into());
    }
    let mode_keys = setting(MODE_KEYS).map_or(settings.editor, |on| on == "true");
    engine.set_mode_keys(mode_keys);
    start
        .settings
        .insert(MODE_KEYS.into(), mode_keys.to_string());

    let mut timeline = Timeline::new();
    let in_editor = settings.editor && !options.headless;
    timeline.keep_history(history.unwrap_or(in_editor.then_some(Timeline::DEFAULT_BUDGET)))?;
    timeline.check_determinism(options.check_determinism);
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
        timeline.replay(replay.resume(options.resume))?;
    }
    Ok((timeline, start))
}

/// Creates the file of `--record`. That replaces an older one, so it comes after all else that can fail.
pub(super) fn record(
    timeline: &mut Timeline,
    start: &RecordingStart,
    options: &RunOptions,
) -> Result<()> {
    let Some(path) = &options.record else {
        return Ok(());
    };
    timeline.record(match options.record_state {
        true => Recorder::create_with_state(path, start)?,
        false => Recorder::create(path, start)?,
    })?;
    Ok(())
}
