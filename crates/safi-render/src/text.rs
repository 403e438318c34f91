//! Lays text out, and keeps the glyphs that it uses in one texture.

use std::collections::HashMap;

use ab_glyph::{Font, FontArc, GlyphId, PxScaleFont, ScaleFont};
use glam::{UVec2, Vec2, Vec4};
use safi_draw::{FontList, MissingGlyphs};

use crate::Gpu;
use crate::layouts::Layouts;
use crate::overlay::Quad;
use crate::textures::sampled;

/// Larger text is drawn by magnifying glyphs of this size.
const MAX_RASTER_SIZE: f32 = 256.0;
const MAX_ATLAS_SIZE: u32 = 4096;

#[derive(Clone, Copy, Default)]
struct Glyph {
    /// From the pen to the top left corner.
    offset: Vec2,
    texel: Vec2,
    size: Vec2,
}

/// A game's fonts, and then the built-in one.
pub(crate) struct Faces {
    pub(crate) from: FontList,
    all: Vec<FontArc>,
    pub(crate) missing: MissingGlyphs,
}

impl Faces {
    pub(crate) fn new(fonts: &FontList) -> Self {
        let own = fonts
            .0
            .iter()
            .filter_map(|font| FontArc::try_from_vec((**font).as_ref().to_vec()).ok());
        let built_in = FontArc::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT);
        Self {
            from: fonts.clone(),
            all: own
                .chain([built_in.expect("the built-in font is valid")])
                .collect(),
            missing: MissingGlyphs::default(),
        }
    }

    /// The first font that has a character, and its glyph. If none has, the built-in font's box.
    fn find(&mut self, character: char) -> (usize, GlyphId) {
        let character = if character.is_control() {
            ' '
        } else {
            character
        };
        let mut glyphs = self
            .all
            .iter()
            .map(|font| font.glyph_id(character))
            .enumerate();
        glyphs.find(|(_, id)| id.0 != 0).unwrap_or_else(|| {
            self.missing.add(character);
            (self.all.len() - 1, GlyphId(0))
        })
    }

    /// A font with an em of this many pixels.
    fn sized(&self, nth: usize, pixels: f32) -> PxScaleFont<&FontArc> {
        let font = &self.all[nth];
        font.as_scaled(pixels * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0))
    }
}

pub(crate) struct Atlas {
    pub(crate) faces: Faces,
    texture: wgpu::Texture,
    pub(crate) group: wgpu::BindGroup,
    /// By font, glyph and size in pixels.
    glyphs: HashMap<(usize, GlyphId, u32), Glyph>,
    /// Glyphs fill shelves from the top left.
    cursor: UVec2,
    shelf_height: u32,
    /// A glyph has been left out for lack of room.
    pub(crate) full: bool,
}

