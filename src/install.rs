//! What every app has before its own systems.

use safi_core::Engine;

use crate::Result;

pub(crate) fn install(_engine: &mut Engine) -> Result<()> {
    Ok(())
}
