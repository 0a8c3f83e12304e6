//! A board with what is known of it, as text and as a picture.

mod figures;
mod picture;
mod text;

use std::ops::RangeInclusive;

use super::editor::Slot;
use super::fields::{EMPTY, place_of};
use super::file::{Form, Look, Looks};
use super::rules::Unrolled;
use super::{Board, Place};
use crate::puzzle::Focus;
use crate::puzzles::language::fields::Nested;
use crate::show::{Colour, Picture};

/// What the solver has written, beside what was given in ink.
pub(crate) const WRITTEN: Colour = Colour::rgb(0x2a, 0x6f, 0xdb);
const FAINT: Colour = Colour::rgb(0xb4, 0xbc, 0xc8);
const WALL: Colour = Colour::rgb(0x3b, 0x45, 0x58);
/// What a step finds, what it rests on, and what its rules speak of.
const FOCUS: [Colour; 3] = [
    Colour::rgb(0xff, 0xc1, 0x4d),
    Colour::rgb(0x9f, 0xdf, 0xae),
    Colour::rgb(0xe8, 0xf0, 0xfd),
];

/// What a player can choose, and has.
pub(super) struct Spots {
    pub cells: usize,
    /// The numbers that a cell may be given.
    pub keys: Option<RangeInclusive<i64>>,
    pub chosen: Option<usize>,
}

impl Spots {
    fn key_count(&self) -> usize {
        self.keys.clone().map_or(0, |keys| 1 + keys.count())
    }

    /// The spot of a variable.
    pub fn of(&self, variable: usize) -> usize {
        variable
            + if variable < self.cells {
                0
            } else {
                self.key_count()
            }
    }

    pub fn variable(&self, spot: usize) -> Option<usize> {
        if spot < self.cells {
            Some(spot)
        } else {
            spot.checked_sub(self.key_count())
                .filter(|&own| own >= self.cells)
        }
    }

    /// The spot of a number, or of the eraser.
    pub fn key(&self, value: Option<i64>) -> usize {
        self.cells
            + value.zip(self.keys.as_ref()).map_or(0, |(value, keys)| {
                1 + value.abs_diff(*keys.start()) as usize
            })
    }

    pub fn number(&self, spot: usize) -> Option<i64> {
        self.keys.clone()?.nth(spot.checked_sub(self.cells + 1)?)
    }

    /// The numbers, and then the eraser.
    fn all_keys(&self) -> impl Iterator<Item = Option<i64>> {
        self.keys
            .clone()
            .into_iter()
            .flat_map(|keys| keys.map(Some).chain([None]))
    }
}

/// One thing in a cell.
struct Figure {
    look: Look,
    label: String,
    value: i64,
    is_written: bool,
}

pub(super) struct View<'a> {
    board: &'a Board,
    unrolled: &'a Unrolled,
    /// It may be short.
    known: &'a [Option<i64>],
    /// Whether it is a whole solution, in which what is empty needs no mark.
    is_whole: bool,
    /// For each variable, its colour among [`FOCUS`].
    emphasis: Vec<Option<Colour>>,
    trail: Vec<Place>,
    /// Whether each side that may have clues has room for one.
    is_edited: bool,
}

impl Board {
    pub(super) fn look_of(&self, value: i64) -> Look {
        match self
            .kind
            .file
            .cells
            .as_ref()
            .and_then(|cells| cells.look.as_ref())
        {
            Some(Looks::Always(Look::Paint)) if value == 0 => Look::Empty,
            Some(Looks::Always(look)) => *look,
            Some(Looks::ByValue(looks)) => usize::try_from(value)
                .ok()
                .and_then(|own| looks.get(own).copied())
                .unwrap_or(Look::Number),
            _ => Look::Number,
        }
    }

    pub(super) fn view<'a>(&'a self, known: &'a [Option<i64>], focus: &Focus) -> Option<View<'a>> {
        Some(self.view_of(self.unrolled().ok()?, known, focus))
    }

