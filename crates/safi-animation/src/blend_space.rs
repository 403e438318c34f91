//! The share that each clip of a state has.

use safi_core::glam::Vec2;

use crate::Motion;
use crate::animator::Parameters;

/// Leaves one weight for each clip. They add up to 1, unless all are 0.
pub(crate) fn weigh(motion: &Motion, parameters: Parameters, weights: &mut Vec<f32>) {
    weights.clear();
    match motion {
        Motion::Nothing => {}
        Motion::Clip(_) => weights.push(1.0),
        Motion::Blend { by, clips } => {
            let value = parameters.get(by);
            let towards = |own: f32, other: Option<&(f32, String)>| {
                other.map_or(1.0, |other| (other.0 - value) / (other.0 - own))
            };
            weights.extend(
                clips
                    .iter()
                    .enumerate()
                    .map(|(nth, &(own, _))| match value < own {
                        true => towards(own, clips.get(nth.wrapping_sub(1))),
                        false => towards(own, clips.get(nth + 1)),
                    }),
            );
        }
        // Gradient bands (Johansen, 2009), which need no triangulation.
        Motion::Blend2d { by: [x, y], clips } => {
            let point = Vec2::new(parameters.get(x), parameters.get(y));
            weights.extend(clips.iter().map(|&(own, _)| {
                let others = clips
                    .iter()
                    .map(|other| other.0 - own)
                    .filter(|apart| *apart != Vec2::ZERO);
                others
                    .map(|apart| 1.0 - (point - own).dot(apart) / apart.length_squared())
                    .fold(1.0, f32::min)
            }));
        }
        Motion::Mix(clips) => weights.extend(clips.iter().map(|one| parameters.amount(&one.0))),
    }
    weights
        .iter_mut()
        .for_each(|weight| *weight = weight.max(0.0));
    let total: f32 = weights.iter().sum();
    if total > 0.0 {
        weights
            .iter_mut()
            .for_each(|weight| *weight = crate::animator::finite(*weight / total));
    }
}
