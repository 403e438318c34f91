//! The sun's cascaded shadow maps.

use glam::{Affine3A, Mat3A, Mat4, UVec2, UVec4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};
use safi_draw::ShadowSettings;
use wgpu::TextureUsages;

use crate::Gpu;
use crate::camera::{Camera, sane};
use crate::targets::DEPTH_FORMAT;
use crate::textures::descriptor;
use crate::volume::{Aabb, Frustum};

pub(crate) const MAX_CASCADES: usize = 4;

/// One slice of the view, as the sun sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cascade {
    pub(crate) clip_from_world: Mat4,
    /// Holds whatever can shade the slice.
    pub(crate) frustum: Frustum,
    /// The texels that the slice can read: x, y, width and height.
    pub(crate) scissor: UVec4,
    /// The width of a texel in metres.
    pub(crate) texel: f32,
}

pub(crate) struct Shadows {
    pub(crate) array: wgpu::TextureView,
    pub(crate) layers: Vec<wgpu::TextureView>,
    pub(crate) sampler: wgpu::Sampler,
    /// `None` where the slice holds nothing to shade.
    pub(crate) cascades: [Option<Cascade>; MAX_CASCADES],
    /// The view depth at which each slice ends.
    pub(crate) ends: [f32; MAX_CASCADES],
    /// The cascade in each layer, and the revision of the scene that it shows.
    drawn: [Option<(Cascade, u64)>; MAX_CASCADES],
}

impl Shadows {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (array, layers) = maps(gpu, 1, 1);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            array,
            layers,
            sampler,
            cascades: [None; MAX_CASCADES],
            ends: [0.0; MAX_CASCADES],
            drawn: [None; MAX_CASCADES],
        }
    }

    pub(crate) fn resolution(&self) -> u32 {
        self.array.texture().width()
    }

    /// Divides the view among the cascades. With no `to_sun` there are none.
    pub(crate) fn fit(
        &mut self,
        gpu: &Gpu,
        settings: ShadowSettings,
        view: &Camera,
        to_sun: Option<Vec3>,
        scene: Aabb,
    ) {
        self.cascades = [None; MAX_CASCADES];
        let Some(to_sun) = to_sun.filter(|_| !scene.is_empty()) else {
            return;
        };
        let count = (settings.cascades as usize).clamp(1, MAX_CASCADES);
        let resolution = settings
            .resolution
            .clamp(64, gpu.device.limits().max_texture_dimension_2d.min(8192));
        if (self.resolution(), self.layers.len()) != (resolution, count) {
            (self.array, self.layers) = maps(gpu, resolution, count as u32);
            self.drawn = [None; MAX_CASCADES];
        }

        let (nearest, farthest) = scene.span(view.depth_plane);
        let distance = sane(settings.distance, 0.01, 1e6, 150.0);
        let mut start = view.near;
        self.ends = [f32::MAX; MAX_CASCADES];
        if view.orthographic {
            // Detail matters equally at every depth, so the slices share what the scene fills.
            // They move in steps, so that a moving object does not make the shadows swim.
            let step = view.half.y;
            start = start.max((nearest / step).floor() * step);
            let end = view
                .far
                .min((farthest / step).ceil() * step)
                .min(start + distance.max(step * 8.0));
            for (index, slot) in self.ends[..count].iter_mut().enumerate() {
                *slot = start + (end - start) * (index + 1) as f32 / count as f32;
            }
        } else {
            let first = sane(settings.first_distance, 0.01, distance, distance);
            for (index, slot) in self.ends[..count].iter_mut().enumerate() {
                let from_last = (count - 1 - index) as f32 / (count - 1).max(1) as f32;
                *slot = distance * (first / distance).powf(from_last);
            }
        }
        for (cascade, &end) in self.cascades.iter_mut().zip(&self.ends[..count]) {
            if start < end && start <= farthest && end >= nearest {
                *cascade = Some(fit_cascade(
                    view,
                    start,
                    end,
                    to_sun,
                    scene,
                    resolution as f32,
                ));
            }
            // The shader fades from one cascade into the next over its last tenth.
            start = if view.orthographic {
                end
            } else {
                (end * 0.9).max(view.near)
            };
        }
    }

    pub(crate) fn any(&self) -> bool {
        self.cascades.iter().any(Option::is_some)
    }

    /// The cascades whose layers do not show this `revision` of the scene yet.
    pub(crate) fn stale(&self, revision: u64) -> [Option<Cascade>; MAX_CASCADES] {
        std::array::from_fn(|index| {
            self.cascades[index].filter(|&cascade| self.drawn[index] != Some((cascade, revision)))
        })
    }

    pub(crate) fn mark_drawn(&mut self, revision: u64) {
        self.drawn = self.cascades.map(|cascade| Some((cascade?, revision)));
    }
}

