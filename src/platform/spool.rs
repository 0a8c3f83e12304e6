//! A record that may outgrow memory. It is kept in chunks, all but the last in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use super::threads::locked;
use crate::error::{Error, Result};

/// About so many words are kept in memory. Tests make it use its file.
const CHUNK_WORDS: usize = if cfg!(test) { 200 } else { 1 << 20 };

#[derive(Debug, Default)]
pub(crate) struct Spool {
    words: Vec<u32>,
    /// Where each chunk that is in the file ends.
    ends: Vec<u64>,
    file: Option<Mutex<File>>,
    /// Why the record is not whole. Whoever writes it goes on without it.
    pub failure: Option<String>,
}

impl Spool {
    /// The last chunk, to which one whole entry may be added.
    pub fn open_chunk(&mut self) -> &mut Vec<u32> {
        if self.words.len() >= CHUNK_WORDS {
            if let Err(cause) = self.spill() {
                self.failure = Some(format!("a temporary file cannot be written: {cause}"));
            }
            self.words.clear();
        }
        &mut self.words
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.file {
            _ if self.failure.is_some() => return Ok(()),
            Some(file) => file,
            None => self.file.insert(Mutex::new(tempfile::tempfile()?)),
        };
        let mut file = locked(file);
        file.write_all(bytemuck::cast_slice(&self.words))?;
        self.ends.push(file.stream_position()?);
        Ok(())
    }

    pub fn chunks(&self) -> usize {
        self.ends.len() + 1
    }

    /// The words of a chunk, which is read into `buffer` unless it is the last.
    pub fn read<'a>(&'a self, chunk: usize, buffer: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        if let Some(cause) = &self.failure {
            return Err(Error::unsupported(cause.clone()));
        }
        let Some((file, &end)) = self.file.as_ref().zip(self.ends.get(chunk)) else {
            return Ok(&self.words);
        };
        let start = chunk.checked_sub(1).map_or(0, |before| self.ends[before]);
        buffer.resize((end - start) as usize / size_of::<u32>(), 0);
        let mut file = locked(file);
        (file.seek(SeekFrom::Start(start)))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(buffer)))
            .map_err(|cause| Error::unsupported(format!("a temporary file is lost: {cause}")))?;
        Ok(buffer)
    }
}
