//! Tells whether a line nearly has the shape of a file's rows of data.

use rustc_hash::FxHashSet;

/// The shape is taken from so many rows.
const SAMPLED_ROWS: usize = 200;
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// What the rows of one file have in common.
pub(super) struct RowShape<'a> {
    /// Whether the cells are parted as a spreadsheet parts them, and so may hold spaces.
    is_separated: bool,
    /// The cells of the widest row.
    widest: Vec<&'a str>,
    /// Every cell, in small letters.
    values: FxHashSet<String>,
}

fn cells(line: &str, is_separated: bool) -> Vec<&str> {
    let parts = |mark: char| {
        SEPARATORS.contains(&mark) || mark == '|' || !is_separated && mark.is_whitespace()
    };
    let cells = line
        .split(parts)
        .map(|cell| cell.trim_matches([' ', '"', '[', ']']));
    cells.filter(|cell| !cell.is_empty()).collect()
}

/// Whether most of `cell` is digits, or the marks that stand for a blank among digits.
fn is_numeric(cell: &str) -> bool {
    let is_mark = |mark: &char| mark.is_ascii_digit() || ".-_*".contains(*mark);
    2 * cell.chars().filter(is_mark).count() > cell.chars().count()
}

impl<'a> RowShape<'a> {
    pub fn of(rows: &mut dyn Iterator<Item = &'a str>) -> Self {
        let rows = Vec::from_iter(rows.take(SAMPLED_ROWS));
        let is_separated = rows.iter().any(|row| row.contains(SEPARATORS));
        let (mut widest, mut values) = (Vec::new(), FxHashSet::default());
        for row in rows {
            let own = cells(row, is_separated);
            values.extend(own.iter().map(|cell| cell.to_lowercase()));
            if own.len() > widest.len() {
                widest = own;
            }
        }
        RowShape {
            is_separated,
            widest,
            values,
        }
    }

    fn could_be_cell(&self, cell: &str) -> bool {
        let is_alike = |own: &&str| {
            own.len().abs_diff(cell.len()) <= own.len().div_ceil(5) - usize::from(own.len() < 3)
                && is_numeric(own)
        };
        let bare = cell.strip_prefix('#').unwrap_or(cell);
        self.values.contains(&bare.to_lowercase())
            || is_numeric(cell) && self.widest.iter().any(is_alike)
    }

    /// Whether `line` has about as many cells as a row, and half of them could be a row's.
    pub fn is_near(&self, line: &str) -> bool {
        let (own, width) = (cells(line, self.is_separated), self.widest.len());
        // A `#` that stands alone marks a comment, unless it has just the place of a cell.
        let is_marked = line.trim_start().starts_with("# ");
        let fitting = own.iter().filter(|cell| self.could_be_cell(cell)).count();
        // A named row that has few numbers is still a row after one slip.
        let numbers = self.widest.iter().filter(|cell| is_numeric(cell)).count();
        let is_named_row = own.len() == width && numbers + 1 == width && fitting + 1 >= numbers;
        own.len().abs_diff(width) <= usize::from(!is_marked && width > 3)
            && fitting > 0
            && (2 * fitting >= width.max(own.len()) || is_named_row)
    }

    /// Whether `line` has just the cells of a row, whatever they hold.
    pub fn has_width_of(&self, line: &str) -> bool {
        let own = cells(line, self.is_separated);
        let is_comment = line.trim_start().starts_with('#');
        match (&own[..], &self.widest[..]) {
            ([own], [row]) => !is_comment && own.chars().count() == row.chars().count(),
            _ => !is_comment && own.len() == self.widest.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_near(line: &str, rows: &str) -> bool {
        RowShape::of(&mut rows.split('/')).is_near(line)
    }

    #[test]
    fn a_row_with_a_slip_or_a_number_sign_is_near() {
        for (line, rows) in [
            ("Ann,1,O,1", "Bob,1,1,0/Cy,0,1,0"),
            ("Ann,O,1", "Bob,1,1/Cy,0,1"),
            ("#1 Ann,1,0,1", "Bob,1,1,0"),
            ("#N/A,1", "0,1"),
            ("# 1 0", "0 1 0"),
            ("#01", "010/111"),
            ("#0110", "1110"),
            ("#Red,oval,Solid", "red,wave,solid/green,oval,open"),
            ("#red blue red", "blue red blue"),
        ] {
            assert!(is_near(line, rows), "{line}");
        }
    }

    #[test]
    fn titles_headers_and_remarks_are_not() {
        for (line, rows) in [
            ("Level 10", "010/111"),
            ("Level 1", "0 1 1"),
            ("Grid 12345", "003020600"),
            ("# 2024-01-01", "003020600"),
            ("# 0 1 0", "0 1 0"),
            ("shift,Mon,Tue,Wed", "Bob,1,1,0"),
            ("Week 12,,,", "Bob,1,1,0"),
            ("f1,f2", "10,11"),
            ("# level 1", "1 2 1"),
            ("# no red here at all", "blue red blue"),
        ] {
            assert!(!is_near(line, rows), "{line}");
        }
    }
}
