//! What follows when a game's process crashes, hangs or fails to start.

use std::time::Duration;

use super::{Current, Games, Purpose, Turn, plain};
use crate::Error;
use crate::live::host::process::Process;
use crate::live::host::screen::Screen;

/// A game that takes this long over a frame counts as hanging.
pub(super) const HANG: Duration = Duration::from_secs(3);
/// The same for handing its run over, which in a large world takes a while.
const HANG_FREEZING: Duration = Duration::from_secs(20);
/// A game that was brought back after a crash, and crashes again within this time, is no use.
const RELAPSE: Duration = Duration::from_secs(3);

pub(super) const TRY_AGAIN: &str = "The old code goes on. Save a fix to try again.";

impl Games {
    /// Drops the successor. If no build has ever drawn, that ends the program as it would without `--live`.
    pub(super) fn give_up(&mut self, title: &str, cause: String, screen: &Screen) {
        self.successor = None;
        let Some(shown) = self.shown.clone() else {
            self.outcome = Some(Err(Error::Other(
                format!("the game did not start: {cause}").into(),
            )));
            return;
        };
        self.report(title, TRY_AGAIN, plain(cause));
        if self.current.is_none() {
            self.launch(shown, Purpose::Recovery, screen);
        }
    }

    /// A process has closed its connection, or ended without one.
    pub(in crate::live::host) fn bury(&mut self, id: u32, screen: &Screen) {
        let cause = |process: &mut Process| {
            let status = process.end(Duration::from_secs(1));
            let status = status.map_or_else(
                |error| error.to_string(),
                |status| format!("It ended with {status}."),
            );
            process
                .failure
                .take()
                .map_or(status.clone(), |failure| format!("{failure}\n{status}"))
        };
        if let Some(mut next) = self.successor.take_if(|next| next.process.id() == id) {
            let cause = cause(&mut next.process);
            match next.purpose {
                Purpose::Recovery => self.fall_back(cause, screen),
                Purpose::Fresh => self.give_up("The restart failed", cause, screen),
                Purpose::Reload(_) => self.give_up("The new code failed to start", cause, screen),
            }
        } else if let Some(mut current) = self
            .current
            .take_if(|current| current.process.id() == id && self.outcome.is_none())
        {
            let cause = cause(&mut current.process);
            if current
                .process
                .end(Duration::ZERO)
                .is_ok_and(|status| status.success())
            {
                // The program's own loop has chosen to end.
                self.outcome = Some(Ok(()));
            } else if current
                .recovered
                .is_some_and(|since| since.elapsed() < RELAPSE)
            {
                self.fall_back(cause, screen);
            } else {
                self.recover(current, "The game crashed", cause, screen);
            }
        }
    }

    /// Starts the same build again, paused just before its last frame.
    fn recover(&mut self, lost: Current, title: &str, cause: String, screen: &Screen) {
        self.report(
            title,
            "It was paused just before that, and your work is kept. Save a fix to carry on.",
            plain(cause),
        );
        let executable = lost.process.executable.clone();
        drop(lost);
        if self.successor.is_none() {
            self.launch(executable, Purpose::Recovery, screen);
        }
    }

    /// For a build that fails even while it is paused.
    pub(super) fn fall_back(&mut self, cause: String, screen: &Screen) {
        let earlier = self.earlier.take().filter(|_| self.successor.is_none());
        let advice = match earlier {
            Some(_) => {
                "The build before it is running, and your work is kept. Save a fix to carry on."
            }
            None => "Your work is kept. Save a fix to carry on.",
        };
        self.report("The game keeps failing", advice, plain(cause));
        earlier
            .into_iter()
            .for_each(|earlier| self.launch(earlier, Purpose::Recovery, screen));
    }

    pub(super) fn is_hanging(&self) -> bool {
        match self.current.as_ref().map(|current| current.turn) {
            Some(Turn::Drawing(since)) => since.elapsed() > HANG,
            Some(Turn::Freezing(since)) => since.elapsed() > HANG_FREEZING,
            _ => false,
        }
    }

    /// The user will wait no longer.
    pub(super) fn interrupt(&mut self, screen: &Screen) {
        let cause = "It stopped answering.".to_owned();
        if self.is_hanging()
            && let Some(current) = self.current.take()
        {
            match current.recovered.is_some_and(
                |since| matches!(current.turn, Turn::Drawing(asked) if asked < since + RELAPSE),
            ) {
                true => self.fall_back(cause, screen),
                false => self.recover(current, "The game hung", cause, screen),
            }
        } else if let Some(next) = self.successor.take() {
            match next.purpose {
                Purpose::Recovery => self.fall_back(cause, screen),
                _ => self.give_up("The new code hangs as it starts", cause, screen),
            }
        }
    }
}
