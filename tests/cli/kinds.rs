//! Kinds of puzzle as files, their steps and their links, and the language that they are written in.

use engine::puzzles::Kind;
use engine::{Control, Engine, Input, Options};
use serde_json::json;

use super::Scratch;

#[test]
fn each_kind_has_a_unique_example_that_survives_every_form() {
    let scratch = Scratch::new();
    for name in Kind::built_in_names()
        .filter(|&name| name != "jumping-maze")
        .chain(["kakuro", "slitherlink", "nonogram", "sudoku"])
    {
        let solved = scratch
            .run(&format!("solve --example {name} --unique --json"))
            .json(0);
        assert_eq!(solved["unique"], true, "{name}");
        for format in ["link", name] {
            let written = scratch.run(&format!("export --example {name} --to {format}"));
            if written.code == 0 && written.err.is_empty() {
                let again = scratch
                    .run_with(&format!("solve - --format {format} --json"), &written.out)
                    .json(0);
                assert_eq!(
                    again["solutions"], solved["solutions"],
                    "{name} as {format}"
                );
            }
        }
    }
}

#[test]
fn a_copy_of_a_kind_is_found_from_its_model_and_only_by_a_path() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("mine")).unwrap();
    let model = r#"{"puzzle": "lamps.toml", "grid": ["...", ".4.", "..."]}"#;
    scratch
        .write("mine/lamps.toml", scratch.run("kind akari").text(0))
        .write("mine/one.json", model);
    assert_eq!(scratch.run("count mine/one.json").text(0), "1\n");
    let dealt = scratch
        .run("generate mine/lamps.toml -D size=4 --count 2 --seed 1")
        .text(0);
    assert_eq!(
        scratch
            .run_with("count -", &dealt)
            .text(0)
            .matches("\n1\n")
            .count(),
        2
    );
    scratch.write("rows.txt", "...\n.4.\n...\n");
    for sources in ["mine/one.json", "rows.txt --format mine/lamps.toml"] {
        let compared = scratch
            .run(&format!("compare {sources} --backends propagate,cdcl"))
            .text(0);
        assert_eq!(compared.matches("solved").count(), 2, "{compared}");
    }
    let refusal = Engine::standard()
        .load(
            Input::bytes("one.json", model),
            &Control::new(&Options::default()),
        )
        .err()
        .unwrap();
    assert!(refusal.cause().contains("given by its path"));
}

#[test]
fn a_hint_is_forced_and_a_wrong_entry_is_named() {
    let scratch = Scratch::new();
    scratch
        .write("one.sudoku", "1234\n34..\n2.4.\n....\n")
        .write("open.sudoku", "1...\n....\n....\n....\n");
    let open = scratch.run("hint open.sudoku --json").json(0);
    assert_eq!(
        (&open["unique"], &open["solutions"][0]["grid"][1]),
        (&json!(false), &json!("...."))
    );
    scratch.write(
        "wrong.json",
        r#"{"grid": ["1234", "34..", "2.4.", "1..."]}"#,
    );
    assert!(
        scratch
            .run("hint one.sudoku --from wrong.json")
            .text(1)
            .contains("it is not so that r4c1 is 1")
    );
}

#[test]
fn what_all_solutions_share_is_told_even_if_it_settles_nothing() {
    let model = r#"{"puzzle": "hashi", "grid": ["3.3", "...", "3.3"]}"#;
    let told = Scratch::new().run_with("explain - --json", model).json(0);
    let steps = told["steps"].as_array().unwrap().iter();
    let lines: usize = steps
        .map(|step| step["lines"].as_array().unwrap().len())
        .sum();
    assert_eq!((&told["unique"], lines), (&json!(false), 4));
}

#[test]
fn what_is_likely_changes_no_count() {
    let model = r#"{"puzzle": "numberlink", "grid": ["1..", "...", "..1"]}"#;
    assert_eq!(Scratch::new().run_with("count -", model).text(0), "12\n");
}

#[test]
fn every_kind_is_won_by_following_its_advice() {
    let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    for name in [
        "akari",
        "hashi",
        "yajilin",
        "shikaku",
        "binairo",
        "jumping-maze",
        "slitherlink",
        "nonogram",
        "kakuro",
    ] {
        let mut game = engine
            .load(Input::example(name), &control)
            .unwrap()
            .play()
            .unwrap();
        let Ok(engine::play::Advice::Way(way, _)) = game.advice(&engine, &control) else {
            panic!("{name}")
        };
        assert!(!game.is_won() && game.picture().is_some());
        way.concat()
            .into_iter()
            .for_each(|spot| _ = game.choose(spot).unwrap());
        assert!(game.is_won(), "{name}");
    }
}

