//! Tubes and moves as text.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::position::Position;
use super::{HIDDEN, Move};
use crate::puzzles::common::palette;
use crate::show::words::{centred, escaped};
use crate::show::{Colour, Style, Text};

const LINE_WIDTH: usize = 78;
const WIDEST_LABEL: usize = 12;
/// The free slots drawn above the tallest tube, however many more there are.
const MOST_HEADROOM: usize = 12;
/// The lines that a game has for its tubes on a terminal of 24.
const GAME_LINES: usize = 15;
pub(super) const UNKNOWN: Colour = Colour::rgb(0xd5, 0xd9, 0xe0);

/// How each colour is shown.
pub(super) struct Looks {
    pub colours: Vec<Colour>,
    pub labels: Vec<String>,
}

impl Looks {
    pub fn of(position: &Position) -> Self {
        Self::within(position, WIDEST_LABEL)
    }

    fn within(position: &Position, widest: usize) -> Self {
        let names = position.names.iter().map(String::as_str);
        let short = Vec::from_iter(
            names
                .clone()
                .map(|name| abbreviated(&escaped(name), widest)),
        );
        let uses = short.iter().counts();
        let label = |(index, (name, short)): (usize, (&str, &String))| {
            if uses[short] == 1 || escaped(name) == *short {
                return short.clone();
            }
            // The number keeps apart the names that begin alike.
            let ending = format!("…{}", index + 1);
            cut(&escaped(name), widest.saturating_sub(ending.width())) + &ending
        };
        let mut colours = palette::for_names(names.clone());
        position
            .names
            .get_index_of(HIDDEN)
            .into_iter()
            .for_each(|hidden| colours[hidden] = UNKNOWN);
        Looks {
            colours,
            labels: names.zip(&short).enumerate().map(label).collect(),
        }
    }

    pub fn widest(&self) -> usize {
        self.labels.iter().map(|l| l.width()).max().unwrap_or(0)
    }
}

fn cut(text: &str, widest: usize) -> String {
    let mut start: String = text.chars().take(widest).collect();
    while start.width() > widest && start.pop().is_some() {}
    start
}

/// `light blue` as `lig blue` or `l blue`: the last word tells the most.
fn abbreviated(name: &str, widest: usize) -> String {
    match name
        .rsplit_once(' ')
        .filter(|_| name.width() > widest && widest > 2)
    {
        Some((first, last)) => {
            let last = cut(last, widest - 2);
            format!(
                "{} {last}",
                cut(first, widest - 1 - last.width()).trim_end()
            )
        }
        None => cut(name, widest),
    }
}

/// The tubes side by side, each a spot, with a line for `arrows` over the source and the target
/// of a move.
pub(super) fn tubes(position: &Position, arrows: &[Option<usize>]) -> Text {
    let (count, largest) = (
        position.tubes.len(),
        position.sizes.iter().copied().max().unwrap_or(0),
    );
    let bands = (GAME_LINES / largest.saturating_add(3)).max(1);
    let widest = match arrows {
        [] => WIDEST_LABEL,
        _ => (LINE_WIDTH / count.div_ceil(bands))
            .saturating_sub(3)
            .clamp(3, WIDEST_LABEL),
    };
    let (looks, mut text) = (Looks::within(position, widest), Text::default());
    let width = looks.widest().max(count.to_string().len()).max(3);
    let per_band = count.div_ceil(count.div_ceil(LINE_WIDTH / (width + 3)));
    for (band, tubes) in position.tubes.chunks(per_band).enumerate() {
        let mut line = |draw: &dyn Fn(&mut Text, usize, Style)| {
            for index in (band * per_band..).take(tubes.len()) {
                text.push(if index % per_band == 0 { "" } else { " " });
                draw(&mut text, index, Style::default().spot(index));
            }
            text.push('\n');
        };
        if !arrows.is_empty() || band > 0 {
            line(&|text, index, spot| {
                let mut marked = arrows.iter().zip(["↑", "↓"]);
                let mark = marked.find(|mark| *mark.0 == Some(index));
                text.styled(centred(mark.map_or("", |m| m.1), width + 2), spot.bold());
            });
        }
        let tallest = tubes.iter().map(Vec::len).max().unwrap_or(0);
        for level in (0..largest.min(tallest + MOST_HEADROOM)).rev() {
            line(&|text, index, spot| {
                let wall = if level < position.sizes[index] {
                    '│'
                } else {
                    ' '
                };
                text.styled(wall, spot);
                match position.tubes[index].get(level) {
                    Some(&c) => {
                        text.styled(centred(&looks.labels[c], width), spot.on(looks.colours[c]))
                    }
                    None => text.styled(centred("", width), spot),
                }
                text.styled(wall, spot);
            });
        }
        line(&|text, _, spot| text.styled(format!("╰{}╯", "─".repeat(width)), spot));
        line(&|text, index, spot| text.styled(centred(&(index + 1).to_string(), width + 2), spot));
    }
    text
}

