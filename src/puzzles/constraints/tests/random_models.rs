//! Random models: the flattening, solved by brute force, against the evaluator.

use itertools::Itertools;
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::control::{Control, Random};
use crate::model::{self, Model};
use crate::puzzle::{Puzzle, Score};
use crate::puzzles::Constraints;

/// Each symbol with its leaves, and then its other forms. `N` is a number, `C` a condition, `L` a
/// list of two, `V` a list of any length and `G` a global constraint. Any may be undefined.
const GRAMMAR: [(char, &str, &str); 9] = [
    (
        'N',
        "a; a; d; x[I % 2]; x[I % 2]; b[I]; K; t[I]; t[a]; x[a]; grid[a][d]; ragged[a][x[0]]",
        "N + N; N - N; N + N - K * N; N * N; K * N; -N; abs(N); N // N; N % N; N // 2; N % 2;
         N % -3; C; N if C else N; min(N, N); max(N, N, K); min(C, C); sum(V); len(V); max(L);
         V[N]; L[I % 2]; grid[N][N]; grid[I + b[0]][b[1]]; ragged[N][I % 2]; sum(b) % 2; prod(L); grid[N, N];
         sum(C for i in range(2)); sum(v * K for v in L); [K, K, K, K][N]; N - N + K",
    ),
    (
        'C',
        "b[I]; b[I]; a R K; x[0] R x[1] + K; d R a; b[a]; True; False",
        "N R N; N R N; N R N; N R N R N; not C; C and C; C or C; C or C or C; C and C or C;
         C and C and C; C == C; C != C; C if C else C; N in V; N not in V; N in [K, K, K];
         N not in range(K, 9, 2); N in range(K, K); any([C, C]); all([C, C, C]); a == N;
         b[I] == C; L R L; L R V; L in [L, (K, K)]; abs(N) R I; N not in range(-1, 5); all(v R N for v in L); x[0] == N",
    ),
    (
        'L',
        "x; b[1:]; t[:-1]; grid[a]; grid[I]",
        "[N, N]; L[::-1]; reversed(L); zip(L, L)[1]; [N] + [C]; L if C else L; [L, L][N]",
    ),
    (
        'V',
        "t; b; ragged[a]; range(K, 3); x[I:]",
        "L; L + L; V[I:K]; ragged[N]",
    ),
    (
        'G',
        "all_different(x); circuit(x); connected(b, [[I, I]]); table(x, grid)",
        "all_different([N, N, N]); all_different([L, [N]]); table(L, grid); circuit([N, N, N]);
         regular(L, moves, I, [1, I]); no_overlap([N, N, a], [1, 2, 1 + I]);
         cumulative([N, N, d], [2, I, 1], [1, 2, I], 1 + I); connected([L, [C]], [[0, I], [I, 2]]);
         no_overlap([N, a, d], [N, x[0], I]); cumulative([N, a, d], [N, x[0], I], [b[0], I, N], N);
         no_overlap_2d([a, N, I], [x[0], x[1], d], [I, N, 2], [1, I, N]); subcircuit(x + [N]);
         subcircuit(x + [a, I + b[0]]); inverse(L, L); inverse(x + [a], [N, 2 * b[0], b[1]]);
         global_cardinality(x + [N], [I, K], L); value_precede(x + [N, a], [I, K, I]);
         bin_packing([b[0], N, x[0]], [I, K, 1], L); routes(x + [a, N], [0, I, I, I], [1 + I, I]);
         routes(x + [a], [I, I, I], [2 + I]); routes([3 - a] + x + [b[0] + b[1]], [0, 0, 1, 2], [I, 2]);
         all(all_different([x[i], N]) for i in range(2))",
    ),
    ('R', "==; ==; !=; !=; <; <=; >; >=", ""),
    ('K', "-3; -2; -1; 0; 1; 1; 2; 3; 4", ""),
    ('I', "0; 1; 2", ""),
    (
        'H',
        "p; q; a; b[0]; 4611686018427387904; 9223372036854775807; -9223372036854775807; K",
        "H - H; H - H; H + H; K * H; -H; abs(H); max(H, H); min(H, H); H // K; H % 5; H * b[1];
         H if b[I] else H; [H, H][a]; p - q; H R H",
    ),
];

fn grown(random: &mut Random, text: &str, depth: u32) -> String {
    let symbols = text.chars().map(|symbol| {
        let Some((_, leaves, others)) = GRAMMAR.iter().find(|rule| rule.0 == symbol) else {
            return symbol.to_string();
        };
        let is_leaf = depth == 0 || others.is_empty() || random.random_bool(0.2);
        let forms = if is_leaf { leaves } else { others }
            .split(';')
            .collect_vec();
        let form = forms.choose(random).unwrap().trim();
        let inner = grown(random, form, depth.saturating_sub(1));
        if symbol == 'R' {
            inner
        } else {
            format!("({inner})")
        }
    });
    symbols.collect()
}

