//! The DLL and its import library, for mingw.

use std::path::Path;
use std::process::Command;

use super::{Build, about, is_exported, write};
use crate::{Result, shell};

/// What Rust's standard library and winit link to.
pub(super) const SYSTEM_LIBRARIES: &[&str] = &[
    "kernel32", "ntdll", "userenv", "ws2_32", "dbghelp", "imm32", "uxtheme",
];

pub(super) fn link(build: &Build, prefix: &Path) -> Result {
    let mut nm = Command::new("x86_64-w64-mingw32-nm");
    let listing = shell::output(
        nm.args([
            "--portability",
            "--extern-only",
            "--defined-only",
            "--quiet",
        ])
        .arg(&build.archive),
    )?;
    let export = |line: &str| {
        let (name, rest) = line
            .split_once(' ')
            .filter(|(name, _)| is_exported(name) && !name.contains('.'))?;
        // A variable has no stub to call, so the import library must know it from a function.
        Some(format!(
            "{name}{}\n",
            if rest.starts_with('T') { "" } else { " DATA" }
        ))
    };
    let list = prefix.join("lib/safi.def");
    write(
        &list,
        &format!(
            "LIBRARY safi.dll\nEXPORTS\n{}",
            listing.lines().filter_map(export).collect::<String>()
        ),
    )?;
    std::fs::create_dir_all(prefix.join("bin")).map_err(about(prefix))?;
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.current_dir(prefix)
        .args(["-shared", "-static-libgcc", "-o", "bin/safi.dll"]);
    gcc.arg("-Wl,--gc-sections,--strip-all,--out-implib,lib/libsafi.dll.a");
    gcc.arg(list).arg(&build.archive);
    shell::run(
        gcc.args(build.folders.iter().map(|folder| format!("-L{folder}")))
            .args(&build.libraries),
    )
}
