//! Reads a response. Its headers stay as they arrived, also where its content encoding is undone.

use super::Failure;
use super::clients::Client;
use super::content::{self, decode};
use crate::Response;
use crate::response_body::BodyWriter;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body;
use std::time::Instant;
use url::Url;

/// A response whose body has not been read.
pub(crate) struct Live {
    incoming: http::Response<reqwest::Body>,
    client: Client,
    url: Url,
    opened: Instant,
    /// Known once the body has ended.
    pub(crate) trailers: Vec<(String, String)>,
}

impl Live {
    /// The response without a body, and its body.
    pub(super) fn open(incoming: reqwest::Response, client: Client, started: Instant) -> (Response, Self) {
        let reason = incoming.extensions().get::<hyper::ext::ReasonPhrase>().map(|it| header_text(it.as_bytes()));
        let url = incoming.url().clone();
        let head = Response {
            status: incoming.status().as_u16(),
            status_text: reason.unwrap_or_else(|| incoming.status().canonical_reason().unwrap_or_default().to_owned()),
            version: format!("{:?}", incoming.version()),
            url: url.to_string(),
            headers: pairs(incoming.headers()),
            duration: started.elapsed(),
            ..Response::default()
        };
        (head, Self { incoming: incoming.into(), client, url, opened: Instant::now(), trailers: Vec::new() })
    }

    /// As it arrives, with any content encoding.
    pub(crate) async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        while let Some(frame) = self.incoming.body_mut().frame().await {
            match frame.map_err(|error| self.client.explain(&error, &self.url))?.into_data() {
                Ok(data) => return Ok(Some(data)),
                Err(frame) => self.trailers.extend(frame.trailers_ref().into_iter().flat_map(pairs)),
            }
        }
        Ok(None)
    }

    /// The connection itself, after a 101.
    pub(crate) async fn upgrade(self) -> Result<reqwest::Upgraded, Failure> {
        reqwest::Response::from(self.incoming).upgrade().await.map_err(|error| self.client.explain(&error, &self.url))
    }

    pub(super) async fn read_whole(mut self, mut response: Response) -> Result<Response, Failure> {
        let announced = usize::try_from(self.incoming.body().size_hint().exact().unwrap_or(0)).unwrap_or(usize::MAX);
        content::within_limit(announced)?;
        let mut writer = BodyWriter::default();
        while let Some(chunk) = self.chunk().await? {
            content::append(&mut writer, &chunk)?;
        }
        let mut body = writer.finish();
        response.duration += self.opened.elapsed();

        if let Some(encodings) = response.header("content-encoding").filter(|_| body.size() > 0) {
            // Decompression takes long enough to hold up the other clients of this thread.
            let decoding =
                tokio::task::spawn_blocking(move || encodings.to_ascii_lowercase().rsplit(',').try_fold(body, decode));
            body = decoding
                .await
                .unwrap_or_else(|error| Err(Failure::new(format!("decoding the body failed: {error}"), "try again")))?;
        }
        Ok(Response { body, ..response })
    }
}

fn pairs(headers: &http::HeaderMap) -> Vec<(String, String)> {
    headers.iter().map(|(name, value)| (name.to_string(), header_text(value.as_bytes()))).collect()
}

/// Servers send both UTF-8 and, as the standard once had it, Latin-1.
fn header_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into_owned(), str::to_owned)
}
