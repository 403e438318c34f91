//! One asset in the store.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use crate::history::{Outcome, Version, VersionLog};
use crate::loader::AnyAsset;
use crate::{AssetPath, LoadError, LoadProgress};

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) current: Option<Version>,
    /// Why the latest load failed. An earlier one may still be current.
    pub(crate) error: Option<LoadError>,
    pub(crate) is_error_logged: bool,
    /// The load under way, and the number that tells it from earlier ones.
    pub(crate) loading: Option<(u64, LoadProgress)>,
    /// The files whose change calls for a reload.
    pub(crate) files: BTreeSet<PathBuf>,
    pub(crate) dependencies: Vec<(TypeId, AssetPath)>,
    /// It came from code, so it could not be loaded again.
    pub(crate) added: bool,
    /// It has been asked for since the last sweep.
    pub(crate) wanted: bool,
    pub(crate) past: VersionLog,
}

impl Entry {
    pub(crate) fn added(asset: AnyAsset) -> Self {
        Self {
            current: Some(Version { asset, hash: 0 }),
            added: true,
            ..Self::default()
        }
    }

    /// The newest version, or why there is none.
    pub(crate) fn latest(&self) -> Poll<Outcome> {
        match (&self.current, &self.error) {
            (Some(version), _) => Poll::Ready(Ok(version.clone())),
            (None, Some(error)) if self.loading.is_none() => Poll::Ready(Err(error.clone())),
            _ => Poll::Pending,
        }
    }

    /// Notes a failed load. `warning` is the loader's, for an asset that has never loaded.
    pub(crate) fn fail(&mut self, error: LoadError, warning: Option<String>) {
        if self.error.as_ref() == Some(&error) {
            return;
        }
        let warning = self.current.as_ref().map(|_| error.to_string()).or(warning);
        if let Some(warning) = &warning {
            tracing::warn!("{warning}");
        }
        (self.error, self.is_error_logged) = (Some(error), warning.is_some());
    }

    /// Whether it has no answer, and none on the way.
    pub(crate) fn is_blank(&self) -> bool {
        self.current.is_none() && self.error.is_none() && self.loading.is_none()
    }

    pub(crate) fn is_in_use(&self) -> bool {
        let shared = (self.current.as_ref()).is_some_and(|now| Arc::strong_count(&now.asset) > 1);
        self.wanted || shared || self.added || self.loading.is_some()
    }

    /// A load under way may have read a file that has changed since.
    pub(crate) fn cancel(&mut self) {
        if let Some((_, progress)) = self.loading.take() {
            progress.cancel();
        }
    }
}
