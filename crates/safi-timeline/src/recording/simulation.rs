//! The version of the simulation: which builds of Safi give the same results for the same frames.

/// Why the version was raised, oldest first, starting with the raise from 1 to 2.
///
/// Add a line whenever a change to Safi gives other checksums for the same frames. Users read it
/// in a warning, so write it as a clause, such as "contacts are solved in another order".
const CHANGES: &[&str] = &[
    "physics solves a world of over 256 still colliders in another order, rays meet scaled \
     meshes with other rounding, characters have a mass and leave overlaps in another way, bodies \
     slide over seams, fast bodies hit moving ones, mirrored or sheared colliders and wide hinge \
     limits are obeyed, and rotations and trigonometry round the same way on every platform",
];

/// The version of Safi's own results, which every recording carries.
///
/// It goes up when the same frames give other checksums than before. A recording with another
/// version still plays to its end, and a difference in it is a warning, not an error.
pub const SIMULATION_VERSION: u32 = 1 + CHANGES.len() as u32;

/// Why a recording with this version may differ, or `None` if the version is ours.
pub(super) fn mismatch(recorded: u32) -> Option<String> {
    explain(recorded, CHANGES)
}

fn explain(recorded: u32, changes: &[&str]) -> Option<String> {
    let (recorded, current) = (recorded as usize, 1 + changes.len());
    let age = match recorded.cmp(&current) {
        std::cmp::Ordering::Less => "an older",
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Greater => "a newer",
    };
    let versions = format!(
        "it was recorded with {age} version of Safi's simulation ({recorded}, and this is {current})"
    );
    Some(match changes.get(recorded.saturating_sub(1)..) {
        None | Some([]) => versions,
        Some(since) => format!("{versions}; since then, {}", since.join("; ")),
    })
}

#[cfg(test)]
mod tests {
    use super::explain;

    #[test]
    fn only_the_changes_since_the_recording_are_listed() {
        let why = |recorded| explain(recorded, &["a is new", "b is new"]);
        assert!(
            why(1)
                .unwrap()
                .ends_with("(1, and this is 3); since then, a is new; b is new")
        );
        assert!(
            why(2)
                .unwrap()
                .ends_with("(2, and this is 3); since then, b is new")
        );
        assert_eq!(why(3), None);
        assert!(
            why(4)
                .unwrap()
                .ends_with("a newer version of Safi's simulation (4, and this is 3)")
        );
    }
}
