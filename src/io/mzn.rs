//! Writes integer constraints as a MiniZinc model that needs only the standard library.

use std::fmt::{self, Display, from_fn};
use std::io::{self, BufWriter, Write};

use itertools::Itertools;

use crate::model::Constraints;
use crate::model::constraints::{Automaton, Constraint, Domain, Literal, Relation, Task, View};
use crate::show::words::escaped;

/// Each global is included by itself, as Debian's Gecode fails on the whole of `globals.mzn`.
/// MiniZinc's own `div` and `mod` round towards zero, and its `connected` also chooses edges.
const PREAMBLE: &str = "\
include \"all_different.mzn\";
include \"circuit.mzn\";
include \"connected.mzn\";
include \"cumulative.mzn\";
include \"disjunctive.mzn\";
include \"table.mzn\";

function var int: floor_mod(var int: a, var int: b) =
  a mod b + b * (a mod b != 0 /\\ (a < 0 xor b < 0));
function var int: floor_div(var int: a, var int: b) =
  a div b - (a mod b != 0 /\\ (a < 0 xor b < 0));
predicate joined(array[int] of var bool: node, array[int] of int: from, array[int] of int: to) =
  let { array[index_set(node)] of var bool: padded = [
    node[v] \\/ (v = 1 /\\ not exists(node)) | v in index_set(node)] } in
  connected(from, to, padded, [padded[from[e]] /\\ padded[to[e]] | e in index_set(from)]);
predicate region_sizes(array[int] of var int: size, array[int] of var int: join, array[int] of int: from, array[int] of int: to) =
  let { set of int: V = index_set(size); set of int: E = index_set(from);
    array[V] of var V: root; array[V] of var 0..card(V): depth } in
  forall(e in E)(join[e] > 0 -> root[from[e]] = root[to[e]]) /\\
  forall(v in V)(root[v] <= v /\\ size[v] = sum(u in V)(root[u] = root[v]) /\\ (root[v] = v \\/
    exists(e in E where from[e] = v \\/ to[e] = v)(join[e] > 0 /\\ depth[from[e] + to[e] - v] < depth[v])));
";

/// Variable number `n` is `vn`. `labels` name the first of them in the output.
pub(crate) fn write(
    model: &Constraints,
    labels: &[String],
    is_maximised: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    writeln!(out, "{PREAMBLE}")?;
    for (number, domain) in model.domains().iter().enumerate() {
        let label = labels
            .get(number)
            .map(|own| format!("  % {}", escaped(own)));
        let (values, label) = (set(domain), label.unwrap_or_default());
        writeln!(out, "var {values}: v{number};{label}")?;
    }
    writeln!(out)?;
    for constraint in model.constraints() {
        writeln!(out, "constraint {};", from_fn(|f| state(constraint, f)))?;
    }
    match model.cost() {
        Some(cost) => {
            let (goal, sign) = if is_maximised {
                ("maximize", -1)
            } else {
                ("minimize", 1)
            };
            let terms = sum(&cost.terms, sign);
            writeln!(out, "\nsolve {goal} {terms} + {};", sign * cost.constant)?;
        }
        None => writeln!(out, "\nsolve satisfy;")?,
    }
    writeln!(out, "\noutput [")?;
    for number in 0..model.originals() {
        let label = labels.get(number).map(|own| escaped(own));
        let label = label.map_or(format!("v{number}"), |own| {
            own.replace('\\', "\\\\").replace('"', "\\\"")
        });
        writeln!(out, "  \"{label} = \\(v{number});\\n\",")?;
    }
    writeln!(out, "];")?;
    out.flush()
}

fn set(domain: &Domain) -> String {
    match domain.has_gaps() {
        true => format!("{{{}}}", domain.values().format(", ")),
        false => format!("{}..{}", domain.low(), domain.high()),
    }
}

fn array(elements: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", elements.into_iter().format(", "))
}

fn sum(terms: &[(i64, u32)], sign: i128) -> String {
    let term = |&(coefficient, variable): &(i64, u32)| match sign * i128::from(coefficient) {
        1 => format!("v{variable}"),
        coefficient => format!("{coefficient} * v{variable}"),
    };
    // A chain of `+` is a nest to MiniZinc, and a long one overflows its stack.
    match terms {
        [] => "0".into(),
        [only] => term(only),
        _ => format!("sum({})", array(terms.iter().map(term))),
    }
}

fn int(view: &View) -> String {
    let term = sum(&[(view.scale, view.variable)], 1);
    match (view.scale, view.offset) {
        (0, offset) => format!("{offset}"),
        (1, 0) => term,
        (_, 0) => format!("({term})"),
        (_, offset) => format!("({term} + {offset})"),
    }
}

fn ints<'a>(views: impl IntoIterator<Item = &'a View>) -> String {
    array(views.into_iter().map(int))
}

fn truth(literal: &Literal) -> String {
    format!("v{} = {}", literal.variable, u8::from(literal.is_positive))
}

fn truths(literals: &[Literal]) -> String {
    array(literals.iter().map(truth))
}

