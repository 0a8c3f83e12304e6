//! From a model to a link.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Part::*;
use super::{ARROWS, GENRES, PREFIXES, Part, length_of, read};
use crate::error::{Error, Result};
use crate::puzzles::kinds::rows::table;
use crate::puzzles::links::regions;

/// Clues between runs of empty cells. `first` is the digit of a run of one.
fn with_gaps(
    cells: &[String],
    first: u32,
    clue: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let part = |own: &[String]| match &own[0][..] {
        "." => own
            .chunks(36 - first as usize)
            .map(|run| char::from_digit(first - 1 + run.len() as u32, 36))
            .collect(),
        only => clue(only),
    };
    cells
        .chunk_by(|a, b| a == "." && b == ".")
        .map(part)
        .collect()
}

fn numbers(cells: &[String]) -> Option<String> {
    with_gaps(cells, 16, |clue| match clue.parse::<u32>() {
        Ok(number @ ..16) => Some(format!("{number:x}")),
        Ok(number) => PREFIXES
            .iter()
            .find(|own| number >= own.2 && (number - own.2) >> (4 * own.1) == 0)
            .map(|own| format!("{}{:02$x}", own.0, number - own.2, own.1)),
        Err(_) => matches!(clue, "?" | "#").then(|| ".".into()),
    })
}

fn packed(digits: impl Iterator<Item = u32>, radix: u32, each: usize) -> Option<String> {
    digits
        .chunks(each)
        .into_iter()
        .map(|own| {
            char::from_digit(
                own.pad_using(each, |_| 0)
                    .fold(0, |all, own| all * radix + own),
                36,
            )
        })
        .collect()
}

