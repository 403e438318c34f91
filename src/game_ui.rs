//! The game's HUD and menus, for an app and its tests.

use std::cell::RefMut;

use safi_ui::{Hud, Interface, Message};

use crate::{App, Result, Runner};

impl App {
    /// Adds a function that draws a HUD or a menu, in Play and Paused.
    pub fn add_ui<M: Message>(self, draw: impl Fn(&Hud<M>) + 'static) -> Self {
        self.add_plugin(|engine| Ok(safi_ui::add_ui(engine, draw)?))
    }
}

impl Runner {
    fn interface(&self) -> RefMut<'_, Interface> {
        Interface::of(self.engine()).expect("every app has the UI plugin")
    }

    /// Clicks the widget that shows this text. The UI gets the click in the next frame, and the
    /// game gets what it did in the one after.
    pub fn click(&mut self, label: &str) -> Result<&mut Self> {
        let events = self.interface().click(label)?;
        for event in events {
            self.send(event);
        }
        Ok(self)
    }

    /// Types into the game's text field that has the focus.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.interface().type_text(text);
        self
    }

    /// Every piece of text that the game's UI shows.
    pub fn labels(&self) -> Vec<String> {
        self.interface().labels()
    }
}
