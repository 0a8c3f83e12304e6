//! A board as the rows of its grid, typed or from a spreadsheet.
//!
//! A line with the size may come first, then a line for each side that has clues, then the grid and
//! then the regions.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::fields::cells_of;
use super::file::Form;
use super::{Board, Kind};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Puzzle, Source};
use crate::puzzles::common::grid::{is_header, is_sequence, whole_number};
use crate::puzzles::common::row_checks::check_lengths;
use crate::puzzles::common::table::{Row, SEPARATORS, Table};
use crate::show::words::counted;

pub(super) const FORMAT: Format<Board> = Format::new(
    Board::NAME,
    &[],
    |_| false,
    |_| Err(Error::unsupported("a board is read by its kind")),
)
.written_by(write);

pub(crate) use super::fields::table;

/// Whether a line is a remark. `#` alone does not make one, as it is a wall in many grids.
fn is_remark(line: &str) -> bool {
    let has_word = line
        .split(|mark: char| !mark.is_alphabetic())
        .any(|word| word.chars().unique().count() > 2);
    line.starts_with("//") || line.starts_with('#') && has_word
}

/// The lines that hold cells, less a spreadsheet's header and row numbers.
pub(crate) fn lines<'a>(source: &Source<'a>) -> Result<Vec<Row<'a>>> {
    let is_table = source
        .lines()
        .any(|line| !is_remark(line) && line.contains(SEPARATORS));
    let mut rows = Vec::new();
    for mut row in Table::new(source.text()).without_comments().rows() {
        if row.text.trim().is_empty() && !(is_table && row.cells.len() > 1)
            || is_remark(row.text.trim())
        {
            continue;
        }
        row.check_quotes(source)?;
        row.cells = match &row.cells[..] {
            [Cow::Borrowed(only)] => cells_of(only).into_iter().map(Cow::from).collect(),
            [only] => cells_of(only)
                .into_iter()
                .map(|own| own.to_owned().into())
                .collect(),
            cells => cells
                .iter()
                .map(|own| whole_number(own).unwrap_or_else(|| own.clone()))
                .collect(),
        };
        rows.push(row);
    }
    if let [first, others @ ..] = &rows[..]
        && is_table
        && first.cells[0].is_empty()
        && first.cells[1..].iter().all(|own| !own.is_empty())
        && is_header(first)
        && is_sequence(others.iter().map(|row| &*row.cells[0]))
    {
        rows.remove(0);
        rows.iter_mut().for_each(|row| drop(row.cells.remove(0)));
    }
    drop_spare_cells(&mut rows);
    Ok(rows)
}

/// Where blank cells are written as marks, the wholly empty rows and columns are a spreadsheet's own.
fn drop_spare_cells(rows: &mut Vec<Row<'_>>) {
    let cells = || rows.iter().flat_map(|row| row.cells.iter().enumerate());
    let used: FxHashSet<usize> = cells()
        .filter(|own| !own.1.is_empty())
        .map(|own| own.0)
        .collect();
    let has_gap = |row: &Row<'_>| {
        row.width() > 0
            && row
                .cells
                .iter()
                .positions(|own| own.is_empty())
                .any(|col| used.contains(&col))
    };
    // The first line may be the size, which is shorter than the others.
    if cells().any(|own| matches!(&**own.1, "." | "-"))
        && !rows
            .iter()
            .enumerate()
            .any(|(at, row)| has_gap(row) && (at > 0 || numbers(row).is_empty()))
    {
        rows.retain(|row| row.width() > 0);
        for row in rows {
            let mut columns = 0..;
            row.cells
                .retain(|_| columns.next().is_some_and(|col| used.contains(&col)));
        }
    }
}

