//! A model's contents.

/// How a camera maps space to the picture. It looks down its own -Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Distant things look smaller. There is no far limit.
    Perspective {
        /// The vertical angle of view, in radians.
        fov_y: f32,
        /// Distance to the closest thing drawn.
        near: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// Metres from the bottom of the picture to its top.
        height: f32,
        /// Distance to the closest thing drawn.
        near: f32,
        /// Distance to the farthest thing drawn.
        far: f32,
    },
}

/// The shape of a light. Directional and spot lights shine down their own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays, like the sun's.
    Directional,
    /// Rays in every direction from one point.
    Point,
    /// A cone that fades between two half-angles, in radians.
    Spot {
        /// Full brightness inside this half-angle.
        inner: f32,
        /// Darkness outside this half-angle.
        outer: f32,
    },
}
