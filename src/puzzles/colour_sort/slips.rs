//! Refuses a level in which a header or padding would be taken for colours.

use indexmap::IndexMap;
use itertools::Itertools;

use super::ColourSort;
use super::warnings::{is_gap, is_hidden};
use crate::error::{Error, Result};
use crate::puzzles::common::palette;
use crate::show::words::{counted, escaped};

/// A header or a footer has up to so many lines.
const MOST_HEADER_LINES: usize = 6;

/// What the columns of a table of tubes are called.
const HEADINGS: [&str; 8] = [
    "tube", "slot", "bottom", "top", "level", "colour", "color", "position",
];

/// Whether an item is a word for a free place, and for nothing else.
pub(super) fn is_filler(item: &str) -> bool {
    ["empty", "none", "null", "nil", "blank", "free"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(item))
        || item.chars().all(|mark| matches!(mark, '.' | '_' | ' '))
        || is_gap(item)
}

fn totals(tubes: &[Vec<String>]) -> IndexMap<&str, usize> {
    let mut totals = IndexMap::new();
    for colour in tubes.iter().flatten() {
        *totals.entry(&colour[..]).or_default() += 1;
    }
    totals
}

/// Refuses a colour that is only ever at the ends of tubes, where padding would be, if its name or
/// its number says that it is padding.
pub(super) fn refuse_padding(puzzle: &ColourSort) -> Result<()> {
    let (tubes, totals) = (&puzzle.tubes, totals(&puzzle.tubes));
    let longest = puzzle.longest();
    let are_level = tubes.iter().all(|tube| [0, longest].contains(&tube.len()));
    let has_no_room = puzzle.has_no_room();
    let is_padding = |name: &str, total: usize| {
        let holding = || {
            tubes
                .iter()
                .filter(|tube| tube.iter().any(|item| item == name))
        };
        // It may be typed from the other end than was said.
        let at_end = |is_last: bool| {
            holding().all(|tube| {
                tube.iter()
                    .map(|item| (item == name) == is_last)
                    .is_sorted()
            })
        };
        let others = || {
            totals
                .iter()
                .filter(|(other, _)| **other != name && !is_hidden(other))
        };
        let is_odd = || {
            others().count() > 1 && others().all(|(_, &other)| other == longest) && total != longest
        };
        let fills_a_tube = || holding().any(|tube| tube.iter().all_equal());
        let is_sign = matches!(
            name,
            "e" | "E" | "0" | "x" | "X" | "*" | "-1" | "n" | "N" | "o" | "O"
        );
        let are_others_words = others().all(|(other, _)| palette::named(other).is_some());
        (at_end(true) || at_end(false))
            && if is_sign {
                let are_alone = || holding().all(|tube| tube.len() == 1);
                has_no_room && others().all(|(_, &other)| other == longest)
                    || is_odd() && (are_level || are_alone())
                    || has_no_room && total > longest && fills_a_tube()
                    || are_others_words && others().count() > 1
            } else {
                is_filler(name) && (has_no_room || total != longest)
                    || has_no_room && is_odd() && fills_a_tube()
            }
    };
    // Each test reads the whole level, and padding is among the commonest names or has a known one.
    let most = totals.values().max();
    let suspects = totals.iter().filter(|&(name, total)| {
        name.len() <= 2 || is_filler(name) || Some(total) == most && *total != longest
    });
    let mut suspects = suspects
        .filter(|(name, _)| palette::named(name).is_none() && !is_hidden(name))
        .take(100);
    let Some((name, _)) = suspects.find(|&(name, &total)| is_padding(name, total)) else {
        return Ok(());
    };
    let tube = tubes
        .iter()
        .position(|tube| tube.iter().any(|item| item == name));
    let cause = format!(
        "`{}` looks like padding for a free place, but it would count as a colour",
        escaped(name)
    );
    let help = "leave free places out: an empty tube is `-` in text and `[]` in JSON; if it is a colour, give it another name";
    Err(Error::input(cause)
        .with_help(help)
        .in_field(format!("tubes[{}]", tube.unwrap_or(0))))
}

/// Whether there are several colours, and whole tubefuls of each.
fn is_even(tubes: &[Vec<String>]) -> bool {
    let (totals, longest) = (totals(tubes), tubes.iter().map(Vec::len).max().unwrap_or(0));
    longest > 1 && totals.len() > 1 && totals.values().all(|total| total.is_multiple_of(longest))
}

