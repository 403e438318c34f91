//! The game that `safi new` makes, compiled here with its own tests and with what the tutorial adds.

#[path = "../../template/src/game.rs"]
mod game;
mod guard;
mod recorded;
#[path = "../../template/src/tests.rs"]
mod tests;

fn app() -> safi::App {
    guard::add_to(game::app()).assets(concat!(env!("CARGO_MANIFEST_DIR"), "/template/assets"))
}

#[test]
fn the_tutorial_shows_the_code_that_is_compiled_here() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let compiled = words(concat!(
        include_str!("../../template/src/game.rs"),
        include_str!("../../template/src/tests.rs"),
        include_str!("starter/guard.rs"),
        include_str!("starter.rs"),
    ));
    let blocks: Vec<_> = include_str!("../../docs/tutorial.md")
        .split("```rust")
        .skip(1)
        .collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (code, _) = block.split_once("```").unwrap();
        assert!(compiled.contains(&words(code)), "{code}");
    }
}

#[test]
fn saving_the_starters_level_changes_no_line() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/template/assets/level.scene.json"
    );
    let saved = safi::scene::scene_text(app().headless().unwrap().world(), path).unwrap();
    assert!(saved == std::fs::read_to_string(path).unwrap());
}
