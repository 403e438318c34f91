//! Cameras, lights and the sky, and the components as data.

use glam::Vec3;
use safi_assets::{
    AntiAliasing, AreaLight, AutoExposure, Background, Bloom, Camera, Color, DirectionalLight,
    DrawCamera, DrawLight, Fog, Graphics, Hidden, LightKind, Model, ModelData, ModelLight,
    ModelNode, NodePose, PointLight, Projection, Quality, QualityOverride, Shadows, Sky, Viewport,
    cameras,
};
use safi_core::Transform;

use crate::game::Game;

#[test]
fn the_first_active_camera_is_used_unless_a_tool_has_its_own() {
    let mut game = Game::new();
    game.run(1);
    assert_eq!(game.list().camera, DrawCamera::default());
    let idle = changed!(Camera::default(), active = false);
    game.spawn((idle, Transform::at(1.0, 0.0, 0.0)));
    game.spawn((Camera::orthographic(8.0), Transform::at(2.0, 0.0, 0.0)));
    game.run(1);
    let camera = game.list().camera;
    assert_eq!(camera.world_from_view.translation.x, 2.0);
    assert!(matches!(
        camera.projection,
        Projection::Orthographic { height: 8.0, .. }
    ));
    assert_eq!(cameras(game.world()).len(), 2);

    let own = DrawCamera::looking_at(Vec3::ONE, Vec3::ZERO);
    game.world().init_singleton::<Viewport>().camera = Some(own);
    game.run(1);
    assert_eq!(game.list().camera, own);
}

#[test]
fn the_built_in_sun_gives_way_to_the_worlds_own_lights() {
    let mut game = Game::new();
    game.run(1);
    assert_eq!(game.list().lights, [DrawLight::sun()]);
    let sun = game.spawn((
        DirectionalLight::default(),
        Transform::IDENTITY.looking_at(Vec3::X),
    ));
    game.run(1);
    let [light] = game.list().lights[..] else {
        panic!()
    };
    assert!(light.direction.abs_diff_eq(Vec3::X, 1e-5) && light.shadows);
    game.world().insert(sun, Hidden).unwrap();
    game.run(1);
    assert_eq!(game.list().lights, []);

    game.world().despawn(sun);
    game.spawn(Sky::dark());
    game.spawn((
        PointLight::new(Color::WHITE, 5.0),
        Transform::at(0.0, 2.0, 0.0),
    ));
    game.run(1);
    let [light] = game.list().lights[..] else {
        panic!()
    };
    assert_eq!((light.position.y, light.intensity), (2.0, 5.0));
    assert_eq!(
        game.list().environment.background,
        Background::Color(Vec3::ZERO)
    );
}

#[test]
fn a_models_lights_grow_with_it() {
    let mut lamp = ModelNode::new("Lamp", None, NodePose::IDENTITY);
    lamp.position.y = 1.0;
    lamp.light = Some(changed!(
        ModelLight::new(LightKind::Point, 3.0),
        range = Some(5.0)
    ));
    let mut model = ModelData::default();
    model.nodes.push(lamp);
    let mut game = Game::new();
    let model = Model::new(game.assets().add_model("lamp", model));
    let entity = game.spawn((model, Transform::IDENTITY.with_scale(Vec3::splat(2.0))));
    game.run(1);
    let light = game.list().lights[0];
    assert_eq!(
        (light.position.y, light.intensity, light.range),
        (2.0, 12.0, Some(10.0))
    );
    game.world().get_mut::<Model>(entity).unwrap().lights = false;
    game.run(1);
    assert_eq!(game.list().lights, [DrawLight::sun()]);
}

