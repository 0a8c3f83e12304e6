//! The runs of comparisons as CSV, a row each.

use std::io::{self, Write};

use itertools::Itertools;

use super::measure::Ending;
use super::row::Comparison;
use crate::show::words::escaped;

const COLUMNS: &str = "file puzzle backend solver answered_by repeat model status objective bound \
                       count at_least seconds peak_bytes message";

/// A spreadsheet takes a cell that begins with one of these for a formula, unless `'` comes first.
const FORMULA_MARKS: [char; 4] = ['=', '+', '-', '@'];

/// Whether a file that has this `start` was written here.
pub(super) fn is_ours(start: &str) -> bool {
    start.starts_with(&COLUMNS.replace(' ', ","))
}

fn text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(FORMULA_MARKS);
    format!("{}{}", if is_formula { "'" } else { "" }, escaped(text))
}

fn number(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// With `--stats`, each counter that any run has is a further column.
pub(super) fn write(comparisons: &[Comparison], out: &mut dyn Write) -> io::Result<()> {
    let rows =
        || (comparisons.iter()).flat_map(|each| each.rows.iter().map(move |row| (each, row)));
    let runs = rows()
        .flat_map(|(_, row)| &row.endings)
        .filter_map(Ending::run);
    let counters = runs.flat_map(|run| run.stats.keys()).unique().collect_vec();
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(
        COLUMNS
            .split(' ')
            .chain(counters.iter().map(|name| &name[..]))
            .map(text),
    )?;
    for (comparison, row) in rows() {
        for (repeat, ending) in (1u32..).zip(&row.endings) {
            let (run, optional) = (ending.run(), |own: Option<&str>| {
                text(own.unwrap_or_default())
            });
            let claims = run.map(|run| &run.claims);
            let cells = [
                text(&comparison.source),
                text(comparison.puzzle),
                text(&row.backend),
                optional(row.solver.as_deref()),
                optional(row.answered_by()),
                repeat.to_string(),
                optional(run.and_then(|run| run.model.as_deref())),
                ending.status(),
                number(claims.and_then(|claims| claims.objective)),
                number(claims.and_then(|claims| claims.bound)),
                number(claims.and_then(|claims| claims.count.as_ref())),
                number(claims.and_then(|claims| claims.at_least.as_ref())),
                number(run.map(|run| run.seconds)),
                number(run.map(|run| run.peak_bytes)),
                optional(ending.trouble().as_deref()),
            ];
            let counted = counters
                .iter()
                .map(|&name| number(run.and_then(|run| run.stats.get(name))));
            csv.write_record(cells.into_iter().chain(counted))?;
        }
    }
    csv.flush()
}
