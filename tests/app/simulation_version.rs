//! Recordings from another version of the simulation.

use std::fs;

use safi::prelude::*;
use safi::scene::{Replay, SIMULATION_VERSION};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::{Sandbox, text, triangle};

const OTHERS: [(u32, &str); 2] = [
    (SIMULATION_VERSION - 1, "an older version"),
    (SIMULATION_VERSION + 1, "a newer version"),
];

/// Copies `run.rec` to `old.rec` with another simulation version, or with none as in the first release.
fn restamp(sandbox: &Sandbox, version: Option<u32>) {
    let file = fs::read(sandbox.path("run.rec")).unwrap();
    let (mut copy, mut rest, mut hash) = (file[..12].to_vec(), &file[12..], 0);
    while !rest.is_empty() {
        let [packed, length] =
            [0, 4].map(|at| u32::from_le_bytes(rest[at..at + 4].try_into().unwrap()) as usize);
        let mut chunk = lz4_flex::decompress(&rest[16..16 + packed], length).unwrap();
        rest = &rest[16 + packed..];
        if copy.len() == 12 {
            // A number below 128 is one byte, and the version is the header's last field.
            assert_eq!(chunk.pop(), Some(SIMULATION_VERSION as u8));
            chunk.extend(version.map(|version| version as u8));
        }
        let packed = lz4_flex::compress(&chunk);
        hash = xxh3_64_with_seed(&packed, hash ^ chunk.len() as u64);
        copy.extend((packed.len() as u32).to_le_bytes());
        copy.extend((chunk.len() as u32).to_le_bytes());
        copy.extend(hash.to_le_bytes());
        copy.extend(packed);
    }
    sandbox.write("old.rec", copy);
}

/// A recording of a model, in which a key pauses the game after 20 steps.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("one.gltf", triangle(""));
    sandbox.state("view one.gltf --play --frames 40 --key F7@21 --record run.rec");
    sandbox
}

fn replay(sandbox: &Sandbox, words: &str) -> (Option<i32>, String) {
    let mut command = sandbox.safi(&format!("view --headless --replay {words}"));
    let output = command.output().unwrap();
    (output.status.code(), text(&output.stderr))
}

#[test]
fn another_version_that_does_not_differ_verifies() {
    let sandbox = recorded();
    for version in [None, Some(OTHERS[0].0), Some(OTHERS[1].0)] {
        restamp(&sandbox, version);
        let opened = Replay::open(sandbox.path("old.rec")).unwrap();
        assert_eq!(opened.simulation_version(), version.unwrap_or(1));
        assert_eq!(
            replay(&sandbox, "old.rec"),
            (Some(0), "info: old.rec: all 40 frames match\n".into())
        );
    }
}

#[test]
fn a_difference_fails_only_with_the_same_version() {
    let sandbox = recorded();
    sandbox.write("one.gltf", triangle("\"scale\": [2, 1, 1],"));
    let (code, said) = replay(&sandbox, "run.rec");
    assert!(
        code == Some(1) && said.contains("error: run.rec: the replay differs"),
        "{said}"
    );

    for (version, age) in OTHERS {
        restamp(&sandbox, Some(version));
        let (code, said) = replay(&sandbox, "old.rec --record new.rec --state end.json");
        assert!(code == Some(0) && !said.contains("match"), "{said}");
        let differences: Vec<_> = said
            .lines()
            .filter(|line| line.contains("differs"))
            .collect();
        let [warning] = differences[..] else {
            panic!("{said}")
        };
        assert!(
            warning.starts_with("warning: old.rec: the replay differs at frame 1,")
                && warning.contains(age),
            "{said}"
        );
        let end = sandbox.json("end.json");
        assert_eq!(end["time"]["frame_count"], 40);
        assert_eq!(end["time"]["fixed_steps"], 20);

        let new = Replay::open(sandbox.path("new.rec")).unwrap();
        assert_eq!(new.simulation_version(), SIMULATION_VERSION);
        assert_eq!(
            replay(&sandbox, "new.rec --state again.json"),
            (Some(0), "info: new.rec: all 40 frames match\n".into())
        );
        assert_eq!(sandbox.json("again.json"), end);
    }
}

#[test]
fn a_test_can_ask_whether_an_old_recording_still_matches() {
    let game = |height: f32| {
        let set_up =
            move |mut commands: Commands| _ = commands.spawn(Transform::at(0.0, height, 0.0));
        App::new().add_system(Phase::Startup, set_up)
    };
    let sandbox = Sandbox::new();
    let mut options = RunOptions::default();
    (options.headless, options.play, options.frames) = (true, true, Some(10));
    options.record = Some(sandbox.path("run.rec"));
    game(1.0).run_with(options).unwrap();
    restamp(&sandbox, Some(OTHERS[0].0));
    for (height, differs) in [(1.0, false), (2.0, true)] {
        let runner = game(height).replay(sandbox.path("old.rec")).unwrap();
        assert_eq!(runner.timeline().replay_has_differed(), differs);
        assert_eq!(runner.engine().clock().steps(), 10);
    }
}
