use itertools::Itertools;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::control::Options;
use crate::model::Shard;
use crate::seeded::cases;

/// The search with none of the rules that can be left out.
const PLAIN: Tuning = Tuning {
    walks: false,
    patches: false,
    filters: false,
    nodes_per_test: u64::MAX,
    first_turn: u64::MAX,
};

/// Each rule alone, as eager as it can be, and then all together.
const VARIANTS: [Tuning; 6] = [
    Tuning {
        walks: true,
        ..PLAIN
    },
    Tuning {
        patches: true,
        first_turn: 64,
        ..PLAIN
    },
    Tuning {
        filters: true,
        ..PLAIN
    },
    Tuning {
        nodes_per_test: 0,
        ..PLAIN
    },
    Tuning {
        first_turn: 1,
        ..PLAIN
    },
    Tuning::DEFAULT,
];

/// Half of them are bipartite.
pub(in crate::backends) fn graphs(
    sizes: std::ops::RangeInclusive<u32>,
) -> impl Strategy<Value = Graph> {
    (sizes, any::<[bool; 3]>()).prop_flat_map(|(size, [directed, closed, is_bipartite])| {
        let least = (size as usize) << (usize::from(directed) + usize::from(is_bipartite));
        let (edges, end) = (
            vec([0..size, 0..size], least..=3 * least),
            weighted(0.3, 0..size),
        );
        (edges, end.clone(), end).prop_map(move |(mut edges, first, last)| {
            edges.retain(|[a, b]| !is_bipartite || (a + b) % 2 == 1);
            let mut graph = Graph {
                directed,
                closed,
                first,
                last,
                ..Graph::default()
            };
            graph.set_edges(size as usize, edges);
            graph
        })
    })
}

fn has_edge(graph: &Graph, from: u32, to: u32) -> bool {
    graph.neighbours(from).contains(&to)
}

pub(in crate::backends) fn is_tour(graph: &Graph, tour: &[u32]) -> bool {
    let mut steps = tour
        .iter()
        .chain(&tour[..usize::from(graph.closed)])
        .tuple_windows();
    tour.iter().copied().sorted().eq(0..graph.vertices() as u32)
        && steps.all(|(&from, &to)| has_edge(graph, from, to))
        && graph.first.is_none_or(|first| first == tour[0])
        && graph.last.is_none_or(|last| tour.ends_with(&[last]))
}

/// The same for all the ways to write one solution.
fn canonical(graph: &Graph, mut tour: Vec<u32>) -> Vec<u32> {
    if graph.closed {
        let zero = tour.iter().position_min().unwrap();
        tour.rotate_left(zero);
        if !graph.directed && tour.get(1) > tour.last() {
            tour[1..].reverse();
        }
    }
    tour
}

pub(in crate::backends) fn brute_force(graph: &Graph) -> Vec<Vec<u32>> {
    let orders = (0..graph.vertices() as u32).permutations(graph.vertices());
    let tours = orders.filter(|tour| is_tour(graph, tour));
    tours
        .map(|tour| canonical(graph, tour))
        .sorted()
        .dedup()
        .collect()
}

fn ask(tuning: Tuning, graph: &Graph, query: Query, threads: usize) -> Transcript {
    let control = Control::new(&Options::default().threads(threads));
    let found = Transcript::of(&control, |findings| {
        Ok(tuning.solve(graph, query, &control, findings)?)
    });
    assert!(found.ending.is_ok() && found.answers.iter().all(|tour| is_tour(graph, tour)));
    found
}

fn listed(tuning: Tuning, graph: &Graph) -> Vec<Vec<u32>> {
    let tours = ask(tuning, graph, Query::All, 1).answers.into_iter();
    tours.map(|tour| canonical(graph, tour)).sorted().collect()
}

fn agrees(tuning: Tuning, graph: &Graph, tours: &[Vec<u32>]) -> bool {
    listed(tuning, graph) == tours
        && ask(tuning, graph, Query::Best, 1).answers.len() == tours.len().min(1)
        && ask(tuning, graph, Query::Count, 1).count == Count::from(tours.len() as u64)
}

