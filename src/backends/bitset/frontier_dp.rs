//! Frontier dynamic programming, also called broken-profile or transfer-matrix counting.
//!
//! The items are covered in order. Many partial solutions meet in the same state of the
//! [`Frontier`], which is then extended once for all the ways that lead to it.
//!
//! Source: cp-algorithms, "Dynamic Programming on Broken Profile", which fills a table of all the
//! profiles of a grid's row. We know no grid, and advance an item at a time. Only the states that
//! are reached are kept, in hash maps that threads share out.

use std::collections::VecDeque;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::frontier::Frontier;
use super::tuning::{DP_SHARED_STATES, DP_THREADS, dp_steps_left};
use crate::control::Control;
use crate::error::Stop;
use crate::model::Count;
use crate::platform::threads;

/// A number of ways. Fixed widths are tried first, as allocating is many times slower.
trait Ways: Clone + Default + From<u8> + Into<BigUint> + Send + Sync {
    /// Returns whether the sum fitted.
    fn gain(&mut self, other: &Self) -> bool;
}

impl Ways for u64 {
    fn gain(&mut self, other: &u64) -> bool {
        self.checked_add(*other).map(|sum| *self = sum).is_some()
    }
}

/// Four words, the lowest first.
#[derive(Clone, Default)]
struct Wide([u64; 4]);

impl From<u8> for Wide {
    fn from(number: u8) -> Self {
        Wide([number.into(), 0, 0, 0])
    }
}

impl From<Wide> for BigUint {
    fn from(wide: Wide) -> Self {
        wide.0
            .iter()
            .rfold(BigUint::ZERO, |high, &word| (high << 64) + word)
    }
}

impl Ways for Wide {
    fn gain(&mut self, other: &Wide) -> bool {
        let mut carry = false;
        for (word, &added) in self.0.iter_mut().zip(&other.0) {
            (*word, carry) = word.carrying_add(added, carry);
        }
        !carry
    }
}

impl Ways for BigUint {
    fn gain(&mut self, other: &BigUint) -> bool {
        *self += other;
        true
    }
}

/// Why there is no count.
enum Failure {
    Stopped(Stop),
    Overflowed,
    TooWide,
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Failure::Stopped(stop)
    }
}

/// One thread's share of the states whose first open item is the current one, the next, and so on.
type Ahead<N> = VecDeque<FxHashMap<u64, N>>;

struct Step {
    next: u64,
    passed: u32,
    /// The place of its ways among those of the share that it comes from.
    from: u32,
}

/// What one share's states at the current item lead to, for each share.
struct Extended<N> {
    ways: Vec<N>,
    steps: Vec<Vec<Step>>,
    tried: u64,
}

/// The threads that a count can use.
fn threads(control: &Control) -> usize {
    control.threads().min(DP_THREADS)
}

/// The count, unless memory runs short or it comes to expect over `most_steps` more.
pub(super) fn count(
    frontier: &Frontier,
    control: &Control,
    most_steps: f64,
) -> Result<Option<Count>, Stop> {
    let counted = match count_as::<u64>(frontier, control, most_steps) {
        Err(Failure::Overflowed) => match count_as::<Wide>(frontier, control, most_steps) {
            Err(Failure::Overflowed) => count_as::<BigUint>(frontier, control, most_steps),
            counted => counted,
        },
        counted => counted,
    };
    match counted {
        Ok(count) => Ok(Some(count)),
        Err(Failure::Stopped(stop)) => Err(stop),
        Err(_) => Ok(None),
    }
}

fn count_as<N: Ways>(
    frontier: &Frontier,
    control: &Control,
    most_steps: f64,
) -> Result<Count, Failure> {
    let (items, threads) = (frontier.items(), threads(control));
    let mut shares: Vec<Ahead<N>> =
        vec![vec![FxHashMap::default(); frontier.reach() + 1].into(); threads];
    shares[0][0].insert(frontier.start(), N::from(1));
    for item in 0..items {
        let states: usize = shares.iter().map(|ahead| ahead[0].len()).sum();
        let room = control.reserve(states * (size_of::<N>() + 8 * size_of::<Step>()));
        if room.is_err() || u32::try_from(states).is_err() {
            return Err(Failure::TooWide);
        }
        let workers = if states < DP_SHARED_STATES {
            1
        } else {
            threads
        };
        let extended = threads::try_map(workers, shares.iter_mut(), |ahead| {
            extend(frontier, item, ahead, control)
        })?;
        let fitted = threads::try_map(workers, shares.iter_mut().enumerate(), |(share, ahead)| {
            gather(&extended, share, ahead, control)
        })?;
        if fitted.contains(&false) {
            return Err(Failure::Overflowed);
        }
        control.estimate_done((item + 1) as f64 / items as f64);
        let tried: u64 = extended.iter().map(|share| share.tried).sum();
        if dp_steps_left(tried, items - item - 1) as f64 > most_steps {
            return Err(Failure::TooWide);
        }
    }
    let last = shares.iter_mut().flat_map(|ahead| ahead[0].drain());
    let complete = last.filter(|&(state, _)| frontier.is_complete(state));
    Ok(Count(complete.map(|(_, ways)| ways.into()).sum()))
}

fn extend<N: Ways>(
    frontier: &Frontier,
    item: usize,
    ahead: &mut Ahead<N>,
    control: &Control,
) -> Result<Extended<N>, Failure> {
    let (states, shares) = (ahead[0].len(), threads(control));
    let steps = (0..shares)
        .map(|_| Vec::with_capacity(2 * states / shares))
        .collect();
    let mut extended = Extended {
        ways: Vec::with_capacity(states),
        steps,
        tried: 0,
    };
    let mut ticker = control.ticker();
    for (from, (state, ways)) in (0..).zip(ahead[0].drain()) {
        ticker.tick()?;
        extended.ways.push(ways);
        extended.tried += frontier.extend(item, state, |next, passed| {
            let share = ((next.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * shares as u64) >> 32;
            extended.steps[share as usize].push(Step {
                next,
                passed: passed as u32,
                from,
            });
        });
    }
    Ok(extended)
}

/// Adds the steps that lead into `share`, and moves it on to the next item. Returns whether the sums
/// fitted. It goes on if one does not, so that its ticks do not depend on the threads.
fn gather<N: Ways>(
    extended: &[Extended<N>],
    share: usize,
    ahead: &mut Ahead<N>,
    control: &Control,
) -> Result<bool, Failure> {
    let (mut ticker, mut has_fitted) = (control.ticker(), true);
    for source in extended {
        for step in &source.steps[share] {
            ticker.tick()?;
            let later = &mut ahead[step.passed as usize];
            let cannot_grow = || {
                control
                    .reserve(8 * later.len() * size_of::<(u64, N)>())
                    .is_err()
            };
            if later.len() == later.capacity() && cannot_grow() {
                return Err(Failure::TooWide);
            }
            let ways = later.entry(step.next).or_default();
            has_fitted &= ways.gain(&source.ways[step.from as usize]);
        }
    }
    ahead.rotate_left(1);
    Ok(has_fitted)
}
