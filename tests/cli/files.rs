//! Files as people save them, collections, and refusals.

use std::fs;
use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::{Scratch, fixture};

fn zipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The models that a file is read as.
fn models(name: &str, content: impl AsRef<[u8]>) -> Vec<Value> {
    let scratch = Scratch::new();
    scratch
        .write(name, content)
        .run(&format!("export {name} --json"))
        .lines(0)
}

fn sample(name: &str) -> String {
    fs::read_to_string(fixture("formats").join(name)).unwrap()
}

#[test]
fn every_format_reads_the_same_however_it_is_saved_or_named() {
    for file in fs::read_dir(fixture("formats")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let text = sample(&name);
        let clean = models(&name, &text);
        let saved = [
            text.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}\n{}\n\n", text.replace('\n', "  \n")).into_bytes(),
            text.trim_end().replace(' ', "\u{a0}").into_bytes(),
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
            zipped(&text),
        ];
        for (way, content) in saved.iter().enumerate() {
            assert_eq!(models(&name, content), clean, "{name}, way {way}");
        }
        // Rows of `0` and `1`, numbers and pegs may be several things, and only `.col` asks for colours.
        if ![
            ".matrix",
            ".toggle",
            ".col",
            ".tiles",
            ".pegs",
            ".kakuro",
            ".slitherlink",
        ]
        .iter()
        .any(|ending| name.ends_with(ending))
        {
            assert_eq!(models("any.txt", &text), clean, "{name} without its ending");
        }
    }
}

#[test]
fn a_spreadsheet_is_read_as_the_puzzle_that_it_holds() {
    let sudokus = format!("puzzle,solution\n{}", sample("collection.sudoku"));
    for (content, puzzle, count) in [
        ("0,1,0\n1,1,1\n0,0,0\n", "toggle", 1),
        ("1,0,0,2\n0,0,0,0\n0,3,0,0\n0,0,0,4\n", "sudoku", 1),
        (&sudokus, "sudoku", 2),
        ("red,blue\nblue,red\n-\n", "colour-sort", 1),
        ("colour,number\nx,1\ny,2\n", "set", 1),
    ] {
        let read: Vec<_> = models("a.csv", content)
            .iter()
            .map(|model| model["puzzle"].clone())
            .collect();
        assert_eq!(read, vec![puzzle; count]);
    }
}

#[test]
fn a_guess_is_announced_once_and_a_toss_up_is_refused() {
    let scratch = Scratch::new();
    scratch
        .write("a.txt", sample("collection.sudoku"))
        .write("a.sudoku", sample("collection.sudoku"));
    assert_eq!(
        scratch
            .run("solve a.txt")
            .err
            .matches("--format sudoku")
            .count(),
        1
    );
    assert_eq!(scratch.run("solve a.sudoku").err, "");
    scratch
        .write("level", sample("level.tubes"))
        .write("a.csv", "1,0,1\n0,1,0\n");
    let said = scratch.run("solve level").err;
    assert!(
        said.lines().count() == 1 && said.contains("tubes") && said.contains("at the bottom"),
        "{said}"
    );
    scratch
        .run("count a.csv")
        .is_refusal(&["--format matrix", "--format toggle"]);
    assert_eq!(scratch.run("count a.csv --format matrix").text(0), "1\n");
    for text in [
        "source,target\na,b\nb,a\n",
        "....\n....\n....\n....\n",
        "....\nXXX.\n.X..\n....\n",
    ] {
        scratch
            .write("a.csv", text)
            .run("solve a.csv")
            .is_refusal(&["--format"]);
    }
}

#[test]
fn nothing_is_claimed_that_rests_on_a_slip_in_reading() {
    let scratch = Scratch::new();
    scratch
        .write("a.tubes", "red blue red\nblue rde blue\n")
        .write("b.tubes", "red blue red\nblue red blue\n");
    scratch
        .run("solve a.tubes")
        .is_refusal(&["line 2", "`rde`"]);
    assert_eq!(
        scratch.run("solve b.tubes --json").json(1)["status"],
        "unsolvable"
    );
    scratch
        .write("a.cnf", "p cnf 2 3\n1 0\n-1")
        .run("solve a.cnf")
        .is_refusal(&["line 3", "cut"]);
    scratch.write("a.cnf", "p cnf 2 1\nc p weight 1 0.3 0\n1 2 0\n");
    scratch
        .run("count a.cnf")
        .is_refusal(&["line 2", "weights"]);
    assert_eq!(
        scratch.run("solve a.cnf --json").json(0)["status"],
        "solved"
    );
}

#[test]
fn no_line_that_could_be_data_is_dropped_and_no_part_stands_for_the_whole() {
    let scratch = Scratch::new();
    for (name, text, naming) in [
        ("a.matrix", "1 O 1\n0 1 0\n1 0 1\n", "line 1"),
        ("a.matrix", "Bob,1,0\n#1 Ann,0,1\n", "line 2"),
        ("a.cnf", "p cnf 2 3\n1 0\n2 0\n", "3"),
        ("a.edge", "p edge 3 3\ne 1 2\ne 2 3\n", "3"),
        (
            "a.set",
            "red,oval,1\nred,bar,2\ngreen,oval,3\ngreen,bar,1\n",
            "header",
        ),
        (
            "a.csv",
            "nurse,Mon,Tue\nAnn,early,late\nBob,late,off\n",
            "--format",
        ),
        ("a.tubes", "# top first\nr b\nb r\n-\n", "top-first"),
    ] {
        scratch
            .write(name, text)
            .run(&format!("solve {name}"))
            .is_refusal(&[name, naming]);
    }
}

