//! The certificate that a server has shown, as either library's response carries it.

use super::proxy_stream::Stream;
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::MaybeHttpsStream;
use hyper_util::client::legacy::connect::{Connected, Connection};
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use x509_parser::nom::Parser;
use x509_parser::prelude::X509CertificateParser;

const SECONDS_IN_DAY: i64 = 24 * 60 * 60;

/// A certificate in DER.
#[derive(Clone)]
struct PeerCertificate(bytes::Bytes);

/// How many whole days the certificate of a response's server has left. That is negative once it has expired.
pub(super) fn days_left(extensions: &http::Extensions) -> Option<i64> {
    let of_reqwest = extensions.get::<reqwest::tls::TlsInfo>().and_then(|info| info.peer_certificate());
    let der = of_reqwest.or_else(|| Some(&extensions.get::<PeerCertificate>()?.0))?;
    let (_, certificate) = X509CertificateParser::new().with_deep_parse_extensions(false).parse(der).ok()?;
    Some((certificate.validity().not_after.timestamp() - jiff::Timestamp::now().as_second()).div_euclid(SECONDS_IN_DAY))
}

/// A connection of hyper's that hands its server's certificate to each response.
pub(super) struct Certified(pub(super) MaybeHttpsStream<Stream>);

impl Connection for Certified {
    fn connected(&self) -> Connected {
        let MaybeHttpsStream::Https(tls) = &self.0 else { return self.0.connected() };
        match tls.inner().get_ref().1.peer_certificates().and_then(<[_]>::first) {
            Some(certificate) => self.0.connected().extra(PeerCertificate(certificate.to_vec().into())),
            None => self.0.connected(),
        }
    }
}

impl Read for Certified {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: ReadBufCursor<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(cx, buffer)
    }
}

impl Write for Certified {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(cx)
    }
}
