//! Snapshots, checksums and seeking.

use safi::engine::Snapshot;
use safi::scene::Seek;

use crate::app::{SafiApp, between_ticks};
use crate::error::{or_zero, worked};
use crate::pointers::Out;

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
