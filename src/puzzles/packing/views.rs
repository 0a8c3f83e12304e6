//! A packing as text and as a picture, each with a legend.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::lattice::Lattice;
use super::{Packing, Piece, Tiling, in_space};
use crate::puzzles::common::drawing::{Laid, MOST_CELLS, Tile, letters, with_legend};
use crate::show::words::escaped;
use crate::show::{Colour, Picture, Shape, Text};

/// A name of one letter is its own label. Any other gets its initial if that is free, and else the
/// first free letters.
fn labels(pieces: &[Piece]) -> FxHashMap<&str, String> {
    let is_letter = |name: &&str| matches!(name.as_bytes(), [mark] if mark.is_ascii_alphabetic());
    let names = pieces.iter().map(|piece| &*piece.name);
    let mut taken: FxHashSet<String> = names.clone().filter(is_letter).map(String::from).collect();
    let mut spare = (0..).map(letters);
    let label = |name: &str| {
        let initial = name.get(..1).filter(is_letter).map(str::to_uppercase);
        let mut free = initial.into_iter().chain(spare.by_ref());
        Some(name.to_owned())
            .filter(|_| is_letter(&name))
            .or_else(|| free.find(|label| taken.insert(label.clone())))
    };
    names.clone().zip(names.filter_map(label)).collect()
}

fn laid(puzzle: &Packing, tiling: &Tiling, labels: &FxHashMap<&str, String>) -> Laid {
    let tile = |mark: u8| {
        if mark == b'#' {
            Tile::Empty
        } else {
            Tile::Outside
        }
    };
    let rows = |rows: &Vec<String>| {
        rows.iter()
            .map(|row| row.bytes().map(tile).collect())
            .collect()
    };
    let mut laid = Laid {
        layers: puzzle.board().layers().iter().map(rows).collect(),
        labels: Vec::new(),
    };
    let has_copies = puzzle
        .pieces()
        .iter()
        .filter(|piece| *piece.copies().end() > 1);
    let mut placed: FxHashMap<_, _> = has_copies.map(|piece| (&piece.name, 0)).collect();
    for (index, placement) in tiling.placements.iter().enumerate() {
        let number = placed.get_mut(&placement.piece).map(|placed| {
            *placed += 1;
            placed.to_string()
        });
        laid.labels
            .push(labels[&*placement.piece].clone() + &number.unwrap_or_default());
        for cell in &placement.cells {
            let [layer, row, col] = in_space(cell).map(|at| at as usize);
            laid.layers[layer][row][col] = Tile::Piece(index);
        }
    }
    laid
}

/// The board, and a line for each name that is not its own label.
pub(super) fn text(puzzle: &Packing, tiling: &Tiling) -> Text {
    let labels = labels(puzzle.pieces());
    let mut text = laid(puzzle, tiling, &labels).text(puzzle.grid == Lattice::Hexagons);
    for Piece { name, .. } in puzzle
        .pieces()
        .iter()
        .filter(|piece| labels[&*piece.name] != piece.name)
    {
        text.push(format_args!("{}: {}\n", labels[&**name], escaped(name)));
    }
    text
}

pub(super) fn picture(puzzle: &Packing, tiling: &Tiling) -> Picture {
    const WIDEST_NAME: usize = 30;
    let laid = laid(puzzle, tiling, &labels(puzzle.pieces()));
    let entry = |(label, name): (&String, &String)| match name.width() {
        _ if label.trim_end_matches(char::is_numeric) == name => label.clone(),
        ..=WIDEST_NAME => format!("{label}: {name}"),
        _ => format!("{label}: {name:.WIDEST_NAME$}…"),
    };
    let names = tiling.placements.iter().map(|placement| &placement.piece);
    let legend = laid.labels.iter().zip(names).map(entry).collect_vec();
    match puzzle.grid {
        Lattice::Squares => laid.picture(&legend),
        lattice => polygons(lattice, &laid, &legend),
    }
}

/// A board of triangles or hexagons. A large one shows its first cells.
fn polygons(lattice: Lattice, laid: &Laid, legend: &[String]) -> Picture {
    let rows = laid.layers[0].iter().enumerate();
    let mut cells = rows.flat_map(|(row, tiles)| {
        let inside = tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != Tile::Outside);
        inside.map(move |(column, &tile)| (tile, lattice.corners(row, column)))
    });
    let shown = cells.by_ref().take(MOST_CELLS).collect_vec();
    let corners = shown.iter().flat_map(|(_, corners)| corners);
    let [width, height] = corners.fold([0.0_f64; 2], |most, at| {
        [most[0].max(at[0]), most[1].max(at[1])]
    });
    let (letter, is_cut) = ((width.max(height) / 25.0).max(0.45), cells.next().is_some());
    let footer = if is_cut { 1.8 * letter } else { 0.0 };
    let mut picture = with_legend([width, height + footer], legend, letter);
    if is_cut {
        picture.add(Shape::label(
            [width / 2.0, height + footer / 2.0],
            letter,
            format!("the first {MOST_CELLS} cells"),
        ));
    }
    let mut labelled = FxHashSet::default();
    for (tile, corners) in shown {
        let centre = [0, 1]
            .map(|axis| corners.iter().map(|at| at[axis]).sum::<f64>() / corners.len() as f64);
        let colour = match tile {
            Tile::Piece(piece) => Colour::nth(piece),
            _ => Colour::rgb(232, 234, 237),
        };
        picture.add(
            Shape::polygon(corners)
                .fill(colour)
                .stroke(Colour::rgb(255, 255, 255), 0.02),
        );
        if let Tile::Piece(piece) = tile
            && labelled.insert(piece)
        {
            let label = &laid.labels[piece];
            picture.add(
                Shape::label(centre, 0.5_f64.min(0.9 / label.len() as f64), label)
                    .fill(colour.contrasting()),
            );
        }
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_leaves_the_other_letters_alone() {
        let piece = |name| {
            serde_json::from_value(serde_json::json!({"name": name, "shape": ["#"]})).unwrap()
        };
        let names = ["Large", "L", "A", "small", "é"];
        let pieces = names.map(piece);
        assert_eq!(
            names.map(|name| labels(&pieces)[name].clone()),
            ["B", "L", "A", "S", "C"]
        );
    }
}
