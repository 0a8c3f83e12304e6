//! A board as text. Its cells stand at the odd places of a lattice, with lines and borders between them.

use itertools::{Itertools, iproduct};

use super::{FOCUS, Look, Place, Spots, View, WALL, WRITTEN, tint};
use crate::puzzles::common::lines::joint;
use crate::puzzles::kinds::rules::name_of;
use crate::show::words::{centred, escaped};
use crate::show::{Style, Text};

struct Lattice {
    slots: Vec<Vec<(String, Style)>>,
    /// Whether a line or a border goes through each slot.
    is_drawn: Vec<Vec<bool>>,
}

impl View<'_> {
    fn face(&self, place: Place) -> (String, Style) {
        let (mut faces, mut style) = (Vec::new(), Style::default());
        let figures = self.figures(place);
        for own in &figures {
            let is_alone = figures.iter().all(|own| own.label.is_empty());
            let sign = match own.look {
                Look::Wall | Look::Shade if is_alone => "#",
                Look::Paint if own.value == 1 => "#",
                Look::Paint => &self.board.face(own.value),
                Look::Shade => "#",
                Look::Empty if is_alone => "·",
                Look::White => "○",
                Look::Black => "●",
                Look::Lamp => "☼",
                Look::Star => "★",
                Look::Tree => "T",
                Look::Tent => "▲",
                _ => "",
            };
            faces.push(match own.look {
                Look::Down => format!("{}\\", own.label),
                Look::Across if faces.iter().any(|own: &String| own.ends_with('\\')) => {
                    own.label.clone()
                }
                Look::Across => format!("\\{}", own.label),
                Look::Corner if figures.len() > 1 || !self.is_whole => format!("{}:", own.label),
                _ => format!("{sign}{}", own.label),
            });
            style = match own.look {
                Look::Wall | Look::Down | Look::Across | Look::Shade => style.on(WALL),
                Look::Paint => style.on(self.paint(own.value).unwrap_or(WRITTEN)),
                Look::Area | Look::NumberedArea => style.on(tint(own.value)),
                _ if own.is_written => style.colour(WRITTEN),
                _ => style.bold(),
            };
        }
        (escaped(&faces.concat()), style)
    }

    fn lattice(&self, spots: Option<&Spots>) -> Lattice {
        let (board, [rows, cols]) = (self.board, self.board.size);
        let mut slots = vec![vec![(String::new(), Style::default()); 2 * cols + 1]; 2 * rows + 1];
        let mut is_drawn = vec![vec![false; 2 * cols + 1]; 2 * rows + 1];
        let styled = |style: Style, own: usize| {
            let style = self.emphasis[own]
                .filter(|&colour| colour != FOCUS[2])
                .map_or(style, |colour| style.on(colour));
            spots.map_or(style, |spots| style.spot(spots.of(own)))
        };
        for place @ [row, col] in board.places() {
            let ((face, style), own) = (self.face(place), self.variable_at(place));
            let is_marked = own.is_some_and(|own| {
                self.emphasis[own] == Some(FOCUS[0])
                    || spots.is_some_and(|spots| spots.chosen == Some(own))
            });
            let face = if is_marked || self.trail.last() == Some(&place) {
                format!("[{face:1}]")
            } else if self.trail.contains(&place) {
                format!("({face:1})")
            } else {
                face
            };
            slots[2 * row + 1][2 * col + 1] = (face, own.map_or(style, |own| styled(style, own)));
            is_drawn[2 * row + 1][2 * col + 2] =
                col + 1 < cols && self.is_border(place, [row, col + 1]);
            is_drawn[2 * row + 2][2 * col + 1] =
                row + 1 < rows && self.is_border(place, [row + 1, col]);
        }
        if is_drawn.iter().flatten().any(|&own| own) {
            (0..rows).for_each(|row| {
                [0, 2 * cols]
                    .into_iter()
                    .for_each(|col| is_drawn[2 * row + 1][col] = true)
            });
            (0..cols).for_each(|col| {
                [0, 2 * rows]
                    .into_iter()
                    .for_each(|row| is_drawn[row][2 * col + 1] = true)
            });
        }
        for (row, col) in
            iproduct!(0..=2 * rows, 0..=2 * cols).filter(|&(row, col)| is_drawn[row][col])
        {
            slots[row][col].0 = if row % 2 == 0 { "─" } else { "│" }.into();
        }
        // Lines through the middles of cells meet there, and borders at the corners.
        let (shift, mut has_line) = (
            usize::from(!board.has_corners()),
            vec![vec![false; 2 * cols + 1]; 2 * rows + 1],
        );
        for (own, pair) in (self.unrolled.cells..).zip(&self.unrolled.pairs) {
            let ([a, b], value) = (
                pair.map(|end| end.map(|at| 2 * at + shift)),
                self.value(own),
            );
            let mark = match (value, a[0] == b[0]) {
                (Some(0), _) if !self.is_whole => "×".into(),
                (None | Some(0), _) => String::new(),
                (Some(count @ 1..=2), is_across) => {
                    [["│", "║"], ["─", "═"]][usize::from(is_across)][count as usize - 1].into()
                }
                (Some(count), _) => count.to_string(),
            };
            for (row, col) in
                iproduct!(a[0]..=b[0], a[1]..=b[1]).filter(|&own| ![a, b].contains(&own.into()))
            {
                let is_first = row + col == a[0] + a[1] + 1;
                has_line[row][col] |= value > Some(0);
                if value > Some(0) || is_first && (!mark.is_empty() || !is_drawn[row][col]) {
                    let style = Style::default().colour(WRITTEN);
                    slots[row][col] = (
                        mark.clone(),
                        if is_first { styled(style, own) } else { style },
                    );
                } else if is_first {
                    slots[row][col].1 = styled(slots[row][col].1, own);
                }
            }
        }
        for (row, col) in
            iproduct!(0..=2 * rows, 0..=2 * cols).filter(|(row, col)| row % 2 == col % 2)
        {
            let arms = |drawn: &[Vec<bool>]| {
                [
                    [row.wrapping_sub(1), col],
                    [row + 1, col],
                    [row, col.wrapping_sub(1)],
                    [row, col + 1],
                ]
                .map(|[row, col]| drawn.get(row).and_then(|own| own.get(col)) == Some(&true))
            };
            let slot = &mut slots[row][col];
            if row % 2 == shift && arms(&has_line) != [false; 4] && matches!(&slot.0[..], "" | "·")
            {
                *slot = (joint(arms(&has_line)).into(), slot.1.colour(WRITTEN));
            } else if slot.0.is_empty() {
                slot.0 = match (row % 2, arms(&is_drawn)) {
                    (1, _) if board.has_corners() => String::new(),
                    (1, _) => ".".into(),
                    (_, [false, false, false, false]) => {
                        if board.has_corners() { "·" } else { "" }.into()
                    }
                    (_, arms) => joint(arms).into(),
                };
            }
        }
        for (look, cells) in self.groups() {
            if let [a, b] = cells[..]
                && a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1
                && let Some(mark) = between(look, a, b)
            {
                slots[a[0] + b[0] + 1][a[1] + b[1] + 1].0 = mark.into();
            }
        }
        (0..=2 * rows).for_each(|row| {
            (0..=2 * cols)
                .for_each(|col| is_drawn[row][col] |= has_line[row][col] && row % 2 == shift)
        });
        Lattice { slots, is_drawn }
    }

    pub fn text(&self, spots: Option<&Spots>) -> Text {
        let (Lattice { slots, is_drawn }, [rows, cols], mut text) =
            (self.lattice(spots), self.board.size, Text::default());
        let above = ["top", "bottom"]
            .into_iter()
            .flat_map(|side| (0..cols).flat_map(move |col| self.outside(side, col)))
            .map(|own| own.0);
        let widest = slots
            .iter()
            .flatten()
            .map(|own| own.0.clone())
            .chain(above)
            .map(|own| own.chars().count())
            .max()
            .unwrap_or(1);
        let is_plain = self.unrolled.pairs.is_empty()
            && slots
                .iter()
                .step_by(2)
                .flatten()
                .all(|own| own.0.is_empty());
        let width = widest.max(if is_plain && spots.is_none() { 1 } else { 3 });
        let beside = |side: &str, row: usize| {
            self.outside(side, row)
                .into_iter()
                .map(|own| own.0)
                .rev()
                .join(" ")
        };
        let margin = (0..rows)
            .map(|row| beside("left", row).chars().count())
            .max()
            .unwrap_or(0);
        let add_clues = |text: &mut Text, side: &str, rank: usize| {
            let clues = (0..cols).map(|col| {
                centred(
                    self.outside(side, col).get(rank).map_or("", |own| &own.0),
                    width,
                )
            });
            text.push(format_args!("{:margin$} {}\n", "", clues.format(" ")));
        };
        (0..self.depth("top"))
            .rev()
            .for_each(|rank| add_clues(&mut text, "top", rank));
        for (row, own) in slots.iter().enumerate() {
            if row % 2 == 0
                && (is_plain || row % (2 * rows) == 0 && own.iter().all(|own| own.0.is_empty()))
            {
                continue;
            }
            text.push(format_args!(
                "{:>margin$}",
                if row % 2 == 1 {
                    beside("left", row / 2)
                } else {
                    String::new()
                }
            ));
            for (col, (face, style)) in own.iter().enumerate() {
                let arm = |col: usize| {
                    own.get(col)
                        .filter(|own| is_drawn[row][col] && matches!(&own.0[..], "─" | "═"))
                        .map_or(" ", |own| &own.0)
                };
                let spare = width - face.chars().count().min(width);
                let (left, right) = if matches!(&face[..], "─" | "═") {
                    (&face[..], &face[..])
                } else {
                    (arm(col.wrapping_sub(1)), arm(col + 1))
                };
                match col % 2 {
                    0 => text.styled(format_args!("{face:1}"), *style),
                    _ => text.styled(
                        format_args!(
                            "{}{face}{}",
                            left.repeat(spare.div_ceil(2)),
                            right.repeat(spare / 2)
                        ),
                        *style,
                    ),
                }
            }
            text.push(format_args!(
                "{}\n",
                if row % 2 == 1 {
                    beside("right", row / 2)
                } else {
                    String::new()
                }
            ));
        }
        (0..self.depth("bottom")).for_each(|rank| add_clues(&mut text, "bottom", rank));
        for (name, _, groups) in self.fields(super::Form::Groups).filter(|_| !self.is_whole) {
            let groups = groups.entries().iter().map(|own| {
                own.entries()
                    .iter()
                    .filter_map(super::place_of)
                    .map(name_of)
                    .join(" ")
            });
            groups
                .chunks(3)
                .into_iter()
                .for_each(|mut own| text.push(format_args!("{name}: {}\n", own.join(", "))));
        }
        for (at, (spots, value)) in spots
            .iter()
            .flat_map(|spots| spots.all_keys().map(move |own| (spots, own)))
            .enumerate()
        {
            text.push(if at % 16 == 0 { "\n" } else { "" });
            text.styled(
                format_args!(
                    " {} ",
                    value.map_or("erase".into(), |own| self.board.face(own))
                ),
                Style::default().spot(spots.key(value)),
            );
        }
        text
    }
}

/// The mark between two neighbours that are a group.
fn between(look: Look, a: Place, b: Place) -> Option<&'static str> {
    match look {
        Look::Less => Some([["∨", "∧"], [">", "<"]][usize::from(a[0] == b[0])][usize::from(a < b)]),
        Look::WhiteDot => Some("○"),
        Look::BlackDot => Some("●"),
        _ => None,
    }
}
