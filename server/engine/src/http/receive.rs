//! Reads a response, and undoes its content encoding. Its headers stay as they arrived.

use super::Failure;
use super::clients::Client;
use crate::Response;
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body;
use std::io::{self, Read};
use std::time::Instant;
use url::Url;

/// Before and after decompression.
const MAX_BODY: usize = 512 << 20;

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
        let mut body = Vec::with_capacity(within_limit(announced)?);
        while let Some(chunk) = self.chunk().await? {
            within_limit(body.len() + chunk.len())?;
            body.extend_from_slice(&chunk);
        }
        response.duration += self.opened.elapsed();

        if let Some(encodings) = response.header("content-encoding").filter(|_| !body.is_empty()) {
            // Decompression takes long enough to hold up the other clients of this thread.
            let decoding =
                tokio::task::spawn_blocking(move || encodings.to_ascii_lowercase().rsplit(',').try_fold(body, decode));
            body = decoding
                .await
                .unwrap_or_else(|error| Err(Failure::new(format!("decoding the body failed: {error}"), "try again")))?;
        }
        Ok(Response { body: body.into(), ..response })
    }
}

fn pairs(headers: &http::HeaderMap) -> Vec<(String, String)> {
    headers.iter().map(|(name, value)| (name.to_string(), header_text(value.as_bytes()))).collect()
}

/// Servers send both UTF-8 and, as the standard once had it, Latin-1.
fn header_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into_owned(), str::to_owned)
}

fn within_limit(size: usize) -> Result<usize, Failure> {
    let message = || format!("the response is larger than the limit of {} MiB", MAX_BODY >> 20);
    (size <= MAX_BODY)
        .then_some(size)
        .ok_or_else(|| Failure::new(message(), "ask for a part of it with a `Range` header"))
}

fn decode(body: Vec<u8>, encoding: &str) -> Result<Vec<u8>, Failure> {
    let encoding = encoding.trim();
    let decoded = match encoding {
        "gzip" | "x-gzip" => read_bounded(flate2::read::MultiGzDecoder::new(&body[..])),
        // Some servers leave out the zlib wrapper, which this first byte would announce.
        "deflate" if body.first().is_some_and(|first| first & 0x0f == 8) => {
            read_bounded(flate2::read::ZlibDecoder::new(&body[..]))
        }
        "deflate" => read_bounded(flate2::read::DeflateDecoder::new(&body[..])),
        "br" => read_bounded(brotli_decompressor::Decompressor::new(&body[..], 1 << 16)),
        "zstd" => read_zstd(&body),
        _ => return Ok(body),
    };
    let decoded = decoded.map_err(|error| {
        Failure::new(
            format!("the response is not valid {encoding}: {error}"),
            "ask for it plain, with `Accept-Encoding: identity`",
        )
    })?;
    within_limit(decoded.len()).map(|_| decoded)
}

fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut decoded = Vec::new();
    reader.take(MAX_BODY as u64 + 1).read_to_end(&mut decoded).map(|_| decoded)
}

/// A body may hold several frames, and the decoder reads one.
fn read_zstd(mut body: &[u8]) -> io::Result<Vec<u8>> {
    let mut decoded = Vec::new();
    while !body.is_empty() && decoded.len() <= MAX_BODY {
        decoded
            .append(&mut read_bounded(ruzstd::decoding::StreamingDecoder::new(&mut body).map_err(io::Error::other)?)?);
    }
    Ok(decoded)
}
