//! `--watch`: the changes of fields in a replay, on standard output.

use std::fmt::Write;

use safi_core::Engine;
use safi_timeline::inquiry::{Change, Follower, Reading};
use serde_json::value::RawValue;

use crate::{Result, RunOptions};

pub(crate) struct WatchReport {
    followers: Vec<(String, Follower)>,
    is_json: bool,
    has_heading: bool,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    frame: u64,
    step: u64,
    field: &'a str,
    system: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<&'a RawValue>,
}

fn raw(reading: &Option<Reading>) -> Option<&RawValue> {
    serde_json::from_str(reading.as_ref()?.json()).ok()
}

impl WatchReport {
    pub(crate) fn new(engine: &mut Engine, options: &RunOptions) -> Self {
        let follow = |path: &String| (path.clone(), Follower::new(engine, path));
        Self {
            followers: options.watch.iter().map(follow).collect(),
            is_json: options.watch_json,
            has_heading: options.watch_json,
        }
    }

    /// Prints what the frame with this number has changed. Says whether anyone is still reading.
    pub(crate) fn print(&mut self, frame: u64) -> Result<bool> {
        let mut changes = Vec::new();
        for (path, follower) in &self.followers {
            changes.extend(
                follower
                    .take(frame)
                    .into_iter()
                    .map(|change| (path, change)),
            );
        }
        if changes.is_empty() {
            return Ok(true);
        }
        changes.sort_by_key(|own| own.1.step);
        let mut text = String::new();
        // With one field there is no need to name it.
        let width = self
            .followers
            .iter()
            .map(|own| own.0.chars().count() + 2)
            .max()
            .filter(|_| self.followers.len() > 1);
        let named = |path: &str| {
            width
                .map(|width| format!("{path:width$}"))
                .unwrap_or_default()
        };
        if !std::mem::replace(&mut self.has_heading, true) {
            let _ = writeln!(
                text,
                "{:>7} {:>7}  {}{:24} {:>14}  after",
                "frame",
                "step",
                named("field"),
                "system",
                "before"
            );
        }
        for (
            field,
            Change {
                step,
                system,
                before,
                after,
                ..
            },
        ) in &changes
        {
            let _ = if self.is_json {
                let line = Line {
                    frame,
                    step: *step,
                    field,
                    system,
                    before: raw(before),
                    after: raw(after),
                };
                writeln!(
                    text,
                    "{}",
                    serde_json::to_string(&line).map_err(std::io::Error::from)?
                )
            } else {
                let [before, after] =
                    [before, after].map(|own| own.as_ref().map_or("-".into(), Reading::to_string));
                writeln!(
                    text,
                    "{frame:>7} {step:>7}  {}{system:24} {before:>14}  {after}",
                    named(field)
                )
            };
        }
        Ok(crate::terminal::print_if_read(text)?)
    }

    /// Fails if a path has never named anything.
    pub(crate) fn finish(&self) -> Result<()> {
        Ok(self.followers.iter().try_for_each(|own| own.1.finish())?)
    }
}
