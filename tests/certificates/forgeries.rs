//! A certificate that is changed, or moved to a neighbouring puzzle, may verify only where brute
//! force says that its claim is true.

use std::fs;

use engine::{Control, Options};
use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::{Desk, seeded};

/// A model, with the objective of its best solution if it has any. Without an objective that is `None`.
type Case = (Value, Option<Option<i128>>);
/// A line, a word in it, what is done to them, and a number.
type Edit = (Index, Index, u8, i64);

fn edited(text: &str, &(line, word, how, number): &Edit) -> String {
    let mut lines = text
        .lines()
        .map(|line| line.split(' ').map(String::from).collect_vec())
        .collect_vec();
    let line = 1 + line.index(lines.len() - 1);
    let (word, words) = (word.index(lines[line].len()), &mut lines[line]);
    match (how, words[word].parse::<i64>()) {
        (0, _) => drop(lines.remove(line)),
        (1, _) => words.insert(word + 1, number.to_string()),
        (2, Ok(_)) => drop(words.remove(word)),
        (3, Ok(old)) => words[word] = (-old).to_string(),
        (_, Ok(old)) => words[word] = (old + number).to_string(),
        _ => lines[1] = vec!["claim unsolvable".into()],
    }
    lines.iter().map(|words| words.join(" ")).join("\n")
}

fn holds_up(cases: [Case; 2], edits: &[Edit]) {
    // The certificate comes from a second search, from the default's own, or from that of `cdcl`.
    let mut desk = Desk::new();
    let recording = Options::default().threads(1).proof(Some("proof".as_ref()));
    let has_costs =
        ["constraints", "exact-cover"].contains(&cases[0].0["puzzle"].as_str().unwrap());
    match edits[0].2 % 3 {
        0 => {}
        1 if has_costs => desk.control = Control::new(&recording.backend("cdcl")),
        _ => desk.control = Control::new(&recording),
    }
    let instances = cases.each_ref().map(|case| desk.load(&case.0));
    for (own, (model, truth)) in instances.iter().zip(&cases) {
        let written = desk.prove(own, "proof");
        assert_eq!(written.is_none(), *truth == Some(None), "{model}");
        let Some((_, text)) = written else { continue };
        assert_eq!(desk.proved(own, &text), Some(*truth), "{model}\n{text}");
        let forgeries = edits
            .iter()
            .map(|edit| edited(&text, edit))
            .chain([text.clone()]);
        for (forgery, (other, (model, truth))) in
            iproduct!(forgeries.collect_vec(), instances.iter().zip(&cases))
        {
            let claim = desk.proved(other, &forgery);
            assert!(
                claim.is_none_or(|claim| claim == *truth),
                "{model}\n{forgery}"
            );
        }
    }
}

/// `parts` with all of them, and without the last.
fn neighbours<T>(parts: &[T], case: impl Fn(&[T]) -> Case) -> [Case; 2] {
    [case(parts), case(&parts[..parts.len() - 1])]
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    vec((any::<Index>(), any::<Index>(), 0..7u8, -2..3i64), 12)
}

fn clauses(clauses: &[Vec<i32>]) -> Case {
    let is_true = |bits: u32, literal: i32| (bits >> (literal.abs() - 1) & 1 == 1) == (literal > 0);
    let solves = |&bits: &u32| {
        clauses
            .iter()
            .all(|own| own.iter().any(|&literal| is_true(bits, literal)))
    };
    (
        json!({"puzzle": "sat", "variables": 5, "clauses": clauses}),
        (0..32).find(solves).map(|_| None),
    )
}

fn literals() -> impl Strategy<Value = Vec<Vec<i32>>> {
    let literal = (1..6i32, any::<bool>())
        .prop_map(|(variable, sign)| if sign { variable } else { -variable });
    vec(vec(literal, 2..4), 12..30)
}

