//! Reads `text/event-stream`, by the HTML standard.

use super::events::{MAX_EVENT, oversized};
use crate::failure::Failure;
use crate::http::Live;
use bytes::{Buf, BytesMut};
use parking_lot::Mutex;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use voiden_ls_model::Response;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// One event of a stream.
pub(super) struct Event {
    pub(super) name: String,
    /// The last one that the stream has given.
    pub(super) id: Option<String>,
    pub(super) data: String,
}

/// Reads the events of a response as they arrive.
pub(super) struct EventReader {
    live: Live,
    /// Writes to `unread`.
    decoder: Box<dyn Write + Send>,
    unread: Unread,
    /// How much of `unread` is known to hold no line end.
    searched: usize,
    after_carriage_return: bool,
    name: String,
    id: Option<String>,
    data: String,
    /// The id of the last whole event, with or without data. The stream can be resumed from there.
    pub(super) last_event_id: Option<String>,
    /// How long the server wants a client to wait before it resumes the stream.
    pub(super) retry: Option<Duration>,
    /// Whether the connection is closed or broken. After any other failure it is not.
    pub(super) has_ended: bool,
}

/// The decompressed bytes that have not been split into lines yet.
#[derive(Clone, Default)]
struct Unread(Arc<Mutex<BytesMut>>);

impl Write for Unread {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut unread = self.0.lock();
        if unread.len() > MAX_EVENT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        unread.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn undecodable(reason: impl std::fmt::Display) -> Failure {
    let help = "ask for it plain, with a header row `Accept: text/event-stream` or `Accept-Encoding: identity`";
    Failure::new(format!("the event stream cannot be decompressed: {reason}"), help)
}

impl EventReader {
    pub(super) fn new(head: &Response, live: Live) -> Result<Self, Failure> {
        let unread = Unread::default();
        let encoding = head.header("content-encoding").unwrap_or_default().to_ascii_lowercase();
        let decoder: Box<dyn Write + Send> = match encoding.trim() {
            "" | "identity" => Box::new(unread.clone()),
            "gzip" | "x-gzip" => Box::new(flate2::write::MultiGzDecoder::new(unread.clone())),
            "deflate" => Box::new(flate2::write::ZlibDecoder::new(unread.clone())),
            "br" => Box::new(brotli_decompressor::DecompressorWriter::new(unread.clone(), 1 << 16)),
            other => return Err(undecodable(format!("it is in `{other}`"))),
        };
        let (name, data) = Default::default();
        Ok(Self {
            live,
            decoder,
            unread,
            searched: 0,
            after_carriage_return: false,
            name,
            id: None,
            data,
            last_event_id: None,
            retry: None,
            has_ended: false,
        })
    }

    /// The next event. As the standard has it, an event that the stream ends in the middle of is dropped.
    pub(super) async fn next(&mut self) -> Result<Option<Event>, Failure> {
        loop {
            while let Some(line) = self.take_line() {
                if let Some(event) = self.read_line(&String::from_utf8_lossy(&line))? {
                    return Ok(Some(event));
                }
            }
            let chunk = self.live.chunk().await;
            self.has_ended = !matches!(chunk, Ok(Some(_)));
            let Some(chunk) = chunk? else { return Ok(None) };
            self.decoder.write_all(&chunk).and_then(|()| self.decoder.flush()).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => oversized(),
                _ => undecodable(error),
            })?;
        }
    }

    fn take_line(&mut self) -> Option<BytesMut> {
        let mut unread = self.unread.0.lock();
        if !unread.is_empty() && std::mem::take(&mut self.after_carriage_return) && unread[0] == b'\n' {
            unread.advance(1);
        }
        let searched = std::mem::replace(&mut self.searched, unread.len());
        let end = searched + unread[searched..].iter().position(|byte| matches!(byte, b'\r' | b'\n'))?;
        let line = unread.split_to(end);
        (self.searched, self.after_carriage_return) = (0, unread.get_u8() == b'\r');
        Some(line)
    }

    fn read_line(&mut self, line: &str) -> Result<Option<Event>, Failure> {
        if line.is_empty() {
            self.last_event_id.clone_from(&self.id);
            let (name, mut data) = (std::mem::take(&mut self.name), std::mem::take(&mut self.data));
            let name = if name.is_empty() { "message".to_owned() } else { name };
            return Ok(data.pop().map(|_line_end| Event { name, id: self.id.clone(), data }));
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field.trim_start_matches(BYTE_ORDER_MARK) {
            "event" => value.clone_into(&mut self.name),
            "id" if !value.contains('\0') => self.id = Some(value.to_owned()).filter(|id| !id.is_empty()),
            "retry" => self.retry = value.parse().ok().map(Duration::from_millis).or(self.retry),
            "data" if self.data.len() + value.len() > MAX_EVENT => return Err(oversized()),
            "data" => self.data.extend([value, "\n"]),
            _ => {}
        }
        Ok(None)
    }
}
