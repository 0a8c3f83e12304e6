//! Ranks the variables along a tree decomposition, so that components come apart early and come again.
//!
//! Two variables are joined if a clause has both. Eliminating a variable joins all its neighbours,
//! which are its *bag*, and its parent is the first of those to go. Once a variable and those above it
//! have values, the subtrees under it are apart, and each depends only on the values of its bag.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Literal;
use super::propagation::Propagator;
use super::tuning::{
    MOST_AT_STAKE, MOST_PAIRS, MOST_WIDTH, PIECE_GROWTH, PIECE_PER_STATE, VARIABLE_WEIGHT,
    level_score,
};
use crate::backends::common::cuthill_mckee::cuthill_mckee;
use crate::backends::common::narrow_order::{narrow_order, states};
use crate::control::Control;
use crate::error::Stop;
use crate::model::Lists;

/// An elimination tree. Its nodes are places in `order`, and a parent comes after its children.
struct Tree {
    order: Vec<u32>,
    /// Ascending, so the first is the parent.
    bags: Lists,
    /// A guess at the components that would be counted.
    states: f64,
}

/// What the decomposition adds to each variable's score. It is nothing if none is narrow.
pub(super) fn scores(
    clauses: &Lists<Literal>,
    root: &Propagator,
    control: &Control,
) -> Result<Vec<u64>, Stop> {
    let variables = root.activities.len();
    let is_open = |clause: &&[Literal]| clause.iter().all(|&own| root.value(own) != Some(true));
    let open = |clause: &[Literal]| {
        Vec::from_iter(
            clause
                .iter()
                .map(|own| own / 2)
                .filter(|&own| root.is_open(own)),
        )
    };
    let scopes = Lists::from_iter(clauses.iter().filter(is_open).map(open));
    let pairs: usize = scopes.iter().map(|scope| scope.len().pow(2)).sum();
    if pairs > MOST_PAIRS || control.reserve(16 * pairs).is_err() {
        return Ok(vec![0; variables]);
    }
    control
        .ticker()
        .tick_by((scopes.len() + pairs / 16) as u64)?;
    let graph = scopes.joined(variables);
    let tree_of = |order: Option<Vec<u32>>| {
        order
            .map(|order| Tree::new(&graph, order, control))
            .transpose()
    };
    let mut best = tree_of(by_least_degree(&graph, control)?)?;
    // A sweep is narrower on a grid. It cannot help where the search for it would be most of the work.
    if best
        .as_ref()
        .is_none_or(|tree| tree.states > 64.0 * variables as f64)
    {
        let by_levels = cuthill_mckee(&graph, control)?;
        let sweep = narrow_order(
            &graph,
            &by_levels,
            MOST_WIDTH,
            |_, _| VARIABLE_WEIGHT,
            MOST_AT_STAKE,
            control,
        )?;
        best =
            (best.into_iter().chain(tree_of(sweep)?)).min_by(|a, b| a.states.total_cmp(&b.states));
    }
    Ok(best.map_or_else(|| vec![0; variables], |tree| tree.scores()))
}

/// The order that always eliminates a variable with the fewest neighbours, unless that gets too wide.
fn by_least_degree(graph: &Lists, control: &Control) -> Result<Option<Vec<u32>>, Stop> {
    let mut neighbours: Vec<Option<Vec<u32>>> =
        graph.iter().map(|own| Some(own.to_vec())).collect();
    let entry = |(variable, own): (u32, &[u32])| Reverse((own.len(), variable));
    let mut queue = BinaryHeap::from_iter((0..).zip(graph.iter()).map(entry));
    let (mut order, mut ticker) = (Vec::new(), control.ticker());
    while let Some(Reverse((degree, variable))) = queue.pop() {
        let Some(bag) = neighbours[variable as usize].take_if(|own| own.len() == degree) else {
            continue;
        };
        if degree > MOST_WIDTH {
            return Ok(None);
        }
        order.push(variable);
        for &other in &bag {
            if let Some(own) = &mut neighbours[other as usize] {
                ticker.tick_by(2 + (own.len() + degree) as u64 / 32)?;
                let both = own.iter().merge(&bag).dedup().copied();
                *own = both
                    .filter(|&next| next != variable && next != other)
                    .collect();
                queue.push(entry((other, own)));
            }
        }
    }
    Ok(Some(order))
}

impl Tree {
    fn new(graph: &Lists, order: Vec<u32>, control: &Control) -> Result<Self, Stop> {
        let mut places = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(place, &own)| places[own as usize] = place);
        let (mut inherited, mut bags) = (vec![Vec::new(); order.len()], Lists::default());
        let mut ticker = control.ticker();
        for (place, &variable) in (0..).zip(&order) {
            let mut bag = std::mem::take(&mut inherited[place as usize]);
            let joined = graph[variable as usize]
                .iter()
                .map(|&next| places[next as usize]);
            bag.extend(joined.filter(|&later| later > place));
            ticker.tick_by(1 + bag.len() as u64 / 8)?;
            bag.sort_unstable();
            bag.dedup();
            if let Some((&parent, rest)) = bag.split_first() {
                inherited[parent as usize].extend(rest);
            }
            bags.push(bag);
        }
        let states = (bags
            .iter()
            .map(|bag| states(VARIABLE_WEIGHT * bag.len() as u32)))
        .sum();
        Ok(Tree {
            order,
            bags,
            states,
        })
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.bags[node].first().map(|&parent| parent as usize)
    }

    fn scores(&self) -> Vec<u64> {
        let nodes = self.order.len();
        let (mut roots, mut depths) = (Vec::from_iter(0..nodes), vec![0; nodes]);
        // By root: the size, the width and the depth of its tree.
        let mut shapes = vec![[0; 3]; nodes];
        for node in (0..nodes).rev() {
            if let Some(parent) = self.parent(node) {
                (roots[node], depths[node]) = (roots[parent], depths[parent] + 1);
            }
            let [size, width, depth] = &mut shapes[roots[node]];
            (*size, *width) = (*size + 1, self.bags[node].len().max(*width));
            *depth = depths[node].max(*depth);
        }
        let tiers = self.tiers(|node| shapes[roots[node]][1]);
        let mut scores = vec![0; nodes];
        for node in 0..nodes {
            let [size, width, depth] = shapes[roots[node]];
            let levels = tiers[node] * (depth + 1) + depth - depths[node];
            scores[self.order[node] as usize] = levels as u64 * level_score(size, width);
        }
        scores
    }

    /// Going down a deep tree would look at all that is left at each level. So the bags that cut it
    /// into pieces go first, and before them those that cut it into larger ones.
    fn tiers(&self, width_around: impl Fn(usize) -> usize) -> Vec<usize> {
        let nodes = self.order.len();
        let (mut tiers, mut scale) = (vec![0; nodes], PIECE_PER_STATE);
        for tier in 1.. {
            let (mut sizes, mut has_cut) = (vec![1usize; nodes], false);
            for (node, bag) in self.bags.iter().enumerate() {
                if sizes[node].unbounded_shr(width_around(node) as u32) >= scale {
                    (bag.iter()).for_each(|&member| tiers[member as usize] = tier);
                    has_cut = true;
                } else if let Some(parent) = self.parent(node) {
                    sizes[parent] += sizes[node];
                }
            }
            if !has_cut {
                break;
            }
            scale *= PIECE_GROWTH;
        }
        tiers
    }
}
