//! Animation clips, and the poses that they write.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use safi_math::lanes;

/// A node's transform in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodePose {
    /// Applied last.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl NodePose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };

    /// Moves it a share of the way to `other`. The rotation goes by a normalized straight line,
    /// which is cheaper than the arc and nearly as even.
    #[inline]
    pub fn move_towards(&mut self, other: &Self, share: f32) {
        self.position += (other.position - self.position) * share;
        self.scale += (other.scale - self.scale) * share;
        if self.rotation != other.rotation {
            self.rotation = lanes::towards(self.rotation, other.rotation, share).0;
        }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        lanes::affine((self.position, self.rotation, self.scale))
    }
}

/// All that animation can change in a model. Both lists follow its nodes.
///
/// Start from [`ModelData::rest_pose`](crate::ModelData::rest_pose). `clone_from` resets a pose
/// without allocating.
#[derive(Debug, Default, PartialEq)]
pub struct Pose {
    /// Each node's transform.
    pub nodes: Vec<NodePose>,
    /// Each node's morph weights; empty for most.
    pub morph_weights: Vec<Vec<f32>>,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            morph_weights: self.morph_weights.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        self.morph_weights.clone_from(&source.morph_weights);
    }
}

impl Pose {
    /// Moves this pose towards `other`: 0 keeps it, and 1 makes it `other`. Rotations take the
    /// shorter way round.
    pub fn blend(&mut self, other: &Self, amount: f32) {
        let amount = if amount.is_nan() {
            0.0
        } else {
            amount.clamp(0.0, 1.0)
        };
        for (node, other) in self.nodes.iter_mut().zip(&other.nodes) {
            node.position = lerp(node.position, other.position, amount);
            node.rotation = slerp(node.rotation, other.rotation, amount);
            node.scale = lerp(node.scale, other.scale, amount);
        }
        for (weights, others) in self.morph_weights.iter_mut().zip(&other.morph_weights) {
            for (weight, &other) in weights.iter_mut().zip(others) {
                *weight = lerp(*weight, other, amount);
            }
        }
    }
}

/// How a track's value moves between its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds until the next key.
    Step,
    /// At a steady rate; a rotation takes the shorter way round.
    Linear,
    /// On a Hermite spline. A key is three values: rate of arrival, value, rate of departure.
    Cubic,
}

impl Interpolation {
    pub(crate) fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// What a track changes, and its values in order of time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Keys {
    /// The node's position.
    Position(Vec<Vec3>),
    /// The node's rotation.
    Rotation(Vec<Quat>),
    /// The node's scale.
    Scale(Vec<Vec3>),
    /// The node's morph weights. Each value is a run of one weight for each target.
    MorphWeights(Vec<f32>),
}

/// Why [`Track::new`] refused its keys.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrackError {
    /// There are no times, or they are not finite and in order.
    #[error("a track needs at least one key, and finite times that never go backwards")]
    Times,
    /// The number of values does not suit the number of times.
    #[error("the track has {found} values, but its times call for {needed}")]
    Values {
        /// For morph weights, this many for each target.
        needed: usize,
        /// As given.
        found: usize,
    },
}

/// One property of one node over time. A joint is a node like any other.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    node: usize,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    keys: Keys,
}

impl Track {
    /// A track for the node at index `node`, with `times` in seconds.
    pub fn new(
        node: usize,
        interpolation: Interpolation,
        times: impl Into<Arc<[f32]>>,
        keys: Keys,
    ) -> Result<Self, TrackError> {
        let times = times.into();
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(TrackError::Times);
        }
        let needed = times.len() * interpolation.values_per_key();
        let (found, fits) = match &keys {
            Keys::Position(values) | Keys::Scale(values) => (values.len(), values.len() == needed),
            Keys::Rotation(values) => (values.len(), values.len() == needed),
            Keys::MorphWeights(values) => (
                values.len(),
                !values.is_empty() && values.len().is_multiple_of(needed),
            ),
        };
        if !fits {
            return Err(TrackError::Values { needed, found });
        }
        Ok(Self::from_checked(node, interpolation, times, keys))
    }

    pub(crate) fn from_checked(
        node: usize,
        interpolation: Interpolation,
        times: Arc<[f32]>,
        keys: Keys,
    ) -> Self {
        Self {
            node,
            interpolation,
            times,
            keys,
        }
    }

    /// The index of the node that it changes.
    pub fn node(&self) -> usize {
        self.node
    }

    /// How it moves between keys.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// The time of each key, in seconds.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// What it changes, and to what.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    #[inline]
    fn write(&self, span: Span, pose: &mut Pose) {
        let Some(node) = pose.nodes.get_mut(self.node) else {
            return;
        };
        let how = self.interpolation;
        match &self.keys {
            Keys::Position(values) => node.position = span.value(how, |i| values[i]),
            Keys::Scale(values) => node.scale = span.value(how, |i| values[i]),
            Keys::Rotation(values) => {
                node.rotation = match how {
                    Interpolation::Step => values[span.from],
                    Interpolation::Linear => slerp(values[span.from], values[span.to], span.along),
                    Interpolation::Cubic => (span.value(how, |i| Vec4::from(values[i])))
                        .try_normalize()
                        .map_or(Quat::IDENTITY, Quat::from_vec4),
                }
            }
            Keys::MorphWeights(values) => {
                let Some(weights) = pose.morph_weights.get_mut(self.node) else {
                    return;
                };
                let targets = values.len() / (self.times.len() * how.values_per_key());
                for (target, weight) in weights.iter_mut().take(targets).enumerate() {
                    *weight = span.value(how, |i| values[i * targets + target]);
                }
            }
        }
    }
}

