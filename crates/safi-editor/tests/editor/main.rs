//! The editor as a user meets it: by labels, clicks and keys, on a real engine with no window.

mod files;
mod hierarchy;
mod inspector;
mod monkey;
mod rig;
mod running;
mod viewport;
