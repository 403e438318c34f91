//! Save games, their migrations, and settings.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr;

use safi::engine::WorldExt;
use safi::save::{OldSave, PlayerSettings, SaveEvent, SaveRequest, SaveSlots, Saves, Slot};
use safi::scene::Levels;

use crate::app::{SafiApp, before_first_tick, between_ticks, queue};
use crate::error::{Result, or_zero, worked};
use crate::inbox::answers;
use crate::lent::{Lent, lending};
use crate::pointers::{Out, Text};
use crate::world::{WorldMut, WorldRef};

type SafiSaveEventKind = c_uint;
type SafiMigration = Option<unsafe extern "C-unwind" fn(WorldMut, *mut c_void)>;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiSaveEvent {
    kind: SafiSaveEventKind,
    slot: *const c_char,
    message: *const c_char,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiSlot {
    name: *const c_char,
    label: *const c_char,
    error: *const c_char,
    played: f64,
    unix_milliseconds: u64,
    thumbnail_width: c_int,
    thumbnail_height: c_int,
    thumbnail: *const u8,
}

/// Between ticks a request goes as a menu's does, since a tick forgets those of the last one.
fn ask(world: WorldMut, request: SaveRequest) -> Result {
    if !queue(world, request.to_edit()) {
        let world = world.unsynced()?;
        if world.pipeline().is_none() && !world.is_in_system() {
            return Err("only an app's world can be saved".into());
        }
        Saves::of(world).request(request);
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn safi_save_game(world: WorldMut, slot: Text, label: Text) -> bool {
    worked(|| {
        let slot = slot.get("slot")?.to_owned();
        let label = label.optional("label")?.unwrap_or_default().to_owned();
        ask(world, SaveRequest::Save { slot, label })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_load_game(world: WorldMut, slot: Text) -> bool {
    worked(|| ask(world, SaveRequest::Load(slot.get("slot")?.to_owned())))
}

#[unsafe(no_mangle)]
extern "C" fn safi_delete_save(world: WorldMut, slot: Text) -> bool {
    worked(|| ask(world, SaveRequest::Delete(slot.get("slot")?.to_owned())))
}

#[unsafe(no_mangle)]
extern "C" fn safi_report_bug(world: WorldMut) -> bool {
    worked(|| ask(world, SaveRequest::ReportBug))
}

fn convert_event(event: &SaveEvent, lent: &mut Lent) -> Option<SafiSaveEvent> {
    let (kind, slot, message) = match event {
        SaveEvent::Saved(slot) => (0, &**slot, ""),
        SaveEvent::Loaded(slot) => (1, &**slot, ""),
        SaveEvent::Deleted(slot) => (2, &**slot, ""),
        SaveEvent::Reported(path) => (3, "", &**path),
        SaveEvent::Failed { slot, message } => (4, &**slot, &**message),
        _ => return None,
    };
    Some(SafiSaveEvent {
        kind,
        slot: lent.text(slot),
        message: lent.text(message),
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_save_events(
    world: WorldRef,
    events: Out<SafiSaveEvent>,
    capacity: usize,
) -> usize {
    or_zero(|| {
        let all = answers(world.unsynced()?)
            .into_iter()
            .flat_map(|all| &all.saves);
        Ok(lending(|lent| {
            events.fill(capacity, all.filter_map(|one| convert_event(one, lent)))
        }))
    })
}

fn convert_slot(slot: &Slot, lent: &mut Lent) -> SafiSlot {
    let info = slot.info.as_ref().ok();
    let picture = info.and_then(|info| info.thumbnail.as_ref());
    let [width, height] = picture.map_or([0; 2], |picture| picture.size());
    SafiSlot {
        name: lent.text(&slot.name),
        label: lent.text(info.map_or("", |info| &info.label)),
        error: (slot.info.as_ref().err()).map_or(ptr::null(), |cause| lent.text(cause)),
        played: info.map_or(0.0, |info| info.played.as_secs_f64()),
        unix_milliseconds: info.map_or(0, |info| info.unix_milliseconds),
        thumbnail_width: width as c_int,
        thumbnail_height: height as c_int,
        thumbnail: picture.map_or(ptr::null(), |picture| lent.bytes(picture.rgb().to_vec())),
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_save_slots(world: WorldRef, slots: Out<SafiSlot>, capacity: usize) -> usize {
    or_zero(|| {
        let all = world.singleton::<SaveSlots>()?.list();
        let wanted = all.iter().take(capacity);
        lending(|lent| slots.fill(capacity, wanted.map(|one| convert_slot(one, lent))));
        Ok(all.len())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_save_file(app: Out<SafiApp>, path: Text) -> bool {
    worked(|| between_ticks(&app, |runner| Ok(runner.save_game(path.get("path")?)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_load_file(app: Out<SafiApp>, path: Text) -> bool {
    worked(|| {
        between_ticks(&app, |runner| {
            Ok(runner.load_game(path.get("path")?).map(drop)?)
        })
    })
}

fn migrate(app: &Out<SafiApp>, version: u32, work: impl Fn(&mut OldSave) + 'static) -> Result {
    between_ticks(app, |runner| {
        runner.engine_mut().add_migration(version, move |old| {
            work(old);
            Ok(())
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_migrate_name(
    app: Out<SafiApp>,
    version: u32,
    old_name: Text,
    new_name: Text,
) -> bool {
    worked(|| {
        let [from, to] = [old_name.get("old_name")?, new_name.get("new_name")?].map(str::to_owned);
        migrate(&app, version, move |old| old.rename(&from, &to))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_migrate_field(
    app: Out<SafiApp>,
    version: u32,
    component: Text,
    old_name: Text,
    new_name: Text,
) -> bool {
    worked(|| {
        let component = component.get("component")?.to_owned();
        let [from, to] = [old_name.get("old_name")?, new_name.get("new_name")?].map(str::to_owned);
        migrate(&app, version, move |old| {
            old.rename_field(&component, &from, &to)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_migrate(
    app: Out<SafiApp>,
    version: u32,
    migration: SafiMigration,
    context: *mut c_void,
) -> bool {
    worked(|| {
        let migration = migration.ok_or("`migration` is null")?;
        migrate(&app, version, move |old| {
            old.then(move |world| {
                // SAFETY: C has given a function for this call, and its context.
                unsafe { migration(WorldMut::of(world), context) };
                world.sync_foreign();
            });
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_keep_settings(app: Out<SafiApp>) -> bool {
    worked(|| {
        before_first_tick(&app, |engine| {
            safi::save::keep_built_in_settings(engine);
            PlayerSettings::read(engine);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_keep_through_rewinds(app: Out<SafiApp>, component: Text) -> bool {
    worked(|| {
        let name = component.get("component")?;
        before_first_tick(&app, |engine| {
            engine.world().get_json(safi::ecs::Owner::World, name)?;
            engine.keep_named_through_rewinds(name);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_keep_setting(app: Out<SafiApp>, component: Text) -> bool {
    worked(|| {
        let name = component.get("component")?;
        before_first_tick(&app, |engine| {
            PlayerSettings::keep_named(engine, name)?;
            Levels::carry_over_named(engine.world_mut(), name)?;
            PlayerSettings::read(engine);
            Ok(())
        })
    })
}
