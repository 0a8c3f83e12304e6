use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::*;
use crate::backend::Transcript;
use crate::backends::hamilton::Warnsdorff;
use crate::backends::hamilton::tests::{brute_force, graphs, is_tour};
use crate::control::Options;
use crate::error::ErrorKind;

fn ask(graph: &Graph, query: Query) -> Transcript {
    Transcript::complete(&Frontier, &Model::Graph(graph.clone()), query)
}

fn assert_has(graph: &Graph, tours: Count) {
    let found = ask(graph, Query::Best).answers;
    assert_eq!(found.len(), usize::from(!tours.is_zero()));
    assert!(found.iter().all(|tour| is_tour(graph, tour)), "{found:?}");
    assert_eq!(ask(graph, Query::Count).count, tours);
}

fn with_edges(vertices: u32, edges: impl Iterator<Item = [u32; 2]>, closed: bool) -> Graph {
    let mut graph = Graph {
        closed,
        ..Graph::default()
    };
    graph.set_edges(vertices as usize, edges.collect());
    graph
}

fn leaper([rows, columns]: [u32; 2], leap: [u32; 2], closed: bool) -> Graph {
    let apart = |&[a, b]: &[u32; 2]| {
        let [down, right] = [
            (a / columns).abs_diff(b / columns),
            (a % columns).abs_diff(b % columns),
        ];
        [down.min(right), down.max(right)] == leap
    };
    let pairs = (0..rows * columns).array_combinations();
    with_edges(rows * columns, pairs.filter(apart), closed)
}

proptest! {
    #![proptest_config(crate::seeded::cases(600))]

    #[test]
    fn small_graphs_agree_with_brute_force(graph in graphs(1..=7)) {
        let tours = brute_force(&graph);
        assert_has(&graph, Count::from(tours.len() as u64));
        let listed = ask(&graph, Query::All).answers;
        prop_assert!(listed.iter().all(|tour| is_tour(&graph, tour)) && listed.iter().all_unique());
        prop_assert_eq!(listed.len(), tours.len());
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(150))]

    #[test]
    fn larger_graphs_agree_with_the_search(graph in graphs(8..=14)) {
        let model = Model::Graph(graph.clone());
        assert_has(&graph, Transcript::complete(&Warnsdorff, &model, Query::Count).count);
    }
}

#[test]
fn grids_and_knights_have_their_published_counts() {
    for (graph, tours) in [
        (leaper([8, 8], [0, 1], true), "4638576"),
        (leaper([6, 6], [0, 1], false), "458696"),
        (leaper([6, 6], [1, 2], true), "9862"),
        (leaper([3, 60], [1, 2], true), "83842346389750721268361216"),
    ] {
        assert_has(&graph, Count(tours.parse().unwrap()));
    }
}

#[test]
fn every_coding_of_the_mates_gives_the_same_count() {
    let (graph, control) = (leaper([5, 6], [1, 2], false), Control::for_tests());
    let steps = Steps::new(&graph, &control).unwrap().unwrap();
    let possible = degrees::possible(&steps, &control).unwrap().unwrap();
    for width in [16, 19, MOST_SLOTS] {
        let after = |layer: Layer, (step, degrees): (_, &Vec<_>)| {
            layer.after(step, degrees, &control).unwrap()
        };
        let last = (steps.all.iter().zip(&possible)).fold(Layer::first(width, true), after);
        assert_eq!(last.ways(), (37_568u32 / 2).into());
    }
}

#[test]
fn the_highest_slots_keep_their_mates() {
    for width in [16, 19, MOST_SLOTS] {
        let (coding, [near, far]) = (
            mates::Coding::of_width(width),
            [2, 1].map(|back| width as u8 - back),
        );
        let join = |mates, slots| coding.joined(mates, Some(slots), false);
        let longer = join(join(0, [0, far]).unwrap(), [0, near]).unwrap();
        assert_eq!(Some(longer), join(0, [near, far]));
        assert_eq!(longer.unbounded_shr(32 * coding.words as u32), 0);
        assert_eq!(join(longer, [far, near]), None);
    }
}

#[test]
fn threads_change_neither_the_count_nor_the_ticks() {
    let model = Model::Graph(leaper([6, 7], [0, 1], false));
    let run = |threads| {
        let control = Control::new(&Options::default().threads(threads));
        let found = Transcript::of(&control, |to| {
            Frontier.solve(&model, Query::Count, &control, to)
        });
        (found.count, control.progress().ticks())
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_generalised_petersen_graph_has_no_cycle_at_five_modulo_six() {
    for (n, has_cycle) in [(59, false), (60, true), (101, false)] {
        let edges = iproduct!(0..n, 0..3)
            .map(|(i, kind)| [[i, (i + 1) % n], [i, n + i], [n + i, n + (i + 2) % n]][kind]);
        let found = ask(&with_edges(2 * n, edges, true), Query::Best);
        assert_eq!(found.answers.len(), usize::from(has_cycle));
    }
}

#[test]
fn a_wide_graph_is_refused() {
    let (model, control) = (
        Model::Graph(leaper([30, 30], [0, 1], true)),
        Control::for_tests(),
    );
    let ending = Transcript::of(&control, |to| {
        Frontier.solve(&model, Query::Count, &control, to)
    })
    .ending;
    assert_eq!(ending.unwrap_err().kind(), ErrorKind::Unsupported);
}
