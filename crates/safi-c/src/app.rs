//! Apps and bare worlds: starting, ticking and ending them.

use std::cell::RefCell;
use std::ffi::c_int;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use safi::engine::{Button, Edit, Engine, Mode};
use safi::{RunOptions, Runner};

use crate::error::{Result, catch, or_zero, worked};
use crate::pointers::{In, Out, Text, Words};
use crate::setup::new_app;
use crate::world::WorldMut;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiAppDesc {
    title: Text,
    width: c_int,
    height: c_int,
    fixed_dt: f32,
    fixed_max_steps: c_int,
    headless: bool,
    no_editor: bool,
    assets: Text,
    argc: c_int,
    argv: Words,
    history_bytes: usize,
    game_id: Text,
    data_folder: Text,
    bug_report_key: Text,
    scene: Text,
    version: Text,
}

const DEFAULTS: SafiAppDesc = SafiAppDesc {
    title: Text::NULL,
    width: 0,
    height: 0,
    fixed_dt: 0.0,
    fixed_max_steps: 0,
    headless: false,
    no_editor: false,
    assets: Text::NULL,
    argc: 0,
    argv: Words::NULL,
    history_bytes: 0,
    game_id: Text::NULL,
    data_folder: Text::NULL,
    bug_report_key: Text::NULL,
    scene: Text::NULL,
    version: Text::NULL,
};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct SafiApp {
    world: WorldMut,
    fixed_max_steps: c_int,
    exit_code: c_int,
    handle: u64,
}

struct Running {
    runner: Runner,
    /// What the last tick left, to tell what C has changed since.
    mode: Mode,
    max_steps: c_int,
    /// `--schedule` waits for the first tick, by when C has added its systems.
    print_schedule: bool,
}

/// C holds only a number, so a struct that is stale, copied or garbage leads nowhere.
#[derive(Clone)]
struct Entry {
    /// Zero for a bare world.
    handle: u64,
    world: WorldMut,
    running: Rc<RefCell<Running>>,
}

static NEXT_HANDLE: AtomicU64 = AtomicU64::new(0x5AF1_0000_0000_0001);

