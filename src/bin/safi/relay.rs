//! `safi relay`.

use std::path::Path;
use std::time::{Duration, Instant};

use safi::online::{Network, Relay};

/// It adds half of this to a packet's way, on average, and lets packets be handled in batches.
const REST: Duration = Duration::from_millis(1);

pub(crate) fn serve(address: &str, file: Option<&Path>) -> safi::Result<()> {
    safi::start_logging();
    let mut relay = Relay::open(&Network::default(), address)?;
    match file {
        Some(path) => {
            let written =
                safi_host::fs::write_private(path, format!("{}\n", relay.address()).as_bytes());
            let path = path.to_owned();
            written.map_err(|cause| safi::Error::Write { path, cause })?;
        }
        None => println!("{}", relay.address()),
    }
    tracing::info!("relaying; hosts give that address to --host");
    let (mut last, mut matches) = (Instant::now(), 0);
    loop {
        std::thread::sleep(REST);
        let now = Instant::now();
        relay.tick(now - std::mem::replace(&mut last, now));
        if std::mem::replace(&mut matches, relay.matches()) != matches {
            tracing::info!("matches: {matches}");
        }
    }
}
