//! What the sizes of the tubes allow: whether any position is a goal, and how many tubes a colour
//! can end in.

use itertools::Itertools;

use super::space::Names;
use super::{Goal, HIDDEN};
use crate::control::Control;
use crate::error::Result;
use crate::show::words::{counted, escaped};

/// For each colour, the most tubes that its `totals` items fill exactly, if any do.
pub(super) fn most_tubes(
    totals: &[u32],
    sizes: &[u32],
    control: &Control,
) -> Result<Vec<Option<u32>>> {
    if let Ok(&size @ 1..) = sizes.iter().all_equal_value() {
        return Ok(totals
            .iter()
            .map(|&total| total.is_multiple_of(size).then_some(total / size))
            .collect());
    }
    let (highest, mut ticker) = (
        totals.iter().max().map_or(0, |&total| total as usize),
        control.ticker(),
    );
    let mut most = control.filled(None, highest + 1)?;
    most[0] = Some(0);
    for size in sizes
        .iter()
        .map(|&size| size as usize)
        .filter(|&size| size > 0)
    {
        ticker.tick_by(1 + highest as u64 / 64)?;
        for total in (size..=highest).rev() {
            most[total] = most[total].max(most[total - size].map(|tubes| tubes + 1));
        }
    }
    Ok(totals.iter().map(|&total| most[total as usize]).collect())
}

/// Why no position at all is a goal, if so. `most_tubes` is from the function of that name.
pub(super) fn lack(
    goal: Goal,
    names: &Names<'_>,
    totals: &[u32],
    sizes: &[u32],
    most_tubes: &[Option<u32>],
) -> Option<String> {
    let items_of = |colour: usize| {
        format!(
            "the {} of {}",
            counted(totals[colour], "item"),
            escaped(names[colour])
        )
    };
    let uneven = most_tubes.iter().position(Option::is_none);
    match goal {
        Goal::Reveal | Goal::Explore => (!names.contains(HIDDEN))
            .then(|| "no item is hidden, so there is none to uncover".into()),
        Goal::FullTubes => uneven.map(|colour| format!("no tubes hold just {}", items_of(colour))),
        Goal::OneTube => {
            // The largest colours take the largest tubes.
            let colours =
                (0..totals.len()).sorted_by_cached_key(|&colour| std::cmp::Reverse(totals[colour]));
            let mut pairs = colours
                .zip(sizes.iter().copied().sorted_unstable().rev())
                .enumerate();
            let Some((larger, (colour, size))) =
                pairs.find(|&(_, (colour, size))| totals[colour] > size)
            else {
                let (colours, tubes) =
                    (counted(names.len(), "colour"), counted(sizes.len(), "tube"));
                let reason = format!(
                    "each of the {colours} needs a tube of its own, but the puzzle has {tubes}"
                );
                return (names.len() > sizes.len()).then_some(reason);
            };
            let advice = uneven.map_or(
                "; if a colour may fill several tubes, the goal is `full-tubes`",
                |_| "",
            );
            Some(match larger {
                0 => format!(
                    "{} do not fit into one tube, which holds {size}{advice}",
                    items_of(colour)
                ),
                _ => format!(
                    "no tube that is large enough is left for {}{advice}",
                    items_of(colour)
                ),
            })
        }
    }
}
