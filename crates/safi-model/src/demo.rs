//! The built-in model: a wind-up robot with a clock in its chest.

mod dial;
mod motion;

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::{MaterialData, Mesh, ModelData, ModelNode, ModelPart, NodePose, Texture};

impl ModelData {
    /// A wind-up robot about 2 m tall that stands on the origin and faces +Z. Its one clip, `Wave`,
    /// loops. It is made by code, and needs no file.
    pub fn demo() -> Self {
        let paints = Paints::new();
        let mut robot = Workshop::default();
        let root = robot.node("Robot", None, Vec3::ZERO);
        let body = robot.body(root, &paints);
        robot.head(body, &paints);
        robot.clock(body, &paints);
        robot.key(body, &paints);
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            robot.arm(body, side, x, &paints);
        }
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            robot.leg(root, side, x, &paints);
        }
        let mut model = Self {
            nodes: robot.nodes,
            ..Self::default()
        };
        model.clips = vec![motion::wave(&model)];
        // It rests as the clip begins, so that nothing jumps when the clip starts.
        let mut pose = model.rest_pose();
        model.clips[0].sample(0.0, &mut pose);
        for (node, pose) in model.nodes.iter_mut().zip(pose.nodes) {
            (node.position, node.rotation, node.scale) = (pose.position, pose.rotation, pose.scale);
        }
        model
    }
}

struct Paints {
    teal: Arc<MaterialData>,
    cream: Arc<MaterialData>,
    coral: Arc<MaterialData>,
    brass: Arc<MaterialData>,
    steel: Arc<MaterialData>,
    rubber: Arc<MaterialData>,
    screen: Arc<MaterialData>,
    glow: Arc<MaterialData>,
    lamp: Arc<MaterialData>,
    dial: Arc<MaterialData>,
}

impl Paints {
    fn new() -> Self {
        let surface = |color: Vec3, metallic, roughness| MaterialData {
            base_color: color.extend(1.0),
            metallic,
            roughness,
            ..MaterialData::default()
        };
        let glowing = |emissive: Vec3| MaterialData {
            emissive,
            ..surface(emissive * 0.03, 0.0, 0.4)
        };
        let dial = Some(Texture::new(Arc::new(dial::image())));
        Self {
            teal: surface(vec3(0.015, 0.33, 0.38), 0.0, 0.3).into(),
            cream: surface(vec3(0.82, 0.76, 0.63), 0.0, 0.32).into(),
            coral: surface(vec3(0.85, 0.16, 0.06), 0.0, 0.35).into(),
            brass: surface(vec3(0.95, 0.66, 0.26), 1.0, 0.28).into(),
            steel: surface(vec3(0.6, 0.62, 0.66), 1.0, 0.33).into(),
            rubber: surface(vec3(0.025, 0.028, 0.035), 0.0, 0.65).into(),
            screen: surface(vec3(0.004, 0.008, 0.016), 0.0, 0.15).into(),
            glow: glowing(vec3(0.2, 1.5, 1.8)).into(),
            lamp: glowing(vec3(2.6, 0.75, 0.1)).into(),
            dial: MaterialData {
                base_color_map: dial,
                ..surface(Vec3::ONE, 0.0, 0.45)
            }
            .into(),
        }
    }
}

#[derive(Default)]
struct Workshop {
    nodes: Vec<ModelNode>,
}

fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

/// Moves a shape there, with its +Y turned to the front.
fn facing_front(x: f32, y: f32, z: f32) -> Affine3A {
    at(x, y, z) * Affine3A::from_rotation_x(FRAC_PI_2)
}

/// Moves a shape there, with its +Y turned away from the middle.
fn facing_out(x: f32, y: f32, z: f32) -> Affine3A {
    at(x, y, z) * Affine3A::from_rotation_z(-FRAC_PI_2 * x.signum())
}

fn slab(x: f32, y: f32, z: f32, radius: f32) -> Mesh {
    Mesh::rounded_cuboid(vec3(x, y, z), radius)
}

/// A cylinder with rounded edges.
fn puck(radius: f32, height: f32, edge: f32) -> Mesh {
    let corner = |y: f32, start: f32| {
        let center = vec2(radius - edge, y);
        (0..=5).map(move |i| center + Vec2::from_angle(start + FRAC_PI_2 * i as f32 / 5.0) * edge)
    };
    let y = height / 2.0;
    let mut profile = vec![vec2(0.0, -y)];
    profile.extend(corner(edge - y, -FRAC_PI_2).chain(corner(y - edge, 0.0)));
    profile.push(vec2(0.0, y));
    Mesh::lathe(&profile, 32)
}

/// A ribbed tube that hangs from the origin.
fn hose(radius: f32, length: f32, ribs: u32) -> Mesh {
    let point = |i: u32| {
        let bulge = safi_math::sin(PI * i as f32 / 6.0).abs();
        vec2(
            radius * (0.84 + 0.16 * bulge),
            length * (i as f32 / (ribs * 6) as f32 - 1.0),
        )
    };
    Mesh::lathe(&(0..=ribs * 6).map(point).collect::<Vec<_>>(), 24)
}

