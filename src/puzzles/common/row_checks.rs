//! Refuses rows that have stray marks or differ in length.

use crate::error::{Error, Result};
use crate::model::board_cells;
use crate::show::words::counted;

/// Refuses any mark but `#` and `.` in the rows at `field`.
pub(crate) fn validate_marks(rows: &[String], field: &str) -> Result<()> {
    refuse_marks(rows, field, &|mark| {
        (!matches!(mark, '#' | '.')).then(|| format!("{mark:?} is neither `#` nor `.`"))
    })
}

/// Refuses each mark in the rows at `field` for which there is a `cause`.
pub(crate) fn refuse_marks(
    rows: &[String],
    field: &str,
    cause: &dyn Fn(char) -> Option<String>,
) -> Result<()> {
    Error::all(rows.iter().enumerate().flat_map(|(row, text)| {
        text.chars().zip(1..).filter_map(move |(mark, at)| {
            Some(
                Error::input(cause(mark)?)
                    .in_field(format!("{field}[{row}]"))
                    .at_character(at),
            )
        })
    }))
}

/// Refuses a `field` whose rows, of these `lengths`, make no board.
pub(crate) fn validate_rectangle(
    lengths: impl ExactSizeIterator<Item = usize> + Clone,
    field: &str,
) -> Result<()> {
    let width = lengths.clone().next().unwrap_or(0);
    board_cells(lengths.len() as u64, width as u64).map_err(|error| error.in_field(field))?;
    check_lengths(&Vec::from_iter(lengths), &|row, cause| {
        Error::input(cause).in_field(format!("{field}[{row}]"))
    })
}

/// Refuses each row that differs from the first.
pub(crate) fn check_lengths(
    lengths: &[usize],
    refusal: &dyn Fn(usize, String) -> Error,
) -> Result<()> {
    let misfits = (0..lengths.len()).filter(|&row| lengths[row] != lengths[0]);
    let errors = misfits.clone().map(|row| {
        let found = counted(lengths[row], "cell");
        refusal(
            row,
            format!("this row has {found}, but the first has {}", lengths[0]),
        )
    });
    Error::all(errors).map_err(|error| alone_if_most(error, misfits.count(), lengths.len()))
}

/// An `error` about `rows`, without its others if most rows are `misfits`. What they are measured by is
/// then more likely at fault than each of them.
pub(crate) fn alone_if_most(error: Error, misfits: usize, rows: usize) -> Error {
    if 2 * misfits > rows {
        error.alone()
    } else {
        error
    }
}
