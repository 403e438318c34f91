//! What stands for signals outside Unix: Ctrl+C on Windows, and nothing in a browser.

use safi_host::console;

/// Catches Ctrl+C for as long as it lives.
pub(crate) struct Signals(());

impl Signals {
    pub(crate) fn watch() -> std::io::Result<Self> {
        console::catch_interrupts(true);
        Ok(Self(()))
    }

    pub(crate) fn received(&self) -> bool {
        console::is_interrupted()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        console::catch_interrupts(false);
    }
}
