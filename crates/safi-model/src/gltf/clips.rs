//! A glTF animation into an [`AnimationClip`].

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::accessor::Accessor;
use super::document::Document;
use super::hierarchy::Hierarchy;
use super::json::Json;
use super::nodes::unit_rotation;
use super::pointers::{Named, Pointers};
use crate::animation::PropertyTrack;
use crate::error::Result;
use crate::{AnimationClip, Interpolation, Keys, ModelNode, Track};

/// How long a key's run of weights is believed to be, when the mesh has fewer targets than that.
const LONGEST_RUN: usize = 256;

pub(super) fn read(
    document: &Document,
    hierarchy: &Hierarchy,
    nodes: &[ModelNode],
    pointers: &mut Pointers,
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
        let (mut tracks, mut properties) = (Vec::new(), Vec::new());
        for channel in 0..json.count("channels") {
            let read = json.item("channels", channel).and_then(|channel| {
                let target = channel.require("target")?;
                let named = match target.extension("KHR_animation_pointer") {
                    Some(pointer) => pointers.follow(&pointer)?,
                    None => (target.link("node", &document.root, "nodes")?)
                        .map_or(Named::Nothing, |node| {
                            Named::Pose(node, target.text("path").unwrap_or_default())
                        }),
                };
                match named {
                    Named::Pose(node, path) => {
                        tracks.extend(reader.track(json, &channel, node, path)?);
                    }
                    Named::Property(property, width) => {
                        properties.push(reader.property_track(json, &channel, property, width)?);
                    }
                    Named::Nothing => {}
                }
                Ok(())
            });
            document.warnings.tolerate(read, "the track is left out")?;
        }
        let clip = AnimationClip::new(json.name_or("Clip", index), tracks);
        clips.push(clip.with_properties(properties));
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

fn sampler_of<'a>(animation: &Json<'a>, channel: &Json) -> Result<(Json<'a>, Interpolation)> {
    let sampler = channel.required_link("sampler", animation, "samplers")?;
    let sampler = animation.item("samplers", sampler)?;
    let interpolation = match sampler.text("interpolation") {
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        _ => Interpolation::Linear,
    };
    Ok((sampler, interpolation))
}

impl Reader<'_> {
    /// A channel for one of the file's nodes. `None` if that is not in this scene.
    fn track(
        &mut self,
        animation: &Json,
        channel: &Json,
        node: usize,
        path: &str,
    ) -> Result<Option<Track>> {
        let document = self.document;
        let target = channel.require("target")?;
        let Some(node) = self.hierarchy.position[node] else {
            return Ok(None);
        };
        let (sampler, interpolation) = sampler_of(animation, channel)?;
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
        let keys = match path {
            "translation" => Keys::Position(vectors()?),
            "scale" => Keys::Scale(vectors()?),
            "rotation" => {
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
            "weights" => {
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

    /// A channel for a property of `width` numbers.
    fn property_track(
        &mut self,
        animation: &Json,
        channel: &Json,
        property: usize,
        width: usize,
    ) -> Result<PropertyTrack> {
        fn padded<const N: usize>(document: &Document, output: &Accessor) -> Result<Vec<Vec4>> {
            let pad = |own: [f32; N]| std::array::from_fn(|nth| own[nth.min(N - 1)]).into();
            Ok(output
                .floats(document, None)?
                .into_iter()
                .map(pad)
                .collect())
        }
        let document = self.document;
        let (sampler, interpolation) = sampler_of(animation, channel)?;
        let times = self.times(&sampler)?;
        let count = times.len() * interpolation.values_per_key();
        let output = Accessor::linked(document, &sampler, "output", Some(count))?;
        (document.budget.charge(count, size_of::<Vec4>())).map_err(|p| p.at(sampler.place()))?;
        let values = match width {
            1 => padded::<1>(document, &output),
            2 => padded::<2>(document, &output),
            3 => padded::<3>(document, &output),
            _ => padded::<4>(document, &output),
        }?;
        Ok(PropertyTrack {
            property,
            interpolation,
            times,
            values,
        })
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
