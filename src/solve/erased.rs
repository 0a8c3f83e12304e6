//! One puzzle with its type erased.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::conflict::Conflict;
use super::export::Exported;
use super::game::{self, AnyGame};
use super::run::{Question, encoders};
use super::{Engine, Outcome, Status, Wishes};
use crate::backend::Backend;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::io::read;
use crate::io::solution::Solution;
use crate::model::{Kind, Query};
use crate::puzzle::{Puzzle, Reservations, Score, Source};
use crate::show::{Text, json};

/// Takes each checked solution, with the name of the backend that found it.
pub(crate) type AnyReceiver<'a> = &'a mut dyn FnMut(&str, Solution) -> ControlFlow<()>;

/// The score of a solution, or the first rule that it breaks.
pub(crate) type Judged = Result<Option<Score>, String>;

/// A valid [`Puzzle`] of any type.
pub(crate) trait AnyPuzzle: Send + Sync {
    fn name(&self) -> &'static str;

    fn lists_all(&self) -> bool;

    fn warnings(&self) -> Vec<String>;

    fn render_none(&self, is_proved: bool) -> Option<Text>;

    fn render_end(&self) -> Option<Text>;

    /// As [`Engine::conflict`].
    fn conflict(&self, engine: &Engine, control: &Control) -> Result<Option<Conflict>>;

    /// As [`Engine::remedy`].
    fn remedy(&self, engine: &Engine, control: &Control) -> Result<Option<String>>;

    /// It in its text format of this name, if that can be written, and the fields that are left out.
    fn to_text(&self, format: &str) -> Option<Result<(String, Vec<&'static str>)>>;

    /// As [`Puzzle::read_solution`], in JSON.
    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Box<RawValue>>>;

    /// As [`Puzzle::WANTED`].
    fn wanted(&self) -> Option<&'static str>;

    /// Its model file, on one line.
    fn to_json(&self) -> Result<Vec<u8>>;

    /// As [`Engine::run`].
    fn run(
        &self,
        engine: &Engine,
        question: Question,
        control: &Control,
        receiver: AnyReceiver<'_>,
    ) -> Result<Outcome<()>>;

    /// The score of anyone's solution, or the first rule that it breaks. It is an error if
    /// `solution` does not have the form of one.
    fn judge(&self, solution: &RawValue) -> Result<Judged>;

    /// As [`Engine::kind_for`].
    fn kind_for(
        &self,
        engine: &Engine,
        backend: &Arc<dyn Backend>,
        query: Query,
        control: &Control,
    ) -> Result<Kind>;

    /// As [`Engine::model_of`].
    fn model(&self, engine: &Engine, target: Kind, control: &Control) -> Result<Exported>;

    /// The encoding by the encoder of this number, whose answers the puzzle's rules then judge.
    fn encoding<'a>(&'a self, encoder: usize, control: &'a Control)
    -> Result<Encoding<'a, Judged>>;

    /// Why "unsolvable" may not be claimed of it, if it may be misread.
    fn doubt(&self) -> Option<&Error>;

    /// The game at its start, if the puzzle is one.
    fn game(&self) -> Option<Box<dyn AnyGame>>;

    /// A new puzzle like this one.
    fn deal(&self, engine: &Engine, control: &Control) -> Result<Arc<dyn AnyPuzzle>>;
}

/// Keeps the erased methods off the puzzle's own type, where their names would clash.
struct Erased<P>(Arc<P>, Reservations);

pub(super) fn erased<P: Puzzle>(puzzle: P) -> Arc<dyn AnyPuzzle> {
    reserved(puzzle, Reservations::default())
}

/// The same for a puzzle of which not everything may be claimed.
pub(super) fn reserved<P: Puzzle>(puzzle: P, reservations: Reservations) -> Arc<dyn AnyPuzzle> {
    Arc::new(Erased(Arc::new(puzzle), reservations))
}

impl<P: Puzzle> AnyPuzzle for Erased<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn lists_all(&self) -> bool {
        P::LISTS_ALL
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn render_none(&self, is_proved: bool) -> Option<Text> {
        self.0.render_none(is_proved)
    }

