//! No tour, by two sides, a cut or dead ends.

use super::{Checked, index};
use crate::control::Control;
use crate::model::Graph;

/// Whether an end that is given as `end`, or else free, may be `vertex`.
pub(super) fn may_be(end: Option<u32>, vertex: u32) -> bool {
    end.is_none_or(|end| end == vertex)
}

fn marked(graph: &Graph, vertices: &[u32], control: &Control) -> Checked<Vec<bool>> {
    let mut is_marked = control.filled(false, graph.vertices())?;
    for &vertex in vertices {
        let mark = &mut is_marked[index(vertex, graph.vertices(), "vertex")?];
        ensure!(
            !std::mem::replace(mark, true),
            "vertex {vertex} is listed twice"
        );
    }
    Ok(is_marked)
}

/// Every edge crosses between `side` and the rest, so a tour alternates, and their sizes forbid that.
pub(super) fn check_sides(graph: &Graph, side: &[u32], control: &Control) -> Checked {
    let (is_in, mut ticker) = (marked(graph, side, control)?, control.ticker());
    for (from, neighbours) in graph.neighbours.iter().enumerate() {
        ticker.tick()?;
        let crosses = neighbours
            .iter()
            .all(|&to| is_in[to as usize] != is_in[from]);
        ensure!(crosses, "an edge from vertex {from} stays on its side");
    }
    let is_even = graph.vertices().is_multiple_of(2);
    let is_on = |end: Option<u32>, side: bool| end.is_none_or(|end| is_in[end as usize] == side);
    for (start, size) in [(true, side.len()), (false, graph.vertices() - side.len())] {
        let can_alternate = size == graph.vertices().div_ceil(2)
            && (is_even || !graph.closed)
            && is_on(graph.first, start)
            && is_on(graph.last, start != is_even);
        ensure!(!can_alternate, "a tour could alternate between the sides");
    }
    Ok(())
}

/// Neither vertex can be reached from the other.
pub(super) fn check_cut(graph: &Graph, [a, b]: [u32; 2], control: &Control) -> Checked {
    let mut ticker = control.ticker();
    for (from, to) in [(a, b), (b, a)] {
        let (mut is_reached, mut open) = (marked(graph, &[from], control)?, vec![from]);
        while let Some(vertex) = open.pop() {
            ticker.tick()?;
            let is_new = |&&next: &&u32| !std::mem::replace(&mut is_reached[next as usize], true);
            open.extend(graph.neighbours(vertex).iter().filter(is_new));
        }
        let is_apart = !is_reached[index(to, graph.vertices(), "vertex")?];
        ensure!(is_apart, "there is a way from vertex {from} to {to}");
    }
    Ok(())
}

/// No tour passes through any of `ends`, and they cannot all be its ends.
pub(super) fn check_dead_ends(graph: &Graph, ends: &[u32], control: &Control) -> Checked {
    let is_listed = marked(graph, ends, control)?;
    let (mut is_entered, mut ticker) = (vec![false; graph.vertices()], control.ticker());
    // Only a cycle of one or two vertices leaves a vertex by the way that it came.
    let may_return = graph.closed && graph.vertices() <= 2;
    for (from, neighbours) in (0..).zip(graph.neighbours.iter()) {
        ticker.tick()?;
        for &end in neighbours.iter().filter(|&&to| is_listed[to as usize]) {
            is_entered[end as usize] = true;
            let passes = graph
                .neighbours(end)
                .iter()
                .any(|&to| to != from || may_return);
            ensure!(!passes, "a tour could pass through vertex {end}");
        }
    }
    let is_alone = graph.vertices() == 1;
    let starts = |end| may_be(graph.first, end) && (is_alone || !graph.neighbours(end).is_empty());
    let stops = |end| may_be(graph.last, end) && is_entered[end as usize];
    let is_possible = match *ends {
        [] => true,
        _ if graph.closed => false,
        [end] => starts(end) || stops(end),
        [a, b] => (starts(a) && stops(b)) || (starts(b) && stops(a)),
        _ => false,
    };
    ensure!(!is_possible, "a tour could have its ends at the dead ends");
    Ok(())
}
