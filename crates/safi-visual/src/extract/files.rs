//! The images and shaders that components name.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::task::Poll;

use safi_core::AssetPath;
use safi_core::ecs::World;
use safi_core::store::Asset;

use crate::loaders::is_ktx2;
use crate::{Assets, Image, Ktx2, Material, RenderTexture, Shader, Texture};

static PLACEHOLDER: LazyLock<Arc<Image>> = LazyLock::new(|| Image::placeholder().into());

/// Each method gives `None` for an empty path, and for a file that has not come yet.
#[derive(Default)]
pub(super) struct Files {
    pub(super) assets: Option<Assets>,
    wait: bool,
    /// The images that cameras' pictures take the place of.
    pictures: HashMap<AssetPath, Arc<Image>>,
    /// Grows whenever those change.
    picture_revision: u64,
}

impl Files {
    /// Returns a number that grows whenever a path may have come to mean something else.
    pub(super) fn begin(&mut self, world: &World, assets: &Assets, wait: bool) -> u64 {
        (self.assets, self.wait) = (Some(assets.clone()), wait);
        let (textures, before) = (world.read::<&RenderTexture>(), self.pictures.len());
        (self.pictures).retain(|path, _| textures.iter().any(|one| one.path == *path));
        self.picture_revision += (before - self.pictures.len()) as u64;
        for texture in textures.iter() {
            if !texture.path.is_empty() && !self.pictures.contains_key(&texture.path) {
                let black = Image::from_fn(1, 1, |_, _| [0, 0, 0, 255]);
                self.pictures.insert(texture.path.clone(), black.into());
                self.picture_revision += 1;
            }
        }
        assets.revision::<Image>()
            + assets.revision::<Ktx2>()
            + assets.revision::<Shader>()
            + assets.revision::<Material>()
            + self.picture_revision
    }

    pub(super) fn picture(&self, path: &AssetPath) -> Option<Arc<Image>> {
        self.pictures.get(path).cloned()
    }

    /// A checked pattern if it failed to load.
    pub(super) fn image(&self, path: &AssetPath) -> Option<Arc<Image>> {
        let loaded = || Some(self.fetch(path)?.unwrap_or_else(|| PLACEHOLDER.clone()));
        self.picture(path).or_else(loaded)
    }

    /// `None` too if it failed to load, for where a pattern would do harm.
    pub(super) fn good_image(&self, path: &AssetPath) -> Option<Arc<Image>> {
        (self.image(path)).filter(|image| !Arc::ptr_eq(image, &PLACEHOLDER))
    }

    pub(super) fn shader(&self, path: &AssetPath) -> Option<Arc<Shader>> {
        self.fetch(path).flatten()
    }

    pub(super) fn material(&self, path: &AssetPath) -> Option<Arc<Material>> {
        self.fetch(path).flatten()
    }

    /// The image of this path as a texture, with its file if the GPU can use that.
    pub(super) fn texture(&self, image: Arc<Image>, path: &AssetPath) -> Texture {
        let mut texture = Texture::new(image);
        if is_ktx2(path) && !Arc::ptr_eq(&texture.image, &PLACEHOLDER) {
            let file = self.fetch::<Ktx2>(path).flatten();
            file.inspect(|file| texture.set_ktx2(Ktx2::clone(file)));
        }
        texture
    }

    /// `Some(None)` if the load failed.
    fn fetch<T: Asset>(&self, path: &AssetPath) -> Option<Option<Arc<T>>> {
        let assets = self.assets.as_ref().filter(|_| !path.is_empty())?;
        match self.wait {
            true => Some(assets.load(path).ok()),
            false => match assets.request(path) {
                Poll::Ready(result) => Some(result.ok()),
                Poll::Pending => None,
            },
        }
    }
}
