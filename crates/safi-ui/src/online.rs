//! Hosting, joining and a lobby, and the notices that every online game shows.

use egui::{
    Align, Align2, Area, Button, Color32, Context, Id, Key, Label, Layout, Order, RichText,
    TextEdit, Ui,
};
use safi_core::LocalPlayers;
use safi_net::limits::{CHAT_CHARS, NAME_CHARS};
use safi_net::{MatchOptions, MatchState, Online, Roster};

use crate::{Hud, Message, theme};

/// Set while a menu says why the match has ended, so that no notice does too.
const IN_MENU: &str = "online ending shown";
/// How long the end of a match is announced.
const NOTICE_SECONDS: f64 = 8.0;
const CHAT_LINES: usize = 5;
const WEAK: Color32 = Color32::from_gray(160);
const TROUBLE: Color32 = Color32::from_rgb(255, 170, 120);

impl<'a, M: Message> Hud<'a, M> {
    /// How this machine's match is going, and the way to host, join, leave and chat.
    pub fn online(&self) -> &'a Online {
        Online::of(self.world())
    }

    /// The players who sit at this machine.
    pub fn local_players(&self) -> LocalPlayers {
        LocalPlayers::of(self.world())
    }

    /// Widgets for a [`menu`](Self::menu): offline, a name, and the ways to host at `address` and to
    /// join; in a match, the [`lobby`](Self::lobby).
    pub fn online_menu(&self, ui: &mut Ui, address: &str) {
        let online = self.online();
        if online.is_in_match() {
            return self.lobby(ui);
        } else if online.state() == MatchState::Connecting {
            ui.label("Connecting…");
            if ui.button("Cancel").clicked() {
                online.leave();
            }
            return;
        }
        let (name, _) = text_field(ui, "Your name", NAME_CHARS);
        if ui.button("Host a match").clicked() {
            online.host(address, MatchOptions::named(&name));
        }
        ui.separator();
        let (invite, is_entered) = text_field(ui, "Paste an invite", 400);
        let has_invite = !invite.trim().is_empty();
        ui.columns(2, |columns| {
            for (ui, (label, seats)) in columns.iter_mut().zip([("Join", 1), ("Watch", 0)]) {
                let button = ui.vertical_centered_justified(|ui| {
                    ui.add_enabled(has_invite, Button::new(label))
                });
                if button.inner.clicked() || is_entered && has_invite && seats == 1 {
                    online.join(&invite, MatchOptions::named(&name).with_seats(seats));
                }
            }
        });
        if let Some(reason) = online.ended() {
            ui.data_mut(|data| data.insert_temp(Id::unique(IN_MENU), ()));
            ui.add(Label::new(RichText::new(sentence(reason)).small().color(TROUBLE)).wrap());
        }
    }

    /// In a match, its players, its [`chat`](Self::chat), and buttons to copy the invite and to leave.
    pub fn lobby(&self, ui: &mut Ui) {
        let (online, Some(roster)) = (self.online(), self.world().singleton::<Roster>()) else {
            return;
        };
        let (is_host, here) = (online.state() == MatchState::Hosting, self.local_players());
        let is_watching = (0..safi_core::MAX_PLAYERS).all(|player| here.contains(player));
        ui.scope(|ui| {
            (
                ui.spacing_mut().interact_size.y,
                ui.spacing_mut().item_spacing.y,
            ) = (22.0, 3.0);
            for (player, name) in roster.players() {
                let link = online
                    .stats()
                    .connections
                    .iter()
                    .find(|link| is_host && link.name == name);
                let note = match link {
                    _ if here.contains(player) && !is_watching => "you".to_owned(),
                    Some(link) => format!("{} ms", link.round_trip.as_millis()),
                    None => String::new(),
                };
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.label(RichText::new(note).small().color(WEAK));
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(Label::new(name).truncate())
                        });
                    })
                });
            }
        });
        ui.separator();
        self.chat(ui);
        let (copied, now) = (Id::unique("invite copied"), ui.input(|input| input.time));
        let is_copied = ui
            .data(|data| data.get_temp(copied))
            .is_some_and(|at: f64| now < at + 2.0);
        let label = match online.invite() {
            None => "Waiting for the relay…",
            Some(_) if is_copied => "Copied",
            Some(_) => "Copy the invite",
        };
        if ui
            .add_enabled(online.invite().is_some(), Button::new(label))
            .clicked()
        {
            ui.ctx()
                .copy_text(online.invite().unwrap_or_default().to_owned());
            ui.data_mut(|data| data.insert_temp(copied, now));
        }
        if ui
            .button(if is_host {
                "End the match"
            } else {
                "Leave the match"
            })
            .clicked()
        {
            online.leave();
        }
    }

    /// In a match, the last lines of chat and a field for the next. Enter sends it.
    pub fn chat(&self, ui: &mut Ui) {
        let Some(roster) = self.world().singleton::<Roster>() else {
            return;
        };
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (name, text) in roster
                .chat()
                .skip(roster.chat().count().saturating_sub(CHAT_LINES))
            {
                let mut line = egui::text::LayoutJob::default();
                for part in [
                    RichText::new(format!("{name}: ")).color(WEAK),
                    RichText::new(text),
                ] {
                    part.small().append_to(
                        &mut line,
                        ui.style(),
                        egui::FontSelection::Default,
                        Align::Min,
                    );
                }
                ui.add(Label::new(line).wrap());
            }
        });
        const HINT: &str = "Say something";
        if let (text, true) = text_field(ui, HINT, CHAT_CHARS) {
            self.online().say(&text);
            ui.data_mut(|data| data.remove::<String>(Id::unique(HINT)));
        }
    }
}

