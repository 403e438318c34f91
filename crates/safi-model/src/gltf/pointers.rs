//! `KHR_animation_pointer`: from a JSON pointer to the numbers that it names.

use std::collections::BTreeMap;
use std::slice::from_mut;
use std::sync::Arc;

use glam::Vec4;

use super::hierarchy::Hierarchy;
use super::json::Json;
use super::{layers, materials};
use crate::error::Result;
use crate::properties::{Field, Target};
use crate::{
    AlphaMode, LayerMap, LightKind, MaterialData, ModelLight, ModelNode, Projection, Properties,
    Texture,
};

const LIGHTS: &str = "KHR_lights_punctual";
const STRENGTH: &str = "extensions/KHR_materials_emissive_strength/emissiveStrength";

/// What a pointer names.
#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    /// A node of the file, and a path that a plain channel could have.
    Pose(usize, &'a str),
    /// A property, and how many numbers it has.
    Property(usize, usize),
    /// Something that is not in this scene, or that makes no difference to a picture.
    Nothing,
}

pub(super) struct Pointers<'a> {
    root: &'a Json<'a>,
    hierarchy: &'a Hierarchy<'a>,
    nodes: &'a [ModelNode],
    materials: &'a BTreeMap<usize, Arc<MaterialData>>,
    /// The nodes that have each of the file's lights, and each of its cameras.
    users: [BTreeMap<usize, Vec<usize>>; 2],
    known: BTreeMap<String, Named<'static>>,
    pub(super) properties: Properties,
}

impl<'a> Pointers<'a> {
    pub(super) fn new(
        root: &'a Json<'a>,
        hierarchy: &'a Hierarchy<'a>,
        nodes: &'a [ModelNode],
        materials: &'a BTreeMap<usize, Arc<MaterialData>>,
    ) -> Self {
        let mut users: [BTreeMap<_, Vec<_>>; 2] = Default::default();
        for (nth, (node, placed)) in nodes.iter().zip(&hierarchy.placed).enumerate() {
            let json = &placed.json;
            let light = (node.light).and_then(|_| json.extension(LIGHTS)?.whole("light").ok()?);
            let camera = node.camera.and_then(|_| json.whole("camera").ok()?);
            for (users, index) in users.iter_mut().zip([light, camera]) {
                index.inspect(|&index| users.entry(index).or_default().push(nth));
            }
        }
        Self {
            users,
            root,
            hierarchy,
            nodes,
            materials,
            known: BTreeMap::new(),
            properties: Properties::default(),
        }
    }

