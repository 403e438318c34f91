//! Animation on entities.

use glam::{Affine3A, Vec3};
use safi_assets::{AnimationPlayer, Attach, ClipPreview, LoadedModel, Model, ModelPose, Viewport};
use safi_core::ecs::Entity;
use safi_core::{GlobalTransform, Mode, Transform};
use serde_json::json;

use crate::builder::Gltf;
use crate::game::Game;

fn playing(player: AnimationPlayer) -> (Game, Entity) {
    let mut game = Game::new();
    let entity = game.spawn((game.slider(), player, Transform::IDENTITY));
    game.engine.set_mode(Mode::Play);
    (game, entity)
}

fn player(game: &mut Game, entity: Entity) -> &mut AnimationPlayer {
    game.world().get_mut::<AnimationPlayer>(entity).unwrap()
}

#[test]
fn a_clip_loops_on_game_time_freezes_and_rewinds() {
    let (mut game, _) = playing(AnimationPlayer::default());
    game.run(30);
    game.assert_drawn_at(&[[5.0, 0.0, 0.0]]);
    let halfway = game.engine.snapshot();
    game.run(45);
    game.engine.set_mode(Mode::Paused);
    game.run(20);
    game.assert_drawn_at(&[[2.5, 0.0, 0.0]]);
    game.engine.restore(&halfway).unwrap();
    safi_assets::redraw(game.world());
    game.assert_drawn_at(&[[5.0, 0.0, 0.0]]);
}

#[test]
fn a_clip_played_once_holds_its_end_in_either_direction() {
    let (mut game, entity) = playing(AnimationPlayer::new("Y").once().with_speed(2.0));
    game.run(29);
    assert!(!player(&mut game, entity).is_finished());
    game.run(10);
    assert!(player(&mut game, entity).is_finished());
    game.assert_drawn_at(&[[0.0, 10.0, 0.0]]);
    player(&mut game, entity).speed = -1.0;
    game.run(15);
    assert!(!player(&mut game, entity).is_finished());
    game.assert_drawn_at(&[[0.0, 7.5, 0.0]]);
    game.run(50);
    assert!(player(&mut game, entity).is_finished());
}

#[test]
fn a_cross_fade_blends_both_clips_and_never_jumps_when_interrupted() {
    let (mut game, entity) = playing(AnimationPlayer::new("X"));
    game.run(12);
    for _ in 0..12 {
        player(&mut game, entity).cross_fade("Y", 0.4);
        game.run(1);
    }
    game.assert_drawn_at(&[[2.0, 1.0, 0.0]]);
    player(&mut game, entity).cross_fade("X", 0.1);
    safi_assets::redraw(game.world());
    game.assert_drawn_at(&[[2.0, 1.0, 0.0]]);
    game.run(9);
    game.assert_drawn_at(&[[1.5, 0.0, 0.0]]);
    let json = game.world().get_json(entity, "AnimationPlayer").unwrap();
    assert!(!json.contains("fading"), "{json}");
}

#[test]
fn a_preview_changes_the_picture_and_not_the_simulation() {
    let [plain, previewed] = [false, true].map(|preview| {
        let mut game = Game::new();
        let [_, entity] = [(); 2].map(|()| game.spawn(game.slider()));
        game.run(1);
        game.world().init_singleton::<Viewport>().preview = preview.then_some(ClipPreview {
            entity,
            clip: 1,
            seconds: 0.3,
        });
        game.run(1);
        game
    });
    plain.assert_drawn_at(&[[0.0; 3], [0.0; 3]]);
    previewed.assert_drawn_at(&[[0.0; 3], [0.0, 3.0, 0.0]]);
    assert_eq!(plain.engine.checksum(), previewed.engine.checksum());
}