/// A field that keeps its own text. Gives that, and whether Enter was pressed in it.
fn text_field(ui: &mut Ui, hint: &str, most: usize) -> (String, bool) {
    let id = Id::unique(hint);
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let field = TextEdit::singleline(&mut text)
        .hint_text(hint)
        .char_limit(most)
        .return_key(None);
    let field = ui.add(
        field
            .margin(egui::vec2(10.0, 7.0))
            .desired_width(f32::INFINITY),
    );
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    (
        text,
        field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)),
    )
}

fn sentence(reason: &str) -> String {
    let mut letters = reason.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .chain(['.'])
        .collect()
}

/// Tells the player of trouble with a match, in a game that shows nothing of its own.
#[derive(Default)]
pub(crate) struct Notices {
    endings: u64,
    seconds_left: f64,
}

impl Notices {
    /// What to show, `seconds` after the last time.
    pub(crate) fn current(&mut self, online: &Online, seconds: f64) -> Option<String> {
        self.seconds_left =
            match std::mem::replace(&mut self.endings, online.endings()) == online.endings() {
                true => self.seconds_left - seconds,
                false => NOTICE_SECONDS,
            };
        match online.state() {
            MatchState::Connecting => Some("Connecting…".to_owned()),
            MatchState::Reconnecting => Some("Waiting for the host…".to_owned()),
            _ => online
                .ended()
                .filter(|_| self.seconds_left > 0.0)
                .map(sentence),
        }
    }

    pub(crate) fn show(context: &Context, text: &str) {
        if context
            .data_mut(|data| data.remove_temp::<()>(Id::unique(IN_MENU)))
            .is_some()
        {
            return;
        }
        let area = Area::new(Id::unique("online notice"))
            .order(Order::Tooltip)
            .interactable(false);
        area.anchor(Align2::CENTER_TOP, [0.0, 20.0])
            .fade_in(false)
            .show(context, |ui| {
                ui.set_max_width((context.content_rect().width() - 40.0).clamp(100.0, 640.0));
                theme::plate().show(ui, |ui| ui.add(Label::new(text).wrap()))
            });
    }
}
