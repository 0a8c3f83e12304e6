//! The files of puzz.link: a genre, its rows and columns, and then blocks of rows. Those after the
//! clues hold a player's entries, and are passed over.

use itertools::Itertools;
use serde_json::{Value, json};

use super::pzpr::{ARROWS, Part, genre, sums};
use super::{Reading, grid, regions, side};
use crate::error::Result;
use crate::puzzle::Source;

struct Lines<'t> {
    rest: std::iter::Peekable<std::vec::IntoIter<&'t str>>,
    last: &'t str,
}

impl<'t> Lines<'t> {
    fn next(&mut self) -> Reading<&'t str> {
        self.last = self
            .rest
            .next()
            .ok_or("the file ends before its puzzle does")?;
        Ok(self.last)
    }

    fn block(&mut self, rows: usize, cols: usize) -> Reading<Vec<&'t str>> {
        let row = |_| {
            Some(self.next()?.split_whitespace().collect_vec())
                .filter(|own| own.len() == cols)
                .ok_or(format!("expected a row of {cols} cells"))
        };
        (0..rows * cols.min(1)).map(row).flatten_ok().collect()
    }

    fn model(&mut self) -> Reading<Value> {
        let has_borders = self.next()? != "pzprv3";
        let (puzzle, parts) = genre(self.next()?)?;
        let rows = side(self.next()?)?;
        let (cols, mut model) = (
            if puzzle == "sudoku" {
                rows
            } else {
                side(self.next()?)?
            },
            json!({"puzzle": puzzle}),
        );
        if self
            .rest
            .next_if(|own| matches!(*own, "f" | "o" | "t") && cols > 1)
            .is_some()
        {
            return Err("the file is of a variant with other rules, which is not read".into());
        }
        // The rows above the grid and the columns to its left, and how many are on the other two sides.
        let [above, left, beyond] = match parts[0] {
            Part::Sides(sides) => [1, 1, sides.len() / 4],
            Part::Sums => [1, 1, 0],
            Part::Runs => [rows.div_ceil(2), cols.div_ceil(2), 0],
            _ => [0; 3],
        };
        if parts.contains(&Part::Stars) {
            model["stars"] = json!(side(self.next()?)?);
        }
        if parts.contains(&Part::Borders) {
            let rooms = if has_borders && matches!(puzzle, "heyawake" | "lits" | "norinori") {
                let (upright, level) = (self.block(rows, cols - 1)?, self.block(rows - 1, cols)?);
                regions([rows, cols], |cell, is_below| if is_below { level[cell] } else { upright[cell - cell / cols] } == "1")
            } else {
                let names = self.next().and_then(|_| self.block(rows, cols))?;
                regions([rows, cols], |cell, is_below| {
                    names[cell] != names[cell + if is_below { cols } else { 1 }]
                })
            };
            model["regions"] = json!(rooms.chunks(cols).collect_vec());
            if !parts.contains(&Part::RoomNumbers) {
                return Ok(model);
            }
        }
        let width = left + cols + beyond;
        let all = self.block(above + rows + beyond, width)?;
        let at = |row: usize, col: usize| all[row * width + col];
        let clue = |row: usize, col: usize| {
            Some(at(row, col).trim_start_matches('c')).filter(|&own| own != ".")
        };
        let cell = |(row, col): (usize, usize)| {
            let (own, sum) = (at(row, col), |text: &str| {
                text.parse::<i64>()
                    .ok()
                    .and_then(|own| own.max(0).try_into().ok())
            });
            Some(match (puzzle, own, own.split_once(',')) {
                ("kakuro", _, _) if row == 0 || col == 0 => sums(if row == 0 {
                    [sum(own).unwrap_or(0), 0]
                } else {
                    [0, sum(own).unwrap_or(0)]
                }),
                ("kakuro", _, Some((across, down))) => sums([sum(down)?, sum(across)?]),
                ("yajilin", _, Some((way, number))) => {
                    number.replace('-', "?") + ARROWS.get(way.parse::<usize>().ok()?)?
                }
                ("yajilin", "#", _) => "?".into(),
                ("tents", ..) => if own == "1" { "T" } else { "." }.into(),
                ("skyscrapers", ..) => own.strip_prefix('q').unwrap_or(".").into(),
                ("masyu", "1", _) => "w".into(),
                ("masyu", "2", _) => "b".into(),
                (_, "#" | "+" | ".", _) => ".".into(),
                (_, "-", _) => "?".into(),
                _ => own.parse::<u32>().ok()?.to_string(),
            })
        };
        match parts[0] {
            Part::Runs => {
                model["cols"] = (left..width)
                    .map(|col| {
                        (0..above)
                            .filter_map(|row| clue(row, col))
                            .collect::<Value>()
                    })
                    .collect();
                model["rows"] = (above..above + rows)
                    .map(|row| {
                        (0..left)
                            .filter_map(|col| clue(row, col))
                            .collect::<Value>()
                    })
                    .collect();
                return Ok(model);
            }
            Part::Sides(sides) => {
                for &own in sides {
                    model[own] = match own {
                        "top" | "bottom" => (1..=cols)
                            .map(|col| json!(clue(if own == "top" { 0 } else { rows + 1 }, col)))
                            .collect(),
                        _ => (1..=rows)
                            .map(|row| json!(clue(row, if own == "left" { 0 } else { cols + 1 })))
                            .collect(),
                    };
                }
            }
            _ => {}
        }
        let first = if puzzle == "kakuro" { 0 } else { left };
        let cells = (first..above + rows)
            .cartesian_product(first..left + cols)
            .map(cell)
            .collect::<Option<Vec<_>>>();
        model["grid"] = grid(
            puzzle,
            &cells.ok_or("a cell of the block that ends here is no clue")?,
            left + cols - first,
        );
        Ok(model)
    }
}

pub(super) fn read(source: &mut Source<'_>) -> Result<Value> {
    let lines = source
        .lines()
        .flat_map(|line| line.split('/'))
        .map(str::trim)
        .filter(|own| !own.is_empty());
    let mut lines = Lines {
        rest: lines.collect_vec().into_iter().peekable(),
        last: source.text(),
    };
    lines
        .model()
        .map_err(|cause| source.error(lines.last, cause))
}
