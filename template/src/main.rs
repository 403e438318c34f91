mod game;
#[cfg(test)]
mod tests;

use safi::prelude::*;

/// The game that `main` runs and the tests play.
fn app() -> App {
    game::app()
}

fn main() -> safi::Result<()> {
    app().run()
}
