//! Paths and colourings in a graph of named vertices, as a puzzle of their own.

mod colouring;
mod name;
mod parse;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::no_tour::Wording;
use super::common::spelling::{differing_in_case, refuse_lookalikes};
use crate::control::Control;
use crate::encode::{Encoding, States, Tour};
use crate::error::{Error, Result};
use crate::model::Witness;
use crate::puzzle::{Format, Puzzle, Score};
use crate::show::Text;
use crate::show::words::escaped;
use name::{Edge, Name};

/// Find a shortest path in a graph, a path or cycle that visits every vertex once, or a colouring.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Graph {
    /// Pairs of names. The vertices are the names that they use.
    edges: Vec<Edge>,
    /// Further vertices, which need have no edge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vertices: Vec<Name>,
    /// Whether an edge leads only from its first name to its second.
    #[serde(default)]
    directed: bool,
    /// What to find.
    goal: Goal,
    /// The first vertex. A shortest path needs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<Name>,
    /// The last vertex. A shortest path needs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    to: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Goal {
    /// The fewest edges between `from` and `to`.
    ShortestPath,
    /// A path that visits every vertex once.
    HamiltonianPath,
    /// The same, with an edge from its last vertex back to its first.
    HamiltonianCycle,
    /// The fewest colours such that no edge joins two vertices of one colour.
    Colouring,
}

/// A solution: the `path` of vertices or, for a colouring, their `colours`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// The vertices in order.
    Path(Vec<Name>),
    /// A number from 0 for each vertex.
    Colours(IndexMap<String, u32>),
}

fn quoted(name: &str) -> String {
    format!("`{}`", escaped(name))
}

impl Graph {
    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let ends = self.edges.iter().flat_map(|Edge(ends)| ends);
        ends.chain(&self.vertices).map(|name| &**name)
    }

    fn shortest_path<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Answer>> {
        let mut ticker = control.ticker();
        let mut next = IndexMap::<&str, Vec<u32>, FxBuildHasher>::default();
        for Edge(edge) in &self.edges {
            ticker.tick()?;
            let [from, to] = edge.each_ref().map(|name| {
                let entry = next.entry(name);
                let vertex = entry.index();
                entry.or_default();
                vertex
            });
            next[from].push(to as u32);
            if !self.directed {
                next[to].push(from as u32);
            }
        }
        for name in &self.vertices {
            next.entry(name).or_default();
        }
        let vertex = |end: &Option<Name>| Some(next.get_index_of(end.as_deref()?)? as u32);
        let ends = vertex(&self.from).zip(vertex(&self.to));
        let (from, to) = ends.ok_or_else(|| Error::internal("the ends were not validated"))?;
        let (names, next): (Vec<_>, Vec<_>) = next.into_iter().unzip();
        let mut states = States::new(
            from,
            move |&vertex| vertex == to,
            move |&vertex, moves| {
                for &step in &next[vertex as usize] {
                    moves.add(step, step);
                }
            },
        );
        let [start, goal] = [from, to].map(|end| quoted(names[end as usize]));
        states.explain(move |_| Some(format!("no edges lead from {start} to {goal}")));
        states.decode(move |steps| {
            let vertices = [from].into_iter().chain(steps);
            Answer::Path(vertices.map(|at| Name(names[at as usize].into())).collect())
        })
    }

    fn tour<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Answer>> {
        let mut tour = Tour::new(control);
        for Edge([from, to]) in &self.edges {
            tour.edge(from, to)?;
        }
        tour.vertices(&self.vertices)?;
        if self.directed {
            tour.directed();
        }
        if self.goal == Goal::HamiltonianCycle {
            tour.closed();
        }
        self.from.iter().try_for_each(|from| tour.first(from))?;
        self.to.iter().try_for_each(|to| tour.last(to))?;
        tour.explain(|witness| {
            let wording = Wording {
                vertex: ["vertex", "vertices"],
                step: "edge",
                name: &|name: &&Name| quoted(name),
                closed: self.goal == Goal::HamiltonianCycle,
                first: self.from.as_ref(),
                last: self.to.as_ref(),
            };
            let reason = wording.reason(&witness, ["red", "blue"]);
            Some(match witness {
                Witness::Sides { larger, .. } => format!(
                    "the vertices can be coloured, with {} red, so that {reason}",
                    quoted(larger[0])
                ),
                _ => reason,
            })
        });
        let encoding = tour.decode(|path| Answer::Path(path.into_iter().cloned().collect()));
        Ok(encoding?.labelled(self.names().unique().map(Into::into)))
    }
}

