//! WebTransport on QUIC, which browsers speak too. A thread of its own does the waiting.

mod link;
mod socket;
mod tls;

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use safi_core::ecs::BoxError;
use tokio::runtime::Runtime;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;
use web_transport_quinn::{Client, Request, quinn};

use self::link::{Arrival, Arrivals, Link};
use super::{Transport, cannot_listen};
use crate::invite::{Endpoint, Secret};
use crate::protocol::{Peer, Signal};
use crate::{MatchError, limits};

const HANDSHAKES: usize = 256;

pub(super) fn secret() -> Result<Secret, MatchError> {
    let mut bytes = [0; _];
    getrandom::fill(&mut bytes)
        .map_err(|cause| MatchError::Connection(format!("there are no random numbers: {cause}")))?;
    Ok(Secret(bytes))
}

pub(super) fn listen(
    address: &str,
    most: usize,
) -> Result<(Box<dyn Transport>, Endpoint), MatchError> {
    let on_loopback = |port| SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port);
    let socket = address
        .parse()
        .map(on_loopback)
        .or_else(|_| address.parse());
    let socket = socket.map_err(|_| {
        cannot_listen(
            address,
            "give a port, or an address and a port such as 0.0.0.0:4433",
        )
    })?;
    let open = || {
        let ((mut config, fingerprint), runtime) = (tls::server()?, runtime()?);
        config.transport_config(settings()).max_incoming(most);
        let server = runtime.block_on(socket::bind(socket, Some(config)))?;
        let address = for_others(server.local_addr()?)?.to_string();
        let quic = Quic::start(runtime, move |arrivals, stop| {
            serve(server, most, arrivals, stop)
        })?;
        Ok::<_, BoxError>((
            Box::new(quic) as _,
            Endpoint {
                address,
                fingerprint,
            },
        ))
    };
    open().map_err(|cause| cannot_listen(address, cause))
}

/// An address that stands for all of this machine's is of no use in an invite.
fn for_others(mut socket: SocketAddr) -> std::io::Result<SocketAddr> {
    if socket.ip().is_unspecified() {
        let all = if_addrs::get_if_addrs()?.into_iter();
        let usable = all.filter(|one| one.ip().is_ipv4() == socket.is_ipv4());
        let best =
            usable.min_by_key(|one| (one.is_loopback(), one.is_link_local(), !one.is_oper_up()));
        socket.set_ip(best.map_or(socket.ip(), |one| one.ip()));
    }
    Ok(socket)
}

pub(super) fn connect(endpoint: &Endpoint) -> Result<Box<dyn Transport>, MatchError> {
    let endpoint = endpoint.clone();
    let visit = |arrivals: Arrivals, stop: oneshot::Receiver<()>| async move {
        let opened = tokio::select! {
            opened = timeout(limits::SILENCE, open(&endpoint)) => opened,
            _ = stop => return,
        };
        match opened.unwrap_or_else(|_| Err("nothing answers".into())) {
            Ok(connection) => link::run(0, connection, arrivals).await,
            Err(cause) => _ = arrivals.send((0, Arrival::Failed(cause.to_string()))),
        }
    };
    let quic = runtime().and_then(|runtime| Quic::start(runtime, visit));
    Ok(Box::new(quic.map_err(|cause| {
        MatchError::Connection(cause.to_string())
    })?))
}