/// Part of a ring with round ends. It faces the front, and is centred on the bottom of its circle.
fn bow(radius: f32, thickness: f32, sweep: f32) -> Mesh {
    let length = radius * sweep;
    let cap = |y: f32, start: f32| {
        (0..=5).map(move |i| {
            vec2(0.0, y) + Vec2::from_angle(start + FRAC_PI_2 * i as f32 / 5.0) * thickness
        })
    };
    let shaft = (1..20).map(|i| vec2(thickness, length * (i as f32 / 20.0 - 0.5)));
    let profile: Vec<Vec2> = cap(-length / 2.0, -FRAC_PI_2)
        .chain(shaft)
        .chain(cap(length / 2.0, 0.0))
        .collect();
    let mut mesh = Mesh::lathe(&profile, 16);
    reshape(&mut mesh, |p| {
        let bend = Affine3A::from_rotation_z(p.y / radius - FRAC_PI_2);
        bend * at(radius, -p.y, 0.0)
    });
    mesh
}

/// Moves each vertex by the rigid transform that its position gives.
fn reshape(mesh: &mut Mesh, transform_at: impl Fn(Vec3) -> Affine3A) {
    let vertices = mesh
        .positions
        .iter_mut()
        .zip(&mut mesh.normals)
        .zip(&mut mesh.tangents);
    for ((position, normal), tangent) in vertices {
        let transform = transform_at((*position).into());
        *position = transform.transform_point3((*position).into()).into();
        *normal = transform.transform_vector3((*normal).into()).into();
        transform
            .transform_vector3(Vec3::from_slice(tangent))
            .write_to_slice(tangent);
    }
}

impl Workshop {
    fn node(&mut self, name: &str, parent: Option<usize>, position: Vec3) -> usize {
        self.nodes.push(ModelNode::new(
            name,
            parent,
            NodePose {
                position,
                ..NodePose::IDENTITY
            },
        ));
        self.nodes.len() - 1
    }

    /// Adds a shape to the latest node, which keeps one mesh for each material.
    fn add(&mut self, mut shape: Mesh, place: Affine3A, material: &Arc<MaterialData>) {
        reshape(&mut shape, |_| place);
        let Some(node) = self.nodes.last_mut() else {
            return;
        };
        let Some(part) = node
            .parts
            .iter_mut()
            .find(|part| Arc::ptr_eq(&part.material, material))
        else {
            return node.parts.push(ModelPart {
                mesh: Arc::new(shape),
                material: material.clone(),
            });
        };
        let mesh = Arc::make_mut(&mut part.mesh);
        let first = mesh.positions.len() as u32;
        mesh.indices
            .extend(shape.indices.iter().map(|index| first + index));
        mesh.positions.append(&mut shape.positions);
        mesh.normals.append(&mut shape.normals);
        mesh.tangents.append(&mut shape.tangents);
        mesh.uvs[0].append(&mut shape.uvs[0]);
    }

    fn body(&mut self, root: usize, paints: &Paints) -> usize {
        let body = self.node("Body", Some(root), vec3(0.0, 0.48, 0.0));
        self.add(
            slab(0.72, 0.66, 0.54, 0.15),
            at(0.0, 0.37, 0.0),
            &paints.teal,
        );
        self.add(
            slab(0.52, 0.16, 0.38, 0.07),
            at(0.0, 0.03, 0.0),
            &paints.rubber,
        );
        self.add(puck(0.17, 0.05, 0.02), at(0.0, 0.705, 0.0), &paints.brass);
        self.add(hose(0.105, 0.12, 3), at(0.0, 0.84, 0.0), &paints.rubber);
        for x in [-1.0, 1.0] {
            self.add(
                puck(0.115, 0.05, 0.02),
                facing_out(0.36 * x, 0.5, 0.0),
                &paints.brass,
            );
        }
        self.add(
            puck(0.1, 0.04, 0.015),
            facing_front(0.0, 0.4, -0.275),
            &paints.steel,
        );
        body
    }

