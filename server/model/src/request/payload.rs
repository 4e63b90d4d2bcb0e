//! The bytes of a request body. Files stay on disk until they are sent, and can be sent again after a redirect.

use bytes::Bytes;
use std::path::PathBuf;
use voiden_ls_format::compose;

/// The body of a request.
#[derive(Clone, Debug, Default)]
pub struct Payload {
    pub segments: Vec<Segment>,
    /// The text itself, or for a multipart form a line about each part.
    pub summary: Option<String>,
    /// The parts of a multipart form.
    pub parts: Vec<Part>,
    /// What a protocol sends in its own way, and not as the body of this request.
    pub messages: Vec<String>,
}

/// A stretch of a body.
#[derive(Clone, Debug)]
pub enum Segment {
    Bytes(Bytes),
    File(Upload),
}

/// A file to send, with the name that it is sent under.
#[derive(Clone, Debug)]
pub struct Upload {
    pub path: PathBuf,
    pub name: String,
    pub length: u64,
}

/// One part of a multipart form.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    /// The type that an option gives it.
    pub content_type: Option<String>,
    pub disposition: String,
    pub content: PartContent,
}

/// What a part of a multipart form holds.
#[derive(Clone, Debug)]
pub enum PartContent {
    Text(String),
    File(Upload),
}

impl Part {
    /// Names are written as HTML forms write them.
    pub(crate) fn disposition_header(&self) -> String {
        let escaped = |name: &str| name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
        let header = format!("Content-Disposition: {}; name=\"{}\"", self.disposition, escaped(&self.name));
        match &self.content {
            PartContent::Text(_) => header,
            PartContent::File(upload) => format!("{header}; filename=\"{}\"", escaped(&upload.name)),
        }
    }
}

impl Upload {
    pub fn content_type(&self) -> &'static str {
        mime_guess::from_path(&self.name).first_raw().unwrap_or("application/octet-stream")
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Payload {
    pub fn held_bytes(&self) -> usize {
        let in_memory = |segment: &Segment| if let Segment::Bytes(bytes) = segment { bytes.len() } else { 0 };
        let texts = self.summary.iter().chain(&self.messages);
        self.segments.iter().map(in_memory).chain(texts.map(String::len)).sum()
    }

    pub fn text(text: String) -> Self {
        Self { segments: vec![Segment::Bytes(text.clone().into())], summary: Some(text), ..Self::default() }
    }

    pub fn later(messages: Vec<String>) -> Self {
        Self { summary: (!messages.is_empty()).then(|| messages.join("\n")), messages, ..Self::default() }
    }

    pub fn encoded(bytes: Bytes, summary: Option<String>) -> Self {
        Self { segments: vec![Segment::Bytes(bytes)], summary, ..Self::default() }
    }

    pub fn file(upload: Upload) -> Self {
        Self {
            summary: Some(format!("[file] {}", upload.name)),
            segments: vec![Segment::File(upload)],
            ..Self::default()
        }
    }

    /// The payload and its boundary. Line breaks are written as HTML forms write them.
    pub fn multipart(parts: Vec<Part>) -> (Self, String) {
        let boundary = format!("voiden-ls-{}", compose::new_uid());
        let text = |text: String| Segment::Bytes(text.into());
        let (mut segments, mut summary) = (Vec::new(), Vec::new());
        for part @ Part { name, content_type, content, .. } in &parts {
            let head = format!("--{boundary}\r\n{}", part.disposition_header());
            match content {
                PartContent::Text(value) => {
                    segments.push(text(match content_type {
                        Some(content_type) => format!("{head}\r\nContent-Type: {content_type}\r\n\r\n{value}\r\n"),
                        None => {
                            let lines = value.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n");
                            format!("{head}\r\n\r\n{lines}\r\n")
                        }
                    }));
                    summary.push(format!("{name}: {value}"));
                }
                PartContent::File(upload) => {
                    let content_type = content_type.as_deref().unwrap_or(upload.content_type());
                    summary.push(format!("{name}: [file] {}", upload.name));
                    let head = format!("{head}\r\nContent-Type: {content_type}\r\n\r\n");
                    segments.extend([text(head), Segment::File(upload.clone()), text("\r\n".to_owned())]);
                }
            }
        }
        segments.push(text(format!("--{boundary}--\r\n")));
        (Self { segments, summary: Some(summary.join("\n")), parts, messages: Vec::new() }, boundary)
    }

    /// The file, if that is all that it holds.
    pub fn upload(&self) -> Option<&Upload> {
        if let [Segment::File(upload)] = &self.segments[..] { Some(upload) } else { None }
    }

    pub fn length(&self) -> u64 {
        let length = |segment: &Segment| match segment {
            Segment::Bytes(bytes) => bytes.len() as u64,
            Segment::File(upload) => upload.length,
        };
        self.segments.iter().map(length).sum()
    }
}
