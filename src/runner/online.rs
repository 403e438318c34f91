//! The runner's side of online play.

use safi_net::{MatchOptions, Network, Online, Request};

use super::Runner;
use crate::{App, Result};

impl App {
    /// The game's own version. Only builds with the same one can play a match together, so change
    /// it with each release, or whenever gameplay changes.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.settings.version = version.into();
        self
    }

    /// The network for its matches, in place of the real one.
    pub fn network(mut self, network: &Network) -> Self {
        self.settings.network = network.clone();
        self
    }
}

impl Runner {
    /// Hosts a match now, as [`Online::host`] does after a frame.
    ///
    /// ```
    /// use safi::online::Network;
    /// use safi::prelude::*;
    ///
    /// let network = Network::in_memory();
    /// let mut host = App::new().network(&network).headless()?;
    /// let mut client = App::new().network(&network.another_machine()).headless()?;
    /// host.host("0", MatchOptions::named("Ada"))?;
    /// client.join(host.online().invite().unwrap(), MatchOptions::named("Bo"))?;
    /// for _ in 0..60 {
    ///     host.step(1)?;
    ///     client.step(1)?;
    /// }
    /// assert_eq!(client.world().singleton::<Roster>().unwrap().name(1), Some("Bo"));
    /// # Ok::<(), safi::Error>(())
    /// ```
    pub fn host(&mut self, address: &str, options: MatchOptions) -> Result<&mut Self> {
        self.begin_match(Request::Host(address.to_owned(), options))
    }

    /// Starts to join a match now, as [`Online::join`] does after a frame.
    pub fn join(&mut self, invite: &str, options: MatchOptions) -> Result<&mut Self> {
        self.begin_match(Request::Join(invite.to_owned(), options))
    }

    /// The first frame sets the game up, so it runs now if it has not yet.
    fn begin_match(&mut self, request: Request) -> Result<&mut Self> {
        if self.game.frames_run == 0 {
            self.tick()?;
        }
        self.game.timeline.branch()?;
        self.game.request(request)?;
        Ok(self)
    }

    /// How the match is going, and the way to leave it or to chat.
    pub fn online(&self) -> &Online {
        Online::of(self.world())
    }
}
