//! One square of the mesh, made with Recast's method from the triangles in and round it.

use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, ConvexVolume, HeightfieldBuilder, PolygonNavmesh,
    RegionId,
};
use safi_core::ecs::BoxError;
use safi_core::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use safi_core::math;
use safi_physics::StillColliders;

use crate::NavSettings;

/// Cells along a tile's side.
const CELLS: u16 = 64;
const MOST_CORNERS: u16 = 6;
/// How far, in cells, a polygon's edge may stray from the wall that it follows.
const EDGE_ERROR: f32 = 1.0;
/// Islands of fewer cells are dropped, and regions of fewer than the second are merged.
const REGION_SIZES: (u16, u16) = (16, 400);
/// The neighbouring tiles, by Recast's numbers for the sides.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

impl NavSettings {
    pub(crate) fn tile_size(&self) -> f32 {
        f32::from(CELLS) * self.cell_size
    }

    pub(crate) fn tile_at(&self, point: Vec2) -> IVec2 {
        (point / self.tile_size())
            .floor()
            .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
            .as_ivec2()
    }

    fn radius_in_cells(&self) -> u16 {
        (self.radius / self.cell_size - 1e-3).ceil() as u16
    }

    /// Cells beyond a tile that have a say in it.
    fn border(&self) -> u16 {
        self.radius_in_cells() + 3
    }

    /// The corners of all that has a say in a tile.
    pub(crate) fn reach_of(&self, tile: IVec2) -> [Vec2; 2] {
        let border = f32::from(self.border()) * self.cell_size;
        [
            tile.as_vec2() * self.tile_size() - border,
            (tile + 1).as_vec2() * self.tile_size() + border,
        ]
    }
}

/// A [`NavArea`](crate::NavArea) in the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Area {
    pub(crate) corners: [Vec2; 4],
    pub(crate) heights: [f32; 2],
    /// In quarters. 0 is blocked.
    pub(crate) cost: u8,
}

impl Area {
    pub(crate) fn bounds(&self) -> [Vec2; 2] {
        self.corners.iter().fold(
            [Vec2::INFINITY, Vec2::NEG_INFINITY],
            |[least, most], &one| [least.min(one), most.max(one)],
        )
    }
}