thread_local! {
    // What is never shut down is leaked: its hooks must not run while the program exits.
    static ENTRIES: ManuallyDrop<RefCell<Vec<Entry>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

const IN_SYSTEM: &str = "it cannot be called from inside a system, an observer or a deferred block";

fn register(handle: u64, mut runner: Runner, print_schedule: bool) -> SafiApp {
    let world = WorldMut::of(runner.world_mut());
    let (mode, max_steps) = (
        runner.engine().mode(),
        runner.engine().clock().max_steps() as c_int,
    );
    let running = Rc::new(RefCell::new(Running {
        runner,
        mode,
        max_steps,
        print_schedule,
    }));
    ENTRIES.with(|entries| {
        entries.borrow_mut().push(Entry {
            handle,
            world,
            running,
        })
    });
    SafiApp {
        world,
        fixed_max_steps: max_steps,
        exit_code: 0,
        handle,
    }
}

fn find(is_it: impl Fn(&Entry) -> bool) -> Option<Entry> {
    ENTRIES.with(|entries| entries.borrow().iter().find(|entry| is_it(entry)).cloned())
}

fn entry_of(app: SafiApp) -> Result<Entry> {
    let entry = find(|entry| entry.handle == app.handle && app.handle != 0);
    Ok(entry.ok_or("the app is not initialised, is shut down, or belongs to another thread")?)
}

impl Entry {
    fn between_ticks<R>(&self, work: impl FnOnce(&mut Running) -> Result<R>) -> Result<R> {
        let mut running = self.running.try_borrow_mut().map_err(|_| IN_SYSTEM)?;
        if running.runner.world().is_in_system() {
            return Err(IN_SYSTEM.into());
        }
        running.runner.world_mut().sync_foreign_entities();
        work(&mut running)
    }

    fn remove(self) -> Result<Runner> {
        self.between_ticks(|_| Ok(()))?;
        ENTRIES.with(|entries| {
            let mut entries = entries.borrow_mut();
            entries.retain(|entry| entry.world != self.world);
            entries.shrink_to_fit();
        });
        Ok(Rc::into_inner(self.running)
            .ok_or(IN_SYSTEM)?
            .into_inner()
            .runner)
    }
}

/// Gives `work` the app, unless it is in the middle of a frame.
pub(crate) fn between_ticks<R>(
    app: &Out<SafiApp>,
    work: impl FnOnce(&mut Runner) -> Result<R>,
) -> Result<R> {
    entry_of(app.get("app")?)?.between_ticks(|running| {
        running.runner.world_mut().sync_foreign();
        let mode = running.runner.engine().mode();
        let result = work(&mut running.runner);
        if running.runner.engine().mode() != mode {
            running.mode = running.runner.engine().mode();
        }
        running.note_settings(app);
        result
    })
}

/// Gives `work` the engine, unless a frame has run.
pub(crate) fn before_first_tick(
    app: &Out<SafiApp>,
    work: impl FnOnce(&mut Engine) -> Result,
) -> Result {
    between_ticks(app, |runner| {
        match runner.engine().clock().frames_played() {
            0 => work(runner.engine_mut()),
            _ => Err("it must be called before the first tick".into()),
        }
    })
}

/// If this is an app's world between ticks, puts `edit` in its next frame and returns true.
pub(crate) fn queue(world: WorldMut, edit: Edit) -> bool {
    let Some(entry) = find(|entry| entry.world == world && entry.handle != 0) else {
        return false;
    };
    let queued = entry.between_ticks(|running| {
        running.note_mode();
        if let Edit::SetMode(mode) = edit {
            running.mode = mode;
        }
        running.runner.edit(edit);
        Ok(())
    });
    queued.is_ok()
}

fn change_app(app: &Out<SafiApp>, change: impl FnOnce(&mut SafiApp)) {
    if let Ok(mut fields) = app.get("app") {
        change(&mut fields);
        app.set(fields);
    }
}

/// Runs `work`, and keeps in the app what the program should exit with if it fails.
fn noting_exit_code<R>(app: &Out<SafiApp>, work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch(work).inspect_err(|error| {
        let code = error.downcast_ref().map_or(1, safi::Error::exit_code);
        change_app(app, |app| app.exit_code = code.into());
    })
}

fn count(name: &str, value: c_int) -> Result<u32> {
    Ok(value
        .try_into()
        .map_err(|_| format!("{name} cannot be {value}: it must be zero or more"))?)
}

fn start(desc: &SafiAppDesc) -> Result<SafiApp> {
    let words = desc.argv.get(count("argc", desc.argc)? as usize)?;
    let mut options = if words.is_empty() {
        RunOptions::default()
    } else {
        RunOptions::from_args(words)?
    };
    let mut app = new_app()?.editor(!desc.no_editor).fixed_step(
        desc.fixed_dt.into(),
        count("fixed_max_steps", desc.fixed_max_steps)?,
    );
    if let Some(title) = desc.title.optional("title")? {
        app = app.title(title);
    }
    if let Some(folder) = desc.assets.optional("assets")? {
        app = app.assets(folder);
    }
    if let Some(path) = desc.scene.optional("scene")? {
        app = app.scene(path);
    }
    if let Some(version) = desc.version.optional("version")? {
        app = app.version(version);
    }
    if let Some(id) = desc.game_id.optional("game_id")? {
        app = app.game_id(id);
    }
    if let Some(folder) = desc.data_folder.optional("data_folder")? {
        app = app.data_folder(folder);
    }
    if let Some(key) = desc.bug_report_key.optional("bug_report_key")? {
        app = app.bug_reports(key.parse::<Button>()?);
    }
    app = match (count("width", desc.width)?, count("height", desc.height)?) {
        (0, 0) => app,
        (0, height) => app.size(1280, height),
        (width, 0) => app.size(width, 720),
        (width, height) => app.size(width, height),
    };
    if desc.history_bytes > 0 {
        app = app.history(Some(desc.history_bytes));
    }
    if desc.headless && !options.headless {
        app = app.wall_clock();
    }
    let print_schedule = std::mem::take(&mut options.schedule);
    if print_schedule {
        options = RunOptions::default();
    }
    options.headless |= desc.headless || print_schedule;
    // Set at once, and not by the first frame, so that what C sets after this call wins. `--play`
    // goes through that frame instead, since a replay may be started with or without it.
    let mode = if desc.no_editor {
        Mode::Play
    } else {
        Mode::Edit
    };
    let app = register(
        NEXT_HANDLE.fetch_add(1, Relaxed),
        app.mode(Mode::Edit).start(options)?,
        print_schedule,
    );
    safi::engine::WorldExt::set_mode(app.world.unsynced()?, mode);
    Ok(app)
}

impl Running {
    fn tick(&mut self, app: &Out<SafiApp>, seconds: Option<f64>) -> Result<bool> {
        if self.print_schedule {
            let schedule = self.runner.engine_mut().schedule()?;
            self.print_schedule = false;
            self.runner
                .world_mut()
                .init_singleton::<safi::engine::Control>()
                .quit();
            write!(std::io::stdout(), "{schedule}")?;
            return Ok(false);
        }
        let (engine, wanted) = (self.runner.engine_mut(), app.get("app")?.fixed_max_steps);
        if wanted != self.max_steps {
            engine.set_fixed_step(
                engine.clock().step_length().as_secs_f64(),
                count("fixed_max_steps", wanted)?,
            )?;
        }
        self.note_mode();
        let result = match seconds {
            Some(seconds) => self.runner.tick_dt(seconds),
            None => self.runner.tick(),
        };
        self.mode = self.runner.engine().mode();
        self.note_settings(app);
        Ok(result?)
    }

    /// Repeats as an edit a mode that C has written, which puts it in the recording and the history.
    fn note_mode(&mut self) {
        let mode = self.runner.engine().mode();
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.runner.edit(Edit::SetMode(mode));
        }
    }

    /// A restore can change the cap, which the struct must then show.
    fn note_settings(&mut self, app: &Out<SafiApp>) {
        let max_steps = self.runner.engine().clock().max_steps() as c_int;
        if std::mem::replace(&mut self.max_steps, max_steps) != max_steps {
            change_app(app, |app| app.fixed_max_steps = max_steps);
        }
    }
}

