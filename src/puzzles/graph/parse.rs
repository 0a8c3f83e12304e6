//! Graphs of numbered vertices: TSPLIB's `.hcp` files and DIMACS edge lists.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::name::{Edge, Name};
use super::{Goal, Graph};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::table::sample;
use crate::show::words::{escaped, grouped};

pub(super) const HCP: Format<Graph> = Format::new("hcp", &["hcp"], fits_hcp, read_hcp);
pub(super) const EDGES: Format<Graph> =
    Format::new("edges", &["col", "edge", "edges"], fits_edges, read_edges);

/// Each vertex gets a name, so a header alone must not be able to ask for very many.
const MOST_LONE_VERTICES: usize = 1_000_000;
const SECTION: &str = "EDGE_DATA_SECTION";

/// The edges so far, between vertices from 1 to `count`.
struct Numbered<'a> {
    /// Where the count is stated.
    header: &'a str,
    count: u32,
    edges: Vec<[u32; 2]>,
}

fn number(word: &str, source: &Source<'_>) -> Result<u32> {
    let refusal = |_| {
        source.error(
            word,
            format!(
                "`{:.40}` is no whole number from 0 to {}",
                escaped(word),
                grouped(u32::MAX)
            ),
        )
    };
    word.parse().map_err(refusal)
}

impl<'a> Numbered<'a> {
    fn new(header: &'a str, source: &Source<'_>) -> Result<Self> {
        Ok(Numbered {
            header,
            count: number(header, source)?,
            edges: Vec::new(),
        })
    }

    fn vertex(&self, word: &str, source: &Source<'_>) -> Result<u32> {
        match number(word, source)? {
            vertex if (1..=self.count).contains(&vertex) => Ok(vertex),
            vertex => Err(source.error(
                word,
                format!(
                    "there is no vertex {vertex}: they are numbered from 1 to {}",
                    self.count
                ),
            )),
        }
    }

    /// Adds the edge that is all the `words` of `line`.
    fn edge<'w>(
        &mut self,
        line: &str,
        words: impl Iterator<Item = &'w str>,
        source: &Source<'_>,
    ) -> Result<()> {
        let ends = words
            .collect_array()
            .ok_or_else(|| source.error(line, "an edge is a pair of vertices, with no weight"))?;
        let [from, to] = ends.map(|end| self.vertex(end, source));
        self.edges.push([from?, to?]);
        Ok(())
    }

    fn graph(self, goal: Goal, source: &Source<'_>) -> Result<Graph> {
        let joined: FxHashSet<u32> = self.edges.iter().flatten().copied().collect();
        if self.count as usize - joined.len() > MOST_LONE_VERTICES {
            let cause = format!(
                "the vertices with no edge are past the limit of {}",
                grouped(MOST_LONE_VERTICES)
            );
            return Err(source.error(self.header, cause));
        }
        let name = |vertex: u32| Name(vertex.to_string());
        Ok(Graph {
            edges: self
                .edges
                .into_iter()
                .map(|ends| Edge(ends.map(name)))
                .collect(),
            vertices: (1..=self.count)
                .filter(|vertex| !joined.contains(vertex))
                .map(name)
                .collect(),
            directed: false,
            goal,
            from: None,
            to: None,
        })
    }
}

fn fits_hcp(text: &str) -> bool {
    sample(text)
        .lines()
        .any(|line| line.trim_start().starts_with(SECTION))
}

fn read_hcp(source: &mut Source<'_>) -> Result<Graph> {
    let (mut lines, mut graph, mut has_lists) = (source.lines(), None, false);
    for line in lines.by_ref().take_while(|line| !line.starts_with(SECTION)) {
        let (key, value) = line
            .split_once(':')
            .or(line.split_once(' '))
            .unwrap_or((line, ""));
        match (key.trim(), value.trim()) {
            ("NAME" | "COMMENT" | "DISPLAY_DATA_TYPE" | "NODE_COORD_TYPE", _)
            | ("TYPE", "HCP")
            | ("EDGE_DATA_FORMAT", "EDGE_LIST") => {}
            ("EDGE_DATA_FORMAT", "ADJ_LIST") => has_lists = true,
            ("DIMENSION", count) => graph = Some(Numbered::new(count, source)?),
            _ => {
                let error = source.error(
                    line,
                    format!("`{:.40}` is no line of the header of an HCP", escaped(line)),
                );
                return Err(error.with_help(format!(
                    "`TYPE : HCP` and `DIMENSION` come before `{SECTION}`"
                )));
            }
        }
    }
    let mut graph = graph.ok_or_else(|| source.error(source.text(), "there is no `DIMENSION`"))?;
    let (mut is_ended, mut from) = (false, None);
    Error::gather(lines.map(|line| {
        let mut words = line.split_whitespace();
        match line {
            "EOF" => is_ended = true,
            "-1" if from.is_none() => is_ended = true,
            _ if is_ended => {
                return Err(source.error(line, "the edges have ended, and nothing may follow them"));
            }
            _ if !has_lists => graph.edge(line, words, source)?,
            _ => words.try_for_each(|word| -> Result<()> {
                match (word, from) {
                    ("-1", _) => from = None,
                    (_, None) => from = Some(graph.vertex(word, source)?),
                    (_, Some(from)) => graph.edges.push([from, graph.vertex(word, source)?]),
                }
                Ok(())
            })?,
        }
        Ok(())
    }))?;
    if let Some(last) = source.lines().last().filter(|_| !is_ended) {
        let cause = "the edges do not end with `-1` or `EOF`, as if the file were cut";
        return Err(source.error(last, cause));
    }
    graph.graph(Goal::HamiltonianCycle, source)
}

