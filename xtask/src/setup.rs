//! `cargo xtask setup`.

use crate::{Result, packages};

pub(crate) fn run(ask: bool) -> Result {
    packages::ensure(&[packages::BUILD, packages::RUN, packages::TEST], ask)
}
