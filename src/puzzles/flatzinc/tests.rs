use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::builtins::SIGNATURES;
use super::*;
use crate::model::{Constraints, Model};

fn parsed(text: &str) -> Result<FlatZinc> {
    read(&mut Source::new(text, 1))
}

/// The text of each solution of the encoding. Asserts that each passes the check.
fn solutions(puzzle: &FlatZinc) -> Result<BTreeSet<String>> {
    let control = Control::for_tests();
    let encoding = puzzle.encode(&control)?.complete()?;
    let Model::Constraints(model) = &encoding.model else {
        unreachable!()
    };
    let shown = |values| {
        let solution = (encoding.decode)(&Constraints::answer(values));
        assert_eq!(puzzle.check(&solution), Ok(()), "{}", puzzle.source);
        puzzle.render(&solution).as_str().to_owned()
    };
    let all = model.assignments_by_backtracking();
    let (assignments, texts) = (all.len(), BTreeSet::from_iter(all.into_iter().map(shown)));
    assert!(
        model.has_free_helpers || assignments == texts.len(),
        "{}",
        puzzle.source
    );
    Ok(texts)
}

fn of(items: &str) -> Vec<String> {
    let found = solutions(&parsed(&format!("{items} solve satisfy;")).unwrap()).unwrap();
    let bare = found
        .iter()
        .map(|text| text.replace(['\n', ' '], "").replace("----------", ""));
    bare.collect()
}

/// An argument of the type that `letter` has in a signature.
fn argument(letter: char, length: usize, picks: &mut impl Iterator<Item = usize>) -> String {
    let choices: &[&str] = match letter {
        'i' => &["x", "y", "z", "x", "y", "z", "-1", "2"],
        'b' | '?' => &["p", "q", "p", "q", "true", "false"],
        'c' => &["1", "2", "1", "2", "0", "-1", "3"],
        't' => &["true", "false"],
        's' => &["{-2, 0, 1}", "1..2", "{}"],
        _ => {
            let mut elements = (0..length).map(|_| argument(letter.to_ascii_lowercase(), 0, picks));
            return format!("[{}]", elements.join(", "));
        }
    };
    choices[picks.next().unwrap() % choices.len()].into()
}

#[test]
fn every_builtin_is_encoded_as_it_is_checked() {
    for &(name, builtin, letters) in SIGNATURES {
        let taken = std::cell::Cell::new(0);
        proptest!(crate::seeded::cases(if name.starts_with("fzn") || name.starts_with("engine") { 60 } else { 12 }), |(picks in vec(0..840_usize, 40))| {
            let (length, hidden, mut rest) = (picks[0] % 4, picks[1] % 4, picks[3..].iter().copied());
            let mut arguments = letters.chars().map(|own| argument(own, length, &mut rest)).collect_vec();
            let suffix = ["", "_reif", "_imp"][if builtin.is_condition() { picks[2] % 3 } else { 0 }];
            if !suffix.is_empty() && !letters.ends_with('?') {
                arguments.push("q".into());
            }
            if name.ends_with("_regular") {
                arguments[1..5].clone_from_slice(&["2", "2", "[2, 1, 0, 2]", "1"].map(String::from));
            }
            if name == "engine_connected" {
                arguments.clone_from_slice(&[argument('B', 3, &mut rest), "[1, 2]".into(), format!("[2, {}]", 1 + hidden % 3)]);
            }
            let mark = |place: usize| if hidden == place { "" } else { ":: output_var" };
            let text = format!(
                "var -2..3: x :: output_var; var {{-2, -1, 0, 2}}: y {}; var -3..4: z {}; \
                var bool: p :: output_var; var bool: q {}; constraint {name}{suffix}({}); solve satisfy;",
                mark(1), mark(2), mark(3), arguments.join(", ")
            );
            let Ok(puzzle) = parsed(&text) else { return Ok(()) };
            let ranges = [-2..=3, -2..=2, -3..=4, 0..=1, 0..=1].into_iter();
            let all = ranges.multi_cartesian_product().map(|own| Assignment::of(puzzle.program().unwrap(), own));
            let wanted = all.filter(|own| puzzle.check(own).is_ok());
            let wanted = BTreeSet::from_iter(wanted.map(|own| puzzle.render(&own).as_str().to_owned()));
            prop_assert_eq!(solutions(&puzzle).unwrap(), wanted, "{}", text);
            taken.update(|taken| taken + 1);
        });
        assert!(taken.get() > 3, "{name} was hardly tried");
    }
}

