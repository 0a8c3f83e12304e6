//! Deals random puzzles until one is proved good.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Engine, Outcome, Status};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::model::Query;
use crate::puzzle::{Dealer, Puzzle};
use crate::show::words::counted;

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
}

impl Wishes {
    /// Gives the generator a setting, such as `rows`, as JSON or text.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }

    /// Asks for a puzzle that is proved to need this many moves.
    pub fn min_moves(mut self, moves: u64) -> Self {
        self.min_moves = moves;
        self
    }
}

impl Engine {
    /// A puzzle that is solvable, not yet solved, and proved to cost at least `min_moves`.
    pub(super) fn deal_until_good<P: Puzzle>(
        &self,
        wishes: &Wishes,
        template: Option<&P>,
        control: &Control,
    ) -> Result<P> {
        // A seed must deal the same puzzle in every release, whatever backends that has.
        let control = &control.pinned();
        let mut random = control.random();
        let solver = |puzzle: &P, most: usize| self.some_solutions(puzzle, most, control);
        let mut hardest = 0;
        let mut deals = 0;
        let has_limit = control.options().time_limit.is_some();
        while has_limit || (deals < MOST_DEALS && (deals == 0 || control.elapsed() < PATIENCE)) {
            deals += 1;
            let mut dealer = Dealer {
                settings: &wishes.settings,
                asked: Vec::new(),
                template,
                min_moves: wishes.min_moves,
                control,
                random: &mut random,
                solver: &solver,
            };
            let puzzle = P::generate(&mut dealer)?;
            refuse_unasked(&wishes.settings, &dealer.asked)?;
            puzzle.validate()?;
            let Some(cost) = self.proved_cost(&puzzle, wishes.min_moves, control)? else {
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
    fn proved_cost<P: Puzzle>(
        &self,
        puzzle: &P,
        wanted: u64,
        control: &Control,
    ) -> Result<Option<u64>> {
        let goal = control.satisfied_by_bound(wanted.max(1));
        let outcome = self.run(puzzle, Query::Best, &goal, &mut |_, _| {
            ControlFlow::Break(())
        })?;
        match (outcome.status, outcome.stopped) {
            (_, Some(stop)) if stop != Stop::GaveUp => Err(stop.into()),
            (Status::Solved, _) if wanted > 0 => Err(Error::unsupported(format!(
                "{} minimises nothing, so --min-moves does not apply",
                P::NAME
            ))),
            (Status::Solved, _) => Ok(Some(1)),
            (Status::Optimal | Status::Feasible, _) => Ok(outcome.bound),
            _ => Ok(None),
        }
    }

    fn some_solutions<P: Puzzle>(
        &self,
        puzzle: &P,
        most: usize,
        control: &Control,
    ) -> Result<Vec<P::Solution>> {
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

fn refuse_unasked(settings: &[(String, String)], asked: &[&'static str]) -> Result<()> {
    match settings
        .iter()
        .find(|(key, _)| !asked.contains(&key.as_str()))
    {
        Some((key, _)) => Err(
            Error::input(format!("the generator has no setting `{key}`"))
                .with_help(format!("it takes: {}", asked.join(", ")))
                .suggesting(key, asked.iter().copied()),
        ),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Options;
    use crate::puzzles::Sudoku;

    /// The digits of the diagonal boxes of grids on which the first searches stall, and the first row
    /// that version 0.1 then finds by random restarts.
    #[test]
    fn a_pinned_run_fills_a_grid_as_the_first_release_did() {
        for (boxes, first_row) in [
            (
                "P3CD8LKBF5MJ49GIH76EO2N1A48JDAB271POKMGE953INCF6LH786CF3BO94NI1PMEDKAGH2L5JF7GJEAH5B2M6OLCND41PIK93835D7EF1CJK9IH846L2BNPOMGA",
                "P3CD874L6KGJHFO12EAB5NI9M",
            ),
            (
                "IL4P27MECKG16HNF9DAOB8J35NP8HJ7D4OLK6AFM2E5913CIBGE1MOPIAG468BNK53CH92LJD7F1KA9EF4C286P7OBGH5DL3IJNM6H8BCL4D5P3NJEF2O1MAIK79G",
                "IL4P2EA6GKHF7MNJOD85CB913",
            ),
            (
                "C3O48A5BFH2EM7D16IGLNPKJ9HD5J42LM1AFBK983PE76NIOCGG713L9AOIJ4DFM56HNP2KC8BEEO31AKBMJ25PND46LGHCIF8976AG87DE94H1CBINLOK5M2P3JF",
                "C3O489HAB2J6K1GD7P5NEMIFL",
            ),
        ] {
            let row = |row: usize| {
                let (before, own) = (row / 5 * 5, &boxes[5 * row..][..5]);
                format!("{}{own}{}", ".".repeat(before), ".".repeat(20 - before))
            };
            let model = serde_json::json!({"grid": Vec::from_iter((0..25).map(row))});
            let puzzle: Sudoku = serde_json::from_value(model).unwrap();
            let control = Control::new(&Options::default()).pinned();
            let found = Engine::standard().some_solutions(&puzzle, 1, &control);
            assert_eq!(
                serde_json::to_value(found.unwrap()).unwrap()[0]["grid"][0],
                first_row
            );
        }
    }
}
