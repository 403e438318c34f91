//! The game's processes: the one that is shown, and the one that is to take over from it.
//!
//! A successor starts while the old game plays on. When it is ready the old one freezes, the
//! successor resumes from the archive, and with its first picture it replaces the old one. Until then
//! any failure of the successor only lets the old game go on.

mod failures;
mod notices;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use safi_editor::live::{Activity, Diagnostic, LiveStatus};
use safi_timeline::live::{Archive, Note};

use super::News;
use super::process::{Executable, Process, stamp};
use super::screen::Screen;
use crate::live::protocol::{FromGame, Handover, Shown, ToGame, Welcome};
use crate::{Error, Result};

/// A successor that has not drawn by then is given up.
const START_LIMIT: Duration = Duration::from_secs(60);
/// How long a game that is over gets to write its files.
const WIND_UP: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Idle,
    /// It was asked for a frame then.
    Drawing(Instant),
    Freezing(Instant),
    Frozen,
}

struct Current {
    process: Process,
    turn: Turn,
    /// When it took over, if that was after a crash.
    recovered: Option<Instant>,
    /// The status that it was last sent.
    told: Option<LiveStatus>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Fresh,
    /// With the time at which the source was saved.
    Reload(Instant),
    Recovery,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Ready,
    /// It has been asked for its first frame.
    Resuming(Instant),
}

struct Successor {
    process: Process,
    purpose: Purpose,
    stage: Stage,
    /// They reach the archive only if it takes over.
    notes: Vec<Note>,
    reset: (Vec<String>, bool),
}

pub(super) struct Games {
    program: PathBuf,
    current: Option<Current>,
    successor: Option<Successor>,
    /// The build that ran before the current one.
    earlier: Option<Rc<Executable>>,
    /// The newest, whether or not it runs.
    latest: Rc<Executable>,
    archive: Archive,
    memory: Option<String>,
    scene: Option<String>,
    status: LiveStatus,
    is_building: bool,
    /// Whether the latest source has failed to build, whatever becomes of an earlier build.
    is_broken: bool,
    /// The build that last drew.
    shown: Option<Rc<Executable>>,
    /// A reload's start, until its picture has been presented.
    reloading_since: Option<Instant>,
    outcome: Option<Result<()>>,
}

fn plain(text: String) -> Vec<Diagnostic> {
    vec![Diagnostic { place: None, text }]
}

impl Games {
    pub(super) fn start(program: PathBuf, screen: &Screen) -> Result<Self> {
        let mut games = Self {
            latest: Executable::copy(&program)?,
            program,
            current: None,
            successor: None,
            earlier: None,
            archive: Archive::default(),
            memory: None,
            scene: None,
            status: LiveStatus::default(),
            is_building: false,
            is_broken: false,
            shown: None,
            reloading_since: None,
            outcome: None,
        };
        games.launch(games.latest.clone(), Purpose::Fresh, screen);
        Ok(games)
    }

    fn launch(&mut self, executable: Rc<Executable>, purpose: Purpose, screen: &Screen) {
        let purpose = match purpose {
            Purpose::Recovery if self.archive.is_empty() => return,
            Purpose::Reload(_) if self.archive.is_empty() && self.current.is_none() => {
                Purpose::Fresh
            }
            other => other,
        };
        let is_successor = purpose != Purpose::Fresh;
        let welcome = Welcome {
            window: screen.state(),
            is_successor,
            scene: self.scene.clone().filter(|_| is_successor),
        };
        self.successor = None;
        match Process::start(executable, &self.program, welcome) {
            Ok(process) => {
                self.successor = Some(Successor {
                    process,
                    purpose,
                    stage: Stage::Starting,
                    notes: Vec::new(),
                    reset: Default::default(),
                })
            }
            Err(error) if purpose == Purpose::Recovery => self.fall_back(error.to_string(), screen),
            Err(error) => self.give_up("The game cannot be started", error.to_string(), screen),
        }
    }

