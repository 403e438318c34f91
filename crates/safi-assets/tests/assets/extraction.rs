//! From entities to batches.

use glam::{Affine3A, Vec2, Vec3, Vec4};
use safi_assets::{
    AlphaMode, AnimationPlayer, Batch, Color, CustomMesh, Draw, DrawList, Hidden, Material, Mesh,
    Model, PointLight, Viewport, redraw,
};
use safi_core::ecs::{Entity, Query, Threads, With};
use safi_core::{Dt, Frame, Geometry, Mode, Phase, Rng, Shape, Span, Transform};

use crate::game::Game;

#[test]
fn shapes_of_any_size_and_colour_share_a_batch() {
    let mut game = Game::new();
    game.spawn((
        Shape::cube(2.0),
        Color::rgb(1.0, 0.5, 0.0),
        Transform::at(1.0, 0.0, 0.0),
    ));
    game.spawn((
        Shape::cuboid(1.0, 3.0, 5.0),
        Color::WHITE,
        Transform::at(2.0, 0.0, 0.0),
    ));
    game.run(1);
    game.assert_drawn_at(&[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    let tint = game.only_batch().instances()[0].tint;
    assert!(
        tint.abs_diff_eq(Vec4::new(1.0, 0.21404, 0.0, 1.0), 1e-4),
        "{tint}"
    );
}

#[test]
fn every_shape_is_drawn_at_its_size() {
    for shape in [
        Shape::cuboid(1.0, 2.0, 3.0),
        Shape::sphere(0.7),
        Shape::capsule(0.3, 1.234),
        Shape::capsule(0.3, 0.0),
        Shape::cylinder(2.0, 0.5),
        Shape::cone(0.5, 3.0),
    ] {
        let mut game = Game::new();
        game.spawn(shape);
        game.run(1);
        let drawn = game
            .only_batch()
            .mesh()
            .bounds()
            .unwrap()
            .transformed(game.poses()[0]);
        assert!(
            drawn.size().abs_diff_eq(shape.size(), 1e-3),
            "{shape:?}: {drawn:?}"
        );
        assert!(drawn.center().length() < 1e-3, "{shape:?}");
    }
}

#[test]
fn equal_materials_share_a_batch_and_opacity_blends() {
    let mut game = Game::new();
    for material in [
        Material::metal(0.2),
        Material::unlit(),
        Material::metal(0.2),
    ] {
        game.spawn((Shape::cube(1.0), material));
    }
    game.spawn((
        Shape::cube(1.0),
        Material::unlit(),
        Color::RED.with_alpha(0.5),
    ));
    game.run(1);
    let summary = |batch: &&Batch| {
        let material = batch.material();
        (
            batch.len(),
            material.unlit,
            material.alpha == AlphaMode::Blend,
        )
    };
    let mut found: Vec<_> = game.batches().iter().map(summary).collect();
    found.sort();
    assert_eq!(
        found,
        [(1, true, false), (1, true, true), (2, false, false)]
    );
}

#[test]
fn only_the_chunk_that_moved_is_marked() {
    let mut game = Game::new();
    let cube = |n| (Shape::cube(1.0), Transform::at(n as f32, 0.0, 0.0));
    let cubes = game.world().spawn_batch((0..1000).map(cube));
    game.run(1);
    let before = game.only_batch().revision();
    game.spawn(PointLight::default());
    game.run(3);
    assert_eq!(game.only_batch().revision(), before);

    game.world()
        .get_mut::<Transform>(cubes[300])
        .unwrap()
        .position
        .y = 1.0;
    game.run(1);
    let changed = game.only_batch().changed_since(before);
    assert_eq!(
        changed.map(|run| (run.start, run.end)).collect::<Vec<_>>(),
        [(256, 512)]
    );
}

#[test]
fn what_a_step_moves_is_drawn_between_steps() {
    fn advance(mut movers: Query<&mut Transform, With<Shape>>) {
        movers
            .iter_mut()
            .for_each(|mut mover| mover.position.x += 1.0);
    }
    let mut game = Game::new();
    game.engine.set_fixed_step(0.1, 4).unwrap();
    game.engine.add_system(Phase::FixedUpdate, advance).unwrap();
    game.spawn((Shape::cube(1.0), Transform::IDENTITY));
    game.engine.set_mode(Mode::Play);
    for (millis, x) in [(325, 2.25), (25, 2.5)] {
        let dt = Span::from(std::time::Duration::from_millis(millis));
        game.engine.tick(&Frame::new(dt)).unwrap();
        game.assert_drawn_at(&[[x, 0.0, 0.0]]);
    }
}

#[test]
fn hiding_and_outlines_reach_descendants() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::at(0.0, 5.0, 0.0));
    game.spawn((Shape::cube(1.0), Transform::IDENTITY));
    game.spawn_under(parent, (Shape::cube(1.0), Transform::at(1.0, 0.0, 0.0)));
    game.run(1);
    game.world().init_singleton::<Viewport>().selected = vec![parent];
    redraw(game.world());
    assert_eq!(game.list().outlines, [(game.only_batch().id(), 1)]);

    game.world().insert(parent, Hidden).unwrap();
    game.run(1);
    game.assert_drawn_at(&[[0.0; 3]]);
    assert_eq!(game.list().outlines, []);
}

