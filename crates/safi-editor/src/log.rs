//! Messages for the person at the editor.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::Color32;

use crate::{icons, theme};

const MAX_MESSAGES: usize = 2000;

/// How much a message matters.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub enum Level {
    /// Something happened.
    Info,
    /// Something may be wrong.
    Warning,
    /// Something failed.
    Error,
}

impl Level {
    pub(crate) const ALL: [Self; 3] = [Self::Info, Self::Warning, Self::Error];

    pub(crate) fn look(self) -> (&'static str, Color32) {
        match self {
            Self::Info => (icons::INFO, theme::WEAK),
            Self::Warning => (icons::WARNING, theme::AMBER),
            Self::Error => (icons::ERROR, theme::RED),
        }
    }
}

pub(crate) struct Message {
    pub(crate) level: Level,
    pub(crate) text: String,
    /// How many times in a row it came.
    pub(crate) times: usize,
    /// Rises with each message.
    pub(crate) serial: u64,
}

#[derive(Default)]
pub(crate) struct Messages {
    pub(crate) list: VecDeque<Message>,
    last_serial: u64,
}

/// What the Log panel shows: the last 2,000 messages. Clones share them, on any thread.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Messages>>);

impl Log {
    /// Adds a message. A warning or an error also shows over the viewport for a few seconds.
    pub fn push(&self, level: Level, text: impl ToString) {
        let text = text.to_string();
        let mut messages = self.lock();
        messages.last_serial += 1;
        let serial = messages.last_serial;
        let list = &mut messages.list;
        if let Some(last) = list.back_mut()
            && (last.level, &last.text) == (level, &text)
        {
            last.times += 1;
            last.serial = serial;
            return;
        }
        if list.len() == MAX_MESSAGES {
            list.pop_front();
        }
        list.push_back(Message {
            level,
            text,
            times: 1,
            serial,
        });
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Messages> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
