//! One process of the game, and the copy of the executable that it runs.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::rc::Rc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use safi_host::COPY_PREFIX;
use safi_timeline::live::Archive;
use tempfile::TempPath;

use super::News;
use crate::live::link::ADDRESS;
use crate::live::protocol::{self, FromGame, LARGEST, ToGame, Welcome};

/// A copy that is this old was left by a host that was killed.
const STALE: Duration = Duration::from_secs(24 * 3600);

/// A file's length and time, which tell one build from the next.
pub(super) type Stamp = (u64, SystemTime);

pub(super) fn stamp(file: &Path) -> io::Result<Stamp> {
    let about = fs::metadata(file)?;
    Ok((about.len(), about.modified()?))
}

/// A build, copied so that the next can take its place. It lies beside the original, where it finds
/// the same assets and libraries.
pub(super) struct Executable {
    copy: TempPath,
    pub(super) stamp: Stamp,
}

/// Lets `make` create a file with a new name. An empty one that held the name could not be replaced
/// on Windows while anything, such as the watcher of the source, looked at it.
pub(super) fn make_beside(
    file: &Path,
    make: impl FnMut(&Path) -> io::Result<()>,
) -> io::Result<TempPath> {
    let mut names = tempfile::Builder::new();
    let folder = file.parent().unwrap_or(Path::new("."));
    Ok(names
        .prefix(COPY_PREFIX)
        .suffix(std::env::consts::EXE_SUFFIX)
        .make_in(folder, make)?
        .into_temp_path())
}

impl Executable {
    pub(super) fn copy(program: &Path) -> io::Result<Rc<Self>> {
        let copied = || {
            let stamp = stamp(program)?;
            let copy = make_beside(program, |copy| fs::copy(program, copy).map(drop))?;
            io::Result::Ok(Rc::new(Self { copy, stamp }))
        };
        copied().map_err(|cause| {
            io::Error::new(
                cause.kind(),
                format!("cannot copy {}: {cause}", program.display()),
            )
        })
    }

    pub(super) fn remove_stale_copies(program: &Path) {
        let files = program
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        for file in files.filter(|file| file.file_name().to_string_lossy().starts_with(COPY_PREFIX))
        {
            // Windows refuses to remove one that is running.
            if cfg!(windows)
                || stamp(&file.path())
                    .is_ok_and(|stamp| stamp.1.elapsed().is_ok_and(|age| age > STALE))
            {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

/// It is killed when it is dropped.
pub(super) struct Process {
    child: Child,
    pub(super) executable: Rc<Executable>,
    pub(super) started: Instant,
    /// Until the game has connected: where it is to, its secret, and the first thing that it is told.
    door: Option<(TcpListener, String, Welcome)>,
    /// A thread writes, since a game that is stopped in a debugger reads nothing.
    outbox: Option<Sender<Vec<u8>>>,
    /// Its latest error or panic, unless it has drawn since.
    pub(super) failure: Option<String>,
}

impl Process {
    pub(super) fn start(
        executable: Rc<Executable>,
        program: &Path,
        welcome: Welcome,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        // The standard library seeds each `RandomState` from the operating system.
        let secret = format!(
            "{:016x}{:016x}",
            RandomState::new().hash_one(0),
            RandomState::new().hash_one(1)
        );
        let mut command = Command::new(&*executable.copy);
        command
            .args(std::env::args_os().skip(1))
            .env(safi_host::ORIGINAL_PROGRAM, program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, program);
        let child = command
            .env(
                ADDRESS,
                format!("{} {secret}", listener.local_addr()?.port()),
            )
            .spawn()?;
        Ok(Self {
            child,
            executable,
            started: Instant::now(),
            door: Some((listener, secret, welcome)),
            outbox: None,
            failure: None,
        })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Lets the game in if it has come, and then stops listening. One that ends first is reported.
    pub(super) fn admit(&mut self, news: &Sender<News>) -> io::Result<()> {
        let Some((listener, secret, welcome)) = &self.door else {
            return Ok(());
        };
        let Ok((stream, _)) = listener.accept() else {
            if self.child.try_wait()?.is_some() {
                self.door = None;
                let _ = news.send(News::Gone(self.id()));
            }
            return Ok(());
        };
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(Duration::from_secs(1)))?;
        match protocol::read::<(String, String)>(&stream, 256, &mut Vec::new()) {
            Ok((version, given)) if given == *secret && version == protocol::VERSION => {}
            Ok((version, given)) if given == *secret => {
                self.failure = Some(format!(
                    "it has {version}, and the window has {}; quit and start again",
                    protocol::VERSION
                ));
                return Ok(());
            }
            _ => return Ok(()),
        }
        stream.set_read_timeout(None)?;
        stream.set_nodelay(true)?;
        let (outbox, queue) = mpsc::channel();
        let _ = outbox.send(protocol::encode(welcome)?);
        let (mut writer, id, news) = (stream.try_clone()?, self.id(), news.clone());
        thread::Builder::new().spawn(move || {
            queue
                .iter()
                .try_for_each(|bytes: Vec<u8>| writer.write_all(&bytes))
        })?;
        thread::Builder::new().spawn(move || listen(&stream, id, &news))?;
        (self.door, self.outbox) = (None, Some(outbox));
        Ok(())
    }

    /// If the game is gone, its listener reports that.
    pub(super) fn send(&self, message: &ToGame<&Archive>) -> io::Result<()> {
        let bytes = protocol::encode(message)?;
        self.outbox.as_ref().map(|outbox| outbox.send(bytes));
        Ok(())
    }

    /// Gives it this long to end by itself, and then kills it.
    pub(super) fn end(&mut self, patience: Duration) -> io::Result<ExitStatus> {
        let deadline = Instant::now() + patience;
        while self.child.try_wait()?.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        self.child.kill()?;
        self.child.wait()
    }
}

fn listen(stream: &TcpStream, id: u32, news: &Sender<News>) {
    let mut buffer = Vec::new();
    let cause = loop {
        match protocol::read(stream, LARGEST, &mut buffer) {
            Ok(message) => _ = news.send(News::Said(id, message)),
            Err(cause) => break cause,
        }
    };
    if cause.kind() == io::ErrorKind::InvalidData {
        let text = "it was built with another Safi than the window; quit and start again";
        let _ = news.send(News::Said(id, FromGame::Failed(text.into())));
    }
    let _ = news.send(News::Gone(id));
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end(Duration::ZERO);
    }
}
