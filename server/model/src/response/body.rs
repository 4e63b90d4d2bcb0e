//! The bytes of a response. A long one is kept outside of memory, and read back only if all of it is needed.

use bytes::Bytes;
use ring::digest;
use std::fmt::Debug;
use std::io::{self, BufRead, Write};
use std::sync::{Arc, OnceLock};

/// The place outside of memory that holds all of a long body.
pub trait Spill: Debug + Send + Sync {
    /// Reads it from its first byte.
    fn reader(&self) -> io::Result<Box<dyn BufRead + '_>>;
}

/// The body of a response, after decompression.
#[derive(Clone, Debug, Default)]
pub struct ResponseBody {
    start: Bytes,
    long: Option<Arc<Long>>,
}

/// A body that is kept outside of memory, and its bytes once something has needed all of them.
#[derive(Debug)]
struct Long {
    spill: Box<dyn Spill>,
    size: usize,
    whole: OnceLock<Vec<u8>>,
}

impl From<Vec<u8>> for ResponseBody {
    fn from(bytes: Vec<u8>) -> Self {
        Self { start: exact(bytes), long: None }
    }
}

impl ResponseBody {
    /// A body of `size` bytes, of which only `start` is in memory.
    pub fn spilled(start: Vec<u8>, size: usize, spill: impl Spill + 'static) -> Self {
        let long = Long { spill: Box::new(spill), size, whole: OnceLock::new() };
        Self { start: exact(start), long: Some(Arc::new(long)) }
    }

    pub fn size(&self) -> usize {
        self.long.as_ref().map_or(self.start.len(), |long| long.size)
    }

    /// All of a body that is not long.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    pub fn whole(&self) -> &[u8] {
        let Some(long) = &self.long else { return &self.start };
        long.whole.get_or_init(|| {
            let mut bytes = Vec::with_capacity(long.size);
            self.copy_to(&mut bytes).expect("an open file that nobody else can reach stays readable");
            bytes
        })
    }

    /// Its SHA-256 in hexadecimal digits.
    pub fn sha256(&self) -> String {
        let mut digest = digest::Context::new(&digest::SHA256);
        let read = self.read_with(|reader| {
            loop {
                let piece = reader.fill_buf()?;
                if piece.is_empty() {
                    return Ok(());
                }
                digest.update(piece);
                let length = piece.len();
                reader.consume(length);
            }
        });
        read.expect("an open file that nobody else can reach stays readable");
        digest.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn copy_to(&self, target: &mut impl Write) -> io::Result<()> {
        let Some(long) = &self.long else { return target.write_all(&self.start) };
        io::copy(&mut long.spill.reader()?, target).map(drop)
    }

    pub fn read_with<T>(&self, read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>) -> io::Result<T> {
        let Some(long) = &self.long else { return read(&mut &self.start[..]) };
        read(&mut long.spill.reader()?)
    }
}

/// Gives back the room that a buffer has reserved for growing.
fn exact(bytes: Vec<u8>) -> Bytes {
    bytes.into_boxed_slice().into()
}
