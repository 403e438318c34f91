//! Single things that must not cost more in a large game than in a small one.

use safi::prelude::*;
use safi::store::{AssetStore, MemoryFiles};

use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("fixed_bodies", 2.0, fixed_bodies),
    Case::new("recorded_mesh", 2.0, recorded_mesh),
    Case::new("prefab_replace", 2.0, prefab_replace),
    Case::new("crowd", 3.0, crowd),
    Case::new("scaled_colliders", 2.0, scaled_colliders),
    Case::new("despawn_colliders", 15.0, despawn_colliders),
];

fn grid(nth: usize, side: usize, gap: f32) -> Transform {
    let [x, z] = [nth % side, nth / side].map(|at| gap * (at as f32 - side as f32 / 2.0));
    Transform::at(x, 0.0, z)
}

fn started(app: App) -> Runner {
    let mut game = app.headless().unwrap();
    game.step(5).unwrap();
    game
}

fn time_frames(game: &mut Runner, frames: u32) -> f64 {
    timed(frames, || game.step(1).unwrap())
}

fn race(mut large: Runner, mut small: Runner) -> Figures {
    let (large, small) = (&mut large, &mut small);
    compare(21, || time_frames(large, 120), || time_frames(small, 120))
}

/// 100,000 against 1,000, with nothing moving.
fn fixed_bodies() -> Figures {
    let game = |count: usize| {
        let one = |nth| (Shape::cube(1.0), Body::fixed(), grid(nth, 300, 2.0));
        let fill = move |mut commands: Commands| commands.spawn_batch((0..count).map(one));
        started(App::new().add_system(Phase::Startup, fill))
    };
    race(game(100_000), game(1_000))
}

/// A recording beside an unchanged mesh of 250,000 vertices, against one of 25.
fn recorded_mesh() -> Figures {
    let folder = tempfile::tempdir().unwrap();
    let game = |side: u32| {
        let profile: Vec<_> = (0..side).map(|nth| vec2(1.0, nth as f32)).collect();
        let mut options = RunOptions::from_args(["mesh", "--headless", "--play"]).unwrap();
        options.record = Some(folder.path().join(format!("{side}.rec")));
        let mut game = App::new().start(options).unwrap();
        let mesh = CustomMesh::new(Mesh::lathe(&profile, side - 1));
        game.world_mut().spawn(mesh);
        game
    };
    race(game(500), game(5))
}

/// One instance is replaced in each step, among 10,000 against 100.
fn prefab_replace() -> Figures {
    #[derive(Component, Clone, Default)]
    struct Instances(Vec<Entity>);
    let instance = |nth| (Prefab::new("crate.scene.json"), grid(nth, 100, 2.0));
    let replace = move |all: &mut Instances, clock: &Clock, mut commands: Commands| {
        let nth = clock.steps() as usize * 7 % all.0.len();
        commands.entity(all.0[nth]).despawn();
        all.0[nth] = commands.spawn(instance(nth)).id();
    };
    let game = |count: usize| {
        let files = MemoryFiles::default();
        let components = r#""Transform": {}, "Shape": {"Sphere": {"radius": 1}}, "Collider": {}"#;
        let entity = format!(r#"{{"id": "a", "components": {{{components}}}}}"#);
        let scene = format!(r#"{{"version": 1, "entities": [{entity}]}}"#);
        files.insert("memory/crate.scene.json", scene);
        let app = App::new().assets("memory").add_plugin(|engine| {
            AssetStore::of(engine.world()).set_file_source(files);
            let all = engine.world_mut().spawn_batch((0..count).map(instance));
            engine.world_mut().set_singleton(Instances(all));
            Ok(())
        });
        let mut game = started(app.add_system(Phase::FixedUpdate, replace));
        game.engine_mut().set_presenting(true);
        assert_eq!(game.world().read::<&Shape>().len(), count);
        game
    };
    race(game(10_000), game(100))
}

/// 300 characters that press towards one point, against the same walking apart.
fn crowd() -> Figures {
    let game = |inwards: bool| {
        let walk = move |clock: &Clock, mut all: Query<(&mut Character, &Transform)>| {
            let (sin, cos) = (clock.steps() as f32 / 30.0).sin_cos();
            for (character, place) in &mut all {
                let centre = -place.position.with_y(0.0).normalize_or_zero();
                character.walk(3.0 * if inwards { centre } else { vec3(cos, 0.0, sin) });
            }
        };
        let mut game = started(App::new().add_system(Phase::FixedUpdate, walk));
        let (world, ground) = (game.world_mut(), Transform::at(0.0, -1.5, 0.0));
        world.spawn((Shape::cuboid(200.0, 1.0, 200.0), Body::fixed(), ground));
        world.spawn_batch((0..300).map(|nth| (Character::default(), grid(nth, 17, 2.0))));
        game.step(600).unwrap();
        let places = game.world().read::<(&Character, &Transform)>().into_iter();
        let farthest = places.map(|(_, place)| place.position.length());
        assert_eq!(farthest.fold(0.0, f32::max) < 12.0, inwards);
        game
    };
    let (mut together, mut apart) = (game(true), game(false));
    let (together, apart) = (&mut together, &mut apart);
    compare(11, || time_frames(together, 20), || time_frames(apart, 20))
}

/// The first frame of 1,000 copies of a model with a collider, at different scales against one.
fn scaled_colliders() -> Figures {
    let first_frame = |spread: f32| {
        let mut game = App::new().headless().unwrap();
        let model = Assets::of(game.world()).add_mesh("ring", Mesh::torus(1.0, 0.3));
        let copy = |nth| {
            let place = grid(nth, 32, 8.0).with_scale(Vec3::splat(1.5 + spread * nth as f32));
            (Model::new(&model), Collider::auto(), place)
        };
        game.world_mut().spawn_batch((0..1000).map(copy));
        let seconds = time_frames(&mut game, 1);
        let (physics, above) = (Physics::of(game.world_mut()), vec3(-126.5, 5.0, -128.0));
        assert!((physics.cast_ray(above, Vec3::NEG_Y, 9.0, Filter::SOLIDS)).is_some());
        seconds
    };
    compare(7, || first_frame(0.001), || first_frame(0.0))
}

/// The frame that despawns a moving body with 100,000 colliders, against one with 10,000.
fn despawn_colliders() -> Figures {
    let despawn = |count: usize| {
        let mut game = App::new().headless().unwrap();
        let world = game.world_mut();
        let body = world.spawn((Body::kinematic(), Transform::IDENTITY));
        let part = |nth| (Collider::cuboid(1.0, 1.0, 1.0), grid(nth, 300, 2.0));
        for part in world.spawn_batch((0..count).map(part)) {
            world.set_parent(part, body).unwrap();
        }
        game.step(2).unwrap();
        timed(1, || {
            game.world_mut().despawn(body);
            game.step(1).unwrap();
        })
    };
    compare(3, || despawn(100_000), || despawn(10_000))
}
