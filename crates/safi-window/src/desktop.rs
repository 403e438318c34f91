//! The connection to the desktop. winit allows a process only one, ever, so it outlives each
//! window and sorts events among them.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::error::{EventLoopError, OsError};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowAttributes, WindowId};

use crate::Error;
use crate::queues::{Event, Queues};

thread_local! {
    // Never dropped: the order of thread destructors would let it outlive the libraries it calls.
    static DESKTOP: ManuallyDrop<RefCell<Option<Desktop>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

struct Desktop {
    event_loop: EventLoop<()>,
    sorter: Sorter,
}

#[derive(Default)]
struct Sorter {
    queues: Queues,
    wanted: Option<WindowAttributes>,
    made: Option<Result<Window, OsError>>,
}

/// The sorter during one pump, with what to call if the process is ended in the middle of it.
struct Pump<'a>(&'a mut Sorter, &'a mut dyn FnMut());

pub(crate) fn open(attributes: WindowAttributes, wants_drops: bool) -> Result<Window, Error> {
    DESKTOP.with(|desktop| {
        if desktop.borrow().is_none() {
            desktop.replace(Some(Desktop::connect(wants_drops)?));
        }
        Ok(())
    })?;
    with_desktop(|desktop| {
        desktop.sorter.wanted = Some(attributes);
        let window = loop {
            desktop.pump(Duration::ZERO, &mut || {})?;
            if let Some(made) = desktop.sorter.made.take() {
                break made.map_err(|error| Error::Refused(cause(&error)))?;
            }
        };
        Ok(window)
    })
}

/// Moves a window's events into `events`, waiting up to `patience` if there are none.
pub(crate) fn take_events(
    window: WindowId,
    patience: Duration,
    events: &mut Vec<Event>,
    on_exit: &mut dyn FnMut(),
) -> Result<(), Error> {
    with_desktop(|desktop| {
        desktop.pump(patience, on_exit)?;
        desktop.sorter.queues.take(window, events);
        Ok(())
    })
}

pub(crate) fn forget(window: WindowId) {
    DESKTOP.with(|desktop| {
        if let Some(desktop) = &mut *desktop.borrow_mut() {
            desktop.sorter.queues.remove_window(window);
        }
    });
}

fn with_desktop<T>(work: impl FnOnce(&mut Desktop) -> Result<T, Error>) -> Result<T, Error> {
    DESKTOP.with(|desktop| match &mut *desktop.borrow_mut() {
        Some(desktop) => work(desktop),
        None => Err(Error::Disconnected),
    })
}

impl Desktop {
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn connect(wants_drops: bool) -> Result<Self, Error> {
        let mut builder = EventLoop::builder();
        #[cfg(target_os = "linux")]
        {
            // Checked first because even a failed attempt uses up winit's only one.
            let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
            let names = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"];
            if !names.into_iter().any(is_set) {
                let cause = "neither DISPLAY nor WAYLAND_DISPLAY is set";
                return Err(Error::NoDisplay(cause.into()));
            }
            if !cfg!(feature = "wayland") && !is_set("DISPLAY") {
                let cause = "DISPLAY is not set, and this build lacks Safi's `wayland` feature";
                return Err(Error::NoDisplay(cause.into()));
            }
            use winit::platform::x11::EventLoopBuilderExtX11;
            builder.with_any_thread(true);
            // winit hears of no dropped files on Wayland, but does through its X11 server.
            if wants_drops && is_set("DISPLAY") {
                builder.with_x11();
            }
        }
        #[cfg(windows)]
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
        // That menu's Quit would end the process without a question about unsaved work.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);

        // winit panics when a library that it loads is missing, or on macOS off the main thread.
        let build = std::panic::AssertUnwindSafe(|| builder.build());
        let event_loop = match std::panic::catch_unwind(build) {
            Ok(Ok(event_loop)) => event_loop,
            Ok(Err(EventLoopError::RecreationAttempt)) => {
                let cause = "only the first thread that tries can have windows";
                return Err(Error::Refused(cause.into()));
            }
            Ok(Err(error)) => return Err(Error::NoDisplay(cause(&error))),
            Err(_) => return Err(Error::Refused("the window system did not start".into())),
        };
        event_loop.set_control_flow(ControlFlow::Wait);
        Ok(Self {
            event_loop,
            sorter: Sorter::default(),
        })
    }

    fn pump(&mut self, patience: Duration, on_exit: &mut dyn FnMut()) -> Result<(), Error> {
        match self
            .event_loop
            .pump_app_events(Some(patience), &mut Pump(&mut self.sorter, on_exit))
        {
            PumpStatus::Continue => Ok(()),
            PumpStatus::Exit(_) => Err(Error::Disconnected),
        }
    }
}

/// winit's message without the place in its own source that it starts with.
fn cause(error: &dyn std::fmt::Display) -> String {
    let text = error.to_string();
    match text.strip_prefix("os error at ") {
        Some(rest) => rest
            .split_once(": ")
            .map_or(rest, |(_, cause)| cause)
            .into(),
        None => text,
    }
}

impl ApplicationHandler for Pump<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(attributes) = self.0.wanted.take() {
            let made = event_loop.create_window(attributes);
            if let Ok(window) = &made {
                self.0.queues.add_window(window.id());
            }
            self.0.made = Some(made);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.0.queues.push_window_event(window, event);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.0.queues.push_device_event(&event);
    }

    /// macOS ends the process straight after this, when the user quits from the Dock or logs out.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        (self.1)();
    }
}
