//! Integer variables under arithmetic, logical and global constraints.

#[cfg(test)]
mod backtrack;
mod constraint;
mod definition;
mod domain;
mod lazy_cuts;
#[cfg(test)]
pub(crate) mod small;
mod sum;

use super::{Feature, Objective};
pub use constraint::{Automaton, Constraint, Relation, Task};
pub use domain::{Domain, Literal, View};
pub(crate) use lazy_cuts::{LazyCuts, Region};
pub(crate) use sum::Sum;

/// Give each variable a value of its domain, so that every constraint holds.
///
/// Variables are numbered from 0. An answer has the value of each, helpers too, as two numbers:
/// [`Constraints::answer`] makes one. Every value of a [`View`], and every product of a coefficient
/// and a value, fits 64 bits. A sum of such products may not.
#[derive(Clone, Debug, Default, Hash)]
pub struct Constraints {
    pub(crate) domains: Vec<Domain>,
    pub(crate) originals: usize,
    pub(crate) has_free_helpers: bool,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) cost: Option<Cost>,
    pub(crate) branchings: Vec<Branching>,
}

/// A weighted sum that is to be as low as it can be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cost {
    /// Coefficients other than zero, each with its own variable.
    pub terms: Vec<(i64, u32)>,
    /// What is added to them.
    pub constant: i128,
}

/// The author's advice on how to search. It affects only speed, and which solution comes first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Branching {
    /// What to decide, after that of any earlier branching.
    pub views: Vec<View>,
    /// Which of them goes next.
    pub variable_order: VariableOrder,
    /// Which of its values are tried first.
    pub value_order: ValueOrder,
}

/// Which undecided variable goes next. Ties go to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableOrder {
    /// The first.
    Input,
    /// The one with the fewest values left.
    SmallestDomain,
    /// The one with the most values left.
    LargestDomain,
    /// The one with the least value.
    SmallestValue,
    /// The one with the greatest value.
    LargestValue,
    /// The one with the fewest values for the failures that it has had a part in (dom/wdeg).
    WeightedDegree,
}

/// Which values of a variable are tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueOrder {
    /// The least.
    Least,
    /// The greatest.
    Greatest,
    /// The middle one.
    Median,
    /// One that the seed chooses.
    Random,
    /// The lower half.
    LowerHalf,
    /// The upper half.
    UpperHalf,
}

impl Constraints {
    /// The domain of each variable.
    pub fn domains(&self) -> &[Domain] {
        &self.domains
    }

    /// How many of the first variables tell solutions apart. The rest are helpers, whose values
    /// follow from these unless the model has [`Feature::HelperVariables`].
    pub fn originals(&self) -> usize {
        self.originals
    }

    /// What must hold.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// What is to be minimised, if anything. A model that maximises has the negative here.
    pub fn cost(&self) -> Option<&Cost> {
        self.cost.as_ref()
    }

    /// The author's advice on how to search, in order. It need not name every variable.
    pub fn branchings(&self) -> &[Branching] {
        &self.branchings
    }

    /// The answer that gives the variables these `values`.
    pub fn answer(values: impl IntoIterator<Item = i64>) -> Vec<u32> {
        let halves = |value: i64| [value as u32, (value >> 32) as u32];
        values.into_iter().flat_map(halves).collect()
    }

    /// The value that `answer` gives to `variable`.
    pub fn value(answer: &[u32], variable: u32) -> i64 {
        let at = 2 * variable as usize;
        i64::from(answer[at + 1]) << 32 | i64::from(answer[at])
    }

    pub(crate) fn values(answer: &[u32]) -> impl Iterator<Item = i64> {
        (0..answer.len() as u32 / 2).map(|variable| Self::value(answer, variable))
    }

    /// Whether `answer` gives each variable a value of its domain.
    pub(super) fn is_well_formed(&self, answer: &[u32]) -> bool {
        let mut pairs = self.domains.iter().zip(Self::values(answer));
        answer.len() == 2 * self.domains.len()
            && pairs.all(|(domain, value)| domain.contains(value))
    }

    pub(crate) fn cost_of(&self, answer: &[u32]) -> Option<i128> {
        let Cost { terms, constant } = self.cost.as_ref()?;
        let term = |&(coefficient, variable): &(i64, u32)| {
            i128::from(coefficient) * i128::from(Self::value(answer, variable))
        };
        Some(constant + terms.iter().map(term).sum::<i128>())
    }

    pub(super) fn trivial_bound(&self) -> Option<i128> {
        let Cost { terms, constant } = self.cost.as_ref()?;
        let least = |&(coefficient, variable): &(i64, u32)| {
            let domain = &self.domains[variable as usize];
            let end = if coefficient > 0 {
                domain.low()
            } else {
                domain.high()
            };
            i128::from(coefficient) * i128::from(end)
        };
        Some(constant + terms.iter().map(least).sum::<i128>())
    }

    pub(super) fn objective(&self) -> Objective {
        match self.cost {
            Some(_) => Objective::Cheapest,
            None => Objective::Any,
        }
    }

    pub(super) fn features(&self) -> Vec<Feature> {
        Vec::from_iter(self.has_free_helpers.then_some(Feature::HelperVariables))
    }
}
