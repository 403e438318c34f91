//! An engine with physics, and short ways to drive it.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use safi_core::ecs::{Component, Entity, Mut, World};
use safi_core::glam::Vec3;
use safi_core::{Engine, Frame, Geometry, Mode, Shape, Transform, Triangles};
use safi_physics::{Body, Character};

pub(crate) struct Game {
    pub(crate) engine: Engine,
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.engine.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.engine.world_mut()
    }
}

impl Game {
    pub(crate) fn empty() -> Self {
        let mut engine = Engine::new();
        safi_physics::install(&mut engine).unwrap();
        engine.set_mode(Mode::Play);
        Self { engine }
    }

    /// The ground's top is at height 0.
    pub(crate) fn with_ground() -> (Self, Entity) {
        let mut game = Self::empty();
        let ground = game.spawn((
            Shape::cuboid(1000.0, 1.0, 1000.0),
            Body::fixed(),
            Transform::at(0.0, -0.5, 0.0),
        ));
        (game, ground)
    }

    pub(crate) fn cube(&mut self, x: f32, y: f32, z: f32) -> Entity {
        self.spawn((Shape::cube(1.0), Body::dynamic(), Transform::at(x, y, z)))
    }

    pub(crate) fn block(&mut self, body: Body, size: [f32; 3], at: [f32; 3]) -> Entity {
        self.spawn((
            Shape::cuboid(size[0], size[1], size[2]),
            body,
            Transform::from_position(at.into()),
        ))
    }

    /// The default character, with its feet at height 0.
    pub(crate) fn person(&mut self, x: f32, z: f32) -> Entity {
        self.spawn((Character::default(), Transform::at(x, 0.91, z)))
    }

    pub(crate) fn step(&mut self, steps: u32) {
        self.frames(steps, 60);
    }

    pub(crate) fn frames(&mut self, frames: u32, fps: u32) {
        for _ in 0..frames {
            self.engine.tick(&Frame::at_fps(fps)).unwrap();
        }
    }

    #[track_caller]
    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.get::<safi_core::GlobalTransform>(entity)
            .unwrap()
            .affine()
            .translation
            .into()
    }

    #[track_caller]
    pub(crate) fn edit<T: Component>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.get_mut::<T>(entity).unwrap()
    }

    #[track_caller]
    pub(crate) fn body(&self, entity: Entity) -> Body {
        *self.get(entity).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_near(got: f32, wanted: f32, tolerance: f32) {
    assert!(
        (got - wanted).abs() <= tolerance,
        "{got} is not within {tolerance} of {wanted}"
    );
}

#[track_caller]
pub(crate) fn assert_at(got: Vec3, wanted: [f32; 3], tolerance: f32) {
    assert!(
        got.distance(wanted.into()) <= tolerance,
        "{got} is not within {tolerance} of {wanted:?}"
    );
}

/// An open, upside-down pyramid: 4 m wide at height 1, with its tip at the origin.
pub(crate) fn funnel() -> Geometry {
    let rim = [
        [2.0, 1.0, 2.0],
        [2.0, 1.0, -2.0],
        [-2.0, 1.0, -2.0],
        [-2.0, 1.0, 2.0],
    ];
    Geometry::new(Arc::new(Triangles {
        positions: rim
            .into_iter()
            .map(Vec3::from)
            .chain([Vec3::ZERO])
            .collect(),
        indices: (0..4).map(|side| [4, side, (side + 1) % 4]).collect(),
    }))
}

/// A level square of two triangles round the origin.
pub(crate) fn sheet(side: f32) -> Geometry {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    Geometry::new(Arc::new(Triangles {
        positions: corners
            .map(|(x, z)| Vec3::new(x, 0.0, z) * side / 2.0)
            .into(),
        indices: vec![[0, 1, 2], [0, 2, 3]],
    }))
}
