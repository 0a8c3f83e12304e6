//! A [table](super::table) as a grid of cells, typed or from a spreadsheet. Titles, a header, row
//! numbers and `7.0` for `7` change nothing in it.

use std::borrow::Cow;

use itertools::Itertools;

use super::row_checks::alone_if_most;
use super::table::{Cell, Row, SEPARATORS, Table};
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::show::words::{counted, escaped};

/// Whether a character can be a cell.
pub(crate) type IsMark<'f> = &'f dyn Fn(char) -> bool;

/// What heads a column of row numbers, and then one of names.
const CORNERS: [&str; 5] = ["id", "row", "index", "no", "name"];

/// What a typist puts between cells.
fn is_spacing(mark: char) -> bool {
    let is_box_drawing = ('\u{2500}'..='\u{257f}').contains(&mark);
    mark.is_whitespace() || is_box_drawing || SEPARATORS.contains(&mark) || "|!\"[]".contains(mark)
}

/// `7` for a `7.0`, a `7,0` or a `7.00e+00`.
pub(crate) fn whole_number<'a>(cell: &Cell<'a>) -> Option<Cell<'a>> {
    if cell.contains("e+") || cell.contains("E+") {
        let is_small = |number: &f64| number.fract() == 0.0 && (0.0..100.0).contains(number);
        return Some(cell.parse().ok().filter(is_small)?.to_string().into());
    }
    let (whole, zeros) = cell.split_once(['.', ','])?;
    let is_number = matches!(whole.len(), 1 | 2) && whole.bytes().all(|byte| byte.is_ascii_digit());
    // Any more zeros are the blanks of a row.
    let is_whole = (1..7).contains(&zeros.len()) && zeros.bytes().all(|byte| byte == b'0');
    (is_number && is_whole).then(|| match cell {
        Cow::Borrowed(text) => text[..whole.len()].into(),
        Cow::Owned(_) => whole.to_owned().into(),
    })
}

/// The cells of a row from a spreadsheet, or the words of a typed one.
fn with_words(mut row: Row<'_>) -> Row<'_> {
    let is_spaced = |cell: &str| cell.contains(is_spacing) && whole_number(&cell.into()).is_none();
    let is_typed = row.cells.len() == 1
        || row.filled().skip(1).any(is_spaced)
        || row
            .filled()
            .next()
            .is_some_and(|first| is_spaced(first) && !first.contains(char::is_alphabetic));
    if is_typed {
        let words = row.text.split(is_spacing).filter(|word| !word.is_empty());
        row.cells = words.map(Cow::from).collect();
    }
    // Among typed cells, `7.0` may be a digit and two blanks.
    if !is_typed || row.cells.iter().all(|word| whole_number(word).is_some()) {
        for cell in &mut row.cells {
            match (whole_number(cell), &*cell) {
                (Some(number), _) => *cell = number,
                (_, Cow::Borrowed(missing @ ("NA" | "NaN" | "nan"))) => *cell = missing[..0].into(),
                _ => {}
            }
        }
    }
    row
}

/// The rows of a grid, with blank lines and titles among them but no comment.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = Row<'_>> {
    let rows = Table::new(text).rows();
    rows.filter(|row| !row.is_comment).map(with_words)
}

/// Passes over the comments of the source, and the rows that are not among those `kept`, which
/// are in order. A header of numbers, a size and a drawn rule are known for what they are.
pub(crate) fn pass_over_others<'a>(source: &Source<'a>, kept: &[&'a str]) -> Result<()> {
    let mut rest = kept.iter().peekable();
    let others = Table::new(source.text()).rows().filter(|row| {
        rest.next_if(|own| own.as_ptr() == row.text.as_ptr())
            .is_none()
    });
    let is_known = |row: &Row<'_>| {
        let are_numbers = row.filled().all(|cell| cell.parse::<u32>().is_ok());
        let is_rule = !row.text.contains(char::is_alphanumeric);
        !row.is_comment && (is_header(row) || are_numbers || is_rule)
    };
    let unknown = others.map(with_words).filter(|row| !is_known(row));
    source.pass_over(&mut unknown.map(|row| row.text), &mut kept.iter().copied())
}

/// Whether a row is words such as `Level 12`, or the names of columns. A row of cells with a slip in
/// it is not, nor one with a name before it.
pub(crate) fn is_title(row: &Row<'_>, is_mark: IsMark<'_>) -> bool {
    let is_letter = |mark: &char| mark.is_alphabetic() && !is_mark(*mark);
    let first = row.filled().next().unwrap_or_default();
    let letters = first.chars().filter(is_letter).count();
    let is_named_row = || {
        let others = row.filled().skip(1);
        others.clone().count() > 1 && others.flat_map(str::chars).all(is_mark)
    };
    letters > 0
        && letters >= first.chars().filter(|&mark| is_mark(mark)).count()
        && !row.text.chars().filter(is_letter).all_equal()
        && !is_named_row()
}

