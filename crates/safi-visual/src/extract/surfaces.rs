//! From [`Material`] components to what the renderer takes, with equal ones shared.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use glam::Vec4;
use safi_core::AssetPath;
use xxhash_rust::xxh3::Xxh3Default;

use super::files::Files;
use crate::{
    Alpha, AlphaMode, CustomShader, Facing, Material, MaterialChange, MaterialData, Model,
    ModelData, ModelMaterials, TextureFilter,
};

static PLAIN: LazyLock<Arc<MaterialData>> = LazyLock::new(Arc::default);

#[derive(Default)]
pub(super) struct Surfaces {
    /// By a hash of the component.
    made: HashMap<u64, Made<Material>>,
    /// Other versions, by the address of the original.
    varied: HashMap<(usize, Changes), Made<Arc<MaterialData>>>,
    /// A model's material at a moment of a clip, by its address and a hash of its animated values.
    animated: HashMap<(usize, u64), Made<Arc<MaterialData>>>,
    /// A model's material with a change, by its address and a hash of that.
    adjusted: HashMap<(usize, u64), Made<Arc<MaterialData>>>,
    pub(super) files: Files,
}

/// What an entity's other components change in its materials.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Changes {
    pub(super) faded: bool,
    pub(super) casts_none: bool,
    pub(super) receives_none: bool,
    pub(super) layer: u8,
    pub(super) facing: Facing,
}

struct Made<From> {
    from: From,
    data: Arc<MaterialData>,
    used: bool,
}

impl Surfaces {
    pub(super) fn forget_files(&mut self) {
        self.made.retain(|_, made| !names_files(&made.from));
        self.adjusted.clear();
    }

    /// Forgets those that were not asked for since the last call.
    pub(super) fn forget_unasked(&mut self) {
        self.made.retain(|_, made| std::mem::take(&mut made.used));
        self.varied.retain(|_, made| std::mem::take(&mut made.used));
        for all in [&mut self.animated, &mut self.adjusted] {
            all.retain(|_, made| std::mem::take(&mut made.used));
        }
    }

    pub(super) fn forget_all_but<'a>(
        &mut self,
        in_use: impl Iterator<Item = &'a Arc<MaterialData>>,
    ) {
        let mut kept: HashSet<_> = in_use.map(Arc::as_ptr).collect();
        (self.varied).retain(|_, made| kept.contains(&Arc::as_ptr(&made.data)));
        kept.extend(self.varied.values().map(|made| Arc::as_ptr(&made.from)));
        (self.adjusted).retain(|_, made| kept.contains(&Arc::as_ptr(&made.data)));
        kept.extend(self.adjusted.values().map(|made| Arc::as_ptr(&made.from)));
        (self.animated).retain(|_, made| kept.contains(&Arc::as_ptr(&made.data)));
        (self.made).retain(|_, made| kept.contains(&Arc::as_ptr(&made.data)));
    }

    pub(super) fn get(
        &mut self,
        material: Option<&Material>,
        changes: Changes,
    ) -> Arc<MaterialData> {
        let Some(material) = material else {
            return self.vary(&PLAIN, changes);
        };
        let make = || Made {
            from: material.clone(),
            data: Arc::new(convert(material, &self.files)),
            used: true,
        };
        let made = self.made.entry(hash(material)).or_insert_with(make);
        if made.from != *material {
            *made = make();
        }
        made.used = true;
        let data = made.data.clone();
        self.vary(&data, changes)
    }

    /// The material in a file, once that has come.
    pub(super) fn of_file(
        &mut self,
        path: &AssetPath,
        changes: Changes,
    ) -> Option<Arc<MaterialData>> {
        let material = self.files.material(path)?;
        Some(self.get(Some(&material), changes))
    }

    pub(super) fn adjust(
        &mut self,
        own: &Arc<MaterialData>,
        change: &MaterialChange,
    ) -> Arc<MaterialData> {
        let from = (self.of_file(&change.file, Changes::default())).unwrap_or_else(|| own.clone());
        let hash = xxhash_rust::xxh3::xxh3_64(format!("{change:?}").as_bytes());
        let made = self
            .adjusted
            .entry((Arc::as_ptr(&from).addr(), hash))
            .or_insert_with(|| {
                let mut data = MaterialData::clone(&from);
                if let Some(color) = change.color {
                    data.base_color = color.linear();
                    data.alpha = if color.a < 1.0 {
                        AlphaMode::Blend
                    } else {
                        data.alpha
                    };
                }
                if let Some(image) = self.files.image(&change.texture) {
                    data.base_color_map = Some(self.files.texture(image, &change.texture));
                }
                data.metallic = change.metallic.unwrap_or(data.metallic);
                data.roughness = change.roughness.unwrap_or(data.roughness);
                data.emissive = change
                    .emissive
                    .map_or(data.emissive, |glow| glow.linear().truncate());
                data.emissive *= change.emissive_strength.unwrap_or(1.0);
                Made {
                    from,
                    data: Arc::new(data),
                    used: true,
                }
            });
        made.used = true;
        made.data.clone()
    }

    /// Warns of changes to materials that the model lacks.
    pub(super) fn check_names(&self, model: &Model, data: &ModelData, changes: &ModelMaterials) {
        let names = data.materials.iter().map(|(name, _)| name.as_str());
        for wanted in changes
            .0
            .keys()
            .filter(|wanted| !names.clone().any(|name| name == *wanted))
        {
            (self.files.assets.iter()).for_each(|assets| {
                assets.report_unknown(&model.path, "material", wanted, names.clone())
            });
        }
    }

    /// The index of the variant that a model asks for.
    pub(super) fn variant_of(&self, model: &Model, data: &ModelData) -> Option<usize> {
        let (wanted, names) = (
            model.variant.as_str(),
            data.variants.iter().map(String::as_str),
        );
        let found = names.clone().position(|name| name == wanted);
        if let (None, false, Some(assets)) = (found, wanted.is_empty(), &self.files.assets) {
            assets.report_unknown(&model.path, "variant", wanted, names);
        }
        found
    }

    /// One of a model's materials, with these values for the model's properties.
    pub(super) fn animate(
        &mut self,
        model: &ModelData,
        data: &Arc<MaterialData>,
        values: &[Vec4],
    ) -> Arc<MaterialData> {
        let properties = &model.properties;
        let own = || properties.values_of(data, values);
        if values.is_empty() || own().eq(properties.values_of(data, properties.at_rest())) {
            return data.clone();
        }
        let mut hasher = Xxh3Default::new();
        own().for_each(|value| hasher.update(bytemuck::bytes_of(&value)));
        let made = (self.animated).entry((Arc::as_ptr(data).addr(), hasher.finish()));
        let made = made.or_insert_with(|| Made {
            from: data.clone(),
            data: Arc::new(properties.material(data, values)),
            used: true,
        });
        made.used = true;
        made.data.clone()
    }

    pub(super) fn vary(
        &mut self,
        data: &Arc<MaterialData>,
        mut changes: Changes,
    ) -> Arc<MaterialData> {
        changes.faded &= data.alpha != AlphaMode::Blend;
        if changes == Changes::default() {
            return data.clone();
        }
        let made = self.varied.entry((Arc::as_ptr(data).addr(), changes));
        let made = made.or_insert_with(|| {
            let mut varied = MaterialData::clone(data);
            if changes.faded {
                varied.alpha = AlphaMode::Blend;
            }
            varied.casts_shadows &= !changes.casts_none;
            varied.receives_shadows &= !changes.receives_none;
            varied.render_layer = changes.layer;
            varied.facing = changes.facing;
            Made {
                from: data.clone(),
                data: Arc::new(varied),
                used: true,
            }
        });
        made.used = true;
        made.data.clone()
    }
}