    pub(super) fn set_building(&mut self, on: bool) {
        self.is_building = on;
    }

    /// Takes a build that has succeeded.
    pub(super) fn offer(&mut self, saved: Instant, screen: &Screen) {
        self.is_broken = false;
        let is_running = |current: &Current| {
            stamp(&self.program).is_ok_and(|now| now == current.process.executable.stamp)
        };
        if self.current.as_ref().is_some_and(is_running) && !self.is_hanging() {
            self.status.problem = None;
            return;
        }
        match Executable::copy(&self.program) {
            Ok(executable) => {
                self.latest = executable.clone();
                self.launch(executable, Purpose::Reload(saved), screen);
            }
            Err(error) => self.refuse("The build left no program", plain(error.to_string())),
        }
    }

    pub(super) fn hear(&mut self, id: u32, message: FromGame, screen: &mut Screen) {
        if let Some(next) = self
            .successor
            .as_mut()
            .filter(|next| next.process.id() == id)
        {
            match message {
                FromGame::Ready { scene } => {
                    next.stage = Stage::Ready;
                    if next.purpose == Purpose::Fresh {
                        self.scene = scene;
                    }
                }
                FromGame::Resumed {
                    reset,
                    spawns_differ,
                } => next.reset = (reset, spawns_differ),
                FromGame::Note(note) => next.notes.push(note),
                FromGame::Failed(cause) => next.process.failure = Some(cause),
                FromGame::Shown(shown) => self.promote(*shown, screen),
                _ => {}
            }
            return;
        }
        let Some(current) = self
            .current
            .as_mut()
            .filter(|current| current.process.id() == id)
        else {
            return;
        };
        match message {
            FromGame::Shown(shown) => {
                (current.turn, current.process.failure) = (Turn::Idle, None);
                screen.take(*shown);
            }
            FromGame::Note(note) => self.archive.add(note),
            FromGame::Memory(memory) => self.memory = Some(memory),
            FromGame::Frozen(outcome) => {
                current.turn = Turn::Frozen;
                if let Err(cause) = outcome {
                    self.successor = None;
                    self.report(
                        "The running game cannot be carried over",
                        "The old code goes on. Ctrl+R starts the new code afresh.",
                        plain(cause),
                    );
                }
            }
            FromGame::Restart => {
                // The archive stays until the restart has drawn, in case that fails.
                self.current = None;
                self.launch(self.latest.clone(), Purpose::Fresh, screen);
            }
            FromGame::Failed(cause) => current.process.failure = Some(cause),
            FromGame::Over => self.outcome = Some(wind_up(&mut current.process)),
            FromGame::Ready { .. } | FromGame::Resumed { .. } => {}
        }
    }

    fn promote(&mut self, shown: Shown, screen: &mut Screen) {
        let Some(Successor {
            process,
            purpose,
            notes,
            reset,
            ..
        }) = self.successor.take()
        else {
            return;
        };
        self.shown = Some(process.executable.clone());
        if purpose == Purpose::Fresh {
            (self.archive, self.memory) = Default::default();
        }
        notes.into_iter().for_each(|note| self.archive.add(note));
        reset
            .0
            .iter()
            .for_each(|what| tracing::warn!("the reload reset or dropped {what}"));
        (self.status.reset, self.status.spawns_differ) = reset;
        if purpose != Purpose::Recovery && !self.is_broken {
            (self.status.problem, self.status.activity) = (None, Activity::Watching);
        }
        if let Purpose::Reload(saved) = purpose {
            self.reloading_since = Some(saved);
        }
        let recovered = (purpose == Purpose::Recovery).then(Instant::now);
        let old = self.current.replace(Current {
            process,
            turn: Turn::Idle,
            recovered,
            told: None,
        });
        self.earlier = old
            .map(|old| old.process.executable.clone())
            .or(self.earlier.take());
        screen.take(shown);
        screen.events.stalled = true;
    }