fn describe(text: &mut Text, position: &Position, looks: &Looks, step: &Move) {
    let digits = position.tubes.len().to_string().len();
    let (from, to) = (step.from + 1, step.to + 1);
    text.push(format!(
        "tube {from:>digits$} → {to:>digits$}: {} × ",
        step.count
    ));
    let colour = position.names.get_index_of(&step.colour);
    let style = colour.map_or(Style::default(), |c| Style::default().on(looks.colours[c]));
    text.styled(escaped(&step.colour), style);
}

pub(super) fn solution(position: &Position, moves: &[Move]) -> Text {
    if moves.is_empty() {
        return hint(position, None);
    }
    let (looks, mut text) = (Looks::of(position), tubes(position, &[]));
    let digits = moves.len().to_string().len();
    for (number, step) in (1..).zip(moves) {
        text.push(format!("\n{number:>digits$}. "));
        describe(&mut text, position, &looks, step);
    }
    if let Some(last) = moves.last().filter(|_| position.goal.uncovers()) {
        text.push(format_args!("\n\n{}", what_next(last.from)));
    }
    text
}

fn what_next(tube: usize) -> String {
    format!(
        "Tube {} now shows a hidden item. Type the tubes as they are now, with its colour, and solve again.",
        tube + 1
    )
}

pub(super) fn hint(position: &Position, next: Option<&Move>) -> Text {
    let mut text = tubes(position, &[next.map(|m| m.from), next.map(|m| m.to)]);
    text.push('\n');
    match next {
        Some(step) => describe(&mut text, position, &Looks::of(position), step),
        None => text.push(
            position
                .uncovered()
                .map_or("The tubes are sorted.".into(), what_next),
        ),
    }
    text
}

#[cfg(test)]
mod tests {
    use super::super::{ColourSort, Rule};
    use super::*;

    #[test]
    fn a_hint_marks_both_tubes_and_numbers_them_from_one() {
        let position = Position::of(&ColourSort::lettered("AB -", 2, Rule::Pour));
        let step = Move {
            from: 0,
            to: 1,
            colour: "B".into(),
            count: 1,
        };
        let text = hint(&position, Some(&step)).to_string();
        assert_eq!(
            text.lines().map(str::trim_end).join("\n"),
            "  ↑     ↓\n│ B │ │   │\n│ A │ │   │\n╰───╯ ╰───╯\n  1     2\n\ntube 1 → 2: 1 × B"
        );
    }

    #[test]
    fn a_game_of_14_tubes_with_long_names_fits_a_small_terminal() {
        let mut puzzle = ColourSort::lettered(&["-"; 14].join(" "), 4, Rule::Pour);
        puzzle.tubes[0] = ["light blue", "light green", "dark green", "red"]
            .map(String::from)
            .into();
        let text = tubes(&Position::of(&puzzle), &[None]).to_string();
        assert!(
            text.lines().count() <= GAME_LINES
                && text.lines().all(|line| line.width() <= LINE_WIDTH)
        );
        assert!(
            ["lig blue", "li green", "da green"]
                .iter()
                .all(|label| text.contains(label)),
            "{text}"
        );
    }

    #[test]
    fn long_names_get_short_labels_that_differ() {
        let mut puzzle = ColourSort::lettered("-", usize::MAX, Rule::Pour);
        puzzle.tubes[0] = vec!["a very long name".into(), "a very longer name".into()];
        let text = tubes(&Position::of(&puzzle), &[]).to_string();
        assert!(text.contains("│a very lon…1│") && text.contains("│a very lon…2│"));
    }
}
