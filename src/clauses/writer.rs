//! Writes constraints as clauses, by the Tseitin transformation.
//!
//! Every helper variable is *defined* by the literals that it is made from, in both directions. So
//! helpers never change the number of solutions, even for a program that cannot tell them from the
//! original variables. No clause repeats a literal, which some checkers of proofs refuse.

use std::collections::VecDeque;

use itertools::Itertools;

use super::tuning::{MOST_COMPARED, MOST_IN_PARITY};
use crate::control::{Control, Ticker};
use crate::error::{Error, Result};
use crate::model::{Cnf, limit_entries};

/// A [`Cnf`] being written, under the limits of a run.
pub(crate) struct ClauseWriter<'a> {
    cnf: Cnf,
    /// A literal that is always true, or zero until one is asked for. No other clause has it.
    truth: i32,
    /// The clause in hand.
    literals: Vec<i32>,
    ticker: Ticker<'a>,
}

impl<'a> ClauseWriter<'a> {
    /// No clauses yet, over this many original variables.
    pub fn new(originals: usize, control: &'a Control) -> Self {
        ClauseWriter {
            cnf: Cnf {
                variables: originals,
                originals,
                ..Cnf::default()
            },
            truth: 0,
            literals: Vec::new(),
            ticker: control.ticker(),
        }
    }

    pub fn finish(self) -> Cnf {
        self.cnf
    }

    /// The number of clauses so far.
    pub fn written(&self) -> usize {
        self.cnf.clauses.len()
    }

    /// Counts work that writes nothing.
    pub fn tick_by(&mut self, steps: usize) -> Result<()> {
        Ok(self.ticker.tick_by(steps as u64)?)
    }

    /// A literal that always has this `value`. Clauses are simplified where they meet it.
    pub fn constant(&mut self, value: bool) -> Result<i32> {
        if self.truth == 0 {
            let truth = self.fresh()?;
            self.clause([truth])?;
            self.truth = truth;
        }
        Ok(if value { self.truth } else { -self.truth })
    }

    /// The value of `literal`, if it is a [constant](Self::constant).
    pub fn value(&self, literal: i32) -> Option<bool> {
        (literal.abs() == self.truth).then_some(literal > 0)
    }

    /// The positive literal of a new variable.
    pub fn fresh(&mut self) -> Result<i32> {
        self.ticker.tick()?;
        self.cnf.variables += 1;
        i32::try_from(self.cnf.variables)
            .map_err(|_| Error::input("the model is past the limit of 2,147,483,647 variables"))
    }

    pub fn clause(&mut self, literals: impl IntoIterator<Item = i32>) -> Result<()> {
        let (clauses, clause, truth) = (&mut self.cnf.clauses, &mut self.literals, self.truth);
        clause.clear();
        clause.extend(literals.into_iter().filter(|&literal| literal != -truth));
        self.ticker.tick_by(1 + clause.len() as u64 / 16)?;
        if clause.contains(&truth) {
            return Ok(());
        }
        match may_repeat(clause) {
            true => clauses.push(clause.iter().copied().unique()),
            false => clauses.push(clause.iter().copied()),
        }
        limit_entries(clauses.entries().len().max(clauses.len()) as u64)
    }

    /// A literal that is true just when one of `literals` is.
    pub fn any(&mut self, literals: &[i32]) -> Result<i32> {
        if let [only] = literals {
            return Ok(*only);
        }
        if literals.contains(&self.truth) {
            return Ok(self.truth);
        }
        if literals.contains(&-self.truth) {
            let open = literals.iter().copied().filter(|&one| one != -self.truth);
            return match &open.collect_vec()[..] {
                [] => Ok(-self.truth),
                open => self.any(open),
            };
        }
        let any = self.fresh()?;
        self.define_any(any, literals)?;
        Ok(any)
    }

    /// `any` is true just when one of `literals` is.
    pub fn define_any(&mut self, any: i32, literals: &[i32]) -> Result<()> {
        for &literal in literals {
            self.clause([-literal, any])?;
        }
        self.clause(literals.iter().copied().chain([-any]))
    }

