//! The hierarchy as it is stored: each entity's parent, first and last child, and siblings.

/// How many levels a hierarchy may have.
pub const MAX_DEPTH: usize = 10_000;

pub(crate) const NONE: u32 = u32::MAX;

/// One entity's neighbours, as entity indices.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Links {
    pub(crate) parent: u32,
    pub(crate) first_child: u32,
    pub(crate) next: u32,
    pub(crate) last_child: u32,
    pub(crate) previous: u32,
    pub(crate) depth: u32,
}

pub(crate) const UNLINKED: Links = Links {
    parent: NONE,
    first_child: NONE,
    next: NONE,
    last_child: NONE,
    previous: NONE,
    depth: 0,
};

/// Entities past the end of the list have no links.
#[inline]
pub(crate) fn links_of(links: &[Links], index: u32) -> &Links {
    links.get(index as usize).unwrap_or(&UNLINKED)
}

/// The entity after `index` in a parent-first walk that stays below `root`.
pub(crate) fn next_below(links: &[Links], root: u32, mut index: u32) -> Option<u32> {
    let child = links_of(links, index).first_child;
    if child != NONE {
        return Some(child);
    }
    while index != root {
        let here = links_of(links, index);
        if here.next != NONE {
            return Some(here.next);
        }
        index = here.parent;
    }
    None
}
