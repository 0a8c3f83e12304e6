//! A puzzle with its type erased, so that all that is done with one is compiled once.

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;

use super::{
    Editor, Game, Generator, Hint, Logic, Predicate, Puzzle, Question, Score, Source, deal,
};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::json::{self, Fault};
use crate::show::{Picture, Text};

/// A solution, of the type that its puzzle gives them.
pub(crate) type AnySolution = Box<dyn Any + Send>;

/// The score of a solution, or the first rule that it breaks.
pub(crate) type Judged = Result<Option<Score>, String>;

/// A valid [`Puzzle`] of any type. Each method stands for the member of the same name.
pub(crate) trait AnyPuzzle: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn kind_path(&self) -> Option<&str>;
    fn unsolved_picture(&self) -> Option<Picture>;
    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>>;
    fn edit(&mut self, editor: &mut Editor) -> Option<Picture>;
    fn lists_all(&self) -> bool;
    fn wanted(&self) -> Option<&'static str>;
    fn validate(&self) -> Result<()>;
    fn doubt(&self) -> Result<()>;
    fn warnings(&self) -> Vec<String>;
    fn rules(&self) -> Vec<String>;
    fn with_rules(&self, kept: &[usize]) -> Option<Arc<dyn AnyPuzzle>>;
    fn eased(&self) -> Option<(Arc<dyn AnyPuzzle>, String)>;
    fn render_none(&self, is_proved: bool) -> Option<Text>;
    fn render_end(&self) -> Option<Text>;
    fn game(&self) -> Option<Box<dyn AnyGame>>;
    fn generator(&self) -> Generator;

    fn fields(&self) -> &dyn erased_serde::Serialize;

    /// It in its text format of this name, if that can be written, and the fields that are left out.
    fn to_text(&self, format: &str) -> Option<Result<(String, Vec<&'static str>)>>;

    /// The main encoder has the number 0, and the others follow.
    fn encoders(&self) -> usize;
    /// The encoding may be [partial](Encoding::partial).
    fn encode_part<'a>(&'a self, encoder: usize, control: &'a Control) -> Result<AnyEncoding<'a>>;
    fn encode<'a>(&'a self, encoder: usize, control: &'a Control) -> Result<AnyEncoding<'a>> {
        self.encode_part(encoder, control)?.complete()
    }

    fn check(&self, solution: &AnySolution) -> Result<(), String>;
    fn cost(&self, solution: &AnySolution) -> Option<Score>;
    fn render(&self, solution: &AnySolution) -> Text;
    fn render_plainly(&self, solution: &AnySolution) -> Text;
    fn picture(&self, solution: &AnySolution) -> Option<Picture>;
    fn hint(&self, solution: &AnySolution) -> Option<Hint<AnySolution>>;
    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<AnySolution>>;

    fn solution_from_json(&self, json: &RawValue) -> Result<AnySolution, Fault>;
    fn solution_fields<'s>(&self, solution: &'s AnySolution) -> &'s dyn erased_serde::Serialize;

    /// Writes those fields without a virtual call for each number, which a long listing would feel.
    fn write_solution(&self, solution: &AnySolution, out: &mut Vec<u8>) -> Result<()>;
}

pub(crate) type AnyEncoding<'a> = Encoding<'a, AnySolution>;

impl dyn AnyPuzzle {
    pub fn judge(&self, solution: &AnySolution) -> Judged {
        self.check(solution).map(|()| self.cost(solution))
    }

    /// The same for anyone's JSON. It is an error if that does not have the form of a solution.
    pub fn judge_json(&self, solution: &RawValue) -> Result<Judged> {
        match self.solution_from_json(solution) {
            Ok(solution) => Ok(self.judge(&solution)),
            // A number that its type cannot hold is out of range like any other.
            Err(fault) if fault.is_out_of_range => {
                Ok(Err(format!("a number is out of range: {fault}")))
            }
            Err(fault) => Err(fault.error),
        }
    }

