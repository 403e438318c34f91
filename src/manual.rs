//! Pages of the manual whose code runs as doctests.

#[doc = include_str!("../docs/actions.md")]
struct Actions;

#[doc = include_str!("../docs/sound.md")]
struct Sound;

#[doc = include_str!("../docs/ui.md")]
struct Ui;

#[doc = include_str!("../docs/ecs.md")]
struct Ecs;

#[cfg(feature = "editor")]
#[doc = include_str!("../docs/editor.md")]
struct Editor;

#[doc = include_str!("../docs/frame.md")]
struct Frame;

#[doc = include_str!("../docs/input.md")]
struct Input;

#[doc = include_str!("../docs/scheduling.md")]
struct Scheduling;

#[doc = include_str!("../docs/time.md")]
struct Time;

#[doc = include_str!("../README.md")]
struct Readme;
