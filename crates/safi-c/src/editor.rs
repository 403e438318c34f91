//! The mode, and the requests that a game can make of the frame.

use std::ffi::c_uint;

use safi::engine::{Control, Edit, EditorState, Mode, WorldExt};

use crate::app::queue;
use crate::error::{or_zero, worked};
use crate::online::is_between_steps;
use crate::world::{WorldMut, WorldRef};

type SafiEditorMode = c_uint;

#[unsafe(no_mangle)]
extern "C" fn safi_editor_set_mode(world: WorldMut, mode: SafiEditorMode) {
    worked(|| {
        let known = [Mode::Edit, Mode::Play, Mode::Paused]
            .get(mode as usize)
            .copied();
        let mode =
            known.ok_or_else(|| format!("{} is not a SafiEditorMode", mode.cast_signed()))?;
        queue(world, Edit::SetMode(mode));
        if is_between_steps(world)? {
            return Ok(());
        }
        if let Some(state) = world.unsynced()?.singleton_mut::<EditorState>() {
            state.set_mode(mode);
            return Ok(());
        }
        world.change(move |world| {
            world.set_mode(mode);
            Ok(())
        })
    });
}

#[unsafe(no_mangle)]
extern "C" fn safi_editor_get_mode(world: WorldRef) -> SafiEditorMode {
    or_zero(|| Ok(world.unsynced()?.mode() as SafiEditorMode))
}

#[unsafe(no_mangle)]
extern "C" fn safi_editor_step(world: WorldMut) {
    if !queue(world, Edit::Step) {
        worked(|| world.singleton().map(Control::step));
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_editor_stop(world: WorldMut) {
    if !queue(world, Edit::Stop) {
        worked(|| world.singleton().map(Control::stop));
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_quit(world: WorldMut) {
    worked(|| world.singleton().map(Control::quit));
}
