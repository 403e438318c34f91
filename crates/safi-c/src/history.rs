//! Snapshots, checksums and seeking.

use std::ffi::c_char;
use std::ptr::null;

use safi::engine::Snapshot;
use safi::inquiry::{Condition, Direction, Reading, Subject};
use safi::scene::Seek;

use crate::app::{SafiApp, between_ticks};
use crate::error::{or_zero, worked};
use crate::lent::lending;
use crate::pointers::{Out, Text};

struct SafiSnapshot(Snapshot);

#[unsafe(no_mangle)]
extern "C" fn safi_app_snapshot(app: Out<SafiApp>) -> Option<Box<SafiSnapshot>> {
    or_zero(|| {
        between_ticks(&app, |runner| {
            Ok(Some(Box::new(SafiSnapshot(
                runner.engine().try_snapshot()?,
            ))))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_restore(app: Out<SafiApp>, snapshot: Option<&SafiSnapshot>) -> bool {
    worked(|| {
        let snapshot = snapshot.ok_or("`snapshot` is null")?;
        between_ticks(&app, |runner| {
            Ok(runner.engine_mut().restore(&snapshot.0)?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_snapshot_free(snapshot: Option<Box<SafiSnapshot>>) {
    worked(|| {
        drop(snapshot);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_checksum(app: Out<SafiApp>) -> u64 {
    or_zero(|| between_ticks(&app, |runner| Ok(runner.engine().checksum().0)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_rewind(app: Out<SafiApp>, step: u64) -> bool {
    worked(|| {
        between_ticks(&app, |runner| {
            if runner.timeline().step_range().is_none() {
                return Err("there is no history: it needs a run, and `history_bytes` or the editor's window".into());
            }
            runner.seek(Seek::Step(step))?.branch()?;
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_future_count(app: Out<SafiApp>) -> usize {
    or_zero(|| between_ticks(&app, |runner| Ok(runner.timeline().futures().count())))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_return_to_future(app: Out<SafiApp>, index: usize) -> bool {
    worked(|| {
        between_ticks(&app, |runner| {
            runner.seek(Seek::Future(index))?.branch()?;
            Ok(())
        })
    })
}

type SafiCondition = u32;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiChange {
    frame: u64,
    step: u64,
    system: *const c_char,
    before: *const c_char,
    after: *const c_char,
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_find(
    app: Out<SafiApp>,
    field: Text,
    condition: SafiCondition,
    value: f64,
    forward: bool,
    change: Out<SafiChange>,
) -> bool {
    worked(|| {
        let conditions = [
            Condition::Changes,
            Condition::Crosses(value),
            Condition::BecomesNan,
        ];
        let condition = *conditions
            .get(condition as usize)
            .ok_or_else(|| format!("{condition} is no SafiCondition"))?;
        let direction = if forward {
            Direction::Forward
        } else {
            Direction::Backward
        };
        let found = between_ticks(&app, |runner| {
            let subject = Subject::field(runner.world(), field.get("field")?)?;
            Ok(runner.find(subject, condition, direction)?)
        })?;
        change.set(lending(|lent| {
            let mut json = |reading: Option<&Reading>| {
                reading.map_or(null(), |reading| lent.text(reading.json()))
            };
            let found = found.as_ref();
            SafiChange {
                frame: found.map_or(0, |found| found.frame),
                step: found.map_or(0, |found| found.step),
                before: json(found.and_then(|found| found.before.as_ref())),
                after: json(found.and_then(|found| found.after.as_ref())),
                system: found.map_or(null(), |found| lent.text(&found.system)),
            }
        }));
        Ok(())
    })
}
