//! What is written on a board.

use serde::{Deserialize, Serialize};

use super::rules::{Unrolled, name_of};
use super::{Board, Place};
use crate::puzzle::Predicate;

/// A solution of a [`Board`], or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The value of each cell, row by row. In a part of a solution, some are `None`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Vec<Vec<Option<i64>>>>,
    /// The two ends of each line, as `[row, col]`. A double line is there twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<[Place; 2]>>,
}

impl Board {
    pub(super) fn answer(&self, unrolled: &Unrolled, known: &[Option<i64>]) -> Answer {
        let value = |variable: usize| known.get(variable).copied().flatten();
        let row = |row: usize| {
            (0..self.size[1])
                .map(|col| value(row * self.size[1] + col))
                .collect()
        };
        let lines = (unrolled.cells..)
            .zip(&unrolled.pairs)
            .flat_map(|(own, &pair)| (0..value(own).unwrap_or(0)).map(move |_| pair));
        Answer {
            grid: self
                .kind
                .values
                .as_ref()
                .map(|_| (0..self.size[0]).map(row).collect()),
            lines: self.kind.lines.as_ref().map(|_| lines.collect()),
        }
    }

    /// What `answer` says of each variable. It says nothing of a pair that it draws no line for.
    pub(super) fn known(
        &self,
        unrolled: &Unrolled,
        answer: &Answer,
    ) -> Result<Vec<Option<i64>>, String> {
        let mut known = vec![None; unrolled.values.len()];
        match &answer.grid {
            Some(_) if unrolled.cells == 0 => {
                return Err("a solution of this kind has no `grid`".into());
            }
            Some(rows)
                if rows.len() != self.size[0]
                    || rows.iter().any(|row| row.len() != self.size[1]) =>
            {
                return Err(format!(
                    "the grid is not {} × {}",
                    self.size[0], self.size[1]
                ));
            }
            Some(rows) => known[..unrolled.cells].copy_from_slice(&rows.concat()),
            None => {}
        }
        for &[a, b] in answer.lines.iter().flatten() {
            let name = |place: Place| name_of(place.map(|own| own.min(usize::MAX - 1)));
            let pair = unrolled
                .pairs
                .get_index_of(&[a.min(b), a.max(b)])
                .ok_or_else(|| format!("no line can join {} and {}", name(a), name(b)))?;
            *known[unrolled.cells + pair].get_or_insert(0) += 1;
        }
        Ok(known)
    }

    /// The same for a whole solution.
    pub(super) fn values(&self, unrolled: &Unrolled, answer: &Answer) -> Result<Vec<i64>, String> {
        if self.kind.lines.is_some() && answer.lines.is_none() {
            return Err("the solution has no `lines`".into());
        }
        let value = |(own, value): (usize, Option<i64>)| match own < unrolled.cells {
            true => value.ok_or_else(|| {
                format!(
                    "{} has no value",
                    name_of([own / self.size[1], own % self.size[1]])
                )
            }),
            false => Ok(value.unwrap_or(0)),
        };
        self.known(unrolled, answer)?
            .into_iter()
            .enumerate()
            .map(value)
            .collect()
    }
}

impl Unrolled {
    /// What a player has committed to. A line may yet get another beside it.
    pub fn entries(&self, known: &[Option<i64>]) -> Vec<Predicate> {
        let entry = |(own, value): (usize, &Option<i64>)| match (*value)? {
            lines if own >= self.cells && (1..self.values[own].ends[1]).contains(&lines) => {
                Some(Predicate::at_least(own as u32, lines))
            }
            value => Some(Predicate::equal(own as u32, value)),
        };
        known.iter().enumerate().filter_map(entry).collect()
    }
}