#[test]
fn a_system_draws_for_one_frame_and_not_while_seeking() {
    fn scribble(mut draw: Draw) {
        draw.line(Vec3::ZERO, Vec3::X, Color::RED);
        draw.shape(
            Shape::sphere(1.0),
            Transform::at(0.0, 3.0, 0.0),
            Color::BLUE,
        );
        draw.text(Vec2::ZERO, 20.0, Color::WHITE, format_args!("{} lives", 3));
    }
    let mut game = Game::new();
    game.engine.add_system(Phase::OnStore, scribble).unwrap();
    game.run(3);
    redraw(game.world());
    game.assert_drawn_at(&[[0.0, 3.0, 0.0]]);
    assert_eq!(game.list().lines.len(), 1);
    let texts: Vec<_> = game.list().screen.items().map(|item| item.text).collect();
    assert_eq!(texts, [Some("3 lives")]);

    game.engine.set_presenting(false);
    game.spawn(Shape::cube(1.0));
    game.run(1);
    assert!(game.batches().is_empty() && game.list().lines.is_empty());
    game.engine.set_presenting(true);
    game.run(1);
    assert_eq!(game.poses().len(), 2);
}

#[test]
fn an_edited_mesh_is_drawn_and_collides_anew_and_rewinds() {
    let mut game = Game::new();
    let sheet = CustomMesh::new(Mesh::plane(Vec2::ONE));
    let [edited, twin] = [(); 2].map(|()| game.spawn(sheet.clone()));
    game.run(1);
    assert_eq!(game.only_batch().len(), 2);
    let before = game.engine.snapshot();

    game.world()
        .get_mut::<CustomMesh>(edited)
        .unwrap()
        .edit()
        .positions[0][1] = 7.0;
    game.run(1);
    let height = |game: &mut Game, entity| {
        game.world()
            .get::<Geometry>(entity)
            .unwrap()
            .triangles()
            .positions[0]
            .y
    };
    assert_eq!(
        (height(&mut game, edited), height(&mut game, twin)),
        (7.0, 0.0)
    );
    assert_eq!(game.batches().len(), 2);

    game.engine.restore(&before).unwrap();
    game.world().remove::<CustomMesh>(twin);
    game.run(1);
    assert_eq!(
        (height(&mut game, edited), game.only_batch().len()),
        (0.0, 1)
    );
    assert!(!game.world().has::<Geometry>(twin));
}

