//! Runs a game's UI functions for whatever hosts the game: a window, the editor or a test.

use std::any::Any;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::epaint::{ClippedPrimitive, ClippedShape};
use egui::{Context, Event, Pos2, RawInput, Rect, TexturesDelta, ViewportId};
use safi_core::glam::Vec2;
use safi_core::{Button, Edit, EditorState, Engine, InputEvent, Mode, MouseButton};

use crate::clipboard::Clipboard;
use crate::devices::{Devices, Wants};
use crate::fonts::GameFonts;
use crate::hud::Pass;
use crate::online::Notices;
use crate::registry::Registry;
use crate::{UiError, labels, theme};

/// The state of a game's UI, which is outside the simulation. The [`UiPlugin`](crate::UiPlugin)
/// has one, and in each frame calls [`take_input`](Self::take_input), ticks, and calls [`run`](Self::run).
pub struct Interface {
    context: Context,
    devices: Devices,
    fonts: GameFonts,
    wants: Wants,
    mode_keys: bool,
    /// Where a click belongs to a widget.
    widgets: Vec<Rect>,
    shapes: Vec<ClippedShape>,
    textures: TexturesDelta,
    seconds: f64,
    clipboard: Clipboard,
    notices: Notices,
}

/// The UI as triangles, to paint over the game's picture.
#[non_exhaustive]
pub struct Picture {
    /// The triangles.
    pub primitives: Vec<ClippedPrimitive>,
    /// How the textures have changed since the last picture.
    pub textures: TexturesDelta,
    /// The scale that it was laid out for.
    pub pixels_per_point: f32,
}

