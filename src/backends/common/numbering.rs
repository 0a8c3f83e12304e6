//! Numbers the variables densely, as solvers allocate for every number up to the highest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tuning::{MOST_FREE_VARIABLES, SPARSE_VARIABLES};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::{Cnf, literal_of, variable_of};
use crate::show::words::grouped;

/// The model's variables that a solver is told of, in their old order.
pub(crate) struct Numbering {
    /// The model's number for each of the solver's.
    old: Vec<u32>,
    new: NewNumbers,
    originals: usize,
    shown: usize,
}

enum NewNumbers {
    Same,
    Table(Vec<u32>),
    /// For a model with far more variables than literals.
    Map(FxHashMap<u32, u32>),
}

impl Numbering {
    fn new(cnf: &Cnf, old: Vec<u32>, new: NewNumbers) -> Self {
        let originals = old.partition_point(|&variable| (variable as usize) < cnf.originals());
        Numbering {
            shown: old.partition_point(|&variable| (variable as usize) < cnf.shown()),
            old,
            new,
            originals,
        }
    }

    pub fn every_variable(cnf: &Cnf, control: &Control) -> Result<Self, Stop> {
        control.reserve(cnf.variables() * size_of::<u32>())?;
        let old = (0..cnf.variables() as u32).collect();
        Ok(Self::new(cnf, old, NewNumbers::Same))
    }

    pub fn mentioned_variables(cnf: &Cnf, control: &Control) -> Result<Self, Stop> {
        let literals = cnf.clauses.entries();
        let mut ticker = control.ticker();
        if cnf.variables() / SPARSE_VARIABLES > literals.len() {
            let mut mentioned = FxHashSet::default();
            for &literal in literals {
                ticker.tick()?;
                mentioned.insert(variable_of(literal) as u32);
            }
            let mut old = Vec::from_iter(mentioned);
            old.sort_unstable();
            control.reserve(old.len() * 20)?;
            let new = old.iter().copied().zip(0..).collect();
            return Ok(Self::new(cnf, old, NewNumbers::Map(new)));
        }
        let mut table = control.filled(u32::MAX, cnf.variables())?;
        for batch in literals.chunks(1 << 16) {
            control.check()?;
            batch.iter().for_each(|&l| table[variable_of(l)] = 0);
        }
        let mut old = Vec::new();
        for (variable, new) in (0..).zip(&mut table).filter(|(_, new)| **new == 0) {
            *new = old.len() as u32;
            old.push(variable);
        }
        Ok(Self::new(cnf, old, NewNumbers::Table(table)))
    }

    pub fn variables(&self) -> usize {
        self.old.len()
    }

    /// The solver's variables below this are original ones.
    pub fn originals(&self) -> usize {
        self.originals
    }

    /// The solver's variables below this tell solutions apart.
    pub fn shown(&self) -> usize {
        self.shown
    }

    /// The solver's literal for one of the model's.
    pub fn literal(&self, literal: i32) -> i32 {
        let new = match &self.new {
            NewNumbers::Same => return literal,
            NewNumbers::Table(table) => table[variable_of(literal)],
            NewNumbers::Map(map) => map[&(variable_of(literal) as u32)],
        };
        literal_of(new) * literal.signum()
    }

    /// The model's number for one of the solver's variables.
    pub fn old(&self, variable: usize) -> u32 {
        self.old[variable]
    }

    /// The model's answer for the solver's values. Variables that were left out are false.
    pub fn answer(&self, values: &[bool]) -> Vec<u32> {
        let originals = self.old[..self.originals].iter().zip(values);
        let ones = originals.filter(|&(_, &value)| value);
        ones.map(|(&variable, _)| variable).collect()
    }

    /// How many shown variables were left out. It is an error if a count would be too large.
    pub fn free_variables(&self, cnf: &Cnf) -> Result<usize> {
        let free = cnf.shown() - self.shown;
        if free > MOST_FREE_VARIABLES {
            return Err(Error::input(format!(
                "the count is too large to print: {} variables are in no clause and each doubles \
                 it, and the limit is {}",
                grouped(free),
                grouped(MOST_FREE_VARIABLES)
            )));
        }
        Ok(free)
    }

    /// The shown variables that were left out, in ascending order.
    pub fn left_out(&self, cnf: &Cnf) -> impl Iterator<Item = u32> {
        let mut kept = self.old.iter().peekable();
        (0..cnf.shown() as u32).filter(move |variable| kept.next_if_eq(&variable).is_none())
    }
}
