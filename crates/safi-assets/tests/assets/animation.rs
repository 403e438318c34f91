//! Sampling and blending clips.

use glam::{Quat, Vec3, vec3};
use safi_assets::{
    AnimationClip, Interpolation, Keys, ModelData, NodePose, Pose, Track, TrackError,
};
use serde_json::json;

use crate::builder::Gltf;

fn animated(path: &str, how: &str, times: &[f32], values: &[f32]) -> ModelData {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    gltf.animate(0, path, how, times, values);
    gltf.load()
}

fn pose_at(model: &ModelData, seconds: f32) -> Pose {
    let mut pose = model.rest_pose();
    model.clips[0].sample(seconds, &mut pose);
    pose
}

fn angle_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.inverse() * b).xyz().length().asin()
}

#[test]
fn step_and_linear_tracks_hold_their_ends() {
    let values = [2.0, 0.0, 0.0, 4.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    let moments = [f32::NAN, -1.0, 1.0, 1.5, 2.0, 3.0, 4.0, f32::INFINITY];
    for (how, expected) in [
        ("STEP", [2.0, 2.0, 2.0, 2.0, 4.0, 4.0, 8.0, 8.0]),
        ("LINEAR", [2.0, 2.0, 2.0, 3.0, 4.0, 6.0, 8.0, 8.0]),
    ] {
        let model = animated("translation", how, &[1.0, 2.0, 4.0], &values);
        assert_eq!(model.clips[0].duration(), 4.0);
        assert_eq!(
            moments.map(|t| pose_at(&model, t).nodes[0].position.x),
            expected
        );
    }
}

#[test]
fn a_cubic_track_reproduces_a_cubic() {
    // t³ and its slope at t = 1 and t = 3; the outer tangents play no part.
    let values: Vec<f32> = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0]
        .iter()
        .flat_map(|&v| [v; 3])
        .collect();
    let model = animated("scale", "CUBICSPLINE", &[1.0, 3.0], &values);
    for t in [1.0, 1.25, 2.0, 2.5, 3.0] {
        assert!(
            pose_at(&model, t).nodes[0]
                .scale
                .abs_diff_eq(Vec3::splat(t * t * t), 1e-5),
            "{t}"
        );
    }
}

#[test]
fn rotations_turn_evenly_by_the_shorter_way() {
    for step in 1..60 {
        let angle = step as f32 * 0.05;
        let keys = [Quat::IDENTITY, -Quat::from_rotation_y(angle)]
            .map(|q| q.to_array())
            .concat();
        let model = animated("rotation", "LINEAR", &[0.0, 1.0], &keys);
        let found = pose_at(&model, 0.2).nodes[0].rotation;
        assert!(
            angle_between(found, Quat::from_rotation_y(angle * 0.2)) < 1e-4,
            "{angle}: {found}"
        );
    }
    let keys = [
        [0.0; 4],
        [0.0, 0.0, 0.0, 1.0],
        [0.0; 4],
        [0.0; 4],
        [0.0, 1.0, 0.0, 0.0],
        [0.0; 4],
    ];
    let model = animated("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys.concat());
    let halfway = Quat::from_rotation_y(90_f32.to_radians());
    assert!(
        pose_at(&model, 0.5).nodes[0]
            .rotation
            .abs_diff_eq(halfway, 1e-6)
    );
}

#[test]
fn morph_tracks_drive_every_target() {
    let model = animated("weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0, 1.0, 0.0]);
    assert_eq!(pose_at(&model, 0.25).morph_weights[0], [0.25, 0.75]);
    let keys = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let model = animated("weights", "CUBICSPLINE", &[0.0, 1.0], &keys);
    assert_eq!(pose_at(&model, 0.25).morph_weights[0], [0.15625, 0.84375]);
}

#[test]
fn weights_for_a_target_that_was_dropped_are_skipped() {
    let model = animated(
        "weights",
        "STEP",
        &[0.0, 1.0],
        &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
    );
    assert_eq!(pose_at(&model, 1.0).morph_weights[0], [0.4, 0.5]);
}

#[test]
fn a_joints_track_moves_the_skinned_mesh() {
    let mut gltf = Gltf::triangle();
    let joint = gltf.skin();
    gltf.animate(
        joint,
        "translation",
        "LINEAR",
        &[0.0, 1.0],
        &[0.0, 0.0, 0.0, 0.0, 0.0, 8.0],
    );
    let model = gltf.load();
    assert_eq!(
        model.posed_bounds(&pose_at(&model, 0.5)).unwrap().max,
        vec3(1.0, 1.0, 4.0)
    );
}

#[test]
fn blending_is_exact_at_both_ends() {
    let from = Pose {
        nodes: vec![NodePose::IDENTITY],
        morph_weights: vec![vec![0.0]],
    };
    let far = NodePose {
        position: Vec3::X * 4.0,
        rotation: Quat::from_rotation_z(2.0),
        scale: Vec3::splat(5.0),
    };
    let to = Pose {
        nodes: vec![far],
        morph_weights: vec![vec![1.0]],
    };
    let blended = |amount| {
        let mut pose = from.clone();
        pose.blend(&to, amount);
        pose
    };
    assert_eq!(
        [blended(0.0), blended(f32::NAN)],
        [from.clone(), from.clone()]
    );
    assert_eq!([blended(1.0), blended(7.0)], [to.clone(), to.clone()]);
    let quarter = blended(0.25);
    assert_eq!(
        (quarter.nodes[0].position.x, quarter.nodes[0].scale.x),
        (1.0, 2.0)
    );
    assert!(angle_between(quarter.nodes[0].rotation, Quat::from_rotation_z(0.5)) < 1e-4);
    assert_eq!(quarter.morph_weights[0], [0.25]);
}

#[test]
fn tracks_made_by_code_are_checked() {
    let track =
        |how, times: &[f32], count| Track::new(3, how, times, Keys::Scale(vec![Vec3::ONE; count]));
    assert_eq!(track(Interpolation::Step, &[], 0), Err(TrackError::Times));
    assert_eq!(
        track(Interpolation::Step, &[1.0, 0.0], 2),
        Err(TrackError::Times)
    );
    assert_eq!(
        track(Interpolation::Cubic, &[0.0], 1),
        Err(TrackError::Values {
            needed: 3,
            found: 1
        })
    );
    let mut too_short = Pose::default();
    AnimationClip::new("a", vec![track(Interpolation::Step, &[0.0], 1).unwrap()])
        .sample(0.0, &mut too_short);
    assert_eq!(too_short, Pose::default());
}

#[test]
fn the_demo_stands_on_the_ground_and_its_clip_loops() {
    let model = ModelData::demo();
    let bounds = model.bounds().unwrap();
    assert!(
        bounds.min.y.abs() < 1e-5 && (1.9..2.2).contains(&bounds.max.y),
        "{bounds:?}"
    );
    assert!(
        model
            .nodes
            .iter()
            .flat_map(|node| &node.parts)
            .all(|part| part.mesh.validate().is_ok())
    );
    let (rest, end) = (
        model.rest_pose(),
        pose_at(&model, model.clips[0].duration()),
    );
    for (rest, end) in rest.nodes.iter().zip(&end.nodes) {
        assert!(rest.to_affine().abs_diff_eq(end.to_affine(), 1e-4));
    }
    let forearm = model.find_node("Right Forearm").unwrap();
    assert_ne!(pose_at(&model, 0.3).nodes[forearm], rest.nodes[forearm]);
}