#[test]
fn a_col_file_is_coloured_and_an_unusual_encoding_is_named() {
    let scratch = Scratch::new();
    scratch.write("a.col", "p edge 3 3\ne 1 2\ne 2 3\ne 3 1\n");
    assert_eq!(scratch.run("solve a.col --json").json(0)["objective"], 3);
    let level = "\u{feff}r b\nb r\n-\n".encode_utf16();
    scratch.write("a.tubes", Vec::from_iter(level.flat_map(u16::to_le_bytes)));
    assert!(scratch.run("solve a.tubes").err.contains("UTF-16"));
}

#[test]
fn tubes_that_are_typed_from_the_top_have_their_gaps_first() {
    let scratch = Scratch::new();
    scratch.write("a.tubes", "- r\nr b\n- b\n");
    scratch
        .run("solve a.tubes")
        .is_refusal(&["gap", "top-first"]);
    assert_eq!(
        scratch
            .run("solve a.tubes -D order=top-first --json")
            .json(0)["objective"],
        2
    );
}

#[test]
fn a_whole_number_may_have_a_point_in_any_model() {
    let model = |number: &str| {
        format!(r#"{{"puzzle":"knights-tour","rows":{number},"cols":5,"start":[0,{number}]}}"#)
    };
    assert_eq!(models("a.json", model("4.0")), models("a.json", model("4")));
}

#[test]
fn a_setting_changes_a_text_format_too() {
    let scratch = Scratch::new();
    scratch.write("deck.set", sample("deck.set"));
    assert_eq!(scratch.run("count deck.set -D size=2").text(0), "15\n");
    scratch
        .run("count deck.set -D sise=2")
        .is_refusal(&["-D sise", "`size`"]);
}

#[test]
fn a_refusal_names_file_line_column_and_path() {
    let scratch = Scratch::new();
    scratch.write(
        "a.json",
        "{\"puzzle\": \"toggle\", \"rows\": 2, \"cols\": 2,\n  \"target\": \"010\"}",
    );
    let run = scratch.run("solve a.json --json");
    run.is_refusal(&["a.json: line 2, column 3: target", "\"010\""]);
    let error = &run.json(2)["error"];
    assert_eq!(
        [&error["line"], &error["field"]],
        [&json!(2), &json!("target")]
    );
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let scratch = Scratch::new();
    let file = fs::File::create(scratch.path("big.cnf")).unwrap();
    file.set_len((256 << 20) + 1).unwrap();
    scratch.run("solve big.cnf").is_refusal(&["256 MiB"]);
}

#[test]
fn a_collection_is_printed_in_order_and_a_bad_puzzle_spares_the_others() {
    let sizes = (0..300).map(|index| [9, 3, 0, 1, 7][index % 5]);
    let lines: Vec<_> = sizes
        .map(|size| json!({"puzzle": "queens", "size": size}).to_string())
        .collect();
    let scratch = Scratch::new();
    scratch.write("a.jsonl", lines.join("\n"));
    let results = scratch
        .run("count a.jsonl absent --threads 4 --json")
        .lines(2);
    assert_eq!(results.len(), 301);
    for (index, result) in results[..300].iter().enumerate() {
        let wanted = [Some("352"), Some("0"), None, Some("1"), Some("40")][index % 5];
        assert_eq!(result["count"].as_str(), wanted);
        assert_eq!(result.get("error").unwrap_or(result)["line"], index + 1);
    }
}

#[test]
fn long_lists_in_a_collection_do_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    scratch.write("a.jsonl", "{\"puzzle\":\"queens\",\"size\":12}\n".repeat(3));
    let list = |threads| {
        scratch
            .run(&format!("solve a.jsonl --all --threads {threads}"))
            .text(0)
    };
    let alone = list(1);
    // Each list is longer than a page may grow while it waits for its turn.
    assert!(alone.len() > 3 << 20 && alone == list(3));
}

#[test]
fn strict_takes_exactly_the_format_of_42() {
    let (scratch, pieces) = (Scratch::new(), sample("pieces.fillit"));
    scratch.write("good.cnf", &pieces).write("good", &pieces);
    assert_eq!(
        scratch.run("solve --strict good.cnf").text(0),
        scratch.run("solve good").text(0)
    );
    scratch
        .write("crlf", pieces.replace('\n', "\r\n"))
        .write("zipped", zipped(&pieces));
    for name in ["crlf", "zipped", "absent"] {
        let run = scratch.run(&format!("solve --strict {name}"));
        run.is_refusal(&[name]);
        assert_eq!(run.out, "error\n");
    }
}

#[test]
fn names_never_reach_the_terminal_as_control_characters() {
    let name = "\x1b]0;a\x07\u{9b}\u{202e}";
    let scratch = Scratch::new();
    scratch.write(
        "good",
        json!({"puzzle": "colour-sort", "tubes": [["x", name], ["x"], [name]]}).to_string(),
    );
    scratch.write("bad", json!({"puzzle": "toggle", name: 1}).to_string());
    for words in ["solve good bad", "solve good bad --json", "export good bad"] {
        let run = scratch.run(words);
        run.is_refusal(&["bad"]);
        assert!(!(run.out + &run.err).contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']));
    }
}
