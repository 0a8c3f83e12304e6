//! Small random exact covers and their true answers, for property tests.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Bounds, ExactCover, Use};

/// Covers with secondary items and, unless `is_plain`, colours and multiplicities.
pub(crate) fn small_covers(is_plain: bool) -> impl Strategy<Value = ExactCover> {
    let bounds = (0..3u32, 0..3u32, any::<bool>()).prop_map(move |(low, more, is_once)| {
        let high = low + more;
        match is_plain || is_once {
            true => Bounds::ONCE,
            false => Bounds { low, high },
        }
    });
    let colour = 0..if is_plain { 1 } else { 3u32 };
    let option = (0..60u32, vec((0..60u32, colour), 0..3));
    (vec(bounds, 0..5), 0..4usize, vec(option, 0..11)).prop_map(|(bounds, secondary, options)| {
        let (primary, items) = (bounds.len() as u32, bounds.len() + secondary);
        let in_range = |(item, colour): (u32, u32)| {
            let item = item % items as u32;
            let colour = if item < primary { 0 } else { colour };
            Use { item, colour }
        };
        let options = options.into_iter().filter(|_| primary > 0);
        let options = options.map(|(first, rest)| {
            let uses = [(first % primary, 0)].into_iter().chain(rest);
            uses.map(in_range).unique_by(|used| used.item)
        });
        ExactCover {
            bounds,
            items,
            options: options.collect(),
            ..ExactCover::default()
        }
    })
}

impl ExactCover {
    /// Every solution, ascending, found by trying all sets of options. The first in order is first.
    pub(crate) fn answers_in_order(&self) -> Vec<Vec<u32>> {
        let is_met = |chosen: &[u32], item: usize| {
            let uses = chosen.iter().flat_map(|&o| &self.options[o as usize]);
            let uses = uses.filter(|used| used.item as usize == item).collect_vec();
            match self.bounds.get(item) {
                Some(bounds) => (bounds.low..=bounds.high).contains(&(uses.len() as u32)),
                None => uses.len() < 2 || (uses[0].colour != 0 && uses.iter().all_equal()),
            }
        };
        let options = 0..self.options.len() as u32;
        let sets = options.clone().powerset();
        let answers = sets.filter(|chosen| (0..self.items).all(|item| is_met(chosen, item)));
        let lacks = |chosen: &Vec<u32>| options.clone().map(|o| !chosen.contains(&o)).collect_vec();
        answers.sorted_by_cached_key(lacks).collect()
    }
}
