//! Says what the cells and propagators of a compiled model are, in the terms of a certificate.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::backend::Log;
use crate::backends::propagate::propagators::Propagator;
use crate::backends::propagate::solver::Solver;
use crate::backends::propagate::store::{
    Atom, Domains, ELSEWHERE, Int, Reason, Shape, lowest, ones,
};

/// In place of a constraint's number: the cells that it links are one variable to the checker.
pub const NO_CONSTRAINT: u32 = u32::MAX;

/// An atom of a certificate. It says that a slot is `base` plus one of `bits`, or with no bits that
/// it is at least `base`. A slot is a variable's number plus 1.
#[derive(Clone, Copy)]
pub struct Claim {
    slot: u32,
    base: i128,
    bits: u64,
    is_positive: bool,
}

impl Claim {
    /// Whether `variable` is at least `base`, as `is_positive` says.
    pub fn bound(variable: u32, base: i128, is_positive: bool) -> Self {
        Claim {
            slot: variable + 1,
            base,
            bits: 0,
            is_positive,
        }
    }

    /// Slot 0 is always 0.
    fn constant(truth: bool) -> Self {
        Claim {
            slot: 0,
            ..Claim::bound(0, (!truth).into(), true)
        }
    }

    /// The same about other values, which lie within 64 of each other.
    fn listing(self, values: impl Iterator<Item = i128> + Clone) -> Self {
        match values.clone().min() {
            Some(base) => Claim {
                base,
                bits: values.fold(0, |bits, value| bits | 1 << (value - base)),
                ..self
            },
            None => Claim::constant(!self.is_positive),
        }
    }

    fn values(self) -> impl Iterator<Item = i128> + Clone {
        ones(self.bits).map(move |bit| self.base + bit as i128)
    }

    fn holds_at(self, value: i128) -> bool {
        let is_in = match self.bits {
            0 => value >= self.base,
            bits => (0..64).contains(&(value - self.base)) && bits >> (value - self.base) & 1 == 1,
        };
        is_in == self.is_positive
    }

    /// What it says of `x`, if it is about `scale` times that plus `offset`.
    fn preimage(self, scale: i128, offset: i128) -> Self {
        let rest = self.base - offset;
        match self.bits {
            0 if scale > 0 => Claim {
                base: Integer::div_ceil(&rest, &scale),
                ..self
            },
            0 => Claim {
                base: Integer::div_floor(&rest, &scale) + 1,
                is_positive: !self.is_positive,
                ..self
            },
            _ => {
                let exact =
                    |value: i128| ((value - offset) % scale == 0).then(|| (value - offset) / scale);
                self.listing(self.values().filter_map(exact))
            }
        }
    }

    pub fn numbers(self) -> [i128; 3] {
        let fits = |value: &i128| i64::try_from(*value).is_ok();
        let own = match (fits(&self.base), self.bits) {
            _ if self.slot == 0 => Claim::constant(self.holds_at(0)),
            (true, _) => self,
            (false, 0) => Claim::constant(self.holds_at(0)),
            (false, _) => self.listing(self.values().filter(fits)),
        };
        let sign = if own.is_positive { 1 } else { -1 };
        [sign * i128::from(own.slot), own.base, own.bits.into()]
    }
}

/// What the value of a compiled variable is.
#[derive(Clone)]
pub enum Meaning {
    /// That of this variable of the certificate.
    Variable(u32),
    /// 1 where this holds, and else 0.
    Truth(Claim),
    /// A scale times the raw value of another, plus an offset.
    Scaled(u32, i128, i128),
    /// The entry for the bit of a set cell.
    Lookup(u32, Box<[i64]>),
}

#[derive(Clone, Default)]
pub struct Legend {
    /// Each variable, with the bits that it began with if it is one set cell.
    variables: Vec<(Int, u64, Meaning)>,
    /// For each cell, its place among those.
    places: Vec<u32>,
    /// The constraint of each propagator.
    pub origins: Vec<u32>,
    /// That of each difference, by its two cells and how far it moves a bit.
    pub differences: FxHashMap<(u32, u32, i64), u32>,
    /// The number that the sum of the LP's rows has while it is used.
    pub combination: u32,
    /// The numbers from this one on are those of lemmas.
    pub first_lemma: u32,
}

