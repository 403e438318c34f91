//! Inverse kinematics and ragdolls.

use safi::animation::{Limb, LookAt, RagdollPart, TwoBoneIk};

use super::*;

#[test]
fn a_limb_reaches_and_a_head_looks() {
    let (mut game, entity) = started(AnimationGraph::new([layer("Walk")]));
    let place = Transform::at(3.0, 0.0, 1.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let ball = game.world_mut().spawn(Transform::IDENTITY);
    let stages = (
        TwoBoneIk::new([Limb::following("hand.l", ball)]),
        LookAt::following("head", ball),
    );
    game.world_mut().insert(entity, (place, stages)).unwrap();
    let (mut rng, shoulder) = (Rng::default(), vec3(0.28, 1.5, 0.0));
    for _ in 0..60 {
        let way = vec3(rng.range(-0.3..0.3), rng.range(-0.3..0.3), 1.0).normalize();
        let distance = rng.range(0.35..0.9);
        let target = shoulder + way * distance;
        game.world_mut()
            .insert(
                ball,
                Transform::from_position(place.affine().transform_point3(target)),
            )
            .unwrap();
        game.step(1).unwrap();
        assert_near(
            node(&game, entity, "hand.l").translation.into(),
            shoulder + way * distance.min(0.6),
            2e-3,
        );
        let head = node(&game, entity, "head");
        assert_near(
            head.transform_vector3(Vec3::Z),
            (target - Vec3::from(head.translation)).normalize(),
            2e-3,
        );
    }
}

#[test]
fn a_ragdoll_falls_in_one_piece_and_goes_with_its_component() {
    let (mut game, entity) = started(AnimationGraph::new([layer("Run")]));
    block(game.world_mut(), [20.0, 1.0, 20.0], [0.0, -0.55, 0.0]);
    game.step(10).unwrap();
    game.world_mut()
        .insert(entity, Ragdoll::thrown(Vec3::X * 2.0))
        .unwrap();
    game.step(240).unwrap();
    let at = |name| Vec3::from(node(&game, entity, name).translation);
    assert!(
        ["head", "hips", "foot.l", "hand.r"]
            .iter()
            .all(|name| (-0.05..0.5).contains(&at(name).y)),
        "{}",
        at("head")
    );
    assert!(at("hips").x > 0.3 && (at("leg.l").distance(at("shin.l")) - 0.45).abs() < 0.02);
    assert!(game.world().read::<&RagdollPart>().len() >= 11);
    game.world_mut().remove::<Ragdoll>(entity);
    game.step(1).unwrap();
    assert!(
        game.world().read::<&RagdollPart>().is_empty()
            && node(&game, entity, "head").translation.y > 1.5
    );
}

#[test]
fn a_ragdoll_is_silent_and_stays_down() {
    let (mut game, entity) =
        started(AnimationGraph::new([layer("Run")]).with_event("step", "Run", [0.3]));
    block(game.world_mut(), [20.0, 1.0, 20.0], [0.0, -0.55, 0.0]);
    game.world_mut()
        .insert(
            entity,
            (Ragdoll::thrown(Vec3::X), Collider::capsule(0.4, 1.0)),
        )
        .unwrap();
    game.step(200).unwrap();
    let hips = game.world().get::<Ragdoll>(entity).unwrap().parts()[0];
    game.world_mut().despawn(hips);
    game.step(3).unwrap();
    game.world_mut().insert(entity, Ragdoll::default()).unwrap();
    game.step(3).unwrap();
    assert!(diary(&game).is_empty() && node(&game, entity, "head").translation.y < 0.6);
    game.world_mut().remove::<Ragdoll>(entity);
    game.step(30).unwrap();
    assert!(diary(&game) == ["step"] && game.world().get::<Collider>(entity).unwrap().enabled);
}
