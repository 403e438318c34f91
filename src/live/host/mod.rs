//! The process that holds a live game's window, and builds the game when its source changes.

mod build;
mod cargo;
mod games;
mod process;
mod screen;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use safi_editor::live::Diagnostic;

use self::build::{Build, Recipe};
use self::games::Games;
use self::process::Executable;
use self::screen::Screen;
use self::sources::Sources;
use super::protocol::FromGame;
use crate::app::Settings;
use crate::signals::Signals;
use crate::{Result, RunOptions};

/// A build starts when the source has been left alone for this long.
const QUIET: Duration = Duration::from_millis(15);
/// The window's events are looked at this often.
const POLL: Duration = Duration::from_millis(4);

/// What the host's threads tell it. Processes go by their ids.
enum News {
    Saved,
    /// It is new among the source.
    Folder(PathBuf),
    Built(u32, Vec<Diagnostic>),
    Said(u32, FromGame),
    Gone(u32),
}

struct Host {
    screen: Screen,
    games: Games,
    recipe: Recipe,
    sources: Sources,
    build: Option<Build>,
    /// When a file was last saved, and whether a build has begun since.
    saved: Option<(Instant, bool)>,
    news: (Sender<News>, Receiver<News>),
}

/// Returns when the game is over.
pub(super) fn run(mut settings: Settings, options: &RunOptions, signals: &Signals) -> Result<()> {
    settings.gpu.start();
    let program = std::env::current_exe()?;
    let recipe = Recipe::new(&program, options.live_build.as_deref())?;
    let news = mpsc::channel();
    let sources = Sources::watch(&recipe.folders()?, &program, news.0.clone())?;
    let screen = Screen::open(&mut settings, options)?;
    Executable::remove_stale_copies(&program);
    let games = Games::start(program.clone(), &screen)?;
    let _moved = cfg!(windows).then(|| make_way(&program, &recipe));
    let mut host = Host {
        screen,
        games,
        recipe,
        sources,
        build: None,
        saved: None,
        news,
    };
    loop {
        host.screen.poll()?;
        host.screen.events.destroyed |= signals.received();
        if let Some(outcome) = host.games.advance(&mut host.screen, &host.news.0)? {
            return outcome;
        }
        host.build_if_due();
        let due = host.screen.time_to_frame();
        let first = host
            .news
            .1
            .recv_timeout(if due.is_zero() { POLL } else { due.min(POLL) });
        for news in first
            .into_iter()
            .chain(host.news.1.try_iter())
            .collect::<Vec<_>>()
        {
            host.take(news)?;
        }
    }
}

/// Windows lets nobody write a running executable, but lets it be renamed. A copy takes its place.
fn make_way(program: &Path, recipe: &Recipe) -> Vec<tempfile::TempPath> {
    let twin = match recipe {
        Recipe::Cargo(cargo) => cargo.twin.as_deref(),
        Recipe::Shell(_) => None,
    };
    let move_aside = |file: &Path| -> std::io::Result<_> {
        let aside = process::name_beside(file)?;
        std::fs::rename(file, &aside)?;
        std::fs::copy(&aside, file).map(|_| aside)
    };
    let moved = [program].into_iter().chain(twin).map(move_aside);
    moved
        .filter_map(|moved| {
            moved
                .inspect_err(|error| {
                    tracing::warn!("a build may fail to replace the program: {error}")
                })
                .ok()
        })
        .collect()
}

impl Host {
    fn take(&mut self, news: News) -> Result<()> {
        match news {
            News::Folder(folder) if !self.sources.add(&folder) => {}
            News::Saved | News::Folder(_) => {
                (self.build, self.saved) = (None, Some((Instant::now(), false)));
                self.games.set_building(true);
            }
            News::Built(id, errors) => {
                if let Some(mut build) = self.build.take_if(|build| build.id() == id) {
                    self.games.set_building(false);
                    match build.has_succeeded()? {
                        true => self
                            .games
                            .offer(self.saved.map(|saved| saved.0), &self.screen),
                        false => self.games.refuse("The code does not compile", errors),
                    }
                }
            }
            News::Said(id, message) => self.games.hear(id, message, &mut self.screen),
            News::Gone(id) => self.games.bury(id, &self.screen),
        }
        Ok(())
    }

    fn build_if_due(&mut self) {
        let Some((_, has_begun)) = self
            .saved
            .as_mut()
            .filter(|saved| !saved.1 && saved.0.elapsed() >= QUIET)
        else {
            return;
        };
        *has_begun = true;
        match Build::start(&self.recipe, self.news.0.clone()) {
            Ok(build) => self.build = Some(build),
            Err(error) => {
                self.games.set_building(false);
                self.games.refuse(
                    "The build cannot be started",
                    vec![Diagnostic {
                        place: None,
                        text: error.to_string(),
                    }],
                );
            }
        }
    }
}