/// Whether `labels` count up from the start, as `0 1 2`, `1 2 3`, `c1 c2 c3` and `A B C` do.
pub(crate) fn is_sequence<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let place = |label: &'a str| {
        let label = label.trim_end_matches([':', '.', ')']);
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        match label.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(("A", usize::from(letter & 31))),
            _ if stem.contains(|c: char| c.is_ascii_digit() || c == '.') => None,
            _ => Some((stem, label[stem.len()..].parse().ok()?)),
        }
    };
    let mut places = labels.map(place);
    let Some(Some((stem, first @ 0..=1))) = places.next() else {
        return false;
    };
    places
        .zip(first + 1..)
        .all(|(place, number)| place == Some((stem, number)))
}

/// Whether a row numbers the columns, with or without a word for the corner.
pub(crate) fn is_header(row: &Row<'_>) -> bool {
    let has_corner = row
        .filled()
        .next()
        .is_some_and(|first| first.parse::<u32>().is_err());
    let numbers =
        |corner: usize| row.filled().count() > corner + 1 && is_sequence(row.filled().skip(corner));
    numbers(0) || has_corner && numbers(1)
}

/// A grid of any shape whose cells are one character each.
pub(crate) struct Rectangle<'a> {
    text: &'a str,
    is_mark: IsMark<'a>,
    /// What is above the first row of cells.
    rows_above: usize,
    /// The line that gives the numbers of rows and columns, in either order.
    size: Option<Row<'a>>,
    /// Whether each row begins with its number or name.
    is_labelled: bool,
    /// The last of those rows, if it has several cells.
    pub header: Option<Row<'a>>,
}

