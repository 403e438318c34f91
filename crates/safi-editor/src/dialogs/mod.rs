//! The questions that the editor asks before anything could lose work.

pub(crate) mod banners;
mod browser;
mod live;
mod modal;
mod naming;
mod rescale;

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Context, ScrollArea};
use safi_core::AssetRoot;
use safi_document::SaveOptions;
use safi_level::SceneError;

use self::browser::Browser;
use self::modal::{CANCEL, modal};
use crate::asset_files::Kind;
use crate::command::{Command, Naming};
use crate::context::EditorContext;
use crate::log::Level;
use crate::theme::ROW;
use crate::widgets;
use crate::workspace::Request;

/// What is to happen once the scene is safe.
#[derive(Clone, Default)]
pub(crate) enum Then {
    #[default]
    Nothing,
    New,
    Open(PathBuf),
    Reload,
    Restart,
    Quit,
    /// Closes the tab, and goes to this one.
    CloseTab(u64),
}

enum Dialog {
    Unsaved(Then),
    /// Whether a save during a run is to include the run's changes.
    RunChanges {
        choose_file: bool,
    },
    Open(Browser),
    OpenTab(Browser),
    SaveAs(Browser, SaveOptions, Then),
    /// The file holds something that saving would replace.
    Overwrite(String, SaveOptions, Then),
    Failed(String, SaveOptions, Then),
}

#[derive(Default)]
pub(crate) struct Dialogs {
    current: Option<Dialog>,
    /// The changes on offer that the user has unticked.
    declined: HashSet<usize>,
    requests: Vec<Request>,
    live: live::LiveBanners,
    naming: Option<naming::NameDialog>,
    pub(crate) rescale: rescale::Rescale,
    /// What to ask again once the next tab with unsaved work is in front.
    pub(crate) resumes: Option<Command>,
    /// Set when an empty scene is begun, for the camera to start afresh too.
    pub(crate) started_anew: bool,
    /// Whether an opened model joins the scene, and so loses no work.
    pub(crate) models_are_added: bool,
}

