//! Collects the body of a response. A long one goes to a nameless temporary file.

use parking_lot::{Mutex, MutexGuard};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use voiden_ls_model::ResponseBody;
use voiden_ls_model::response::Spill;

const IN_MEMORY: usize = 8 << 20;

/// Collects a body piece by piece.
#[derive(Default)]
pub(crate) struct BodyWriter {
    start: Vec<u8>,
    file: Option<File>,
    size: usize,
}

impl BodyWriter {
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn push(&mut self, piece: &[u8]) -> io::Result<()> {
        self.size += piece.len();
        if self.size <= IN_MEMORY {
            self.start.extend_from_slice(piece);
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = self.file.insert(tempfile::tempfile()?);
                file.write_all(&self.start)?;
                file
            }
        };
        file.write_all(piece)
    }

    pub(crate) fn finish(self) -> ResponseBody {
        match self.file {
            Some(file) => ResponseBody::spilled(self.start, self.size, TemporaryFile(Mutex::new(file))),
            None => self.start.into(),
        }
    }
}

/// A nameless file that holds all of a long body.
#[derive(Debug)]
struct TemporaryFile(Mutex<File>);

impl Spill for TemporaryFile {
    fn reader(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let mut file = self.0.lock();
        file.rewind()?;
        Ok(Box::new(BufReader::with_capacity(64 << 10, LockedFile(file))))
    }
}

/// Keeps other readers from moving the file's position.
struct LockedFile<'a>(MutexGuard<'a, File>);

impl Read for LockedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}
