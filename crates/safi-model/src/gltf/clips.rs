//! A glTF animation into an [`AnimationClip`].

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::accessor::Accessor;
use super::document::Document;
use super::hierarchy::Hierarchy;
use super::json::Json;
use super::nodes::unit_rotation;
use crate::error::Result;
use crate::{AnimationClip, Interpolation, Keys, ModelNode, Track};

/// How long a key's run of weights is believed to be, when the mesh has fewer targets than that.
const LONGEST_RUN: usize = 256;

pub(super) fn read(
    document: &Document,
    hierarchy: &Hierarchy,
    nodes: &[ModelNode],
) -> Result<Vec<AnimationClip>> {
    let mut reader = Reader {
        document,
        hierarchy,
        nodes,
        times: BTreeMap::new(),
    };
    let mut clips = Vec::new();
    for (index, json) in document.root.items("animations")?.iter().enumerate() {
        crate::load::check_cancelled(document.progress)?;
        let mut tracks = Vec::new();
        for channel in 0..json.count("channels") {
            let track = json
                .item("channels", channel)
                .and_then(|c| reader.track(json, &c));
            tracks.extend(
                document
                    .warnings
                    .tolerate(track, "the track is left out")?
                    .flatten(),
            );
        }
        clips.push(AnimationClip::new(json.name_or("Clip", index), tracks));
    }
    Ok(clips)
}

struct Reader<'a> {
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy<'a>,
    nodes: &'a [ModelNode],
    /// By accessor. Tracks that share their times share one search for the current key.
    times: BTreeMap<usize, Arc<[f32]>>,
}

impl Reader<'_> {
    /// `None` for a channel that moves nothing in this scene.
    fn track(&mut self, animation: &Json, channel: &Json) -> Result<Option<Track>> {
        let document = self.document;
        let target = channel.require("target")?;
        let node = target.link("node", &document.root, "nodes")?;
        let Some(node) = node.and_then(|node| self.hierarchy.position[node]) else {
            return Ok(None);
        };
        let sampler = channel.required_link("sampler", animation, "samplers")?;
        let sampler = animation.item("samplers", sampler)?;
        let interpolation = match sampler.text("interpolation") {
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let times = self.times(&sampler)?;
        let count = times.len() * interpolation.values_per_key();
        let output = |count: usize, size| {
            let accessor = Accessor::linked(document, &sampler, "output", Some(count))?;
            document
                .budget
                .charge(count, size)
                .map_err(|p| p.at(sampler.place()))?;
            Ok(accessor)
        };
        let vectors = || -> Result<Vec<Vec3>> {
            Ok(output(count, 12)?
                .floats(document, None)?
                .into_iter()
                .map(Vec3::from)
                .collect())
        };
        let keys = match target.text("path") {
            Some("translation") => Keys::Position(vectors()?),
            Some("scale") => Keys::Scale(vectors()?),
            Some("rotation") => {
                let values = output(count, 16)?.normalized().floats(document, None)?;
                // A spline's tangents are not rotations, and keep their length.
                let cubic = interpolation == Interpolation::Cubic;
                let rotation = if cubic {
                    Quat::from_array
                } else {
                    unit_rotation
                };
                Keys::Rotation(values.into_iter().map(rotation).collect())
            }
            Some("weights") => {
                if self.nodes[node].morph_weights.is_empty() {
                    return Err(target.problem("its node has no morph targets"));
                }
                // An exporter that drops a target may leave its weights in each key.
                let index = sampler.required_link("output", &document.root, "accessors")?;
                let stored = document
                    .root
                    .item("accessors", index)?
                    .required_whole("count")?;
                let targets = self.nodes[node].morph_weights.len();
                let plausible = (1..=targets.max(LONGEST_RUN)).contains(&(stored / count));
                let per_key = if plausible && stored.is_multiple_of(count) {
                    stored / count
                } else {
                    targets
                };
                let values = output(count.saturating_mul(per_key), 4)?.normalized();
                Keys::MorphWeights(values.floats::<1>(document, None)?.into_flattened())
            }
            _ => {
                return Err(
                    target.problem("`path` must be translation, rotation, scale or weights")
                );
            }
        };
        Ok(Some(Track::from_checked(node, interpolation, times, keys)))
    }

    fn times(&mut self, sampler: &Json) -> Result<Arc<[f32]>> {
        let document = self.document;
        let index = sampler.required_link("input", &document.root, "accessors")?;
        if let Some(times) = self.times.get(&index) {
            return Ok(times.clone());
        }
        let accessor = Accessor::linked(document, sampler, "input", None)?;
        if accessor.count == 0 {
            return Err(sampler.problem("it has no keys"));
        }
        document.budget.charge(accessor.count, 4)?;
        let mut times = accessor.floats::<1>(document, None)?.into_flattened();
        if !times.is_sorted() {
            let place = accessor.json.place();
            document.warnings.add(format!(
                "{place}: key times that go backwards are held still"
            ));
            for i in 1..times.len() {
                times[i] = times[i].max(times[i - 1]);
            }
        }
        Ok(self.times.entry(index).or_insert(times.into()).clone())
    }
}
