//! No solution modulo 2 with fewer ones, by a basis of the null space.
//!
//! Two solutions differ by a *null vector*, which solves the equations with 0 on their right. Each
//! vector of the basis is shown to be one, and to have a *free* variable that no other has. The
//! parts then show that a null vector with no free variable is 0, so the basis spans them all.
//! Last, every sum of the basis is added to the answer and weighed.

use super::{Checked, index};
use crate::control::Control;
use crate::model::Gf2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Basis {
    /// Blocks share no variable. Each lists its own, with a bit for each of its vectors that has it.
    /// The first that only one vector has is the free one of that.
    pub blocks: Vec<Vec<(u32, u64)>>,
    pub parts: Vec<Part>,
}

/// Shows some variables to be 0, given that the free ones and those of earlier parts are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// Variables that are taken as unknowns.
    pub aside: Vec<u32>,
    /// Equations, each of which gives one more variable in terms of those.
    pub defining: Vec<u32>,
    /// As many independent equations in the unknowns as there are unknowns.
    pub checks: Vec<u32>,
}

impl Basis {
    /// `answer` is a solution, as the variables that are 1.
    pub(super) fn check(&self, system: &Gf2, answer: &[u32], control: &Control) -> Checked {
        self.check_null_vectors(system, control)?;
        let mut is_zero = control.filled(false, system.variables)?;
        for (number, block) in self.blocks.iter().enumerate() {
            let mut lacking = (1u64 << dimensions(block)) - 1;
            for &(variable, vectors) in block {
                if vectors.is_power_of_two() && lacking & vectors != 0 {
                    (is_zero[variable as usize], lacking) = (true, lacking ^ vectors);
                }
            }
            ensure!(
                lacking == 0,
                "a vector of block {number} has no free variable"
            );
        }
        let mut scratch = control.filled(0, system.variables)?;
        for part in &self.parts {
            part.check(system, &mut is_zero, &mut scratch, control)?;
        }
        ensure!(!is_zero.contains(&false), "the basis may lack a vector");
        let mut is_one = control.filled(false, system.variables)?;
        answer.iter().for_each(|&one| is_one[one as usize] = true);
        (self.blocks.iter()).try_for_each(|block| check_lightest(block, &is_one, control))
    }

    fn check_null_vectors(&self, system: &Gf2, control: &Control) -> Checked {
        let mut places = control.filled((0, 0), system.variables)?;
        for (number, block) in self.blocks.iter().enumerate() {
            for &(variable, vectors) in block {
                let place = &mut places[index(variable, system.variables, "variable")?];
                ensure!(place.1 == 0, "variable {variable} is listed twice");
                ensure!(
                    (1..1 << 62).contains(&vectors),
                    "{vectors} is no set of vectors"
                );
                *place = (number, vectors);
            }
        }
        let (mut sums, mut ticker) = (vec![0; self.blocks.len() + 1], control.ticker());
        for (number, equation) in system.equations.iter().enumerate() {
            ticker.tick_by(1 + equation.len() as u64 / 16)?;
            let mut terms = equation.iter().map(|&variable| places[variable as usize]);
            (terms.clone()).for_each(|(block, vectors)| sums[block] ^= vectors);
            let holds = terms.all(|(block, _)| sums[block] == 0);
            ensure!(holds, "a vector of the basis changes equation {number}");
        }
        Ok(())
    }
}

pub(crate) fn dimensions(block: &[(u32, u64)]) -> u32 {
    u64::BITS - block.iter().fold(0, |all, own| all | own.1).leading_zeros()
}

