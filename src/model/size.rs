//! How large a model is.

use super::Model;

impl Model {
    /// The size in one number, which takes no time to find: the items in all options, the terms,
    /// the literals, the edge ends, the words of a state, the variables and constraints, or the
    /// operators.
    pub fn entries(&self) -> usize {
        match self {
            Model::ExactCover(cover) => cover.options.entries().len(),
            Model::Gf2(system) => system.equations.entries().len(),
            Model::Cnf(cnf) => cnf.clauses.entries().len(),
            Model::Graph(graph) => graph.neighbours.entries().len(),
            Model::Space(space) => space.start.len(),
            Model::Constraints(integers) => integers.domains.len() + integers.constraints.len(),
            Model::Task(task) => task.operators.len(),
        }
    }

    /// The size in the model's own terms, as `--stats` gives it.
    pub(crate) fn dimensions(&self) -> Vec<(&'static str, usize)> {
        let entries = self.entries();
        match self {
            Model::ExactCover(cover) => vec![
                ("items", cover.items),
                ("options", cover.options.len()),
                ("entries", entries),
            ],
            Model::Gf2(system) => vec![
                ("variables", system.variables),
                ("equations", system.equations.len()),
                ("terms", entries),
            ],
            Model::Cnf(cnf) => vec![
                ("variables", cnf.variables),
                ("clauses", cnf.clauses.len()),
                ("literals", entries),
            ],
            Model::Graph(graph) => {
                let ends = if graph.directed { 1 } else { 2 };
                let edges = entries.div_ceil(ends);
                vec![("vertices", graph.vertices()), ("edges", edges)]
            }
            Model::Task(task) => vec![("variables", task.sizes.len()), ("operators", entries)],
            Model::Space(_) => vec![("state_words", entries)],
            Model::Constraints(integers) => vec![
                ("variables", integers.domains.len()),
                ("constraints", integers.constraints.len()),
            ],
        }
    }
}
