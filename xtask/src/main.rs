//! `cargo xtask`: this repository's commands. It has no dependencies, so that it builds before the
//! system packages are there.

mod bench;
mod bench_build;
mod bench_reload;
mod install_c;
mod package;
mod packages;
mod platforms;
mod run;
mod setup;
mod shell;
mod targets;
mod test;

use std::ffi::OsString;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND [--yes]

  play [OPTIONS]         play Emberdeep, as a player gets it
  run [FILE] [OPTIONS]   open the viewer; with no display, save a picture of the demo
  test [ARGUMENTS]       run every test; the arguments go to `cargo test`
  bench [FILTER] [--json]
                         time Safi against its peers, in the cases whose names hold FILTER
  bench --models DIR ... the same for drawing, on a GPU; DIR holds Fox.glb and FlightHelmet/
  bench --build [FILTER] time cold builds of one small game in Safi and in Bevy, and weigh them
  bench --reload         time --live on the starter game against a rebuild and a restart
  setup                  only install the system packages that `run` and `test` need
  package                make the crates, and unpack them where they can be installed
  install-c --prefix DIR install the C headers and libraries; --debug reuses the dev build,
                         and --for windows makes a DLL with mingw
  check-targets          type-check Windows, the web and the page's scripts
  platforms [CHECK...]   run on Windows, ARM and the web, under wine, qemu and Chromium

Missing system packages are installed first. --yes skips the question.";

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let command = (!arguments.is_empty()).then(|| arguments.remove(0));
    let ask = !arguments.iter().any(|argument| argument == "--yes");
    arguments.retain(|argument| argument != "--yes");
    let result = match command.as_ref().and_then(|command| command.to_str()) {
        Some("play") => run::play(&arguments, ask),
        Some("run") => run::run(&arguments, ask),
        Some("test") => test::run(&arguments, ask),
        Some("bench") => bench::run(&arguments),
        Some("package") => package::run(&arguments),
        Some("install-c") => install_c::run(&arguments, ask),
        Some("check-targets") => targets::check_targets(ask),
        Some("platforms") => platforms::run(&arguments, ask),
        Some("setup") => setup::run(ask),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            let failed = error.downcast_ref::<shell::Failed>();
            ExitCode::from(failed.map_or(1, shell::Failed::exit_code))
        }
    }
}
