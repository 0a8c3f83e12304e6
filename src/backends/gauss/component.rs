//! Bit-sliced substitution: runs the steps of one component, forwards and backwards, for many
//! assignments side by side, one in each bit of a word.

use std::ops::Range;

use super::matrix::{Matrix, add_to};
use super::peeling::{NONE, Peeled, Step};
use super::tuning::PASS_WORDS;
use crate::control::Control;
use crate::error::Stop;

pub(super) struct Component<'a> {
    peeled: &'a Peeled,
    steps: Range<usize>,
    /// How many variables are set aside.
    pub aside: usize,
    /// The steps that must come to zero.
    pub checks: Vec<usize>,
    /// No step has a source further back than this.
    reach: usize,
}

impl<'a> Component<'a> {
    pub fn new(peeled: &'a Peeled, steps: Range<usize>) -> Self {
        let (mut aside, mut checks, mut reach) = (0, Vec::new(), 0);
        for at in steps.clone() {
            aside += usize::from(peeled.steps[at].equation == NONE);
            if peeled.steps[at].variable == NONE {
                checks.push(at);
            }
            for &source in &peeled.sources[at] {
                reach = reach.max(at - source as usize);
            }
        }
        Component {
            peeled,
            steps,
            aside,
            checks,
            reach,
        }
    }

    pub fn variables(&self) -> usize {
        self.steps.len() - self.checks.len()
    }

    /// Works out every step, in each bit of `WORDS` words. `seed` gives the values of the variables
    /// set aside, and `one` has the bits in which constants count.
    #[inline]
    pub fn forwards<const WORDS: usize>(
        &self,
        seed: impl Fn(usize) -> [u64; WORDS],
        one: [u64; WORDS],
        control: &Control,
        mut visit: impl FnMut(usize, Step, [u64; WORDS]),
    ) -> Result<(), Stop> {
        // Only the latest values are read again, so on a grid they stay in the cache.
        let mask = self.reach.next_power_of_two() - 1;
        let mut recent = control.filled([0; WORDS], mask + 1)?;
        let (peeled, mut seeded) = (self.peeled, 0);
        for at in self.steps.clone() {
            if at % 4096 == 4095 {
                control.check()?;
            }
            let step = peeled.steps[at];
            let constant = u64::from(peeled.odd[at]).wrapping_neg();
            let mut value = one.map(|word| word & constant);
            if step.equation == NONE {
                value = seed(seeded);
                seeded += 1;
            }
            for &source in &peeled.sources[at] {
                add_to(&mut value, &recent[source as usize & mask]);
            }
            recent[at & mask] = value;
            visit(at, step, value);
        }
        Ok(())
    }

    /// Unfolds up to 64 sums of checks, one in each bit: `visit` gets every step, last first, with
    /// the sums that it is a part of.
    fn backwards(
        &self,
        sums: impl Iterator<Item = (usize, u64)>,
        control: &Control,
        mut visit: impl FnMut(usize, Step, u64),
    ) -> Result<(), Stop> {
        control.check()?;
        let first = self.steps.start;
        let mut part_of = control.filled(0u64, self.steps.len())?;
        sums.for_each(|(check, bits)| part_of[check - first] = bits);
        for at in self.steps.clone().rev() {
            if at % 4096 == 4095 {
                control.check()?;
            }
            let bits = part_of[at - first];
            for &source in &self.peeled.sources[at] {
                part_of[source as usize - first] ^= bits;
            }
            visit(at, self.peeled.steps[at], bits);
        }
        Ok(())
    }

    /// The equations whose sum is that of `checks`, but for constants.
    pub fn equations_behind(
        &self,
        checks: impl Iterator<Item = usize>,
        control: &Control,
    ) -> Result<Vec<usize>, Stop> {
        let mut equations = Vec::new();
        self.backwards(checks.map(|check| (check, 1)), control, |_, step, bits| {
            equations
                .extend((bits != 0 && step.equation != NONE).then_some(step.equation as usize));
        })?;
        Ok(equations)
    }

    /// A row for each of `checks`, which are ascending. It has a column for each variable set
    /// aside, one for the constant, and `spare` more.
    pub fn rows(&self, checks: &[usize], spare: usize, control: &Control) -> Result<Matrix, Stop> {
        let mut rows = Matrix::new(checks.len(), self.aside + 1 + spare, control)?;
        // A pass backwards serves 64 rows, and one forwards some hundreds of columns.
        if checks.len() * PASS_WORDS < self.aside {
            for (batch, checks) in checks.chunks(64).enumerate() {
                let sums = (0..).zip(checks).map(|(bit, &check)| (check, 1 << bit));
                let mut aside = self.aside;
                self.backwards(sums, control, |at, step, bits| {
                    let column = match step.equation {
                        NONE => {
                            aside -= 1;
                            aside
                        }
                        _ if self.peeled.odd[at] => self.aside,
                        _ => return,
                    };
                    super::matrix::ones(&[bits])
                        .for_each(|bit| rows.flip(64 * batch + bit, column));
                })?;
            }
            return Ok(rows);
        }
        for first in (0..=self.aside / 64).step_by(PASS_WORDS) {
            let unit = |column: usize| {
                std::array::from_fn(|word| u64::from(column / 64 == first + word) << (column % 64))
            };
            let mut row = 0;
            self.forwards::<PASS_WORDS>(unit, unit(self.aside), control, |at, _, value| {
                if checks.get(row) == Some(&at) {
                    add_to(&mut rows.row_mut(row)[first..], &value);
                    row += 1;
                }
            })?;
        }
        Ok(rows)
    }
}
