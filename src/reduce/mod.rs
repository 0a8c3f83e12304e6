//! Translations from one kind of model to another, each with its way back.

mod cheaper;
mod constraints_to_cnf;
mod constraints_to_cover;
mod cover_to_cnf;
mod cover_to_constraints;
mod gf2_to_cnf;
mod gf2_to_space;
mod graph_to_cnf;
mod task_to_space;
mod tuning;

use std::convert::identity;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Feature, Kind, Model, Query};
pub(crate) use cheaper::cheaper_than;
pub(crate) use constraints_to_cnf::CONSTRAINTS_TO_CNF;
pub(crate) use constraints_to_cover::CONSTRAINTS_TO_COVER;
pub(crate) use cover_to_cnf::COVER_TO_CNF;
pub(crate) use cover_to_constraints::COVER_TO_CONSTRAINTS;
pub(crate) use gf2_to_cnf::GF2_TO_CNF;
pub(crate) use gf2_to_space::GF2_TO_SPACE;
pub(crate) use graph_to_cnf::GRAPH_TO_CNF;
pub(crate) use task_to_space::TASK_TO_SPACE;

/// A translation that has a solution just when the model has. It keeps no symmetries. A
/// witness of the reduced model stays one of that, and a certificate names the way there.
#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub from: Kind,
    pub to: Kind,
    /// What else it keeps of a model.
    pub preserves: fn(&Model) -> Preserved,
    /// Refuses a model that it cannot translate with [`Error::unsupported`](crate::Error).
    pub apply: fn(&Model, Purpose, &Control) -> Result<Reduced>,
}

/// What a reduction keeps beside the existence of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Preserved {
    /// The solutions one for one, so that they can be listed and counted.
    pub count: bool,
    /// The cost of each solution, with its sign and its constant. A bound on the reduced model
    /// therefore holds for the original as it stands.
    pub cost: bool,
    /// The lexicographic order of the solutions.
    pub order: bool,
}

impl Preserved {
    const ALL: Self = Preserved {
        count: true,
        cost: true,
        order: true,
    };
    const COUNT_AND_COST: Self = Preserved {
        order: false,
        ..Self::ALL
    };
}

impl Reduction {
    /// Refuses a `query` whose answer would be lost in reducing `model`.
    pub fn admit(&self, model: &Model, query: Query) -> Result<()> {
        let kept = (self.preserves)(model);
        let is_lost = |feature: &Feature| match feature {
            Feature::Listing | Feature::Counting | Feature::Shards => !kept.count,
            Feature::Fewest | Feature::Cheapest => !kept.cost,
            Feature::FirstInOrder => !kept.order,
            Feature::Symmetry => true,
            _ => false,
        };
        match model.features(query).into_iter().find(is_lost) {
            Some(feature) => Err(Error::unsupported(format!(
                "the reduction of this {} model to {} does not handle {feature}",
                self.from, self.to
            ))),
            None => Ok(()),
        }
    }
}

/// Who reads the reduced model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A backend, which can be given clauses lazily.
    Solving,
    /// Another program, which gets the whole model in one file.
    Export,
}

/// Turns an answer of the reduced model into one of the original.
pub(crate) type Lift = Box<dyn Fn(&[u32]) -> Vec<u32> + Send + Sync>;

/// Turns the labels of the original's variables into those of the reduced model's first ones.
pub(crate) type Relabel = Box<dyn Fn(Vec<String>) -> Vec<String> + Send + Sync>;

pub(crate) struct Reduced {
    pub model: Model,
    pub lift: Lift,
    /// The other way, for a reduction that keeps costs.
    pub lower: Option<Lift>,
    pub relabel: Relabel,
}

impl Reduced {
    /// A model whose answers are those of the original as they stand.
    fn with_same_answers(model: Model) -> Self {
        let lift = Box::new(<[u32]>::to_vec);
        Reduced {
            model,
            lift,
            lower: Some(Box::new(<[u32]>::to_vec)),
            relabel: Box::new(identity),
        }
    }
}

/// The error for a model of another kind than a reduction starts from.
fn wrong_kind(model: &Model) -> Error {
    Error::internal(format!("a reduction was given a {} model", model.kind()))
}

#[cfg(test)]
impl Reduction {
    /// The lifted answer of each assignment, helpers and all, that satisfies the reduced model,
    /// in sorted order. Asserts that a promise of an antichain is kept.
    fn answers_of_clauses(&self, model: &Model, purpose: Purpose) -> Vec<Vec<u32>> {
        let reduced = (self.apply)(model, purpose, &Control::for_tests()).unwrap();
        let Model::Cnf(cnf) = &reduced.model else {
            unreachable!()
        };
        assert!(purpose == Purpose::Solving || cnf.lazy.is_none());
        let answers = cnf.all_answers();
        for (a, b) in itertools::iproduct!(&answers, &answers).filter(|_| cnf.is_antichain) {
            assert!(a.len() >= b.len() || !a.iter().all(|one| b.contains(one)));
        }
        itertools::sorted(answers.iter().map(|answer| (reduced.lift)(answer))).collect()
    }
}
