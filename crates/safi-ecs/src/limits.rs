//! The limits that keep flecs's 32-bit sizes and 16-bit counts from overflowing.

/// The most entities that a world holds at once.
pub const MAX_ENTITIES: usize = 100_000_000;
/// A table counts its components, and a few more entries for each, in 16 bits.
pub(crate) const MAX_TYPES: usize = 8192;
pub(crate) const MAX_ALIGNMENT: usize = 16;
pub(crate) const MAX_SIZE: usize = 1 << 20;
/// flecs gets only this much of a system's or phase's name.
pub(crate) const MAX_NAME_CHARS: usize = 256;

/// How many entities can hold a component of this size.
///
/// A column's room is a power of two of rows, and under 2 GiB. The limit is on the whole world, so
/// that no removal or restore can merge two tables into one that is too large.
pub(crate) const fn most_holders(size: usize) -> usize {
    const LARGEST_COLUMN: usize = (1 << 31) - (1 << 16);
    match LARGEST_COLUMN.checked_div(size) {
        Some(rows) if rows < 1 << 27 => 1 << rows.ilog2(),
        _ => MAX_ENTITIES,
    }
}

/// Rows in a page of a snapshot: one for each bit of a mask.
pub(crate) const ROWS: usize = 128;
