//! The usual text of Sokoban levels, in collections with titles and comments.

use itertools::Itertools;

use super::level::Level;
use super::{MARKS, Sokoban};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Puzzle, Source};
use crate::puzzles::common::grid::spanning;
use crate::puzzles::common::scene::{MOST_CELLS, STEPS, marks, reachable, shifted};
use crate::show::words::escaped;

pub(super) const FORMAT: Format<Sokoban> = Format::new("xsb", &["xsb", "sok"], fits, read)
    .in_parts(parts)
    .written_by(write);

/// Some programs write these for a space, and a web page may turn it into a space that does not break.
fn is_floor(mark: char) -> bool {
    matches!(mark, '-' | '_' | '\u{a0}')
}

/// A row of a level, perhaps with a slip in it. Digits repeat a mark, and `|` ends a row.
fn is_row(line: &str) -> bool {
    let body = line
        .trim_matches(|mark: char| mark.is_whitespace() || mark.is_ascii_digit() || is_floor(mark));
    let strays = body
        .chars()
        .filter(|&own| {
            !MARKS.contains(own) && !is_floor(own) && !own.is_ascii_digit() && own != '|'
        })
        .count();
    let is_comment = body.starts_with('#')
        && body.trim_start_matches(['#', ' ']).is_empty()
        && line.trim_end().ends_with(|own: char| own.is_ascii_digit());
    body.starts_with(['#', '*'])
        && body.contains('#')
        && !is_comment
        && (strays == 0 || (strays <= 2 || body.contains('|')) && body.ends_with(['#', '*']))
}

fn fits(text: &str) -> bool {
    let rows = Vec::from_iter(text.lines().take(200).filter(|own| is_row(own)));
    rows.len() >= 3
        && rows.iter().any(|own| own.contains(['@', '+']))
        && rows.iter().any(|own| own.contains('$'))
}

/// A single row of walls is a rule between titles.
fn parts(text: &str) -> Vec<&str> {
    let lines = text.lines().collect_vec();
    let is_enclosed = |at: usize| {
        let is_walled = lines[at].trim().starts_with('#') && lines[at].trim().ends_with('#');
        let mut others = [at.wrapping_sub(1), at + 1]
            .into_iter()
            .map(|own| lines.get(own).copied().unwrap_or_default());
        is_walled
            && others.all(is_row)
            && !lines[at].contains(|own: char| own.is_alphanumeric() && !"pPbB".contains(own))
    };
    let runs = lines
        .iter()
        .copied()
        .enumerate()
        .chunk_by(|&(at, line)| is_row(line) || is_enclosed(at));
    let levels = runs
        .into_iter()
        .filter(|own| own.0)
        .map(|own| own.1.map(|own| own.1).collect_vec());
    let is_rule =
        |rows: &Vec<&str>| rows.len() == 1 && rows[0].trim().chars().all(|own| own == '#');
    levels
        .filter(|own| !is_rule(own))
        .map(|rows| spanning(text, rows[0], rows[rows.len() - 1]))
        .collect()
}

fn row(source: &Source<'_>, text: &str) -> Result<String> {
    let (mut row, mut count) = (String::new(), 0_usize);
    for (at, mark) in text.char_indices() {
        match mark.to_digit(10) {
            Some(digit) => count = (10 * count + digit as usize).min(MOST_CELLS + 1),
            None if row.len() > MOST_CELLS => break,
            None if is_floor(mark) || MARKS.contains(mark) => {
                row.extend(std::iter::repeat_n(
                    if is_floor(mark) { ' ' } else { mark },
                    std::mem::take(&mut count).max(1),
                ));
            }
            None => {
                return Err(source.error(
                    &text[at..],
                    format!(
                        "a cell is a space or one of `#$.*@+-_`, and not `{}`",
                        escaped(&mark.to_string())
                    ),
                ));
            }
        }
    }
    match count {
        0 => Ok(row.trim_end().into()),
        _ => Err(source.error(text, "this row ends with a number, which repeats nothing")),
    }
}

fn read(source: &mut Source<'_>) -> Result<Sokoban> {
    let text = match parts(source.text())[..] {
        [only] => only,
        [] => {
            return Err(source.error(
                source.text(),
                "there is no level, whose rows begin with a wall `#`",
            ));
        }
        [_, second, ..] => return Err(source.error(second, "this is a second level")),
    };
    let rows = Vec::from_iter(
        text.lines()
            .flat_map(|line| line.trim_end().split_terminator('|')),
    );
    let puzzle = Sokoban {
        level: Error::gather(rows.iter().map(|own| row(source, own)))?,
    };
    puzzle
        .validate()
        .map_err(|error| source.error(text, error.cause()))?;
    // A lost row or space would otherwise make another level.
    let (level, cells) = (
        Level::of(&puzzle),
        Vec::from_iter(marks(&puzzle.level).map(|own| own.0)),
    );
    let room = reachable(level.player, &STEPS, &|own| {
        level.floor.contains(&own) && !(level.boxes.contains(&own) && level.goals.contains(&own))
    });
    if let Some(open) = room.iter().find(|&&cell| {
        STEPS
            .iter()
            .any(|&step| cells.binary_search(&shifted(cell, step)).is_err())
    }) {
        return Err(source.error(
            rows[open[0] as usize],
            "the walls do not close the level here, as if a row or a space were lost",
        ));
    } else if level.boxes.len() != level.goals.len() {
        return Err(source.error(text, puzzle.warnings().concat()));
    }
    Ok(puzzle)
}

fn write(puzzle: &Sokoban, _: &mut Vec<&'static str>) -> Result<String> {
    Ok(puzzle.level.iter().map(|row| format!("{row}\n")).collect())
}
