//! `cargo xtask bench`: builds the benchmarks with optimisation and runs them.

use std::ffi::OsString;

use crate::{Result, shell};

pub(crate) fn run(arguments: &[OsString]) -> Result {
    let mut command = shell::cargo_in("bench/frame", "run");
    shell::run(command.args(["--release", "--"]).args(arguments))
}
