//! Everything that a menu, a button or a key can ask for.

use std::borrow::Cow;
use std::sync::Arc;

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use safi_core::ModeKey;
use safi_core::ecs::Entity;
use safi_core::glam::Vec3;

use crate::asset_files::AssetFile;
use crate::panel_info::SHORTCUTS;
use crate::recipe::Recipe;
use crate::settings::{Cling, Tool};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    New,
    Open,
    OpenFile(std::path::PathBuf),
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    /// With the system clipboard's text, or else what was last copied here.
    Paste(Option<String>),
    Duplicate,
    Rename,
    Delete,
    SelectAll,
    SelectNone,
    /// At the top level unless it is to be the selected entity's child.
    Create {
        recipe: Recipe,
        as_child: bool,
    },
    Use(Tool),
    LocalAxes,
    Snap,
    FrameSelection,
    ViewFrom(Vec3),
    Orthographic,
    GameCamera,
    Mode(ModeKey),
    /// The panel with this id.
    Show(Cow<'static, str>),
    /// The same, with room for graphs.
    ShowGraphs,
    ResetLayout,
    Adopt,
    Restart,
    Palette,
    /// Asks which file, and opens it in a tab of its own.
    OpenTab,
    OpenFileInTab(std::path::PathBuf),
    SwitchTab(u64),
    NextTab,
    CloseTab,
    /// Saves a prefab, and goes back to the scene that it was opened from.
    FinishPrefab,
    Merge,
    Group,
    Ungroup,
    Lock,
    Hide,
    ShowAll,
    Isolate,
    DropToFloor,
    MoveToView,
    MakePrefab,
    EditPrefab,
    ApplyOverrides,
    Unpack,
    Cling(Cling),
    /// Starts placing a file, or else the selected entity's, or stops.
    Place(Brush, Option<Arc<AssetFile>>),
    /// Asks for a path, and suggests this one.
    Name(Naming, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Brush {
    Stamp,
    Scatter,
}

/// What a path is asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Naming {
    Prefab,
    Material(Entity),
    Folder,
    /// The file or the folder with this path.
    Move(String),
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Entry = (Command, &'static str, Modifiers, Key);

/// The engine reads these keys itself, so that they are recorded and work with no editor.
pub(crate) const MODE_KEYS: [(ModeKey, &str); 4] = [
    (ModeKey::Play, "Play or freeze"),
    (ModeKey::Pause, "Pause"),
    (ModeKey::Step, "Step"),
    (ModeKey::Stop, "Stop"),
];

/// The editor's own keys, by topic. Menus, tooltips and the Shortcuts panel all read this.
#[rustfmt::skip]
pub(crate) const KEYS: &[(&str, &[Entry])] = &[
    ("Tools", &[
        (Command::Use(Tool::Select), "Select", PLAIN, Key::Q),
        (Command::Use(Tool::Move), "Move", PLAIN, Key::W),
        (Command::Use(Tool::Rotate), "Rotate", PLAIN, Key::E),
        (Command::Use(Tool::Scale), "Scale", PLAIN, Key::R),
        (Command::LocalAxes, "Local axes", PLAIN, Key::T),
        (Command::Snap, "Snap", PLAIN, Key::Y),
        (Command::Cling(Cling::Surfaces), "Snap to surfaces", PLAIN, Key::U),
        (Command::Cling(Cling::Vertices), "Snap to vertices", PLAIN, Key::V),
        (Command::Place(Brush::Stamp, None), "Place more of it", PLAIN, Key::P),
        (Command::Place(Brush::Scatter, None), "Scatter it", PLAIN, Key::B),
        (Command::Palette, "Find a command…", CTRL, Key::P),
    ]),
    ("Arrange", &[
        (Command::Group, "Group", CTRL, Key::G),
        (Command::Ungroup, "Ungroup", CTRL_SHIFT, Key::G),
        (Command::DropToFloor, "Drop to floor", PLAIN, Key::End),
        (Command::MoveToView, "Move it to my view", CTRL_SHIFT, Key::F),
        (Command::Lock, "Lock or unlock", PLAIN, Key::L),
        (Command::Hide, "Hide in the editor", PLAIN, Key::H),
        (Command::ShowAll, "Show all", Modifiers::SHIFT, Key::H),
        (Command::Isolate, "Isolate", PLAIN, Key::I),
        (Command::MakePrefab, "Make a prefab…", CTRL_SHIFT, Key::P),
        (Command::EditPrefab, "Edit the prefab", CTRL, Key::E),
    ]),
    ("View", &[
        (Command::FrameSelection, "Frame selection", PLAIN, Key::F),
        (Command::ViewFrom(Vec3::Z), "Front", PLAIN, Key::Num1),
        (Command::ViewFrom(Vec3::X), "Right", PLAIN, Key::Num3),
        (Command::ViewFrom(Vec3::Y), "Top", PLAIN, Key::Num7),
        (Command::Orthographic, "Orthographic", PLAIN, Key::Num5),
        (Command::GameCamera, "Game camera", PLAIN, Key::Num0),
        (Command::Show(Cow::Borrowed(SHORTCUTS)), "Shortcuts", PLAIN, Key::Questionmark),
    ]),
    ("Edit", &[
        (Command::Undo, "Undo", CTRL, Key::Z),
        (Command::Redo, "Redo", CTRL_SHIFT, Key::Z),
        (Command::Cut, "Cut", CTRL, Key::X),
        (Command::Copy, "Copy", CTRL, Key::C),
        (Command::Paste(None), "Paste", CTRL, Key::V),
        (Command::Duplicate, "Duplicate", CTRL, Key::D),
        (Command::Rename, "Rename", PLAIN, Key::F2),
        (Command::Delete, "Delete", PLAIN, Key::Delete),
        (Command::SelectAll, "Select all", CTRL, Key::A),
        (Command::SelectNone, "Select none", PLAIN, Key::Escape),
    ]),
    ("What if", &[
        (Command::Adopt, "Adopt the new future", PLAIN, Key::F6),
    ]),
    ("File", &[
        (Command::New, "New scene", CTRL, Key::N),
        (Command::Open, "Open…", CTRL, Key::O),
        (Command::OpenTab, "Open in a new tab…", CTRL, Key::T),
        (Command::NextTab, "Next tab", CTRL, Key::PageDown),
        (Command::CloseTab, "Close the tab", CTRL, Key::W),
        (Command::Save, "Save", CTRL, Key::S),
        (Command::SaveAs, "Save as…", CTRL_SHIFT, Key::S),
        (Command::Restart, "Restart the live game", CTRL, Key::R),
        (Command::Quit, "Quit", CTRL, Key::Q),
    ]),
];

/// The commands that have a name and no key.
pub(crate) const KEYLESS: &[(Command, &str)] = &[
    (Command::ApplyOverrides, "Apply to the prefab"),
    (Command::Unpack, "Unpack the prefab"),
    (Command::ResetLayout, "Reset layout"),
];

fn entries() -> impl Iterator<Item = &'static Entry> {
    KEYS.iter().flat_map(|(_, entries)| *entries)
}

/// Who has the keyboard, apart from the editor's commands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keyboard {
    Free,
    /// A text field, which leaves only the file commands.
    Typing,
    /// A game that is playing while the pointer is elsewhere, which leaves keys held with Ctrl.
    Shared,
    Taken,
}

impl Command {
    /// Takes this pass's shortcuts out of the input.
    pub(crate) fn pressed(ctx: &Context, keyboard: Keyboard) -> Vec<Self> {
        let mut commands = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let found = Self::of_event(event).filter(|(command, modifiers)| match keyboard {
                    Keyboard::Free => true,
                    Keyboard::Typing => command.is_about_files() || *command == Self::Adopt,
                    Keyboard::Shared => modifiers.command,
                    Keyboard::Taken => false,
                });
                let keep = found.is_none();
                commands.extend(found.map(|(command, _)| command));
                keep
            });
        });
        commands
    }

    fn of_event(event: &Event) -> Option<(Self, Modifiers)> {
        let (key, held, repeat) = match event {
            Event::Copy => return Some((Self::Copy, CTRL)),
            Event::Cut => return Some((Self::Cut, CTRL)),
            Event::Paste(text) => return Some((Self::Paste(Some(text.clone())), CTRL)),
            Event::Key {
                key,
                modifiers,
                pressed: true,
                repeat,
                ..
            } => (*key, *modifiers, *repeat),
            _ => return None,
        };
        let (command, _, modifiers, _) = entries().find(|(_, _, wanted, its_key)| {
            // Most keyboards need Shift for a question mark, and some for digits.
            let symbol = !key.name().starts_with(char::is_alphabetic) || key == Key::Questionmark;
            *its_key == key
                && (held.matches_exact(*wanted) || symbol && held.matches_logically(*wanted))
        })?;
        let repeats = matches!(command, Self::Undo | Self::Redo);
        (repeats || !repeat).then(|| (command.clone(), *modifiers))
    }

    pub(crate) fn is_about_files(&self) -> bool {
        use Command::*;
        matches!(
            self,
            New | Open | OpenFile(_) | Save | SaveAs | Restart | Quit
        ) || matches!(
            self,
            OpenTab | OpenFileInTab(_) | SwitchTab(_) | NextTab | CloseTab | FinishPrefab | Merge
        )
    }

    pub(crate) fn name_and_keys(&self, ctx: &Context) -> (&'static str, String) {
        if let Some((key, name)) = MODE_KEYS.iter().find(|(key, _)| *self == Self::Mode(*key)) {
            return (name, key.key().to_string());
        }
        let entry = entries().find(|(command, ..)| command == self);
        let keyless = KEYLESS.iter().find(|(command, _)| command == self);
        entry.map_or(
            (keyless.map_or("", |own| own.1), String::new()),
            |&(_, name, modifiers, key)| (name, keys(ctx, modifiers, key)),
        )
    }
}

pub(crate) fn keys(ctx: &Context, modifiers: Modifiers, key: Key) -> String {
    match key {
        Key::Questionmark => "?".into(),
        _ => ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
    }
}
