//! Lines, rectangles and text as instanced quads.

use std::ops::Range;

use glam::{Vec2, Vec4};
use safi_draw::{Placement, ScreenItem};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::frame::pixels_per_point;
use crate::layouts::Layouts;
use crate::text::{Atlas, Faces, shift};
use crate::view::ViewJob;
use crate::{Error, Gpu};

/// A line's two ends and colour, or a rectangle's pixels, atlas texels, colour and depth.
pub(crate) type Quad = [Vec4; 4];

/// Texels that tell the shader to leave the atlas out.
const SOLID: Vec4 = Vec4::splat(-1e6);

pub(crate) struct Overlay {
    pub(crate) buffer: Buffer,
    /// The depth-tested lines, then those on top.
    pub(crate) lines: [Range<u32>; 2],
    pub(crate) screen: Range<u32>,
    /// Whether the scene can hide any of those.
    pub(crate) tests_depth: bool,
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
            tests_depth: false,
            atlas: None,
            quads: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        job: ViewJob,
        camera: &Camera,
    ) -> Result<(), Error> {
        let (list, scale) = (job.list, pixels_per_point(job.list));
        self.quads.clear();
        self.lines = [false, true].map(|on_top| {
            let start = self.quads.len() as u32;
            let lines = list.lines.iter().filter(|line| line.on_top == on_top);
            let quads = lines.map(|line| {
                [
                    line.from.extend(line.width * scale),
                    line.to.extend(0.0),
                    line.color,
                    Vec4::ZERO,
                ]
            });
            self.quads
                .extend(quads.filter(|[from, to, ..]| from.is_finite() && to.is_finite()));
            start..self.quads.len() as u32
        });

        let start = self.quads.len();
        let items = place_items(job, camera);
        self.tests_depth = items.iter().any(|own| own.depth < 1.0);
        if !items.is_empty() {
            self.atlas.take_if(|atlas| atlas.faces.from != list.fonts);
            let fresh = || Atlas::new(gpu, layouts, 512, Faces::new(&list.fonts));
            let atlas = self.atlas.get_or_insert_with(fresh);
            let mut may_renew = true;
            loop {
                add_screen(gpu, &items, scale, atlas, &mut self.quads);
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

/// One of the list's rectangles or texts, as a view shows it.
struct Placed<'a> {
    item: ScreenItem<'a>,
    /// Where its anchor is, in the view's pixels.
    spot: Vec2,
    /// Metres ahead of the camera, for one in the world.
    distance: f32,
    /// What the depth buffer is tested with.
    depth: f32,
}

/// Back to front.
fn place_items<'a>(job: ViewJob<'a>, camera: &Camera) -> Vec<Placed<'a>> {
    let ViewJob {
        list, view, target, ..
    } = job;
    let (origin, size) = (
        view.pixels(target.size()).0.as_vec2(),
        camera.size.as_vec2(),
    );
    let place = |(placement, mut item): (Placement, ScreenItem<'a>)| {
        let (mut distance, mut depth) = (f32::MIN, 1.0);
        let spot = match placement {
            Placement::Picture if view.overlays => item.anchor * target.size().as_vec2() - origin,
            Placement::View(id) if id == view.id => item.anchor * size,
            Placement::World(anchor) if view.shows(anchor.layer) => {
                let seen = camera.view_from_world.transform_point3(anchor.point);
                let clip = camera.clip_from_view * seen.extend(1.0);
                let fade = (1.0 - seen.length() / anchor.range) * 10.0;
                distance = Some(-seen.z)
                    .filter(|ahead| (camera.near..camera.far).contains(ahead) && fade > 0.0)?;
                item.color.w *= fade.min(1.0);
                depth = if anchor.on_top { 1.0 } else { clip.z / clip.w };
                let spot = Vec2::new(clip.x, -clip.y) / clip.w;
                // So far outside, nothing of a sane size reaches the view.
                Some(((spot + 1.0) / 2.0 * size).round())
                    .filter(|_| spot.abs().max_element() < 3.0)?
            }
            _ => return None,
        };
        Some(Placed {
            spot: spot + item.offset * pixels_per_point(list),
            item,
            distance,
            depth,
        })
    };
    let items = list.labels.placed_items().chain(list.screen.placed_items());
    let mut placed: Vec<_> = items.filter_map(place).collect();
    placed.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    placed
}

fn add_screen(gpu: &Gpu, items: &[Placed], scale: f32, atlas: &mut Atlas, quads: &mut Vec<Quad>) {
    for &Placed {
        item, spot, depth, ..
    } in items
    {
        let (start, size) = (quads.len(), item.size * scale);
        if !spot.is_finite() || !size.is_finite() || size.min_element() <= 0.0 {
            continue;
        }
        if let Some(text) = item.text {
            let block = atlas.lay_out(gpu, text, size.y, item.anchor.x, item.color, quads);
            shift(&mut quads[start..], spot - item.anchor * block);
        } else {
            let corner = spot - item.anchor * size;
            quads.push([
                (corner, corner + size).into(),
                SOLID,
                item.color,
                Vec4::ZERO,
            ]);
        }
        quads[start..].iter_mut().for_each(|quad| quad[3].x = depth);
    }
}
