//! Writes the lines of a certificate.

use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;

use super::tuning::LINE_NUMBERS;
use crate::certify::Refutation;
use crate::certify::states::States;
use crate::control::{Control, Ticker};
use crate::error::{Error, Result};
use crate::model::Kind;

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The error for a failure to write.
    failed: &'a dyn Fn(io::Error) -> Error,
    ticker: Ticker<'a>,
    text: Vec<u8>,
    /// The kind of each refutation so far.
    pub kinds: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        failed: &'a dyn Fn(io::Error) -> Error,
        control: &'a Control,
    ) -> Self {
        Writer {
            out,
            failed,
            ticker: control.ticker(),
            text: Vec::new(),
            kinds: Vec::new(),
        }
    }

    /// One line. Either part may be empty.
    pub fn line<N: itoa::Integer>(
        &mut self,
        words: impl Display,
        numbers: impl IntoIterator<Item = N>,
    ) -> Result<()> {
        let (text, mut digits) = (&mut self.text, itoa::Buffer::new());
        text.clear();
        write!(text, "{words}").map_err(self.failed)?;
        for number in numbers {
            text.extend((!text.is_empty()).then_some(b' '));
            text.extend(digits.format(number).as_bytes());
        }
        text.push(b'\n');
        self.ticker.tick_by(1 + text.len() as u64 / 32)?;
        self.out.write_all(text).map_err(self.failed)
    }

    /// Whole lines, as they stand.
    pub fn lines(&mut self, text: &[u8]) -> Result<()> {
        self.ticker.tick_by(1 + text.len() as u64 / 256)?;
        self.out.write_all(text).map_err(self.failed)
    }

    pub fn words(&mut self, words: impl Display) -> Result<()> {
        self.line::<u8>(words, [])
    }

    /// As many lines as the numbers need, each with the same word.
    pub fn list<N: itoa::Integer>(&mut self, word: &str, numbers: &[N]) -> Result<()> {
        (numbers.chunks(LINE_NUMBERS)).try_for_each(|line| self.line(word, line.iter().copied()))
    }

    fn pairs<N: Into<i128> + Copy>(&mut self, word: &str, pairs: &[(u32, N)]) -> Result<()> {
        let both = |&(index, number): &(u32, N)| [index.into(), number.into()];
        let mut lines = pairs.chunks(LINE_NUMBERS / 2);
        lines.try_for_each(|line| self.line::<i128>(word, line.iter().flat_map(both)))
    }

    pub fn begin_refutation(&mut self, kind: &'static str, through: Option<Kind>) -> Result<()> {
        self.kinds.push(kind);
        let through = through
            .iter()
            .map(|kind| format!(" through {kind}"))
            .join("");
        self.words(format_args!("refutation {kind}{through}"))
    }

    pub fn states(&mut self, states: &States, through: Option<Kind>) -> Result<()> {
        self.begin_refutation("states", through)?;
        (0..states.len()).try_for_each(|at| self.line("state", states.row(at).iter().copied()))
    }

    pub fn refutation(&mut self, refutation: &Refutation, through: Option<Kind>) -> Result<()> {
        self.begin_refutation(refutation.kind(), through)?;
        match refutation {
            Refutation::Trivial => Ok(()),
            Refutation::Weights(weights) => self.pairs("weigh", weights),
            Refutation::Invariant(invariant) => {
                self.pairs("weigh", &invariant.tight)?;
                self.line("modulus", [invariant.modulus])?;
                self.pairs("residue", &invariant.residues)
            }
            Refutation::Tree(tree) => {
                self.pairs("merge", &tree.merges)?;
                self.pairs("weigh", &tree.weights)?;
                if tree.remembers {
                    self.words("remember")?;
                }
                self.list("branch", &tree.branches)
            }
            Refutation::Sum(list) | Refutation::Sides(list) | Refutation::DeadEnds(list) => {
                self.list("list", list)
            }
            Refutation::Basis(basis) => {
                for block in &basis.blocks {
                    self.words("block")?;
                    self.pairs("flips", block)?;
                }
                basis.parts.iter().try_for_each(|part| {
                    self.words("part")?;
                    self.list("aside", &part.aside)?;
                    self.list("define", &part.defining)?;
                    self.list("check", &part.checks)
                })
            }
            Refutation::Parities(invariants) => {
                self.list("permuted", &invariants.permuted)?;
                invariants.parities.iter().try_for_each(|parity| {
                    self.words("parity")?;
                    if parity.counts_inversions {
                        self.words("inversions")?;
                    }
                    self.pairs("facts", &parity.facts)
                })
            }
            Refutation::Cut(ends) => self.line("apart", *ends),
            Refutation::Potentials(potentials, apart) => {
                self.list("list", potentials)?;
                apart.map_or(Ok(()), |ends| self.line("apart", ends))
            }
        }
    }
}
