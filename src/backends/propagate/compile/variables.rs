//! Gives the model's variables their cells, when they are first needed.
//!
//! A Boolean that only names a condition on one variable gets none: it is bound to that atom.

use super::presolve::{Alias, Usage};
use super::{Binding, Compiler, Role, Variable};
use crate::backends::propagate::record::{Meaning, NO_CONSTRAINT};
use crate::backends::propagate::store::{Atom, Domains, Int, Shape};
use crate::backends::propagate::tuning::Tuning;
use crate::model::constraints::{Literal, View};

/// `scale` times a variable as its cells have it, plus `offset`. A constant has the scale 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Affine {
    pub raw: Int,
    pub scale: i128,
    pub offset: i128,
}

impl Affine {
    pub fn constant(offset: i128) -> Self {
        Affine {
            raw: Int::constant(0),
            scale: 0,
            offset,
        }
    }

    pub fn at(self, raw: i64) -> i128 {
        self.scale * i128::from(raw) + self.offset
    }

    pub fn scaled(self, scale: i128, offset: i128) -> Self {
        match self.scale * scale {
            0 => Affine::constant(self.offset * scale + offset),
            both => Affine {
                raw: self.raw,
                scale: both,
                offset: self.offset * scale + offset,
            },
        }
    }

    /// The raw value at which it is `value`.
    #[inline]
    pub fn solve(self, value: i128) -> Option<i64> {
        let rest = value - self.offset;
        match self.scale {
            0 => (rest == 0).then_some(0),
            1 | -1 => (rest * self.scale).try_into().ok(),
            scale => (rest % scale == 0).then(|| (rest / scale).try_into().ok())?,
        }
    }

    pub fn bounds(self, domains: &impl Domains) -> (i128, i128) {
        let (a, b) = (
            self.at(domains.min(self.raw)),
            self.at(domains.max(self.raw)),
        );
        (a.min(b), a.max(b))
    }

    /// The same as a view, if there is one.
    pub fn as_int(self) -> Option<Int> {
        match self.scale {
            0 | 1 => self.raw.plus(self.offset),
            -1 => self.raw.taken_from(self.offset),
            _ => None,
        }
    }
}

impl From<Int> for Affine {
    fn from(x: Int) -> Self {
        let (shape, scale, carry) = match x.shape {
            _ if x.cell == 0 => return Affine::constant(x.offset.into()),
            Shape::Reversed => (Shape::Bits, -1, 0),
            shape if x.cell != x.first_cell() => (shape, -1, -1),
            shape => (shape, 1, 0),
        };
        Affine {
            raw: Int {
                cell: x.first_cell(),
                shape,
                offset: 0,
                ..x
            },
            scale,
            offset: i128::from(x.offset) + carry,
        }
    }
}

impl Usage {
    /// The shape for a domain with `span` values after its least.
    pub fn shape(self, span: u64, tuning: &Tuning) -> Shape {
        if span <= 1 || span < tuning.small_values && (self.needs_values || !self.is_time) {
            Shape::Bits
        } else if self.needs_values
            && (span < self.entries.into() && tuning.paged_values > 0 || span < tuning.paged_values)
        {
            Shape::Paged
        } else {
            Shape::Bounds
        }
    }
}

