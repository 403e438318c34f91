//! Adding to an engine from another crate.

use std::any::{Any, TypeId, type_name};
use std::collections::{HashMap, HashSet};

use safi_ecs::BoxError;

use crate::loop_hook::AddedHook;
use crate::{Engine, Error, Result};

/// One part of an engine or a game: its components, systems, asset types and tools.
///
/// Physics, sound, drawing and the UI are plugins, and use nothing that yours cannot.
///
/// ```
/// use safi_core::ecs::{BoxError, Query};
/// use safi_core::{Dt, Engine, Phase, Plugin, Transform};
///
/// struct Wind(f32);
///
/// impl Plugin for Wind {
///     fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
///         let blow = move |dt: Dt, mut things: Query<&mut Transform>| {
///             for mut transform in &mut things {
///                 transform.position.x += self.0 * dt.seconds();
///             }
///         };
///         engine.add_system(Phase::FixedUpdate, blow)?;
///         Ok(())
///     }
/// }
///
/// let mut engine = Engine::new();
/// engine.add_plugin(Wind(2.0))?;
/// assert!(engine.has_plugin::<Wind>());
/// # Ok::<(), safi_core::Error>(())
/// ```
pub trait Plugin: 'static {
    /// Adds what the plugin brings. It may add the plugins that it needs first.
    fn build(self, engine: &mut Engine) -> Result<(), BoxError>;
}

/// What an engine keeps for its plugins.
#[derive(Default)]
pub(crate) struct Plugins {
    added: HashSet<TypeId>,
    pub(crate) hooks: Vec<AddedHook>,
    extensions: HashMap<TypeId, Box<dyn Any>>,
}

impl Engine {
    /// Builds a plugin now. A second one of the same type is ignored, so two plugins can both add
    /// one that they need.
    pub fn add_plugin<P: Plugin>(&mut self, plugin: P) -> Result<()> {
        if !self.plugins.added.insert(TypeId::of::<P>()) {
            return Ok(());
        }
        plugin.build(self).map_err(|cause| {
            self.plugins.added.remove(&TypeId::of::<P>());
            Error::Plugin {
                plugin: type_name::<P>(),
                cause: cause.to_string(),
            }
        })
    }

    /// Whether a plugin of this type has been added.
    pub fn has_plugin<P: Plugin>(&self) -> bool {
        self.plugins.added.contains(&TypeId::of::<P>())
    }

    /// The engine's one value of this type, if there is one yet.
    ///
    /// An extension is how a plugin hands something to the program around the engine, such as a
    /// panel or a render pass. Systems cannot reach it, it does not rewind, and it need not be
    /// `Send`.
    pub fn extension<T: 'static>(&self) -> Option<&T> {
        let extension = self.plugins.extensions.get(&TypeId::of::<T>())?;
        extension.downcast_ref()
    }

    /// The same to change, made by `Default` if need be.
    pub fn extension_mut<T: Default + 'static>(&mut self) -> &mut T {
        let entry = self.plugins.extensions.entry(TypeId::of::<T>());
        let extension = entry.or_insert_with(|| Box::<T>::default());
        extension.downcast_mut().expect("it is filed by its type")
    }
}
