//! The connection to a web page, in place of the desktop. The window is a canvas that fills the page.

use std::cell::RefCell;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes, WindowId};

use crate::Error;
use crate::queues::{Event, Queues};

thread_local! {
    static QUEUES: RefCell<Queues> = RefCell::default();
}

pub(crate) fn open(mut attributes: WindowAttributes, _: bool) -> Result<Window, Error> {
    let refused = |error: &dyn std::fmt::Display| Error::Refused(error.to_string());
    safi_host::page::set_title(&attributes.title);
    // The page's style sheet sizes it.
    attributes.inner_size = None;
    let event_loop = EventLoop::new().map_err(|error| refused(&error))?;
    // The other way gives the window only in a later callback.
    #[expect(deprecated)]
    let window = event_loop.create_window(attributes.with_append(true));
    let window = window.map_err(|error| refused(&error))?;
    QUEUES.with_borrow_mut(|queues| queues.add_window(window.id()));
    event_loop.spawn_app(Listener);
    window.focus_window();
    Ok(window)
}

/// Moves a window's events into `events`. It never waits.
pub(crate) fn take_events(
    window: WindowId,
    _: Duration,
    events: &mut Vec<Event>,
    _: &mut dyn FnMut(),
) -> Result<(), Error> {
    QUEUES.with_borrow_mut(|queues| queues.take(window, events));
    let dropped = safi_host::page::take_dropped();
    events.extend(dropped.map(|path| Event::Window(WindowEvent::DroppedFile(path.into()))));
    Ok(())
}

pub(crate) fn forget(window: WindowId) {
    QUEUES.with_borrow_mut(|queues| queues.remove_window(window));
}

struct Listener;

impl ApplicationHandler for Listener {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        QUEUES.with_borrow_mut(|queues| queues.push_window_event(window, event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        QUEUES.with_borrow_mut(|queues| queues.push_device_event(&event));
    }
}