    /// Its clues alone, whatever its rules say of them, with a spot for each of the `slots`.
    pub(super) fn edited(&self, slots: &[Slot]) -> Option<Picture> {
        let unrolled = Unrolled {
            boxes: self.boxes().ok().flatten(),
            ..Unrolled::default()
        };
        let view = View {
            is_edited: true,
            ..self.view_of(&unrolled, &[], &Focus::default())
        };
        let mut picture = view.picture(None)?;
        for (spot, &slot) in slots.iter().enumerate() {
            view.add_slot(&mut picture, spot, slot);
        }
        Some(picture)
    }

    fn view_of<'a>(
        &'a self,
        unrolled: &'a Unrolled,
        known: &'a [Option<i64>],
        focus: &Focus,
    ) -> View<'a> {
        let mut emphasis = vec![None; unrolled.values.len()];
        for (variables, colour) in [&focus.found, &focus.grounds, &focus.scope]
            .into_iter()
            .zip(FOCUS)
            .rev()
        {
            variables
                .iter()
                .for_each(|&own| emphasis[own] = Some(colour));
        }
        let is_whole = !known.contains(&None) && focus.found.is_empty();
        View {
            board: self,
            unrolled,
            known,
            is_whole,
            emphasis,
            trail: Vec::new(),
            is_edited: false,
        }
    }
}

fn number_at(grid: &Nested, [row, col]: Place) -> Option<i64> {
    grid.entries().get(row)?.entries().get(col)?.as_number()
}

