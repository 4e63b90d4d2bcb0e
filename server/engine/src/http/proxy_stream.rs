//! The connection under a request's own TLS, with what hyper has to know about a proxy at its other end.

use hyper::rt::{Read, ReadBuf, ReadBufCursor, Write};
use hyper_util::client::legacy::connect::{Connected, Connection};
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// A connection of any kind that hyper can read and write.
trait Io: Read + Write + Connection + Send + Unpin {}

impl<T: Read + Write + Connection + Send + Unpin> Io for T {}

/// A connection, with what hyper has to know about its other end.
pub(super) struct Stream {
    io: Box<dyn Io>,
    pub(super) peer: Peer,
}

/// What is at the other end of a connection.
#[derive(PartialEq)]
pub(super) enum Peer {
    /// Directly or through a tunnel.
    Server,
    /// A proxy that is given each request's whole URL.
    ForwardingProxy,
    /// Its reply is read a byte at a time. hyper-util would drop what follows, and an HTTP/2 server speaks first.
    ProxyAskedForTunnel,
}

impl Stream {
    pub(super) fn new(io: impl Read + Write + Connection + Send + Unpin + 'static, peer: Peer) -> Self {
        Self { io: Box::new(io), peer }
    }
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        self.io.connected().proxy(self.peer == Peer::ForwardingProxy)
    }
}

impl Read for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        mut buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        if self.peer != Peer::ProxyAskedForTunnel || buffer.remaining() == 0 {
            return Pin::new(&mut self.io).poll_read(cx, buffer);
        }
        let mut byte = [0];
        let mut one = ReadBuf::new(&mut byte);
        ready!(Pin::new(&mut self.io).poll_read(cx, one.unfilled()))?;
        buffer.put_slice(one.filled());
        Poll::Ready(Ok(()))
    }
}

impl Write for Stream {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.io).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(cx)
    }
}
