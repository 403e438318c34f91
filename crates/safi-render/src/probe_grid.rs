//! Where light probes stand: in up to three grids round the camera, each coarser than the last.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec3, Vec3, Vec3A};

use crate::camera::Camera;
use crate::volume::Aabb;

// As in the shader.
pub(crate) const GRIDS: usize = 3;
pub(crate) const SIDE: i32 = 16;
/// Wherever its middle is between probes, a grid reaches this many cells from it.
const REACH: f32 = 7.0;
/// Points are looked up a little off their surface, so the probes reach this far past the scene.
const MARGIN: f32 = 0.35;
/// Metres between the finest probes of a large scene.
const WIDEST: f32 = 1.0;
const COARSENING: f32 = 3.0;
/// Levels are built on round numbers, and a probe that lies in a surface sees both its sides.
const SHIFT: Vec3A = Vec3A::new(0.47, 0.43, 0.53);

/// The finest spacing with which one grid holds a scene, up to [`WIDEST`].
fn finest_spacing(scene: Aabb) -> f32 {
    (scene.half().max_element() / (REACH - MARGIN)).clamp(1e-4, WIDEST)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    spacing: f32,
    /// The first and the last probe, in cells from the world's origin.
    low: IVec3,
    high: IVec3,
    centre: Vec3A,
    is_whole: bool,
}

/// Mirrors `ProbeGrid` in the shader, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GridUniform {
    first: Vec3,
    spacing: f32,
    span: Vec3,
    is_whole: f32,
    centre: [f32; 4],
    first_slot: [u32; 4],
}

/// The grids for a view, finest first. `spacing` is the finest one's, and changes only when it must.
pub(crate) fn place(camera: &Camera, scene: Aabb, spacing: &mut f32) -> [Option<Grid>; GRIDS] {
    let mut grids = [None; GRIDS];
    if scene.is_empty() {
        return grids;
    }
    let needed = finest_spacing(scene);
    if !(needed..needed * 2.0).contains(spacing) {
        *spacing = (needed * 1.15).min(WIDEST);
    }
    let (eye, ahead) = (
        camera.world_from_view.translation,
        -camera.world_from_view.z_axis,
    );
    for (nth, slot) in (0..).zip(&mut grids) {
        let spacing = *spacing * COARSENING.powi(nth);
        let is_whole = scene.half().max_element() <= (REACH - MARGIN) * spacing * 1.0001;
        // An orthographic camera may stand anywhere along its axis.
        let depth = match camera.orthographic {
            true => scene.ray_exit(eye, ahead),
            false => 4.0 * spacing,
        };
        let leeway = (scene.half() - 5.0 * spacing).max(Vec3A::ZERO) * f32::from(!is_whole);
        let centre = (eye + ahead * depth).clamp(scene.centre() - leeway, scene.centre() + leeway);
        let cells =
            |point: Vec3A| (point / spacing - SHIFT).clamp(Vec3A::splat(-1e9), Vec3A::splat(1e9));
        let first = (cells(centre) - REACH).floor().as_ivec3();
        let low = (cells(scene.min) - MARGIN).floor().as_ivec3().max(first);
        let high = (cells(scene.max) + MARGIN)
            .ceil()
            .as_ivec3()
            .min(first + (SIDE - 1));
        *slot = Some(Grid {
            spacing,
            low,
            high: high.max(low + 1),
            centre,
            is_whole,
        });
        if is_whole {
            break;
        }
    }
    grids
}

impl Grid {
    /// Each probe, counted from the grid's first, with whether `earlier` had it too.
    pub(crate) fn probes(self, earlier: Option<Self>) -> impl Iterator<Item = (UVec3, bool)> {
        let size = (self.high - self.low + 1).as_uvec3();
        let earlier = earlier.filter(|earlier| earlier.spacing == self.spacing);
        (0..size.element_product()).map(move |nth| {
            let own = UVec3::new(nth % size.x, nth / size.x % size.y, nth / (size.x * size.y));
            let cell = self.low + own.as_ivec3();
            (
                own,
                earlier.is_some_and(|earlier| cell == cell.clamp(earlier.low, earlier.high)),
            )
        })
    }

    pub(crate) fn has_probes_of(self, other: Self) -> bool {
        (self.spacing, self.low, self.high) == (other.spacing, other.low, other.high)
    }

    pub(crate) fn centre(self) -> Vec3 {
        self.centre.into()
    }

    pub(crate) fn uniform(self, eye: Vec3A) -> GridUniform {
        GridUniform {
            first: ((self.low.as_vec3a() + SHIFT) * self.spacing - eye).into(),
            spacing: self.spacing,
            span: (self.high - self.low).as_vec3(),
            is_whole: self.is_whole.into(),
            centre: (self.centre - eye).extend(0.0).into(),
            first_slot: self
                .low
                .rem_euclid(IVec3::splat(SIDE))
                .as_uvec3()
                .extend(0)
                .into(),
        }
    }
}
