//! Tells whether a line nearly has the shape of a file's rows of data.

use rustc_hash::FxHashSet;

/// The shape is taken from so many rows.
const SAMPLED_ROWS: usize = 200;
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// What people write for a 0 or a 1.
const BITS: [&str; 8] = ["o", "l", "i", "x", "true", "false", "yes", "no"];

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

    /// Whether `line` could be a row with some slips in it.
    pub fn is_near(&self, line: &str) -> bool {
        let own = cells(line, self.is_separated);
        match (&own[..], &self.widest[..]) {
            ([word], [row]) if self.has_marks_of(word, row) => true,
            _ => {
                self.shares_cells(line)
                    || !line.trim_start().starts_with("# ") && self.ends_as_row(&own)
            }
        }
    }

    /// For rows of marks with nothing between: whether `word` has as many, and nearly all could be
    /// a row's.
    fn has_marks_of(&self, word: &str, row: &str) -> bool {
        let is_used =
            |mark: char| (self.values.iter()).any(|own| own.contains(mark.to_ascii_lowercase()));
        let others = word
            .chars()
            .filter(|&mark| !is_used(mark) && !"#OolI".contains(mark));
        let size = word.chars().count() - usize::from(word.starts_with('#'));
        (size..=word.chars().count()).contains(&row.chars().count())
            && word.contains(|mark| mark != '#')
            && others.count() <= usize::from(word.chars().filter(|&mark| is_used(mark)).count() > 2)
    }

    /// For rows of numbers: whether `own` is a name and then such cells, however they are spelt.
    fn ends_as_row(&self, own: &[&str]) -> bool {
        let numbers = self.widest.iter().filter(|cell| is_numeric(cell)).count();
        let is_cell =
            |cell: &&&str| self.could_be_cell(cell) || BITS.contains(&&*cell.to_lowercase());
        let last = own.iter().rev().take_while(is_cell).count();
        // A spreadsheet may leave its zeros empty.
        let is_whole = last == numbers && last > 2 || self.is_separated && last + 1 >= own.len();
        numbers > 1 && last > 1 && is_whole
    }

    /// Whether `line` has about as many cells as a row, and half of them could be a row's.
    fn shares_cells(&self, line: &str) -> bool {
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
            ("Ann,1,O,O,1", "Bob,1,1,0,0"),
            ("Ann,x,,x", "Bob,1,1,0"),
            ("Ann,TRUE,FALSE,TRUE", "Bob,1,1,0"),
            ("#1 Ann Lee 1 0 1", "Bob 1 1 0"),
            ("#.#", ".x./x.x"),
            ("#x-", "x-x"),
            ("OlO", "111/010"),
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
            ("name,x,y", "Bob,1,0"),
            ("Tool", "0110"),
            ("###", "010"),
            ("Part I", "0 1 1"),
            ("# level 1", "1 2 1"),
            ("# no red here at all", "blue red blue"),
        ] {
            assert!(!is_near(line, rows), "{line}");
        }
    }
}