    /// Asks each process for what is due, and presents. Gives the outcome once the game is over.
    pub(super) fn advance(
        &mut self,
        screen: &mut Screen,
        news: &Sender<News>,
    ) -> Result<Option<Result<()>>> {
        if self.outcome.is_some() {
            return Ok(self.outcome.take());
        }
        let is_abandoned = self.current.is_none()
            && (self.successor.is_none() || self.shown.is_none() || screen.events.destroyed);
        if is_abandoned && (screen.events.close_requested || screen.events.destroyed)
            || screen.events.destroyed && self.is_hanging()
        {
            return Ok(Some(Ok(())));
        }
        if screen.events.destroyed {
            self.successor = None;
        }
        self.advance_successor(screen, news)?;
        self.advance_current(screen)?;
        let notice = self.notice();
        // Closing the window must still ask about unsaved work, and only a game that answers can.
        if screen.show(notice.as_ref())? || screen.events.close_requested && self.is_hanging() {
            self.interrupt(screen);
        }
        if let Some(saved) = self.reloading_since.take() {
            let seconds = saved.elapsed().as_secs_f32();
            tracing::info!("reloaded in {seconds:.2} s");
            self.status.activity = Activity::Reloaded(seconds);
        }
        Ok(None)
    }

    fn advance_successor(&mut self, screen: &mut Screen, news: &Sender<News>) -> Result<()> {
        let is_hanging = self.is_hanging();
        let Some(next) = &mut self.successor else {
            return Ok(());
        };
        next.process.admit(news)?;
        if next.process.started.elapsed() > START_LIMIT && self.shown.is_some() && !is_hanging {
            self.interrupt(screen);
            return Ok(());
        }
        if next.stage != Stage::Ready {
            return Ok(());
        }
        self.current.take_if(|_| is_hanging);
        match &mut self.current {
            Some(current) if current.turn == Turn::Idle => {
                current.turn = Turn::Freezing(Instant::now());
                return Ok(current.process.send(&ToGame::Freeze)?);
            }
            Some(current) if current.turn != Turn::Frozen => return Ok(()),
            _ => {}
        }
        let handover = Handover {
            archive: &self.archive,
            memory: self.memory.clone(),
            after_crash: self.current.is_none(),
            was_recovered: self
                .current
                .as_ref()
                .is_some_and(|current| current.recovered.is_some()),
        };
        next.process.send(&ToGame::Begin(
            (next.purpose != Purpose::Fresh).then(|| Box::new(handover)),
        ))?;
        next.process.send(&ToGame::Status(LiveStatus::default()))?;
        next.stage = Stage::Resuming(Instant::now());
        Ok(next.process.send(&screen.ask(false))?)
    }

    fn advance_current(&mut self, screen: &mut Screen) -> Result<()> {
        let Some(current) = &mut self.current else {
            return Ok(());
        };
        let stage = self.successor.as_ref().map(|next| next.stage);
        if current.turn == Turn::Frozen && stage.is_none_or(|stage| stage == Stage::Starting) {
            (current.turn, screen.events.stalled) = (Turn::Idle, true);
        }
        let spares = (self.is_building || stage.is_some())
            && current
                .told
                .as_ref()
                .is_some_and(|told| told.activity == Activity::Building);
        if current.turn != Turn::Idle || !screen.time_to_frame(spares).is_zero() {
            return Ok(());
        }
        let activity = if self.is_building || stage.is_some() {
            Activity::Building
        } else {
            self.status.activity
        };
        let status = LiveStatus {
            activity,
            ..self.status.clone()
        };
        if current.told.as_ref() != Some(&status) {
            current
                .process
                .send(&ToGame::Status(current.told.insert(status).clone()))?;
        }
        current.turn = Turn::Drawing(Instant::now());
        Ok(current.process.send(&screen.ask(true))?)
    }
}

/// Waits for a game that is over, and gives its result.
fn wind_up(process: &mut Process) -> Result<()> {
    match process.end(WIND_UP)? {
        status if status.success() => Ok(()),
        status => Err(Error::Other(format!("the game ended with {status}").into())),
    }
}
