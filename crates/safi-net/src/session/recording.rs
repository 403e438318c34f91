//! A match's recording, and the reports beside it.

use std::path::{Path, PathBuf};

use safi_core::save::SavedGame;
use safi_core::{Edit, Engine, Frame};
use safi_host::fs;
use safi_host::time::SystemTime;
use safi_timeline::rollback::Checks;
use safi_timeline::{Recorder, RecordingStart};

use super::Setup;
use crate::Online;
use crate::invite::Secret;

/// The folder keeps so many, and besides them those that have a report.
const KEPT: usize = 20;
/// A game that is out of sync again and again gets only so many reports.
const MOST_REPORTS: usize = 8;

pub(super) struct Recording {
    /// Once there is a file.
    pub(super) path: Option<PathBuf>,
    /// Until then, what it starts with and where it goes.
    plan: Option<(RecordingStart, PathBuf)>,
    /// If Safi has chosen the file.
    folder: Option<PathBuf>,
    recorder: Option<Recorder>,
    /// What the next frame begins with, since it was done to the world between steps.
    prelude: Vec<Edit>,
}

impl Recording {
    /// `random` tells apart the files of programs that start together.
    pub(super) fn new(setup: Setup, random: Secret) -> Self {
        let now = SystemTime::now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        let name = format!(
            "match-{}-{:02x}{:02x}.rec",
            now.as_secs(),
            random.0[0],
            random.0[1]
        );
        let folder = setup.folder.filter(|_| setup.record.is_none());
        let path = setup.record.or_else(|| Some(folder.as_ref()?.join(name)));
        Self {
            path: None,
            plan: path.map(|path| (setup.start, path)),
            folder,
            recorder: None,
            prelude: Vec::new(),
        }
    }

    /// Notes that the world is now this save, with an edit after it. The first one starts the file.
    pub(super) fn start_from(&mut self, save: SavedGame, edit: Option<Edit>) {
        let Some((mut start, path)) = self.plan.take() else {
            self.prelude = [Edit::Restore(save)].into_iter().chain(edit).collect();
            return;
        };
        (start.save, self.prelude) = (Some(save), edit.into_iter().collect());
        if let Some(folder) = &self.folder {
            // If it cannot be made, creating the file says so.
            _ = fs::create_dir_all(folder);
            remove_old(folder);
        }
        self.recorder = Recorder::create(&path, &start)
            .inspect_err(|error| tracing::error!("{error}"))
            .ok();
        self.path = self.recorder.is_some().then_some(path);
    }

    /// A full disk ends the recording, and not the match.
    pub(super) fn add(&mut self, engine: &Engine, mut frame: Frame, checks: &Checks) {
        frame.edits.splice(..0, self.prelude.drain(..));
        if let Some(recorder) = &mut self.recorder
            && let Err(error) = checks.record(&frame, engine.world(), recorder)
        {
            tracing::error!("{error}");
            self.recorder = None;
        }
    }

    pub(super) fn finish(&mut self) {
        match (self.recorder.take().map(Recorder::finish), &self.path) {
            (Some(Err(error)), _) => tracing::error!("{error}"),
            (_, Some(path)) => tracing::info!("the match is recorded in {}", path.display()),
            _ => {}
        }
    }

    /// Logs a desync, and writes it beside the recording, which is then kept for good.
    pub(super) fn report(&self, engine: &mut Engine, mut report: String) {
        let reports = &mut engine.world_mut().init_singleton::<Online>().desyncs;
        if reports.len() == MOST_REPORTS {
            return;
        }
        if let Some(path) = &self.path {
            report += &format!("\n  note: this machine's recording is {}", path.display());
        }
        tracing::error!("{report}");
        reports.push(report);
        if let Some(path) = self.path.as_deref().map(report_of)
            && let Err(cause) = fs::write(&path, reports.join("\n") + "\n")
        {
            tracing::error!("cannot write {}: {cause}", path.display());
        }
    }
}

fn report_of(recording: &Path) -> PathBuf {
    recording.with_added_extension("desync.txt")
}

fn remove_old(folder: &Path) {
    let names = fs::list(folder).unwrap_or_default().into_iter();
    let is_own = |name: &str| {
        let parts = name
            .strip_prefix("match-")
            .and_then(|rest| rest.strip_suffix(".rec")?.split_once('-'));
        parts.is_some_and(|(time, tag)| {
            time.parse::<u64>().is_ok() && u16::from_str_radix(tag, 16).is_ok()
        })
    };
    let own = names
        .filter(|name| name.to_str().is_some_and(is_own))
        .map(|name| folder.join(name));
    let mut own: Vec<_> = own.filter(|path| !fs::exists(&report_of(path))).collect();
    own.sort_unstable();
    for path in own.iter().rev().skip(KEPT - 1) {
        _ = fs::remove_file(path);
    }
}
