//! A game's connection to the process that holds its window.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use safi_timeline::live::Sink;

use super::protocol::{self, FromGame, LARGEST, ToGame, Welcome};
use crate::platform::WindowState;

/// The variable that holds the host's port on the loopback interface, a space, and a secret.
pub(super) const ADDRESS: &str = "SAFI_LIVE";
/// How long a game has to end by itself once its host is gone.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Sender(Arc<Mutex<TcpStream>>);

impl Sender {
    /// If the host is gone, the next wait for it finds that out.
    pub(crate) fn send(&self, message: &FromGame) {
        let bytes = protocol::encode(message)
            .inspect_err(|error| tracing::error!("live reload has lost a message: {error}"));
        let _ = bytes.and_then(|bytes| {
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .write_all(&bytes)
        });
    }
}

pub(crate) struct Link {
    sender: Sender,
    inbox: Receiver<ToGame>,
    /// As it was when the game connected.
    pub(crate) window: WindowState,
}

impl Link {
    pub(super) fn connect(address: &str) -> io::Result<(Self, Welcome)> {
        let parsed = address
            .split_once(' ')
            .and_then(|(port, secret)| Some((port.parse().ok()?, secret)));
        let (port, secret) =
            parsed.ok_or_else(|| io::Error::other(format!("{ADDRESS} is Safi's own; unset it")))?;
        let (stream, mut buffer) = (TcpStream::connect((Ipv4Addr::LOCALHOST, port))?, Vec::new());
        stream.set_nodelay(true)?;
        protocol::write(&stream, &(protocol::VERSION, secret))?;
        let welcome: Welcome = protocol::read(&stream, LARGEST, &mut buffer)?;
        let (sender, (messages, inbox)) = (
            Sender(Arc::new(Mutex::new(stream.try_clone()?))),
            mpsc::channel(),
        );
        std::thread::Builder::new()
            .name("safi-live".into())
            .spawn(move || {
                while let Ok(message) = protocol::read(&stream, LARGEST, &mut buffer) {
                    let _ = messages.send(message);
                }
                drop(messages);
                // A game that hangs would otherwise outlive its window.
                std::thread::sleep(GRACE);
                std::process::exit(1);
            })?;
        let (earlier, told) = (std::panic::take_hook(), sender.clone());
        std::panic::set_hook(Box::new(move |panic| {
            earlier(panic);
            told.send(&FromGame::Failed(panic.to_string()));
        }));
        Ok((
            Self {
                sender,
                inbox,
                window: welcome.window,
            },
            welcome,
        ))
    }

    pub(crate) fn send(&self, message: &FromGame) {
        self.sender.send(message);
    }

    /// Waits. `None` means that the host is gone.
    pub(crate) fn receive(&self) -> Option<ToGame> {
        self.inbox.recv().ok()
    }

    pub(super) fn sender(&self) -> Sender {
        self.sender.clone()
    }

    pub(crate) fn sink(&self) -> Sink {
        let sender = self.sender();
        Box::new(move |note| sender.send(&FromGame::Note(note)))
    }
}
