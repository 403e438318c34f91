//! Running Windows programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, shell};

/// A Windows of its own, so that the user's is left alone.
pub(super) struct Wine(PathBuf);

impl Wine {
    pub(super) fn set_up(folder: &Path) -> Result<Self> {
        let wine = Self(folder.join("wine"));
        fs::create_dir_all(&wine.0)?;
        let library = wine.0.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            shell::run(wine.command(Path::new("wineboot")).arg("--init"))?;
        }
        // Rust's standard library needs it, and wine 8 has none.
        if !library.exists() {
            let source = shell::root().join("tests/platforms/bcryptprimitives.c");
            shell::run(
                Command::new("x86_64-w64-mingw32-gcc")
                    .arg("-shared")
                    .arg(source)
                    .arg("-o")
                    .arg(library),
            )?;
        }
        Ok(wine)
    }

    /// It has no display unless it is given one.
    pub(super) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new("wine");
        command
            .arg(program)
            .env("WINEPREFIX", &self.0)
            .env_remove("DISPLAY");
        // It would otherwise offer to download .NET and a browser.
        command.envs([
            ("WINEDEBUG", "-all"),
            ("WINEDLLOVERRIDES", "mscoree=;mshtml="),
        ]);
        command
    }

    /// Ends this Windows's services, which remember the display that they started with.
    pub(super) fn shut_down(&self) {
        for word in ["--kill", "--wait"] {
            _ = Command::new("wineserver")
                .arg(word)
                .env("WINEPREFIX", &self.0)
                .status();
        }
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.shut_down();
    }
}
