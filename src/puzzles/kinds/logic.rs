//! A board as a puzzle of deduction, in the words of its kind.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::file::{Look, Words};
use super::rules::{Givens, Unrolled, name_of};
use super::{Answer, Board, Place};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Focus, Logic, Predicate, Unknown};
use crate::puzzles::language::evaluate::Evaluator;
use crate::puzzles::language::fields::Nested;
use crate::show::words::listed_in_full;
use crate::show::{Picture, Text};

type Read<'p> = Box<dyn Fn(&Value) -> serde_json::Result<Answer> + 'p>;

pub(super) struct Deductions<'p> {
    board: Board,
    unrolled: Arc<Unrolled>,
    /// From and to the form of the puzzle's own solutions.
    read: Read<'p>,
    write: Box<dyn Fn(Answer) -> Value + 'p>,
    sentences: Vec<String>,
}

impl<'p> Deductions<'p> {
    pub fn new(
        board: Board,
        read: Read<'p>,
        write: Box<dyn Fn(Answer) -> Value + 'p>,
    ) -> Result<Self> {
        Ok(Deductions {
            unrolled: board.unrolled()?.clone(),
            board,
            read,
            write,
            sentences: Vec::new(),
        })
    }
}

impl Board {
    pub(super) fn unknown(&self, unrolled: &Unrolled, variable: usize) -> Unknown {
        match variable.checked_sub(unrolled.cells) {
            Some(pair) => Unknown::Line(unrolled.pairs[pair]),
            None => Unknown::Cell([variable / self.size[1], variable % self.size[1]]),
        }
    }

    /// A cell, or where a line runs.
    pub(super) fn where_is(&self, unknown: &Unknown) -> String {
        let side = |[row, col]: Place, is_across: bool| match (
            is_across,
            row < self.size[0],
            col < self.size[1],
        ) {
            (true, true, _) => format!("above {}", name_of([row, col])),
            (true, ..) => format!("below {}", name_of([row - 1, col])),
            (_, _, true) => format!("left of {}", name_of([row, col])),
            _ => format!("right of {}", name_of([row, col - 1])),
        };
        match *unknown {
            Unknown::Line([a, b]) if self.has_corners() => side(a, a[0] == b[0]),
            Unknown::Line([a, b]) => format!("{}–{}", name_of(a), name_of(b)),
            Unknown::Cell(place) => name_of(place),
            Unknown::Named(_) => String::new(),
        }
    }

    pub(super) fn value_in_words(&self, unknown: &Unknown, value: i64) -> String {
        let listed = |words: &[String]| words.get(usize::try_from(value).ok()?).cloned();
        let (file, locals) = (&self.kind.file, [Nested::Number(value)]);
        match (
            unknown,
            file.cells.as_ref().and_then(|own| own.words.as_ref()),
            &self.kind.words,
        ) {
            (Unknown::Line(_), ..) => file
                .lines
                .as_ref()
                .and_then(|own| listed(&own.words))
                .unwrap_or_else(|| match value {
                    0 => "no line".into(),
                    1 => "a line".into(),
                    _ => format!("a bundle of {value} lines"),
                }),
            (_, Some(Words::ByValue(words)), _) => {
                listed(words).unwrap_or_else(|| self.face(value))
            }
            (_, _, Some(wording)) => wording
                .filled(|expr| self.in_words(&mut Evaluator::new(&self.data, [], &locals), expr)),
            _ => self.face(value),
        }
    }
}

impl Logic for Deductions<'_> {
    fn encode<'c>(&mut self, control: &'c Control) -> Result<Encoding<'c, ()>> {
        let mut evaluator = Evaluator::new(&self.board.data, [], []);
        self.sentences = self
            .unrolled
            .turns
            .iter()
            .map(|turn| self.board.sentence(&mut evaluator, turn))
            .collect();
        self.board.model(Givens::Open, None, control, drop)
    }

    fn rule(&self, rule: usize) -> [String; 2] {
        [
            self.board.kind.rules[self.unrolled.turns[rule].0]
                .name
                .clone(),
            self.sentences[rule].clone(),
        ]
    }

    fn unknown(&self, variable: usize) -> Unknown {
        self.board.unknown(&self.unrolled, variable)
    }

    fn words(&self, variables: &[usize], values: &[i64], is_among: bool) -> String {
        let (board, first) = (&self.board, self.unknown(variables[0]));
        let is_none = matches!(first, Unknown::Line(_)) && values == [0];
        let places = listed_in_full(
            &variables
                .iter()
                .map(|&own| board.where_is(&self.unknown(own)))
                .collect_vec(),
            if is_none { " or " } else { " and " },
        );
        let values = listed_in_full(
            &values
                .iter()
                .map(|&own| board.value_in_words(&first, own))
                .collect_vec(),
            " or ",
        );
        let not = if is_among { "" } else { " not" };
        match (first, variables.len()) {
            (Unknown::Line(_), _) => format!(
                "there is{not} {values} {}{places}",
                if board.has_corners() { "" } else { "at " }
            ),
            (_, 1) => format!("{places} is{not} {values}"),
            _ if values.starts_with("a ") => format!("each of {places} is{not} {values}"),
            _ => format!("{places} are{not} {values}"),
        }
    }

    fn givens(&self) -> Vec<Predicate> {
        let givens = (0..)
            .zip(&self.unrolled.values)
            .filter_map(|(own, values)| Some(Predicate::equal(own, values.given?)));
        givens.chain(self.board.entered.iter().copied()).collect()
    }

    /// Where no cell is `null`, a 0 that leaves its cell blank is taken as nothing entered.
    fn entries(&self, position: &Value) -> Result<Vec<Predicate>> {
        let answer = (self.read)(position).map_err(|cause| {
            Error::input(format!("this has not the form of a solution: {cause}"))
        })?;
        let mut known = self
            .board
            .known(&self.unrolled, &answer)
            .map_err(Error::input)?;
        if answer == Answer::default() {
            return Err(Error::input("the position has neither `grid` nor `lines`"));
        }
        let has_gaps = known[..self.unrolled.cells].contains(&None);
        for (own, value) in known.iter_mut().enumerate() {
            value.take_if(|value| {
                *value == 0
                    && (!self.unrolled.values[own].contains(0) || !has_gaps && !self.shows(own, 0))
            });
        }
        Ok(self.unrolled.entries(&known))
    }

    fn written(&self, known: &[Option<i64>]) -> Value {
        (self.write)(self.board.answer(&self.unrolled, known))
    }

    fn shows(&self, variable: usize, value: i64) -> bool {
        if variable < self.unrolled.cells {
            self.board.look_of(value) != Look::Empty
        } else {
            value > 0
        }
    }

    fn text(&self, known: &[Option<i64>], focus: &Focus) -> Text {
        self.board
            .view(known, focus)
            .map(|view| view.text(None))
            .unwrap_or_default()
    }

    fn picture(&self, known: &[Option<i64>], focus: &Focus) -> Option<Picture> {
        self.board.view(known, focus)?.picture(None)
    }
}
