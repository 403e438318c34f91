//! The robot's wave.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::{AnimationClip, Interpolation, Keys, ModelData, Track};

const SECONDS: f32 = 4.0;
const KEYS: u32 = 120;

/// A sine that goes round `cycles` times in the clip, `lag` cycles late.
fn swing(phase: f32, cycles: f32, lag: f32) -> f32 {
    safi_math::sin(TAU * (phase * cycles - lag))
}

fn turn(x: f32, y: f32, z: f32) -> Quat {
    Quat::from_euler(EulerRot::YZX, y, z, x)
}

pub(super) fn wave(model: &ModelData) -> AnimationClip {
    let phases = || (0..=KEYS).map(|key| key as f32 / KEYS as f32);
    let times: Arc<[f32]> = phases().map(|phase| phase * SECONDS).collect();
    let rotation = |at: fn(f32) -> Quat| Keys::Rotation(phases().map(at).collect());
    let blink = |phase: f32| vec3(1.0, ((phase - 0.6).abs() * 36.0).clamp(0.1, 1.0), 1.0);
    let hips = model
        .find_node("Body")
        .map_or(Vec3::ZERO, |body| model.nodes[body].position);
    let bob = |phase| hips + Vec3::Y * 0.012 * swing(phase, 4.0, 0.0);
    let motions = [
        ("Body", Keys::Position(phases().map(bob).collect())),
        (
            "Body",
            rotation(|p| turn(0.0, 0.07 * swing(p, 1.0, 0.0), -0.035 * swing(p, 2.0, 0.0))),
        ),
        (
            "Head",
            rotation(|p| {
                turn(
                    -0.03,
                    0.16 * swing(p, 1.0, 0.0),
                    -0.07 - 0.05 * swing(p, 2.0, 0.1),
                )
            }),
        ),
        ("Eyes", Keys::Scale(phases().map(blink).collect())),
        (
            "Antenna",
            rotation(|p| turn(0.0, 0.0, 0.16 * swing(p, 4.0, 0.4))),
        ),
        (
            "Right Arm",
            rotation(|p| turn(-0.25, 0.0, -1.75 - 0.1 * swing(p, 4.0, 0.0))),
        ),
        (
            "Right Forearm",
            rotation(|p| turn(-0.1, 0.0, -0.85 - 0.3 * swing(p, 4.0, 0.08))),
        ),
        (
            "Right Hand",
            rotation(|p| turn(0.0, 0.0, -0.25 * swing(p, 4.0, 0.16))),
        ),
        (
            "Left Arm",
            rotation(|p| turn(0.08 * swing(p, 2.0, 0.0), 0.0, 0.36)),
        ),
        (
            "Left Forearm",
            rotation(|p| turn(-0.45 + 0.1 * swing(p, 2.0, 0.1), 0.0, -0.2)),
        ),
        (
            "Wind-up Key",
            rotation(|p| Quat::from_rotation_z(TAU * p + 0.9)),
        ),
        (
            "Second Hand",
            rotation(|p| Quat::from_rotation_z(-TAU * p + 2.6)),
        ),
    ];
    let track = |(name, keys)| {
        Some(Track::from_checked(
            model.find_node(name)?,
            Interpolation::Linear,
            times.clone(),
            keys,
        ))
    };
    AnimationClip::new("Wave", motions.into_iter().filter_map(track).collect())
}
