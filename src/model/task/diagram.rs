//! A function of several variables, as an ordered decision diagram.

use crate::model::Lists;

/// A function of the state. Each node reads one variable, and the variables ascend along every way
/// from node 0 to a value.
#[derive(Debug)]
pub struct Diagram {
    pub(crate) variables: Vec<u32>,
    pub(crate) edges: Lists<(u32, Branch)>,
}

/// Where an edge of a [`Diagram`] leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// To the node of this number.
    Node(u32),
    /// To the function's value.
    Value(u32),
}

impl Diagram {
    /// The variable that each node reads.
    pub fn variables(&self) -> &[u32] {
        &self.variables
    }

    /// The edges of a node. Each is for the values below its number that no earlier edge is for.
    pub fn edges(&self, node: u32) -> &[(u32, Branch)] {
        &self.edges[node as usize]
    }

    /// Its value in `state`.
    pub fn value_in(&self, state: &[u32]) -> u32 {
        self.value_after(state).expect("a state has every variable")
    }

    /// Its value, if that of the `first` variables settles it.
    pub(crate) fn value_after(&self, first: &[u32]) -> Option<u32> {
        let mut node = 0;
        loop {
            let (value, edges) = (
                *first.get(self.variables[node as usize] as usize)?,
                self.edges(node),
            );
            match edges[edges.partition_point(|edge| edge.0 <= value)].1 {
                Branch::Node(next) => node = next,
                Branch::Value(value) => return Some(value),
            }
        }
    }

    /// Every value that it can have, perhaps more than once.
    pub(crate) fn values(&self) -> impl Iterator<Item = u32> {
        self.edges.entries().iter().filter_map(|edge| match edge.1 {
            Branch::Node(_) => None,
            Branch::Value(value) => Some(value),
        })
    }
}
