//! The `matrix` format: an option a row and an item a column, in `0` and `1`.

use itertools::Itertools;

use super::ExactCover;
use crate::error::Result;
use crate::model::limit_entries;
use crate::puzzle::{Format, Source};
use crate::puzzles::common::grid::{self, Rectangle};
use crate::puzzles::common::table::sample;

pub(super) const FORMAT: Format<ExactCover> = Format::new("matrix", &["matrix"], fits, read);

fn is_bit(mark: char) -> bool {
    matches!(mark, '0' | '1')
}

/// Rows of `0` and `1`, unless they show that they are lights: by being several boards, or by being
/// square and either typed without spaces or with a row of zeros, which would be no option.
fn fits(text: &str) -> bool {
    let matrix = Rectangle::new(sample(text), &is_bit);
    let rows = matrix.rows().collect_vec();
    let lines = rows
        .iter()
        .map(|row| row.filled().collect::<String>())
        .collect_vec();
    let is_square = lines.iter().all(|line| line.len() == lines.len());
    let is_like_lights = rows.iter().all(|row| row.filled().count() == 1)
        || lines.iter().any(|line| !line.contains('1'));
    let blocks =
        grid::rows(sample(text)).chunk_by(|row| row.width() > 0 && !grid::is_title(row, &is_bit));
    let boards = blocks
        .into_iter()
        .filter_map(|(is_cells, rows)| (is_cells && rows.count() > 1).then_some(()));
    lines.len() > 1
        && lines.iter().any(|line| line.contains('1'))
        && lines.iter().all(|line| line.chars().all(is_bit))
        && !(is_square && is_like_lights)
        && boards.count() <= 1
}

fn read(source: &mut Source<'_>) -> Result<ExactCover> {
    let matrix = Rectangle::new(source.text(), &is_bit);
    let (mut puzzle, mut entries) = (ExactCover::default(), 0);
    matrix.read(source, "0 or 1", |row| {
        if puzzle.items.is_empty() {
            let names = matrix
                .header
                .iter()
                .flat_map(|header| header.filled())
                .tail(row.len());
            puzzle.items = names.unique().map(Into::into).collect();
        }
        if puzzle.items.len() != row.len() {
            puzzle.items = (1..=row.len()).map(|column| format!("c{column}")).collect();
        }
        let option = row
            .match_indices('1')
            .map(|(at, _)| puzzle.items[at].clone())
            .collect_vec();
        entries += option.len() as u64;
        puzzle.options.push(option);
        limit_entries(entries)
    })?;
    Ok(puzzle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_named_by_the_header_or_else_by_their_columns() {
        let options = |text| read(&mut Source::new(text, 1)).unwrap().options;
        assert_eq!(options("1 0 1\n0 1 0"), [vec!["c1", "c3"], vec!["c2"]]);
        assert_eq!(
            options("shift,Mon,Tue\nAnn,1,1\nBob,0,1"),
            [vec!["Mon", "Tue"], vec!["Tue"]]
        );
    }

    #[test]
    fn what_shows_that_it_is_lights_does_not_fit() {
        assert!(fits("101\n010") && fits("1,0\n0,1"));
        for text in [
            "10\n01",
            "1,1\n0,0",
            "101\n010\n\n111\n000",
            "x-\n-x",
            "101",
        ] {
            assert!(!fits(text), "{text}");
        }
    }
}
