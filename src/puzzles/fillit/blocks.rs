//! Reads 42's format: a tetrimino in each block of 4 × 4, with a blank line between blocks.

use itertools::Itertools;

use super::{Fillit, MOST_PIECES, Piece, is_connected};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::drawing::{letters, marked};

pub(super) const FORMAT: Format<Fillit> = Format::new("fillit", &["fillit"], fits, read)
    .strictly(verify_strict)
    .written_by(write);

fn fits(text: &str) -> bool {
    let start = || Source::new(text, 1).lines().take(4).flat_map(str::chars);
    let strays = start()
        .take(100)
        .filter(|mark| !matches!(mark, '#' | '.' | ' '))
        .count();
    // Four of any other mark in a block of dots are a piece too, though one to be refused.
    let others = || start().filter(|mark| !matches!(mark, '.' | ' '));
    let is_piece = start().count() == 16
        && others().count() == 4
        && others().all_equal()
        && !others().any(char::is_numeric);
    is_piece || strays <= 1 && start().any(|mark| mark == '#') && start().any(|mark| mark == '.')
}

fn read_row(source: &Source<'_>, line: &str) -> Result<String> {
    let is_stray = |mark: char| !matches!(mark, '#' | '.') && !mark.is_whitespace();
    Error::all(
        line.matches(is_stray)
            .map(|stray| source.error(stray, format!("`{stray}` is neither `#` nor `.`"))),
    )?;
    let row: String = line.split_whitespace().collect();
    if row.len() != 4 {
        return Err(source.error(line, format!("this row has {} cells, not 4", row.len())));
    }
    Ok(row)
}

/// Blank lines are passed over. That cannot misread a file: where a block has too few rows or too
/// many, a piece either stays as it was drawn or no longer has four cells.
fn read(source: &mut Source<'_>) -> Result<Fillit> {
    let lines: Vec<&str> = source.lines().take(4 * MOST_PIECES + 1).collect();
    let piece = |(index, block): (usize, &[&str])| {
        let rows = Error::gather(block.iter().map(|line| read_row(source, line)))?;
        let fault = match marked(&rows).count() {
            _ if index == MOST_PIECES => {
                return Err(source.error(block[0], "there are more than 26 pieces"));
            }
            _ if rows.len() < 4 => format!("has {} rows, not 4", rows.len()),
            4 if is_connected(marked(&rows)) => return Ok(rows),
            4 => "is not connected".into(),
            cells => format!("has {cells} cells, not 4"),
        };
        let error = source.error(block[0], format!("piece {} {fault}", letters(index)));
        Err(error.with_help("each piece is four joined `#` in a block of 4 × 4"))
    };
    let pieces = lines.chunks(4).enumerate().map(piece);
    // After a lost row, every block is cut in the wrong place.
    let pieces = match lines.len().is_multiple_of(4) {
        true => Error::gather(pieces)?,
        false => pieces.try_collect()?,
    };
    if pieces.is_empty() {
        return Err(Error::input("there is no piece"));
    }
    Ok(Fillit { pieces })
}

/// Writes what `--strict` accepts. A piece stays where it is drawn, if that is within its block.
fn write(puzzle: &Fillit, _: &mut Vec<&'static str>) -> Result<String> {
    let written = |(index, rows): (usize, &Vec<String>)| {
        let is_within = marked(rows).all(|cell| cell[0] < 4 && cell[1] < 4);
        let cells = if is_within {
            marked(rows).collect()
        } else {
            Piece::new(rows).cells
        };
        if cells.len() != 4 {
            let cause = format!(
                "piece {} is no tetrimino, and the format fillit has no other",
                letters(index)
            );
            return Err(Error::unsupported(cause).in_field(format!("pieces[{index}]")));
        }
        Ok(block(&cells).join("\n") + "\n")
    };
    let blocks: Vec<String> = puzzle
        .pieces
        .iter()
        .enumerate()
        .map(written)
        .try_collect()?;
    Ok(blocks.join("\n"))
}

/// The rows of a block of 4 × 4 that has these cells.
pub(super) fn block(cells: &[[usize; 2]]) -> Vec<String> {
    let mark = |row, column| {
        if cells.contains(&[row, column]) {
            '#'
        } else {
            '.'
        }
    };
    (0..4)
        .map(|row| (0..4).map(|column| mark(row, column)).collect())
        .collect()
}

/// Accepts exactly what 42's subject does: 21 bytes a piece, less the last blank line.
fn verify_strict(bytes: &[u8]) -> Result<()> {
    for (at, &byte) in bytes.iter().enumerate() {
        let within = at % 21;
        let (is_right, wanted) = match within % 5 == 4 || within == 20 {
            true => (byte == b'\n', "the end of the line"),
            false => (matches!(byte, b'#' | b'.'), "`#` or `.`"),
        };
        if !is_right {
            let error = Error::input(format!("expected {wanted}, not `{}`", byte.escape_ascii()));
            let (line, column) = (at / 21 * 5 + within / 5 + 1, within % 5 + 1);
            return Err(error.on_line(line).in_column(column));
        }
    }
    if bytes.len() % 21 != 20 {
        return Err(Error::input(
            "the file must end with the line break after a piece's fourth row",
        ));
    }
    read(&mut Source::new(&String::from_utf8_lossy(bytes), 1)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: &str = "....\n.##.\n.##.\n....\n";

    fn lenient(text: &str) -> Result<Fillit> {
        read(&mut Source::new(text, 1))
    }

    #[test]
    fn only_strict_reading_minds_blank_lines_and_spaces() {
        let clean = format!("{BLOCK}\n{BLOCK}");
        verify_strict(clean.as_bytes()).unwrap();
        for loose in [
            BLOCK.repeat(2),
            clean.replace('\n', " \n\n"),
            format!("{clean}\n"),
            clean.trim().into(),
        ] {
            assert_eq!(lenient(&loose).unwrap(), lenient(&clean).unwrap());
            assert!(verify_strict(loose.as_bytes()).is_err(), "{loose:?}");
        }
    }

    #[test]
    fn broken_pieces_are_refused_at_their_line() {
        for (block, fault) in [
            ("##..\n....\n##..\n....\n", "is not connected"),
            ("..##\n##..\n....\n....\n", "is not connected"),
            ("###.\n....\n....\n....\n", "has 3 cells"),
            ("####\n....\n....\n", "has 3 rows"),
        ] {
            let message = lenient(&format!("{BLOCK}\n{block}"))
                .unwrap_err()
                .to_string();
            assert!(
                message.starts_with(&format!("line 6, column 1: piece B {fault}")),
                "{message}"
            );
        }
    }

    #[test]
    fn a_27th_piece_is_refused() {
        assert_eq!(lenient(&BLOCK.repeat(26)).unwrap().pieces.len(), 26);
        assert!(
            lenient(&BLOCK.repeat(27))
                .unwrap_err()
                .to_string()
                .contains("more than 26")
        );
    }
}
