//! The run options that every program built on Safi takes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Styles};
use safi_core::glam::UVec2;

use crate::{Error, KeyPress, Result};

// Every build has the same options, even one that cannot play online.
const MAX_SEATS: u8 = 8;
const MAX_INPUT_DELAY: u32 = 30;
#[cfg(feature = "online")]
const _: () = assert!(
    MAX_SEATS == safi_net::limits::PLAYERS && MAX_INPUT_DELAY == safi_net::limits::INPUT_DELAY
);

const MODELS: &[&str] = &[".gltf", ".glb"];
const INPUTS: &[&str] = &[".gltf", ".glb", ".scene.json"];
const MAX_SIDE: u32 = 16_384;
const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.001..=1_000_000.0;

/// The ids of the options that are newer than release 0.1.0, whose names a game may have taken.
const LATER_OPTIONS: [&str; 19] = [
    "safi-quality",
    "safi-save-game",
    "safi-load-game",
    "safi-inputs-only",
    "safi-ignore",
    "safi-watch",
    "safi-watch-json",
    "safi-live",
    "safi-live-build",
    "safi-host",
    "safi-invite",
    "safi-join",
    "safi-spectate",
    "safi-name",
    "safi-seats",
    "safi-input-delay",
    "safi-lag",
    "safi-loss",
    "safi-sync-test",
];

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

/// How one run of an app goes. [`App::run`](crate::App::run) reads these from the command line.
///
/// A program with options of its own puts this in its `clap` parser with `#[command(flatten)]`,
/// and calls [`App::run_with`](crate::App::run_with). If it has a name that Safi took after release
/// 0.1.0, such as `--watch`, it keeps that, and Safi's becomes `--safi-watch`.
#[derive(clap::Parser, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None, styles = STYLES, next_help_heading = "Run options", defer(give_way))]
#[non_exhaustive]
pub struct RunOptions {
    /// Run with no window and no sleeping
    #[arg(long)]
    pub headless: bool,
    /// Quit after N frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Make each frame last 1/R s, whatever the wall clock says (headless: 60)
    #[arg(long, value_name = "R", value_parser = parse_fps, allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// Show at most R frames a second in the window
    #[arg(long, value_name = "R", value_parser = parse_fps, allow_negative_numbers = true)]
    pub max_fps: Option<f64>,
    /// Start in Play
    #[arg(long)]
    pub play: bool,
    /// Tap a key in frame N, counted from 1, as in F1@30, or hold one, as in W@10..70; may be repeated
    #[arg(long = "key", value_name = "KEY@N")]
    pub keys: Vec<KeyPress>,
    /// Size of the window or the picture, in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// The picture's preset, whatever the game has chosen: low, medium or high
    #[arg(id = "safi-quality", long = "quality", value_name = "PRESET")]
    pub quality: Option<safi_assets::Quality>,
    /// Save the last frame as a PNG; headless, the viewport alone
    #[arg(long, value_name = "F.png")]
    pub screenshot: Option<PathBuf>,
    /// On exit, write the mode, time, checksum and entities as JSON
    #[arg(long, value_name = "F.json")]
    pub state: Option<PathBuf>,
    /// On exit, write the authored scene
    #[arg(long, value_name = "F")]
    pub save: Option<PathBuf>,
    /// On exit, save the game: in a file if this has a dot or a slash, or else in a slot
    #[arg(id = "safi-save-game", long = "save-game", value_name = "F|SLOT")]
    pub save_game: Option<PathBuf>,
    /// Start from a saved game
    #[arg(
        id = "safi-load-game",
        long = "load-game",
        value_name = "F|SLOT",
        conflicts_with = "replay"
    )]
    pub load_game: Option<PathBuf>,
    /// Write a recording of the run as it goes
    #[arg(long, value_name = "F")]
    pub record: Option<PathBuf>,
    /// Record every value too, so that a replay that differs names the entity and the field
    #[arg(long, requires = "record")]
    pub record_state: bool,
    /// Play a recording and verify it; exit with 1 if it differs
    #[arg(long, value_name = "F")]
    pub replay: Option<PathBuf>,
    /// Replay at full speed, then go on live, even after a difference
    #[arg(long, requires = "replay")]
    pub resume: bool,
    /// Replay the input and verify nothing; with only --record, write no checksums
    #[arg(
        id = "safi-inputs-only",
        long = "inputs-only",
        conflicts_with = "record_state"
    )]
    pub inputs_only: bool,
    /// Let these components differ in the replay, as in Color,Material
    #[arg(
        id = "safi-ignore",
        long = "ignore",
        value_name = "NAMES",
        value_delimiter = ',',
        requires = "replay"
    )]
    pub ignore: Vec<String>,
    /// Print each change of a field in the replay, as in Player/Transform.position.y; may be repeated
    #[arg(id = "safi-watch", long = "watch", value_name = "NAME/Component.field", requires = "replay", conflicts_with_all = ["check_determinism", "resume"])]
    pub watch: Vec<String>,
    /// Print those changes as JSON, one to a line
    #[arg(id = "safi-watch-json", long = "watch-json", requires = "safi-watch")]
    pub watch_json: bool,
    /// Rebuild the game and swap it in whenever its source changes
    #[arg(id = "safi-live", long = "live", conflicts_with_all = ["headless", "record", "safi-watch"])]
    pub live: bool,
    /// The shell command that rebuilds it, if that is not Cargo's
    #[arg(
        id = "safi-live-build",
        long = "live-build",
        value_name = "COMMAND",
        requires = "safi-live"
    )]
    pub live_build: Option<String>,
    /// Host a match: at a port on loopback, at an address with a port, or on a relay
    #[arg(
        id = "safi-host",
        long = "host",
        value_name = "ADDRESS",
        conflicts_with = "safi-join"
    )]
    pub host: Option<String>,
    /// Write the text that others join with, and keep it out of the log
    #[arg(id = "safi-invite", long = "invite", value_name = "F")]
    pub invite: Option<PathBuf>,
    /// Join a match, by its invite or a file that holds that
    #[arg(id = "safi-join", long = "join", value_name = "INVITE")]
    pub join: Option<String>,
    /// Watch the match, and do not play
    #[arg(id = "safi-spectate", long = "spectate", conflicts_with = "safi-seats")]
    pub spectate: bool,
    /// What the others in the match call you
    #[arg(id = "safi-name", long = "name", value_name = "NAME")]
    pub name: Option<String>,
    /// How many play at this machine besides further gamepads (1; a headless host: 0)
    #[arg(id = "safi-seats", long = "seats", value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_SEATS)))]
    pub seats: Option<u8>,
    /// Hold your input back by N steps, for shorter rollbacks
    #[arg(id = "safi-input-delay", long = "input-delay", value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_INPUT_DELAY)))]
    pub input_delay: Option<u32>,
    /// Simulate a bad network: add this round trip
    #[arg(id = "safi-lag", long = "lag", value_name = "MS", value_parser = clap::value_parser!(u32).range(..=5000))]
    pub lag: Option<u32>,
    /// Simulate a bad network: lose this share of packets each way
    #[arg(id = "safi-loss", long = "loss", value_name = "PERCENT", value_parser = parse_percent)]
    pub loss: Option<f32>,
    /// Run every frame on a saved and loaded copy too, and fail at the first difference
    #[arg(id = "safi-sync-test", long = "sync-test")]
    pub sync_test: bool,
    /// Run every frame twice, and name the first system that gives two results
    #[arg(long)]
    pub check_determinism: bool,
    /// Print the systems in running order and exit
    #[arg(long)]
    pub schedule: bool,
    /// Write each system's timings in Chrome's trace format
    #[arg(long, value_name = "F.json")]
    pub trace: Option<PathBuf>,
}

