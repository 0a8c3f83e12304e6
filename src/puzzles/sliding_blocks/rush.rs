//! Rush Hour: its cards of 36 characters, and random ones.

use itertools::Itertools;

use super::{EMPTY, SlidingBlocks, WALL, cells_of, pieces_of};
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Format, Source};
use crate::puzzles::common::grid::spanning;
use crate::puzzles::common::scene::{between, with_marks};
use crate::show::words::{counted, escaped};

pub(super) const FORMAT: Format<SlidingBlocks> = Format::new("rush", &["rush"], fits, read)
    .in_parts(parts)
    .written_by(write);

const SIDE: usize = 6;
const CAR: char = 'A';

fn is_mark(mark: char) -> bool {
    mark.is_ascii_uppercase() || "ox.#".contains(mark)
}

/// A card on one line, perhaps with a slip in it.
fn is_card(word: &str) -> bool {
    word.len() > 4 * SIDE && 5 * word.matches(is_mark).count() >= 4 * word.len()
}

/// The words of a line that may be cells. Beside a card, any other is a label, such as its number of moves.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let words = line.split(|mark: char| mark.is_whitespace() || ",;\"".contains(mark));
    let has_card = words.clone().any(is_card);
    words.filter(move |word| {
        !word.is_empty() && word.parse::<u64>().is_err() && (!has_card || is_card(word))
    })
}

/// A card or a row of one, perhaps with a slip in it.
fn is_data(line: &str) -> bool {
    let (all, good) = (
        words(line).flat_map(str::chars).count(),
        words(line)
            .flat_map(str::chars)
            .filter(|&own| is_mark(own))
            .count(),
    );
    let is_shaped = words(line).any(is_card)
        || words(line).count() == 1
        || words(line).all(|word| [1, SIDE].contains(&word.len()));
    is_shaped
        && all >= SIDE - 1
        && 5 * good >= 4 * all
        && (all > 2 * SIDE
            || line.contains(['o', '.'])
            || line.chars().tuple_windows().any(|(a, b)| a == b))
}

fn fits(text: &str) -> bool {
    let is_plain = |word: &str| {
        word.len() == SIDE * SIDE
            && word.chars().all(is_mark)
            && word.contains("AA")
            && word.contains('o')
    };
    text.lines()
        .take(3)
        .any(|line| words(line).exactly_one().is_ok_and(is_plain))
}

/// A card is one line, or short ones in a row.
fn parts(text: &str) -> Vec<&str> {
    let is_row = |line: &str| is_data(line) && words(line).flat_map(str::chars).count() <= 2 * SIDE;
    let runs = text.lines().chunk_by(|line| is_row(line));
    let cards =
        runs.into_iter()
            .flat_map(|(are_rows, lines)| match (are_rows, lines.collect_vec()) {
                (true, rows) => rows
                    .chunks(SIDE)
                    .map(|own| spanning(text, own[0], own[own.len() - 1]))
                    .collect_vec(),
                (false, lines) => lines.into_iter().filter(|own| is_data(own)).collect(),
            });
    cards.collect()
}

fn card(board: Vec<String>) -> Result<SlidingBlocks, String> {
    for piece in pieces_of(&board) {
        let cells = cells_of(&board, piece);
        let steps = cells
            .iter()
            .tuple_windows()
            .map(|(&a, &b)| between(a, b))
            .all_equal_value();
        if !matches!((steps, piece), (Ok([0, 1]), _) | (Ok([1, 0]), 'B'..)) {
            return Err(format!(
                "{piece} must be two or more cells in a {}",
                if piece == CAR {
                    "row"
                } else {
                    "row or a column"
                }
            ));
        }
    }
    let car = cells_of(&board, CAR);
    let &[row, _] = car.first().ok_or("there is no car A")?;
    let home = (SIDE - car.len()..SIDE).map(|col| ([row, col as i32], CAR));
    Ok(SlidingBlocks {
        target: with_marks(&vec![EMPTY.to_string().repeat(SIDE); SIDE], home),
        board,
        rails: true,
    })
}

fn read(source: &mut Source<'_>) -> Result<SlidingBlocks> {
    let (data, others): (Vec<_>, Vec<_>) = source.lines().partition(|own| is_data(own));
    let (first, words) = (
        *data.first().unwrap_or(&source.text()),
        data.iter().flat_map(|own| words(own)),
    );
    let strays = words
        .clone()
        .flat_map(|word| word.matches(|mark| !is_mark(mark)));
    Error::all(strays.map(|stray| {
        source.error(
            stray,
            format!(
                "a cell is a capital letter, `o`, `.` or `x`, and not `{}`",
                escaped(stray)
            ),
        )
    }))?;
    let cells = words
        .collect::<String>()
        .replace('o', &EMPTY.to_string())
        .replace('x', &WALL.to_string());
    if cells.len() != SIDE * SIDE {
        return Err(source.error(
            first,
            format!(
                "a card has 36 cells, but this has {}",
                counted(cells.len(), "cell")
            ),
        ));
    }
    source.pass_over(&mut others.into_iter(), &mut data.into_iter())?;
    card(
        (0..SIDE)
            .map(|row| cells[row * SIDE..][..SIDE].into())
            .collect(),
    )
    .map_err(|cause| source.error(first, cause))
}

fn write(puzzle: &SlidingBlocks, _: &mut Vec<&'static str>) -> Result<String> {
    let is_board = puzzle.board.len() == SIDE
        && puzzle.board.iter().all(|row| {
            row.len() == SIDE && row.chars().all(|own| is_mark(own) && !own.is_lowercase())
        });
    match is_board && card(puzzle.board.clone()).is_ok_and(|own| own == *puzzle) {
        true => Ok(puzzle.board.concat().replace(EMPTY, "o").replace(WALL, "x") + "\n"),
        false => Err(Error::unsupported(
            "a card of Rush Hour is a board of 6 × 6 with rails, on which A must reach the right edge",
        )),
    }
}

/// The first pieces stand across the car's way.
pub(super) fn deal(dealer: &mut Dealer<'_, SlidingBlocks>) -> Result<SlidingBlocks> {
    const EXIT_ROW: usize = 2;
    let (wanted, mut cells) = (dealer.size("pieces", 12, 2..=15)?, [EMPTY; SIDE * SIDE]);
    cells[EXIT_ROW * SIDE + dealer.below(2)..][..2].fill(CAR);
    let mut names = ('B'..).take(wanted - 1).peekable();
    for _ in 0..1_000 {
        let Some(&name) = names.peek() else { break };
        let (length, is_upright, lane) = (
            2 + dealer.below(4) / 3,
            dealer.below(2) == 0,
            dealer.below(SIDE),
        );
        let places = (dealer.below(SIDE + 1 - length)..).take(length);
        let places = Vec::from_iter(places.map(|own| {
            if is_upright {
                own * SIDE + lane
            } else {
                lane * SIDE + own
            }
        }));
        let is_across = places
            .iter()
            .any(|own| own / SIDE == EXIT_ROW && own % SIDE > 1);
        if places.iter().all(|&own| cells[own] == EMPTY)
            && (is_upright || lane != EXIT_ROW)
            && (is_across || name > 'C')
        {
            places.into_iter().for_each(|own| cells[own] = name);
            names.next();
        }
    }
    card(cells.chunks(SIDE).map(String::from_iter).collect()).map_err(Error::internal)
}