impl Compiler<'_> {
    fn variable(&mut self, (low, high): (i64, i64), usage: Usage, role: Role) -> Int {
        if low == high {
            return Int::constant(low);
        }
        let (span, left) = (high.abs_diff(low), &mut self.budget.paged_values);
        let shape = match usage.shape(span, self.tuning) {
            Shape::Paged if span > *left => Shape::Bounds,
            shape => shape,
        };
        *left -= if shape == Shape::Paged { span } else { 0 };
        let int = self.store.variable(low, high, shape);
        self.usage.resize(self.store.cell_count(), usage);
        self.variables.push(Variable::new(int, role, usage));
        int
    }

    /// A variable of the compiler's own. Its value must follow from the model's.
    pub fn fresh(&mut self, bounds: (i64, i64), needs_values: bool, role: Role) -> Int {
        let usage = Usage {
            needs_values,
            ..Usage::default()
        };
        self.variable(bounds, usage, role)
    }

    pub fn needs_values(&self, x: Int) -> bool {
        x.cell != 0 && self.usage[x.first_cell() as usize].needs_values
    }

    pub fn binding(&mut self, variable: u32) -> Binding {
        let Alias { root, sign, offset } = self.presolved.aliases[variable as usize];
        let own = self.bindings[root as usize].unwrap_or_else(|| {
            let usage = self.presolved.usage[root as usize];
            let role = if usage.is_original {
                Role::Original
            } else {
                Role::Helper
            };
            let x = self.variable(self.presolved.bounds[root as usize], usage, role);
            self.mean(x, |_| Meaning::Variable(root));
            Binding::Int(x)
        });
        self.bindings[root as usize] = Some(own);
        match own {
            _ if root == variable => own,
            Binding::Flag(atom, low) if sign > 0 => Binding::Flag(atom, low + offset),
            Binding::Flag(atom, low) => Binding::Flag(!atom, offset - low - 1),
            Binding::Int(x) => {
                let alias = Affine::from(x).scaled(sign.into(), offset.into());
                Binding::Int(
                    alias
                        .as_int()
                        .expect("aliases are far from the ends of 64 bits"),
                )
            }
        }
    }

    /// A variable that is 1 where `atom` holds, and else 0.
    pub fn indicator(&mut self, atom: Atom) -> Int {
        if self.store.is_decided(atom) {
            return Int::constant(self.store.holds(atom).into());
        }
        if let Some(&known) = self.indicators.get(&atom) {
            return known;
        }
        let x = self.fresh((0, 1), false, Role::Helper);
        self.mean(x, |recorder| Meaning::Truth(recorder.legend().claim(atom)));
        self.under(NO_CONSTRAINT, |own| own.equivalent(x.at_least(1), atom));
        self.indicators.insert(atom, x);
        x
    }

    pub fn affine(&mut self, view: View) -> Affine {
        if view.scale == 0 {
            return Affine::constant(view.offset.into());
        }
        let own = match self.binding(view.variable) {
            Binding::Int(x) => Affine::from(x),
            Binding::Flag(atom, low) => Affine::from(self.indicator(atom)).scaled(1, low.into()),
        };
        own.scaled(view.scale.into(), view.offset.into())
    }

    /// A variable with the values of `affine`, which fit 64 bits.
    pub fn int_of(&mut self, affine: Affine) -> Int {
        let (low, high) = affine.bounds(&self.store);
        if low == high {
            return Int::constant(low as i64);
        }
        if let Some(x) = affine
            .as_int()
            .or_else(|| self.copies.get(&affine).copied())
        {
            return x;
        }
        let x = self.fresh(
            (low as i64, high as i64),
            self.needs_values(affine.raw),
            Role::Helper,
        );
        self.mean(x, |_| {
            Meaning::Scaled(affine.raw.cell, affine.scale, affine.offset)
        });
        self.under(NO_CONSTRAINT, |own| own.equal_affines(affine, x.into()));
        self.copies.insert(affine, x);
        x
    }

    pub fn int(&mut self, view: View) -> Int {
        let affine = self.affine(view);
        self.int_of(affine)
    }

    pub fn ints(&mut self, views: &[View]) -> Vec<Int> {
        views.iter().map(|&view| self.int(view)).collect()
    }

    pub fn atom(&mut self, literal: Literal) -> Atom {
        let atom = match self.binding(literal.variable) {
            Binding::Int(x) => x.at_least(1),
            Binding::Flag(atom, _) => atom,
        };
        if literal.is_positive { atom } else { !atom }
    }

    pub fn truth(&mut self, reified: Option<Literal>) -> Atom {
        reified.map_or(Atom::TRUE, |literal| self.atom(literal))
    }

    /// Makes `reified` true just when `atom` holds.
    pub fn define(&mut self, reified: Option<Literal>, atom: Atom) {
        if let Some(literal) = reified {
            let Alias { root, sign, .. } = self.presolved.aliases[literal.variable as usize];
            let (root, is_positive) = (root as usize, literal.is_positive == (sign > 0));
            let (low, high) = self.presolved.bounds[root];
            // Where solutions are told apart by some variables, those must be branched on.
            let is_shown = |usage: Usage| usage.is_original || !self.is_projected;
            let may_vanish = !self.presolved.usage[root].is_original
                || self
                    .usage
                    .get(atom.cell() as usize)
                    .is_none_or(|&usage| is_shown(usage));
            if self.bindings[root].is_none() && low < high && may_vanish {
                let atom = if is_positive { atom } else { !atom };
                self.bindings[root] = Some(Binding::Flag(atom, low));
                if let Some(recorder) = self.recorder {
                    let (own, claim) = (
                        [root as i128, low.into(), self.origin.into()],
                        recorder.legend().claim(atom),
                    );
                    recorder.line("flag", own.into_iter().chain(claim.numbers()));
                }
                return;
            }
        }
        let truth = self.truth(reified);
        self.equivalent(truth, atom);
    }
}
