//! The host's window: the game's latest picture, and over it a notice while the game gives none.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2, vec2};
use safi_render::Display;
use safi_window::{Events, Rest, Window};

use crate::app::Settings;
use crate::live::protocol::{Picture, Shown, ToGame};
use crate::platform::{GameWindow, Steering, WindowState};
use crate::{Result, RunOptions};

const SPARING: Duration = Duration::from_secs(5);
const NOTICE_PERIOD: Duration = Duration::from_millis(50);

/// What the host itself has to say.
pub(super) struct Notice {
    pub(super) title: String,
    pub(super) text: String,
    pub(super) button: Option<&'static str>,
}

pub(super) struct Screen {
    // Before the window, which its surface borrows.
    display: Display,
    window: Window,
    context: egui::Context,
    picture: Option<TextureHandle>,
    is_new: bool,
    /// What the game has yet to be told.
    pub(super) events: Events,
    ui_events: Vec<egui::Event>,
    /// When the game was last asked for a frame, and the rest that it then wanted.
    asked: Instant,
    rest: Rest,
    noticed: Instant,
}

impl Screen {
    pub(super) fn open(settings: &mut Settings, options: &RunOptions) -> Result<Self> {
        let mut window = Window::open(&settings.title, options.size, settings.size, true)?;
        let mut display = Display::open(window.handle(), settings.gpu.take()?)?;
        display.set_vsync(settings.vsync);
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        window.attach_ui(
            &context,
            display.gpu().device.limits().max_texture_dimension_2d as usize,
        );
        let now = Instant::now();
        Ok(Self {
            display,
            window,
            context,
            picture: None,
            is_new: false,
            events: Events::default(),
            ui_events: Vec::new(),
            asked: now,
            rest: Rest::None,
            noticed: now,
        })
    }

    pub(super) fn state(&self) -> WindowState {
        self.window.state()
    }

    pub(super) fn poll(&mut self) -> Result<()> {
        self.events.append(self.window.poll(&mut || {})?);
        Ok(())
    }

    /// How long until the game wants its next frame. One that nobody is using `spares` a build the processor.
    pub(super) fn time_to_frame(&self, spares: bool) -> Duration {
        let events = &self.events;
        let has_input = !events.input.is_empty() || events.close_requested || events.destroyed;
        match self.rest {
            Rest::UntilInput(_) if has_input || self.window.is_focused() => Duration::ZERO,
            Rest::UntilInput(_) if spares => SPARING.saturating_sub(self.asked.elapsed()),
            Rest::Paced(period) | Rest::UntilInput(period) => {
                period.saturating_sub(self.asked.elapsed())
            }
            Rest::None => Duration::ZERO,
        }
    }

    /// The request for a frame. One that may still fail gets no input, which would be lost with it.
    pub(super) fn ask<A>(&mut self, with_input: bool) -> ToGame<A> {
        // Counting from when it was due keeps the rate steady.
        self.asked = match self.rest {
            Rest::Paced(period) if (period..period * 2).contains(&self.asked.elapsed()) => {
                self.asked + period
            }
            _ => Instant::now(),
        };
        let mut ui_input = Box::new(self.window.take_ui_input());
        self.ui_events.append(&mut ui_input.events);
        if with_input {
            std::mem::swap(&mut self.ui_events, &mut ui_input.events);
        }
        let events = if with_input {
            std::mem::take(&mut self.events)
        } else {
            Events::default()
        };
        ToGame::Frame {
            window: self.state(),
            events,
            ui_input,
            zoom: self.context.zoom_factor(),
        }
    }

    /// Takes what a frame has left.
    pub(super) fn take(&mut self, shown: Shown) {
        self.rest = shown.rest.unwrap_or(Rest::None);
        self.window.steer(shown.steering);
        self.window.apply_ui_output(shown.ui_output);
        shown.title.inspect(|title| self.window.set_title(title));
        // The window's input is measured in the editor's points.
        shown.zoom.inspect(|&zoom| {
            self.context
                .options_mut(|options| options.zoom_factor = zoom)
        });
        let is_whole =
            |picture: &Picture| picture.rgba.len() == picture.size[0] * picture.size[1] * 4;
        let Some(Picture { size, rgba }) = shown.picture.filter(is_whole) else {
            return;
        };
        let image = ColorImage::from_rgba_premultiplied(size, &rgba);
        match &mut self.picture {
            Some(texture) if texture.size() == size => {
                texture.set_partial([0, 0], image, TextureOptions::NEAREST)
            }
            other => {
                *other = Some(
                    self.context
                        .load_texture("game", image, TextureOptions::NEAREST),
                )
            }
        }
        self.is_new = true;
    }

    /// Presents, if there is anything new. Says whether the notice's button was clicked.
    pub(super) fn show(&mut self, notice: Option<&Notice>) -> Result<bool> {
        let is_due = notice.is_some() && self.noticed.elapsed() >= NOTICE_PERIOD;
        if !(self.is_new || is_due) || !self.window.is_visible() {
            return Ok(false);
        }
        (self.is_new, self.noticed) = (false, Instant::now());
        let scale = self.window.scale() * self.context.zoom_factor();
        let size = self.window.size().as_vec2() / scale;
        let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(size.x, size.y));
        let mut input = egui::RawInput {
            screen_rect: Some(whole),
            ..Default::default()
        };
        input
            .viewports
            .entry(input.viewport_id)
            .or_default()
            .native_pixels_per_point = Some(self.window.scale());
        input.max_texture_side =
            Some(self.display.gpu().device.limits().max_texture_dimension_2d as usize);
        if notice.is_some() {
            self.window.steer(Steering {
                fullscreen: self.window.is_fullscreen(),
                ..Steering::default()
            });
            input = self.window.take_ui_input();
        }
        let mut is_clicked = false;
        let painted = self.context.run_ui(input, |ui| {
            if let Some(texture) = &self.picture {
                let (place, all) = (
                    Rect::from_min_size(whole.min, texture.size_vec2() / scale),
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                );
                ui.painter().image(
                    texture.id(),
                    place,
                    all,
                    if notice.is_some() {
                        Color32::from_gray(110)
                    } else {
                        Color32::WHITE
                    },
                );
            }
            is_clicked |= notice.is_some_and(|notice| show_notice(ui, notice));
        });
        let primitives = self
            .context
            .tessellate(painted.shapes, painted.pixels_per_point);
        self.display
            .set_panels(primitives, painted.textures_delta, painted.pixels_per_point);
        self.window.present(&mut self.display)?;
        Ok(is_clicked)
    }
}

fn show_notice(ui: &egui::Ui, notice: &Notice) -> bool {
    let area = egui::Area::new(egui::Id::unique("notice"))
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        let frame = egui::Frame::popup(ui.style()).inner_margin(18);
        let framed = frame.show(ui, |ui| {
            ui.set_width(440.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.spacing_mut().button_padding = vec2(10.0, 5.0);
            ui.label(
                egui::RichText::new(&notice.title)
                    .heading()
                    .color(Color32::WHITE),
            );
            ui.colored_label(Color32::LIGHT_GRAY, &notice.text);
            notice.button.is_some_and(|name| ui.button(name).clicked())
        });
        framed.inner
    });
    shown.inner
}
