//! Tells the asset store which frame is being run, so that a seek gets the assets of that moment.

use safi_core::Engine;
use safi_store::driver::{self, Moment};

#[derive(Default)]
pub(super) struct AssetVersions {
    /// Whether the store is keeping them.
    kept: bool,
}

impl AssetVersions {
    /// Before a frame runs for the first time, and after one that has begun a history.
    pub(super) fn live(&mut self, engine: &Engine, frame: u64) {
        self.kept = true;
        set(engine, Some(Moment::Live(frame)));
    }

    /// Before a frame runs again, and when a seek has reached it.
    pub(super) fn past(engine: &Engine, frame: u64) {
        set(engine, Some(Moment::Past(frame)));
    }

    pub(super) fn forget(&mut self, engine: &Engine) {
        if std::mem::take(&mut self.kept) {
            set(engine, None);
        }
    }
}

fn set(engine: &Engine, moment: Option<Moment>) {
    if let Some(store) = engine.world().singleton() {
        driver::set_moment(store, moment);
    }
}
