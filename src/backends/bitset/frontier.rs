//! The states of [frontier dynamic programming](super::frontier_dp), for models whose options stay
//! near each other.
//!
//! If the first open item is always covered next, what is left to do depends only on the
//! *frontier*: the few items just ahead that are already covered, and the use of the items that
//! options from all over share, such as pieces.

use super::tuning::{ITEM_WEIGHT, LONGEST_STRETCH};
use crate::backends::common::narrow_order::states;
use crate::control::Control;
use crate::model::{Bounds, ExactCover, Lists};

/// The bits of a shared item in a state. A counter starts so high that one use too many carries
/// into the bit above it.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
    start: u64,
    low: u64,
}

/// Up to 64 options that begin at the same item.
struct Batch {
    /// What each adds to a state.
    steps: Vec<u64>,
    /// For each four bits of a state and their value, the options that clash with them.
    clashes: Vec<[u64; 16]>,
}

impl Batch {
    /// `options` are pairs of a step and the bits that must be clear for it.
    fn new(options: &[(u64, u64)], state_bits: u32) -> Self {
        let mut clashes = vec![[0; 16]; state_bits.div_ceil(4) as usize];
        for (nibble, table) in clashes.iter_mut().enumerate() {
            for value in 1..16usize {
                let bit = 4 * nibble + value.trailing_zeros() as usize;
                table[value] = match value & (value - 1) {
                    0 => options
                        .iter()
                        .rev()
                        .fold(0, |set, option| set << 1 | option.1 >> bit & 1),
                    rest => table[rest] | table[value ^ rest],
                };
            }
        }
        Batch {
            steps: options.iter().map(|option| option.0).collect(),
            clashes,
        }
    }

    #[inline]
    fn fitting(&self, state: u64) -> u64 {
        let (mut clashing, mut rest) = (0, state);
        for table in &self.clashes {
            clashing |= table[rest as usize & 15];
            rest >>= 4;
        }
        !clashing & u64::MAX >> (64 - self.steps.len())
    }
}

/// A state is a window that slides over the items, from the first open one, and above it a field
/// for each shared item, which the window passes by.
pub(super) struct Frontier {
    /// The options by their first item in the window.
    batches: Lists<Batch>,
    window: u32,
    fields: Vec<Field>,
    overflow: u64,
    /// A guess at the states of all items together, to compare orders by.
    pub states: f64,
}

/// Whether each item passes through the window: it is covered exactly once, by options from one
/// stretch of the order.
fn window_items(cover: &ExactCover) -> Vec<bool> {
    let mut stretches = vec![(u32::MAX, 0); cover.primary()];
    let mut units = Vec::new();
    for uses in cover.options.iter() {
        units.clear();
        let items = uses.iter().map(|used| used.item);
        units.extend(items.filter(|&item| cover.bounds.get(item as usize) == Some(&Bounds::ONCE)));
        units.sort_unstable();
        for &item in &units {
            // The median is a place on the board wherever the pieces are listed.
            let (place, (first, last)) = (units[units.len() / 2], &mut stretches[item as usize]);
            (*first, *last) = (place.min(*first), place.max(*last));
        }
    }
    let longest = (cover.primary() as u32 / 2).min(LONGEST_STRETCH);
    let is_in_window = |item: usize| {
        stretches
            .get(item)
            .is_some_and(|&(first, last)| first <= last && last - first <= longest)
    };
    (0..cover.items).map(is_in_window).collect()
}

