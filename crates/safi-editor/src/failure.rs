//! Keeps a panic in a panel, a widget or a gizmo from ending the editor.

use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::{Label, RichText, Ui};

use crate::log::{Level, Log};
use crate::{icons, theme};

/// Runs `work`. If it panics, logs a message that starts with `subject`, and gives that message.
pub(crate) fn catch(
    log: &Log,
    subject: std::fmt::Arguments<'_>,
    work: impl FnOnce(),
) -> Option<String> {
    let panic = catch_unwind(AssertUnwindSafe(work)).err()?;
    let cause = (panic.downcast_ref::<String>().map(String::as_str))
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    let message = format!("{subject} panicked: {cause}");
    log.push(Level::Error, &message);
    Some(message)
}

/// Shows such a message. Says whether the user wants to try again.
pub(crate) fn show(ui: &mut Ui, message: &str) -> bool {
    let text = RichText::new(format!("{}  {message}", icons::ERROR)).color(theme::RED);
    ui.add(Label::new(text).wrap().selectable(true));
    ui.button("Try again").clicked()
}
