//! Meshes built by code.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};
use safi_assets::{Mesh, MeshError};

/// Each shape with its size and volume.
fn shapes() -> Vec<(&'static str, Mesh, Vec3, f32)> {
    let size = vec3(2.0, 3.0, 4.0);
    let can = [
        vec2(0.0, -1.0),
        vec2(1.0, -1.0),
        vec2(1.0, 1.0),
        vec2(0.0, 1.0),
    ];
    vec![
        ("cuboid", Mesh::cuboid(size), size, 24.0),
        (
            "rounded",
            Mesh::rounded_cuboid(size, 0.5),
            size,
            17.0 + 1.5 * PI + PI / 6.0,
        ),
        (
            "plane",
            Mesh::plane(vec2(2.0, 4.0)),
            vec3(2.0, 0.0, 4.0),
            0.0,
        ),
        (
            "sphere",
            Mesh::sphere(1.0),
            Vec3::splat(2.0),
            PI * 4.0 / 3.0,
        ),
        (
            "capsule",
            Mesh::capsule(1.0, 3.0),
            vec3(2.0, 5.0, 2.0),
            PI * 13.0 / 3.0,
        ),
        (
            "cylinder",
            Mesh::cylinder(1.0, 3.0),
            vec3(2.0, 3.0, 2.0),
            PI * 3.0,
        ),
        ("cone", Mesh::cone(1.0, 3.0), vec3(2.0, 3.0, 2.0), PI),
        ("torus", Mesh::torus(2.0, 0.5), vec3(5.0, 1.0, 5.0), PI * PI),
        ("lathe", Mesh::lathe(&can, 64), Vec3::splat(2.0), PI * 2.0),
    ]
}

fn faces(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.indices
        .as_chunks()
        .0
        .iter()
        .map(|face: &[u32; 3]| face.map(|v| v as usize))
}

#[test]
fn shapes_have_the_size_and_volume_asked_for() {
    for (name, mesh, size, volume) in shapes() {
        assert_eq!(mesh.validate(), Ok(()), "{name}");
        let bounds = mesh.bounds().unwrap();
        assert!(
            bounds.size().abs_diff_eq(size, 1e-5) && bounds.center().length() < 1e-5,
            "{name}"
        );
        let corners = faces(&mesh).map(|face| face.map(|v| Vec3::from(mesh.positions[v])));
        let found: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((found - volume).abs() <= volume * 0.025, "{name}: {found}");
    }
}

#[test]
fn shapes_have_the_normals_and_tangents_that_their_triangles_imply() {
    for (name, mesh, ..) in shapes() {
        let (mut flat, mut generated) = (mesh.clone(), mesh.clone());
        flat.generate_flat_normals().unwrap();
        generated.generate_tangents().unwrap();
        for corner in 0..mesh.indices.len() {
            let vertex = |mesh: &Mesh| mesh.indices[corner] as usize;
            let normal = Vec3::from(mesh.normals[vertex(&mesh)]);
            assert!(
                normal.is_normalized() && normal.dot(flat.normals[vertex(&flat)].into()) > 0.97,
                "{name}"
            );
            let (own, mikk) = (
                mesh.tangents[vertex(&mesh)],
                generated.tangents[vertex(&generated)],
            );
            assert!(
                own[3] == mikk[3] && Vec3::from_slice(&own).dot(Vec3::from_slice(&mikk)) > 0.9,
                "{name}"
            );
        }
    }
}

#[test]
fn smooth_normals_weigh_faces_by_their_angles() {
    let mut cube = Mesh::cuboid(Vec3::ONE);
    let first_alike = |v: u32| {
        cube.positions
            .iter()
            .position(|p| *p == cube.positions[v as usize])
    };
    cube.indices = cube
        .indices
        .iter()
        .map(|&v| first_alike(v).unwrap() as u32)
        .collect();
    cube.generate_smooth_normals().unwrap();
    for vertex in faces(&cube).flatten() {
        let outward = Vec3::from(cube.positions[vertex]).normalize();
        assert!(outward.abs_diff_eq(cube.normals[vertex].into(), 1e-5));
    }
}

#[test]
fn a_fan_of_many_triangles_gets_tangents() {
    let rim = (0..5_000).map(|i| Vec2::from_angle(i as f32 * 0.001));
    let points: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(rim).collect();
    let mut fan = Mesh {
        positions: points.iter().map(|p| [p.x, p.y, 0.0]).collect(),
        normals: vec![[0.0, 0.0, 1.0]; points.len()],
        uvs: [points.iter().map(|p| [p.x, -p.y]).collect(), Vec::new()],
        indices: (1..5_000).flat_map(|i| [0, i, i + 1]).collect(),
        ..Mesh::default()
    };
    fan.generate_tangents().unwrap();
    assert!(
        fan.tangents
            .iter()
            .all(|tangent| tangent[0] > 0.999 && tangent[3] == 1.0)
    );
}

#[test]
fn degenerate_shapes_are_still_valid() {
    for mesh in [
        Mesh::sphere(0.0),
        Mesh::cone(0.0, 0.0),
        Mesh::capsule(-1.0, 0.0),
        Mesh::rounded_cuboid(Vec3::X, 9.0),
        Mesh::lathe(&[], 0),
        Mesh::lathe(&[Vec2::X, Vec2::X, Vec2::Y, Vec2::X], 0),
    ] {
        assert_eq!(mesh.validate(), Ok(()));
    }
}

#[test]
fn a_faulty_mesh_is_described_and_left_unchanged() {
    let fault = |damage: fn(&mut Mesh)| {
        let mut mesh = Mesh::plane(Vec2::ONE);
        damage(&mut mesh);
        let error: MeshError = mesh.generate_tangents().unwrap_err();
        assert_eq!(mesh.tangents, Mesh::plane(Vec2::ONE).tangents);
        error.to_string()
    };
    assert_eq!(
        fault(|m| m.normals.truncate(1)),
        "the mesh has 4 positions but 1 normals"
    );
    assert_eq!(
        fault(|m| m.uvs[0].clear()),
        "the mesh has 4 positions but 0 UVs in set 0"
    );
    assert_eq!(
        fault(|m| m.joints = vec![[0; 4]; 4]),
        "the mesh has 4 positions but 0 weights"
    );
    assert_eq!(
        fault(|m| m.indices[2] = 4),
        "the mesh's indices[2] is 4, but it has 4 positions"
    );
    assert_eq!(
        fault(|m| m.indices.push(0)),
        "the mesh has 7 indices, which is not a multiple of 3"
    );
    assert_eq!(
        fault(|m| m.positions[1][0] = f32::NAN),
        "the mesh's positions are not finite at vertex 1"
    );
}
