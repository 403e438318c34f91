//! The `safi` program.

#[cfg(not(target_family = "wasm"))]
mod build;
mod command_line;
mod info;
mod merge;
mod new;
#[cfg(not(target_family = "wasm"))]
mod relay;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use command_line::{Command, CommandLine, View};

fn main() -> ExitCode {
    let line = CommandLine::parse_from(safi_host::command_line());
    let result = match line.command.unwrap_or(Command::View(Box::new(line.view))) {
        Command::View(view) => open(*view),
        Command::Info { file, json } => info::describe(&file, json).and_then(print),
        Command::New { folder } => new::create(&folder).and_then(print),
        #[cfg(not(target_family = "wasm"))]
        Command::Build(options) => build::run(options),
        #[cfg(not(target_family = "wasm"))]
        Command::Relay { address, invite } => relay::serve(&address, invite.as_deref()),
        Command::Merge { base, ours, theirs } => merge::merge(&base, &ours, &theirs),
        Command::Schema => print(safi::scene::SCENE_SCHEMA),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "safi", &mut script);
            print(script)
        }
    };
    result.map_or_else(|error| error.report(), |()| ExitCode::SUCCESS)
}

fn open(view: View) -> safi::Result<()> {
    let mut viewer = safi::Viewer::new().bare(view.bare);
    if let Some(file) = view.file {
        viewer = viewer.file(file);
    }
    viewer.run_with(view.options)
}

/// A reader that stops early, such as `head`, is not an error.
fn print(text: impl AsRef<[u8]>) -> safi::Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
