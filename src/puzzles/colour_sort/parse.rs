//! The `tubes` format: a tube a line, bottom first unless `-D order` says otherwise.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::char::is_combining_mark;

use super::slips::{self, is_filler};
use super::warnings::is_hidden;
use super::{Capacity, ColourSort, HIDDEN};
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::puzzles::common::palette;
use crate::puzzles::common::spelling::{Spellings, folded};
use crate::puzzles::common::table::SEPARATORS;
use crate::show::words::escaped;

/// The items of each line, as slices of the text.
type Reading<'a> = Vec<Vec<&'a str>>;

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
fn pass_over_comments<'a>(tubes: &[&'a str], source: &Source<'a>) -> Result<()> {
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
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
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

fn unquoted(item: &str) -> &str {
    item.trim()
        .trim_matches(['"', '“', '”', '\'', '[', ']'])
        .trim()
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    parts.map(unquoted).filter(|word| !word.is_empty())
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(SEPARATORS).map(unquoted);
    parts.filter(|cell| !cell.is_empty())
}

/// Each character with the accents that follow it.
fn letters(word: &str) -> impl Iterator<Item = &str> {
    let starts = word.char_indices();
    let starts = starts.filter(|&(at, c)| at == 0 || !is_combining_mark(c));
    let bounds = starts.map(|(at, _)| at).chain([word.len()]);
    bounds.tuple_windows().map(|(from, to)| &word[from..to])
}

fn is_empty_tube(line: &str) -> bool {
    words(line).all(is_filler)
}

/// The rows that a spreadsheet saved with nothing in their cells.
fn bare_rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| line.contains(SEPARATORS) && words(line).next().is_none())
}

pub(super) fn fits(text: &str) -> bool {
    let start = lines(text).take(500);
    let (empty, filled): (Vec<_>, Vec<_>) = start.partition(|line| is_empty_tube(line));
    let Some(first) = filled.first() else {
        return false;
    };
    // Longer runs of dashes are also the rules drawn in a grid of digits.
    // And dashes beside crosses alone are lights.
    let is_letter = |mark: char| mark.is_alphabetic() && !matches!(mark, 'x' | 'X');
    let is_lettered = filled
        .iter()
        .skip(usize::from(filled.len() > 2))
        .any(|line| line.contains(is_letter));
    let has_empty = |line: &&str| (line.len() == 1 || is_lettered) && !line.contains(['.', '_']);
    // A table of cards has a header, and a value may be a dash.
    let is_coloured = |line: &str| {
        words(line).all(|word| palette::named(word).is_some() || is_filler(word) || is_hidden(word))
    };
    let items = filled.iter().flat_map(|line| words(line)).collect_vec();
    let has_header = first.contains(SEPARATORS)
        && words(first)
            .all(|word| items.iter().filter(|&&item| item == word).count() == 1 && word.len() > 2);
    empty.iter().any(has_empty) && !has_header || is_coloured(first) && is_lettered
}

/// Whether every colour has just enough items to fill the longest tube, as in any usual level.
fn is_even(reading: &Reading<'_>, identity: fn(&str) -> String) -> bool {
    let longest = reading.iter().map(Vec::len).max();
    let mut totals = FxHashMap::<String, usize>::default();
    let items = reading.iter().flatten().filter(|item| !is_filler(item));
    for (item, times) in items.counts() {
        *totals.entry(identity(item)).or_default() += times;
    }
    totals.values().all(|&total| Some(total) == longest)
}

/// Whether the items are letters with nothing between them, and not words.
fn is_lettered(by_words: &Reading<'_>) -> bool {
    let is_letter = |word: &&str| letters(word).nth(1).is_none();
    let spaced = by_words.iter().filter(|line| line.len() > 1);
    let mut all = by_words
        .iter()
        .flatten()
        .filter(|word| !is_filler(word) && !is_hidden(word));
    spaced.flatten().all(is_letter) && !all.all(|word| palette::named(word).is_some())
}

