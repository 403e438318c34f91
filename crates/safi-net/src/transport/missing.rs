//! The real network in a build without it.

use super::Transport;
use crate::MatchError;
use crate::invite::{Endpoint, Secret};

pub(super) fn secret() -> Result<Secret, MatchError> {
    Err(MatchError::NoTransport)
}

pub(super) fn listen(_: &str, _: usize) -> Result<(Box<dyn Transport>, Endpoint), MatchError> {
    Err(MatchError::NoTransport)
}

pub(super) fn connect(_: &Endpoint) -> Result<Box<dyn Transport>, MatchError> {
    Err(MatchError::NoTransport)
}
