//! Carrying a run from one build to the next, here between two engines of one process.

use std::sync::{Arc, Mutex};

use safi::engine::{Frame, InputEvent};
use safi::prelude::*;
use safi::scene::{Document, SceneEdit, Timeline};
use safi_timeline::live::{self, Archive, Resumed, Resumption};

mod old {
    use super::*;

    #[derive(Component, Clone, Default, Serialize, Deserialize)]
    #[component(path = "game::Hero")]
    pub(super) struct Hero {
        pub(super) coins: u32,
        pub(super) aim: f32,
        pub(super) gone: bool,
    }

    #[derive(Component, Clone)]
    #[component(path = "game::Cape")]
    pub(super) struct Cape(pub(super) u8);

    #[derive(Component, Clone)]
    #[component(path = "game::Brain")]
    pub(super) struct Brain(pub(super) fn());

    impl Default for Brain {
        fn default() -> Self {
            Self(|| {})
        }
    }
}

mod new {
    use super::*;

    #[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[component(path = "game::Hero")]
    pub(super) struct Hero {
        pub(super) dashes: u8,
        pub(super) aim: Vec2,
        #[component(was = "coins")]
        pub(super) gold: u32,
    }
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tuning {
    jump: f32,
    jumps: u32,
}

fn jump(input: Input, tuning: &mut Tuning, mut all: Query<&mut Character>) {
    for character in all.iter_mut().filter(|_| input.pressed(Key::Space)) {
        character.jump(tuning.jump);
        tuning.jumps += 1;
    }
}

struct Build {
    engine: Engine,
    timeline: Timeline,
    document: Document,
    archive: Arc<Mutex<Archive>>,
}

impl Build {
    fn new(jump_speed: f32, more: fn(&mut World, Entity)) -> Self {
        let (mut engine, mut timeline) = (Engine::new(), Timeline::new());
        safi::assets::install(&mut engine).unwrap();
        safi::physics::install(&mut engine).unwrap();
        safi::scene::install(&mut engine).unwrap();
        let set_up = move |world: &mut World| {
            world.spawn((
                Shape::cuboid(40.0, 1.0, 40.0),
                Body::fixed(),
                Transform::at(0.0, -0.5, 0.0),
            ));
            world.spawn_batch((0..12).map(|nth| {
                (
                    Shape::cube(1.0),
                    Body::dynamic(),
                    Transform::at(5.0 + 0.2 * nth as f32, 1.1 * nth as f32, 0.0),
                )
            }));
            let hero = world.spawn((
                Name::new("Hero"),
                Character::default(),
                Transform::at(-5.0, 1.0, 0.0),
            ));
            more(world, hero);
        };
        engine.world_mut().set_singleton(Tuning {
            jump: jump_speed,
            jumps: 0,
        });
        engine.add_system(Phase::Startup, set_up).unwrap();
        engine.add_system(Phase::FixedUpdate, jump).unwrap();
        timeline.keep_history(Some(64 << 20)).unwrap();
        Self {
            engine,
            timeline,
            document: Document::new(),
            archive: Arc::default(),
        }
    }

    fn sink(&self) -> live::Sink {
        let archive = self.archive.clone();
        Box::new(move |note| archive.lock().unwrap().add(note))
    }

    fn started(mut self) -> Self {
        let sink = self.sink();
        live::start(&mut self.timeline, &mut self.engine, false, sink).unwrap();
        self.tick(Frame::at_fps(60));
        self
    }

    /// The old build can go on afterwards.
    fn take_over(&mut self, old: &mut Self) -> Resumed {
        live::freeze(&mut old.timeline, &mut old.engine).unwrap();
        let bytes = postcard::to_stdvec(&*old.archive.lock().unwrap()).unwrap();
        *self.archive.lock().unwrap() = postcard::from_bytes(&bytes).unwrap();
        let (archive, sink) = (postcard::from_bytes(&bytes).unwrap(), self.sink());
        live::resume(
            &mut self.timeline,
            &mut self.engine,
            archive,
            Resumption {
                compares: true,
                is_start_whole: true,
            },
            sink,
        )
        .unwrap()
    }

