//! Collects a body within the size limit, and undoes its content encoding.

use super::Failure;
use super::body_writer::BodyWriter;
use std::io::{self, BufRead, BufReader, Read};
use voiden_ls_model::ResponseBody;

/// The largest body, before and after decompression.
const MAX_BODY: usize = 512 << 20;
const PIECE: usize = 1 << 16;

pub(super) fn within_limit(size: usize) -> Result<(), Failure> {
    let message = || format!("the response is larger than the limit of {} MiB", MAX_BODY >> 20);
    if size > MAX_BODY {
        return Err(Failure::new(message(), "ask for a part of it with a `Range` header"));
    }
    Ok(())
}

pub(super) fn append(body: &mut BodyWriter, piece: &[u8]) -> Result<(), Failure> {
    within_limit(body.size() + piece.len())?;
    body.push(piece).map_err(|error| {
        let message = format!("a response this long is kept in the temporary folder, which failed: {error}");
        Failure::new(message, "make room there, or name another folder in `TMPDIR`")
    })
}

pub(super) fn decode(body: ResponseBody, encoding: &str) -> Result<ResponseBody, Failure> {
    let encoding = encoding.trim();
    // Some servers leave out the zlib wrapper, which this first byte would announce.
    let is_wrapped = body.start().first().is_some_and(|first| first & 0x0f == 8);
    let decoded = match encoding {
        "gzip" | "x-gzip" => body.read_with(|it| collect(flate2::bufread::MultiGzDecoder::new(it))),
        "deflate" if is_wrapped => body.read_with(|it| collect(flate2::bufread::ZlibDecoder::new(it))),
        "deflate" => body.read_with(|it| collect(flate2::bufread::DeflateDecoder::new(it))),
        "br" => body.read_with(|it| collect(brotli_decompressor::Decompressor::new(it, PIECE))),
        "zstd" => body.read_with(collect_zstd),
        _ => return Ok(body),
    };
    decoded.unwrap_or_else(|error| {
        let message = format!("the response is not valid {encoding}: {error}");
        Err(Failure::new(message, "ask for it plain, with `Accept-Encoding: identity`"))
    })
}

/// The outer error is the decoder's.
type Decoded<T> = io::Result<Result<T, Failure>>;

fn collect(decoder: impl Read) -> Decoded<ResponseBody> {
    let mut decoded = BodyWriter::default();
    Ok(drain(decoder, &mut decoded)?.map(|()| decoded.finish()))
}

/// A body may hold several frames, and the decoder reads one.
fn collect_zstd(mut body: &mut dyn BufRead) -> Decoded<ResponseBody> {
    let (mut decoded, mut kept) = (BodyWriter::default(), Ok(()));
    while kept.is_ok() && !body.fill_buf()?.is_empty() {
        kept = drain(ruzstd::decoding::StreamingDecoder::new(&mut body).map_err(io::Error::other)?, &mut decoded)?;
    }
    Ok(kept.map(|()| decoded.finish()))
}

fn drain(decoder: impl Read, decoded: &mut BodyWriter) -> Decoded<()> {
    let mut decoder = BufReader::with_capacity(PIECE, decoder);
    while let piece @ [_, ..] = decoder.fill_buf()? {
        let size = piece.len();
        if let Err(failure) = append(decoded, piece) {
            return Ok(Err(failure));
        }
        decoder.consume(size);
    }
    Ok(Ok(()))
}
