//! From a link to a model.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Part::*;
use super::{ARROWS, PREFIXES, Part, genre, length_of, sums};

use crate::puzzles::kinds::rows::table;
use crate::puzzles::links::{CUT_SHORT, Reading, grid, regions, side};

struct Body<'t>(std::str::Chars<'t>);

impl Body<'_> {
    fn number(&mut self, digits: usize, radix: u32) -> Option<u32> {
        (0..digits).try_fold(0, |all, _| {
            Some(all * radix + self.0.next()?.to_digit(radix)?)
        })
    }

    fn sum(mark: char) -> Option<u32> {
        Some(mark.to_digit(36)? + if mark.is_ascii_uppercase() { 10 } else { 0 })
    }

    /// The next clue, if any, and how many empty cells follow it.
    fn clue(&mut self, part: Part) -> Option<(Option<String>, u32)> {
        let mark = self.0.next()?;
        let (digit, some) = (mark.to_digit(36), |clue: u32| {
            Some((Some(clue.to_string()), 0))
        });
        match (part, mark) {
            (Small, '0'..='9' | 'a'..='e') => Some((Some((digit? % 5).to_string()), digit? / 5)),
            (Small | Numbers, 'g'..='z') => Some((None, digit? - 15)),
            (Small | Numbers, '.') | (Full, '@' | '%') | (Arrows, '+') => {
                Some((Some("?".into()), 0))
            }
            (Numbers | Full, '0'..='9' | 'a'..='z') => some(digit?),
            (Numbers, _) => PREFIXES
                .iter()
                .find(|own| own.0 == mark)
                .and_then(|own| some(self.number(own.1, 16)? + own.2)),
            (Full, '-') => some(self.number(2, 36)?),
            (Full, '.') => Some((None, 1)),
            (Trees, '0'..='9' | 'a'..='h') => Some((Some("T".into()), digit?)),
            (Trees, 'i'..='z') => Some((None, digit? - 17)),
            (Arrows, 'a'..='z') => Some((None, digit? - 9)),
            (Arrows, '0'..='9') => {
                let is_open = self.0.as_str().starts_with('.') && self.0.next().is_some();
                let number = if is_open {
                    "?".into()
                } else {
                    self.number(1 + digit? as usize / 5, 16)?.to_string()
                };
                Some((Some(number + ARROWS[digit? as usize % 5]), 0))
            }
            (Sums, 'k'..='z') => Some((None, digit? - 19)),
            (Sums, '.') => Some((Some("\\".into()), 0)),
            (Sums, _) => Some((
                Some(sums([Self::sum(mark)?, Self::sum(self.0.next()?)?])),
                0,
            )),
            _ => None,
        }
    }

    fn cells(&mut self, part: Part, count: usize) -> Option<Vec<String>> {
        let mut cells = Vec::new();
        while cells.len() < count {
            let (clue, gap) = self.clue(part)?;
            cells.extend(clue.into_iter().chain((0..gap).map(|_| ".".into())));
        }
        (cells.len() <= count + if part == Small { 2 } else { 0 }).then(|| cells[..count].into())
    }

    /// `count` digits in the base `radix`, so many to a character.
    fn packed(&mut self, count: usize, radix: u32, each: u32) -> Option<Vec<u32>> {
        let marks = (0..count.div_ceil(each as usize))
            .map(|_| self.number(1, radix.pow(each)))
            .collect::<Option<Vec<_>>>()?;
        Some(
            marks
                .into_iter()
                .flat_map(|own| (0..each).rev().map(move |at| own / radix.pow(at) % radix))
                .take(count)
                .collect(),
        )
    }

    fn read(
        &mut self,
        part: Part,
        puzzle: &str,
        size @ [rows, cols]: [usize; 2],
        model: &mut Value,
    ) -> Option<()> {
        let cells = match part {
            Stars => {
                let (stars, rest) = self.0.as_str().split_once('/')?;
                (model["stars"], self.0) = (json!(stars.parse::<u32>().ok()?), rest.chars());
                return Some(());
            }
            Borders => {
                let (upright, level) = (
                    self.packed(rows * (cols - 1), 2, 5)?,
                    self.packed((rows - 1) * cols, 2, 5)?,
                );
                let rooms = regions(size, |cell, is_below| if is_below { level[cell] } else { upright[cell - cell / cols] } == 1);
                model["regions"] = json!(rooms.chunks(cols).collect_vec());
                return Some(());
            }
            Sides(sides) => {
                let mut clues = self
                    .cells(Numbers, sides.iter().map(|own| length_of(own, size)).sum())?
                    .into_iter()
                    .map(|own| own.replace('?', "."));
                sides.iter().for_each(|&own| {
                    model[own] = clues.by_ref().take(length_of(own, size)).collect()
                });
                return Some(());
            }
            Runs => {
                let clues =
                    self.cells(Numbers, cols * rows.div_ceil(2) + rows * cols.div_ceil(2))?;
                let (top, left) = clues.split_at(cols * rows.div_ceil(2));
                let runs = |own: &[String]| {
                    own.iter()
                        .rev()
                        .filter(|own| *own != ".")
                        .map(|own| json!(own))
                        .collect::<Value>()
                };
                (model["cols"], model["rows"]) = (
                    top.chunks(rows.div_ceil(2)).map(runs).collect(),
                    left.chunks(cols.div_ceil(2)).map(runs).collect(),
                );
                return Some(());
            }
            RoomNumbers => {
                let rooms = table(&model["regions"], "").ok()?.concat();
                let mut clues = self
                    .cells(Numbers, rooms.iter().unique().count())?
                    .into_iter()
                    .enumerate()
                    .peekable();
                rooms
                    .iter()
                    .map(|room| {
                        clues
                            .next_if(|own| own.0.to_string() == *room)
                            .map_or(".".into(), |own| own.1)
                    })
                    .collect()
            }
            Circles => self
                .packed(rows * cols, 3, 3)?
                .into_iter()
                .map(|own| [".", "w", "b"][own as usize].into())
                .collect(),
            Numbers if puzzle == "skyscrapers" && self.0.as_str().is_empty() => return Some(()),
            Sums => {
                let inner = self.cells(Sums, rows * cols)?;
                let mut edge = |cell: usize| {
                    if inner[cell] == "." {
                        Self::sum(self.0.next()?)
                    } else {
                        Some(0)
                    }
                };
                let mut all = vec![sums([0, 0])];
                for col in 0..cols {
                    all.push(sums([edge(col)?, 0]));
                }
                for row in 0..rows {
                    all.push(sums([0, edge(row * cols)?]));
                    all.extend_from_slice(&inner[row * cols..][..cols]);
                }
                model["grid"] = grid(puzzle, &all, cols + 1);
                return Some(());
            }
            _ => self.cells(part, rows * cols)?,
        };
        model["grid"] = grid(puzzle, &cells, cols);
        Some(())
    }
}

pub fn read(query: &str) -> Reading<Value> {
    let (name, rest) = query.split_once('/').ok_or(CUT_SHORT)?;
    let (puzzle, parts) = genre(name.trim_end_matches("_edit").trim_end_matches("_play"))?;
    // The flag `b` only says how the clues of a yajilin look.
    let rest = rest
        .strip_prefix("b/")
        .filter(|_| puzzle == "yajilin")
        .unwrap_or(rest);
    if rest.starts_with(char::is_alphabetic) {
        return Err("the link is to a variant with other rules, which is not read".into());
    }
    let (cols, rows, body) = rest.splitn(3, '/').collect_tuple().ok_or(CUT_SHORT)?;
    let (size, mut body, mut model) = (
        [side(rows)?, side(cols)?],
        Body(body.trim_end_matches('/').chars()),
        json!({"puzzle": puzzle}),
    );
    parts
        .iter()
        .try_for_each(|&part| body.read(part, puzzle, size, &mut model))
        .ok_or(CUT_SHORT)?;
    body.0.next().map_or(Ok(model), |_| {
        Err("the link goes on after its puzzle, with something that is not read".into())
    })
}
