//! Opening the GPU, and hearing of its faults.

use std::sync::{Arc, Mutex, PoisonError};

use safi_host::IS_WEB;

use crate::Error;
use crate::error::one_line;

/// An open GPU. Clones share it.
///
/// wgpu's errors on this device never panic, whoever causes them: they wait for
/// [`check`](Self::check), which the renderer calls on every frame.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// Makes surfaces.
    pub instance: wgpu::Instance,
    /// The card.
    pub adapter: wgpu::Adapter,
    /// Makes resources, up to the card's own limits.
    pub device: wgpu::Device,
    /// Takes commands.
    pub queue: wgpu::Queue,
    fault: Fault,
}

#[derive(Clone, Debug, Default)]
struct Fault(Arc<Mutex<Option<Error>>>);

impl Fault {
    /// Keeps the first error, since later ones follow from it; a lost device outranks all.
    fn report(&self, error: Error) {
        let mut fault = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if fault.is_none() || matches!(error, Error::DeviceLost(_)) {
            *fault = Some(error);
        }
    }

    fn is_lost(&self) -> bool {
        let fault = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        matches!(*fault, Some(Error::DeviceLost(_)))
    }

    fn take(&self) -> Option<Error> {
        let mut fault = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match *fault {
            Some(Error::DeviceLost(_)) => fault.clone(),
            _ => fault.take(),
        }
    }
}

impl Gpu {
    /// The instance on which to make a window's surface before [`open`](Self::open).
    /// wgpu's environment variables, such as `WGPU_BACKEND` and `WGPU_VALIDATION`, apply.
    pub fn new_instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        // Checking indirect draws costs a compute pass, and only our own shader writes them.
        descriptor.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(descriptor.with_env())
    }

    /// Opens the fastest GPU, for drawing offscreen.
    pub fn headless() -> Result<Self, Error> {
        Self::open(Self::new_instance(), None)
    }

    /// Opens the fastest GPU that can show `surface`, if one is given.
    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Error> {
        pollster::block_on(Self::request(instance, surface))
    }

    /// The same without blocking, which a browser does not allow.
    pub async fn request(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, Error> {
        let adapter = (instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        }))
        .await
        .map_err(|_| {
            Error::NoGpu(match surface {
                _ if IS_WEB => "this browser has no WebGPU, or it is switched off".into(),
                Some(_) => "no Vulkan, Metal or DirectX 12 driver can draw to this window".into(),
                None => "no Vulkan, Metal or DirectX 12 driver was found".into(),
            })
        })?;
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor {
                label: Some("safi"),
                required_features: adapter.features()
                    & (crate::timer::FEATURES | crate::compressed::FEATURES),
                required_limits: adapter.limits(),
                // Blocks that hold a few frames of uploads, so that none is freed and made anew each frame.
                memory_hints: wgpu::MemoryHints::Manual {
                    suballocated_device_memory_block_size: 64 << 20..256 << 20,
                },
                ..Default::default()
            })
            .await
            .map_err(|error| {
                Error::NoGpu(one_line(format!("{}: {error}", adapter.get_info().name)))
            })?;

        let fault = Fault::default();
        let on_error = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.report(match error {
                wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
                other => Error::Refused(one_line(other)),
            });
        }));
        let on_loss = fault.clone();
        device.set_device_lost_callback(move |reason, message| {
            on_loss.report(Error::DeviceLost(match reason {
                wgpu::DeviceLostReason::Destroyed => "the device was destroyed".into(),
                wgpu::DeviceLostReason::Unknown => one_line(message),
            }));
        });
        Ok(Self {
            instance,
            adapter,
            device,
            queue,
            fault,
        })
    }

    /// The card's name, such as "NVIDIA GeForce RTX 4070".
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the CPU stands in for a card.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The first error since the last check, if any.
    pub fn check(&self) -> Result<(), Error> {
        let Some(error) = self.fault.take() else {
            return Ok(());
        };
        // A dying device refuses commands first, and tells of its loss only when it is polled.
        self.poll(None);
        Err(match self.fault.take() {
            Some(lost @ Error::DeviceLost(_)) => lost,
            _ => error,
        })
    }

    /// Runs `work`, and gives [`Error::DeviceLost`] if it panics because the device has gone. wgpu
    /// does that for a device that dies in the middle of a frame. Any other panic goes on.
    pub fn catch_loss<R>(&self, work: impl FnOnce() -> R) -> Result<R, Error> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
            self.poll(None);
            match self.fault.take() {
                Some(lost @ Error::DeviceLost(_)) => lost,
                _ => std::panic::resume_unwind(panic),
            }
        })
    }

    /// Blocks until a submission is done, or all of them.
    pub(crate) fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), Error> {
        self.check()?;
        self.poll(submission);
        self.check()
    }

    fn poll(&self, submission: Option<wgpu::SubmissionIndex>) {
        if self.fault.is_lost() {
            return;
        }
        let wait = wgpu::PollType::Wait {
            submission_index: submission,
            timeout: None,
        };
        // wgpu panics when the device is lost during a wait, rather than return an error.
        let poll = std::panic::AssertUnwindSafe(|| self.device.poll(wait));
        match std::panic::catch_unwind(poll) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => self.fault.report(Error::Refused(one_line(error))),
            Err(_) => self
                .fault
                .report(Error::DeviceLost("it stopped answering".into())),
        }
    }

    /// The most bytes that a shader can read from one buffer.
    pub(crate) fn max_storage_bytes(&self) -> u64 {
        let limits = self.device.limits();
        // Staying under 2 GiB keeps every offset within a shader's 32 bits.
        limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size)
            .min(1 << 31)
            & !255
    }
}

/// The error that a scope has caught. A browser answers later, so there it can only be logged.
pub(crate) fn caught(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    let error = scope.pop();
    #[cfg(target_family = "wasm")]
    {
        safi_host::page::spawn_local(async {
            if let Some(error) = error.await {
                tracing::error!("{}", one_line(error));
            }
        });
        None
    }
    #[cfg(not(target_family = "wasm"))]
    pollster::block_on(error)
}