    fn head(&mut self, body: usize, paints: &Paints) {
        let head = self.node("Head", Some(body), vec3(0.0, 0.78, 0.0));
        self.add(
            slab(0.84, 0.58, 0.6, 0.18),
            at(0.0, 0.29, 0.0),
            &paints.cream,
        );
        self.add(
            slab(0.68, 0.42, 0.3, 0.12),
            at(0.0, 0.29, 0.17),
            &paints.screen,
        );
        self.add(bow(0.085, 0.012, 1.7), at(0.0, 0.285, 0.32), &paints.glow);
        for x in [-1.0, 1.0] {
            self.add(
                puck(0.135, 0.07, 0.025),
                facing_out(0.425 * x, 0.29, 0.0),
                &paints.brass,
            );
            self.add(
                puck(0.09, 0.07, 0.03),
                facing_out(0.46 * x, 0.29, 0.0),
                &paints.coral,
            );
        }
        self.add(puck(0.07, 0.04, 0.018), at(0.0, 0.585, 0.0), &paints.brass);

        self.node("Eyes", Some(head), vec3(0.0, 0.325, 0.315));
        for x in [-1.0, 1.0] {
            let eye = at(0.15 * x, 0.0, 0.0);
            let mut shape = Mesh::capsule(0.045, 0.055);
            shape
                .positions
                .iter_mut()
                .for_each(|position| position[2] *= 0.35);
            self.add(shape, eye, &paints.glow);
        }

        self.node("Antenna", Some(head), vec3(0.0, 0.59, 0.0));
        self.add(
            Mesh::cylinder(0.012, 0.14),
            at(0.0, 0.07, 0.0),
            &paints.steel,
        );
        self.add(Mesh::sphere(0.048), at(0.0, 0.17, 0.0), &paints.lamp);
    }

    fn clock(&mut self, body: usize, paints: &Paints) {
        let clock = self.node("Clock", Some(body), vec3(0.0, 0.37, 0.27));
        self.add(
            Mesh::cylinder(0.2, 0.04),
            facing_front(0.0, 0.0, -0.005),
            &paints.dial,
        );
        self.add(
            Mesh::torus(0.205, 0.026),
            facing_front(0.0, 0.0, 0.012),
            &paints.brass,
        );
        self.add(
            puck(0.02, 0.036, 0.008),
            facing_front(0.0, 0.0, 0.03),
            &paints.brass,
        );
        for (name, length, width, z, paint) in [
            ("Hour Hand", 0.1, 0.022, 0.021, &paints.rubber),
            ("Minute Hand", 0.145, 0.016, 0.029, &paints.rubber),
            ("Second Hand", 0.16, 0.007, 0.037, &paints.coral),
        ] {
            self.node(name, Some(clock), vec3(0.0, 0.0, z));
            self.add(
                slab(width, length + 0.03, 0.006, 0.003),
                at(0.0, length / 2.0 - 0.015, 0.0),
                paint,
            );
        }
        // Ten past ten, as in a watchmaker's window.
        self.nodes[clock + 1].rotation = Quat::from_rotation_z(55_f32.to_radians());
        self.nodes[clock + 2].rotation = Quat::from_rotation_z(-60_f32.to_radians());
    }

    fn key(&mut self, body: usize, paints: &Paints) {
        self.node("Wind-up Key", Some(body), vec3(0.0, 0.4, -0.28));
        self.add(
            Mesh::cylinder(0.03, 0.24),
            facing_front(0.0, 0.0, -0.12),
            &paints.brass,
        );
        self.add(Mesh::sphere(0.052), at(0.0, 0.0, -0.25), &paints.brass);
        for x in [-1.0, 1.0] {
            self.add(
                Mesh::torus(0.09, 0.028),
                at(0.13 * x, 0.0, -0.27),
                &paints.brass,
            );
        }
    }

    fn arm(&mut self, body: usize, side: &str, x: f32, paints: &Paints) {
        let arm = self.node(&format!("{side} Arm"), Some(body), vec3(0.44 * x, 0.5, 0.0));
        self.add(Mesh::sphere(0.095), Affine3A::IDENTITY, &paints.cream);
        self.add(hose(0.052, 0.2, 5), at(0.0, -0.06, 0.0), &paints.steel);

        let forearm = self.node(&format!("{side} Forearm"), Some(arm), vec3(0.0, -0.27, 0.0));
        self.add(Mesh::sphere(0.062), Affine3A::IDENTITY, &paints.rubber);
        self.add(puck(0.082, 0.19, 0.05), at(0.0, -0.125, 0.0), &paints.teal);
        self.add(
            puck(0.07, 0.035, 0.014),
            at(0.0, -0.225, 0.0),
            &paints.brass,
        );

        self.node(
            &format!("{side} Hand"),
            Some(forearm),
            vec3(0.0, -0.24, 0.0),
        );
        let claw = at(0.0, -0.085, 0.0) * Affine3A::from_rotation_z(PI);
        self.add(bow(0.066, 0.029, 4.3), claw, &paints.coral);
    }

    fn leg(&mut self, root: usize, side: &str, x: f32, paints: &Paints) {
        self.node(&format!("{side} Leg"), Some(root), vec3(0.17 * x, 0.0, 0.0));
        let turned = Affine3A::from_rotation_y(0.16 * x);
        self.add(hose(0.07, 0.3, 6), at(0.0, 0.5, 0.0), &paints.steel);
        self.add(puck(0.095, 0.07, 0.025), at(0.0, 0.2, 0.0), &paints.brass);
        self.add(
            slab(0.25, 0.17, 0.38, 0.08),
            turned * at(0.0, 0.1, 0.05),
            &paints.coral,
        );
        self.add(
            slab(0.265, 0.06, 0.395, 0.03),
            turned * at(0.0, 0.03, 0.05),
            &paints.cream,
        );
    }
}
