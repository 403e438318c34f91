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
    /// A source file.
    Touched(PathBuf),
    /// It is new among the source.
    Folder(PathBuf),
    Said(u32, FromGame),
    Gone(u32),
}

struct Host {
    screen: Screen,
    games: Games,
    recipe: Recipe,
    sources: Sources,
    /// With the time of the save that it is for.
    build: Option<(Build, Instant)>,
    /// When a source file was last touched.
    touched: Instant,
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
        touched: Instant::now(),
        news,
    };
    loop {
        let due = host.screen.time_to_frame(false);
        let first = host
            .news
            .1
            .recv_timeout(if due.is_zero() { POLL } else { due.min(POLL) });
        // This may hold the thread up, and a game's answer meanwhile must not go unseen.
        host.screen.poll()?;
        host.screen.events.destroyed |= signals.received();
        for news in first
            .into_iter()
            .chain(host.news.1.try_iter())
            .collect::<Vec<_>>()
        {
            host.take(news);
        }
        host.follow_build();
        if let Some(outcome) = host.games.advance(&mut host.screen, &host.news.0)? {
            return outcome;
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
        let aside = process::make_beside(file, |aside| std::fs::rename(file, aside))?;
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
    fn take(&mut self, news: News) {
        match news {
            News::Touched(file) => _ = self.sources.touched.insert(file),
            News::Folder(folder) => self.sources.add(&folder),
            News::Said(id, message) => return self.games.hear(id, message, &mut self.screen),
            News::Gone(id) => return self.games.bury(id, &self.screen),
        }
        self.touched = Instant::now();
    }

    fn follow_build(&mut self) {
        if self.touched.elapsed() >= QUIET && self.sources.have_changed() {
            // The old one must be gone first, or the new would wait for its locks.
            self.build = None;
            match Build::start(&self.recipe) {
                Ok(build) => self.build = Some((build, self.touched)),
                Err(error) => self.games.refuse(
                    "The build cannot be started",
                    vec![Diagnostic {
                        place: None,
                        text: error.to_string(),
                    }],
                ),
            }
        }
        if let Some((build, saved)) = &mut self.build
            && let Some(outcome) = build.outcome()
        {
            match outcome {
                Ok(()) => self.games.offer(*saved, &self.screen),
                Err(errors) => self.games.refuse("The code does not compile", errors),
            }
            self.build = None;
        }
        self.games.set_building(self.build.is_some());
    }
}
