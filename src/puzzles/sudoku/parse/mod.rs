//! Reads sudokus as people keep them: one a line, or grids with or without rules drawn.

mod collection;
mod square;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::alphabet::{Alphabet, is_blank};
use super::{SIDES, Sudoku};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid;
use crate::puzzles::common::table::{Cell, Row, sample};
use crate::show::words::{counted, escaped};

pub(super) const FORMAT: Format<Sudoku> =
    Format::new("sudoku", &["sudoku", "sdk", "sdm"], fits, read)
        .in_parts(parts)
        .written_by(write);

/// The sides that a text is taken for by its content alone.
const USUAL_SIDES: [usize; 7] = [4, 6, 8, 9, 12, 16, 25];

fn parts(text: &str) -> Vec<&str> {
    match collection::is_collection(text) {
        _ if regions(text).is_some() => Vec::new(),
        true => collection::lines(text),
        false => square::grids(text),
    }
}

/// Looking for squares among many short blocks is slow, and the first few are enough.
fn first_lines(text: &str) -> &str {
    let mut ends = text.match_indices('\n');
    ends.nth(100).map_or(text, |(end, _)| &text[..end])
}

/// A grid or a word near the start that has no blank and has equal neighbours all over, as the
/// regions of a jigsaw do. One that is alone is a puzzle with clashing clues.
fn regions(text: &str) -> Option<&str> {
    let are_regions = |cells: &[Cell<'_>]| {
        let repeats = cells.iter().tuple_windows().filter(|(a, b)| a == b);
        4 * repeats.count() >= cells.len() && !cells.iter().any(|cell| is_blank(cell))
    };
    let start = first_lines(text);
    if collection::is_collection(start) || !start.trim().contains('\n') {
        let words = start.split(|mark: char| mark.is_whitespace() || ",;\"".contains(mark));
        let is_square = |word: &&str| {
            USUAL_SIDES.iter().any(|side| side * side == word.len()) && !word.contains('?')
        };
        let mut squares = words.filter(is_square);
        squares.clone().nth(1)?;
        return squares.find(|&word| are_regions(&marks(&[word.into()])));
    }
    let grids = Some(square::grids(start)).filter(|grids| grids.len() > 1)?;
    let is_regions =
        |grid: &&str| square::square(&square::rows(grid)).is_some_and(|cells| are_regions(&cells));
    grids.into_iter().find(is_regions)
}

/// A mark for each cell of a row: its words, or else their characters. Large grids are also typed
/// with numbers.
fn marks<'a>(words: &[Cell<'a>]) -> Vec<Cell<'a>> {
    let is_number = |word: &str| {
        words.len() > 9 && word.len() == 2 && (word.parse::<u8>().is_ok() || is_blank(word))
    };
    if words
        .iter()
        .all(|word| word.chars().nth(1).is_none() || is_number(word))
    {
        return words.to_vec();
    }
    let characters = |word: &Cell<'a>| match word {
        Cell::Borrowed(word) => word.matches(|_| true).map(Cell::from).collect_vec(),
        Cell::Owned(word) => word.chars().map(|mark| mark.to_string().into()).collect(),
    };
    words.iter().flat_map(characters).collect()
}

/// A grid of a usual side whose clues are varied, and seldom clash. A slip may be among them.
fn fits(text: &str) -> bool {
    let is_sudoku = |part: &&str| {
        let (source, rows) = (Source::new(part, 1), square::rows(part));
        let Ok(marks) = cells(&rows, &source) else {
            return false;
        };
        let side = marks.len().isqrt();
        let alphabet = Alphabet::of(&marks);
        let digits = marks
            .iter()
            .map(|mark| alphabet.digit(mark, side))
            .collect_vec();
        let clues = (0..).zip(&digits);
        let clues = clues.filter_map(|(cell, &digit)| Some((cell, digit.filter(|&d| d > 0)?)));
        let houses = clues.clone().flat_map(|(cell, digit): (usize, u8)| {
            [(cell / side, digit), (side + cell % side, digit)]
        });
        let clashes = houses.clone().count() - houses.unique().count();
        // Rows of `0` and `1` are lights, and the clues of a small slitherlink go up to 3.
        let highest = clues.map(|(_, digit)| digit).max().unwrap_or(0);
        let is_telling = match highest {
            0 | 1 => side > 4 && marks.iter().any(|mark| mark == "."),
            2 | 3 => !part.trim().contains('\n'),
            _ => true,
        };
        USUAL_SIDES.contains(&side)
            && is_telling
            && clashes <= side / 3 - usize::from(side == 4)
            && digits.iter().filter(|digit| digit.is_none()).count() <= side / 8
    };
    let parts = Some(parts(sample(first_lines(text)))).filter(|parts| !parts.is_empty());
    parts.unwrap_or(vec![text]).iter().take(3).any(is_sudoku)
}

