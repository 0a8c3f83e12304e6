//! The text of one puzzle, and what its reader has to say about it.

use super::row_shape::RowShape;
use crate::error::{Error, Result};
use crate::show::words::{counted, grouped};

/// The key and the value of a `-D`.
pub(crate) type Setting = (String, String);

/// The text of one puzzle, already decoded, with `\n` for every line ending.
#[derive(Debug)]
pub struct Source<'a> {
    text: &'a str,
    /// The number in its file of the text's first line.
    first_line: usize,
    pub(crate) ending: &'a str,
    pub(crate) settings: &'a [Setting],
    pub(crate) warnings: Vec<String>,
    pub(crate) assumptions: Vec<String>,
    /// Why the puzzle may be solved, but not counted.
    pub(crate) no_count: Option<Error>,
}

impl<'a> Source<'a> {
    /// A text whose first line has the number `first_line` in its file.
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Source {
            text,
            first_line,
            ending: "",
            settings: &[],
            warnings: Vec::new(),
            assumptions: Vec::new(),
            no_count: None,
        }
    }

    /// The whole text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The ending of the file's name, in small letters and without the dot or a packer's ending.
    pub fn ending(&self) -> &'a str {
        self.ending
    }

    /// What `-D` says of the field `key`, as it was typed. The engine sets the field after the
    /// text is read, so only a reader that depends on it needs this.
    pub fn setting(&self, key: &str) -> Option<&'a str> {
        let setting = self.settings.iter().rfind(|(own, _)| own == key);
        setting.map(|(_, value)| value.as_str())
    }

    /// The lines that are not blank, without the spaces around them.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
    }

    /// An input error at the line and column where `part`, a slice of the text, begins.
    pub fn error(&self, part: &str, cause: impl Into<String>) -> Error {
        let mut error = Error::input(cause);
        let offset = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        if let Some(before) = offset.and_then(|offset| self.text.get(..offset)) {
            let line = before.rsplit('\n').next().unwrap_or(before);
            error.place_mut().line = Some(self.first_line + before.matches('\n').count());
            error.place_mut().column = Some(line.chars().count() + 1);
        }
        error
    }

    /// Warns about `part`, a slice of the text. A warning is only for what cannot change the
    /// answer: any other doubt is an [error](Self::error). The first few are kept.
    pub fn warn(&mut self, part: &str, cause: impl Into<String>) {
        // Finding a line number reads the text up to it, so unlimited warnings would be quadratic.
        const MOST: usize = 20;
        if self.warnings.len() < MOST {
            self.warnings.push(self.error(part, cause).to_string());
        } else if self.warnings.len() == MOST {
            self.warnings.push("further warnings are left out".into());
        }
    }

    /// Adds to the line that says what the file was read as. `how` goes on from there, as in
    /// "with each tube from the bottom up".
    pub fn assume(&mut self, how: impl Into<String>) {
        self.assumptions.push(how.into());
    }

    /// Passes over `lines` as titles, headers or comments, beside the `rows` that are read as data.
    /// All are slices of the text.
    ///
    /// Nothing that could be data is dropped: a line that nearly has the shape of a row is refused,
    /// and so are three in a row that make a table of the same width.
    pub fn pass_over(
        &self,
        lines: &mut dyn Iterator<Item = &'a str>,
        rows: &mut dyn Iterator<Item = &'a str>,
    ) -> Result<()> {
        const TABLE_LINES: usize = 3;
        let mut lines = lines.filter(|line| !line.trim().is_empty()).peekable();
        if lines.peek().is_none() {
            return Ok(());
        }
        let (shape, mut run, mut end) = (RowShape::of(rows), 0, 0);
        for line in lines {
            let is_next = line.as_ptr().addr() == end + 1;
            run = (if is_next { run + 1 } else { 1 }) * usize::from(shape.has_width_of(line));
            end = line.as_ptr().addr() + line.len();
            if shape.is_near(line) || run == TABLE_LINES {
                let cause = "this line nearly has the shape of the data, so it is not passed over as a title, a header or a comment";
                let help = "mend it or delete it; a first value that begins with `#` needs quotes";
                return Err(self.error(line, cause).with_help(help));
            }
        }
        Ok(())
    }

    /// Refuses a file that has `found` of something, such as clauses, where its `header` has
    /// `stated` more. It only warns of the opposite, as nothing is then missing.
    pub fn expect(&mut self, header: &str, what: &str, stated: usize, found: usize) -> Result<()> {
        let (stated_words, found_words) = (counted(stated, what), grouped(found));
        let cause = format!("the header says {stated_words}, but the file has {found_words}");
        if found < stated {
            let help = "if the file is not cut short, correct the header";
            return Err(self.error(header, cause).with_help(help));
        } else if found > stated {
            self.warn(header, cause);
        }
        Ok(())
    }

    /// Warns that `part` is passed over, though a count would depend on it. A count is then refused.
    pub fn forbid_counting(&mut self, part: &str, cause: &str) {
        if self.no_count.is_none() {
            self.warn(part, cause);
            self.no_count = Some(self.error(part, format!("{cause}, so there is no count")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_points_at_its_slice() {
        let source = Source::new("a\n\n é b\n", 10);
        let word = source.lines().nth(1).unwrap().split(' ').nth(1).unwrap();
        assert_eq!(
            source.error(word, "no").to_string(),
            "line 12, column 4: no"
        );
    }
}
