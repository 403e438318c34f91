//! Ready-made shapes. Each is centred on the origin with +Y up, and has normals, UVs and tangents.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::{Vec2, Vec3};

use crate::Mesh;

const SEGMENTS: u32 = 48;

/// Where a lathe's profile turns by more than this, about 40°, the edge is sharp.
const CREASE_COSINE: f32 = 0.766;

/// Each side of a box: its normal, and the direction that is up in its texture.
const SIDES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::Z, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
];

/// A point of a profile: its distance from the axis and its height, and the normal there.
#[derive(Clone, Copy)]
struct Ring {
    point: Vec2,
    normal: Vec2,
}

impl Mesh {
    /// A box of these side lengths. Each side shows the whole texture.
    pub fn cuboid(size: Vec3) -> Self {
        let mut mesh = Self::default();
        for (normal, up) in SIDES {
            mesh.add_side(size.abs() / 2.0, normal, up);
        }
        mesh
    }

    /// A box whose edges and corners are rounded to `radius`, at most half its shortest side.
    pub fn rounded_cuboid(size: Vec3, radius: f32) -> Self {
        const STEPS: u32 = 5;
        let half = size.abs() / 2.0;
        let radius = radius.min(half.min_element());
        if radius <= 0.0 {
            return Self::cuboid(size);
        }
        // Each side covers half of the curve that it shares with a neighbour.
        let slope = |i: u32| {
            let (side, step) = if i <= STEPS {
                (-1.0, STEPS - i)
            } else {
                (1.0, i - STEPS - 1)
            };
            (
                side,
                side * safi_math::tan(FRAC_PI_4 * step as f32 / STEPS as f32),
            )
        };
        let mut mesh = Self::default();
        for (out, up) in SIDES {
            let right = up.cross(out);
            mesh.add_grid(2 * STEPS + 1, 2 * STEPS + 1, |column, row| {
                let ((x, slope_x), (y, slope_y)) = (slope(column), slope(row));
                let core = (out + right * x + up * y) * (half - radius);
                let lean = out + right * slope_x + up * slope_y;
                let (normal, flat) = (lean.normalize(), (core + lean * radius) / half);
                let uv = Vec2::new(flat.dot(right), -flat.dot(up)) * 0.5 + 0.5;
                (
                    core + normal * radius,
                    normal,
                    right.reject_from_normalized(normal).normalize(),
                    uv,
                )
            });
        }
        mesh
    }

    /// A level rectangle that faces +Y, `size.x` along X and `size.y` along Z.
    pub fn plane(size: Vec2) -> Self {
        let mut mesh = Self::default();
        mesh.add_side(
            Vec3::new(size.x, 0.0, size.y).abs() / 2.0,
            Vec3::Y,
            Vec3::NEG_Z,
        );
        mesh
    }

    /// A ball. The texture wraps round it like a map of the world.
    pub fn sphere(radius: f32) -> Self {
        revolve(&arc(Vec2::ZERO, radius.abs(), -FRAC_PI_2, PI, 24), SEGMENTS)
    }

