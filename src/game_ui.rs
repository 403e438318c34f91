//! The game's HUD and menus in the loop.

use safi_core::glam::Vec2;
use safi_core::{Edit, Engine, Frame, InputEvent, Mode};
use safi_ui::{Hud, Interface, Message};

use crate::{App, Result, Runner};

pub(crate) struct GameUi {
    interface: Interface,
    /// The picture's size in points, as the game was last told.
    size: Vec2,
    pixels_per_point: f32,
    /// In the editor a UI that fails pauses the game, instead of ending the run.
    forgiving: bool,
    /// It has failed, and waits for Play to try again.
    halted: bool,
}

impl GameUi {
    pub(crate) fn new(forgiving: bool) -> Self {
        Self {
            interface: Interface::new(),
            size: Vec2::ZERO,
            pixels_per_point: 1.0,
            forgiving,
            halted: false,
        }
    }

    /// Removes from a frame the input that the UI takes.
    pub(crate) fn take_input(&mut self, frame: &mut Frame) {
        for event in &frame.input {
            if let InputEvent::ViewSize(size) = event {
                self.size = *size;
            }
        }
        if !self.halted {
            self.interface.take_input(&mut frame.input);
        }
    }

    #[cfg(feature = "window")]
    pub(crate) fn follow_window(&mut self, typed: &str, pixels_per_point: f32) {
        self.interface.type_text(typed);
        self.pixels_per_point = pixels_per_point;
    }

    #[cfg(feature = "window")]
    pub(crate) fn wants_cursor(&self) -> bool {
        self.interface.wants_cursor()
    }

    /// Paints on the canvas that has had every earlier picture.
    #[cfg(feature = "window")]
    pub(crate) fn paint(&mut self, canvas: &mut safi_render::Canvas) {
        set_hud(canvas, self.interface.paint());
    }

    /// Paints on a new canvas.
    #[cfg(feature = "window")]
    pub(crate) fn paint_once(&self, canvas: &mut safi_render::Canvas) {
        set_hud(canvas, self.interface.paint_once());
    }

    /// Runs after the tick, and puts what the player did into the next frame.
    pub(crate) fn run(&mut self, engine: &Engine, next: &mut Frame) -> Result<()> {
        self.halted &= engine.mode() == Mode::Paused;
        if self.halted {
            return Ok(());
        }
        self.interface.set_mode_keys(engine.has_mode_keys());
        match self.interface.run(
            engine.world(),
            self.size,
            self.pixels_per_point,
            next.dt.as_secs_f64(),
        ) {
            Ok(edits) => next.edits.extend(edits),
            Err(error) if self.forgiving => {
                tracing::error!("{error}");
                next.edits.push(Edit::SetMode(Mode::Paused));
                self.halted = true;
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

#[cfg(feature = "window")]
fn set_hud(canvas: &mut safi_render::Canvas, mut hud: safi_ui::Picture) {
    let primitives = std::mem::take(&mut hud.primitives);
    let textures = std::mem::take(&mut hud.textures);
    canvas.set_hud(primitives, textures, hud.pixels_per_point);
}

impl App {
    /// Adds a function that draws a HUD or a menu, in Play and Paused.
    pub fn add_ui<M: Message>(self, draw: impl Fn(&Hud<M>) + 'static) -> Self {
        self.add_plugin(|engine| Ok(safi_ui::add_ui(engine, draw)?))
    }
}

impl Runner {
    /// Clicks the widget that shows this text. The UI gets the click in the next frame, and the
    /// game gets what it did in the one after.
    pub fn click(&mut self, label: &str) -> Result<&mut Self> {
        for event in self.ui.interface.click(label)? {
            self.send(event);
        }
        Ok(self)
    }

    /// Types into the game's text field that has the focus.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.ui.interface.type_text(text);
        self
    }

    /// Every piece of text that the game's UI shows.
    pub fn labels(&self) -> Vec<String> {
        self.ui.interface.labels()
    }
}
