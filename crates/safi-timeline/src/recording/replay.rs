//! Reading a recording, and comparing a run with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use safi_core::{Engine, Frame};
use safi_store::{Disk, FileSource};

use super::chunk::{Chunks, Flaw};
use super::record::{Bytes, CHECK, Decoder, Header, Record};
use super::simulation;
use super::start::Asset;
use super::{Check, CheckKind, Divergence, RecordingError, RecordingErrorKind, RecordingStart};

/// The records after the header, one chunk in memory at a time.
struct Records {
    chunks: Chunks,
    chunk: Vec<u8>,
    used: usize,
    chunk_offset: u64,
    decoder: Decoder,
}

impl Records {
    /// The next record's kind.
    fn peek(&mut self) -> Result<u8, Flaw> {
        while self.used == self.chunk.len() {
            self.chunk_offset = self.chunks.place.offset;
            self.chunk = self.chunks.next()?;
            self.used = 0;
        }
        Ok(self.chunk[self.used])
    }

    fn next(&mut self) -> Result<Record, Flaw> {
        self.peek()?;
        let mut rest = Bytes(&self.chunk[self.used..]);
        let record = self.decoder.record(&mut rest)?;
        self.used = self.chunk.len() - rest.0.len();
        Ok(record)
    }
}

/// A recording opened for playing. Hand it to [`Timeline::replay`](crate::Timeline::replay).
pub struct Replay {
    path: PathBuf,
    header: Header,
    records: Records,
    /// Those that are whole.
    frames: u64,
    has_checks: bool,
    checks_left: u64,
    played: u64,
    damage: Option<String>,
    assets: BTreeMap<String, Asset>,
    changed_assets: Vec<String>,
    resumes: bool,
    inputs_only: bool,
    ignored: Vec<String>,
    diverged: bool,
}

