//! What each set of Cargo features builds.

use std::process::Command;

use crate::support::succeeded;

fn crates_with(features: &str) -> Vec<String> {
    crates_under("safi", features)
}

fn crates_under(package: &str, features: &str) -> Vec<String> {
    let tree = "tree --offline --edges normal,build --prefix none --no-default-features";
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(tree.split(' '))
        .args(["--package", package, "--features", features]);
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
fn animation_graphs_and_matches_are_built_only_on_request() {
    let (small, game) = (crates_with("window,physics"), crates_with("game"));
    for name in ["safi-animation", "safi-net"].map(String::from) {
        assert!(game.contains(&name) && !small.contains(&name), "{name}");
    }
}

#[test]
fn only_net_builds_the_transport_and_a_dedicated_host_needs_no_gpu() {
    let (host, usual) = (
        crates_with("net,ui,navigation,gltf"),
        crates_with("game,editor"),
    );
    for name in ["quinn", "rustls", "tokio"].map(String::from) {
        assert!(host.contains(&name) && !usual.contains(&name), "{name}");
    }
    assert!(!host.contains(&"wgpu".into()) && !host.contains(&"winit".into()));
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

#[test]
fn the_renderer_and_the_model_reader_do_not_link_flecs() {
    let flecs = String::from("flecs_ecs_sys");
    assert!(crates_with("").contains(&flecs));
    for (package, features) in [("safi-render", "egui"), ("safi-model", "compression")] {
        let crates = crates_under(package, features);
        assert!(
            crates.contains(&package.into()) && !crates.contains(&flecs),
            "{package}"
        );
    }
}
