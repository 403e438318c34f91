//! The game's view on a canvas: the scene, plugins' passes and the HUD.

use safi_assets::{DrawList, Image, Pixels};
use safi_core::Engine;
use safi_core::glam::UVec2;
use safi_core::save::Thumbnail;
use safi_render::{Canvas, Gpu};

use crate::Result;
use crate::game::{Game, HEADLESS_SIZE};

/// Draws on the canvas that has had every earlier picture.
pub(super) fn draw(canvas: &mut Canvas, engine: &mut Engine, size: UVec2) -> Result<()> {
    #[cfg(feature = "ui")]
    set_hud(canvas, engine, safi_ui::Interface::paint);
    let renderer = canvas.renderer_mut();
    renderer.set_profiling(engine.is_profiling());
    for frame in renderer.take_frame_times() {
        engine.note_gpu_times(frame.submitted, frame.passes);
    }
    draw_scene(canvas, engine, size)
}

/// The scene without the HUD, in small, with the shape of a view of this size.
pub(super) fn thumbnail(
    canvas: &mut Canvas,
    engine: &mut Engine,
    view: UVec2,
) -> Option<Thumbnail> {
    const HEIGHT: u32 = 108;
    let width = (view.x * HEIGHT).checked_div(view.y)?.clamp(1, 4 * HEIGHT);
    // It must not have the editor's outlines, or be stale in a hidden window.
    safi_assets::redraw(engine.world_mut());
    let list = engine.world_mut().init_singleton::<DrawList>();
    let picture = canvas.picture_without_hud(list, UVec2::new(width, HEIGHT));
    let picture = picture.inspect_err(|error| tracing::warn!("the save has no thumbnail: {error}"));
    let Pixels::Rgba8(rgba) = picture.ok()?.pixels else {
        return None;
    };
    Thumbnail::new(
        width,
        rgba.chunks(4)
            .flat_map(|pixel| &pixel[..3])
            .copied()
            .collect(),
    )
}

/// The game's view with no window.
pub(super) fn offscreen(gpu: &Gpu, game: &mut Game) -> Result<Image> {
    let (mut canvas, engine) = (Canvas::new(gpu), &mut game.engine);
    #[cfg(feature = "ui")]
    set_hud(&mut canvas, engine, |hud| hud.paint_once());
    safi_assets::redraw(engine.world_mut());
    (canvas.renderer_mut()).settle(engine.world_mut().init_singleton::<DrawList>())?;
    draw_scene(
        &mut canvas,
        engine,
        game.options.size.unwrap_or(HEADLESS_SIZE),
    )?;
    Ok(canvas.read()?)
}

fn draw_scene(canvas: &mut Canvas, engine: &mut Engine, size: UVec2) -> Result<()> {
    canvas.set_passes(engine.extension_mut());
    Ok(canvas.draw(engine.world_mut().init_singleton::<DrawList>(), size)?)
}

#[cfg(feature = "ui")]
fn set_hud(
    canvas: &mut Canvas,
    engine: &Engine,
    paint: fn(&mut safi_ui::Interface) -> safi_ui::Picture,
) {
    if let Some(mut interface) = safi_ui::Interface::of(engine) {
        let mut hud = paint(&mut interface);
        let primitives = std::mem::take(&mut hud.primitives);
        let textures = std::mem::take(&mut hud.textures);
        canvas.set_hud(primitives, textures, hud.pixels_per_point);
    }
}