impl Puzzle for Graph {
    const NAME: &'static str = "graph";
    const EXAMPLE: &'static str = include_str!("../../../models/graph.json");
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "shortest-path",
        include_str!("../../../models/shortest-path.json"),
    )];
    const FORMATS: &'static [Format<Self>] = &[parse::HCP, parse::EDGES];
    type Solution = Answer;

    fn validate(&self) -> Result<()> {
        if self.names().next().is_none() {
            return Err(Error::input("a graph needs at least one edge").in_field("edges"));
        }
        Error::all(
            [("from", &self.from), ("to", &self.to)]
                .into_iter()
                .filter_map(|(field, end)| {
                    let error = match end {
                        None if self.goal == Goal::ShortestPath => {
                            Error::input("a shortest path needs both `from` and `to`")
                        }
                        Some(_) if self.goal == Goal::Colouring => {
                            Error::input("a colouring has no ends")
                        }
                        Some(name) if !self.names().contains(&**name) => {
                            Error::input(format!("no edge has the vertex {}", quoted(name)))
                                .suggesting(name, self.names())
                        }
                        _ => return None,
                    };
                    Some(error.in_field(field))
                }),
        )
    }

    fn doubt(&self) -> Result<()> {
        refuse_lookalikes(&mut self.names()).map_err(|error| error.in_field("edges"))
    }

    fn warnings(&self) -> Vec<String> {
        differing_in_case(&mut self.names())
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Answer>> {
        match self.goal {
            Goal::ShortestPath => self.shortest_path(control),
            Goal::Colouring => colouring::encode(self, control),
            _ => self.tour(control),
        }
    }

    fn check(&self, answer: &Answer) -> Result<(), String> {
        let path = match (answer, self.goal == Goal::Colouring) {
            (Answer::Path(path), false) => path,
            (Answer::Colours(colours), true) => return colouring::check(self, colours),
            _ => return Err("the answer is one to another goal".into()),
        };
        let (first, last) = path.first().zip(path.last()).ok_or("the path is empty")?;
        for (verb, wanted, found) in [("begins", &self.from, first), ("ends", &self.to, last)] {
            if let Some(wanted) = wanted.as_ref().filter(|&wanted| wanted != found) {
                let (found, wanted) = (quoted(found), quoted(wanted));
                return Err(format!("the path {verb} at {found}, not at {wanted}"));
            }
        }
        let edges: FxHashSet<_> = self.edges.iter().map(|Edge([a, b])| (a, b)).collect();
        let is_edge = |a, b| edges.contains(&(a, b)) || (!self.directed && edges.contains(&(b, a)));
        let back = (self.goal == Goal::HamiltonianCycle).then_some(first);
        let mut steps = path.iter().chain(back).tuple_windows();
        if let Some((a, b)) = steps.find(|&(a, b)| !is_edge(a, b)) {
            return Err(format!("no edge leads from {} to {}", quoted(a), quoted(b)));
        }
        if self.goal == Goal::ShortestPath {
            return Ok(());
        }
        let mut seen = FxHashSet::default();
        if let Some(again) = path.iter().find(|name| !seen.insert(&***name)) {
            return Err(format!("{} is visited twice", quoted(again)));
        }
        match self.names().find(|name| !seen.contains(name)) {
            Some(missed) => Err(format!("{} is never visited", quoted(missed))),
            None => Ok(()),
        }
    }

    fn cost(&self, answer: &Answer) -> Option<impl Into<Score>> {
        match answer {
            Answer::Path(path) => (self.goal == Goal::ShortestPath).then(|| path.len() - 1),
            Answer::Colours(colours) => Some(colours.values().unique().count()),
        }
    }

    fn render(&self, answer: &Answer) -> Text {
        let path = match answer {
            Answer::Path(path) => path,
            Answer::Colours(colours) => return colouring::text(colours),
        };
        let back = path.first().filter(|_| self.goal == Goal::HamiltonianCycle);
        let mut names = path.iter().chain(back).map(|name| escaped(name));
        Text::from(names.join(" -> ") + "\n")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn triangle_with_tail(goal: &str, from: &str) -> Graph {
        let edges = [["a", "b"], ["b", "c"], ["c", "a"], ["c", "tail"]];
        let fields = json!({"edges": edges, "directed": true, "goal": goal, "from": from});
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn wrong_answers_are_named() {
        for (goal, path, fault) in [
            ("hamiltonian-path", "a b c tail", None),
            ("hamiltonian-path", "", Some("empty")),
            ("hamiltonian-path", "b c a", Some("begins at `b`")),
            ("hamiltonian-path", "a c", Some("from `a` to `c`")),
            ("hamiltonian-path", "a b c a", Some("twice")),
            ("hamiltonian-path", "a b c", Some("`tail` is never")),
            ("hamiltonian-cycle", "a b c tail", Some("`tail` to `a`")),
        ] {
            let path = path
                .split_whitespace()
                .map(|name| Name(name.into()))
                .collect();
            match (
                triangle_with_tail(goal, "a").check(&Answer::Path(path)),
                fault,
            ) {
                (Ok(()), None) => {}
                (Err(said), Some(fault)) if said.contains(fault) => {}
                other => panic!("{other:?}"),
            }
        }
    }

    #[test]
    fn a_number_is_a_name_and_a_weight_is_refused() {
        let read = |edges| {
            serde_json::from_value::<Graph>(json!({"edges": edges, "goal": "hamiltonian-path"}))
        };
        assert_eq!(
            read(json!([[1, "1"], [-2, "b"]]))
                .unwrap()
                .names()
                .join(" "),
            "1 1 -2 b"
        );
        assert!(
            read(json!([["a", "b", 3]]))
                .unwrap_err()
                .to_string()
                .contains("weight")
        );
    }

    #[test]
    fn unknown_and_missing_ends_are_refused() {
        let refusal = |goal, from| triangle_with_tail(goal, from).validate().unwrap_err();
        assert_eq!(
            refusal("hamiltonian-path", "tial").help(),
            Some("did you mean `tail`?")
        );
        assert!(refusal("shortest-path", "a").to_string().starts_with("to:"));
    }
}
