//! Deals random puzzles until one is proved good.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::questions::{Selection, with_selectors};
use super::{Engine, Instance, Outcome, Status};
use crate::control::{Control, Random};
use crate::error::{Error, Result, Stop};
use crate::model::Query;
use crate::puzzle::erased::{AnyPuzzle, AnySolution};
use crate::puzzle::{Dealing, Difficulty, Generator, WithClues};
use crate::show::words::counted;

/// A clue stays if it takes more conflicts to do without it. Nobody would solve that puzzle by hand.
const THINNING_CONFLICTS: u64 = 50;
/// A puzzle of moves is rated by the best solution that this much work finds.
const RATING_TICKS: u64 = 5_000_000;
/// Without a time limit, the deals after which a request is taken to be out of reach.
const MOST_DEALS: u64 = 20_000;
/// The same for the time, as large puzzles take long to refute.
const PATIENCE: Duration = Duration::from_secs(60);

/// What a new puzzle should be like.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Wishes {
    pub(crate) settings: Vec<(String, String)>,
    min_moves: u64,
    difficulty: Option<Difficulty>,
}

impl Wishes {
    /// Gives the generator a setting, such as `rows`, as JSON or text.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }

    /// Asks for the easiest, the middle or the hardest of several puzzles, by their steps of deduction
    /// or else by their moves.
    pub fn difficulty(mut self, difficulty: Difficulty) -> Self {
        self.difficulty = Some(difficulty);
        self
    }

    /// Asks for a puzzle that is proved to need this many moves.
    pub fn min_moves(mut self, moves: u64) -> Self {
        self.min_moves = moves;
        self
    }
}

impl Engine {
    pub(super) fn deal_as_wished(
        &self,
        generator: Generator,
        wishes: &Wishes,
        template: Option<&dyn AnyPuzzle>,
        control: &Control,
    ) -> Result<Instance> {
        let mut random = control.random();
        let mut deal = || {
            self.deal_until_good(generator, wishes, template, &mut random, control)
                .map(Instance::new)
        };
        let (deals, rank) = match wishes.difficulty {
            None => return deal(),
            Some(Difficulty::Easy) => (3, 0),
            Some(Difficulty::Medium) => (3, 1),
            Some(Difficulty::Hard) => (5, 4),
        };
        let mut rated = Vec::new();
        for _ in 0..deals {
            let dealt = deal()?;
            rated.push((self.rating(&dealt, control)?, dealt));
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(rated.swap_remove(rank).1)
    }

    /// How hard a puzzle is among those of its kind and size: by its steps, or else by its moves.
    fn rating(&self, instance: &Instance, control: &Control) -> Result<f64> {
        if instance.has_logic() || instance.play().is_none() {
            let explanation = self.explain(instance, None, false, control)?;
            explanation.stopped.map_or(Ok(()), Err)?;
            return Ok(explanation.difficulty.unwrap_or_default());
        }
        let brief = control.for_side_search(RATING_TICKS, PATIENCE);
        let outcome = self.collect(&*instance.puzzle, Query::Best, 1, &brief)?;
        control.check()?;
        match (outcome.objective.or(outcome.bound), outcome.stopped) {
            (None, None) => Err(Error::unsupported(format!(
                "{} has neither steps nor a cost to tell its difficulty by",
                instance.name()
            ))),
            (cost, _) => Ok(cost.map_or(f64::INFINITY, |own| own as f64)),
        }
    }

    /// A puzzle that is solvable, not yet solved, and proved to cost at least `min_moves`.
    fn deal_until_good(
        &self,
        generator: Generator,
        wishes: &Wishes,
        template: Option<&dyn AnyPuzzle>,
        random: &mut Random,
        control: &Control,
    ) -> Result<Arc<dyn AnyPuzzle>> {
        let solver = |puzzle: &dyn AnyPuzzle, most| self.some_solutions(puzzle, most, control);
        let thinner = |clues: &[usize], fewest, with: WithClues<'_>| {
            self.needed_clues(clues, fewest, with, control)
        };
        let mut hardest = 0;
        let mut deals = 0;
        let has_limit = control.options().time_limit.is_some();
        while has_limit || (deals < MOST_DEALS && (deals == 0 || control.elapsed() < PATIENCE)) {
            deals += 1;
            let dealing = Dealing {
                settings: &wishes.settings,
                asked: Vec::new(),
                template,
                min_moves: wishes.min_moves,
                control,
                random,
                loader: self,
                difficulty: wishes.difficulty,
                solver: &solver,
                thinner: &thinner,
            };
            let puzzle = generator(dealing)?;
            puzzle.validate()?;
            let Some(cost) = self.proved_cost(&*puzzle, wishes.min_moves, control)? else {
                continue;
            };
            if cost >= wishes.min_moves.max(1) {
                return Ok(puzzle);
            }
            hardest = hardest.max(cost);
        }
        let best = match hardest {
            0 => "none was both solvable and unsolved".into(),
            _ => format!(
                "the hardest was proved to need {}",
                counted(hardest, "move")
            ),
        };
        let more = if hardest > 0 {
            "; --time-limit keeps dealing"
        } else {
            ""
        };
        let help = format!("of {}, {best}{more}", counted(deals, "deal"));
        Err(Error::from(Stop::GaveUp).with_help(help))
    }

