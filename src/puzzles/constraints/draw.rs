//! An assignment as text and as a picture.

use itertools::Itertools;

use super::rule::at_turn;
use super::{Assignment, Constraints};
use crate::puzzles::common::tiles::mosaic;
use crate::puzzles::language::fields::{Amount, Declaration};
use crate::puzzles::language::names::Datum;
use crate::show::words::{escaped, grouped};
use crate::show::{Colour, Picture, Shape, Text};

/// Past this many cells, a picture shows only the largest table, and only in colours.
const MOST_LABELLED: usize = 4096;
/// How many single variables stand side by side in a picture.
const ABREAST: usize = 10;

/// A variable, or a layer of one that has more than two sides.
struct Block<'a> {
    name: String,
    sides: usize,
    rows: Vec<&'a [Datum]>,
    /// What its rows and its columns are called. Either may be empty.
    headings: [&'a [Datum]; 2],
    /// Its variable's named values.
    names: &'a [String],
}

fn inner(value: &Datum) -> &[Datum] {
    match value {
        Datum::List(entries) => entries,
        _ => &[],
    }
}

fn add_blocks<'a>(name: String, value: &'a Datum, blocks: &mut Vec<Block<'a>>) {
    let firsts = std::iter::successors(Some(value), |&outer| inner(outer).first());
    let sides = firsts.filter(|one| matches!(one, Datum::List(_))).count();
    let rows = match sides {
        0 => vec![std::slice::from_ref(value)],
        1 => vec![inner(value)],
        2 => inner(value).iter().map(inner).collect(),
        _ => {
            for (index, layer) in inner(value).iter().enumerate() {
                add_blocks(format!("{name}[{index}]"), layer, blocks);
            }
            return;
        }
    };
    blocks.push(Block {
        name,
        sides,
        rows,
        headings: [&[]; 2],
        names: &[],
    });
}

/// The entries of `list`, if `side` is written as `len(list)` and they are names.
fn headings<'a>(model: &'a Constraints, side: &Amount) -> &'a [Datum] {
    let Amount::Expression(text) = side else {
        return &[];
    };
    let name = text
        .trim()
        .strip_prefix("len(")
        .and_then(|own| own.strip_suffix(')'));
    let list = name.and_then(|own| model.data.get(own.trim())).map(inner);
    list.filter(|all| all.iter().all(|own| matches!(own, Datum::Name(_))))
        .unwrap_or_default()
}

fn widest<'a>(values: impl IntoIterator<Item = &'a Datum>) -> usize {
    values
        .into_iter()
        .map(|own| own.to_string().chars().count())
        .max()
        .unwrap_or(0)
}

/// Those of the variables that are shown.
fn blocks<'a>(model: &'a Constraints, Assignment { values, .. }: &'a Assignment) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let shown = values
        .iter()
        .filter(|own| model.show.as_ref().is_none_or(|show| show.contains(own.0)));
    for (name, value) in shown {
        let before = blocks.len();
        add_blocks(name.clone(), value, &mut blocks);
        if let Some(declaration @ Declaration::Long(details)) = model.variables.get(name) {
            let headings = [1, 0].map(|back| {
                details
                    .shape
                    .iter()
                    .nth_back(back)
                    .map_or(&[][..], |own| headings(model, own))
            });
            for block in &mut blocks[before..] {
                (block.headings, block.names) = (headings, declaration.names());
            }
        }
    }
    blocks
}

impl Block<'_> {
    fn values(&self) -> impl Iterator<Item = &Datum> {
        self.rows.iter().copied().flatten()
    }

    fn digits(&self) -> usize {
        widest(self.values().chain(self.headings[1])).max(1)
    }

    /// From pale for its least number to deep for its greatest. Each named value has a colour of its own.
    fn shading(&self) -> impl Fn(&Datum) -> Colour {
        let number = |value: &Datum| {
            if let Datum::Number(number) = value {
                *number
            } else {
                0
            }
        };
        let (low, high) = self
            .values()
            .map(number)
            .minmax()
            .into_option()
            .unwrap_or_default();
        move |value| {
            if let Datum::Name(name) = value
                && let Some(place) = self.names.iter().position(|own| own == name)
            {
                return Colour::nth(place);
            }
            let share = number(value).abs_diff(low) as f64 / high.abs_diff(low).max(1) as f64;
            let [red, green, blue] = [(236.0, 40.0), (242.0, 94.0), (250.0, 176.0)]
                .map(|(pale, deep)| (pale + (deep - pale) * share) as u8);
            Colour::rgb(red, green, blue)
        }
    }
}

