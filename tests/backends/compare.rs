use crate::{FILLIT, Folder, row};

#[test]
fn every_required_backend_gives_the_same_answer() {
    let folder = Folder::new();
    for (model, backends) in [
        ("toggle -D rows=5 -D cols=5", "gauss bfs"),
        ("toggle -D rows=4 -D cols=4 --count", "gauss bfs"),
        (FILLIT, "bitset dancing-links"),
        ("queens -D size=7 --count", "bitset dancing-links"),
        ("knights-tour -D rows=5 -D cols=6", "warnsdorff dfs"),
        ("knights-tour -D rows=3 -D cols=7 --count", "dfs"),
        ("set", "dfs"),
        ("sat --count", "batsat"),
    ] {
        let run = folder.run(&format!("compare --json --example {model}"));
        let comparison = run.exits(0).json();
        assert_eq!(comparison["agree"], true);
        let first = row(&comparison, "batsat");
        for backend in backends.split(' ').chain(["batsat", "varisat"]) {
            let row = row(&comparison, backend);
            assert!(row["ratio"].as_f64().unwrap() >= 1.0, "{model}: {row}");
            assert!(row["peak_bytes"].as_u64().unwrap() > 0, "{model}: {row}");
            for claim in ["status", "objective", "count", "first"] {
                assert_eq!(row[claim], first[claim], "{model}: {row}");
            }
        }
    }
}

#[test]
fn a_backend_that_cannot_take_a_model_names_the_feature() {
    let folder = Folder::new();
    folder.write("a.dlx", "A | x\nA x:red\n");
    let arguments = "compare a.dlx --backends dancing-links,batsat";
    let table = folder.run(arguments).exits(0).out;
    assert!(table.contains("does not handle colours"), "{table}");
    let comparison = folder.run(&format!("{arguments} --json")).json();
    assert_eq!(row(&comparison, "dancing-links")["status"], "unsupported");
}

#[test]
fn a_query_that_no_backend_takes_and_an_unknown_backend_are_refused() {
    let folder = Folder::new();
    let count = folder.run("compare --example colour-sort --count");
    count.exits(2).says("nothing to count");
    let misspelt = folder.run("compare --example sat --backends batsat,varsat");
    misspelt.exits(2).says("`varisat`");
}

#[test]
fn repeats_give_a_spread_and_several_files_share_a_chart() {
    let folder = Folder::new();
    folder.write("a<b.cnf", "p cnf 1 1\n1 0\n");
    folder.write("none.cnf", "p cnf 1 2\n1 0 -1 0\n");
    let arguments = "compare a<b.cnf none.cnf --repeat 3 --svg bars.svg --json";
    let out = folder.run(arguments).exits(0).out;
    assert_eq!(out.lines().count(), 2);
    for (line, status) in out.lines().zip(["solved", "unsolvable"]) {
        let comparison = serde_json::from_str(line).unwrap();
        let row = row(&comparison, "varisat");
        assert!(row["status"] == status && row["repeats"] == 3, "{row}");
        let times = ["seconds_min", "seconds", "seconds_max"].map(|key| row[key].as_f64());
        assert!(times[0].is_some() && times.is_sorted(), "{row}");
    }
    let chart = std::fs::read_to_string(folder.path("bars.svg")).unwrap();
    assert!(chart.contains("a&lt;b.cnf") && chart.matches("varisat").count() == 2);
    let over_input = folder.run("compare none.cnf --svg none.cnf");
    over_input.exits(2).says("not written over");
}

#[test]
fn a_stopped_run_has_no_count_and_no_ratio() {
    let arguments = "compare --example queens -D size=24 --count --time-limit 0.1 --json";
    let comparison = Folder::new().run(arguments).exits(0).json();
    for backend in ["bitset", "dancing-links", "batsat", "varisat"] {
        let row = row(&comparison, backend);
        assert!(row["stopped"] == "time-limit" && row["status"] == "unknown");
        assert!(row["count"].is_null() && row["ratio"].is_null());
    }
}

