//! The Debian and Ubuntu packages that Safi needs, and installing those that are missing.

use std::io::{IsTerminal, Write};
use std::process::Command;

use crate::{Result, shell};

/// For linking sound and gamepads.
pub(crate) const BUILD: &[&str] = &["pkg-config", "libasound2-dev", "libudev-dev"];

/// What the window and the renderer load when they start.
pub(crate) const RUN: &[&str] = &[
    "libvulkan1",
    "mesa-vulkan-drivers",
    "libxcursor1",
    "libxi6",
    "libx11-xcb1",
    "libxkbcommon-x11-0",
];

/// For the tests that drive a real window, those that build C and C++ programs, and Python's linters.
pub(crate) const TEST: &[&str] = &[
    "xvfb",
    "xdotool",
    "g++",
    "make",
    "cmake",
    "valgrind",
    "python3-venv",
];

/// For building for Windows.
pub(crate) const MINGW: &[&str] = &["gcc-mingw-w64-x86-64-win32"];

/// For building and running on the other platforms.
pub(crate) const PLATFORMS: &[&str] = &[
    "g++-mingw-w64-x86-64-win32",
    "wine",
    "wine64",
    "unzip",
    "gcc-aarch64-linux-gnu",
    "libc6-dev-arm64-cross",
    "qemu-user",
    "clang",
    "llvm",
    "wasi-libc",
    "chromium",
];

/// Node.js, unless it has been installed in another way, as it often is.
pub(crate) fn node() -> &'static [&'static str] {
    match Command::new("npm").arg("--version").output() {
        Ok(_) => &[],
        Err(_) => &["nodejs", "npm"],
    }
}

/// Installs what is missing of `groups`, after asking if `ask` is set and someone can answer.
pub(crate) fn ensure(groups: &[&[&str]], ask: bool) -> Result {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let wanted = groups.concat();
    let Some(installed) = installed() else {
        eprintln!(
            "note: this is not Debian or Ubuntu; if something is missing, install your \
             system's equivalents of: {}",
            wanted.join(" ")
        );
        return Ok(());
    };
    let missing = missing(&wanted, &installed);
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    eprintln!("Safi needs these system packages: {names}");
    let by_hand = format!("run `sudo apt-get install {names}`, then try again");
    confirm("Install them with apt-get?", &by_hand, ask)?;
    // One unreachable source fails the update, though the lists that we need may be fine.
    if let Err(error) = shell::run(apt_get().arg("update")) {
        eprintln!("warning: {error}");
    }
    let install = ["install", "--yes", "--no-install-recommends"];
    shell::run(apt_get().args(install).args(missing))
        .map_err(|error| format!("{error}; {by_hand}").into())
}

/// One line for each package that dpkg knows: its state, its name, and the names it provides.
fn installed() -> Option<String> {
    let format = "--showformat=${db:Status-Status} ${Package}, ${Provides}\n";
    let output = Command::new("dpkg-query").args(["--show", format]).output();
    let output = output.ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn missing<'a>(wanted: &[&'a str], dpkg_lines: &str) -> Vec<&'a str> {
    let present: Vec<&str> = dpkg_lines
        .lines()
        .filter_map(|line| line.strip_prefix("installed "))
        .flat_map(|names| names.split(','))
        .filter_map(|name| name.split_whitespace().next())
        .collect();
    let absent = wanted.iter().filter(|name| !present.contains(name));
    absent.copied().collect()
}

/// Fails if the user is asked, and says no.
pub(crate) fn confirm(question: &str, by_hand: &str, ask: bool) -> Result {
    if !ask || !std::io::stdin().is_terminal() {
        return Ok(());
    }
    eprint!("{question} [Y/n] ");
    std::io::stderr().flush()?;
    let mut answer = String::new();
    let answered = std::io::stdin().read_line(&mut answer)? > 0;
    match answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes") {
        true => Ok(()),
        false => Err(format!("nothing was installed; {by_hand}").into()),
    }
}

fn apt_get() -> Command {
    let is_root = shell::is_root();
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    if !is_root {
        command.arg("env");
    }
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    command
}

#[cfg(test)]
mod tests {
    #[test]
    fn provided_packages_count_and_removed_ones_do_not() {
        let dpkg =
            "installed pkgconf, pkg-config (= 1.8), x\nconfig-files xvfb, \ninstalled g++, \n";
        let wanted = ["pkg-config", "xvfb", "g++", "cmake"];
        assert_eq!(super::missing(&wanted, dpkg), ["xvfb", "cmake"]);
    }
}
