//! The one reader of tables, under cards, grids, matrices and collections: CSV's quotes first, and
//! then comments.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use super::palette;
use crate::error::Result;
use crate::puzzle::Source;

/// Where two explain a file equally well, the earlier is taken: cells often have commas in them.
pub(crate) const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// What a table is like is told from about this many bytes.
const SAMPLE_BYTES: usize = 1 << 15;
/// The reader of quotes starts afresh at each row that has any, so it should not read far ahead.
const BUFFER_BYTES: usize = 256;

/// The text of a cell, without the spaces around it. Where it can be, it is a slice of the source,
/// which gives an error its place.
pub(crate) type Cell<'a> = Cow<'a, str>;

#[derive(Clone)]
pub(crate) struct Row<'a> {
    /// All of it, as it is in the source.
    pub text: &'a str,
    pub cells: Vec<Cell<'a>>,
    pub is_comment: bool,
}

impl Row<'_> {
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells
            .iter()
            .map(|cell| &**cell)
            .filter(|cell| !cell.is_empty())
    }

    /// The number of cells, less the empty ones at the end.
    pub fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }

    /// Refuses a row that has swallowed the ones below it, or whose quotes CSV does not see.
    pub fn check_quotes(&self, source: &Source<'_>) -> Result<()> {
        let is_split = |cell: &Cell<'_>| cell.starts_with('"') && cell.matches('"').count() == 1;
        if self.text.trim_end().contains('\n') && self.text.matches('"').count() % 2 == 1 {
            return Err(source.error(self.text, "a quote is never closed"));
        } else if self.text.contains(" \"") && self.cells.iter().any(is_split) {
            return Err(source.error(self.text, "an opening quote has a space before it"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    text: &'a str,
    separator: char,
    has_comments: bool,
}

/// The first whole lines of a text, which are enough to tell its format.
pub(crate) fn sample(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    match start.rfind('\n').filter(|_| start.len() < text.len()) {
        Some(end) => &start[..end],
        None => start,
    }
}

/// The line under the header of a Markdown table.
fn is_markdown_rule(line: &str) -> bool {
    line.contains('|')
        && line.contains("--")
        && line.trim().chars().all(|mark| "|-: ".contains(mark))
}

impl<'a> Table<'a> {
    /// Takes the separator under which the most rows are as wide as the first of several cells.
    pub fn new(text: &'a str) -> Self {
        let start = sample(text);
        let agreeing = |&separator: &char| {
            let rows = Table {
                text: start,
                separator,
                has_comments: true,
            }
            .rows()
            .filter(|row| !row.is_comment);
            let rows = Vec::from_iter(rows);
            let first = rows.iter().find(|row| row.filled().count() > 1);
            let is_alike = |row: &&Row<'_>| {
                first.is_some_and(|first| {
                    row.cells.len() == first.cells.len() || row.width() == first.width()
                })
            };
            rows.iter().filter(is_alike).count()
        };
        let mut present = SEPARATORS
            .into_iter()
            .filter(|&separator| start.contains(separator));
        let separator = match (present.next(), present.clone().next()) {
            _ if start.lines().any(is_markdown_rule) => '|',
            (Some(first), Some(_)) => present
                .rev()
                .chain([first])
                .max_by_key(agreeing)
                .unwrap_or(first),
            (only, _) => only.unwrap_or('\t'),
        };
        Table {
            text,
            separator,
            has_comments: true,
        }
    }

    /// The same for a table whose rows may begin with `#`.
    pub fn without_comments(mut self) -> Self {
        self.has_comments = false;
        self
    }

    /// Every row, with blank lines and comments among them.
    pub fn rows(self) -> impl Iterator<Item = Row<'a>> {
        let (mut at, mut reader) = (0, None);
        let rows = std::iter::from_fn(move || {
            let line = self.text[at..].lines().next()?;
            let is_comment = self.has_comments && self.is_comment(line);
            // A comment may have stray quotes, and a line with none needs no more than a split.
            let row = match is_comment || !line.contains('"') {
                true => Row {
                    text: line,
                    cells: line
                        .split(self.separator)
                        .map(|cell| cell.trim().into())
                        .collect(),
                    is_comment,
                },
                false => self.quoted_row(at, reader.get_or_insert_with(|| self.reader()))?,
            };
            at = self.text.len().min(at + row.text.len() + 1);
            Some(row)
        });
        rows.filter(move |row| self.separator != '|' || !is_markdown_rule(row.text))
    }

    /// `#` alone heads a column, and `#ff0000` is a colour.
    fn is_comment(self, line: &str) -> bool {
        let mut cells = line.split(self.separator).map(str::trim);
        let first = cells.next().unwrap_or_default();
        let heads_column = first == "#" && cells.filter(|cell| !cell.is_empty()).count() > 1;
        let names_separator = line.trim_end().len() == 5 && line.starts_with("sep=");
        names_separator
            || first.starts_with('#') && !heads_column && palette::named(first).is_none()
    }

    fn reader(self) -> csv::Reader<Cursor<&'a str>> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator as u8)
            .buffer_capacity(BUFFER_BYTES)
            .from_reader(Cursor::new(self.text))
    }

    /// Reading valid text from memory, with rows of any length, cannot fail.
    fn quoted_row(self, at: usize, reader: &mut csv::Reader<Cursor<&'a str>>) -> Option<Row<'a>> {
        let mut record = csv::StringRecord::new();
        reader
            .seek_raw(SeekFrom::Start(at as u64), csv::Position::new())
            .ok()?;
        reader.read_record(&mut record).ok()?;
        let text = self.text[at..].get(..reader.position().byte() as usize)?;
        let text = text.strip_suffix('\n').unwrap_or(text);
        let mut rest = text;
        let cell = |cell: &str| {
            // CSV sees no quotes that come after a space.
            let spaced = cell
                .starts_with(' ')
                .then(|| cell.trim().strip_prefix('"')?.strip_suffix('"'));
            let cell = spaced.flatten().unwrap_or(cell).trim();
            let Some(start) = rest.find(cell).filter(|_| !cell.contains('"')) else {
                return Cow::Owned(cell.into());
            };
            let found = &rest[start..][..cell.len()];
            rest = &rest[start + cell.len()..];
            Cow::Borrowed(found)
        };
        let mut row = Row {
            text,
            cells: record.iter().map(cell).collect(),
            is_comment: false,
        };
        // A spreadsheet quotes a comment that has its separator in it.
        let first = row.cells.first().filter(|_| row.filled().count() == 1);
        row.is_comment = first.is_some_and(|first| *first != "#" && self.is_comment(first));
        Some(row)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    fn cells(text: &str) -> Vec<Vec<Cell<'_>>> {
        let rows = Table::new(text).rows().filter(|row| !row.is_comment);
        rows.map(|row| row.cells).collect()
    }

    #[test]
    fn quotes_come_before_comments() {
        for (text, expected) in [
            ("a,b\n\"#\",x\n\"#1\",y", "a+b/#+x/#1+y"),
            ("a,b\n\"c\n#d\",x\n#e,\"y\nf,z", "a+b/c\n#d+x/f+z"),
            ("\"\"\"a\"\"\",C#\nb, \"c\"", "\"a\"+C#/b+c"),
            ("sep=;\n\"# a; b\";\n1,5;2\n#ff0000;3", "1,5+2/#ff0000+3"),
            ("#,a,b\n\n1,2,3", "#+a+b//1+2+3"),
            ("| a | b |\n|---|:-:|\n| x | y |", "+a+b+/+x+y+"),
        ] {
            assert_eq!(
                cells(text).iter().map(|row| row.join("+")).join("/"),
                expected
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn what_a_spreadsheet_writes_reads_back(
            rows in prop::collection::vec(["[a\"é]|([a\"]|#a)[a#,\" \n]{0,3}a", "[a-z]"], 1..5)
        ) {
            let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
            rows.iter().try_for_each(|row| writer.write_record(row))?;
            let text = String::from_utf8(writer.into_inner().unwrap())?;
            prop_assert_eq!(cells(&text), rows.iter().map(|row| row.iter().map(Cell::from).collect_vec()).collect_vec());
        }
    }
}