/// The marks of all the cells, which are as many as a square has.
fn cells<'r>(rows: &'r [Row<'_>], source: &Source<'_>) -> Result<Vec<Cell<'r>>> {
    let is_cells = |row: &&Row<'_>| row.width() > 0 && !collection::is_title(row);
    let lines = rows.iter().filter(is_cells).collect_vec();
    rows.iter().try_for_each(|row| row.check_quotes(source))?;
    if let Some(cells) = square::square(rows) {
        return Ok(cells);
    }
    let Some(first) = lines.first() else {
        return Err(Error::input("there is no grid, only words and rules"));
    };
    if lines.len() == 1 {
        let cells = collection::cells(first, source)?;
        let side = cells.len().isqrt();
        if side * side == cells.len() && SIDES.contains(&side) {
            return Ok(cells);
        }
        let error = source.error(
            first.text,
            format!("this line has {}", counted(cells.len(), "cell")),
        );
        return Err(
            error.with_help("a line holds a whole puzzle of 81 cells, or one row of a grid")
        );
    }
    let width = |row: &Row<'_>| marks(&row.cells).len();
    let widths = lines.iter().map(|row| width(row)).counts();
    let side = widths
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, width))
        .map_or(0, |most| most.0);
    Error::all(lines.iter().filter(|row| width(row) != side).map(|row| {
        source.error(
            row.text,
            format!("this row has {}, not {side}", counted(width(row), "cell")),
        )
    }))?;
    Err(match SIDES.contains(&side) {
        false => source.error(
            first.text,
            format!(
                "the rows have {}, but a grid has from 4 to 25",
                counted(side, "cell")
            ),
        ),
        true => {
            let cause = format!(
                "a grid with rows of {side} cells needs {side} rows, not {}",
                lines.len()
            );
            source.error(lines[side.min(lines.len() - 1)].text, cause)
        }
    })
}

fn read(source: &mut Source<'_>) -> Result<Sudoku> {
    // The usual line of a collection needs none of what follows, which costs microseconds.
    let text = source.text().trim();
    if text.len() == 81
        && text.bytes().all(|mark| matches!(mark, b'.' | b'0'..=b'9'))
        && !(text.contains('0') && text.contains('.'))
    {
        return Ok(Sudoku::of_line(text.replace('0', ".")));
    }
    let rows = square::rows(source.text());
    let kept = rows
        .iter()
        .filter(|row| row.width() > 0 && !square::is_title(row));
    let kept = Vec::from_iter(kept.map(|row| row.text));
    if let Some(regions) = regions(text) {
        let help = "a jigsaw is a model with the field `regions`";
        let error = source.error(
            regions,
            "this grid looks like regions, and not like a puzzle",
        );
        return Err(error.with_help(help));
    }
    let marks = cells(&rows, source)?;
    if kept.len() > 1 {
        grid::pass_over_others(source, &kept)?;
    }
    let (side, alphabet) = (marks.len().isqrt(), Alphabet::of(&marks));
    let digits = read_marks(&marks, alphabet, source)?;
    let line: String = digits
        .into_iter()
        .map(|digit| Alphabet::FromOne.mark(digit))
        .collect();
    let highest = Alphabet::FromOne.mark(side as u8);
    let has = |wanted: &str| marks.iter().any(|mark| mark == wanted);
    if side >= 10 && alphabet == Alphabet::FromOne && line.contains(char::is_alphanumeric) {
        match (has("0"), has("."), line.contains(highest)) {
            (true, true, _) => source.warn(text, "both `0` and `.` are read as blank"),
            (false, _, false) => source.warn(
                text,
                format!(
                    "neither 0 nor {highest} is given, so the digits are taken to end at {highest}"
                ),
            ),
            _ => {}
        }
    }
    if side < 10 && has("0") && has(".") && !line.contains(highest) {
        let cause =
            format!("the grid has both `0` and `.` and no {highest}, as if its digits began at 0");
        return Err(source
            .error(text, cause)
            .with_help("write the digits from 1, and blanks in one way"));
    }
    let mut puzzle = Sudoku::of_line(line);
    puzzle.display = alphabet;
    Ok(puzzle)
}

fn read_marks(marks: &[Cell<'_>], alphabet: Alphabet, source: &Source<'_>) -> Result<Vec<u8>> {
    let side = marks.len().isqrt();
    let digit = |mark: &Cell<'_>| {
        alphabet.digit(mark, side).ok_or_else(|| {
            let cause = format!("`{}` is no digit of a {side} × {side} grid", escaped(mark));
            source.error(mark, cause).with_help("a blank is `.` or `0`")
        })
    };
    Error::gather(marks.iter().map(digit))
}

/// The digits of a grid that is known to be in `alphabet`.
pub(super) fn digits(source: &Source<'_>, alphabet: Alphabet) -> Result<Vec<u8>> {
    read_marks(
        &cells(&square::rows(source.text()), source)?,
        alphabet,
        source,
    )
}

/// A row a line, in the first alphabet.
fn write(puzzle: &Sudoku, left_out: &mut Vec<&'static str>) -> Result<String> {
    let others = [
        ("box", puzzle.box_size.is_some()),
        ("regions", puzzle.regions.is_some()),
        ("diagonals", puzzle.diagonals),
        ("cages", !puzzle.cages.is_empty()),
        ("display", !puzzle.display.is_usual()),
    ];
    left_out.extend(
        others
            .into_iter()
            .filter(|field| field.1)
            .map(|field| field.0),
    );
    Ok(super::rows_of(&puzzle.clues()).join("\n") + "\n")
}