impl Legend {
    /// `x` is new, and has the bits `word` if it is one set cell.
    pub fn define(&mut self, x: Int, word: u64, meaning: Meaning) {
        if x.cell != 0 {
            self.places
                .resize(self.places.len().max(x.cells().end as usize), 0);
            x.cells()
                .for_each(|cell| self.places[cell as usize] = self.variables.len() as u32);
            self.variables.push((x, word, meaning));
        }
    }

    fn variable(&self, cell: u32) -> &(Int, u64, Meaning) {
        &self.variables[self.places[cell as usize] as usize]
    }

    pub fn claim(&self, atom: Atom) -> Claim {
        let cell = atom.cell();
        if cell == 0 {
            return Claim::constant(atom.holds_in(1));
        }
        let &(x, word, _) = self.variable(cell);
        let (offset, least) = (i128::from(x.offset), i128::from(atom.least()));
        let (bits, is_positive) = match x.shape {
            Shape::Bits => (atom.bits() & word, false),
            _ if atom.is_bound() => {
                let base = if cell == x.cell { least } else { -least };
                return self.translated(x, Claim::bound(0, offset + base, cell == x.cell));
            }
            _ if atom.bits() & ELSEWHERE != 0 => (!atom.bits(), true),
            _ => (atom.bits(), false),
        };
        if bits == 0 {
            return Claim::constant(!is_positive);
        }
        let base = i128::from(x.value_of(cell, 0)) + i128::from(lowest(bits));
        let bits = bits >> lowest(bits);
        self.translated(
            x,
            Claim {
                bits,
                ..Claim::bound(0, base, is_positive)
            },
        )
    }

    /// `claim` is about the value of `x`, whatever slot it names, unless it is a constant.
    fn translated(&self, x: Int, claim: Claim) -> Claim {
        match &self.variable(x.cell).2 {
            _ if claim.slot == 0 => claim,
            Meaning::Variable(variable) => Claim {
                slot: variable + 1,
                ..claim
            },
            Meaning::Truth(own) => match [0, 1].map(|value| claim.holds_at(value)) {
                [at_zero, at_one] if at_zero == at_one => Claim::constant(at_one),
                [_, at_one] => Claim {
                    is_positive: own.is_positive == at_one,
                    ..*own
                },
            },
            &Meaning::Scaled(cell, scale, offset) => {
                let other = self.variable(cell).0;
                let offset = offset - scale * i128::from(other.offset);
                self.translated(other, claim.preimage(scale, offset))
            }
            Meaning::Lookup(cell, entries) => {
                let fails = |&bit: &usize| !claim.holds_at(entries[bit].into());
                let gone = (0..entries.len()).filter(fails).map(|bit| 1 << bit);
                self.claim(Atom::without(*cell, gone.sum()))
            }
        }
    }

    /// Writes that `atom` follows from the constraint `origin`.
    pub fn write_step(&self, log: &mut Log, origin: u32, atom: Atom, hints: &[i64]) {
        if origin == NO_CONSTRAINT {
            return;
        }
        if origin >= self.first_lemma {
            log.note_use(origin);
        }
        let numbers = [origin.into()]
            .into_iter()
            .chain(self.claim(atom).numbers());
        log.line("", numbers.chain(hints.iter().map(|&hint| hint.into())));
    }

    /// The same for all or part of a change that `solver` has made, or failed to make, for `reason`.
    pub fn write_inference(&self, log: &mut Log, solver: &Solver, reason: Reason, goal: Atom) {
        let (hint, source) = (reason.hint, solver.store.author(reason));
        let origin = match source {
            Reason::DECISION | Reason::PAGES => return,
            Reason::GIVEN => hint,
            Reason::RELAXATION => self.combination,
            Reason::NOGOOD => solver.nogoods.origin(hint),
            Reason::PRECEDENCE => solver.listeners.precedences[hint as usize / 2].origin,
            // Several constraints may each have taken a value.
            Reason::DIFFERENCE => {
                let (cell, fixed) = (goal.cell(), lowest(solver.store.word(hint)));
                for bit in ones(goal.bits()) {
                    let origin = self.differences[&(hint, cell, bit as i64 - fixed)];
                    self.write_step(log, origin, Atom::without(cell, 1 << bit), &[]);
                }
                return;
            }
            _ => match &solver.propagators[source as usize] {
                Propagator::Energy(own) => {
                    return self.write_step(
                        log,
                        self.origins[source as usize],
                        goal,
                        &own.overloaded,
                    );
                }
                _ => self.origins[source as usize],
            },
        };
        self.write_step(log, origin, goal, &[]);
    }
}
