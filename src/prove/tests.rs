//! Each checker against brute force: what is found passes, and what is forged passes only if true.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;

use super::{confirm, cover};
use crate::backends::{gauss, hamilton};
use crate::certify::basis::{Basis, Part};
use crate::certify::degrees::Degrees;
use crate::certify::tree::{Tree, Walk};
use crate::certify::weights::Invariant;
use crate::certify::{Best, Flaw, Refutation, answer};
use crate::control::Control;
use crate::model::{Gf2, Graph, Model, Objective, Witness, small_covers};
use crate::seeded::cases;

fn passes(refutation: &Refutation, model: &Model, answer: Option<&[u32]>) -> bool {
    let best = answer.map(|answer| Best {
        answer,
        cost: answer.len() as i128,
    });
    match refutation.check(model, best, &Control::for_tests()) {
        Err(Flaw::Error(error)) => panic!("{error}"),
        checked => checked.is_ok(),
    }
}

fn solves(model: &Model, numbers: &[u32]) -> bool {
    answer::check(model, &mut numbers.to_vec(), &Control::for_tests()).is_ok()
}

fn graphs() -> impl Strategy<Value = Graph> {
    (1..7u32, any::<[bool; 3]>()).prop_flat_map(|(size, [directed, closed, is_bipartite])| {
        let end = weighted(0.3, 0..size);
        (
            vec([0..size, 0..size], 0..=5 * size as usize),
            end.clone(),
            end,
        )
            .prop_map(move |(mut edges, first, last)| {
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

fn tours(graph: &Graph) -> Vec<Vec<u32>> {
    let size = graph.vertices();
    let is_tour = |tour: &Vec<u32>| {
        let steps = size - usize::from(!graph.closed);
        (0..steps).all(|at| graph.neighbours(tour[at]).contains(&tour[(at + 1) % size]))
            && graph.first.unwrap_or(tour[0]) == tour[0]
            && graph.last.unwrap_or(tour[size - 1]) == tour[size - 1]
    };
    (0..size as u32)
        .permutations(size)
        .filter(is_tour)
        .collect()
}

fn systems(variables: u32) -> impl Strategy<Value = Gf2> {
    let equations = vec(
        (vec(0..variables, 0..5), any::<bool>()),
        0..variables as usize + 2,
    );
    equations.prop_map(move |equations| Gf2 {
        variables: variables as usize,
        equations: equations
            .iter()
            .map(|own| own.0.iter().copied().unique())
            .collect(),
        odd: equations.iter().map(|own| own.1).collect(),
        objective: Objective::Fewest,
    })
}

/// The lightest is first.
fn solutions(system: &Gf2) -> Vec<Vec<u32>> {
    let is_solution = |ones: &Vec<u32>| {
        (system.equations())
            .all(|(terms, odd)| (terms.iter().filter(|v| ones.contains(v)).count() % 2 == 1) == odd)
    };
    (0..system.variables as u32)
        .powerset()
        .filter(is_solution)
        .collect()
}

/// `basis` with each of its lists in turn changed in one place.
fn forged(basis: &Basis, at: usize, number: u32) -> Vec<Basis> {
    let mut all = Vec::new();
    let mut forge = |change: &dyn Fn(&mut Basis)| change(all.push_mut(basis.clone()));
    for block in 0..basis.blocks.len() {
        let at = at % basis.blocks[block].len();
        forge(&|own| drop(own.blocks.remove(block)));
        forge(&|own| own.blocks[block][at].0 = number);
        forge(&|own| own.blocks[block][at].1 ^= u64::from(number));
        forge(&|own| _ = own.blocks[block].remove(at));
        forge(&|own| own.blocks[block].push((number, 1 << (at % 3))));
        // The free variables of a dropped block are passed off as zero.
        forge(&|own| {
            let free = own
                .blocks
                .remove(block)
                .into_iter()
                .filter(|row| row.1.is_power_of_two());
            let aside = free.unique_by(|row| row.1).map(|row| row.0).collect_vec();
            let last = own.parts.last_mut().unwrap();
            last.checks.extend(aside.iter().map(|_| number));
            last.aside.extend(aside);
        });
    }
    for part in 0..basis.parts.len() {
        forge(&|own| drop(own.parts.remove(part)));
        forge(&|own| own.parts[part].defining.push(number));
        forge(&|own| own.parts[part].checks.fill(number));
    }
    all
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn a_cover_is_refuted_just_when_it_has_no_solution(cover in small_covers(false), chosen in vec(0..11u32, 0..4)) {
        let answers = cover.answers_in_order();
        let model = Model::ExactCover(cover);
        let found = cover::refutation(&model, true, &Control::for_tests()).unwrap();
        prop_assert_eq!(found.is_some_and(|own| passes(&own, &model, None)), answers.is_empty());
        prop_assert_eq!(solves(&model, &chosen), answers.contains(&chosen.iter().copied().sorted().collect()));
        prop_assert!(answers.iter().all(|answer| solves(&model, answer)));
    }

    #[test]
    fn nothing_refutes_a_cover_that_has_a_solution(
        cover in small_covers(false),
        forgeries in vec((vec((0..99u32, -2..3i64), 0..6), vec((0..99u32, 0..3i64), 0..4), vec(0..99u32, 40), 0..4u32), 20),
    ) {
        let is_solvable = !cover.answers_in_order().is_empty();
        let (items, primary) = (cover.items.max(1) as u32, cover.primary().max(1) as u32);
        let model = Model::ExactCover(cover);
        for (mut weights, mut residues, mut branches, modulus) in forgeries {
            weights.iter_mut().chain(&mut residues).for_each(|own| own.0 %= items);
            branches.iter_mut().for_each(|item| *item %= items);
            let merges = residues.iter().take(modulus as usize).map(|own| (own.0 % primary, own.1 as u32 % primary)).collect();
            for forgery in [
                Refutation::Weights(weights.clone()),
                Refutation::Invariant(Invariant { tight: weights.clone(), modulus, residues: residues.clone() }),
                Refutation::Invariant(Invariant { tight: Vec::new(), modulus, residues }),
                Refutation::Tree(Tree { merges, weights, remembers: false, branches }),
            ] {
                prop_assert!(!(passes(&forgery, &model, None) && is_solvable), "{forgery:?}");
            }
        }
    }

    #[test]
    fn any_choice_of_branches_ends_only_if_there_is_no_solution(
        (plain, general) in (small_covers(true), small_covers(false)),
        weights in vec(-1..2i64, 8),
        choices in vec(0..8u32, 200),
        remembers: bool,
    ) {
        let control = Control::for_tests();
        for cover in [plain, general] {
            let weights = (0..cover.items as u32).zip(weights.clone()).collect();
            let Ok(mut walk) = Walk::new(&cover, &weights, remembers, &control) else { continue };
            let ends = choices.iter().any(|&item| matches!(walk.branch(item), Ok(false)));
            prop_assert!(!ends || cover.answers_in_order().is_empty());
        }
    }

    #[test]
    fn nothing_refutes_a_graph_that_has_a_tour(graph in graphs(), numbers in vec(vec(-1..2i32, 14), 30)) {
        let (control, tours) = (Control::for_tests(), tours(&graph));
        let vertices = || 0..graph.vertices() as u32;
        let model = Model::Graph(graph.clone());
        let mut witness = hamilton::witness(&graph, &control).unwrap();
        let has_witness = witness != Witness::Exhausted;
        prop_assert_eq!(confirm(&model, &mut witness, &control).unwrap().is_some(), has_witness);

        let mut forgeries = Vec::new();
        forgeries.extend(vertices().powerset().flat_map(|set| [Refutation::Sides(set.clone()), Refutation::DeadEnds(set)]));
        let pairs = || vertices().cartesian_product(vertices()).map(<[u32; 2]>::from);
        forgeries.extend(pairs().map(Refutation::Cut));
        if let Ok(degrees) = Degrees::new(&graph, &control) {
            let best = hamilton::potentials(&degrees.edges, &degrees.need, &control).unwrap().0;
            forgeries.extend(pairs().map(|apart| Refutation::Potentials(best.clone(), Some(apart))));
            for (own, apart) in numbers.iter().zip(pairs().map(Some).interleave([None; 15])) {
                forgeries.push(Refutation::Potentials(own[..best.len()].to_vec(), apart));
            }
        }
        for forgery in forgeries {
            prop_assert!(!passes(&forgery, &model, None) || tours.is_empty(), "{forgery:?}");
        }
        for order in vertices().permutations(graph.vertices()).take(24) {
            prop_assert_eq!(solves(&model, &order), tours.contains(&order));
        }
    }

    #[test]
    fn a_basis_shows_only_the_lightest_solutions_best(system in systems(7), other in systems(7), at in 0..9usize, number in 0..8u32) {
        let found = gauss::refutation(&system, &Control::for_tests()).unwrap().unwrap();
        let mut forgeries = vec![found.clone(), Refutation::Sum(vec![number, at as u32])];
        if let Refutation::Basis(basis) = &found {
            forgeries.extend(forged(basis, at, number).into_iter().map(Refutation::Basis));
        }
        let mut looser = system.clone();
        looser.odd.pop();
        looser.equations.truncate(looser.odd.len());
        for (system, is_own) in [(system, true), (looser, false), (other, false)] {
            let all = solutions(&system);
            let model = Model::Gf2(system);
            prop_assert!(!is_own || passes(&found, &model, all.first().map(Vec::as_slice)));
            prop_assert_eq!(solves(&model, &[number]), all.contains(&vec![number]));
            for (forgery, answer) in forgeries.iter().cartesian_product(all.iter().take(12)) {
                let is_true = matches!(forgery, Refutation::Basis(_)) && answer.len() == all[0].len();
                prop_assert!(!passes(forgery, &model, Some(answer)) || is_true, "{forgery:?} {answer:?}");
            }
        }
    }
}

/// Each of the pairs is equal, and a last variable is the sum of their first ones plus 1.
#[test]
fn a_lighter_solution_is_seen_on_any_page_of_the_transform() {
    const PAIRS: u32 = 15;
    let mut equations = (1..PAIRS)
        .map(|pair| vec![2 * pair, 2 * pair + 1])
        .collect_vec();
    equations.push((0..PAIRS).map(|pair| 2 * pair).chain([1]).collect());
    let system = Gf2 {
        variables: 2 * PAIRS as usize,
        odd: (1..=PAIRS).map(|equation| equation == PAIRS).collect(),
        equations: equations.into_iter().collect(),
        objective: Objective::Fewest,
    };
    let basis = gauss::refutation(&system, &Control::for_tests())
        .unwrap()
        .unwrap();
    let model = Model::Gf2(system);
    assert!(passes(&basis, &model, Some(&[0])));
    for heavier in (1..PAIRS).map(|pair| [2 * pair, 2 * pair + 1]) {
        assert!(solves(&model, &heavier) && !passes(&basis, &model, Some(&heavier)));
    }
}

#[test]
fn checks_that_depend_on_each_other_are_seen_past_one_word() {
    let ring = |variables: u32, skipped: bool| {
        let pairs = (0..variables).map(|at| vec![at, (at + 1) % variables]);
        let equations = pairs.take(variables as usize - 1).chain([if skipped {
            vec![0]
        } else {
            vec![0, variables - 1]
        }]);
        Model::Gf2(Gf2 {
            variables: variables as usize,
            equations: equations.collect(),
            odd: vec![false; variables as usize],
            objective: Objective::Fewest,
        })
    };
    let all = Vec::from_iter(0..150);
    let parts = vec![Part {
        aside: all.clone(),
        defining: Vec::new(),
        checks: all.clone(),
    }];
    let basis = Refutation::Basis(Basis {
        blocks: Vec::new(),
        parts,
    });
    assert!(passes(&basis, &ring(150, true), Some(&[])));
    assert!(!passes(&basis, &ring(150, false), Some(&all)));
}
