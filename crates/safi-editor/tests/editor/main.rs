//! The editor as a user meets it: by labels, clicks and keys, on a real engine with no window.

mod assets;
mod files;
mod gizmos;
mod hierarchy;
mod inquiry;
mod inspector;
mod monkey;
mod numbers;
mod panels;
mod rig;
mod running;
mod viewport;
mod widgets;
