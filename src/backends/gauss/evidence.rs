//! What elimination can give to a certificate.

use rustc_hash::FxHashSet;

use super::blocks::Block;
use super::component::Component;
use super::dense_core::Core;
use super::peeling::{NONE, Peeled, Step};
use super::tuning::Tuning;
use super::{Context, Gauss};
use crate::backend::{Backend, Findings};
use crate::backends::common::simd::Kernel;
use crate::certify::Refutation;
use crate::certify::basis::{Basis, Part};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Gf2, Model, Query};

/// Equations that add up to 0 = 1 if there are any. Else a basis of the null space, unless its
/// solutions are too many to weigh.
pub(crate) fn refutation(system: &Gf2, control: &Control) -> Result<Option<Refutation>> {
    let (kernel, tuning) = (Kernel::chosen()?, Tuning::default());
    let (peeled, mut basis) = (Peeled::new(system, control)?, Some(Basis::default()));
    let mut ticker = control.ticker();
    for steps in peeled.components() {
        ticker.tick()?;
        let core = Core::new(
            Component::new(&peeled, steps.clone()),
            Context { control, kernel },
        )?;
        if let Some(equations) = core.contradiction()? {
            let equations = peeled.with_constants(system, equations).into_iter();
            return Ok(Some(Refutation::Sum(
                equations.map(|number| number as u32).collect(),
            )));
        }
        let Some(Basis { blocks, parts }) = &mut basis else {
            continue;
        };
        let own = peeled.steps[steps]
            .iter()
            .filter(|step| step.variable != NONE);
        let (aside, defined): (Vec<Step>, Vec<Step>) = own.partition(|step| step.equation == NONE);
        let (columns, checks): (Vec<usize>, Vec<usize>) = core.pivots().unzip();
        parts.push(Part {
            aside: columns
                .iter()
                .map(|&column| aside[column].variable)
                .collect(),
            defining: defined.iter().map(|step| step.equation).collect(),
            checks: checks
                .iter()
                .map(|&step| peeled.steps[step].equation)
                .collect(),
        });
        if core.dimensions() == 0 {
            continue;
        }
        let found = Block::all_of(&core, tuning.basis_bits, control)?;
        let is_small = |block: &Block| block.is_whole && block.dimensions <= tuning.transformed;
        if !found.iter().all(is_small) {
            basis = None;
            continue;
        }
        // The checker takes the first variable that only one vector has for its free one.
        let free = aside
            .iter()
            .enumerate()
            .filter(|own| columns.binary_search(&own.0).is_err());
        let free = FxHashSet::from_iter(free.map(|(_, step)| step.variable));
        blocks.extend(found.iter().map(|block| {
            let rows = (0..).zip(&block.variables);
            let rows = rows.map(|(row, &variable)| (variable, block.flips.row(row)[0]));
            let flipped = rows.filter(|&(_, vectors)| vectors != 0);
            let (first, rest): (Vec<_>, Vec<_>) = flipped.partition(|row| free.contains(&row.0));
            [first, rest].concat()
        }));
    }
    Ok(basis.map(Refutation::Basis))
}

/// Whether some solution has fewer than so many `ones`. It is far quicker than a checker's plain
/// weighing of every solution.
pub(crate) fn has_lighter(model: &Model, ones: usize, control: &Control) -> Result<bool> {
    let mut fewest = ones;
    let mut weigh = |answer: &[u32]| {
        fewest = fewest.min(answer.len());
        Ok(())
    };
    let mut findings = Findings::new(control.progress(), &mut weigh);
    Gauss::default().solve(model, Query::Best, control, &mut findings)?;
    Ok(fewest < ones)
}