#[test]
fn a_link_that_is_cut_short_or_of_a_variant_is_refused() {
    let scratch = Scratch::new();
    scratch
        .run("solve https://puzz.link/p?nurikabe/3/3/1g1i")
        .is_refusal(&["cut short"]);
    scratch
        .run("solve https://puzz.link/p?masyu/f/3/3/i03")
        .is_refusal(&["variant"]);
    scratch
        .run("solve https://puzz.link/p?nurikabe/3/3/1g1i1g1z")
        .is_refusal(&["goes on"]);
}

#[test]
fn a_model_has_definitions_names_hidden_variables_and_data_from_a_table() {
    let scratch = Scratch::new();
    scratch.write("likes.csv", "pet,house\ncat,1\ndog,0\n").write("pets.toml", r#"
        puzzle = "constraints"
        show = ["pet"]
        constraints = ["all(lives(name, i) for k, (name, i) in enumerate(likes))  # Each has its house."]
        variables = { pet = { names = ["cat", "dog"], shape = [2] }, spare = [0, 9] }
        define = { "lives(name, i)" = "pet[i] == name and spare >= 0" }
    "#);
    assert_eq!(
        scratch
            .run("count pets.toml --data likes=likes.csv")
            .text(0),
        "1\n"
    );
    assert_eq!(
        scratch
            .run("solve pets.toml --data likes=likes.csv")
            .text(0),
        "pet = [dog, cat]\n"
    );
    scratch
        .run("solve pets.toml")
        .is_refusal(&["line 4", "no name `likes`"]);
}

#[test]
fn nothing_but_the_puzzle_is_read_into_a_grid() {
    let count =
        |kind: &str, text: &str| Scratch::new().run_with(&format!("count - --format {kind}"), text);
    for (kind, text, cause) in [
        (
            "norinori",
            "A,B,C,D\na,a,b,b\na,a,b,b",
            "a title or a header",
        ),
        ("norinori", "Easy\naabb\naabb", "a title or a header"),
        (
            "nurikabe",
            "1,2,3,4\n,,,\n,2,,\n,,,3",
            "a title or a header",
        ),
        (
            "nurikabe",
            "1 . 1\n. . .\n1 . 1\n\n1 . 1\n. . .\n1 . 1",
            "a second puzzle",
        ),
        ("yajilin", "5 . .\n. . .\n. . .", "an arrow"),
    ] {
        let refusal = count(kind, text);
        assert!(
            refusal.code == 2 && refusal.err.contains(cause),
            "{text}: {}",
            refusal.err
        );
    }
    for text in [
        ".,.\n.,.\n,",
        ".,.,\n.,.,",
        ",.,.\n,.,.",
        ". .\n\n. .",
        ",\n,",
    ] {
        assert_eq!(count("akari", text).text(0), "2\n", "{text}");
    }
    assert_eq!(
        count("hitori", "3 2 1\n1 1 2\n2 3 3").out,
        count("hitori", "3 3\n3 2 1\n1 1 2\n2 3 3").out
    );
    let links = "https://puzz.link/p?akari/3/3/j4j\n\"https://puzz.link/p?akari/3/3/j4j\"\nThird: pzv.jp/p.html?akari/3/3/j4j";
    let counts = Scratch::new().run_with("count - --json", links);
    assert_eq!(counts.out.matches("\"count\"").count(), 3, "{}", counts.err);
}

#[test]
fn a_stray_sum_or_word_is_refused_and_a_lone_island_is_dealt_again() {
    let scratch = Scratch::new();
    let blank = ["...."; 4];
    for cages in [json!([]), json!([[[0, 0], [0, 1]]])] {
        let model = json!({"puzzle": "variant-sudoku", "grid": blank, "cages": cages, "sums": ["37..", "....", "....", "...."]});
        let refusal = scratch.run_with("count -", &model.to_string());
        assert!(
            refusal.code == 2 && refusal.err.contains("sum in a cage"),
            "{}",
            refusal.err
        );
    }
    let model =
        r#"{"puzzle":"constraints","variables":{"x":[0,99]},"constraints":["x >= w[1][1]"]}"#;
    let refusal = scratch
        .write("w.csv", "1,2\n3,N/A")
        .run_with("count - --data w=w.csv", model);
    assert!(
        refusal.err.contains("`N/A` stands in a column of numbers"),
        "{}",
        refusal.err
    );
    let dealt = scratch.run("generate hashi -D size=3 --seed 1").text(0);
    assert_eq!(scratch.run_with("count -", &dealt).text(0), "1\n");
}
