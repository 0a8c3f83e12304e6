//! A packing bound on the fewest ones, from the equations that need a 1.
//!
//! The ones must be a hitting set of the odd equations, so any packing of those equations, whole or
//! fractional, is a lower bound. We take two greedy packings, and solve no linear program.

use crate::model::Gf2;

/// Shares of a variable are whole multiples of one in this many.
const UNIT: u64 = 720_720;

/// The least number of ones among the open variables, where the others have their `values`.
///
/// Each odd equation needs a 1. Equations that share no variable need one each; and if none of an
/// equation's variables is in more than `d` odd equations, it needs `1 / d` of one for itself.
pub(super) fn least_ones(system: &Gf2, is_open: &[bool], values: &[bool]) -> u64 {
    let is_odd = |&(members, odd): &(&[u32], bool)| {
        let settled = members.iter().filter(|&&at| !is_open[at as usize]);
        settled.fold(odd, |odd, &at| odd ^ values[at as usize])
    };
    let odd = || {
        system.equations().filter(is_odd).map(|(members, _)| {
            let members = members.iter().map(|&at| at as usize);
            members.filter(|&at| is_open[at])
        })
    };
    let mut served = vec![0u32; system.variables];
    let (mut is_taken, mut apart) = (vec![false; system.variables], 0);
    for members in odd() {
        members.clone().for_each(|at| served[at] += 1);
        if members.clone().all(|at| !is_taken[at]) {
            members.for_each(|at| is_taken[at] = true);
            apart += 1;
        }
    }
    let most_served = odd().filter_map(|members| members.map(|at| served[at]).max());
    let shares: u64 = most_served.map(|most| UNIT / u64::from(most)).sum();
    shares.div_ceil(UNIT).max(apart)
}
