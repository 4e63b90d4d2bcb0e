//! Tells from a library's error whether the server can have processed the request.

use super::failure::{Cause, find};
use h2::Reason;
use std::io;

/// What an error says about whether the request can be sent again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SendError {
    /// The connection had ended before the request's turn.
    Unsent,
    /// The server has said that it did not process the request (RFC 9113, section 8.7).
    Declined,
    /// The server takes this request only over HTTP/1.1.
    NeedsHttp1,
    /// The connection ended, and the server may or may not have processed the request.
    Dropped,
    Other,
}

impl SendError {
    pub(super) fn of(error: &Cause) -> Self {
        if let Some(error) = find::<h2::Error>(error) {
            return match error.reason() {
                Some(Reason::HTTP_1_1_REQUIRED) => Self::NeedsHttp1,
                Some(Reason::REFUSED_STREAM) if error.is_remote() => Self::Declined,
                // Only the streams after the last one that a `GOAWAY` names get this error.
                _ if error.is_go_away() && error.is_remote() => Self::Declined,
                // hyper keeps only the code of a connection's error for a request that was waiting for a stream.
                Some(_) if !error.is_go_away() && !error.is_reset() => Self::Dropped,
                _ => Self::Other,
            };
        }
        match find::<hyper::Error>(error) {
            // A file that cannot be read is an I/O error too, which hyper counts as the user's.
            Some(error) if error.is_user() => Self::Other,
            Some(error) if error.is_canceled() || error.is_closed() => Self::Unsent,
            Some(error) if error.is_incomplete_message() || find::<io::Error>(error).is_some() => Self::Dropped,
            _ => Self::Other,
        }
    }
}
