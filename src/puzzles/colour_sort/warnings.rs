//! Points out what is probably a mistake in copying a level.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{ColourSort, Goal, HIDDEN};
use crate::error::nearest;
use crate::puzzles::common::spelling::differing_in_case;
use crate::show::words::{counted, escaped};

const MOST_WARNINGS: usize = 10;

pub(super) fn is_hidden(colour: &str) -> bool {
    !colour.is_empty() && colour.chars().all(|c| matches!(c, '?' | '？' | '❓'))
}

pub(super) fn is_gap(colour: &str) -> bool {
    colour.chars().all(|c| matches!(c, '-' | '–' | '—' | '−'))
}

pub(super) fn warnings(puzzle: &ColourSort) -> Vec<String> {
    let mut totals = IndexMap::<&str, usize>::new();
    for colour in puzzle.tubes.iter().flatten() {
        *totals.entry(colour).or_default() += 1;
    }
    let capacity = puzzle.sizes().into_iter().max().unwrap_or(0);
    let has_hidden = totals.shift_remove(HIDDEN).is_some();
    let frequencies = totals.values().copied().counts().into_iter();
    let usual = frequencies.max_by_key(|&(total, colours)| (colours, total == capacity, total));
    let usual = usual.map_or(0, |usual| usual.0);
    let is_odd = |total: usize| match puzzle.goal() {
        _ if has_hidden => false,
        Goal::FullTubes => total != usual && !total.is_multiple_of(capacity),
        _ => total != usual,
    };
    let mut odd = Vec::from_iter(totals.iter().filter(|&(_, &total)| is_odd(total)));
    odd.sort_by_cached_key(|&(_, &total)| total);

    let marks = totals.keys().filter_map(|colour| {
        let what = is_hidden(colour).then_some("a hidden item");
        let what = what.or(is_gap(colour).then_some("a gap"))?;
        Some(format!("`{colour}` is taken as a colour, not as {what}"))
    });
    let uneven = odd.iter().map(|&(&colour, &total)| {
        // The right name is most likely one that is short of items. Any letter is near any other.
        let short = odd.iter().map(|other| other.0);
        let others = short.chain(totals.keys()).copied();
        let near = nearest(colour, others.filter(|&other| other != colour));
        let near = near.filter(|_| colour.chars().count() > 1);
        let near = near.map(|near| format!("; the nearest other name is `{}`", escaped(near)));
        format!(
            "`{}` appears {}, where {usual} is usual{}",
            escaped(colour),
            counted(total, "time"),
            near.unwrap_or_default()
        )
    });
    let no_room = (puzzle.has_no_room())
        .then(|| "no tube has room; an empty tube is `-` in text and `[]` in JSON".into());
    marks
        .chain(differing_in_case(&mut totals.keys().copied()))
        .chain(uneven)
        .chain(no_room)
        .take(MOST_WARNINGS)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warned(tubes: &str) -> Vec<String> {
        let tube = |tube: &str| tube.split(' ').map(Into::into).collect();
        warnings(&ColourSort {
            tubes: tubes.split(',').map(tube).collect(),
            ..ColourSort::default()
        })
    }

    #[test]
    fn a_misspelt_colour_is_shown_with_its_nearest_name() {
        assert_eq!(
            warned("red blue red,blue rde blue")[0],
            "`rde` appears 1 time, where 3 is usual; the nearest other name is `red`"
        );
        assert!(warned("red blue,blue,red").is_empty());
    }

    #[test]
    fn a_level_with_no_room_is_pointed_out() {
        assert!(warned("red blue,blue red,0 0")[0].starts_with("no tube has room"));
    }

    #[test]
    fn only_one_question_mark_is_a_hidden_item() {
        assert!(warned("?? red,?? red")[0].contains("hidden"));
        assert!(warned("? red,? blue,red").is_empty());
    }
}
