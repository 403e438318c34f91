//! `cargo xtask bench --build`: what one small game costs to build and to ship, in Safi and in Bevy.

use std::fs;
use std::process::Command;

use crate::{Result, shell};

/// Each has a folder in `bench/build`.
const ENGINES: [&str; 2] = ["safi", "bevy"];

pub(crate) fn run(filter: Option<&str>) -> Result {
    let mut costs = Vec::new();
    for engine in ENGINES {
        if engine.contains(filter.unwrap_or_default()) {
            costs.push((engine, cold_build(&format!("bench/build/{engine}"))?));
        }
    }
    if costs.is_empty() {
        return Err("the filter must be `safi` or `bevy`".into());
    }
    for (engine, [seconds, megabytes]) in &costs {
        println!("{engine:<6}{seconds:>7.0} CPU seconds{megabytes:>7.1} MB");
    }
    if let [(_, safi), (_, bevy)] = costs[..] {
        let [time, size] = [safi[0] / bevy[0], safi[1] / bevy[1]];
        println!("ratio {time:>7.2}{size:>19.2}");
    }
    Ok(())
}

/// The CPU seconds of a release build from nothing but downloads, and the program's megabytes.
fn cold_build(folder: &str) -> Result<[f64; 2]> {
    shell::run(&mut shell::cargo_in(folder, "fetch"))?;
    let target = shell::root().join(folder).join("target");
    if target.exists() {
        fs::remove_dir_all(&target)?;
    }
    let before = seconds_of_children()?;
    let mut build = shell::cargo_in(folder, "build");
    // A compiler cache would make it a warm build.
    build.env("RUSTC_WRAPPER", "");
    shell::run(build.args(["--release", "--target-dir"]).arg(&target))?;
    let seconds = seconds_of_children()? - before;
    let bytes = fs::metadata(target.join("release/falling-cube"))?.len();
    Ok([seconds, bytes as f64 / 1e6])
}

/// User and system time of every program that this one has waited for, and of theirs.
fn seconds_of_children() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat").map_err(|_| "this needs Linux")?;
    // `cutime` and `cstime` are the 14th and 15th fields after the name, which may hold spaces.
    let (_, fields) = stat.rsplit_once(')').ok_or("/proc/self/stat has no name")?;
    let ticks = fields
        .split_whitespace()
        .skip(13)
        .take(2)
        .map(str::parse::<f64>);
    let ticks = ticks.sum::<std::result::Result<f64, _>>()?;
    let rate = Command::new("getconf").arg("CLK_TCK").output()?.stdout;
    Ok(ticks / String::from_utf8_lossy(&rate).trim().parse::<f64>()?)
}