    fn render_end(&self) -> Option<Text> {
        self.0.render_end()
    }

    fn conflict(&self, engine: &Engine, control: &Control) -> Result<Option<Conflict>> {
        engine.conflict(&*self.0, control)
    }

    fn remedy(&self, engine: &Engine, control: &Control) -> Result<Option<String>> {
        engine.remedy(&*self.0, control)
    }

    fn to_text(&self, format: &str) -> Option<Result<(String, Vec<&'static str>)>> {
        let write = P::FORMATS.iter().find(|own| own.name == format)?.write?;
        let mut left_out = Vec::new();
        Some(write(&self.0, &mut left_out).map(|text| (text, left_out)))
    }

    fn read_solution(&self, source: &mut Source<'_>) -> Option<Result<Box<RawValue>>> {
        let as_json =
            |solution| to_raw_value(&solution).map_err(|cause| Error::internal(cause.to_string()));
        Some(self.0.read_solution(source)?.and_then(as_json))
    }

    fn wanted(&self) -> Option<&'static str> {
        P::WANTED
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Named<'a, P> {
            puzzle: &'a str,
            #[serde(flatten)]
            fields: &'a P,
        }
        let (puzzle, fields, mut out) = (P::NAME, &*self.0, Vec::new());
        json::write(&mut out, &Named { puzzle, fields })?;
        Ok(out)
    }

    fn run(
        &self,
        engine: &Engine,
        question: Question,
        control: &Control,
        receiver: AnyReceiver<'_>,
    ) -> Result<Outcome<()>> {
        if let Some(refusal) = self.1.count.as_ref().filter(|_| question.query.is_count()) {
            return Err(refusal.clone());
        }
        let outcome = engine.run_for(&*self.0, question, control, &mut |backend, solution| {
            receiver(backend, Solution::new(&self.0, solution))
        })?;
        match (&self.1.unsolvable, outcome.status) {
            (Some(refusal), Status::Unsolvable) => Err(refusal.clone()),
            _ => Ok(outcome.claims()),
        }
    }

    fn judge(&self, solution: &RawValue) -> Result<Judged> {
        match read::deserialize(solution) {
            Ok(solution) => Ok(self.0.check(&solution).map(|()| self.0.score(&solution))),
            // A number that its type cannot hold is out of range like any other.
            Err(fault) if fault.is_out_of_range => {
                Ok(Err(format!("a number is out of range: {fault}")))
            }
            Err(fault) => Err(fault.error),
        }
    }

    fn kind_for(
        &self,
        engine: &Engine,
        backend: &Arc<dyn Backend>,
        query: Query,
        control: &Control,
    ) -> Result<Kind> {
        engine.kind_for(&*self.0, backend, query, control)
    }

    fn model(&self, engine: &Engine, target: Kind, control: &Control) -> Result<Exported> {
        engine.model_of(&*self.0, target, control)
    }

    fn encoding<'a>(
        &'a self,
        encoder: usize,
        control: &'a Control,
    ) -> Result<Encoding<'a, Judged>> {
        let missing = || Error::unsupported(format!("{} has no encoding {encoder}", P::NAME));
        let encoding = encoders::<P>().nth(encoder).ok_or_else(missing)?(&self.0, control)?;
        Ok(encoding.map(|solution| self.0.check(&solution).map(|()| self.0.score(&solution))))
    }

    fn doubt(&self) -> Option<&Error> {
        self.1.unsolvable.as_ref()
    }

    fn game(&self) -> Option<Box<dyn AnyGame>> {
        self.0.game().map(game::erased)
    }

    fn deal(&self, engine: &Engine, control: &Control) -> Result<Arc<dyn AnyPuzzle>> {
        let puzzle = engine.deal_until_good(&Wishes::default(), Some(&*self.0), control);
        puzzle.map(erased)
    }
}
