//! The figures of online play that are no ratios: `online hour [MINUTES]`, `online join`,
//! `online relay [MATCHES]` and `online traffic`. The last two use loopback, and Linux's counters.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use safi::online::{Conditions, Network, Relay};
use safi::prelude::*;
use safi_bench::party::{self, PLAYERS, Party};
use safi_bench::props;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const MEASURED: Duration = Duration::from_secs(20);

fn level() -> App {
    party::with_heroes(props::app(2_000))
}

fn main() -> Result {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let number = |default| words.get(1).map_or(Ok(default), |word| word.parse());
    match words.first().map(String::as_str) {
        Some("hour") => hour(number(60)?),
        Some("join") => join(),
        Some("relay") => relay(number(20)?),
        Some("traffic") => traffic(),
        Some("serve") => serve(),
        _ => Err("say hour, join, relay or traffic".into()),
    }
}

fn hour(minutes: u64) -> Result {
    let mut party = Party::new(level);
    for _ in 0..minutes * 3600 {
        party.step();
    }
    party.assert_in_sync();
    for game in &party.games[1..] {
        let (stats, seconds) = (game.online().stats(), (minutes * 60) as f64);
        let [up, down, packets, rollbacks] =
            [stats.sent, stats.received, stats.packets, stats.rollbacks]
                .map(|count| count as f64 / seconds);
        println!(
            "in sync at step {}; a second: {up:.0} B up, {down:.0} B down, {packets:.0} packets, {rollbacks:.1} rollbacks",
            stats.confirmed
        );
    }
    Ok(())
}

/// The network's share is game time, and the work's share is the wall clock's.
fn join() -> Result {
    let mut party = Party::new(level);
    (0..600).for_each(|_| _ = party.step());
    party.add(level());
    let (start, mut longest) = (party.frames, [0f64; 2]);
    let has_hero = |game: &Runner| {
        game.world()
            .singleton()
            .is_some_and(|roster: &Roster| roster.name(PLAYERS).is_some())
    };
    while !has_hero(&party.games[PLAYERS as usize]) {
        let seconds = party.step();
        longest = [
            longest[0].max(seconds[0]),
            longest[1].max(seconds[PLAYERS as usize]),
        ];
    }
    let (frames, bytes) = (
        party.frames - start,
        party.games[PLAYERS as usize].online().stats().received,
    );
    let [host, client] = longest.map(Duration::from_secs_f64);
    println!(
        "playing after {:.2} s and {bytes} B; the longest frame took {host:.1?} on the host and {client:.1?} on the client",
        frames as f64 / 60.0
    );
    Ok(())
}

/// Plays real matches of a game with no level, and gives what `read` has counted in the measured time.
fn load(
    address: &str,
    matches: u64,
    conditions: Option<Conditions>,
    read: impl Fn() -> Result<f64>,
) -> Result<f64> {
    let start = |conditions: Option<Conditions>| {
        let network = Network::default();
        conditions
            .into_iter()
            .for_each(|own| network.set_conditions(own));
        party::with_heroes(App::new()).network(&network).headless()
    };
    let mut games = Vec::new();
    for _ in 0..matches {
        let mut host = start(None)?;
        host.host(address, MatchOptions::default())?;
        while host.online().invite().is_none() {
            host.tick()?;
        }
        for _ in 1..PLAYERS {
            let mut client = start(conditions)?;
            client.join(
                host.online().invite().unwrap_or_default(),
                MatchOptions::default(),
            )?;
            games.push(client);
        }
        games.push(host);
        games
            .iter_mut()
            .try_for_each(|game| game.tick_dt(1.0 / 60.0).map(drop))?;
    }
    let mut frames = 0;
    let mut play = |length: Duration| -> Result<f64> {
        let (start, first) = (Instant::now(), frames);
        while start.elapsed() < length {
            frames += 1;
            for (nth, game) in games.iter_mut().enumerate() {
                party::play(game, 0, nth as u8, frames);
                game.tick_dt(1.0 / 60.0)?;
            }
            std::thread::sleep(
                (Duration::from_secs(frames - first) / 60).saturating_sub(start.elapsed()),
            );
        }
        Ok((frames - first) as f64 / length.as_secs_f64())
    };
    play(Duration::from_secs(3))?;
    let (before, rate, after) = (read()?, play(MEASURED)?, read()?);
    let is_well = |game: &Runner| game.online().is_in_match() && game.online().desyncs().is_empty();
    match rate > 59.0 && games.iter().all(is_well) {
        true => Ok((after - before) / MEASURED.as_secs_f64()),
        false => Err(format!("the games did not keep up, at {rate:.0} frames a second").into()),
    }
}

/// Every byte on loopback, with IP's, UDP's and QUIC's own. Nothing else may be using it.
fn traffic() -> Result {
    let read = || {
        Ok(
            std::fs::read_to_string("/sys/class/net/lo/statistics/rx_bytes")?
                .trim()
                .parse()?,
        )
    };
    let rate = load("0", 1, Some(Conditions::new(0.150, 0.05)), read)?;
    println!(
        "{:.0} B a second for each client, up and down together",
        rate / f64::from(PLAYERS - 1)
    );
    Ok(())
}

/// The loop of `safi relay`.
fn serve() -> Result {
    let (mut relay, mut last) = (Relay::open(&Network::default(), "0")?, Instant::now());
    println!("{}", relay.address());
    loop {
        std::thread::sleep(Duration::from_millis(1));
        let now = Instant::now();
        relay.tick(now - std::mem::replace(&mut last, now));
    }
}

fn relay(matches: u64) -> Result {
    let mut relay = Command::new(std::env::current_exe()?)
        .arg("serve")
        .stdout(Stdio::piped())
        .spawn()?;
    let mut address = String::new();
    BufReader::new(relay.stdout.take().ok_or("it has no output")?).read_line(&mut address)?;
    let read = || {
        let mut nanoseconds = 0.0;
        for thread in std::fs::read_dir(format!("/proc/{}/task", relay.id()))? {
            let counts = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += counts
                .split(' ')
                .next()
                .unwrap_or_default()
                .parse::<f64>()?;
        }
        Ok(nanoseconds / 1e9)
    };
    let share = load(address.trim(), matches, None, read);
    relay.kill()?;
    relay.wait()?;
    let share = share?;
    println!(
        "{matches} matches take {:.1}% of a core, which makes {:.0} for a whole one",
        share * 100.0,
        matches as f64 / share
    );
    Ok(())
}