    /// A cylinder `length` long with a half ball on each end: `length + 2 × radius` high in all.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let end = Vec2::Y * length.abs() / 2.0;
        let mut rings = arc(-end, radius.abs(), -FRAC_PI_2, FRAC_PI_2, 12);
        rings.extend(arc(end, radius.abs(), 0.0, FRAC_PI_2, 12));
        revolve(&rings, SEGMENTS)
    }

    /// A cylinder with both ends closed.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        let (r, y) = (radius.abs(), height.abs() / 2.0);
        let mut mesh = revolve(
            &[-y, y].map(|y| Ring {
                point: Vec2::new(r, y),
                normal: Vec2::X,
            }),
            SEGMENTS,
        );
        mesh.add_disc(r, -y, -1.0);
        mesh.add_disc(r, y, 1.0);
        mesh
    }

    /// A cone with its base at `-height / 2` and its tip at `height / 2`.
    pub fn cone(radius: f32, height: f32) -> Self {
        let (r, y) = (radius.abs(), height.abs() / 2.0);
        let normal = Vec2::new(2.0 * y, r).normalize_or(Vec2::X);
        let rings = [Vec2::new(r, -y), Vec2::new(0.0, y)].map(|point| Ring { point, normal });
        let mut mesh = revolve(&rings, SEGMENTS);
        mesh.add_disc(r, -y, -1.0);
        mesh
    }

    /// A ring that lies flat. `radius` reaches the middle of the tube.
    pub fn torus(radius: f32, tube_radius: f32) -> Self {
        revolve(
            &arc(Vec2::X * radius.abs(), tube_radius.abs(), -PI, TAU, 20),
            SEGMENTS,
        )
    }

    /// The surface swept by turning `profile` round the Y axis in `segments` steps (3 to 4,096).
    ///
    /// A point is (distance from the axis, height); list the outside from the bottom up. The
    /// surface is smooth except where the profile turns by more than 40°. U runs round the axis
    /// from -Z, and V down the profile. Fewer than two distinct points give an empty mesh.
    pub fn lathe(profile: &[Vec2], segments: u32) -> Self {
        let mut points = profile.to_vec();
        points.dedup();
        let normals: Vec<Vec2> = points
            .windows(2)
            .map(|pair| -(pair[1] - pair[0]).perp().normalize_or(Vec2::Y))
            .collect();
        if normals.is_empty() {
            return Self::default();
        }
        let mut rings = Vec::new();
        for (i, &point) in points.iter().enumerate() {
            let (before, after) = (
                normals[i.saturating_sub(1)],
                normals[i.min(normals.len() - 1)],
            );
            if before.dot(after) < CREASE_COSINE {
                rings.extend([before, after].map(|normal| Ring { point, normal }));
            } else if point.x == 0.0 && before.y.abs() > 0.95 {
                rings.push(Ring {
                    point,
                    normal: Vec2::Y * before.y.signum(),
                });
            } else {
                rings.push(Ring {
                    point,
                    normal: (before + after).normalize(),
                });
            }
        }
        revolve(&rings, segments.clamp(3, 4096))
    }

    fn add_side(&mut self, half: Vec3, normal: Vec3, up: Vec3) {
        let right = up.cross(normal);
        self.add_grid(1, 1, |column, row| {
            let (u, v) = (column as f32, row as f32);
            let position = (normal + right * (2.0 * u - 1.0) + up * (2.0 * v - 1.0)) * half;
            (position, normal, right, Vec2::new(u, 1.0 - v))
        });
    }

    /// A level disc that faces up if `facing` is 1, and down if it is -1.
    fn add_disc(&mut self, radius: f32, y: f32, facing: f32) {
        self.add_grid(SEGMENTS, 1, |column, row| {
            let on_rim = (row == 0) == (facing > 0.0);
            let out = if on_rim {
                outward(column, SEGMENTS)
            } else {
                Vec3::ZERO
            };
            let uv = Vec2::new(out.x, out.z * facing) * 0.5 + 0.5;
            (out * radius + Vec3::Y * y, Vec3::Y * facing, Vec3::X, uv)
        });
    }

    /// Adds quads whose columns run right and whose rows run up, seen from the front. `vertex`
    /// gives position, normal, tangent and UV. Triangles of no area are left out.
    fn add_grid(
        &mut self,
        columns: u32,
        rows: u32,
        vertex: impl Fn(u32, u32) -> (Vec3, Vec3, Vec3, Vec2),
    ) {
        let first = self.positions.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                let (position, normal, tangent, uv) = vertex(column, row);
                self.positions.push(position.into());
                self.normals.push(normal.into());
                self.tangents.push(tangent.extend(1.0).into());
                self.uvs[0].push(uv.into());
            }
        }
        for row in 0..rows {
            for column in 0..columns {
                let low = first + row * (columns + 1) + column;
                let high = low + columns + 1;
                for face in [[low, low + 1, high + 1], [low, high + 1, high]] {
                    let [a, b, c] = face.map(|vertex| self.positions[vertex as usize]);
                    if a != b && b != c && c != a {
                        self.indices.extend(face);
                    }
                }
            }
        }
    }
}

/// The level direction `step` steps round from -Z. The last step meets the first exactly.
fn outward(step: u32, steps: u32) -> Vec3 {
    let (sin, cos) = safi_math::sin_cos(TAU * (step % steps) as f32 / steps as f32);
    Vec3::new(-sin, 0.0, -cos)
}

fn arc(center: Vec2, radius: f32, start: f32, sweep: f32, steps: u32) -> Vec<Ring> {
    let ring = |step: u32| {
        // Rounding would leave a pinhole at a pole, and a crack where a circle closes.
        let normal = Vec2::from_angle(start + sweep * step as f32 / steps as f32)
            .map(|part| if part.abs() < 1e-6 { 0.0 } else { part });
        Ring {
            point: center + normal * radius,
            normal,
        }
    };
    (0..=steps).map(ring).collect()
}

fn revolve(rings: &[Ring], segments: u32) -> Mesh {
    let mut along = vec![0.0];
    for pair in rings.windows(2) {
        along.push(along[along.len() - 1] + pair[0].point.distance(pair[1].point));
    }
    let length = along[along.len() - 1].max(f32::MIN_POSITIVE);
    let mut mesh = Mesh::default();
    mesh.add_grid(segments, rings.len() as u32 - 1, |column, row| {
        let (Ring { point, normal }, out) = (rings[row as usize], outward(column, segments));
        let uv = Vec2::new(
            column as f32 / segments as f32,
            1.0 - along[row as usize] / length,
        );
        let turn = |v: Vec2| out * v.x + Vec3::Y * v.y;
        (turn(point), turn(normal), Vec3::Y.cross(out), uv)
    });
    mesh
}
