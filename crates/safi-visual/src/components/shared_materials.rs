//! Materials from files, and changes to a model's own.

use std::collections::BTreeMap;
use std::rc::Rc;

use safi_core::ecs::{BoxError, Component};
use safi_core::range::{within, zero_or_more};
use safi_core::store::{AssetLoader, LoadContext};
use safi_core::{AssetPath, with_asset_paths};
use serde::{Deserialize, Serialize};

use crate::{Color, Material};

const VERSION: u32 = 1;

/// A [`Material`] from a `.material.json` file, which many entities can share. A `Material` on the
/// same entity wins.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.MaterialFile", path = "safi::MaterialFile")]
#[serde(default)]
#[non_exhaustive]
pub struct MaterialFile {
    /// The file, from the asset root.
    pub path: AssetPath,
}

#[derive(Serialize, Deserialize)]
struct Stored<M> {
    version: u32,
    material: M,
}

impl MaterialFile {
    /// The material at `path`.
    pub fn new(path: impl Into<AssetPath>) -> Self {
        Self { path: path.into() }
    }

    /// What this file has to hold to be `material`. Its paths count from its own folder.
    pub fn text_for(&self, material: &Material) -> String {
        let folder = self
            .path
            .as_str()
            .rsplit_once('/')
            .unwrap_or_default()
            .0
            .to_owned();
        let from_file = move |path: &AssetPath| match path.is_file() {
            true => AssetPath::between(folder.as_ref(), path.as_str().as_ref()),
            false => path.clone(),
        };
        let stored = Stored {
            version: VERSION,
            material,
        };
        let text = with_asset_paths(Rc::new(from_file), || serde_json::to_string_pretty(&stored));
        text.expect("a material is plain data") + "\n"
    }
}

pub(crate) struct MaterialLoader;

impl AssetLoader for MaterialLoader {
    type Asset = Material;
    const NAME: &str = "material";
    const EXTENSIONS: &[&str] = &["material.json"];
    const MAX_BYTES: u64 = 1 << 20;

    fn load(&self, file: &LoadContext) -> Result<Material, BoxError> {
        let text = file.text()?;
        let Stored {
            version,
            material: serde::de::IgnoredAny,
        } = serde_json::from_str(&text)?;
        if version > VERSION {
            return Err(format!("its version {version} is from a newer Safi: this build reads up to version {VERSION}").into());
        }
        let mut material = serde_json::from_str::<Stored<Material>>(&text)?.material;
        material.check()?;
        let paths = [
            &mut material.texture,
            &mut material.normal_map,
            &mut material.shader,
        ];
        for path in paths.into_iter().chain(&mut material.shader_textures) {
            *path = file.relative(path.as_str());
        }
        Ok(material)
    }
}

/// Changes to some of a model's own materials, by their names in
/// [`ModelData::materials`](crate::ModelData::materials). The others stay as the file has them.
///
/// ```
/// # use safi_visual::{Color, ModelMaterials};
/// let mut red_cape = ModelMaterials::default();
/// red_cape.of("cape").color = Some(Color::RED);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.ModelMaterials", check = Self::check, path = "safi::ModelMaterials")]
#[serde(transparent)]
pub struct ModelMaterials(pub BTreeMap<String, MaterialChange>);

/// How one of a model's materials differs. What is `None` or empty does not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MaterialChange {
    /// A `.material.json` file that takes its place, before the other changes.
    pub file: AssetPath,
    /// The base colour, which multiplies the texture.
    pub color: Option<Color>,
    /// The image of the base colour.
    pub texture: AssetPath,
    /// 0 for paint, wood or stone; 1 for bare metal.
    pub metallic: Option<f32>,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: Option<f32>,
    /// The colour of the light that it gives off.
    pub emissive: Option<Color>,
    /// Multiplies that light.
    pub emissive_strength: Option<f32>,
}

impl ModelMaterials {
    /// The change to the material of this name, which starts as none.
    pub fn of(&mut self, name: &str) -> &mut MaterialChange {
        self.0.entry(name.to_owned()).or_default()
    }

    fn check(&self) -> Result<(), String> {
        self.0.values().try_for_each(|change| {
            within("metallic", change.metallic.unwrap_or(0.0), 0.0..=1.0)?;
            within("roughness", change.roughness.unwrap_or(0.0), 0.0..=1.0)?;
            zero_or_more("emissive_strength", change.emissive_strength.unwrap_or(0.0))
        })
    }
}