fn tick(app: &Out<SafiApp>, seconds: Option<f64>) -> Result<bool> {
    // A refusal of the call itself is no failure of the run.
    seconds.map(safi::engine::Span::try_from_secs).transpose()?;
    entry_of(app.get("app")?)?
        .between_ticks(|running| noting_exit_code(app, || running.tick(app, seconds)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_init(app: Out<SafiApp>, desc: In<SafiAppDesc>) -> bool {
    worked(|| {
        if app.is_null() {
            return Err("`app` is null".into());
        }
        app.set(SafiApp::default());
        app.set(noting_exit_code(&app, || {
            start(&desc.optional().unwrap_or(DEFAULTS))
        })?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_tick(app: Out<SafiApp>) -> bool {
    or_zero(|| tick(&app, None))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_tick_dt(app: Out<SafiApp>, seconds: f64) -> bool {
    or_zero(|| tick(&app, Some(seconds)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_run(app: Out<SafiApp>) {
    worked(|| {
        // The caller gets no result to check, so the error is also shown.
        while tick(&app, None).inspect_err(|error| tracing::error!("{error}"))? {}
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_shutdown(app: Out<SafiApp>) {
    worked(|| {
        let runner = entry_of(app.get("app")?)?.remove()?;
        change_app(&app, |app| (app.world, app.handle) = Default::default());
        noting_exit_code(&app, || Ok(runner.finish()?))
            .inspect_err(|error| tracing::error!("{error}"))
    });
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_world(app: Out<SafiApp>) -> WorldMut {
    or_zero(|| Ok(entry_of(app.get("app")?)?.world))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_create() -> WorldMut {
    or_zero(|| Ok(register(0, new_app()?.mode(Mode::Edit).headless()?, false).world))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_destroy(world: WorldMut) {
    worked(|| {
        let entry = find(|entry| entry.world == world && entry.handle == 0);
        entry
            .ok_or("this is no living world from safi_ecs_create")?
            .remove()
            .map(drop)
    });
}
