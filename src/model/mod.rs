//! The common models: data, and no solving. A [`Backend`](crate::Backend) reads these; a puzzle
//! builds them through [`encode`](crate::encode).
//!
//! An answer to any model is a list of numbers, whose meaning each model's page gives. All that
//! the built-in backends read of a model can be read through its public methods.

mod arcs;
mod cnf;
pub mod constraints;
mod count;
mod exact_cover;
mod gf2;
mod graph;
pub(crate) mod incremental;
mod lists;
mod query;
mod size;
#[cfg(test)]
mod small_covers;
mod space;
mod symmetry;
pub mod task;
mod witness;

use std::fmt;

use crate::error::{Error, Result};
pub(crate) use arcs::Arcs;
pub use cnf::Cnf;
pub(crate) use cnf::holds;
pub(crate) use cnf::{Rung, literal_of, variable_of};
pub use constraints::Constraints;
pub use count::Count;
pub use exact_cover::ExactCover;
pub(crate) use exact_cover::{Bounds, Use};
pub use gf2::Gf2;
pub use graph::Graph;
pub(crate) use lists::Lists;
pub use query::{Feature, Objective, Query, Shard};
#[cfg(test)]
pub(crate) use small_covers::small_covers;
pub(crate) use space::{Rules, Sequels};
pub use space::{Space, Successors};
pub use symmetry::Symmetry;
pub use task::Task;
pub use witness::Witness;

/// The most cells that a board may have.
const MOST_CELLS: u64 = 1 << 24;
/// The most entries (items in options, terms in equations, literals, edge ends) of a model.
const MOST_ENTRIES: u64 = 1 << 28;

/// The number of cells of a board, which must be from 1 to 16,777,216. The error for a side of
/// zero names the field `rows` or `cols`.
pub fn board_cells(rows: u64, cols: u64) -> Result<usize> {
    if let Some((_, name)) = [(rows, "rows"), (cols, "cols")]
        .iter()
        .find(|side| side.0 == 0)
    {
        return Err(Error::input("a board needs at least one cell").in_field(*name));
    }
    match rows.checked_mul(cols) {
        Some(cells) if cells <= MOST_CELLS => Ok(cells as usize),
        _ => Err(Error::input(format!(
            "a board of {rows} × {cols} is past the limit of 16,777,216 cells"
        ))),
    }
}

/// Refuses a model of more than 268,435,456 entries. The builders do so as they go; an encoder
/// that can tell its size beforehand calls this to be refused at once.
pub fn limit_entries(entries: u64) -> Result<()> {
    if entries > MOST_ENTRIES {
        return Err(Error::input(
            "the model is past the limit of 268,435,456 entries",
        ));
    }
    Ok(())
}

/// A puzzle in the terms that backends solve.
#[non_exhaustive]
pub enum Model {
    /// Options that cover items.
    ExactCover(ExactCover),
    /// Linear equations modulo 2.
    Gf2(Gf2),
    /// Clauses.
    Cnf(Cnf),
    /// A path or cycle through every vertex of a graph.
    Graph(Graph),
    /// Moves from a start to a goal.
    Space(Space),
    /// Integer variables under constraints.
    Constraints(Constraints),
    /// Operators that change variables, from a start to a goal.
    Task(Task),
}

/// The kinds of [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// [`ExactCover`].
    ExactCover,
    /// [`Gf2`].
    Gf2,
    /// [`Cnf`].
    Cnf,
    /// [`Graph`].
    Graph,
    /// [`Space`].
    Space,
    /// [`Constraints`].
    Constraints,
    /// [`Task`].
    Task,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Kind::ExactCover => "exact-cover",
            Kind::Gf2 => "gf2",
            Kind::Cnf => "sat",
            Kind::Graph => "graph",
            Kind::Space => "state-space",
            Kind::Constraints => "constraints",
            Kind::Task => "task",
        })
    }
}

impl Model {
    /// Which kind of model this is.
    pub fn kind(&self) -> Kind {
        match self {
            Model::ExactCover(_) => Kind::ExactCover,
            Model::Gf2(_) => Kind::Gf2,
            Model::Cnf(_) => Kind::Cnf,
            Model::Graph(_) => Kind::Graph,
            Model::Space(_) => Kind::Space,
            Model::Constraints(_) => Kind::Constraints,
            Model::Task(_) => Kind::Task,
        }
    }

    /// Which solution is best.
    pub fn objective(&self) -> Objective {
        match self {
            Model::ExactCover(cover) => cover.objective,
            Model::Gf2(system) => system.objective,
            Model::Cnf(cnf) => cnf.objective,
            Model::Graph(_) => Objective::Any,
            Model::Space(space) => space.objective,
            Model::Constraints(integers) => integers.objective(),
            Model::Task(task) => task.objective,
        }
    }

