//! The `non` format: `width`, `height`, and then a clue a line under `rows` and under `columns`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{BLACK, Nonogram, Run};
use crate::error::{Error, Result};
use crate::puzzle::{Format, Source};
use crate::puzzles::common::all_ok;
use crate::puzzles::common::table::sample;
use crate::show::words::{counted, escaped};

pub(super) const FORMAT: Format<Nonogram> = Format::new("non", &["non", "nonpack"], fits, read)
    .in_parts(puzzles)
    .written_by(write);

/// The keys that have lines below them.
const LISTS: [&str; 4] = ["rows", "columns", "goal", "saved"];

/// A line that begins with a key, and the lines below it up to the next such.
struct Section<'a> {
    key: &'a str,
    value: &'a str,
    lines: Vec<&'a str>,
    /// A comment among them, or a bare word after them, that may be a mistyped clue.
    doubt: Option<&'a str>,
}

impl Section<'_> {
    fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

/// The first has no key. A key has two letters or more, so a letter typed for a digit is none.
fn sections(text: &str) -> Vec<Section<'_>> {
    let section = |key, value| Section {
        key,
        value,
        lines: Vec::new(),
        doubt: None,
    };
    let mut sections = vec![section("", "")];
    for line in text.lines().map(str::trim) {
        let (key, value) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
        let is_key = key.chars().take_while(|mark| mark.is_alphabetic()).count() > 1
            && !key.chars().all(|mark| "lIOo".contains(mark));
        let is_comment = line.starts_with('#') && !line[1..].starts_with(char::is_numeric);
        let is_stray =
            is_key && value.is_empty() && !LISTS.iter().any(|own| own.eq_ignore_ascii_case(key));
        let is_numbers =
            is_comment && line.contains(char::is_numeric) && !line.contains(char::is_alphabetic);
        if let Some(last) = sections.last_mut().filter(|_| is_stray || is_numbers) {
            last.doubt.get_or_insert(line);
        }
        match sections.last_mut() {
            _ if is_key => sections.push(section(key, value.trim())),
            Some(last) if !is_comment => last.lines.push(line),
            _ => {}
        }
    }
    sections
}

fn puzzles(text: &str) -> Vec<&str> {
    let parts = text
        .split("\n====")
        .map(|part| part.trim_start_matches('='));
    parts.filter(|part| !part.trim().is_empty()).collect()
}

fn fits(text: &str) -> bool {
    let sections = sections(sample(text));
    let has = |key: &str| sections.iter().any(|section| section.is(key));
    (has("width") || has("height")) && (has("rows") || has("columns"))
}

fn number(word: &str, source: &Source<'_>) -> Result<u32> {
    word.parse().map_err(|_| {
        source.error(
            word,
            format!("`{:.40}` is no whole number from 0", escaped(word)),
        )
    })
}

fn only<'s, 'a>(
    sections: &'s [Section<'a>],
    key: &str,
    source: &Source<'_>,
) -> Result<Option<&'s Section<'a>>> {
    let mut found = sections.iter().filter(|section| section.is(key));
    match (found.next(), found.next()) {
        (_, Some(second)) => Err(source.error(second.key, format!("`{key}` is given twice"))),
        (first, None) => Ok(first),
    }
}