pub(super) fn names_files(material: &Material) -> bool {
    !(material.texture.is_empty() && material.normal_map.is_empty() && material.shader.is_empty())
}

fn hash(material: &Material) -> u64 {
    let Material {
        metallic,
        roughness,
        emissive: glow,
        emissive_strength,
        texture,
        normal_map,
        tiling,
        pixelated,
        alpha,
        double_sided,
        unlit,
        shader,
        uniforms,
        shader_textures,
        shader_reach,
        layers,
    } = material;
    let mut hasher = Xxh3Default::new();
    let numbers = [
        [*metallic, *roughness, tiling.x, tiling.y],
        [glow.r, glow.g, glow.b, *emissive_strength],
    ];
    hasher.update(bytemuck::bytes_of(&numbers));
    hasher.update(bytemuck::bytes_of(uniforms));
    hasher.update(bytemuck::bytes_of(&layers.numbers()));
    (shader_textures, shader_reach.to_bits()).hash(&mut hasher);
    (
        texture,
        normal_map,
        shader,
        pixelated,
        alpha,
        double_sided,
        unlit,
    )
        .hash(&mut hasher);
    hasher.finish()
}

fn convert(material: &Material, files: &Files) -> MaterialData {
    let texture = |image, path| {
        let mut texture = files.texture(image, path);
        texture.transform.scale = material.tiling;
        if material.pixelated {
            texture.sampler.magnify = TextureFilter::Nearest;
        }
        texture
    };
    let (base_color, shader) = (
        files.image(&material.texture),
        files.shader(&material.shader),
    );
    let custom = shader.map(|shader| CustomShader {
        shader,
        uniforms: material.uniforms,
    });
    let mut data = MaterialData::default();
    data.base_color_map = base_color.map(|image| texture(image, &material.texture));
    (data.metallic, data.roughness) = (material.metallic, material.roughness);
    data.normal_map = files
        .good_image(&material.normal_map)
        .map(|image| texture(image, &material.normal_map));
    data.emissive = material.emissive.linear().truncate() * material.emissive_strength;
    data.alpha = match material.alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::Cutout => AlphaMode::Mask(0.5),
        Alpha::Blend => AlphaMode::Blend,
    };
    (data.double_sided, data.unlit) = (material.double_sided, material.unlit);
    if custom.is_some() {
        let map = |path| files.good_image(path).map(|image| texture(image, path));
        data.custom_maps = material.shader_textures.each_ref().map(map);
    }
    (data.custom, data.custom_reach) = (custom, material.shader_reach);
    data.layers = material.layers.to_draw();
    data
}
