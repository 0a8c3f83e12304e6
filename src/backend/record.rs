//! What a search leaves behind for its certificate.

use std::sync::Arc;

use crate::cdcl::Derivation;
use crate::clauses::Extension;
use crate::error::Result;
use crate::model::Kind;
use crate::platform::spool::Spool;

/// The steps by which a search has ruled out every solution, or every cheaper one.
#[derive(Debug)]
pub(crate) enum Record {
    Clauses(Derivation),
    /// With the clauses that a search for the cheapest solution has added.
    Cores(Derivation, Vec<Extension>),
    /// Lines about integer constraints. Those of a tree come last, and are read from its last entry.
    Inferences {
        logs: Vec<Arc<Log>>,
        tree: Log,
    },
}

impl Record {
    /// The kind of model that it speaks of.
    pub fn kind(&self) -> Kind {
        match self {
            Record::Inferences { .. } => Kind::Constraints,
            _ => Kind::Cnf,
        }
    }
}

/// Lines of a certificate, in *entries* that are kept or trimmed whole.
#[derive(Debug, Default)]
pub(crate) struct Log {
    /// An entry is its lemma, the sizes of its uses and its text, and those two.
    pub spool: Spool,
    uses: Vec<u32>,
    text: Vec<u8>,
}

pub(crate) struct LogEntry<'a> {
    /// The lemma that it derives, or 0 if it is always kept.
    pub lemma: u32,
    /// The lemmas that it needs.
    pub uses: &'a [u32],
    pub text: &'a [u8],
}

impl Log {
    /// Adds a line to the entry in hand. Either part may be empty.
    pub fn line(&mut self, word: &str, numbers: impl IntoIterator<Item = i128>) {
        let mut digits = itoa::Buffer::new();
        self.text.extend(word.as_bytes());
        self.text.extend((!word.is_empty()).then_some(b' '));
        for number in numbers {
            let number = match i64::try_from(number) {
                Ok(narrow) => digits.format(narrow),
                Err(_) => digits.format(number),
            };
            self.text.extend(number.as_bytes());
            self.text.push(b' ');
        }
        self.text.pop();
        self.text.push(b'\n');
    }

    pub fn note_use(&mut self, lemma: u32) {
        self.uses.push(lemma);
    }

    pub fn end_entry(&mut self, lemma: u32) {
        let (words, bytes) = (self.spool.open_chunk(), self.text.len());
        words.extend([lemma, self.uses.len() as u32, bytes as u32]);
        words.append(&mut self.uses);
        let start = words.len();
        words.resize(start + bytes.div_ceil(size_of::<u32>()), 0);
        bytemuck::cast_slice_mut(&mut words[start..])[..bytes].copy_from_slice(&self.text);
        self.text.clear();
    }

    /// The entries of a chunk, which may be read into `buffer`.
    pub fn entries<'a>(
        &'a self,
        chunk: usize,
        buffer: &'a mut Vec<u32>,
    ) -> Result<Vec<LogEntry<'a>>> {
        let (mut words, mut entries) = (self.spool.read(chunk, buffer)?, Vec::new());
        while let &[lemma, uses, bytes, ref rest @ ..] = words {
            let (uses, rest) = rest.split_at(uses as usize);
            let (text, rest) = rest.split_at((bytes as usize).div_ceil(size_of::<u32>()));
            let text = &bytemuck::cast_slice(text)[..bytes as usize];
            entries.push(LogEntry { lemma, uses, text });
            words = rest;
        }
        Ok(entries)
    }
}