/// The size and the body.
fn body(puzzle: &str, parts: &[Part], model: &Value) -> Option<([usize; 2], String)> {
    let mut lines = table(&model["grid"], "")
        .or_else(|_| table(&model["regions"], ""))
        .unwrap_or_default();
    if puzzle == "sudoku" {
        let digits = lines
            .concat()
            .iter()
            .map(|own| {
                u32::from_str_radix(own, 36)
                    .ok()
                    .filter(|&own| own > 0)
                    .map_or(".".into(), |own| own.to_string())
            })
            .collect_vec();
        lines = digits
            .chunks(digits.len().isqrt().max(1))
            .map(Vec::from)
            .collect();
    }
    let count = |field: &str| model[field].as_array().map(Vec::len);
    let mut size @ [rows, cols] = lines
        .first()
        .map(|own| [lines.len(), own.len()])
        .or_else(|| Some([count("rows")?, count("cols")?]))?;
    let (cells, rooms) = (
        lines.concat(),
        table(&model["regions"], "").unwrap_or_default().concat(),
    );
    let spelt = |list: &Value, length: usize| {
        table(&json!([list]), "")
            .unwrap_or_default()
            .concat()
            .into_iter()
            .pad_using(length, |_| ".".into())
    };
    let mut part = |part: Part| match part {
        Stars => Some(format!("{}/", model["stars"].as_u64().unwrap_or(1))),
        Small | Numbers => numbers(&cells),
        Full => cells
            .iter()
            .map(|own| match own.parse::<u32>() {
                Ok(number @ ..36) => char::from_digit(number, 36).map(String::from),
                Ok(number) => Some(format!(
                    "-{}{}",
                    char::from_digit(number / 36, 36)?,
                    char::from_digit(number % 36, 36)?
                )),
                Err(_) => Some(own.replace('?', "@")),
            })
            .collect(),
        Circles => packed(
            cells.iter().map(|own| ".wb".find(own).unwrap_or(0) as u32),
            3,
            3,
        ),
        Trees => {
            let part = |own: &[String]| {
                char::from_digit(
                    own.len() as u32 + if own[0] == "T" { 0 } else { 18 } - 1,
                    36,
                )
            };
            cells
                .chunk_by(|_, next| next != "T")
                .flat_map(|own| own.chunks(18))
                .map(part)
                .collect()
        }
        Arrows => with_gaps(&cells, 10, |clue| {
            let way = ARROWS.iter().rposition(|own| clue.ends_with(own))?;
            match clue.trim_end_matches(ARROWS[way]).parse::<u8>() {
                Ok(number) => Some(format!("{}{number:x}", way + 5 * usize::from(number > 15))),
                Err(_) => clue.starts_with('?').then(|| format!("{way}.")),
            }
        }),
        Borders => {
            let is_border = |cell: usize, is_below: bool| {
                rooms[cell] != rooms[cell + if is_below { cols } else { 1 }]
            };
            (regions(size, is_border).iter().unique().count() == rooms.iter().unique().count())
                .then_some(())?;
            let upright = (0..rows * cols)
                .filter(|own| own % cols + 1 < cols)
                .map(|own| is_border(own, false).into());
            Some(
                packed(upright, 2, 5)?
                    + &packed(
                        (0..(rows - 1) * cols).map(|own| is_border(own, true).into()),
                        2,
                        5,
                    )?,
            )
        }
        RoomNumbers => {
            let clue = |room| {
                rooms
                    .iter()
                    .zip(&cells)
                    .filter(|own| own.0 == room && own.1 != ".")
                    .map(|own| own.1.clone())
                    .at_most_one()
                    .ok()
                    .map(|own| own.unwrap_or(".".into()))
            };
            numbers(
                &rooms
                    .iter()
                    .unique()
                    .map(clue)
                    .collect::<Option<Vec<_>>>()?,
            )
        }
        Sides(sides) => numbers(
            &sides
                .iter()
                .flat_map(|&own| spelt(&model[own], length_of(own, [rows, cols])))
                .collect_vec(),
        ),
        Runs => {
            let lines = [("cols", rows), ("rows", cols)]
                .into_iter()
                .flat_map(|(field, length)| {
                    model[field]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .map(move |own| (own, length.div_ceil(2)))
                });
            let runs = |(own, room): (&Value, usize)| {
                own.as_array().filter(|own| own.len() <= room).map(|own| {
                    spelt(
                        &own.iter().rev().filter(|own| **own != 0).cloned().collect(),
                        room,
                    )
                })
            };
            numbers(
                &lines
                    .map(runs)
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .flatten()
                    .collect_vec(),
            )
        }
        Sums => {
            let digits = |cell: &str| {
                let sums: [&str; 2] = (if cell == "#" { "\\" } else { cell })
                    .split_once('\\')?
                    .into();
                sums.map(|own| own.parse().unwrap_or(0))
                    .iter()
                    .map(|&own: &u32| {
                        char::from_digit(own - if own < 20 { 0 } else { 10 }, 36).map(|mark| {
                            if own < 20 {
                                mark
                            } else {
                                mark.to_ascii_uppercase()
                            }
                        })
                    })
                    .collect::<Option<String>>()
            };
            let (top, left) = (
                lines[0]
                    .iter()
                    .zip(lines.get(1)?)
                    .skip(1)
                    .map(|own| (own, 0)),
                lines[1..]
                    .iter()
                    .filter_map(|own| Some(((&own[0], own.get(1)?), 1))),
            );
            let edges = top.chain(left).map(|((own, next), way)| {
                Some(digits(own)?[way..=way].repeat(usize::from(next == ".")))
            });
            size = [rows - 1, cols - 1];
            Some(
                with_gaps(
                    &lines[1..]
                        .iter()
                        .flat_map(|own| own[1..].to_vec())
                        .collect_vec(),
                    20,
                    digits,
                )? + &edges.collect::<Option<String>>()?,
            )
        }
    };
    let body = parts
        .iter()
        .map(|&own| part(own))
        .collect::<Option<String>>()?;
    Some((size, body))
}

pub fn write(model: &Value, _: &mut Vec<&'static str>) -> Result<String> {
    let puzzle = model["puzzle"].as_str().unwrap_or_default();
    let (_, names, parts) = GENRES
        .iter()
        .find(|own| own.0 == puzzle)
        .ok_or_else(|| Error::unsupported(format!("puzz.link has no {puzzle}")))?;
    let is_held = |field: &String| {
        "puzzle grid stars top bottom left right rows cols display"
            .split(' ')
            .contains(&&field[..])
            || field == "regions" && parts.contains(&Borders)
    };
    let query = |([rows, cols], body): ([usize; 2], String)| {
        format!(
            "{}/{cols}/{rows}/{body}",
            names.split(' ').next().unwrap_or_default()
        )
    };
    let query = body(puzzle, parts, model).map(query).filter(|own| {
        read(own).is_ok() && model.as_object().is_some_and(|own| own.keys().all(is_held))
    });
    query
        .map(|own| format!("https://puzz.link/p?{own}\n"))
        .ok_or_else(|| {
            Error::unsupported(format!(
                "a link of puzz.link cannot hold all of this {puzzle}"
            ))
        })
}