    fn tick(&mut self, mut frame: Frame) {
        frame.edits.extend(self.document.take_edits());
        self.timeline.tick(&mut self.engine, frame).unwrap();
        assert_eq!(
            self.engine
                .take_refused_edits()
                .first()
                .map(ToString::to_string),
            None
        );
        self.document
            .update(&mut self.engine, std::time::Instant::now());
    }

    fn send(&mut self, edit: Edit) {
        self.tick(Frame::at_fps(60).with_edit(edit));
    }

    /// Jumps in every hundredth step, and gives each step's checksum.
    fn play(&mut self, steps: u64) -> Vec<safi::ecs::Checksum> {
        let step = |_| {
            let jumps = self.engine.clock().steps() % 100 == 99;
            let mut frame = Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play));
            frame.input.push(if jumps {
                InputEvent::Down
            } else {
                InputEvent::Up
            }(Key::Space.into()));
            self.tick(frame);
            self.engine.checksum()
        };
        (0..steps).map(step).collect()
    }

    fn hero(&self) -> Entity {
        self.engine
            .world()
            .read_filtered::<Entity, With<Character>>()
            .single()
            .unwrap()
    }
}

fn plain(jump_speed: f32) -> Build {
    Build::new(jump_speed, |_, _| {})
}

#[test]
fn unchanged_code_has_the_same_past_and_the_same_next_600_steps() {
    let (mut old, mut second, mut new) = (plain(4.0).started(), plain(4.0), plain(4.0));
    let mut past = old.play(70);
    assert!(second.take_over(&mut old).reset.is_empty());
    past.extend(second.play(60));
    let resumed = new.take_over(&mut second);
    assert!(resumed.reset.is_empty() && !resumed.spawns_differ);
    for step in [1, 33, 70, 71, 100, 130] {
        new.timeline
            .seek(&mut new.engine, Seek::Step(step))
            .unwrap();
        assert_eq!(
            new.engine.checksum(),
            past[step as usize - 1],
            "step {step}"
        );
    }
    new.timeline.branch().unwrap();
    assert_eq!(new.play(600), old.play(660)[60..]);
    for build in [&mut old, &mut new] {
        build.send(Edit::Stop);
    }
    assert_eq!(new.engine.checksum(), old.engine.checksum());
}

#[test]
fn whatever_was_done_a_reload_of_the_same_code_changes_nothing() {
    for seed in 0..10 {
        let (mut live, mut control, rng) = (
            plain(4.0).started(),
            plain(4.0).started(),
            &mut Rng::new(seed),
        );
        for turn in 0..25 {
            let (act, count) = (rng.int(0..7), rng.int(1..70) as u64);
            for build in [&mut live, &mut control] {
                match act {
                    0 | 1 => drop(build.play(count)),
                    2 => build.send(Edit::SetMode(Mode::Paused)),
                    3 if count < 20 => build.send(Edit::Stop),
                    3 => _ = build.timeline.seek(&mut build.engine, Seek::Step(count)),
                    4 => _ = build.timeline.seek(&mut build.engine, Seek::Future(0)),
                    _ => {}
                }
            }
            if act >= 5 {
                let mut old = std::mem::replace(&mut live, plain(4.0));
                live.take_over(&mut old);
            }
            let state = |own: &Build| {
                (
                    own.engine.checksum(),
                    own.timeline.frame_range(),
                    own.timeline.is_looking_back(),
                    own.timeline.futures().collect::<Vec<_>>(),
                )
            };
            assert_eq!(state(&live), state(&control), "seed {seed}, turn {turn}");
        }
    }
}

#[test]
fn data_migrates_by_name_and_what_was_reset_is_listed() {
    let mut old = Build::new(4.0, |world, hero| {
        let _ = world.insert(hero, (old::Hero::default(), old::Brain::default()));
    })
    .started();
    let hero = old.hero();
    old.engine
        .world_mut()
        .insert(
            hero,
            old::Hero {
                coins: 7,
                aim: 1.0,
                gone: true,
            },
        )
        .unwrap();
    old.play(5);
    let mut new = Build::new(4.0, |world, hero| {
        let _ = world.insert(
            hero,
            (
                new::Hero {
                    dashes: 2,
                    ..Default::default()
                },
                old::Brain::default(),
            ),
        );
    });
    let reset = new.take_over(&mut old).reset.join("\n");
    let world = new.engine.world();
    assert_eq!(
        world.get(hero),
        Some(&new::Hero {
            dashes: 2,
            aim: Vec2::ZERO,
            gold: 7
        })
    );
    assert!(world.has::<old::Brain>(hero));
    for part in [
        "`aim` of `Hero`, whose type has changed",
        "`gone` of `Hero`, which is gone",
        "all of `Brain`",
    ] {
        assert!(reset.contains(part), "{reset}");
    }
    assert!(!reset.contains("dashes"), "{reset}");
}

