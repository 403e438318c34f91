//! One connection: its datagrams, and one stream of messages.
//!
//! Each message is led by its length, in four bytes with the lowest first. The highest bit marks the
//! last, which holds the reason for closing. `web/link.js` does the same.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use safi_core::ecs::BoxError;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use web_transport_quinn::{RecvStream, SendStream, Session};

use crate::limits;
use crate::protocol::{Peer, Signal};

const CLOSING: u32 = 1 << 31;
const LONGEST_MESSAGE: u32 = 64 << 10;
/// What may wait for the game from one connection. Then its datagrams are dropped, and its messages not read.
const ARRIVED_BYTES: usize = 1 << 20;
/// What a signal counts for beside its bytes.
const OVERHEAD: u32 = 256;
/// How long the other side gets to read the last messages.
pub(super) const LINGER: Duration = Duration::from_secs(1);

pub(super) type Connection = (Session, (SendStream, RecvStream));
pub(super) type Arrivals = mpsc::UnboundedSender<(Peer, Arrival)>;

pub(super) enum Arrival {
    Opened(Box<Link>),
    Failed(String),
    /// With its share of [`ARRIVED_BYTES`].
    Signal(Signal, Option<OwnedSemaphorePermit>),
}

/// The game's end of a connection. Dropping it closes that, at the latest after [`LINGER`].
pub(super) struct Link {
    session: Session,
    messages: mpsc::UnboundedSender<Vec<u8>>,
    waiting_bytes: Arc<AtomicUsize>,
    _held: oneshot::Sender<()>,
}

impl Link {
    pub(super) fn send(&self, signal: Signal) {
        let (mark, bytes) = match signal {
            // If it fails, it is one more that is lost.
            Signal::Datagram(bytes) => return drop(self.session.send_datagram(bytes.into())),
            Signal::Message(bytes) => (0, bytes),
            Signal::Close(reason) => (CLOSING, reason.into_bytes()),
            Signal::Open | Signal::Lost(_) => return self.session.close(0, b""),
        };
        let message = [&(bytes.len() as u32 | mark).to_le_bytes()[..], &bytes].concat();
        match self.waiting_bytes.fetch_add(message.len(), Relaxed) < limits::UNREAD_BYTES {
            true => _ = self.messages.send(message),
            false => self.session.close(0, b"too much is unread"),
        }
    }
}

/// Carries a connection's signals until it ends.
pub(super) async fn run(
    peer: Peer,
    (session, (mut writer, reader)): Connection,
    arrivals: Arrivals,
) {
    let ((messages, mut outbox), (_held, dropped)) =
        (mpsc::unbounded_channel::<Vec<u8>>(), oneshot::channel());
    let waiting_bytes = Arc::<AtomicUsize>::default();
    let link = Link {
        session: session.clone(),
        messages,
        waiting_bytes: waiting_bytes.clone(),
        _held,
    };
    _ = arrivals.send((peer, Arrival::Opened(Box::new(link))));
    let room = Arc::new(Semaphore::new(ARRIVED_BYTES));
    let datagrams = async {
        while let Ok(bytes) = session.read_datagram().await {
            if let Ok(share) = room
                .clone()
                .try_acquire_many_owned(bytes.len() as u32 + OVERHEAD)
            {
                _ = arrivals.send((
                    peer,
                    Arrival::Signal(Signal::Datagram(bytes.into()), Some(share)),
                ));
            }
        }
    };
    let writing = async {
        while let Some(message) = outbox.recv().await
            && writer.write_all(&message).await.is_ok()
        {
            waiting_bytes.fetch_sub(message.len(), Relaxed);
        }
    };
    let lingering = async {
        _ = dropped.await;
        room.close();
        tokio::time::sleep(LINGER).await;
    };
    // Whatever stops the first two also stops the reading, which then says why.
    let end = tokio::select! {
        () = async { tokio::join!(datagrams, writing, std::future::pending::<()>()).2 } => None,
        read = read_messages(peer, reader, &arrivals, &room) => Some(read.map_or_else(|cause| Signal::Lost(cause.to_string()), Signal::Close)),
        () = lingering => None,
    };
    session.close(0, b"");
    if let Some(end) = end {
        _ = arrivals.send((peer, Arrival::Signal(end, None)));
    }
}

/// Gives the reason for closing.
async fn read_messages(
    peer: Peer,
    mut reader: RecvStream,
    arrivals: &Arrivals,
    room: &Arc<Semaphore>,
) -> Result<String, BoxError> {
    loop {
        let mut head = [0; 4];
        reader.read_exact(&mut head).await?;
        let head = u32::from_le_bytes(head);
        if head & !CLOSING > LONGEST_MESSAGE {
            return Err("a message was too long".into());
        }
        let mut bytes = vec![0; (head & !CLOSING) as usize];
        reader.read_exact(&mut bytes).await?;
        if head & CLOSING != 0 {
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        if let Ok(share) = room.clone().acquire_many_owned(head + OVERHEAD).await {
            _ = arrivals.send((peer, Arrival::Signal(Signal::Message(bytes), Some(share))));
        }
    }
}
