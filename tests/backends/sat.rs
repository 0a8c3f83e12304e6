use crate::Folder;

#[test]
fn text_is_in_the_words_of_the_competitions() {
    let folder = Folder::new();
    folder.write("some", "p cnf 3 2\n1 0\nx1 2 0\n");
    folder.write("none", "p cnf 1 2\n1 0 -1 0\n");
    let some = folder.run("solve some").exits(0);
    assert_eq!(some.out, "s SATISFIABLE\nv 1 -2 -3 0\n");
    assert_eq!(folder.run("solve none").exits(1).out, "s UNSATISFIABLE\n");
    assert_eq!(folder.run("count some").exits(0).out, "2\n");
}

#[test]
fn the_highest_variable_needs_little_memory() {
    let folder = Folder::new();
    folder.write("a.cnf", "p cnf 2147483647 1\n-2147483647 0\n");
    let solved = folder.run("solve a.cnf --memory-limit 60M").exits(0);
    assert_eq!(solved.out, "s SATISFIABLE\nv -2147483647 0\n");
    let two = folder.run("solve a.cnf --memory-limit 60M --unique --json");
    assert_eq!(two.exits(0).json()["unique"], false);
    folder
        .run("count a.cnf")
        .exits(2)
        .says("too large to print");
}

#[test]
fn exported_clauses_keep_the_count() {
    let folder = Folder::new();
    for (model, count) in [
        ("queens -D size=8", "92\n"),
        ("toggle -D rows=4 -D cols=4", "16\n"),
        ("knights-tour -D rows=3 -D cols=4", "16\n"),
        ("knights-tour -D rows=5 -D cols=6 -D closed=true", "8\n"),
    ] {
        let exported = folder.run(&format!("export --to cnf --example {model}"));
        folder.write("a.cnf", exported.exits(0).out);
        assert_eq!(folder.run("count a.cnf").exits(0).out, count, "{model}");
    }
}

#[test]
fn shown_variables_alone_tell_solutions_apart() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        r#"{"puzzle":"sat","variables":6,"clauses":[[1,2],[-2,4],[-4,-5]]}"#,
    );
    for (show, count) in [
        ("[2,4]", 3),
        ("[5,4,4,6]", 6),
        ("[]", 1),
        ("[1,2,3,4,5,6]", 20),
    ] {
        for backend in ["auto", "components", "cdcl", "batsat", "varisat"] {
            let counted = folder.run(&format!("count a.json -D show={show} --backend {backend}"));
            assert_eq!(
                counted.exits(0).out,
                format!("{count}\n"),
                "{show} on {backend}"
            );
        }
        let listed = folder.run(&format!("solve a.json -D show={show} --all --json"));
        assert_eq!(
            listed.exits(0).json()["solutions"]
                .as_array()
                .unwrap()
                .len(),
            count
        );
    }
    folder
        .run("count a.json -D show=[7]")
        .exits(2)
        .says("show[0]");
}
