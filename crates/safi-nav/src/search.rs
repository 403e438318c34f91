//! A* over the polygons.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use safi_core::ecs::Entity;
use safi_core::glam::{IVec2, Vec3, Vec3Swizzles};

use crate::mesh::{PolygonId, Tiles};
use crate::tile::{Beyond, SIDES, along};
use crate::{NoPath, Path, funnel};

/// The most polygons that one search looks at, and the most tiles, since it may have to build them.
const MOST_VISITS: usize = 8192;
const MOST_TILES: usize = 256;
/// Ground of up to this many polygons is quick to recognise as an island.
const ISLAND: usize = 64;

/// How a path gets into a polygon.
#[derive(Clone, Copy)]
pub(crate) enum Gate {
    /// Between two points, in the order of the edge that it leaves by.
    Edge(Vec3, Vec3),
    Link(Entity, [Vec3; 2]),
}

#[derive(Clone, Copy)]
struct Visit {
    polygon: PolygonId,
    /// Where it is entered, and at what cost from the start.
    point: Vec3,
    cost: f32,
    from: Option<(usize, Gate)>,
}

/// The part of an edge on a tile's side that another tile's edge shares.
fn shared([from, to]: [Vec3; 2], other: [Vec3; 2], step: f32) -> Option<Gate> {
    let [a, b] = other.map(|end| along(from, to, end));
    let ends = [a.min(b), a.max(b)].map(|share| from.lerp(to, share));
    let gaps = ends.map(|end| other[0].lerp(other[1], along(other[0], other[1], end)).y - end.y);
    // On rolling ground each tile cuts corners in its own way, so long edges may differ by more.
    let slack = step
        + 0.1
            * from
                .xz()
                .distance(to.xz())
                .max(other[0].xz().distance(other[1].xz()));
    (ends[0].xz().distance(ends[1].xz()) > 1e-3 && gaps.iter().all(|gap| gap.abs() <= slack))
        .then_some(Gate::Edge(ends[0], ends[1]))
}

/// The point of an edge by which the way from `point` to `goal` is shortest, or nearly.
fn crossing(from: Vec3, to: Vec3, point: Vec3, goal: Vec3) -> Vec3 {
    let edge = (to - from).xz();
    let [near, far] = [point, goal].map(|one| edge.perp_dot((one - from).xz()).abs());
    from.lerp(
        to,
        along(from, to, point.lerp(goal, near / (near + far).max(1e-9))),
    )
}

