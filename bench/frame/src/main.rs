//! The benchmarks that need no GPU. Run them with `cargo xtask bench [FILTER] [--json]`.
//!
//! To add a case, write a `Case` in a file under `cases/`, and list that file in `cases/mod.rs`.

mod cases;
mod harness;

use std::error::Error;
use std::process::{Command, Stdio};

use harness::{Case, Figures};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, name, peer_threads] = &arguments[..]
        && flag == "--child"
    {
        let case = cases::all()
            .find(|case| case.name == name)
            .ok_or("no such case")?;
        cases::set_bevy_threads(peer_threads.parse()?);
        println!("{}", serde_json::to_string(&(case.run)())?);
        return Ok(());
    }

    let as_json = arguments.iter().any(|argument| argument == "--json");
    let filter = arguments
        .iter()
        .find(|argument| !argument.starts_with("--"));
    let wanted = |case: &&Case| {
        filter.is_none_or(|filter| filter.split(',').any(|part| case.name.contains(part)))
    };
    let mut rows = Vec::new();
    for case in cases::all().filter(wanted) {
        let figures @ Figures { safi, peer } = measure(case)?;
        let (name, ratio, target) = (case.name, figures.ratio(), case.target);
        if !as_json {
            let verdict = if ratio <= target { "" } else { "  MISSED" };
            let [safi, peer] = [safi, peer].map(std::time::Duration::from_secs_f64);
            println!(
                "{name:<22} safi {safi:>10.2?}   peer {peer:>10.2?}   ratio {ratio:>6.2}   target {target:>5.2}{verdict}"
            );
        }
        rows.push(json!({ "name": name, "safi": safi, "peer": peer, "ratio": ratio }));
    }
    if rows.is_empty() {
        return Err("no case has such a name; the drawing cases need --models DIR".into());
    }
    if as_json {
        println!("{}", serde_json::to_string_pretty(&rows)?);
    }
    Ok(())
}

/// Each case gets a fresh process, because Bevy's thread pool can be sized only once. Of the runs
/// with one thread and with all, the one that is best for Bevy counts.
fn measure(case: &Case) -> Result<Figures, Box<dyn Error>> {
    let cores = std::thread::available_parallelism()?.get();
    let mut runs = Vec::new();
    for threads in [cores].into_iter().chain(case.against_bevy.then_some(1)) {
        let mut child = Command::new(std::env::current_exe()?);
        let output = child
            .args(["--child", case.name, &threads.to_string()])
            .stderr(Stdio::inherit())
            .output()?;
        if !output.status.success() {
            return Err(format!("{} failed", case.name).into());
        }
        runs.push(serde_json::from_slice::<Figures>(&output.stdout)?);
    }
    Ok(runs
        .into_iter()
        .min_by(|a, b| a.peer.total_cmp(&b.peer))
        .ok_or("no run")?)
}
