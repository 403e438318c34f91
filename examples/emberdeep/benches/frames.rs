//! Draws every frame of the play-through offscreen, at each quality, and prints how long they take.
#![expect(
    clippy::disallowed_methods,
    reason = "the wall clock is what it measures"
)]

use std::time::Instant;

use safi::assets::DrawList;
use safi::prelude::*;
use safi::render::{Gpu, Renderer};

fn milliseconds(quality: &str) -> Result<Vec<f64>, BoxError> {
    let words = [
        "emberdeep",
        "--headless",
        "--replay=play-through.rec",
        "--inputs-only",
        "--quality",
        quality,
    ];
    let mut game = emberdeep::app().start(RunOptions::from_args(words)?)?;
    game.engine_mut().set_presenting(true);
    let mut renderer = Renderer::new(&Gpu::headless()?);
    // As in a window, a new shader holds up no frame.
    renderer.set_background_compiling(true);
    let (mut times, mut start) = (Vec::new(), Instant::now());
    while game.tick()? {
        let list = game
            .world()
            .singleton::<DrawList>()
            .ok_or("there is no picture")?;
        renderer.draw_offscreen(list, 1920, 1080)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        start = Instant::now();
    }
    Ok(times)
}

fn main() -> Result<(), BoxError> {
    for quality in ["low", "medium", "high"] {
        let mut times = milliseconds(quality)?;
        times.sort_by(f64::total_cmp);
        let at = |percent: usize| times[(times.len() - 1) * percent / 100];
        let late = times.iter().filter(|&&time| time > 1e3 / 60.0).count();
        println!(
            "{quality}: median {:.1} ms, 99th percentile {:.1}, worst {:.0}; {late} of {} frames miss 60 Hz",
            at(50),
            at(99),
            at(100),
            times.len()
        );
    }
    Ok(())
}
