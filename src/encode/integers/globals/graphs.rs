//! The global constraints on graphs. Loops, paths and islands come down to `connected`, whose
//! propagator explains by a cut.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::slip;
use crate::encode::{Condition, Integers, Operand};
use crate::error::Result;
use crate::model::constraints::Constraint;

/// The one vertex that an [island](Integers::islands) grows from.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    /// Its place among the vertices.
    pub vertex: usize,
    /// How many vertices the island has, if that is given.
    pub size: Option<u64>,
}

/// Whether a line is drawn, and its two ends.
type Line<'m> = (Condition<'m>, [usize; 2]);

/// The places in `lines` of those that meet at each vertex.
fn incidence(lines: &[Line<'_>]) -> BTreeMap<usize, Vec<usize>> {
    let mut meeting = BTreeMap::<_, Vec<_>>::new();
    for (place, (_, ends)) in lines.iter().enumerate() {
        ends.iter()
            .for_each(|&end| meeting.entry(end).or_default().push(place));
    }
    meeting
}

impl<'a, K> Integers<'a, K>
where
    K: Hash + Eq + Clone + Send + Sync + 'a,
{
    fn narrowed(&self, edges: &[[usize; 2]], vertices: usize) -> Result<Arc<[[u32; 2]]>> {
        self.check()?;
        if edges.as_flattened().iter().any(|&end| end >= vertices) {
            slip("an edge an end that is no vertex")?;
        }
        Ok(edges
            .iter()
            .map(|edge| edge.map(|end| end as u32))
            .collect())
    }

    /// The `vertices` that hold, if any, are joined by those `edges` that have both ends among
    /// them. An edge is two places in `vertices`.
    pub fn connected<'m>(
        &'m self,
        vertices: impl IntoIterator<Item = Condition<'m>>,
        edges: impl IntoIterator<Item = [usize; 2]>,
    ) -> Result<()> {
        let (terms, edges) = (self.store.terms(vertices), self.store.gather(edges));
        let edges = self.narrowed(&edges, terms.len())?;
        if terms.len() < 2 {
            return Ok(());
        }
        self.post(terms, 2 * edges.len(), |views, writer| {
            let vertices = views.into_iter().map(|view| writer.literal(view)).collect();
            Constraint::Connected { vertices, edges }
        })
    }

    /// Requires none or two of the lines that meet at a vertex.
    fn pass_through<'m>(&'m self, meeting: &[Condition<'m>]) -> Result<()> {
        /// At a vertex of more lines, a clause for each would be too long.
        const MOST_SPELT_OUT: usize = 8;
        if meeting.len() > MOST_SPELT_OUT {
            return self.require(self.sum(meeting).is_among([0, 2]));
        }
        for (place, line) in meeting.iter().enumerate() {
            self.require(
                line.implies(
                    self.any(
                        meeting[..place]
                            .iter()
                            .chain(&meeting[place + 1..])
                            .copied(),
                    ),
                ),
            )?;
        }
        self.require(self.sum(meeting).le(2))
    }

    /// Requires the lines that are drawn to hang together, where all the `roots` count as one vertex.
    fn join<'m>(&'m self, lines: &[Line<'m>], is_root: impl Fn(usize) -> bool) -> Result<()> {
        let (mut nodes, mut edges) = (Vec::from_iter(lines.iter().map(|own| own.0)), Vec::new());
        let mut root = None;
        for (vertex, meeting) in incidence(lines) {
            let node = if is_root(vertex) {
                *root.get_or_insert(nodes.len())
            } else {
                nodes.len()
            };
            if node == nodes.len() {
                let is_met = self.any(meeting.iter().map(|&line| lines[line].0));
                nodes.push(if is_root(vertex) {
                    self.constant(1).eq(1)
                } else {
                    is_met
                });
            }
            edges.extend(meeting.into_iter().map(|line| [node, line]));
        }
        self.connected(nodes, edges)
    }

    /// The `lines` that are drawn make one closed loop, which passes no vertex twice. Each is a
    /// condition with the numbers of its two ends.
    pub fn single_loop<'m>(
        &'m self,
        lines: impl IntoIterator<Item = (Condition<'m>, [usize; 2])>,
    ) -> Result<()> {
        let lines = self.store.gather(lines);
        for meeting in incidence(&lines).values() {
            self.pass_through(&Vec::from_iter(meeting.iter().map(|&line| lines[line].0)))?;
        }
        self.require(self.any(lines.iter().map(|own| own.0)))?;
        self.join(&lines, |_| false)
    }

    /// The `lines` that are drawn make paths that share no vertex, and no loop. `ends` are vertices
    /// with labels: each ends a path, whose other end has the same label.
    pub fn paths<'m>(
        &'m self,
        lines: impl IntoIterator<Item = (Condition<'m>, [usize; 2])>,
        ends: impl IntoIterator<Item = (usize, i64)>,
    ) -> Result<()> {
        let (lines, ends) = (
            self.store.gather(lines),
            BTreeMap::from_iter(self.store.gather(ends)),
        );
        let (labels, mut meetings) = (IndexSet::<_>::from_iter(ends.values()), incidence(&lines));
        for &end in ends.keys() {
            meetings.entry(end).or_default();
        }
        // Each vertex has the number of its path's label, from 1, or else 0.
        let mut colours = BTreeMap::new();
        for (vertex, meeting) in meetings {
            let meeting = Vec::from_iter(meeting.iter().map(|&line| lines[line].0));
            let colour = match ends
                .get(&vertex)
                .and_then(|label| labels.get_index_of(label))
            {
                Some(place) => self
                    .require(self.sum(meeting).eq(1))
                    .map(|()| self.constant(place as i64 + 1))?,
                None => {
                    let colour = self.helper(0..=labels.len() as i64)?;
                    self.pass_through(&meeting)?;
                    self.require(colour.eq(0) ^ self.any(meeting))
                        .map(|()| colour)?
                }
            };
            colours.insert(vertex, colour);
        }
        for (line, [a, b]) in &lines {
            self.require(line.implies(colours[a].eq(colours[b])))?;
        }
        self.join(&lines, |vertex| ends.contains_key(&vertex))
    }

    /// The `joins` that hold cut the vertices into regions, and each of `sizes` is the number of
    /// vertices in its own vertex's region. A join is a condition with two places in `sizes`.
    pub fn region_sizes<'m>(
        &'m self,
        sizes: impl IntoIterator<Item = impl Operand<'m>>,
        joins: impl IntoIterator<Item = (Condition<'m>, [usize; 2])>,
    ) -> Result<()> {
        let sizes = self.ints(sizes);
        let (joins, edges): (Vec<_>, Vec<_>) = self.store.gather(joins).into_iter().unzip();
        let (narrow, vertices) = (self.narrowed(&edges, sizes.len())?, sizes.len());
        for (join, [a, b]) in joins.iter().zip(edges) {
            self.require(join.implies(sizes[a].eq(sizes[b])))?;
        }
        let terms = [self.normalised(sizes), self.normalised(joins)].concat();
        self.post(terms, 2 * narrow.len(), move |mut sizes, _| {
            let joins = sizes.split_off(vertices);
            Constraint::RegionSizes {
                sizes,
                joins,
                edges: narrow,
            }
        })
    }

    /// The `vertices` that hold fall into islands, which `edges` join as in [`Self::connected`].
    /// Each island has just one of the `seeds`, and that one's size. Every seed is on an island.
    pub fn islands<'m>(
        &'m self,
        vertices: impl IntoIterator<Item = Condition<'m>>,
        edges: impl IntoIterator<Item = [usize; 2]>,
        seeds: impl IntoIterator<Item = Seed>,
    ) -> Result<()> {
        let (vertices, edges, seeds) = (
            self.store.gather(vertices),
            self.store.gather(edges),
            self.store.gather(seeds),
        );
        self.narrowed(&edges, vertices.len())?;
        self.narrowed(
            &Vec::from_iter(seeds.iter().map(|seed| [seed.vertex; 2])),
            vertices.len(),
        )?;
        let mut neighbours = vec![Vec::new(); vertices.len()];
        for [a, b] in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        // A vertex that is, or is next to, one seed cannot be on the island of another.
        let mut near = vec![Vec::new(); vertices.len()];
        for (number, seed) in seeds.iter().enumerate() {
            neighbours[seed.vertex]
                .iter()
                .chain([&seed.vertex])
                .for_each(|&own| near[own].push(number));
        }
        let mut owners = vec![Vec::new(); vertices.len()];
        for (number, seed) in seeds.iter().enumerate() {
            // The vertices within reach, each with its distance and whether it is on this island.
            let mut reach = IndexMap::<_, _, FxBuildHasher>::from_iter([(
                seed.vertex,
                (1, self.constant(1).eq(1)),
            )]);
            let (mut done, mut inner) = (0, Vec::new());
            while let Some((&vertex, &(distance, is_on))) = reach.get_index(done) {
                for &next in &neighbours[vertex] {
                    let is_free = near[next].iter().all(|&own| own == number);
                    if is_free
                        && seed.size.is_none_or(|size| distance < size)
                        && !reach.contains_key(&next)
                    {
                        reach.insert(next, (distance + 1, self.helper(0..=1)?.eq(1)));
                    }
                    let follows = reach.get_full(&next).map(|(place, _, own)| (place, own.1));
                    inner.extend(follows.filter(|own| own.0 > done).map(|own| [done, own.0]));
                    self.require(
                        !is_on | follows.map_or(!vertices[next], |own| !vertices[next] | own.1),
                    )?;
                }
                let beside = neighbours[vertex]
                    .iter()
                    .filter_map(|next| Some(reach.get(next)?.1));
                self.require(!is_on | self.constant(done as i64).eq(0) | self.any(beside))?;
                owners[vertex].push(is_on);
                done += 1;
            }
            let members = Vec::from_iter(reach.values().map(|own| own.1));
            if let Some(size) = seed.size {
                self.require(
                    self.sum(&members)
                        .eq(size.min(vertices.len() as u64 + 1) as i64),
                )?;
            }
            if seed.size.is_none_or(|size| size > 2) {
                self.connected(members, inner)?;
            }
        }
        vertices
            .iter()
            .zip(owners)
            .try_for_each(|(vertex, owners)| self.require(self.sum(owners).eq(vertex)))
    }

    /// Those of `lefts` that hold can be paired one to one with those of `rights` that hold. Each
    /// pair is one of `edges`: a place in `lefts` and a place in `rights`.
    pub fn matched<'m>(
        &'m self,
        lefts: impl IntoIterator<Item = Condition<'m>>,
        rights: impl IntoIterator<Item = Condition<'m>>,
        edges: impl IntoIterator<Item = [usize; 2]>,
    ) -> Result<()> {
        let sides = [self.store.gather(lefts), self.store.gather(rights)];
        let mut pairs = sides.each_ref().map(|side| vec![Vec::new(); side.len()]);
        for edge in self.store.gather(edges) {
            let is_paired = self.helper(0..=1)?;
            for (pairs, end) in pairs.iter_mut().zip(edge) {
                match pairs.get_mut(end) {
                    Some(own) => own.push(is_paired),
                    None => slip("an edge an end that is no vertex")?,
                }
            }
        }
        let mut all = sides.iter().flatten().zip(pairs.into_iter().flatten());
        all.try_for_each(|(vertex, pairs)| self.require(self.sum(pairs).eq(vertex)))
    }
}
