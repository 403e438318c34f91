//! The system's clipboard, for the game's text fields.

#[derive(Default)]
pub(crate) struct Clipboard {
    /// On X11 what was copied lasts only as long as this does.
    #[cfg(all(feature = "clipboard", not(target_family = "wasm")))]
    opened: Option<arboard::Clipboard>,
}

#[cfg(all(feature = "clipboard", not(target_family = "wasm")))]
impl Clipboard {
    fn with<R>(
        &mut self,
        work: impl FnOnce(&mut arboard::Clipboard) -> Result<R, arboard::Error>,
    ) -> Option<R> {
        let opened = self.opened.take().map_or_else(arboard::Clipboard::new, Ok);
        let outcome = opened.and_then(|opened| work(self.opened.insert(opened)));
        outcome
            .inspect_err(|cause| tracing::warn!("the clipboard cannot be used: {cause}"))
            .ok()
    }

    pub(crate) fn copy(&mut self, text: &str) {
        self.with(|clipboard| clipboard.set_text(text));
    }

    pub(crate) fn take_paste(&mut self, is_key_pressed: bool) -> Option<String> {
        is_key_pressed.then(|| self.with(arboard::Clipboard::get_text))?
    }
}

/// A browser hands the text over by itself.
#[cfg(all(feature = "clipboard", target_family = "wasm"))]
impl Clipboard {
    pub(crate) fn copy(&mut self, text: &str) {
        safi_host::page::copy_text(text);
    }

    pub(crate) fn take_paste(&mut self, _: bool) -> Option<String> {
        safi_host::page::take_pasted()
    }
}

#[cfg(not(feature = "clipboard"))]
impl Clipboard {
    pub(crate) fn copy(&mut self, _: &str) {}

    pub(crate) fn take_paste(&mut self, _: bool) -> Option<String> {
        None
    }
}
