//! Turning shapes, and finding where they fit on a board.

use std::array::from_fn;
use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use crate::control::Control;
use crate::error::Stop;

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

/// The least corner of the box around one or more cells, and its sides.
pub(super) fn bounds(cells: impl Iterator<Item = Cell>) -> (Cell, [u32; 3]) {
    let (least, most) = cells.fold(([i32::MAX; 3], [i32::MIN; 3]), |(least, most), cell| {
        (
            from_fn(|axis| least[axis].min(cell[axis])),
            from_fn(|axis| most[axis].max(cell[axis])),
        )
    });
    (least, from_fn(|axis| most[axis].abs_diff(least[axis]) + 1))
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
    /// Line by line along the shortest side, which keeps the frontier of dynamic programming short.
    pub cells: Vec<Cell>,
    /// For each place of the box around the board.
    inside: Vec<bool>,
    corner: Cell,
    sides: [u32; 3],
}

impl Board {
    pub fn new(cells: impl Iterator<Item = Cell> + Clone, control: &Control) -> Result<Self, Stop> {
        let (corner, sides) = bounds(cells.clone());
        let inside = control.filled(false, sides.iter().product::<u32>() as usize)?;
        let mut board = Board {
            cells: Vec::new(),
            inside,
            corner,
            sides,
        };
        let mut ticker = control.ticker();
        for cell in cells {
            ticker.tick()?;
            let place = board.place(cell).expect("the box holds every cell");
            board.inside[place] = true;
        }
        let mut axes = [0, 1, 2];
        axes.sort_by_cached_key(|&axis| std::cmp::Reverse(sides[axis]));
        let [outer, middle, inner] = axes.map(|axis| 0..sides[axis] as i32);
        for offsets in iproduct!(outer, middle, inner).map(<[i32; 3]>::from) {
            ticker.tick()?;
            let mut cell = corner;
            (0..3).for_each(|rank| cell[axes[rank]] += offsets[rank]);
            if board.has(cell) {
                board.cells.push(cell);
            }
        }
        Ok(board)
    }

    fn place(&self, cell: Cell) -> Option<usize> {
        (0..3).try_fold(0, |place, axis| {
            let (offset, side) = (
                u32::try_from(cell[axis] - self.corner[axis]).ok()?,
                self.sides[axis],
            );
            (offset < side).then(|| place * side as usize + offset as usize)
        })
    }

    fn has(&self, cell: Cell) -> bool {
        self.place(cell).is_some_and(|place| self.inside[place])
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
        let fits =
            move |&origin: &Cell| is_within(origin) && at(pose, origin).all(|cell| self.has(cell));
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
            .all(|&cell| self.has(moved(cell)))
            .then_some(moved)
    }
}
