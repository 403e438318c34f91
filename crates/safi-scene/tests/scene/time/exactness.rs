//! Whatever makes a rewind inexact is reported by name, and nothing else is.

use std::collections::BTreeMap;
use std::fs;

use safi_core::ecs::{BoxError, Component, Query, World};
use safi_core::{Clock, Engine, Error, GlobalTransform, Mode, Name, Phase, Transform};
use safi_scene::{Scene, Seek, Timeline, TimelineError};
use serde::{Deserialize, Serialize, Serializer};

use super::game::{Rig, game, idle, play};

/// Its `Clone` forgets the streak.
#[derive(Component, Default, Serialize, Deserialize)]
struct Combo {
    points: u64,
    #[serde(skip)]
    streak: u64,
}

impl Clone for Combo {
    fn clone(&self) -> Self {
        Self {
            points: self.points,
            streak: 0,
        }
    }
}

fn with_combo() -> Engine {
    let mut engine = game();
    engine.world_mut().set_singleton(Combo::default());
    let hit = |combo: &mut Combo| {
        combo.streak += 1;
        combo.points += combo.streak;
    };
    engine.add_system(Phase::FixedUpdate, hit).unwrap();
    engine
}

fn check(engine: Engine) -> (Rig, Option<TimelineError>) {
    let mut rig = Rig::new(engine);
    rig.timeline.check_determinism(true);
    let errors = (0..10)
        .filter_map(|_| rig.try_tick(play()).err())
        .collect::<Vec<_>>();
    (rig, errors.into_iter().next())
}

#[test]
fn the_check_names_what_a_clone_loses_and_leaves_the_game_as_it_would_be() {
    let (rig, error) = check(with_combo());
    let error = error.unwrap().to_string();
    assert!(error.contains("differ in Combo"), "{error}");
    assert_eq!(rig.engine.world().singleton::<Combo>().unwrap().points, 55);
}

#[test]
fn the_check_names_a_write_to_a_world_transform() {
    let mut engine = game();
    engine.world_mut().spawn(Transform::at(5.0, 0.0, 0.0));
    let flatten = |mut poses: Query<&mut GlobalTransform>| {
        (&mut poses)
            .into_iter()
            .for_each(|pose| *pose = GlobalTransform::default());
    };
    engine.add_system(Phase::FixedUpdate, flatten).unwrap();
    let error = check(engine).1.unwrap().to_string();
    assert!(error.contains("would change GlobalTransform"), "{error}");
}

#[test]
fn the_check_passes_a_skipped_field_beside_a_map() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Farm {
        crops: BTreeMap<u8, u64>,
        #[serde(skip)]
        growth: u64,
    }
    let mut engine = game();
    engine.world_mut().set_singleton(Farm {
        crops: [(1, 0)].into(),
        growth: 3,
    });
    let grow = |farm: &mut Farm| *farm.crops.entry(1).or_default() += farm.growth;
    engine.add_system(Phase::FixedUpdate, grow).unwrap();
    let (rig, error) = check(engine);
    assert!(error.is_none(), "{error:?}");
    assert_eq!(
        rig.engine.world().singleton::<Farm>().unwrap().crops[&1],
        30
    );
}

#[test]
fn a_seek_that_gives_another_past_says_in_what() {
    let mut rig = Rig::new(with_combo()).with_history(Timeline::DEFAULT_BUDGET);
    rig.play(100);
    rig.seek(Seek::Step(70));
    let found = rig.timeline.inexact_seek().unwrap();
    assert_eq!(
        (found.step, &found.components[..]),
        (70, &["Combo".to_owned()][..])
    );

    let mut exact = Rig::new(game()).with_history(Timeline::DEFAULT_BUDGET);
    exact.play(100);
    exact.seek(Seek::Step(70));
    assert_eq!(exact.timeline.inexact_seek(), None);
}

#[test]
fn a_level_that_is_saved_again_keeps_its_past() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cave.scene.json");
    let level =
        |name: &str| format!(r#"{{"version": 1, "entities": [{{"id": "a", "name": "{name}"}}]}}"#);
    fs::write(&path, level("Old")).unwrap();
    let (mut engine, file) = (Engine::new(), path.clone());
    safi_scene::install(&mut engine).unwrap();
    let enter = move |world: &mut World| -> Result<(), BoxError> {
        if world.singleton::<Clock>().unwrap().steps() == 3 {
            Scene::read(&file)?.open(world)?;
        }
        Ok(())
    };
    engine.add_system(Phase::FixedUpdate, enter).unwrap();
    let mut rig = Rig::new(engine).with_history(Timeline::DEFAULT_BUDGET);
    let names = |rig: &Rig| {
        rig.engine
            .world()
            .read::<&Name>()
            .iter()
            .map(|name| name.0.clone())
            .collect::<String>()
    };
    let sums = rig.play(20);
    fs::write(&path, level("New")).unwrap();
    assert_eq!(
        (rig.seek(Seek::Step(4)), names(&rig)),
        (sums[3], "Old".into())
    );
    rig.seek(Seek::Step(2));
    rig.play(5);
    assert_eq!(names(&rig), "New", "a new future reads the new file");
    assert_eq!(rig.seek(Seek::Future(0)), sums[19]);
}

/// Cannot be cloned or written once it has lived this many steps.
#[derive(Component, Deserialize)]
struct Fuse {
    age: u32,
    clones_until: u32,
    writes_until: u32,
}

impl Clone for Fuse {
    fn clone(&self) -> Self {
        assert!(self.age < self.clones_until, "burnt out");
        Self { ..*self }
    }
}

impl Serialize for Fuse {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        assert!(self.age < self.writes_until, "burnt out");
        self.age.serialize(serializer)
    }
}

#[test]
fn a_panic_in_clone_or_serialize_is_a_fault_by_name() {
    for (clones_until, writes_until, method) in
        [(0, 999, "Clone"), (5, 999, "Clone"), (999, 5, "Serialize")]
    {
        for is_checked in [false, true] {
            let mut engine = game();
            engine.world_mut().spawn(Fuse {
                age: 0,
                clones_until,
                writes_until,
            });
            let burn = |mut fuses: Query<&mut Fuse>| {
                (&mut fuses).into_iter().for_each(|fuse| fuse.age += 1)
            };
            engine.add_system(Phase::FixedUpdate, burn).unwrap();
            let mut rig = Rig::new(engine).with_history(Timeline::DEFAULT_BUDGET);
            rig.timeline.check_determinism(is_checked);
            let frames = [play()].into_iter().chain(std::iter::repeat_n(idle(), 200));
            let error = frames
                .into_iter()
                .find_map(|frame| rig.timeline.tick(&mut rig.engine, frame).err());
            let Some(TimelineError::Engine(Error::Fault(fault))) = error else {
                panic!("{method} gave {error:?}");
            };
            assert_eq!(fault.component.as_deref(), Some("Fuse"));
            assert!(
                fault.message.contains(method) && fault.message.contains("burnt out"),
                "{fault}"
            );
            assert_eq!(rig.engine.mode() == Mode::Edit, clones_until == 0);
        }
    }
}
