//! The puzzles of moves, through the library.

use engine::{Control, Engine, Input, Options, Report, Request, Status, Wishes};
use serde_json::{Value, json};

fn answer(input: Input, options: &Options) -> engine::Result<Report> {
    Engine::standard().answer(input, &Request::solve(), options)
}

fn solved(model: &Value, options: &Options) -> Report {
    answer(Input::bytes("model.json", model.to_string()), options).unwrap()
}

fn tiles(rows: Value) -> Value {
    json!({"puzzle": "sliding-tiles", "tiles": rows})
}

#[test]
fn the_known_puzzles_take_their_known_numbers_of_moves() {
    for (name, least) in [
        ("moves", 17),
        ("jugs", 7),
        ("river-crossing", 7),
        ("hanoi", 15),
        ("klotski", 81),
        ("sas", 12),
    ] {
        let report = answer(Input::example(name), &Options::default()).unwrap();
        assert_eq!(
            (report.status, report.objective),
            (Status::Optimal, Some(least)),
            "{name}"
        );
    }
}

#[test]
fn every_planner_proves_the_hardest_8_puzzle_with_one_plan_on_any_threads() {
    let model = tiles(json!([[8, 6, 7], [2, 5, 4], [3, 0, 1]]));
    for backend in ["pdb", "ida", "bidirectional", "auto"] {
        let [one, two] = [1, 2].map(|threads| {
            solved(
                &model,
                &Options::default().backend(backend).threads(threads),
            )
        });
        assert_eq!((one.status, one.objective), (Status::Optimal, Some(31)));
        assert_eq!(json!(one)["solutions"], json!(two)["solutions"]);
    }
}

#[test]
fn parity_refutes_at_once_what_no_search_could() {
    let french = [
        "  ooo", " ooooo", "ooooooo", "ooo.ooo", "ooooooo", " ooooo", "  ooo",
    ];
    for (model, reason) in [
        (
            tiles(json!([
                [1, 2, 3, 4],
                [5, 6, 7, 8],
                [9, 10, 11, 12],
                [13, 15, 14, 0]
            ])),
            "one swap",
        ),
        (json!({"puzzle": "pegs", "board": french}), "odd"),
    ] {
        let report = solved(&model, &Options::default());
        assert!(
            report
                .reason
                .as_ref()
                .is_some_and(|own| own.contains(reason)),
            "{:?}",
            report.reason
        );
    }
}

#[test]
fn files_as_people_save_them_are_the_same_puzzle() {
    let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    let read = |format: &str, text: &str| {
        let instance = engine.load(
            Input::bytes("input", text.to_owned()).format(format),
            &control,
        )?;
        engine
            .report(&instance, &Request::solve(), &control)
            .map(|own| own.text().to_string())
    };
    for (format, clean, others) in [
        (
            "sliding-tiles",
            "1 2 3\n4 5 0",
            &[
                "1,2,3\n4,5,",
                "Level one\n1 2 3\n4 5 _",
                ",A,B,C\n1,1,2,3\n2,4,5,0",
            ][..],
        ),
        (
            "pegs",
            " oo\noo.",
            &["  o o\no o .", ",o,o\no,o,.", "My board\n#oo\noo."],
        ),
        (
            "xsb",
            "######\n#@$ .#\n######",
            &["; 1\n6#|#@$-.#|6#\nTitle: A", "######  \n#@$_.#\n######"],
        ),
        (
            "rush",
            "ooooooooooooAAoBoooooBooxooooooooooo",
            &[
                "2 ............AA.B.....B..x........... 9",
                "hard ............AA.B.....B..x........... # nice",
                "......\n......\nAA.B..\n...B..\nx.....\n......",
            ],
        ),
    ] {
        for text in others {
            assert_eq!(
                read(format, text).unwrap(),
                read(format, clean).unwrap(),
                "{text}"
            );
        }
    }
    assert!(read("pegs", "o#o#.").unwrap().contains("unsolvable"));
    for (format, text, cause) in [
        ("sliding-tiles", "1 2 3\n4 4 0", "twice"),
        ("pegs", "ooo\noxo\no.o", "not `x`"),
        ("pegs", "000\noo.", "looks like a row"),
        ("xsb", "8#|#@2(-)2(-)$.#|8#", "not `(`"),
        ("xsb", "#######\n#pb.b.#\n#######", "not `p`"),
        ("xsb", "#####\n#@$.#", "do not close"),
        ("xsb", "#####\n#@$x#\n#####", "not `x`"),
        ("xsb", "#####\n#@$ #\n#####", "goals"),
        ("rush", "ooooooooooooAAoBoooooBooxoooooooooo", "36 cells"),
        ("rush", "ooooooooooooAAoBooooooooxooooooooooo", "B must be"),
    ] {
        let error = read(format, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn following_the_advice_wins_each_game_that_is_dealt() {
    let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    for name in ["sliding-tiles", "sliding-blocks", "sokoban", "pegs"] {
        let mut play = engine
            .generate(name, &Wishes::default(), &control)
            .unwrap()
            .play()
            .unwrap();
        let engine::play::Advice::Way(moves, _) = play.advice(&engine, &control).unwrap() else {
            panic!("{name} cannot be won");
        };
        for spot in moves.concat() {
            assert!(!play.is_won());
            play.choose(spot).unwrap();
        }
        assert!(play.is_won(), "{name}");
    }
}

#[test]
fn exploring_claims_no_optimum_and_says_when_it_is_stuck() {
    let level = |goal: Value| json!({"puzzle": "colour-sort", "tubes": [["?", "?", "A"], ["?", "?", "B"], ["?", "?", "A"], []], "goal": goal});
    assert_eq!(
        solved(&level(json!("reveal")), &Options::default()).status,
        Status::Optimal
    );
    let report = solved(&level(Value::Null), &Options::default());
    assert_eq!((report.status, report.objective), (Status::Solved, Some(1)));
    let stuck = solved(
        &json!({"puzzle": "colour-sort", "tubes": [["?", "A"], ["?", "B"]]}),
        &Options::default(),
    );
    assert!(stuck.reason.unwrap().contains("Start it again"));
}
