//! A skinned figure with a few clips, made by code so that examples need no file.

use std::f32::consts::TAU;
use std::sync::Arc;

use safi::assets::{
    AnimationClip, Interpolation, Keys, MaterialData, ModelData, ModelNode, ModelPart, NodePose,
    Skin, Track,
};
use safi::prelude::*;

/// Each bone's name, parent and place, and the size and middle of the box on it.
fn bones() -> Vec<(String, Option<usize>, Vec3, Vec3, Vec3)> {
    let mut all = vec![
        (
            "hips".into(),
            None,
            Vec3::Y * 0.95,
            vec3(0.36, 0.2, 0.22),
            Vec3::ZERO,
        ),
        (
            "spine".into(),
            Some(0),
            Vec3::Y * 0.1,
            vec3(0.42, 0.5, 0.24),
            Vec3::Y * 0.26,
        ),
        (
            "head".into(),
            Some(1),
            Vec3::Y * 0.53,
            vec3(0.24, 0.24, 0.3),
            vec3(0.0, 0.13, 0.03),
        ),
    ];
    for (side, x) in [("l", 1.0), ("r", -1.0)] {
        let limbs = [
            (
                ["arm", "forearm", "hand"],
                1,
                vec3(0.28 * x, 0.45, 0.0),
                0.3,
                0.11,
                Vec3::splat(0.13),
            ),
            (
                ["leg", "shin", "foot"],
                0,
                vec3(0.1 * x, 0.0, 0.0),
                0.45,
                0.15,
                vec3(0.15, 0.1, 0.26),
            ),
        ];
        for (names, parent, place, length, width, end) in limbs {
            let [upper, lower, tip] = names.map(|name| format!("{name}.{side}"));
            let (first, down, size) = (all.len(), Vec3::NEG_Y * length, vec3(width, length, width));
            all.push((upper, Some(parent), place, size, down / 2.0));
            all.push((lower, Some(first), down, size, down / 2.0));
            all.push((
                tip,
                Some(first + 1),
                down,
                end,
                Vec3::Z * (end.z - end.x) / 2.0,
            ));
        }
    }
    all
}

/// It is 1.8 m tall, stands on the origin and faces +Z. Its clips are `Idle`, `Walk`, `Run` and `Punch`,
/// and `Stride`, in which the hips travel 1.5 m in a second.
pub(crate) fn puppet() -> ModelData {
    let (mut model, mut mesh, mut skin) = (ModelData::default(), Mesh::default(), Skin::default());
    for (nth, (name, parent, position, size, middle)) in bones().into_iter().enumerate() {
        model.nodes.push(ModelNode::new(
            name,
            parent,
            NodePose {
                position,
                ..NodePose::IDENTITY
            },
        ));
        let (place, block) = (
            model.model_from_node(&model.rest_pose(), nth),
            Mesh::rounded_cuboid(size, 0.04),
        );
        let first = mesh.positions.len() as u32;
        mesh.indices
            .extend(block.indices.iter().map(|index| first + index));
        mesh.positions.extend(block.positions.iter().map(|&point| {
            place
                .transform_point3(Vec3::from(point) + middle)
                .to_array()
        }));
        mesh.normals.extend(&block.normals);
        mesh.joints
            .resize(mesh.positions.len(), [nth as u16, 0, 0, 0]);
        skin.joints.push(nth);
        skin.inverse_bind.push(place.inverse());
    }
    mesh.weights = vec![[1.0, 0.0, 0.0, 0.0]; mesh.positions.len()];
    let mut body = ModelNode::new("body", None, NodePose::IDENTITY);
    body.parts.push(ModelPart {
        mesh: Arc::new(mesh),
        material: Arc::new(MaterialData::default()),
    });
    body.skin = Some(0);
    model.nodes.push(body);
    model.skins.push(skin);

    let bone = |name: &str| model.find_node(name).expect("it is among the bones");
    let track = |name: &str, seconds: f32, keys| {
        let times: Vec<_> = (0..=16).map(|key| key as f32 / 16.0 * seconds).collect();
        Track::new(bone(name), Interpolation::Linear, times, keys)
            .expect("it has a value for each time")
    };
    let swing = |name: &str, seconds, angle: &dyn Fn(f32) -> f32| {
        let turns = (0..=16).map(|key| Quat::from_rotation_x(angle(key as f32 / 16.0 * TAU)));
        track(name, seconds, Keys::Rotation(turns.collect()))
    };
    let gait = |seconds, reach: f32| {
        let sides = [("l", reach), ("r", -reach)]
            .into_iter()
            .flat_map(|(side, way)| {
                [
                    swing(&format!("leg.{side}"), seconds, &|at| {
                        way * math::sin(at) - 0.2 * reach
                    }),
                    swing(&format!("shin.{side}"), seconds, &|at| {
                        0.7 * (reach - way * math::cos(at))
                    }),
                    swing(&format!("arm.{side}"), seconds, &|at| -way * math::sin(at)),
                    swing(&format!("forearm.{side}"), seconds, &|_| -1.4 * reach),
                ]
            });
        sides.collect::<Vec<_>>()
    };
    let mut stride = gait(1.0, 0.5);
    let travel = (0..=16).map(|key| vec3(0.0, 0.95, 1.5 * key as f32 / 16.0));
    stride.push(track("hips", 1.0, Keys::Position(travel.collect())));
    let punch = vec![
        swing("arm.r", 0.5, &|at| -1.6 * math::sin(at / 2.0)),
        swing("forearm.r", 0.5, &|at| -0.8 - 0.8 * math::cos(at)),
    ];
    let clips = [
        ("Idle", gait(2.0, 0.03)),
        ("Walk", gait(1.0, 0.45)),
        ("Run", gait(0.6, 0.9)),
        ("Punch", punch),
        ("Stride", stride),
    ];
    model.clips = clips
        .map(|(name, tracks)| AnimationClip::new(name, tracks))
        .into();
    model
}
