//! The container: a signature and a version, then compressed chunks, each hashed together with the
//! one before it.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use safi_host::fs::File;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::start::open_regular;
use super::{RecordingError, RecordingErrorKind};

const SIGNATURE: &[u8; 8] = b"SAFIREC\0";
/// The newest format that this build reads, and the one that it writes.
pub(super) const VERSION: u32 = 2;
/// The first format whose checks are `RunningChecksum`s. Before it they are `World::checksum`s.
pub(super) const RUNNING_CHECKSUMS: u32 = 2;
const CHUNK_HEADER: usize = 16;
/// Room for the largest scene file and a little more.
const MAX_CHUNK: usize = (1 << 30) + (1 << 20);
/// No LZ4 block grows by more than this when it is unpacked.
const MAX_RATIO: usize = 255;

/// Where a chunk begins, and the hash of the one before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) offset: u64,
    seed: u64,
}

impl Place {
    pub(super) const FIRST: Self = Self {
        offset: 12,
        seed: 0,
    };

    fn hash(self, packed: &[u8], length: u32) -> u64 {
        xxh3_64_with_seed(packed, self.seed ^ u64::from(length))
    }

    fn after(self, packed: &[u8], hash: u64) -> Self {
        Self {
            offset: self.offset + (CHUNK_HEADER + packed.len()) as u64,
            seed: hash,
        }
    }
}

/// Why reading cannot go on.
#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("cut off")]
    CutOff,
    #[error("damaged")]
    Damaged,
    #[error("unreadable ({0})")]
    Unreadable(#[from] io::Error),
}

pub(super) fn create(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("this is not a regular file"));
    }
    let mut file = safi_host::fs::create_readable(path)?;
    file.write_all(&[&SIGNATURE[..], &VERSION.to_le_bytes()].concat())?;
    Ok(file)
}

/// Writes a chunk where the file stands, which is `place`, and returns the place of the next.
pub(super) fn write(file: &mut File, place: Place, bytes: &[u8]) -> io::Result<Place> {
    if bytes.len() > MAX_CHUNK {
        return Err(io::Error::other(
            "one frame takes more than the limit of 1 GiB",
        ));
    }
    let (packed, length) = (lz4_flex::block::compress(bytes), bytes.len() as u32);
    let hash = place.hash(&packed, length);
    let sizes = [(packed.len() as u32).to_le_bytes(), length.to_le_bytes()];
    file.write_all(&[sizes.as_flattened(), &hash.to_le_bytes(), &packed].concat())?;
    Ok(place.after(&packed, hash))
}

/// Reads the chunk where `file` stands, which is `place`, and moves `place` on to the next.
pub(super) fn read(file: &mut impl Read, place: &mut Place, end: u64) -> Result<Vec<u8>, Flaw> {
    let left = (end.checked_sub(place.offset + CHUNK_HEADER as u64)).ok_or(Flaw::CutOff)?;
    let packed_length = u32::from_le_bytes(read_array(file)?);
    let length = u32::from_le_bytes(read_array(file)?);
    let hash = u64::from_le_bytes(read_array(file)?);
    if length as usize > MAX_CHUNK.min((packed_length as usize).saturating_mul(MAX_RATIO)) {
        return Err(Flaw::Damaged);
    } else if u64::from(packed_length) > left {
        return Err(Flaw::CutOff);
    }
    let mut packed = vec![0; packed_length as usize];
    file.read_exact(&mut packed)?;
    if place.hash(&packed, length) != hash {
        return Err(Flaw::Damaged);
    }
    let bytes = lz4_flex::block::decompress(&packed, length as usize).map_err(|_| Flaw::Damaged)?;
    *place = place.after(&packed, hash);
    Ok(bytes)
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// A recording's chunks, from the first on.
pub(super) struct Chunks {
    file: BufReader<File>,
    length: u64,
    pub(super) version: u32,
    pub(super) place: Place,
}

impl Chunks {
    pub(super) fn open(path: &Path) -> Result<Self, RecordingError> {
        let unreadable = |cause| RecordingError::io(path, "read", cause);
        let refuse = |kind, cause: &str| Err(RecordingError::new(path, kind, cause));
        let (file, length) = open_regular(path).map_err(unreadable)?;
        let mut file = BufReader::new(file);
        let mut head = Vec::new();
        (file
            .by_ref()
            .take(Place::FIRST.offset)
            .read_to_end(&mut head))
        .map_err(unreadable)?;

        let Some(version) = head.strip_prefix(SIGNATURE) else {
            let cause = match head.as_slice() {
                [] => "the file is empty, so it is not a Safi recording",
                b"version http" => {
                    "this is a Git LFS pointer, not a Safi recording: run `git lfs pull`"
                }
                _ => "this is not a Safi recording",
            };
            return refuse(RecordingErrorKind::Foreign, cause);
        };
        match version.try_into().map(u32::from_le_bytes) {
            Ok(version @ 1..=VERSION) => Ok(Self {
                version,
                file,
                length,
                place: Place::FIRST,
            }),
            Ok(0) | Err(_) => refuse(
                RecordingErrorKind::Damaged,
                "the recording's version is damaged",
            ),
            Ok(newer) => refuse(
                RecordingErrorKind::Version,
                &format!(
                    "the recording is in format version {newer}, newer than the version {VERSION} that this Safi reads: update Safi"
                ),
            ),
        }
    }

    pub(super) fn next(&mut self) -> Result<Vec<u8>, Flaw> {
        read(&mut self.file, &mut self.place, self.length)
    }

    pub(super) fn go_to(&mut self, place: Place) -> io::Result<()> {
        self.place = place;
        self.file.seek(SeekFrom::Start(place.offset)).map(drop)
    }
}
