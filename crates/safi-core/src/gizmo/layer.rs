//! A gizmo, and the engine's list of them.

use std::fmt;
use std::sync::Arc;

use safi_ecs::World;
use serde::{Deserialize, Serialize};

use super::drawing::GizmoDrawing;
use super::painter::{GizmoPainter, GizmoView};
use crate::Engine;

/// Which entities a gizmo is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GizmoScope {
    /// None: the gizmo does not run.
    Off,
    /// The selected entities and their descendants. With nothing selected the gizmo does not run.
    Selected,
    /// All of them.
    All,
}

type Paint = dyn Fn(&World, &mut GizmoPainter<'_>) + Send + Sync;

/// A layer of lines and markers over the editor's picture. Add it with [`Engine::add_gizmo`].
#[derive(Clone)]
pub struct Gizmo {
    id: Arc<str>,
    title: Arc<str>,
    scope: GizmoScope,
    paint: Arc<Paint>,
}

impl Gizmo {
    /// A layer that `paint` draws, at first for all entities.
    ///
    /// The user's settings are saved under `id`, so keep it stable and start it with your crate's
    /// name. Those that start with `safi/` are Safi's own. `title` is its name in the menu.
    pub fn new(
        id: &str,
        title: &str,
        paint: impl Fn(&World, &mut GizmoPainter<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            scope: GizmoScope::All,
            paint: Arc::new(paint),
        }
    }

    /// Sets the scope that it has until the user picks another.
    #[must_use]
    pub fn with_scope(self, scope: GizmoScope) -> Self {
        Self { scope, ..self }
    }

    /// The name under which settings know it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name in the menu.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The scope that it has until the user picks another.
    pub fn scope(&self) -> GizmoScope {
        self.scope
    }

    /// Runs it, and adds what it draws to `drawing`.
    pub fn draw(
        &self,
        world: &World,
        scope: GizmoScope,
        view: GizmoView<'_>,
        drawing: &mut GizmoDrawing,
    ) {
        let only_selected = match scope {
            GizmoScope::Off => return,
            GizmoScope::Selected if view.selection.is_empty() => return,
            GizmoScope::Selected => true,
            GizmoScope::All => false,
        };
        let mut painter = GizmoPainter::new(world, view, only_selected, drawing);
        (self.paint)(world, &mut painter);
    }
}

impl fmt::Debug for Gizmo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Gizmo");
        fields.field("id", &self.id).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Gizmos(Vec<Gizmo>);

impl Engine {
    /// Adds a gizmo, in place of any that has the same id.
    pub fn add_gizmo(&mut self, gizmo: Gizmo) {
        let Gizmos(all) = self.extension_mut();
        match all.iter_mut().find(|other| other.id == gizmo.id) {
            Some(other) => *other = gizmo,
            None => all.push(gizmo),
        }
    }

    /// The gizmos, in the order in which they were added.
    pub fn gizmos(&self) -> &[Gizmo] {
        self.extension().map_or(&[], |Gizmos(all)| all)
    }
}
