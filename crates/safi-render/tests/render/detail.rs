//! Levels of detail and kept shadows save triangles, and hardly change a pixel.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use safi_assets::{DrawCamera, DrawLight, DrawList, Instance, MaterialData, Mesh};
use safi_render::Renderer;

use crate::support::{Picture, at, renderer};

fn draw(renderer: &mut Renderer, list: &DrawList) -> (Picture, [u64; 2]) {
    let picture = renderer.screenshot(list, 160, 120).unwrap().into();
    (picture, renderer.count_triangles().unwrap())
}

fn differing(a: &Picture, b: &Picture, by: u8) -> usize {
    let pairs = a.pixels().zip(b.pixels());
    pairs
        .filter(|(a, b)| (0..3).any(|nth| a[nth].abs_diff(b[nth]) > by))
        .count()
}

/// One copy of a mesh at the origin, and `others` behind the camera, which make the batch large.
fn copies(mesh: &Arc<Mesh>, others: usize, distance: f32, joints: &[Affine3A]) -> DrawList {
    let mut list = DrawList::new();
    list.camera = DrawCamera::looking_at(Vec3::Z * distance, Vec3::ZERO);
    list.lights
        .push(changed!(DrawLight::sun(), shadows = false));
    let id = list.skinned_batch_id(mesh, &Arc::default(), joints.len());
    let batch = list.get_mut(id).unwrap();
    batch.resize(1 + others);
    batch.instances_mut().fill(at(0.0, 0.0, 900.0, Vec4::ONE));
    *batch.instance_mut(0) = Instance::IDENTITY;
    let all = batch.poses_mut(0..1 + others).1.iter_mut();
    (all.zip(joints.iter().cycle())).for_each(|(own, &joint)| *own = joint.into());
    list
}

#[test]
fn a_mesh_loses_triangles_with_distance_and_no_step_shows() {
    let (ring, renderer) = (Arc::new(Mesh::torus(1.0, 0.4)), &mut renderer());
    let mut counts = Vec::new();
    for step in 0..14 {
        let distance = 6.0 * 1.3f32.powi(step);
        let [exact, simple] =
            [0, 99].map(|others| draw(renderer, &copies(&ring, others, distance, &[])));
        assert_eq!(differing(&exact.0, &simple.0, 130), 0, "at {distance} m");
        assert!(differing(&exact.0, &simple.0, 40) < 16, "at {distance} m");
        counts.push(simple.1[0]);
    }
    assert!(counts.is_sorted_by(|a, b| a >= b), "{counts:?}");
    assert_eq!(counts[0], ring.triangles() as u64);
    assert!(counts[13] < counts[0] / 4, "{counts:?}");
}

#[test]
fn a_straight_limb_keeps_its_elbow() {
    let profile: Vec<_> = (0..=32)
        .map(|nth| glam::vec2(0.3, nth as f32 / 8.0 - 2.0))
        .collect();
    let mut limb = Mesh::lathe(&profile, 12);
    limb.joints = (limb.positions.iter())
        .map(|at| [u16::from(at[1] > 0.0), 0, 0, 0])
        .collect();
    limb.weights = vec![[1.0, 0.0, 0.0, 0.0]; limb.positions.len()];
    let (limb, bent) = (
        Arc::new(limb),
        [Affine3A::IDENTITY, Affine3A::from_rotation_z(1.6)],
    );
    let renderer = &mut renderer();
    let [exact, simple] = [0, 99].map(|others| draw(renderer, &copies(&limb, others, 50.0, &bent)));
    assert!(simple.1[0] < exact.1[0] / 2, "{:?}", simple.1);
    assert_eq!(differing(&exact.0, &simple.0, 130), 0);
}

