//! A greedy edge clique cover, which turns disequalities into all-different constraints.
//!
//! `x ≠ y + c` is an edge with a gap. A clique gives each of its variables an offset, so that every
//! two have an edge with just the gap between their offsets. So the pairwise rules of the queens
//! become their three all-different constraints. The work is bounded by a multiple of the edges,
//! and whatever is then left stays as it is.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::writer::{Linear, view_of};
use crate::control::Control;
use crate::error::Result;
use crate::model::constraints::{Constraint, Domain, Relation};

/// How many pairs may be looked up for each edge, and how many besides.
const LOOKUPS_AN_EDGE: usize = 16;
const SPARE_LOOKUPS: usize = 1 << 16;

/// `from ≠ to + gap`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Disequality {
    from: u32,
    to: u32,
    gap: i64,
}

/// A variable and its offset.
type Member = (u32, i64);

impl Disequality {
    /// `linear` as an edge, if it is one and no offset can overflow.
    pub fn of(linear: &Linear, domains: &[Domain]) -> Option<Self> {
        let is_small = |value: i64| value.unsigned_abs() < 1 << 60;
        let (&[(1, from), (-1, to)] | &[(-1, to), (1, from)]) = &linear.terms[..] else {
            return None;
        };
        let domains = [from, to].map(|variable| &domains[variable as usize]);
        let ends = domains.map(|domain| [domain.low(), domain.high()]);
        let gap = linear.constant;
        let fits = is_small(gap) && ends.as_flattened().iter().all(|&end| is_small(end));
        (linear.relation == Relation::NotEqual && fits).then(|| Self::between((from, 0), (to, gap)))
    }

    /// That two members differ, with the lower variable first.
    fn between(a: Member, b: Member) -> Self {
        let ((from, own), (to, other)) = (a.min(b), a.max(b));
        let gap = other - own;
        Disequality { from, to, gap }
    }

    fn reversed(self) -> Self {
        let (from, to, gap) = (self.to, self.from, -self.gap);
        Disequality { from, to, gap }
    }
}

struct Cover {
    /// Each edge in both directions, in ascending order.
    arcs: Vec<Disequality>,
    is_covered: FxHashMap<Disequality, bool>,
    lookups_left: usize,
}

impl Cover {
    fn neighbours(&self, (variable, offset): Member) -> impl ExactSizeIterator<Item = Member> {
        let [start, end] =
            [variable, variable + 1].map(|first| self.arcs.partition_point(|arc| arc.from < first));
        (self.arcs[start..end].iter()).map(move |arc| (arc.to, offset + arc.gap))
    }

    fn are_joined(&self, a: Member, b: Member) -> bool {
        self.is_covered.contains_key(&Disequality::between(a, b))
    }

    fn spend(&mut self, lookups: usize) -> bool {
        let left = self.lookups_left.checked_sub(lookups);
        left.inspect(|&left| self.lookups_left = left).is_some()
    }

    /// A clique around `edge`, which no further neighbour can join.
    fn clique(&mut self, edge: Disequality) -> Vec<Member> {
        let mut clique = vec![(edge.from, 0), (edge.to, edge.gap)];
        clique.sort_by_cached_key(|&member| self.neighbours(member).len());
        let degree = self.neighbours(clique[0]).len();
        if !self.spend(degree) {
            return clique;
        }
        let common = self.neighbours(clique[0]);
        let mut common = common
            .filter(|&c| self.are_joined(c, clique[1]))
            .collect_vec();
        if !self.spend(common.len().saturating_mul(common.len())) {
            return clique;
        }
        // Those with the most edges to the others that no clique has yet go first.
        let all = common.clone();
        common.sort_by_cached_key(|&own| {
            let edges = all.iter().chain(&clique);
            let edges = edges.filter_map(|&to| self.is_covered.get(&Disequality::between(own, to)));
            Reverse(edges.fold((0, 0), |(open, all), &is_covered| {
                (open + usize::from(!is_covered), all + 1)
            }))
        });
        for candidate in common {
            if clique[2..].iter().all(|&to| self.are_joined(candidate, to)) {
                clique.push(candidate);
            }
        }
        clique
    }
}

/// Constraints that say just what `edges` do.
pub(super) fn covering(mut edges: Vec<Disequality>, control: &Control) -> Result<Vec<Constraint>> {
    edges.sort_unstable();
    edges.dedup();
    let arcs = edges.iter().flat_map(|&edge| [edge, edge.reversed()]);
    let mut cover = Cover {
        arcs: arcs.sorted_unstable().collect(),
        is_covered: edges.iter().map(|&edge| (edge, false)).collect(),
        lookups_left: SPARE_LOOKUPS + LOOKUPS_AN_EDGE * edges.len(),
    };
    let (mut constraints, mut ticker) = (Vec::new(), control.ticker());
    // The largest cliques say the most, and are among the variables with the most edges.
    let degree = |variable: u32| cover.neighbours((variable, 0)).len();
    let seeds =
        (edges.iter()).sorted_by_cached_key(|own| Reverse(degree(own.from).min(degree(own.to))));
    for &edge in seeds {
        let before = cover.lookups_left;
        let clique = (!cover.is_covered[&edge]).then(|| cover.clique(edge));
        ticker.tick_by(1 + (before - cover.lookups_left) as u64)?;
        if let Some(clique) = clique.filter(|clique| clique.len() > 2) {
            for [&a, &b] in clique.iter().array_combinations() {
                cover.is_covered.insert(Disequality::between(a, b), true);
            }
            let views = clique.into_iter().sorted_unstable();
            let views = views.map(|(variable, offset)| view_of(variable, 1, offset));
            constraints.push(Constraint::AllDifferent(views.collect()));
        }
    }
    edges.retain(|edge| !cover.is_covered[edge]);
    drop(cover);
    constraints.extend(edges.into_iter().map(|edge| Constraint::Linear {
        terms: vec![(1, edge.from), (-1, edge.to)],
        relation: Relation::NotEqual,
        constant: edge.gap,
        reified: None,
    }));
    Ok(constraints)
}