#[test]
fn an_attached_child_follows_its_node_and_an_override_adds_to_the_clip() {
    let (mut game, entity) = playing(AnimationPlayer::new("X"));
    let mut overrides = ModelPose::default();
    overrides.node("Slider").offset = Vec3::Z;
    game.world()
        .insert(entity, (overrides, Transform::at(0.0, 4.0, 0.0)))
        .unwrap();
    let sword = game.spawn_under(entity, Attach::to("Slider"));
    game.run(30);
    game.assert_drawn_at(&[[5.0, 4.0, 1.0]]);
    let world = game.engine.world();
    let held = world.get::<GlobalTransform>(sword).unwrap().position();
    assert!(held.abs_diff_eq(Vec3::new(5.0, 4.0, 1.0), 1e-3), "{held}");
    let model = world.get::<LoadedModel>(entity).unwrap();
    assert_eq!(
        model
            .node("Slider", None, world.get(entity))
            .unwrap()
            .translation
            .z,
        1.0
    );
}

#[test]
fn a_wrong_name_is_reported_with_the_right_ones_until_it_is_mended() {
    let (mut game, entity) = playing(AnimationPlayer::new("Z"));
    game.run(2);
    let problem = "safi:slider: no clip is named \"Z\"; it has X, Y";
    assert_eq!(game.assets().problems(), [problem]);
    game.assert_drawn_at(&[[0.0; 3]]);
    player(&mut game, entity).play("X");
    let mut overrides = ModelPose::default();
    overrides.node("slider");
    game.world().insert(entity, overrides).unwrap();
    game.run(240);
    let problem = "safi:slider: no node is named \"slider\"; it has Slider";
    assert_eq!(game.assets().problems(), [problem]);
}

#[test]
fn joints_and_morph_weights_reach_the_batch() {
    let mut gltf = Gltf::triangle();
    let joint = gltf.skin();
    let lift = gltf.floats("VEC3", &[0.0, 1.0, 0.0].repeat(3));
    gltf.primitive()["targets"] = json!([{ "POSITION": lift }]);
    gltf.json["nodes"][0]["name"] = json!("Skin");
    gltf.json["nodes"][0]["translation"] = json!([50, 0, 0]);
    gltf.json["nodes"][joint]["name"] = json!("Joint");
    let mut game = Game::new();
    let model = Model::new(game.assets().add_model("skinned", gltf.load()));
    let mut overrides = ModelPose::default();
    overrides.node("Joint").offset = Vec3::Z * 3.0;
    overrides.node("Skin").morph_weights = vec![0.25];
    game.spawn(model.clone());
    game.spawn((model, overrides));
    game.run(1);
    game.assert_drawn_at(&[[0.0; 3], [0.0; 3]]);
    let batch = game.only_batch();
    let joints = batch
        .joints()
        .iter()
        .map(|&joint| Affine3A::from(joint).translation.z);
    let mut found: Vec<_> = joints.zip(batch.morph_weights().iter().copied()).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(found, [(0.0, 0.0), (3.0, 0.25)]);
}

#[test]
fn an_attached_child_can_keep_its_own_size_on_a_scaled_rig() {
    let (mut game, entity) = playing(AnimationPlayer::new("X"));
    let mut overrides = ModelPose::default();
    overrides.node("Slider").scale = Vec3::splat(0.5);
    let tiny = Transform::IDENTITY.with_scale(Vec3::splat(0.02));
    game.world().insert(entity, (overrides, tiny)).unwrap();
    let attachments = [Attach::to("Slider"), Attach::to("Slider").without_scale()];
    let children = attachments.map(|attach| game.spawn_under(entity, attach));
    game.run(30);
    let [scaled, kept] = children.map(|child| {
        game.engine
            .world()
            .get::<GlobalTransform>(child)
            .unwrap()
            .to_transform()
    });
    assert!(scaled.scale.abs_diff_eq(Vec3::splat(0.01), 1e-6));
    assert!(kept.scale.abs_diff_eq(Vec3::ONE, 1e-5));
    assert_eq!(kept.position, scaled.position);
}
