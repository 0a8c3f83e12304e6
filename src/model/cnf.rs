//! Clauses in conjunctive normal form.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::constraints::LazyCuts;
use super::{Feature, Lists, Objective, Query};
use crate::control::Control;
use crate::error::Stop;

/// A weight above zero, and the literal that adds it to a sum.
pub(crate) type Rung = (i128, i32);

/// Given the value of each variable, returns clauses that it breaks; none means a solution.
pub(crate) type LazyClauses = Box<dyn Fn(&[bool]) -> Vec<Vec<i32>> + Send + Sync>;

/// Clauses, each of which needs a true literal.
///
/// Variables are numbered from 0. As in DIMACS, the literal `v + 1` says that variable `v` is
/// true, and its negative that it is false. An answer is the true
/// [original](Cnf::originals) variables, in ascending order.
#[derive(Default)]
pub struct Cnf {
    pub(crate) variables: usize,
    /// The variables below this tell solutions apart and make up an answer; the rest are helpers.
    pub(crate) originals: usize,
    pub(crate) clauses: Lists<i32>,
    /// Over the original variables.
    pub(crate) objective: Objective,
    /// Ladders of original variables, no two with the same one.
    pub(crate) costs: Lists<Rung>,
    pub(crate) base_cost: i128,
    /// The variables that tell solutions apart, if those are not all the original ones.
    pub(crate) shown: Option<usize>,
    pub(crate) lazy: Option<LazyClauses>,
    /// The constraints that the lazy clauses come from, against which their reasons are checked.
    pub(crate) cuts: Arc<LazyCuts>,
    /// A promise that no answer is part of another, so that its true variables alone identify it.
    pub(crate) is_antichain: bool,
}

/// The literal which says that `variable` is true.
pub(crate) fn literal_of(variable: u32) -> i32 {
    variable as i32 + 1
}

/// The variable that `literal` speaks of.
pub(crate) fn variable_of(literal: i32) -> usize {
    literal.unsigned_abs() as usize - 1
}

/// Whether `literal` is true, given the value of each variable.
pub(crate) fn holds(literal: i32, values: &[bool]) -> bool {
    values[variable_of(literal)] == (literal > 0)
}

impl Cnf {
    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The variables below this number are *original*: they tell solutions apart, and make up an
    /// answer. The rest are helpers, so assignments that differ only there are one solution.
    pub fn originals(&self) -> usize {
        self.originals
    }

    /// How many of the first variables tell solutions apart. They are all the original ones, unless
    /// the model has [`Feature::Projection`]. An answer then still gives a value to each original
    /// variable, and any that fits the shown ones will do.
    pub fn shown(&self) -> usize {
        self.shown.unwrap_or(self.originals)
    }

    /// What is added to the [base cost](Cnf::base_cost) under [`Objective::Cheapest`]: weights above
    /// zero, each paid if the literal beside it is true. Those are of different original variables.
    ///
    /// They come in groups, where the clauses make each literal imply the one before it. The groups
    /// affect only speed.
    pub fn costs(&self) -> impl Iterator<Item = &[(i128, i32)]> {
        self.costs.iter()
    }

    /// What every solution costs beside its [weights](Cnf::costs). It may be negative.
    pub fn base_cost(&self) -> i128 {
        self.base_cost
    }

    /// The base cost and the ladders of either kind of objective.
    pub(crate) fn ladders(&self) -> (i128, Lists<Rung>) {
        let each = (0..self.originals as u32).map(|one| [(1, literal_of(one))]);
        match self.objective {
            Objective::Fewest => (0, each.collect()),
            _ => (self.base_cost, self.costs.clone()),
        }
    }

    /// Asks for the least sum of the weights of the true variables, of which none is listed twice.
    pub(crate) fn weigh(&mut self, weights: impl IntoIterator<Item = (u32, i128)>) {
        self.objective = Objective::Cheapest;
        for (variable, weight) in weights.into_iter().filter(|own| own.1 != 0) {
            self.base_cost += weight.min(0);
            let paid = literal_of(variable) * weight.signum() as i32;
            self.costs.push([(weight.abs(), paid)]);
        }
    }

    /// Makes the lazy clauses those of `cuts`.
    pub(crate) fn set_cuts(&mut self, cuts: Arc<LazyCuts>) {
        self.cuts = cuts.clone();
        if !cuts.is_empty() {
            self.lazy = Some(Box::new(move |values| cuts.broken(values)));
        }
    }

    /// The same variables and clauses, and nothing else.
    pub(crate) fn without_objective(&self, control: &Control) -> Result<Self, Stop> {
        control.reserve(4 * (self.clauses.entries().len() + self.clauses.len()))?;
        let mut copy = Cnf {
            variables: self.variables,
            originals: self.originals,
            clauses: self.clauses.clone(),
            ..Cnf::default()
        };
        copy.set_cuts(self.cuts.clone());
        Ok(copy)
    }