    /// A literal that is true just when `a` and `b` are.
    pub fn both(&mut self, a: i32, b: i32) -> Result<i32> {
        Ok(-self.any(&[-a, -b])?)
    }

    /// A literal that is true just when an odd number of a few `literals` are.
    pub fn parity(&mut self, literals: &[i32]) -> Result<i32> {
        let parity = self.fresh()?;
        self.short_xor(&[literals, &[parity]].concat(), false)?;
        Ok(parity)
    }

    /// The number of true `literals` is odd, or even.
    pub fn xor(&mut self, literals: &[i32], odd: bool) -> Result<()> {
        let mut left = VecDeque::from(literals.to_vec());
        while left.len() > MOST_IN_PARITY {
            let piece = left.drain(..MOST_IN_PARITY - 1).collect_vec();
            left.push_back(self.parity(&piece)?);
        }
        self.short_xor(left.make_contiguous(), odd)
    }

    /// Forbids each assignment of the wrong parity.
    fn short_xor(&mut self, literals: &[i32], odd: bool) -> Result<()> {
        let assignments = 0u32..1 << literals.len();
        for wrong in assignments.filter(|ones| (ones.count_ones() % 2 == 1) != odd) {
            let differs = |(at, &literal): (usize, &i32)| match wrong >> at & 1 {
                1 => -literal,
                _ => literal,
            };
            self.clause(literals.iter().enumerate().map(differs))?;
        }
        Ok(())
    }
}

/// False only if no literal is in `clause` twice.
fn may_repeat(clause: &[i32]) -> bool {
    match clause.len() {
        ..=MOST_COMPARED => (1..clause.len()).any(|at| clause[..at].contains(&clause[at])),
        _ => !clause.is_sorted_by(|a, b| a.abs() < b.abs()),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::literal_of;

    const VARIABLES: u32 = 7;

    /// Literals that may repeat, and contradict each other.
    pub fn literals() -> impl Strategy<Value = Vec<i32>> {
        let signed = |(variable, sign)| literal_of(variable) * if sign { 1 } else { -1 };
        prop::collection::vec((0..VARIABLES, any::<bool>()).prop_map(signed), 0..12)
    }

    /// Asserts that `write` allows each assignment once if `allows` its number of true
    /// `literals`, and else never.
    pub fn assert_allows(
        literals: &[i32],
        allows: impl Fn(usize) -> bool,
        write: impl FnOnce(&mut ClauseWriter<'_>) -> Result<()>,
    ) {
        let control = Control::for_tests();
        let mut writer = ClauseWriter::new(VARIABLES as usize, &control);
        write(&mut writer).unwrap();
        let wanted = (0..VARIABLES).powerset().filter(|ones| {
            let is_true = |l: &&i32| ones.contains(&(l.unsigned_abs() - 1)) == (**l > 0);
            allows(literals.iter().filter(is_true).count())
        });
        assert_eq!(writer.finish().all_answers(), wanted.sorted().collect_vec());
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(200))]

        #[test]
        fn xor_keeps_the_count(literals in literals(), odd: bool) {
            assert_allows(&literals, |ones| (ones % 2 == 1) == odd, |w| w.xor(&literals, odd));
        }
    }

    #[test]
    fn repeats_and_constants_are_left_out() -> Result<()> {
        let control = Control::for_tests();
        let mut writer = ClauseWriter::new(99, &control);
        let truth = writer.constant(true)?;
        writer.clause([2, -truth, -1, 2])?;
        writer.clause([3, truth])?;
        writer.clause((1..=99).chain([7]))?;
        let (cnf, long) = (writer.finish(), (1..=99).collect_vec());
        assert_eq!(cnf.clauses().collect_vec(), [&[truth][..], &[2, -1], &long]);
        Ok(())
    }

    #[test]
    fn a_helper_past_the_highest_literal_is_refused() {
        let control = Control::for_tests();
        let mut writer = ClauseWriter::new(i32::MAX as usize, &control);
        assert!(writer.fresh().unwrap_err().to_string().contains("limit"));
    }
}
