//! `cargo xtask bench`: builds the benchmarks with optimisation and runs them.

use std::ffi::OsString;

use crate::{Result, shell};

pub(crate) fn run(arguments: &[OsString]) -> Result {
    if let [first, filter @ ..] = arguments
        && first == "--build"
    {
        return crate::bench_build::run(filter.first().and_then(|filter| filter.to_str()));
    }
    if arguments == ["--reload"] {
        return crate::bench_reload::run();
    }
    let mut arguments = arguments.to_vec();
    match arguments.iter().position(|word| word == "--models") {
        Some(at) if at + 1 == arguments.len() => Err("--models needs a folder".into()),
        Some(at) => {
            let models = arguments.remove(at + 1);
            arguments.remove(at);
            render(models, &arguments)
        }
        None => {
            let mut command = shell::cargo_in("bench/frame", "run");
            shell::run(command.args(["--release", "--"]).args(arguments))
        }
    }
}

/// These stand apart because they need a GPU, and Bevy's renderer is slow to build.
fn render(models: OsString, arguments: &[OsString]) -> Result {
    let target = shell::root().join("bench/render-peer/target");
    let mut build = shell::cargo_in("bench/render-peer", "build");
    shell::run(build.args(["--release", "--target-dir"]).arg(&target))?;
    let mut command = shell::cargo_in("bench/render", "run");
    command.args(["--release", "--"]);
    command.arg(target.join("release/render-peer")).arg(models);
    shell::run(command.arg(target.join("pictures")).args(arguments))
}
