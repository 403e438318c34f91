//! Writing a recording as the run goes.
//!
//! Each frame goes to the file in a small chunk of its own before it runs, so a crash leaves the
//! frame that caused it. When a group of frames is full, one chunk takes the place of theirs.

use std::collections::BTreeSet;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use safi_core::Frame;
use safi_core::ecs::World;
use safi_host::fs::File;

use super::chunk::{self, Place};
use super::record::{Bytes, Decoder, Encoder, Record};
use super::start::Asset;
use super::{Check, CheckKind, RecordingError, RecordingStart};

const GROUP_FRAMES: u64 = 30;
const GROUP_BYTES: usize = 64 << 20;

struct Group {
    frames_before: u64,
    place: Place,
}

/// A recording being written. Hand it to [`Timeline::record`](crate::Timeline::record).
pub struct Recorder {
    path: PathBuf,
    file: File,
    end: Place,
    has_state: bool,
    has_checks: bool,
    frames: u64,
    /// The last is open: `encoder` holds its records, and the file the first `written` bytes.
    groups: Vec<Group>,
    encoder: Encoder,
    written: usize,
    assets: BTreeSet<Asset>,
    /// The revision of the store's files that `assets` holds.
    files_noted: u64,
    /// Set once the file has its end, or a write has failed.
    closed: bool,
}

impl Recorder {
    /// Starts a recording of frames and checksums, in place of any file at `path`.
    pub fn create(path: impl AsRef<Path>, start: &RecordingStart) -> Result<Self, RecordingError> {
        Self::new(path.as_ref(), start, false)
    }

    /// Starts a recording that also holds every value after every step, so that a replay that
    /// differs can name the entity and the field. It is much larger and slower.
    pub fn create_with_state(
        path: impl AsRef<Path>,
        start: &RecordingStart,
    ) -> Result<Self, RecordingError> {
        Self::new(path.as_ref(), start, true)
    }

    fn new(path: &Path, start: &RecordingStart, has_state: bool) -> Result<Self, RecordingError> {
        let begin = || {
            let mut header = Encoder::default();
            header.header(start, has_state).map_err(io::Error::other)?;
            let mut file = chunk::create(path)?;
            let end = chunk::write(&mut file, Place::FIRST, &header.bytes)?;
            io::Result::Ok((file, end))
        };
        let (file, end) = begin().map_err(|cause| RecordingError::io(path, "write", cause))?;
        let mut recorder = Self {
            path: path.to_owned(),
            file,
            end,
            has_state,
            has_checks: true,
            frames: 0,
            groups: Vec::new(),
            encoder: Encoder::default(),
            written: 0,
            assets: BTreeSet::new(),
            files_noted: 0,
            closed: false,
        };
        recorder.open_group();
        Ok(recorder)
    }

    /// Leaves the checksums out, so that a replay only plays the input and cannot differ.
    #[must_use]
    pub fn inputs_only(mut self) -> Self {
        self.has_checks = false;
        self
    }

    /// Notes a file that the run has read, and the XXH3 hash of its contents, so that a replay can
    /// tell when it has changed. Noting it again does nothing.
    pub fn note_asset(&mut self, path: &Path, hash: u64) {
        self.note(Asset::new(path, hash));
    }

    fn note(&mut self, asset: Asset) {
        if !self.assets.contains(&asset) {
            self.encoder.asset(&asset);
            self.assets.insert(asset);
        }
    }

    /// Notes every file that the world's asset store has read.
    pub(crate) fn note_loaded_files(&mut self, world: &World) {
        for asset in Asset::loaded_since(world, &mut self.files_noted) {
            self.note(asset);
        }
    }

    /// Ends the recording. Dropping it does the same, but can only log an error.
    pub fn finish(mut self) -> Result<(), RecordingError> {
        self.close()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn check_kind(&self) -> Option<CheckKind> {
        self.has_checks
            .then(|| CheckKind::new(chunk::VERSION, self.has_state))
    }

    /// Call it before the frame runs.
    pub(crate) fn write_frame(&mut self, frame: &Frame) -> Result<(), RecordingError> {
        self.attempt(|this| {
            let frames_before = this.groups.last().map_or(0, |open| open.frames_before);
            if this.frames - frames_before >= GROUP_FRAMES
                || this.encoder.bytes.len() >= GROUP_BYTES
            {
                this.merge_group()?;
                this.open_group();
            }
            this.encoder.frame(frame).map_err(io::Error::other)?;
            this.frames += 1;
            this.end = chunk::write(
                &mut this.file,
                this.end,
                &this.encoder.bytes[this.written..],
            )?;
            this.written = this.encoder.bytes.len();
            Ok(())
        })
    }

    /// They reach the file with the next frame.
    pub(crate) fn add_checks(&mut self, checks: &[Check]) {
        for check in checks {
            self.encoder.check(check, self.has_state);
        }
    }

    /// Forgets all but the first `frames` frames.
    pub(crate) fn cut(&mut self, frames: u64) -> Result<(), RecordingError> {
        if frames >= self.frames {
            return Ok(());
        }
        self.attempt(|this| {
            let kept = this
                .groups
                .partition_point(|group| group.frames_before <= frames);
            let Group {
                frames_before,
                mut place,
            } = this.groups[kept - 1];
            if kept < this.groups.len() {
                this.file.seek(SeekFrom::Start(place.offset))?;
                let group = chunk::read(&mut this.file, &mut place, this.end.offset);
                this.encoder.bytes = group.map_err(io::Error::other)?;
                this.groups.truncate(kept);
            }
            let length = this.length_of_frames(frames - frames_before)?;
            this.encoder.bytes.truncate(length);
            this.frames = frames;
            this.merge_group()?;
            this.open_group();
            this.assets
                .iter()
                .for_each(|asset| this.encoder.asset(asset));
            Ok(())
        })
    }

    /// How many bytes the open group's first `frames` frames take, with their checks.
    fn length_of_frames(&self, mut frames: u64) -> io::Result<usize> {
        let (mut decoder, mut rest) = (Decoder::new(self.has_state), Bytes(&self.encoder.bytes));
        loop {
            let length = self.encoder.bytes.len() - rest.0.len();
            match decoder.record(&mut rest).map_err(io::Error::other)? {
                Record::Frame(_) if frames == 0 => return Ok(length),
                Record::Frame(_) => frames -= 1,
                _ => {}
            }
        }
    }

    fn open_group(&mut self) {
        self.groups.push(Group {
            frames_before: self.frames,
            place: self.end,
        });
        self.encoder.bytes.clear();
        self.written = 0;
        self.encoder.group();
    }

    /// If the process dies before the file is shortened, the old chunks fail their hashes.
    fn merge_group(&mut self) -> io::Result<()> {
        let place = self.groups.last().map_or(self.end, |open| open.place);
        self.file.seek(SeekFrom::Start(place.offset))?;
        self.end = chunk::write(&mut self.file, place, &self.encoder.bytes)?;
        self.file.set_len(self.end.offset)
    }

    fn close(&mut self) -> Result<(), RecordingError> {
        let outcome = self.attempt(|this| {
            this.merge_group()?;
            this.open_group();
            this.encoder.end();
            this.merge_group()
        });
        self.closed = true;
        outcome
    }

    /// After one failure the file is left as it is, whole up to there.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<(), RecordingError> {
        if self.closed {
            return Ok(());
        }
        work(self).map_err(|cause| {
            self.closed = true;
            RecordingError::io(&self.path, "write", cause)
        })
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            tracing::error!("{error}");
        }
    }
}
