//! The rules that refute different values, lookups, automata and graphs.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::domains::{Atom, Domains};
use super::terms::{Term, meet};
use crate::model::constraints::{Automaton, View};

/// Two terms that each have more values than this are taken to share one if their bounds overlap.
const MOST_COMPARED: u128 = 1 << 16;

/// Whether each term can be matched to a value of its own.
pub(super) fn allows_distinct(terms: &[Term], domains: &Domains) -> bool {
    let fixed = terms.iter().filter_map(|&term| domains.value(term));
    if fixed.sorted_unstable().tuple_windows().any(|(a, b)| a == b) {
        return false;
    }
    // One with as many values as there are terms always finds a free one.
    let is_crowded = |term: &Term| domains.count(*term) < terms.len() as u128;
    let mut crowded = Vec::from_iter(terms.iter().copied().filter(is_crowded));
    crowded.sort_by_cached_key(|&term| domains.bounds(term).1);
    let (mut owners, mut owned) = (FxHashMap::default(), vec![0; crowded.len()]);
    // For each term, the last search that reached it, and from which term.
    let (mut reached, mut queue) = (vec![(usize::MAX, 0); crowded.len()], Vec::new());
    for start in 0..crowded.len() {
        queue.clear();
        queue.push(start);
        let mut done = 0;
        let (mut member, mut value) = 'search: loop {
            let Some(&member) = queue.get(done) else {
                return false;
            };
            done += 1;
            for value in domains.values(crowded[member]) {
                let Some(&owner): Option<&usize> = owners.get(&value) else {
                    break 'search (member, value);
                };
                if reached[owner].0 != start {
                    reached[owner] = (start, member);
                    queue.push(owner);
                }
            }
        };
        loop {
            owners.insert(value, member);
            value = std::mem::replace(&mut owned[member], value);
            if member == start {
                break;
            }
            member = reached[member].1;
        }
    }
    (terms.iter().sorted_unstable().tuple_windows()).all(|(a, b)| a != b)
}

pub(super) fn allows_element(
    domains: &mut Domains,
    [index, result]: [Term; 2],
    entries: &[View],
) -> bool {
    let places = Vec::from_iter(domains.values_within(index, (0, entries.len() as i128 - 1)));
    places.into_iter().any(|place| {
        let entry = domains.term(entries[place as usize]);
        if let Some(value) = domains.value(entry) {
            return domains.admits([(result, value), (index, place)].into_iter());
        }
        let Some(both) = meet(domains.bounds(entry), domains.bounds(result)) else {
            return false;
        };
        let mut pair = [entry, result].map(|term| (domains.count(term), term));
        pair.sort_unstable();
        let [(count, fewer), (_, more)] = pair;
        count > MOST_COMPARED
            || (domains.values_within(fewer, both)).any(|value| domains.contains(more, value))
    })
}

pub(super) fn allows_table(domains: &mut Domains, columns: &[Term], rows: &[i64]) -> bool {
    rows.chunks(columns.len()).any(|row| {
        let values = row.iter().map(|&value| value.into());
        domains.admits(columns.iter().copied().zip(values))
    })
}

/// The transitions from `state` that `symbol` can take, each as its value and the next state.
pub(super) fn transitions<'a>(
    automaton: &'a Automaton,
    state: u32,
    symbol: Term,
    domains: &'a Domains,
) -> impl Iterator<Item = (i64, u32)> + 'a {
    let all = &automaton.transitions;
    let from = all[all.partition_point(|own| own.0 < state)..].iter();
    from.map_while(move |&(from, value, to)| (from == state).then_some((value, to)))
        .filter(move |&(value, _)| domains.contains(symbol, value.into()))
}

pub(super) fn allows_word(word: &[Term], automaton: &Automaton, domains: &Domains) -> bool {
    let mut states = vec![0];
    for &symbol in word {
        let steps = (states.iter()).flat_map(|&own| transitions(automaton, own, symbol, domains));
        states = steps.map(|step| step.1).sorted_unstable().dedup().collect();
    }
    (states.iter()).any(|&state| automaton.accepting[state as usize])
}

/// For each vertex, whether a way leads there from `start` along `arcs`.
fn reached(start: usize, vertices: usize, arcs: impl Iterator<Item = [usize; 2]>) -> Vec<bool> {
    let mut heads = vec![Vec::new(); vertices];
    arcs.for_each(|[tail, head]| heads[tail].push(head));
    let (mut is_reached, mut open) = (vec![false; vertices], vec![start]);
    while let Some(vertex) = open.pop() {
        is_reached[vertex] = true;
        open.append(&mut heads[vertex]);
    }
    is_reached
}

/// Whether every place can still reach every other.
pub(super) fn allows_circuit(successors: &[Term], domains: &Domains) -> bool {
    let places = successors.len();
    let leaving = |tail: usize| {
        let heads = domains.values_within(successors[tail], (0, places as i128 - 1));
        (heads.map(move |head| [tail, head as usize])).filter(|[tail, head]| tail != head)
    };
    let arcs = || (0..places).flat_map(leaving);
    (0..places).all(|tail| leaving(tail).next().is_some())
        && !reached(0, places, arcs()).contains(&false)
        && !reached(0, places, arcs().map(|[tail, head]| [head, tail])).contains(&false)
}

/// Whether the chosen vertices can reach each other through those that are not ruled out.
pub(super) fn allows_region(vertices: &[Atom], edges: &[[u32; 2]], domains: &Domains) -> bool {
    let truths = Vec::from_iter(vertices.iter().map(|&atom| domains.truth(atom)));
    let mut chosen = truths.iter().positions(|&truth| truth == Some(true));
    let Some(first) = chosen.next() else {
        return true;
    };
    let edges = edges.iter().map(|edge| edge.map(|end| end as usize));
    let open = edges.filter(|edge| edge.iter().all(|&end| truths[end] != Some(false)));
    let is_reached = reached(
        first,
        truths.len(),
        open.flat_map(|[a, b]| [[a, b], [b, a]]),
    );
    chosen.all(|vertex| is_reached[vertex])
}

/// Whether each vertex is surely joined to no more vertices than its size, and may be to as many.
/// It can be joined only to those that may be as large, and if its size is fixed, that may have it.
pub(super) fn allows_sizes(
    sizes: &[Term],
    joins: &[Term],
    edges: &[[u32; 2]],
    domains: &Domains,
) -> bool {
    let mut steps = vec![Vec::new(); sizes.len()];
    for (&[a, b], &join) in edges.iter().zip(joins) {
        steps[a as usize].push((b as usize, domains.bounds(join)));
        steps[b as usize].push((a as usize, domains.bounds(join)));
    }
    let meets = |start: usize, wanted: i128, passes: &dyn Fn(usize, (i128, i128)) -> bool| {
        let (mut met, mut open) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(vertex) = open.pop().filter(|_| (met.len() as i128) < wanted) {
            let next = steps[vertex]
                .iter()
                .filter(|own| passes(own.0, own.1) && met.insert(own.0));
            open.extend(next.map(|own| own.0));
        }
        met.len() as i128 >= wanted
    };
    sizes.iter().enumerate().all(|(vertex, &size)| {
        let (low, high) = domains.bounds(size);
        !meets(vertex, high + 1, &|_, join| join.0 > 0)
            && meets(vertex, low, &|other, join| {
                join.1 > 0
                    && domains.bounds(sizes[other]).1 >= low
                    && (low < high || domains.contains(sizes[other], low))
            })
    })
}
