//! Draws stretches of the play-through offscreen, at each quality, and prints how long frames take.
#![expect(
    clippy::disallowed_methods,
    reason = "the wall clock is what it measures"
)]

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use safi::assets::DrawList;
use safi::prelude::*;
use safi::render::{Gpu, Renderer};

/// Of every ten seconds, the first lets the light settle, and the second is timed.
const CYCLE: usize = 600;
const SECOND: usize = 60;

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn measure(quality: &str) -> Result<(), BoxError> {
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
    renderer.set_profiling(true);
    let (mut times, mut passes) = (Vec::new(), BTreeMap::<String, f64>::new());
    for second in (0..CYCLE).map(|frame| frame / SECOND).cycle() {
        let start = Instant::now();
        if !game.tick()? {
            break;
        } else if second > 1 {
            continue;
        }
        let list = game.world().singleton::<DrawList>();
        renderer.draw_offscreen(list.ok_or("there is no picture")?, 1920, 1080)?;
        let finished = renderer.take_frame_times();
        if second == 1 {
            times.push(milliseconds(start.elapsed()));
            for (name, time) in finished.into_iter().flat_map(|frame| frame.passes) {
                *passes.entry(name).or_default() += milliseconds(time);
            }
        }
    }
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    println!(
        "{quality}: median {:.1} ms, 99th percentile {:.1} ms",
        at(50),
        at(99)
    );
    for (name, total) in passes {
        println!("  {name:<20}{:>6.2} ms", total / times.len() as f64);
    }
    Ok(())
}

fn main() -> Result<(), BoxError> {
    ["low", "medium", "high"].into_iter().try_for_each(measure)
}
