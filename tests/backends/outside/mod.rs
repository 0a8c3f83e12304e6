//! An outside backend can read and report all that a built-in one can.

mod brute;

use std::time::Duration;

use brute::Brute;
use engine::model::{Feature, Kind, Model, Query, Witness};
use engine::testing::verify_with;
use engine::{
    Backend, Control, Engine, Error, ErrorKind, Findings, Instance, Options, Puzzle, Request,
    Result, Status, puzzles,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::Folder;

fn read<P: Puzzle>(fields: Value) -> P {
    serde_json::from_value(fields).unwrap()
}

fn on_brute(kind: Kind) -> (Engine, Options) {
    (
        Engine::standard().backend(Brute(kind)),
        Options::default().backend("brute"),
    )
}

/// Holds brute force on each of `kinds` to the built-in backends, and to known figures.
#[track_caller]
fn agrees<P: Puzzle>(puzzle: &P, kinds: &[Kind], objective: Option<i128>, count: Option<u128>) {
    for &kind in kinds {
        let (engine, options) = on_brute(kind);
        let agreed = verify_with(&engine, &Options::default(), puzzle);
        assert!(agreed.backends.len() > 1 && agreed.backends.contains(&"brute".into()));
        let own_count = engine
            .count(puzzle, &options)
            .ok()
            .and_then(|o| o.count?.to_u128());
        assert_eq!((agreed.objective, own_count), (objective, count), "{kind}");
    }
}

fn fillit() -> puzzles::Fillit {
    read(json!({"pieces": [["##", ".#", ".#"], ["##", "##"]]}))
}

fn cycles(edges: impl IntoIterator<Item = [u32; 2]>, directed: bool) -> puzzles::Graph {
    let edges = Vec::from_iter(
        edges
            .into_iter()
            .map(|ends| ends.map(|end| end.to_string())),
    );
    read(json!({"edges": edges, "directed": directed, "goal": "hamiltonian-cycle"}))
}

fn triangle() -> puzzles::ExactCover {
    read(json!({"items": ["a", "b", "c"], "options": [["a", "b"], ["b", "c"], ["a", "c"]]}))
}

#[test]
fn colours_and_multiplicities_are_read() {
    let cover: puzzles::ExactCover = read(json!({
        "items": ["a"],
        "secondary": ["x"],
        "multiplicity": {"a": [1, 2]},
        "options": [["a", "x:red"], ["a", "x:red"], ["a", "x:blue"], ["a"]],
    }));
    agrees(&cover, &[Kind::ExactCover, Kind::Cnf], None, Some(8));
}

#[test]
fn the_objective_gives_the_fewest_ones_and_moves() {
    let lights: puzzles::Toggle = read(json!({"rows": 2, "cols": 3}));
    agrees(
        &lights,
        &[Kind::Gf2, Kind::Cnf, Kind::Space],
        Some(2),
        Some(4),
    );
    let tubes: puzzles::ColourSort = read(json!({"tubes": [["r", "b"], ["b", "r"], []]}));
    agrees(&tubes, &[Kind::Space], Some(3), None);
}

#[test]
fn the_objective_gives_the_lexicographically_first() {
    agrees(&fillit(), &[Kind::ExactCover, Kind::Cnf], Some(3), None);
    let cards = ["a", "b", "c"]
        .iter()
        .cartesian_product(["x", "y", "z"])
        .collect_vec();
    let deck: puzzles::Set = read(json!({"features": ["one", "two"], "cards": cards}));
    agrees(&deck, &[Kind::Space], None, Some(12));
}

#[test]
fn helper_variables_do_not_tell_solutions_apart() {
    let system: puzzles::Gf2 =
        read(json!({"equations": [{"xor": ["a", "b", "c", "d", "e", "f"], "equals": 1}]}));
    agrees(&system, &[Kind::Cnf], None, Some(32));
}

#[test]
fn lazy_clauses_cut_the_subtours_of_a_prism() {
    let edges = [
        [1, 2],
        [2, 3],
        [3, 1],
        [4, 5],
        [5, 6],
        [6, 4],
        [1, 4],
        [2, 5],
        [3, 6],
    ];
    agrees(
        &cycles(edges, false),
        &[Kind::Graph, Kind::Cnf],
        None,
        Some(3),
    );
}

#[test]
fn a_cycle_counts_in_each_direction_only_if_the_graph_is_directed() {
    let edges = || (1..=4).permutations(2).map(|ends| [ends[0], ends[1]]);
    for (directed, count) in [(false, 3), (true, 6)] {
        agrees(
            &cycles(edges(), directed),
            &[Kind::Graph],
            None,
            Some(count),
        );
    }
}

#[test]
fn symmetries_give_the_orbits_but_do_not_pass_through_a_reduction() {
    let queens: puzzles::Queens = read(json!({"size": 5}));
    let (engine, options) = on_brute(Kind::ExactCover);
    for options in [options, Options::default()] {
        let orbits = engine.count_up_to_symmetry(&queens, &options).unwrap();
        assert_eq!(orbits.count, Some(2.into()));
    }
    let (engine, options) = on_brute(Kind::Cnf);
    let refusal = engine
        .count_up_to_symmetry(&queens, &options)
        .err()
        .unwrap();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
}

#[test]
fn merge_adds_up_its_shards_and_keeps_them_apart_from_another_backends() -> Result<()> {
    let queens = Instance::of(read::<puzzles::Queens>(json!({"size": 5})))?;
    let ((engine, _), folder) = (on_brute(Kind::ExactCover), Folder::new());
    for (backend, part) in itertools::iproduct!(["brute", "bitset"], 1..=3) {
        let control = Control::new(&Options::default().backend(backend));
        let report = engine.report(&queens, &Request::count_shard(part, 3)?, &control)?;
        folder.write(&format!("{backend}{part}"), json!(report).to_string());
    }
    assert_eq!(
        folder.run("merge brute1 brute2 brute3").exits(0).out,
        "10\n"
    );
    let mixed = folder.run("merge brute1 brute2 bitset3");
    mixed.exits(2).says("split by another backend");
    Ok(())
}

#[test]
fn a_count_can_pass_128_bits() {
    let clause: puzzles::Sat = read(json!({"variables": 193, "clauses": [[3, 90]]}));
    let (engine, options) = on_brute(Kind::Cnf);
    let count = |options: &Options| engine.count(&clause, options).unwrap().count.unwrap();
    assert_eq!(count(&options), count(&Options::default()));
    assert_eq!(count(&options).to_u128(), None);
}

fn reason<P: Puzzle>(puzzle: &P, (engine, options): (Engine, Options)) -> String {
    let outcome = engine.solve(puzzle, &options).unwrap();
    assert_eq!(outcome.status, Status::Unsolvable);
    outcome.reason.unwrap()
}

#[test]
fn weights_and_sides_are_put_into_the_puzzles_words() {
    let weights = reason(&triangle(), on_brute(Kind::ExactCover));
    assert!(
        weights.contains("a = 1, b = 1 and c = 1") && weights.contains("multiple of 2"),
        "{weights}"
    );
    let graph = cycles([[1, 3], [1, 4], [1, 5], [2, 3], [2, 4], [2, 5]], false);
    let sides = reason(&graph, on_brute(Kind::Graph));
    assert_eq!(
        sides,
        reason(&graph, (Engine::standard(), Options::default()))
    );
    assert!(sides.contains("3 red and 2 blue"), "{sides}");
}

/// A backend that is one function.
struct Stub<F>(Kind, F);

impl<F: Fn(&Model, &Control, &mut Findings<'_>) -> Result<()> + Send + Sync> Backend for Stub<F> {
    fn name(&self) -> &str {
        "stub"
    }

    fn models(&self) -> &[Kind] {
        std::slice::from_ref(&self.0)
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[
            Feature::Fewest,
            Feature::FirstInOrder,
            Feature::HelperVariables,
        ]
    }

    fn solve(
        &self,
        model: &Model,
        _: Query,
        control: &Control,
        found: &mut Findings<'_>,
    ) -> Result<()> {
        self.1(model, control, found)
    }
}

/// The error that a run on `solve` ends with.
fn failure<P: Puzzle>(
    puzzle: &P,
    kind: Kind,
    solve: impl Fn(&Model, &Control, &mut Findings<'_>) -> Result<()> + Send + Sync + 'static,
) -> String {
    let options = Options::default()
        .backend("stub")
        .time_limit(Duration::from_secs(1000));
    let error = Engine::standard()
        .backend(Stub(kind, solve))
        .solve(puzzle, &options);
    error.err().unwrap().to_string()
}

#[test]
fn what_affects_only_speed_can_be_read() {
    let tell = |model: &Model, control: &Control, _: &mut Findings<'_>| {
        assert!(control.time_left().unwrap() < Duration::from_secs(1000));
        assert_eq!(control.sufficient_bound(), None);
        Err(Error::internal(match model {
            Model::ExactCover(cover) => {
                // The pieces are the primary items, and the cells follow them row by row.
                let cells = |order: &[u32]| {
                    order
                        .iter()
                        .map(|&item| item as usize - cover.primary())
                        .join(" ")
                };
                format!("orders [{}]", cover.item_orders().map(cells).join(", "))
            }
            Model::Cnf(cnf) => format!("antichain {}", cnf.is_antichain()),
            _ => unreachable!(),
        }))
    };
    let by_columns = failure(&fillit(), Kind::ExactCover, tell);
    assert!(
        by_columns.contains("orders [0 3 6 1 4 7 2 5 8]"),
        "{by_columns}"
    );
    assert!(failure(&triangle(), Kind::Cnf, tell).contains("antichain true"));
    let clause: puzzles::Sat = read(json!({"clauses": [[1, 2]]}));
    assert!(failure(&clause, Kind::Cnf, tell).contains("antichain false"));
}

#[test]
fn a_witness_that_does_not_fit_its_model_is_an_error() {
    let giving = |witness: Witness| {
        move |_: &Model, _: &Control, found: &mut Findings<'_>| {
            found.refute(witness.clone());
            Ok(())
        }
    };
    let path = cycles([[1, 2], [2, 3]], false);
    let lights: puzzles::Toggle = read(json!({"rows": 1, "cols": 2}));
    for said in [
        failure(
            &triangle(),
            Kind::ExactCover,
            giving(Witness::Uncoverable(3)),
        ),
        failure(
            &triangle(),
            Kind::ExactCover,
            giving(Witness::weights(vec![(3, 1)], 2)),
        ),
        failure(
            &path,
            Kind::Graph,
            giving(Witness::sides(Vec::new(), Vec::new())),
        ),
        failure(
            &path,
            Kind::Graph,
            giving(Witness::sides(vec![0, 3], vec![1])),
        ),
        failure(&lights, Kind::Gf2, giving(Witness::Contradiction(vec![2]))),
    ] {
        assert!(
            said.contains("stub gave a witness that does not fit"),
            "{said}"
        );
    }
}