impl View<'_> {
    /// The same with a way through some cells.
    pub fn with_trail(mut self, trail: Vec<Place>) -> Self {
        self.trail = trail;
        self
    }

    fn value(&self, variable: usize) -> Option<i64> {
        self.known.get(variable).copied().flatten()
    }

    fn variable_at(&self, [row, col]: Place) -> Option<usize> {
        (self.unrolled.cells > 0).then_some(row * self.board.size[1] + col)
    }

    /// The fields of one form, each with its name and its looks.
    fn fields(&self, form: Form) -> impl Iterator<Item = (&'static str, Option<&Looks>, &Nested)> {
        let fields = itertools::izip!(
            &self.board.kind.forms,
            self.board.kind.file.fields.values(),
            &self.board.data[2..]
        );
        fields
            .filter(move |own| own.0.1 == form)
            .map(|(own, field, datum)| (own.0, field.look.as_ref(), datum))
    }

    fn groups(&self) -> impl Iterator<Item = (Look, Vec<Place>)> {
        self.fields(Form::Groups).flat_map(|(_, looks, groups)| {
            let look = if let Some(Looks::Always(look)) = looks {
                *look
            } else {
                Look::Cage
            };
            groups
                .entries()
                .iter()
                .map(move |group| (look, group.entries().iter().filter_map(place_of).collect()))
        })
    }

    /// What is in a cell, from the bottom up.
    fn figures(&self, place: Place) -> Vec<Figure> {
        let (board, mut figures) = (self.board, Vec::new());
        let own = self
            .variable_at(place)
            .map(|own| (&self.unrolled.values[own], self.value(own)));
        for (name, looks, grid) in self.fields(Form::Grid) {
            let Some(value) = number_at(grid, place).filter(|&own| own != EMPTY) else {
                continue;
            };
            let mark = board.kind.names.name(value);
            let look = match looks {
                Some(Looks::Always(look)) => *look,
                Some(Looks::ByMark(looks))
                    if let Some(look) = looks.get(mark.unwrap_or("number")) =>
                {
                    *look
                }
                _ if mark == Some("#") => Look::Wall,
                _ => Look::Number,
            };
            let sign = board
                .datum("sign")
                .filter(|_| name == "grid")
                .and_then(|signs| board.kind.names.name(number_at(signs, place)?));
            let sign = sign
                .unwrap_or_default()
                .chars()
                .filter(|&own| own != '.')
                .map(glyph);
            let face = match (mark, look) {
                (Some("?"), _) | (Some(_), Look::Number | Look::Corner) => board.face(value),
                (Some(_), _) => String::new(),
                _ if name == "grid" => board.face(value),
                _ => value.to_string(),
            };
            figures.push(Figure {
                look,
                label: face.chars().chain(sign).collect(),
                value,
                is_written: false,
            });
        }
        if let Some((values, Some(value))) = own {
            let (look, is_clue) = (
                board.look_of(value),
                values.fixed().is_some() && figures.iter().any(|own| own.look != Look::Corner),
            );
            let has_label = matches!(look, Look::Number | Look::NumberedArea) && !is_clue
                || look == Look::Area && !self.is_whole && !is_clue;
            // A clue says which number stands for its area.
            if look == Look::Area && !self.is_whole && is_clue {
                figures.insert(
                    0,
                    Figure {
                        look: Look::Corner,
                        label: board.face(value),
                        value,
                        is_written: true,
                    },
                );
            }
            let figure = Figure {
                look,
                label: if has_label {
                    board.face(value)
                } else {
                    String::new()
                },
                value,
                is_written: true,
            };
            match look {
                Look::Area | Look::NumberedArea | Look::Shade | Look::Paint => {
                    figures.insert(0, figure)
                }
                Look::Empty if self.is_whole => {}
                _ => figures.extend((!is_clue).then_some(figure)),
            }
        }
        figures
    }

    /// The region of a cell, or the area that its value puts it in.
    fn region(&self, place: Place) -> Option<i64> {
        let of_field = self
            .fields(Form::Regions)
            .find_map(|(_, _, regions)| number_at(regions, place));
        let value = || {
            self.value(self.variable_at(place)?)
                .filter(|&own| matches!(self.board.look_of(own), Look::Area | Look::NumberedArea))
        };
        of_field
            .or_else(|| {
                self.unrolled
                    .boxes
                    .as_ref()
                    .and_then(|boxes| number_at(boxes, place))
            })
            .or_else(value)
    }

    fn is_border(&self, a: Place, b: Place) -> bool {
        self.region(a)
            .zip(self.region(b))
            .is_some_and(|(a, b)| a != b)
    }

    /// The clues beside one line, from the grid outwards, each with its colour.
    fn outside(&self, side: &str, line: usize) -> Vec<(String, i64)> {
        let mut fields = self.fields(Form::Outside).chain(self.fields(Form::Runs));
        match fields
            .find(|own| own.0 == side)
            .and_then(|own| own.2.entries().get(line))
        {
            None | Some(Nested::Number(EMPTY)) => Vec::new(),
            Some(Nested::Number(clue)) => vec![(self.board.kind.spelling(*clue), 0)],
            Some(runs) if runs.entries().is_empty() => vec![("0".into(), 0)],
            Some(runs) => runs
                .entries()
                .iter()
                .rev()
                .filter_map(place_of)
                .map(|[length, colour]| (length.to_string(), colour as i64))
                .collect(),
        }
    }

    /// The most clues beside one line on a side.
    fn depth(&self, side: &str) -> usize {
        let least = usize::from(self.is_edited && self.board.datum(side).is_some());
        (0..super::fields::side_length(side, self.board.size))
            .map(|line| self.outside(side, line).len())
            .fold(least, usize::max)
    }

    /// The colour of this number, from 1, if the board has colours.
    fn paint(&self, number: i64) -> Option<Colour> {
        let colour = self
            .fields(Form::Colours)
            .next()?
            .2
            .entries()
            .get(usize::try_from(number - 1).ok()?)?
            .as_number()?;
        Some(shade(colour))
    }
}

/// The colour that a field holds as `0xrrggbb`.
pub(super) fn shade(colour: i64) -> Colour {
    Colour::rgb((colour >> 16) as u8, (colour >> 8) as u8, colour as u8)
}

/// How a sign is drawn.
pub(super) fn glyph(sign: char) -> char {
    "><^vx/-"
        .find(sign)
        .and_then(|at| "→←↑↓×÷−".chars().nth(at))
        .unwrap_or(sign)
}

/// A pale colour for each of many areas.
fn tint(area: i64) -> Colour {
    let [red, green, blue] = Colour::nth(area.unsigned_abs() as usize)
        .channels()
        .map(|share| 190 + share / 4);
    Colour::rgb(red, green, blue)
}
