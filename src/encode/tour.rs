//! Builds a Hamiltonian path or cycle.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Encoding;
use super::encoding::Reasons;
use crate::control::{Control, Ticker};
use crate::error::{Error, Result};
use crate::model::{Graph, Model, Witness, limit_entries};

/// A walk that visits each vertex of a graph once, over vertices of type `K`.
///
/// A vertex exists from its first mention. [`Graph`] says which walks count as the same.
pub struct Tour<'a, K> {
    ticker: Ticker<'a>,
    vertices: IndexSet<K, FxBuildHasher>,
    edges: Vec<[u32; 2]>,
    /// Without its neighbours until [`Tour::decode`].
    model: Graph,
    reasons: Option<Reasons<'a, K>>,
}

impl<'a, K> Tour<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    /// An open, undirected tour with free ends, built under the limits of `control`.
    pub fn new(control: &'a Control) -> Self {
        Tour {
            ticker: control.ticker(),
            vertices: IndexSet::default(),
            edges: Vec::new(),
            model: Graph::default(),
            reasons: None,
        }
    }

    fn number(&mut self, vertex: K) -> Result<u32> {
        self.ticker.tick()?;
        limit_entries((self.vertices.len() + 2 * self.edges.len()) as u64)?;
        Ok(self.vertices.insert_full(vertex).0 as u32)
    }

    /// Mentions vertices. One that has no edge would otherwise be left out of the tour.
    pub fn vertices(&mut self, vertices: impl IntoIterator<Item = K>) -> Result<()> {
        let mut vertices = vertices.into_iter();
        vertices.try_for_each(|vertex| self.number(vertex).map(drop))
    }

    /// Allows a step between two vertices. Allowing it again changes nothing.
    pub fn edge(&mut self, from: K, to: K) -> Result<()> {
        let edge = [self.number(from)?, self.number(to)?];
        self.edges.push(edge);
        Ok(())
    }

    /// Makes every edge one-way.
    pub fn directed(&mut self) {
        self.model.directed = true;
    }

    /// Asks for a step from the last vertex back to the first.
    pub fn closed(&mut self) {
        self.model.closed = true;
    }

    /// Fixes the first vertex.
    pub fn first(&mut self, vertex: K) -> Result<()> {
        self.model.first = Some(self.number(vertex)?);
        Ok(())
    }

    /// Fixes the last vertex.
    pub fn last(&mut self, vertex: K) -> Result<()> {
        self.model.last = Some(self.number(vertex)?);
        Ok(())
    }

    /// Puts the reason for "unsolvable" into the puzzle's words, where `reasons` has any.
    pub fn explain(&mut self, reasons: impl Fn(Witness<K>) -> Option<String> + Send + Sync + 'a) {
        self.reasons = Some(Box::new(reasons));
    }

    /// Ends the model. `decode` gets the vertices in the order of visits; a closed tour does not
    /// repeat its first.
    pub fn decode<S>(
        mut self,
        decode: impl Fn(Vec<K>) -> S + Send + Sync + 'a,
    ) -> Result<Encoding<'a, S>> {
        if self.vertices.is_empty() {
            return Err(Error::input("a tour needs at least one vertex"));
        }
        self.model.set_edges(self.vertices.len(), self.edges);
        let (model, keys) = (Model::Graph(self.model), Vec::from_iter(self.vertices));
        Ok(Encoding::keyed(model, keys, decode, self.reasons))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_and_repeats_are_dropped_and_witnesses_keep_their_keys() -> Result<()> {
        let control = Control::for_tests();
        let mut tour = Tour::new(&control);
        for (from, to) in [('a', 'b'), ('b', 'a'), ('b', 'b'), ('c', 'a')] {
            tour.edge(from, to)?;
        }
        tour.vertices(['d'])?;
        tour.last('c')?;
        tour.explain(|witness| Some(format!("{witness:?}")));
        let encoding = tour.decode(String::from_iter)?;
        let Model::Graph(graph) = &encoding.model else {
            unreachable!()
        };
        let lists = Vec::from_iter(graph.neighbours.iter());
        assert_eq!(lists, [&[1, 2][..], &[0], &[0], &[]]);
        assert_eq!(graph.last(), Some(2));
        assert_eq!((encoding.decode)(&[1, 0, 2]), "bac");
        let reason = encoding.explain.unwrap()(Witness::Disconnected(0, 3));
        assert_eq!(reason.unwrap(), "Disconnected('a', 'd')");
        Ok(())
    }

    #[test]
    fn a_tour_of_nothing_is_refused() {
        let control = Control::for_tests();
        assert!(Tour::<u8>::new(&control).decode(|_| ()).is_err());
    }
}
