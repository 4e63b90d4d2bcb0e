//! Bounds the nesting that the protobuf libraries follow by recursion, and the size of the JSON that they write.

use serde_json::ser::Formatter;
use std::io::{self, Write};
use voiden_ls_model::json_text;

/// How deeply a proto file may nest. `protoc` itself allows 31 levels of messages.
pub(super) const MAX_PROTO_DEPTH: usize = 48;
const MAX_ANSWER_DEPTH: usize = 100;
const MAX_ANSWER_MIB: usize = 256;

/// An option nests by brackets in its value, and by dots in its name.
pub(super) fn is_too_deep(proto: &str) -> bool {
    let source = json_text::without_comments(proto);
    let (mut rest, mut brackets, mut dots) = (source.as_str(), 0_usize, 0);
    while let Some(first) = rest.chars().next() {
        match first {
            '{' | '<' | '[' => brackets += 1,
            '}' | '>' | ']' => brackets = brackets.saturating_sub(1),
            '.' => dots += 1,
            ';' | ',' | '=' | ':' => dots = 0,
            _ => {}
        }
        if brackets + dots > MAX_PROTO_DEPTH {
            return true;
        }
        rest = &rest[if matches!(first, '"' | '\'') { json_text::string_length(rest) } else { first.len_utf8() }..];
    }
    false
}

/// Compact JSON. An `Any` is decoded only as it is written, so the decoder's own limit does not cover it.
#[derive(Default)]
pub(super) struct ShallowJson {
    depth: usize,
}

impl Formatter for ShallowJson {
    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        if self.depth > MAX_ANSWER_DEPTH {
            return Err(io::Error::other(format!("it nests deeper than the limit of {MAX_ANSWER_DEPTH} levels")));
        }
        writer.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"}")
    }
}

/// Collects an answer's JSON. With their defaults filled in, a few bytes of messages can make a great deal of it.
#[derive(Default)]
pub(super) struct Bounded(pub(super) Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        if self.0.len() + piece.len() > MAX_ANSWER_MIB << 20 {
            return Err(io::Error::other(format!("as JSON it is larger than the limit of {MAX_ANSWER_MIB} MiB")));
        }
        self.0.write(piece)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
