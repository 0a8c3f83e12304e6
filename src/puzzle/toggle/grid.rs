//! The `toggle` text format: the start, as rows of `0` and `1`.

use super::Toggle;
use super::fields::Board;
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::show::words::{counted, escaped};

/// What a spreadsheet or a typist puts between cells.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

fn is_row(line: &&str) -> bool {
    !line.trim_start().starts_with('#') && !line.chars().all(is_separator)
}

pub(super) fn fits(text: &str) -> bool {
    let start = text.lines().filter(is_row).take(3).flat_map(str::chars);
    let mut cells = start.filter(|&c| !is_separator(c)).take(1000).peekable();
    cells.peek().is_some() && cells.all(|cell| matches!(cell, '0' | '1'))
}

pub(super) fn read(source: &mut Source<'_>) -> Result<Toggle> {
    let mut rows: Vec<String> = Vec::new();
    for line in source.lines().filter(is_row) {
        let is_stray = |c| !matches!(c, '0' | '1') && !is_separator(c);
        if let Some(stray) = line.matches(is_stray).next() {
            let cause = format!("a cell is 0 or 1, not `{}`", escaped(stray));
            return Err(source.error(stray, cause));
        }
        let row = line.replace(is_separator, "");
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let (found, wanted) = (counted(row.len(), "cell"), first.len());
            let cause = format!("this row has {found}, but the first has {wanted}");
            return Err(source.error(line, cause));
        }
        crate::model::board_cells(rows.len() as u64 + 1, row.len() as u64)?;
        rows.push(row);
    }
    let first = rows.first();
    let first = first.ok_or_else(|| Error::input("there is no row of 0 and 1"))?;
    let board = Toggle::plain(rows.len() as u64, first.len() as u64);
    Ok(Toggle {
        start: Some(Board::Rows(rows)),
        ..board
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(text: &str) -> Result<(u64, Vec<bool>)> {
        read(&mut Source::new(text, 1)).map(|puzzle| (puzzle.cols, puzzle.start_cells()))
    }

    #[test]
    fn separators_and_comments_change_nothing() {
        for text in ["01\n11", "# a level\n0 1\n\n 1\t1 \n", "0,1\n1;1\n,\n"] {
            assert!(fits(text));
            assert_eq!(start(text).unwrap(), (2, vec![false, true, true, true]));
        }
        assert!(!fits("012") && !fits("#...\n"));
    }

    #[test]
    fn faults_have_a_place() {
        let said = |text| start(text).unwrap_err().to_string();
        assert!(said("01\n1l").starts_with("line 2, column 2"));
        assert!(said("01\n\n110").starts_with("line 3, column 1: this row has 3"));
        assert!(said("\n").contains("no row"));
    }
}
