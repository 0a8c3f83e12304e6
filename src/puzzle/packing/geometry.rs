//! Turning shapes, and finding where they fit on a board.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

/// `[layer, row, column]`. A flat board is one layer.
pub(super) type Cell = [i32; 3];
/// The ways that a piece can lie, each as its cells in reading order, counted from the first.
pub(super) type Poses = BTreeSet<Vec<Cell>>;

/// The cells of `pose` with its first on `origin`.
pub(super) fn at(pose: &[Cell], origin: Cell) -> impl Iterator<Item = Cell> {
    pose.iter().map(move |&cell| sum(cell, origin))
}

fn sum(a: Cell, b: Cell) -> Cell {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

fn negative(cell: Cell) -> Cell {
    cell.map(|at| -at)
}

/// The least corner of the box around some cells, and its sides.
fn bounds(cells: impl Iterator<Item = Cell> + Clone) -> (Cell, [u32; 3]) {
    let spans = [0, 1, 2].map(|axis| {
        cells
            .clone()
            .map(|cell| cell[axis])
            .minmax()
            .into_option()
            .unwrap_or_default()
    });
    (
        spans.map(|(least, _)| least),
        spans.map(|(least, most)| most.abs_diff(least) + 1),
    )
}

/// A rotation or reflection: each axis takes the place of another, perhaps reversed.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    axes: [usize; 3],
    signs: [i32; 3],
}

impl Turn {
    /// The 48 of a cube, or the 8 that leave the layers alone.
    pub fn all(is_flat: bool) -> impl Iterator<Item = Turn> {
        let orders = [
            [0, 1, 2],
            [0, 2, 1],
            [1, 0, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 1, 0],
        ];
        let turns = iproduct!(orders, [1, -1], [1, -1], [1, -1]).map(|(axes, a, b, c)| Turn {
            axes,
            signs: [a, b, c],
        });
        turns.filter(move |turn| !is_flat || (turn.axes[0], turn.signs[0]) == (0, 1))
    }

    pub fn is_identity(self) -> bool {
        self.axes == [0, 1, 2] && self.signs == [1; 3]
    }

    pub fn is_rotation(self) -> bool {
        let is_cyclic = (self.axes[0] + 1) % 3 == self.axes[1];
        is_cyclic == (self.signs.iter().product::<i32>() == 1)
    }

    fn apply(self, cell: Cell) -> Cell {
        [0, 1, 2].map(|axis| self.signs[axis] * cell[self.axes[axis]])
    }

    pub fn pose(self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let turned = cells
            .map(|cell| self.apply(cell))
            .sorted_unstable()
            .collect_vec();
        at(&turned, negative(turned[0])).collect()
    }
}

pub(super) struct Board {
    /// Line by line along the shortest side, which keeps the frontier of a sweep short.
    pub cells: Vec<Cell>,
    inside: FxHashSet<Cell>,
    corner: Cell,
    sides: [u32; 3],
}

impl Board {
    pub fn new(cells: impl Iterator<Item = Cell> + Clone) -> Self {
        let (corner, sides) = bounds(cells.clone());
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| std::cmp::Reverse(sides[axis]));
        let cells = cells
            .sorted_by_key(|cell| axes.map(|axis| cell[axis]))
            .collect_vec();
        Board {
            inside: cells.iter().copied().collect(),
            cells,
            corner,
            sides,
        }
    }

    /// The cells on which `pose` can have its first.
    pub fn origins(&self, pose: &[Cell]) -> impl Iterator<Item = Cell> {
        let (corner, sides) = bounds(pose.iter().copied());
        let is_within = move |origin: Cell| {
            (0..3).all(|axis| {
                let offset = origin[axis] + corner[axis] - self.corner[axis];
                offset >= 0 && offset as u32 + sides[axis] <= self.sides[axis]
            })
        };
        let fits = move |&origin: &Cell| {
            is_within(origin) && at(pose, origin).all(|cell| self.inside.contains(&cell))
        };
        self.cells.iter().copied().filter(fits)
    }

    /// At least the items of all the options of `pose`, which also bounds the work to find them.
    pub fn most_entries(&self, pose: &[Cell]) -> u64 {
        let (_, sides) = bounds(pose.iter().copied());
        let places: u64 = (0..3)
            .map(|axis| u64::from((self.sides[axis] + 1).saturating_sub(sides[axis])))
            .product();
        places.min(self.cells.len() as u64) * (pose.len() as u64 + 1)
    }

    /// Where `turn` takes each cell, if it takes the board onto itself.
    pub fn symmetry(&self, turn: Turn) -> Option<impl Fn(Cell) -> Cell> {
        let far_corner = sum(self.corner, self.sides.map(|side| side as i32 - 1));
        let (corner, _) = bounds(
            [self.corner, far_corner]
                .into_iter()
                .map(|cell| turn.apply(cell)),
        );
        let shift = sum(self.corner, negative(corner));
        let moved = move |cell: Cell| sum(turn.apply(cell), shift);
        self.cells
            .iter()
            .all(|&cell| self.inside.contains(&moved(cell)))
            .then_some(moved)
    }
}
