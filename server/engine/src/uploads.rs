//! Finds the files that a request names, and streams a payload with them.

use crate::Context;
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use std::path::PathBuf;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;
use voiden_ls_model::request::payload::{Payload, Segment, Upload};
use voiden_ls_project::FileError;

/// A file that a request names. Reading anything but a regular one might never end.
pub(crate) fn locate(written: &str, Context { sources, files, .. }: &Context<'_>) -> Result<PathBuf, FileError> {
    let path = sources.project.locate_upload(written, sources.path(), *files)?;
    if path.is_file() { Ok(path) } else { Err(FileError::Unreadable("it is not a regular file".to_owned())) }
}

pub(crate) fn chunks(payload: &Payload) -> stream::BoxStream<'static, std::io::Result<Bytes>> {
    const CHUNK: usize = 64 << 10;
    let chunks_of = |segment| match segment {
        Segment::Bytes(bytes) => stream::iter([Ok(bytes)]).boxed(),
        Segment::File(Upload { path, length, .. }) => stream::once(tokio::fs::File::open(path))
            .map_ok(move |file| ReaderStream::with_capacity(file.take(length), CHUNK))
            .try_flatten()
            .boxed(),
    };
    stream::iter(payload.segments.clone()).flat_map(chunks_of).boxed()
}

pub(crate) fn to_body(payload: &Payload) -> Option<reqwest::Body> {
    match &payload.segments[..] {
        // An empty stream would go out chunked.
        _ if payload.length() == 0 => None,
        [Segment::Bytes(bytes)] => Some(bytes.clone().into()),
        _ => Some(reqwest::Body::wrap_stream(chunks(payload))),
    }
}
