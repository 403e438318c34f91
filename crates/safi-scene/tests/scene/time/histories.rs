//! Random runs of spawns, deletes, reparenting, edits and seeks: what the recording keeps of
//! each is its final history, which another process replays with every checksum equal.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use safi_core::ecs::{Checksum, Entity, World};
use safi_core::{Edit, Engine, Frame, InputEvent, Key, Mode, Name, Rng, Span, Transform};
use safi_scene::{Replay, Seek};

use super::game::{Health, Rig, game};

const SEEDS: u64 = 24;
const FOLDER: &str = "SAFI_TEST_HISTORIES";

fn editable_game() -> Engine {
    let mut engine = game();
    engine.on_edit("spawn", |world: &mut World, name: &str| {
        world.spawn((Name::new(name), Transform::at(name.len() as f32, 1.0, 0.0)));
        Ok(())
    });
    engine
}

fn random_frame(rng: &mut Rng, world: &World) -> Frame {
    let entities: Vec<_> = world.entities().collect();
    let [one, other] = [(); 2].map(|()| rng.choose(&entities).copied().unwrap_or(Entity::NONE));
    let (owner, key) = (
        one.into(),
        *rng.choose(&[Key::W, Key::S, Key::Space]).unwrap(),
    );
    let mut frame = Frame::new(Span::try_from_secs(rng.range(0.002..0.05).into()).unwrap());
    frame.measured = rng.chance(0.5);
    let health = Health {
        points: rng.int(0..100),
    };
    let edit = match rng.int(0..200) {
        0..12 => Edit::Custom {
            kind: "spawn".into(),
            data: rng.u64().to_string(),
        },
        12..20 => Edit::Despawn(one),
        20..32 => Edit::SetParent {
            child: one,
            parent: rng.chance(0.8).then_some(other),
        },
        32..40 => Edit::SetComponent {
            owner,
            component: "Health".into(),
            json: serde_json::to_string(&health).unwrap(),
        },
        40..44 => Edit::RemoveComponent {
            owner,
            component: "Health".into(),
        },
        44..60 => Edit::SetMode(Mode::Play),
        60..62 => Edit::SetMode(*rng.choose(&[Mode::Paused, Mode::Edit]).unwrap()),
        62 => Edit::Step,
        63 => Edit::Stop,
        64 => Edit::SetScale(rng.range(0.25..3.0).into()),
        65..80 => return frame.with_input(InputEvent::Down(key.into())),
        80..95 => return frame.with_input(InputEvent::Up(key.into())),
        _ => return frame,
    };
    frame.with_edit(edit)
}

/// Returns the checksums of the final history, and how many seeks cut it short.
fn play_through(seed: u64, path: &Path) -> (Vec<Checksum>, usize) {
    let mut rng = Rng::new(seed);
    let budget = *rng.choose(&[0, 100_000, 1 << 28]).unwrap();
    let mut rig = Rig::new(editable_game())
        .with_history(budget)
        .recording(path, seed.is_multiple_of(4));
    let (mut sums, mut cuts) = (Vec::new(), 0);
    for _ in 0..300 {
        if rig.timeline.frame_range().is_some() && rng.chance(0.04) {
            let frame = (sums.len() as u64).saturating_sub(rng.int(0..45) as u64);
            let seek = *rng
                .choose(&[
                    Seek::Frame(frame),
                    Seek::Frame(frame),
                    Seek::StepBack,
                    Seek::Present,
                ])
                .unwrap();
            assert_eq!(
                rig.seek(seek),
                sums[rig.timeline.frame() as usize - 1],
                "seed {seed}"
            );
            if rng.chance(0.3) {
                rig.timeline.branch().unwrap();
            }
        }
        let before = rig.timeline.frame() as usize;
        let sum = rig.tick(random_frame(&mut rng, rig.engine.world()));
        if rig.timeline.is_looking_back() {
            assert_eq!(sum, sums[rig.timeline.frame() as usize - 1], "seed {seed}");
        } else {
            // A step along the recorded future may have come first.
            let before = before.max(rig.timeline.frame() as usize - 1);
            cuts += usize::from(before < sums.len());
            sums.truncate(before);
            sums.push(sum);
        }
    }
    // A branch that no frame followed has still cut the recording.
    sums.truncate(
        rig.timeline
            .frame_range()
            .map_or(usize::MAX, |frames| *frames.end() as usize),
    );
    rig.timeline.finish_recording().unwrap();
    (sums, cuts)
}

#[test]
fn the_final_history_replays_in_a_fresh_process() {
    let file = |folder: &Path, seed: u64, extension| {
        folder.join(seed.to_string()).with_extension(extension)
    };
    if let Some(folder) = env::var_os(FOLDER) {
        for seed in 0..SEEDS {
            let replay = Replay::open(file(folder.as_ref(), seed, "rec")).unwrap();
            assert_eq!(replay.damage(), None);
            let sums = Rig::new(editable_game())
                .replaying(replay)
                .play_back()
                .unwrap_or_else(|error| panic!("{error}"));
            fs::write(file(folder.as_ref(), seed, "txt"), format!("{sums:?}")).unwrap();
        }
        return;
    }

    let folder = tempfile::tempdir().unwrap();
    let runs: Vec<_> = (0..SEEDS)
        .map(|seed| play_through(seed, &file(folder.path(), seed, "rec")))
        .collect();
    assert!(runs.iter().map(|(_, cuts)| cuts).sum::<usize>() > 50);
    let child = Command::new(env::current_exe().unwrap())
        .arg("the_final_history_replays_in_a_fresh_process")
        .env(FOLDER, folder.path())
        .output()
        .unwrap();
    assert!(
        child.status.success(),
        "{}",
        String::from_utf8_lossy(&child.stdout)
    );
    for (seed, (sums, _)) in (0..).zip(runs) {
        assert_eq!(
            fs::read_to_string(file(folder.path(), seed, "txt")).unwrap(),
            format!("{sums:?}"),
            "seed {seed}"
        );
    }
}
