//! The houses of a grid: the groups of cells that have each digit once.

use itertools::Itertools;

use super::Sudoku;

/// The kinds of house.
pub(super) const ROW: usize = 0;
pub(super) const COLUMN: usize = 1;
pub(super) const BOX: usize = 2;
pub(super) const DIAGONAL: usize = 3;

/// A kind, and a number among those of that kind.
pub(super) type House = [usize; 2];

#[derive(Clone)]
pub(super) struct Houses {
    pub side: usize,
    pub box_size: [usize; 2],
    /// The region of each cell, where those take the place of boxes.
    regions: Option<Vec<usize>>,
    has_diagonals: bool,
}

impl Houses {
    pub fn of(puzzle: &Sudoku) -> Self {
        let numbered = |rows: &Vec<String>| {
            let letters = || rows.iter().flat_map(|row| row.chars());
            let names = letters().unique().collect_vec();
            letters()
                .filter_map(|letter| names.iter().position(|&name| name == letter))
                .collect()
        };
        let side = puzzle.side();
        Houses {
            side,
            box_size: puzzle.box_size(side),
            regions: puzzle.regions.as_ref().map(numbered),
            has_diagonals: puzzle.diagonals,
        }
    }

    /// Whether it has square boxes and no more.
    pub fn is_classic(&self) -> bool {
        self.regions.is_none() && !self.has_diagonals && self.box_size[0] == self.box_size[1]
    }

    /// How many there are of each kind. A box that is a whole row or column adds nothing.
    pub fn counts(&self) -> [usize; 4] {
        let has_boxes = self.regions.is_some() || !self.box_size.contains(&1);
        [
            self.side,
            self.side,
            self.side * usize::from(has_boxes),
            2 * usize::from(self.has_diagonals),
        ]
    }

    pub fn all(&self) -> impl Iterator<Item = House> + Clone + use<> {
        self.counts()
            .into_iter()
            .enumerate()
            .flat_map(|(kind, count)| (0..count).map(move |number| [kind, number]))
    }

    /// The box or region of a cell.
    pub fn region(&self, cell: usize) -> usize {
        let [high, wide] = self.box_size;
        match &self.regions {
            Some(regions) => regions[cell],
            None => cell / self.side / high * high + cell % self.side / wide,
        }
    }

    /// The houses that a cell is in.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = House> + Clone + use<> {
        let (row, column, counts) = (cell / self.side, cell % self.side, self.counts());
        let diagonals = [row == column, row + column + 1 == self.side]
            .into_iter()
            .positions(|is_on| is_on);
        let lines = [[ROW, row], [COLUMN, column], [BOX, self.region(cell)]];
        let all = lines
            .into_iter()
            .chain(diagonals.map(|number| [DIAGONAL, number]));
        all.filter(move |&[kind, _]| counts[kind] > 0)
    }

    pub fn cells(&self, house: House) -> impl Iterator<Item = usize> + Clone {
        (0..self.side * self.side).filter(move |&cell| self.around(cell).contains(&house))
    }

    /// As in "row 3".
    pub fn name(&self, [kind, number]: House) -> String {
        match (kind, &self.regions) {
            (DIAGONAL, _) => ["the falling diagonal", "the rising diagonal"][number].into(),
            (BOX, Some(_)) => format!("region {}", number + 1),
            _ => format!("{} {}", ["row", "column", "box"][kind], number + 1),
        }
    }

    /// Two equal `clues` in a house, in words.
    pub fn clash(&self, clues: &[u8], mark: impl Fn(u8) -> char) -> Option<String> {
        let given = clues.iter().enumerate().filter(|&(_, &digit)| digit > 0);
        let mut repeats = given
            .flat_map(|(cell, &digit)| self.around(cell).map(move |house| (house, digit)))
            .duplicates();
        repeats.next().map(|(house, digit)| {
            format!("{} has the clue {} twice", self.name(house), mark(digit))
        })
    }
}