pub(super) fn text(model: &Constraints, assignment: &Assignment) -> Text {
    let mut text = Text::default();
    for block in blocks(model, assignment) {
        let (name, values) = (&block.name, block.values().format(", "));
        match block.sides {
            0 => text.push(format_args!("{name} = {values}\n")),
            1 => text.push(format_args!("{name} = [{values}]\n")),
            _ => {
                text.push(format_args!("{name} =\n"));
                let (width, [beside, above]) = (block.digits(), block.headings);
                let margin = widest(beside) + usize::from(!beside.is_empty());
                let rows = block
                    .rows
                    .iter()
                    .enumerate()
                    .map(|(at, row)| (beside.get(at), *row));
                for (heading, row) in [(None, above)]
                    .into_iter()
                    .filter(|_| !above.is_empty())
                    .chain(rows)
                {
                    let cells = row.iter().map(|value| format!("{value:>width$}"));
                    let heading = heading.map(Datum::to_string).unwrap_or_default();
                    text.push(format_args!("  {heading:margin$}{}\n", cells.format(" ")));
                }
            }
        }
    }
    for own in assignment.broken.iter().flatten() {
        let (title, turn) = (
            model.constraints[own.constraint].title(),
            at_turn(&own.turn),
        );
        text.push(format_args!(
            "broken, at a cost of {}: {}{turn}\n",
            grouped(own.penalty),
            escaped(&title)
        ));
    }
    if assignment.values.is_empty() {
        text.push("there are no variables\n");
    }
    text
}

/// Each variable as a table of shaded numbers, under its name.
pub(super) fn picture(model: &Constraints, assignment: &Assignment) -> Picture {
    let blocks = blocks(model, assignment);
    let size = |block: &Block<'_>| block.values().count();
    if blocks.iter().map(size).sum::<usize>() > MOST_LABELLED
        && let Some(largest) = blocks.iter().max_by_key(|block| size(block))
    {
        let (rows, shade) = (&largest.rows, largest.shading());
        let colour = |row: usize, col: usize| rows[row].get(col).map(&shade);
        let sides = [rows.len(), rows[0].len().max(1)];
        return mosaic(sides, Colour::PAPER, colour, &largest.name);
    }
    let (mut shapes, mut page) = (Vec::new(), [1.0_f64; 2]);
    let (mut corner, mut abreast) = ([0.0; 2], 0);
    for block in &blocks {
        abreast = if block.sides == 0 {
            abreast + 1
        } else {
            ABREAST + 1
        };
        if abreast > ABREAST && !shapes.is_empty() {
            corner = [0.0, page[1] + 0.3];
            abreast = if block.sides == 0 { 1 } else { ABREAST };
        }
        let (shade, cell) = (
            block.shading(),
            (0.3 * block.digits() as f64 + 0.3).max(1.0),
        );
        let columns = block.rows.first().map_or(0, |row| row.len()) as f64;
        let [beside, above] = block.headings;
        let (margin, head) = (
            0.3 * widest(beside) as f64 + 0.3 * f64::from(!beside.is_empty()),
            0.7 * f64::from(!above.is_empty()),
        );
        let width = (margin + cell * columns).max(0.3 * block.name.chars().count() as f64);
        let (left, top) = (
            corner[0] + (width + margin - cell * columns) / 2.0,
            corner[1] + 0.7 + head,
        );
        let beside = (0..)
            .zip(beside)
            .map(|(row, own)| ([left - margin / 2.0, top + f64::from(row) + 0.5], own));
        let above = (0..)
            .zip(above)
            .map(|(col, own)| ([left + cell * (f64::from(col) + 0.5), top - 0.35], own));
        shapes.extend(
            beside
                .chain(above)
                .map(|(centre, own)| Shape::label(centre, 0.45, own)),
        );
        shapes.push(Shape::label(
            [corner[0] + width / 2.0, corner[1] + 0.35],
            0.45,
            &block.name,
        ));
        for (y, row) in (0..).map(|row| top + f64::from(row)).zip(&block.rows) {
            for (x, value) in (0..).map(|col| left + cell * f64::from(col)).zip(*row) {
                let tile = Shape::rectangle([x, y], [cell, 1.0], 0.08).fill(shade(value));
                shapes.push(tile.stroke(Colour::PAPER, 0.05));
                let label = Shape::label([x + cell / 2.0, y + 0.5], 0.45, value);
                shapes.push(label.fill(shade(value).contrasting()));
            }
        }
        page = [
            page[0].max(corner[0] + width),
            top + block.rows.len() as f64,
        ];
        corner[0] += width + 0.2;
    }
    let mut picture = Picture::new(page[0], page[1]);
    shapes.into_iter().for_each(|shape| picture.add(shape));
    picture
}
