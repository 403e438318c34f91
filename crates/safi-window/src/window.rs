//! The window.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use safi_core::glam::{UVec2, Vec2};
use safi_core::{InputEvent, Key};
use safi_host::IS_WEB;
use safi_host::time::Instant;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::window::Fullscreen;

use crate::cursor::Cursor;
use crate::desktop;
#[cfg(feature = "gamepad")]
use crate::gamepads::Gamepads;
use crate::queues::Event;
use crate::touch::Finger;
use crate::{Error, translate};

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// How long the desktop gets to ask for the next picture before the window counts as hidden.
const REDRAW_PATIENCE: Duration = Duration::from_millis(40);

/// The desktop has held the program up if it takes this much longer than it was allowed.
const STALL: Duration = Duration::from_millis(100);

/// What happened since the last [`Window::poll`].
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Events {
    /// Keys, the mouse and gamepads, in order. Positions are in points from the window's corner.
    pub input: Vec<InputEvent>,
    /// The characters that were typed.
    pub text: String,
    /// Keys that were used, each with the character that it types in the current layout.
    pub markings: Vec<(Key, char)>,
    /// The last file that was dropped on the window.
    pub dropped: Option<PathBuf>,
    /// The user pressed the close button.
    pub close_requested: bool,
    /// The window is gone, so there is no asking the user anything.
    pub destroyed: bool,
    /// The program was held up, as it is on Windows while the title bar is dragged, and in a hidden
    /// tab. That time is no part of a frame.
    pub stalled: bool,
}

impl Events {
    /// Adds what happened later.
    pub fn append(&mut self, later: Self) {
        self.input.extend(later.input);
        self.text += &later.text;
        self.markings.extend(later.markings);
        self.dropped = later.dropped.or(self.dropped.take());
        self.close_requested |= later.close_requested;
        self.destroyed |= later.destroyed;
        self.stalled |= later.stalled;
    }
}

/// A window on the desktop, with the devices that act on it.
pub struct Window {
    // Before the window, whose connection its clipboard borrows.
    #[cfg(feature = "egui")]
    ui: Option<egui_winit::State>,
    window: Arc<winit::window::Window>,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    cursor: Cursor,
    finger: Finger,
    stalled: bool,
    modifiers: winit::keyboard::ModifiersState,
    pending: Vec<Event>,
    title: String,
    size: UVec2,
    focused: bool,
    occluded: bool,
    destroyed: bool,
    fullscreen: bool,
    redraw: Redraw,
}

/// Wayland never says that a window is hidden: it just stops asking for pictures, and blocks a
/// program that draws one all the same.
#[derive(Clone, Copy, PartialEq)]
enum Redraw {
    Asked,
    Expected,
    Overdue,
}

impl Window {
    /// Opens a window of these `pixels`, or else `points`, or else 1280×720 points. One that
    /// `wants_drops` of files prefers X11 to Wayland, if it is the first.
    pub fn open(
        title: &str,
        pixels: Option<UVec2>,
        points: Option<UVec2>,
        wants_drops: bool,
    ) -> Result<Self, Error> {
        let size: Size = match (pixels, points) {
            (Some(size), _) => PhysicalSize::new(size.x, size.y).into(),
            (None, Some(size)) => LogicalSize::new(size.x, size.y).into(),
            (None, None) => DEFAULT_SIZE.into(),
        };
        let attributes = winit::window::Window::default_attributes()
            .with_title(printable(title))
            .with_inner_size(size);
        let window = Arc::new(desktop::open(attributes, wants_drops)?);
        let size = window.inner_size();
        Ok(Self {
            #[cfg(feature = "egui")]
            ui: None,
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(),
            cursor: Cursor::default(),
            finger: Finger::default(),
            stalled: false,
            modifiers: Default::default(),
            pending: Vec::new(),
            title: title.into(),
            size: UVec2::new(size.width, size.height),
            focused: window.has_focus(),
            occluded: false,
            destroyed: false,
            fullscreen: false,
            redraw: Redraw::Asked,
            window,
        })
    }

    /// The handle from which to make a GPU surface.
    pub fn handle(&self) -> Arc<winit::window::Window> {
        self.window.clone()
    }