/// Every way to give each vertex a step in and another out, as the piece that each vertex is on.
/// A path is closed through one more vertex.
fn cycle_covers(graph: &Graph) -> Vec<Vec<u32>> {
    let (hub, all) = (
        graph.vertices() as u32,
        graph.vertices() + usize::from(!graph.closed),
    );
    let is_cover = |next: &Vec<u32>| {
        (0..).zip(next).all(|(from, &to)| {
            let is_given = |end: Option<u32>, at| at != hub && end.is_none_or(|end| end == at);
            let is_step = match (from == hub, to == hub) {
                (true, _) => is_given(graph.first, to),
                (_, true) => is_given(graph.last, from),
                _ => has_edge(graph, from, to),
            };
            let must_close = graph.closed && graph.last == Some(from);
            is_step
                && (graph.directed || next[to as usize] != from)
                && (!must_close || is_given(graph.first, to))
        })
    };
    let pieces = |next: Vec<u32>| {
        let onward = |start| std::iter::successors(Some(start), |&at| Some(next[at as usize]));
        (0..hub)
            .map(|at| onward(at).take(all).min().unwrap())
            .collect()
    };
    (0..all as u32)
        .permutations(all)
        .filter(is_cover)
        .map(pieces)
        .collect()
}

fn is_true(graph: &Graph, witness: &Witness) -> bool {
    let vertices = || 0..graph.vertices() as u32;
    let edges = || {
        vertices()
            .cartesian_product(vertices())
            .filter(|&(a, b)| has_edge(graph, a, b))
    };
    match witness {
        &Witness::Disconnected(a, b) => {
            let mut sets = crate::backends::common::union_find::UnionFind::new(graph.vertices());
            edges().for_each(|(a, b)| _ = sets.union(a, b));
            sets.find(a) != sets.find(b)
        }
        Witness::DeadEnds(ends) => {
            !ends.is_empty()
                && ends.iter().all(|&end| {
                    let mut ways_in = edges().filter(|&(_, to)| to == end);
                    ways_in.all(|(from, _)| graph.neighbours(end).iter().all(|&to| to == from))
                })
        }
        Witness::Sides { larger, smaller } => {
            larger.len() >= smaller.len()
                && larger
                    .iter()
                    .chain(smaller)
                    .copied()
                    .sorted()
                    .eq(vertices())
                && edges().all(|(a, b)| larger.contains(&a) != larger.contains(&b))
        }
        Witness::NoLoops => cycle_covers(graph).is_empty(),
        &Witness::SeparateLoops(a, b) => {
            (cycle_covers(graph).iter()).all(|piece| piece[a as usize] != piece[b as usize])
        }
        other => *other == Witness::Exhausted,
    }
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn every_query_agrees_with_brute_force_and_every_witness_is_true(graph in graphs(1..=7)) {
        let tours = brute_force(&graph);
        prop_assert!(agrees(PLAIN, &graph, &tours) && agrees(Tuning::DEFAULT, &graph, &tours));
        prop_assert!(is_true(&graph, &ask(Tuning::DEFAULT, &graph, Query::Best, 1).witness));
    }

    #[test]
    fn no_rule_changes_an_answer(graph in graphs(8..=13)) {
        let tours = listed(PLAIN, &graph);
        for tuning in VARIANTS {
            prop_assert!(agrees(tuning, &graph, &tours), "{:?}", tuning);
        }
    }
}

proptest! {
    #![proptest_config(cases(80))]

    #[test]
    fn shards_add_up_on_any_threads(graph in graphs(1..=13), parts in 1..5u32) {
        let (mut total, mut splits) = (Count::default(), Vec::new());
        for part in 1..=parts {
            let tuning = Tuning { walks: part % 2 == 0, patches: part > 2, ..Tuning::DEFAULT };
            let found = ask(tuning, &graph, Query::CountShard(Shard { part, parts }), part as usize);
            total += found.count;
            splits.push(found.split.unwrap());
        }
        prop_assert!(splits.iter().all_equal());
        prop_assert_eq!(total, ask(PLAIN, &graph, Query::Count, 1).count);
    }
}

#[test]
fn subtours_that_cannot_exist_or_cannot_meet_are_witnesses() {
    let witness = |size, edges: &[[u32; 2]]| {
        let mut graph = Graph {
            closed: true,
            ..Graph::default()
        };
        graph.set_edges(size, edges.to_vec());
        let found = ask(Tuning::DEFAULT, &graph, Query::Best, 1).witness;
        assert!(is_true(&graph, &found));
        found
    };
    let three_on_two = [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4]];
    assert_eq!(witness(5, &three_on_two), Witness::NoLoops);
    let bridged_triangles = [[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3]];
    assert_eq!(witness(6, &bridged_triangles), Witness::SeparateLoops(0, 3));
}
