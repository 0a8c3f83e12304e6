//! Where each row of the program comes from, for a certificate.
//!
//! A row that the checker can make from one constraint is a *source*. While a search is recorded, each
//! gets a column that is always 0. Whatever is done to a sum then carries its sources along.

use crate::backends::propagate::record::Recorder;
use crate::model::constraints::Sum;

/// The columns from this one on stand for sources.
pub const FIRST_SOURCE: u32 = 1 << 31;

#[derive(Clone)]
pub enum Source {
    /// A linear constraint as it stands.
    Given(u32),
    Lookup(u32),
    /// The row of a constraint that some hints pick.
    Relaxed(u32, Vec<i128>),
    /// The same of a circuit's successors, which all differ.
    Successors(u32, Vec<i128>),
}

#[derive(Clone, Default)]
pub struct Provenance {
    is_recorded: bool,
    /// Each with its number, once it has been written.
    sources: Vec<(Source, Option<u32>)>,
}

/// The sources that a sum is of, with their weights.
#[derive(Clone, Default)]
pub struct Origin {
    terms: Vec<(i128, u32)>,
    number: Option<u32>,
}

impl Origin {
    /// Takes the columns of sources out of a sum whose columns ascend.
    pub fn taken_from(sum: &mut Sum) -> Self {
        let first = sum.terms.partition_point(|term| term.1 < FIRST_SOURCE);
        Origin {
            terms: sum.terms.split_off(first),
            number: None,
        }
    }
}

impl Provenance {
    pub fn new(is_recorded: bool) -> Self {
        Provenance {
            is_recorded,
            sources: Vec::new(),
        }
    }

    /// What to add to the sum that `source` says is 0, or at most 0.
    pub fn mark(&mut self, source: impl FnOnce() -> Source) -> Sum {
        if !self.is_recorded {
            return Sum::default();
        }
        self.sources.push((source(), None));
        Sum::weighted(&[(1, FIRST_SOURCE + self.sources.len() as u32 - 1)])
    }

    fn source_number(&mut self, column: u32, recorder: &mut Recorder) -> u32 {
        let (source, number) = &mut self.sources[(column - FIRST_SOURCE) as usize];
        *number.get_or_insert_with(|| {
            let (word, constraint, hints) = match source {
                Source::Given(number) => return *number,
                Source::Lookup(constraint) => ("lookup", *constraint, &[][..]),
                Source::Relaxed(constraint, hints) => ("relax", *constraint, &hints[..]),
                Source::Successors(circuit, hints) => {
                    ("relax", recorder.distinct(*circuit), &hints[..])
                }
            };
            recorder.derive(word, [constraint.into()].iter().chain(hints).copied())
        })
    }

    /// The number of the constraint that a row is, which is written when it is first needed. A row
    /// that only says what its columns mean has none.
    pub fn number(&mut self, origin: &mut Origin, recorder: &mut Recorder) -> Option<u32> {
        if origin.number.is_none() {
            origin.number = Some(match origin.terms[..] {
                [] => return None,
                [(1, only)] => self.source_number(only, recorder),
                _ => {
                    let pair = |&(weight, column): &(i128, u32)| {
                        [self.source_number(column, recorder).into(), weight]
                    };
                    let numbers = Vec::from_iter(origin.terms.iter().flat_map(pair));
                    recorder.derive("combine", numbers)
                }
            });
        }
        origin.number
    }
}
