//! A match in the program's loop. While there is one, it ticks the engine in place of the timeline.

use std::path::{Path, PathBuf};
use std::time::Duration;

use safi_core::{Edit, Frame};
use safi_host::fs;
use safi_net::{
    Conditions, Ending, Match, MatchError, MatchOptions, Network, Online, Request, Setup,
};
use safi_save::DataFolder;
use safi_scene::RecordingStart;

use super::Game;
use crate::{Error, Result, RunOptions};

/// What `Hud::quit` sends. It ends this machine's program, and not everyone's.
const QUIT: &str = "safi/ui/quit";
/// A page stores each change to its data folder, so a match is recorded here and offered at its end.
const WEB_RECORDING: [&str; 2] = ["temporary/match.rec", "match.rec"];
/// A file that is longer holds no invite.
const INVITE_FILE_BYTES: u64 = 4096;

pub(crate) struct Matches {
    network: Network,
    version: String,
    start: RecordingStart,
    current: Option<Match>,
    /// What the command line asks for. It waits for the first frame, in which the game is set up.
    first: Option<Request>,
    /// Whether the current match is that one.
    is_the_run: bool,
    has_run: bool,
    has_told_invite: bool,
}

impl Matches {
    pub(super) fn new(
        network: Network,
        version: String,
        start: RecordingStart,
        options: &RunOptions,
    ) -> Result<Self> {
        if options.lag.is_some() || options.loss.is_some() {
            let lag = Duration::from_millis(options.lag.unwrap_or(0).into());
            network.set_conditions(Conditions::new(lag, options.loss.unwrap_or(0.0) / 100.0));
        }
        let plays = !(options.spectate || options.headless && options.host.is_some());
        let own = MatchOptions::named(options.name.clone().unwrap_or_default())
            .with_seats(options.seats.unwrap_or(plays.into()))
            .with_input_delay(options.input_delay.unwrap_or(0));
        let first = match (&options.host, &options.join) {
            (Some(address), _) => Some(Request::Host(read_invite("--host", address)?, own)),
            (_, Some(invite)) => Some(Request::Join(read_invite("--join", invite)?, own)),
            _ => None,
        };
        Ok(Self {
            network,
            version,
            start,
            current: None,
            first,
            is_the_run: false,
            has_run: false,
            has_told_invite: false,
        })
    }

    /// Whether the world is a match's.
    pub(crate) fn is_running(&self) -> bool {
        self.current.as_ref().is_some_and(Match::is_running)
    }

    /// How long a run with no window should rest, to keep to a real match's pace.
    pub(crate) fn rest(&self) -> Option<Duration> {
        self.current.as_ref()?.rest()
    }
}

/// An invite or a relay's address may be in a file, where the list of processes does not show it.
fn read_invite(option: &str, given: &str) -> Result<String> {
    let is_address = option == "--host" && !fs::exists(Path::new(given));
    if is_address
        || given.trim().starts_with("safi:")
        || given.starts_with("safi-relay:")
        || given.parse::<u16>().is_ok()
    {
        return Ok(given.to_owned());
    }
    let bytes = fs::size(Path::new(given)).and_then(|size| match size {
        ..=INVITE_FILE_BYTES => fs::read(given),
        _ => Err(std::io::Error::other("it is too long to hold one")),
    });
    let refuse = |cause| {
        Error::Usage(format!(
            "{option}: {given} is no invite, and cannot be read as a file: {cause}"
        ))
    };
    Ok(String::from_utf8_lossy(&bytes.map_err(refuse)?).into())
}

impl Game {
    /// Carries out what the last frame has asked for. Only the command line's failure ends the run.
    pub(super) fn take_match_requests(&mut self) -> Result<()> {
        let asked = Online::of(self.engine.world()).take_requests();
        if !self.timeline.is_live() {
            return Ok(());
        }
        if let Some(request) = self.matches.first.take_if(|_| self.frames_run > 0) {
            self.matches.is_the_run = true;
            self.request(request)?;
        }
        for request in asked {
            if let Err(error) = self.request(request) {
                tracing::error!("{error}");
                (self.engine.world_mut().init_singleton::<Online>()).end(Some(error.to_string()));
            }
        }
        Ok(())
    }

    pub(crate) fn request(&mut self, request: Request) -> Result<()> {
        let (text, options, begin): (_, _, fn(_, _, _, _) -> _) = match &request {
            Request::Leave => return self.end_match(None),
            Request::Say(text) => {
                self.matches
                    .current
                    .iter_mut()
                    .for_each(|current| current.say(text));
                return Ok(());
            }
            Request::Host(address, options) => (address.as_str(), options.clone(), Match::host),
            Request::Join(invite, options) => (invite.as_str(), options.clone(), Match::join),
        };
        self.end_match(None)?;
        let folder = self
            .engine
            .world()
            .singleton::<DataFolder>()
            .and_then(|own| own.path().ok());
        let named = self
            .options
            .record
            .clone()
            .filter(|_| self.matches.is_the_run);
        let setup = Setup {
            network: self.matches.network.clone(),
            version: self.matches.version.clone(),
            start: self.matches.start.clone(),
            record: named.or_else(|| safi_host::IS_WEB.then(|| PathBuf::from(WEB_RECORDING[0]))),
            folder: folder.map(|folder| folder.join("matches")),
        };
        self.matches.current = Some(begin(&mut self.engine, text, options, setup)?);
        (self.matches.has_run, self.matches.has_told_invite) = (false, false);
        self.tell_invite()
    }