/// Refuses a `block` of no stated size that may have taken in a title, a header or a second puzzle.
fn check_unsized(source: &Source<'_>, block: &[Row<'_>], form: Form) -> Result<()> {
    let [first, others @ ..] = block else {
        return Ok(());
    };
    let cells = || first.cells.iter().map(|own| &**own);
    let is_full = |row: &Row<'_>| {
        row.cells
            .iter()
            .all(|own| !matches!(&**own, "." | "-" | ""))
    };
    let is_heading = first.cells.len() > 3
        && !others.is_empty()
        && match form {
            Form::Regions => {
                let is_alone = |label: &&str| {
                    others
                        .iter()
                        .flat_map(|row| &row.cells)
                        .all(|own| own != label)
                };
                block.len() != first.cells.len()
                    && cells().all_unique()
                    && 2 * cells().filter(is_alone).count() > first.cells.len()
            }
            _ => {
                first.text.contains(SEPARATORS)
                    && is_sequence(cells())
                    && !others.iter().any(is_full)
            }
        };
    let offset = |row: &Row<'_>| row.text.as_ptr().addr() - source.text().as_ptr().addr();
    let is_apart = |(above, below): &(&Row<'_>, &Row<'_>)| {
        let between = &source.text()[offset(above) + above.text.len()..offset(below)];
        between.matches('\n').count() > 1 && !between.lines().any(|line| is_remark(line.trim()))
    };
    let gaps = block.iter().tuple_windows().filter(is_apart).collect_vec();
    let (row, cause) = match gaps.first() {
        _ if is_heading => (first, "this line looks like a title or a header"),
        Some(&(_, below)) if gaps.len() < others.len() && block.len() != first.cells.len() => {
            (below, "a second puzzle seems to begin here")
        }
        _ => return Ok(()),
    };
    Err(source.error(row.text, cause).with_help(
        "if it belongs to the grid, begin the file with the numbers of rows and columns",
    ))
}

/// The numbers of a line that may give the size.
fn numbers(row: &Row<'_>) -> Vec<usize> {
    let words = row.text.split(|mark: char| {
        mark.is_whitespace() || SEPARATORS.contains(&mark) || "x×\"".contains(mark)
    });
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok())
        .collect::<Option<_>>()
        .unwrap_or_default()
}

/// Takes off a first line that gives the size of the rest, which has `sides` lines and then one of
/// `blocks` grids. Returns the numbers after the size.
pub(crate) fn take_size(
    source: &mut Source<'_>,
    rows: &mut Vec<Row<'_>>,
    sides: usize,
    blocks: &[usize],
) -> Result<Vec<usize>> {
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else {
        return Err(source.error(source.text(), "there is no grid"));
    };
    let (stated, width, lines) = (numbers(first), last.cells.len(), rows.len() - 1);
    let fits = |rows: usize, cols: usize| {
        cols == width
            && blocks.iter().any(|&own| {
                [0, sides]
                    .iter()
                    .any(|sides| rows.saturating_mul(own).saturating_add(*sides) == lines)
            })
    };
    match stated[..] {
        [a, b] | [a, b, _] if fits(a, b) || fits(b, a) && (stated.len(), width) != (3, 3) => {}
        [side] if first.cells.len() != width && fits(side, side) => {}
        [a, b] | [a, b, _] if first.cells.len() != width && sides == 0 => {
            return Err(source.error(
                first.text,
                format!(
                    "the size is given as {a} × {b}, but {} of {} follow",
                    counted(lines, "row"),
                    counted(width, "cell")
                ),
            ));
        }
        _ => return Ok(Vec::new()),
    }
    if first.cells.len() == width && stated.len() == width && first.filled().count() == width {
        source.assume("with its first line as the size");
    }
    rows.remove(0);
    Ok(stated.into_iter().skip(2).collect())
}

/// Refuses rows that differ in length.
pub(crate) fn check_widths(source: &Source<'_>, rows: &[Row<'_>]) -> Result<()> {
    check_lengths(
        &Vec::from_iter(rows.iter().map(|row| row.cells.len())),
        &|row, cause| source.error(rows[row].text, cause),
    )
}

impl Kind {
    fn fields_of(&self, forms: &[Form]) -> Vec<usize> {
        self.forms
            .iter()
            .positions(|own| forms.contains(&own.1))
            .collect()
    }

    /// The fields that are written as blocks of rows. Others have no place.
    fn blocks(&self) -> Vec<usize> {
        let is_needed = |&own: &usize| {
            self.forms[own].0 == "grid"
                || self.forms[own].1 == Form::Regions && self.file.fields[own].default.is_none()
        };
        (0..self.forms.len())
            .filter(is_needed)
            .sorted_by_key(|&own| self.forms[own].1 == Form::Regions)
            .collect()
    }

