//! The manual's pages, whose Rust examples run as doctests. A test fails if a page is missing.

#[doc = include_str!("../ARCHITECTURE.md")]
struct Architecture;

#[doc = include_str!("../CONTRIBUTING.md")]
struct Contributing;

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/actions.md")]
struct Actions;

#[doc = include_str!("../docs/animation.md")]
struct Animation;

#[doc = include_str!("../docs/live.md")]
struct Live;

#[doc = include_str!("../docs/timeline.md")]
struct Timeline;

#[doc = include_str!("../docs/navigation.md")]
struct Navigation;

#[doc = include_str!("../docs/online.md")]
struct Online;

#[doc = include_str!("../docs/players.md")]
struct Players;

#[doc = include_str!("../docs/app.md")]
struct App;

#[doc = include_str!("../docs/assets.md")]
struct Assets;

#[doc = include_str!("../docs/c.md")]
struct C;

#[doc = include_str!("../docs/cameras.md")]
struct Cameras;

#[doc = include_str!("../docs/command-line.md")]
struct CommandLine;

#[doc = include_str!("../docs/comparison.md")]
struct Comparison;

#[doc = include_str!("../docs/determinism.md")]
struct Determinism;

#[doc = include_str!("../docs/drawing.md")]
struct Drawing;

#[doc = include_str!("../docs/ecs.md")]
struct Ecs;

#[doc = include_str!("../docs/building.md")]
struct Building;

#[doc = include_str!("../docs/editor.md")]
struct Editor;

#[doc = include_str!("../docs/frame.md")]
struct Frame;

#[doc = include_str!("../docs/glossary.md")]
struct Glossary;

#[doc = include_str!("../docs/input.md")]
struct Input;

#[doc = include_str!("../docs/lighting.md")]
struct Lighting;

#[doc = include_str!("../docs/marble.md")]
struct Marble;

#[doc = include_str!("../docs/models.md")]
struct Models;

#[doc = include_str!("../docs/particles.md")]
struct Particles;

#[doc = include_str!("../docs/performance.md")]
struct Performance;

#[doc = include_str!("../docs/physics.md")]
struct Physics;

#[doc = include_str!("../docs/platforms.md")]
struct Platforms;

#[doc = include_str!("../docs/plugins.md")]
struct Plugins;

#[doc = include_str!("../docs/rendering.md")]
struct Rendering;

#[doc = include_str!("../docs/levels.md")]
struct Levels;

#[doc = include_str!("../docs/saves.md")]
struct Saves;

#[doc = include_str!("../docs/scenes.md")]
struct Scenes;

#[doc = include_str!("../docs/scheduling.md")]
struct Scheduling;

#[doc = include_str!("../docs/sound.md")]
struct Sound;

#[doc = include_str!("../docs/time.md")]
struct Time;

#[doc = include_str!("../docs/ui.md")]
struct Ui;