    /// Its model file, on one line.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Named<'a> {
            puzzle: &'a str,
            #[serde(flatten)]
            fields: &'a dyn erased_serde::Serialize,
        }
        let (puzzle, fields, mut out) = (
            self.kind_path().unwrap_or(self.name()),
            self.fields(),
            Vec::new(),
        );
        json::write(&mut out, &Named { puzzle, fields })?;
        Ok(out)
    }
}

const MIXED_UP: &str = "a solution is only ever given to the puzzle that made it";

/// A solution as the type that it has.
pub(crate) fn typed<S: 'static>(solution: AnySolution) -> S {
    *solution.downcast().expect(MIXED_UP)
}

fn own<P: Puzzle>(solution: &AnySolution) -> &P::Solution {
    solution.downcast_ref().expect(MIXED_UP)
}

fn erased<P: Puzzle>(solution: P::Solution) -> AnySolution {
    Box::new(solution)
}

impl<P: Puzzle> AnyPuzzle for P {
    fn name(&self) -> &'static str {
        self.kind_name()
    }

    fn kind_path(&self) -> Option<&str> {
        Puzzle::kind_path(self)
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        Puzzle::unsolved_picture(self)
    }

    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        Puzzle::logic(self)
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        Puzzle::edit(self, editor)
    }

    fn lists_all(&self) -> bool {
        P::LISTS_ALL
    }

    fn wanted(&self) -> Option<&'static str> {
        P::WANTED
    }

    fn validate(&self) -> Result<()> {
        Puzzle::validate(self)
    }

    fn doubt(&self) -> Result<()> {
        Puzzle::doubt(self)
    }

    fn warnings(&self) -> Vec<String> {
        Puzzle::warnings(self)
    }

    fn rules(&self) -> Vec<String> {
        Puzzle::rules(self)
    }

    fn with_rules(&self, kept: &[usize]) -> Option<Arc<dyn AnyPuzzle>> {
        Some(Arc::new(Puzzle::with_rules(self, kept)?))
    }

    fn eased(&self) -> Option<(Arc<dyn AnyPuzzle>, String)> {
        let (eased, change) = Puzzle::eased(self)?;
        Some((Arc::new(eased), change))
    }

    fn render_none(&self, is_proved: bool) -> Option<Text> {
        Puzzle::render_none(self, is_proved)
    }

    fn render_end(&self) -> Option<Text> {
        Puzzle::render_end(self)
    }

    fn game(&self) -> Option<Box<dyn AnyGame>> {
        Some(Box::new(Puzzle::game(self)?))
    }

    fn generator(&self) -> Generator {
        deal::<P>
    }

    fn fields(&self) -> &dyn erased_serde::Serialize {
        self
    }

    fn to_text(&self, format: &str) -> Option<Result<(String, Vec<&'static str>)>> {
        let format = if format == self.kind_name() && format != P::NAME {
            P::NAME
        } else {
            format
        };
        let write = P::FORMATS.iter().find(|own| own.name == format)?.write?;
        let mut left_out = Vec::new();
        Some(write(self, &mut left_out).map(|text| (text, left_out)))
    }

    fn encoders(&self) -> usize {
        1 + P::OTHER_ENCODERS.len()
    }

    fn encode_part<'a>(&'a self, encoder: usize, control: &'a Control) -> Result<AnyEncoding<'a>> {
        let encode = match encoder.checked_sub(1) {
            None => Puzzle::encode,
            Some(other) => *P::OTHER_ENCODERS
                .get(other)
                .ok_or_else(|| no_encoder(P::NAME, encoder))?,
        };
        Ok(encode(self, control)?.map(erased::<P>))
    }

    fn check(&self, solution: &AnySolution) -> Result<(), String> {
        Puzzle::check(self, own::<P>(solution))
    }

    fn cost(&self, solution: &AnySolution) -> Option<Score> {
        Some(Puzzle::cost(self, own::<P>(solution))?.into())
    }

    fn render(&self, solution: &AnySolution) -> Text {
        Puzzle::render(self, own::<P>(solution))
    }

    fn render_plainly(&self, solution: &AnySolution) -> Text {
        Puzzle::render_plainly(self, own::<P>(solution))
    }

    fn picture(&self, solution: &AnySolution) -> Option<Picture> {
        Puzzle::picture(self, own::<P>(solution))
    }

    fn hint(&self, solution: &AnySolution) -> Option<Hint<AnySolution>> {
        let hint = Puzzle::hint(self, own::<P>(solution))?;
        Some(Hint::new(
            erased::<P>(hint.step),
            hint.steps_left,
            hint.text,
        ))
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<AnySolution>> {
        Some(Puzzle::read_solution(self, source)?.map(erased::<P>))
    }

    fn solution_from_json(&self, json: &RawValue) -> Result<AnySolution, Fault> {
        json::read(json).map(erased::<P>)
    }

    fn solution_fields<'s>(&self, solution: &'s AnySolution) -> &'s dyn erased_serde::Serialize {
        own::<P>(solution)
    }

    fn write_solution(&self, solution: &AnySolution, out: &mut Vec<u8>) -> Result<()> {
        json::write(out, own::<P>(solution))
    }
}

