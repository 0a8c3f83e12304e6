//! The fields of a toggle puzzle.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::{board_cells, limit_entries};
use crate::puzzles::common::all_ok;
use crate::puzzles::common::row_checks::alone_if_most;
use crate::show::words::{counted, escaped};

/// What stands for a hole among the states of cells.
pub(super) const HOLE: u8 = u8::MAX;
pub(super) const PATTERNS: [&str; 3] = ["plus", "diagonal", "square"];

/// Turn the start into the target with the fewest presses, each of which flips a pattern of cells.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Toggle {
    /// The height of the board.
    #[schemars(range(min = 1))]
    pub(super) rows: u64,
    /// The width of the board.
    #[schemars(range(min = 1))]
    pub(super) cols: u64,
    /// The cells at the start. By default all are 1, which is white.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) start: Option<Board>,
    /// The cells to reach. By default all are 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<Board>,
    /// The cells that a press flips.
    #[serde(default)]
    pub(super) pattern: Pattern,
    /// Whether the pattern carries on across the edges, as on a torus.
    #[serde(default)]
    pub(super) wrap: bool,
    /// The `[row, col]` of cells that are neither pressed nor flipped. Their digits are ignored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) holes: Vec<[u64; 2]>,
    /// How many states a cell has. A press adds 1 to a cell, and after the last state comes 0.
    #[serde(default = "two", skip_serializing_if = "is_two")]
    #[schemars(range(min = 2, max = 9))]
    pub(super) states: u8,
}

fn two() -> u8 {
    2
}

