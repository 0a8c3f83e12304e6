//! The ways to cut a tube's line into items: by words, by letters or by phrases.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::char::is_combining_mark;

use crate::puzzle::Source;
use crate::puzzles::colour_sort::slips::is_filler;
use crate::puzzles::colour_sort::warnings::is_hidden;
use crate::puzzles::common::palette;
use crate::puzzles::common::spelling::folded;
use crate::puzzles::common::table::SEPARATORS;

/// The items of each line, as slices of the text.
pub(super) type Reading<'a> = Vec<Vec<&'a str>>;

pub(super) fn unquoted(item: &str) -> &str {
    item.trim()
        .trim_matches(['"', '“', '”', '\'', '[', ']'])
        .trim()
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    parts.map(unquoted).filter(|word| !word.is_empty())
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(SEPARATORS).map(unquoted);
    parts.filter(|cell| !cell.is_empty())
}

/// Each character with the accents that follow it.
pub(super) fn letters(word: &str) -> impl Iterator<Item = &str> {
    let starts = word.char_indices();
    let starts = starts.filter(|&(at, c)| at == 0 || !is_combining_mark(c));
    let bounds = starts.map(|(at, _)| at).chain([word.len()]);
    bounds.tuple_windows().map(|(from, to)| &word[from..to])
}

/// Whether every colour has just enough items to fill the longest tube, as in any usual level.
pub(super) fn is_even(reading: &Reading<'_>, identity: fn(&str) -> String) -> bool {
    let longest = reading.iter().map(Vec::len).max();
    let mut totals = FxHashMap::<String, usize>::default();
    let items = reading.iter().flatten().filter(|item| !is_filler(item));
    for (item, times) in items.counts() {
        *totals.entry(identity(item)).or_default() += times;
    }
    totals.values().all(|&total| Some(total) == longest)
}

/// Whether the items are letters with nothing between them, and not words.
pub(super) fn is_lettered(by_words: &Reading<'_>) -> bool {
    let is_letter = |word: &&str| letters(word).nth(1).is_none();
    let spaced = by_words.iter().filter(|line| line.len() > 1);
    let mut all = by_words
        .iter()
        .flatten()
        .filter(|word| !is_filler(word) && !is_hidden(word));
    spaced.flatten().all(is_letter) && !all.all(|word| palette::named(word).is_some())
}

/// The reading in which `light blue` between commas is one colour, if that is the likelier one.
pub(super) fn with_phrases<'a>(lines: &[&'a str], by_words: &Reading<'a>) -> Option<Reading<'a>> {
    let separated = lines.iter().filter(|line| line.contains(SEPARATORS));
    let all = separated.flat_map(|line| cells(line));
    let (phrases, alone): (FxHashSet<_>, FxHashSet<_>) = all
        .unique()
        .map(folded)
        .partition(|cell| cell.contains(' '));
    if phrases.is_empty() || is_even(by_words, folded) {
        return None;
    }
    let items = |&line: &&'a str| match line.contains(SEPARATORS) || phrases.contains(&folded(line))
    {
        true => cells(line).collect(),
        false => words(line).collect(),
    };
    let reading: Reading<'a> = lines.iter().map(items).collect();
    let mut parts = phrases.iter().flat_map(|phrase| phrase.split(' '));
    (is_even(&reading, folded) || parts.any(|word| !alone.contains(word))).then_some(reading)
}

/// The reading in which `light blue` between spaces is one colour, unless the words alone are even.
pub(super) fn with_shades<'a>(lines: &[&'a str], by_words: &Reading<'a>) -> Option<Reading<'a>> {
    let joined = |(&line, words): (&&'a str, &Vec<&'a str>)| {
        let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        let join = |shade: &'a str, colour: &'a str| {
            let phrase = &line[offset(shade)..offset(colour) + colour.len()];
            let is_one = shade.chars().all(char::is_alphabetic)
                && palette::named(colour).is_some()
                && palette::named(phrase).is_some();
            is_one.then_some(phrase).ok_or((shade, colour))
        };
        words.iter().copied().coalesce(join).collect()
    };
    (!is_even(by_words, folded)).then(|| lines.iter().zip(by_words).map(joined).collect())
}

/// Among words, `???` is three hidden items, unless some tube has such a word for each of its own.
pub(super) fn spell_out_hidden<'a>(reading: &mut Reading<'a>, source: &mut Source<'a>) {
    let is_run = |word: &&str| is_hidden(word) && letters(word).nth(1).is_some();
    let Some(run) = reading.iter().flatten().copied().find(is_run) else {
        return;
    };
    if reading
        .iter()
        .any(|line| line.iter().copied().filter(is_run).count() > 1)
    {
        return source.warn(run, format!("`{run}` is read as one hidden item"));
    }
    source.warn(run, format!("each `?` of `{run}` is read as a hidden item"));
    for line in reading {
        let items = |word: &'a str| {
            if is_run(&word) {
                letters(word).collect()
            } else {
                vec![word]
            }
        };
        *line = line.iter().copied().flat_map(items).collect();
    }
}