    /// `json` is a channel's extension.
    pub(super) fn follow<'p>(&mut self, json: &Json<'p>) -> Result<Named<'p>> {
        let pointer = (json.text("pointer")).ok_or_else(|| json.problem("`pointer` is missing"))?;
        let unknown = || json.problem(format!("{pointer} cannot be animated"));
        let mut steps = (pointer.strip_prefix(&format!("/extensions/{LIGHTS}")))
            .unwrap_or(pointer)
            .splitn(4, '/');
        let (Some(""), Some(list), Some(Ok(index)), Some(path)) = (
            steps.next(),
            steps.next(),
            steps.next().map(str::parse::<usize>),
            steps.next(),
        ) else {
            return Err(unknown());
        };
        let lights = self.root.extension(LIGHTS).filter(|_| list == "lights");
        if index >= lights.as_ref().unwrap_or(self.root).count(list) {
            return Err(json.problem(format!("{pointer} is not in the file")));
        }
        match (list, path) {
            ("nodes", "translation" | "rotation" | "scale" | "weights") => {
                Ok(Named::Pose(index, path))
            }
            _ => self.property(list, index, path)?.ok_or_else(unknown),
        }
    }

    /// `None` if Safi does not know the path.
    fn property(&mut self, list: &str, index: usize, path: &str) -> Result<Option<Named<'static>>> {
        let key = format!("{list}/{index}/{path}");
        if let Some(&known) = self.known.get(&key) {
            return Ok(Some(known));
        }
        let named = match (list, path) {
            ("materials", _) => self.material(index, path)?,
            ("lights", _) => light_field(path).map(|field| self.light(index, field)),
            ("cameras", "perspective/aspectRatio" | "perspective/zfar" | "orthographic/xmag") => {
                Some(Named::Nothing)
            }
            ("cameras", _) => camera_field(path).map(|field| self.camera(index, field)),
            ("nodes", "extensions/KHR_node_visibility/visible") => Some(
                self.hierarchy.position[index].map_or(Named::Nothing, |node| {
                    let at_rest = Vec4::splat(self.nodes[node].visible.into());
                    Named::Property(self.properties.add(Target::Visible(node), at_rest), 1)
                }),
            ),
            _ => None,
        };
        self.known.extend(named.map(|named| (key, named)));
        Ok(named)
    }

    fn add(&mut self, target: Target, at_rest: Option<&mut [f32]>, factor: f32) -> Named<'static> {
        at_rest.map_or(Named::Nothing, |numbers| {
            let value = std::array::from_fn(|nth| numbers.get(nth).copied().unwrap_or(0.0));
            let index = self.properties.add(target, Vec4::from(value) / factor);
            Named::Property(index, numbers.len())
        })
    }

    fn light(&mut self, index: usize, field: Field<ModelLight>) -> Named<'static> {
        let nodes = self.users[0].get(&index).cloned().unwrap_or_default();
        let mut light = nodes.first().and_then(|&node| self.nodes[node].light);
        let at_rest = light.as_mut().and_then(&*field);
        self.add(Target::Light(nodes, field), at_rest, 1.0)
    }

    fn camera(
        &mut self,
        index: usize,
        (field, factor): (Field<Projection>, f32),
    ) -> Named<'static> {
        let nodes = self.users[1].get(&index).cloned().unwrap_or_default();
        let mut camera = nodes.first().and_then(|&node| self.nodes[node].camera);
        let at_rest = camera.as_mut().and_then(&*field);
        self.add(Target::Camera(nodes, field, factor), at_rest, factor)
    }

    fn material(&mut self, index: usize, path: &str) -> Result<Option<Named<'static>>> {
        let Some(material) = self.materials.get(&index) else {
            return Ok(Some(Named::Nothing));
        };
        if path != "emissiveFactor" && path != STRENGTH {
            return Ok(material_field(path).map(|field| {
                let mut copy = MaterialData::clone(material);
                let at_rest = field(&mut copy);
                self.add(Target::Material(material.clone(), field), at_rest, 1.0)
            }));
        }
        // A material holds only the product of these two, so each needs the other.
        let (color, mut strength) = materials::emission(&self.root.item("materials", index)?)?;
        let field: Field<MaterialData> = Arc::new(|own| Some(own.emissive.as_mut()));
        let target = Target::Material(material.clone(), field);
        let color = self.add(target, Some(&mut color.to_array()), 1.0);
        let target = Target::EmissiveStrength(material.clone());
        let strength = self.add(target, Some(from_mut(&mut strength)), 1.0);
        for (own, named) in [("emissiveFactor", color), (STRENGTH, strength)] {
            self.known.insert(format!("materials/{index}/{own}"), named);
        }
        Ok(Some(if path == STRENGTH { strength } else { color }))
    }
}

type Find<T> = fn(&mut T) -> Option<&mut [f32]>;

fn one(number: &mut f32) -> Option<&mut [f32]> {
    Some(from_mut(number))
}

fn light_field(path: &str) -> Option<Field<ModelLight>> {
    let find: Find<ModelLight> = match path {
        "color" => |light| Some(light.color.as_mut()),
        "intensity" => |light| one(&mut light.intensity),
        "range" => |light| one(light.range.as_mut()?),
        "spot/innerConeAngle" => |light| match &mut light.kind {
            LightKind::Spot { inner, .. } => one(inner),
            _ => None,
        },
        "spot/outerConeAngle" => |light| match &mut light.kind {
            LightKind::Spot { outer, .. } => one(outer),
            _ => None,
        },
        _ => return None,
    };
    Some(Arc::new(find))
}

fn camera_field(path: &str) -> Option<(Field<Projection>, f32)> {
    use Projection::{Orthographic, Perspective};
    let find: Find<Projection> = match path {
        "perspective/yfov" | "orthographic/ymag" => {
            |(Perspective { fov_y: size, .. } | Orthographic { height: size, .. })| one(size)
        }
        "perspective/znear" | "orthographic/znear" => {
            |(Perspective { near, .. } | Orthographic { near, .. })| one(near)
        }
        "orthographic/zfar" => |camera| match camera {
            Orthographic { far, .. } => one(far),
            Perspective { .. } => None,
        },
        _ => return None,
    };
    Some((
        Arc::new(find),
        if path.ends_with("ymag") { 2.0 } else { 1.0 },
    ))
}