impl Dialogs {
    pub(crate) fn is_open(&self, cx: &EditorContext) -> bool {
        let document = &cx.document;
        self.current.is_some()
            || self.naming.is_some()
            || !document.offer().is_empty()
            || document.recovery().is_some()
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub(crate) fn ask_for_path(&mut self, purpose: Naming, suggested: String) {
        self.naming = Some(naming::NameDialog::new(purpose, suggested));
    }

    /// `next_tab` is the one to go to if this one closes.
    pub(crate) fn begin(
        &mut self,
        command: Command,
        cx: &mut EditorContext,
        next_tab: Option<u64>,
    ) {
        let (choose_file, closing) = (
            command == Command::SaveAs,
            next_tab.map_or(Then::Nothing, Then::CloseTab),
        );
        match command {
            Command::OpenTab => {
                self.current = Some(Dialog::OpenTab(Browser::to_open(start(cx), false)))
            }
            Command::OpenFileInTab(path) => open_tab(cx, &path),
            Command::SwitchTab(tab) => cx.document.switch_to(cx.engine, tab),
            Command::NextTab => {
                let tabs = cx.document.tabs();
                let next = tabs
                    .iter()
                    .skip_while(|tab| !tab.is_current)
                    .nth(1)
                    .or(tabs.first());
                next.inspect(|next| cx.document.switch_to(cx.engine, next.id));
            }
            Command::FinishPrefab if cx.document.is_dirty() => self.save(everything(), closing, cx),
            Command::CloseTab | Command::FinishPrefab => self.guard(closing, cx),
            Command::Merge => {
                let merged = cx.document.merge(cx.engine);
                for conflict in cx.attempt(merged).unwrap_or_default() {
                    let conflict = by_name(cx, &conflict).unwrap_or(conflict);
                    cx.log
                        .push(Level::Warning, format!("Both sides changed {conflict}"));
                }
            }
            Command::New => self.guard(Then::New, cx),
            Command::OpenFile(path) => self.guard(Then::Open(path), cx),
            Command::Quit => self.guard(Then::Quit, cx),
            Command::Restart => self.guard(Then::Restart, cx),
            Command::Open => self.current = Some(Dialog::Open(Browser::to_open(start(cx), true))),
            _ if cx.document.run_changes().is_empty() => {
                self.save_or_choose(choose_file, false, cx)
            }
            _ => self.current = Some(Dialog::RunChanges { choose_file }),
        }
    }

    pub(crate) fn guard(&mut self, then: Then, cx: &mut EditorContext) {
        if let Then::Open(path) = &then
            && cx.document.tab_of(path).is_some_and(|tab| !tab.is_current)
        {
            return open_tab(cx, path);
        }
        let is_model = |path: &PathBuf| Kind::of(&path.to_string_lossy()) == Some(Kind::Model);
        let only_adds =
            self.models_are_added && matches!(&then, Then::Open(path) if is_model(path));
        match cx.document.is_dirty() && !only_adds {
            true => self.current = Some(Dialog::Unsaved(then)),
            false => self.proceed(then, cx),
        }
    }

    fn proceed(&mut self, then: Then, cx: &mut EditorContext) {
        self.current = None;
        let unsaved = cx
            .document
            .tabs()
            .into_iter()
            .find(|tab| tab.is_dirty && !tab.is_current);
        if let Some(tab) = unsaved.filter(|_| matches!(then, Then::Quit | Then::Restart)) {
            self.resumes = Some(if matches!(then, Then::Quit) {
                Command::Quit
            } else {
                Command::Restart
            });
            return cx.document.close_tab(tab.id);
        }
        match then {
            Then::Nothing => return,
            Then::CloseTab(next) => cx.document.close_tab(next),
            Then::New => {
                cx.document.new_scene();
                self.started_anew = true;
            }
            Then::Open(path) => self.requests.push(Request::Open(path)),
            Then::Reload => {
                if let Err(error) = cx.document.reload(cx.engine) {
                    cx.log.push(Level::Error, error);
                }
            }
            Then::Restart => self.requests.push(Request::Restart),
            Then::Quit => {
                cx.document.close();
                self.requests.push(Request::Quit);
            }
        }
        cx.edited = true;
    }

    fn save_or_choose(
        &mut self,
        choose_file: bool,
        with_run_changes: bool,
        cx: &mut EditorContext,
    ) {
        let options = SaveOptions::default().with_run_changes(with_run_changes);
        match choose_file {
            true => self.choose_file(options, Then::Nothing, cx),
            false => self.save(options, Then::Nothing, cx),
        }
    }

    fn choose_file(&mut self, options: SaveOptions, then: Then, cx: &EditorContext) {
        let name = cx
            .document
            .path()
            .and_then(|path| path.file_name()?.to_str());
        let browser = Browser::to_save(start(cx), name.unwrap_or("level.scene.json"));
        self.current = Some(Dialog::SaveAs(browser, options, then));
    }

    fn save(&mut self, options: SaveOptions, then: Then, cx: &mut EditorContext) {
        if cx.document.has_comments() && options.path.is_none() && !options.overwrite {
            let changed = match cx.document.changed_on_disk() {
                true => " Another program has also changed it.",
                false => "",
            };
            let text = format!("The file has comments, and saving drops them.{changed}");
            self.current = Some(Dialog::Overwrite(text, options, then));
            return;
        }
        match cx.document.save(cx.engine, options.clone()) {
            Ok(()) => {
                let path = cx.document.path().unwrap_or("".as_ref());
                cx.log
                    .push(Level::Info, format!("Saved {}", path.display()));
                self.proceed(then, cx);
            }
            Err(SceneError::NoPath) => self.choose_file(options, then, cx),
            Err(SceneError::ChangedOnDisk(path)) => {
                let text = format!("Another program has changed {}.", path.display());
                self.current = Some(Dialog::Overwrite(text, options, then));
            }
            Err(error) => self.current = Some(Dialog::Failed(error.to_string(), options, then)),
        }
    }

    pub(crate) fn show(&mut self, ctx: &Context, cx: &mut EditorContext) {
        self.naming.take_if(|dialog| dialog.show(ctx, cx));
        match self.current.take() {
            Some(dialog) => self.ask(ctx, cx, dialog),
            None if cx.document.recovery().is_some() => recovery(ctx, cx),
            None if !cx.document.offer().is_empty() => self.offer(ctx, cx),
            None => self.declined.clear(),
        }
    }

    fn ask(&mut self, ctx: &Context, cx: &mut EditorContext, mut dialog: Dialog) {
        let changes = widgets::count(cx.document.run_changes().len(), "change", "changes");
        let say =
            |title, text: &str, buttons| modal(ctx, title, buttons, |ui| drop(ui.label(text)));
        let answer = match &mut dialog {
            Dialog::Unsaved(_) => {
                let text = match cx.document.run_changes() {
                    [] => match cx.document.path().and_then(|path| path.file_name()) {
                        Some(name) => {
                            format!("The scene has changes that are not in {}.", name.display())
                        }
                        None => "The scene has no file yet.".into(),
                    },
                    _ => format!(
                        "Saving writes the scene as you made it, with your {changes} from the run."
                    ),
                };
                say("Save your changes?", &text, &["Save", "Discard", CANCEL])
            }
            Dialog::RunChanges { .. } => {
                let text = format!(
                    "The scene is saved as you made it, not as the game has moved it. You have also made {changes} during this run."
                );
                say(
                    "Save the run's changes too?",
                    &text,
                    &["Include them", "Leave them out", CANCEL],
                )
            }
            Dialog::Overwrite(text, ..) => say(
                "Replace the file?",
                text,
                &["Save elsewhere", "Replace", CANCEL],
            ),
            Dialog::Failed(text, ..) => {
                say("The scene was not saved", text, &["Save elsewhere", CANCEL])
            }
            Dialog::Open(browser) | Dialog::OpenTab(browser) | Dialog::SaveAs(browser, ..) => {
                browser.show(ctx)
            }
        };
        match (dialog, answer) {
            (dialog, None) => self.current = Some(dialog),
            (_, Some(CANCEL)) => {}
            (Dialog::Unsaved(then), Some("Discard")) => self.proceed(then, cx),
            (Dialog::Unsaved(then), _) => self.save(everything(), then, cx),
            (Dialog::RunChanges { choose_file }, answer) => {
                self.save_or_choose(choose_file, answer == Some("Include them"), cx);
            }
            (Dialog::Overwrite(_, options, then), Some("Replace")) => {
                self.save(options.overwriting(), then, cx);
            }
            (Dialog::Overwrite(_, options, then) | Dialog::Failed(_, options, then), _) => {
                self.choose_file(options, then, cx)
            }
            (Dialog::OpenTab(browser), _) => open_tab(cx, &browser.chosen()),
            (Dialog::Open(browser), _) => self.guard(Then::Open(browser.chosen()), cx),
            (Dialog::SaveAs(browser, mut options, then), _) => {
                let path = browser.chosen();
                let text = format!("{} already exists.", path.display());
                let exists = path.exists();
                options.path = Some(path);
                match exists {
                    true => self.current = Some(Dialog::Overwrite(text, options, then)),
                    false => self.save(options, then, cx),
                }
            }
        }
    }

    fn offer(&mut self, ctx: &Context, cx: &mut EditorContext) {
        let offer = cx.document.offer();
        let answer = modal(ctx, "Keep your changes?", &["Keep", "Discard"], |ui| {
            ui.label("The run is over, and the scene is back as it was. These are the changes that you made during it.");
            let scroll = ScrollArea::vertical()
                .max_height(260.0)
                .auto_shrink([false, true]);
            scroll.show_rows(ui, ROW, offer.len(), |ui, range| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                for index in range {
                    let mut keep = !self.declined.remove(&index);
                    widgets::checkbox(ui, &mut keep, &offer[index].label)
                        .on_hover_text(&offer[index].label);
                    self.declined.extend((!keep).then_some(index));
                }
            });
        });
        match answer {
            Some("Keep") => cx.document.keep(|index| !self.declined.contains(&index)),
            Some(_) => cx.document.discard_offer(),
            None => return,
        }
        cx.edited = true;
    }
}

