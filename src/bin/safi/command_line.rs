//! What the program can be asked to do.

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use safi::RunOptions;

const EXAMPLES: &str = "\
Examples:
  safi                      open the demo; F1 plays and freezes it
  safi fox.glb              open a model
  safi fox.glb --headless --frames 1 --screenshot fox.png";

#[derive(Parser)]
#[command(
    name = "safi",
    version,
    args_conflicts_with_subcommands = true,
    after_help = EXAMPLES,
    styles = RunOptions::command().get_styles().clone()
)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) view: View,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Open a model or a scene in the editor (the default command)
    View(Box<View>),
    /// Describe a model: its triangles, size, animations and more
    Info {
        /// A .gltf or .glb file
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Start a game: a small playable one, with a scene, tests and a README
    New {
        /// A new or empty folder, which also names the game
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Make what a player gets, in `dist`: a zip with the assets, or a folder for a web host
    #[cfg(not(target_family = "wasm"))]
    Build(crate::build::Options),
    /// Carry the matches of hosts that cannot be reached, for any game
    #[cfg(not(target_family = "wasm"))]
    Relay {
        /// A port on loopback, or an address with a port
        address: String,
        /// Write the text that hosts give to --host, instead of printing it
        #[arg(long, value_name = "F", value_hint = ValueHint::FilePath)]
        invite: Option<PathBuf>,
    },
    /// Merge two versions of a scene by entity and field; it can be a git merge driver
    Merge {
        /// The scene that both started from
        #[arg(value_hint = ValueHint::FilePath)]
        base: PathBuf,
        /// Our version, which the result replaces
        #[arg(value_hint = ValueHint::FilePath)]
        ours: PathBuf,
        /// Their version
        #[arg(value_hint = ValueHint::FilePath)]
        theirs: PathBuf,
    },
    /// Print the JSON Schema of scene files
    Schema,
    /// Print a script that completes this program's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(about = env!("CARGO_PKG_DESCRIPTION"))]
pub(crate) struct View {
    /// A .gltf, .glb or .scene.json file; with none, the built-in demo
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) file: Option<PathBuf>,
    /// Show the model without the demo's ground and cube
    #[arg(long)]
    pub(crate) bare: bool,
    #[command(flatten)]
    pub(crate) options: RunOptions,
}