/// Whether line `at` names the parts of a table, or has words of its own among plain colours.
fn is_prose(tubes: &[Vec<String>], at: usize) -> bool {
    let (line, totals) = (&tubes[at], totals(tubes));
    let is_heading = |item: &String| {
        let word = item.trim_end_matches(|mark: char| !mark.is_alphabetic());
        HEADINGS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
    };
    let is_colour = |item: &str| item.chars().nth(1).is_none() || palette::named(item).is_some();
    let is_own = |item: &String| totals[&item[..]] == 1 && !is_colour(item);
    let other_names = totals.keys().filter(|name| !is_colour(name)).count();
    line.iter().any(is_heading)
        || line.len() > 1
            && line.iter().all(is_own)
            && other_names == line.len()
            && totals.len() > line.len()
}

/// A line at either end of the `tubes` that is probably none, by its index, with the reason.
pub(super) fn header(tubes: &[Vec<String>]) -> Option<(usize, String)> {
    let is_plain = |tubes: &[Vec<String>]| {
        tubes
            .iter()
            .flatten()
            .all(|item| palette::named(item).is_none())
    };
    let is_numeric = |item: &String| item.chars().all(|mark| mark.is_ascii_digit());
    let (first, others) = tubes.split_first()?;
    let mut items = others.iter().flatten().peekable();
    if first.iter().any(is_numeric) && items.peek().is_some() && !items.any(is_numeric) {
        return Some((0, "no other has a number in it".into()));
    }
    if is_even(tubes) {
        return None;
    }
    if let Some(at) = [0, tubes.len() - 1]
        .into_iter()
        .find(|&at| is_prose(tubes, at))
    {
        return Some((at, "its words are no colours of this level".into()));
    }
    // Hidden items leave the numbers of the colours open.
    if tubes.iter().flatten().any(|item| is_hidden(item)) {
        return None;
    }
    (1..tubes.len().min(MOST_HEADER_LINES + 1)).find_map(|lines| {
        let ((head, below), (above, foot)) =
            (tubes.split_at(lines), tubes.split_at(tubes.len() - lines));
        let (at, end) = match is_even(below) && is_plain(head) {
            true => (0, "first"),
            false => (is_even(above) && is_plain(foot)).then_some((above.len(), "last"))?,
        };
        Some((
            at,
            format!(
                "there is a tubeful of each colour only without the {end} {}",
                match lines {
                    1 => "line".into(),
                    _ => counted(lines, "line"),
                }
            ),
        ))
    })
}

/// A name that is probably misread: it appears once, where most colours have a tubeful and one
/// lacks an item.
pub(super) fn stray(tubes: &[Vec<String>]) -> Option<&str> {
    let (totals, longest) = (totals(tubes), tubes.iter().map(Vec::len).max()?);
    let is_usual = |total: &&usize| total.abs_diff(longest) <= 1;
    let is_regular = longest > 2 && 2 * totals.values().filter(is_usual).count() > totals.len();
    let rare = totals
        .iter()
        .find(|&(name, &total)| total == 1 && !is_hidden(name));
    let is_one_short = totals.values().any(|total| total + 1 == longest);
    rare.map(|(&name, _)| name)
        .filter(|_| is_regular && is_one_short)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(tubes: &str) -> ColourSort {
        let tube = |tube: &str| tube.split_whitespace().map(Into::into).collect();
        ColourSort {
            tubes: tubes.split(',').map(tube).collect(),
            ..ColourSort::default()
        }
    }

    #[test]
    fn padding_is_refused_and_a_colour_of_the_same_name_is_not() {
        for (tubes, is_padded) in [
            ("r b r,b r b,e e e,e e e", true),
            ("r b r,b r b,e e e", true),
            ("r b r,b r 0,b 0 0", true),
            ("r b r,b r b,e,e", true),
            ("r b r,b r b,zz zz zz,zz zz zz", true),
            ("r b,b r,EMPTY EMPTY,EMPTY,", true),
            ("r b e,b r e,b r e,", false),
            ("red blue,blue red,e e,", true),
            ("e r,b r,e b", true),
            ("r b r,b r b,e e e,", false),
            ("e b r,b r b,r e e", false),
            ("r b r,b r b,g g g", false),
        ] {
            assert_eq!(refuse_padding(&level(tubes)).is_err(), is_padded, "{tubes}");
        }
    }

    #[test]
    fn a_header_or_a_footer_is_told_from_a_short_tube() {
        for (tubes, line) in [
            ("i,7,5,b r r,r b b,", Some(0)),
            ("4,P Q,Q P", Some(0)),
            ("3 2,1 2 1,2 1 2,", Some(0)),
            ("my own best level,a b,b a,", Some(0)),
            ("a b,b a,,solved", Some(3)),
            ("a,b a b,b a,", None),
            ("a b b,b a,a,", None),
            ("1,2 1 2,2 1,", None),
            ("pink,a b,b a,", None),
        ] {
            assert_eq!(
                header(&level(tubes).tubes).map(|found| found.0),
                line,
                "{tubes}"
            );
        }
    }
}