fn material_field(path: &str) -> Option<Field<MaterialData>> {
    if let Some((slot, part)) = path.split_once("/extensions/KHR_texture_transform/") {
        return transform_field(slot, part);
    }
    let path = path
        .strip_prefix("extensions/KHR_materials_")
        .unwrap_or(path);
    let find: Find<MaterialData> = match path {
        "pbrMetallicRoughness/baseColorFactor" => |own| Some(own.base_color.as_mut()),
        "pbrMetallicRoughness/metallicFactor" => |own| one(&mut own.metallic),
        "pbrMetallicRoughness/roughnessFactor" => |own| one(&mut own.roughness),
        "normalTexture/scale" => |own| one(&mut own.normal_scale),
        "occlusionTexture/strength" => |own| one(&mut own.occlusion_strength),
        "alphaCutoff" => |own| match &mut own.alpha {
            AlphaMode::Mask(cutoff) => one(cutoff),
            _ => None,
        },
        "ior/ior" => |own| one(&mut own.layers.ior),
        "specular/specularFactor" => |own| one(&mut own.layers.specular),
        "specular/specularColorFactor" => |own| Some(own.layers.specular_color.as_mut()),
        "transmission/transmissionFactor" => |own| one(&mut own.layers.transmission),
        "volume/thicknessFactor" => |own| one(&mut own.layers.thickness),
        "volume/attenuationDistance" => |own| one(&mut own.layers.attenuation_distance),
        "volume/attenuationColor" => |own| Some(own.layers.attenuation_color.as_mut()),
        "clearcoat/clearcoatFactor" => |own| one(&mut own.layers.clearcoat),
        "clearcoat/clearcoatRoughnessFactor" => |own| one(&mut own.layers.clearcoat_roughness),
        "clearcoat/clearcoatNormalTexture/scale" => {
            |own| one(&mut own.layers.clearcoat_normal_scale)
        }
        "sheen/sheenColorFactor" => |own| Some(own.layers.sheen_color.as_mut()),
        "sheen/sheenRoughnessFactor" => |own| one(&mut own.layers.sheen_roughness),
        "anisotropy/anisotropyStrength" => |own| one(&mut own.layers.anisotropy),
        "anisotropy/anisotropyRotation" => |own| one(&mut own.layers.anisotropy_rotation),
        "iridescence/iridescenceFactor" => |own| one(&mut own.layers.iridescence),
        "iridescence/iridescenceIor" => |own| one(&mut own.layers.iridescence_ior),
        "iridescence/iridescenceThicknessMinimum" => {
            |own| one(&mut own.layers.iridescence_thickness[0])
        }
        "iridescence/iridescenceThicknessMaximum" => {
            |own| one(&mut own.layers.iridescence_thickness[1])
        }
        _ => return None,
    };
    Some(Arc::new(find))
}

/// A place in a material for a texture.
#[derive(Clone, Copy)]
enum Slot {
    Own(fn(&mut MaterialData) -> &mut Option<Texture>),
    Layer(LayerMap),
}

fn transform_field(slot: &str, part: &str) -> Option<Field<MaterialData>> {
    let slot = match slot {
        "pbrMetallicRoughness/baseColorTexture" => Slot::Own(|own| &mut own.base_color_map),
        "pbrMetallicRoughness/metallicRoughnessTexture" => {
            Slot::Own(|own| &mut own.metallic_roughness_map)
        }
        "normalTexture" => Slot::Own(|own| &mut own.normal_map),
        "occlusionTexture" => Slot::Own(|own| &mut own.occlusion_map),
        "emissiveTexture" => Slot::Own(|own| &mut own.emissive_map),
        _ => Slot::Layer(layers::map_at(slot)?),
    };
    let find: Find<Texture> = match part {
        "offset" => |map| Some(map.transform.offset.as_mut()),
        "rotation" => |map| one(&mut map.transform.rotation),
        "scale" => |map| Some(map.transform.scale.as_mut()),
        _ => return None,
    };
    Some(Arc::new(move |own| {
        find(match slot {
            Slot::Own(slot) => slot(own).as_mut()?,
            Slot::Layer(kind) => &mut own.layers.maps.iter_mut().find(|one| one.0 == kind)?.1,
        })
    }))
}
