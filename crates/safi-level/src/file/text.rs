//! From a file as people save it to strict JSON with the same lines.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::MAX_NESTING;
use super::json::string_end;
use crate::SceneError;
use crate::error::Result;

pub(super) struct Strict {
    pub(super) text: String,
    pub(super) had_comments: bool,
}

pub(super) fn to_strict_json(bytes: Vec<u8>, path: &Path) -> Result<Strict> {
    // A BOM overrides this. JSON starts with ASCII, so a zero byte gives away UTF-16 without one.
    let unmarked = match bytes[..] {
        [1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, malformed) = unmarked.decode(&bytes);
    let mut bytes = match text {
        // Nothing changed, and a large scene is slow to copy.
        Cow::Borrowed(text) if text.len() == bytes.len() => bytes,
        // A tool that ends every file with a one-byte newline leaves half a letter in UTF-16.
        text => text.trim_end_matches(char::REPLACEMENT_CHARACTER).into(),
    };
    let had_comments = blank_extras(&mut bytes)
        .map_err(|(offset, cause)| SceneError::at(path, &bytes, offset, cause))?;
    let text = String::from_utf8(bytes).expect("only whole letters are blanked");
    // Comments are gone by now, so bad bytes in them do no harm.
    if malformed && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        let cause = format!("this is not {}: save the file as UTF-8", encoding.name());
        return Err(SceneError::at(path, text.as_bytes(), offset, cause));
    }
    Ok(Strict { text, had_comments })
}

/// Overwrites comments and trailing commas with spaces, and returns whether there were comments.
/// It also explains the mistakes for which serde has only "expected value".
///
/// jsonc-parser's scanner cannot stand in here or in `json.rs`: it is slower, and it stops at an
/// unpaired `\ud800`, which data that this build does not know may hold.
fn blank_extras(bytes: &mut [u8]) -> Result<bool, (usize, &'static str)> {
    let (mut at, mut depth, mut had_comments) = (0, 0, false);
    // The last byte that was not space, and where it is.
    let mut last = (b'[', 0);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let mut end = at + 1;
        match byte {
            b' ' | b'\n' | b'\r' | b'\t' => {
                at = end;
                continue;
            }
            b'/' if matches!(rest.get(1), Some(b'/' | b'*')) => {
                let length = if rest[1] == b'/' {
                    rest.iter()
                        .position(|b| b"\r\n".contains(b))
                        .unwrap_or(rest.len())
                } else {
                    let close = rest[2..].windows(2).position(|pair| pair == b"*/");
                    close.ok_or((at, "this comment is never closed"))? + 4
                };
                let comment = bytes[at..at + length].iter_mut();
                comment
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
                had_comments = true;
                at += length;
                continue;
            }
            b'"' => end = string_end(bytes, at),
            b'{' | b'[' if depth == MAX_NESTING => return Err((at, "nested more than 128 deep")),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => {
                depth = depth.saturating_sub(1);
                if last.0 == b',' {
                    bytes[last.1] = b' ';
                }
            }
            b',' if b"[{,".contains(&last.0) => return Err((at, "a comma with nothing before it")),
            b'<' if rest.starts_with(b"<<<<<<<") => {
                return Err((
                    at,
                    "an unresolved merge conflict: `safi merge` can resolve most",
                ));
            }
            b'N' | b'n' | b'I' | b'i'
                if rest.get(..3).is_some_and(|word| {
                    word.eq_ignore_ascii_case(b"nan") || word.eq_ignore_ascii_case(b"inf")
                }) && b":,[-+".contains(&last.0) =>
            {
                return Err((at, "numbers must be finite, and NaN and infinity are not"));
            }
            _ => {}
        }
        last = (byte, at);
        at = end;
    }
    Ok(had_comments)
}
