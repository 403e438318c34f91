//! SIGINT, SIGTERM and SIGHUP, as a request to end the run.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag, low_level};

/// Under `nohup` the user has asked for a hang-up to be ignored, and a handler would undo that.
fn signals() -> Vec<i32> {
    if !*IGNORES_HANG_UP {
        return vec![SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    }
    vec![SIGINT, SIGTERM]
}

/// Linux lists the ignored signals as bits, with SIGHUP the lowest. Safe code cannot ask elsewhere,
/// but `nohup` also takes the output away from the terminal.
static IGNORES_HANG_UP: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| line.strip_prefix("SigIgn:")) {
        Some(bits) => u128::from_str_radix(bits.trim(), 16).is_ok_and(|bits| bits & 1 == 1),
        None => !io::IsTerminal::is_terminal(&io::stdout()),
    }
});

/// Signals closer than this are one request: `timeout`, for one, sends each twice.
const GRACE: Duration = Duration::from_secs(1);

/// A handler cannot be taken off again, so while nothing watches, a flag has it act as the default.
static WATCHERS: Mutex<(usize, Option<Arc<AtomicBool>>)> = Mutex::new((0, None));

/// Catches the signals for as long as it lives.
pub(crate) struct Signals {
    received: Arc<AtomicBool>,
    handlers: Vec<SigId>,
    _force_quit: force_quit::Watch,
}

impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        let received = Arc::default();
        let handlers = signals()
            .into_iter()
            .map(|signal| flag::register(signal, Arc::clone(&received)));
        let handlers = handlers.collect::<io::Result<_>>()?;
        let _force_quit = force_quit::Watch::start()?;
        count_watchers(1)?;
        Ok(Self {
            received,
            handlers,
            _force_quit,
        })
    }

    pub(crate) fn received(&self) -> bool {
        self.received.load(SeqCst)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        // A process that is ending because of a signal should not be killed by that one's twin.
        if self.received() {
            let _ = std::thread::Builder::new().spawn(|| {
                std::thread::sleep(GRACE);
                count_watchers(-1)
            });
        } else {
            let _ = count_watchers(-1);
        }
        for handler in self.handlers.drain(..) {
            low_level::unregister(handler);
        }
    }
}

fn count_watchers(change: isize) -> io::Result<()> {
    let (count, unwatched) = &mut *WATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
    let unwatched = match unwatched {
        Some(flag) => flag,
        None => {
            let flag = Arc::default();
            for signal in signals() {
                flag::register_conditional_default(signal, Arc::clone(&flag))?;
            }
            unwatched.insert(flag)
        }
    };
    *count = count.saturating_add_signed(change);
    unwatched.store(*count == 0, SeqCst);
    Ok(())
}

/// Lets a second signal kill a game that is stuck in a system, and so never sees the first.
mod force_quit {
    use std::thread::JoinHandle;
    use std::time::Instant;

    use signal_hook::iterator::{Handle, Signals};

    pub(super) struct Watch(Handle, Option<JoinHandle<Signals>>);

    impl Watch {
        pub(super) fn start() -> std::io::Result<Self> {
            let mut signals = Signals::new(super::signals())?;
            let handle = signals.handle();
            let builder = std::thread::Builder::new().name("safi-signals".into());
            let thread = builder.spawn(move || {
                let mut first = None;
                for signal in &mut signals {
                    if first.get_or_insert_with(Instant::now).elapsed() > super::GRACE {
                        let _ = signal_hook::low_level::emulate_default_handler(signal);
                    }
                }
                // Its pipe must outlive `close`, which writes to it: SIGPIPE would kill a C program.
                signals
            })?;
            Ok(Self(handle, Some(thread)))
        }
    }

    impl Drop for Watch {
        fn drop(&mut self) {
            self.0.close();
            drop(self.1.take().map(JoinHandle::join));
        }
    }
}
