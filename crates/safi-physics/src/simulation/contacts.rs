//! The solver's contacts in terms of entities.

use std::sync::{Mutex, PoisonError};

use rapier3d::prelude as rapier;
use safi_core::ecs::Entity;
use safi_core::glam::Vec3;

use super::State;
use crate::sign::Sign;
use crate::{Contact, Touch};

/// Whose a solver's collider is.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Side {
    pub(super) entity: Entity,
    pub(super) body: Entity,
    pub(super) sensor: bool,
}

impl Side {
    pub(super) fn of(collider: &rapier::Collider) -> Self {
        Self {
            entity: Entity::from_bits(collider.user_data as u64),
            body: Entity::from_bits((collider.user_data >> 64) as u64),
            sensor: collider.is_sensor(),
        }
    }

    pub(super) fn user_data(self) -> u128 {
        u128::from(self.body.to_bits()) << 64 | u128::from(self.entity.to_bits())
    }
}

/// The deepest point of a pair, and the normal out of `from`.
fn deepest(
    pair: &rapier::ContactPair,
    colliders: &rapier::ColliderSet,
    from: rapier::ColliderHandle,
) -> Option<(Vec3, Vec3)> {
    let (manifold, point) = pair.find_deepest_contact()?;
    let pose = colliders.get(pair.collider1)?.position();
    let normal = pose.rotation * manifold.local_n1;
    Some((
        pose * point.local_p1,
        if from == pair.collider1 {
            normal
        } else {
            -normal
        },
    ))
}

/// Gathers a step's events from the solver's threads.
pub(super) struct Collector {
    /// Sorted by handle.
    removed: Vec<(rapier::ColliderHandle, Side)>,
    contacts: Mutex<Vec<Contact>>,
}

impl Collector {
    pub(super) fn new(mut removed: Vec<(rapier::ColliderHandle, Side)>) -> Self {
        removed.sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        Self {
            removed,
            contacts: Mutex::default(),
        }
    }

    fn side(
        &self,
        colliders: &rapier::ColliderSet,
        handle: rapier::ColliderHandle,
    ) -> Option<Side> {
        colliders.get(handle).map(Side::of).or_else(|| {
            let found = self
                .removed
                .binary_search_by_key(&handle.into_raw_parts(), |(handle, _)| {
                    handle.into_raw_parts()
                });
            Some(self.removed[found.ok()?].1)
        })
    }

    /// The sort hides the order in which threads reported. It is stable, since one pair can both
    /// meet and part in a step.
    pub(super) fn finish(self) -> Vec<Contact> {
        let mut contacts = self
            .contacts
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        contacts.sort_by_key(|contact| (contact.a.min(contact.b), contact.a.max(contact.b)));
        // An edited collider is replaced, so its contacts end and begin again in one step.
        let mut news: Vec<Contact> = Vec::with_capacity(contacts.len());
        for contact in contacts {
            let pair = |contact: &Contact| (contact.a, contact.b, contact.bodies, contact.sensor);
            if news
                .pop_if(|last| contact.began && !last.began && pair(last) == pair(&contact))
                .is_none()
            {
                news.push(contact);
            }
        }
        news
    }
}

impl rapier::EventHandler for Collector {
    fn handle_collision_event(
        &self,
        bodies: &rapier::RigidBodySet,
        colliders: &rapier::ColliderSet,
        event: rapier::CollisionEvent,
        pair: Option<&rapier::ContactPair>,
    ) {
        let mut handles = [event.collider1(), event.collider2()];
        let [Some(mut a), Some(mut b)] = handles.map(|handle| self.side(colliders, handle)) else {
            return;
        };
        if (!b.sensor, b.entity) < (!a.sensor, a.entity) {
            (a, b) = (b, a);
            handles.reverse();
        }
        let met = pair
            .filter(|_| event.started())
            .and_then(|pair| deepest(pair, colliders, handles[0]));
        let (point, normal) = met.unwrap_or_default();
        let velocity = |handle| {
            Some(
                bodies
                    .get(colliders.get(handle)?.parent()?)?
                    .velocity_at_point(point),
            )
        };
        let [of_a, of_b] = handles.map(|handle| velocity(handle).unwrap_or_default());
        let contact = Contact {
            a: a.entity,
            b: b.entity,
            bodies: [a.body, b.body],
            began: event.started(),
            sensor: a.sensor,
            point,
            normal,
            speed: (of_a - of_b).dot(normal).at_least_zero(),
        };
        self.contacts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(contact);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rapier::RigidBodySet,
        _: &rapier::ColliderSet,
        _: &rapier::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rapier::SoftBodySet, _: &rapier::SoftBodyTearEvent) {}
}

impl State {
    /// What the entity's collider, or all the colliders of its body, touched in the last step.
    pub(crate) fn touching(&self, entity: Entity) -> Vec<Touch> {
        let (colliders, narrow_phase) = (&self.solver.colliders, &self.solver.narrow_phase);
        let own = match (self.bodies.get(entity), self.colliders.get(entity)) {
            (Some(body), _) => self.solver.bodies[body.handle].colliders(),
            (None, Some(collider)) => std::slice::from_ref(&collider.handle),
            (None, None) => &[],
        };
        let touch = |other, sensor, (point, normal)| {
            let Side { entity, body, .. } = Side::of(colliders.get(other)?);
            Some(Touch {
                entity,
                body,
                sensor,
                point,
                normal,
            })
        };
        let mut touches = Vec::new();
        for &handle in own {
            let other_of = |a, b| if a == handle { b } else { a };
            for pair in narrow_phase
                .contact_pairs_with(handle)
                .filter(|pair| pair.has_any_active_contact())
            {
                let other = other_of(pair.collider1, pair.collider2);
                touches.extend(
                    deepest(pair, colliders, other).and_then(|place| touch(other, false, place)),
                );
            }
            for (a, b, _) in narrow_phase
                .intersection_pairs_with(handle)
                .filter(|pair| pair.2)
            {
                touches.extend(touch(other_of(a, b), true, Default::default()));
            }
        }
        touches.sort_by_key(|touch| touch.entity);
        touches
    }

    /// How fast a point that is fixed to the entity's body moved in the last step.
    pub(crate) fn velocity_at(&self, entity: Entity, point: Vec3) -> Option<Vec3> {
        let handle = match self.bodies.get(entity) {
            Some(body) => body.handle,
            None => self.solver.colliders[self.colliders.get(entity)?.handle].parent()?,
        };
        Some(self.solver.bodies[handle].velocity_at_point(point))
    }
}
