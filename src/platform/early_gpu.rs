//! Opening the GPU while files load: each takes a good part of a second.

use std::thread::JoinHandle;

use safi_render::{Error, Gpu};

/// A GPU that may be opening on another thread.
#[derive(Default)]
pub(crate) struct EarlyGpu {
    opening: Option<JoinHandle<Result<Gpu, Error>>>,
    opened: Option<Result<Gpu, Error>>,
}

impl EarlyGpu {
    pub(crate) fn start(&mut self) {
        // Without this variable Mesa prints errors of its own, which would bury one about a bad
        // file or a missing display.
        let is_quiet = !cfg!(target_os = "linux") || std::env::var_os("XDG_RUNTIME_DIR").is_some();
        if self.opening.is_none() && is_quiet {
            let thread = std::thread::Builder::new().name("safi-gpu".into());
            self.opening = thread.spawn(Gpu::headless).ok();
        }
    }

    pub(crate) fn take(&mut self) -> Result<Gpu, Error> {
        let opened = self.opening.take().and_then(|thread| thread.join().ok());
        (opened.or(self.opened.take())).unwrap_or_else(|| match safi_host::IS_WEB {
            true => Err(Error::NoGpu(
                "in a browser only `App::run` can open one".into(),
            )),
            false => Gpu::headless(),
        })
    }

    #[cfg(target_family = "wasm")]
    pub(crate) async fn open_in_browser(&mut self) {
        self.opened = Some(Gpu::request(Gpu::new_instance(), None).await);
    }
}

impl Drop for EarlyGpu {
    /// A driver may crash if the process ends while it is starting.
    fn drop(&mut self) {
        drop(self.opening.take().map(JoinHandle::join));
    }
}
