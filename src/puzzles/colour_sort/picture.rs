//! The tubes, with their items moving through the solution.

use std::num::NonZero;

use itertools::Itertools;

use super::Move;
use super::editor::MOST_CAPACITY;
use super::position::Position;
use super::text::Looks;
use crate::show::words::counted;
use crate::show::{Colour, Picture, Shape};

type Point = [f64; 2];

const GLASS: Colour = Colour::rgb(0xf0, 0xf3, 0xf7);
const RIM: Colour = Colour::rgb(0xb4, 0xbc, 0xc8);
/// An item is one unit high.
const LETTER_HEIGHT: f64 = 0.42;
const PAUSE_SECONDS: f64 = 1.0;
const MOVE_SECONDS: f64 = 0.9;

/// In how many rows so many tubes stand on a narrow screen, unless that is `given`.
pub(super) fn rows(tubes: usize, given: Option<NonZero<usize>>) -> usize {
    given.map_or(tubes.div_ceil((tubes.isqrt() + 4).max(5)), |own| {
        own.get().min(tubes)
    })
}

/// Where the tubes stand.
struct Layout {
    per_row: usize,
    width: f64,
    slots: usize,
}

impl Layout {
    const GAP: f64 = 0.7;

    fn of(position: &Position, rows: usize) -> Self {
        let (count, items) = (
            position.tubes.len(),
            position.tubes.iter().map(Vec::len).sum::<usize>(),
        );
        Layout {
            per_row: count.div_ceil(rows),
            width: (0.62 * LETTER_HEIGHT * Looks::of(position).widest() as f64 + 0.4).max(1.3),
            slots: position
                .sizes
                .iter()
                .fold(1, |most, &size| size.min(items.max(8)).max(most)),
        }
    }

    fn size(&self, tubes: usize) -> [f64; 2] {
        [
            self.per_row as f64 * (self.width + Self::GAP),
            tubes.div_ceil(self.per_row) as f64 * self.row_height(),
        ]
    }

    fn row_height(&self) -> f64 {
        self.slots as f64 + 2.6
    }

    /// The top left corner of the item at `level` of a tube; `slots` is just above its mouth.
    fn place(&self, tube: usize, level: usize) -> Point {
        let (row, column) = (tube / self.per_row, tube % self.per_row);
        let lift = if level == self.slots { 0.0 } else { 0.35 };
        [
            column as f64 * (self.width + Self::GAP) + Self::GAP / 2.0,
            row as f64 * self.row_height() + (self.slots - level) as f64 + lift,
        ]
    }
}

/// An item's colour, and the corners that it passes, each with its time.
type Flight = (usize, Vec<(f64, Point)>);

/// Items leave one after another, so that one unit of room above the tubes is enough.
fn flights(position: &Position, moves: &[Move], layout: &Layout, pause: f64) -> Vec<Flight> {
    let (mut flights, mut tubes) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (tube, items) in position.tubes.iter().enumerate() {
        tubes.push((flights.len()..).take(items.len()).collect());
        let start = |(level, &colour)| (colour, vec![(0.0, layout.place(tube, level))]);
        flights.extend(items.iter().enumerate().map(start));
    }
    for (index, step) in moves.iter().enumerate() {
        for nth in 0..step.count {
            let Some(item) = tubes[step.from].pop() else {
                break;
            };
            let way = [
                (0.0, step.from, tubes[step.from].len()),
                (0.18, step.from, layout.slots),
                (0.45, step.to, layout.slots),
                (0.63, step.to, tubes[step.to].len()),
            ];
            let begin = index as f64 + 0.35 * nth as f64 / step.count as f64;
            flights[item].1.extend(way.map(|(share, tube, level)| {
                let time = pause + (begin + share) * MOVE_SECONDS;
                (time, layout.place(tube, level))
            }));
            tubes[step.to].push(item);
        }
    }
    flights
}

/// The tubes with the items of `flights`, and `below` them so much room. Where the items cannot move, they
/// are at their starts or else `are_at_ends`.
fn tubes(
    position: &Position,
    layout: &Layout,
    flights: Vec<Flight>,
    below: f64,
    are_at_ends: bool,
) -> Picture {
    let (looks, count) = (Looks::of(position), position.tubes.len());
    let width = layout.width;
    let [page_width, foot] = layout.size(count);
    let mut picture = Picture::new(page_width, foot + below);
    for tube in 0..count {
        let own = position.sizes[tube].clamp(1, layout.slots);
        let ([x, y], slots) = (layout.place(tube, own - 1), own as f64);
        let glass = Shape::rectangle([x - 0.12, y - 0.3], [width + 0.24, slots + 0.38], 0.3);
        picture.add(glass.fill(GLASS).stroke(RIM, 0.05));
        let below = [x + width / 2.0, y + slots + 0.55];
        picture.add(Shape::label(below, LETTER_HEIGHT, tube + 1));
    }
    for (colour, flight) in flights {
        let ([x, y], fill) = (
            flight[if are_at_ends { flight.len() - 1 } else { 0 }].1,
            looks.colours[colour],
        );
        let block = Shape::rectangle([x, y], [width, 0.95], 0.2)
            .fill(fill)
            .stroke(RIM, 0.02);
        let label = Shape::label(
            [x + width / 2.0, y + 0.48],
            LETTER_HEIGHT,
            &looks.labels[colour],
        );
        for shape in [block, label.fill(fill.contrasting())] {
            let track = flight
                .iter()
                .map(|&(time, to)| (time, [to[0] - x, to[1] - y]));
            picture.add(if flight.len() > 1 {
                shape.moving(track)
            } else {
                shape
            });
        }
    }
    picture
}

