//! The web page around the game: the object `safi` that its script defines.

use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;
pub use wasm_bindgen_futures::spawn_local;

#[wasm_bindgen(js_namespace = safi)]
extern "C" {
    #[wasm_bindgen(js_name = fileSize)]
    pub(crate) fn file_size(path: &str) -> Option<usize>;
    #[wasm_bindgen(js_name = readFile)]
    pub(crate) fn read_file(path: &str, start: usize, into: &mut [u8]) -> usize;
    #[wasm_bindgen(js_name = writeFile)]
    pub(crate) fn write_file(path: &str, start: usize, bytes: &[u8]);
    #[wasm_bindgen(js_name = resizeFile)]
    pub(crate) fn resize_file(path: &str, length: usize);
    #[wasm_bindgen(js_name = removeFile)]
    pub(crate) fn remove_file(path: &str);
    #[wasm_bindgen(js_name = filePaths)]
    pub(crate) fn file_paths() -> Vec<String>;
    #[wasm_bindgen(js_name = nextFrame)]
    fn next_frame_promise() -> js_sys::Promise;

    /// The command line that the page's address stands for, with the game's name first.
    #[wasm_bindgen(js_name = commandLine)]
    pub fn command_line() -> Vec<String>;
    /// Writes to the console, at the level `error`, `warning`, `info` or `debug`.
    pub fn log(level: &str, message: &str);
    /// Shows why the game cannot go on.
    pub fn fail(message: &str);
    /// Tells the page that the game will go on after `main` has returned.
    pub fn begin();
    /// Shows that the game has ended.
    pub fn end();
    /// Locks the pointer as soon as the browser allows, which takes a click or a key, or frees it.
    #[wasm_bindgen(js_name = wantPointerLock)]
    pub fn want_pointer_lock(on: bool);
    /// The path of a file that has been dropped on the page since the last call.
    #[wasm_bindgen(js_name = takeDropped)]
    pub fn take_dropped() -> Option<String>;
    /// Names the tab.
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// Fills the bytes with ones that cannot be guessed.
    #[wasm_bindgen(js_name = fillWithRandom)]
    pub fn fill_with_random(bytes: &mut [u8]);
    /// Puts text on the clipboard, if the browser allows.
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str);
    /// The text that has been pasted on the page since the last call.
    #[wasm_bindgen(js_name = takePasted)]
    pub fn take_pasted() -> Option<String>;
    /// Starts to connect to the machine whose certificate has this SHA-256 hash.
    pub fn connect(url: &str, fingerprint: &[u8]) -> Link;
}

#[wasm_bindgen]
extern "C" {
    /// A connection to a match's host or to a relay.
    pub type Link;
    /// Sends a signal of a kind that `web/link.js` lists.
    #[wasm_bindgen(method)]
    pub fn send(this: &Link, kind: u8, bytes: &[u8]);
    /// The next signal that has come, led by its kind.
    #[wasm_bindgen(method)]
    pub fn receive(this: &Link) -> Option<Vec<u8>>;
}

/// Waits until the browser wants a picture. It wants none while the tab is hidden.
pub async fn next_frame() {
    _ = JsFuture::from(next_frame_promise()).await;
}
