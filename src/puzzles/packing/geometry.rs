//! Turning shapes, and finding where they fit on a board.

use std::array::from_fn;
use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::lattice::Lattice;
use crate::control::Control;
use crate::error::Stop;

/// The centre of a cell, by layer, downwards and across. A flat board is one layer.
pub(super) type Cell = [i32; 3];
/// The ways that a piece can lie, each as its cells in reading order, slid to where the first is nearest to zero.
pub(super) type Poses = BTreeSet<Vec<Cell>>;

/// The cells of `pose`, slid by `origin`.
pub(super) fn at(pose: &[Cell], origin: Cell) -> impl Iterator<Item = Cell> {
    pose.iter().map(move |&cell| sum(cell, origin))
}

pub(super) fn sum(a: Cell, b: Cell) -> Cell {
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

/// A rotation or reflection, as twice its matrix.
#[derive(Clone, Copy)]
pub(super) struct Turn([[i32; 3]; 3]);

impl Turn {
    pub fn halving(doubled: [[i32; 3]; 3]) -> Self {
        Turn(doubled)
    }

    /// The 48 of a cube, or the 8 that leave the layers alone.
    pub fn of_cube(is_flat: bool) -> Vec<Turn> {
        let turns =
            iproduct!((0..3).permutations(3), [2, -2], [2, -2], [2, -2]).map(|(axes, a, b, c)| {
                Turn(from_fn(|row| {
                    from_fn(|column| [a, b, c][row] * i32::from(axes[row] == column))
                }))
            });
        turns.filter(|turn| !is_flat || turn.0[0][0] == 2).collect()
    }

    pub fn is_identity(self) -> bool {
        self.0 == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    }

    pub fn is_rotation(self) -> bool {
        let [a, b, c] = self.0;
        let term = |at: usize| {
            let (next, last) = ((at + 1) % 3, (at + 2) % 3);
            a[at] * (b[next] * c[last] - b[last] * c[next])
        };
        term(0) + term(1) + term(2) > 0
    }

    fn apply(self, cell: Cell) -> Cell {
        self.0
            .map(|[a, b, c]| (a * cell[0] + b * cell[1] + c * cell[2]) / 2)
    }

    pub fn pose(self, lattice: Lattice, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let turned = cells
            .map(|cell| self.apply(cell))
            .sorted_unstable()
            .collect_vec();
        let within_row = turned[0][1].rem_euclid(lattice.row_height());
        at(
            &turned,
            sum([0, within_row, within_row], negative(turned[0])),
        )
        .collect()
    }
}

pub(super) struct Board {
    /// Line by line along the shortest side, which keeps the frontier of dynamic programming short.
    pub cells: Vec<Cell>,
    /// For each place of the box around the board.
    inside: Vec<bool>,
    corner: Cell,
    sides: [u32; 3],
    row_height: i32,
}

impl Board {
    pub fn new(
        lattice: Lattice,
        cells: impl Iterator<Item = Cell> + Clone,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (corner, sides) = bounds(cells.clone());
        let inside = control.filled(false, sides.iter().product::<u32>() as usize)?;
        let mut board = Board {
            cells: Vec::new(),
            inside,
            corner,
            sides,
            row_height: lattice.row_height(),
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

    /// The slides that put `pose` on the board.
    pub fn origins(&self, pose: &[Cell]) -> impl Iterator<Item = Cell> {
        let (corner, sides) = bounds(pose.iter().copied());
        let is_within = move |origin: Cell| {
            (0..3).all(|axis| {
                let offset = origin[axis] + corner[axis] - self.corner[axis];
                offset >= 0 && offset as u32 + sides[axis] <= self.sides[axis]
            })
        };
        let fits = move |&origin: &Cell| {
            origin[1] % self.row_height == 0
                && is_within(origin)
                && at(pose, origin).all(|cell| self.has(cell))
        };
        let slides = self.cells.iter().map(|&cell| sum(cell, negative(pose[0])));
        slides.filter(fits)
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
        let (corner, _) = bounds(self.cells.iter().map(|&cell| turn.apply(cell)));
        let shift = sum(self.corner, negative(corner));
        let moved = move |cell: Cell| sum(turn.apply(cell), shift);
        let is_kept =
            shift[1] % self.row_height == 0 && self.cells.iter().all(|&cell| self.has(moved(cell)));
        is_kept.then_some(moved)
    }
}
