//! Changes that tools make to a simulation.

use safi_ecs::{Entity, Owner};
use serde::{Deserialize, Serialize};

use crate::Mode;
use crate::save::SavedGame;

/// A change from outside, as a value that can be recorded. One that cannot be applied changes
/// nothing, and is reported by [`Engine::take_refused_edits`](crate::Engine::take_refused_edits).
// Recordings store a variant by its position: add new ones at the end, and raise their version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// Opens or shuts the gate.
    SetMode(Mode),
    /// Makes this frame a single step.
    Step,
    /// Ends the run, and puts the world back as it was before it.
    Stop,
    /// Sets the time scale.
    SetScale(f64),
    /// Adds or replaces a component.
    SetComponent {
        /// What holds it.
        owner: Owner,
        /// Its name.
        component: String,
        /// Its new value.
        json: String,
    },
    /// Changes one field of a component, and leaves the rest as the simulation has them. Fields
    /// that serde skips, such as a body's pending impulse, go back to their defaults.
    SetField {
        /// What holds it.
        owner: Owner,
        /// Its name.
        component: String,
        /// The field as a JSON pointer, such as `/position/1`.
        pointer: String,
        /// The field's new value.
        json: String,
    },
    /// Takes a component off.
    RemoveComponent {
        /// What holds it.
        owner: Owner,
        /// Its name.
        component: String,
    },
    /// Despawns an entity and its descendants.
    Despawn(Entity),
    /// Moves an entity in the hierarchy.
    SetParent {
        /// The entity to move.
        child: Entity,
        /// Its new parent, or `None` to make it a root.
        parent: Option<Entity>,
    },
    /// Switches a system, or every system of a set.
    EnableSystem {
        /// Its name.
        name: String,
        /// Whether it is to run.
        on: bool,
    },
    /// Calls the handler given to [`Engine::on_edit`](crate::Engine::on_edit).
    Custom {
        /// Which handler.
        kind: String,
        /// What it gets.
        data: String,
    },
    /// Loads a save game as a player would: the game plays on from it, with the settings and the
    /// keys that are held now. It sends a [`SaveEvent`](crate::save::SaveEvent).
    Load(SavedGame),
    /// Goes on exactly where a save left off, as [`Engine::load_game`](crate::Engine::load_game) does.
    Restore(SavedGame),
}