#[test]
fn a_backend_is_listed_for_a_puzzle_of_which_it_takes_only_some_models() {
    let listing = Folder::new().run("list --json").exits(0).json();
    let mut puzzles = listing["puzzles"].as_array().unwrap().iter();
    let cover = puzzles.find(|puzzle| puzzle["name"] == "exact-cover");
    let backends = cover.unwrap()["backends"].as_array().unwrap();
    assert!(backends.contains(&"dancing-links".into()));
}

fn with_suite() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("suite/deeper")).unwrap();
    folder.write("suite/a.dlx", "A B\nA B\n");
    folder.write("suite/deeper/b.dlx", "A B\nA\n");
    folder.write("suite/c.cnf", "p cnf 1 1\n1 0\n");
    folder.write("suite/.hidden", "no puzzle");
    folder
}

#[test]
fn a_folder_ends_with_a_summary_and_is_drawn_as_a_cactus() {
    let folder = with_suite();
    let out = folder
        .run("compare suite --backends bitset,batsat,auto --svg plot.svg")
        .exits(0)
        .out;
    let words = |line: &str| {
        line.split_whitespace()
            .take(3)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let summary: Vec<_> = out
        .split("# 3 puzzles\n")
        .nth(1)
        .unwrap()
        .lines()
        .map(words)
        .collect();
    assert!(
        summary[1..3].contains(&"auto 3 3".into()) && summary[3] == "bitset 2 2",
        "{out}"
    );
    let plot = std::fs::read_to_string(folder.path("plot.svg")).unwrap();
    assert!(plot.contains("puzzles finished") && plot.contains("bitset (2)"));
    let json = folder
        .run("compare suite --backends batsat --json")
        .exits(0)
        .says("PAR-2");
    assert_eq!(json.out.lines().count(), 3);
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.run("compare empty").exits(2).says("has no file");
}

#[test]
fn the_default_is_a_row_that_names_who_answered() {
    let comparison = Folder::new()
        .run("compare --example toggle --json")
        .exits(0)
        .json();
    assert_eq!(row(&comparison, "auto")["answered_by"], "gauss");
}

#[test]
fn csv_has_a_row_a_run_and_keeps_names_as_text() {
    let folder = with_suite();
    folder.write("=1+1,\"x\".dlx", "A\nA\n");
    let arguments =
        "compare =1+1,\"x\".dlx suite --backends bitset --repeat 2 --stats --csv runs.csv";
    folder.run(arguments).exits(0);
    let mut reader = csv::Reader::from_path(folder.path("runs.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let column = |name: &str| rows.iter().map(|row| &row[name][..]).collect::<Vec<_>>();
    assert_eq!(column("file")[0], "'=1+1,\"x\".dlx");
    assert_eq!(column("repeat").concat(), "1212112");
    assert_eq!(
        column("status")[3..6],
        ["solved", "unsupported", "unsolvable"]
    );
    assert_eq!(column("items")[1..5], ["1", "2", "2", ""]);
    folder
        .run("compare suite --csv suite/a.dlx")
        .exits(2)
        .says("not written over");
    folder
        .run("compare suite --csv same --svg ./same")
        .exits(2)
        .says("same file");
}

#[test]
fn every_backend_has_counters_of_its_own() {
    let (folder, mut seen) = (Folder::new(), std::collections::BTreeSet::new());
    let sizes = "items options entries variables equations terms clauses literals vertices edges state_words constraints operators ticks";
    for model in [
        "queens -D size=6",
        "toggle",
        "knights-tour -D rows=5 -D cols=6",
        "hanoi",
        "sliding-tiles -D tiles=[[2,1],[3,0]] --backends invariants",
    ] {
        let comparison = folder
            .run(&format!("compare --example {model} --stats --json"))
            .exits(0)
            .json();
        for run in comparison["runs"].as_array().unwrap() {
            let names = run["stats"]
                .as_object()
                .into_iter()
                .flat_map(|stats| stats.keys());
            if names
                .into_iter()
                .any(|name| !sizes.split(' ').any(|size| size == name))
            {
                seen.insert(run["backend"].to_string());
            }
        }
    }
    let listing = folder.run("list --json").json();
    for backend in listing["backends"].as_array().unwrap() {
        assert!(seen.contains(&backend["name"].to_string()), "{backend}");
    }
}
