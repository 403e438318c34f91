//! Contacts, casts and overlaps.

use safi::ecs::{Entity, World};
use safi::engine::Engine;
use safi::physics::{Contact, Filter, Hit, Physics};

use crate::components::SafiTransform;
use crate::error::or_zero;
use crate::inbox::Gameplay;
use crate::looks::SafiShape;
use crate::pointers::{In, Out};
use crate::world::{Id, WorldMut, WorldRef, id_of};

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiContact {
    a: Id,
    b: Id,
    point: [f32; 3],
    normal: [f32; 3],
    speed: f32,
    began: bool,
    sensor: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiFilter {
    layers: u32,
    sensors: bool,
    except: Id,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiHit {
    entity: Id,
    body: Id,
    distance: f32,
    point: [f32; 3],
    normal: [f32; 3],
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    Gameplay::collect(engine, "c_contacts", |inbox| &mut inbox.contacts)
}

#[unsafe(no_mangle)]
extern "C" fn safi_contacts(world: WorldRef, contacts: Out<SafiContact>, capacity: usize) -> usize {
    or_zero(|| {
        let world = &*world.unsynced()?;
        let inbox = &Gameplay::of(world, "contacts")?.contacts;
        let convert = |contact: &Contact| SafiContact {
            a: id_of(world, contact.a),
            b: id_of(world, contact.b),
            point: contact.point.into(),
            normal: contact.normal.into(),
            speed: contact.speed,
            began: contact.began,
            sensor: contact.sensor,
        };
        Ok(contacts.fill(capacity, inbox.iter().map(convert)))
    })
}

fn filter(world: &World, given: &In<SafiFilter>) -> Filter {
    let Some(given) = given.optional() else {
        return Filter::default();
    };
    let mut filter = world
        .handle_of(given.except)
        .map_or_else(Filter::default, Filter::except);
    filter.sensors = given.sensors;
    if given.layers != 0 {
        filter.layers = given.layers;
    }
    filter
}

fn report(world: &World, found: Option<Hit>, hit: &Out<SafiHit>) -> bool {
    found
        .map(|found| {
            hit.set(SafiHit {
                entity: id_of(world, found.entity),
                body: id_of(world, found.body),
                distance: found.distance,
                point: found.point.into(),
                normal: found.normal.into(),
            });
        })
        .is_some()
}

#[unsafe(no_mangle)]
extern "C" fn safi_cast_ray(
    world: WorldMut,
    origin: In<[f32; 3]>,
    direction: In<[f32; 3]>,
    max_distance: f32,
    only: In<SafiFilter>,
    hit: Out<SafiHit>,
) -> bool {
    or_zero(|| {
        let (origin, direction) = (origin.vector("origin")?, direction.vector("direction")?);
        let world = world.placed()?;
        let only = filter(world, &only);
        let found = Physics::of(world).cast_ray(origin, direction, max_distance, only);
        Ok(report(world, found, &hit))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_cast_shape(
    world: WorldMut,
    shape: SafiShape,
    start: In<SafiTransform>,
    direction: In<[f32; 3]>,
    max_distance: f32,
    only: In<SafiFilter>,
    hit: Out<SafiHit>,
) -> bool {
    or_zero(|| {
        let (shape, start, direction) = (
            shape.get()?,
            start.transform("start")?,
            direction.vector("direction")?,
        );
        let world = world.placed()?;
        let only = filter(world, &only);
        let found = Physics::of(world).cast_shape(shape, start, direction, max_distance, only);
        Ok(report(world, found, &hit))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_overlaps(
    world: WorldMut,
    shape: SafiShape,
    place: In<SafiTransform>,
    only: In<SafiFilter>,
    entities: Out<Id>,
    capacity: usize,
) -> usize {
    or_zero(|| {
        let (shape, place, world) = (shape.get()?, place.transform("place")?, world.placed()?);
        let only = filter(world, &only);
        let found: Vec<Entity> = Physics::of(world).overlaps(shape, place, only);
        Ok(entities.fill(
            capacity,
            found.into_iter().map(|entity| id_of(world, entity)),
        ))
    })
}
