//! The lexicographically first exact cover, by self-reduction to a solver that finds *some* cover.
//!
//! Each option in turn is taken if the rest can still be covered by later ones, which is a smaller
//! exact cover. Plain self-reduction asks that for every option. Here the last cover found, the
//! *incumbent*, answers for its own options, so only the others cost a search.

use crate::backend::Findings;
use crate::error::Stop;
use crate::model::{Bounds, ExactCover, Use};

type Answer = Vec<u32>;

/// Reports ever earlier solutions, of which the last is the lexicographically first.
///
/// `any_solution` gets what is left of the model at each step, with no objective or symmetries.
/// It is where the time goes, so it must check the limits on every call.
pub(crate) fn solve(
    cover: &ExactCover,
    findings: &mut Findings<'_>,
    any_solution: impl FnMut(&ExactCover) -> Result<Option<Answer>, Stop>,
) -> Result<(), Stop> {
    let mut search = Search::new(cover, any_solution);
    match search.completion(0)? {
        Some(incumbent) => search.descend(0, incumbent, |better| findings.solution(better)),
        None => Ok(()),
    }
}

/// Reports every solution, in lexicographic order.
pub(crate) fn list(
    cover: &ExactCover,
    findings: &mut Findings<'_>,
    any_solution: impl FnMut(&ExactCover) -> Result<Option<Answer>, Stop>,
) -> Result<(), Stop> {
    let mut search = Search::new(cover, any_solution);
    let mut from = 0;
    loop {
        if let Some(incumbent) = search.completion(from)? {
            search.descend(from, incumbent, |_| Ok(()))?;
            findings.solution(&search.chosen)?;
        }
        match search.give_back() {
            Some(option) => from = option + 1,
            None => return Ok(()),
        }
    }
}

struct Search<'a, F> {
    cover: &'a ExactCover,
    any_solution: F,
    /// Ascending.
    chosen: Answer,
    /// How many chosen options have each item.
    uses: Vec<u32>,
    /// The colour of each secondary item that is in use.
    colours: Vec<u32>,
}

impl<'a, F: FnMut(&ExactCover) -> Result<Option<Answer>, Stop>> Search<'a, F> {
    fn new(cover: &'a ExactCover, any_solution: F) -> Self {
        Search {
            cover,
            any_solution,
            chosen: Vec::new(),
            uses: vec![0; cover.items],
            colours: vec![0; cover.items],
        }
    }

    /// Chooses the first completion among the options from `from` on. `incumbent` is some
    /// completion, and goes to `report` as does each that improves on it.
    fn descend(
        &mut self,
        from: u32,
        mut incumbent: Answer,
        mut report: impl FnMut(&[u32]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        report(&incumbent)?;
        for option in from..self.cover.options.len() as u32 {
            if !self.fits(option) {
                continue;
            }
            self.take(option);
            if incumbent.binary_search(&option).is_ok() {
                continue;
            }
            if let Some(better) = self.completion(option + 1)? {
                incumbent = better;
                report(&incumbent)?;
            } else {
                self.give_back();
            }
        }
        Ok(())
    }

    /// Whether `item` can take one more option, colours apart.
    fn has_room(&self, item: usize) -> bool {
        let most = self.cover.bounds.get(item).map_or(1, |bounds| bounds.high);
        self.uses[item] < most
    }

    fn fits(&self, option: u32) -> bool {
        self.cover.options[option as usize].iter().all(|used| {
            let item = used.item as usize;
            self.has_room(item) || (used.colour != 0 && used.colour == self.colours[item])
        })
    }

    fn take(&mut self, option: u32) {
        self.chosen.push(option);
        for used in &self.cover.options[option as usize] {
            self.uses[used.item as usize] += 1;
            self.colours[used.item as usize] = used.colour;
        }
    }

    fn give_back(&mut self) -> Option<u32> {
        let option = self.chosen.pop()?;
        for used in &self.cover.options[option as usize] {
            self.uses[used.item as usize] -= 1;
        }
        Some(option)
    }

    /// A solution, ascending, made of the chosen options and others from `from` on.
    fn completion(&mut self, from: u32) -> Result<Option<Answer>, Stop> {
        let later = from..self.cover.options.len() as u32;
        let options: Vec<u32> = later.filter(|&option| self.fits(option)).collect();
        let residual = self.residual(&options);
        Ok((self.any_solution)(&residual)?.map(|mut rest| {
            rest.sort_unstable();
            let rest = rest.iter().map(|&option| options[option as usize]);
            self.chosen.iter().copied().chain(rest).collect()
        }))
    }

    /// The model of `options`, which all fit, over the items that have room, in their old order.
    fn residual(&self, options: &[u32]) -> ExactCover {
        let mut residual = ExactCover::default();
        let mut numbers = vec![None; self.cover.items];
        for item in (0..self.cover.items).filter(|&item| self.has_room(item)) {
            numbers[item] = Some(residual.items as u32);
            residual.items += 1;
            let left = self.cover.bounds.get(item).map(|bounds| Bounds {
                low: bounds.low.saturating_sub(self.uses[item]),
                high: bounds.high - self.uses[item],
            });
            residual.bounds.extend(left);
        }
        let renumbered = |used: &Use| numbers[used.item as usize].map(|item| Use { item, ..*used });
        for &option in options {
            let uses = self.cover.options[option as usize].iter();
            residual.options.push(uses.filter_map(renumbered));
        }
        for order in self.cover.item_orders() {
            let items = order.iter().filter_map(|&item| numbers[item as usize]);
            residual.item_orders.push(items.collect());
        }
        residual
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::backend::Transcript;
    use crate::control::Control;
    use crate::model::small_covers;

    /// The least helpful solution.
    fn last_solution(cover: &ExactCover) -> Result<Option<Answer>, Stop> {
        Ok(cover.answers_in_order().pop())
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn the_order_is_that_of_brute_force(cover in small_covers(false)) {
            let (wanted, control) = (cover.answers_in_order(), Control::for_tests());
            let best = Transcript::of(&control, |found| Ok(solve(&cover, found, last_solution)?));
            prop_assert_eq!(best.answers.last(), wanted.first());
            let all = Transcript::of(&control, |found| Ok(list(&cover, found, last_solution)?));
            prop_assert_eq!(all.answers, wanted);
        }
    }
}
