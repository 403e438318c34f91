//! The part of the world that one shadow map covers.

use glam::{Affine3A, Mat3A, Mat4, UVec2, UVec4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use crate::camera::Camera;
use crate::volume::{Aabb, Frustum};

/// Texels that the filter and the normal offset reach past a point.
const MARGIN: f32 = 6.0;
/// A region that is to last reaches this share of its map beyond the slice, where there is room.
const SPARE: f32 = 0.06;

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
    /// The least and the greatest view depth at which it is read.
    pub(crate) depths: Vec2,
}

impl Cascade {
    /// How far from a point, in metres, its shadow is looked up.
    pub(crate) fn margin(&self) -> f32 {
        MARGIN * self.texel
    }
}

/// A box in the sun's space, whose Z points to the sun, and a map over it.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    to_sun: Vec3,
    /// From the slice's bottom up to the scene's top.
    bounds: Aabb,
    /// The map's middle.
    centre: Vec2,
    texel: f32,
    resolution: f32,
}

/// The sun's X, Y and Z in the world.
fn axes(to_sun: Vec3) -> [Vec3A; 3] {
    let back = Vec3A::from(to_sun);
    let right = Vec3A::Y.cross(back).normalize_or(Vec3A::X);
    [right, back.cross(right), back]
}

impl Region {
    /// The map covers the slice's bounding sphere, which is the same size however the camera turns,
    /// and moves by whole texels, so that the edges of shadows stand still.
    pub(crate) fn of_slice(
        view: &Camera,
        [start, end]: [f32; 2],
        to_sun: Vec3,
        scene: Aabb,
        resolution: f32,
    ) -> Self {
        let [near_radius, far_radius] = [start, end].map(|depth| view.half_at(depth).length());
        let balanced =
            (start + end + (far_radius.powi(2) - near_radius.powi(2)) / (end - start)) / 2.0;
        let middle = balanced.min(end);
        let texel = 2.0 * far_radius.hypot(end - middle) / (resolution - 2.0 * (MARGIN + 1.0));

        let [right, up, back] = axes(to_sun);
        let sun_from_view =
            Affine3A::from_mat3(Mat3A::from_cols(right, up, back).transpose().into())
                * view.world_from_view;
        let centre = sun_from_view.transform_point3(Vec3::NEG_Z * middle).xy();
        let mut bounds = Aabb::EMPTY;
        for depth in [start, end] {
            for corner in [
                Vec2::ONE,
                Vec2::NEG_ONE,
                Vec2::new(1.0, -1.0),
                Vec2::new(-1.0, 1.0),
            ] {
                let corner = (view.half_at(depth) * corner).extend(-depth);
                bounds = bounds.including(sun_from_view.transform_point3a(corner.into()));
            }
        }
        bounds = bounds.grown(MARGIN * texel);
        bounds.max.z = scene.span(back.extend(0.0)).1.max(bounds.max.z) + texel;
        Self {
            to_sun,
            bounds,
            centre: (centre / texel).round() * texel,
            texel,
            resolution,
        }
    }

    /// One on the same grid of texels that goes on holding the slice while the camera moves a little.
    pub(crate) fn widened(self) -> Self {
        let width = self.texel * self.resolution;
        let centre = (self.bounds.centre().xy() / self.texel).round() * self.texel;
        let mut bounds = self.bounds.grown(SPARE * width);
        bounds.min = bounds
            .min
            .max((centre - width / 2.0).extend(f32::MIN).into());
        bounds.max = bounds
            .max
            .min((centre + width / 2.0).extend(f32::MAX).into());
        Self {
            bounds,
            centre,
            ..self
        }
    }

    pub(crate) fn holds(&self, other: &Self) -> bool {
        let grid = |one: &Self| (one.to_sun, one.texel, one.resolution);
        grid(self) == grid(other) && self.bounds.union(other.bounds) == self.bounds
    }

    pub(crate) fn cascade(&self, [start, end]: [f32; 2]) -> Cascade {
        let Self {
            bounds,
            centre,
            texel,
            resolution,
            ..
        } = *self;
        let ([right, up, back], radius) = (axes(self.to_sun), texel * resolution / 2.0);
        let rows = [
            right.extend(-centre.x) / radius,
            up.extend(-centre.y) / radius,
            back.extend(-bounds.min.z) / (bounds.max.z - bounds.min.z),
        ];
        let to_texels =
            |x: f32, y: f32| Vec2::new(x - centre.x, centre.y - y) / texel + resolution / 2.0;
        let limit = UVec2::splat(resolution as u32);
        let low = to_texels(bounds.min.x, bounds.max.y)
            .floor()
            .as_uvec2()
            .min(limit);
        let high = to_texels(bounds.max.x, bounds.min.y)
            .ceil()
            .as_uvec2()
            .clamp(low, limit);
        Cascade {
            clip_from_world: Mat4::from_cols(rows[0], rows[1], rows[2], Vec4::W).transpose(),
            frustum: Frustum([
                right.extend(-bounds.min.x),
                (-right).extend(bounds.max.x),
                up.extend(-bounds.min.y),
                (-up).extend(bounds.max.y),
                back.extend(-bounds.min.z),
                Frustum::OPEN,
            ]),
            scissor: (low, high - low).into(),
            texel,
            depths: Vec2::new(start - texel, end + texel),
        }
    }
}