fn priced_cover(options: &[(u8, u64)]) -> Case {
    let items = |bits: u8| {
        (0..4)
            .filter(|item| bits >> item & 1 == 1)
            .map(|item| format!("i{item}"))
            .collect_vec()
    };
    let covers = |chosen: &Vec<&(u8, u64)>| {
        chosen
            .iter()
            .flat_map(|own| items(own.0))
            .sorted()
            .eq(items(15))
    };
    let costs = options
        .iter()
        .powerset()
        .filter(covers)
        .map(|chosen| chosen.iter().map(|own| i128::from(own.1)).sum());
    let (lists, prices): (Vec<_>, Vec<_>) = options.iter().map(|own| (items(own.0), own.1)).unzip();
    (
        json!({"puzzle": "exact-cover", "items": items(15), "options": lists, "costs": prices}),
        costs.min().map(Some),
    )
}

fn walk(edges: &[[usize; 2]], goal: &str, directed: bool) -> Case {
    let is_edge = |(&a, &b): (&usize, &usize)| {
        edges.contains(&[a, b]) || (!directed && edges.contains(&[b, a]))
    };
    let truth = (0..6).permutations(6).filter_map(|order| match goal {
        "shortest-path" => {
            let way = &order[..=order.iter().position(|&vertex| vertex == 5)?];
            (way[0] == 0 && way.iter().tuple_windows().all(is_edge))
                .then_some(Some(way.len() as i128 - 1))
        }
        "hamiltonian-path" => order.iter().tuple_windows().all(is_edge).then_some(None),
        _ => order
            .iter()
            .circular_tuple_windows()
            .all(is_edge)
            .then_some(None),
    });
    let mut model = json!({"puzzle": "graph", "edges": edges, "vertices": [0, 1, 2, 3, 4, 5], "goal": goal, "directed": directed});
    if goal == "shortest-path" {
        (model["from"], model["to"]) = (json!(0), json!(5));
    }
    (model, truth.min())
}

/// A round trip on which the steps in `barred` may not be taken, with the most gain.
fn round_trip(barred: &[[usize; 2]], gains: &[i128]) -> Case {
    let rules = barred
        .iter()
        .map(|[from, to]| format!("x[{from}] != {to}"))
        .chain(["circuit(x)".into()]);
    let gain = (0..5)
        .map(|at| format!("{} * x[{at}]", gains[at]))
        .join(" + ");
    let is_trip = |next: &Vec<usize>| {
        barred.iter().all(|&[from, to]| next[from] != to)
            && std::iter::successors(Some(0), |&at| Some(next[at]))
                .take(5)
                .all_unique()
    };
    let trips = (0..5).permutations(5).filter(is_trip);
    let best = trips
        .map(|next| (0..5).map(|at| gains[at] * next[at] as i128).sum())
        .max();
    let variables = json!({"x": {"range": [0, 4], "shape": [5]}});
    (
        json!({"puzzle": "constraints", "variables": variables, "constraints": rules.collect_vec(), "maximise": gain}),
        best.map(Some),
    )
}

/// The fewest vertices that join the first to the last.
fn region(edges: &[[usize; 2]]) -> Case {
    let joins = |chosen: &Vec<usize>| {
        let mut reached = vec![0];
        for (_, edge) in iproduct!(0..6, edges) {
            if edge.iter().all(|end| chosen.contains(end))
                && edge.iter().any(|end| reached.contains(end))
            {
                reached.extend(edge);
            }
        }
        chosen.contains(&0) && reached.contains(&5)
    };
    let model = json!({
        "puzzle": "constraints",
        "variables": {"x": {"range": [0, 1], "shape": [6]}},
        "constraints": ["x[0] == 1", "x[5] == 1", format!("connected(x, {})", json!(edges))],
        "minimise": "sum(x)",
    });
    (
        model,
        (0..6)
            .powerset()
            .find(joins)
            .map(|chosen| Some(chosen.len() as i128)),
    )
}