#[test]
fn every_component_can_be_added_by_name_and_survives_bad_values() {
    let names = "Shape Color Material Hidden CustomMesh Model ModelPose Attach AnimationPlayer \
        Camera DirectionalLight PointLight SpotLight Sky safi.AreaLight safi.Shadows safi.Bloom \
        safi.Fog safi.AutoExposure safi.ColorGrade safi.AntiAliasing";
    let mut game = Game::new();
    let entity = game.spawn(Transform::IDENTITY);
    for name in names.split_whitespace() {
        let json = game
            .world()
            .component_type(name)
            .unwrap()
            .default_json()
            .unwrap();
        game.world().set_json(entity, name, &json).unwrap();
        assert_eq!(game.world().get_json(entity, name).unwrap(), json);
        assert!(
            game.world()
                .set_json(entity, name, r#"{"colour": 1}"#)
                .is_err(),
            "{name}"
        );
    }
    let mut set = |name, json| game.world().set_json(entity, name, json);
    let nested = set("PointLight", r#"{"color": {"red": 0}}"#).unwrap_err();
    assert!(nested.to_string().ends_with("no field `/color/red`"));
    set("AnimationPlayer", r#"{"finished": false}"#).unwrap();
    game.world().remove::<Hidden>(entity);
    game.engine.set_mode(safi_core::Mode::Play);
    let fade =
        r#"{"clip": "", "speed": 1, "looping": true, "time": 0, "elapsed": 0, "duration": 0}"#;
    let fades = format!(
        r#"{{"speed": 3e38, "time": -3e38, "fading": [{}]}}"#,
        [fade; 9].join(",")
    );
    for (name, json) in [
        ("Shape", r#"{"Capsule": {"radius": 0, "length": -1}}"#),
        (
            "CustomMesh",
            r#"{"positions": [[0, 0, 0]], "indices": [0, 5, 9, 1]}"#,
        ),
        (
            "ModelPose",
            r#"{"nodes": {"Head": {"rotation": [0, 0, 0, 0], "morph_weights": [1]}}}"#,
        ),
        ("AnimationPlayer", &fades),
        ("Model", r#"{"path": ""}"#),
    ] {
        game.world().set_json(entity, name, json).unwrap();
        safi_assets::redraw(game.world());
        game.run(2);
        let ray = DrawCamera::default().ray(glam::Vec2::ONE, glam::Vec2::splat(2.0));
        safi_assets::pick(game.world(), ray);
        assert!(safi_assets::bounds(game.world(), entity).is_some());
    }
    let geometry = game.world().get::<safi_core::Geometry>(entity).unwrap();
    assert!(geometry.triangles().indices.is_empty());
}

#[test]
fn quality_has_exceptions_and_an_override() {
    let mut game = Game::new();
    game.run(1);
    assert_eq!(game.list().lighting, Quality::Medium.lighting());
    let graphics = changed!(Graphics::from(Quality::High), light_shadows = Some(2));
    game.world().set_singleton(graphics);
    game.run(1);
    let lighting = game.list().lighting;
    assert_eq!((lighting.bounce, lighting.light_shadows), (true, 2));

    game.world().set_singleton(QualityOverride(Quality::Low));
    game.run(1);
    let list = game.list();
    assert_eq!(list.lighting, Quality::Low.lighting());
    assert_eq!(list.shadows.resolution, 1024);
    assert_eq!(list.effects.anti_aliasing, AntiAliasing::Fxaa);
}

#[test]
fn the_shadows_switch_reaches_an_entitys_lights_and_materials() {
    let mut game = Game::new();
    game.spawn(Sky::dark());
    let lamp = game.spawn((AreaLight::default(), safi_core::Shape::cube(1.0)));
    for (cast, receive) in [(true, true), (false, true), (true, false)] {
        game.world()
            .insert(lamp, Shadows::new(cast, receive))
            .unwrap();
        game.run(2);
        let list = game.list();
        let material = list
            .batches()
            .find(|one| !one.is_empty())
            .unwrap()
            .material();
        assert_eq!(
            (material.casts_shadows, material.receives_shadows),
            (cast, receive)
        );
        assert_eq!(list.lights[0].shadows, cast);
    }
}

#[test]
fn effects_come_from_the_active_camera_alone() {
    let mut game = Game::new();
    game.spawn((changed!(Camera::default(), active = false), Fog::default()));
    game.spawn((Camera::default(), Bloom::new(0.25), AutoExposure::default()));
    game.run(1);
    let effects = game.list().effects;
    assert_eq!((effects.bloom, effects.fog_density), (0.25, 0.0));
    assert_eq!(effects.exposure_stops, [-4.0, 4.0]);
}
