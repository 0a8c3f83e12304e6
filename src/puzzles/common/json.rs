//! Another program's JSON.

use crate::error::Error;
use crate::puzzle::Source;

/// The same `error`, at its place in `source`.
pub(in crate::puzzles) fn located(error: &serde_json::Error, source: &Source<'_>) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |m| m.0);
    let line = source.text().lines().nth(error.line().saturating_sub(1));
    let line = line.unwrap_or_default();
    let column = line.floor_char_boundary(error.column().saturating_sub(1));
    source.error(&line[column..], cause)
}
