//! The links and files of puzz.link, and the links of Simon Tatham's collection, as models. A link is
//! only ever read, and never fetched.

mod pzpr;
mod pzprv3;
mod tatham;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::error::Result;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::table::sample;

/// A link a line.
pub const LINK: Format<Value> = Format::new(
    "link",
    &[],
    |text| {
        sample(text)
            .lines()
            .any(|line| link_start(line.trim().trim_start_matches('"')) == Some(0))
    },
    read,
)
.in_parts(|text| links(text).collect())
.written_by(pzpr::write);

/// A file that puzz.link saves.
pub const PZPRV3: Format<Value> = Format::new(
    "pzprv3",
    &[],
    |text| text.trim_start().starts_with("pzprv3"),
    pzprv3::read,
);

const MOST_SIDE: usize = 300;
const CUT_SHORT: &str = "the link is cut short, or has a wrong character";

/// What is wrong with a link, if anything.
type Reading<T> = Result<T, String>;

fn link_start(line: &str) -> Option<usize> {
    ["https://", "http://", "pzv.jp/", "puzz.link/"]
        .iter()
        .filter_map(|start| line.find(start))
        .min()
}

/// A link may have a title before it, and quotes round it.
fn links(text: &str) -> impl Iterator<Item = &str> {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| Some(line[link_start(line)?..].trim_end_matches('"')))
}

fn read(source: &mut Source<'_>) -> Result<Value> {
    let link = links(source.text())
        .exactly_one()
        .map_err(|_| source.error(source.text(), "expected one link"))?;
    source.pass_over(
        &mut source.lines().filter(|line| !line.contains(link)),
        &mut [link].into_iter(),
    )?;
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy();
    let model = match (link.split_once(".html#"), link.split_once('?')) {
        (Some((page, id)), _) => {
            tatham::read(page.rsplit('/').next().unwrap_or_default(), &decoded(id))
        }
        (_, Some((page, query))) if page.ends_with("/p") || page.ends_with("/p.html") => {
            pzpr::read(&decoded(query))
        }
        _ => Err(
            "this is no link to a puzzle of puzz.link, or to a game of Simon Tatham's with its id"
                .into(),
        ),
    };
    model.map_err(|cause| source.error(link, cause))
}

fn side(text: &str) -> Reading<usize> {
    text.parse()
        .ok()
        .filter(|own| (1..=MOST_SIDE).contains(own))
        .ok_or_else(|| format!("a side must be a number from 1 to {MOST_SIDE}"))
}

/// The region of each cell, counted in reading order. `is_border` is asked of a cell and the next on
/// its right or, if its second argument holds, below it.
fn regions([rows, cols]: [usize; 2], is_border: impl Fn(usize, bool) -> bool) -> Vec<usize> {
    let (mut regions, mut count) = (vec![usize::MAX; rows * cols], 0);
    for start in 0..regions.len() {
        let mut open = Vec::from_iter((regions[start] == usize::MAX).then_some(start));
        count += open.len();
        while let Some(cell) = open.pop() {
            if std::mem::replace(&mut regions[cell], count - 1) == usize::MAX {
                open.extend(
                    (cell % cols + 1 < cols && !is_border(cell, false)).then_some(cell + 1),
                );
                open.extend(
                    (cell / cols + 1 < rows && !is_border(cell, true)).then_some(cell + cols),
                );
                open.extend(
                    cell.checked_sub(1)
                        .filter(|&own| cell % cols > 0 && !is_border(own, false)),
                );
                open.extend(cell.checked_sub(cols).filter(|&own| !is_border(own, true)));
            }
        }
    }
    regions
}

/// The field `grid` of a puzzle, from its cells as a kind would spell them.
fn grid(puzzle: &str, cells: &[String], cols: usize) -> Value {
    let row = |row: &[String]| match puzzle {
        "sudoku" => row
            .iter()
            .map(|own| own.parse::<u32>().unwrap_or(0))
            .collect(),
        "slitherlink" => json!(row.concat().replace('?', ".")),
        "akari" => row.iter().map(|own| own.replace('?', "#")).collect(),
        _ => json!(row),
    };
    cells.chunks(cols).map(row).collect()
}