    fn tell_invite(&mut self) -> Result<()> {
        let is_new = !self.matches.has_told_invite
            && self.matches.current.as_ref().is_some_and(Match::is_host);
        let Some(invite) = Online::of(self.engine.world()).invite().filter(|_| is_new) else {
            return Ok(());
        };
        self.matches.has_told_invite = true;
        match &self.options.invite {
            Some(path) => {
                fs::write_private(path, format!("{invite}\n").as_bytes())
                    .map_err(Error::write(path))?;
                tracing::info!("hosting; others join with --join {}", path.display());
            }
            None => tracing::info!("hosting; others join with --join {invite}"),
        }
        Ok(())
    }

    /// Gives a match the frame. If there is none, or it has ended, the timeline is to run that.
    pub(super) fn tick_match(
        &mut self,
        frame: &mut Frame,
    ) -> Result<Option<safi_core::Result<()>>> {
        let is_stopped = |current: &Match| current.is_host() && frame.edits.contains(&Edit::Stop);
        if self.matches.current.as_ref().is_some_and(is_stopped) {
            self.end_match(None)?;
            frame.input.splice(..0, self.next.input.drain(..));
        }
        let Some(current) = &mut self.matches.current else {
            return Ok(None);
        };
        if current.is_running() {
            let quits = frame.edits.extract_if(
                ..,
                |edit| matches!(edit, Edit::Custom { kind, .. } if kind == QUIT),
            );
            self.closed |= quits.count() > 0;
        }
        let ran = match current.advance(&mut self.engine, frame) {
            Ok(ran) if current.is_running() => ran,
            Ok(_) => return Ok(None),
            Err(ending) => {
                let was_running = current.is_running();
                self.end_match(Some(ending))?;
                return Ok((was_running || self.closed).then_some(Ok(())));
            }
        };
        if !std::mem::replace(&mut self.matches.has_run, true) {
            if self.timeline.recorder_mut().is_some() {
                tracing::info!("the run's recording ends here, since a match has one of its own");
            }
            self.timeline.stand_aside()?;
        }
        (self
            .engine
            .world_mut()
            .init_singleton::<safi_assets::DrawList>())
        .begin_picture();
        let drawn = current.draw(&mut self.engine, frame.dt);
        self.tell_invite()?;
        Ok(Some(ran.and(drawn)))
    }

    /// With no `ending`, this machine has chosen to.
    fn end_match(&mut self, ending: Option<Ending>) -> Result<()> {
        let Some(current) = self.matches.current.take() else {
            return Ok(());
        };
        // With no window, or without having got in, the command line's match leaves nothing to go back to.
        let is_the_run = std::mem::take(&mut self.matches.is_the_run);
        let is_last =
            is_the_run && ending.is_some() && !(self.host.has_window && current.is_running());
        self.closed |= is_last;
        self.leave(current, !is_last)?;
        let reason = ending.as_ref().map(|ending| ending.reason.clone());
        self.engine
            .world_mut()
            .init_singleton::<Online>()
            .end(reason);
        match ending {
            Some(Ending {
                reason,
                is_failure: true,
            }) if is_last => return Err(MatchError::Connection(reason).into()),
            Some(Ending {
                reason,
                is_failure: true,
            }) => tracing::error!("{reason}"),
            Some(Ending { reason, .. }) => tracing::info!("{reason}"),
            None => {}
        }
        Ok(())
    }

    fn leave(&mut self, current: Match, goes_on: bool) -> Result<()> {
        self.next
            .input
            .splice(..0, current.end(&mut self.engine, goes_on)?);
        if safi_host::IS_WEB {
            _ = fs::rename(WEB_RECORDING[0], WEB_RECORDING[1]);
        }
        Ok(())
    }

    /// For the end of the program.
    pub(super) fn finish_match(&mut self) -> Result<()> {
        (self.matches.current.take()).map_or(Ok(()), |current| self.leave(current, false))
    }

    /// Whether gameplay has quit. On a client that may be a wrong guess, so it waits for the host.
    pub(super) fn has_quit(&self) -> bool {
        let is_client =
            (self.matches.current.as_ref()).is_some_and(|own| own.is_running() && !own.is_host());
        self.engine.quit_requested() && !self.timeline.is_looking_back() && !is_client
    }
}
