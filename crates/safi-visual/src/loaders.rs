//! Models, images, shaders and fonts as kinds of asset.

use std::path::Path;

use safi_core::AssetPath;
use safi_core::ecs::BoxError;
use safi_core::store::{AssetLoader, LoadContext, LoadError, LoadErrorKind};

use crate::{Font, Image, Ktx2, LoadOptions, Model, ModelData, ModelNode, ModelPart, Shader};

/// As many instances as the smallest GPU takes.
const MOST_MATRICES: u64 = 2_000_000;

pub(crate) struct GltfLoader;

impl AssetLoader for GltfLoader {
    type Asset = ModelData;
    const NAME: &str = "model";
    const EXTENSIONS: &[&str] = &["gltf", "glb"];

    fn load(&self, file: &LoadContext) -> Result<ModelData, BoxError> {
        let name = file.path();
        if name.as_str() == Model::DEMO {
            return Ok(ModelData::demo());
        } else if !name.is_file() {
            // This gives the error for an unknown name.
            file.bytes()?;
        }
        let (mut path, mut options) = (file.file(), LoadOptions::default());
        if let Some((whole, scene)) = name.as_str().rsplit_once('#')
            && let Ok(scene) = scene.parse()
        {
            (path, options) = (file.locate(&whole.into()), options.scene(scene));
        }
        let model = ModelData::load_from(file, &path, &options.progress(file.progress()))?;
        check_drawable(&model, &path)?;
        if let Some(old) = file.previous() {
            check_images(&model, old, &path)?;
        }
        model.warnings.iter().for_each(|line| file.warn(line));
        Ok(model)
    }
}

/// Nodes, parts, instances and joints multiply, so a small file can ask for more than memory holds.
fn check_drawable(model: &ModelData, path: &Path) -> Result<(), LoadError> {
    let of_node = |node: &ModelNode| {
        let skin = node.skin.and_then(|skin| model.skins.get(skin));
        let joints = skin.map_or(0, |skin| skin.joints.len());
        // Twelve weights take the room of one matrix.
        let of_part = |part: &ModelPart| (1 + joints + part.mesh.morph_targets.len() / 12) as u64;
        let once: u64 = node.parts.iter().map(of_part).sum();
        once.saturating_mul(node.instances.len().max(1) as u64)
    };
    let count = model.nodes.iter().map(of_node).fold(0, u64::saturating_add);
    if count <= MOST_MATRICES {
        return Ok(());
    }
    let cause =
        format!("drawing it takes {count} instances and joints, past the limit of {MOST_MATRICES}");
    let error = LoadError::new(path, LoadErrorKind::TooLarge, cause);
    Err(error.with_advice("make it smaller or split it"))
}

/// A model opens without a texture that is damaged, but should not replace one that has it.
fn check_images(new: &ModelData, old: &ModelData, path: &Path) -> Result<(), LoadError> {
    let mut faults = new.image_faults.iter();
    let new_fault = faults.find(|fault| !old.image_faults.contains(fault));
    new_fault.map_or(Ok(()), |fault| {
        let error = LoadError::new(path, LoadErrorKind::Malformed, &fault.cause);
        Err(error.with_advice("the model stays as it was"))
    })
}

pub(crate) struct ImageLoader;

impl AssetLoader for ImageLoader {
    type Asset = Image;
    const NAME: &str = "image";
    const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "hdr", "exr", "ktx2"];
    const MAX_BYTES: u64 = 4 << 30;

    fn load(&self, file: &LoadContext) -> Result<Image, BoxError> {
        Ok(Image::from_bytes(file.file(), &file.bytes()?)?)
    }
}

/// Keeps an image's file as it is, for the GPU.
pub(crate) struct Ktx2Loader;

pub(crate) fn is_ktx2(path: &AssetPath) -> bool {
    let ending = Path::new(path.as_str()).extension();
    path.is_file() && ending.is_some_and(|ending| ending.eq_ignore_ascii_case("ktx2"))
}

impl AssetLoader for Ktx2Loader {
    type Asset = Ktx2;
    const NAME: &str = "KTX2 file";
    const EXTENSIONS: &[&str] = &[];

    fn load(&self, file: &LoadContext) -> Result<Ktx2, BoxError> {
        Ok(Ktx2::new(&file.bytes()?).ok_or("it is not a KTX2 file")?)
    }

    /// The same file is loaded as an image, and that says what is wrong with it.
    fn warning(&self, _: &AssetPath, _: &LoadError) -> Option<String> {
        None
    }
}

pub(crate) struct ShaderLoader;

impl AssetLoader for ShaderLoader {
    type Asset = Shader;
    const NAME: &str = "shader";
    const EXTENSIONS: &[&str] = &["wgsl"];
    const MAX_BYTES: u64 = 1 << 20;

    fn load(&self, file: &LoadContext) -> Result<Shader, BoxError> {
        Ok(Shader {
            name: file.file().display().to_string(),
            source: file.text()?,
        })
    }
}

pub(crate) struct FontLoader;

impl AssetLoader for FontLoader {
    type Asset = Font;
    const NAME: &str = "font";
    const EXTENSIONS: &[&str] = &["ttf", "otf", "ttc"];
    const MAX_BYTES: u64 = 256 << 20;

    fn load(&self, file: &LoadContext) -> Result<Font, BoxError> {
        Ok(Font::from_bytes(file.file(), file.bytes()?)?)
    }
}
