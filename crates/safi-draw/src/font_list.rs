//! The fonts that text is drawn in.

use std::collections::HashSet;
use std::sync::Arc;

use safi_model::Font;

/// Fonts in the order in which each character is looked for. Two lists are equal if they share
/// the same fonts.
#[derive(Clone, Debug, Default)]
pub struct FontList(pub Vec<Arc<Font>>);

impl PartialEq for FontList {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(Arc::as_ptr)
            .eq(other.0.iter().map(Arc::as_ptr))
    }
}

/// Words the warning for characters that no font has, once for each.
#[derive(Debug, Default)]
pub struct MissingGlyphs {
    seen: HashSet<char>,
    new: String,
}

impl MissingGlyphs {
    /// Notes a character that was to be drawn.
    pub fn add(&mut self, character: char) {
        if self.seen.insert(character) {
            self.new.push(character);
        }
    }

    /// The warning for those that are new since the last call, if any are.
    pub fn take_warning(&mut self) -> Option<String> {
        const LISTED: usize = 8;
        let new = std::mem::take(&mut self.new);
        let name = |character: char| format!("{character:?} (U+{:04X})", u32::from(character));
        let listed: Vec<_> = new.chars().take(LISTED).map(name).collect();
        let more = if new.chars().count() > LISTED {
            " and more"
        } else {
            ""
        };
        (!new.is_empty()).then(|| {
            format!(
                "no font has {}{more}; add one that does with `App::font`",
                listed.join(", ")
            )
        })
    }
}
