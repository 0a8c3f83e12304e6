//! Shapes drawn as rows of `#` and `.`, and boards with pieces laid on them.

use unicode_width::UnicodeWidthStr;

use crate::show::{Colour, Picture, Shape, Style, Text};

/// The `[row, column]` of each `#`, in reading order.
pub(crate) fn marked(rows: &[String]) -> impl Iterator<Item = [usize; 2]> + Clone {
    rows.iter().enumerate().flat_map(|(row, text)| {
        text.match_indices('#')
            .map(move |(column, _)| [row, column])
    })
}

/// `A` to `Z`, then `AA` and so on.
pub(crate) fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    (index / 26)
        .checked_sub(1)
        .map_or(last.into(), |rest| format!("{}{last}", letters(rest)))
}

/// What lies on a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tile {
    Outside,
    Empty,
    Piece(usize),
}

/// Layers of rows of tiles, and the label of each piece.
pub(crate) struct Laid {
    pub layers: Vec<Vec<Vec<Tile>>>,
    pub labels: Vec<String>,
}

/// The most cells that a picture shows.
pub(crate) const MOST_CELLS: usize = 12_000;

/// A page with room for a `board`, and under that each piece's colour with its line of the `legend`.
pub(crate) fn with_legend(board: [f64; 2], legend: &[String], letter: f64) -> Picture {
    const MOST_ENTRIES: usize = 60;
    let (shown, letter) = (&legend[..legend.len().min(MOST_ENTRIES)], 0.8 * letter);
    let length = |line: &String| 0.62 * letter * line.width() as f64;
    let pitch = [
        shown.iter().map(length).fold(0.0, f64::max) + 2.4 * letter,
        1.7 * letter,
    ];
    let across = ((board[0] / pitch[0]) as usize).max(1);
    let lines = shown.len().div_ceil(across) + usize::from(shown.len() < legend.len());
    let below = if lines == 0 {
        0.0
    } else {
        letter + lines as f64 * pitch[1]
    };
    let mut picture = Picture::new(
        board[0].max(if lines == 0 { 0.0 } else { pitch[0] }),
        board[1] + below,
    );
    for (piece, line) in shown.iter().enumerate() {
        let [x, y] = [
            (piece % across) as f64 * pitch[0],
            board[1] + letter + (piece / across) as f64 * pitch[1],
        ];
        picture.add(
            Shape::rectangle([x + 0.05, y], [1.1 * letter; 2], 0.2 * letter)
                .fill(Colour::nth(piece)),
        );
        picture.add(Shape::label(
            [x + 1.5 * letter + length(line) / 2.0, y + 0.55 * letter],
            letter,
            line,
        ));
    }
    if let more @ 1.. = legend.len() - shown.len() {
        picture.add(Shape::label(
            [board[0] / 2.0, board[1] + below - letter],
            letter,
            format!("and {more} more"),
        ));
    }
    picture
}

impl Laid {
    /// The labels on the board, layer by layer. If it is staggered, every second row is indented.
    pub fn text(&self, is_staggered: bool) -> Text {
        let widest = self.labels.iter().map(String::len).max().unwrap_or(1);
        let mut text = Text::default();
        for (index, layer) in self.layers.iter().enumerate() {
            if self.layers.len() > 1 {
                text.push(format_args!(
                    "{}layer {}\n",
                    if index > 0 { "\n" } else { "" },
                    index + 1
                ));
            }
            for (number, row) in layer.iter().enumerate() {
                if is_staggered && number % 2 == 1 {
                    text.push(" ".repeat(widest.div_ceil(2)));
                }
                for (column, tile) in row.iter().enumerate() {
                    text.push(if (widest > 1 || is_staggered) && column > 0 {
                        " "
                    } else {
                        ""
                    });
                    match *tile {
                        Tile::Outside => text.push(format_args!("{:widest$}", "")),
                        Tile::Empty => text.push(format_args!("{:>widest$}", ".")),
                        Tile::Piece(piece) => {
                            let style = Style::default().on(Colour::nth(piece));
                            text.styled(format_args!("{:>widest$}", self.labels[piece]), style);
                        }
                    }
                }
                text.push("\n");
            }
        }
        text
    }

