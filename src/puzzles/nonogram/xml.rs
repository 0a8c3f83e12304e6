//! The XML of webpbn.com: a `puzzle` with its `color`s, and `clues` for the rows and the columns.

use std::collections::BTreeMap;

use itertools::Itertools;
use roxmltree::{Document, Node, ParsingOptions};

use super::{BLACK, Nonogram, Run};
use crate::error::Result;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::table::sample;
use crate::show::words::escaped;

pub(super) const FORMAT: Format<Nonogram> = Format::new(
    "webpbn",
    &["xml", "pbn"],
    |text| sample(text).contains("<puzzleset") || sample(text).contains("<clues"),
    read,
);

/// The parser recurses into each element, and a puzzle is six deep.
const MOST_DEPTH: i64 = 64;

fn children<'a, 't>(node: Node<'a, 't>, name: &'static str) -> impl Iterator<Item = Node<'a, 't>> {
    node.children().filter(move |own| own.has_tag_name(name))
}

fn read(source: &mut Source<'_>) -> Result<Nonogram> {
    let text = source.text().trim_start();
    let change = |tag: &str| {
        if tag.starts_with('/') {
            -1
        } else {
            i64::from(tag.starts_with(char::is_alphabetic) && !tag.contains("/>"))
        }
    };
    if text.contains("<!ENTITY")
        || text
            .split('<')
            .skip(1)
            .scan(0, |depth, tag| {
                *depth += change(tag);
                Some(*depth)
            })
            .any(|depth| depth > MOST_DEPTH)
    {
        return Err(source.error(
            text,
            format!(
                "the XML declares entities, or is nested past the limit of {MOST_DEPTH} levels"
            ),
        ));
    }
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    // The format's DTD declares this entity. The number is as long, so places stay the same.
    let plain = text.replace("&copy;", "&#169;");
    let document = Document::parse_with_options(&plain, options).map_err(|cause| {
        source.error(
            text.lines()
                .nth(cause.pos().row as usize - 1)
                .unwrap_or(text),
            escaped(&cause.to_string()),
        )
    })?;
    let refusal = |node: Node<'_, '_>, cause: &str| source.error(&text[node.range()], cause);
    let puzzle = document
        .descendants()
        .filter(|own| own.has_tag_name("puzzle"))
        .exactly_one();
    let puzzle =
        puzzle.map_err(|_| source.error(text, "the file must hold exactly one `puzzle`"))?;
    if puzzle.attribute("type").is_some_and(|own| own != "grid") {
        return Err(refusal(puzzle, "only puzzles of the type `grid` are read"));
    }
    let (usual, mut letters, mut colours) = (
        puzzle.attribute("defaultcolor").unwrap_or("black"),
        BTreeMap::from([("black", BLACK)]),
        BTreeMap::new(),
    );
    let background = puzzle.attribute("backgroundcolor").unwrap_or("white");
    letters.remove(background);
    let mut free = ('a'..='z').chain('A'..='Z');
    for colour in children(puzzle, "color")
        .filter(|own| ![Some("black"), Some(background)].contains(&own.attribute("name")))
    {
        let (name, letter) = colour
            .attribute("name")
            .zip(free.next())
            .ok_or_else(|| refusal(colour, "a colour needs a `name`, and there may be 52"))?;
        let shade = colour.text().unwrap_or_default().trim();
        let shade = if shade.len() == 3 {
            shade.chars().flat_map(|own| [own; 2]).collect()
        } else {
            shade.to_owned()
        };
        letters.insert(name, letter);
        colours.insert(letter, format!("#{shade}"));
    }
    let run = |count: Node<'_, '_>| {
        let colour = letters
            .get(count.attribute("color").unwrap_or(usual))
            .ok_or_else(|| refusal(count, "this colour is not declared, or is the background"))?;
        let length = count
            .text()
            .unwrap_or_default()
            .trim()
            .parse()
            .ok()
            .filter(|&own| own > 0 && count.has_tag_name("count") && count.children().count() == 1);
        Ok(Run {
            length: length
                .ok_or_else(|| refusal(count, "expected a `count` with a whole number from 1"))?,
            colour: *colour,
        })
    };
    let clues = |kind: &str| {
        let clues = children(puzzle, "clues")
            .filter(|own| own.attribute("type") == Some(kind))
            .exactly_one();
        let clues = clues.map_err(|_| {
            refusal(
                puzzle,
                &format!("the puzzle must have its `clues` of the type `{kind}` once"),
            )
        })?;
        let line = |line: Node<'_, '_>| match line.has_tag_name("line")
            && line
                .children()
                .all(|own| !own.is_text() || own.text().is_some_and(|own| own.trim().is_empty()))
        {
            true => line.children().filter(Node::is_element).map(run).collect(),
            false => Err(refusal(line, "expected a `line` of `count`s")),
        };
        clues
            .children()
            .filter(Node::is_element)
            .map(line)
            .collect::<Result<Vec<Vec<_>>>>()
    };
    Ok(Nonogram {
        colours,
        ..Nonogram::new(clues("rows")?, clues("columns")?)
    })
}
