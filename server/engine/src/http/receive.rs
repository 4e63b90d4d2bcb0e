//! Reads a response. Its headers stay as they arrived, also where its content encoding is undone.

use super::body_writer::BodyWriter;
use super::client::Client;
use super::content::{self, decode};
use super::failure::Route;
use super::outgoing::Outgoing;
use super::{Failure, peer_certificate};
use bytes::Bytes;
use http::Method;
use http::header::WWW_AUTHENTICATE;
use http_body_util::BodyExt;
use hyper::body::Body;
use hyper_util::rt::TokioIo;
use std::time::Instant;
use voiden_ls_model::{Response, ResponseBody};

/// A connection that has left HTTP behind.
pub(crate) type Upgraded = TokioIo<hyper::upgrade::Upgraded>;

/// A response whose body has not been read.
pub(crate) struct Live {
    incoming: http::Response<reqwest::Body>,
    route: Route,
    /// Where there is none, `Content-Length` describes the body of another response.
    has_body: bool,
    opened: Instant,
    /// Known once the body has ended.
    pub(crate) trailers: Vec<(String, String)>,
}

impl Live {
    /// Sends the request, and gives the response without a body, and its body.
    pub(super) async fn open(client: &Client, outgoing: &Outgoing<'_>) -> Result<(Response, Self), Failure> {
        let started = Instant::now();
        let route = client.route(outgoing);
        let incoming = client.send(outgoing, &route).await?;
        let reason = incoming.extensions().get::<hyper::ext::ReasonPhrase>().map(|it| header_text(it.as_bytes()));
        let head = Response {
            status: incoming.status().as_u16(),
            status_text: reason.unwrap_or_else(|| incoming.status().canonical_reason().unwrap_or_default().to_owned()),
            version: format!("{:?}", incoming.version()),
            url: outgoing.url.to_string(),
            headers: pairs(incoming.headers()),
            challenges: incoming.headers().get_all(WWW_AUTHENTICATE).iter().map(|it| it.as_bytes().to_vec()).collect(),
            duration: started.elapsed(),
            // With plain HTTP through a proxy that speaks TLS, the certificate would be the proxy's.
            certificate_days: peer_certificate::days_left(incoming.extensions())
                .filter(|_| outgoing.url.scheme() == "https"),
            ..Response::default()
        };
        let has_body = outgoing.method != Method::HEAD && !matches!(head.status, 101 | 204 | 304);
        Ok((head, Self { incoming, route, has_body, opened: Instant::now(), trailers: Vec::new() }))
    }

    /// The next piece of the body as it arrives, with any content encoding.
    pub(crate) async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        while let Some(frame) = self.incoming.body_mut().frame().await {
            match frame.map_err(|error| self.route.body_broke_off(&error))?.into_data() {
                Ok(data) => return Ok(Some(data)),
                Err(frame) => self.trailers.extend(frame.trailers_ref().into_iter().flat_map(pairs)),
            }
        }
        Ok(None)
    }

    /// The connection itself, after a 101.
    pub(crate) async fn upgrade(self) -> Result<Upgraded, Failure> {
        let upgraded = hyper::upgrade::on(self.incoming).await;
        Ok(TokioIo::new(upgraded.map_err(|error| self.route.body_broke_off(&error))?))
    }

    /// Gives `response` its body. One that is whole and cannot be decoded is left there as it arrived.
    pub(super) async fn read_into(self, response: &mut Response) -> Result<(), Failure> {
        if !self.has_body {
            return Ok(());
        }
        let opened = self.opened;
        let announced = self.incoming.body().size_hint().exact().unwrap_or(0);
        content::within_limit(usize::try_from(announced).unwrap_or(usize::MAX))?;
        response.body = self.collect().await?;
        response.duration += opened.elapsed();

        if let Some(encodings) = response.header("content-encoding").filter(|_| response.body.size() > 0) {
            let body = response.body.clone();
            // Decompression takes long enough to hold up the other clients of this thread.
            let decoding =
                tokio::task::spawn_blocking(move || encodings.to_ascii_lowercase().rsplit(',').try_fold(body, decode));
            response.body = decoding
                .await
                .unwrap_or_else(|error| Err(Failure::new(format!("decoding the body failed: {error}"), "try again")))?;
        }
        Ok(())
    }

    async fn collect(mut self) -> Result<ResponseBody, Failure> {
        let mut writer = BodyWriter::default();
        while let Some(chunk) = self.chunk().await? {
            content::append(&mut writer, &chunk)?;
        }
        Ok(writer.finish())
    }
}

fn pairs(headers: &http::HeaderMap) -> Vec<(String, String)> {
    headers.iter().map(|(name, value)| (name.to_string(), header_text(value.as_bytes()))).collect()
}

/// Servers send both UTF-8 and, as the standard once had it, Latin-1.
pub(crate) fn header_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into_owned(), str::to_owned)
}
