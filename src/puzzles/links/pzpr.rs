//! The links of puzz.link and pzv.jp: a genre, its columns and rows, and the parts of its body.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{CUT_SHORT, Reading, grid, regions, side};
use crate::error::{Error, Result};
use crate::puzzles::kinds::rows::table;
use crate::show::words::escaped;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// Clues up to 4, each with up to two empty cells after it.
    Small,
    Numbers,
    /// A number in base 36 for each cell.
    Full,
    Circles,
    Arrows,
    Trees,
    Borders,
    RoomNumbers,
    Stars,
    Sides(&'static [&'static str]),
    Sums,
    Runs,
}
use Part::*;

/// Each puzzle, with the names that its genre has there, and the parts of its body.
const GENRES: [(&str, &str, &[Part]); 20] = [
    ("akari", "akari lightup", &[Small]),
    ("fillomino", "fillomino", &[Numbers]),
    ("hashi", "hashi hashikake bridges", &[Numbers]),
    ("heyawake", "heyawake", &[Borders, RoomNumbers]),
    ("hitori", "hitori", &[Full]),
    ("kakuro", "kakuro", &[Sums]),
    ("kuromasu", "kurodoko", &[Numbers]),
    ("lits", "lits", &[Borders]),
    ("masyu", "masyu mashu pearl", &[Circles]),
    ("nonogram", "nonogram", &[Runs]),
    ("norinori", "norinori", &[Borders]),
    ("numberlink", "numlin numberlink", &[Numbers]),
    ("nurikabe", "nurikabe", &[Numbers]),
    ("shikaku", "shikaku", &[Numbers]),
    (
        "skyscrapers",
        "skyscrapers skyscraper building",
        &[Sides(&["top", "bottom", "left", "right"]), Numbers],
    ),
    ("slitherlink", "slither slitherlink", &[Small]),
    ("star-battle", "starbattle", &[Stars, Borders]),
    ("sudoku", "sudoku", &[Numbers]),
    ("tents", "tents", &[Sides(&["top", "left"]), Trees]),
    ("yajilin", "yajilin yajirin", &[Arrows]),
];
pub(super) const ARROWS: [&str; 5] = ["", "^", "v", "<", ">"];
/// The marks before a longer number, each with its hexadecimal digits and what is added to them.
const PREFIXES: [(char, usize, u32); 6] = [
    ('-', 2, 0),
    ('+', 3, 0),
    ('=', 3, 4096),
    ('@', 3, 8192),
    ('*', 4, 12240),
    ('$', 5, 77776),
];

pub(super) fn genre(name: &str) -> Reading<(&'static str, &'static [Part])> {
    let found = GENRES.iter().find(|own| own.1.split(' ').contains(&name));
    found
        .map(|own| (own.0, own.2))
        .ok_or_else(|| format!("the genre `{:.40}` is not read", escaped(name)))
}

pub(super) fn length_of(side: &str, [rows, cols]: [usize; 2]) -> usize {
    if matches!(side, "top" | "bottom") {
        cols
    } else {
        rows
    }
}

/// A black cell of a kakuro, where 0 is no sum.
pub(super) fn sums(both: [u32; 2]) -> String {
    both.map(|own| {
        if own == 0 {
            String::new()
        } else {
            own.to_string()
        }
    })
    .join("\\")
}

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

pub(super) fn read(query: &str) -> Reading<Value> {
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

pub(super) fn write(model: &Value, _: &mut Vec<&'static str>) -> Result<String> {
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