fn fillit(pieces: &[usize]) -> Case {
    const SHAPES: [&[&str]; 5] = [
        &["##", "##"],
        &["###", ".#."],
        &[".#.", "###"],
        &["#", "#", "#"],
        &["##.", ".##"],
    ];
    fn fits(pieces: &[usize], side: usize, taken: u64) -> bool {
        let [piece, rest @ ..] = pieces else {
            return true;
        };
        let rows = SHAPES[*piece];
        iproduct!(rows.len()..=side, rows[0].len()..=side).any(|(bottom, right)| {
            let cells = iproduct!(0..rows.len(), 0..rows[0].len())
                .filter(|&(row, col)| &rows[row][col..=col] == "#");
            let cells: u64 = cells
                .map(|(row, col)| {
                    1 << (8 * (bottom - rows.len() + row) + right - rows[0].len() + col)
                })
                .sum();
            cells & taken == 0 && fits(rest, side, taken | cells)
        })
    }
    let side = (2..)
        .find(|&side| fits(pieces, side, 0))
        .map(|side| Some(side as i128));
    (
        json!({"puzzle": "fillit", "pieces": pieces.iter().map(|&piece| SHAPES[piece]).collect_vec()}),
        side,
    )
}

proptest! {
    #![proptest_config(seeded::cases(100))]

    #[test]
    fn clauses_hold_up(parts in literals(), edits in edits()) {
        holds_up(neighbours(&parts, clauses), &edits);
    }

    #[test]
    fn priced_covers_hold_up(parts in vec((1..16u8, 0..6u64), 3..10), edits in edits()) {
        holds_up(neighbours(&parts, priced_cover), &edits);
    }

    #[test]
    fn graphs_hold_up(parts in vec([0..6usize, 0..6], 6..16), goal in 0..3usize, directed: bool, edits in edits()) {
        let goal = ["shortest-path", "hamiltonian-path", "hamiltonian-cycle"][goal];
        holds_up(neighbours(&parts, |edges| walk(edges, goal, directed)), &edits);
    }

    #[test]
    fn circuits_hold_up(parts in vec([0..5usize, 0..5], 1..16), gains in vec(-3..4i128, 5), edits in edits()) {
        holds_up(neighbours(&parts, |barred| round_trip(barred, &gains)), &edits);
    }

    #[test]
    fn regions_hold_up(parts in vec([0..6usize, 0..6], 3..9), edits in edits()) {
        holds_up(neighbours(&parts, region), &edits);
    }

    #[test]
    fn stages_hold_up(parts in vec(0..5usize, 3..6), edits in edits()) {
        holds_up(neighbours(&parts, fillit), &edits);
    }

    #[test]
    fn another_checker_accepts_the_lrat_of_what_is_exported(parts in literals(), edges in vec([0..6usize, 0..6], 6..14)) {
        let desk = Desk::new();
        for (model, _) in [clauses(&parts), walk(&edges, "hamiltonian-cycle", false), round_trip(&[[0, 1], [0, 2], [0, 3], [4, 1], [4, 2], [4, 3]], &[0; 5])] {
            let (instance, mut exported) = (desk.load(&model), Vec::new());
            let Some((kind, text)) = desk.prove(&instance, "out.lrat") else { continue };
            desk.engine.export(&instance, "cnf", &desk.control, &mut exported).unwrap();
            let exported = String::from_utf8(exported).unwrap();
            let lines = exported.lines().filter(|line| !line.starts_with(['c', 'p']));
            let clause = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).filter(|&literal| literal != 0).collect_vec();
            let clauses = lines.map(clause).collect_vec();
            prop_assert!(clauses.iter().all(|clause: &Vec<i32>| clause.iter().all_unique()));
            prop_assert_eq!((&*kind, ordeal_lrat::check(&clauses, &text)), ("lrat", Ok(())));
            prop_assert!(desk.engine.verify(&instance, &desk.folder.path().join("out.lrat"), &desk.control).unwrap().valid);
        }
    }
}

