//! The text of one puzzle, and what its reader has to say about it.

use crate::error::Error;

/// The key and the value of a `-D`.
pub(crate) type Setting = (String, String);

/// The text of one puzzle, already decoded, with `\n` for every line ending.
#[derive(Debug)]
pub struct Source<'a> {
    text: &'a str,
    /// The number in its file of the text's first line.
    first_line: usize,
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

    /// Warns about `part`, a slice of the text. Only the first few warnings are kept.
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

    /// Temporary.
    pub fn doubt(&mut self, part: &str, cause: &str) {
        self.warn(part, cause);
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