/// Covers the slice's bounding sphere, which is the same size however the camera turns, and
/// moves by whole texels, so that the edges of shadows stand still.
fn fit_cascade(
    view: &Camera,
    start: f32,
    end: f32,
    to_sun: Vec3,
    scene: Aabb,
    resolution: f32,
) -> Cascade {
    /// Texels that the filter and the normal offset reach past the slice.
    const MARGIN: f32 = 6.0;
    let [near_radius, far_radius] = [start, end].map(|depth| view.half_at(depth).length());
    let balanced = (start + end + (far_radius.powi(2) - near_radius.powi(2)) / (end - start)) / 2.0;
    let middle = balanced.min(end);
    let texel = 2.0 * far_radius.hypot(end - middle) / (resolution - 2.0 * (MARGIN + 1.0));
    let radius = texel * resolution / 2.0;

    let back = Vec3A::from(to_sun);
    let right = Vec3A::Y.cross(back).normalize_or(Vec3A::X);
    let up = back.cross(right);
    let sun_from_view = Affine3A::from_mat3(Mat3A::from_cols(right, up, back).transpose().into())
        * view.world_from_view;
    let centre =
        (sun_from_view.transform_point3(Vec3::NEG_Z * middle).xy() / texel).round() * texel;

    let mut slice = Aabb::EMPTY;
    for depth in [start, end] {
        for corner in [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ] {
            let corner = (view.half_at(depth) * corner).extend(-depth);
            slice = slice.including(sun_from_view.transform_point3a(corner.into()));
        }
    }
    let slice = slice.grown(MARGIN * texel);
    let top = scene.span(back.extend(0.0)).1.max(slice.max.z) + texel;
    let rows = [
        right.extend(-centre.x) / radius,
        up.extend(-centre.y) / radius,
        back.extend(-slice.min.z) / (top - slice.min.z),
    ];

    let to_texels =
        |x: f32, y: f32| Vec2::new(x - centre.x, centre.y - y) / texel + resolution / 2.0;
    let limit = UVec2::splat(resolution as u32);
    let low = to_texels(slice.min.x, slice.max.y)
        .floor()
        .as_uvec2()
        .min(limit);
    let high = to_texels(slice.max.x, slice.min.y)
        .ceil()
        .as_uvec2()
        .clamp(low, limit);
    Cascade {
        clip_from_world: Mat4::from_cols(rows[0], rows[1], rows[2], Vec4::W).transpose(),
        frustum: Frustum([
            right.extend(-slice.min.x),
            (-right).extend(slice.max.x),
            up.extend(-slice.min.y),
            (-up).extend(slice.max.y),
            back.extend(-slice.min.z),
            Frustum::OPEN,
        ]),
        scissor: (low, high - low).into(),
        texel,
    }
}

fn maps(gpu: &Gpu, resolution: u32, count: u32) -> (wgpu::TextureView, Vec<wgpu::TextureView>) {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let mut descriptor = descriptor(UVec2::splat(resolution), DEPTH_FORMAT, usage);
    descriptor.size.depth_or_array_layers = count;
    let texture = gpu.device.create_texture(&descriptor);
    let view = |dimension, base_array_layer, count| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            base_array_layer,
            array_layer_count: Some(count),
            ..Default::default()
        })
    };
    let layers = (0..count).map(|layer| view(wgpu::TextureViewDimension::D2, layer, 1));
    (
        view(wgpu::TextureViewDimension::D2Array, 0, count),
        layers.collect(),
    )
}
