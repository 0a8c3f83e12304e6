use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{FILLIT, Folder, row};

const SOLVE: &str = "solve a.cnf --backend external --solver ./solver";
const COMPARE: &str = "compare a.cnf --solver ./solver --json";
/// Starts a process of its own, as a wrapper script would, and never answers.
const HANG: &str = "sleep 600 & echo $! > draft; mv draft pid; wait";

/// A folder with a satisfiable `a.cnf`, and `script` as the program `solver`.
fn with_solver(script: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.cnf", "p cnf 2 2\n1 0\n2 0\n");
    folder.write("script", format!("#!/bin/sh\n{script}\n"));
    // A file that this process has had open for writing may be "busy" in another test's fork.
    let mut install = Command::new("install");
    install.args([folder.path("script"), folder.path("solver")]);
    assert!(install.status().unwrap().success());
    folder
}

/// Waits for `condition`, which a sound program meets almost at once.
fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    })
}

fn assert_solver_has_ended(folder: &Folder) {
    let pid = std::fs::read_to_string(folder.path("pid")).unwrap();
    let stat = || std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    assert!(eventually(|| !stat().is_ok_and(|s| s.contains("(sleep) S"))));
}

#[test]
fn a_true_assignment_is_taken_however_it_is_laid_out() {
    let folder = with_solver(r"printf 'c \377\r\nv 1\r\ns SATISFIABLE\r\nv 2 0'; exit 10");
    assert_eq!(folder.run(SOLVE).exits(0).out, "s SATISFIABLE\nv 1 2 0\n");
}

#[test]
fn a_false_assignment_is_a_fault() {
    for values in ["v -1 2 0", "v 0", "v 1 2 3 0", "v 1 two 0", "v -2147483648"] {
        let folder = with_solver(&format!("echo s SATISFIABLE; echo {values}"));
        folder.run(SOLVE).exits(4).says("./solver");
        let comparison = folder.run(COMPARE).exits(4).json();
        assert_eq!(row(&comparison, "external")["status"], "wrong");
    }
}

#[test]
fn a_solver_that_repeats_itself_does_not_inflate_a_count() {
    let folder = with_solver("echo s SATISFIABLE; echo v 1 2 0");
    let count = folder.run(&SOLVE.replacen("solve", "count", 1));
    count.exits(4).says("breaks a clause");
}

#[test]
fn a_false_refutation_is_exposed_by_comparing() {
    let run = with_solver("echo s UNSATISFIABLE").run(COMPARE).exits(4);
    let run = run
        .says("cdcl says solved")
        .says("external says unsolvable");
    assert_eq!(run.json()["agree"], false);
}

#[test]
fn no_verdict_is_never_taken_for_unsolvable() {
    let unknown = with_solver("echo s UNKNOWN").run(SOLVE).exits(3);
    assert_eq!(unknown.out, "s UNKNOWN\n");
    let silent = with_solver("echo no licence >&2; exit 20").run(SOLVE);
    silent.exits(2).says("no licence");
    let missing = with_solver("").run(&format!("{SOLVE}-not-there"));
    missing.exits(2).says("solver-not-there");
}

#[test]
fn a_crash_or_a_runaway_costs_one_row() {
    // The solver's parent is the child process of the comparison.
    for (script, status) in [
        ("kill -KILL $PPID", "failed"),
        ("kill -STOP $PPID", "unknown"),
    ] {
        let run = with_solver(script).run(&format!("{COMPARE} --time-limit 2"));
        let comparison = run.exits(0).json();
        assert_eq!(row(&comparison, "external")["status"], status);
        assert_eq!(row(&comparison, "batsat")["status"], "solved");
    }
}

#[test]
fn a_time_limit_ends_the_solver_and_what_it_started() {
    let folder = with_solver(HANG);
    let run = folder.run(&format!("{SOLVE} --time-limit 2 --json"));
    assert_eq!(run.exits(3).json()["stopped"], "time-limit");
    assert_solver_has_ended(&folder);
}

#[test]
fn an_interrupt_ends_the_solver_and_what_it_started() {
    for arguments in [&format!("{SOLVE} --json"), COMPARE] {
        let folder = with_solver(HANG);
        let mut command = folder.command(arguments);
        let engine = command.stdout(Stdio::piped()).spawn().unwrap();
        assert!(eventually(|| folder.path("pid").exists()));
        let interrupt = format!("kill -INT {}", engine.id());
        Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap();
        let run = folder.finished(engine.wait_with_output().unwrap()).exits(3);
        assert!(run.out.contains(r#""stopped":"interrupt""#), "{}", run.out);
        assert_solver_has_ended(&folder);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_of_the_solver_counts_against_the_limit() {
    // `tail` holds an unfinished line in memory.
    let folder = with_solver("{ head -c 120000000 /dev/zero; sleep 600; } | tail -n 1");
    let run = folder.run(&format!(
        "{SOLVE} --memory-limit 80M --time-limit 60 --json"
    ));
    assert_eq!(run.exits(3).json()["stopped"], "memory-limit");
}

#[test]
fn cadical_agrees_on_tours_orders_minima_and_counts() {
    if Command::new("cadical").arg("--version").output().is_err() {
        return eprintln!("skipped: cadical is not installed");
    }
    for model in [
        "knights-tour -D rows=5 -D cols=6 -D closed=true",
        FILLIT,
        "toggle -D rows=4 -D cols=4",
        "queens -D size=6 --count",
    ] {
        let arguments = format!("compare --solver cadical --json --example {model}");
        let comparison = Folder::new().run(&arguments).exits(0).json();
        assert!(row(&comparison, "external")["ratio"].is_number(), "{model}");
    }
}

#[test]
fn solvers_are_read_as_they_really_answer() {
    let at_a_limit = with_solver("echo c UNKNOWN").run(&format!("{SOLVE} --json"));
    assert_eq!(at_a_limit.exits(3).json()["stopped"], "gave-up");
    let no_values = with_solver("echo s SATISFIABLE; exit 10");
    no_values.run(SOLVE).exits(2).says("prints no values");
    assert_eq!(
        row(&no_values.run(COMPARE).exits(0).json(), "external")["status"],
        "failed"
    );
    for verdict in ["SATISFIABLE", "UNSATISFIABLE"] {
        with_solver(&format!("echo {verdict}"))
            .run(SOLVE)
            .exits(2)
            .says("MiniSat is not supported");
    }
}

#[test]
fn several_solvers_get_their_own_arguments() {
    let folder =
        with_solver(r#"[ "$1" = "a b" ] && echo s UNKNOWN || printf 's SATISFIABLE\nv 1 2 0'"#);
    std::os::unix::fs::symlink("solver", folder.path("my solver")).unwrap();
    let mut command = folder.command(COMPARE);
    command.args(["--solver", "./solver 'a b'", "--solver", "./my solver"]);
    let comparison = folder.finished(command.output().unwrap()).exits(0).json();
    let status = |name| row(&comparison, name)["status"].clone();
    assert_eq!(
        ["external", "external-2", "external-3"].map(status),
        ["solved", "unknown", "solved"]
    );
    assert_eq!(row(&comparison, "external-2")["solver"], "./solver 'a b'");
}

#[test]
fn a_solver_that_cannot_be_run_is_refused_before_any_work() {
    let folder = with_solver("");
    for (solver, help) in [
        ("no-such-solver", "no such program"),
        ("solver", "./solver"),
        ("./script", "not executable"),
        ("'open", "quote"),
    ] {
        assert_eq!(
            folder
                .run(&format!("compare a.cnf --solver {solver}"))
                .exits(2)
                .says(help)
                .out,
            ""
        );
    }
}
