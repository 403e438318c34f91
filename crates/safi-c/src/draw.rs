//! Drawing for one frame.

use safi::assets::{Draw, Fonts, Placement};
use safi::engine::{DrawAt, DrawnPoses};

use crate::components::SafiTransform;
use crate::error::{Result, worked};
use crate::looks::{SafiColor, SafiShape};
use crate::pointers::{In, Out, Text};
use crate::world::{Id, WorldMut, WorldRef, handle};

fn draw(world: WorldMut, work: impl FnOnce(&mut Draw)) -> Result {
    work(&mut Draw::of(world.unsynced()?));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_line(
    world: WorldMut,
    from: In<[f32; 3]>,
    to: In<[f32; 3]>,
    color: SafiColor,
) -> bool {
    worked(|| {
        let (from, to) = (from.vector("from")?, to.vector("to")?);
        draw(world, |draw| draw.line(from, to, color.into()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_shape(
    world: WorldMut,
    shape: SafiShape,
    transform: In<SafiTransform>,
    color: SafiColor,
) -> bool {
    worked(|| {
        let (shape, transform) = (shape.get()?, transform.transform("transform")?);
        draw(world, |draw| draw.shape(shape, transform, color.into()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_text(
    world: WorldMut,
    x: f32,
    y: f32,
    size: f32,
    color: SafiColor,
    text: Text,
) -> bool {
    worked(|| {
        let text = String::from_utf8_lossy(text.bytes().ok_or("`text` is null")?);
        draw(world, |draw| {
            draw.text([x, y].into(), size, color.into(), text)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_in_view(world: WorldMut, camera: Id) -> bool {
    worked(|| {
        let world = world.unsynced()?;
        let camera = (camera != 0).then(|| handle(world, camera)).transpose()?;
        Draw::of(world).place(camera.map_or(Placement::Picture, Draw::view_of));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_at_point(world: WorldMut, point: In<[f32; 3]>) -> bool {
    worked(|| {
        let anchor = point.vector("point")?.into();
        draw(world, |draw| draw.place(Placement::World(anchor)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_add_font(world: WorldMut, path: Text) -> bool {
    worked(|| {
        let path = path.get("path")?.into();
        world.change(move |world| {
            world.init_singleton::<Fonts>().files.push(path);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_rect(
    world: WorldMut,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    color: SafiColor,
) -> bool {
    worked(|| {
        draw(world, |draw| {
            draw.rect([x, y].into(), [width, height].into(), color.into())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_drawn_transform(
    world: WorldRef,
    entity: Id,
    transform: Out<SafiTransform>,
) -> bool {
    worked(|| {
        let world = world.unsynced()?;
        let entity = handle(world, entity)?;
        let drawn = DrawnPoses::of(world).transform(entity);
        transform.set(drawn.ok_or("the entity has no SafiTransform")?.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_draw_at(world: WorldMut, entity: Id, pose: In<SafiTransform>) -> bool {
    worked(|| {
        let world = world.unsynced()?;
        let entity = handle(world, entity)?;
        DrawAt::of(world).place(entity, pose.transform("pose")?);
        Ok(())
    })
}