    /// Takes what has happened since the last call. It calls `on_exit` if the system ends the process
    /// meanwhile.
    pub fn poll(&mut self, on_exit: &mut dyn FnMut()) -> Result<Events, Error> {
        self.pump(Duration::ZERO, on_exit)?;
        let start = Instant::now();
        while self.redraw == Redraw::Expected {
            match REDRAW_PATIENCE.checked_sub(start.elapsed()) {
                Some(patience) => self.pump(patience, on_exit)?,
                None => self.redraw = Redraw::Overdue,
            }
        }
        let mut events = Events {
            stalled: std::mem::take(&mut self.stalled),
            ..Events::default()
        };
        let mut pending = std::mem::take(&mut self.pending);
        for event in pending.drain(..) {
            match event {
                Event::Window(event) => self.on_window_event(event, &mut events),
                Event::MouseMotion(x, y) => self.on_mouse_motion(x, y, &mut events),
            }
        }
        self.pending = pending;
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(self.focused, &mut events.input);
        Ok(events)
    }

    /// Sleeps for `time`, or until the user does something to the window.
    pub fn idle(&mut self, time: Duration, on_exit: &mut dyn FnMut()) -> Result<(), Error> {
        let start = Instant::now();
        let is_for_window = |event: &Event| matches!(event, Event::Window(_));
        while !self.pending.iter().any(is_for_window)
            && let Some(patience) = time.checked_sub(start.elapsed())
        {
            self.pump(patience, on_exit)?;
        }
        Ok(())
    }

