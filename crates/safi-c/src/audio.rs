//! Sounds.

use safi::audio::{Audio, Listener, Mixer, Sound, Spatial};

use crate::error::{Result, worked};
use crate::pointers::{In, Text};
use crate::world::{Id, WorldMut};

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiSoundDesc {
    path: Text,
    bus: Text,
    volume: f32,
    speed: f32,
    looping: bool,
    spatial: bool,
}

fn sound(desc: &In<SafiSoundDesc>) -> Result<Sound> {
    let desc = desc.get("desc")?;
    let or_one = |name: &str, value: f32| match value {
        0.0 => Ok(1.0),
        _ if value > 0.0 && value.is_finite() => Ok(value),
        _ => Err(format!("{name} cannot be {value}: it must be zero or more")),
    };
    let mut sound = Sound::new(desc.path.get("path")?)
        .with_volume(or_one("volume", desc.volume)?)
        .with_speed(or_one("speed", desc.speed)?);
    if let Some(bus) = desc.bus.optional("bus")? {
        sound = sound.with_bus(bus);
    }
    sound.looping = desc.looping;
    sound.spatial = desc.spatial.then(Spatial::default);
    Ok(sound)
}

#[unsafe(no_mangle)]
extern "C" fn safi_play_sound(
    world: WorldMut,
    desc: In<SafiSoundDesc>,
    position: In<[f32; 3]>,
) -> bool {
    worked(|| {
        let sound = sound(&desc)?;
        let position = position
            .optional()
            .map(|_| position.vector("position"))
            .transpose()?;
        let mut audio = Audio::of(world.unsynced()?);
        match position {
            Some(position) => audio.play_at(sound, position),
            None => audio.play(sound),
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_sound(world: WorldMut, entity: Id, desc: In<SafiSoundDesc>) -> bool {
    worked(|| world.place(entity, sound(&desc)?))
}

#[unsafe(no_mangle)]
extern "C" fn safi_fade_sound(world: WorldMut, entity: Id, volume: f32, seconds: f32) -> bool {
    worked(|| world.update::<Sound, _>(entity, move |sound| sound.fade_to(volume, seconds)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_listener(world: WorldMut, entity: Id) -> bool {
    worked(|| world.place(entity, Listener))
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_bus_volume(world: WorldMut, bus: Text, volume: f32) -> bool {
    worked(|| {
        let mixer = world.singleton::<Mixer>()?;
        match bus.optional("bus")? {
            Some(bus) => mixer.bus(bus).volume = volume,
            None => mixer.master.volume = volume,
        }
        Ok(())
    })
}