    /// The board in the rows of a text.
    pub fn read_rows(&self, source: &mut Source<'_>) -> Result<Board> {
        let (mut rows, sides, blocks) = (
            lines(source)?,
            self.fields_of(&[Form::Outside]),
            self.blocks(),
        );
        let all_lines = rows.len();
        let more = take_size(source, &mut rows, sides.len(), &[blocks.len(), 2])?;
        let is_sized = rows.len() < all_lines;
        let mut fields = Map::new();
        match (&more[..], &self.fields_of(&[Form::Number])[..]) {
            ([], _) => {}
            ([number], [field, ..]) => {
                drop(fields.insert(self.forms[*field].0.into(), json!(number)))
            }
            _ => {
                return Err(source.error(
                    source.lines().next().unwrap_or_default(),
                    "the size has a third number, which this kind has no use for",
                ));
            }
        }
        // Collections put an empty grid above the regions, even where a kind has no clues.
        let is_blank = |row: &Row<'_>| row.cells.iter().all(|own| matches!(&**own, "." | "-" | ""));
        if !self.file.fields.contains_key("grid")
            && rows.len().is_multiple_of(2)
            && rows[..rows.len() / 2].iter().all(is_blank)
        {
            rows.drain(..rows.len() / 2);
        }
        let height = rows.len().saturating_sub(sides.len()) / blocks.len().max(1);
        if height == 0 || rows.len() != sides.len() + height * blocks.len() {
            let wanted = sides
                .iter()
                .map(|&own| format!("a line for `{}`", self.forms[own].0))
                .chain(
                    blocks
                        .iter()
                        .map(|&own| format!("the rows of `{}`", self.forms[own].0)),
                );
            return Err(source.error(
                source.text(),
                format!(
                    "expected {}, but there are {}",
                    wanted.format(", then "),
                    counted(rows.len(), "line")
                ),
            ));
        }
        check_widths(source, &rows[sides.len()..])?;
        let parts = rows[..sides.len()]
            .chunks(1)
            .chain(rows[sides.len()..].chunks(height));
        Error::gather(sides.iter().chain(&blocks).zip(parts).map(|(&index, own)| {
            let (name, form) = self.forms[index];
            if !is_sized {
                check_unsized(source, own, form)?;
            }
            let cells = own
                .iter()
                .flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
            Error::all(cells.filter_map(|(row, cell)| {
                let cause = match form {
                    Form::Regions => cell.is_empty().then(|| "a cell is in no region".into()),
                    _ => self.clue(&self.file.fields[index], cell).err(),
                }?;
                Some(source.error(
                    if let Cow::Borrowed(cell) = cell {
                        cell
                    } else {
                        row.text
                    },
                    cause,
                ))
            }))?;
            let cells: Value = own.iter().map(|row| json!(row.cells)).collect();
            fields.insert(
                name.into(),
                if form == Form::Outside {
                    cells[0].clone()
                } else {
                    cells
                },
            );
            Ok(())
        }))?;
        self.board(&fields.into())
    }
}

/// The rows under their size, in columns.
pub(crate) fn laid_out(size: &[usize], rows: &[Vec<String>]) -> String {
    let width = rows
        .iter()
        .flatten()
        .map(|cell| cell.chars().count())
        .max()
        .unwrap_or(1);
    let row = |row: &Vec<String>| row.iter().map(|cell| format!("{cell:>width$}")).join(" ") + "\n";
    format!(
        "{}\n{}",
        size.iter().format(" "),
        rows.iter().map(row).format("")
    )
}

pub(crate) fn write(board: &Board, left_out: &mut Vec<&'static str>) -> Result<String> {
    let (kind, fields) = (&board.kind, board.fields());
    let (sides, blocks, number) = (
        kind.fields_of(&[Form::Outside]),
        kind.blocks(),
        kind.fields_of(&[Form::Number]).first().copied(),
    );
    let is_written =
        |own: usize| sides.contains(&own) || blocks.contains(&own) || number == Some(own);
    left_out.extend(
        kind.forms
            .iter()
            .enumerate()
            .filter(|(own, (name, _))| !is_written(*own) && fields.contains_key(*name))
            .map(|own| own.1.0),
    );
    let side = |&own: &usize| {
        board.data[2 + own]
            .entries()
            .iter()
            .filter_map(|clue| Some(kind.spelling(clue.as_number()?)))
            .collect()
    };
    let rows = sides
        .iter()
        .map(side)
        .chain(blocks.iter().flat_map(|&own| kind.spelt(own, &board.data)))
        .collect_vec();
    if rows
        .iter()
        .any(|row| matches!(&row[..], [only] if only.chars().count() > 1))
    {
        return Err(Error::unsupported(
            "a row of one cell that is longer than a character cannot be written as text",
        ));
    }
    let size = board
        .size
        .into_iter()
        .chain(number.and_then(|own| board.data[2 + own].as_number()?.try_into().ok()));
    Ok(laid_out(&size.collect_vec(), &rows))
}
