//! The game that made the release's recordings. It must stay as it is, or they will differ.

use safi::prelude::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Health {
    pub(crate) points: i32,
    pub(crate) rival: Option<Entity>,
}

/// Named like one of Safi's internal components, as is [`Clock`].
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Identity(u32);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(name = "Clock")]
pub(crate) struct Score {
    pub(crate) contacts: u32,
    pub(crate) bonus: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct AddBall;

pub(crate) fn app(assets: &std::path::Path) -> App {
    App::new()
        .assets(assets)
        .scene("level.scene.json")
        .register::<Health>()
        .singleton(Score::default())
        .bind("move", Binding::wasd())
        .bind("jump", Key::Space)
        .add_plugin(|engine| {
            engine.on_edit("bonus", |world, data| {
                world.init_singleton::<Score>().bonus += data.parse::<u32>()?;
                Ok(())
            });
            Ok(())
        })
        .add_system(Phase::Startup, add_mesh)
        .add_system(Phase::FixedUpdate, (walk, drop_things, add_balls, count))
        .add_ui(|hud: &Hud<AddBall>| {
            hud.panel(Align2::LEFT_TOP, |ui| {
                if ui.button("Add a ball").clicked() {
                    hud.send(AddBall);
                }
            });
        })
}

fn add_mesh(mut commands: Commands) {
    let mesh = CustomMesh::new(Mesh::cuboid(Vec3::ONE));
    commands.spawn((mesh, Body::fixed(), Transform::at(-6.0, 0.5, 0.0)));
}

fn walk(actions: Actions, mut audio: Audio, mut characters: Query<&mut Character>) {
    for character in &mut characters {
        let way = actions.vector("move");
        character.walk(vec3(way.x, 0.0, -way.y) * 3.0);
        if actions.pressed("jump") {
            character.jump(4.0);
            audio.play("beep.wav");
        }
    }
}

/// Names a prefab and a model that the level does not, so both load in mid-run.
fn drop_things(mut commands: Commands, mut step: Local<u32>, rng: &mut Rng) {
    *step += 1;
    let place = Transform::at(rng.range(-2.0..2.0), 3.0, rng.range(-2.0..2.0));
    match *step {
        10 | 25 => _ = commands.spawn((Prefab::new("barrel.scene.json"), place)),
        15 | 40 => {
            let body = (Body::dynamic(), Collider::hull());
            commands.spawn((Model::new("gem.gltf"), Identity(*step), body, place));
        }
        _ => {}
    }
}

fn add_balls(mut commands: Commands, mut requests: EventReader<AddBall>) {
    for _ in requests.read() {
        let place = Transform::at(1.0, 2.0, 1.0);
        commands.spawn((Shape::sphere(0.3), Body::dynamic(), place));
    }
}

fn count(mut contacts: EventReader<Contact>, score: &mut Score) {
    score.contacts += contacts.read().count() as u32;
}
