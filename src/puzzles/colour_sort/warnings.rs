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

fn totals(puzzle: &ColourSort) -> IndexMap<&str, usize> {
    let mut totals = IndexMap::new();
    for colour in puzzle.tubes.iter().flatten() {
        *totals.entry(&colour[..]).or_default() += 1;
    }
    totals
}

/// The colours that have too few items or too many, the rarest first. Each comes with how many it
/// has, and how many are usual.
pub(super) fn miscounted(puzzle: &ColourSort) -> Vec<(&str, usize, usize)> {
    let (mut totals, capacity) = (
        totals(puzzle),
        puzzle.sizes().into_iter().fold(1, usize::max),
    );
    let hidden = totals.shift_remove(HIDDEN);
    let frequencies = totals.values().copied().counts().into_iter();
    let usual = frequencies.max_by_key(|&(total, colours)| (colours, total == capacity, total));
    // A number that only some colours share is more likely a slip than the capacity is.
    let is_shared = |&(total, colours): &(usize, usize)| {
        colours == totals.len() || total > 1 && 2 * colours > totals.len()
    };
    let usual = usual.filter(is_shared).map_or(capacity, |usual| usual.0);
    let lacking: usize = totals
        .values()
        .map(|&own| capacity.saturating_sub(own))
        .sum();
    let (rarest, are_single) = (
        totals.values().min(),
        2 * totals.values().filter(|&&own| own > capacity).count() < totals.len(),
    );
    let is_odd = |total: &usize| match (hidden, puzzle.goal()) {
        // The hidden items must make up what the colours lack.
        (Some(hidden), _) => {
            are_single && (*total > capacity || lacking > hidden && Some(total) == rarest)
        }
        (_, Goal::FullTubes) => *total != usual && !total.is_multiple_of(capacity),
        _ => *total != usual,
    };
    let usual = hidden.map_or(usual, |_| capacity);
    let odd = totals
        .iter()
        .filter(|own| is_odd(own.1))
        .map(|(&colour, &total)| (colour, total, usual));
    odd.sorted_by_key(|own| own.1).collect()
}

pub(super) fn warnings(puzzle: &ColourSort) -> Vec<String> {
    let (mut totals, odd) = (totals(puzzle), miscounted(puzzle));
    let empty = totals.is_empty().then(|| "every tube is empty".into());
    let has_hidden = totals.shift_remove(HIDDEN).is_some();
    let marks = totals.keys().filter_map(|colour| {
        let what = is_hidden(colour).then_some("a hidden item");
        let what = what.or(is_gap(colour).then_some("a gap"))?;
        Some(format!("`{colour}` is taken as a colour, not as {what}"))
    });
    let uneven = odd.iter().map(|&(colour, total, usual)| {
        // The right name is most likely one that is short of items. Any letter is near any other.
        let short = odd.iter().map(|other| other.0);
        let others = short.chain(totals.keys().copied());
        let near = nearest(colour, others.filter(|&other| other != colour));
        let near = near.filter(|_| colour.chars().count() > 1);
        let near = near.map(|near| format!("; the nearest other name is `{}`", escaped(near)));
        let lack = if has_hidden && total < usual {
            ", and too few items are hidden to make up every colour"
        } else {
            ""
        };
        format!(
            "`{}` appears {}, where {usual} is usual{lack}{}",
            escaped(colour),
            counted(total, "time"),
            near.unwrap_or_default()
        )
    });
    let no_room = (puzzle.has_no_room())
        .then(|| "no tube has room; an empty tube is `-` in text and `[]` in JSON".into());
    let mut all = marks
        .chain(differing_in_case(&mut totals.keys().copied()))
        .chain(uneven)
        .chain(no_room)
        .chain(empty);
    let first = all.by_ref().take(MOST_WARNINGS).collect_vec();
    let more = Some(all.count())
        .filter(|&own| own > 0)
        .map(|own| format!("and {} of this sort", counted(own, "more warning")));
    first.into_iter().chain(more).collect()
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
    fn a_slip_is_seen_beside_hidden_items() {
        assert!(warned("? red red,? blue rde,blue,red")[0].starts_with("`rde` appears 1 time"));
        assert!(
            warned("? red red,? red red,blue blue,lime lime lime")[0]
                .starts_with("`red` appears 4 times")
        );
        assert!(warned("? ? red,? ? blue,? ? red,red").is_empty());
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
