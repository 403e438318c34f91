//! Drawing from a system, for one frame.

use std::fmt::Display;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3};
use safi_core::ecs::source::{Read, Source, Write};
use safi_core::ecs::{self, Entity, SystemParam, World};
use safi_core::{Presentation, Shape, Transform};

use crate::extract::view_id;
use crate::primitives::Primitive;
use crate::{AlphaMode, Color, DrawList, Instance, MaterialData, Mesh, Placement, WorldAnchor};

/// A system parameter that adds to this frame's picture, and does nothing when there can be none.
///
/// Its place is `Phase::OnStore`, but it works in any phase. What a gated pipeline draws is gone
/// when the game is paused, and a fixed step does not run in every frame.
///
/// Lengths on the screen are in points, x to the right and y down.
pub struct Draw<'w> {
    kept: Option<&'w mut DrawList>,
    is_shown: bool,
}

impl<'w> Draw<'w> {
    /// The same, for code that has the whole world.
    pub fn of(world: &'w mut World) -> Self {
        let shown = world.singleton().copied().unwrap_or_default();
        Self::new(world.singleton_mut(), shown)
    }

    fn new(list: Option<&'w mut DrawList>, shown: Presentation) -> Self {
        Self {
            kept: list.filter(|_| shown.on || shown.keeps_drawing),
            is_shown: shown.on,
        }
    }

    /// The list itself, for what the other methods do not offer. `None` when nothing is shown, so
    /// it also tells whether costly drawing can be skipped. The camera, lights, sky and outlines
    /// are set from the world afterwards.
    pub fn list(&mut self) -> Option<&mut DrawList> {
        self.kept.as_deref_mut().filter(|_| self.is_shown)
    }

    /// A thin line in the world.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if let Some(list) = &mut self.kept {
            list.line(from, to, color.linear());
        }
    }

    /// A lit solid.
    pub fn shape(&mut self, shape: Shape, transform: Transform, color: Color) {
        if self.kept.is_some() {
            let (primitive, scale) = Primitive::of(&shape);
            let pose = transform.affine() * Affine3A::from_scale(scale);
            self.instance(&primitive.mesh(), pose, color);
        }
    }

    /// A lit mesh. Keep the `Arc` from frame to frame, or the mesh is uploaded each time.
    pub fn mesh(&mut self, mesh: &Arc<Mesh>, transform: Transform, color: Color) {
        self.instance(mesh, transform.affine(), color);
    }

    /// Text `size` points high, with its top left corner at `position`. `format_args!` allocates
    /// nothing.
    pub fn text(&mut self, position: Vec2, size: f32, color: Color, text: impl Display) {
        self.text_at(Vec2::ZERO, position, size, color, text);
    }

    /// Text that keeps its place at any window size: see [`Screen`](crate::Screen) for `anchor`.
    pub fn text_at(
        &mut self,
        anchor: Vec2,
        offset: Vec2,
        size: f32,
        color: Color,
        text: impl Display,
    ) {
        if let Some(list) = &mut self.kept {
            list.screen.text(anchor, offset, size, color.linear(), text);
        }
    }

    /// A filled rectangle with its top left corner at `position`.
    pub fn rect(&mut self, position: Vec2, size: Vec2, color: Color) {
        self.rect_at(Vec2::ZERO, position, size, color);
    }

    /// A rectangle that keeps its place at any window size: see [`Screen`](crate::Screen) for
    /// `anchor`.
    pub fn rect_at(&mut self, anchor: Vec2, offset: Vec2, size: Vec2, color: Color) {
        if let Some(list) = &mut self.kept {
            list.screen.rect(anchor, offset, size, color.linear());
        }
    }

    /// Lines the text and rectangles of `draw` up with one camera's view, and cuts them to it.
    pub fn in_view(&mut self, camera: Entity, draw: impl FnOnce(&mut Self)) {
        self.placed(Self::view_of(camera), draw);
    }

    /// Has the text and rectangles of `draw` count from a point in the world, in each view that
    /// sees it. What is in front of the point hides them.
    pub fn at_point(&mut self, point: impl Into<WorldAnchor>, draw: impl FnOnce(&mut Self)) {
        self.placed(Placement::World(point.into()), draw);
    }

    /// For C, which has no closures: sets the placement for the rest of the frame.
    #[doc(hidden)]
    pub fn place(&mut self, placement: Placement) {
        if let Some(list) = &mut self.kept {
            list.screen.place(placement);
        }
    }

    #[doc(hidden)]
    pub fn view_of(camera: Entity) -> Placement {
        Placement::View(view_id(camera))
    }

    fn placed(&mut self, placement: Placement, draw: impl FnOnce(&mut Self)) {
        let before = self.kept.as_mut().map(|list| list.screen.place(placement));
        draw(self);
        if let Some((list, before)) = self.kept.as_mut().zip(before) {
            list.screen.place(before);
        }
    }

    fn instance(&mut self, mesh: &Arc<Mesh>, pose: Affine3A, color: Color) {
        static PLAIN: LazyLock<[Arc<MaterialData>; 2]> = LazyLock::new(|| {
            [AlphaMode::Opaque, AlphaMode::Blend].map(|alpha| {
                let mut material = MaterialData::default();
                material.alpha = alpha;
                Arc::new(material)
            })
        });
        if let Some(list) = &mut self.kept {
            let material = &PLAIN[usize::from(color.a < 1.0)];
            list.draw(mesh, material, Instance::new(pose, color.linear()));
        }
    }
}

impl SystemParam for Draw<'_> {
    type Source = (Write<DrawList>, Read<Presentation>);
    type Setup = ();
    type Item<'w> = Draw<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<DrawList>();
        Ok(())
    }

    fn build<'w>((list, shown): <Self::Source as Source>::Item<'w>, (): &'w ()) -> Draw<'w> {
        Draw::new(Some(list), *shown)
    }
}