    /// The pieces in colour, with the layers side by side. A large board shows its first corner.
    /// Below them is the `legend`, which has a line for each piece, or none.
    pub fn picture(&self, legend: &[String]) -> Picture {
        const MOST_LAYERS: usize = 36;
        let all_rows = self.layers.iter().map(Vec::len).max().unwrap_or(0);
        let all_columns = self
            .layers
            .iter()
            .flatten()
            .map(Vec::len)
            .max()
            .unwrap_or(0);
        let layers = self.layers.len().min(MOST_LAYERS);
        let is_small = layers * all_rows * all_columns <= MOST_CELLS;
        let side = if is_small {
            400
        } else {
            (MOST_CELLS / layers).isqrt()
        };
        let (rows, columns) = (all_rows.min(side), all_columns.min(side));
        let is_cut = (layers, rows, columns) != (self.layers.len(), all_rows, all_columns);

        let letter = (rows.max(columns) as f64 / 25.0).max(0.45);
        let heading = if self.layers.len() > 1 || is_cut {
            1.8 * letter
        } else {
            0.0
        };
        let across = layers.min(6);
        let pitch = [columns as f64 + 1.0, rows as f64 + heading + 0.6];
        let board = [
            across as f64 * pitch[0] - 1.0,
            layers.div_ceil(across) as f64 * pitch[1] - 0.6,
        ];
        let mut picture = with_legend(board, legend, letter);
        for (index, layer) in self.layers.iter().take(layers).enumerate() {
            let corner = [
                (index % across) as f64 * pitch[0],
                (index / across) as f64 * pitch[1] + heading,
            ];
            let title = match (self.layers.len(), is_cut) {
                (1, false) => None,
                (1, true) => Some(format!("the first {rows} × {columns} cells")),
                (_, false) => Some(format!("layer {}", index + 1)),
                (all, true) => Some(format!("layer {} of {all}, in part", index + 1)),
            };
            if let Some(title) = title {
                picture.add(Shape::label(
                    [corner[0] + columns as f64 / 2.0, corner[1] - heading / 2.0],
                    letter,
                    title,
                ));
            }
            self.draw_layer(&mut picture, layer, corner, [rows, columns]);
        }
        picture
    }

    fn draw_layer(
        &self,
        picture: &mut Picture,
        layer: &[Vec<Tile>],
        corner: [f64; 2],
        [rows, columns]: [usize; 2],
    ) {
        const GAP: f64 = 0.05;
        const MOST_LABELLED: usize = 900;
        let tile = |row: usize, column: usize| {
            let tile = layer.get(row).and_then(|tiles| tiles.get(column));
            tile.filter(|_| row < rows && column < columns)
                .copied()
                .unwrap_or(Tile::Outside)
        };
        let mut labels = Vec::new();
        let mut is_labelled = vec![rows * columns > MOST_LABELLED; self.labels.len()];
        for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
            let (own, [x, y]) = (
                tile(row, column),
                [corner[0] + column as f64, corner[1] + row as f64],
            );
            let piece = match own {
                Tile::Outside => continue,
                Tile::Empty => {
                    picture.add(
                        Shape::circle([x + 0.5, y + 0.5], 0.08).fill(Colour::rgb(190, 194, 200)),
                    );
                    continue;
                }
                Tile::Piece(piece) => piece,
            };
            // A cell reaches over its neighbours of the same piece, which joins them up.
            let (right, below) = (tile(row, column + 1) == own, tile(row + 1, column) == own);
            let spans = match (right, below) {
                (true, true) if tile(row + 1, column + 1) == own => vec![[2.0, 2.0]],
                (true, true) => vec![[2.0, 1.0], [1.0, 2.0]],
                _ => vec![[1.0 + f64::from(right), 1.0 + f64::from(below)]],
            };
            let colour = Colour::nth(piece);
            for span in spans {
                picture.add(
                    Shape::rectangle([x + GAP, y + GAP], span.map(|side| side - 2.0 * GAP), 0.14)
                        .fill(colour),
                );
            }
            if !std::mem::replace(&mut is_labelled[piece], true) {
                let label = &self.labels[piece];
                let height = 0.55_f64.min(1.1 / label.len() as f64);
                labels.push(
                    Shape::label([x + 0.5, y + 0.5], height, label).fill(colour.contrasting()),
                );
            }
        }
        labels.into_iter().for_each(|label| picture.add(label));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn letters_go_on_past_z() {
        assert_eq!(
            [0, 25, 26, 701, 702].map(super::letters),
            ["A", "Z", "AA", "ZZ", "AAA"]
        );
    }
}
