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
    over_input.exits(2).says("is an input");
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