/// Everything that the batches show, in an order that does not depend on their history.
fn contents(list: &DrawList) -> Vec<String> {
    let of_batch = |batch: &Batch| {
        let (mesh, material) = (batch.mesh().indices.len(), batch.material());
        let kind = format!("{mesh} {} {:?}", material.roughness, material.alpha);
        let line = |instance| format!("{kind} {instance:?}");
        batch.instances().iter().map(line).collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = list.batches().flat_map(of_batch).collect();
    lines.sort();
    lines
}

fn change_at_random(game: &mut Game, rng: &mut Rng, slider: &Model) {
    let world = game.world();
    let entities: Vec<Entity> = world.entities().collect();
    let shapes = [Shape::cube(1.0), Shape::cube(2.0), Shape::capsule(0.5, 1.0)];
    let (shape, place) = (
        *rng.choose(&shapes).unwrap(),
        Transform::from_position(rng.direction()),
    );
    let color = Color::hsv(rng.f32(), 1.0, 1.0).with_alpha(rng.int(1..=2) as f32 / 2.0);
    let [a, b] = [(); 2].map(|()| rng.choose(&entities).copied().unwrap_or(Entity::NONE));
    match rng.int(0..14) {
        0 | 1 => _ = world.spawn((shape, place, color)),
        2 => _ = world.spawn((slider.clone(), place)),
        3 => _ = world.despawn(a),
        4 => _ = world.set_parent(a, b),
        5 => _ = world.insert(a, place),
        6 => _ = world.insert(a, color),
        7 => _ = world.insert(a, Material::metal(rng.int(0..3) as f32 / 2.0)),
        8 => _ = world.remove::<Hidden>(a) || world.insert(a, Hidden).is_ok(),
        9 => _ = world.insert(a, AnimationPlayer::new("Y")),
        10 => _ = world.remove::<AnimationPlayer>(a) | world.remove::<Color>(b),
        11 => _ = world.get_mut::<Shape>(a).map(|old| *old = shape),
        12 => _ = world.remove::<Model>(a) | world.remove::<Transform>(b),
        _ => _ = world.get_mut::<Color>(a).map(|old| *old = color),
    }
}

#[test]
fn after_any_history_the_list_equals_one_made_from_nothing() {
    for seed in 0..12 {
        // The twin lives through the same history unseen, and draws only its last frame.
        let [watched, twin] = [true, false].map(|watched| {
            let (mut game, mut rng) = (Game::new(), Rng::new(seed));
            let slider = game.slider();
            game.engine.set_mode(Mode::Play);
            let mut saved = game.engine.snapshot();
            for frame in 1..=150 {
                change_at_random(&mut game, &mut rng, &slider);
                match rng.int(0..30) {
                    0 => game.engine.restore(&saved).unwrap(),
                    1..=4 => saved = game.engine.snapshot(),
                    _ => {}
                }
                game.engine.set_presenting(watched || frame == 150);
                game.run(1);
            }
            (contents(game.list()), game.engine.checksum())
        });
        assert_eq!(watched, twin, "seed {seed}");
    }
}

fn spin(dt: Dt, mut all: Query<&mut Transform>) {
    all.iter_mut()
        .for_each(|mut one| one.rotate_y(dt.seconds()));
}

#[test]
fn threads_do_not_change_the_list() {
    let [one, four] = [1, 4].map(|threads| {
        let mut game = Game::new();
        game.world().set_threads(Threads::exactly(threads).unwrap());
        game.engine.add_system(Phase::Game, spin).unwrap();
        let slider = game.slider();
        let at = |n: u16| Transform::at(n.into(), 0.0, 0.0);
        let player = |n: u16| AnimationPlayer::new("X").starting_at(f32::from(n) / 5e3);
        game.world()
            .spawn_batch((0..29_000).map(|n| (Shape::cube(1.0), at(n))));
        game.world()
            .spawn_batch((0..4200).map(|n| (slider.clone(), player(n), at(n))));
        game.engine.set_mode(Mode::Play);
        game.run(2);
        game.poses()
    });
    assert_eq!(one.len(), 33_200);
    assert!(one == four && !one.contains(&Affine3A::IDENTITY));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    fn recolour(dt: Dt, mut colors: Query<&mut Color>, mut draw: Draw) {
        colors
            .iter_mut()
            .for_each(|color| color.g += dt.seconds() / 100.0);
        draw.shape(Shape::capsule(0.2, 1.0), Transform::IDENTITY, Color::RED);
        draw.text(
            Vec2::ZERO,
            20.0,
            Color::WHITE,
            format_args!("{:.1}", dt.seconds()),
        );
    }
    let mut game = Game::new();
    game.engine.add_system(Phase::FixedUpdate, spin).unwrap();
    game.engine.add_system(Phase::Game, recolour).unwrap();
    let robot = game.spawn((
        Model::demo(),
        AnimationPlayer::default(),
        Transform::IDENTITY,
    ));
    game.spawn_under(
        robot,
        (safi_assets::Attach::to("Head"), Transform::IDENTITY),
    );
    game.spawn((
        Shape::cube(1.0),
        Color::RED,
        Material::metal(0.3),
        Transform::IDENTITY,
    ));
    game.spawn(PointLight::default());
    game.world().init_singleton::<Viewport>().selected = vec![robot];
    game.engine.set_mode(Mode::Play);
    game.run(130);
    let counted = allocation_counter::measure(|| game.run(130));
    assert_eq!(counted.count_total, 0);
}
