//! Finding every collider that the components describe. The step, the queries and the outlines all
//! go through here, so they cannot disagree.

use safi_core::ecs::{Entity, Query, With, Without, World};
use safi_core::glam::Vec3;
use safi_core::{Geometry, Shape, Transform};

use crate::changes::{Member, members};
use crate::form::{Form, Source};
use crate::placement::{Located, Locator, body_kind};
use crate::{Body, BodyKind, Character, Collider, ColliderShape};

static IMPLIED: Collider = Collider::auto();
const CHARACTER: Shape = Shape::capsule(0.4, 1.0);

pub(crate) struct Found<'w> {
    pub(crate) entity: Entity,
    pub(crate) collider: &'w Collider,
    pub(crate) form: Form,
    pub(crate) located: Located,
}

impl Found<'_> {
    /// The entity that holds its body; with no body, its own.
    pub(crate) fn body(&self) -> Entity {
        self.located
            .attachment
            .map_or(self.entity, |attachment| attachment.body)
    }

    /// Whether the solver never moves it: it has no body, or a fixed one.
    pub(crate) fn is_still(&self) -> bool {
        !self.located.is_on_moving_body()
    }
}

type Parts<'w> = (
    Entity,
    Option<&'w Transform>,
    Option<&'w Collider>,
    Option<&'w Shape>,
    Option<&'w Geometry>,
    Option<&'w Body>,
    Option<&'w Character>,
);

/// Calls `each` for the enabled colliders, in the same order in every run, until it fails.
pub(crate) fn for_each_collider<'w, E>(
    world: &'w World,
    mut each: impl FnMut(Found<'w>) -> Result<(), E>,
) -> Result<(), E> {
    let mut locator = Locator::default();
    let mut visit = |parts: Parts<'w>| find(world, &mut locator, parts).map_or(Ok(()), &mut each);
    world
        .read_filtered::<Parts, With<Collider>>()
        .into_iter()
        .try_for_each(&mut visit)?;
    world
        .read_filtered::<Parts, (With<Body>, Without<Collider>)>()
        .into_iter()
        .try_for_each(&mut visit)?;
    world
        .read_filtered::<Parts, (With<Character>, Without<Body>, Without<Collider>)>()
        .into_iter()
        .try_for_each(visit)
}

/// The entity's collider, if it has one that is enabled.
pub(crate) fn collider_of(world: &World, entity: Entity) -> Option<Found<'_>> {
    let parts @ (_, _, collider, _, _, body, character) = parts_of(world, entity);
    if collider.is_none() && body.is_none() && character.is_none() {
        return None;
    }
    find(world, &mut Locator::default(), parts)
}

#[inline]
fn parts_of(world: &World, entity: Entity) -> Parts<'_> {
    let (collider, body, character) = (world.get(entity), world.get(entity), world.get(entity));
    let (transform, shape, geometry) = (world.get(entity), world.get(entity), world.get(entity));
    (
        entity, transform, collider, shape, geometry, body, character,
    )
}

/// Finds the colliders of single entities. It is stale as soon as one of them is moved.
pub(crate) struct Scanner<'w> {
    world: &'w World,
    members: Query<'w, Entity, Member>,
    locator: Locator,
}

impl<'w> Scanner<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        Self {
            world,
            members: members(world),
            locator: Locator::default(),
        }
    }

    /// The entity's collider, if [`for_each_collider`] would find it.
    #[inline]
    pub(crate) fn find(&mut self, entity: Entity) -> Option<Found<'w>> {
        let parts = parts_of(self.world, self.members.get(entity)?);
        find(self.world, &mut self.locator, parts)
    }

    /// Where the entity comes in [`for_each_collider`].
    pub(crate) fn rank(&self, entity: Entity) -> impl Ord + use<> {
        let world = self.world;
        let group = match world.has::<Collider>(entity) {
            true => 0,
            false => 2 - u8::from(world.has::<Body>(entity)),
        };
        (group, self.members.rank(entity))
    }
}

#[inline]
fn find<'w>(world: &World, locator: &mut Locator, parts: Parts<'w>) -> Option<Found<'w>> {
    let (entity, transform, collider, shape, geometry, body, character) = parts;
    let collider = collider.unwrap_or(&IMPLIED);
    if !collider.enabled {
        return None;
    }
    let located = locator.locate_with(world, entity, transform, body_kind(body, character));
    let solid = || shape.copied().map(Source::Solid);
    let hull = || geometry.cloned().map(Source::Hull);
    let mesh = || geometry.cloned().map(Source::Mesh);
    let dynamic = located
        .attachment
        .is_some_and(|attachment| attachment.kind == BodyKind::Dynamic);
    let source = match collider.shape {
        ColliderShape::Auto if character.is_some() => solid().unwrap_or(Source::Solid(CHARACTER)),
        ColliderShape::Auto if dynamic || collider.sensor => solid().or_else(hull)?,
        ColliderShape::Auto => solid().or_else(mesh)?,
        ColliderShape::Hull => hull().or_else(solid)?,
        ColliderShape::Mesh => mesh().or_else(solid)?,
        ColliderShape::Convex { ref points } => Source::Points(points.clone()),
        ColliderShape::HeightField(ref field) => Source::Heights(field.clone()),
        ColliderShape::Cuboid { size } => Source::Solid(Shape::Cuboid { size }),
        ColliderShape::Sphere { radius } => Source::Solid(Shape::sphere(radius)),
        ColliderShape::Capsule { radius, length } => Source::Solid(Shape::capsule(radius, length)),
        ColliderShape::Cylinder { radius, height } => {
            Source::Solid(Shape::cylinder(radius, height))
        }
        ColliderShape::Cone { radius, height } => Source::Solid(Shape::cone(radius, height)),
    };
    let stretch = located
        .attachment
        .map_or(located.placement, |attachment| attachment.placement)
        .stretch;
    // Scaling to nothing is how an animation hides a part. A body of no size is a mistake.
    if stretch.scale == Vec3::ZERO && body.is_none() && character.is_none() {
        return None;
    }
    Some(Found {
        entity,
        collider,
        form: Form { source, stretch },
        located,
    })
}
