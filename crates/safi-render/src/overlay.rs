//! Lines, rectangles and text as instanced quads.

use std::ops::Range;

use glam::{Vec2, Vec4};
use safi_draw::DrawList;

use crate::buffer::Buffer;
use crate::frame::pixels_per_point;
use crate::layouts::Layouts;
use crate::text::{Atlas, Faces, shift};
use crate::{Error, Gpu};

/// A line's two ends and colour, or a rectangle's pixels, atlas texels and colour.
pub(crate) type Quad = [Vec4; 3];

/// Texels that tell the shader to leave the atlas out.
const SOLID: Vec4 = Vec4::splat(-1e6);

pub(crate) struct Overlay {
    pub(crate) buffer: Buffer,
    /// The depth-tested lines, then those on top.
    pub(crate) lines: [Range<u32>; 2],
    pub(crate) screen: Range<u32>,
    /// Made when something is first drawn on the screen.
    pub(crate) atlas: Option<Atlas>,
    quads: Vec<Quad>,
}

impl Overlay {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: Buffer::new(
                gpu,
                "the size of all lines and glyphs in bytes",
                wgpu::BufferUsages::VERTEX,
            ),
            lines: Default::default(),
            screen: 0..0,
            atlas: None,
            quads: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        list: &DrawList,
        picture: Vec2,
        with_screen: bool,
    ) -> Result<(), Error> {
        let scale = pixels_per_point(list);
        self.quads.clear();
        self.lines = [false, true].map(|on_top| {
            let start = self.quads.len() as u32;
            let lines = list.lines.iter().filter(|line| line.on_top == on_top);
            let quads = lines.map(|line| {
                [
                    line.from.extend(line.width * scale),
                    line.to.extend(0.0),
                    line.color,
                ]
            });
            self.quads
                .extend(quads.filter(|[from, to, _]| from.is_finite() && to.is_finite()));
            start..self.quads.len() as u32
        });

        let start = self.quads.len();
        if with_screen && list.screen.items().next().is_some() {
            self.atlas.take_if(|atlas| atlas.faces.from != list.fonts);
            let fresh = || Atlas::new(gpu, layouts, 512, Faces::new(&list.fonts));
            let atlas = self.atlas.get_or_insert_with(fresh);
            let mut may_renew = true;
            loop {
                add_screen(gpu, list, picture, atlas, &mut self.quads);
                if !(atlas.full && may_renew) {
                    break;
                }
                may_renew = atlas.renew(gpu, layouts);
                self.quads.truncate(start);
            }
            if let Some(warning) = atlas.faces.missing.take_warning() {
                tracing::warn!("{warning}");
            }
        }
        self.screen = start as u32..self.quads.len() as u32;
        self.buffer.set(gpu, &self.quads)
    }
}

fn add_screen(gpu: &Gpu, list: &DrawList, picture: Vec2, atlas: &mut Atlas, quads: &mut Vec<Quad>) {
    let scale = pixels_per_point(list);
    for item in list.screen.items() {
        let (spot, size) = (
            item.anchor * picture + item.offset * scale,
            item.size * scale,
        );
        if !spot.is_finite() || !size.is_finite() || size.min_element() <= 0.0 {
            continue;
        }
        if let Some(text) = item.text {
            let start = quads.len();
            let block = atlas.lay_out(gpu, text, size.y, item.anchor.x, item.color, quads);
            shift(&mut quads[start..], spot - item.anchor * block);
        } else {
            let corner = spot - item.anchor * size;
            quads.push([(corner, corner + size).into(), SOLID, item.color]);
        }
    }
}
