//! Opening the GPU while files load: each takes a good part of a second.

use std::thread::JoinHandle;

use safi_render::{Error, Gpu};

/// A GPU that may be opening on another thread.
#[derive(Default)]
pub(crate) struct EarlyGpu(Option<JoinHandle<Result<Gpu, Error>>>);

impl EarlyGpu {
    pub(crate) fn start(&mut self) {
        if self.0.is_none() {
            let thread = std::thread::Builder::new().name("safi-gpu".into());
            self.0 = thread.spawn(Gpu::headless).ok();
        }
    }

    pub(super) fn take(&mut self) -> Result<Gpu, Error> {
        let opened = self.0.take().and_then(|thread| thread.join().ok());
        opened.unwrap_or_else(Gpu::headless)
    }
}

impl Drop for EarlyGpu {
    /// A driver may crash if the process ends while it is starting.
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}
