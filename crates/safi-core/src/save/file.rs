//! The container: a signature and a version, then three blocks for the [`SaveInfo`], the engine and
//! the world. A block is its packed and its unpacked length, an XXH3 hash, and LZ4 data.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use safi_ecs::save::derived::from_message_pack;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::SaveInfo;
use crate::{Error, Result};

const SIGNATURE: &[u8; 8] = b"SAFISAVE";
/// The newest format of save games that this build reads, and the one that it writes.
pub const SAVE_VERSION: u32 = 1;
/// The most bytes in each block, unpacked.
const LIMITS: [usize; 3] = [4 << 20, 16 << 20, 1 << 30];
/// No LZ4 block grows by more than this when it is unpacked.
const MAX_RATIO: usize = 255;

/// The bytes of a save game, and a name for messages about it. Cloning one is cheap.
///
/// Nothing is checked until it is loaded, or asked for its [`info`](Self::info).
#[derive(Clone, PartialEq, Eq)]
pub struct SavedGame {
    name: String,
    bytes: Arc<Vec<u8>>,
}

impl SavedGame {
    /// The most bytes that a save game's file can have.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Wraps the contents of a file. `name` is its path or its slot.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            bytes: Arc::new(bytes),
        }
    }

    /// What messages and events call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its file holds.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What it says of itself.
    pub fn info(&self) -> Result<SaveInfo> {
        Self::read_info(&self.name, self.bytes())
    }

    /// The same from the start of a file, of which it reads no more than it must.
    pub fn read_info(name: &str, mut file: impl Read) -> Result<SaveInfo> {
        let info = read_head(&mut file).and_then(|()| {
            let head = BlockHead::read(&mut file, 0)?;
            value_of(&head.unpack(&read_up_to(&mut file, head.packed_length)?)?)
        });
        info.map_err(|cause| Error::bad_save(name, cause))
    }

    /// The info, the engine's part, and the world's bytes.
    pub(crate) fn unpack<T: DeserializeOwned>(&self) -> Result<(SaveInfo, T, Vec<u8>), String> {
        let file = &mut self.bytes();
        read_head(file)?;
        let (info, engine) = (
            value_of(&read_block(file, 0)?)?,
            value_of(&read_block(file, 1)?)?,
        );
        let world = read_block(file, 2)?;
        match file.len() {
            0 => Ok((info, engine, world)),
            more => Err(format!("it is damaged: {more} bytes follow its end")),
        }
    }
}

pub(crate) fn pack_value(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("plain data always fits a Vec")
}

pub(crate) fn pack(blocks: [&[u8]; 3]) -> Result<Vec<u8>, String> {
    let mut file = [&SIGNATURE[..], &SAVE_VERSION.to_le_bytes()].concat();
    for (nth, block) in blocks.into_iter().enumerate() {
        if block.len() > LIMITS[nth] {
            return Err(too_large(nth));
        }
        let packed = lz4_flex::block::compress(block);
        file.extend(
            [packed.len(), block.len()]
                .map(|size| (size as u32).to_le_bytes())
                .as_flattened(),
        );
        file.extend(hash(&packed, block.len(), nth).to_le_bytes());
        file.extend(packed);
    }
    match file.len() as u64 <= SavedGame::MAX_BYTES {
        true => Ok(file),
        false => Err(too_large(2)),
    }
}

fn too_large(nth: usize) -> String {
    let part = [
        "label and thumbnail take",
        "systems' switches take",
        "world takes",
    ][nth];
    format!(
        "its {part} more than the limit of {} MiB",
        LIMITS[nth] >> 20
    )
}

fn hash(packed: &[u8], length: usize, nth: usize) -> u64 {
    xxh3_64_with_seed(packed, (length as u64) << 8 | nth as u64)
}

fn value_of<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    from_message_pack(bytes).map_err(|cause| format!("it is damaged: {cause}"))
}

fn read_up_to(file: &mut impl Read, count: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = file.take(count as u64).read_to_end(&mut bytes);
    read.map(|_| bytes)
        .map_err(|cause| format!("it cannot be read: {cause}"))
}

fn read_array<const N: usize>(file: &mut impl Read) -> Result<[u8; N], String> {
    (read_up_to(file, N)?.try_into()).map_err(|_| "it is cut off".to_owned())
}

fn read_head(file: &mut impl Read) -> Result<(), String> {
    match &read_up_to(file, SIGNATURE.len())?[..] {
        [] => return Err("it is empty".into()),
        b"SAFIREC\0" => return Err("it is a recording, not a save game: use --replay".into()),
        b"version " => return Err("it is a Git LFS pointer: run `git lfs pull`".into()),
        other if other != SIGNATURE => return Err("it is not a Safi save game".into()),
        _ => {}
    }
    match u32::from_le_bytes(read_array(file)?) {
        0 => Err("its version is damaged".into()),
        1..=SAVE_VERSION => Ok(()),
        newer => Err(format!(
            "it is in format version {newer}, newer than the version {SAVE_VERSION} that this Safi reads: update the game"
        )),
    }
}

/// It takes a slice so that the packed bytes need no copy.
fn read_block(file: &mut &[u8], nth: usize) -> Result<Vec<u8>, String> {
    let head = BlockHead::read(file, nth)?;
    head.unpack(file.split_off(..head.packed_length).unwrap_or_default())
}

struct BlockHead {
    nth: usize,
    packed_length: usize,
    length: usize,
    hash: u64,
}

impl BlockHead {
    fn read(file: &mut impl Read, nth: usize) -> Result<Self, String> {
        let head = Self {
            nth,
            packed_length: u32::from_le_bytes(read_array(file)?) as usize,
            length: u32::from_le_bytes(read_array(file)?) as usize,
            hash: u64::from_le_bytes(read_array(file)?),
        };
        let longest = lz4_flex::block::get_maximum_output_size(head.length.min(LIMITS[nth]));
        let is_possible = head.packed_length <= longest
            && head.length <= LIMITS[nth].min(head.packed_length.saturating_mul(MAX_RATIO));
        if is_possible {
            Ok(head)
        } else {
            Err(head.damaged())
        }
    }

    fn damaged(&self) -> String {
        let number = self.nth + 1;
        format!("it is damaged: block {number} of 3 does not match its checksum")
    }

    fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, String> {
        if packed.len() < self.packed_length {
            return Err("it is cut off".into());
        } else if hash(packed, self.length, self.nth) != self.hash {
            return Err(self.damaged());
        }
        lz4_flex::block::decompress(packed, self.length).map_err(|_| self.damaged())
    }
}

impl fmt::Debug for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SavedGame({:?}, {} bytes)", self.name, self.bytes.len())
    }
}

impl Serialize for SavedGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, Bytes::new(&self.bytes)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedGame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, bytes) = <(String, ByteBuf)>::deserialize(deserializer)?;
        Ok(Self::new(name, bytes.into_vec()))
    }
}
