//! Pages of the manual whose code runs as doctests.

#[doc = include_str!("../docs/actions.md")]
struct Actions;

#[doc = include_str!("../docs/sound.md")]
struct Sound;

#[doc = include_str!("../docs/ui.md")]
struct Ui;
