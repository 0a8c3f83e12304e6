//! Linear systems modulo 2, by structured Gaussian elimination.
//!
//! [`peeling`] leaves a small [`dense_core`] of each independent [`component`], and that is
//! eliminated. [`min_weight`] searches the null space for the fewest ones.

mod blocks;
mod component;
mod dense_core;
mod evidence;
mod information_sets;
mod matrix;
mod min_weight;
mod packing_bound;
mod peeling;
#[cfg(test)]
mod tests;
mod tuning;
mod walsh_hadamard;

use num_bigint::BigUint;

use super::common::simd::Kernel;
use super::wrong_kind;
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::{Result, Stop};
use crate::model::{Count, Feature, Gf2, Kind, Model, Objective, Query, Witness};
use component::Component;
use dense_core::Core;
pub(crate) use evidence::{has_lighter, refutation};
use min_weight::MinWeight;
use peeling::Peeled;
use tuning::Tuning;

#[derive(Default)]
pub(crate) struct Gauss {
    tuning: Tuning,
}

impl Backend for Gauss {
    fn name(&self) -> &str {
        "gauss"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Gf2]
    }

    fn features(&self, _kind: Kind) -> &[Feature] {
        &[Feature::Listing, Feature::Counting, Feature::Fewest]
    }

    fn share(&self, _: &Model, _: Query) -> Share {
        Share::FULL.on_all_threads()
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Gf2(system) = model else {
            return Err(wrong_kind(model));
        };
        let context = Context {
            control,
            kernel: Kernel::chosen()?,
        };
        match query {
            Query::Best if model.objective() == Objective::Fewest => {
                let mut lightest = MinWeight::new(system, self.tuning, context)?;
                if each_core(system, context, findings, |core| lightest.add(core))? {
                    lightest.finish(findings)?;
                }
            }
            Query::Best => list(system, 0, context, findings)?,
            Query::All => list(system, LISTED_DIMENSIONS, context, findings)?,
            _ => count(system, context, findings)?,
        }
        Ok(())
    }
}

/// What every stage works with.
#[derive(Clone, Copy)]
struct Context<'a> {
    control: &'a Control,
    kernel: Kernel,
}

/// No listing gets through the solutions that this many free variables give.
const LISTED_DIMENSIONS: usize = 63;

/// Solves the independent components in turn. Returns whether they all have a solution.
fn each_core(
    system: &Gf2,
    context: Context<'_>,
    findings: &mut Findings<'_>,
    mut visit: impl FnMut(&Core<'_>) -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let peeled = Peeled::new(system, context.control)?;
    let mut ticker = context.control.ticker();
    for steps in peeled.components() {
        ticker.tick()?;
        let core = Core::new(Component::new(&peeled, steps), context)?;
        if let Some(equations) = core.contradiction()? {
            let equations = peeled.with_constants(system, equations);
            findings.refute(Witness::Contradiction(equations));
            return Ok(false);
        }
        visit(&core)?;
    }
    Ok(true)
}

fn count(system: &Gf2, context: Context<'_>, findings: &mut Findings<'_>) -> Result<(), Stop> {
    let mut dimensions = 0;
    let add = |core: &Core<'_>| {
        dimensions += core.dimensions();
        Ok(())
    };
    if each_core(system, context, findings, add)? {
        findings.add(Count(BigUint::from(1u8) << dimensions));
    }
    Ok(())
}

/// Lists the solutions in which only the first `most` free variables vary.
fn list(
    system: &Gf2,
    most: usize,
    context: Context<'_>,
    findings: &mut Findings<'_>,
) -> Result<(), Stop> {
    // For each variable, bit 0 is its value in one solution, and bit `i` says whether the `i`th
    // free variable flips it.
    let mut forms = context.control.filled(0u64, system.variables)?;
    let mut used = 0;
    let add = |core: &Core<'_>| {
        let varied = core.dimensions().min(most - used);
        core.one_solution(|variable, value| forms[variable] = value.into())?;
        if varied > 0 {
            core.flips(0..varied, |at, flips| forms[at] |= flips << (used + 1))?;
        }
        used += varied;
        Ok(())
    };
    if !each_core(system, context, findings, add)? {
        return Ok(());
    }
    let (mut ticker, mut ones) = (context.control.ticker(), Vec::new());
    for choice in 0..1u64 << used {
        let is_one = |form: u64| (form & (2 * choice + 1)).count_ones() % 2 == 1;
        ones.clear();
        ones.extend(
            (0..)
                .zip(&forms)
                .filter_map(|(at, &form)| is_one(form).then_some(at)),
        );
        findings.solution(&ones)?;
        if choice + 1 < 1 << used {
            ticker.tick_by(1 + forms.len() as u64 / 64)?;
        }
    }
    Ok(())
}
