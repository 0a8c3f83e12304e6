//! The functions and global constraints by name, and what takes the place of other languages' ones.

use super::syntax::{At, Expr, Form, Function, Global, mistake};
use crate::error::{Error, Result};

const FUNCTIONS: [(&str, Function, &str); 9] = [
    ("abs", Function::Abs, "a"),
    ("len", Function::Len, "xs"),
    ("range", Function::Range, "start, end, step"),
    ("sum", Function::Sum, "xs"),
    ("prod", Function::Prod, "xs"),
    ("min", Function::Min, "xs"),
    ("max", Function::Max, "xs"),
    ("all", Function::All, "xs"),
    ("any", Function::Any, "xs"),
];

const GLOBALS: [(&str, Global, &str); 19] = [
    ("all_different", Global::AllDifferent, "xs"),
    ("table", Global::Table, "xs, rows"),
    ("regular", Global::Regular, "xs, moves, start, accepting"),
    ("circuit", Global::Circuit, "xs"),
    ("no_overlap", Global::NoOverlap, "starts, durations"),
    (
        "cumulative",
        Global::Cumulative,
        "starts, durations, demands, capacity",
    ),
    (
        "no_overlap_2d",
        Global::NoOverlap2d,
        "xs, ys, widths, heights",
    ),
    ("subcircuit", Global::Subcircuit, "xs"),
    ("routes", Global::Routes, "xs, demands, capacities"),
    ("inverse", Global::Inverse, "xs, ys"),
    (
        "global_cardinality",
        Global::Cardinality,
        "xs, values, counts",
    ),
    ("value_precede", Global::Precede, "xs, values"),
    ("bin_packing", Global::BinPacking, "bins, weights, loads"),
    ("connected", Global::Connected, "xs, edges"),
    ("single_loop", Global::SingleLoop, "lines, edges"),
    ("paths", Global::Paths, "lines, edges, ends"),
    ("region_sizes", Global::RegionSizes, "sizes, edges, joined"),
    ("islands", Global::Islands, "xs, edges, sizes"),
    ("matched", Global::Matched, "xs, edges, ys"),
];

/// Functions of other languages, and what does their work here.
const STAND_INS: [(&[&str], &str); 9] = [
    (&["alldiff", "distinct", "unique"], "`all_different(xs)`"),
    (&["forall"], "`all(… for i in …)`"),
    (&["exists"], "`any(… for i in …)`"),
    (&["count"], "`sum(x == value for x in xs)`"),
    (&["disjunctive"], "`no_overlap(starts, durations)`"),
    (&["diffn"], "`no_overlap_2d(xs, ys, widths, heights)`"),
    (&["lex_less", "lex_lesseq"], "`xs < ys` or `xs <= ys`"),
    (&["implies"], "`not a or b`"),
    (&["int", "bool", "bool2int", "list"], "the argument alone"),
];

pub(super) fn built_in() -> impl Iterator<Item = &'static str> + Clone {
    FUNCTIONS
        .iter()
        .map(|own| own.0)
        .chain(GLOBALS.map(|own| own.0))
}

/// A call of a word of the [vocabulary](super::vocabulary) that no model can write.
pub(super) fn hidden(at: At, name: &str, arguments: Vec<Expr>) -> Expr {
    Expr {
        at,
        form: Form::Name(format!(".{name}"), Some(arguments)),
    }
}

pub(super) fn call(at: At, name: &str, arguments: Vec<Expr>) -> Result<Form> {
    let function = FUNCTIONS.iter().find(|known| known.0 == name);
    let global = GLOBALS.iter().find(|known| known.0 == name);
    let usage = function
        .map(|f| f.2)
        .or(global.map(|g| g.2))
        .unwrap_or_default();
    let wanted = usage.split(',').count();
    let allowed = match function {
        Some((_, Function::Min | Function::Max, _)) => 1..=usize::MAX,
        Some((_, Function::Range, _)) => 1..=wanted,
        _ => wanted..=wanted,
    };
    Ok(match (function, global) {
        _ if name == "zip" => {
            hidden(
                at,
                name,
                vec![Expr {
                    at,
                    form: Form::List(arguments),
                }],
            )
            .form
        }
        (None, None) => Form::Name(name.into(), Some(arguments)),
        _ if !allowed.contains(&arguments.len()) => return Err(miscalled(at, name, usage)),
        (Some(known), _) => Form::Call(known.1, arguments),
        (_, Some(known)) => Form::Global(known.1, arguments),
    })
}

#[cold]
pub(super) fn miscalled(at: At, name: &str, usage: &str) -> Error {
    let list = match usage {
        "xs" => ", where `xs` is one list, such as `[a, b, c]`",
        _ => "",
    };
    mistake(at, format!("`{name}` has the wrong number of arguments"))
        .with_help(format!("write `{name}({usage})`{list}"))
}

#[cold]
pub(super) fn no_function<'n>(at: At, name: &str, defined: impl Iterator<Item = &'n str>) -> Error {
    let error = mistake(at, format!("there is no function `{name}`"));
    match STAND_INS.iter().find(|(names, _)| names.contains(&name)) {
        Some((_, instead)) => error.with_help(format!("write {instead}")),
        None => {
            let known = Vec::from_iter(defined.chain(built_in().map(|own| -> &'n str { own })));
            let help = "an index goes in square brackets, and a function of your own in `define`";
            error.with_help(help).suggesting(name, known)
        }
    }
}