impl Frontier {
    /// `None` unless a state fits a word.
    pub fn new(cover: &ExactCover, control: &Control) -> Option<Self> {
        let is_in_window = window_items(cover);
        let mut places = vec![0; cover.items];
        let mut positions = 0;
        for item in (0..cover.items).filter(|&item| is_in_window[item]) {
            places[item] = positions;
            positions += 1;
        }
        let mut firsts = Vec::with_capacity(cover.options.len());
        let mut window = 0;
        // For each place, the first at which an option can cover it.
        let mut entered: Vec<u32> = (0..positions).collect();
        for uses in cover.options.iter() {
            let own = uses
                .iter()
                .map(|used| used.item as usize)
                .filter(|&item| is_in_window[item]);
            let (first, last) =
                itertools::Itertools::minmax(own.clone().map(|item| places[item])).into_option()?;
            for place in own.map(|item| places[item] as usize) {
                entered[place] = entered[place].min(first);
            }
            firsts.push([first]);
            window = window.max(last - first + 1);
        }
        let (mut fields, mut shift, mut overflow) = (Vec::new(), window, 0u64);
        for item in (0..cover.items).filter(|&item| !is_in_window[item]) {
            let Bounds { low, high } = *cover
                .bounds
                .get(item)
                .unwrap_or(&Bounds { low: 0, high: 1 });
            let bits = u32::BITS - high.leading_zeros();
            places[item] = fields.len() as u32;
            fields.push(Field {
                shift,
                bits,
                start: (1 << bits) - 1 - u64::from(high),
                low: low.into(),
            });
            shift += bits + u32::from(high != 1);
            (shift < 64).then_some(())?;
            overflow |= u64::from(high != 1) << (shift - 1);
        }
        let table_bytes =
            (positions as usize + cover.options.len() / 64) * shift.div_ceil(4) as usize * 128;
        (shift < 64 && !cover.has_colours() && control.reserve(table_bytes).is_ok())
            .then_some(())?;

        // An option's step and the bits that it needs clear; `None` if it can never fit.
        let step = |&option: &u32| {
            let (mut step, mut clear) = (0, 0);
            for run in cover.options[option as usize].chunk_by(|a, b| a == b) {
                let (item, times) = (run[0].item as usize, run.len() as u64);
                let high = cover.bounds.get(item).map_or(1, |bounds| bounds.high);
                let shift = match is_in_window[item] {
                    true => places[item] - firsts[option as usize][0],
                    false => fields[places[item] as usize].shift,
                };
                step += (times <= high.into()).then_some(times << shift)?;
                clear |= u64::from(high == 1) << shift;
            }
            Some((step, clear))
        };
        let beginning = Lists::from_iter(firsts.iter().copied())
            .transposed(positions as usize, |&first| first as usize);
        let mut batches = Lists::default();
        for options in beginning.iter() {
            let steps: Vec<_> = options.iter().filter_map(step).collect();
            batches.push(steps.chunks(64).map(|steps| Batch::new(steps, shift)));
        }
        let mut entering = vec![0; entered.len()];
        entered.iter().for_each(|&at| entering[at as usize] += 1);
        let widths = entering.iter().scan(shift - window, |width, entering| {
            *width = *width + entering - 1;
            Some(*width)
        });
        Some(Frontier {
            states: widths.map(|width| states(ITEM_WEIGHT * width)).sum(),
            batches,
            window,
            fields,
            overflow,
        })
    }

    /// How many items pass through the window.
    pub fn items(&self) -> usize {
        self.batches.len()
    }

    /// The most items that one option can pass.
    pub fn reach(&self) -> usize {
        self.window as usize
    }

    pub fn start(&self) -> u64 {
        let starts = self.fields.iter().map(|field| field.start << field.shift);
        starts.sum()
    }

    /// Whether a state past the last item has used each shared item often enough.
    pub fn is_complete(&self, state: u64) -> bool {
        let uses = |field: &Field| (state >> field.shift & ((1 << field.bits) - 1)) - field.start;
        self.fields.iter().all(|field| uses(field) >= field.low)
    }

    /// Covers `item`, the first open one of `state`, in each way. `visit` gets the next state and
    /// how many items on its first open one is. Returns the number of ways tried.
    #[inline]
    pub fn extend(&self, item: usize, state: u64, mut visit: impl FnMut(u64, usize)) -> u64 {
        let (window, mut steps) = ((1u64 << self.window) - 1, 0);
        for batch in &self.batches[item] {
            let mut fitting = batch.fitting(state);
            while fitting != 0 {
                let sum = state + batch.steps[fitting.trailing_zeros() as usize];
                fitting &= fitting - 1;
                steps += 1;
                let passed = (sum & window).trailing_ones() as usize;
                let next = sum & !window | (sum & window) >> passed;
                // Most states end at once, and are cheaper to test than to store.
                let goes_on = || {
                    self.batches[item + passed]
                        .iter()
                        .any(|batch| batch.fitting(next) != 0)
                };
                if sum & self.overflow == 0 && (item + passed == self.items() || goes_on()) {
                    visit(next, passed);
                }
            }
        }
        steps
    }
}
