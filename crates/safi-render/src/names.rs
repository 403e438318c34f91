//! Keeps the engine's WGSL names out of the way of a user's, so that a new one breaks no shader.

use std::collections::HashSet;

/// Words, and each other character by itself.
fn pieces(wgsl: &str) -> impl Iterator<Item = &str> {
    let mut rest = wgsl;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let piece;
        (piece, rest) = rest.split_at(word.unwrap_or(rest.len()).max(first));
        Some(piece)
    })
}

/// The names that a module declares at its top level.
pub(crate) fn declared(wgsl: &str) -> HashSet<&str> {
    let code = wgsl.lines().filter_map(|line| line.split("//").next());
    let (mut names, mut depth, mut is_next, mut in_brackets) = (HashSet::new(), 0, false, false);
    for piece in code
        .flat_map(pieces)
        .filter(|piece| !piece.trim().is_empty())
    {
        match piece {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "const" | "alias" | "var" if depth == 0 => is_next = true,
            "<" | ">" if is_next => in_brackets = piece == "<",
            name if is_next && !in_brackets => {
                names.insert(name);
                is_next = false;
            }
            _ => {}
        }
    }
    names
}

/// The engine's shader, with another name for each thing that the user's declares too.
pub(crate) fn making_way(engine: &str, user: &str) -> String {
    let mut taken = declared(user);
    if !taken.is_empty() {
        let own = declared(engine);
        taken.retain(|name| own.contains(name) && !["vertex_main", "fragment_main"].contains(name));
    }
    let prefix = |piece| if taken.contains(piece) { "safi_" } else { "" };
    pieces(engine)
        .flat_map(|piece| [prefix(piece), piece])
        .collect()
}
