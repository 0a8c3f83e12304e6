//! Reduced, ordered decision diagrams that share their nodes. Equal functions are the same node.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::control::{Control, Ticker};
use crate::error::{Error, Result};
use crate::model::Lists;
use crate::show::words::grouped;

/// The most steps in which a task is grounded. Each makes or reads about one edge.
pub(super) const MOST_STEPS: u64 = 1 << 24;
/// The most variables that one function may read in a row, which bounds the recursion.
const MOST_DEPTH: u16 = 1_000;
const STEPS_PER_TICK: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Node {
    Leaf(i64),
    Inner(u32),
}

/// It is for the values below `.0` that no earlier edge is for.
pub(super) type Edge = (u32, Node);

pub(super) struct Forest<'a> {
    /// The variable and the depth of each inner node.
    heads: Vec<(u32, u16)>,
    edges: Lists<Edge>,
    unique: HashTable<u32>,
    steps: u64,
    ticker: Ticker<'a>,
}

pub(super) fn past_the_limit() -> Error {
    Error::input(format!(
        "grounding the moves is past the limit of {} steps",
        grouped(MOST_STEPS)
    ))
    .with_help("narrow the ranges of the variables, or let each expression depend on fewer of them")
}

impl<'a> Forest<'a> {
    pub fn new(control: &'a Control) -> Self {
        Forest {
            heads: Vec::new(),
            edges: Lists::default(),
            unique: HashTable::new(),
            steps: 0,
            ticker: control.ticker(),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        let before = self.steps;
        self.steps = before.saturating_add(steps as u64);
        if self.steps > MOST_STEPS {
            return Err(past_the_limit());
        }
        Ok(self
            .ticker
            .tick_by(self.steps / STEPS_PER_TICK - before / STEPS_PER_TICK)?)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn variable(&self, node: Node) -> Option<u32> {
        match node {
            Node::Leaf(_) => None,
            Node::Inner(number) => Some(self.heads[number as usize].0),
        }
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        match node {
            Node::Leaf(_) => &[],
            Node::Inner(number) => &self.edges[number as usize],
        }
    }

    /// How many variables it reads on its longest way.
    pub fn depth(&self, node: Node) -> u16 {
        match node {
            Node::Leaf(_) => 0,
            Node::Inner(number) => self.heads[number as usize].1,
        }
    }

    pub fn node(&mut self, variable: u32, mut edges: Vec<Edge>) -> Result<Node> {
        self.spend(edges.len())?;
        edges.dedup_by(|later, earlier| {
            earlier.0 = if later.1 == earlier.1 {
                later.0
            } else {
                earlier.0
            };
            later.1 == earlier.1
        });
        if let [(_, only)] = edges[..] {
            return Ok(only);
        }
        let content = |number: &u32| {
            (
                self.heads[*number as usize].0,
                &self.edges[*number as usize],
            )
        };
        let hash = FxBuildHasher.hash_one((variable, &edges[..]));
        if let Some(&known) = self
            .unique
            .find(hash, |own| content(own) == (variable, &edges[..]))
        {
            return Ok(Node::Inner(known));
        }
        let depth = 1 + edges
            .iter()
            .map(|edge| self.depth(edge.1))
            .max()
            .unwrap_or(0);
        if depth > MOST_DEPTH {
            return Err(Error::input(format!(
                "one value depends on more variables than the limit of {}",
                grouped(MOST_DEPTH)
            )));
        }
        let number = self.heads.len() as u32;
        self.unique
            .insert_unique(hash, number, |own| FxBuildHasher.hash_one(content(own)));
        self.heads.push((variable, depth));
        self.edges.push(edges);
        Ok(Node::Inner(number))
    }

    /// The function of three others that `settle` gives, as it must for three leaves at the latest.
    pub fn apply(
        &mut self,
        nodes: [Node; 3],
        settle: &dyn Fn([Node; 3]) -> Option<Node>,
    ) -> Result<Node> {
        self.apply_with(nodes, settle, &mut FxHashMap::default())
    }

    fn apply_with(
        &mut self,
        nodes: [Node; 3],
        settle: &dyn Fn([Node; 3]) -> Option<Node>,
        known: &mut FxHashMap<[Node; 3], Node>,
    ) -> Result<Node> {
        if let Some(node) = settle(nodes).or_else(|| known.get(&nodes).copied()) {
            return Ok(node);
        }
        let top = nodes.iter().filter_map(|&own| self.variable(own)).min();
        let (mut places, mut edges) = ([0; 3], Vec::new());
        loop {
            let edge = |at: usize| match self.variable(nodes[at]) == top {
                true => self.edges(nodes[at]).get(places[at]).copied(),
                false => Some((u32::MAX, nodes[at])),
            };
            let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(edge) else {
                break;
            };
            let end = a.0.min(b.0).min(c.0);
            edges.push((end, self.apply_with([a.1, b.1, c.1], settle, known)?));
            for (place, own) in places.iter_mut().zip([a, b, c]) {
                *place += usize::from(own.0 == end);
            }
        }
        let node = self.node(top.expect("leaves are settled"), edges)?;
        known.insert(nodes, node);
        Ok(node)
    }

    pub fn combine(
        &mut self,
        a: Node,
        b: Node,
        function: &dyn Fn(i64, i64) -> i64,
    ) -> Result<Node> {
        if self.steps + self.least_steps_to_combine(a, b) > MOST_STEPS {
            return Err(past_the_limit());
        }

        self.apply([a, b, Node::Leaf(0)], &|nodes| match nodes {
            [Node::Leaf(a), Node::Leaf(b), _] => Some(Node::Leaf(function(a, b))),
            _ => None,
        })
    }

    /// Where one function is read before the other begins, each of its values copies the other.
    fn least_steps_to_combine(&self, a: Node, b: Node) -> u64 {
        let (Some(top_a), Some(top_b)) = (self.variable(a), self.variable(b)) else {
            return 0;
        };
        let (first, second) = if top_a < top_b { (a, b) } else { (b, a) };
        let nodes = self.nodes_under(first);
        if nodes
            .iter()
            .any(|&own| self.variable(own) >= Some(top_a.max(top_b)))
        {
            return 0;
        }
        let children = nodes
            .iter()
            .flat_map(|&own| self.edges(own))
            .map(|edge| edge.1);
        let values: FxHashSet<Node> = children
            .filter(|own| matches!(own, Node::Leaf(_)))
            .collect();
        let copied = self
            .nodes_under(second)
            .into_iter()
            .map(|own| self.edges(own).len());
        values.len() as u64 * copied.sum::<usize>() as u64
    }

    pub fn map(&mut self, node: Node, function: &dyn Fn(i64) -> i64) -> Result<Node> {
        self.combine(node, Node::Leaf(0), &|value, _| function(value))
    }

    /// The same function where `variable` has this value.
    pub fn restrict(
        &mut self,
        node: Node,
        fact: (u32, u32),
        known: &mut FxHashMap<Node, Node>,
    ) -> Result<Node> {
        let Some(top) = self.variable(node).filter(|&top| top <= fact.0) else {
            return Ok(node);
        };
        let edges = self.edges(node);
        if top == fact.0 {
            return Ok(edges[edges.partition_point(|edge| edge.0 <= fact.1)].1);
        } else if self.depth(node) == 1 {
            return Ok(node);
        } else if let Some(&done) = known.get(&node) {
            return Ok(done);
        }
        let mut edges = edges.to_vec();
        for edge in &mut edges {
            edge.1 = self.restrict(edge.1, fact, known)?;
        }
        let done = self.node(top, edges)?;
        known.insert(node, done);
        Ok(done)
    }

    /// The inner nodes under `root`, with that one first.
    pub fn nodes_under(&self, root: Node) -> Vec<Node> {
        let (mut nodes, mut seen, mut done) = (
            Vec::from_iter(self.variable(root).map(|_| root)),
            FxHashSet::default(),
            0,
        );
        while let Some(&node) = nodes.get(done) {
            let children = self.edges(node).iter().map(|edge| edge.1);
            nodes.extend(children.filter(|&own| matches!(own, Node::Inner(_)) && seen.insert(own)));
            done += 1;
        }
        nodes
    }

    /// In ascending order.
    pub fn values(&mut self, root: Node) -> Result<Vec<i64>> {
        let nodes = self.nodes_under(root);
        let children = nodes
            .iter()
            .flat_map(|&own| self.edges(own))
            .map(|edge| edge.1);
        let mut values = Vec::from_iter(children.chain([root]).filter_map(|own| match own {
            Node::Leaf(value) => Some(value),
            Node::Inner(_) => None,
        }));
        self.spend(values.len() / 4)?;
        values.sort_unstable();
        values.dedup();
        Ok(values)
    }
}
