//! Recordings that are cut off, damaged, foreign or left by a crash.

use std::fs;
use std::path::Path;

use safi_core::ecs::Checksum;
use safi_core::{Clock, Key, Phase, Rng};
use safi_scene::{RecordingErrorKind, Replay};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::game::{Rig, edit, game, idle, replay_of, scratch};

const FIRST_CHUNK: usize = 12;

fn record(path: &Path, frames: usize, state: bool) -> (Vec<u8>, Vec<Checksum>) {
    let mut rig = Rig::new(game()).recording(path, state);
    let mut sums = rig.play(2);
    sums.push(rig.tick(edit(rig.set_health(5)).with_tap(Key::Space)));
    sums.extend(rig.run(frames - 3));
    drop(rig);
    (fs::read(path).unwrap(), sums)
}

/// The chunks' contents, read as docs/determinism.md describes them.
fn unpack(file: &[u8]) -> Vec<Vec<u8>> {
    let (mut chunks, mut rest) = (Vec::new(), &file[FIRST_CHUNK..]);
    while !rest.is_empty() {
        let [packed, length] =
            [0, 4].map(|at| u32::from_le_bytes(rest[at..at + 4].try_into().unwrap()) as usize);
        chunks.push(lz4_flex::decompress(&rest[16..16 + packed], length).unwrap());
        rest = &rest[16 + packed..];
    }
    chunks
}

fn pack(chunks: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut hash) = (b"SAFIREC\0\x02\0\0\0".to_vec(), 0);
    for chunk in chunks {
        let packed = lz4_flex::compress(chunk);
        hash = xxh3_64_with_seed(&packed, hash ^ chunk.len() as u64);
        file.extend(
            [packed.len() as u32, chunk.len() as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        file.extend(hash.to_le_bytes());
        file.extend(packed);
    }
    file
}

#[test]
fn a_file_cut_or_damaged_at_any_byte_plays_its_whole_part() {
    let (_folder, path) = scratch();
    let (whole, sums) = record(&path, 70, false);
    let header_end = pack(&unpack(&whole)[..1]).len();
    let mut lengths = Vec::new();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [&whole[..at], &flipped] {
            fs::write(&path, bytes).unwrap();
            let Ok(replay) = Replay::open(&path) else {
                assert!(at < header_end, "byte {at}");
                continue;
            };
            let frames = replay.frames() as usize;
            assert!(
                replay
                    .damage()
                    .unwrap()
                    .contains(&format!("first {frames} frames"))
            );
            if lengths.last() != Some(&frames) {
                lengths.push(frames);
                assert_eq!(replay_of(&path).play_back().unwrap(), sums[..frames]);
            }
        }
    }
    assert_eq!(lengths, [0, 30, 60, 70]);
}

#[test]
fn a_process_that_dies_in_a_frame_leaves_that_frame_too() {
    let (_folder, path) = scratch();
    for fatal in [1, 30, 31, 47] {
        // What is on disk in mid-frame is what a kill would leave.
        let (from, left) = (path.clone(), path.with_extension("left"));
        let (mut engine, to) = (game(), left.clone());
        let die = move |clock: &Clock| {
            if clock.frame_count() == fatal {
                fs::copy(&from, &to).unwrap();
            }
        };
        engine.add_system(Phase::OnUpdate, die).unwrap();
        let sums = Rig::new(engine).recording(&path, true).play(50);
        assert!(
            Replay::open(&left)
                .unwrap()
                .damage()
                .unwrap()
                .contains("cut off")
        );
        assert_eq!(
            replay_of(&left).play_back().unwrap(),
            sums[..fatal as usize]
        );
    }
}

