//! Tells a recorder, if there is one, what the compiler has made and which constraint it is of.

use super::Compiler;
use crate::backends::propagate::record::{Meaning, NO_CONSTRAINT, Recorder};
use crate::backends::propagate::store::{Domains, Int};

/// The variable of a certificate that a sum has got, and its equation.
#[derive(Clone, Copy)]
pub struct Total {
    pub variable: u32,
    pub equation: u32,
}

impl Compiler<'_> {
    /// All that `compile` posts follows from the constraint `origin`.
    pub fn under<T>(&mut self, origin: u32, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.origin, origin);
        let compiled = compile(self);
        self.origin = outer;
        compiled
    }

    /// The number of the constraint that `write` makes.
    pub fn derive(&mut self, write: impl FnOnce(&mut Recorder) -> u32) -> u32 {
        self.recorder.as_mut().map_or(NO_CONSTRAINT, write)
    }

    /// Says what a new variable is.
    pub fn mean(&mut self, x: Int, meaning: impl FnOnce(&mut Recorder) -> Meaning) {
        if let Some(recorder) = self.recorder.as_mut() {
            let meaning = meaning(recorder);
            (recorder.legend_mut()).define(x, self.store.word(x.cell), meaning);
        }
    }

    /// Names the sum of `terms` of the model's variables, as `step` times a variable plus `base`.
    pub fn total(
        &mut self,
        terms: impl Iterator<Item = (i128, u32)>,
        step: i128,
        base: i128,
    ) -> Total {
        let (mut variable, numbers) = (0, terms.flat_map(|(weight, own)| [weight, own.into()]));
        let equation = self.derive(|recorder| {
            variable = recorder.new_variables(1);
            recorder.derive("total", [step, base].into_iter().chain(numbers))
        });
        Total { variable, equation }
    }

    /// The linear constraint `origin`, with `factor` times a sum replaced by its variable.
    pub fn rewritten(&mut self, origin: u32, total: Total, factor: i128) -> u32 {
        self.derive(|recorder| {
            recorder.derive("rewrite", [origin.into(), total.equation.into(), -factor])
        })
    }
}