pub(crate) fn overlap(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    (a[0].cmple(b[1]) & b[0].cmple(a[1])).all()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Beyond {
    Wall,
    Polygon(u16),
    /// An index into [`SIDES`].
    Tile(usize),
}

/// A convex piece of ground.
pub(crate) struct Polygon {
    /// Each edge's start and end, and what lies beyond it. From above, they run anticlockwise.
    pub(crate) edges: Vec<(Vec3, Vec3, Beyond)>,
    pub(crate) bounds: [Vec2; 2],
    pub(crate) cost: f32,
    /// Only surfaces are measured, so the floor within a large solid looks like ground.
    pub(crate) is_buried: bool,
}

/// Where along a segment, from 0 to 1, a point is nearest when seen from above.
pub(crate) fn along(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    let edge = (to - from).xz();
    ((point - from).xz().dot(edge) / edge.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

impl Polygon {
    /// Its nearest point, when seen from above.
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        let first = self.edges[0].0;
        for &(from, to, _) in &self.edges[1..self.edges.len() - 1] {
            let [b, c, p] = [from, to, point].map(|one| (one - first).xz());
            let (u, v) = (p.perp_dot(c) / b.perp_dot(c), b.perp_dot(p) / b.perp_dot(c));
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                return point.with_y(first.y + u * (from.y - first.y) + v * (to.y - first.y));
            }
        }
        let on_edges = self
            .edges
            .iter()
            .map(|&(from, to, _)| from.lerp(to, along(from, to, point)));
        let distance = |one: &Vec3| one.xz().distance_squared(point.xz());
        on_edges
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(first)
    }
}

#[derive(Default)]
pub(crate) struct Tile {
    pub(crate) polygons: Vec<Polygon>,
    /// The edges on each side, with their polygons.
    pub(crate) sides: [Vec<(u16, Vec3, Vec3)>; 4],
}

impl Tile {
    /// One that cannot be built is empty, with a warning.
    pub(crate) fn new(
        at: IVec2,
        level: &StillColliders,
        settings: &NavSettings,
        areas: &[Area],
    ) -> Self {
        match build(at, level, settings, areas) {
            Ok(mesh) => mesh.map_or_else(Self::default, |mesh| {
                Self::from_polygons(at, &mesh, |point| {
                    level.contains(point + Vec3::Y * settings.height / 2.0, settings.layers)
                })
            }),
            Err(error) => {
                let [least, most] = settings.reach_of(at);
                tracing::warn!(
                    "there is no navigation mesh from {least} to {most} in X and Z: {error}"
                );
                Self::default()
            }
        }
    }

    fn from_polygons(at: IVec2, mesh: &PolygonNavmesh, is_buried: impl Fn(Vec3) -> bool) -> Self {
        // From whole cells, so that both tiles have the very same numbers along a side.
        let corner = |index: u16| {
            let cell = mesh.vertices[usize::from(index)].as_vec3();
            let flat = (at.as_vec2() * f32::from(CELLS) + cell.xz()) * mesh.cell_size;
            Vec3::new(flat.x, mesh.aabb.min.y + cell.y * mesh.cell_height, flat.y)
        };
        let mut tile = Self::default();
        let neighbours = mesh.polygon_neighbors.chunks_exact(MOST_CORNERS.into());
        for (nth, (indices, neighbours)) in mesh.polygons().zip(neighbours).enumerate() {
            let corners: Vec<_> = indices.map(corner).collect();
            let ends = corners.iter().zip(corners.iter().cycle().skip(1));
            let edges = ends.zip(neighbours).map(|((&from, &to), &neighbour)| {
                let beyond = match neighbour {
                    PolygonNavmesh::NO_CONNECTION => Beyond::Wall,
                    _ if neighbour & RegionId::BORDER_REGION.bits() == 0 => {
                        Beyond::Polygon(neighbour)
                    }
                    _ => Beyond::Tile(usize::from(neighbour & 3)),
                };
                if let Beyond::Tile(side) = beyond {
                    tile.sides[side].push((nth as u16, from, to));
                }
                (from, to, beyond)
            });
            let flat = corners.iter().map(|one| one.xz());
            let polygon = Polygon {
                edges: edges.collect(),
                // On rolling ground a polygon may cut through a solid, but not with all its corners.
                is_buried: corners.iter().all(|&corner| is_buried(corner)),
                bounds: [
                    flat.clone().fold(Vec2::INFINITY, Vec2::min),
                    flat.fold(Vec2::NEG_INFINITY, Vec2::max),
                ],
                cost: match mesh.areas[nth] {
                    AreaType::DEFAULT_WALKABLE => 1.0,
                    AreaType(quarters) => f32::from(quarters) / 4.0,
                },
            };
            tile.polygons.push(polygon);
        }
        tile
    }
}

fn build(
    at: IVec2,
    level: &StillColliders,
    settings: &NavSettings,
    areas: &[Area],
) -> Result<Option<PolygonNavmesh>, BoxError> {
    let (reach @ [least, most], cell_height) = (settings.reach_of(at), settings.cell_size / 4.0);
    let [low, high] = [(least, -1e9), (most, 1e9)].map(|(flat, y)| Vec3::new(flat.x, y, flat.y));
    let triangles = level.triangles(low, high, settings.layers);
    let heights = triangles.iter().flatten().map(|corner| corner.y);
    let Some((floor, top)) = heights
        .clone()
        .reduce(f32::min)
        .zip(heights.reduce(f32::max))
    else {
        return Ok(None);
    };
    if (top - floor) / cell_height > f32::from(u16::MAX - 1000) {
        return Err(format!(
            "its colliders reach from a height of {floor} to {top}, which is too far for its cells"
        )
        .into());
    }
    let aabb = Aabb3d {
        min: low.with_y(((floor / cell_height).floor() - 1.0) * cell_height),
        max: high.with_y(top + settings.height),
    };
    let mut field = HeightfieldBuilder {
        aabb,
        cell_size: settings.cell_size,
        cell_height,
    }
    .build()?;
    let height = (settings.height / cell_height - 1e-3).ceil() as u16;
    let climb = (settings.step_height / cell_height + 1e-3) as u16;
    let least_rise = math::cos(settings.max_slope_degrees.to_radians());
    for triangle @ [a, b, c] in triangles {
        // Mesh colliders have two sides.
        let is_ground = (b - a).cross(c - a).normalize_or_zero().y.abs() >= least_rise;
        let area = if is_ground {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        };
        field.rasterize_triangle(triangle.map(Into::into), area, climb)?;
    }
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(height, climb);
    field.filter_walkable_low_height_spans(height);
    let mut field = field.into_compact(height, climb)?;
    let mut volumes: Vec<_> = (areas.iter().filter(|area| overlap(area.bounds(), reach)))
        .map(|area| ConvexVolume {
            vertices: area.corners.into(),
            min_y: area.heights[0],
            max_y: area.heights[1],
            area: area.cost.into(),
        })
        .collect();
    volumes.sort_by_key(|volume| volume.area.0);
    let (blocked, dear) =
        volumes.split_at(volumes.partition_point(|volume| !volume.area.is_walkable()));
    blocked
        .iter()
        .for_each(|volume| field.mark_convex_poly_area(volume));
    field.erode_walkable_area(settings.radius_in_cells());
    dear.iter()
        .for_each(|volume| field.mark_convex_poly_area(volume));
    field.build_distance_field();
    field.build_regions(settings.border(), REGION_SIZES.0, REGION_SIZES.1)?;
    let contours = field.build_contours(EDGE_ERROR, 0, BuildContoursFlags::empty());
    Ok(Some(contours.into_polygon_mesh(MOST_CORNERS)?))
}
