//! A puzzle of any kind.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::erased::AnyPuzzle;
use crate::show::Picture;

/// A valid puzzle of any kind. Clones share it.
#[derive(Clone)]
pub struct Instance {
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
    pub(super) warnings: Vec<String>,
    /// Why it may not be counted, if its reader passed over something that a count depends on.
    pub(super) no_count: Option<Error>,
}

impl Instance {
    pub(super) fn new(puzzle: Arc<dyn AnyPuzzle>) -> Self {
        let warnings = puzzle.warnings();
        Instance {
            puzzle,
            warnings,
            no_count: None,
        }
    }

    /// What tells it and its clones from any other.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.puzzle).addr()
    }

    /// Validates a puzzle that was made in code.
    pub fn of<P: Puzzle>(puzzle: P) -> Result<Self> {
        Puzzle::validate(&puzzle)?;
        Ok(Self::new(Arc::new(puzzle)))
    }

    /// The name of its kind.
    pub fn name(&self) -> &'static str {
        self.puzzle.name()
    }

    /// The puzzle before it is solved, if it can be drawn.
    pub fn picture(&self) -> Option<Picture> {
        self.puzzle.unsolved_picture()
    }

    /// The rules that a [conflict](crate::Report::conflict) numbers, in words.
    pub fn rules(&self) -> Vec<String> {
        self.puzzle.rules()
    }

    /// Whether it is a puzzle of deduction, which can be [explained](crate::Engine::explain).
    pub fn has_logic(&self) -> bool {
        self.puzzle.logic().is_some()
    }

    /// What was guessed in reading it, and what looks like a slip.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
