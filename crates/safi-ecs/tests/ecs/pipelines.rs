use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use safi_ecs::pipeline::{BuiltinPhase, Turn};
use safi_ecs::{Error, World};

use crate::{A, Text};

#[test]
fn batches_run_in_order_with_the_exact_dt_and_may_change_the_world() {
    let mut world = World::new();
    let (first, second) = (world.create_pipeline("one"), world.create_pipeline("one"));
    let log = Rc::new(RefCell::new(Vec::new()));
    let seen = log.clone();
    world.set_batch_runner(Rc::new(move |world, pipeline, number, dt| {
        let entity = world.spawn(A(0));
        world.insert(entity, Text("now".into())).unwrap();
        assert!(world.has::<Text>(entity) && world.is_in_system());
        assert!(matches!(
            world.run_pipeline(pipeline, dt),
            Err(Error::NestedPipeline)
        ));
        seen.borrow_mut().push((pipeline.index(), number, dt));
    }));
    world.set_turns(second, &[Turn::Batch; 2]);
    world.run_pipeline(second, 0.0).unwrap();
    world.run_pipeline(first, 0.25).unwrap();
    world.set_turns(second, &[]);
    world.run_pipeline(second, 1.0).unwrap();
    let expected = [
        (1, 0, 0.0),
        (1, 1, 0.0),
        (1, 2, 0.0),
        (0, 0, 0.25),
        (1, 0, 1.0),
    ];
    assert_eq!(*log.borrow(), expected);
    assert_eq!(world.entity_count(), 5);
}

#[test]
fn a_panic_in_a_batch_waits_until_flecs_has_returned() {
    let mut world = World::new();
    let pipeline = world.create_pipeline("main");
    world.set_batch_runner(Rc::new(|world, _, _, dt| {
        assert!(dt > 0.0);
        world.spawn(());
    }));
    assert!(catch_unwind(AssertUnwindSafe(|| world.run_pipeline(pipeline, 0.0))).is_err());
    world.run_pipeline(pipeline, 1.0).unwrap();
    assert_eq!(world.entity_count(), 1);
}

#[test]
fn nodes_take_any_name_and_report_changes() {
    let mut world = World::new();
    let update = world.builtin_phase(BuiltinPhase::OnUpdate);
    let phase = world.create_phase("my.phase", Some(update));
    let nodes =
        ["a::b<c>", "a::b<c>", "#1", "", "\0"].map(|name| world.create_system_node(name, phase));
    assert!(nodes.is_sorted_by_key(|&node| world.node_birth(node)));
    assert_eq!(world.node_dependencies(phase).collect::<Vec<_>>(), [update]);
    assert_ne!(world.node_name(nodes[0]), world.node_name(nodes[1]));
    assert!(world.take_nodes_changed() && !world.take_nodes_changed());
    world.set_node_enabled(nodes[0], false);
    assert!(world.take_nodes_changed());
    assert!(!world.is_node_enabled(nodes[0]) && world.is_node_enabled(nodes[1]));
}