#[test]
fn division_rounds_towards_zero_and_powers_take_any_exponent() {
    let value = |call: &str| of(&format!("var -99..99: z :: output_var; constraint {call};"));
    for (call, wanted) in [
        ("int_div(-7, 2, z)", &["z=-3;"][..]),
        ("int_mod(-7, 2, z)", &["z=-1;"]),
        ("int_mod(7, -2, z)", &["z=1;"]),
        ("int_div(7, 0, z)", &[]),
        ("int_pow(-1, 1001, z)", &["z=-1;"]),
        ("int_pow(2, 1000, z)", &[]),
        ("int_pow(2, -1, z)", &["z=0;"]),
        ("int_pow(0, -1, z)", &[]),
        ("int_pow(3, z, 81)", &["z=4;"]),
        ("array_int_maximum(z, [0x1F, 0o17, -4])", &["z=31;"]),
    ] {
        assert_eq!(value(call), wanted, "{call}");
    }
}

#[test]
fn a_second_name_keeps_its_domain_and_arrays_their_indices() {
    let text = "var 1..9: truex; var 2..3: y :: output_var = truex; set of int: none = {};
        array [1..2] of var bool: b :: output_array([0..0, 4..5]) :: note(\"a;\\\"\", 1.5e-3) = [true, false];
        array [1..0] of var int: e :: output_array([1..0]) = [];";
    let rest = "b=array2d(0..0,4..5,[true,false]);e=array1d(1..0,[]);";
    assert_eq!(of(text), [2, 3].map(|y| format!("y={y};{rest}")));
}

#[test]
fn an_unbounded_variable_gets_its_bounds_from_the_constraints_or_is_refused() {
    let head = "var int: x :: output_var; var int: y; var int: square;
        constraint int_times(x, x, square); constraint int_le(-1, x); constraint int_le(2, y);";
    let bounded = format!("{head} constraint int_lin_le([2, 3], [x, y], 8);");
    assert_eq!(of(&bounded), ["x=-1;", "x=0;", "x=1;"]);
    let error = solutions(&parsed(&format!("{head} solve satisfy;")).unwrap()).unwrap_err();
    assert!(error.cause().contains("inferred for `x`"), "{error}");
    let square = "var int: x :: output_var; var int: y; constraint int_times(x, x, y); constraint int_le(y, 9);";
    assert_eq!(of(square).len(), 7);
    let head =
        "var int: x :: output_var; var int: y; constraint int_le(1, x); constraint int_le(2, y);";
    assert_eq!(
        of(&format!("{head} constraint int_times(x, y, 4);")),
        ["x=1;", "x=2;"]
    );
    assert_eq!(
        of(&format!("{head} constraint int_max(x, y, 2);")),
        ["x=1;", "x=2;"]
    );
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let deep = format!("solve :: {} satisfy;", "a(".repeat(100_000));
    for (item, column, words) in [
        ("var 0.0..1.0: f;", 5, "floats"),
        ("var float: f;", 5, "floats"),
        ("var set of 1..3: s;", 18, "set variables"),
        ("constraint int_lee(x, 2);", 12, "the nearest is `int_le`"),
        ("constraint int_abs_reif(x, x, true);", 12, "no constraint"),
        ("constraint int_le(x);", 12, "takes 2 arguments, not 1"),
        ("constraint int_le(x, y);", 22, "`y` is not declared"),
        ("constraint int_le(x, true);", 22, "one integer"),
        (
            "constraint int_lin_le([x], [x], 1);",
            23,
            "constant integers",
        ),
        (
            "constraint int_lin_le([1, 2], [x], 1);",
            12,
            "differ in length",
        ),
        ("constraint int_le(x, 9223372036854775808);", 22, "64 bits"),
        ("constraint int_le(x 2);", 21, "expected `,` or `)`"),
        ("array [1..3] of int: a = [1, 2];", 8, "1..2"),
        (
            "array [1..1] of var int: a :: output_array([1..2]) = [x];",
            31,
            "does not fit",
        ),
        ("predicate p(var int: a) var 1..2: y;", 25, "expected `;`"),
        ("var bool: x;", 11, "declared twice"),
        ("var bool: p;", 13, "no `solve`"),
        ("solve satisfy; solve satisfy;", 16, "second"),
        (&deep, 268, "128"),
    ] {
        let error = parsed(&format!("var 1..3: x; % fine\n{item}")).unwrap_err();
        let place = (error.place().line, error.place().column);
        assert!(error.cause().contains(words), "{error}");
        assert_eq!(place, (Some(2), Some(column)), "{error}");
    }
}
