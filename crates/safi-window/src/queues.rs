//! winit's events, held for each window until its next frame.

use std::collections::HashMap;

use winit::event::{DeviceEvent, WindowEvent};
use winit::window::WindowId;

pub(crate) enum Event {
    Window(WindowEvent),
    /// The mouse's own movement, which goes on where the cursor stops.
    MouseMotion(f64, f64),
}

#[derive(Default)]
pub(crate) struct Queues(HashMap<WindowId, Vec<Event>>);

impl Queues {
    pub(crate) fn add_window(&mut self, window: WindowId) {
        self.0.insert(window, Vec::new());
    }

    pub(crate) fn remove_window(&mut self, window: WindowId) {
        self.0.remove(&window);
    }

    pub(crate) fn push_window_event(&mut self, window: WindowId, event: WindowEvent) {
        if let Some(queue) = self.0.get_mut(&window) {
            queue.push(Event::Window(event));
        }
    }

    pub(crate) fn push_device_event(&mut self, event: &DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = *event {
            (self.0.values_mut()).for_each(|queue| queue.push(Event::MouseMotion(x, y)));
        }
    }

    pub(crate) fn take(&mut self, window: WindowId, events: &mut Vec<Event>) {
        events.append(self.0.entry(window).or_default());
    }
}