    /// What is minimised, for a well-formed answer, if the objective is a number.
    pub(crate) fn cost(&self, answer: &[u32]) -> Option<i128> {
        match (self, self.objective()) {
            (Model::Constraints(integers), _) => integers.cost_of(answer),
            (Model::ExactCover(cover), Objective::Cheapest) => Some(cover.cost_of(answer)),
            (Model::Cnf(cnf), Objective::Cheapest) => Some(cnf.cost_of(answer)),
            (Model::Space(space), Objective::Fewest) => Some(space.moves_in(answer).into()),
            (Model::Space(space), Objective::Cheapest) => Some(space.cost_of(answer).into()),
            (Model::Task(task), Objective::Cheapest) => Some(task.cost_of(answer).into()),
            (_, Objective::Fewest) => Some(answer.len() as i128),
            _ => None,
        }
    }

    /// A lower bound on the cost that takes no search, if the objective is a number.
    pub(crate) fn trivial_bound(&self) -> Option<i128> {
        match self {
            Model::Constraints(integers) => integers.trivial_bound(),
            Model::ExactCover(cover) if cover.objective == Objective::Cheapest => {
                Some(cover.trivial_bound())
            }
            Model::Cnf(cnf) if cnf.objective == Objective::Cheapest => Some(cnf.base_cost),
            _ => matches!(self.objective(), Objective::Fewest | Objective::Cheapest).then_some(0),
        }
    }

    /// Whether all the answers that stand for one solution cost the same.
    pub(crate) fn has_one_cost_each(&self) -> bool {
        !matches!(self, Model::Constraints(integers) if integers.has_free_helpers)
    }

    /// A form of a well-formed answer that is the same for all that stand for the same solution.
    pub(crate) fn identity(&self, answer: &[u32]) -> Vec<u32> {
        let mut form = answer.to_vec();
        match self {
            Model::ExactCover(_) | Model::Gf2(_) => form.sort_unstable(),
            Model::Cnf(cnf) => {
                form.retain(|&variable| (variable as usize) < cnf.shown());
                form.sort_unstable();
            }
            Model::Graph(graph) if graph.closed => {
                let least = (0..form.len()).min_by_key(|&at| form[at]);
                form.rotate_left(least.unwrap_or(0));
                if !graph.directed && form.get(1) > form.last() {
                    form[1..].reverse();
                }
            }
            Model::Graph(_) | Model::Space(_) | Model::Task(_) => {}
            Model::Constraints(integers) => form.truncate(2 * integers.originals),
        }
        form
    }

    /// Whether `answer` has numbers in range, so that it is safe to decode.
    pub(crate) fn is_well_formed(&self, answer: &[u32]) -> bool {
        let all_below = |bound: usize| answer.iter().all(|&number| (number as usize) < bound);
        match self {
            Model::ExactCover(cover) => all_below(cover.options.len()),
            Model::Gf2(system) => all_below(system.variables),
            Model::Cnf(cnf) => all_below(cnf.originals),
            Model::Graph(graph) => all_below(graph.vertices()),
            Model::Space(space) => {
                answer.starts_with(&space.start) && answer.len().is_multiple_of(space.start.len())
            }
            Model::Constraints(integers) => integers.is_well_formed(answer),
            Model::Task(task) => all_below(task.operators.len()),
        }
    }

    /// Whether `witness` names only what this model has, so that it is safe to put into words.
    pub(crate) fn is_well_formed_witness(&self, witness: &Witness) -> bool {
        let (keys, equations) = match self {
            Model::ExactCover(cover) => (cover.primary(), 0),
            Model::Gf2(system) => (system.variables, system.equations.len()),
            Model::Graph(graph) => (graph.vertices(), 0),
            // Their witnesses are given no names.
            Model::Cnf(_) | Model::Space(_) | Model::Constraints(_) | Model::Task(_) => {
                return true;
            }
        };
        witness.is_within(keys, equations)
    }

    /// What a backend must handle to answer `query`.
    pub(crate) fn features(&self, query: Query) -> Vec<Feature> {
        let mut features = match self {
            Model::ExactCover(cover) => cover.features(),
            Model::Gf2(_) | Model::Task(_) => Vec::new(),
            Model::Cnf(cnf) => cnf.features(query),
            Model::Graph(graph) => graph.features(),
            Model::Space(space) => space.features(),
            Model::Constraints(integers) => integers.features(),
        };
        features.extend(query.feature());
        features.extend(match (self.objective(), query) {
            (Objective::Fewest, Query::Best) => Some(Feature::Fewest),
            (Objective::Cheapest, Query::Best) => Some(Feature::Cheapest),
            (Objective::FirstInOrder, Query::Best | Query::All) => Some(Feature::FirstInOrder),
            _ => None,
        });
        features
    }
}
