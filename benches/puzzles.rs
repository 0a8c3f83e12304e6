//! Each puzzle through the library, on one thread: encoding, solving, decoding and checking.
#![allow(
    missing_docs,
    reason = "criterion's macros define undocumented functions"
)]

mod common;

use common::{deck, example, langford, lights, queens};
use criterion::{Criterion, criterion_group, criterion_main};
use engine::puzzles::{
    ColourSort, ExactCover, Fillit, Gf2, Graph, KnightsTour, Packing, Queens, Sat, Set, Sudoku,
    Toggle,
};
use engine::{Engine, Options, Outcome, Puzzle, Result};
use itertools::iproduct;
use serde_json::Value;

type Job<P> = fn(&Engine, &P, &Options) -> Result<Outcome<<P as Puzzle>::Solution>>;

fn bench<P: Puzzle>(
    criterion: &mut Criterion,
    name: &str,
    job: Job<P>,
    models: impl IntoIterator<Item = Value>,
) {
    let read = |mut model: Value| {
        let fields = model.as_object_mut().expect("a model is an object");
        fields.retain(|name, _| name != "puzzle" && name != "comment");
        serde_json::from_value(model).expect("the model is valid")
    };
    let puzzles: Vec<P> = models.into_iter().map(read).collect();
    let (engine, options) = (Engine::standard(), Options::default().threads(1));
    criterion.bench_function(&format!("{}/{name}", P::NAME), |bencher| {
        bencher.iter(|| {
            for puzzle in &puzzles {
                let outcome = job(&engine, puzzle, &options).expect("the run succeeds");
                assert!(outcome.stopped.is_none() && outcome.reason.is_none());
            }
        });
    });
}

fn solve_example<P: Puzzle>(criterion: &mut Criterion) {
    bench::<P>(criterion, "example", Engine::solve, [example(P::NAME)]);
}

fn puzzles(criterion: &mut Criterion) {
    let from = |(row, col): (u8, u8)| {
        let mut model = example("knights-tour");
        model["start"] = [row, col].into();
        model
    };
    bench::<KnightsTour>(
        criterion,
        "10x10 from every start",
        Engine::solve,
        iproduct!(0..10, 0..10).map(from),
    );
    bench::<Toggle>(criterion, "30x30", Engine::solve, [lights(30)]);
    bench::<Set>(criterion, "count 729 cards", Engine::count, [deck(6)]);
    bench::<Queens>(criterion, "count 11", Engine::count, [queens(11)]);
    bench::<ExactCover>(
        criterion,
        "count Langford 11",
        Engine::count,
        [langford(11)],
    );
    bench::<Packing>(criterion, "count Soma", Engine::count, [example("soma")]);
    solve_example::<ColourSort>(criterion);
    solve_example::<Fillit>(criterion);
    solve_example::<Sudoku>(criterion);
    solve_example::<Gf2>(criterion);
    solve_example::<Graph>(criterion);
    solve_example::<Sat>(criterion);
}

criterion_group!(benches, puzzles);
criterion_main!(benches);
