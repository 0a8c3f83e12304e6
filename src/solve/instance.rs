//! A puzzle of any kind.

use std::path::PathBuf;
use std::sync::Arc;

use super::erased::{AnyPuzzle, erased};
use crate::error::Result;
use crate::puzzle::Puzzle;

/// A valid puzzle of any kind. Clones share it.
#[derive(Clone)]
pub struct Instance {
    pub(crate) puzzle: Arc<dyn AnyPuzzle>,
    pub(super) warnings: Vec<String>,
    /// The file that it was read from.
    pub(super) file: Option<PathBuf>,
}

impl Instance {
    pub(super) fn new(puzzle: Arc<dyn AnyPuzzle>) -> Self {
        let warnings = puzzle.warnings();
        Instance {
            puzzle,
            warnings,
            file: None,
        }
    }

    /// What tells it and its clones from any other.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.puzzle).addr()
    }

    /// Validates a puzzle that was made in code.
    pub fn of<P: Puzzle>(puzzle: P) -> Result<Self> {
        puzzle.validate()?;
        Ok(Self::new(erased(puzzle)))
    }

    /// The name of its kind.
    pub fn name(&self) -> &'static str {
        self.puzzle.name()
    }

    /// What was guessed in reading it, and what looks like a slip.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
