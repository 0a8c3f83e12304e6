//! Text with colours, which stays meaningful without them.

use std::fmt;

use serde::Serialize;

use super::Colour;
use super::words::{escaped, is_unsafe};

/// How a piece of [`Text`] looks on a terminal, and what choosing it means in a game.
///
/// It serialises as its `colour`, `background`, `bold` and `spot`, for a front that draws it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Style {
    pub(crate) colour: Option<Colour>,
    pub(crate) background: Option<Colour>,
    pub(crate) bold: bool,
    pub(crate) spot: Option<usize>,
}

impl Style {
    /// Letters in this colour.
    pub fn colour(mut self, colour: Colour) -> Self {
        self.colour = Some(colour);
        self
    }

    /// Readable letters on this colour.
    pub fn on(mut self, background: Colour) -> Self {
        self.background = Some(background);
        self.colour(background.contrasting())
    }

    /// Bold letters.
    pub fn bold(mut self) -> Self {
        self.bold = true;
        self
    }

    /// Part of the spot that [`Game::choose`](crate::Game::choose) knows by this number.
    pub fn spot(mut self, spot: usize) -> Self {
        self.spot = Some(spot);
        self
    }
}

/// Lines of text. Control characters other than line breaks are escaped as they are added.
///
/// Plain text converts with `.into()`, and `to_string` gives the text without styles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    plain: String,
    /// Where each styled piece lies in `plain`, in order.
    styled: Vec<(std::ops::Range<usize>, Style)>,
}

impl Text {
    /// No text yet, with room for so many bytes and styled pieces.
    pub fn with_capacity(bytes: usize, pieces: usize) -> Self {
        Text {
            plain: String::with_capacity(bytes),
            styled: Vec::with_capacity(pieces),
        }
    }

    /// Adds plain text.
    pub fn push(&mut self, text: impl fmt::Display) {
        use fmt::Write;
        let from = self.plain.len();
        write!(self.plain, "{text}").expect("writing to a string cannot fail");
        if self.plain[from..]
            .chars()
            .any(|c| c != '\n' && is_unsafe(c))
        {
            let added = self.plain.split_off(from);
            self.plain += &added
                .split('\n')
                .map(escaped)
                .collect::<Vec<_>>()
                .join("\n");
        }
    }

    /// Adds text in a style.
    pub fn styled(&mut self, text: impl fmt::Display, style: Style) {
        let from = self.plain.len();
        self.push(text);
        self.styled.push((from..self.plain.len(), style));
    }

    /// Adds one character. A board is many times quicker to write so than by [`Text::push`].
    #[inline]
    pub fn push_char(&mut self, character: char) {
        match character {
            ' '..='~' | '\n' => self.plain.push(character),
            _ => self.push(character),
        }
    }

    /// The same in a style.
    #[inline]
    pub fn styled_char(&mut self, character: char, style: Style) {
        let from = self.plain.len();
        self.push_char(character);
        self.styled.push((from..self.plain.len(), style));
    }

    /// Adds `other` as whole lines.
    pub(crate) fn push_lines(&mut self, other: &Text) {
        let from = self.plain.len();
        let moved = other.styled.iter();
        let moved = moved.map(|(range, style)| (from + range.start..from + range.end, *style));
        self.styled.extend(moved);
        self.plain += &other.plain;
        if !other.plain.ends_with('\n') {
            self.plain.push('\n');
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.plain
    }

    /// The whole text as pieces of one style each.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, Style)> {
        let end = (self.plain.len()..self.plain.len(), Style::default());
        let mut done = 0;
        let pieces = self
            .styled
            .iter()
            .cloned()
            .chain([end])
            .flat_map(move |(range, style)| {
                let gap = std::mem::replace(&mut done, range.end)..range.start;
                [
                    (&self.plain[gap], Style::default()),
                    (&self.plain[range], style),
                ]
            });
        pieces.filter(|(text, _)| !text.is_empty())
    }
}

impl From<String> for Text {
    fn from(plain: String) -> Self {
        let mut text = Text::default();
        text.push(plain);
        text
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_the_text_and_escapes_cannot_get_in() {
        let mut text = Text::from("a\n".to_string());
        text.styled("\x1b", Style::default().bold());
        text.push("c");
        let pieces: Vec<_> = text
            .pieces()
            .map(|(text, style)| (text, style.bold))
            .collect();
        assert_eq!(pieces, [("a\n", false), ("\\u{1b}", true), ("c", false)]);
    }
}
