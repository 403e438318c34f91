//! Symbols in the editor's fonts, for a panel's tab and for any text in it.

// They are characters of the Phosphor fonts. `fonts/README.md` says how to add one.

// Outlined.
/// A plus sign.
pub const ADD: &str = "\u{e3d4}";
pub(crate) const ASSETS: &str = "\u{e25a}";
pub(crate) const BAR: &str = "\u{e0c6}";
pub(crate) const BODY: &str = "\u{e5e4}";
/// A video camera.
pub const CAMERA: &str = "\u{e4da}";
pub(crate) const CAPSULE: &str = "\u{e700}";
/// A strip of film.
pub const CLIP: &str = "\u{e792}";
/// A clock.
pub const CLOCK: &str = "\u{e19a}";
/// A cross.
pub const CLOSE: &str = "\u{e4f6}";
pub(crate) const CLOSED: &str = "\u{e13a}";
pub(crate) const COLLIDER: &str = "\u{e6ce}";
/// A palette.
pub const COLOR: &str = "\u{e6c8}";
/// A piece of a jigsaw.
pub const COMPONENT: &str = "\u{e596}";
pub(crate) const CONE: &str = "\u{e4b0}";
/// A cube.
pub const CUBE: &str = "\u{e1da}";
pub(crate) const CYLINDER: &str = "\u{e8fc}";
pub(crate) const DECAL: &str = "\u{e5ac}";
/// A pencil.
pub const EDIT: &str = "\u{e3b4}";
pub(crate) const ENTITY: &str = "\u{e602}";
pub(crate) const ERROR: &str = "\u{e4f8}";
/// An eye.
pub const EYE: &str = "\u{e220}";
/// A sheet of paper.
pub const FILE: &str = "\u{e230}";
/// A folder.
pub const FOLDER: &str = "\u{e24a}";
pub(crate) const FRAME: &str = "\u{e1d6}";
pub(crate) const FROZEN: &str = "\u{e5aa}";
/// A grid.
pub const GRID: &str = "\u{e296}";
pub(crate) const HIDDEN: &str = "\u{e224}";
pub(crate) const HIERARCHY: &str = "\u{e67c}";
/// A picture.
pub const IMAGE: &str = "\u{e2ca}";
/// An "i" in a circle.
pub const INFO: &str = "\u{e2ce}";
pub(crate) const INSPECTOR: &str = "\u{e434}";
/// A light bulb.
pub const LIGHT: &str = "\u{e2dc}";
/// A chain's link.
pub const LINK: &str = "\u{e2e2}";
pub(crate) const LOCAL: &str = "\u{ed0a}";
pub(crate) const LOG: &str = "\u{e2f2}";
pub(crate) const MODEL: &str = "\u{e390}";
pub(crate) const MORE: &str = "\u{e1fe}";
pub(crate) const MOVE: &str = "\u{e0a4}";
pub(crate) const OPEN: &str = "\u{e136}";
pub(crate) const PARTICLES: &str = "\u{e6a2}";
pub(crate) const PAST: &str = "\u{e1a0}";
pub(crate) const REDO: &str = "\u{e08c}";
pub(crate) const ROTATE: &str = "\u{e094}";
pub(crate) const SCALE: &str = "\u{ed6e}";
pub(crate) const SCENE: &str = "\u{e466}";
pub(crate) const SCHEDULE: &str = "\u{e150}";
/// A magnifying glass.
pub const SEARCH: &str = "\u{e30c}";
pub(crate) const SELECT: &str = "\u{e1dc}";
/// A cloud and the sun.
pub const SKY: &str = "\u{e540}";
pub(crate) const SNAP: &str = "\u{e680}";
/// A loudspeaker.
pub const SOUND: &str = "\u{e44a}";
pub(crate) const SPHERE: &str = "\u{ee66}";
pub(crate) const SPOT: &str = "\u{e246}";
/// The sun.
pub const SUN: &str = "\u{e472}";
pub(crate) const TEXT: &str = "\u{e48a}";
/// A bin.
pub const TRASH: &str = "\u{e4a6}";
pub(crate) const UNDO: &str = "\u{e08a}";
pub(crate) const UP: &str = "\u{e08e}";
pub(crate) const VIEWPORT: &str = "\u{e32e}";
/// A warning triangle.
pub const WARNING: &str = "\u{e4e0}";
pub(crate) const APPLY: &str = "\u{e182}";
pub(crate) const FILTER: &str = "\u{e266}";
pub(crate) const FLOOR: &str = "\u{e05c}";
pub(crate) const LIST: &str = "\u{e2f0}";
pub(crate) const LOCKED: &str = "\u{e308}";
pub(crate) const SCATTER: &str = "\u{e7e4}";
pub(crate) const STAMP: &str = "\u{ea48}";
pub(crate) const TILES: &str = "\u{e464}";
pub(crate) const UNLOCKED: &str = "\u{e30a}";
pub(crate) const VERTEX: &str = "\u{e6d0}";

// Filled.
/// The pause symbol.
pub const PAUSE: &str = "\u{e39e}";
/// The play symbol.
pub const PLAY: &str = "\u{e3d0}";
pub(crate) const STEP: &str = "\u{e5a6}";
pub(crate) const STEP_BACK: &str = "\u{e5a4}";
pub(crate) const STOP: &str = "\u{e46c}";
pub(crate) const TO_END: &str = "\u{e6a6}";
pub(crate) const TO_START: &str = "\u{e6a8}";