/// The reading in which `light blue` between commas is one colour, if that is the likelier one.
fn with_phrases<'a>(lines: &[&'a str], by_words: &Reading<'a>) -> Option<Reading<'a>> {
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
fn with_shades<'a>(lines: &[&'a str], by_words: &Reading<'a>) -> Option<Reading<'a>> {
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
fn spell_out_hidden<'a>(reading: &mut Reading<'a>, source: &mut Source<'a>) {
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

pub(super) fn read(source: &mut Source<'_>) -> Result<ColourSort> {
    if let Some(line) = source
        .lines()
        .find(|line| line.trim_end_matches([']', ',', ' ']).contains(']'))
    {
        let error = source.error(
            line,
            "this line has several lists, and a tube needs a line of its own",
        );
        return Err(error.with_help(r#"or write a model: {"puzzle": "colour-sort", "tubes": […]}"#));
    }
    let all = Vec::from_iter(lines(source.text()));
    let filled = Vec::from_iter(all.iter().copied().filter(|line| !is_empty_tube(line)));
    if filled.is_empty() {
        return Err(Error::input(
            "the file is empty: no tube has a colour in it",
        ));
    }
    pass_over_comments(&filled, source)?;
    let mut reading: Reading<'_> = filled.iter().map(|line| words(line).collect()).collect();
    let mut keeps_case = false;
    if is_lettered(&reading) {
        for line in &mut reading {
            *line = line.iter().flat_map(|word| letters(word)).collect();
        }
        // Past 26 colours, people run out of capitals.
        keeps_case = !is_even(&reading, folded) && is_even(&reading, str::to_owned);
    } else {
        reading = with_phrases(&filled, &reading)
            .or_else(|| with_shades(&filled, &reading))
            .unwrap_or(reading);
        spell_out_hidden(&mut reading, source);
    }
    if keeps_case {
        source.warn(filled[0], "capital and small letters are read as different colours, as only then is there a tubeful of each");
    }

    let capacity = reading.iter().map(Vec::len).max();
    let (mut reading, mut spellings) = (reading.into_iter(), Spellings::default());
    let has_empty_tube = filled.len() < all.len();
    let order = source.setting("order");
    let is_top_first = order.is_some_and(|order| order.contains("top"));
    if order.is_none() {
        source.assume(
            "with the first item of each line at the bottom (-D order=top-first puts it on top)",
        );
    }
    let mut tubes: Vec<Vec<String>> = Error::gather((1..).zip(&all).map(|(number, &line)| {
        let items = (!is_empty_tube(line)).then(|| reading.next()).flatten();
        let items = items.unwrap_or_default();
        refuse_mistakes(number, line, &items, capacity, is_top_first, source)?;
        let colours = items.iter().filter(|item| !is_filler(item));
        let name = |&item: &&str| match keeps_case {
            _ if is_hidden(item) => HIDDEN.into(),
            true => item.into(),
            false => spellings.join(item, item, source),
        };
        Ok(colours.map(name).collect())
    }))?;
    if let Some((at, why)) = slips::header(&tubes) {
        let error = source.error(
            all[at],
            format!("this line looks like a header and not a tube, as {why}"),
        );
        return Err(
            error.with_help("delete it or put `#` before it, and write `-` for each empty tube")
        );
    }
    if let Some(stray) =
        slips::stray(&tubes).filter(|_| !tubes.iter().flatten().any(|item| item == HIDDEN))
    {
        let at = tubes
            .iter()
            .position(|tube| tube.iter().any(|item| item == stray));
        let cause = format!(
            "`{}` is on this line alone, and may be misspelt",
            escaped(stray)
        );
        let help = "mend it or, if it is meant, write the level as a model in JSON";
        return Err(source.error(all[at.unwrap_or(0)], cause).with_help(help));
    }
    // Such a row may be a spacer. But a level needs room, so with no other it is a tube.
    if !has_empty_tube
        && tubes
            .iter()
            .all(|tube: &Vec<_>| Some(tube.len()) == capacity)
    {
        for row in bare_rows(source.text()) {
            source.warn(row, "this empty row is read as an empty tube");
            tubes.push(Vec::new());
        }
    }
    Ok(ColourSort {
        tubes,
        capacity: capacity.map(Capacity::All),
        ..ColourSort::default()
    })
}

fn refuse_mistakes<'a>(
    number: usize,
    line: &'a str,
    items: &[&'a str],
    capacity: Option<usize>,
    is_top_first: bool,
    source: &Source<'_>,
) -> Result<()> {
    let from_bottom = |mut items: Vec<&'a str>| {
        if is_top_first {
            items.reverse();
        }
        first_gap_under_item(items.into_iter())
    };
    let dash = from_bottom(items.to_vec());
    // Tabs that line up typed words make more cells than a tube has places.
    let has_tabbed_cells = Some(line.split('\t').count()) <= capacity;
    let separates = |mark: char| SEPARATORS.contains(&mark) && (mark != '\t' || has_tabbed_cells);
    let empty_cell = || {
        from_bottom(
            line.trim_end_matches(separates)
                .split(separates)
                .map(unquoted)
                .collect(),
        )
    };
    match dash.or_else(empty_cell) {
        Some(gap) => Err(source
            .error(gap, format!("tube {number} has a gap under an item"))
            .with_help(
                "each tube is read from its bottom, or with -D order=top-first from its top",
            )),
        None => Ok(()),
    }
}

fn first_gap_under_item<'a>(mut items: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let gap = items.find(|item| is_filler(item))?;
    items.any(|item| !is_filler(item)).then_some(gap)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tubes(text: &str) -> String {
        match read(&mut Source::new(text, 1)) {
            Ok(puzzle) => puzzle.tubes.iter().map(|tube| tube.join("+")).join("/"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_way_of_typing_a_level_reads_the_same() {
        for text in [
            "red blue\nblue red\n-\n",
            "# level 1\n\n red,  Blue \nBLUE;RED,\n,,\n- -",
            "\"red\",\"blue\"\nblue\tred\n–",
            "Level 12:\nred blue # the left one\nblue red\n-",
            "red,blue\nblue,red\n,\n",
            "[red, blue],\n['blue', 'red'],\n[]",
            "red\t\tblue\nblue\tred\nempty empty",
            "red blue EMPTY\nblue red _\nEMPTY EMPTY EMPTY",
            "1 red blue\n2 blue red\n3",
            "1: red blue\nTube 2: blue red\n3. empty",
        ] {
            assert_eq!(tubes(text).to_lowercase(), "red+blue/blue+red/", "{text}");
            assert!(fits(text));
        }
    }

    #[test]
    fn a_header_is_refused_where_the_numbers_of_the_colours_do_not_show_it() {
        for text in [
            "My own\n? ? red\n? blue red\n-",
            "Bottom,Middle,Top\n?,?,plum\n?,ash,plum",
            "Tube,Slot 1,Slot 2\n1,red,blue\n2,blue,red\n3,,",
            "? A\n? B\nthe end",
        ] {
            assert!(tubes(text).contains("looks like a header"), "{text}");
        }
    }

    #[test]
    fn letters_words_and_phrases_are_told_apart() {
        for (text, expected) in [
            ("RB\nb r\n--", "R+B/B+R/"),
            ("??B\n？AB", "?+?+B/?+A+B"),
            ("??? red\n?? red blue", "?+?+?+red/?+?+red+blue"),
            ("??? ??? red\n??? red", "?+?+red/?+red"),
            (
                "red light blue\nlight blue red",
                "red+light blue/light blue+red",
            ),
            ("Aa\naA", "A+a/a+A"),
            ("e\u{301}B\nBÉ", "e\u{301}+B/B+e\u{301}"),
            ("red\nblue\nred", "red/blue/red"),
            ("wine sand\nwine", "wine+sand/wine"),
            (
                "light blue, red\nred\nLight  Blue",
                "light blue+red/red/light blue",
            ),
            (
                "red blue, red\nblue, red blue",
                "red+blue+red/blue+red+blue",
            ),
            ("#ff0000 #0000ff\n# note\n-", "#ff0000+#0000ff/"),
        ] {
            assert_eq!(tubes(text), expected);
        }
    }

    #[test]
    fn dashes_above_the_items_give_the_capacity() {
        let puzzle = read(&mut Source::new("RB--\nBR\n------", 1)).unwrap();
        assert_eq!(
            (puzzle.capacity, puzzle.tubes[0].len()),
            (Some(Capacity::All(4)), 2)
        );
    }

    #[test]
    fn a_comment_or_a_stray_name_that_may_change_the_level_is_refused() {
        assert!(tubes("# top first\nred blue\nblue red").contains("-D order=top-first"));
        assert_eq!(
            tubes("# bottom to top\nred blue\nblue red"),
            "red+blue/blue+red"
        );
        assert!(tubes("red blue\n#red blue\nblue red").starts_with("line 2, column 1"));
        let misspelt = "red blue red tan\nblue rde blue tan\nred blue tan tan\n-";
        assert!(tubes(misspelt).starts_with("line 2, column 1: `rde`"));
    }

    #[test]
    fn gaps_are_refused_at_their_place() {
        assert!(tubes("red - blue").starts_with("line 1, column 5: tube 1 has a gap"));
        assert!(tubes("a b c\na\t\tb").starts_with("line 2, column 3: tube 2 has a gap"));
        assert!(tubes("red,,blue").starts_with("line 1, column 5: tube 1 has a gap"));
    }

    #[test]
    fn other_formats_do_not_fit() {
        for text in [
            "A B C\nA B\n",
            "010\n111\n",
            "Colour,Shape\nred,oval\n",
            "1 2\n---\n",
            "x-x\n---\nxx-\n",
            "Colour,Number\n,-\nRed,1\n",
        ] {
            assert!(!fits(text), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(500))]

        #[test]
        fn any_text_is_refused_or_a_valid_puzzle(text in "[-aAb1é\u{301}?#:\" ,;\t\n]{0,30}") {
            fits(&text);
            if let Ok(puzzle) = read(&mut Source::new(&text, 1)) {
                prop_assert!(crate::puzzle::Puzzle::validate(&puzzle).is_ok());
            }
        }
    }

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
        assert!(
            tubes(
                "red blue # top first
blue red
-"
            )
            .contains("from its top")
        );
    }
}
