//! Text from another machine.

/// The most characters that are shown of another machine's reason for something.
pub(crate) const REASON_CHARS: usize = 400;

/// One line of at most `most` characters, with none that could steer a terminal or turn the text
/// around it backwards.
pub(crate) fn plain(text: &str, most: usize) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line: String = text
        .trim()
        .chars()
        .filter(|&c| !steers(c))
        .take(most)
        .collect();
    line.trim().to_owned()
}