fn state(constraint: &Constraint, f: &mut fmt::Formatter) -> fmt::Result {
    use Constraint::*;
    if let Linear { reified, .. } | Member { reified, .. } | Clause { reified, .. } = constraint
        && let Some(literal) = reified
    {
        write!(f, "{} <-> ", truth(literal))?;
    }
    let starts = |tasks: &[Task]| ints(tasks.iter().map(|task| &task.start));
    let durations = |tasks: &[Task]| array(tasks.iter().map(|task| task.duration));
    match constraint {
        Linear {
            terms,
            relation,
            constant,
            ..
        } => {
            let relation = match relation {
                Relation::Equal => "=",
                Relation::NotEqual => "!=",
                Relation::AtMost => "<=",
            };
            write!(f, "{} {relation} {constant}", sum(terms, 1))
        }
        Member {
            value, set: values, ..
        } => write!(f, "{} in {}", int(value), set(values)),
        Clause { literals, .. } if literals.is_empty() => f.write_str("false"),
        Clause { literals, .. } => write!(f, "exists({})", truths(literals)),
        Parity { literals, is_odd } => {
            write!(f, "xorall({} ++ [{}])", truths(literals), !is_odd)
        }
        Product {
            factors: [a, b],
            result,
        } => write!(f, "{} * {} = {}", int(a), int(b), int(result)),
        Quotient {
            dividend,
            divisor,
            result,
        }
        | Remainder {
            dividend,
            divisor,
            result,
        } => {
            let name = if matches!(constraint, Quotient { .. }) {
                "div"
            } else {
                "mod"
            };
            let [dividend, divisor, result] = [dividend, divisor, result].map(int);
            write!(f, "floor_{name}({dividend}, {divisor}) = {result}")
        }
        Absolute { value, result } => write!(f, "abs({}) = {}", int(value), int(result)),
        Maximum { values, result } => write!(f, "max({}) = {}", ints(values), int(result)),
        Element { entries, .. } if entries.is_empty() => f.write_str("false"),
        Element {
            index,
            entries,
            result,
        } => {
            write!(f, "{}[{} + 1] = {}", ints(entries), int(index), int(result))
        }
        AllDifferent(values) => write!(f, "all_different({})", ints(values)),
        Table { rows, .. } if rows.is_empty() => f.write_str("false"),
        Table { values, rows } => {
            let rows = rows.chunks(values.len()).map(|row| row.iter().format(", "));
            write!(f, "table({}, [| {} |])", ints(values), rows.format(" | "))
        }
        Regular { values, automaton } => regular(values, automaton, f),
        Circuit(next) => write!(f, "circuit([next + 1 | next in {}])", ints(next)),
        NoOverlap(tasks) => write!(f, "disjunctive({}, {})", starts(tasks), durations(tasks)),
        Cumulative { tasks, capacity } => {
            let (starts, durations) = (starts(tasks), durations(tasks));
            let demands = array(tasks.iter().map(|task| task.demand));
            write!(
                f,
                "cumulative({starts}, {durations}, {demands}, {capacity})"
            )
        }
        Resource { tasks, capacity } => {
            let [starts, durations, demands] =
                [0, 1, 2].map(|part| array(tasks.iter().map(move |task| int(&task[part]))));
            let (sizes, capacity) = (|all| format!("[max(own, 0) | own in {all}]"), int(capacity));
            write!(
                f,
                "{capacity} >= 0 /\\ cumulative({starts}, {}, {}, {capacity})",
                sizes(durations),
                sizes(demands)
            )
        }
        RegionSizes {
            sizes,
            joins,
            edges,
        } => {
            let [from, to] = [0, 1].map(|end| array(edges.iter().map(|edge| edge[end] + 1)));
            write!(
                f,
                "region_sizes({}, {}, {from}, {to})",
                ints(sizes),
                ints(joins)
            )
        }
        Connected { vertices, edges } => {
            let edges = edges.iter().filter(|[from, to]| from != to);
            if edges.clone().next().is_none() {
                return write!(f, "sum({}) <= 1", truths(vertices));
            }
            let [from, to] = [0, 1].map(|end| array(edges.clone().map(|edge| edge[end] + 1)));
            write!(f, "joined({}, {from}, {to})", truths(vertices))
        }
    }
}

/// MiniZinc's `regular` wants symbols from 1, so the automaton is unrolled into a table a step.
fn regular(word: &[View], automaton: &Automaton, f: &mut fmt::Formatter) -> fmt::Result {
    if word.is_empty() || automaton.transitions.is_empty() {
        return write!(f, "{}", word.is_empty() && automaton.accepting[0]);
    }
    let (length, last) = (word.len(), automaton.accepting.len() - 1);
    let moves = automaton.transitions.iter();
    let moves = moves.map(|(state, value, next)| format!("{state}, {value}, {next}"));
    let accepting = automaton.accepting.iter().positions(|&accepts| accepts);
    write!(
        f,
        "let {{\n  array[int] of var int: word = {},\n  array[int, int] of int: moves = [| {} |],\n  \
        array[0..{length}] of var 0..{last}: state\n}} in state[0] = 0 /\\ state[{length}] in {{{}}} /\\\n  \
        forall(i in 1..{length})(table([state[i - 1], word[i], state[i]], moves))",
        ints(word),
        moves.format(" | "),
        accepting.format(", ")
    )
}
