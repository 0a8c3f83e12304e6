//! What a generator works with.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use super::erased::{AnyPuzzle, AnySolution, typed};
use super::{Puzzle, Setting};
use crate::control::{Control, Random};
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::json::{self, Fault};
use crate::model::Model;
use crate::model::incremental::Incremental;

/// All that a [`Dealer`] has, for a puzzle of any type.
pub(crate) struct Dealing<'a> {
    pub settings: &'a [Setting],
    /// The keys that the generator has asked for, so that any other can be refused.
    pub asked: Vec<&'static str>,
    pub template: Option<&'a dyn AnyPuzzle>,
    pub min_moves: u64,
    pub control: &'a Control,
    pub random: &'a mut Random,
    pub solver: Solve<'a>,
    pub thinner: Thin<'a>,
    pub loader: &'a dyn Loader,
    pub difficulty: Option<Difficulty>,
}

/// How hard a logic puzzle is among those of its kind and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

/// Loads a model into the first backend that solves it incrementally, whichever the options name.
pub(crate) trait Loader {
    fn load<'a>(
        &'a self,
        model: &'a Model,
        control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>>;
}

/// Lists up to so many solutions of a puzzle.
type Solve<'a> = &'a dyn Fn(&dyn AnyPuzzle, usize) -> Result<Vec<AnySolution>>;

/// Makes the puzzle that has some clues.
pub(crate) type WithClues<'a> = &'a dyn Fn(&[usize]) -> Box<dyn AnyPuzzle>;

/// Gives the clues that [`Dealer::thin`] keeps.
type Thin<'a> = &'a dyn Fn(&[usize], usize, WithClues<'_>) -> Result<Vec<usize>>;

impl Dealing<'_> {
    /// Gives `read` the value of a setting as JSON and, if it refuses that, as text.
    fn setting(
        &mut self,
        key: &'static str,
        read: &mut dyn FnMut(&RawValue) -> Result<(), Fault>,
    ) -> Result<()> {
        self.asked.push(key);
        let Some((_, text)) = self.settings.iter().rfind(|(name, _)| name == key) else {
            return Ok(());
        };
        let quoted = to_raw_value(text).expect("any string can be JSON");
        let outcome = match serde_json::from_str(text).map(&mut *read) {
            Ok(Err(fault)) => read(&quoted).map_err(|_| fault),
            Ok(Ok(())) => Ok(()),
            Err(_) => read(&quoted),
        };
        outcome.map_err(|fault| Error::input(format!("-D {key}={text}: {fault}")))
    }

    fn refuse_unasked(&self) -> Result<()> {
        let mut keys = self.settings.iter().map(|(key, _)| key.as_str());
        let Some(key) = keys.find(|key| !self.asked.contains(key)) else {
            return Ok(());
        };
        Err(
            Error::input(format!("the generator has no setting `{key}`"))
                .with_help(format!("it takes: {}", self.asked.join(", ")))
                .suggesting(key, self.asked.iter().copied()),
        )
    }
}

/// Deals one puzzle, which has not been validated.
pub(crate) type Generator = fn(Dealing<'_>) -> Result<Arc<dyn AnyPuzzle>>;

/// The [`Generator`] of `P`.
pub(crate) fn deal<P: Puzzle>(dealing: Dealing<'_>) -> Result<Arc<dyn AnyPuzzle>> {
    let mut dealer = Dealer(dealing, PhantomData);
    let puzzle = Arc::new(P::generate(&mut dealer)?);
    dealer.0.refuse_unasked()?;
    Ok(puzzle)
}

/// Gives [`Puzzle::generate`] its settings, its random numbers and a solver.
pub struct Dealer<'a, P: Puzzle>(Dealing<'a>, PhantomData<P>);

impl<'a, P: Puzzle> Dealer<'a, P> {
    /// The value of `-D KEY=VALUE`, read as JSON where that suits `T` and else as text.
    pub fn setting<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        let mut value = None;
        let mut read = |json: &RawValue| json::read(json).map(|own| value = Some(own));
        self.0.setting(key, &mut read)?;
        Ok(value)
    }

    /// A setting that is a number within `allowed`.
    pub fn size(
        &mut self,
        key: &'static str,
        default: usize,
        allowed: RangeInclusive<usize>,
    ) -> Result<usize> {
        let size = self.setting(key)?.unwrap_or(default);
        if !allowed.contains(&size) {
            let (least, most) = allowed.into_inner();
            return Err(Error::input(format!(
                "{key} is {size}, but must be from {least} to {most}"
            )));
        }
        Ok(size)
    }

    /// In a game, the puzzle just played, whose size and rules the next should keep.
    pub fn template(&self) -> Option<&'a P> {
        (self.0.template? as &dyn Any).downcast_ref()
    }

    /// The limits, for a generator that takes long or needs much memory.
    pub fn control(&self) -> &'a Control {
        self.0.control
    }

    /// The least cost that the engine will accept, for a generator that can aim at it.
    pub fn min_moves(&self) -> u64 {
        self.0.min_moves
    }

    /// What was asked for. The engine rates several deals and takes the one that suits best, so a
    /// generator need not heed this.
    pub fn difficulty(&self) -> Option<Difficulty> {
        self.0.difficulty
    }

    /// A solver for one question after another, as from [`Engine::incremental`](crate::Engine::incremental).
    pub fn incremental<'e, S>(
        &self,
        encoding: &'e Encoding<'_, S>,
    ) -> Result<Box<dyn Incremental + 'e>>
    where
        'a: 'e,
    {
        self.0.loader.load(&encoding.model, self.0.control)
    }

    /// The same for puzzles of another type, with no settings and no template.
    pub fn for_other<Q: Puzzle>(&mut self) -> Dealer<'_, Q> {
        let dealing = Dealing {
            settings: &[],
            asked: Vec::new(),
            template: None,
            random: self.0.random,
            ..self.0
        };
        Dealer(dealing, PhantomData)
    }

    /// A random number below `bound`, or zero if there is none.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random.random_range(0..bound.max(1) as u64) as usize
    }

    /// Puts `things` into a random order.
    pub fn shuffle<T>(&mut self, things: &mut [T]) {
        things.shuffle(self.0.random);
    }

    /// Takes away each of `clues` in turn if the solution is soon shown to stay unique, but leaves at
    /// least `fewest`.
    /// `with` makes the puzzle that has some of them, and with all it must have one solution.
    ///
    /// It is quicker if the encoder [begins a rule](crate::encode::Integers::begin_rule) of the same
    /// number for each clue.
    pub fn thin(&self, clues: &[usize], fewest: usize, with: impl Fn(&[usize]) -> P) -> Result<P> {
        Ok(with(&(self.0.thinner)(clues, fewest, &|kept| {
            Box::new(with(kept))
        })?))
    }

    /// The solutions of `puzzle`, up to `most` of them.
    pub fn solutions(&self, puzzle: &P, most: usize) -> Result<Vec<P::Solution>> {
        Ok(Vec::from_iter(
            (self.0.solver)(puzzle, most)?.into_iter().map(typed),
        ))
    }
}
