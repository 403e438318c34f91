//! Doing without a console, as a shipped game must on Windows and on the web.

#![cfg_attr(windows, allow(unsafe_code))]

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Sends standard output and error to the console that started the program, if they lead nowhere.
pub fn attach() {
    #[cfg(windows)]
    if lacks_output() {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        // SAFETY: it takes no pointer, and fails harmlessly if there is no such console.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }
}

/// Shows a fatal error where nobody could see it printed: in a dialog, or on the web page.
#[cfg_attr(unix, expect(unused_variables))]
pub fn alert(error: &dyn Display) {
    #[cfg(target_family = "wasm")]
    crate::page::fail(&format!("The game cannot go on: {error}"));
    #[cfg(windows)]
    if lacks_output() {
        use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
        let text: Vec<u16> = error.to_string().encode_utf16().chain([0]).collect();
        // SAFETY: the text ends in a zero, and the window and the title may be null.
        unsafe {
            MessageBoxW(
                std::ptr::null_mut(),
                text.as_ptr(),
                std::ptr::null(),
                MB_ICONERROR,
            )
        };
    }
}

/// Starts or stops catching Ctrl+C, Ctrl+Break and the console's close button. Calls may nest.
pub fn catch_interrupts(on: bool) {
    if on {
        IS_INTERRUPTED.store(false, SeqCst);
    }
    // SAFETY: the handler has the right signature, and lasts as long as the program.
    #[cfg(windows)]
    unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handle), on.into())
    };
}

/// Whether one has been caught.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(SeqCst)
}

/// Runs on a thread of its own. A second Ctrl+C is left to Windows, which ends a game that is stuck.
#[cfg(windows)]
extern "system" fn handle(event: u32) -> i32 {
    let is_first = !IS_INTERRUPTED.swap(true, SeqCst);
    if event == windows_sys::Win32::System::Console::CTRL_CLOSE_EVENT {
        // The process ends when this returns, and the game has yet to write its files.
        std::thread::sleep(std::time::Duration::from_secs(5));
    }
    is_first.into()
}

#[cfg(windows)]
fn lacks_output() -> bool {
    std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null()
}