impl RunOptions {
    /// The options of this process. `--help` or a wrong command line ends it, the latter with
    /// exit code 2.
    pub fn from_env() -> Self {
        safi_host::console::attach();
        let options = <Self as clap::Parser>::parse_from(safi_host::command_line());
        if let Err(error) = options.check() {
            error.report();
            std::process::exit(error.exit_code().into());
        }
        options
    }

    /// Reads a command line, whose first word is the program's name.
    ///
    /// ```
    /// let options = safi::RunOptions::from_args(["game", "--headless", "--frames", "60"])?;
    /// assert_eq!(options.frames, Some(60));
    /// # Ok::<(), safi::Error>(())
    /// ```
    pub fn from_args(words: impl IntoIterator<Item: Into<OsString> + Clone>) -> Result<Self> {
        <Self as clap::Parser>::try_parse_from(words).map_err(|error| match error.use_stderr() {
            true => {
                let text = error.to_string();
                Error::Usage(text.trim_start_matches("error: ").trim_end().into())
            }
            false => Error::Help(error.to_string()),
        })
    }

    /// Replaces the names of slots by their files.
    pub(crate) fn find_slots(&mut self, folder: &safi_save::DataFolder) -> Result<()> {
        let named = [
            ("--save-game", &mut self.save_game),
            ("--load-game", &mut self.load_game),
        ];
        for (option, path) in named {
            let is_slot = |name: &&str| !name.contains(['.', '/', '\\']);
            let Some(slot) = path.as_deref().and_then(Path::to_str).filter(is_slot) else {
                continue;
            };
            let file = folder
                .slot_path(slot)
                .map_err(|why| Error::Usage(format!("{option}: {why}")))?;
            if let Some(saves) = file.parent().filter(|_| option == "--save-game") {
                safi_host::fs::create_dir_all(saves).map_err(Error::write(saves))?;
            }
            *path = Some(file);
        }
        Ok(())
    }

