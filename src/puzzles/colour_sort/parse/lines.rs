//! Tells the lines that are tubes from comments, titles and numbering.

use itertools::Itertools;

use super::items::words;
use crate::error::Result;
use crate::puzzle::Source;
use crate::puzzles::colour_sort::slips::is_filler;
use crate::puzzles::common::palette;
use crate::puzzles::common::table::SEPARATORS;

fn is_comment(line: &str) -> bool {
    line.starts_with('#') && words(line).next().and_then(palette::named).is_none()
}

/// Whether a comment says "top first", "bottom on the right" or the like. "Top 100" does not.
fn puts_top_first(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    let is_end = |word: &&str| ["top", "bottom"].contains(word);
    let words = comment
        .split(|mark: char| !mark.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| !is_end(word));
    let is_top = match words.next() {
        Some(end) => end == "top",
        None => return false,
    };
    let after = Vec::from_iter(words.take_while(|word| !is_end(word)));
    let is_ranking = after
        .first()
        .is_some_and(|word| word.parse::<u32>().is_ok());
    match is_top {
        true => !is_ranking,
        false => after
            .iter()
            .any(|word| ["last", "right", "end"].contains(word)),
    }
}

/// Refuses a comment that may be a tube, or that puts the top of a tube first unless `-D` says too.
pub(super) fn pass_over_comments<'a>(tubes: &[&'a str], source: &Source<'a>) -> Result<()> {
    let mut comments = source.lines().filter(|line| is_comment(line));
    source.pass_over(&mut comments, &mut tubes.iter().copied())?;
    let mut remarks = source
        .lines()
        .filter_map(|line| Some(&line[line.find('#')?..]));
    match remarks
        .find(|remark| puts_top_first(remark))
        .filter(|_| source.setting("order").is_none())
    {
        Some(line) => Err(source
            .error(
                line,
                "this comment may say that each tube is written from its top",
            )
            .with_help("state the order with -D order=top-first or -D order=bottom-first")),
        None => Ok(()),
    }
}

/// The lines that are tubes, each without a number before it.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.lines().map(str::trim);
    let is_tube = |line: &str| words(line).next().is_some() || line.contains("[]");
    let tubes = lines.filter(move |line| is_tube(line) && !is_comment(line));
    let mut tubes = tubes.map(unremarked).peekable();
    tubes.next_if(|first| is_title(first));
    // A first column that counts the lines is their numbers, unless the colours are numbers too.
    let is_own = |(line, number): (&str, u32)| {
        let mut words = words(line);
        words.next() == Some(&number.to_string()) && words.all(|word| word.parse::<u32>().is_err())
    };
    let are_counted = tubes.clone().nth(2).is_some()
        && (0..2).any(|first| tubes.clone().zip(first..).all(is_own));
    tubes.map(move |line| match are_counted {
        true => line
            .trim_start_matches(char::is_numeric)
            .trim_start()
            .trim_start_matches(SEPARATORS),
        false => unnumbered(line),
    })
}

/// Drops a comment after the items.
fn unremarked(line: &str) -> &str {
    line.split_once(" # ")
        .map_or(line, |(items, _)| items.trim())
}

/// Whether a line is like `Level 12`.
fn is_title(line: &str) -> bool {
    let number = |word: &str| word.trim_matches(['#', ':']).parse::<u32>().is_ok();
    let pair = words(line).collect_tuple();
    pair.is_some_and(|(first, second)| first.eq_ignore_ascii_case("level") && number(second))
}

/// Drops a label such as `3.`, `3)` or `Tube 3:`.
fn unnumbered(line: &str) -> &str {
    let Some((label, rest)) = line.split_once([':', '.', ')']) else {
        return line;
    };
    let number = label.trim_start_matches(['T', 't', 'u', 'b', 'e', ' ']);
    let is_label = number.parse::<u32>().is_ok() && !rest.starts_with(|c: char| c.is_numeric());
    if is_label { rest.trim() } else { line }
}

pub(super) fn is_empty_tube(line: &str) -> bool {
    words(line).all(is_filler)
}

/// The rows that a spreadsheet saved with nothing in their cells.
pub(super) fn bare_rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| line.contains(SEPARATORS) && words(line).next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_on_the_order_is_told_from_others() {
        for comment in [
            "# top first",
            "# Top to bottom",
            "# bottom last",
            "# bottom is on the right",
        ] {
            assert!(puts_top_first(comment), "{comment}");
        }
        for comment in [
            "# Top 100 hardest levels",
            "# bottom first, top last",
            "# level 3",
        ] {
            assert!(!puts_top_first(comment), "{comment}");
        }
    }
}
