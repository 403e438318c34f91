//! The UDP socket under QUIC. On Windows it is a plain one, since quinn's own needs socket options
//! that wine, and so Proton, refuses.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::ReadBuf;
use tokio::net::UdpSocket;
use web_transport_quinn::quinn::udp::{RecvMeta, Transmit};
use web_transport_quinn::quinn::{
    AsyncUdpSocket, Endpoint, Runtime, ServerConfig, TokioRuntime, UdpPoller,
};

pub(super) async fn bind(
    address: SocketAddr,
    server: Option<ServerConfig>,
) -> io::Result<Endpoint> {
    let (socket, runtime) = (UdpSocket::bind(address).await?, Arc::new(TokioRuntime));
    let socket = match cfg!(windows) {
        true => Arc::new(Plain(socket)),
        false => runtime.wrap_udp_socket(socket.into_std()?)?,
    };
    Endpoint::new_with_abstract_socket(Default::default(), server, socket, runtime)
}

#[derive(Debug)]
struct Plain(UdpSocket);

impl AsyncUdpSocket for Plain {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(Writable(self, None))
    }

    /// Any other failure is a lost packet to QUIC.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        match self.0.try_send_to(transmit.contents, transmit.destination) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        about: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            let mut buffer = ReadBuf::new(&mut buffers[0]);
            // Windows reports an oversized or bounced packet as an error, which would end the endpoint.
            if let Ok(addr) = ready!(self.0.poll_recv_from(context, &mut buffer)) {
                let len = buffer.filled().len();
                about[0] = RecvMeta {
                    addr,
                    len,
                    stride: len,
                    ..RecvMeta::default()
                };
                return Poll::Ready(Ok(1));
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

type Wait = Pin<Box<dyn Future<Output = io::Result<()>> + Send + Sync>>;

/// Each connection waits for itself, since the socket remembers only one waker.
struct Writable(Arc<Plain>, Option<Wait>);

impl std::fmt::Debug for Writable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl UdpPoller for Writable {
    fn poll_writable(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let Self(socket, wait) = self.get_mut();
        let waiting = wait.get_or_insert_with(|| {
            let socket = socket.clone();
            Box::pin(async move { socket.0.writable().await })
        });
        let outcome = ready!(waiting.as_mut().poll(context));
        *wait = None;
        Poll::Ready(outcome)
    }
}
