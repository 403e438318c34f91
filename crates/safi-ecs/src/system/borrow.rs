//! The [`Source`] trait, apart from its public module so that its members stay private.

use crate::{Access, Error, World};

/// A checked borrow of part of a world: one of this module's types, `Query`, `Commands`, `Local`,
/// `Hierarchy`, `Removed`, or a tuple of them.
///
/// # Safety
/// The trait is sealed: only Safi implements it.
pub unsafe trait Source: BorrowWorld<Self> {
    /// The borrow.
    type Item<'w>;
}

/// The private half of [`Source`]. `S` is always `Self`, and lets `borrow` name its result.
///
/// # Safety
/// `declare` must add to the access everything that `borrow` reaches.
pub unsafe trait BorrowWorld<S: Source + ?Sized> {
    type Cache: 'static;

    fn declare(world: &mut World, access: &mut Access) -> Result<Self::Cache, Error>;

    /// The error is the registry index of a missing singleton.
    ///
    /// # Safety
    /// The cache must be from this world, which nothing outside that same access may use for `'w`.
    unsafe fn borrow<'w>(
        cache: &'w mut Self::Cache,
        world: &'w World,
    ) -> Result<S::Item<'w>, usize>;

    /// Runs when the system has returned, before its commands apply.
    ///
    /// # Safety
    /// The cache must be from this world, which nothing else may be using.
    #[inline(always)]
    unsafe fn give_back(_: &mut Self::Cache, _: &World) {}
}