/// The tubes with a spot for each place in them.
pub(super) fn edited(position: &Position) -> Picture {
    let mut layout = Layout::of(position, rows(position.tubes.len(), position.rows));
    // The tubes keep their width whichever of the usual colours are in them.
    (layout.slots, layout.width) = (
        position.sizes.iter().copied().fold(1, usize::max),
        layout.width.max(2.0),
    );
    let mut picture = tubes(
        position,
        &layout,
        flights(position, &[], &layout, 0.0),
        0.0,
        false,
    );
    for (tube, items) in position.tubes.iter().enumerate() {
        for level in 0..position.sizes[tube] {
            let ([x, y], colour) = (
                layout.place(tube, level),
                items.get(level).map_or("free", |&own| &position.names[own]),
            );
            let name = format!("tube {}, place {}: {colour}", tube + 1, level + 1);
            picture.add(Shape::spot(
                [x - 0.06, y - 0.025],
                [layout.width + 0.12, 1.0],
                tube * MOST_CAPACITY + level,
                name,
            ));
        }
    }
    picture
}

/// The tubes of a game. The top item of one that is `lifted` is above its mouth, and else the items
/// of the `last` move are poured.
pub(super) fn game(position: &Position, lifted: Option<usize>, last: Option<&Move>) -> Picture {
    let layout = Layout::of(position, rows(position.tubes.len(), position.rows));
    let (mut before, last) = (position.clone(), last.filter(|_| lifted.is_none()));
    if let Some(step) = last {
        let left = before.tubes[step.to].len() - step.count;
        let poured = before.tubes[step.to].split_off(left);
        before.tubes[step.from].extend(poured);
    }
    let mut items = flights(&before, &Vec::from_iter(last.cloned()), &layout, 0.0);
    if let Some(tube) = lifted {
        let top = position.tubes[..=tube].iter().map(Vec::len).sum::<usize>() - 1;
        items[top].1 = vec![(0.0, layout.place(tube, layout.slots))];
    }
    let mut picture = tubes(position, &layout, items, 0.0, true);
    for (tube, items) in position.tubes.iter().enumerate() {
        let [x, y] = layout.place(tube, layout.slots);
        let names = items
            .iter()
            .map(|&colour| &position.names[colour][..])
            .pad_using(1, |_| "empty");
        let name = format!("tube {}, from the bottom: {}", tube + 1, names.format(", "));
        picture.add(Shape::spot(
            [x - 0.3, y - 0.1],
            [layout.width + 0.6, layout.row_height() - 0.1],
            tube,
            name,
        ));
    }
    picture
}

pub(super) fn animated(position: &Position, moves: &[Move]) -> Picture {
    let count = position.tubes.len();
    let wide = NonZero::new(count.div_ceil((2 * count.isqrt()).max(14)));
    let layout = Layout::of(position, rows(count, position.rows.or(wide)));
    let mut picture = tubes(
        position,
        &layout,
        flights(position, moves, &layout, PAUSE_SECONDS),
        1.2,
        false,
    );
    let [page_width, foot] = layout.size(position.tubes.len());
    let caption = counted(moves.len(), "move");
    picture.add(Shape::label(
        [page_width / 2.0, foot + 0.8],
        LETTER_HEIGHT,
        caption,
    ));
    if !moves.is_empty() {
        let (left, length) = ([Layout::GAP, foot + 0.2], page_width - 2.0 * Layout::GAP);
        picture.add(Shape::line([left, [left[0] + length, left[1]]]).stroke(RIM, 0.06));
        let end = PAUSE_SECONDS + moves.len() as f64 * MOVE_SECONDS;
        let track = [
            (0.0, [0.0; 2]),
            (PAUSE_SECONDS, [0.0; 2]),
            (end, [length, 0.0]),
        ];
        picture.add(Shape::circle(left, 0.14).fill(Colour::INK).moving(track));
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::super::{ColourSort, Rule};
    use super::*;

    #[test]
    fn poured_items_come_to_rest_in_their_target_the_top_one_first() {
        let position = Position::of(&ColourSort::lettered("ABB -", 3, Rule::Pour));
        let layout = Layout {
            per_row: 2,
            width: 1.0,
            slots: 3,
        };
        let step = Move {
            from: 0,
            to: 1,
            colour: "B".into(),
            count: 2,
        };
        let flights = flights(&position, &[step], &layout, PAUSE_SECONDS);
        let ends = Vec::from_iter(flights.iter().map(|flight| flight.1.last().unwrap().1));
        assert_eq!(
            ends,
            [(0, 0), (1, 1), (1, 0)].map(|(t, l)| layout.place(t, l))
        );
        assert!(flights.iter().all(|f| f.1.is_sorted_by(|a, b| a.0 < b.0)));
    }
}
