//! What shows where a list's views leave a part of the target uncovered.

use glam::{UVec2, Vec3};
use safi_draw::{AntiAliasing, Background, DrawList, View};

/// Whether the views together fill a target of this size.
pub(crate) fn are_covering(views: &[View], size: UVec2) -> bool {
    let areas = || {
        views
            .iter()
            .map(|view| view.pixels(size))
            .map(|(low, size)| (low, low + size))
    };
    let is_covered = |pixel: UVec2| {
        pixel.cmpge(size).any()
            || areas().any(|(low, high)| pixel.cmpge(low).all() && pixel.cmplt(high).all())
    };
    // A gap's first pixel lies just past an area or on the target's edge, along each axis.
    let edges = || areas().map(|(_, high)| high).chain([UVec2::ZERO]);
    edges().all(|across| edges().all(|down| is_covered(UVec2::new(across.x, down.y))))
}

/// Makes `backdrop` a black picture with the list's rectangles and text.
pub(crate) fn copy_screen(list: &DrawList, backdrop: &mut DrawList) {
    backdrop.screen.clone_from(&list.screen);
    backdrop.fonts.clone_from(&list.fonts);
    backdrop.pixels_per_point = list.pixels_per_point;
    backdrop.environment.background = Background::Color(Vec3::ZERO);
    let mut view = View::new(list.camera);
    (view.layers, view.id, view.effects.anti_aliasing) = (0, u64::MAX, AntiAliasing::Off);
    backdrop.set_view(view);
}
