//! Why there is no match.

/// Why a match could not begin, or has ended badly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// The text is no invite.
    #[error("this is not an invite: {0}")]
    BadInvite(&'static str),
    /// This machine cannot listen at the address.
    #[error("cannot listen at {address}: {cause}")]
    #[non_exhaustive]
    Listen {
        /// As given.
        address: String,
        /// Why not.
        cause: String,
    },
    /// The other machine cannot be reached, has refused this one, or has dropped it.
    #[error("{0}")]
    Connection(String),
    /// The build cannot use the real network.
    #[error("online play needs Safi's `net` feature, which this build lacks")]
    NoTransport,
    /// The game cannot be saved or loaded, and so cannot be sent.
    #[error(transparent)]
    Engine(#[from] safi_core::Error),
}
