//! One way of looking at a scene.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use safi_model::{CustomShader, Image};

use crate::{DrawCamera, DrawList, Effects};

/// A camera and the part of a target that it fills. One [`DrawList`] can be drawn from several.
///
/// ```
/// use glam::{UVec2, vec2};
/// use safi_draw::{DrawCamera, View};
///
/// let right_half = View::new(DrawCamera::default()).with_area(vec2(0.5, 0.0), vec2(0.5, 1.0));
/// let (origin, size) = right_half.pixels(UVec2::new(1280, 720));
/// assert_eq!((origin.to_array(), size.to_array()), ([640, 0], [640, 720]));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point of view.
    pub camera: DrawCamera,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
    /// Its fog, bloom and the like.
    pub effects: Effects,
    /// The view's top left corner, from (0, 0) at the target's top left to (1, 1).
    pub origin: Vec2,
    /// The view's width and height, as shares of the target's.
    pub size: Vec2,
    /// Whether it shows the list's grid, outlines, rectangles and text.
    pub overlays: bool,
    /// A bit for each of the 32 render layers that it shows. The others still cast shadows.
    pub layers: u32,
    /// Names it in [`Placement::View`](crate::Placement::View).
    pub id: u64,
    /// WGSL that changes each of its pixels.
    pub shader: Option<ViewShader>,
}

/// A full-screen effect: WGSL that defines `fn effect(input: EffectInput) -> vec4f`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewShader {
    /// The source and its uniforms.
    pub custom: CustomShader,
    /// Whether it gets the light before bloom and tone mapping, and not the finished colours.
    pub hdr: bool,
}

impl ViewShader {
    /// An effect on the finished colours.
    pub fn new(custom: CustomShader) -> Self {
        Self { custom, hdr: false }
    }
}

/// A view whose picture takes the place of an image in every material that has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageView {
    /// What is drawn.
    pub view: View,
    /// Only its address matters. It shows as itself while no view draws into it.
    pub image: Arc<Image>,
    /// The picture's size in pixels.
    pub size: UVec2,
}

impl ImageView {
    /// A picture of `size` pixels in the place of `image`.
    pub fn new(view: View, image: Arc<Image>, size: UVec2) -> Self {
        Self { view, image, size }
    }
}

impl View {
    /// A view that fills its target, with overlays and an exposure of 1.
    pub fn new(camera: DrawCamera) -> Self {
        Self {
            camera,
            exposure: 1.0,
            effects: Effects::default(),
            origin: Vec2::ZERO,
            size: Vec2::ONE,
            overlays: true,
            layers: u32::MAX,
            id: 0,
            shader: None,
        }
    }

    /// Sets [`origin`](Self::origin) and [`size`](Self::size).
    #[must_use]
    pub fn with_area(self, origin: Vec2, size: Vec2) -> Self {
        Self {
            origin,
            size,
            ..self
        }
    }

    /// Sets [`exposure`](Self::exposure).
    #[must_use]
    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets [`effects`](Self::effects).
    #[must_use]
    pub fn with_effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    /// Sets [`overlays`](Self::overlays).
    #[must_use]
    pub fn with_overlays(self, overlays: bool) -> Self {
        Self { overlays, ..self }
    }

    /// Whether it shows what is on a render layer.
    pub fn shows(&self, layer: u8) -> bool {
        self.layers.unbounded_shr(layer.into()) & 1 == 1
    }

    /// The origin and the size in pixels, in a target of this size. The area is cut to the target,
    /// and one that is not finite is empty. Each edge is rounded, so neighbouring views meet.
    pub fn pixels(&self, target: UVec2) -> (UVec2, UVec2) {
        let far_corner = self.origin + self.size;
        if !far_corner.is_finite() {
            return (UVec2::ZERO, UVec2::ZERO);
        }
        let [low, high] = [self.origin, far_corner]
            .map(|corner| (corner * target.as_vec2()).round().as_uvec2().min(target));
        (low, high.saturating_sub(low))
    }
}

impl DrawList {
    /// The list's own view, which has its camera, exposure and effects. It fills the target unless
    /// [`set_view`](Self::set_view) has said otherwise.
    pub fn view(&self) -> View {
        View {
            camera: self.camera,
            exposure: self.exposure,
            effects: self.effects,
            ..self.own_view.clone()
        }
    }

    /// Replaces the list's own view, and with that its camera, exposure and effects.
    pub fn set_view(&mut self, view: View) {
        (self.camera, self.exposure, self.effects) = (view.camera, view.exposure, view.effects);
        self.own_view = view;
    }

    /// The list's own view, and then [`more_views`](Self::more_views).
    pub fn views(&self) -> impl Iterator<Item = View> {
        std::iter::once(self.view()).chain(self.more_views.iter().cloned())
    }
}