fn is_two(states: &u8) -> bool {
    *states == 2
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string of digits, or a list of them")]
pub(super) enum Board {
    /// A digit for each cell, row by row.
    Flat(String),
    /// A string of digits for each row.
    Rows(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected `plus`, `diagonal`, `square` or a list of [down, right] offsets"
)]
pub(super) enum Pattern {
    /// The cell itself, with those beside it, those at its corners, or both.
    #[schemars(extend("enum" = PATTERNS))]
    Named(String),
    /// `[down, right]` from the pressed cell, which `[0, 0]` stands for.
    Offsets(Vec<[i64; 2]>),
}

impl Default for Pattern {
    fn default() -> Self {
        Pattern::Named("plus".into())
    }
}

pub(super) fn states_in_words(states: u8) -> String {
    match states {
        2 => "0 or 1 unless `states` is higher".into(),
        _ => format!("from 0 to {}", states - 1),
    }
}

impl Board {
    pub fn of(cells: &[u8], width: usize) -> Self {
        let digit = |&state: &u8| char::from(b'0' + if state == HOLE { 0 } else { state });
        let rows = cells.chunks(width).map(|row| row.iter().map(digit));
        Board::Rows(rows.map(String::from_iter).collect())
    }

    fn lines(&self) -> &[String] {
        match self {
            Board::Flat(line) => std::slice::from_ref(line),
            Board::Rows(lines) => lines,
        }
    }

    fn cells(&self) -> Vec<u8> {
        let digits = self.lines().iter().flat_map(|line| line.bytes());
        digits.map(|digit| digit - b'0').collect()
    }

    fn validate(&self, field: &str, puzzle: &Toggle) -> Result<()> {
        let (rows, cols, holes) = (puzzle.rows as usize, puzzle.width(), puzzle.hole_cells());
        let lines = self.lines();
        let (length, whole) = match lines.len() {
            1 => (rows * cols, "the board"),
            count if count == rows => (cols, "a row"),
            count => {
                let found = counted(count, "row");
                let cause = format!("this has {found}, but the board has {rows}");
                return Err(Error::input(cause).in_field(field));
            }
        };
        let errors = lines.iter().enumerate().filter_map(|(at, line)| {
            let is_stray = |&(place, mark): &(usize, char)| match mark.to_digit(10) {
                Some(state) => {
                    state >= puzzle.states.into() && !holes.contains(&(at * cols + place))
                }
                None => true,
            };
            let cause = if let Some((_, stray)) = line.char_indices().find(is_stray) {
                format!(
                    "a cell is {}, not `{}`",
                    states_in_words(puzzle.states),
                    escaped(&stray.to_string())
                )
            } else if line.len() != length {
                let found = counted(line.len(), "cell");
                format!("this has {found}, but {whole} has {length}")
            } else {
                return None;
            };
            Some(Error::input(cause).in_field(match self {
                Board::Flat(_) => field.into(),
                Board::Rows(_) => format!("{field}[{at}]"),
            }))
        });
        let misfits = lines.iter().filter(|line| line.len() != length);
        Error::all(errors).map_err(|error| alone_if_most(error, misfits.count(), lines.len()))
    }
}

impl Toggle {
    /// A board with every other field at its default.
    pub(super) fn plain(rows: u64, cols: u64) -> Self {
        Toggle {
            rows,
            cols,
            start: None,
            target: None,
            pattern: Pattern::default(),
            wrap: false,
            holes: Vec::new(),
            states: 2,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.cols as usize
    }

    pub(super) fn cells(&self) -> usize {
        (self.rows * self.cols) as usize
    }

    pub(super) fn hole_cells(&self) -> FxHashSet<usize> {
        self.holes
            .iter()
            .filter(|[row, col]| *row < self.rows && *col < self.cols)
            .map(|[row, col]| (row * self.cols + col) as usize)
            .collect()
    }

    /// The state of each cell, which for a hole is [`HOLE`].
    fn states_of(&self, board: &Option<Board>, usual: u8) -> Vec<u8> {
        let mut cells = board
            .as_ref()
            .map_or_else(|| vec![usual; self.cells()], Board::cells);
        self.hole_cells()
            .into_iter()
            .for_each(|hole| cells[hole] = HOLE);
        cells
    }

    pub(super) fn start_cells(&self) -> Vec<u8> {
        self.states_of(&self.start, 1)
    }

    pub(super) fn target_cells(&self) -> Vec<u8> {
        self.states_of(&self.target, 0)
    }

    pub(super) fn validate_fields(&self) -> Result<()> {
        let cells = board_cells(self.rows, self.cols)?;
        if !(2..=9).contains(&self.states) {
            return Err(Error::input("a cell has from 2 to 9 states").in_field("states"));
        }
        let outside = self
            .holes
            .iter()
            .positions(|&[row, col]| row >= self.rows || col >= self.cols);
        let holes = Error::all(outside.map(|at| {
            let cause = format!(
                "the hole {:?} is off the board of {} × {}",
                self.holes[at], self.rows, self.cols
            );
            Error::input(cause).in_field(format!("holes[{at}]"))
        }));
        let [start, target] =
            [("start", &self.start), ("target", &self.target)].map(|(field, board)| {
                board
                    .as_ref()
                    .map_or(Ok(()), |own| own.validate(field, self))
            });
        let pattern = match &self.pattern {
            Pattern::Named(name) if !PATTERNS.contains(&name.as_str()) => Err(Error::input(
                format!("there is no pattern `{}`", escaped(name)),
            )
            .with_help("use plus, diagonal, square or a list of [down, right] offsets")
            .suggesting(name, PATTERNS)),
            Pattern::Named(_) => Ok(()),
            Pattern::Offsets(offsets) => limit_entries(cells as u64 * offsets.len() as u64),
        }
        .map_err(|error| error.in_field("pattern"));
        all_ok!(holes, start, target, pattern)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn faults_name_their_field() {
        for (field, value, message) in [
            ("target", json!("0101"), "target: this has 4 cells"),
            ("start", json!(["010", "01x"]), "start[1]: a cell is 0 or 1"),
            ("start", json!(["01", "0101"]), "start[0]: this has 2 cells"),
            ("start", json!(["01", "01", "01"]), "start: this has 3 rows"),
            ("states", json!(10), "states: a cell has from 2 to 9"),
            (
                "holes",
                json!([[1, 2], [2, 0]]),
                "holes[1]: the hole [2, 0] is off",
            ),
            ("pattern", json!("sqare"), "did you mean `square`"),
            ("rows", json!(u64::MAX), "past the limit"),
        ] {
            let mut fields = json!({"rows": 2, "cols": 3});
            fields[field] = value;
            let puzzle: Toggle = serde_json::from_value(fields).unwrap();
            let said = puzzle.validate_fields().unwrap_err().to_string();
            assert!(said.contains(message), "{said}");
        }
    }
}
