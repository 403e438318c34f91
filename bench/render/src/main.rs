//! Draws the same scenes with Safi and with Bevy, each run in a process of its own, and compares
//! their figures and their pictures.

mod scenes;
mod spec;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use safi_assets::{Image, Pixels};
use spec::{Job, Scene};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Figures = BTreeMap<String, f64>;

const USAGE: &str = "usage: bench-render PEER_PROGRAM MODELS PICTURES [FILTER] [--json]";
const ROUNDS: usize = 3;
const PEER_SET_UPS: u32 = 2;
/// The mean difference of a colour channel, out of 255, at which two pictures are not one scene.
const MOST_DIFFERENCE: f64 = 3.0;

/// Each case's name, its scene, the figure that it reads, and the ratio to aim for.
const CASES: [(&str, Scene, &str, f64); 7] = [
    ("cubes_moving", Scene::CubesMoving, "time", 0.5),
    ("cubes_moving_cpu", Scene::CubesMoving, "cpu", 0.15),
    ("cubes_moving_memory", Scene::CubesMoving, "memory", 0.6),
    (
        "cubes_static_shadows",
        Scene::CubesStaticShadows,
        "time",
        1.0,
    ),
    ("foxes", Scene::Foxes, "time", 1.0),
    ("foxes_cpu", Scene::Foxes, "cpu", 0.3),
    ("first_frame", Scene::FirstFrame, "time", 0.6),
];

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let json = arguments.extract_if(.., |word| word == "--json").count() > 0;
    let result = match (Job::parse(&arguments), arguments.as_slice()) {
        (Some(job), _) => scenes::run(&job),
        (None, [peer, models, pictures, filter @ ..]) if filter.len() < 2 => {
            let comparison = Comparison {
                peer: peer.into(),
                models: models.into(),
                pictures: pictures.into(),
            };
            comparison.run(filter.first().map_or("", String::as_str), json)
        }
        _ => Err(USAGE.into()),
    };
    if let Err(error) = &result {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

struct Comparison {
    peer: PathBuf,
    models: PathBuf,
    pictures: PathBuf,
}

impl Comparison {
    fn run(&self, filter: &str, json: bool) -> Result<()> {
        std::fs::create_dir_all(&self.pictures)?;
        let mut rows = Vec::new();
        for (scene_name, scene) in Scene::NAMED {
            let wanted = |name: &str| filter.split(',').any(|part| name.contains(part));
            let cases = CASES
                .iter()
                .filter(|case| case.1 == scene && wanted(case.0));
            let cases: Vec<_> = cases.collect();
            if cases.is_empty() {
                continue;
            }
            let runs = self.measure(scene_name, scene)?;
            for &(name, _, figure, target) in cases {
                let safi = median(&runs[0], figure)?;
                let mut peer = f64::INFINITY;
                for set_up in &runs[1..] {
                    peer = peer.min(median(set_up, figure)?);
                }
                let ratio = safi / peer;
                if json {
                    rows.push(format!(
                        r#"{{"name":"{name}","safi":{safi},"peer":{peer},"ratio":{ratio}}}"#
                    ));
                } else {
                    let unit = if figure == "memory" { "MiB" } else { "ms" };
                    let verdict = if ratio <= target { "" } else { "  MISSED" };
                    println!(
                        "{name:<22} safi {safi:>7.2} {unit:<3}  peer {peer:>7.2} {unit:<3}  \
                         ratio {ratio:>5.2}   target {target:>5.2}{verdict}"
                    );
                }
            }
        }
        if json {
            println!("[{}]", rows.join(","));
        }
        Ok(())
    }

    /// The figures of each round: Safi's, and then those of each of Bevy's set-ups.
    fn measure(&self, name: &str, scene: Scene) -> Result<Vec<Vec<Figures>>> {
        let own = std::env::current_exe()?;
        let peers = (0..PEER_SET_UPS).map(|set_up| (&self.peer, "bevy", set_up));
        let programs: Vec<_> = [(&own, "safi", 0)].into_iter().chain(peers).collect();
        let picture = |engine: &str| self.pictures.join(format!("{name}-{engine}.png"));
        let mut runs = vec![Vec::new(); programs.len()];
        // The rounds that are left out warm the driver's shader cache.
        let (unused, rounds) = match scene {
            Scene::FirstFrame => (1, 2 * ROUNDS),
            _ => (0, ROUNDS),
        };
        for round in 0..rounds {
            for (&(program, engine, set_up), runs) in programs.iter().zip(&mut runs) {
                let figures = self.launch(program, name, &picture(engine), set_up)?;
                let difference = difference(&picture("safi"), &picture(engine))?;
                eprintln!(
                    "{name} {engine} {set_up}: {figures:.2?}, picture differs by {difference:.2}"
                );
                if difference > MOST_DIFFERENCE {
                    return Err(
                        format!("{name}: the pictures in {:?} differ", self.pictures).into(),
                    );
                }
                runs.extend((round >= unused).then_some(figures));
            }
        }
        Ok(runs)
    }

    fn launch(&self, program: &Path, scene: &str, picture: &Path, set_up: u32) -> Result<Figures> {
        let mut command = Command::new(program);
        command.arg(scene).arg(&self.models).arg(picture);
        command.args([spec::now_micros().to_string(), set_up.to_string()]);
        let output = command.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| format!("{}: {error}", program.display()))?;
        if !output.status.success() {
            return Err(format!("{} failed on {scene}", program.display()).into());
        }
        let figure = |line: &str| {
            let (name, value) = line.split_once(' ')?;
            Some((name.to_owned(), value.parse().ok()?))
        };
        Ok(String::from_utf8(output.stdout)?
            .lines()
            .filter_map(figure)
            .collect())
    }
}

fn median(runs: &[Figures], figure: &str) -> Result<f64> {
    let values: Option<Vec<f64>> = runs.iter().map(|run| run.get(figure).copied()).collect();
    let mut values = values.ok_or_else(|| format!("a run did not report its {figure}"))?;
    values.sort_by(f64::total_cmp);
    Ok(values[values.len() / 2])
}

/// The engines shade differently, so up to a third of overall brightness is evened out first.
fn difference(a: &Path, b: &Path) -> Result<f64> {
    let (a, b) = (color_channels(a)?, color_channels(b)?);
    if a.len() != b.len() {
        return Err("the pictures are not of the same size".into());
    }
    let gain = (a.iter().sum::<f64>() / b.iter().sum::<f64>().max(1.0)).clamp(0.75, 4.0 / 3.0);
    let gaps = a.iter().zip(&b).map(|(a, b)| (a - b * gain).abs());
    Ok(gaps.sum::<f64>() / a.len() as f64)
}

fn color_channels(picture: &Path) -> Result<Vec<f64>> {
    let Pixels::Rgba8(bytes) = Image::load(picture)?.pixels else {
        return Err("a picture does not have 8-bit channels".into());
    };
    let channels = bytes.chunks_exact(4).flat_map(|pixel| &pixel[..3]);
    Ok(channels.map(|&channel| f64::from(channel)).collect())
}