fn fits_edges(text: &str) -> bool {
    let first = Source::new(text, 1)
        .lines()
        .find(|line| !line.starts_with('c'));
    first.is_some_and(|line| {
        matches!(
            line.split_whitespace().next_array(),
            Some(["p", "edge" | "edges" | "col"])
        )
    })
}

fn read_edges(source: &mut Source<'_>) -> Result<Graph> {
    const HEADER: &str = "`p edge VERTICES EDGES`";
    let mut lines = source.lines().filter(|line| !line.starts_with('c'));
    let header = lines.next().unwrap_or(source.text());
    let Some(["p", "edge" | "edges" | "col", vertices, edges]) =
        header.split_whitespace().collect_array()
    else {
        return Err(source.error(header, format!("the file must begin with {HEADER}")));
    };
    let (mut graph, stated) = (
        Numbered::new(vertices, source)?,
        number(edges, source)? as usize,
    );
    Error::gather(lines.map(|line| {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("e") => graph.edge(line, words, source),
            // No goal depends on the weight of a vertex.
            Some("n") => Ok(()),
            _ => Err(source.error(line, format!("after {HEADER}, each line is `e FROM TO`"))),
        }
    }))?;
    // Some programs list an edge in each direction, and count it once.
    if ![stated, 2 * stated].contains(&graph.edges.len()) {
        let distinct = graph
            .edges
            .iter()
            .map(|&[a, b]| [a.min(b), a.max(b)])
            .unique();
        source.expect(header, "edge", stated, distinct.count())?;
    }
    let (goal, words) = match source.ending() {
        "col" => (Goal::Colouring, "a colouring"),
        _ => (Goal::HamiltonianCycle, "a Hamiltonian cycle"),
    };
    if source.setting("goal").is_none() {
        source.assume(format!("to find {words} (-D goal=… asks for another)"));
    }
    graph.graph(goal, source)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOP: &str = "NAME : a: b\nTYPE: HCP\nDIMENSION : 4\n";

    fn read(text: &str) -> String {
        let mut source = Source::new(text, 1);
        let graph = if text.starts_with("NAME") {
            read_hcp(&mut source)
        } else {
            read_edges(&mut source)
        };
        let written = |graph: Graph| {
            let edges = graph
                .edges
                .iter()
                .map(|Edge([from, to])| format!("{}-{}", from.0, to.0));
            edges
                .chain(graph.vertices.iter().map(|lone| lone.0.clone()))
                .join(" ")
        };
        graph.map_or_else(|error| error.to_string(), written)
    }

    #[test]
    fn a_vertex_with_no_edge_is_kept_in_every_form() {
        for text in [
            &format!("{TOP}EDGE_DATA_FORMAT : EDGE_LIST\n{SECTION}\n 1 2\n1\t4\n-1\nEOF"),
            &format!("{TOP}EDGE_DATA_FORMAT : ADJ_LIST\n{SECTION}\n1 2\n4\n-1\n3 -1\n-1"),
            "c note\np edge 4 2\nn 1 7\ne 1 2\ne 1 4",
            "p col 4 2\ne 1 2\ne 1 4",
        ] {
            assert!(fits_hcp(text) != fits_edges(text));
            assert_eq!(read(text), "1-2 1-4 3");
        }
    }

    #[test]
    fn faults_are_named_at_their_place() {
        for (text, said) in [
            (
                &*format!("{TOP}{SECTION}\n1 5\n-1"),
                "line 5, column 3: there is no vertex 5",
            ),
            (
                &format!("{TOP}{SECTION}\n1 2\n-1\nFIXED_EDGES_SECTION"),
                "line 7, column 1: the edges have ended",
            ),
            (&format!("{TOP}{SECTION}\n1 2"), "as if the file were cut"),
            ("NAME : a\nTYPE : TSP", "`TYPE : TSP` is no line"),
            (
                "p edge 2 1\ne 1 2 9",
                "line 2, column 1: an edge is a pair of vertices, with no weight",
            ),
            ("p edge 2 1\ne 0 1", "no vertex 0"),
            ("p edge 2 2\ne 1 2", "says 2 edges, but the file has 1"),
            (
                "p edge 3 3\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
                "says 3 edges, but the file has 2",
            ),
            ("p edge 4000000000 0", "limit"),
            ("e 1 2", "must begin with `p edge"),
        ] {
            assert!(read(text).contains(said), "{}", read(text));
        }
    }
}
