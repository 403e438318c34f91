//! What a UI function is given.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use safi_core::ecs::short_name;
use safi_core::ecs::{Component, Owner, World};
use safi_core::{Binding, Bindings, Button, Edit, EditorState, KeyLabels, Mode};
use serde::Serialize;

use crate::registry::{Message, PAUSE, QUIT};

/// One run of all the UI functions: what they are told, and what they ask for.
pub(crate) struct Pass {
    pub(crate) context: egui::Context,
    pub(crate) presses: Vec<Button>,
    pub(crate) heard: Option<Button>,
    pub(crate) edits: RefCell<Vec<Edit>>,
    pub(crate) failure: RefCell<Option<String>>,
    pub(crate) menu_open: Cell<bool>,
    pub(crate) listening: Cell<bool>,
}

/// A UI function's view of the game. `M` is the type of the messages that it sends to systems.
pub struct Hud<'a, M = ()> {
    world: &'a World,
    pub(crate) pass: &'a Pass,
    kind: &'a str,
    message: PhantomData<fn(M)>,
}

impl<'a, M: Message> Hud<'a, M> {
    pub(crate) fn new(world: &'a World, pass: &'a Pass, kind: &'a str) -> Self {
        Self {
            world,
            pass,
            kind,
            message: PhantomData,
        }
    }

    /// The world as the last frame left it.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// A singleton.
    ///
    /// # Panics
    /// If it is missing, which is reported as this function's failure.
    #[track_caller]
    pub fn get<T: Component>(&self) -> &'a T {
        let Some(value) = self.world.singleton() else {
            panic!(
                "the singleton `{}` is missing",
                short_name(std::any::type_name::<T>())
            );
        };
        value
    }

    /// Play or Paused.
    pub fn mode(&self) -> Mode {
        self.get::<EditorState>().mode()
    }

    /// The game's own egui context, which covers the picture: for styles, fonts, windows and painting.
    pub fn context(&self) -> &'a egui::Context {
        &self.pass.context
    }

    /// Whether a button went down in this frame, and no widget took it.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pass.presses.contains(&button.into())
    }

    /// The same for any button bound to an action.
    pub fn action_pressed(&self, action: &str) -> bool {
        let bindings = self.world.singleton::<Bindings>();
        bindings.is_some_and(|bindings| bindings.buttons(action).any(|button| self.pressed(button)))
    }

    /// The name to show for a button or a binding, with keys as the player's keyboard marks them.
    pub fn label(&self, binding: impl Into<Binding>) -> String {
        match self.world.singleton::<KeyLabels>() {
            Some(labels) => labels.of(binding),
            None => binding.into().to_string(),
        }
    }

    /// Keeps the next press from both the game and the menu, and returns it when it has come. Call
    /// it in every frame until then.
    pub fn listen(&self) -> Option<Button> {
        self.pass.listening.set(self.pass.heard.is_none());
        self.pass.heard
    }

    /// Sends an event that systems read with `EventReader<M>` in the next frame. While Paused only
    /// systems that run in every mode get it, such as those in `Phase::OnUpdate`.
    pub fn send(&self, message: M) {
        if let Some(data) = self.to_json(&message) {
            self.edit(Edit::Custom {
                kind: self.kind.to_owned(),
                data,
            });
        }
    }

    /// Replaces a singleton in the next frame, if `value` differs from it. This is the way for a
    /// settings screen: clone the singleton, let widgets change the clone, and set it.
    pub fn set<T: Component + Serialize + serde::de::DeserializeOwned + PartialEq>(
        &self,
        value: T,
    ) {
        if self.world.singleton() == Some(&value) {
            return;
        }
        let Some(component) = self.world.component_name::<T>().map(str::to_owned) else {
            return self.fail(format!(
                "the singleton `{}` is missing",
                short_name(std::any::type_name::<T>())
            ));
        };
        if let Some(json) = self.to_json(&value) {
            self.edit(Edit::SetComponent {
                owner: Owner::World,
                component,
                json,
            });
        }
    }

    /// Puts any edit into the next frame, such as `Edit::SetMode(Mode::Paused)`.
    pub fn edit(&self, edit: Edit) {
        self.pass.edits.borrow_mut().push(edit);
    }

    /// Pauses the game for the player, or resumes it from such a pause. A match goes on regardless,
    /// and only this machine's [`player_paused`](Self::player_paused) changes.
    pub fn toggle_pause(&self) {
        if self.online().is_in_match() {
            return self.online().set_menu_open(!self.online().is_menu_open());
        }
        if self.player_paused() {
            return self.edit(Edit::SetMode(Mode::Play));
        }
        self.edit(Edit::SetMode(Mode::Paused));
        self.edit(Edit::Custom {
            kind: PAUSE.to_owned(),
            data: String::new(),
        });
    }

    /// Whether the game is paused by [`toggle_pause`](Self::toggle_pause). Show a pause menu on
    /// this, not on the mode, or it will cover the picture whenever you pause or step in the editor.
    pub fn player_paused(&self) -> bool {
        match self.online().is_in_match() {
            true => self.online().is_menu_open(),
            false => self.mode() == Mode::Paused && self.get::<safi_core::PlayerPaused>().0,
        }
    }

    /// Ends the game, as `Control::quit` does.
    pub fn quit(&self) {
        self.edit(Edit::Custom {
            kind: QUIT.to_owned(),
            data: String::new(),
        });
    }

    fn to_json(&self, value: &impl Serialize) -> Option<String> {
        serde_json::to_string(value)
            .map_err(|error| self.fail(format!("a value cannot be recorded: {error}")))
            .ok()
    }

    fn fail(&self, message: String) {
        self.pass.failure.borrow_mut().get_or_insert(message);
    }
}