    pub(crate) fn needs_gpu(&self) -> bool {
        !self.schedule && (!self.headless || self.screenshot.is_some())
    }

    /// Refuses what cannot be meant. Code can set values that the command line would not take.
    pub(crate) fn check(&self) -> Result<()> {
        let wrong = |option, why| Error::Usage(format!("{option}: {why}"));
        if let Some(fps) = self.fps {
            check_fps(fps).map_err(|why| wrong("--fps", why))?;
        }
        if let Some(fps) = self.max_fps {
            check_fps(fps).map_err(|why| wrong("--max-fps", why))?;
        }
        // `safi --state fox.glb` means to open the model, and would write over it.
        let outputs = [
            ("--screenshot", &self.screenshot, INPUTS),
            ("--state", &self.state, INPUTS),
            ("--trace", &self.trace, INPUTS),
            ("--record", &self.record, INPUTS),
            ("--save-game", &self.save_game, INPUTS),
            ("--invite", &self.invite, INPUTS),
            ("--save", &self.save, MODELS),
        ];
        for (option, path, endings) in outputs {
            let name = path.as_deref().unwrap_or(Path::new("")).to_string_lossy();
            if endings
                .iter()
                .any(|ending| name.to_lowercase().ends_with(ending))
            {
                return Err(wrong(
                    option,
                    format!("name the file to write; {name} is one to open"),
                ));
            }
        }
        if self.inputs_only && self.record.is_none() && self.replay.is_none() {
            return Err(wrong(
                "--inputs-only",
                "it needs --record or --replay".into(),
            ));
        }
        if self.live && (self.headless || self.record.is_some()) {
            return Err(wrong(
                "--live",
                "it needs a window, and cannot be recorded".into(),
            ));
        }
        self.check_match().map_err(Error::Usage)?;
        let ending = self.screenshot.as_deref().and_then(Path::extension);
        if ending.is_some_and(|ending| !ending.eq_ignore_ascii_case("png")) {
            return Err(wrong(
                "--screenshot",
                "it is a PNG, so end its name in .png".into(),
            ));
        }
        if let Some(size) = self.size {
            check_size(size).map_err(|why| wrong("--size", why))?;
        }
        Ok(())
    }
}

impl RunOptions {
    /// Whether the run is a match from its start.
    pub(crate) fn is_match(&self) -> bool {
        self.host.is_some() || self.join.is_some()
    }

    fn check_match(&self) -> Result<(), String> {
        let first_given =
            |all: &[(&'static str, bool)]| all.iter().find(|one| one.1).map(|one| one.0);
        let offline = [
            ("--replay", self.replay.is_some()),
            ("--live", self.live),
            ("--check-determinism", self.check_determinism),
            ("--sync-test", self.sync_test),
            ("--record-state", self.record_state),
            ("--inputs-only", self.inputs_only),
        ];
        let online = [
            ("--spectate", self.spectate),
            ("--name", self.name.is_some()),
            ("--seats", self.seats.is_some()),
            ("--input-delay", self.input_delay.is_some()),
        ];
        match (self.is_match(), first_given(&offline), first_given(&online)) {
            (true, Some(option), _) => Err(format!("{option}: it does not work in a match")),
            (false, _, Some(option)) => Err(format!("{option}: it needs --host or --join")),
            _ if self.join.is_some() && self.invite.is_some() => {
                Err("--invite: only a host writes one".into())
            }
            _ => Ok(()),
        }
    }
}

fn parse_percent(text: &str) -> Result<f32, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("give a number from 0 to 100")
}

/// Runs when a parser has all of its options.
fn give_way(command: clap::Command) -> clap::Command {
    LATER_OPTIONS.into_iter().fold(command, |command, id| {
        let is_named = |option: &&clap::Arg| option.get_long() == id.strip_prefix("safi-");
        match command.get_arguments().filter(is_named).count() > 1 {
            true => command.mut_arg(id, |option| option.long(id)),
            false => command,
        }
    })
}

fn parse_fps(text: &str) -> Result<f64, String> {
    check_fps(text.parse().unwrap_or(f64::NAN))
}

pub(crate) fn check_fps(fps: f64) -> Result<f64, String> {
    let (least, most) = FPS_RANGE.into_inner();
    match FPS_RANGE.contains(&fps) {
        true => Ok(fps),
        false => Err(format!("give a number from {least} to {most}")),
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    check_size(size.ok_or("write a width and a height, such as 1280x720")?)
}

pub(crate) fn check_size(size: UVec2) -> Result<UVec2, String> {
    match size.min_element() > 0 && size.max_element() <= MAX_SIDE {
        true => Ok(size),
        false => Err(format!("each side must be from 1 to {MAX_SIDE} pixels")),
    }
}
