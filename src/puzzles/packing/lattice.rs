//! The shapes that cells can have: where their centres lie, and how their boards can be turned.

use itertools::{Itertools, iproduct};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::geometry::{Cell, Turn};

/// A centre is measured from a point that the lattice turns about. Triangles and hexagons count
/// half widths across, and triangles count thirds of a row down, so every centre is whole.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(description = "The shape of a cell.")]
pub(super) enum Lattice {
    /// Squares, or cubes on a board with layers.
    #[default]
    Squares,
    /// The first cell of the first row points up, and the others take turns.
    Triangles,
    /// Every second row lies half a cell to the right.
    Hexagons,
}

impl Lattice {
    pub fn is_squares(&self) -> bool {
        *self == Lattice::Squares
    }

    pub fn name(self) -> &'static str {
        ["squares", "triangles", "hexagons"][self as usize]
    }

    /// A shape slides down by multiples of this, as any other step would stand a triangle on its head.
    pub fn row_height(self) -> i32 {
        if self == Lattice::Triangles { 3 } else { 1 }
    }

    /// The centre of the cell that is drawn at `[layer, row, column]`.
    pub fn centre(self, [layer, row, column]: [i32; 3]) -> Cell {
        match self {
            Lattice::Squares => [layer, row, column],
            Lattice::Triangles => [layer, 3 * row + 2 - ((row + column) & 1), column],
            Lattice::Hexagons => [layer, row, 2 * column + (row & 1)],
        }
    }

    /// The inverse of [`Lattice::centre`].
    pub fn drawn_at(self, [layer, y, x]: Cell) -> [i32; 3] {
        let column = if self == Lattice::Hexagons { x >> 1 } else { x };
        [layer, y.div_euclid(self.row_height()), column]
    }

    /// The steps from `cell` to those that share a side with it.
    pub fn steps(self, cell: Cell, is_flat: bool) -> Vec<Cell> {
        match self {
            Lattice::Squares => iproduct!(usize::from(is_flat)..3, [1, -1])
                .map(|(axis, step)| [0, 1, 2].map(|own| step * i32::from(own == axis)))
                .collect(),
            Lattice::Triangles => {
                let down = if cell[1].rem_euclid(3) == 2 { 1 } else { -1 };
                vec![[0, 2 * down, 0], [0, -down, -1], [0, -down, 1]]
            }
            Lattice::Hexagons => iproduct!([[0, 2], [1, 1], [1, -1]], [1, -1])
                .map(|([y, x], sign)| [0, sign * y, sign * x])
                .collect(),
        }
    }

    /// The 48 turns of a cube, the 8 of a square or the 12 of a hexagon.
    pub fn turns(self, is_flat: bool) -> Vec<Turn> {
        let [along_y, along_x] = match self {
            Lattice::Squares => return Turn::of_cube(is_flat),
            Lattice::Triangles => [3, 1],
            Lattice::Hexagons => [1, 3],
        };
        // Twice the cosine of each sixth of a circle, and the sign of its sine.
        let sixths = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]];
        let turn = |([cosine, sine], mirror): ([i32; 2], i32)| {
            Turn::halving([
                [2, 0, 0],
                [0, cosine, mirror * sine * along_y],
                [0, -sine * along_x, mirror * cosine],
            ])
        };
        iproduct!(sixths, [1, -1]).map(turn).collect_vec()
    }

    /// The corners of the cell at `row` and `column` in a picture.
    pub fn corners(self, row: usize, column: usize) -> Vec<[f64; 2]> {
        let (height, [down, across]) = (0.75_f64.sqrt(), [row as f64, column as f64]);
        if self == Lattice::Triangles {
            let [tip, base] = if (row + column) & 1 == 0 {
                [down, down + 1.0]
            } else {
                [down + 1.0, down]
            };
            let corners = [[across, base], [across + 1.0, tip], [across + 2.0, base]];
            return corners.map(|[x, y]| [0.75 * x, 1.5 * height * y]).into();
        }
        let corners = [
            [1.0, 0.0],
            [2.0, 1.0],
            [2.0, 3.0],
            [1.0, 4.0],
            [0.0, 3.0],
            [0.0, 1.0],
        ];
        let left = across + (row & 1) as f64 / 2.0;
        corners
            .map(|[x, y]| [left + x / 2.0, height * (down + y / 3.0)])
            .into()
    }
}