    /// Call it in each frame, or gamepads stay silent. It numbers them from this player on,
    /// and shakes them as [`Rumble::take`](safi_core::Rumble::take) says.
    #[cfg_attr(
        not(feature = "gamepad"),
        expect(unused_variables, reason = "there are no gamepads")
    )]
    pub fn steer_gamepads(
        &mut self,
        first_player: u8,
        rumble: impl Iterator<Item = (u8, f32, f32)>,
    ) {
        #[cfg(feature = "gamepad")]
        {
            self.gamepads.first_player = Some(first_player);
            rumble.for_each(|(player, strength, seconds)| {
                self.gamepads.rumble(player, strength, seconds)
            });
        }
    }

    /// Call just before presenting a picture.
    pub fn before_present(&self) {
        self.window.pre_present_notify();
    }

    /// Call after a picture was presented.
    pub fn after_present(&mut self) {
        if !IS_WEB {
            self.window.request_redraw();
            self.redraw = Redraw::Expected;
        }
    }

    /// The size of the inside, in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Pixels to one point: 2 on most HiDPI screens.
    pub fn scale(&self) -> f32 {
        self.window.scale_factor() as f32
    }

    /// Whether a picture would be seen: the window is not hidden, minimised or of no size.
    pub fn is_visible(&self) -> bool {
        !(self.occluded || self.destroyed)
            && self.redraw == Redraw::Asked
            && self.size.min_element() > 0
            && self.window.is_minimized() != Some(true)
    }

    /// Whether keys go to this window.
    pub fn is_focused(&self) -> bool {
        self.focused
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) {
        if self.title != title && !self.destroyed {
            self.window.set_title(&printable(title));
            #[cfg(target_family = "wasm")]
            safi_host::page::set_title(title);
            self.title = title.into();
        }
    }

    /// Fills the monitor that the window is on, or goes back.
    pub fn set_fullscreen(&mut self, on: bool) {
        if std::mem::replace(&mut self.fullscreen, on) != on && !self.destroyed {
            let mode = on.then_some(Fullscreen::Borderless(None));
            self.window.set_fullscreen(mode);
        }
    }

    /// Whether it fills its monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Hides the cursor and keeps it in the window while that has the focus. Call it every frame.
    pub fn set_cursor_captured(&mut self, on: bool) {
        if !self.destroyed {
            self.cursor.set_captured(&self.window, on && self.focused);
        }
    }

    /// Whether the cursor is captured now.
    pub fn is_cursor_captured(&self) -> bool {
        self.cursor.is_captured()
    }

    /// Feeds this window's events to an egui context from now on.
    #[cfg(feature = "egui")]
    pub fn attach_ui(&mut self, context: &egui::Context, max_texture_side: usize) {
        self.ui = Some(egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &self.window,
            Some(self.scale()),
            self.window.theme(),
            Some(max_texture_side),
        ));
    }

    /// The input for the attached context's next pass.
    #[cfg(feature = "egui")]
    pub fn take_ui_input(&mut self) -> egui::RawInput {
        match &mut self.ui {
            Some(ui) => ui.take_egui_input(&self.window),
            None => egui::RawInput::default(),
        }
    }

    /// Does what a pass asked for: the cursor's shape, the clipboard, text entry.
    #[cfg(feature = "egui")]
    pub fn apply_ui_output(&mut self, mut output: egui::PlatformOutput) {
        if self.cursor.is_captured() {
            output.cursor_icon = egui::CursorIcon::None;
        }
        if let Some(ui) = &mut self.ui {
            ui.handle_platform_output(&self.window, output);
        }
    }

    fn pump(&mut self, patience: Duration, on_exit: &mut dyn FnMut()) -> Result<(), Error> {
        let start = Instant::now();
        desktop::take_events(self.window.id(), patience, &mut self.pending, on_exit)?;
        // Linux never holds it up, so there a delay is the machine's load.
        self.stalled |= !cfg!(target_os = "linux") && start.elapsed() > patience + STALL;
        self.pending.retain(|event| {
            let is_redraw = matches!(event, Event::Window(WindowEvent::RedrawRequested));
            if is_redraw {
                self.redraw = Redraw::Asked;
            }
            !is_redraw
        });
        Ok(())
    }

    fn on_window_event(&mut self, event: WindowEvent, events: &mut Events) {
        // A captured cursor is nowhere, though X11 goes on moving it.
        if self.cursor.is_captured() && matches!(event, WindowEvent::CursorMoved { .. }) {
            return;
        }
        #[cfg(feature = "egui")]
        if let Some(ui) = &mut self.ui {
            let _ = ui.on_window_event(&self.window, &event);
        }
        events
            .input
            .extend(translate::window_event(&event, self.scale()));
        let marking = translate::marking(&event);
        events.markings.extend(marking);
        // It stands in for the menu's Quit.
        events.close_requested |= cfg!(target_os = "macos")
            && self.modifiers.super_key()
            && matches!(marking, Some((_, 'q')));
        // A shortcut such as Ctrl+V types nothing. Ctrl with Alt is AltGr, which does.
        let keys = self.modifiers;
        if !(keys.super_key() || keys.control_key() && !keys.alt_key()) {
            events.text.extend(translate::text(&event));
        }
        match event {
            WindowEvent::Resized(size) => self.size = UVec2::new(size.width, size.height),
            WindowEvent::Focused(focused) => self.focused = focused,
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                events.stalled |= IS_WEB;
            }
            WindowEvent::ModifiersChanged(keys) => self.modifiers = keys.state(),
            WindowEvent::Touch(touch) => {
                let at = Vec2::new(touch.location.x as f32, touch.location.y as f32) / self.scale();
                (self.finger).follow(touch.id, touch.phase, at, &mut events.input);
            }
            WindowEvent::CursorMoved { position, .. } => self.cursor.moved(position),
            WindowEvent::DroppedFile(path) => events.dropped = Some(path),
            WindowEvent::CloseRequested => events.close_requested = true,
            WindowEvent::Destroyed => (self.destroyed, events.destroyed) = (true, true),
            _ => {}
        }
    }

    fn on_mouse_motion(&mut self, x: f64, y: f64, events: &mut Events) {
        if self.cursor.is_echo((x, y)) || !self.focused {
            return;
        }
        #[cfg(feature = "egui")]
        if let Some(ui) = &mut self.ui {
            ui.on_mouse_motion((x, y));
        }
        let motion = Vec2::new(x as f32, y as f32);
        // A gaming mouse reports thousands of times a second, and each event would be recorded.
        match events.input.last_mut() {
            Some(InputEvent::MouseMotion(total)) => *total += motion,
            _ => events.input.push(InputEvent::MouseMotion(motion)),
        }
    }
}

/// winit panics at a NUL in a title.
fn printable(title: &str) -> String {
    title.replace(char::is_control, " ")
}

impl Drop for Window {
    fn drop(&mut self) {
        desktop::forget(self.window.id());
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Window");
        fields.field("title", &self.title).field("size", &self.size);
        fields.finish_non_exhaustive()
    }
}
