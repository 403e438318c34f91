//! What the user is told of builds and processes that have failed, or that keep them waiting.

use safi_editor::live::{Diagnostic, Problem};

use super::failures::{HANG, TRY_AGAIN};
use super::{Games, Stage, Successor};
use crate::live::host::screen::Notice;

impl Games {
    /// Takes a build that has failed.
    pub(in crate::live::host) fn refuse(&mut self, title: &str, diagnostics: Vec<Diagnostic>) {
        self.is_broken = true;
        self.report(title, TRY_AGAIN, diagnostics);
    }

    pub(super) fn report(&mut self, title: &str, advice: &str, diagnostics: Vec<Diagnostic>) {
        let cause = diagnostics
            .first()
            .map(|first| first.place.as_ref().unwrap_or(&first.text));
        let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        tracing::error!("{}{}{cause}", title[..1].to_lowercase(), &title[1..]);
        self.status.problem = Some(Problem {
            title: title.to_owned(),
            advice: advice.to_owned(),
            diagnostics,
        });
    }

    /// What the window shows while no game can.
    pub(super) fn notice(&self) -> Option<Notice> {
        let notice = |title: &str, text: &str, button| {
            Some(Notice {
                title: title.into(),
                text: text.into(),
                button,
            })
        };
        match (&self.current, &self.successor) {
            _ if self.is_hanging() => notice(
                "The game is not answering",
                "Saving a fix carries on from just before this frame.",
                Some("Stop it, and go back to that moment"),
            ),
            (
                _,
                Some(Successor {
                    stage: Stage::Resuming(since),
                    ..
                }),
            ) if since.elapsed() > HANG => notice(
                "The game is slow to start",
                "It may be stuck in its startup, or in playing the last seconds again.",
                self.shown.is_some().then_some("Give it up"),
            ),
            (None, Some(_)) if self.shown.is_some() => notice("Starting the game again…", "", None),
            (None, None) => {
                let problem = self.status.problem.as_ref()?;
                let cause = problem.diagnostics.first().map_or("", |first| &first.text);
                let advice = if self.is_building {
                    "Building…"
                } else {
                    "Save a fix to carry on with your work. Closing the window keeps only its last autosave."
                };
                notice(&problem.title, &format!("{cause}\n\n{advice}"), None)
            }
            _ => None,
        }
    }
}
