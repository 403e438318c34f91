//! Draws the same scenes with Safi and with Bevy, each run in a process of its own, and compares
//! their figures and their pictures.

mod characters;
mod dungeon;
mod new_shaders;
mod scenes;
mod spec;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use safi::assets::{Image, Pixels};
use spec::{Job, Scene};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Figures = BTreeMap<String, f64>;

const USAGE: &str =
    "usage: bench-render PEER_PROGRAM MODELS PICTURES [FILTER] [--kit DIR] [--json]";
const ROUNDS: usize = 3;
/// Bevy's set-ups. The last four cull what is hidden, which does nothing for a first frame.
const PEER_SET_UPS: u32 = 6;
/// After one round, a set-up of Bevy's goes on only if one of its figures is this close to the best.
const CONTENDER: f64 = 1.1;
/// The mean difference of a colour channel, out of 255, at which two pictures are not one scene.
const MOST_DIFFERENCE: f64 = 3.0;
/// Glossy surfaces fill the dungeon's pictures, and the engines differ in their sheen.
const MOST_DIFFERENCE_IN_DUNGEON: f64 = 7.0;

/// Each case's name, its scene, the figure that it reads, and the ratio to aim for.
const CASES: [(&str, Scene, &str, f64); 15] = [
    ("dungeon", Scene::Dungeon, "time", 0.4),
    ("dungeon_cpu", Scene::Dungeon, "cpu", 0.12),
    ("dungeon_over", Scene::DungeonOver, "time", 0.5),
    ("dungeon_big", Scene::DungeonBig, "time", 0.4),
    ("dungeon_big_cpu", Scene::DungeonBig, "cpu", 0.12),
    ("dungeon_walk", Scene::DungeonWalk, "time", 0.4),
    ("dungeon_lit", Scene::DungeonLit, "time", 0.4),
    ("cubes_moving", Scene::CubesMoving, "time", 0.5),
    ("cubes_moving_cpu", Scene::CubesMoving, "cpu", 0.15),
    ("cubes_moving_memory", Scene::CubesMoving, "memory", 0.6),
    (
        "cubes_static_shadows",
        Scene::CubesStaticShadows,
        "time",
        0.45,
    ),
    ("foxes", Scene::Foxes, "time", 0.5),
    ("foxes_cpu", Scene::Foxes, "cpu", 0.3),
    ("knights_1000", Scene::Knights, "cpu", 0.2),
    ("first_frame", Scene::FirstFrame, "time", 0.6),
];

