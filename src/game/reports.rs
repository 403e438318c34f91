//! Bug reports: the last minute of a run, as a recording.

use std::path::PathBuf;

use safi_core::save::SaveEvent;
use safi_core::{Button, InputEvent, Span};
use safi_host::time::SystemTime;
use safi_save::{DataFolder, SaveService};
use safi_scene::RecordingStart;

use super::Game;
use crate::{Error, Result};

pub(super) const KEPT: Span = Span::from_millis(60_000);
/// The recorded setting that marks a report.
pub(super) const IS_REPORT: &str = "report";

pub(super) struct Reports {
    key: Button,
    start: RecordingStart,
}

impl Reports {
    pub(super) fn new(key: Button, mut start: RecordingStart) -> Self {
        start.settings.insert(IS_REPORT.into(), true.to_string());
        Self { key, start }
    }
}

impl Game {
    pub(super) fn is_report_key_pressed(&self) -> bool {
        let key = self
            .reports
            .as_ref()
            .map(|reports| InputEvent::Down(reports.key));
        key.is_some_and(|key| self.next.input.contains(&key))
    }

    pub(crate) fn write_report(&self) -> Result<PathBuf> {
        #[cfg(feature = "online")]
        if let Some(path) = safi_net::Online::of(self.engine.world())
            .recording()
            .filter(|_| self.matches.is_running())
        {
            return Ok(path.to_owned());
        }
        let lacking =
            || Error::Other("there is nothing to report without `App::bug_reports`".into());
        let reports = self.reports.as_ref().ok_or_else(lacking)?;
        let folder = self.engine.world().singleton::<DataFolder>().cloned();
        let folder = folder.unwrap_or_default().path()?.join("reports");
        safi_host::fs::create_dir_all(&folder).map_err(Error::write(&folder))?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
        let names = (now.unwrap_or_default().as_secs()..)
            .map(|time| folder.join(format!("report-{time}.rec")));
        let path = names
            .into_iter()
            .find(|path| !safi_host::fs::exists(path))
            .unwrap_or_default();
        self.timeline
            .write_recent(&self.engine, &path, &reports.start)?;
        Ok(path)
    }

    /// Writes a report, and tells the log and the game.
    pub(super) fn report(&mut self) {
        let event = match self.write_report() {
            Ok(path) => {
                tracing::info!("the last minute is in {}", path.display());
                // A short run needs no save, so a quick trial would not show this.
                if !std::thread::panicking()
                    && let Err(error) = self.engine.save_game("the game")
                {
                    tracing::warn!("a report from after the first minute would fail: {error}");
                }
                SaveEvent::Reported(path.display().to_string())
            }
            Err(error) => {
                tracing::error!("there is no bug report: {error}");
                let (slot, message) = (String::new(), error.to_string());
                SaveEvent::Failed { slot, message }
            }
        };
        SaveService::tell(&mut self.engine, event);
    }

    /// For a run that ends badly. A replay is a report already, and the editor has its history.
    pub(crate) fn report_failure(&mut self) {
        if self.reports.is_some() && self.options.replay.is_none() && !self.host.has_editor {
            self.report();
        }
    }
}
