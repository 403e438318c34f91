use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use safi_assets::{DrawLight, MaterialData, Mesh, MorphTarget};

use crate::support::*;

/// The square's right edge follows joint 1, and a quarter of its left edge does.
fn skinned_square() -> Mesh {
    let [left, right] = [[0.25, 0.25, 0.5, 0.0], [0.0, 1.0, 0.0, 0.0]];
    Mesh {
        joints: vec![[0, 1, 0, 0]; 4],
        weights: vec![left, right, right, left],
        ..square()
    }
}

#[test]
fn a_crowd_is_skinned_and_culled_by_its_poses_in_one_draw() {
    let renderer = &mut renderer();
    for len in [2, 1000] {
        let mut list = stage();
        let id = list.skinned_batch_id(&Arc::new(skinned_square()), &Arc::new(unlit()), 2);
        let batch = list.get_mut(id).unwrap();
        batch.resize(len);
        let (instances, joints, _) = batch.poses_mut(0..len);
        instances.fill(at(-50.0, 1.0, 0.0, RED));
        // The last one's joints bring it back into view, and stretch it from -0.25 to 1.5.
        joints[2 * len - 2] = Affine3A::from_translation(Vec3::X * 50.0).into();
        joints[2 * len - 1] = Affine3A::from_translation(Vec3::X * 51.0).into();
        let picture = Picture::by(renderer, &list);
        assert_eq!(
            [-0.3, -0.2, 1.45, 1.55].map(|x| picture.at(x, 1.0)[0]),
            [0, 255, 255, 0]
        );
        assert_eq!(renderer.stats().draw_calls, 1);
    }
}

#[test]
fn a_skinned_mesh_is_lit_like_one_moved_as_a_whole() {
    let turn = Affine3A::from_rotation_y(0.7);
    for joint in [turn, turn * Affine3A::from_scale(Vec3::new(-1.0, 2.0, 1.0))] {
        let outer = Affine3A::from_rotation_x(-0.5);
        let (mesh, material) = (
            Arc::new(skinned_square()),
            Arc::new(MaterialData::default()),
        );
        let [mut skinned, mut rigid] = [(); 2].map(|()| stage());
        let id = skinned.skinned_batch_id(&mesh, &material, 2);
        let batch = skinned.get_mut(id).unwrap();
        batch.push(safi_assets::Instance::new(outer, Vec4::ONE));
        batch.poses_mut(0..1).1.fill(joint.into());
        rigid.draw(
            &mesh,
            &material,
            safi_assets::Instance::new(outer * joint, Vec4::ONE),
        );
        let [skinned, rigid] = [skinned, rigid].map(|mut list| {
            list.lights
                .push(changed!(DrawLight::sun(), intensity = 1.0));
            Picture::of(&list).at(0.0, 0.0)
        });
        assert_ne!(rigid, BLACK);
        assert_near(skinned, rigid, 1);
    }
}

#[test]
fn each_instance_blends_its_own_morph_weights() {
    let target = |offset| MorphTarget {
        positions: vec![offset; 4],
        ..MorphTarget::default()
    };
    let mesh = Mesh {
        morph_targets: vec![target([20.0, 0.0, 0.0]), target([0.0, 2.0, 0.0])],
        ..square()
    };
    let mut list = stage();
    let id = list.batch_id(&Arc::new(mesh), &Arc::new(unlit()));
    let batch = list.get_mut(id).unwrap();
    batch.push(at(-9.0, 0.0, 0.0, RED));
    batch.push(at(-1.0, 0.0, 0.0, GREEN));
    batch
        .poses_mut(0..2)
        .2
        .copy_from_slice(&[0.5, 0.5, 0.0, -0.5]);
    let picture = Picture::of(&list);
    assert_eq!(
        (picture.at(1.0, 1.0), picture.at(-1.0, -1.0)),
        ([255, 0, 0], [0, 255, 0])
    );
    assert_eq!(picture.count_other_than(BLACK), 2 * 16 * 16);
}