fn open_tab(cx: &mut EditorContext, path: &std::path::Path) {
    let opened = cx.document.open_tab(cx.engine, path);
    cx.attempt(opened);
}

fn everything() -> SaveOptions {
    SaveOptions::default().with_run_changes(true)
}

/// The folder in which the file browser opens.
fn start(cx: &EditorContext) -> PathBuf {
    let beside = cx.document.path().and_then(|path| path.parent());
    let folder = beside.unwrap_or(AssetRoot::of(cx.world())).join(".");
    std::path::absolute(&folder).unwrap_or(folder)
}

fn recovery(ctx: &Context, cx: &mut EditorContext) {
    let age = cx
        .document
        .recovery()
        .and_then(|found| found.saved_at.elapsed().ok());
    let age = match age.map_or(0, |age| age.as_secs() as usize / 60) {
        0 => "a moment".into(),
        minutes @ ..120 => widgets::count(minutes, "minute", "minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let what = match cx
        .document
        .recovery()
        .is_some_and(|found| found.is_untitled)
    {
        true => "a new scene unsaved. It kept a copy of it",
        false => "changes unsaved. It kept a copy of them",
    };
    let text = format!("The editor last closed with {what} {age} ago.");
    let buttons = &["Recover", "Delete the copy"];
    match modal(ctx, "Recover unsaved work?", buttons, |ui| {
        drop(ui.label(text))
    }) {
        Some("Recover") => {
            if let Err(error) = cx.document.recover(cx.engine) {
                cx.log.push(Level::Error, error);
            }
            cx.edited = true;
        }
        Some(_) => cx.document.discard_recovery(),
        None => {}
    }
}

/// A merge's conflict with the entity's name in place of its id.
fn by_name(cx: &EditorContext, conflict: &str) -> Option<String> {
    let rest = conflict.strip_prefix("/entities/")?;
    let (id, rest) = rest.split_at(rest.find(['/', ':'])?);
    let name = cx.name_of(safi_level::EntityId::from(id).find(cx.world())?);
    Some(format!("{name}{}", rest.replacen("/components/", ", ", 1)))
}
