//! Linear equations modulo any number, by elimination to the Howell form.
//!
//! Propagation sees one equation at a time, so a search would have to guess as many variables as
//! the system is wide. In echelon form each equation settles its first variable once the later ones
//! are known. Where the modulus is not prime, a multiple of an equation may lose its first term and
//! say something new; the Howell form has those too, so that no choice from the last variable
//! backwards leads to a dead end.

use std::hash::Hash;

use itertools::{EitherOrBoth, Itertools};
use num_integer::Integer;

use super::globals::slip;
use super::{Int, Integers};
use crate::control::Ticker;
use crate::error::Result;
use crate::model::constraints::{ValueOrder, VariableOrder};
use crate::model::limit_entries;

/// `Σ coefficient × value ≡ remainder`, with the places ascending and no coefficient zero.
#[derive(Clone, Default)]
struct Row {
    terms: Vec<(usize, i64)>,
    remainder: i64,
}

struct Elimination<'a> {
    modulus: i64,
    /// The rows that begin at each place. In the end there is at most one.
    rows: Vec<Vec<Row>>,
    has_contradiction: bool,
    ticker: Ticker<'a>,
}

impl Elimination<'_> {
    /// `row + factor × other`.
    fn add(&mut self, row: &Row, factor: i64, other: &Row) -> Result<Row> {
        self.ticker
            .tick_by(1 + (row.terms.len() + other.terms.len()) as u64 / 16)?;
        let reduced = |own: i64, added: i64| (own + factor * added).rem_euclid(self.modulus);
        let both = row
            .terms
            .iter()
            .merge_join_by(&other.terms, |a, b| a.0.cmp(&b.0));
        let terms = both.map(|both| match both {
            EitherOrBoth::Left(&own) => own,
            EitherOrBoth::Right(&(place, added)) => (place, reduced(0, added)),
            EitherOrBoth::Both(&(place, own), &(_, added)) => (place, reduced(own, added)),
        });
        Ok(Row {
            terms: terms.filter(|term| term.1 != 0).collect(),
            remainder: reduced(row.remainder, other.remainder),
        })
    }

    fn file(&mut self, row: Row) {
        match row.terms.first() {
            Some(&(place, _)) => self.rows[place].push(row),
            None => self.has_contradiction |= row.remainder != 0,
        }
    }

    /// Leaves at most one row that begins at `place`, by Euclid's algorithm on the first terms.
    fn eliminate(&mut self, place: usize) -> Result<()> {
        let (modulus, mut rows) = (self.modulus, std::mem::take(&mut self.rows[place]));
        let lead = |row: &Row| {
            row.terms
                .first()
                .filter(|term| term.0 == place)
                .map_or(0, |term| term.1)
        };
        // The row that reaches least far fills in least.
        let best = rows.iter().position_min_by_key(|row| {
            (lead(row).gcd(&modulus), row.terms.last().map(|term| term.0))
        });
        let Some(mut pivot) = best.map(|best| rows.swap_remove(best)) else {
            return Ok(());
        };
        let inverse = lead(&pivot).extended_gcd(&modulus);
        if inverse.gcd == 1 {
            pivot = self.add(&Row::default(), inverse.x, &pivot)?;
        }
        for mut row in rows {
            loop {
                row = self.add(&row, -(lead(&row) / lead(&pivot)), &pivot)?;
                if lead(&row) == 0 {
                    break;
                }
                std::mem::swap(&mut row, &mut pivot);
            }
            self.file(row);
        }
        let annihilated = self.add(
            &Row::default(),
            modulus / lead(&pivot).gcd(&modulus),
            &pivot,
        )?;
        self.file(annihilated);
        self.rows[place].push(pivot);
        Ok(())
    }

    /// Takes the variables that later rows settle out of the row that begins at `place`.
    fn substitute(&mut self, place: usize) -> Result<()> {
        let Some(mut row) = self.rows[place].pop() else {
            return Ok(());
        };
        let (terms, mut settled) = (std::mem::take(&mut row.terms), Vec::new());
        for (later, coefficient) in terms {
            match self.rows[later]
                .first()
                .filter(|other| other.terms[0].1 == 1)
            {
                Some(other) => settled.push((
                    coefficient,
                    Row {
                        terms: other.terms[1..].into(),
                        ..*other
                    },
                )),
                None => row.terms.push((later, coefficient)),
            }
        }
        for (coefficient, rest) in settled {
            row = self.add(&row, -coefficient, &rest)?;
        }
        self.rows[place].push(row);
        Ok(())
    }
}

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// Each of `equations` holds modulo `modulus`, which is at least 2. An equation is its terms, each
    /// a coefficient and a place in `values`, and what they add up to. The system is solved at once,
    /// so a search only tries the values that it leaves free.
    pub fn congruences<'m>(
        &'m self,
        values: &[Int<'m>],
        equations: impl IntoIterator<Item = (impl IntoIterator<Item = (i64, usize)>, i64)>,
        modulus: u16,
    ) -> Result<()> {
        if modulus < 2 {
            return slip("congruences a modulus below 2");
        }
        let (modulus, control) = (i64::from(modulus), self.store.control);
        let rows = control.filled(Vec::new(), values.len())?;
        let mut system = Elimination {
            modulus,
            rows,
            has_contradiction: false,
            ticker: control.ticker(),
        };
        for (terms, remainder) in equations {
            let terms = terms
                .into_iter()
                .map(|(coefficient, place)| (place, coefficient % modulus));
            let joined = |a: (usize, i64), b: (usize, i64)| {
                if a.0 == b.0 {
                    Ok((a.0, a.1 + b.1))
                } else {
                    Err((a, b))
                }
            };
            let given = Row {
                terms: terms.sorted_unstable().coalesce(joined).collect(),
                remainder: remainder % modulus,
            };
            if given
                .terms
                .last()
                .is_some_and(|term| term.0 >= values.len())
            {
                return slip("a congruence a place that is not in its values");
            }
            let row = system.add(&Row::default(), 1, &given)?;
            system.file(row);
        }
        let mut entries = 0;
        for place in 0..values.len() {
            system.eliminate(place)?;
            entries += system.rows[place]
                .first()
                .map_or(0, |row| row.terms.len() as u64);
            limit_entries(entries)?;
        }
        (0..values.len())
            .rev()
            .try_for_each(|place| system.substitute(place))?;
        self.require(self.constant(system.has_contradiction.into()).eq(0))?;
        for row in system.rows.into_iter().flatten() {
            let sum = self.sum(
                row.terms
                    .iter()
                    .map(|&(place, coefficient)| values[place] * coefficient),
            );
            self.require(sum.mod_floor(modulus).0.eq(row.remainder))?;
        }
        self.branch(
            values.iter().rev().copied(),
            VariableOrder::Input,
            ValueOrder::Least,
        )
    }
}