fn random_model(seed: u64, forms: &[&str], objective: &str) -> Constraints {
    let random = &mut Random::seed_from_u64(seed);
    let mut numbers = |count| Vec::from_iter((0..count).map(|_| random.random_range(-2..=3_i64)));
    let moves = (0..3).cartesian_product(-1..3).zip(numbers(12));
    let mut fields = json!({
        "data": {
            "t": numbers(3),
            "grid": [numbers(2), numbers(2), numbers(2), numbers(2)],
            "ragged": [numbers(1), [], numbers(3)],
            "moves": moves.map(|((from, value), to)| [from, value, to.abs()]).collect_vec(),
        },
        "variables": {
            "a": [-1, 2],
            "d": {"values": numbers(2)},
            "x": {"range": [0, 2], "shape": [2]},
            "b": {"range": [0, 1], "shape": [3]},
        },
    });
    if objective == "H" {
        let ends = [i64::MIN, -(1 << 62) - 1, (1 << 62) - 1, i64::MAX - 2];
        for name in ["p", "q"] {
            let low = *ends.choose(random).unwrap();
            fields["variables"][name] = json!([low, low + 2]);
        }
        (fields["variables"]["x"], fields["variables"]["d"]) = (json!([0, 0]), json!([0, 0]));
    }
    let constraints = (0..random.random_range(1..=2)).map(|_| {
        let (form, depth) = (forms.choose(random).unwrap(), random.random_range(1..=3));
        grown(random, form, depth)
    });
    fields["constraints"] = constraints.collect();
    if let Some(sense) = ["minimise", "maximize", "", ""]
        .choose(random)
        .filter(|s| !s.is_empty())
    {
        fields[sense] = grown(random, objective, 2).into();
    }
    serde_json::from_value(fields).unwrap()
}

/// Whether the model could be compared: it may have a mistake, or too wide a helper.
fn flattening_agrees_with_the_evaluator(puzzle: &Constraints) -> bool {
    let (control, text) = (Control::for_tests(), serde_json::to_string(puzzle).unwrap());
    let Ok(encoding) = puzzle.encode(&control) else {
        return false;
    };
    let Model::Constraints(flat) = &encoding.model else {
        unreachable!()
    };
    flat.assert_well_formed();
    if flat.domains.iter().any(|domain| domain.size() > 400) {
        return false;
    }
    let mut free: Constraints = serde_json::from_str(&text).unwrap();
    (free.constraints, free.minimise, free.maximize) = (Vec::new(), None, None);
    let Model::Constraints(unconstrained) = free.encode(&control).unwrap().model else {
        unreachable!()
    };
    let answer = |values: &[i64]| model::Constraints::answer(values.iter().copied());
    let wanted = unconstrained
        .all_assignments()
        .into_iter()
        .filter_map(|values| {
            let assignment = (encoding.decode)(&answer(&values));
            let verdict = puzzle.check(&assignment);
            assert!(
                !format!("{verdict:?}").contains("worked out"),
                "{verdict:?} in {text}"
            );
            verdict
                .ok()
                .map(|()| (values, puzzle.cost(&assignment).map(Into::into)))
                .filter(|(_, score)| score.is_some() || flat.cost.is_none())
        });
    // An assignment that came twice would be a helper that does not follow from the variables.
    let found = flat
        .assignments_by_backtracking()
        .into_iter()
        .map(|values| {
            let cost = flat.cost_of(&answer(&values));
            let score = cost.map(|cost| Score::of_cost(cost, encoding.is_maximised));
            (values[..flat.originals].to_vec(), score)
        });
    // The builder cannot see that theirs follow from the variables, though they do.
    let has_own_helpers = text.contains("routes") || text.contains("subcircuit");
    assert!(
        (!flat.has_free_helpers || has_own_helpers) && found.eq(wanted),
        "{text}\n{flat:?}"
    );
    true
}

const SMALL: [&str; 4] = ["C", "C", "C", "G"];
const HUGE: [&str; 3] = ["H R H", "(H R H) or b[2]", "all_different([H, H])"];

proptest! {
    #![proptest_config(crate::seeded::cases(600))]

    #[test]
    fn a_flattened_model_has_just_the_solutions_that_pass_the_check(seed: u64) {
        flattening_agrees_with_the_evaluator(&random_model(seed, &SMALL, "N"));
    }

    #[test]
    fn a_model_of_huge_numbers_is_refused_or_flattened_rightly(seed: u64) {
        flattening_agrees_with_the_evaluator(&random_model(seed, &HUGE, "H"));
    }
}

#[test]
fn many_random_models_can_be_compared() {
    for (forms, objective, fewest) in [(&SMALL[..], "N", 70), (&HUGE, "H", 20)] {
        let models = (0..100).map(|seed| random_model(seed, forms, objective));
        let compared = models.filter(flattening_agrees_with_the_evaluator).count();
        assert!(compared >= fewest, "{compared}");
    }
}
