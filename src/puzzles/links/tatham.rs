//! The ids of games in Simon Tatham's collection: parameters, a colon, and a description.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{CUT_SHORT, Reading, grid, regions, side};
use crate::show::words::escaped;

fn digits(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|own: char| !own.is_ascii_digit())
            .unwrap_or(text.len()),
    )
}

/// Cells in which a small letter is a run of empty ones. A number is one digit unless `is_long`.
fn cells(
    mut text: &str,
    count: usize,
    is_long: bool,
    other: fn(char) -> Option<String>,
) -> Option<Vec<String>> {
    let mut cells = Vec::new();
    while let Some(mark) = text.chars().next().filter(|_| cells.len() <= count) {
        let (own, rest) = if is_long && mark.is_ascii_digit() {
            digits(text)
        } else {
            text.split_at(mark.len_utf8())
        };
        match mark {
            '_' => {}
            '0'..='9' => cells.push(own.into()),
            'a'..='z' => cells.extend(('a'..=mark).map(|_| ".".into())),
            _ => cells.push(other(mark)?),
        }
        text = rest;
    }
    (cells.len() == count).then_some(cells)
}

/// Cells in which each character is a gap and then a clue, but `z` is a gap of 25. The last clue is past the end.
fn spaced(
    text: &str,
    count: usize,
    clue: fn(char) -> Option<(u8, &'static str)>,
) -> Option<Vec<String>> {
    let mut cells = Vec::new();
    for mark in text.chars().take(count + 2) {
        let (gap, own) = if matches!(mark, 'z' | 'Z') {
            (24, ".")
        } else {
            clue(mark)?
        };
        cells.extend((0..gap).map(|_| ".").chain([own]).map(String::from));
    }
    cells.pop();
    (cells.len() == count).then_some(cells)
}

fn binary(mark: char) -> Option<(u8, &'static str)> {
    mark.is_ascii_alphabetic().then(|| {
        (
            mark.to_ascii_lowercase() as u8 - b'a',
            if mark.is_ascii_uppercase() { "1" } else { "0" },
        )
    })
}

/// The regions of a square, from the gaps between its borders: row by row, and then column by column.
fn blocks(mut text: &str, side: usize) -> Option<Vec<usize>> {
    let (mut borders, count) = (Vec::new(), 2 * side * (side - 1) + 1);
    while let Some(mark) = text.chars().next() {
        let gap = ['_']
            .into_iter()
            .chain('a'..='z')
            .position(|own| own == mark)?;
        let (times, rest) = digits(&text[1..]);
        for _ in 0..if times.is_empty() {
            1
        } else {
            times.parse().ok()?
        } {
            borders.extend(
                (0..gap.min(25))
                    .map(|_| false)
                    .chain((gap < 26).then_some(true)),
            );
            (borders.len() <= count).then_some(())?;
        }
        text = rest;
    }
    let at = |cell: usize, is_below: bool| {
        if is_below {
            (side + cell % side) * (side - 1) + cell / side
        } else {
            cell - cell / side
        }
    };
    (borders.len() == count)
        .then(|| regions([side; 2], |cell, is_below| borders[at(cell, is_below)]))
}

fn solo(
    first: usize,
    second: usize,
    flags: &str,
    mut parts: std::str::Split<'_, char>,
) -> Option<Value> {
    let side = Some(first * second).filter(|&own| own <= 25)?;
    let mut model = json!({"puzzle": "sudoku", "grid": grid("sudoku", &cells(parts.next()?, side * side, true, |_| None)?, side), "diagonals": flags.contains('x')});
    if flags.contains('j') || second == 1 {
        let letters = blocks(parts.next()?, side)?
            .into_iter()
            .map(|own| ('a'..='z').nth(own))
            .collect::<Option<Vec<_>>>()?;
        model["regions"] = letters.chunks(side).map(String::from_iter).collect();
    } else {
        model["box"] = json!([first, second]);
    }
    if flags.contains('k') {
        let (cages, sums) = (
            blocks(parts.next()?, side)?,
            cells(parts.next()?, side * side, true, |_| None)?,
        );
        let cage = |number: &usize| {
            let own = cages.iter().positions(|own| own == number).collect_vec();
            let sum: u32 = own
                .iter()
                .filter_map(|&own| sums[own].parse().ok())
                .exactly_one()
                .ok()?;
            Some(
                json!({"sum": sum, "cells": own.iter().map(|own| [own / side, own % side]).collect_vec()}),
            )
        };
        model["cages"] = cages.iter().unique().map(cage).collect::<Option<_>>()?;
    }
    parts.next().is_none().then_some(model)
}

fn model(game: &str, [rows, cols]: [usize; 2], flags: &str, text: &str) -> Option<Value> {
    let (count, (head, tail), mut model) = (
        rows * cols,
        text.split_once(',').unwrap_or((text, "")),
        json!({}),
    );
    let plain = |text| cells(text, count, true, |_| None);
    let (puzzle, cells) = match game {
        "lightup" => (
            "akari",
            cells(text, count, false, |own| (own == 'B').then(|| "#".into()))?,
        ),
        "filling" => (
            "fillomino",
            cells(text, count, false, |_| None)?
                .into_iter()
                .map(|own| own.replace('0', "."))
                .collect(),
        ),
        "pearl" => (
            "masyu",
            cells(text, count, false, |own| Some(own.to_lowercase().collect()))?,
        ),
        "loopy" => ("slitherlink", cells(text, count, false, |_| None)?),
        "range" => ("kuromasu", plain(text)?),
        "rect" => ("shikaku", plain(text)?),
        "bridges" => {
            model["most"] = json!(
                flags
                    .split_once('m')
                    .map_or(Some(2), |own| digits(own.1).0.parse::<u8>().ok())?
            );
            (
                "hashi",
                cells(text, count, false, |own| {
                    Some(own.to_digit(17)?.to_string())
                })?,
            )
        }
        "unruly" => {
            model["distinct"] = flags.contains('u').into();
            ("binairo", spaced(text, count, binary)?)
        }
        "singles" => {
            let number = |own: char| {
                Some(
                    (own.to_digit(36)? + if own.is_ascii_uppercase() { 26 } else { 0 }).to_string(),
                )
            };
            (
                "hitori",
                text.chars()
                    .map(number)
                    .collect::<Option<Vec<_>>>()
                    .filter(|own| own.len() == count)?,
            )
        }
        "tents" => {
            let clues =
                Some(tail.split(',').collect_vec()).filter(|own| own.len() == rows + cols)?;
            (model["top"], model["left"]) = (json!(clues[..cols]), json!(clues[cols..]));
            (
                "tents",
                spaced(head, count, |mark| {
                    Some((
                        ['_']
                            .into_iter()
                            .chain('a'..='y')
                            .position(|own| own == mark)? as u8,
                        "T",
                    ))
                })?,
            )
        }
        "towers" => {
            let clues = Some(head.split('/').collect_vec()).filter(|own| own.len() == 4 * cols)?;
            ["top", "bottom", "left", "right"]
                .into_iter()
                .zip(clues.chunks(cols))
                .for_each(|(side, own)| model[side] = json!(own));
            (
                "skyscrapers",
                if tail.is_empty() {
                    vec![".".into(); count]
                } else {
                    plain(tail)?
                },
            )
        }
        "unequal" => {
            let (cells, mut less) = (
                Some(text.split_terminator(',').map(digits).collect_vec())
                    .filter(|own| own.len() == count)?,
                Vec::new(),
            );
            for ((row, col), (_, signs)) in (0..rows as i64)
                .cartesian_product(0..cols as i64)
                .zip(&cells)
            {
                for sign in signs.chars() {
                    let [down, right] = [[-1, 0], [0, 1], [1, 0], [0, -1]]["URDL".find(sign)?];
                    less.push([[row + down, col + right], [row, col]]);
                }
            }
            model["less"] = json!(less);
            (
                "futoshiki",
                cells
                    .iter()
                    .map(|own| {
                        Some(own.0.parse::<u32>().ok()?).map(|own| {
                            if own == 0 {
                                ".".into()
                            } else {
                                own.to_string()
                            }
                        })
                    })
                    .collect::<Option<_>>()?,
            )
        }
        "keen" => {
            let (cages, mut rest, mut cells) = (
                blocks(head, cols).filter(|_| rows == cols)?,
                tail,
                vec![String::from("."); count],
            );
            for (cell, _) in cages.iter().enumerate().unique_by(|own| own.1) {
                let (sign, number) = (
                    ["+", "x", "-", "/"]["amsd".find(rest.chars().next()?)?],
                    digits(&rest[1..]),
                );
                (cells[cell], rest) = (format!("{}{sign}", number.0), number.1);
            }
            model["regions"] = json!(cages.chunks(cols).collect_vec());
            rest.is_empty().then_some(("kenken", cells))?
        }
        _ => {
            let clues = head
                .split('/')
                .map(|own| own.split('.').filter(|own| !own.is_empty()).collect_vec())
                .collect_vec();
            let (top, left) = clues
                .split_at_checked(cols)
                .filter(|own| own.1.len() == rows)?;
            let given = if tail.is_empty() {
                None
            } else {
                Some(spaced(tail, count, binary)?)
            };
            let given = given.map(|own| {
                own.chunks(cols)
                    .map(|row| {
                        row.concat()
                            .replace('.', "?")
                            .replace('0', ".")
                            .replace('1', "#")
                    })
                    .collect_vec()
            });
            return Some(json!({"puzzle": "nonogram", "cols": top, "rows": left, "given": given}));
        }
    };
    (model["puzzle"], model["grid"]) = (puzzle.into(), grid(puzzle, &cells, cols));
    Some(model)
}

pub(super) fn read(game: &str, id: &str) -> Reading<Value> {
    if !"lightup unruly filling unequal bridges singles keen range pearl rect towers tents loopy pattern solo".split(' ').contains(&game) {
        return Err(format!("the game `{:.40}` is not read", escaped(game)));
    }
    let (parameters, text) = id
        .split_once(':')
        .ok_or("the link has no id of a game; a random seed is not read")?;
    let (first, rest) = digits(parameters);
    let second = rest
        .strip_prefix('x')
        .map(digits)
        .filter(|own| !own.0.is_empty());
    let (cols, flags) = (side(first)?, second.map_or(rest, |own| own.1));
    // What follows `d` is a difficulty, which has no bearing on the rules.
    let (rows, flags) = (
        second.map_or(Ok(cols), |own| side(own.0))?,
        flags.split('d').next().unwrap_or_default(),
    );
    match game {
        "unequal" if flags.contains('a') => {}
        "bridges" if flags.contains('L') => {}
        "loopy" if !matches!(flags, "" | "t0") => {}
        "solo" => {
            return solo(
                cols,
                if second.is_none() && flags.contains('j') {
                    1
                } else {
                    rows
                },
                flags,
                text.split(','),
            )
            .ok_or(CUT_SHORT.into());
        }
        _ => return model(game, [rows, cols], flags, text).ok_or(CUT_SHORT.into()),
    }
    Err("the link is to a variant with other rules, which is not read".into())
}
