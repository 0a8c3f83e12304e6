//! The `tubes` format: a tube a line, bottom first unless `-D order` says otherwise.

mod items;
mod lines;

use itertools::Itertools;

use super::slips::{self, is_filler};
use super::warnings::is_hidden;
use super::{Capacity, ColourSort, HIDDEN};
use crate::error::{Error, Result};
use crate::puzzle::Source;
use crate::puzzles::common::palette;
use crate::puzzles::common::spelling::{Spellings, folded};
use crate::puzzles::common::table::SEPARATORS;
use crate::show::words::escaped;
use items::{
    Reading, is_even, is_lettered, letters, spell_out_hidden, unquoted, with_phrases, with_shades,
    words,
};
use lines::{bare_rows, is_empty_tube, lines, pass_over_comments};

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
        assert!(tubes("red blue # top first\nblue red\n-").contains("from its top"));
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
}