    /// A lower bound on the cost of a puzzle that is proved solvable; 1 if it has no cost.
    fn proved_cost(
        &self,
        puzzle: &dyn AnyPuzzle,
        wanted: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        let goal = control.satisfied_by_bound(wanted.max(1));
        let outcome = self.run(puzzle, Query::Best.into(), &goal, &mut |_, _| {
            ControlFlow::Break(())
        })?;
        match (outcome.status, outcome.stopped) {
            (_, Some(stop)) if stop != Stop::GaveUp => Err(stop.into()),
            (Status::Solved, _) if wanted > 0 => Err(Error::unsupported(format!(
                "{} minimises nothing, so --min-moves does not apply",
                puzzle.name()
            ))),
            (Status::Solved, _) => Ok(Some(1)),
            (Status::Optimal | Status::Feasible, _) => {
                Ok(outcome.bound.and_then(|bound| bound.try_into().ok()))
            }
            _ => Ok(None),
        }
    }

    /// Those of `clues` that are left when each in turn is dropped if the solution is soon shown
    /// to stay unique.
    fn needed_clues(
        &self,
        clues: &[usize],
        fewest: usize,
        with: WithClues<'_>,
        control: &Control,
    ) -> Result<Vec<usize>> {
        let is_unique = |kept: &[usize]| {
            Ok::<_, Error>(self.some_solutions(&*with(kept), 2, control)?.len() == 1)
        };
        let (whole, selecting) = (with(clues), control.with_selectors());
        whole.validate()?;
        let encoding = with_selectors(&*whole, &selecting)?;
        let mut selection = Selection::new(self, encoding.as_ref(), &selecting)?;
        if let Some(own) = &mut selection
            && !own.rule_out_a_solution(clues)?
        {
            selection = None;
        }
        loop {
            let mut kept = clues.to_vec();
            for clue in clues {
                if kept.len() <= fewest {
                    break;
                }
                let fewer = Vec::from_iter(kept.iter().copied().filter(|other| other != clue));
                let is_spare = match &mut selection {
                    Some(own) => matches!(own.solve(&fewer, THINNING_CONFLICTS)?, Some(None)),
                    None => is_unique(&fewer)?,
                };
                if is_spare {
                    kept = fewer;
                }
            }
            // If a clue bears on more than its own rule, each choice has to be solved afresh.
            if selection.take().is_none() || is_unique(&kept)? {
                return Ok(kept);
            }
        }
    }

    fn some_solutions(
        &self,
        puzzle: &dyn AnyPuzzle,
        most: usize,
        control: &Control,
    ) -> Result<Vec<AnySolution>> {
        puzzle.validate()?;
        let query = if most > 1 { Query::All } else { Query::Best };
        let Outcome {
            mut solutions,
            stopped,
            ..
        } = self.collect(puzzle, query, most, control)?;
        solutions.truncate(most);
        stopped.map_or(Ok(solutions), |stop| Err(stop.into()))
    }
}
