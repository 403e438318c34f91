//! What Safi's crates need of the system that they run on, in one form for the desktop and the web.

pub mod console;
#[cfg_attr(target_family = "wasm", path = "web_fs.rs")]
pub mod fs;
#[cfg(target_family = "wasm")]
pub mod page;

/// `std::time` on the desktop. Its clocks panic in a browser, so there these are others.
pub use web_time as time;

/// Whether this is a build for the web, which has no threads and cannot wait.
pub const IS_WEB: bool = cfg!(target_family = "wasm");

/// The command line, with the program first. In a browser the page's address gives it.
pub fn command_line() -> Vec<std::ffi::OsString> {
    #[cfg(target_family = "wasm")]
    return page::command_line().into_iter().map(Into::into).collect();
    #[cfg(not(target_family = "wasm"))]
    std::env::args_os().collect()
}

/// Names the executable of which this process runs a copy, as a game under `--live` does.
pub const ORIGINAL_PROGRAM: &str = "SAFI_LIVE_PROGRAM";
/// How the name of such a copy starts.
pub const COPY_PREFIX: &str = ".safi-live-";

/// The running executable, or in a browser just the game's name. It is empty if it is not known.
pub fn program() -> std::path::PathBuf {
    match IS_WEB {
        true => command_line().into_iter().take(1).collect(),
        false => {
            let own = std::env::current_exe().unwrap_or_default();
            // The programs that such a copy starts inherit the variable.
            let is_copy = own
                .file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(COPY_PREFIX));
            std::env::var_os(ORIGINAL_PROGRAM)
                .filter(|_| is_copy)
                .map_or(own, Into::into)
        }
    }
}
