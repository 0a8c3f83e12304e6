//! No assignment, by a refutation in the LRAT format.
//!
//! The clauses are numbered from 1. A *lemma* is a new clause with a number of its own and *hints*:
//! if all its literals are false, each clause that they name leaves one literal to be true, until
//! one leaves none. The last lemma is empty.
//!
//! A lemma may also *define* the next unused variable `x` as a conjunction. It is `x ¬a ¬b …`, and
//! those that follow it at once may be `¬x a`, `¬x b` and so on. Any solution stays one if `x` is
//! given the value of the conjunction. These are the only RAT steps that are checked.

use rustc_hash::FxHashMap;

use super::cores::Cores;
use super::lazy_clauses::{separator, subtour};
use super::reader::narrow;
use super::{Checked, Flaw, Reader};
use crate::control::Control;
use crate::error::Error;
use crate::model::Cnf;

/// The reasons for a clause that is no lemma. Each has a line that starts with its word.
#[derive(Clone, Copy)]
pub(crate) enum Premise {
    Subtour,
    Separator,
    Given,
    Costly,
    Guard,
}

impl Premise {
    pub const WORDS: [&str; 5] = ["subtour", "separator", "given", "costly", "guard"];
}

struct Formula<'a> {
    cnf: &'a Cnf,
    added: FxHashMap<i64, Box<[i32]>>,
    /// For each variable from 1, the sign of its true literal or 0, and those that are not 0.
    signs: Vec<i8>,
    assigned: Vec<usize>,
    /// The lemma that has defined the highest variable, until one that is no part of that comes.
    definition: Vec<i32>,
}

/// With `cores`, only the solutions that are cheaper than the best are ruled out.
pub(crate) fn check(
    cnf: &Cnf,
    mut cores: Option<Cores>,
    reader: &mut Reader<'_>,
    control: &Control,
) -> Checked {
    let variables = cores.as_ref().map_or(cnf.variables, |own| own.variables);
    let mut formula = Formula {
        cnf,
        added: FxHashMap::default(),
        signs: control.filled(0, variables + 1)?,
        assigned: Vec::new(),
        definition: Vec::new(),
    };
    loop {
        reader.begin_step();
        if let Some(numbers) = reader.take::<i64>("")? {
            if formula.add_lemma(&numbers, control)? {
                return Ok(());
            }
        } else if let Some(numbers) = reader.take::<i64>("d")? {
            // The first number is that of the last lemma.
            (numbers.iter().skip(1)).for_each(|number| _ = formula.added.remove(number));
        } else {
            let (number, reason) = reader.numbers().split_first().unwrap_or((&0, &[]));
            let vertices = || {
                reason
                    .iter()
                    .map(|&own| narrow(own))
                    .collect::<Checked<Vec<u32>>>()
            };
            let clause = match (reader.words(), &mut cores, reason) {
                (Some("subtour"), ..) => subtour(cnf, &vertices()?, control)?,
                (Some("separator"), ..) => separator(cnf, &vertices()?, control)?,
                (Some("core"), Some(cores), &[lemma, weight]) => {
                    let clause = formula.clause(narrow(lemma)?)?;
                    cores.pay(clause, weight).map(|()| clause.to_vec())?
                }
                (Some(word), Some(cores), _) if Premise::WORDS.contains(&word) => {
                    cores.clause(word, reason)?
                }
                _ => return Err(Flaw::False("the lemmas end before the empty clause".into())),
            };
            formula.add(narrow(*number)?, clause)?;
            reader.advance()?;
        }
    }
}

impl Formula<'_> {
    fn clause(&self, number: i64) -> Checked<&[i32]> {
        if let Some(clause) = self.added.get(&number) {
            return Ok(clause);
        }
        let is_given = (1..=self.cnf.clauses.len() as i64).contains(&number);
        ensure!(is_given, "there is no clause {number}");
        Ok(&self.cnf.clauses[number as usize - 1])
    }

    fn add(&mut self, number: i64, clause: Vec<i32>) -> Checked {
        let is_new = number > self.cnf.clauses.len() as i64
            && self.added.insert(number, clause.into()).is_none();
        ensure!(is_new, "the number {number} is not free for a new clause");
        Ok(())
    }

    /// Takes a number, literals, 0, hints and 0. Returns whether the lemma is empty.
    fn add_lemma(&mut self, line: &[i64], control: &Control) -> Checked<bool> {
        let parts = Vec::from_iter(line.split(|&number| number == 0));
        let [[number, literals @ ..], hints, []] = parts[..] else {
            return Err(Flaw::False(
                "a lemma is a number, literals, 0, hints and 0".into(),
            ));
        };
        let unused = self.signs.len() as i64;
        let is_definition = literals.first() == Some(&unused);
        let mut lemma: Vec<i32> = Vec::with_capacity(literals.len());
        for &literal in literals {
            let is_known =
                literal.unsigned_abs() < unused as u64 || is_definition && lemma.is_empty();
            ensure!(is_known, "there is no literal {literal}");
            lemma.push(narrow(literal.into())?);
        }
        if is_definition {
            self.signs.push(0);
            self.definition.clone_from(&lemma);
            self.definition[1..].sort_unstable();
            return self.add(*number, lemma).map(|()| false);
        }
        if let ([defined, negated_inputs @ ..], &[first, input]) =
            (&self.definition[..], &lemma[..])
            && first == -defined
            && negated_inputs.binary_search(&-input).is_ok()
        {
            return self.add(*number, lemma).map(|()| false);
        }
        self.definition.clear();
        if hints.iter().any(|&hint| hint < 0) {
            let cause = "a lemma has negative hints, and of RAT steps only definitions are checked";
            return Err(Error::unsupported(cause).into());
        }
        let follows = self.leads_to_conflict(&lemma, hints, control)?;
        ensure!(follows, "lemma {number} does not follow from its hints");
        self.assigned
            .drain(..)
            .for_each(|variable| self.signs[variable] = 0);
        self.add(*number, lemma).map(|()| literals.is_empty())
    }

    fn leads_to_conflict(
        &mut self,
        lemma: &[i32],
        hints: &[i64],
        control: &Control,
    ) -> Checked<bool> {
        let mut ticker = control.ticker();
        if lemma.iter().any(|&literal| !self.make_true(-literal)) {
            return Ok(true);
        }
        for &hint in hints {
            let clause = self.clause(hint)?;
            ticker.tick_by(clause.len() as u64 / 16)?;
            let mut open = clause.iter().filter(|&&literal| !self.is_false(literal));
            match open.next() {
                None => return Ok(true),
                Some(&unit) if open.all(|&other| other == unit) => self.make_true(unit),
                Some(_) => return Ok(false),
            };
        }
        Ok(false)
    }

    fn is_false(&self, literal: i32) -> bool {
        self.signs[literal.unsigned_abs() as usize] == -literal.signum() as i8
    }

    /// Returns whether it could be.
    fn make_true(&mut self, literal: i32) -> bool {
        let (variable, was_false) = (literal.unsigned_abs() as usize, self.is_false(literal));
        self.signs[variable] = literal.signum() as i8;
        self.assigned.push(variable);
        !was_false
    }
}
