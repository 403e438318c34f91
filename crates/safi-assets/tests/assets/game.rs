//! An engine with this crate installed, and models to put in it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use safi_assets::{
    AnimationClip, Assets, Batch, DrawList, Interpolation, Keys, Mesh, Model, ModelData, ModelNode,
    ModelPart, NodePose, Track,
};
use safi_core::ecs::{Bundle, Entity, World};
use safi_core::{Engine, Frame};

pub(crate) struct Game {
    pub(crate) engine: Engine,
}

impl Game {
    pub(crate) fn new() -> Self {
        let mut engine = Engine::new();
        safi_assets::install(&mut engine).unwrap();
        Self { engine }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.engine.world_mut()
    }

    pub(crate) fn assets(&self) -> Assets {
        Assets::of(self.engine.world())
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle)
    }

    pub(crate) fn spawn_under(&mut self, parent: Entity, bundle: impl Bundle) -> Entity {
        let child = self.spawn(bundle);
        self.world().set_parent(child, parent).unwrap();
        child
    }

    pub(crate) fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.engine.tick(&Frame::at_fps(60)).unwrap();
        }
    }

    pub(crate) fn list(&self) -> &DrawList {
        self.engine.world().singleton().unwrap()
    }

    pub(crate) fn batches(&self) -> Vec<&Batch> {
        self.list()
            .batches()
            .filter(|batch| !batch.is_empty())
            .collect()
    }

    pub(crate) fn only_batch(&self) -> &Batch {
        let batches = self.batches();
        assert_eq!(batches.len(), 1);
        batches[0]
    }

    pub(crate) fn poses(&self) -> Vec<Affine3A> {
        let instances = self.list().batches().flat_map(Batch::instances);
        instances
            .map(|instance| instance.world_from_local.into())
            .collect()
    }

    #[track_caller]
    pub(crate) fn assert_drawn_at(&self, places: &[[f32; 3]]) {
        let drawn: Vec<Vec3> = self
            .poses()
            .iter()
            .map(|pose| pose.translation.into())
            .collect();
        let close = |(a, b): (&Vec3, &[f32; 3])| a.abs_diff_eq(Vec3::from(*b), 1e-3);
        let same = drawn.len() == places.len() && drawn.iter().zip(places).all(close);
        assert!(same, "drawn at {drawn:?}, not {places:?}");
    }

    /// A unit cube on the node `Slider`. In one second the clip `X` takes it 10 m along X, and `Y`
    /// 10 m along Y.
    pub(crate) fn slider(&self) -> Model {
        let mut model = ModelData::default();
        let mut node = ModelNode::new("Slider", None, NodePose::IDENTITY);
        node.parts.push(ModelPart {
            mesh: Arc::new(Mesh::cuboid(Vec3::ONE)),
            material: Arc::default(),
        });
        model.nodes.push(node);
        for (name, axis) in [("X", Vec3::X), ("Y", Vec3::Y)] {
            let keys = Keys::Position(vec![Vec3::ZERO, axis * 10.0]);
            let track = Track::new(0, Interpolation::Linear, [0.0, 1.0], keys).unwrap();
            model.clips.push(AnimationClip::new(name, vec![track]));
        }
        Model::new(self.assets().add_model("slider", model))
    }
}
