//! gRPC over HTTP/2: messages with a length before each, and a status in the trailers.

use crate::http::{Failure, Live};
use crate::protocols::events::{MAX_EVENT, oversized};
use crate::{Response, request};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use percent_encoding::percent_decode_str;

const PREFIX: usize = 5;
pub(super) const UNIMPLEMENTED: usize = 12;
/// By code, each with the HTTP status that `google.rpc.Code` gives it.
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

pub(super) fn framed(messages: impl IntoIterator<Item = Vec<u8>>) -> Bytes {
    let mut body = BytesMut::new();
    for message in messages {
        body.put_u8(0);
        body.put_u32(message.len() as u32);
        body.put_slice(&message);
    }
    body.freeze()
}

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

pub(super) struct Reader {
    live: Live,
    unread: BytesMut,
    /// A call that fails at once has its status in the headers.
    has_status: bool,
}

pub(super) fn broken(reason: &str) -> Failure {
    Failure::new(format!("the gRPC call broke off: {reason}"), "check the server's log")
}

impl Reader {
    pub(super) fn new(head: &Response, live: Live) -> Self {
        Self { live, unread: BytesMut::new(), has_status: Status::of(&head.headers).is_some() }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        loop {
            if let Some(mut prefix) = self.unread.get(..PREFIX) {
                let (is_compressed, length) = (prefix.get_u8() != 0, prefix.get_u32() as usize);
                if is_compressed {
                    let help = "remove any `grpc-accept-encoding` header row";
                    return Err(Failure::new("the server sent a compressed message, which is not supported", help));
                } else if length > MAX_EVENT {
                    return Err(oversized());
                } else if self.unread.len() >= PREFIX + length {
                    return Ok(Some(self.unread.split_to(PREFIX + length).freeze().slice(PREFIX..)));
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
