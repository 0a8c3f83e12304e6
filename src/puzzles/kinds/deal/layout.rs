//! The chance in a deal: a random number for each cell, and the parts that the grid is cut into.

use itertools::{Itertools, iproduct};

use crate::puzzle::Dealer;
use crate::puzzles::kinds::file::PartShape;
use crate::puzzles::kinds::{Board, Place};

const NUMBERS: usize = 1 << 30;
/// The eight places round one, in order.
const RING: [[isize; 2]; 8] = [
    [-1, -1],
    [-1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
    [1, 0],
    [1, -1],
    [0, -1],
];

#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub shape: PartShape,
    pub most_cells: usize,
    pub count: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Layout {
    size: [usize; 2],
    cut: Option<Cut>,
    /// By the number of each cell, in reading order.
    pub random: Vec<i64>,
    pub parts: Vec<Vec<usize>>,
    /// The rows and columns of the faces between the places that a loop joins, and those that it goes round.
    faces: [usize; 2],
    inside: Vec<bool>,
}

fn moved([row, col]: Place, [down, right]: [isize; 2], size: [usize; 2]) -> Option<usize> {
    let (row, col) = (
        row.checked_add_signed(down)?,
        col.checked_add_signed(right)?,
    );
    (row < size[0] && col < size[1]).then_some(row * size[1] + col)
}

impl Layout {
    pub fn new(
        size: [usize; 2],
        lattice: [usize; 2],
        cut: Option<Cut>,
        random: &mut Dealer<'_, Board>,
    ) -> Self {
        let (cells, faces) = (size[0] * size[1], lattice.map(|side| side - 1));
        let numbers = (0..cells).map(|_| random.below(NUMBERS) as i64).collect();
        let mut layout = Layout {
            size,
            cut,
            random: numbers,
            parts: Vec::new(),
            faces,
            inside: vec![false; faces[0] * faces[1]],
        };
        match cut.map(|own| own.shape) {
            Some(PartShape::Loop) if !layout.inside.is_empty() => {
                layout.inside[random.below(faces[0] * faces[1])] = true;
                (0..100 * cells)
                    .for_each(|_| layout.bend(random.below(faces[0] * faces[1]), false, random));
            }
            Some(PartShape::Tour) => layout.tour(random),
            None | Some(PartShape::Loop) => {}
            Some(_) => layout.cut_up(vec![true; cells], random),
        }
        layout
    }

    pub fn place(&self, cell: usize) -> Place {
        [cell / self.size[1], cell % self.size[1]]
    }

    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        RING.into_iter()
            .skip(1)
            .step_by(2)
            .filter_map(move |step| moved(self.place(cell), step, self.size))
    }

    /// Whether the loop takes the line from a place to the next on its right or below it.
    pub fn has_line(&self, [a, b]: [Place; 2]) -> bool {
        let is_inside = |step| moved(a, step, self.faces).is_some_and(|own| self.inside[own]);
        is_inside([0, 0]) != is_inside(if a[0] == b[0] { [-1, 0] } else { [0, -1] })
    }

    /// Lets the loop go round a face or no longer, if it then stays one loop that never touches itself.
    /// It mostly does so where that makes it longer.
    fn bend(&mut self, face: usize, may_shrink: bool, random: &mut Dealer<'_, Board>) {
        let ring = RING.map(|step| {
            moved(
                [face / self.faces[1], face % self.faces[1]],
                step,
                self.faces,
            )
            .is_some_and(|own| self.inside[own])
        });
        let changes = ring
            .iter()
            .circular_tuple_windows()
            .filter(|(a, b)| a != b)
            .count();
        let touching = ring.iter().skip(1).step_by(2).filter(|&&own| own).count();
        let has_room = || {
            self.inside.iter().filter(|&&own| own).count()
                < self.cut.map_or(0, |own| own.most_cells)
        };
        if changes == 2
            && (1..4).contains(&touching)
            && (may_shrink
                || !self.inside[face]
                    && (touching == 1 || touching == 2 && random.below(40) == 0)
                    && has_room())
        {
            self.inside[face] ^= true;
        }
    }

    /// A way of a king through every cell: from row after row, an end keeps biting back into the way.
    fn tour(&mut self, random: &mut Dealer<'_, Board>) {
        let [rows, cols] = self.size;
        let mut way = iproduct!(0..rows, 0..cols)
            .map(|(row, col)| row * cols + if row % 2 == 0 { col } else { cols - 1 - col })
            .collect_vec();
        for _ in 0..50 * way.len() {
            if random.below(2) == 0 {
                way.reverse();
            }
            let bitten = moved(self.place(way[0]), RING[random.below(8)], self.size);
            let at = way.iter().position(|&own| Some(own) == bitten).unwrap_or(0);
            way[..at].reverse();
        }
        self.parts = vec![way];
    }

    /// Cuts the cells that are free into new parts.
    fn cut_up(&mut self, mut is_free: Vec<bool>, random: &mut Dealer<'_, Board>) {
        let Some(Cut {
            shape,
            most_cells,
            count,
        }) = self.cut
        else {
            return;
        };
        let mut starts = is_free.iter().positions(|&own| own).collect_vec();
        if shape != PartShape::Rectangles {
            random.shuffle(&mut starts);
        }
        if let Some(count) = count.filter(|_| shape == PartShape::Blobs) {
            self.parts = starts
                .iter()
                .take(count.max(1))
                .map(|&own| vec![own])
                .collect();
            self.parts.iter().for_each(|part| is_free[part[0]] = false);
            // They take turns, as a scrap of a region seldom has room for what its rule asks.
            while is_free.contains(&true) {
                for part in 0..self.parts.len() {
                    let next = self.parts[part].iter().flat_map(|&own| self.beside(own));
                    let next = next.filter(|&own| is_free[own]).collect_vec();
                    if !next.is_empty() {
                        is_free[*self.parts[part].push_mut(next[random.below(next.len())])] = false;
                    }
                }
            }
            return;
        }
        for start in starts {
            if is_free[start] {
                let wanted = most_cells.max(1)
                    - random
                        .below(most_cells.div_ceil(2) + 1)
                        .min(most_cells.saturating_sub(2));
                let part = if shape == PartShape::Rectangles {
                    self.rectangle(start, &is_free, random)
                } else {
                    self.grown(start, wanted, &is_free, random)
                };
                part.iter().for_each(|&own| is_free[own] = false);
                self.parts.push(part);
            }
        }
    }

    fn rectangle(
        &self,
        corner: usize,
        is_free: &[bool],
        random: &mut Dealer<'_, Board>,
    ) -> Vec<usize> {
        let most = self.cut.map_or(1, |own| own.most_cells.clamp(1, 64));
        let cells = |(high, wide): (usize, usize)| {
            let cells = iproduct!(0..high as isize, 0..wide as isize).map(|step| {
                moved(self.place(corner), step.into(), self.size).filter(|&own| is_free[own])
            });
            cells.collect::<Option<Vec<_>>>()
        };
        let mut fitting = iproduct!(1..=most, 1..=most)
            .filter(|own| (2..=most).contains(&(own.0 * own.1)))
            .filter_map(cells)
            .collect_vec();
        if fitting.is_empty() {
            vec![corner]
        } else {
            fitting.swap_remove(random.below(fitting.len()))
        }
    }

    /// A blob, or a path that never runs beside itself.
    fn grown(
        &self,
        start: usize,
        wanted: usize,
        is_free: &[bool],
        random: &mut Dealer<'_, Board>,
    ) -> Vec<usize> {
        let (mut part, is_path, mut has_turned) = (
            vec![start],
            self.cut.is_some_and(|own| own.shape == PartShape::Paths),
            false,
        );
        while part.len() < wanted {
            let ends = if is_path {
                &part[part.len() - 1..]
            } else {
                &part[..]
            };
            let fits = |&own: &usize| {
                is_free[own]
                    && !part.contains(&own)
                    && (!is_path
                        || self.beside(own).filter(|next| part.contains(next)).count() == 1)
            };
            let mut next = ends
                .iter()
                .flat_map(|&own| self.beside(own))
                .filter(fits)
                .collect_vec();
            random.shuffle(&mut next);
            // Hugging what is taken leaves fewer scraps.
            let room = |&own: &usize| {
                self.beside(own).filter(|&next| is_free[next]).count() * usize::from(is_path)
            };
            match next.into_iter().min_by_key(room) {
                Some(cell) => part.push(cell),
                None if is_path && !std::mem::replace(&mut has_turned, true) => part.reverse(),
                None => break,
            }
        }
        part
    }

    /// Draws the chance afresh near a cell, and returns the cells that this bears on.
    pub fn stir(&mut self, cell: usize, random: &mut Dealer<'_, Board>) -> Vec<usize> {
        let steps = (0..1 + random.below(4))
            .map(|_| RING[random.below(8)])
            .collect_vec();
        let near = steps
            .into_iter()
            .filter_map(|step| moved(self.place(cell), step, self.size))
            .chain([cell])
            .collect_vec();
        near.iter()
            .for_each(|&own| self.random[own] = random.below(NUMBERS) as i64);
        match self.cut {
            Some(Cut {
                shape: PartShape::Loop,
                ..
            }) => {
                let faces = near.iter().filter_map(|&own| {
                    moved(self.place(own), [0, 0], self.faces).or(moved(
                        self.place(own),
                        [-1, -1],
                        self.faces,
                    ))
                });
                faces
                    .collect_vec()
                    .into_iter()
                    .for_each(|face| self.bend(face, true, random));
            }
            Some(
                Cut {
                    shape: PartShape::Tour,
                    ..
                }
                | Cut { count: Some(_), .. },
            )
            | None => {}
            Some(_) => {
                let freed = self
                    .parts
                    .extract_if(.., |part| part.iter().any(|own| near.contains(own)))
                    .flatten()
                    .collect_vec();
                self.cut_up(
                    (0..self.random.len())
                        .map(|own| freed.contains(&own))
                        .collect(),
                    random,
                );
                return freed;
            }
        }
        near
    }
}
