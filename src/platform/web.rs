//! A run in a web page. The browser owns the loop, so `App::run` returns while the game goes on.

use safi_host::{console, page};

use crate::{App, Result, RunOptions};

/// A panic ends the program here, and would otherwise leave just a still picture.
pub(crate) fn show_panics() {
    std::panic::set_hook(Box::new(|panic| {
        page::fail(&format!("The game has crashed: it {panic}"))
    }));
}

pub(crate) fn run(app: App, options: RunOptions) {
    page::begin();
    page::spawn_local(async {
        match play(app, options).await {
            Ok(()) => page::end(),
            Err(error) => console::alert(&error),
        }
    });
}

#[cfg(not(feature = "window"))]
async fn play(app: App, options: RunOptions) -> Result<()> {
    app.start(options)?.run()
}

#[cfg(feature = "window")]
async fn play(mut app: App, options: RunOptions) -> Result<()> {
    /// How much of a frame may go to loads that are not awaited.
    const LOADING: std::time::Duration = std::time::Duration::from_millis(4);

    if options.headless {
        return app.start(options)?.run();
    }
    app.settings.gpu.open_in_browser().await;
    let mut runner = app.start(options)?;
    loop {
        page::next_frame().await;
        safi_store::driver::run_waiting_loads(LOADING);
        if !runner.tick()? {
            return runner.finish();
        }
    }
}
