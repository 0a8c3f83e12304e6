//! The words and signs of an expression, and the mends for those of other languages.

use unicode_normalization::char::is_combining_mark;

use super::syntax::{At, mistake};
use crate::error::Result;

pub(super) const KEYWORDS: [&str; 9] = [
    "and", "or", "not", "in", "if", "else", "for", "True", "False",
];

const SIGNS: [&str; 17] = [
    "==", "!=", "<=", ">=", "//", "<", ">", "+", "-", "*", "%", "(", ")", "[", "]", ",", ":",
];

const WRITE_AS_OR: &str = "write \"if a then b\" as `not a or b`";

/// What people type from habit, each ahead of any other that it begins with.
const HABITS: &[(&[&str], &str)] = &[
    (&["===", "<->", "<=>"], "write `==`"),
    (&["!==", "<>", "~=", "≠", "^"], "write `!=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["≥"], "write `>=`"),
    (&["=>", "->", "→"], WRITE_AS_OR),
    (&["&&", "&", "/\\", "∧"], "write `and`"),
    (&["||", "|", "\\/", "∨"], "write `or`"),
    (&["**", "²"], "write a power as a product, such as `x * x`"),
    (&[".."], "`range(1, n + 1)` is the list from 1 to n"),
    (&["="], "write `==` to compare"),
    (&["/", "÷"], "write `//`, which rounds down"),
    (&["!", "~", "¬"], "write `not`"),
    (&["×", "·"], "write `*`"),
    (&["−", "–"], "write `-`"),
    (&["∈"], "write `in`"),
    (&["{", "}"], "write a list as `[1, 2]`"),
    (&[";"], "give each constraint a string of its own"),
    (&["?"], "write `a if condition else b`"),
    (
        &["‘", "’", "“", "”"],
        "write straight quotes, as in `'cat'`",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'t> {
    Number(i64),
    Name(&'t str),
    /// What stands between quotes.
    Quoted(&'t str),
    /// A sign or a keyword.
    Mark(&'t str),
    End,
}

fn is_in_name(character: char) -> bool {
    character.is_alphabetic()
        || character.is_ascii_digit()
        || character == '_'
        || (!character.is_ascii() && is_combining_mark(character))
}

/// Whether an expression can use `text` as a name.
pub(super) fn is_name(text: &str) -> bool {
    matches!(Lexer::new(text).token(), Ok((_, Token::Name(name))) if name == text)
}

pub(super) struct Lexer<'t> {
    rest: &'t str,
    at: At,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Lexer { rest: text, at: 0 }
    }

    fn take(&mut self, bytes: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.at += taken.chars().count();
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest.len() - self.rest.trim_start_matches(belongs).len())
    }

    /// The next token, and where it begins.
    pub fn token(&mut self) -> Result<(At, Token<'t>)> {
        self.take_while(char::is_whitespace);
        while self.rest.starts_with('#') {
            self.take_while(|character| character != '\n');
            self.take_while(char::is_whitespace);
        }
        let at = self.at;
        let token = match self.rest.chars().next() {
            None => Token::End,
            Some('0'..='9') => Token::Number(self.number()?),
            Some(quote @ ('\'' | '"')) => Token::Quoted(self.quoted(quote)?),
            Some(first) if is_in_name(first) => match self.take_while(is_in_name) {
                word if KEYWORDS.contains(&word) => Token::Mark(word),
                word => Token::Name(word),
            },
            Some(first) => Token::Mark(self.sign(first)?),
        };
        Ok((at, token))
    }

    fn quoted(&mut self, quote: char) -> Result<&'t str> {
        let unclosed = || mistake(self.at, "this quote is never closed");
        let length = self.rest[1..].find(quote).ok_or_else(unclosed)?;
        Ok(&self.take(length + 2)[1..=length])
    }

    fn number(&mut self) -> Result<i64> {
        let at = self.at;
        let word = self.take_while(is_in_name);
        if self.rest.starts_with('.') && !self.rest.starts_with("..") {
            let help = "multiply both sides until the numbers are whole";
            return Err(mistake(at, "there are only whole numbers").with_help(help));
        }
        let digits = word.replace('_', "");
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let error = mistake(at, format!("`{word}` is neither a number nor a name"));
            return Err(error.with_help("write a product with `*`, and a number in plain digits"));
        }
        // `[1,000]` would otherwise be read as two numbers.
        if digits.len() > 1 && digits.starts_with('0') {
            let error = mistake(at, "a number may not begin with 0");
            return Err(error.with_help("set thousands apart with `_`, as in `1_000`"));
        }
        (digits.parse()).map_err(|_| mistake(at, "the number does not fit 64 bits"))
    }

    fn sign(&mut self, first: char) -> Result<&'t str> {
        let (at, begins) = (self.at, |sign: &&&str| self.rest.starts_with(**sign));
        let own = SIGNS.iter().find(begins).map_or(0, |sign| sign.len());
        // Only these can begin a habit that is longer than a sign.
        let may_be_habit = own == 0 || self.rest[own..].starts_with(['=', '>', '-', '*']);
        let mut habits = HABITS.iter().filter(|_| may_be_habit);
        match habits.find_map(|(signs, help)| Some((signs.iter().find(begins)?, help))) {
            Some((sign, help)) if sign.len() > own => {
                Err(mistake(at, format!("there is no `{sign}` in the language")).with_help(*help))
            }
            _ if own > 0 => Ok(self.take(own)),
            _ => Err(mistake(
                at,
                format!("there is no `{first}` in the language"),
            )),
        }
    }
}