impl Replay {
    /// Reads through a recording. One that is cut off or damaged part-way opens as far as it is
    /// whole, and [`damage`](Self::damage) says so.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        let mut chunks = Chunks::open(path)?;
        let header = (chunks.next().and_then(|chunk| Bytes(&chunk).header())).map_err(|flaw| {
            let cause =
                format!("the recording is {flaw} in its header, so none of it can be played");
            RecordingError::new(path, RecordingErrorKind::Damaged, cause)
        })?;
        let first = chunks.place;
        let mut replay = Self {
            path: path.to_owned(),
            records: Records {
                chunks,
                chunk: Vec::new(),
                used: 0,
                chunk_offset: first.offset,
                decoder: Decoder::new(header.has_state),
            },
            header,
            frames: 0,
            has_checks: false,
            checks_left: 0,
            played: 0,
            damage: None,
            assets: BTreeMap::new(),
            changed_assets: Vec::new(),
            resumes: false,
            inputs_only: false,
            ignored: Vec::new(),
            diverged: false,
        };
        if let Err(flaw) = replay.survey() {
            replay.damage = Some(format!(
                "the recording is {flaw} at byte {}: only its first {} frames can be played",
                replay.records.chunk_offset, replay.frames
            ));
        }
        replay.has_checks = replay.checks_left > 0;
        let records = &mut replay.records;
        (records.used, records.decoder.check) = (records.chunk.len(), Check::default());
        (records.chunks.go_to(first)).map_err(|cause| RecordingError::io(path, "read", cause))?;
        Ok(replay)
    }

    fn survey(&mut self) -> Result<(), Flaw> {
        loop {
            match self.records.next()? {
                Record::Frame(_) => self.frames += 1,
                Record::Check => self.checks_left += 1,
                // A file that was reloaded during the run counts as it was first read.
                Record::Asset(asset) => _ = self.assets.entry(asset.path.clone()).or_insert(asset),
                Record::Group => {}
                Record::End => return Ok(()),
            }
        }
    }

    /// Makes the run go on live after the last frame, and makes a difference only a warning.
    #[must_use]
    pub fn resume(mut self, resumes: bool) -> Self {
        self.resumes = resumes;
        self
    }

    /// Plays the input, and verifies nothing.
    #[must_use]
    pub fn inputs_only(mut self) -> Self {
        self.inputs_only = true;
        self
    }

    /// Lets the values of these components differ. The engine's settings always may.
    #[must_use]
    pub fn ignore(mut self, components: impl IntoIterator<Item: Into<String>>) -> Self {
        self.ignored.extend(components.into_iter().map(Into::into));
        self
    }

    /// Whether it compares anything: it has checksums, and is not [`inputs_only`](Self::inputs_only).
    pub fn has_checks(&self) -> bool {
        self.has_checks && !self.inputs_only
    }

    /// The scene and settings that the run began with.
    pub fn start(&self) -> &RecordingStart {
        &self.header.start
    }

    /// The name of the program that recorded it.
    pub fn program(&self) -> &str {
        &self.header.build.program
    }

    /// The [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) that it was recorded with.
    pub fn simulation_version(&self) -> u32 {
        self.header.simulation
    }

    /// The files that the recorded run read.
    pub fn assets(&self) -> impl Iterator<Item = &Path> {
        self.assets.keys().map(Path::new)
    }

    /// How many frames can be played.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Where the file stops being whole, as a sentence.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// Hashes the files that the recorded run read, for [`mismatches`](Self::mismatches).
    /// Relative paths start at `root`.
    pub fn check_assets(&mut self, root: &Path) {
        self.check_assets_in(&Disk, root);
    }

    /// The same for a game whose files are not on the disk.
    pub fn check_assets_in(&mut self, files: &dyn FileSource, root: &Path) {
        self.changed_assets = (self
            .assets
            .values()
            .filter_map(|asset| asset.mismatch(files, root)))
        .collect();
    }

    /// What is known to differ from the recorded run, as sentences: the assets and the build.
    pub fn mismatches(&self) -> Vec<String> {
        (self
            .changed_assets
            .iter()
            .cloned()
            .chain(self.header.build.mismatch()))
        .collect()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn resumes(&self) -> bool {
        self.resumes
    }

    pub(crate) fn is_over(&self) -> bool {
        self.played == self.frames || (self.diverged && self.must_match())
    }

    /// Whether a difference is an error, which ends the replay.
    fn must_match(&self) -> bool {
        !self.resumes && self.header.simulation == crate::SIMULATION_VERSION
    }

    /// Gives a difference back if it is an error, and otherwise logs it as a warning.
    pub(crate) fn judge(&self, found: Divergence) -> Option<Divergence> {
        if self.must_match() {
            return Some(found);
        }
        match simulation::mismatch(self.header.simulation) {
            Some(why) => tracing::warn!(
                "{}: {why}. Its input plays on unverified; add --record to make a current recording",
                found.headline()
            ),
            None => tracing::warn!("{found}"),
        }
        None
    }

    pub(crate) fn is_verifying(&self) -> bool {
        !self.diverged && self.has_checks()
    }

    pub(crate) fn has_differed(&self) -> bool {
        self.diverged
    }

    pub(crate) fn check_kind(&self) -> CheckKind {
        CheckKind::new(self.records.chunks.version, self.header.has_state)
    }

    pub(crate) fn next_frame(&mut self) -> Result<Frame, RecordingError> {
        loop {
            if let Record::Frame(frame) = self.next_record()? {
                self.played += 1;
                return Ok(frame);
            }
        }
    }

    /// Compares the checks of the frame that was just played with the recorded ones.
    pub(crate) fn verify(
        &mut self,
        checks: &[Check],
        engine: &Engine,
    ) -> Result<Option<Divergence>, RecordingError> {
        for nth in 0.. {
            // The frame in which a run died has no checks.
            if !self.has_check()? {
                break;
            }
            self.next_record()?;
            // The last checks of the two frames are compared, however many steps each has made.
            let step = if self.has_check()? {
                checks.get(nth)
            } else {
                None
            };
            let Some(replayed) = step.or(checks.last()) else {
                break;
            };
            let recorded = &self.records.decoder.check;
            if recorded.sum == replayed.sum {
                continue;
            }
            let ignored =
                || (self.ignored.iter().map(String::as_str)).chain(engine.setting_names());
            let [kept, now] = [recorded, replayed]
                .map(|check| check.without(|name| ignored().any(|one| one == name)));
            // The file has 16 bits of each part. With none left out, the whole sums decide.
            let is_whole =
                kept.parts.len() == recorded.parts.len() && now.parts.len() == replayed.parts.len();
            if is_whole || !kept.has_parts_of(&now) {
                self.diverged = true;
                return Ok(Some(Divergence {
                    path: self.path.clone(),
                    frame: self.played,
                    notes: self.mismatches(),
                    ..Divergence::between(&kept, &now, self.header.has_state)
                }));
            }
        }
        Ok(None)
    }

    fn has_check(&mut self) -> Result<bool, RecordingError> {
        Ok(self.checks_left > 0
            && self.records.peek().map_err(|flaw| self.changed(&flaw))? == CHECK)
    }

    fn next_record(&mut self) -> Result<Record, RecordingError> {
        let record = self.records.next().map_err(|flaw| self.changed(&flaw))?;
        if let Record::Check = record {
            self.checks_left = self.checks_left.saturating_sub(1);
        }
        Ok(record)
    }

    fn changed(&mut self, flaw: &Flaw) -> RecordingError {
        self.frames = self.played;
        RecordingError::io(
            &self.path,
            "read",
            format_args!("it was whole when opened, and is now {flaw}"),
        )
    }
}
