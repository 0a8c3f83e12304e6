//! Slack options, which do for "at most once" what slack variables do for an inequality.
//!
//! Where pieces leave a known number of cells empty, "leave empty" becomes an option of its own, a
//! *hole*. The search can then branch on cells, and a cell that nothing covers spends a hole at
//! once. Beyond plain slack, the holes have an exact number, and the modular invariants fix their
//! total weight.

use std::array::from_fn;

use crate::backends::bitset::invariants::{self, weightings};
use crate::backends::bitset::tuning::{SLACK_LANES, SLACK_SHARES};
use crate::control::Control;
use crate::error::Stop;
use crate::model::{Bounds, ExactCover, Use};

/// `cover` with an option for each hole after its own, and an item for the holes after its own.
///
/// It applies if each option has exactly one *piece*, an item that is covered an exact number of
/// times, and otherwise only *cells*, which are covered at most once; and if all the options of a
/// piece have equally many. The solutions stay the same, one for one.
pub(crate) fn with_slack(cover: &ExactCover) -> Option<ExactCover> {
    let optional = Bounds { low: 0, high: 1 };
    let is_cell = |item: usize| {
        cover
            .bounds
            .get(item)
            .is_none_or(|&bounds| bounds == optional)
    };
    let mut areas = vec![None; cover.primary()];
    for uses in cover.options.iter() {
        let mut pieces = uses.iter().filter(|used| !is_cell(used.item as usize));
        let piece = pieces.next().filter(|_| pieces.next().is_none())?.item as usize;
        let is_regular = *areas[piece].get_or_insert(uses.len() - 1) == uses.len() - 1;
        if !is_regular || cover.bounds[piece].low != cover.bounds[piece].high {
            return None;
        }
    }
    let cells: Vec<u32> = (0..cover.items as u32)
        .filter(|&item| is_cell(item as usize))
        .collect();
    if cells.is_empty() || cover.has_colours() {
        return None;
    }
    let area = |(area, bounds): (&Option<usize>, &Bounds)| {
        area.unwrap_or(0) as u64 * u64::from(bounds.low)
    };
    let covered: u64 = areas.iter().zip(&cover.bounds).map(area).sum();
    let mut slackened = cover.clone();
    slackened.bounds.resize(cover.items, Bounds::ONCE);
    cells
        .iter()
        .for_each(|&cell| slackened.bounds[cell as usize] = Bounds::ONCE);
    slackened.items += 1;
    match (cells.len() as u64).checked_sub(covered) {
        // With too few cells, a hole that no option makes ends the search at its root.
        None => slackened.bounds.push(Bounds::ONCE),
        Some(holes) => {
            slackened.bounds.push(Bounds::exactly(holes as u32));
            for &cell in cells.iter().filter(|_| holes > 0) {
                slackened
                    .options
                    .push([cell, cover.items as u32].map(Use::plain));
            }
        }
    }
    Some(slackened)
}

/// The weight of a cell or of several, under one invariant a lane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Weight([u8; SLACK_LANES]);

impl Weight {
    pub fn is_paid(&self) -> bool {
        *self == Weight::default()
    }
}

/// What the invariants of the pieces say about the holes: their weights have a known sum. So the
/// last hole is confined to the cells of one weight.
pub(crate) struct SlackSums {
    pub item: u32,
    first_option: u32,
    moduli: [u8; SLACK_LANES],
    total: Weight,
    /// The weight of the cell of each hole option.
    weights: Vec<Weight>,
}

impl SlackSums {
    /// `slackened` is a result of [`with_slack`] whose holes begin at `first_option`.
    pub fn new(
        slackened: &ExactCover,
        first_option: usize,
        control: &Control,
    ) -> Result<Self, Stop> {
        let item = slackened.items as u32 - 1;
        let (mut moduli, mut total) = ([1; SLACK_LANES], Weight::default());
        let mut by_item = vec![Weight::default(); slackened.items];
        let mut first_lane = 0;
        for (modulus, lanes) in invariants::moduli().zip(SLACK_SHARES) {
            moduli[first_lane..][..lanes].fill(modulus.value as u8);
            let add = |sum: &mut u8, weight: u32| {
                *sum = ((u32::from(*sum) + weight) % modulus.value) as u8
            };
            for (index, mut weights) in weightings(slackened, first_option, modulus, control)?
                .into_iter()
                .enumerate()
            {
                let lane = first_lane + index % lanes;
                weights.retain(|&(weighed, _)| weighed != item);
                add(&mut total.0[lane], modulus.weigh(slackened, &weights));
                weights
                    .iter()
                    .for_each(|&(cell, weight)| add(&mut by_item[cell as usize].0[lane], weight));
            }
            first_lane += lanes;
        }
        let holes = slackened.options.iter().skip(first_option);
        let weights = holes.map(|uses| by_item[uses[0].item as usize]).collect();
        Ok(SlackSums {
            item,
            first_option: first_option as u32,
            moduli,
            total,
            weights,
        })
    }

    /// What the holes that are not among `chosen` must weigh together.
    #[inline]
    pub fn owed(&self, chosen: &[u32]) -> Weight {
        let holes = chosen
            .iter()
            .filter_map(|option| option.checked_sub(self.first_option));
        holes.fold(self.total, |owed, hole| {
            let weight = &self.weights[hole as usize];
            Weight(from_fn(|lane| {
                let difference = owed.0[lane].wrapping_sub(weight.0[lane]);
                difference.min(difference.wrapping_add(self.moduli[lane]))
            }))
        })
    }

    /// Whether the hole `option` weighs just what is owed.
    #[inline]
    pub fn pays(&self, option: u32, owed: &Weight) -> bool {
        self.weights[(option - self.first_option) as usize] == *owed
    }

    /// The options that cannot be the only hole.
    pub fn unfit_alone(&self) -> impl Iterator<Item = u32> {
        let options = (self.first_option..).take(self.weights.len());
        options.filter(|&option| !self.pays(option, &self.total))
    }
}
