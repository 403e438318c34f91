//! What a game shows: models, materials, lights and animation, from files to the draw list.
//!
//! Files become plain data ([`ModelData`], [`Image`]). Components say what each entity looks like,
//! and [`install`] keeps a [`DrawList`] equal to them. No GPU is involved.
//!
//! This crate only gathers `safi-model`, `safi-draw` and `safi-visual` under one name.
//!
//! ```
//! use safi_assets::{Color, DrawList};
//! use safi_core::{Engine, Frame, Shape, Transform};
//!
//! let mut engine = Engine::new();
//! safi_assets::install(&mut engine)?;
//! engine.world_mut().spawn((Shape::cube(1.0), Color::RED, Transform::at(0.0, 2.0, 0.0)));
//! engine.tick(&Frame::at_fps(60))?;
//! let list = engine.world().singleton::<DrawList>().unwrap();
//! assert_eq!(list.batches().count(), 1);
//! # Ok::<(), safi_core::Error>(())
//! ```

pub use safi_visual::*;
