use safi_core::ecs::{Commands, Local, Query};
use safi_core::{
    DrawAt, DrawnPoses, Dt, EventReader, EventWriter, Frame, Input, IntoSystems, Key, Phase,
    Transform,
};

use crate::support::*;

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut engine = playing();
    let world = engine.world_mut();
    let entities = world.spawn_batch([Transform::IDENTITY; 100]);
    entities
        .chunks(4)
        .for_each(|family| world.set_parent(family[1], family[0]).unwrap());
    let camera = entities[99];
    let walk = |dt: Dt,
                input: Input,
                mut movers: Query<&mut Transform>,
                mut events: EventWriter<u32>,
                _: Commands| {
        movers.par_each(|mut transform| transform.position.x += dt.seconds());
        events.send(input.presses(Key::W));
    };
    let listen =
        |mut events: EventReader<u32>, mut total: Local<u32>| *total += events.read().sum::<u32>();
    let follow = move |poses: DrawnPoses, mut draw_at: DrawAt| {
        draw_at.place(camera, poses.transform(poses.moved()[0]).unwrap())
    };
    engine.add_system(Phase::FixedUpdate, walk).unwrap();
    engine
        .add_system(Phase::Game, (listen, listen.every(0.1)))
        .unwrap();
    engine.add_system(Phase::Late, follow).unwrap();

    let frame = changed!(Frame::at_fps(45).with_tap(Key::W), measured = true);
    let mut frames = || (0..200).for_each(|_| engine.tick(&frame).unwrap());
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
}