async fn open(endpoint: &Endpoint) -> Result<link::Connection, BoxError> {
    let found = tokio::net::lookup_host(&endpoint.address).await?;
    let remote = found
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or("its name has no address")?;
    let own = match remote.ip() {
        own if own.is_loopback() => own,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let mut config = tls::client(endpoint.fingerprint)?;
    config.transport_config(settings());
    let client = Client::new(socket::bind((own, 0).into(), None).await?, config);
    let session = client
        .connect(url::Url::parse(&format!("https://{remote}/"))?)
        .await?;
    let streams = session.open_bi().await?;
    Ok((session, streams))
}

async fn serve(
    server: quinn::Endpoint,
    most: usize,
    arrivals: Arrivals,
    mut stop: oneshot::Receiver<()>,
) {
    let (mut connections, mut handshakes) = (JoinSet::new(), JoinSet::new());
    let mut unfinished = VecDeque::<AbortHandle>::new();
    for peer in 0.. {
        let incoming = tokio::select! {
            Some(incoming) = server.accept() => incoming,
            Some(shaken) = handshakes.join_next() => {
                if let Ok(Ok(Ok(connection))) = shaken && connections.len() < most {
                    connections.spawn(link::run(peer, connection, arrivals.clone()));
                }
                continue;
            }
            Some(_) = connections.join_next() => continue,
            _ = &mut stop => break,
        };
        if connections.len() >= most {
            incoming.refuse();
        } else if !incoming.remote_address_validated() {
            // A forged sender never answers this, and so takes no place.
            _ = incoming.retry();
        } else {
            // The oldest makes room, so that handshakes which are left idle keep nobody out.
            unfinished.retain(|task| !task.is_finished());
            unfinished.push_back(handshakes.spawn(timeout(limits::GREETING, accept(incoming))));
            unfinished
                .drain(..unfinished.len().saturating_sub(HANDSHAKES))
                .for_each(|task| task.abort());
        }
    }
    _ = timeout(link::LINGER, connections.join_all()).await;
}

async fn accept(incoming: quinn::Incoming) -> Result<link::Connection, BoxError> {
    let session = Request::accept(incoming.await?).await?.ok().await?;
    let streams = session.accept_bi().await?;
    Ok((session, streams))
}

fn runtime() -> std::io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
}

/// The windows bound what a connection can make this machine hold.
fn settings() -> Arc<quinn::TransportConfig> {
    let mut config = quinn::TransportConfig::default();
    config
        .max_concurrent_bidi_streams(4u8.into())
        .max_concurrent_uni_streams(8u8.into())
        .receive_window((1u32 << 20).into())
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(32 << 10)
        .keep_alive_interval(Some(Duration::from_secs(2)))
        .max_idle_timeout(limits::SILENCE.try_into().ok());
    Arc::new(config)
}

struct Quic {
    arrivals: mpsc::UnboundedReceiver<(Peer, Arrival)>,
    links: HashMap<Peer, Link>,
    /// Dropping the sender stops the thread.
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Quic {
    fn start<F: Future<Output = ()> + Send + 'static>(
        runtime: Runtime,
        work: impl FnOnce(Arrivals, oneshot::Receiver<()>) -> F,
    ) -> std::io::Result<Self> {
        let ((sender, arrivals), (stop, stopped)) = (mpsc::unbounded_channel(), oneshot::channel());
        let work = work(sender, stopped);
        let thread = std::thread::Builder::new()
            .name("safi-net".into())
            .spawn(move || {
                runtime.block_on(async {
                    work.await;
                    // The packets that close the connections still have to leave.
                    tokio::time::sleep(Duration::from_millis(10)).await;
                });
                // It would wait for the lookup of a name.
                runtime.shutdown_background();
            })?;
        let (links, thread) = (HashMap::new(), Some((stop, thread)));
        Ok(Self {
            arrivals,
            links,
            thread,
        })
    }
}

impl Transport for Quic {
    fn send(&mut self, _: Duration, peer: Peer, signal: Signal) {
        let is_end = signal.is_end();
        if let Some(link) = self.links.get(&peer) {
            link.send(signal);
        }
        if is_end {
            self.links.remove(&peer);
        }
    }

    fn receive(&mut self, _: Duration) -> Option<(Peer, Signal)> {
        loop {
            let (peer, arrival) = self.arrivals.try_recv().ok()?;
            let signal = match arrival {
                Arrival::Failed(cause) => Signal::Lost(cause),
                Arrival::Opened(link) => {
                    self.links.insert(peer, *link);
                    Signal::Open
                }
                Arrival::Signal(..) if !self.links.contains_key(&peer) => continue,
                Arrival::Signal(signal, _share) => signal,
            };
            if signal.is_end() {
                self.links.remove(&peer);
            }
            return Some((peer, signal));
        }
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        self.links.clear();
        self.arrivals.close();
        while self.arrivals.try_recv().is_ok() {}
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