/// One of a model's [`Properties`](crate::Properties) over time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PropertyTrack {
    pub(crate) property: usize,
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Arc<[f32]>,
    pub(crate) values: Vec<Vec4>,
}

/// A named animation.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationClip {
    name: String,
    duration: f32,
    tracks: Vec<Track>,
    properties: Vec<PropertyTrack>,
}

impl AnimationClip {
    /// A clip that lasts until its latest key.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        let duration = tracks
            .iter()
            .filter_map(|track| track.times.last())
            .fold(0.0, |a, &b| b.max(a));
        Self {
            name: name.into(),
            duration,
            tracks,
            properties: Vec::new(),
        }
    }

    pub(crate) fn with_properties(self, properties: Vec<PropertyTrack>) -> Self {
        let ends = properties.iter().filter_map(|track| track.times.last());
        Self {
            duration: ends.fold(self.duration, |a, &b| b.max(a)),
            properties,
            ..self
        }
    }

    /// The index and the value at `seconds` of each of the model's
    /// [`Properties`](crate::Properties) that the clip changes.
    pub fn sample_properties(&self, seconds: f32) -> impl Iterator<Item = (usize, Vec4)> {
        self.properties.iter().map(move |track| {
            let span = Span::find(&track.times, seconds);
            let value = span.value(track.interpolation, |nth| track.values[nth]);
            (track.property, value)
        })
    }

    /// As in the file, or `Clip N`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from 0 to the latest key. It is 0 for a clip that is a single pose.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// What it changes.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Writes the clip's values at `seconds` into `pose`, and leaves the rest of it alone.
    ///
    /// A track holds its first and last values outside its keys; to loop, wrap the time. The
    /// result depends on nothing but the time, and nothing is allocated.
    pub fn sample(&self, seconds: f32, pose: &mut Pose) {
        self.sample_nodes(seconds, pose, |_| true);
    }

    /// The same, for the nodes whose indices `wanted` accepts.
    #[inline]
    pub fn sample_nodes(&self, seconds: f32, pose: &mut Pose, wanted: impl Fn(usize) -> bool) {
        // Exporters alternate between two lists of times: every frame, and a constant's two ends.
        let mut searched: [(&[f32], _); 2] = [(&[], Span::hold(0)); 2];
        for track in self.tracks.iter().filter(|track| wanted(track.node)) {
            let (times, span) = &mut searched[usize::from(track.times.len() > 2)];
            if !std::ptr::eq(*times, &*track.times) {
                (*times, *span) = (&track.times, Span::find(&track.times, seconds));
            }
            track.write(*span, pose);
        }
    }
}

/// The two keys on either side of a moment.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    /// 0 at `from`, 1 at `to`.
    along: f32,
    seconds: f32,
}

impl Span {
    fn hold(key: usize) -> Self {
        Self {
            from: key,
            to: key,
            along: 0.0,
            seconds: 0.0,
        }
    }

    fn find(times: &[f32], now: f32) -> Self {
        let to = times.partition_point(|&time| time <= now);
        if to == 0 || to == times.len() {
            return Self::hold(to.saturating_sub(1));
        }
        let (from, seconds) = (to - 1, times[to] - times[to - 1]);
        Self {
            from,
            to,
            along: (now - times[from]) / seconds,
            seconds,
        }
    }

    #[inline]
    fn value<T: Blend>(self, how: Interpolation, value: impl Fn(usize) -> T) -> T {
        let Self {
            from,
            to,
            along: t,
            seconds,
        } = self;
        match how {
            Interpolation::Step => value(from),
            Interpolation::Linear => lerp(value(from), value(to), t),
            Interpolation::Cubic => {
                let rest = 1.0 - t;
                lerp(
                    value(3 * from + 1),
                    value(3 * to + 1),
                    t * t * (3.0 - 2.0 * t),
                ) + value(3 * from + 2) * (seconds * t * rest * rest)
                    + value(3 * to) * (-seconds * t * t * rest)
            }
        }
    }
}

trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// Exact at both ends.
#[inline]
fn lerp<T: Blend>(a: T, b: T, t: f32) -> T {
    a * (1.0 - t) + b * t
}

/// Neighbouring keys are nearly always close, and then a normalized straight line is within
/// 0.0001 radians of the arc, with no trigonometry.
#[inline(always)]
fn slerp(a: Quat, b: Quat, t: f32) -> Quat {
    let (straight, cosine) = lanes::towards(a, b, t);
    match t {
        0.0 => a,
        1.0 => b,
        _ if cosine > 0.993 => straight,
        _ => a.slerp(b, t).normalize(),
    }
}
