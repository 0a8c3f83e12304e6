//! Asks one question after another about a model, on a solver that keeps what it has learnt.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Engine;
use crate::backend::{Incremental, Predicate, Reply};
use crate::backends::incremental::{Identity, next_solution};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Constraints, Model};
use crate::puzzle::Loader;
use crate::puzzle::erased::{AnyEncoding, AnyPuzzle, AnySolution};

/// The conflicts after which a question is left to all the backends, as some other may do far better.
pub(super) const QUESTION_CONFLICTS: u64 = 5_000;

impl Engine {
    /// Loads the model of `encoding` into a solver that can be asked one question after another. It
    /// is the backend that the options name, or else the first that can. Integer constraints and
    /// clauses have one. Their variables are numbered from 0, in the order in which they were declared.
    ///
    /// ```
    /// use engine::encode::Integers;
    /// use engine::{Control, Engine, Options, Predicate, Reply};
    ///
    /// let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    /// let model = Integers::new(&control);
    /// let digits = model.variables(0..3, 1..=3)?;
    /// model.all_different(digits)?;
    /// let encoding = model.decode(|_| ())?;
    ///
    /// let (mut solver, mut budget) = (engine.incremental(&encoding, &control)?, 1_000);
    /// let (low, lower) = (Predicate::at_most(0, 2), Predicate::at_most(1, 2));
    /// let last = [1, 2, 3].map(|digit| Predicate::equal(2, digit));
    /// assert_eq!(solver.forced(&[low, lower], &last, &mut budget)?, Reply::Solved(vec![last[2]]));
    ///
    /// solver.add(&[!last[2]])?;
    /// assert!(matches!(solver.solve(&[low, lower], &mut budget)?, Reply::Refuted(core) if core.len() == 2));
    /// # Ok::<(), engine::Error>(())
    /// ```
    pub fn incremental<'a, S>(
        &'a self,
        encoding: &'a Encoding<'_, S>,
        control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>> {
        if let Some(window) = &encoding.window {
            return Err(window.refusal.clone());
        }
        match self.chosen_backend(control.options())? {
            Some(named) if named.models().contains(&encoding.model.kind()) => {
                named.incremental(&encoding.model, control)
            }
            Some(_) => Err(none_for(&encoding.model)),
            None => Loader::load(self, &encoding.model, control),
        }
    }
}

fn none_for(model: &Model) -> Error {
    Error::unsupported(format!(
        "no backend that is allowed solves this {} model incrementally",
        model.kind()
    ))
}

impl Loader for Engine {
    fn load<'a>(
        &'a self,
        model: &'a Model,
        control: &'a Control,
    ) -> Result<Box<dyn Incremental + 'a>> {
        for backend in self
            .backends
            .iter()
            .filter(|backend| backend.models().contains(&model.kind()))
        {
            match backend.incremental(model, control) {
                Err(error) if error.kind() == ErrorKind::Unsupported => {}
                loaded => return loaded,
            }
        }
        Err(none_for(model))
    }
}

/// `outcome`, unless it is a refusal. Selectors may put a model past a limit that the puzzle is within.
pub(super) fn unless_refused<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Input) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The encoding of `puzzle` with a selector for each rule, if its encoder names them. `control` must
/// be one [that asks for them](Control::with_selectors).
pub(super) fn with_selectors<'a>(
    puzzle: &'a dyn AnyPuzzle,
    control: &'a Control,
) -> Result<Option<AnyEncoding<'a>>> {
    let encoding = unless_refused(puzzle.encode(0, control))?;
    Ok(encoding.filter(|own| !own.selectors.is_empty() && own.stage.is_none()))
}

/// One solver for every choice of a puzzle's rules.
pub(super) struct Selection<'a, 'e, S = AnySolution> {
    solver: Box<dyn Incremental + 'a>,
    encoding: &'a Encoding<'e, S>,
    selectors: FxHashMap<usize, u32>,
    /// Rules that cannot all hold, from the last refutation.
    pub core: Option<FxHashSet<usize>>,
}

impl<'a, 'e, S> Selection<'a, 'e, S> {
    pub fn new(
        engine: &'a Engine,
        encoding: Option<&'a Encoding<'e, S>>,
        control: &'a Control,
    ) -> Result<Option<Self>> {
        let Some(encoding) = encoding else {
            return Ok(None);
        };
        let solver = unless_refused(engine.incremental(encoding, control))?;
        Ok(solver.map(|solver| Selection {
            solver,
            encoding,
            selectors: encoding
                .selectors
                .iter()
                .map(|own| (own.rule, own.variable))
                .collect(),
            core: None,
        }))
    }

    fn assumptions(&self, rules: &[usize]) -> Vec<Predicate> {
        // Callers drop their first rules first, so questions begin alike.
        let selectors = rules
            .iter()
            .rev()
            .filter_map(|rule| self.selectors.get(rule));
        selectors.map(|&own| Predicate::equal(own, 1)).collect()
    }

    /// Rules out one solution of `rules`, and returns whether it could find one.
    pub fn rule_out_a_solution(&mut self, rules: &[usize]) -> Result<bool> {
        let (identity, assumed) = (
            Identity::of_first(self.encoding.selectors[0].variable as usize),
            self.assumptions(rules),
        );
        let reply = next_solution(&mut *self.solver, identity, &assumed, &mut {
            QUESTION_CONFLICTS
        })?;
        Ok(matches!(reply, Reply::Solved(_)))
    }

    /// A solution of `rules`, or that there is none. The outer `None` means that it cannot tell.
    pub fn solve(&mut self, rules: &[usize], mut budget: u64) -> Result<Option<Option<S>>> {
        let has_all = |core: &FxHashSet<usize>| {
            rules.iter().filter(|own| core.contains(own)).count() == core.len()
        };
        if self.core.as_ref().is_some_and(has_all) {
            return Ok(Some(None));
        }
        let assumed = self.assumptions(rules);
        Ok(match self.solver.solve(&assumed, &mut budget)? {
            Reply::Solved(values) => {
                Some(Some((self.encoding.decode)(&Constraints::answer(values))))
            }
            Reply::Paused => None,
            Reply::Refuted(core) => {
                let (first, selectors) = (
                    self.encoding.selectors[0].variable,
                    &self.encoding.selectors,
                );
                self.core = Some(
                    core.iter()
                        .map(|own| selectors[(own.variable - first) as usize].rule)
                        .collect(),
                );
                Some(None)
            }
        })
    }
}