#[test]
fn a_reload_in_the_past_draws_what_follows_the_hero_and_changes_nothing() {
    fn lift(heroes: Query<Entity, With<Character>>, mut draw_at: DrawAt) {
        draw_at.place(heroes.single().unwrap(), Transform::at(0.0, 50.0, 0.0));
    }
    let (mut old, mut new) = (plain(4.0).started(), plain(4.0));
    new.engine.add_system(Phase::Late, lift).unwrap();
    old.play(40);
    old.timeline.seek(&mut old.engine, Seek::Step(20)).unwrap();
    new.take_over(&mut old);
    let drawn = DrawnPoses::of(new.engine.world()).transform(new.hero());
    assert_eq!(drawn.unwrap().position.y, 50.0);
    assert_eq!(new.engine.checksum(), old.engine.checksum());
}

#[test]
fn a_new_starting_value_arrives_and_the_last_seconds_are_played_again_with_it() {
    let (mut old, mut new, mut newer) = (plain(4.0).started(), plain(5.0), plain(6.0));
    old.play(760);
    old.send(Edit::SetMode(Mode::Paused));
    new.take_over(&mut old);
    // The old path stays that of the run as it was played.
    newer.take_over(&mut new);
    assert_eq!(
        newer.engine.world().singleton(),
        Some(&Tuning {
            jump: 6.0,
            jumps: 7
        })
    );
    newer.timeline.finish_inquiries(&mut newer.engine).unwrap();
    let open = newer.timeline.what_if().unwrap();
    assert!(*open.steps().start() <= 160 && *open.steps().end() == 760);
    assert_eq!(
        open.parting().unwrap().step,
        open.steps().start().next_multiple_of(100)
    );
    let [ghost] = open.ghosts() else {
        panic!("only the hero moves otherwise")
    };
    let [was, is] = [&ghost.old, &ghost.new]
        .map(|path| path.iter().map(|at| at.position.y).fold(0.0, f32::max));
    assert!(
        (is - was - (36.0 - 16.0) / (2.0 * 9.81)).abs() < 0.05,
        "{was} and {is}"
    );

    let end = ghost.new.last().unwrap().position;
    newer.timeline.adopt_what_if().unwrap();
    newer.timeline.finish_inquiries(&mut newer.engine).unwrap();
    assert_eq!(
        newer
            .engine
            .world()
            .get::<Transform>(newer.hero())
            .unwrap()
            .position,
        end
    );
    assert_eq!(
        (newer.engine.mode(), newer.timeline.step()),
        (Mode::Paused, 760)
    );
}

#[test]
fn undo_goes_on_through_a_reload_even_for_what_json_cannot_hold() {
    let with_cape = || Build::new(4.0, |world, hero| _ = world.insert(hero, old::Cape(9)));
    let (mut old, mut new) = (with_cape().started(), with_cape());
    let hero = old.hero();
    old.document.edit(
        "Rename",
        [SceneEdit::Rename {
            entity: hero,
            name: "Ada".into(),
        }],
    );
    old.document.edit("Delete", [SceneEdit::Delete(vec![hero])]);
    old.play(30);
    new.take_over(&mut old);
    new.send(Edit::Stop);
    assert_eq!(new.document.undo_label(), Some("Delete"));
    for name in ["Ada", "Hero"] {
        new.document.undo();
        new.tick(Frame::at_fps(60));
        let world = new.engine.world();
        assert_eq!(
            (
                world.get::<Name>(hero).unwrap().as_str(),
                world.get::<old::Cape>(hero).unwrap().0
            ),
            (name, 9)
        );
    }
}
