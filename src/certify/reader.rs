//! Reads a certificate a line at a time. A line has some words, and then whole numbers.

use std::io::{BufRead, Read};

use super::{Checked, Flaw};
use crate::control::{Control, Ticker};
use crate::error::Error;

/// The first line has this word, and the version of the format.
pub(crate) const HEADER: &str = "engine-certificate";
pub(crate) const VERSION: i128 = 1;

/// Any other word shows that the file is damaged, or is no certificate.
const WORDS: &str = "state branch flips define answer weigh list aside check part block subtour \
    separator merge remember modulus residue apart engine-certificate claim optimal unsolvable encoding \
    refutation through end trivial weights invariant tree sum basis sides cut dead-ends potentials \
    states clauses exact-cover gf2 sat graph state-space constraints cores bound count core given costly guard \
    inferences restart alias flag gaps distinct sequence order total unroll combine rewrite relax \
    lookup parities permuted parity inversions facts";
/// These are too frequent to look for among those.
const FREQUENT_WORDS: [&str; 4] = ["d", "case", "lemma", "close"];
const MOST_LINE_BYTES: u64 = 64 << 20;

pub(crate) struct Reader<'a> {
    input: Box<dyn BufRead + 'a>,
    control: &'a Control,
    ticker: Ticker<'a>,
    /// Text up to a line feed, of which so many bytes are used up.
    buffer: String,
    used: usize,
    /// The line that is to be taken next. At the end of the file it has no words.
    words: Option<String>,
    numbers: Vec<i128>,
    line: usize,
    /// The line on which the step in hand began.
    pub step: usize,
}

impl<'a> Reader<'a> {
    pub fn new(input: Box<dyn BufRead + 'a>, control: &'a Control) -> Checked<Self> {
        let mut reader = Reader {
            input,
            control,
            ticker: control.ticker(),
            buffer: String::new(),
            used: 0,
            words: None,
            numbers: Vec::new(),
            line: 0,
            step: 0,
        };
        reader.advance().map(|()| reader)
    }

    /// The words of the next line, with a space between them.
    pub fn words(&self) -> Option<&str> {
        self.words.as_deref()
    }

    pub fn numbers(&self) -> &[i128] {
        &self.numbers
    }

    /// Notes that the next line begins a step.
    pub fn begin_step(&mut self) {
        self.step = self.line;
    }

    /// The error for a next line that no certificate could have.
    pub fn unreadable(&self, cause: impl Into<String>) -> Flaw {
        Error::input(cause).on_line(self.line.max(1)).into()
    }

    /// Takes the next line if it has these words, and gives its numbers.
    pub fn take<T: TryFrom<i128>>(&mut self, words: &str) -> Checked<Option<Vec<T>>> {
        if self.words() != Some(words) {
            return Ok(None);
        }
        let numbers = self.numbers.iter().map(|&number| narrow(number));
        let numbers = numbers.collect::<Checked<_>>()?;
        self.advance().map(|()| Some(numbers))
    }

    /// Takes the next line, which must have these words and `N` numbers.
    pub fn expect<T: TryFrom<i128>, const N: usize>(&mut self, words: &str) -> Checked<[T; N]> {
        let Some(numbers) = self.take(words)? else {
            return Err(self.missing(words));
        };
        let fault = |_| Flaw::False(format!("`{words}` has the wrong count of numbers"));
        numbers.try_into().map_err(fault)
    }

    /// The flaw of a certificate that should go on with `words`.
    pub fn missing(&mut self, words: &str) -> Flaw {
        self.begin_step();
        Flaw::False(match self.words() {
            None => format!("the certificate ends where `{words}` is needed"),
            Some(_) => format!("`{words}` is needed here"),
        })
    }

    /// The numbers of all the next lines that have this word.
    pub fn list<T: TryFrom<i128>>(&mut self, word: &str) -> Checked<Vec<T>> {
        let mut all = Vec::new();
        while let Some(more) = self.take(word)? {
            if all.len() + more.len() > all.capacity() {
                self.control.reserve(2 * size_of_val(&all[..]))?;
            }
            all.extend(more);
        }
        Ok(all)
    }

    /// The same for a list of indices, each with a number after it.
    pub fn pairs<T: TryFrom<i128>>(&mut self, word: &str) -> Checked<Vec<(u32, T)>> {
        let all = self.list::<i64>(word)?;
        let (pairs, rest) = all.as_chunks();
        ensure!(rest.is_empty(), "`{word}` has an odd count of numbers");
        let pair =
            |&[index, number]: &[i64; 2]| Ok((narrow(index.into())?, narrow(number.into())?));
        pairs.iter().map(pair).collect()
    }

    /// Reads the next line that is not blank and no comment.
    pub fn advance(&mut self) -> Checked {
        let mut words = self.words.take().unwrap_or_default();
        words.clear();
        self.numbers.clear();
        while words.is_empty() && self.numbers.is_empty() {
            if self.used == self.buffer.len() && !self.fill()? {
                return Ok(());
            }
            let rest = &self.buffer[self.used..];
            let length = rest.find('\r').filter(|&at| &rest[at..] != "\r\n");
            let text = &rest[..length.map_or(rest.len(), |at| at + 1)];
            (self.used, self.line) = (self.used + text.len(), self.line + 1);
            self.ticker.tick_by(1 + text.len() as u64 / 16)?;
            for token in text
                .split_whitespace()
                .take_while(|&t| t != "c" && !t.starts_with('#'))
            {
                if let Ok(number) = token.parse() {
                    self.numbers.push(number);
                } else if FREQUENT_WORDS.contains(&token)
                    || WORDS.split(' ').any(|word| word == token)
                {
                    words.extend([if words.is_empty() { "" } else { " " }, token]);
                } else {
                    let shown: String = token.chars().take(20).collect();
                    let cause = format!("{shown:?} is no word or number of a certificate");
                    return Err(self.unreadable(cause));
                }
            }
        }
        self.words = Some(words);
        Ok(())
    }

    /// Returns whether there was more text.
    fn fill(&mut self) -> Checked<bool> {
        self.buffer.clear();
        self.used = 0;
        let mut limited = self.input.by_ref().take(MOST_LINE_BYTES);
        let cause = match limited.read_line(&mut self.buffer) {
            Ok(size) if size as u64 == MOST_LINE_BYTES => "is past the limit of 64 MiB".into(),
            Ok(size) => return Ok(self.control.reserve(16 * size).map(|()| size > 0)?),
            Err(cause) => format!("cannot be read: {cause}"),
        };
        self.line += 1;
        Err(self.unreadable(format!("this line {cause}")))
    }
}

pub(super) fn narrow<T: TryFrom<i128>>(number: i128) -> Checked<T> {
    T::try_from(number).map_err(|_| Flaw::False(format!("the number {number} is out of range")))
}