    pub(super) fn cost_of(&self, answer: &[u32]) -> i128 {
        let ones = FxHashSet::from_iter(answer.iter().map(|&variable| literal_of(variable)));
        let is_paid = |rung: &&Rung| ones.contains(&rung.1.abs()) == (rung.1 > 0);
        let paid = self.costs.entries().iter().filter(is_paid);
        self.base_cost + paid.map(|rung| rung.0).sum::<i128>()
    }

    /// Whether there are *lazy* clauses beside [`Cnf::clauses`], too many to write down. They may
    /// speak of any variable, even of one that no other clause mentions.
    pub fn has_lazy_clauses(&self) -> bool {
        self.lazy.is_some()
    }

    /// Lazy clauses that `values` breaks. It has a value for each variable, and must satisfy
    /// [`Cnf::clauses`]. If none is returned, it is a solution. Any that are returned hold in
    /// every solution.
    pub fn broken_lazy_clauses(&self, values: &[bool]) -> Vec<Vec<i32>> {
        self.lazy
            .as_ref()
            .map_or_else(Vec::new, |lazy| lazy(values))
    }

    /// Whether the answers are promised to be an antichain: none is part of another. A blocking
    /// clause then needs only an answer's true variables. It affects only speed.
    pub fn is_antichain(&self) -> bool {
        self.is_antichain
    }

    /// Each clause's literals.
    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        self.clauses.iter()
    }

    /// Whether so few variables are shown that each of their assignments can be visited.
    pub(crate) fn shows_few(&self) -> bool {
        self.shown.is_some_and(|shown| shown <= 20)
    }

    /// Writes the clauses in the DIMACS format, which has no place for an objective.
    pub(crate) fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        debug_assert!(self.lazy.is_none(), "lazy clauses cannot be written");
        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "p cnf {} {}", self.variables, self.clauses.len())?;
        if let Some(shown) = self.shown {
            out.write_all(b"c p show ")?;
            (1..=shown).try_for_each(|variable| write!(out, "{variable} "))?;
            out.write_all(b"0\n")?;
        }
        for clause in self.clauses() {
            for literal in clause {
                write!(out, "{literal} ")?;
            }
            out.write_all(b"0\n")?;
        }
        out.flush()
    }

    pub(super) fn features(&self, query: Query) -> Vec<Feature> {
        let helpers = (self.originals < self.variables).then_some(Feature::HelperVariables);
        let lazy = self.lazy.as_ref().map(|_| Feature::LazyClauses);
        let is_projected = self.shown.is_some() && query != Query::Best;
        let projection = is_projected.then_some(Feature::Projection);
        helpers.into_iter().chain(lazy).chain(projection).collect()
    }
}

#[cfg(test)]
impl Cnf {
    /// The answer of each satisfying assignment, in sorted order, found by plain backtracking.
    /// An answer repeats if it leaves a helper variable free.
    pub(crate) fn all_answers(&self) -> Vec<Vec<u32>> {
        let mut answers = Vec::new();
        let mut open = vec![vec![None; self.variables]];
        while let Some(mut values) = open.pop() {
            if !self.propagate(&mut values) {
                continue;
            }
            if let Some(free) = values.iter().position(Option::is_none) {
                for value in [false, true] {
                    values[free] = Some(value);
                    open.push(values.clone());
                }
                continue;
            }
            let values: Vec<bool> = values.into_iter().flatten().collect();
            if self.broken_lazy_clauses(&values).is_empty() {
                let originals = 0..self.originals as u32;
                answers.push(originals.filter(|&v| values[v as usize]).collect());
            }
        }
        answers.sort();
        answers
    }

    /// Sets the values that clauses force; false if one is broken.
    fn propagate(&self, values: &mut [Option<bool>]) -> bool {
        loop {
            let mut is_settled = true;
            for clause in self.clauses() {
                let is_possible = |&&l: &&i32| values[variable_of(l)] != Some(l < 0);
                let mut possible = clause.iter().filter(is_possible);
                match (possible.next(), possible.next()) {
                    (None, _) => return false,
                    (Some(&only), None) => {
                        is_settled &= values[variable_of(only)].replace(only > 0).is_some();
                    }
                    _ => {}
                }
            }
            if is_settled {
                return true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dimacs_names_the_shown_variables() {
        let cnf = Cnf {
            variables: 3,
            shown: Some(2),
            ..Cnf::default()
        };
        let mut text = Vec::new();
        cnf.write_dimacs(&mut text).unwrap();
        assert_eq!(text, b"p cnf 3 0\nc p show 1 2 0\n");
    }

    #[test]
    fn dimacs_has_a_header_and_keeps_an_empty_clause() {
        let cnf = Cnf {
            variables: 3,
            clauses: [vec![1, -2], vec![]].into_iter().collect(),
            ..Cnf::default()
        };
        let mut text = Vec::new();
        cnf.write_dimacs(&mut text).unwrap();
        assert_eq!(text, b"p cnf 3 2\n1 -2 0\n0\n");
    }
}
