//! Finding, checking and decoding the images that materials use.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use rayon::prelude::*;

use super::document::{Document, Lazy};
use super::json::Json;
use crate::error::{Problem, Result, excerpt};
use crate::{Image, Ktx2, Sampler, Texture, TextureFilter, UvTransform, Wrap, image_file};

/// An image whose header has been read and whose size has been charged.
pub(super) struct Encoded<'a> {
    place: String,
    bytes: Bytes<'a>,
    pub(super) decoded_size: usize,
}

enum Bytes<'a> {
    View(&'a [u8]),
    Uri(Arc<Vec<u8>>),
}

impl Bytes<'_> {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::View(bytes) => bytes,
            Self::Uri(bytes) => bytes,
        }
    }
}

impl<'a> Encoded<'a> {
    fn open(document: &'a Document, index: usize) -> Result<Self> {
        crate::load::check_cancelled(document.progress)?;
        let json = document.root.item("images", index)?;
        let mut place = json.place().to_owned();
        let bytes = match json.text("uri").filter(|uri| !uri.is_empty()) {
            _ if json.has("bufferView") => Bytes::View(document.view(&json)?.0),
            Some(uri) => {
                let bytes = document
                    .files
                    .read(uri, document.budget)
                    .map_err(|p| p.at(&place))?;
                if !uri.starts_with("data:") {
                    place = format!("{place}: \"{}\"", excerpt(uri));
                }
                Bytes::Uri(bytes)
            }
            None => return Err(json.problem("it has no `uri` and no `bufferView`")),
        };
        let decoded_size = image_file::decoded_size(bytes.as_slice())
            .and_then(|size| document.budget.charge(size, 1).map(|()| size))
            .map_err(|problem| problem.at(&place))?;
        Ok(Self {
            place,
            bytes,
            decoded_size,
        })
    }

    fn decode(&self) -> Result<Texture> {
        let bytes = self.bytes.as_slice();
        let image = image_file::decode(bytes).map_err(|p| p.at(&self.place))?;
        let mut texture = Texture::new(Arc::new(image));
        Ktx2::new(bytes)
            .into_iter()
            .for_each(|file| texture.set_ktx2(file));
        Ok(texture)
    }
}

/// The images of the textures in use.
pub(super) struct Images<'a> {
    /// The image that each texture shows.
    of_texture: BTreeMap<usize, Result<usize>>,
    encoded: BTreeMap<usize, Encoded<'a>>,
}

/// A texture's image, or why there is none.
pub(super) type DecodedTextures = BTreeMap<usize, Result<Texture>>;

impl<'a> Images<'a> {
    /// Reads every header before anything is decoded, so that too large a model fails at once.
    pub(super) fn open(document: &'a Document, textures: &[usize]) -> Result<Self> {
        let root = &document.root;
        let count = root.count("images");
        // Exporters often list one file once for every material that uses it.
        let mut first_with_uri = BTreeMap::new();
        let same_as: Vec<usize> = (0..count)
            .map(
                |index| match root.item("images", index).ok().and_then(|i| i.text("uri")) {
                    Some(uri) if !uri.is_empty() => *first_with_uri.entry(uri).or_insert(index),
                    _ => index,
                },
            )
            .collect();
        let opened = Lazy::new(count);
        let choose = |texture: usize| {
            let json = root.item("textures", texture)?;
            let sources = [
                json.extension("EXT_texture_webp"),
                json.extension("KHR_texture_basisu"),
                Some(json.clone()),
            ];
            let mut failure: Option<Problem> = None;
            for source in sources.iter().flatten() {
                let Some(image) = source.link("source", root, "images")? else {
                    continue;
                };
                let image = same_as[image];
                match opened.get(image, || {
                    Encoded::open(document, image).map_err(|p| p.in_image(image))
                }) {
                    Ok(_) => return Ok(image),
                    Err(problem) if problem.is_fatal() => return Err(problem),
                    Err(problem) => failure = failure.or(Some(problem)),
                }
            }
            Err(failure.unwrap_or_else(|| json.problem("it has no image")))
        };
        let of_texture: BTreeMap<_, _> = textures.par_iter().map(|&t| (t, choose(t))).collect();
        if let Some(fatal) = of_texture
            .values()
            .filter_map(|r| r.as_ref().err())
            .find(|p| p.is_fatal())
        {
            return Err(fatal.clone());
        }
        Ok(Self {
            of_texture,
            encoded: opened.into_filled().collect(),
        })
    }

    pub(super) fn decoded_sizes(&self) -> impl Iterator<Item = usize> {
        self.encoded.values().map(|image| image.decoded_size)
    }

    /// Decodes in parallel. With `pixels` off, every image is one shared pixel.
    pub(super) fn decode(self, document: &Document, pixels: bool) -> DecodedTextures {
        let mut jobs: Vec<_> = self.encoded.into_iter().collect();
        // The slowest start first, so that no thread is left with one at the end.
        jobs.sort_by_key(|(_, image)| std::cmp::Reverse(image.bytes.as_slice().len()));
        let decode = |image: &Encoded| {
            crate::load::check_cancelled(document.progress)?;
            let blank = || {
                Ok(Texture::new(Arc::new(Image::from_fn(1, 1, |_, _| {
                    [255; 4]
                }))))
            };
            let decoded = if pixels { image.decode() } else { blank() };
            document.progress.advance(image.decoded_size as u64);
            decoded
        };
        let images: BTreeMap<_, _> = jobs
            .into_iter()
            .par_bridge()
            .map(|(index, image)| (index, decode(&image).map_err(|p| p.in_image(index))))
            .collect();
        let textures = self.of_texture.into_iter();
        textures
            .map(|(texture, image)| (texture, image.and_then(|i| images[&i].clone())))
            .collect()
    }
}

pub(super) fn sampler(document: &Document, texture: usize) -> Result<Sampler> {
    let root = &document.root;
    let Some(index) = root
        .item("textures", texture)?
        .link("sampler", root, "samplers")?
    else {
        return Ok(Sampler::default());
    };
    let json = root.item("samplers", index)?;
    let wrap = |key| {
        Ok(match json.whole(key)? {
            Some(33071) => Wrap::Clamp,
            Some(33648) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    };
    use TextureFilter::{Linear, Nearest};
    let (minify, mipmap) = match json.whole("minFilter")? {
        Some(9728) => (Nearest, None),
        Some(9729) => (Linear, None),
        Some(9984) => (Nearest, Some(Nearest)),
        Some(9985) => (Linear, Some(Nearest)),
        Some(9986) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if json.whole("magFilter")? == Some(9728) {
        Nearest
    } else {
        Linear
    };
    Ok(Sampler {
        magnify,
        minify,
        mipmap,
        wrap: [wrap("wrapS")?, wrap("wrapT")?],
    })
}

/// The UV set that a material's slot asks for.
pub(super) fn uv_set(slot: &Json) -> Result<usize> {
    let transform = slot.extension("KHR_texture_transform");
    let replaced = transform
        .map(|json| json.whole("texCoord"))
        .transpose()?
        .flatten();
    Ok(replaced.or(slot.whole("texCoord")?).unwrap_or(0))
}

pub(super) fn uv_transform(slot: &Json) -> Result<UvTransform> {
    let Some(json) = slot.extension("KHR_texture_transform") else {
        return Ok(UvTransform::default());
    };
    Ok(UvTransform {
        offset: json.vector("offset")?.map_or(Vec2::ZERO, Vec2::from),
        rotation: json.number("rotation", 0.0)?,
        scale: json.vector("scale")?.map_or(Vec2::ONE, Vec2::from),
    })
}