impl Atlas {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts, size: u32, faces: Faces) -> Self {
        let texture = sampled(gpu, UVec2::splat(size), wgpu::TextureFormat::R8Unorm, 1);
        Self {
            faces,
            group: layouts.bind_texture(gpu, &texture.create_view(&Default::default())),
            texture,
            glyphs: HashMap::new(),
            cursor: UVec2::ONE,
            shelf_height: 0,
            full: false,
        }
    }

    /// Starts again empty, and larger if it can be. Returns whether it grew.
    pub(crate) fn renew(&mut self, gpu: &Gpu, layouts: &Layouts) -> bool {
        let size = self.texture.width();
        let faces = std::mem::replace(&mut self.faces, Faces::new(&FontList::default()));
        *self = Self::new(gpu, layouts, (size * 2).min(MAX_ATLAS_SIZE), faces);
        size < MAX_ATLAS_SIZE
    }

    /// Adds a quad for each glyph, from (0, 0), and returns the size of the block. Each line is
    /// moved left by `align` times its width, and the whole block right by as much of its own.
    pub(crate) fn lay_out(
        &mut self,
        gpu: &Gpu,
        text: &str,
        size: f32,
        align: f32,
        color: Vec4,
        quads: &mut Vec<Quad>,
    ) -> Vec2 {
        let raster_size = size.round().clamp(1.0, MAX_RASTER_SIZE);
        let zoom = (size / MAX_RASTER_SIZE).max(1.0);
        let first = self.faces.sized(0, raster_size);
        let (ascent, line_height) = (first.ascent(), (first.height() + first.line_gap()).round());
        let block_start = quads.len();
        let mut block = Vec2::ZERO;
        for line in text.lines() {
            let line_start = quads.len();
            let mut pen = Vec2::new(0.0, block.y + ascent);
            let mut previous = None;
            for character in line.chars() {
                let (nth, id) = self.faces.find(character);
                let glyph = self.glyph(gpu, nth, id, raster_size);
                let font = self.faces.sized(nth, raster_size);
                let before = previous.replace((nth, id)).filter(|before| before.0 == nth);
                pen.x += before.map_or(0.0, |before| font.kern(before.1, id));
                if glyph.size.x > 0.0 {
                    let corner = pen.round() + glyph.offset;
                    let pixels = Vec4::from((corner, corner + glyph.size)) * zoom;
                    quads.push([
                        pixels,
                        (glyph.texel, glyph.texel + glyph.size).into(),
                        color,
                        Vec4::ZERO,
                    ]);
                }
                pen.x += font.h_advance(id);
            }
            shift(&mut quads[line_start..], Vec2::X * -align * pen.x * zoom);
            block = Vec2::new(block.x.max(pen.x), block.y + line_height);
        }
        shift(&mut quads[block_start..], Vec2::X * align * block.x * zoom);
        block * zoom
    }

    fn glyph(&mut self, gpu: &Gpu, nth: usize, id: GlyphId, raster_size: f32) -> Glyph {
        let key = (nth, id, raster_size as u32);
        if let Some(&glyph) = self.glyphs.get(&key) {
            return glyph;
        }
        let glyph = self
            .rasterise(gpu, nth, id, raster_size)
            .unwrap_or_default();
        self.glyphs.insert(key, glyph);
        glyph
    }

    fn rasterise(&mut self, gpu: &Gpu, nth: usize, id: GlyphId, raster_size: f32) -> Option<Glyph> {
        let font = self.faces.sized(nth, raster_size);
        let outline = font.outline_glyph(id.with_scale(font.scale))?;
        let bounds = outline.px_bounds();
        let size = UVec2::new(bounds.width() as u32, bounds.height() as u32);
        // A damaged font can claim any size.
        if size.max_element() > MAX_ATLAS_SIZE / 2 {
            return None;
        }
        if self.cursor.x + size.x >= self.texture.width() {
            self.cursor = UVec2::new(1, self.cursor.y + self.shelf_height + 1);
            self.shelf_height = 0;
        }
        self.full |= (self.cursor + size).max_element() >= self.texture.width();
        if self.full || size.min_element() == 0 {
            return None;
        }
        let mut coverage = vec![0; size.element_product() as usize];
        // The built-in font is a light one: a curve on its edges makes it read over a busy picture.
        let boost = f32::from(nth == self.faces.all.len() - 1);
        outline.draw(|x, y, share| {
            let share = share.min(1.0);
            coverage[(y * size.x + x) as usize] =
                (share * (1.0 + boost * (1.0 - share)) * 255.0) as u8
        });
        let texel = self.cursor;
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d {
                    x: texel.x,
                    y: texel.y,
                    z: 0,
                },
                ..self.texture.as_image_copy()
            },
            &coverage,
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size.x),
                ..Default::default()
            },
            wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            },
        );
        self.cursor.x += size.x + 1;
        self.shelf_height = self.shelf_height.max(size.y);
        Some(Glyph {
            offset: Vec2::new(bounds.min.x, bounds.min.y),
            texel: texel.as_vec2(),
            size: size.as_vec2(),
        })
    }
}

/// Moves quads by whole pixels, which keeps glyphs sharp.
pub(crate) fn shift(quads: &mut [Quad], by: Vec2) {
    let by = by.round();
    for [pixels, ..] in quads {
        *pixels += Vec4::from((by, by));
    }
}
