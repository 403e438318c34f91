//! What each set of Cargo features builds.

use std::process::Command;

use crate::support::succeeded;

fn crates_with(features: &str) -> Vec<String> {
    let tree =
        "tree --offline --package safi --edges normal,build --prefix none --no-default-features";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(tree.split(' ')).args(["--features", features]);
    // Unifying features across the workspace would answer for every package at once.
    cargo.env_remove("CARGO_RESOLVER_FEATURE_UNIFICATION");
    let tree = succeeded(
        cargo
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output()
            .unwrap(),
    );
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    names.map(String::from).collect()
}

#[test]
fn with_no_features_there_is_no_gpu_window_ui_or_sound() {
    let (bare, game) = (crates_with(""), crates_with("game"));
    for name in ["wgpu", "winit", "egui", "kira", "cpal", "gilrs", "rapier3d"].map(String::from) {
        assert!(game.contains(&name) && !bare.contains(&name), "{name}");
    }
}

#[test]
fn a_shipped_game_has_no_editor() {
    let (game, editor) = (crates_with("game"), crates_with("editor"));
    for name in ["safi-editor", "egui_dock", "egui-winit", "notify"].map(String::from) {
        assert!(editor.contains(&name) && !game.contains(&name), "{name}");
    }
}

#[test]
fn a_window_alone_needs_no_ui_decoders_wayland_or_gamepads() {
    let (window, game) = (crates_with("window"), crates_with("game"));
    for name in ["egui", "image", "wayland-client", "gilrs"].map(String::from) {
        assert!(game.contains(&name) && !window.contains(&name), "{name}");
    }
}