#[test]
fn kept_shadows_are_those_of_a_new_renderer_whatever_moves() {
    let mut list = DrawList::new();
    list.lights.push(DrawLight::sun());
    (
        list.shadows.resolution,
        list.shadows.distance,
        list.shadows.cascades,
    ) = (256, 30.0, 2);
    let plain = Arc::new(MaterialData::default());
    let meshes = [
        Mesh::cuboid(Vec3::new(60.0, 0.1, 60.0)),
        Mesh::sphere(0.4),
        Mesh::cuboid(Vec3::ONE),
    ];
    let [ground, balls, mover] = meshes.map(|mesh| list.batch_id(&Arc::new(mesh), &plain));
    for id in [ground, mover] {
        list.get_mut(id).unwrap().push(Instance::IDENTITY);
    }
    for nth in 0..400 {
        let [x, z] = [nth % 20, nth / 20].map(|cell| cell as f32 * 3.0 - 30.0);
        list.get_mut(balls).unwrap().push(at(x, 1.0, z, Vec4::ONE));
    }
    let gpu = renderer().gpu().clone();
    let (mut used, mut new) = (Renderer::new(&gpu), Renderer::new(&gpu));
    let mut casting = Vec::new();
    for frame in 0..90 {
        // The camera drifts, and is cut elsewhere in frame 48. A ball moves in frame 66.
        let eye = Vec3::new(
            frame as f32 * 0.004 + if frame < 48 { 0.0 } else { 9.0 },
            4.0,
            8.0,
        );
        list.camera = DrawCamera::looking_at(eye, eye.with_y(0.0).with_z(0.0));
        *list.get_mut(mover).unwrap().instance_mut(0) = at(frame as f32 * 0.1, 2.0, 1.0, Vec4::ONE);
        if frame == 66 {
            *list.get_mut(balls).unwrap().instance_mut(0) = at(9.0, 2.0, 3.0, Vec4::ONE);
        }
        let (picture, [_, triangles]) = draw(&mut used, &list);
        casting.push(triangles);
        if [47, 48, 56, 65, 66, 89].contains(&frame) {
            assert_eq!(
                differing(&picture, &draw(&mut new, &list).0, 12),
                0,
                "frame {frame}"
            );
        }
    }
    assert!(
        casting[47] <= 24 && casting[65] <= 24 && casting[0] > 1000,
        "{casting:?}"
    );
}

#[test]
fn a_shadow_falls_into_a_cascade_that_its_caster_is_far_from() {
    let renderer = &mut renderer();
    let mut with_copies = |copies: usize| {
        let mut list = DrawList::new();
        list.camera = DrawCamera::looking_at(Vec3::new(0.0, 2.0, 4.0), Vec3::ZERO);
        list.lights.push(changed!(
            DrawLight::sun(),
            direction = Vec3::new(0.0, -0.2, 1.0)
        ));
        list.shadows.resolution = 256;
        let (plain, cube) = (Arc::default(), Arc::new(Mesh::cuboid(Vec3::ONE)));
        list.draw(
            &Arc::new(Mesh::cuboid(Vec3::new(9.0, 0.1, 9.0))),
            &plain,
            Instance::IDENTITY,
        );
        (0..copies).for_each(|_| _ = list.draw(&cube, &plain, at(0.0, 12.0, -60.0, Vec4::ONE)));
        draw(renderer, &list).0
    };
    // A hundred are culled on the GPU, which is the stricter.
    let [none, one, many] = [0, 1, 100].map(&mut with_copies);
    assert!(one == many && differing(&none, &one, 10) > 100);
}

#[test]
fn a_lone_mesh_is_simplified_only_once_it_has_lasted() {
    let profile: Vec<_> = (0..=128)
        .map(|nth| glam::vec2(1.0, nth as f32 / 64.0))
        .collect();
    let (tube, renderer) = (Arc::new(Mesh::lathe(&profile, 64)), &mut renderer());
    let list = copies(&tube, 0, 100.0, &[]);
    let counts: Vec<_> = (0..31).map(|_| draw(renderer, &list).1[0]).collect();
    assert_eq!(counts[0], tube.triangles() as u64);
    assert!(counts[30] < counts[0] / 10, "{counts:?}");
}

#[test]
fn a_crowd_that_is_skinned_once_looks_like_one_that_is_skinned_in_each_pass() {
    let mut limb = Mesh::cuboid(Vec3::new(0.6, 3.0, 0.6));
    let joint = |at: &[f32; 3]| [3 * u16::from(at[1] > 0.0), 1, 0, 0];
    limb.joints = limb.positions.iter().map(joint).collect();
    limb.weights = vec![[0.8, 0.2, 0.0, 0.0]; limb.positions.len()];
    let (limb, rest) = (Arc::new(limb), Affine3A::IDENTITY);
    let bent = Affine3A::from_rotation_z(0.8) * Affine3A::from_scale(Vec3::new(2.0, 1.0, 0.5));
    let renderer = &mut renderer();
    let [few, many, straight] = [(1, bent), (99, bent), (99, rest)].map(|(others, top)| {
        let mut list = copies(&limb, others, 7.0, &[rest, rest, rest, top]);
        (list.lights[0].shadows, list.shadows.resolution) = (true, 256);
        let wall = Arc::new(Mesh::cuboid(Vec3::new(9.0, 9.0, 0.1)));
        list.draw(&wall, &Arc::default(), at(0.0, 0.0, -1.5, Vec4::ONE));
        draw(renderer, &list).0
    });
    assert!(differing(&few, &many, 4) < 4 && differing(&many, &straight, 4) > 200);
}
