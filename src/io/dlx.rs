//! Writes an exact cover for Knuth's programs.
//!
//! They take names of up to 8 ASCII characters, colours of one character, and bounds of up to 7
//! digits with an upper one above 0. Comments say what stands for a name that they would not take.

use std::io::{self, Write};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::encode::Names;
use crate::model::{Bounds, ExactCover, Use};

const MOST_NAME_LENGTH: usize = 8;
const MOST_BOUND: u32 = 9_999_999;

fn is_allowed(mark: char) -> bool {
    mark.is_ascii_graphic() && !matches!(mark, ':' | '|')
}

/// A user's text as it may stand in a comment.
pub(crate) fn in_ascii(text: &str) -> String {
    let written = |mark: char| match mark {
        ' '..='~' if mark != '\\' => mark.to_string(),
        _ => mark.escape_default().to_string(),
    };
    text.chars().map(written).collect()
}

/// An item as it is written.
#[derive(Default)]
struct Item {
    /// More than one if its colours outnumber the characters. Each then has one digit of a colour.
    names: Vec<String>,
    colours: IndexSet<u32>,
    /// Whether its colours are written as their author did.
    keeps_colours: bool,
    options: u32,
}

struct Writer<'a> {
    cover: &'a ExactCover,
    given: &'a Names,
    items: Vec<Item>,
    /// The characters for colours, the most legible first.
    digits: Vec<char>,
}

/// Writes Knuth's DLX format.
pub(crate) fn write(cover: &ExactCover, given: &Names, out: &mut dyn Write) -> io::Result<()> {
    if cover.bounds.is_empty() {
        // The format needs a primary item. This one has one solution too.
        return writeln!(out, "p0\np0");
    }
    let digits = ('!'..='~')
        .filter(|&mark| is_allowed(mark))
        .sorted_by_cached_key(|mark| !mark.is_alphanumeric());
    let mut writer = Writer {
        cover,
        given,
        items: Vec::new(),
        digits: digits.collect(),
    };
    writer.name_items();
    writer.write_comments(out)?;
    let declared: Vec<String> = (0..cover.items)
        .map(|item| writer.declared(item))
        .try_collect()?;
    writeln!(out, "{}", declared.join(" "))?;
    let mut options = writer.options();
    options.try_for_each(|(_, uses)| {
        writeln!(
            out,
            "{}",
            uses.iter().map(|used| writer.word(used)).format(" ")
        )
    })
}

impl<'a> Writer<'a> {
    /// The options, with their numbers, but none with an item that may not be covered.
    fn options(&self) -> impl Iterator<Item = (usize, &'a [Use])> + use<'a> {
        let cover = self.cover;
        let is_barred = |used: &Use| {
            cover
                .bounds
                .get(used.item as usize)
                .is_some_and(|bounds| bounds.high == 0)
        };
        cover
            .options
            .iter()
            .enumerate()
            .filter(move |(_, uses)| !uses.iter().any(is_barred))
    }

    fn colour_name(&self, colour: u32) -> Option<&'a String> {
        self.given.colours.get(colour as usize - 1)
    }

    fn name_items(&mut self) {
        let mut items = Vec::from_iter((0..self.cover.items).map(|_| Item::default()));
        for used in self.options().flat_map(|(_, uses)| uses) {
            let item = &mut items[used.item as usize];
            item.options += 1;
            item.colours
                .extend(Some(used.colour).filter(|&colour| colour != 0));
        }
        let is_name =
            |name: &&String, most| (1..=most).contains(&name.len()) && name.chars().all(is_allowed);
        let kept: FxHashSet<&String> = self
            .given
            .items
            .iter()
            .filter(|name| is_name(name, MOST_NAME_LENGTH))
            .collect();
        let is_free = |name: &String| name.len() <= MOST_NAME_LENGTH && !kept.contains(name);
        let mut spare = (0u32..)
            .map(|number| format!("_{number:x}"))
            .filter(is_free);
        for (number, item) in items.iter_mut().enumerate() {
            let own = self
                .given
                .items
                .get(number)
                .filter(|name| kept.contains(name))
                .cloned();
            let numbered = match number.checked_sub(self.cover.primary()) {
                None => format!("p{number}"),
                Some(secondary) => format!("s{secondary}"),
            };
            let places = item
                .colours
                .len()
                .saturating_sub(1)
                .checked_ilog(self.digits.len())
                .unwrap_or(0);
            let names = own
                .or(Some(numbered).filter(is_free))
                .into_iter()
                .chain(spare.by_ref());
            item.names = names.take(places as usize + 1).collect();
            item.keeps_colours = item.colours.iter().all(|&colour| {
                self.colour_name(colour)
                    .is_some_and(|name| is_name(&name, 1))
            });
        }
        self.items = items;
    }

    fn write_comments(&self, out: &mut dyn Write) -> io::Result<()> {
        for (number, (item, given)) in (0..).zip(self.items.iter().zip(&self.given.items)) {
            if item.names[0] != *given {
                writeln!(out, "| {} = {}", item.names[0], in_ascii(given))?;
            }
            for &colour in item.colours.iter().filter(|_| !item.keeps_colours) {
                let (word, name) = (
                    self.word(&Use {
                        item: number,
                        colour,
                    }),
                    self.colour_name(colour),
                );
                name.map_or(Ok(()), |name| {
                    writeln!(out, "| {word} = {}:{}", in_ascii(given), in_ascii(name))
                })?;
            }
        }
        let mut labels = self
            .options()
            .filter_map(|(option, _)| self.given.variables.get(option))
            .zip(1..);
        labels.try_for_each(|(label, number)| {
            writeln!(out, "| option {number} = {}", in_ascii(label))
        })
    }

    fn declared(&self, number: usize) -> io::Result<String> {
        let Item { names, options, .. } = &self.items[number];
        let names = names.join(" ");
        let Some(&Bounds { low, high }) = self.cover.bounds.get(number) else {
            return Ok(if number == self.cover.primary() {
                format!("| {names}")
            } else {
                names
            });
        };
        // An item is covered no more often than it has options.
        let low = low.min(options + 1);
        match (low, high.min(*options).max(low).max(1)) {
            (1, 1) => Ok(names),
            (low, high @ ..=MOST_BOUND) => Ok(format!("{low}:{high}|{names}")),
            _ => Err(io::Error::other(format!(
                "a bound of the item {names} has more than 7 digits"
            ))),
        }
    }

    fn word(&self, used: &Use) -> String {
        let Item {
            names,
            colours,
            keeps_colours,
            ..
        } = &self.items[used.item as usize];
        let Some(code) = colours.get_index_of(&used.colour) else {
            return names[0].clone();
        };
        if let Some(own) = self.colour_name(used.colour).filter(|_| *keeps_colours) {
            return format!("{}:{own}", names[0]);
        }
        let base = self.digits.len();
        let digit =
            |(name, place)| format!("{name}:{}", self.digits[code / base.pow(place) % base]);
        names.iter().zip(0..).map(digit).join(" ")
    }
}
