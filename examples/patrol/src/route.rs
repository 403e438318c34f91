//! The asset, and its file format: one corner on each line, as `x z`. A `#` starts a comment.

use safi::prelude::*;
use safi::store::{AssetLoader, LoadContext};

/// A closed path on the ground.
#[derive(Debug)]
pub struct Route {
    corners: Vec<Vec3>,
}

impl Route {
    /// Each straight part, as its two ends.
    pub fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let corners = self.corners.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    /// The way round, in metres.
    pub fn length(&self) -> f32 {
        self.legs().map(|(from, to)| from.distance(to)).sum()
    }

    /// The point this far along, going round as often as need be.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        let mut left = distance.rem_euclid(self.length());
        for (from, to) in self.legs() {
            let length = from.distance(to);
            if left < length {
                return from.lerp(to, left / length);
            }
            left -= length;
        }
        self.corners[0]
    }
}

pub(crate) struct RouteLoader;

impl AssetLoader for RouteLoader {
    type Asset = Route;
    const NAME: &str = "route";
    const EXTENSIONS: &[&str] = &["route"];
    const MAX_BYTES: u64 = 1 << 20;

    fn load(&self, file: &LoadContext) -> Result<Route, BoxError> {
        let mut corners = Vec::new();
        for (number, line) in (1..).zip(file.text()?.lines()) {
            let words = line.split('#').next().unwrap_or("").split_whitespace();
            let numbers: Result<Vec<f32>, _> = words.map(str::parse).collect();
            match numbers.as_deref() {
                Ok([]) => {}
                Ok(&[x, z]) if vec2(x, z).length().is_finite() => corners.push(vec3(x, 0.0, z)),
                _ => Err(file
                    .error("a corner is two numbers, x and z")
                    .at_line(number))?,
            }
        }
        let route = Route { corners };
        if route.length() > 0.0 {
            Ok(route)
        } else {
            Err("a route needs two different corners".into())
        }
    }
}