impl<'a> Rectangle<'a> {
    pub fn new(text: &'a str, is_mark: IsMark<'a>) -> Self {
        let is_cells = |word: &str| word.chars().all(is_mark);
        let filled = || rows(text).filter(|row| row.width() > 0);
        let mut above = filled()
            .take_while(|row| is_title(row, is_mark))
            .collect_vec();
        // A first line may give the size, or name the columns by years and the like.
        let is_long = |word: &str| word.parse::<u32>().is_ok() && !is_cells(word);
        let height = || filled().count().saturating_sub(above.len() + 1).to_string();
        let is_size = |row: &Row<'_>| {
            row.filled().count() <= 2
                && row.filled().all(is_long)
                && row.filled().any(|size| size == height())
        };
        let has_numbers = |row: &Row<'_>| {
            row.filled().count() > 2 && row.filled().all(|word| word.len() > 1 && is_long(word))
        };
        let numbers = filled()
            .nth(above.len())
            .filter(|row| is_size(row) || has_numbers(row));
        let size = numbers.clone().filter(|row| row.filled().count() == 2);
        above.extend(numbers);
        let mut below = filled().skip(above.len());
        let (first, second) = (below.next(), below.next());
        let width = |row: &Row<'_>| row.filled().count();
        let has_labels = |above: &[Row<'_>], skipped: usize| {
            let rows = || filled().skip(skipped);
            let is_wider = above
                .last()
                .zip(rows().next())
                .is_some_and(|(header, row)| {
                    width(header) + 1 == width(&row)
                        && (is_header(header) || header.cells[0].is_empty())
                });
            let labels = rows().map(|row| {
                row.filled()
                    .next()
                    .filter(|_| width(&row) > 1)
                    .map(String::from)
            });
            let labels: Vec<String> = labels.collect::<Option<_>>().unwrap_or_default();
            let is_name =
                |label: &String| label.contains(|c: char| c.is_alphabetic() && !is_mark(c));
            // A column that could be cells is taken for labels only if the header has none for it.
            let is_id = |header: &Row<'_>| CORNERS[..4].contains(&&*header.cells[0].to_lowercase());
            let is_telling = is_wider
                || above.last().is_some_and(is_id)
                || labels.iter().any(|label| !is_cells(label));
            is_telling && is_sequence(labels.iter().map(String::as_str))
                || labels.len() > usize::from(above.is_empty())
                    && labels.iter().all(is_name)
                    && labels.iter().all_unique()
        };
        // `Ann,0,1` counts up as a header does.
        let is_named_row = |row: &Row<'_>| {
            let name = row.filled().next().unwrap_or_default().to_lowercase();
            !is_cells(&name) && !CORNERS.contains(&&*name) && row.filled().skip(1).all(is_cells)
        };
        if let (Some(first), Some(second)) = (first, second)
            && is_header(&first)
            && !is_named_row(&first)
        {
            // A first row of `0 1 2` over as many cells might be a row, in which 2 is a slip.
            let is_telling = first.filled().filter(|label| !is_cells(label)).count() > 1
                || !first.filled().all(is_cells)
                    && (first.cells.len() > 1 && !first.text.trim().contains(' ')
                        || width(&first) != width(&second)
                        || first.filled().next() != Some("0"));
            let has_corner = width(&first) + 1 == width(&second);
            above.push(first);
            if !(is_telling || has_corner && has_labels(&above, above.len())) {
                above.pop();
            }
        }
        Rectangle {
            text,
            is_mark,
            rows_above: above.len(),
            size,
            is_labelled: has_labels(&above, above.len()),
            header: above.pop().filter(|header| width(header) > 1),
        }
    }

    /// The rows of cells, without their labels. They need not be sound.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let is_labelled = self.is_labelled;
        let filled = rows(self.text).filter(|row| row.width() > 0);
        filled.skip(self.rows_above).map(move |mut row| {
            let label = row.cells.iter().position(|cell| !cell.is_empty());
            row.cells
                .drain(..label.filter(|_| is_labelled).map_or(0, |at| at + 1));
            row
        })
    }

    /// Gives `visit` the marks of each row. `marks` says what a cell may be, as in "0 or 1".
    pub fn read(
        &self,
        source: &Source<'a>,
        marks: &str,
        mut visit: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        let (mut shape, is_bare) = (None, |row: Row<'_>| {
            row.width() == 0 && row.text.contains([',', ';'])
        });
        let has_empty_row = self.text.contains([',', ';']) && rows(self.text).any(is_bare);
        pass_over_others(source, &Vec::from_iter(self.rows().map(|row| row.text)))?;
        let (mut seen, mut misfits) = (0, 0);
        Error::gather(self.rows().map(|row| {
            seen += 1;
            row.check_quotes(source)?;
            if row.text.matches(']').count() > 1
                && row.text.trim_end_matches([']', ',', ' ']).contains(']')
            {
                return Err(source.error(
                    row.text,
                    "this line has several lists, and a row needs a line of its own",
                ));
            }
            let cells = &row.cells[..row.width()];
            let line: String = row.filled().collect();
            let indent = cells.iter().take_while(|cell| cell.is_empty()).count();
            let (margin, width, first) =
                *shape.get_or_insert((indent, line.chars().count(), row.text));
            // An empty cell may mean anything, and passing over it would shift the cells after it.
            let shifted =
                (indent != margin).then_some(if indent < margin { first } else { row.text });
            if let Some(empty) = shifted.or(cells[indent..]
                .iter()
                .map(|cell| &**cell)
                .find(|cell| cell.is_empty()))
            {
                return Err(source.error(empty, format!("a cell is empty, and not {marks}")));
            }
            // A margin is empty in the header too. With empty rows as well, it may be cells that are off.
            let names = self
                .header
                .as_ref()
                .filter(|_| !self.is_labelled)
                .map(|header| header.filled().count());
            let is_named = self.header.as_ref().is_some_and(|header| {
                is_header(header)
                    || header.cells.len() > 2 && header.cells.len() == header.filled().count()
            });
            if is_named && names.is_some_and(|names| names != width) && cells.len() > 1 {
                let cause = format!(
                    "this row has {}, but the header has {}",
                    counted(width, "cell"),
                    names.unwrap_or(0)
                );
                misfits += 1;
                return Err(source.error(row.text, cause));
            } else if has_empty_row
                && margin > 0
                && !line.contains(['0', '-', '.'])
                && self.header.is_none()
            {
                return Err(source.error(row.text, format!("a cell is empty, and not {marks}")));
            }
            let strays = row
                .filled()
                .flat_map(|cell| cell.matches(|mark| !(self.is_mark)(mark)));
            Error::all(strays.map(|stray| {
                source.error(
                    stray,
                    format!("a cell is {marks}, not `{}`", escaped(stray)),
                )
            }))?;
            if line.chars().count() != width {
                misfits += 1;
                let found = counted(line.chars().count(), "cell");
                return Err(source.error(
                    row.text,
                    format!("this row has {found}, but the first has {width}"),
                ));
            }
            visit(line)
        }))
        .map_err(|error| alone_if_most(error, misfits, seen))?;
        let Some((_, width, _)) = shape else {
            return Err(source.error(self.text, format!("there is no row of cells, each {marks}")));
        };
        let Some(size) = &self.size else {
            return Ok(());
        };
        let (height, stated) = (
            self.rows().count(),
            Vec::from_iter(size.filled().flat_map(str::parse::<usize>)),
        );
        match stated == [height, width] || stated == [width, height] {
            true => Ok(()),
            false => Err(source.error(
                size.text,
                format!("this is not the size of the grid, which is {height} × {width}"),
            )),
        }
    }
}

