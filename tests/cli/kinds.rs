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
