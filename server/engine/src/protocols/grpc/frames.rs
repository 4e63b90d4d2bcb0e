//! gRPC over HTTP/2: messages with a length before each, and a status in the trailers.

use crate::failure::Failure;
use crate::http::Live;
use crate::protocols::events::{MAX_EVENT, oversized};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use percent_encoding::percent_decode_str;
use std::io::Read;
use voiden_ls_model::{Response, request};

const PREFIX: usize = 5;
pub(super) const ACCEPTED_ENCODINGS: &str = "identity,deflate,gzip";
pub(super) const UNIMPLEMENTED: usize = 12;
/// The names of the statuses by code, each with the HTTP status that `google.rpc.Code` gives it.
const CODES: [(&str, u16); 17] = [
    ("OK", 200),
    ("CANCELLED", 499),
    ("UNKNOWN", 500),
    ("INVALID_ARGUMENT", 400),
    ("DEADLINE_EXCEEDED", 504),
    ("NOT_FOUND", 404),
    ("ALREADY_EXISTS", 409),
    ("PERMISSION_DENIED", 403),
    ("RESOURCE_EXHAUSTED", 429),
    ("FAILED_PRECONDITION", 400),
    ("ABORTED", 409),
    ("OUT_OF_RANGE", 400),
    ("UNIMPLEMENTED", 501),
    ("INTERNAL", 500),
    ("UNAVAILABLE", 503),
    ("DATA_LOSS", 500),
    ("UNAUTHENTICATED", 401),
];

/// The body of a request with these messages. `encoding` is the request's `grpc-encoding`. Under any other than these
/// two, messages may go as they are.
pub(super) fn framed(messages: Vec<Vec<u8>>, encoding: Option<&str>) -> Bytes {
    let mut body = BytesMut::new();
    for message in messages {
        let (mut compressed, level) = (Vec::new(), Compression::default());
        let is_compressed = match encoding {
            Some("gzip") => GzEncoder::new(&message[..], level).read_to_end(&mut compressed).is_ok(),
            Some("deflate") => ZlibEncoder::new(&message[..], level).read_to_end(&mut compressed).is_ok(),
            _ => false,
        };
        let content = if is_compressed { compressed } else { message };
        body.put_u8(u8::from(is_compressed));
        body.put_u32(content.len() as u32);
        body.put_slice(&content);
    }
    body.freeze()
}

fn inflate(message: &[u8], encoding: &str) -> Result<Bytes, Failure> {
    let decoder: Box<dyn Read> = match encoding {
        "gzip" => Box::new(MultiGzDecoder::new(message)),
        "deflate" => Box::new(ZlibDecoder::new(message)),
        "identity" => return Err(broken("a message is marked as compressed, and the server named no `grpc-encoding`")),
        other => {
            let message = format!("the server compressed a message with `{other}`, which is not supported");
            return Err(Failure::new(message, "have it use `gzip` or `deflate`"));
        }
    };
    let mut inflated = Vec::new();
    if let Err(error) = decoder.take(MAX_EVENT as u64 + 1).read_to_end(&mut inflated) {
        return Err(broken(&format!("a message is not valid {encoding}: {error}")));
    }
    if inflated.len() > MAX_EVENT {
        return Err(oversized());
    }
    Ok(inflated.into())
}

/// The status that ends a call.
pub(super) struct Status {
    pub(super) code: usize,
    pub(super) name: &'static str,
    pub(super) http: u16,
    pub(super) details: String,
}

impl Status {
    pub(super) fn of(headers: &[(String, String)]) -> Option<Self> {
        let code = request::values_of(headers, "grpc-status").last()?.parse().ok()?;
        let (name, http) = *CODES.get(code).unwrap_or(&CODES[2]);
        let details = request::values_of(headers, "grpc-message").last().unwrap_or_default();
        Some(Self { code, name, http, details: percent_decode_str(details).decode_utf8_lossy().into_owned() })
    }
}

/// Reads the messages of a response from their frames.
pub(super) struct FrameReader {
    live: Live,
    unread: BytesMut,
    /// A call that fails at once has its status in the headers.
    has_status: bool,
    /// How the messages that are marked as compressed were compressed.
    encoding: String,
}

pub(super) fn broken(reason: &str) -> Failure {
    Failure::new(format!("the gRPC call broke off: {reason}"), "check the server's log")
}

impl FrameReader {
    pub(super) fn new(head: &Response, live: Live) -> Self {
        let encoding = request::values_of(&head.headers, "grpc-encoding").last().unwrap_or("identity").to_lowercase();
        Self { live, unread: BytesMut::new(), has_status: Status::of(&head.headers).is_some(), encoding }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        loop {
            if let Some(mut prefix) = self.unread.get(..PREFIX) {
                let (is_compressed, length) = (prefix.get_u8() != 0, prefix.get_u32() as usize);
                if length > MAX_EVENT {
                    return Err(oversized());
                } else if self.unread.len() >= PREFIX + length {
                    let message = self.unread.split_to(PREFIX + length).freeze().slice(PREFIX..);
                    return Ok(Some(if is_compressed { inflate(&message, &self.encoding)? } else { message }));
                }
            }
            match self.live.chunk().await? {
                Some(chunk) => self.unread.extend_from_slice(&chunk),
                None if !self.unread.is_empty() => return Err(broken("it ended inside a message")),
                None if self.has_status || Status::of(&self.live.trailers).is_some() => return Ok(None),
                None => return Err(broken("it ended without a status")),
            }
        }
    }

    /// Adds the trailers to the headers.
    pub(super) fn finish(self, head: &mut Response) -> Option<Status> {
        head.headers.extend(self.live.trailers);
        Status::of(&head.headers)
    }
}
