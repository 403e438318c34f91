//! Thumbnails, and the sketch of what is being placed. Other threads make them.

mod sketch;
mod thumbnail;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use safi_visual::Image;

pub(crate) use self::sketch::{Part, Sketch};
use crate::asset_files::{AssetFile, Kind};

/// Past this many, the thumbnails that are out of sight are dropped.
const KEPT: usize = 1000;
/// So few are made at a time that those which are scrolled to come soon.
const AT_ONCE: usize = 6;

/// It gives a picture for each file that has one.
type Drawing = JoinHandle<Vec<Option<ColorImage>>>;

struct Thumbnail {
    modified: Option<SystemTime>,
    texture: Option<TextureHandle>,
    is_shown: bool,
}

#[derive(Default)]
pub(crate) struct Previews {
    thumbnails: HashMap<String, Thumbnail>,
    wanted: Vec<AssetFile>,
    drawing: Option<(Vec<AssetFile>, Drawing)>,
    sketched: Option<AssetFile>,
    sketching: Option<JoinHandle<Sketch>>,
    sketch: Option<Arc<Sketch>>,
}

impl Previews {
    /// `None` until it has been made, and for a file that has no picture.
    pub(crate) fn thumbnail(&mut self, file: &AssetFile) -> Option<TextureId> {
        let known = self.thumbnails.get_mut(&file.path);
        let has_picture = matches!(
            file.kind,
            Kind::Model | Kind::Scene | Kind::Image | Kind::Sky
        );
        if has_picture
            && known
                .as_ref()
                .is_none_or(|known| known.modified != file.modified)
        {
            self.wanted.push(file.clone());
        }
        let known = known?;
        known.is_shown = true;
        known.texture.as_ref().map(TextureHandle::id)
    }

    /// Only that of the file which was asked for last is kept.
    pub(crate) fn sketch(&mut self, file: &AssetFile, root: &Path) -> Option<Arc<Sketch>> {
        if self.sketched.as_ref() != Some(file) {
            let path = root.join(&file.path);
            self.sketching = thread::Builder::new()
                .spawn(move || Sketch::read(&path))
                .ok();
            (self.sketched, self.sketch) = (Some(file.clone()), None);
        }
        if let Some(done) = self.sketching.take_if(|work| work.is_finished()) {
            self.sketch = done.join().ok().map(Arc::new);
        }
        self.sketch.clone()
    }

    /// Takes in the thumbnails that are done, and starts on those that this pass lacked.
    pub(crate) fn end_pass(&mut self, ctx: &Context, root: &Path) {
        let is_full = self.thumbnails.len() > KEPT;
        self.thumbnails
            .retain(|_, one| std::mem::take(&mut one.is_shown) || !is_full);
        let mut wanted = std::mem::take(&mut self.wanted);
        if let Some((files, done)) = self.drawing.take_if(|(_, work)| work.is_finished()) {
            wanted.retain(|file| !files.contains(file));
            let mut images = done.join().unwrap_or_default().into_iter();
            for AssetFile { path, modified, .. } in files {
                let texture = images
                    .next()
                    .flatten()
                    .map(|image| ctx.load_texture(&path, image, TextureOptions::LINEAR));
                self.thumbnails.insert(
                    path,
                    Thumbnail {
                        modified,
                        texture,
                        is_shown: true,
                    },
                );
            }
        }
        if self.drawing.is_none() && !wanted.is_empty() {
            wanted.truncate(AT_ONCE);
            let (files, root) = (wanted.clone(), root.to_owned());
            let draw = move |file: &AssetFile| match (file.kind, root.join(&file.path)) {
                (Kind::Image | Kind::Sky, path) => Image::load(path)
                    .ok()
                    .map(|image| thumbnail::of_image(&image)),
                (_, path) => thumbnail::of_sketch(&Sketch::read(&path)),
            };
            let work = thread::Builder::new().spawn(move || files.iter().map(draw).collect());
            self.drawing = work.ok().map(|work| (wanted, work));
        }
    }
}