impl Part {
    /// `values` are all 0, before and after.
    fn check(
        &self,
        system: &Gf2,
        is_known: &mut [bool],
        values: &mut [u64],
        control: &Control,
    ) -> Checked {
        let (mut ticker, unknowns) = (control.ticker(), self.aside.len());
        let terms = |equation: u32| {
            system.equations[equation as usize]
                .iter()
                .map(|&v| v as usize)
        };
        for &variable in &self.aside {
            let is_known = &mut is_known[index(variable, system.variables, "variable")?];
            ensure!(
                !std::mem::replace(is_known, true),
                "variable {variable} is known already"
            );
        }
        let mut defined = Vec::new();
        for (at, &equation) in self.defining.iter().chain(&self.checks).enumerate() {
            index(equation, system.odd.len(), "equation")?;
            ticker.tick_by(1 + terms(equation).len() as u64 / 16)?;
            defined.extend(terms(equation).filter(|&variable| !is_known[variable]));
            let holds = defined.len() == self.defining.len().min(at + 1);
            ensure!(
                holds,
                "equation {equation} has the wrong count of new variables"
            );
            defined.last().inspect(|&&last| is_known[last] = true);
        }
        ensure!(
            self.checks.len() == unknowns,
            "a part needs one check for each unknown"
        );
        // Each pass finds how 64 of the unknowns enter the checks.
        control.reserve(unknowns.saturating_mul(unknowns) / 8)?;
        let mut rows = vec![Vec::with_capacity(unknowns.div_ceil(64)); unknowns];
        for batch in self.aside.chunks(64) {
            for (bit, &variable) in batch.iter().enumerate() {
                values[variable as usize] = 1 << bit;
            }
            let mut sum = |equation: u32, values: &[u64]| {
                ticker.tick_by(1 + terms(equation).len() as u64 / 16)?;
                Checked::Ok(terms(equation).fold(0, |sum, variable| sum ^ values[variable]))
            };
            for (&equation, &variable) in self.defining.iter().zip(&defined) {
                values[variable] = sum(equation, values)?;
            }
            for (&equation, row) in self.checks.iter().zip(&mut rows) {
                row.push(sum(equation, values)?);
            }
            batch
                .iter()
                .for_each(|&variable| values[variable as usize] = 0);
            defined.iter().for_each(|&variable| values[variable] = 0);
        }
        while let Some(row) = rows.pop() {
            ticker.tick_by(1 + (rows.len() * row.len() / 64) as u64)?;
            let word = row.iter().take_while(|&&word| word == 0).count();
            ensure!(word < row.len(), "the checks of a part are not independent");
            let pivot = 1 << row[word].trailing_zeros();
            for other in rows.iter_mut().filter(|other| other[word] & pivot != 0) {
                other.iter_mut().zip(&row).for_each(|(a, b)| *a ^= b);
            }
        }
        Ok(())
    }
}

/// No sum of a block's vectors gives its variables more zeros less ones than the answer has. The
/// Walsh-Hadamard transform finds that number for all sums of the first vectors at once.
fn check_lightest(block: &[(u32, u64)], is_one: &[bool], control: &Control) -> Checked {
    let sign = |is_one: bool| if is_one { -1 } else { 1 };
    let own: i32 = block
        .iter()
        .map(|&(variable, _)| sign(is_one[variable as usize]))
        .sum();
    let first = dimensions(block).min((block.len() + 1).ilog2().clamp(12, 20));
    let (mut table, mut ticker) = (vec![0i32; 1 << first], control.ticker());
    for others in 0..1u64 << (dimensions(block) - first) {
        ticker.tick_by(1 + (table.len() + block.len()) as u64 / 16)?;
        table.fill(0);
        for &(variable, vectors) in block {
            let is_flipped = (vectors >> first & others).count_ones() % 2 == 1;
            let entry = &mut table[(vectors % (1 << first)) as usize];
            *entry += sign(is_one[variable as usize] != is_flipped);
        }
        for half in (0..first).map(|bit| 1 << bit) {
            for run in table.chunks_exact_mut(2 * half) {
                let (without, with) = run.split_at_mut(half);
                for (a, b) in without.iter_mut().zip(with) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }
        ensure!(
            table.iter().max() <= Some(&own),
            "there is a solution with fewer ones"
        );
    }
    Ok(())
}