/// The slice of `text` from the start of its slice `first` to the end of its slice `last`.
pub(crate) fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    &text[offset(first)..offset(last) + last.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let (mut lines, is_bit) = (Vec::new(), |mark| matches!(mark, '0' | '1'));
        let visit = |line| {
            lines.push(line);
            Ok(())
        };
        match Rectangle::new(text, &is_bit).read(&Source::new(text, 1), "0 or 1", visit) {
            Ok(()) => lines.join("/"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn titles_headers_row_numbers_and_points_change_nothing() {
        for text in [
            "010\n111",
            "# a level\n0 1 0\n\n 1\t1 1 \n",
            "Level 10\n0,1,0\n1;1;1\n,,\n",
            ",\"0\",\"1\",0\n,1,1,1,",
            "Monday,,\n,,\nA,B,C\n0.0,1.0,0.0\n1.0,1.0,1.0",
            "0,0;1,0;0,0\n1,0;1,0;1,0",
            "0.000e+00 1.000e+00 0.000e+00\n1.000e+00 1.000e+00 1.000e+00",
            ",0,1,2\n0,0,1,0\n1,1,1,1",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,1,1",
            "row,1,2,3\n1,0,1,0\n2,1,1,1",
            "  1 2 3\nA 0 1 0\nB 1 1 1",
            "1: 010\n2: 111",
            "2 3\n0 1 0\n1 1 1",
            "2021,2022,2023\n0,1,0\n1,1,1",
            "id,A,B,C\n0,0,1,0\n1,1,1,1",
            "name,Ann,Bob,Cy\nearly,0,1,0\nlate,1,1,1",
            "[[0, 1, 0],\n [1, 1, 1]]",
            "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 1 | 1 | 1 |",
        ] {
            assert_eq!(read(text), "010/111", "{text}");
        }
    }

    #[test]
    fn cells_that_happen_to_count_are_kept() {
        assert_eq!(read("shift,Mon,Tue\nAnn,1,1"), "11");
        assert_eq!(read("0 1\n1 0"), "01/10");
        assert_eq!(read("Ann,0,1\nBob,1,0"), "01/10");
        assert_eq!(read("name,0,1\nBob,1,0"), "10");
        assert_eq!(read("00 01\n01 10"), "0001/0110");
        assert_eq!(read(",0,1\n0,0,1\n1,1,0"), "01/10");
    }

    #[test]
    fn a_slip_is_refused_at_its_place_and_never_taken_for_a_title() {
        for (text, start) in [
            ("01\n1l", "line 2, column 2"),
            ("name,A,B,C\nAnn,,0,1\nBob,0,1,0\nCy,1,1,0", "line 2"),
            (
                "4 3\n1 0 1\n1 1 0\n0 1 1",
                "line 1, column 1: this is not the size",
            ),
            ("1Ol10\n11111", "line 1, column 2"),
            ("Ann,1,O,1\nBob,1,1,0\nCy,0,1,0", "line 1, column 1"),
            ("Bob,1,1,0\n#1 Ann,1,0,1\nCy,0,1,0", "line 2, column 1"),
            ("ab\ncd\nef\n01\n11", "line 3, column 1"),
            ("010 easy\n111", "line 1, column 5"),
            ("#01\n111", "line 1, column 1"),
            ("0,1\n#N/A,1", "line 2, column 1"),
            (
                "A,B,C\n,1,0\n,0,1",
                "line 2, column 1: this row has 2 cells, but the header has 3",
            ),
            (",,\n,1,\n,,", "line 2, column 1: a cell is empty"),
            ("0 1 2\n1 1 1", "line 1, column 5"),
            (
                "[[1,0],[0,1]]",
                "line 1, column 1: this line has several lists",
            ),
            ("0,1\n0.5,1", "line 2, column 2"),
            ("01\n\n110", "line 3, column 1: this row has 3"),
            ("0,,1\n1,1,", "line 1, column 3: a cell is empty"),
            ("1\t\n\t1", "line 2, column 1: a cell is empty"),
            ("Level one", "line 1, column 1: there is no row"),
        ] {
            assert!(read(text).starts_with(start), "{text}: {}", read(text));
        }
    }
}
