//! Ground as a grid of heights.

use safi_core::Triangles;
use safi_core::glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::Problem;

/// The most heights in one field.
const MOST: usize = 1025 * 1025;

/// Heights on a grid that is centred on its entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HeightField {
    /// The whole width along X, and depth along Z.
    pub size: Vec2,
    /// How many heights each row has.
    pub columns: u32,
    /// Row by row, from the least X and Z. There are up to 1,025 by 1,025.
    pub heights: Vec<f32>,
}

impl Default for HeightField {
    fn default() -> Self {
        Self::new(Vec2::splat(10.0), 2, vec![0.0; 4])
    }
}

impl HeightField {
    /// A field of these heights.
    pub fn new(size: Vec2, columns: u32, heights: Vec<f32>) -> Self {
        Self {
            size,
            columns,
            heights,
        }
    }

    /// A field with `points` heights each way, which a function of X and Z gives.
    pub fn from_fn(size: Vec2, points: u32, height: impl Fn(Vec2) -> f32) -> Self {
        let place = |nth: u32| {
            (Vec2::new((nth % points) as f32, (nth / points) as f32) / (points as f32 - 1.0) - 0.5)
                * size
        };
        let count = points.saturating_mul(points).min(MOST as u32 + 1);
        Self::new(size, points, (0..count).map(place).map(height).collect())
    }

    /// Its surface, facing up, for a mesh to draw. It is empty if the heights do not make a grid.
    pub fn triangles(&self) -> Triangles {
        if self.check().is_err() {
            return Triangles::default();
        }
        let (columns, rows) = (self.columns, self.heights.len() as u32 / self.columns);
        let cell = self.size / Vec2::new(columns as f32 - 1.0, rows as f32 - 1.0);
        let positions = (0..).zip(&self.heights).map(|(nth, &height): (u32, _)| {
            let flat =
                Vec2::new((nth % columns) as f32, (nth / columns) as f32) * cell - self.size / 2.0;
            Vec3::new(flat.x, height, flat.y)
        });
        let corners = (0..(rows - 1) * columns).filter(|nth| nth % columns != columns - 1);
        let indices = corners.flat_map(|at| {
            [
                [at, at + columns, at + 1],
                [at + 1, at + columns, at + columns + 1],
            ]
        });
        Triangles {
            positions: positions.collect(),
            indices: indices.collect(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let (count, columns) = (self.heights.len(), self.columns as usize);
        if count > MOST {
            Err(Problem::new(format!(
                "its height field has more than {MOST} heights"
            )))
        } else if columns < 2 || count < 2 * columns || !count.is_multiple_of(columns) {
            Err(Problem::new(format!(
                "its height field has {count} heights in rows of {columns}, but needs whole rows, and two each way"
            )))
        } else {
            Ok(())
        }
    }
}