fn no_encoder(puzzle: &str, encoder: usize) -> Error {
    Error::unsupported(format!("{puzzle} has no encoding {encoder}"))
}

/// A [`Game`] of any puzzle.
pub(crate) trait AnyGame: Send {
    fn instructions(&self) -> String;
    fn view(&self) -> Text;
    fn picture(&self) -> Option<Picture>;
    fn choose(&mut self, spot: usize) -> Result<(), String>;
    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)>;
    fn dragged(&self, spots: &[usize]) -> Vec<usize>;
    fn last_move(&self) -> Option<String>;
    fn unit(&self) -> Option<&'static str>;
    fn question(&self) -> Option<Question>;
    fn learnt(&self) -> Option<Arc<dyn AnyPuzzle>>;
    fn entries(&self) -> Vec<Predicate>;
    fn spot_of(&self, variable: usize) -> Option<usize>;
    fn moves_made(&self) -> u64;
    fn is_won(&self) -> bool;
    fn remaining(&self) -> Result<Arc<dyn AnyPuzzle>, String>;
    fn winning_moves(&self, solutions: Vec<AnySolution>) -> Vec<Vec<usize>>;
}

impl<P: Puzzle> AnyGame for Box<dyn Game<P>> {
    fn instructions(&self) -> String {
        (**self).instructions()
    }

    fn view(&self) -> Text {
        (**self).view()
    }

    fn picture(&self) -> Option<Picture> {
        (**self).picture()
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        (**self).choose(spot)
    }

    fn numbers(&self, cursor: usize) -> Vec<(usize, Vec<usize>)> {
        (**self).numbers(cursor)
    }

    fn dragged(&self, spots: &[usize]) -> Vec<usize> {
        (**self).dragged(spots)
    }

    fn last_move(&self) -> Option<String> {
        (**self).last_move()
    }

    fn unit(&self) -> Option<&'static str> {
        (**self).unit()
    }

    fn question(&self) -> Option<Question> {
        (**self).question()
    }

    fn learnt(&self) -> Option<Arc<dyn AnyPuzzle>> {
        Some(Arc::new((**self).learnt()?))
    }

    fn entries(&self) -> Vec<Predicate> {
        (**self).entries()
    }

    fn spot_of(&self, variable: usize) -> Option<usize> {
        (**self).spot_of(variable)
    }

    fn moves_made(&self) -> u64 {
        (**self).moves_made()
    }

    fn is_won(&self) -> bool {
        (**self).is_won()
    }

    fn remaining(&self) -> Result<Arc<dyn AnyPuzzle>, String> {
        Ok(Arc::new((**self).remaining()?))
    }

    fn winning_moves(&self, solutions: Vec<AnySolution>) -> Vec<Vec<usize>> {
        (**self).winning_moves(&Vec::from_iter(solutions.into_iter().map(typed)))
    }
}
