//! Work on JSON text that is known to be valid, without building a tree.

use super::MAX_NESTING;

/// Just past the string that starts at `start`, or the end of the text.
pub(super) fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            return at;
        }
    }
    bytes.len()
}

/// Strings, numbers, words and punctuation.
fn tokens(json: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (json.as_bytes(), 0);
    std::iter::from_fn(move || {
        while bytes.get(at)?.is_ascii_whitespace() {
            at += 1;
        }
        let start = at;
        let ends_word = |b: &u8| matches!(b, b',' | b'}' | b']' | ..=b' ');
        at = match bytes[start] {
            b'"' => string_end(bytes, start),
            b'{' | b'}' | b'[' | b']' | b',' | b':' => start + 1,
            _ => (bytes[start + 1..].iter().position(ends_word))
                .map_or(bytes.len(), |n| start + 1 + n),
        };
        Some(&json[start..at])
    })
}

/// Whether two texts have the same keys in the same order, and their nulls in the same places.
pub(super) fn same_outline(a: &str, b: &str) -> bool {
    let mut b = tokens(b);
    let mut same_text = true;
    tokens(a).all(|a| {
        let Some(b) = b.next() else { return false };
        let is_leaf = |token: &str| !b"{}[],:n".contains(&token.as_bytes()[0]);
        let fits = match a {
            ":" => b == ":" && same_text,
            _ => a == b || is_leaf(a) && is_leaf(b),
        };
        same_text = a == b;
        fits
    }) && b.next().is_none()
}

/// A JSON value laid out as scene files are.
pub fn format_json(value: &serde_json::Value) -> String {
    let mut out = Printer::default();
    out.value(&value.to_string());
    out.finish()
}

/// Writes the one clean form: a line for each field, but a list of numbers or flags on one line.
///
/// It works on text, not as a serde_json `Formatter`, so that unknown data keeps every digit.
#[derive(Default)]
pub(super) struct Printer {
    text: String,
    depth: usize,
    /// Whether the innermost open object or list has nothing in it yet.
    empty: bool,
    pub(super) too_deep: bool,
}

impl Printer {
    pub(super) fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
        self.too_deep |= self.depth > MAX_NESTING;
        self.empty = true;
    }

    pub(super) fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if !self.empty {
            self.new_line();
        }
        self.text.push(bracket);
        self.empty = false;
    }

    fn new_line(&mut self) {
        const SPACES: &str = "                                ";
        self.text.push('\n');
        let mut left = 2 * self.depth;
        while left > 0 {
            let some = left.min(SPACES.len());
            self.text.push_str(&SPACES[..some]);
            left -= some;
        }
    }

    /// Starts the next item of a list.
    pub(super) fn item(&mut self) {
        if !std::mem::take(&mut self.empty) {
            self.text.push(',');
        }
        self.new_line();
    }

    pub(super) fn key(&mut self, key: &str) {
        self.item();
        self.string(key);
        self.text.push_str(": ");
    }

    pub(super) fn string(&mut self, text: &str) {
        if text
            .bytes()
            .any(|byte| matches!(byte, b'"' | b'\\' | ..b' '))
        {
            self.text += &serde_json::Value::from(text).to_string();
        } else {
            self.text.extend(["\"", text, "\""]);
        }
    }

    pub(super) fn member(&mut self, key: &str, json: &str) {
        self.key(key);
        self.value(json);
    }

    pub(super) fn value(&mut self, json: &str) {
        let outer = self.depth;
        // How many brackets are open since such a list began.
        let mut inline = 0;
        for token in tokens(json) {
            let first = token.as_bytes()[0];
            if self.empty && self.depth > outer && !matches!(first, b'}' | b']') {
                if matches!(first, b'-' | b'0'..=b'9' | b't' | b'f') {
                    (inline, self.empty) = (1, false);
                } else {
                    self.item();
                }
            }
            match first {
                b':' => self.text.push_str(": "),
                b',' if inline > 0 => self.text.push_str(", "),
                b',' => self.item(),
                b'{' | b'[' => {
                    self.open(first.into());
                    if inline > 0 {
                        (inline, self.empty) = (inline + 1, false);
                    }
                }
                b'}' | b']' if inline > 0 => {
                    (inline, self.depth) = (inline - 1, self.depth - 1);
                    self.text.push(first.into());
                }
                b'}' | b']' => self.close(first.into()),
                _ => self.text.push_str(token),
            }
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.text.push('\n');
        self.text
    }
}
