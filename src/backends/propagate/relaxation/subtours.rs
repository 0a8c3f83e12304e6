//! Subtour elimination cuts: a set of `k` vertices, short of all, holds at most `k - 1` arcs.
//!
//! A fractional solution breaks one just where less than 2 crosses between the set and the rest,
//! both ways together. The phases of the Stoer–Wagner minimum cut algorithm find such sets.
//!
//! Source: NetworkX's `stoer_wagner`. We keep the cut of every phase, and not just the least.

use itertools::Itertools;

use super::program::{Arcs, Row, modest, total};
use super::provenance::{FIRST_SOURCE, Provenance, Source};
use crate::backends::propagate::tuning::lp::LEAST_VIOLATION;
use crate::backends::propagate::tuning::work;
use crate::model::constraints::Sum;

/// Cuts that the columns' `value`s break, in the circuit of this number.
pub fn broken_cuts(
    (number, arcs): &(u32, Arcs),
    value: impl Fn(u32) -> f64,
    provenance: &mut Provenance,
    work: &mut u64,
) -> Vec<Row> {
    let (count, mut edges) = (arcs.len(), Vec::new());
    for (from, own) in arcs.iter().enumerate() {
        *work += work::LP_VARIABLE * own.len() as u64;
        for (to, Sum { terms, constant }) in own {
            let terms = terms
                .iter()
                .filter(|term| term.1 < FIRST_SOURCE)
                .map(|&(k, column)| k as i64 as f64 * value(column));
            let flow = terms.sum::<f64>() + *constant as i64 as f64;
            if flow > 1e-6 && (0..count as i64).contains(to) {
                edges.push((from, *to as usize, flow));
            }
        }
    }
    let cut = |mut is_inside: Vec<bool>| {
        if 2 * is_inside.iter().filter(|&&own| own).count() > count {
            is_inside.iter_mut().for_each(|own| *own ^= true);
        }
        let inside = arcs.iter().zip(&is_inside).filter(|own| *own.1);
        let most = inside.clone().count() as i128 - 1;
        let stays = |arc: &&(i64, Sum)| is_inside.get(arc.0 as usize) == Some(&true);
        let within = inside.flat_map(|(own, _)| own.iter().filter(stays));
        let places = is_inside
            .iter()
            .positions(|&own| own)
            .map(|place| place as i128);
        let source = provenance.mark(|| Source::Relaxed(*number, places.collect()));
        let sum = modest(total(within.map(|(_, is)| (1, is))) + source)?;
        Some(Row::new(sum, 0, most, false))
    };
    thin_sets(count, &edges, work)
        .into_iter()
        .filter_map(cut)
        .collect()
}

/// Sets of vertices that less than 2 joins to the rest. One is found if there is any.
fn thin_sets(count: usize, edges: &[(usize, usize, f64)], work: &mut u64) -> Vec<Vec<bool>> {
    let mut neighbours = vec![Vec::new(); count];
    for &(from, to, flow) in edges {
        neighbours[from].push((to, flow));
        neighbours[to].push((from, flow));
    }
    // Each vertex has been merged into its leader.
    let (mut leaders, mut sets) = (Vec::from_iter(0..count), Vec::new());
    let (mut alive, mut ties) = (leaders.clone(), vec![0.0; count]);
    while alive.len() > 1 {
        *work += work::LP_ENTRY * (alive.len().pow(2) / 2 + 4 * (edges.len() + count)) as u64;
        ties.fill(0.0);
        // The most tightly tied vertex goes next, and they fill `alive` from its end.
        for left in (1..alive.len()).rev() {
            let tightest =
                (0..=left).max_by(|&a, &b| f64::total_cmp(&ties[alive[a]], &ties[alive[b]]));
            alive.swap(tightest.unwrap_or(left), left);
            (neighbours[alive[left]].iter())
                .for_each(|&(other, flow)| ties[leaders[other]] += flow);
        }
        let (last, before) = (alive[0], alive[1]);
        if ties[last] < 2.0 - 100.0 * LEAST_VIOLATION {
            sets.push(leaders.iter().map(|&leader| leader == last).collect());
        }
        let moved = std::mem::take(&mut neighbours[last]);
        neighbours[before].extend(moved);
        (leaders.iter_mut().filter(|own| **own == last)).for_each(|own| *own = before);
        alive.swap_remove(0);
    }
    sets
}
