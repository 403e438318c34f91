//! Types' names as users see them.

/// A type's name without module paths: `game::Timer<game::Bomb>` gives `Timer<Bomb>`.
pub fn short_name(full: &str) -> String {
    full.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ' ', '&', ';'])
        .map(|part| part.rsplit("::").next().unwrap_or(part))
        .collect()
}