/// A blank line is a clue with no run, where the size shows that it must be one.
fn clues(
    sections: &[Section<'_>],
    [key, size]: [&str; 2],
    colours: &BTreeMap<char, String>,
    source: &Source<'_>,
) -> Result<Vec<Vec<Run>>> {
    let missing = || source.error(source.text(), format!("there is no section `{key}`"));
    let Section {
        key: place,
        value,
        lines,
        doubt,
    } = only(sections, key, source)?.ok_or_else(missing)?;
    if !value.is_empty() {
        return Err(source.error(value, "a clue needs a line of its own"));
    }
    let stated = only(sections, size, source)?.map(|own| number(own.value, source));
    if let Some(line) = doubt.filter(|_| stated.is_none()) {
        return Err(source.error(
            line,
            format!("this line may be a clue, and no `{size}` says whether it is"),
        ));
    }
    let filled = Vec::from_iter(lines.iter().copied().filter(|line| !line.is_empty()));
    let end = lines
        .iter()
        .rposition(|line| !line.is_empty())
        .map_or(0, |last| last + 1);
    let refusal = |cause| {
        Err(source
            .error(place, cause)
            .with_help("write 0 for a line with no run"))
    };
    let lines = match stated.transpose()?.map(|stated| stated as usize) {
        None if filled.len() == end => &filled[..],
        None => {
            return refusal(format!(
                "`{key}` has a blank line, and no `{size}` says whether that is a clue"
            ));
        }
        Some(stated) if stated == filled.len() => &filled[..],
        Some(stated) if (end..=lines.len()).contains(&stated) => &lines[..stated],
        Some(stated) => {
            return refusal(format!(
                "`{key}` has {}, but `{size}` is {stated}",
                counted(filled.len(), "clue")
            ));
        }
    };
    let runs = |line: &&str| {
        let words = line.split([',', ' ', '\t']).filter(|word| !word.is_empty());
        let run = |word: &str| match word.parse::<Run>() {
            Ok(run) if run.colour == BLACK || colours.contains_key(&run.colour) => Ok(run),
            Ok(_) => Err(source.error(
                word,
                format!("`{word}` has a colour that no line `color` declares"),
            )),
            Err(cause) => Err(source.error(word, cause)),
        };
        Error::gather(words.map(run))
    };
    Error::gather(lines.iter().map(runs))
}

/// The rows of the cells that a player has `saved`: `1` is filled, `0` empty and `?` open.
fn given(
    saved: &Section<'_>,
    [rows, cols]: [usize; 2],
    source: &Source<'_>,
) -> Result<Vec<String>> {
    let marks = [saved.value].into_iter().chain(saved.lines.iter().copied());
    let cell = |mark| match mark {
        '1' => Some('#'),
        '0' => Some('.'),
        _ => (mark == '?' || mark.is_ascii_alphabetic()).then_some(mark),
    };
    let cells: Option<Vec<char>> = marks
        .flat_map(|line| line.trim_matches('"').chars())
        .map(cell)
        .collect();
    match cells.filter(|cells| cells.len() == rows * cols && cols > 0) {
        Some(cells) => Ok(cells.chunks(cols).map(String::from_iter).collect()),
        None => Err(source.error(
            saved.key,
            format!("`saved` must have a `1`, `0` or `?` for each of {rows} × {cols} cells"),
        )),
    }
}

fn read(source: &mut Source<'_>) -> Result<Nonogram> {
    let sections = sections(source.text());
    let mut colours = BTreeMap::new();
    for own in sections
        .iter()
        .filter(|own| own.is("color") || own.is("colour"))
    {
        let colour = own
            .value
            .split_whitespace()
            .collect_tuple()
            .and_then(|(letter, shade)| Some((letter.parse().ok()?, shade)));
        if colour.is_none_or(|(letter, shade)| colours.insert(letter, shade.into()).is_some()) {
            return Err(source.error(
                own.key,
                "a colour is declared once, as in `color a #cc0000`",
            ));
        }
    }
    let others = sections
        .iter()
        .filter(|own| !LISTS.iter().any(|key| own.is(key)));
    if let Some(line) = others
        .flat_map(|own| &own.lines)
        .find(|line| line.starts_with(char::is_numeric))
    {
        return Err(source.error(
            line,
            "this line looks like a clue, but is under neither `rows` nor `columns`",
        ));
    }
    let [rows, cols] = [["rows", "height"], ["columns", "width"]]
        .map(|keys| clues(&sections, keys, &colours, source));
    all_ok!(rows, cols)?;
    let (rows, cols) = (rows?, cols?);
    // A blank line may as well be where a clue was lost, and then the totals differ.
    let total = |clues: &[Vec<Run>]| {
        clues
            .iter()
            .flatten()
            .map(|run| u64::from(run.length))
            .sum::<u64>()
    };
    if total(&rows) != total(&cols) && rows.iter().chain(&cols).any(Vec::is_empty) {
        let cause = format!(
            "a clue seems to be missing: with each blank line as a line with no run, the rows have {} filled cells and the columns {}",
            total(&rows),
            total(&cols)
        );
        return Err(source
            .error(source.text(), cause)
            .with_help("write 0 for a line with no run"));
    }
    let saved = only(&sections, "saved", source)?;
    let given = saved.map(|saved| given(saved, [rows.len(), cols.len()], source));
    Ok(Nonogram {
        given: given.transpose()?,
        rows,
        cols,
        colours,
    })
}

fn write(
    Nonogram {
        rows,
        cols,
        given,
        colours,
    }: &Nonogram,
    _: &mut Vec<&'static str>,
) -> Result<String> {
    let lines = |clues: &[Vec<Run>]| {
        clues
            .iter()
            .map(|clue| {
                clue.iter()
                    .copied()
                    .pad_using(1, |_| Run::black(0))
                    .join(",")
            })
            .join("\n")
    };
    let (width, height) = (cols.len(), rows.len());
    let saved = given.as_ref().map_or(String::new(), |given| {
        let cells = given.concat().replace('#', "1").replace('.', "0");
        format!("\nsaved \"{cells}\"\n")
    });
    let colours = colours
        .iter()
        .map(|(letter, shade)| format!("color {letter} {shade}\n"))
        .join("");
    Ok(format!(
        "{colours}width {width}\nheight {height}\n\nrows\n{}\n\ncolumns\n{}\n{saved}",
        lines(rows),
        lines(cols)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "width 2\nheight 3\n\nrows\n1\n0\n2\n\ncolumns\n1,1\n1\n";

    fn rewritten(text: &str) -> String {
        let puzzle = read(&mut Source::new(text, 1));
        puzzle
            .and_then(|puzzle| write(&puzzle, &mut Vec::new()))
            .unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn every_way_of_writing_the_clues_reads_the_same() {
        for text in [
            CLEAN,
            "title \"2 rows\"\nheight 3\nwidth 2\ncolumns\n1 1\n1\nrows\n1\n\n0\n2\ngoal \"100011\"",
            &CLEAN.replace("\n0\n", "\n\n"),
        ] {
            assert!(fits(text));
            assert_eq!(rewritten(text), CLEAN);
        }
    }

    #[test]
    fn without_a_size_a_word_or_a_comment_among_the_clues_is_refused() {
        for slip in ["two", "# 2"] {
            let text = format!("rows\n1\n1\n{slip}\ncolumns\n2\n2");
            assert!(rewritten(&text).starts_with("line 4, column 1: this line may be a clue"));
        }
    }

    #[test]
    fn blank_clues_at_either_end_saved_cells_and_several_puzzles_are_kept() {
        let blank = "width 2\nheight 2\nrows\n\n1\n\ncolumns\n1\n\n";
        assert!(rewritten(blank).ends_with("rows\n0\n1\n\ncolumns\n1\n0\n"));
        let begun = format!("{CLEAN}\nsaved \"1?0???\"\n");
        assert_eq!(rewritten(&begun), begun);
        assert_eq!(puzzles(&format!("{CLEAN}====\n{CLEAN}====\n")).len(), 2);
    }

    #[test]
    fn faults_are_named_at_their_place() {
        for (from, to, said) in [
            (
                "height 3",
                "height 5",
                "line 4, column 1: `rows` has 3 clues, but `height` is 5",
            ),
            (
                "0\n2\n",
                "0\n",
                "line 1, column 1: a clue seems to be missing",
            ),
            ("1,1", "1,1a", "line 10, column 3: `1a` has a colour"),
            (
                "width 2",
                "color red",
                "line 1, column 1: a colour is declared once",
            ),
            (
                "height 3\n\nrows\n1\n0",
                "\n\nrows\n1\n",
                "line 4, column 1: `rows` has a blank line",
            ),
            ("\n0\n", "\nO\n", "line 6, column 1: `O` is no whole number"),
            (
                "\n0\n",
                "\nnone\n",
                "line 7, column 1: this line looks like a clue",
            ),
            ("1,1", "-1", "line 10, column 1: `-1` is no whole number"),
            ("columns", "rows", "line 9, column 1: `rows` is given twice"),
        ] {
            assert!(
                rewritten(&CLEAN.replace(from, to)).starts_with(said),
                "{to}"
            );
        }
    }
}