impl Drop for Interface {
    fn drop(&mut self) {
        // egui insists that these are either applied or cleared, and headless nothing paints.
        self.textures.clear();
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl Default for Interface {
    fn default() -> Self {
        Self::new()
    }
}

impl Interface {
    /// A UI with nothing shown yet.
    pub fn new() -> Self {
        let context = Context::default();
        theme::apply(&context);
        Self {
            context,
            devices: Devices::default(),
            fonts: GameFonts::default(),
            wants: Wants::default(),
            mode_keys: true,
            widgets: Vec::new(),
            shapes: Vec::new(),
            textures: TexturesDelta::default(),
            seconds: 0.0,
            clipboard: Clipboard::default(),
            notices: Notices::default(),
        }
    }

    /// Shows the UI a frame's input, and removes what it takes for itself.
    pub fn take_input(&mut self, input: &mut Vec<InputEvent>) {
        let is_widget_at = |place| self.widgets.iter().any(|widget| widget.contains(place));
        input.retain(|event| self.devices.feed(event, self.wants, is_widget_at));
    }

    /// Types into the text field that has the focus.
    pub fn type_text(&mut self, text: &str) {
        let text: String = text
            .chars()
            .filter(|character| !character.is_control())
            .collect();
        if self.wants.text && !text.is_empty() {
            self.devices.events.push(Event::Text(text));
        }
    }

    /// Whether a menu is open, so that the cursor must not be captured.
    pub fn wants_cursor(&self) -> bool {
        self.wants.menu
    }

    /// Says whether the engine has mode keys, which then pass every widget. It has at first.
    pub fn set_mode_keys(&mut self, on: bool) {
        self.mode_keys = on;
    }

    /// Runs the world's UI functions on a picture of `size` points, `seconds` after the last time.
    /// Returns the edits for the next frame. In Edit nothing is shown.
    pub fn run(
        &mut self,
        engine: &Engine,
        size: Vec2,
        pixels_per_point: f32,
        seconds: f64,
    ) -> Result<Vec<Edit>, UiError> {
        let world = engine.world();
        let mut events = mem::take(&mut self.devices.events);
        let is_shortcut = |wanted| {
            let is_it = |event: &Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && modifiers.command);
            events.iter().any(is_it)
        };
        let [copies, pastes] = [egui::Key::C, egui::Key::V].map(is_shortcut);
        events.extend(copies.then_some(Event::Copy));
        events.extend(self.clipboard.take_paste(pastes).map(Event::Paste));
        let mut pass = Pass {
            context: self.context.clone(),
            presses: mem::take(&mut self.devices.presses),
            heard: self.devices.heard.take(),
            edits: Default::default(),
            failure: Default::default(),
            menu_open: Default::default(),
            listening: Default::default(),
        };
        self.wants = Wants::default();
        self.widgets.clear();
        self.shapes.clear();
        let active = world
            .singleton::<EditorState>()
            .is_some_and(|state| state.mode() != Mode::Edit);
        let functions = engine
            .extension::<Registry>()
            .map_or(&[][..], |registry| &registry.functions);
        let notice = self.notices.current(safi_net::Online::of(world), seconds);
        if functions.is_empty() && notice.is_none() || !active || !size.cmpge(Vec2::ONE).all() {
            return Ok(Vec::new());
        }

        self.fonts.install(world, &self.context);
        self.seconds += seconds;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y))),
            time: Some(self.seconds),
            events,
            ..RawInput::default()
        };
        input
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .native_pixels_per_point = Some(pixels_per_point);
        let mut failure = None;
        let mut output = self.context.run_ui(input, |_| {
            for function in functions {
                let panic = catch_unwind(AssertUnwindSafe(|| (function.draw)(world, &pass))).err();
                let message = panic
                    .map(|panic| panic_message(&*panic))
                    .or(pass.failure.take());
                if let Some(message) = message {
                    failure.get_or_insert(UiError::Failed {
                        function: function.name.clone(),
                        message,
                    });
                }
            }
            notice
                .iter()
                .for_each(|text| Notices::show(&pass.context, text));
            // egui may lay a frame out twice, and then gives the input to the first pass alone.
            pass.presses.clear();
            pass.heard = None;
        });
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.copy(text);
            }
        }
        self.textures.append(mem::take(&mut output.textures_delta));
        self.shapes = mem::take(&mut output.shapes);
        self.fonts.check(&self.context, &self.shapes);
        self.wants = Wants {
            menu: pass.menu_open.get(),
            text: self.context.text_edit_focused(),
            next_press: pass.listening.get(),
            mode_keys: self.mode_keys,
        };
        self.context.viewport(|viewport| {
            let widgets = viewport
                .prev_pass
                .widgets
                .layers()
                .flat_map(|(_, widgets)| widgets);
            let live = widgets.filter(|widget| widget.enabled && is_control(widget.sense));
            self.widgets.extend(live.map(|widget| widget.interact_rect));
        });
        failure.map_or(Ok(pass.edits.into_inner()), Err)
    }

    /// What the last [`run`](Self::run) drew, for a painter that keeps its textures.
    pub fn paint(&mut self) -> Picture {
        let textures = mem::take(&mut self.textures);
        self.picture(textures)
    }

    /// The same for a painter that is used once. The textures stay for the next.
    pub fn paint_once(&self) -> Picture {
        self.picture(self.textures.clone())
    }

    fn picture(&self, textures: TexturesDelta) -> Picture {
        let pixels_per_point = self.context.pixels_per_point();
        let primitives = match self.shapes.as_slice() {
            [] => Vec::new(),
            shapes => self.context.tessellate(shapes.to_vec(), pixels_per_point),
        };
        Picture {
            primitives,
            textures,
            pixels_per_point,
        }
    }

    /// Every piece of text on the screen.
    pub fn labels(&self) -> Vec<String> {
        labels::visible(&self.shapes)
            .into_iter()
            .map(|(text, _)| text)
            .collect()
    }

    /// The input with which a player would click the widget that shows this text.
    pub fn click(&self, label: &str) -> Result<[InputEvent; 3], UiError> {
        let (_, place) = labels::visible(&self.shapes)
            .into_iter()
            .rfind(|(text, place)| {
                text == label && self.widgets.iter().any(|widget| widget.contains(*place))
            })
            .ok_or_else(|| UiError::NoSuchWidget {
                label: label.to_owned(),
                shown: self.labels(),
            })?;
        let button = Button::Mouse(MouseButton::Left);
        Ok([
            InputEvent::Cursor(Some(Vec2::new(place.x, place.y))),
            InputEvent::Down(button),
            InputEvent::Up(button),
        ])
    }
}

/// A menu's backdrop takes clicks too, but can never have the focus.
fn is_control(sense: egui::Sense) -> bool {
    sense.interactive() && sense.is_focusable()
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("it panicked")
        .to_owned()
}
