//! `engine generate`.

use std::hash::{BuildHasher, RandomState};

use clap::Args;

use super::arguments::{Limits, setting};
use super::{Context, Exit, monitor};
use crate::control::Control;
use crate::error::Result;
use crate::io::read::Setting;
use crate::puzzle::Difficulty;
use crate::solve::Wishes;

/// Print a random model that is solvable and not yet solved
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine generate sudoku
  engine generate toggle -D rows=5 -D cols=5 --seed 7
  engine generate colour-sort -D colours=8 --min-moves 25")]
pub(super) struct Generate {
    /// The kind of puzzle, or its .toml file
    puzzle: String,
    /// Give a size, such as rows, cols, colours, pieces or cards
    #[arg(short = 'D', value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<Setting>,
    /// Deal until a puzzle is proved to need this many moves
    #[arg(long, value_name = "N")]
    min_moves: Option<u64>,
    /// For a puzzle of logic or of moves, deal several and take the easiest, the middle or the hardest one
    #[arg(long, value_name = "LEVEL", value_parser = ["easy", "medium", "hard"])]
    difficulty: Option<String>,
    /// Deal this many, one a line
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    #[command(flatten)]
    limits: Limits,
}

/// A seed that differs from run to run.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

impl Generate {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let seed = self.limits.seed.unwrap_or_else(fresh_seed);
        let options = context.options(&self.limits)?;
        context.know_kind(&self.puzzle)?;
        let (engine, console) = (&context.engine, context.console);
        let mut wishes = Wishes::default().min_moves(self.min_moves.unwrap_or(0));
        wishes.settings = self.settings;
        let wishes = match self.difficulty.as_deref() {
            None => wishes,
            Some("easy") => wishes.difficulty(Difficulty::Easy),
            Some("medium") => wishes.difficulty(Difficulty::Medium),
            Some(_) => wishes.difficulty(Difficulty::Hard),
        };
        let format = if console.is_json || self.count.is_some() {
            "jsonl"
        } else {
            "json"
        };
        for number in 0..self.count.unwrap_or(1) {
            let control = Control::new(&options.clone().seed(seed.wrapping_add(number)));
            let instance = console.showing(monitor::figures(&control), || {
                engine.generate(&self.puzzle, &wishes, &control)
            })?;
            engine.export(&instance, format, &control, &mut &**console)?;
        }
        if console.is_watched && self.limits.seed.is_none() {
            console.note(&format!("--seed {seed} deals this puzzle again\n"));
        }
        Ok(Exit::Done)
    }
}
