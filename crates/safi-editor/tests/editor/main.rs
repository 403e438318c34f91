//! The editor as a user meets it: by labels, clicks and keys, on a real engine with no window.

mod arranging;
mod assets;
mod files;
mod gizmos;
mod hierarchy;
mod inquiry;
mod inspector;
mod materials;
mod monkey;
mod numbers;
mod panels;
mod placing;
mod prefabs;
mod rig;
mod running;
mod site;
mod viewport;
mod widgets;
