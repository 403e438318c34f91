//! `cargo xtask test`.

use std::ffi::OsString;

use crate::{Result, setup, shell};

pub(crate) fn run(arguments: &[OsString], ask: bool) -> Result {
    setup::run(ask)?;
    let everything = ["--workspace", "--no-fail-fast"];
    shell::run(shell::cargo("test").args(everything).args(arguments))
}
