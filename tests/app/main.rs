//! The `safi` crate and program, used from outside.
#![cfg(feature = "editor")]

mod architecture;
#[cfg(target_os = "linux")]
mod building;
mod characters;
mod compile_errors;
mod component_names;
#[cfg(target_os = "linux")]
mod desktop;
mod features;
mod fonts;
mod history_budget;
mod incremental;
mod inquiry;
#[cfg(target_os = "linux")]
mod level;
#[cfg(target_os = "linux")]
mod live;
mod manual;
mod memory_files;
mod new_game;
mod online;
#[cfg(target_os = "linux")]
mod outputs;
mod particles;
mod plugins;
mod prefab_reloads;
mod program;
mod release;
mod reload;
mod render_passes;
mod replay;
mod rewind;
mod runner;
mod saves;
mod scenes;
mod simulation_version;
mod starter;
mod store;
mod support;
mod viewer;
#[cfg(target_os = "linux")]
mod window;