/// Cases that compare with another scene, which is Bevy's if the last field is set and else Safi's.
const OTHER_CASES: [(&str, Scene, &str, f64, Scene, bool); 6] = [
    (
        "agents_scaling",
        Scene::Agents(1000),
        "time",
        12.0,
        Scene::Agents(100),
        false,
    ),
    (
        "agents_300",
        Scene::Agents(300),
        "time",
        3.0,
        Scene::Walkers(300),
        false,
    ),
    (
        "dungeon_high",
        Scene::DungeonHigh,
        "time",
        1.0,
        Scene::Dungeon,
        true,
    ),
    (
        "dungeon_split",
        Scene::DungeonSplit,
        "time",
        2.5,
        Scene::Dungeon,
        false,
    ),
    (
        "particles_100k",
        Scene::Particles,
        "time",
        0.1,
        Scene::CubesMoving,
        false,
    ),
    (
        "new_shaders",
        Scene::NewShaders { waits: false },
        "worst",
        0.25,
        Scene::NewShaders { waits: true },
        false,
    ),
];

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let json = arguments.extract_if(.., |word| word == "--json").count() > 0;
    let flag = arguments.iter().position(|word| word == "--kit");
    let kit = (flag.filter(|at| at + 1 < arguments.len()))
        .and_then(|at| arguments.drain(at..at + 2).next_back());
    let result = match (Job::parse(&arguments), arguments.as_slice()) {
        (Some(job), _) if !job.scene.is_drawn() => characters::run(&job),
        (Some(job), _) => scenes::run(&job),
        (None, [peer, models, pictures, filter @ ..]) if filter.len() < 2 => {
            let comparison = Comparison {
                peer: peer.into(),
                models: models.into(),
                kit: kit.map_or_else(|| Path::new(models).join("../kit"), PathBuf::from),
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
    kit: PathBuf,
    pictures: PathBuf,
}

impl Comparison {
    fn run(&self, filter: &str, json: bool) -> Result<()> {
        std::fs::create_dir_all(&self.pictures)?;
        let wanted = |name: &str| {
            (filter.split(','))
                .any(|part| name.contains(part) || part.strip_prefix('=') == Some(name))
        };
        let plain =
            CASES.map(|(name, scene, figure, target)| (name, scene, figure, target, scene, true));
        let cases = plain
            .into_iter()
            .chain(OTHER_CASES)
            .filter(|case| wanted(case.0));
        let (mut waiting, mut rows, mut measured) = (Vec::from_iter(cases), Vec::new(), Vec::new());
        for (scene_name, scene) in Scene::NAMED {
            let users = || {
                waiting
                    .iter()
                    .filter(|case| case.1 == scene || case.4 == scene)
            };
            let figures: Vec<_> = users().map(|case| case.2).collect();
            if figures.is_empty() {
                continue;
            }
            let with_peer = users().any(|case| case.4 == scene && case.5);
            measured.push((scene, self.measure(scene_name, scene, &figures, with_peer)?));
            let runs_of = |scene| measured.iter().find(|own| own.0 == scene).map(|own| &own.1);
            for case in std::mem::take(&mut waiting) {
                let (name, scene, figure, target, other, is_bevy) = case;
                let Some((own, others)) = runs_of(scene).zip(runs_of(other)) else {
                    waiting.push(case);
                    continue;
                };
                let safi = median(&own[0], figure)?;
                let mut peer = f64::INFINITY;
                for set_up in if is_bevy { &others[1..] } else { &others[..1] } {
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

    /// The figures of each round: Safi's, and then those of each of Bevy's better set-ups.
    fn measure(
        &self,
        name: &str,
        scene: Scene,
        wanted: &[&str],
        with_peer: bool,
    ) -> Result<Vec<Vec<Figures>>> {
        // The rounds that are left out warm the driver's shader cache.
        let (unused, rounds, set_ups) = match scene {
            Scene::FirstFrame => (1, 2 * ROUNDS, 2),
            Scene::Knights => (0, ROUNDS, 2),
            _ => (0, ROUNDS, PEER_SET_UPS),
        };
        let own = std::env::current_exe()?;
        let peers = (0..set_ups * u32::from(with_peer))
            .map(|set_up| (&self.peer, "bevy", set_up, Vec::new()));
        let mut programs: Vec<_> = [(&own, "safi", 0, Vec::new())]
            .into_iter()
            .chain(peers)
            .collect();
        let picture = |engine: &str| self.pictures.join(format!("{name}-{engine}.png"));
        let models = if scene.rooms().is_some() || !scene.is_drawn() {
            &self.kit
        } else {
            &self.models
        };
        for round in 0..rounds {
            for (program, engine, set_up, runs) in &mut programs {
                let figures = Self::launch(program, name, models, &picture(engine), *set_up)?;
                let difference = match scene.is_drawn() {
                    true => difference(&picture("safi"), &picture(engine))?,
                    false => 0.0,
                };
                eprintln!(
                    "{name} {engine} {set_up}: {figures:.2?}, picture differs by {difference:.2}"
                );
                if difference
                    > scene
                        .rooms()
                        .map_or(MOST_DIFFERENCE, |_| MOST_DIFFERENCE_IN_DUNGEON)
                {
                    return Err(
                        format!("{name}: the pictures in {:?} differ", self.pictures).into(),
                    );
                }
                runs.extend((round >= unused).then_some(figures));
            }
            if round == 0 && unused == 0 {
                let peers: Vec<_> = programs[1..].iter().map(|one| one.3[0].clone()).collect();
                programs.retain(|one| one.1 == "safi" || is_contender(&one.3[0], &peers, wanted));
            }
        }
        Ok(programs.into_iter().map(|program| program.3).collect())
    }

    fn launch(
        program: &Path,
        scene: &str,
        models: &Path,
        picture: &Path,
        set_up: u32,
    ) -> Result<Figures> {
        let mut command = Command::new(program);
        if scene.starts_with("new_shaders") {
            // A player's first run has nothing in the driver's cache.
            command.envs([
                ("__GL_SHADER_DISK_CACHE", "0"),
                ("MESA_SHADER_CACHE_DISABLE", "true"),
            ]);
        }
        command.arg(scene).arg(models).arg(picture);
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

fn is_contender(own: &Figures, all: &[Figures], wanted: &[&str]) -> bool {
    let figure = |run: &Figures, name: &str| run.get(name).copied().unwrap_or(f64::INFINITY);
    (wanted.iter()).any(|name| {
        all.iter()
            .all(|run| figure(own, name) <= figure(run, name) * CONTENDER)
    })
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