#[test]
fn forged_steps_fail_for_their_own_reasons() {
    let desk = Desk::new();
    let square = json!({"puzzle": "graph", "edges": [[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [4, 2]], "goal": "shortest-path", "from": 1, "to": 4});
    let (line, trip) = (region(&[[0, 1], [1, 5]]).0, round_trip(&[], &[0; 5]).0);
    let pair = clauses(&[vec![1, 2], vec![-1, 2]]).0;
    for (model, steps, flaw) in [
        (&pair, "refutation clauses\n3 0 1 2 0", "does not follow"),
        (
            &pair,
            "refutation clauses\n3 2 0 1 2 0\n4 0 3 0",
            "does not follow",
        ),
        (
            &pair,
            "refutation clauses\n3 2 0 1 2 0\n3 d 3 0\n4 2 0 3 0",
            "no clause 3",
        ),
        (&pair, "refutation clauses\n2 2 0 1 2 0", "not free"),
        (&pair, "refutation clauses\n3 9 0 1 0", "no literal 9"),
        // A definition must be of the next unused variable, over others, and be complete at once.
        (&pair, "refutation clauses\n3 7 -1 0 0", "no literal 7"),
        (&pair, "refutation clauses\n3 6 -6 0 0", "no literal -6"),
        (&pair, "refutation clauses\n3 -6 0 0", "no literal -6"),
        (
            &pair,
            "refutation clauses\n3 6 -1 0 0\n4 6 1 0 0",
            "lemma 4 does not",
        ),
        (
            &pair,
            "refutation clauses\n3 6 -1 0 0\n4 -6 -1 0 0",
            "lemma 4 does not",
        ),
        (
            &pair,
            "refutation clauses\n3 6 -1 0 0\n4 -6 -2 0 0",
            "lemma 4 does not",
        ),
        (
            &pair,
            "refutation clauses\n3 6 0 0\n4 -6 0 0",
            "lemma 4 does not",
        ),
        (
            &pair,
            "refutation clauses\n3 6 -1 0 0\n4 2 0 1 2 0\n5 -6 1 0 0",
            "lemma 5 does not",
        ),
        (&pair, "refutation trivial", "does not fit"),
        (&pair, "refutation clauses through sat", "already"),
        (
            &trip,
            "refutation clauses through sat\nsubtour 9999 0 0 1 2 3 4",
            "not all",
        ),
        (
            &trip,
            "refutation clauses through sat\nsubtour 9999 0",
            "not all",
        ),
        (
            &line,
            "refutation clauses through sat\nseparator 9999 0 0 5 2",
            "misses the separator",
        ),
        (
            &line,
            "refutation clauses through sat\nseparator 9999 0 5 5 1",
            "misses the separator",
        ),
        (&square, "refutation states\nstate 0 0", "the start"),
        (&square, "refutation states\nstate 0 1", "leaves the set"),
        (
            &square,
            "refutation states\nstate 0 1\nstate 1 0\nstate 1 2\nstate 2 3\nstate 2 4",
            "a goal",
        ),
    ] {
        let path = desk.folder.path().join("forged");
        fs::write(
            &path,
            format!("engine-certificate 1\nclaim unsolvable\nencoding 0\n{steps}\nend"),
        )
        .unwrap();
        let verification = desk
            .engine
            .verify(&desk.load(model), &path, &desk.control)
            .unwrap();
        assert!(
            !verification.valid && verification.to_string().contains(flaw),
            "{steps}: {verification}"
        );
    }
}

#[test]
fn one_line_of_inferences_cannot_outgrow_the_limits() {
    let desk = Desk::new();
    let model = json!({"puzzle": "constraints", "variables": {"x": {"range": [0, 1], "shape": [2000]}},
        "constraints": ["sum(x) <= 1000"]});
    let (path, sums) = (desk.folder.path().join("forged"), " 0 1".repeat(100_000));
    let head = "engine-certificate 1\nclaim unsolvable\nencoding 0\nrefutation inferences";
    fs::write(&path, format!("{head}\ncombine 9{sums}\nend\n")).unwrap();
    let control = Control::new(&Options::default().memory_limit(50 << 20));
    let error = desk
        .engine
        .verify(&desk.load(&model), &path, &control)
        .unwrap_err();
    assert!(
        matches!(error.kind(), engine::ErrorKind::Stopped(_)),
        "{error}"
    );
}
