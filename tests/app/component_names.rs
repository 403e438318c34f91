//! Components keep their names and their order wherever their types are declared.

use safi::ecs::{Checksum, ComponentType};
use safi::prelude::*;

#[test]
fn every_built_in_component_is_pinned_to_a_path_of_its_own() {
    let mut game = App::new().mode(Mode::Play).headless().unwrap();
    let scene = r#"{"version": 1, "entities": [{"id": "a", "components": {"Shape": {}}}]}"#;
    let scene = safi::scene::Scene::parse(scene, "a.scene.json").unwrap();
    scene.open(game.world_mut()).unwrap();
    game.engine_mut().set_presenting(true);
    game.step(2).unwrap();

    let mut paths = Vec::new();
    for known in game.world().component_types() {
        let name = known.name();
        let path = known
            .pinned_path()
            .unwrap_or_else(|| panic!("`{name}` needs #[component(path = \"…\")]"));
        assert!(!paths.contains(&path), "two components are `{path}`");
        if known.is_internal() {
            assert!(path.starts_with("safi::"), "`{name}` does not give way");
        }
        paths.push(path);
    }
    assert!(paths.contains(&"safi_assets::color::Color") && paths.contains(&"safi::Identity"));
}

mod before {
    use super::*;

    #[derive(Component, Clone, Serialize, Deserialize)]
    pub(super) struct Color(pub(super) u8);
}

mod z_after {
    use super::*;

    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(path = "app::component_names::before::Color")]
    pub(super) struct Tint(pub(super) u8);
}

/// The name that a game's own `Color` gets beside Safi's, and the checksum of a world with both.
fn beside_the_built_in_color<T: Component>(value: T) -> (String, Checksum) {
    let mut world = World::new();
    world.spawn(Color::ORANGE);
    world.spawn(value);
    (world.register::<T>().name().to_owned(), world.checksum())
}

#[test]
fn a_moved_and_renamed_type_keeps_its_name_and_checksum() {
    let before = beside_the_built_in_color(before::Color(3));
    assert_eq!(before.0, "app::component_names::before::Color");
    assert_eq!(beside_the_built_in_color(z_after::Tint(3)), before);
}

#[test]
fn the_pinned_path_orders_types_of_one_name() {
    #[derive(Component, Clone)]
    #[component(path = "zoo::Tag")]
    struct A;
    #[derive(Component, Clone)]
    #[component(path = "aviary::Tag")]
    struct B;

    let mut world = World::new();
    let (a, b) = (world.spawn(A), world.spawn(B));
    assert_eq!(world.read::<Entity>().iter().collect::<Vec<_>>(), [b, a]);
    let names: Vec<_> = world.component_types().map(ComponentType::name).collect();
    assert_eq!(names, ["Tag", "aviary::Tag"]);
}

#[test]
fn a_generic_type_has_its_arguments_after_the_pinned_path() {
    #[derive(Component, Clone)]
    #[component(path = "game::Stock")]
    struct Pile<T: Clone + Send + Sync + 'static>(T);

    let mut world = World::new();
    let known = world.register::<Pile<u8>>();
    assert_eq!(known.name(), "Stock<u8>");
    assert_eq!(known.pinned_path(), Some("game::Stock<u8>"));
}
