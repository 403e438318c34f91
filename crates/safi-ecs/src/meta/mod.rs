//! Values of foreign components, as flecs's reflection describes them.

mod json;
mod scalar;
mod shape;

use flecs_ecs_sys as sys;

pub(crate) use self::scalar::Scalar;
pub(crate) use self::shape::Shape;

/// What tools need of a foreign component. It works without its world.
pub(crate) struct Described {
    pub(crate) shape: Shape,
    /// What its constructor gives, with links in place of flecs ids.
    pub(crate) default: Vec<Scalar>,
}

/// Whether a component frees its strings. Those of any other may be literals.
pub(crate) fn owns_text(info: &sys::ecs_type_info_t) -> bool {
    info.hooks.dtor.is_some()
}
