//! Pulls a path tight through the edges that it crosses.

use safi_core::glam::{Vec3, Vec3Swizzles};

use crate::Waypoint;
use crate::search::Gate;

pub(crate) fn straighten(start: Vec3, gates: &[Gate], goal: Vec3) -> Vec<Waypoint> {
    let plain = |position| Waypoint {
        position,
        link: None,
    };
    let (mut path, mut edges) = (vec![plain(start)], Vec::new());
    for &gate in gates {
        match gate {
            Gate::Edge(a, b) => edges.push([a, b]),
            Gate::Link(entity, [from, to]) => {
                pull(&mut path, &mut edges, from);
                path.push(Waypoint {
                    position: to,
                    link: Some(entity),
                });
            }
        }
    }
    pull(&mut path, &mut edges, goal);
    path
}

/// Adds the corners from the path's end to `goal`, and that. It uses the edges up.
fn pull(path: &mut Vec<Waypoint>, edges: &mut Vec<[Vec3; 2]>, goal: Vec3) {
    let mut apex = path[path.len() - 1].position;
    edges.push([goal; 2]);
    // The funnel's two sides, each with the edge that it came from.
    let (mut sides, mut next) = ([(apex, 0); 2], 0);
    let mut add = |position: Vec3| {
        if path[path.len() - 1].position != position {
            path.push(Waypoint {
                position,
                link: None,
            });
        }
    };
    while let Some(&ends) = edges.get(next) {
        for (own, sign) in [(0, -1.0), (1, 1.0)] {
            let inwards = |side: Vec3| sign * (side - apex).xz().perp_dot((ends[own] - apex).xz());
            if inwards(sides[own].0) < 0.0 {
                continue;
            }
            let (corner, edge) = sides[1 - own];
            if inwards(corner) <= 0.0 {
                sides[own] = (ends[own], next);
            } else {
                add(corner);
                (apex, sides, next) = (corner, [(corner, edge); 2], edge);
                break;
            }
        }
        next += 1;
    }
    add(goal);
    edges.clear();
}
