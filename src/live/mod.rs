//! `--live`: one process holds the window, and each build of the game runs in another.
//!
//! The host is the program as it was started. It watches the source, builds it, and starts a copy of
//! the result, which finds the host by [`link::ADDRESS`]. The game's process runs the engine, the editor,
//! the renderer and the sound. It gets each frame's input, and sends back the picture.

mod host;
mod link;
pub(crate) mod protocol;

pub(crate) use self::link::Link;
use self::protocol::FromGame;
use crate::signals::Signals;
use crate::{App, Result, RunOptions, Runner};

/// In the host it returns when the game is over, with no runner.
pub(crate) fn launch(
    mut app: App,
    mut options: RunOptions,
    signals: &Signals,
) -> Result<Option<Runner>> {
    let Some(address) = std::env::var_os(link::ADDRESS) else {
        options.check()?;
        let App {
            engine, settings, ..
        } = app;
        drop(engine);
        return host::run(settings, &options, signals).map(|()| None);
    };
    // The GPU takes longest to open.
    app.settings.gpu.start();
    let (link, welcome) = Link::connect(&address.to_string_lossy())?;
    if welcome.is_successor {
        // These say how a game begins, and this one is under way.
        (options.replay, options.load_game, options.keys) = (None, None, Vec::new());
        (options.resume, options.inputs_only, options.ignore) = (false, false, Vec::new());
        app.settings.timeline.earlier_scene = welcome.scene;
    }
    let sender = link.sender();
    app.settings.link = Some(link);
    let runner = app.into_runner(options);
    runner
        .map(Some)
        .inspect_err(|error| sender.send(&FromGame::Failed(error.to_string())))
}
