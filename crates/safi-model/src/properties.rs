//! What animation changes besides poses: materials, lights, cameras and visibility.

use std::sync::Arc;

use glam::Vec4;

use crate::{LightKind, MaterialData, ModelLight, Projection};

/// Finds some numbers in a `T`, if it has them.
pub(crate) type Field<T> = Arc<dyn Fn(&mut T) -> Option<&mut [f32]> + Send + Sync>;

/// What one property is a part of. Nodes are given by their indices.
#[derive(Clone)]
pub(crate) enum Target {
    Material(Arc<MaterialData>, Field<MaterialData>),
    /// Multiplies the material's emissive colour, which must come before it.
    EmissiveStrength(Arc<MaterialData>),
    Light(Vec<usize>, Field<ModelLight>),
    /// With the factor from glTF's number to ours.
    Camera(Vec<usize>, Field<Projection>, f32),
    Visible(usize),
}

/// The numbers in a model that its clips change, other than poses, as `KHR_animation_pointer` names
/// them.
///
/// Their values are a slice with a `Vec4` for each. Start it from [`at_rest`](Self::at_rest), and
/// write [`sample_properties`](crate::AnimationClip::sample_properties) over that.
#[derive(Clone, Default)]
pub struct Properties {
    targets: Vec<Target>,
    at_rest: Vec<Vec4>,
}

fn write(field: Option<&mut [f32]>, value: Vec4) {
    for (number, new) in field.into_iter().flatten().zip(value.to_array()) {
        *number = new;
    }
}

impl Properties {
    /// Gives the new property's index.
    pub(crate) fn add(&mut self, target: Target, at_rest: Vec4) -> usize {
        self.targets.push(target);
        self.at_rest.push(at_rest);
        self.targets.len() - 1
    }

    /// Each one's value as the file has it.
    pub fn at_rest(&self) -> &[Vec4] {
        &self.at_rest
    }

    /// Whether any is a part of a material.
    pub fn has_materials(&self) -> bool {
        (self.targets.iter()).any(|target| matches!(target, Target::Material(..)))
    }

    fn with<'a>(&'a self, values: &'a [Vec4]) -> impl Iterator<Item = (&'a Target, Vec4)> {
        self.targets.iter().zip(values.iter().copied())
    }

    /// Those of `values` that belong to one of the model's materials.
    pub fn values_of<'a>(
        &'a self,
        material: &'a Arc<MaterialData>,
        values: &'a [Vec4],
    ) -> impl Iterator<Item = Vec4> {
        self.with(values)
            .filter_map(|(target, value)| match target {
                Target::Material(own, _) | Target::EmissiveStrength(own) => {
                    Arc::ptr_eq(own, material).then_some(value)
                }
                _ => None,
            })
    }

    /// One of the model's materials, with these values.
    pub fn material(&self, material: &Arc<MaterialData>, values: &[Vec4]) -> MaterialData {
        let mut changed = MaterialData::clone(material);
        for (target, value) in self.with(values) {
            match target {
                Target::Material(own, field) if Arc::ptr_eq(own, material) => {
                    write(field(&mut changed), value);
                }
                Target::EmissiveStrength(own) if Arc::ptr_eq(own, material) => {
                    changed.emissive *= value.x;
                }
                _ => {}
            }
        }
        changed
    }

    /// A node's light, with these values.
    pub fn light(&self, node: usize, mut light: ModelLight, values: &[Vec4]) -> ModelLight {
        for (target, value) in self.with(values) {
            if let Target::Light(nodes, field) = target
                && nodes.binary_search(&node).is_ok()
            {
                write(field(&mut light), value);
            }
        }
        if let LightKind::Spot { inner, outer } = &mut light.kind {
            *inner = inner.min(*outer);
        }
        light
    }

    /// A node's camera, with these values.
    pub fn camera(&self, node: usize, mut camera: Projection, values: &[Vec4]) -> Projection {
        for (target, value) in self.with(values) {
            if let Target::Camera(nodes, field, factor) = target
                && nodes.binary_search(&node).is_ok()
            {
                write(field(&mut camera), value * *factor);
            }
        }
        camera
    }

    /// Each node that can be hidden or shown, and whether these values show it.
    pub fn visibility<'a>(&'a self, values: &'a [Vec4]) -> impl Iterator<Item = (usize, bool)> {
        self.with(values)
            .filter_map(|(target, value)| match target {
                Target::Visible(node) => Some((*node, value.x >= 0.5)),
                _ => None,
            })
    }
}

impl std::fmt::Debug for Properties {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Properties").field(&self.at_rest).finish()
    }
}