#[test]
fn what_is_not_a_recording_is_refused_by_name() {
    let (folder, path) = scratch();
    let mut newer = record(&path, 5, false).0;
    newer[8] = 3;
    let cases: [(&[u8], _, _); 5] = [
        (b"", RecordingErrorKind::Foreign, "empty"),
        (
            b"{ \"version\": 1, \"entities\": [] }",
            RecordingErrorKind::Foreign,
            "not a Safi recording",
        ),
        (
            b"version https://git-lfs",
            RecordingErrorKind::Foreign,
            "git lfs pull",
        ),
        (&newer, RecordingErrorKind::Version, "version 3"),
        (
            b"SAFIREC\0\x01\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff12345678",
            RecordingErrorKind::Damaged,
            "header",
        ),
    ];
    for (bytes, kind, words) in cases {
        fs::write(&path, bytes).unwrap();
        let error = Replay::open(&path).err().unwrap();
        assert_eq!(error.kind(), kind);
        assert!(
            error.to_string().contains("run.rec: ") && error.to_string().contains(words),
            "{error}"
        );
    }
    for path in [folder.path(), &folder.path().join("missing.rec")] {
        assert_eq!(
            Replay::open(path).err().unwrap().kind(),
            RecordingErrorKind::Io
        );
    }
}

#[test]
fn another_build_is_said_plainly_and_still_plays() {
    let (_folder, path) = scratch();
    let (whole, sums) = record(&path, 5, false);
    let mut chunks = unpack(&whole);
    type Build = (String, String, String, u64);
    let (build, rest): (Build, _) = postcard::take_from_bytes(&chunks[0]).unwrap();
    let older: Build = ("old_game".into(), build.1, build.2, !build.3);
    chunks[0] = [&postcard::to_stdvec(&older).unwrap(), rest].concat();
    fs::write(&path, pack(&chunks)).unwrap();
    assert!(Replay::open(&path).unwrap().mismatches()[0].contains("another build: `old_game`"));
    assert_eq!(replay_of(&path).play_back().unwrap(), sums);
}

#[test]
fn a_frame_that_claims_millions_of_edits_is_damage() {
    let (_folder, path) = scratch();
    let mut chunks = unpack(&record(&path, 5, false).0);
    let frame = (1u8, idle().dt, false, 0u8, vec![1u8; 2_000_000]);
    chunks.insert(2, postcard::to_stdvec(&frame).unwrap());
    fs::write(&path, pack(&chunks)).unwrap();
    let replay = Replay::open(&path).unwrap();
    assert_eq!((replay.frames(), replay.damage().is_some()), (5, true));
}

#[test]
fn a_file_that_changes_during_its_replay_is_an_error() {
    let (_folder, path) = scratch();
    record(&path, 40, false);
    let mut rig = replay_of(&path);
    fs::write(&path, "").unwrap();
    assert!(
        rig.play_back()
            .unwrap_err()
            .to_string()
            .contains("was whole when opened")
    );
    assert!(rig.timeline.replay_is_over());
}

/// The hashes are put right after each mutation, so that it reaches the decoder and the engine.
#[test]
fn no_mutation_makes_a_replay_panic() {
    let (_folder, path) = scratch();
    let (mut rng, mut outcomes) = (Rng::new(5), [0; 3]);
    for state in [false, true] {
        let whole = record(&path, 6, state).0;
        let original = unpack(&whole);
        assert_eq!(pack(&original), whole);
        for _ in 0..400 {
            let mut chunks = original.clone();
            let chunk = &mut chunks[usize::from(rng.chance(0.9))];
            for _ in 0..rng.int(1..4) {
                let at = rng.int(0..chunk.len() as i32) as usize;
                match rng.int(0..4) {
                    0 => chunk[at] = rng.u64() as u8,
                    1 => chunk[at] ^= 1 << rng.int(0..8),
                    2 => _ = chunk.splice(at..at, vec![0xff; rng.int(1..20) as usize]),
                    _ => _ = chunk.remove(at),
                }
            }
            fs::write(&path, pack(&chunks)).unwrap();
            let played =
                Replay::open(&path).map(|replay| Rig::new(game()).replaying(replay).play_back());
            match played {
                Ok(Ok(_)) => outcomes[0] += 1,
                Ok(Err(error)) => outcomes[1] += usize::from(!error.to_string().is_empty()),
                Err(_) => outcomes[2] += 1,
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
