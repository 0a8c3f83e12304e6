//! The `non` format: `width`, `height`, and then a clue a line under `rows` and under `columns`.

use itertools::Itertools;

use super::Nonogram;
use crate::error::Result;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::table::sample;
use crate::show::words::{counted, escaped};

pub(super) const FORMAT: Format<Nonogram> =
    Format::new("non", &["non"], fits, read).written_by(write);

/// A line that begins with a word, and the lines below it up to the next such.
struct Section<'a> {
    key: &'a str,
    value: &'a str,
    lines: Vec<&'a str>,
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'))
    {
        let (key, value) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
        match sections.last_mut() {
            _ if line.starts_with(char::is_alphabetic) => sections.push(Section {
                key,
                value: value.trim(),
                lines: Vec::new(),
            }),
            Some(last) => last.lines.push(line),
            None => {}
        }
    }
    sections
}

fn fits(text: &str) -> bool {
    let sections = sections(sample(text));
    let has = |keys: &[&str]| {
        sections
            .iter()
            .any(|section| keys.contains(&&*section.key.to_lowercase()))
    };
    has(&["width", "height"]) && has(&["rows", "columns"])
}

fn number(word: &str, source: &Source<'_>) -> Result<u32> {
    let is_coloured = word
        .trim_end_matches(char::is_alphabetic)
        .parse::<u32>()
        .is_ok();
    let why = if is_coloured {
        "has a colour, and only nonograms of one colour are solved"
    } else {
        "is no whole number from 0"
    };
    word.parse()
        .map_err(|_| source.error(word, format!("`{:.40}` {why}", escaped(word))))
}

fn clues(
    sections: &[Section<'_>],
    key: &str,
    size: &str,
    source: &Source<'_>,
) -> Result<Vec<Vec<u32>>> {
    let only = |key: &str| {
        let found = sections
            .iter()
            .filter(|section| section.key.eq_ignore_ascii_case(key));
        found.at_most_one().map_err(|both| {
            source.error(
                both.last().map_or("", |last| last.key),
                format!("`{key}` is given twice"),
            )
        })
    };
    let section = only(key)?
        .ok_or_else(|| source.error(source.text(), format!("there is no section `{key}`")))?;
    let mut lines = Vec::from_iter(
        section
            .lines
            .iter()
            .copied()
            .filter(|line| !line.is_empty()),
    );
    if let Some(stated) = only(size)? {
        let stated = number(stated.value, source)? as usize;
        // Some files leave a line blank where it has no run. That is clear if only one blank follows.
        let within = section
            .lines
            .get(..stated)
            .filter(|_| section.lines[stated..].iter().all(|line| line.is_empty()));
        let is_clear = section.lines.len() <= stated + 1
            && section
                .lines
                .first()
                .is_some_and(|first| !first.is_empty() || section.lines.len() > stated);
        match within.filter(|_| is_clear) {
            _ if lines.len() == stated => {}
            Some(within) if within.last().is_some_and(|last| !last.is_empty()) => {
                lines = within.into()
            }
            _ => {
                let cause = format!(
                    "`{key}` has {}, but `{size}` is {stated}",
                    counted(lines.len(), "clue")
                );
                return Err(source
                    .error(section.key, cause)
                    .with_help("write 0 for a line with no run"));
            }
        }
    }
    let runs = |line: &str| {
        line.split([',', ' ', '\t'])
            .filter(|word| !word.is_empty())
            .map(|word| number(word, source))
            .collect()
    };
    lines.into_iter().map(runs).collect()
}

fn read(source: &mut Source<'_>) -> Result<Nonogram> {
    let sections = sections(source.text());
    if let Some(colour) = sections
        .iter()
        .find(|section| matches!(section.key, "color" | "colour"))
    {
        return Err(source.error(
            colour.key,
            "the file has colours, and only nonograms of one colour are solved",
        ));
    }
    Ok(Nonogram {
        rows: clues(&sections, "rows", "height", source)?,
        cols: clues(&sections, "columns", "width", source)?,
    })
}

fn write(Nonogram { rows, cols }: &Nonogram, _: &mut Vec<&'static str>) -> Result<String> {
    let lines = |clues: &[Vec<u32>]| {
        clues
            .iter()
            .map(|clue| clue.iter().pad_using(1, |_| &0).join(","))
            .join("\n")
    };
    let (width, height) = (cols.len(), rows.len());
    Ok(format!(
        "width {width}\nheight {height}\n\nrows\n{}\n\ncolumns\n{}\n",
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
    fn faults_are_named_at_their_place() {
        for (from, to, said) in [
            (
                "height 3",
                "height 4",
                "line 4, column 1: `rows` has 3 clues, but `height` is 4",
            ),
            ("1,1", "1,1a", "line 10, column 3: `1a` has a colour"),
            (
                "width 2",
                "color a #ff0000",
                "line 1, column 1: the file has colours",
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
