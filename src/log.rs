//! Where `tracing` messages go: to the terminal, and to the editor's log.

use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// Hears each message for as long as it is kept.
pub(crate) type Listener = dyn Fn(Level, &str) + Send + Sync;

static LISTENERS: Mutex<Vec<Weak<Listener>>> = Mutex::new(Vec::new());

/// Prints `tracing` messages on the terminal, unless the program has a subscriber of its own.
/// [`App::start`](crate::App::start) does this itself.
pub fn start() {
    safi_host::console::attach();
    let level = std::env::var("SAFI_LOG").ok();
    let level = level.and_then(|level| level.parse().ok());
    let subscriber = tracing_subscriber::registry().with(Log(level.unwrap_or(Level::INFO)));
    let _ = tracing::subscriber::set_global_default(subscriber);
}

#[cfg_attr(not(feature = "editor"), expect(dead_code))]
pub(crate) fn listen(listener: &Arc<Listener>) {
    let mut listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
    listeners.retain(|listener| listener.strong_count() > 0);
    listeners.push(Arc::downgrade(listener));
}

struct Log(Level);

impl<S: Subscriber> Layer<S> for Log {
    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        // These libraries' chatter about monitors, themes and packets is of no use to a game's author.
        let is_chatter = ["winit", "calloop", "sctk", "quinn", "web_transport"]
            .iter()
            .any(|name| metadata.target().starts_with(name));
        let most = match is_chatter && self.0 < Level::TRACE {
            true => Level::ERROR,
            false => self.0,
        };
        metadata.is_event() && *metadata.level() <= most
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        let (level, text) = (*event.metadata().level(), text.trim_start());
        crate::terminal::say(level, text);
        let listeners = LISTENERS.lock().unwrap_or_else(PoisonError::into_inner);
        for listener in listeners.iter().filter_map(Weak::upgrade) {
            listener(level, text);
        }
    }
}