impl Tiles<'_> {
    fn each_exit(
        &mut self,
        id @ PolygonId(at, nth): PolygonId,
        exits: &mut Vec<(PolygonId, Gate, f32)>,
    ) -> f32 {
        let (tile, mesh) = (self.get(at).clone(), self.mesh);
        let polygon = &tile.polygons[usize::from(nth)];
        for &(from, to, beyond) in &polygon.edges {
            match beyond {
                Beyond::Wall => {}
                Beyond::Polygon(next) => {
                    exits.push((PolygonId(at, next), Gate::Edge(from, to), 0.0))
                }
                Beyond::Tile(side) => {
                    let there = at + SIDES[side];
                    for &(next, a, b) in &self.get(there).sides[(side + 2) % 4] {
                        let gate = shared([from, to], [a, b], mesh.settings.step_height);
                        exits.extend(gate.map(|gate| (PolygonId(there, next), gate, 0.0)));
                    }
                }
            }
        }
        // A link's start may be a little off the mesh, and so in the next tile.
        let reach = mesh.settings.reach() / 2.0;
        for x in (at.x - 1..=at.x + 1).filter(|_| !mesh.links.is_empty()) {
            let first = mesh
                .links
                .partition_point(|own| own.0 < IVec2::new(x, at.y - 1).into());
            for (_, link) in mesh.links[first..]
                .iter()
                .take_while(|own| own.0 <= IVec2::new(x, at.y + 1).into())
            {
                let start = link.ends[0].xz();
                if start
                    .clamp(polygon.bounds[0], polygon.bounds[1])
                    .distance(start)
                    < reach
                    && let Some((_, start)) = self
                        .nearest(link.ends[0], reach)
                        .filter(|found| found.0 == id)
                    && let Some((next, end)) = self.nearest(link.ends[1], reach)
                {
                    exits.push((next, Gate::Link(link.entity, [start, end]), link.cost));
                }
            }
        }
        polygon.cost
    }

    /// Whether a polygon is on a small piece of ground that holds neither the other one nor a link's end.
    fn is_cut_off(&mut self, polygon: PolygonId, from: PolygonId) -> bool {
        let (mut island, mut exits, mut next) = (vec![polygon], Vec::new(), 0);
        while let Some(&here) = island.get(next) {
            let [low, high] = self.get(here.0).polygons[usize::from(here.1)].bounds;
            let reach = self.mesh.settings.reach();
            let mut ends = self.mesh.links.iter().map(|own| own.1.ends[1].xz());
            if here == from
                || island.len() > ISLAND
                || ends.any(|end| end.clamp(low, high).distance(end) < reach)
            {
                return false;
            }
            self.each_exit(here, &mut exits);
            for (other, gate, _) in exits.drain(..) {
                if matches!(gate, Gate::Edge(..)) && !island.contains(&other) {
                    island.push(other);
                }
            }
            next += 1;
        }
        true
    }

    /// The way to `to`, or to the place nearest to it and the reason why that is all.
    pub(crate) fn search(
        &mut self,
        from: Vec3,
        to: Vec3,
    ) -> Result<(Path, Option<NoPath>), NoPath> {
        let settings = self.mesh.settings;
        settings.check().map_err(NoPath::BadSettings)?;
        let (first, start) = self
            .nearest(from, settings.reach())
            .ok_or(NoPath::StartOffMesh)?;
        let (last, goal) = self
            .nearest(to, settings.reach())
            .ok_or(NoPath::GoalOffMesh)?;
        let mut visits = vec![Visit {
            polygon: first,
            point: start,
            cost: 0.0,
            from: None,
        }];
        let mut best = FxHashMap::from_iter([(first, 0)]);
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0_u32, 0_usize))]);
        let (mut exits, mut closest, mut failure) = (
            Vec::new(),
            (f32::INFINITY, 0, start),
            Some(NoPath::Unreachable),
        );
        let (mut visited, mut tiles) = (0, FxHashSet::default());
        // A search that spreads over more tiles than this may be after a goal that it cannot reach.
        let usual = 8 + (3.0 * start.distance(goal) / settings.tile_size()) as usize;
        while let Some(Reverse((_, nth))) = open.pop() {
            let here = visits[nth];
            if best[&here.polygon] != nth {
                continue;
            }
            if here.polygon == last {
                (closest, failure) = ((0.0, nth, goal), None);
                break;
            }
            let near = self.get(here.polygon.0).polygons[usize::from(here.polygon.1)].nearest(goal);
            if near.distance(goal) < closest.0 {
                closest = (near.distance(goal), nth, near);
            }
            visited += 1;
            if tiles.insert(here.polygon.0) && tiles.len() == usual && self.is_cut_off(last, first)
            {
                break;
            }
            if visited > MOST_VISITS || tiles.len() > MOST_TILES {
                failure = Some(NoPath::TooFar);
                break;
            }
            let rate = self.each_exit(here.polygon, &mut exits);
            for (polygon, gate, toll) in exits.drain(..) {
                let [left, point] = match gate {
                    Gate::Edge(a, b) => [crossing(a, b, here.point, goal); 2],
                    Gate::Link(_, ends) => ends,
                };
                let cost =
                    here.cost + rate * here.point.distance(left) + left.distance(point) + toll;
                let guess = |cost: f32, point: Vec3| cost + point.distance(goal);
                // The margin keeps two neighbours from taking turns at being a little better.
                let is_better = |&old: &usize| {
                    guess(cost, point) + 1e-3 < guess(visits[old].cost, visits[old].point)
                };
                if best.get(&polygon).is_none_or(is_better) {
                    best.insert(polygon, visits.len());
                    open.push(Reverse((guess(cost, point).to_bits(), visits.len())));
                    visits.push(Visit {
                        polygon,
                        point,
                        cost,
                        from: Some((nth, gate)),
                    });
                }
            }
        }
        let steps =
            std::iter::successors(visits[closest.1].from, |&(before, _)| visits[before].from);
        let mut gates: Vec<_> = steps.map(|step| step.1).collect();
        gates.reverse();
        Ok((
            Path {
                waypoints: funnel::straighten(start, &gates, closest.2),
            },
            failure,
        ))
    }
}
